"""No ready model falls below a floor, on sentences that none was trained or tuned on."""

from pathlib import Path

import pytest
from test_everyday_text import tagger

import wordclass
from wordclass.models import READY

LINES = Path(__file__).with_name("floors.txt").read_text("utf-8").splitlines()


def corpus(code):
    for line in LINES:
        if line.startswith(f"{code} "):
            tokens = [token.split("/") for token in line.split()[1:]]
            words, upos = [own[0] for own in tokens], [own[1] for own in tokens]
            lemmas = [own[2] if own[2:] else own[0].lower() for own in tokens]
            yield wordclass.Sentence(words, upos, lemmas=lemmas)


@pytest.mark.parametrize("code", ["en", *READY])
def test_tags_and_lemmas(code):
    scores = wordclass.evaluate("en" if code == "en" else tagger(code), list(corpus(code)))
    assert scores.words > 40
    assert min(scores.upos, scores.lemma) >= 94, str(scores)
