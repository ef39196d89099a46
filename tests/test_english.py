"""The bundled model. The sentences here are model-written and model-labelled."""

import json
from pathlib import Path

import pytest

import wordclass
from wordclass.models import locate
from wordclass.models.file import read_model
from wordclass.tagger import model_of

HERE = Path(__file__).parent
SAMPLE = HERE.parent / "examples" / "sample"


def test_hard_sentences():
    cases = list(map(json.loads, (HERE / "hard-sentences.jsonl").read_text("utf-8").splitlines()))
    missed = []
    for case in cases:
        (token,) = (t for t in wordclass.tag(case["text"]).tokens if t.text == case["word"])
        if token.upos not in case["upos"] or token.xpos not in case["xpos"]:
            missed.append((case["kind"], token))
    assert len(cases) - len(missed) >= 51, missed


@pytest.mark.parametrize("change", [str.lower, str.upper, lambda word: word.replace("'", "’")])
def test_letter_case_and_curly_quotes_change_few_tags(change):
    tagged = wordclass.tag((SAMPLE / "text.txt").read_text("utf-8")).sentences
    changed = [wordclass.Sentence(map(change, s.words), upos=s.upos) for s in tagged]
    assert wordclass.evaluate("en", changed).upos > 97


@pytest.mark.parametrize("word", ["zzz", "Ω", "p", "dot", "слово", "xx"])
def test_a_word_is_never_punctuation(word):
    for words in ([word], ["He", "left", word], [word, "Yes", word, "she", "said", "."]):
        assert "PUNCT" not in [t.upos for t in wordclass.load().tag_words(words) if t.text == word]


def test_the_card_is_of_this_model():
    model, card = model_of("en"), locate("en").with_suffix(".md").read_text("utf-8")
    assert model.checksum in card
    assert read_model(locate("en")).checksum == model.checksum
    assert model.card["about"] in card
