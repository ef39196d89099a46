import csv
import io
import json
import re
import sys
from pathlib import Path

import pytest

import wordclass
from wordclass import Sentence
from wordclass.cli import main
from wordclass.display.terminal import cells
from wordclass.search import concordances
from wordclass.search.showing.aligned_lines import lines

SAMPLE = Path(__file__).parents[2] / "examples" / "sample" / "text.txt"
PHRASE = '[upos="ADJ"]+ [upos="NOUN"]'


def test_a_concordance_centres_each_match_and_names_its_file(find):
    shown = find(PHRASE, "a.txt other.txt").splitlines()
    assert [re.split("  +", line) for line in shown] == [
        ["a.txt", "We saw an", "old grey ferry", ", at last."],
        ["a.txt", "The", "new boat", "sank."],
        ["other.txt", "A", "new boat", "came."],
    ]
    assert len({re.search("old|new", line).start() for line in shown}) == 1
    assert not find.said


def test_the_context_that_is_asked_for_is_not_cut(find):
    side = " ".join(["antidisestablishmentarianism"] * 3)
    Path("b.txt").write_text(f"x {side} here {side} x")
    assert find('"here"', "b.txt --context 3") == f"b.txt  {side}  here  {side}\n"


def test_rows(find):
    rows = find(PHRASE, "a.txt --context 1 --columns pos --to jsonl")
    assert [list(row) for row in rows] == [
        ["file", "document", "sentence", "left", "match", "right", "xpos", "line", "start", "end"]
    ] * 2
    assert [list(row.values()) for row in rows] == [
        ["a.txt", None, 1, "an", "old grey ferry", ",", "JJ JJ NN", 1, 10, 24],
        ["a.txt", None, 3, "The", "new boat", "sank", "JJ NN", 2, 43, 51],
    ]


def test_counts(find):
    assert find(PHRASE, "a.txt other.txt --count word,upos").splitlines() == [
        "word\tupos\tcount\tper_million\tdocuments\tdp",
        f"new boat\tADJ NOUN\t2\t{2e6 / 22:.2f}\t2\t{17 / 22 - 0.5:.10f}",
        f"old grey ferry\tADJ ADJ NOUN\t1\t{1e6 / 22:.2f}\t1\t{5 / 22:.10f}",
    ]
    Path("b.txt").write_text("The cat and the dog")
    assert find('"the|and"%c', "b.txt --count word%c --to jsonl") == [
        {"word": "the", "count": 2, "per_million": 400_000, "documents": 1, "dp": 0},
        {"word": "and", "count": 1, "per_million": 200_000, "documents": 1, "dp": 0},
    ]


def test_a_long_file_is_one_document_whatever_the_threads(find):
    text = (SAMPLE.read_text("utf-8") + "\n") * 12
    Path("long.txt").write_text(text, "utf-8")
    doc = wordclass.tag(text)
    numbers = {id(sentence): number for number, sentence in enumerate(doc.sentences, 1)}
    expected = [(numbers[id(m.sentence)], m.text) for m in wordclass.find(PHRASE, doc)]
    rows = find(PHRASE, "long.txt --to jsonl --threads 2")
    assert [(row["sentence"], row["match"]) for row in rows] == expected
    (row,) = find('"Skarrow" "Island"', "long.txt --count word --to jsonl")
    assert (row["count"], row["documents"]) == (text.count("Skarrow Island"), 1)


@pytest.mark.parametrize(
    "name", ["c.conllu", "c.pos", "c.tsv", "c.csv", "c.jsonl.gz", "c.vert", "c.parquet", "c.xml"]
)
def test_a_corpus_is_searched_by_its_own_tags(find, name):
    wordclass.write([Sentence(["The", "boat", "sank"], xpos=["DT", "JJ", "NN"])] * 2, name)
    rows = find('[pos="JJ"] [pos="NN"]', f"{name} --to jsonl")
    assert [(row["sentence"], row["match"]) for row in rows] == [(1, "boat sank"), (2, "boat sank")]
    assert not find.said


