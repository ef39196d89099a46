import pickle
import re
import subprocess
import sys
from itertools import chain

import pytest

import wordclass
from wordclass import formats
from wordclass.cli import main
from wordclass.core.views import Sentence
from wordclass.errors import InputError

FULL = """\
# newdoc id = harbour
#odd comment\x20
# text = I can't see  New York.
1|I|I|PRON|PRP|Case=Nom|4|nsubj|4:nsubj|_
2-3|can't|_|_|_|_|_|_|_|_
2|ca|can|AUX|MD|_|4|aux|_|_
3|n't|not|PART|_|_|4|advmod|_|_
4|see|see|VERB|VB|_|0|root|_|_
4.1|see|see|VERB|VB|_|_|_|4:conj|CopyOf=4
5|New York|New York|PROPN|NNP|_|4|obj|_|SpaceAfter=No|Note=a b
6|_|_|PUNCT|.|_|4|punct|_|_

1|#|_|_|_|_|_|_|_|_

""".replace("|", "\t").replace("\tNote", "|Note")
PROSE = "I can't pay $5,\nDr. Lee.  It's “late”!\n\nWe cannot stay (sorry).\n"


def test_reading(parsed):
    first, second = parsed(FULL, "conllu")
    assert first.words == ["I", "ca", "n't", "see", "New York", "_"]
    assert first.xpos == ["PRP", "MD", None, "VB", "NNP", "."]
    assert first.feats == ["Case=Nom", "_", "_", "_", "_", "_"]
    assert first.comments[1] == "#odd comment "
    assert second == Sentence(["#"])


def test_writing_back_changes_no_byte_even_after_pickling(parsed, written):
    assert written(pickle.loads(pickle.dumps(parsed(FULL, "conllu"))), "conllu") == FULL


def test_only_a_changed_tag_changes(parsed, written):
    sentences = parsed(FULL, "conllu")
    sentences[0].xpos[2] = "RB"
    assert written(sentences, "conllu") == FULL.replace("PART\t_", "PART\tRB")


def test_raw_text_gets_comments_spacing_and_multiword_tokens(parsed, written):
    lines = written(parsed(PROSE, "text"), "conllu").replace("\t_" * 7 + "\t", " ").split("\n")
    assert lines[:9] == [
        "# newpar",
        "# sent_id = 1",
        "# text = I can't pay $5, Dr. Lee.",
        "1\tI _",
        "2-3\tcan't _",
        "2\tca _",
        "3\tn't _",
        "4\tpay _",
        "5\t$ SpaceAfter=No",
    ]
    assert (lines.count("# newpar"), lines.count("# sent_id = 3")) == (2, 1)


def test_the_ud_validator_finds_nothing_but_the_lack_of_trees(saved, tmp_path):
    formats.write(wordclass.tag(PROSE).sentences, path := tmp_path / "out.conllu")

    def validate(level):
        program = "from udtools.cli import main; raise SystemExit(main())"
        command = [sys.executable, "-c", program, "--lang", "en", "--level", level, path]
        return subprocess.run(command, capture_output=True, text=True)

    assert validate("1").returncode == 0
    # With a flat tree put in, the checks of the text, spacing and tags run too.
    rows = [line.split("\t") for line in path.read_text("utf-8").split("\n")]
    for row in rows:
        if row[0].isdigit():
            row[6:8] = ["0", "root"] if row[0] == "1" else ["1", "dep"]
    path.write_text("\n".join(map("\t".join, rows)), "utf-8")
    result = validate("2")
    assert result.returncode == 0, result.stderr
    # Words are never normalised, so the validator's demand for NFC falls on the input.
    formats.write(wordclass.tag("A cafe\u0301.").sentences, path)
    assert set(re.findall(r"\[L1 \w+ ([\w-]+)", validate("1").stderr)) == {"unicode-normalization"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2\tb\t_\tX", "line 2: CoNLL-U has 10 fields .* has 4"),
        ("1\tb" + "\t_" * 8, "line 2: the ID is '1' where 2 belongs"),
        ("x\tb" + "\t_" * 8, "line 2: the ID is 'x'"),
        ("2\t" + "\t_" * 8, "line 2: the word's FORM is empty"),
        ("2 New York" + " _" * 8, "line 2: .* has 11"),
    ],
)
def test_a_malformed_line_is_named(parsed, line, message):
    with pytest.raises(InputError, match=f"corpus, {message}"):
        parsed("1\ta" + "\t_" * 8 + f"\n{line}\n", "conllu")


def test_prose_is_not_skipped_as_a_title(parsed):
    with pytest.raises(InputError, match=r"line 1: .*--from"):
        parsed(PROSE, "conllu")


