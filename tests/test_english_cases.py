"""Lemmas, verbs, names and sentence ends that taggers miss. The cases are model-labelled."""

import json
from pathlib import Path

import pytest

import wordclass


def each_case(name):
    lines = Path(__file__).with_name(name).read_bytes().splitlines()
    return pytest.mark.parametrize("case", list(map(json.loads, lines)), ids=lambda c: c["kind"])


@each_case("lemmas.jsonl")
def test_a_lemma(case):
    tokens = wordclass.tag(case["text"]).tokens
    assert next(t.lemma for t in tokens if t.text == case["word"]) in case["lemma"]


@each_case("sentence-ends.jsonl")
def test_sentences(case):
    tokens = map(list, wordclass.tag(case["text"]).sentences)
    assert [case["text"][own[0].start : own[-1].end] for own in tokens] == case["sentences"]


@pytest.mark.parametrize(
    ("text", "verb", "xpos", "feats"),
    [
        ("The scandal will dog him.", "dog", "VB", "VerbForm=Inf"),
        ("I read every night.", "read", "VBP", "Tense=Pres"),
        ("I read it last night.", "read", "VBD", "Tense=Past"),
        ("The geese flew.", "flew", "VBD", "Number=Plur|Person=3"),
        ("The mice ate it.", "ate", "VBD", "Number=Plur|Person=3"),
        ("My parents and I went home.", "went", "VBD", "Number=Plur|Person=1"),
        ("The children who lived next to the old mill sang.", "sang", "VBD", "Number=Plur"),
        ("The owner of the boats sang.", "sang", "VBD", "Number=Sing|Person=3"),
    ],
)
def test_a_verb_has_its_tense_and_agrees_with_its_subject(text, verb, xpos, feats):
    (token,) = (own for own in wordclass.tag(text) if own.text == verb)
    assert token.xpos == xpos and feats in token.feats


def test_names_and_noun_phrases():
    doc = wordclass.tag("Anna Reid left Microsoft for a small firm in New Zealand.")
    assert [own.label for own in doc.entities] == ["PER", "ORG", "LOC"]
    assert [own.text for own in doc.noun_phrases][2:] == ["a small firm", "New Zealand"]


def test_underscores_for_emphasis_are_no_part_of_a_word():
    assert "never" in wordclass.tag("I _never_ said so.").sentences[0].words