def test_the_model_supplies_what_a_corpus_or_a_whole_sentence_lacks(find):
    Path("a.pos").write_text("The/DT boat/JJ sank/VBD\n")
    assert "boat" in find('[upos="NOUN" & xpos="JJ"]', "a.pos --count word")
    assert "a.pos has no upos, so the model's is used" in find.said
    words = ["The", "boat", "sank"]
    bare, tagged = Sentence(words), Sentence(words, ["DET", "X", "NOUN"])
    wordclass.write([bare, tagged, bare], "b.conllu")
    assert [row["match"] for row in find('[upos="NOUN"]', "b.conllu --to jsonl")] == [
        "boat",
        "sank",
        "boat",
    ]
    assert "some sentences have no upos" in find.said
    wordclass.write([bare], "c.conllu")
    assert [row["match"] for row in find('[upos="NOUN"]', "c.conllu --to jsonl")] == ["boat"]
    Path("d.pos").write_text("The/DET boat/X sank/NOUN\n")
    assert [row["match"] for row in find('[upos="NOUN"]', "d.pos --to jsonl")] == ["sank"]
    assert not find.said


def test_a_column_that_the_model_lacks_too(find):
    model = Path(__file__).parents[1] / "released" / "0.1.0" / "feats.model"
    Path("a.pos").write_text("The/DT boat/NN\n")
    find('[lemma="a"]', f"a.pos -m {model}", status=1)
    assert "a.pos has no lemma, and nor has the model" in find.said
    find("[]", f"a.txt --count lemma -m {model}", status=1)
    assert "the model has no lemma" in find.said


def test_records_and_declared_documents_are_named_and_counted(find):
    Path("r.csv").write_text("id,text\nx1,A new boat. A new boat.\nx2,\nx3,Her new boat sank.\n")
    rows = find(PHRASE, "r.csv --field text --to jsonl")
    assert [(row["document"], row["sentence"]) for row in rows] == [("x1", 1), ("x1", 2), ("x3", 1)]
    assert find(PHRASE, "r.csv --field text").endswith("  x3\n")
    assert main(["tag", "r.csv", "--field", "text", "-o", "r.conllu"]) == 0
    again = find(PHRASE, "r.conllu --to jsonl")
    assert [[*row.values()][1:6] for row in again] == [[*row.values()][1:6] for row in rows]
    for source in ("r.csv --field text", "r.conllu"):
        (row,) = find(PHRASE, f"{source} --count word --to jsonl")
        assert (row["count"], row["documents"]) == (3, 2)


def test_mark_up_is_searched_as_prose(find):
    Path("a.xml").write_text("<TEI><text><p>A <hi>new</hi> boat &amp; I.</p></text></TEI>")
    Path("a.html").write_text("<script>old men</script><p>A <b>new</b> boat &amp; I.")
    rows = find(PHRASE, "a.xml a.html --to jsonl")
    assert [(row["file"], row["match"], row["right"]) for row in rows] == [
        ("a.xml", "new boat", "& I."),
        ("a.html", "new boat", "& I."),
    ]


def test_text_stays_text(find):
    words = ["=1+1", "<script>alert(1)</script>", "@x\x1b[2J"]
    wordclass.write([Sentence(words, ["X", "<b>", "X"])], "<i>.jsonl")
    pattern = '[upos="<b>"]'
    _, row = csv.reader(io.StringIO(find(pattern, "<i>.jsonl --to csv")))
    assert row[3:6] == [f"'{words[0]}", words[1], f"'{words[2]}"]
    assert "\n'=1+1," in find("[]", "<i>.jsonl --count word --to csv")
    assert "\n=1+1," in find("[]", "<i>.jsonl --count word --to csv --no-formula-guard")
    for flags in ("--columns upos", "--count word,upos"):
        page = find(pattern, f"<i>.jsonl {flags} --to html")
        assert "&lt;script&gt;" in page and "1 match in 3 words" in page
        assert not re.search("<(script|b|i)>|\x1b", page)
        shown = find("[]", f"<i>.jsonl {flags}")
        assert "\x1b" not in shown and "\\x1b" in shown


