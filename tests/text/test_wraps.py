"""A line break between two Japanese or Chinese characters is no space."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wordclass
from wordclass.splitting import Tokenizer

JAPANESE = Path(__file__).parents[2] / "languages/ja/wordclass_ja/ja.safetensors"
TEXT = "子供は学校で本を読んだ。先生、ありがとう"


def conllu(doc, tmp_path):
    wordclass.write(doc, tmp_path / "a.conllu")
    return (tmp_path / "a.conllu").read_text("utf-8")


@given(
    st.sets(st.sampled_from([*range(1, 12), *range(13, len(TEXT))])),
    st.sampled_from(["\n", "\r\n", " \n  "]),
)
def test_wrapped_text_splits_as_it_does_unwrapped(places, wrap):
    text = "".join(wrap * (at in places) + letter for at, letter in enumerate(TEXT))
    batch, clean = (Tokenizer("generic").split(own) for own in (text, TEXT))
    assert (words := batch.words.values()) == clean.words.values()
    covered = map(text.__getitem__, map(slice, batch.spans.starts, batch.spans.ends))
    assert [own.replace(wrap, "") for own in covered] == words
    assert batch.spans.spacing(0) == clean.spans.spacing(0)


@pytest.mark.parametrize("times", [1, 200])
def test_outputs_have_no_space_for_it(times, tmp_path):
    tagger = wordclass.load(JAPANESE)
    wrapped = tagger.tag("子供は学\n校で\n本を読んだ。" * times)
    assert (wrapped[2].text, wrapped[2].start, wrapped[2].end) == ("学校", 3, 6)
    assert conllu(wrapped, tmp_path) == conllu(
        tagger.tag("子供は学校で本を読んだ。" * times), tmp_path
    )


@pytest.mark.parametrize(("text", "layout"), [("学\n\n校", "text"), ("学\n校", "lines")])
def test_a_break_that_ends_a_sentence_still_does(text, layout):
    assert len(Tokenizer("generic").split(text, layout).bounds) == 3


@pytest.mark.parametrize("text", ["# 概要\n本の話です。", "買い物\n・りんご\n・本\n以上です。"])
def test_headings_and_bullets_keep_their_breaks(text):
    doc = wordclass.load(JAPANESE).tokenize(text)
    assert not any("\n" in text[token.start : token.end] for token in doc)
    assert len(doc.sentences) > 1


def test_a_listed_name_may_wrap():
    tagger = wordclass.load(JAPANESE, lexicon={"entities": {"東京大学": "ORG"}})
    assert [own.label for own in tagger.tag("東京\n大学に行く。").entities] == ["ORG"]
