import random

import pytest

import wordclass
from wordclass import Sentence

# "watch" is a noun or a verb, and only its neighbours tell which.
VOCABULARY = {
    ("DET", "DT", "Definite=Def"): ["the", "this"],
    ("NOUN", "NN", "Number=Sing"): ["dog", "cat", "watch", "boat"],
    ("PRON", "PRP", "Number=Plur|PronType=Prs"): ["we", "they"],
    ("VERB", "VBP", "Tense=Pres"): ["see", "watch", "like"],
    ("PUNCT", ".", "_"): ["."],
}


@pytest.fixture(scope="session")
def toy_corpus():
    choose = random.Random(1).choice
    determiner, noun, pronoun, verb, stop = VOCABULARY
    labels = [pronoun, verb, determiner, noun, stop]
    return [
        Sentence([choose(VOCABULARY[label]) for label in labels], *zip(*labels, strict=True))
        for _ in range(120)
    ]


@pytest.fixture(scope="session")
def toy_tagger(toy_corpus):
    columns = ("upos", "xpos", "feats")
    return wordclass.train(
        toy_corpus, dev=toy_corpus[:9], columns=columns, epochs=8, progress=False
    )
