"""C renders a template as Python does, and a batch is written as its sentences would be."""

import copy
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass
from wordclass import native
from wordclass.cli import main
from wordclass.core import stretches
from wordclass.core.columns import Coded
from wordclass.core.stretches import Stretch
from wordclass.formats import writer
from wordclass.formats.options import Writing
from wordclass.formats.output import writer_for
from wordclass.formats.templates import Cells, Each, Numbers, Slices, render
from wordclass.splitting.pieces import Piece
from wordclass.tagger import pipeline_of

FORMATS = ["conllu", "slash", "vertical", "cwb", "jsonl", "csv"]
KEPT = ["New York", "a\\ b", "a\\/b\\\\*", '"q"']
PARTS = [
    *KEPT,
    *' \n\t.?\\/*"é語😀\0。,=&<\u2028',
    "\n\n",
    "New\nYork",
    "I'd've",
    ". The ",
    " dux ",
]
OPTIONS = [Writing(), Writing(tagset="wordnet", separator="|"), Writing(columns=("upos",))]
TAGGER = wordclass.load(lexicon={"keep": KEPT, "multiwords": {"dux": ["de", "le"]}})
TEXT = "It can't cost $5, Dr. Lee said. Why?\n\n" * 300


@st.composite
def templates(draw, count, depth=0):
    def numbers(low, high):
        return np.array(draw(st.lists(st.integers(low, high), min_size=count, max_size=count)), "q")

    def part(kind):
        if kind == "bytes":
            return draw(st.binary(max_size=100))
        if kind == "numbers":
            return Numbers(
                numbers(-1, draw(st.sampled_from([120, 10**7]))), draw(st.booleans()), b"-"
            )
        if kind in ("words", "tags"):
            strings = st.text('a1.é- "\u2028', max_size=draw(st.sampled_from([3, 99])))
            coded = Coded.of(draw(st.lists(strings, min_size=count, max_size=count)))
            return Cells(*(coded if kind == "words" else coded.compact()), quoted, True)
        firsts, lasts = np.sort([numbers(0, 5), numbers(0, 5)], 0)
        if kind == "slices":
            return Slices(firsts * 9, lasts * 9, bytes(range(61)))
        return Each(firsts, lasts, draw(templates(5, depth + 1)), draw(st.binary(max_size=2)))

    kinds = ["bytes", "numbers", "words", "tags", "slices", *["each"] * (depth < 2)]
    return [part(kind) for kind in draw(st.lists(st.sampled_from(kinds), max_size=4))]


def quoted(word):
    return b'"%s"' % word.replace('"', "''").replace("\u2028", "!").replace(" ", "_").encode()


@given(templates(4), st.integers(0, 4))
def test_c_renders_as_python_does(template, first):
    assert render(template, first, 4) == native.REFERENCES["render"](template, first, 4)


ONE, TWO = np.array([1]), np.array([2])


@pytest.mark.skipif(not native.core, reason="no C was built")
@pytest.mark.parametrize(
    "part",
    [
        "text",
        (),
        Cells(["a"], np.uint16([1]), str.encode),
        Cells(["a"], np.uint16([]), str.encode),
        Cells(["a"], np.uint16([0]), str),
        Cells(Coded.of([]).table, np.uint32([1]), str.encode),
        Numbers(ONE[:0]),
        Numbers(ONE, kind=9),
        Slices(ONE, TWO, bytes(17)),
        Slices(TWO, ONE, bytes(99)),
        Slices(-ONE, ONE, bytes(99)),
        Each(ONE, TWO[:0], []),
        Each(ONE, TWO, [Numbers(ONE)]),
        Each(ONE, TWO, ()),
    ],
)
def test_parts_that_do_not_fit_are_refused(part):
    with pytest.raises((ValueError, TypeError)):
        render([part], 0, 1)


@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.sampled_from(OPTIONS))
def test_a_batch_gives_the_bytes_of_its_sentences(format, text, options):
    batch = pipeline_of(TAGGER).passage(Piece(f"It opens. A {text}"))
    sentences = list(map(copy.copy, stretches.Run(batch).sentences))
    whole, apart = (writer_for(format, options).encoded([own]) for own in ([batch], sentences))
    assert b"".join(whole) == b"".join(apart)


def test_a_refusal_names_its_sentence(tmp_path):
    sentences = [["Fine"]] * 700 + [["a\tb"]] + [["Fine"]] * 300
    with pytest.raises(wordclass.Error, match="sentence 701: conllu cannot hold the word"):
        wordclass.write(TAGGER.tag_sentences(sentences), tmp_path / "a.conllu")


def test_a_sentence_is_written_as_it_was_when_it_was_given(written):
    def reused():
        sentence = wordclass.Sentence(["a"], xpos=["DT"])
        for word in "abc":
            sentence.words[0] = word
            yield sentence

    assert written(reused(), "slash") == "a/DT\nb/DT\nc/DT\n"


@pytest.mark.parametrize("format", FORMATS)
def test_workers_write_what_one_thread_writes(format, saved, tmp_path, monkeypatch):
    threads = []

    def watched(*arguments):
        threads.append(threading.current_thread())
        return render(*arguments)

    monkeypatch.setattr("wordclass.splitting.pieces.PIECE_CHARACTERS", 1000)
    monkeypatch.setattr(writer, "render", watched)
    command = ["tag", str(saved(TEXT, "a.txt")), "--to", format, "-o"]
    assert main([*command, str(tmp_path / "three"), "--threads", "3"]) == 0
    assert len(threads) > 2 and threading.current_thread() not in threads
    assert main([*command, str(tmp_path / "one"), "--threads", "1"]) == 0
    assert (tmp_path / "three").read_bytes() == (tmp_path / "one").read_bytes()


@pytest.mark.parametrize("name", ["a.txt", "a.conllu"])
def test_python_goes_from_file_to_file_in_whole_batches(name, saved, tmp_path, monkeypatch):
    wordclass.write(wordclass.tag(TEXT), tmp_path / "a.conllu")
    saved(TEXT, "a.txt")
    gathered = []  # sentences whose columns were copied one by one
    monkeypatch.setattr(writer, "Stretch", lambda own: gathered.extend(own) or Stretch(own))
    sentences = wordclass.load().tag_sentences(wordclass.read(tmp_path / name))
    wordclass.write(sentences, tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_bytes() == (tmp_path / "a.conllu").read_bytes()
    assert len(gathered) < 30  # of 600
