import csv
import io
import json
from pathlib import Path

import pytest

import wordclass

TEXT = "The dog\nbarked. We left.\n"
TAGGED = "The/DT dog/NN barked/VBD ./.\nWe/PRP left/VBD ./.\n"


@pytest.mark.parametrize(
    ("flags", "text", "expected"),
    [
        ("", TEXT, TAGGED),
        ("--from paragraphs", "The dog barked. We left.", TAGGED),
        ("--from lines", "The dog barked. We left.", TAGGED.replace("\n", " ", 1)),
        ("--from words", "The dog barked .\nWe left .", TAGGED),
        ("--from penn", "(S (X We) (X left) (X .))", "We/PRP left/VBD ./.\n"),
        ("--tagset upos", "We left.", "We/PRON left/VERB ./PUNCT\n"),
        ("--tagset wordnet --to vertical", "We left.", "We\t_\nleft\tv\n.\t_\n\n"),
        ("", "", ""),
        ("--to csv", " \n", ""),
    ],
)
def test_formats_and_tag_sets(cli, flags, text, expected):
    assert cli(f"tag a.txt {flags}", {"a.txt": text}) == (0, expected, "")


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        (
            "a.conllu",
            "# any\n1-2|Weleft|_|_|_|_|_|_|_|_\n1|We|we|{2}|{0}|A=B|2|nsubj|_|M=1\n"
            "2|left|leave|{3}|{1}|_|0|root|_|_\n2.1|x|_|X|X|_|_|_|_|_\n\n",
        ),
        ("a.vrt", "<s>\nWe|{0}|we\nleft|{1}|leave\n</s>\n"),
        ("a.tsv", "n|token|upos|xpos\n7|We|{2}|{0}\n8|left|{3}|{1}\n\n"),
    ],
)
def test_tagging_a_corpus_changes_only_its_tags(cli, name, layout):
    layout = layout.replace("|", "\t")
    columns = "xpos" if name == "a.vrt" else "upos,xpos"
    command = f"tag {name} -o {name} --columns {columns}"
    assert cli(command, {name: layout.format(*"XXXX")}) == (0, "", "")
    assert Path(name).read_text() == layout.format("PRP", "VBD", "PRON", "VERB")


def test_a_table_keeps_its_columns(cli):
    out = cli("tag a.csv", {"a.csv": "Word;Note\nWe;x\nleft;=y\n"}).out
    rows = list(csv.DictReader(io.StringIO(out.removeprefix("\ufeff"))))
    assert [(row["Word"], row["Note"], row["xpos"]) for row in rows] == [
        ("We", "x", "PRP"),
        ("left", "'=y", "VBD"),
    ]
    assert all(0 < float(row["confidence"]) <= 1 for row in rows)


@pytest.mark.parametrize("format", ["conllu", "slash", "vertical"])
def test_a_long_text_gives_what_the_library_gives_with_any_threads(cli, format):
    text = "".join(
        f"It can't cost ${n}, “Dr. Lee”\nsaid. Why?\n{chr(10) * (n % 2)}" for n in range(4500)
    )
    cli(f"tag a.txt --to {format} -o command --threads 2", {"a.txt": text})
    wordclass.write(wordclass.tag(text), "library", format)
    assert Path("command").read_bytes() == Path("library").read_bytes()


def test_read_tag_write_keeps_the_spacing_of_raw_text(cli):
    expected = cli("tag a.txt --to conllu", {"a.txt": TEXT}).out
    wordclass.write(wordclass.load().tag_sentences(wordclass.read("a.txt")), "a.conllu")
    assert Path("a.conllu").read_text() == expected


def test_each_file_of_a_folder_is_a_document(cli):
    files = {"in/a.txt": "No full stop", "in/b.txt": "", "in/c.txt": "here"}
    comments = [line for line in cli("tag in --to conllu", files).out.split("\n") if "#" in line]
    assert comments == [
        *("# newdoc id = a.txt", "# newpar", "# sent_id = 1", "# text = No full stop"),
        *("# newdoc id = c.txt", "# newpar", "# sent_id = 2", "# text = here"),
    ]


def test_html(cli):
    cli("tag a.txt -o a.html", {"a.txt": "We left <script>."})
    page = Path("a.html").read_text("utf-8")
    assert page.startswith("<!doctype html>") and "PRP" in page and "<script" not in page


RECORDS = '{"n": 1.10, "text": "  We left."}\n{"n": 2, "text": null}\n{"text": "", "n": -3}\n'


def test_jsonl_records_pass_through(cli):
    out = cli("tag a.jsonl --field text", {"a.jsonl": RECORDS}).out
    assert out.startswith('{"n": 1.10, "text": "  We left.", "text_tagged": [{')
    (sentence,), null, empty = (json.loads(line)["text_tagged"] for line in out.splitlines())
    assert (sentence["xpos"], sentence["start"]) == (["PRP", "VBD", "."], [2, 5, 9])
    assert (null, empty) == (None, [])
    again = cli("tag b.jsonl --field text", {"b.jsonl": out}).out
    assert list(map(json.loads, again.splitlines())) == list(map(json.loads, out.splitlines()))