def test_a_terminal_gets_colour_and_lines_that_fit(find, monkeypatch):
    monkeypatch.setattr(sys.stdout.buffer, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "44")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[1;31mnew boat\x1b[0m" in find(PHRASE, "a.txt")
    monkeypatch.setenv("NO_COLOR", "1")
    assert max(map(len, find('"the"', str(SAMPLE)).splitlines())) == 44
    assert find(PHRASE, "other.txt --count word").splitlines() == [
        "count  per million  documents    DP  word",
        "    1   200,000.00          1  0.00  new boat",
    ]


def test_wide_and_combining_characters_keep_the_match_in_the_middle():
    lefts = ["", "plain " * 20, "日本語" * 20, "a日本語" * 20, "e\u0301" * 99]
    rows = [("名前", name, 1, left, "|", left) for left in lefts for name in (None, "id" * 40)]
    shown = "".join(lines([rows], ["名前"], 61, False)).splitlines()
    assert len({cells(line.partition("|")[0]) for line in shown}) == 1
    assert max(map(cells, shown)) == 61


def test_finding_nothing_names_a_tag_that_no_word_had(find):
    assert find('[xpos="ADJ"] [upos="NOUN"]', "a.txt") == ""
    assert find.said == 'wordclass: no word has xpos="ADJ". For a universal tag, write upos\n'
    assert (
        find('"zebra"', "a.txt --to csv")
        == "\ufefffile,document,sentence,left,match,right,line,start,end\r\n"
    )
    assert not find.said


@pytest.mark.parametrize(
    ("pattern", "flags", "says"),
    [
        ("[upos=ADJ]", "a.txt -o out.csv", "[upos=ADJ]\n        ^"),
        ("[]", "a.txt --count colour", "no column 'colour'"),
        ("[]", "a.txt -o out.conllu", ".csv"),
        ("[]", "a.txt -o out/", "is a folder"),
        ("[]", "a.txt -o a.txt", "also an input"),
        ("[]", "a.txt other.txt --from conllu -o out.csv", "line 1"),
    ],
)
def test_mistakes_write_nothing(find, pattern, flags, says):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert find(pattern, flags, status=1) == ""
    assert says in find.said
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_match_leads_back_to_its_place_in_a_long_file(find):
    text = (SAMPLE.read_text("utf-8") + "\n") * 12 + "no end " * 40_000 + "\nold men"
    Path("long.txt").write_text(text, "utf-8", newline="\r\n")
    rows = find(PHRASE, "long.txt --to jsonl --threads 2")
    assert rows[-1]["end"] == len(text)
    for row in rows[::37] + rows[-1:]:
        assert " ".join(text[row["start"] : row["end"]].split()) == row["match"]
        assert row["line"] == text.count("\n", 0, row["start"]) + 1
    sentences = wordclass.load().tag_sentences(wordclass.read("long.txt"))
    found = [(own.line, own.start, own.end) for own in wordclass.find(PHRASE, sentences)]
    assert found == [(row["line"], row["start"], row["end"]) for row in rows]


@pytest.mark.parametrize("name", ["c.conllu", "c.pos", "c.tsv", "c.csv", "c.jsonl", "c.vert"])
def test_a_corpus_gives_the_line(find, name):
    sentences = [Sentence(["The", word, "sank"], xpos=["DT", "NN", "VBD"]) for word in ("a", "elk")]
    wordclass.write(sentences, name)
    (row,) = find('"elk"', f"{name} --to jsonl")
    assert "elk" in Path(name).read_text().splitlines()[row["line"] - 1]


def test_a_record_brings_its_own_fields(find):
    records = [
        {"title": "Old men", "body": "No.\nA new boat.", "year": 1990, "line": "A"},
        {"title": None, "body": "Red wine", "tags": ["=x"], "note": "=1"},
    ]
    Path("r.jsonl").write_text("".join(json.dumps(own) + "\n" for own in records))
    rows = find(PHRASE, "r.jsonl --field title --field body --to jsonl")
    assert [[*row.values()][6:] for row in rows] == [
        [1, 0, 7, "title", 1990, "A"],
        [2, 6, 14, "body", 1990, "A"],
        [1, 0, 8, "body", ["=x"], "=1"],
    ]
    header, *_, last = csv.reader(io.StringIO(find(PHRASE, "r.jsonl --field body --to csv")))
    assert header[9:] == ["title", "year", "record_line", "tags", "note"]
    assert last[9:] == ["", "", "", '["=x"]', "'=1"]


def test_sorting_goes_outwards_from_the_match_and_spills(find, monkeypatch):
    monkeypatch.setattr(concordances, "_SORTED_AT_ONCE", 700)
    Path("b.txt").write_text("a c X b\nZ b y c\nb B x a\nq a Y a\n")
    for side, expected in {
        "left": [4, 3, 2, 1],
        "match": [3, 1, 4, 2],
        "right": [3, 4, 1, 2],
    }.items():
        rows = find('"x|y"%c', f"b.txt --from lines --sort {side} --to jsonl")
        assert [row["line"] for row in rows] == expected


def test_a_sample_is_seeded_and_in_order(find):
    every = find(PHRASE, f"{SAMPLE.as_posix()} --to jsonl")
    one, same, other = (
        find(PHRASE, f"{SAMPLE.as_posix()} --sample 9 {flags} --to jsonl")
        for flags in ("", "--threads 2", "--seed 2")
    )
    assert one == same != other and len(one) == 9
    assert one == [row for row in every if row in one]
    assert len(find(PHRASE, "a.txt --sample 9 --to jsonl")) == 2


@pytest.mark.parametrize("format", ["txt", "conllu", "vert", "xml"])
def test_a_multiword_token_is_found_as_written_and_by_its_words(find, format):
    Path("l.toml").write_text('[multiwords]\nzum = ["zu", "dem"]\n')
    Path("b.txt").write_text("We go zum Haus. " * 99)
    if format != "txt":
        assert main(["tag", "b.txt", "-m", "en", "--lexicon", "l.toml", "-o", f"b.{format}"]) == 0
    for pattern in ('"go" "zum" "Haus"', '"go" "zu" "dem" "Haus"', '"go" "zu.*" "Haus"'):
        rows = find(pattern, f"b.{format} -m en --lexicon l.toml --to jsonl")
        assert [row["match"] for row in rows] == ["go zum Haus"] * 99
    for pattern, words in {
        '"go" @"zum"': ["zu dem"],
        '"go" @".*"': ["zu"],
        '"go" [] "Haus"': [],
    }.items():
        rows = find(pattern, f"b.{format} -m en --lexicon l.toml --count word --to jsonl")
        assert [row["word"] for row in rows] == words
    if format != "txt":
        assert len([*wordclass.find('"zum"', [*wordclass.read(f"b.{format}")][::2])]) == 50


def test_sketch_engines_lempos_gives_the_lemma_and_stays(find):
    rows = "They\tPP\tthey-d\nran\tVVD\trun-v\nraces\tNNS\trace-n\n.\tSENT\t.-x\n"
    Path("s.vert").write_text(corpus := f'<doc id="a">\n<s>\n{rows}</s>\n</doc>\n')
    assert [row["match"] for row in find('[lemma="run"]', "s.vert --to jsonl")] == ["ran"]
    assert not find.said
    assert main(["convert", "s.vert", "-o", "t.vert"]) == 0
    assert Path("t.vert").read_text() == corpus


def test_a_sentence_without_lemmas_is_searched_too(find):
    bare = Sentence(["Geese", "flew"], ["NOUN", "VERB"])
    wordclass.write([Sentence(["flies"], ["VERB"], lemmas=["fly"]), bare], "b.conllu")
    assert [row["match"] for row in find('[lemma="fly"]', "b.conllu --to jsonl")] == [
        "flies",
        "flew",
    ]
    with pytest.warns(UserWarning, match="no lemma"):
        assert len([*wordclass.find('[lemma="fly"]', wordclass.read("b.conllu"))]) == 2


def test_pos_is_upos_for_a_universal_tag_or_without_xpos(find):
    wordclass.write([Sentence(["The", "boat", "sank"], ["DET", "X", "NOUN"])], "u.conllu")
    Path("stts.pos").write_text("Das/ART Boot/ADV sank/VVFIN\n")
    for pattern, file, expected in [
        ('[pos="VERB"]', "a.txt", ["saw", "sank"]),
        ('[tag="VBD"]', "a.txt", ["saw", "sank"]),
        ('[pos="N.*"]', "u.conllu", ["sank"]),
        ('[pos="ADV"]', "stts.pos", ["Boot"]),
    ]:
        assert [row["match"] for row in find(pattern, f"{file} --to jsonl")] == expected
        assert not find.said
