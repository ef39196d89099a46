import pickle

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass

TAGGER = wordclass.load()
COLUMNS = ["upos", "xpos", "feats", "lemma"]
NAMES = ["document", "sentence", "word", *COLUMNS, "confidence", "start", "end"]
texts = st.lists(st.sampled_from(["The dog", " ", ". ", "\n\n", "can't", "😀", "é"])).map("".join)


def rows(table):
    return list(zip(*table.values(), strict=True))


@given(st.lists(texts, max_size=4))
def test_a_row_says_what_its_token_says(given_texts):
    tagged = list(TAGGER.tag_texts(given_texts))
    for documents in (
        tagged,
        pickle.loads(pickle.dumps(tagged)),
        map(TAGGER.tokenize, given_texts),
    ):
        documents = list(documents)
        assert rows(wordclass.table(iter(documents))) == [
            (d, s, t.text, t.upos, t.xpos, t.feats, t.lemma, t.confidence, t.start, t.end)
            for d, document in enumerate(documents)
            for s, sentence in enumerate(document.sentences)
            for t in sentence
        ]


@pytest.mark.parametrize("library", [pd, pl])
def test_data_frames_take_it(library):
    frame = library.DataFrame(wordclass.table(TAGGER.tag_texts(["It rained. We left.", "", "Go"])))
    assert list(frame.columns) == NAMES
    assert list(frame["document"]) == [0] * 6 + [2]
    assert list(frame["sentence"]) == [0, 0, 0, 1, 1, 1, 0]
    assert list(frame["start"]) == [0, 3, 9, 11, 14, 18, 0]
    assert 0.5 < frame["confidence"].mean() <= 1
    assert library.DataFrame(wordclass.table([])).shape == (0, len(NAMES))


def test_sentences_count_as_one_document():
    own = wordclass.Sentence(["Hi"], upos=["INTJ"])
    assert rows(wordclass.table(own)) == [(0, 0, "Hi", "INTJ", *[None] * 6)]
    table = wordclass.table([own, TAGGER.tag_words(["the"]), TAGGER.tag("Go"), own])
    assert (table["document"], table["sentence"]) == ([0, 0, 1, 2], [0, 1, 0, 0])
    assert table["start"] == [None, None, 0, None]
    assert wordclass.table(TAGGER.tag("Go"))["word"] == ["Go"]


@pytest.mark.parametrize("wrong", ["a text", "", ["a text"], None, [["a", "b"]]])
def test_untagged_things_are_refused(wrong):
    with pytest.raises(wordclass.Error, match="expected Documents or Sentences"):
        wordclass.table(wrong)


@pytest.mark.parametrize("library", [pd, pl])
def test_a_whole_frame_or_a_missing_text_is_named(library):
    frame = library.DataFrame({"text": ["We left.", None]})
    with pytest.raises(TypeError, match="one of its columns"):
        wordclass.load().tag_texts(frame)
    with pytest.raises(TypeError, match="missing texts"):
        list(wordclass.load().tag_texts(frame["text"]))