def test_a_long_record_streams_with_the_offsets_of_the_whole(cli, monkeypatch):
    text = 'We can\'t go. Dr. Lee "left".\r\n \r\n' * 40 + "On and on. " * 90
    files = {"a.jsonl": json.dumps({"text": text}) + '\n{"text": "Next."}'}
    whole = [cli(f"tag a.jsonl --field text --to {to}", files) for to in ("jsonl", "csv", "conllu")]
    monkeypatch.setattr("wordclass.formats.jobs.BATCH_CHARACTERS", 50)
    monkeypatch.setattr("wordclass.splitting.pieces.PIECE_CHARACTERS", 200)
    monkeypatch.setattr("wordclass.formats.csv._LINES_AT_ONCE", 5)
    assert [
        cli(f"tag a.jsonl --field text --to {to}") for to in ("jsonl", "csv", "conllu")
    ] == whole


def test_records_in_other_formats(cli):
    assert cli("tag a.jsonl --field text --to csv", {"a.jsonl": RECORDS}).out == (
        "\ufeffn,text,text_tagged\r\n1.10,  We left.,We/PRP left/VBD ./.\r\n2,,\r\n-3,,\r\n"
    )
    out = cli("tag a.jsonl --field text --to conllu").out
    assert out.startswith("# newdoc id = 1\n# meta::n = 1.10\n# newpar\n# sent_id = 1\n")


def test_records_in_a_tsv_file_keep_their_other_fields(cli):
    for files in ({"a.tsv": "id\ttext\n7\tGo, now\n"}, {}):
        cli("tag a.tsv --field text -o a.tsv", files)
        rows = Path("a.tsv").read_text("utf-8-sig").splitlines()
        assert rows == ["id\ttext\ttext_tagged", "7\tGo, now\tGo/VB ,/, now/RB"]


def test_csv_records_pass_through(cli):
    out = cli("tag a.csv --field text", {"a.csv": f'ID;Text\n007;"{TEXT}"\n'}).out
    rows = list(csv.reader(io.StringIO(out)))
    assert rows == [["\ufeffID", "Text", "Text_tagged"], ["007", TEXT, TAGGED.rstrip()]]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("a.jsonl --field body", "a.jsonl, line 1: the record has no field 'body', only n, text"),
        ("a.jsonl --field n", "a.jsonl, line 1: 'n' holds a Number"),
        ("a.jsonl", "a raw text with --field"),
        ("a.jsonl --from text --encoding utf-32", "--encoding"),
        ("a.jsonl -m gone.model", "gone.model"),
    ],
)
def test_a_mistake_gets_one_message_and_no_output_file(cli, command, message):
    status, _, err = cli(f"tag {command} -o out.jsonl", {"a.jsonl": RECORDS})
    assert (status, err.count("\n")) == (1, 1) and message in err
    assert [path.name for path in Path().iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("command", ["tag", "evaluate"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("gone.conllu", "gone.conllu: no such file"),
        ("latin.pos", "latin.pos, line 2: the bytes are not UTF-8 text. Name the file's encoding"),
        ("bad.conllu", "bad.conllu, line 2: CoNLL-U has 10 fields"),
        ("a.pos -m a.pos", "a.pos is not a whole wordclass model"),
        ("a.pos --lexicon a.pos", "A lexicon is TOML"),
        ("a.pos {output} gone/out.html", "gone/out.html: cannot be written"),
    ],
)
def test_bad_input_to_either_command(cli, command, arguments, message):
    Path("latin.pos").write_bytes(b"a/DT\ncaf\xe9/NN")
    files = {"a.pos": "Go/VB", "bad.conllu": "# sent_id = 1\n1\tGo\n"}
    output = "-o" if command == "tag" else "--html"
    status, out, err = cli(f"{command} {arguments.format(output=output)}", files)
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err


@pytest.mark.parametrize("command", ["tag", "convert --to words"])
def test_a_limit_on_raw_text_names_the_file(cli, command):
    status, _, err = cli(f"{command} a.txt --from lines", {"a.txt": "on " * 400_000})
    assert status == 1 and err.startswith("wordclass: a.txt: the line that starts 'on on")


def test_a_stray_quotation_mark_swallows_no_record(cli):
    status, _, err = cli("tag a.csv --field t", {"a.csv": 'n,t\n1,"Open\n2,fine\n3,"so" on\n'})
    assert status == 1 and "a.csv, line 2: a cell goes on after" in err


def test_a_lexicon_file(cli):
    files = {"a.txt": "We left Wi-Fi.", "own.toml": '[tags]\n"Wi-Fi" = "FW"'}
    assert cli("tag a.txt --lexicon own.toml", files).out == "We/PRP left/VBD Wi-Fi/FW ./.\n"


def test_every_lexicon_counts(cli):
    files = {"a.toml": 'keep = ["Wi-Fi"]', "b.toml": 'keep = ["go-to"]', "a.txt": "go-to Wi-Fi"}
    out = cli("tag a.txt --lexicon a.toml --lexicon b.toml --to words", files).out
    assert out == "go-to Wi-Fi\n"
