"""Tiny models with random weights, and random text that exercises all of their parts."""

import random
from dataclasses import asdict
from functools import cache

import numpy as np

from wordclass.core.vocabulary import Vocabularies
from wordclass.models import scheme
from wordclass.models.architecture import ACTIVATIONS, Architecture, Layout
from wordclass.models.file import FORMAT_VERSION, LARGEST_WEIGHT, Model, quantised

_DENSE = {"word_size": 9, "case_size": 3, "hidden": (37,)}
_SECOND = {"second_stage": (70, 11), "threshold": 0.6}
SHAPES = {
    "word-linear": {"sparse": "word", "window": 1},
    "window-linear": {"sparse": "properties", "window": 3},
    "sequence-linear": {"sparse": "properties", "chain": True},
    "small-chain": {"sparse": "properties", "window": 3, "labels": 5, "chain": True},
    "bilinear": {"word_size": 6},
    "bilinear-and-sparse": {"word_size": 6, "sparse": "properties"},
    "senna": _DENSE | {"suffix_size": 2, "activation": "hardtanh", "chain": True},
    "characters": _DENSE | {"character_size": 4, "character_filters": 5, "highway": 2},
    "default": _DENSE
    | {"sparse": "properties", "sparse_window": 3, "property_size": 7, "encoder": (20,)},
    "student": _SECOND
    | {"word_size": 8, "property_size": 16, "vectors": 5, "encoder": (65, 32), "hidden": (64,)},
    "everything": _DENSE
    | {"sparse": "word", "suffix_size": 2, "property_size": 3, "vectors": 2, "encoder": (8,)}
    | {"character_size": 2, "character_filters": 2, "highway": 1, "hidden": (12, 9), "labels": 7}
    | {"second_stage": (6,), "second_window": 3, "second_stride": 2, "threshold": 0.5},
    "strided": _DENSE | _SECOND | {"window": 7, "second_window": 3, "second_stride": 4},
    "narrow": _DENSE | _SECOND | {"row_bits": 8},
    "narrow-sparse": _DENSE | {"sparse": "properties", "window": 7, "row_bits": 8},
    "many-labels": _DENSE | _SECOND | {"labels": 131, "threshold": 1.0},
    "one-label": _DENSE | {"labels": 1},
    **{name: _DENSE | _SECOND | {"hidden": (33, 18), "activation": name} for name in ACTIVATIONS},
}

_ODD = ["", " ", "a\0", "\0", "’s", "-LRB-", "``", "naïve", "İß", "３", "😀", "\ud800", "x" * 300]


def random_words(count, seed=0):
    chance = random.Random(seed)
    spelt = ("".join(chance.choices("abcdeAB12-.", k=chance.randint(1, 7))) for _ in range(count))
    return [*spelt]


WORDS = [*random_words(150), *_ODD]


def random_sentences(count, seed=0, longest=30):
    """Words that the models know and words that they lack. Some sentences are empty."""
    chance, words = random.Random(seed), WORDS + random_words(count, seed + 1)
    return [chance.choices(words, k=chance.randint(0, longest)) for _ in range(count)]


def _tables(layout, chance):
    found = scheme.extract(WORDS)
    for name, size in layout.tables.items():
        known = found.characters() if name == "characters" else found.keys[:, layout.columns(name)]
        keys = np.union1d(known, np.zeros(1, np.uint64))
        values, scales = quantised(chance.normal(0, 0.6, (len(keys), size)), 127)
        yield from {f"{name}.keys": keys, f"{name}.values": values}.items()
        yield f"{name}.scales", scales
        if name in ("word", "vectors"):
            spellings = "\n".join(["", *(f"word{i}" for i in range(1, len(keys)))])
            yield f"{name}.words", np.frombuffer(spellings.encode(), np.uint8)


def _layers(layout, chance):
    for name, (inputs, outputs) in layout.layers.items():
        gain = 0.5 if layout.architecture.activation == "cube" else 1.5
        weights = chance.normal(0, gain / inputs**0.5, (outputs, inputs))
        names = f"{name}.weights", f"{name}.scales"
        yield from zip(names, quantised(weights, LARGEST_WEIGHT), strict=True)
        yield f"{name}.bias", chance.normal(0, 0.2, outputs).astype(np.float32)


@cache
def tiny_model(name):
    shape, chance = dict(SHAPES[name]), np.random.default_rng(len(name))
    labels, vectors, chain = shape.pop("labels", 19), shape.pop("vectors", 0), shape.pop("chain", 0)
    narrow = shape.pop("row_bits", None)
    layout = Layout(Architecture(**shape), labels, vectors)
    floats = {"edges": (2, layout.row_size), "bias": layout.hidden or labels}
    floats |= {"transitions": (labels + 2, labels)} if chain else {}
    arrays = {key: chance.normal(0, 1, size).astype(np.float32) for key, size in floats.items()}
    if chain:  # weak enough that the C engine prunes some labels
        arrays["transitions"] *= 0.5
    arrays |= dict(_tables(layout, chance)) | dict(_layers(layout, chance))
    arrays["punctuation"] = (np.arange(labels) % 4 == 3).astype(np.uint8)
    arrays["seen.keys"], arrays["seen.tags"] = np.zeros(1, np.uint64), np.zeros((1, 3), np.int16)
    description = {
        "format": FORMAT_VERSION,
        "features": scheme.SCHEME,
        "architecture": asdict(layout.architecture),
        "labels": [[f"U{i % 4}", f"X{i}", None] for i in range(labels)],
        "tokenizer": "english",
        "steps": [0.0008, 0.0009],  # fine enough that some entries of a row are clipped
        "sharpness": [0.55, 0.8],
        "card": {},
    }
    description |= {"row_bits": 8, "steps": [0.02, 0.03]} if narrow else {}
    return Model(description, arrays)


def run(runner, sentences):
    """Every token's label and confidence."""
    vocabularies = vars(runner).setdefault("vocabularies", Vocabularies())
    vocabulary = vocabularies.borrow()
    ids = vocabulary.strings.add([word for words in sentences for word in words])
    bounds = np.cumsum([0, *map(len, sentences)], dtype=np.int64)
    labels, confidences = runner.tag(vocabulary, ids, bounds)
    vocabularies.give_back(vocabulary)
    return np.frombuffer(labels, np.uint16).tolist(), np.frombuffer(confidences, "f").tolist()