PLUS = """\
# global.columns = ID FORM UPOS XPOS PARSEME:MWE LEMMA
# sent_id = a
1-2|Can't|_|_|*|_
1|Ca|X|X|1:VID|can
2|n't|X|X|*|not

""".replace("|", "\t")


@pytest.mark.parametrize("name", ["a.conllu", "a.conllup", "a.cupt"])
def test_conllu_plus_is_read_and_tagged_by_its_own_columns(saved, written, name):
    (sentence,) = formats.read(saved(PLUS, name))
    assert sentence == Sentence(["Ca", "n't"], ["X", "X"], ["X", "X"], lemmas=["can", "not"])
    assert written(pickle.loads(pickle.dumps([sentence])), "conllu") == PLUS
    tagged = written(wordclass.load().tag_sentences([sentence]), "conllu")
    assert tagged == PLUS.replace("X\tX", "AUX\tMD", 1).replace("\tX\tX", "\tPART\tRB")


def test_conllu_plus_gains_the_columns_that_it_lacks(parsed, written):
    (sentence,) = parsed("# global.columns = FORM NE\nNew York\tB\n", "conllu")
    tagged = wordclass.load().tag_sentences([sentence])
    assert written(tagged, "conllu", columns=["upos"]) == (
        "# global.columns = FORM NE UPOS\nNew York\tB\tPROPN\n\n"
    )


def test_without_ids_a_word_can_start_as_a_comment_does(parsed, written):
    text = "# global.columns = FORM UPOS\n# text = #go\t#\n#go\tX\n#\tSYM\n\n"
    assert (sentences := parsed(text, "conllu")) == [Sentence(["#go", "#"], ["X", "SYM"])]
    assert written(sentences, "conllu") == text


def test_only_the_first_line_of_joined_files_names_the_columns(saved, written):
    paths = [saved(PLUS, "a.conllup"), saved(PLUS, "b.conllup")]
    text = written(formats.read(paths), "conllu")
    assert text.startswith("# global.columns") and text.count("global") == 1
    with pytest.raises(InputError, match=r"sentence 3: .* other columns"):
        written(formats.read([saved(FULL, "c.conllu"), *paths]), "conllu")


def test_the_extension_of_conllu_plus_gets_its_first_line(tmp_path):
    formats.write([Sentence(["Go"])], path := tmp_path / "a.conllup")
    assert path.read_text().startswith("# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD")


@pytest.mark.parametrize(
    ("columns", "message"),
    [("ID UPOS", "line 1: .* must name FORM"), ("ID FORM UPOS", "line 2: global.columns names 3")],
)
def test_columns_that_do_not_fit_are_refused(parsed, columns, message):
    with pytest.raises(InputError, match=message):
        parsed(f"# global.columns = {columns}\n1\tGo\n", "conllu")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["1 2", "1 2 3", "1"], "1 2 3 4 5 6"),
        (["1 3", "text", "1 3"], "1 3 4 5 6 7"),
        (["text", "1 2"], "1 2 3 4"),
        (["90 91", "7 8", "a a"], "90 91 7 8 a a"),
        (["1 2 1"], "1 2 1"),
    ],
)
def test_joined_files_repeat_no_numbered_id(saved, tmp_path, files, expected):
    def file(number, ids):
        blocks = (f"# sent_id = {own}\n1\tGo" + "\t_" * 8 + "\n\n" for own in ids.split())
        if ids == "text":
            return str(saved("Go. Stay.", f"{number}.txt"))
        return str(saved("".join(blocks), f"{number}.conllu"))

    paths, out = [file(*pair) for pair in enumerate(files)], tmp_path / "out.conllu"
    assert main(["tag", *paths, "-o", str(out)]) == 0
    assert re.findall("sent_id = (.*)", out.read_text()) == expected.split()
    formats.write(chain.from_iterable(map(formats.read, paths)), out)
    assert re.findall("sent_id = (.*)", out.read_text()) == expected.split()


@pytest.mark.parametrize("count", [5, 2000])
def test_sentences_that_touch_say_so_in_pieces_and_after_pickling(tmp_path, monkeypatch, count):
    monkeypatch.setattr("wordclass.formats.jobs.BATCH_CHARACTERS", 100)
    monkeypatch.setattr("wordclass.splitting.pieces.PIECE_CHARACTERS", 1000)
    (tmp_path / "a.csv").write_text(f"text\n{'行く。' * count}\n", "utf-8")
    sentences = list(wordclass.read(tmp_path / "a.csv", field="text", tokenizer="generic"))
    for own in (sentences, pickle.loads(pickle.dumps(sentences))):
        wordclass.write(own, out := tmp_path / "a.conllu")
        assert out.read_text("utf-8").count("SpaceAfter=No\n\n") == count - 1
