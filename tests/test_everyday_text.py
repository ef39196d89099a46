"""The ready languages on the kinds of text that their treebanks lack."""

from functools import cache
from pathlib import Path

import pytest

import wordclass


@cache
def tagger(code):
    return wordclass.load(
        Path(__file__).parents[1] / f"languages/{code}/wordclass_{code}/{code}.safetensors"
    )


@pytest.mark.parametrize(
    ("code", "text", "word", "lemma", "feature"),
    [
        ("de", "Du bist mein Freund.", "bist", "sein", "Person=2"),
        ("de", "Das Kind schlief lange.", "schlief", "schlafen", "Tense=Past"),
        ("es", "¿Qué dices de la casa?", "dices", "decir", "Person=2"),
        ("es", "Te recomiendo este libro.", "recomiendo", "recomendar", "Person=1"),
        ("fr", "Tu veux du pain ?", "veux", "vouloir", "Person=2"),
        ("fr", "Tu travailles trop.", "travailles", "travailler", "Person=2"),
        ("it", "Maria chiuse la porta.", "chiuse", "chiudere", "Tense=Past"),
        ("pt", "Tu queres mais café?", "queres", "querer", "Person=2"),
        ("ru", "Что ты ищешь?", "ищешь", "искать", "Person=2"),
        ("ru", "Что ты и\u0301щешь?", "и\u0301щешь", "искать", "Person=2"),
    ],
)
def test_verbs_get_real_lemmas_and_their_own_features(code, text, word, lemma, feature):
    (token,) = (own for own in tagger(code).tag(text) if own.text == word)
    assert token.lemma == lemma and feature in token.feats.split("|")


@pytest.mark.parametrize(
    ("code", "text", "words"),
    [
        ("de", "Wie geht's den Leser:innen?", "Wie|geht|'s|den|Leser:innen|?"),
        ("es", "Dime la verdad.", "Di|me|la|verdad|."),
        ("fr", "As-tu faim ?", "As|-tu|faim|?"),
        ("fr", "Appelle-moi demain.", "Appelle|-moi|demain|."),
        ("fr", "En 1998 300 personnes sont venues.", "En|1998|300|personnes|sont|venues|."),
        ("it", "Scrivimi presto.", "Scrivi|mi|presto|."),
        ("it", "I rimborsi sono scarsi.", "I|rimborsi|sono|scarsi|."),
        ("ja", "学\n校に行く。", "学校|に|行く|。"),
        ("ja", "りんごを食べる。", "りんご|を|食べる|。"),
        ("pt", "Dir-se-ia que sim.", "Diria|se|que|sim|."),
    ],
)
def test_words_are_split_as_the_language_does(code, text, words):
    assert "|".join(own.text for own in tagger(code).tag(text)) == words


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("de", ["Wir fragten Prof. Berger.", "Er schwieg."]),
        ("es", ["La Sra. Ruiz vive en EE. UU. desde mayo.", "Le gusta."]),
        ("fr", ["Il a dit : « Je pars. »", "Personne ne bouge."]),
        ("it", ["Il Dott. Bianchi è uscito.", "Torna domani."]),
        ("ja", ["「もう帰ります。」", "彼は席を立った。"]),
        ("pt", ["A Sra. Costa chegou.", "Ela trouxe pão."]),
        ("ru", ["Мы живём на ул. Гагарина.", "Там тихо."]),
    ],
)
def test_titles_end_no_sentence_and_closers_stay_with_theirs(code, sentences):
    text = " ".join(sentences)
    found = tagger(code).tag(text).sentences
    assert [text[own[0].start : own[-1].end] for own in found] == sentences


@pytest.mark.parametrize(
    ("code", "text", "phrases"),
    [
        ("de", "Der alte Mann kauft ein Brot.", ["Der alte Mann", "ein Brot"]),
        ("es", "Mi hermana compró una casa.", ["Mi hermana", "una casa"]),
        ("fr", "Le petit chat mange une souris.", ["Le petit chat", "une souris"]),
    ],
)
def test_noun_phrases_are_found(code, text, phrases):
    assert [own.text for own in tagger(code).tag(text).noun_phrases] == phrases


def test_portuguese_finds_names():
    names = tagger("pt").tag("Ontem, Joana Ribeiro viajou para Lisboa.").entities
    assert [(own.text, own.label) for own in names] == [("Joana Ribeiro", "PER"), ("Lisboa", "LOC")]
