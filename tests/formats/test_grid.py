"""Corpora are read in chunks, and no chunk's end shows in what is read."""

import pickle
import pickletools
import warnings

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import wordclass
from wordclass import native
from wordclass.formats import cwb, streams, vertical
from wordclass.formats.conllu import parsing
from wordclass.formats.grid import Grid, find_cells

CELLS = "\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n"
LINES = {
    "conllu": [
        f"1\tA{CELLS}\n",
        f"1\té {CELLS}2\tB{CELLS}\n",
        f"1-2\tAB{CELLS}",
        "# newdoc id = x\n",
    ],
    "vertical": ["a\tDT\n", '"""x"""\tNN\n', ".\tSENT\n", '<doc id="d">\n', "</doc>\n", "<g/>\n"],
    "cwb": ["a\tDT\n", "&amp;\tCC\n", "<s>\n", "</s>\n", '<text id="t">\n', "<p>\n", "<g/>\n"],
}
ANYWHERE = ["\n", " \n", "# a = b\n", "\tNN\n"]


@given(st.text("\t\n aé\0", max_size=200), st.sampled_from([b"\t", b" "]))
def test_c_finds_the_cells_that_python_finds(text, separator):
    found = (
        find(text.encode(), separator) for find in (find_cells, native.REFERENCES["find_cells"])
    )
    own, expected = ([list(array) for array in arrays] for arrays in found)
    assert own == expected


@given(st.lists(st.lists(st.text("aé😀 ", max_size=20), min_size=1, max_size=3)), st.integers(0, 3))
def test_a_column_has_each_line_s_cell(rows, place):
    grid = Grid("".join("\t".join(row) + "\n" for row in rows).encode())
    expected = ["".join(row[place : place + 1]) for row in rows]
    assert grid.column(np.arange(len(rows)), place).values() == expected


@pytest.mark.parametrize("format", LINES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.data())
def test_chunks_of_any_size_give_the_same(format, saved, written, data):
    lines = st.lists(st.sampled_from(LINES[format] * 5 + ANYWHERE), max_size=25)
    path = saved(LINES[format][0] * 9 + "".join(data.draw(lines)))

    def outcome():
        sentences = []
        try:
            sentences.extend(wordclass.read(path, format))
        except wordclass.Error as error:
            return sentences, str(error)
        return sentences, [own.document for own in sentences], written(sentences, format)

    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        expected = outcome()
        passages = streams.Input._passages
        patch.setattr(
            streams.Input,
            "_passages",
            lambda own: (line for text in passages(own) for line in text.splitlines(True)),
        )
        for module in (parsing, vertical, cwb):
            patch.setattr(module, "CHUNK", data.draw(st.integers(1, 60)))
        assert outcome() == expected


def test_lemmas_are_predicted_whatever_features_the_corpus_has(parsed):
    rows = "He\tPRP\tA=B\n's\tVBZ\tC=D\ngone\tVBN\t_\n"
    corpus = parsed("word\txpos\tfeats\n" + rows * 99, "vertical")
    (tagged,) = wordclass.load().tag_sentences(corpus, columns="lemma")
    assert tagged.feats == ["A=B", "C=D", "_"] * 99
    assert tagged.lemmas == wordclass.load().tag_words(tagged.words).lemmas


@pytest.mark.parametrize("format", ["conllu", "vertical", "cwb", "jsonl", "csv", "parquet"])
def test_a_pickle_names_only_public_classes(format, tmp_path):
    wordclass.write(wordclass.tag("We can't go."), path := tmp_path / "corpus", format)
    sentences = list(wordclass.read(path, format))
    content = pickle.dumps([sentences, sentences[0][0], wordclass.tag("Go.")])
    assert b"wordclass." not in content
    assert "Sentence" in [argument for _, argument, _ in pickletools.genops(content)]
    wordclass.write(pickle.loads(content)[0], tmp_path / "again", format)
    assert list(wordclass.read(tmp_path / "again", format)) == sentences
