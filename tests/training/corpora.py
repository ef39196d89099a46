"""Made-up corpora, small enough to train on in a fraction of a second."""

import random

import torch

import wordclass
from wordclass import Sentence
from wordclass.training.fitting import TrainingRun
from wordclass.training.labels import LabelSet
from wordclass.training.settings import PRESETS, resolve

STEMS = ["walk", "paint", "cook", "guard", "fish", "park", "hunt", "mark", "camp", "farm"]
QUICK = {"epochs": 4, "batch_size": 100, "learning_rate": 0.02}
SMALL = {"word_size": 8, "property_size": 8, "encoder": 16, "hidden": 16, "dropout": 0.1}


def grammar(count, seed=0):
    """Clauses in which only the context says whether a stem is a noun or a verb."""
    chance = random.Random(seed)

    def noun(plural):
        word = chance.choice(STEMS) + "s" * plural
        phrase = [(chance.choice(["the", "my"]), "DET", "DT", "_")]
        phrase += [(chance.choice(STEMS) + "ish", "ADJ", "JJ", "_")] * (chance.random() < 0.3)
        number = "Number=Plur" if plural else "Number=Sing"
        return [*phrase, (word, "NOUN", "NNS" if plural else "NN", number)]

    def clause():
        if chance.random() < 0.1:
            return [("Hello", "INTJ", "UH", "_"), (".", "PUNCT", ".", "_")]
        plural = chance.random() < 0.5
        verb = chance.choice(STEMS) + "s" * (not plural)
        return [
            *noun(plural),
            (verb, "VERB", "VBP" if plural else "VBZ", "Tense=Pres"),
            *noun(chance.random() < 0.5),
            (".", "PUNCT", ".", "_"),
        ]

    return [Sentence(*zip(*clause(), strict=True)) for _ in range(count)]


TRAIN, DEV = grammar(120), grammar(30, seed=1)


def train(corpus=TRAIN, **keywords):
    """`wordclass.train`, with a small default model and a short run."""
    shape = {} if keywords.keys() & {"preset", "init", "config"} else SMALL
    return wordclass.train(corpus, **{"dev": DEV, "progress": False} | QUICK | shape | keywords)


def run_of(preset, corpus=TRAIN, dev=DEV, **changes):
    """The run that `train` would make, for tests that look inside it."""
    settings = resolve(PRESETS[preset], QUICK | changes)
    labels = LabelSet.collect(corpus, ("upos", "xpos"))
    return TrainingRun(settings, labels, corpus, dev, "generic", 1, torch.device("cpu"), False)


def minibatch(run, sentences=None):
    """Some of the training sentences, with no noise."""
    examples = run.examples
    numbers = torch.arange(sentences or len(examples.bounds) - 1).numpy()
    return run.sampler.draw(examples, numbers, None)


def weights(tagger):
    return {name: array.tobytes() for name, array in tagger._model.arrays.items()}
