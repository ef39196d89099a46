"""Starts a network from a model file, with room for new words and new labels."""

from __future__ import annotations

import difflib
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.core.columns import LABEL_COLUMNS, Label
from wordclass.core.storage import sentence_from
from wordclass.core.views import Sentence
from wordclass.models.file import Model
from wordclass.tagger import Tagger
from wordclass.training.corpus import Tagged
from wordclass.training.labels import TAG_COLUMNS, LabelSet, agrees, tags_of, values_of
from wordclass.training.network import WindowNetwork
from wordclass.training.word_types import WordTypes

_NAMED = 8  # new tags, in a warning
_NEWCOMER_HANDICAP = 3.0  # a new label starts this far behind the label that it copies


def completed(
    model: Model, sentences: Sequence[Sentence], given: Sequence[str], wholly: bool = False
) -> list[Sentence]:
    """The `given` columns alone. Tags that fit none of the model's labels get its other columns.

    `wholly` gives them also to each word that it tags alike.
    """
    tagger, done = Tagger(model), []
    is_new = cache(lambda tags: not any(agrees(tags, label) for label in model.labels))
    for sentence in sentences:
        labels: list[Any] = list(tags_of(sentence, given))
        if wholly or any(is_new(tags) and None in tags[:2] for tags in labels):
            guesses = tags_of(tagger.tag_words(sentence.words), model.label_columns)
            labels = [
                [a or b for a, b in zip(tags, guess, strict=True)]
                if is_new(tags) or (wholly and agrees(tags, guess))
                else tags
                for tags, guess in zip(labels, guesses, strict=True)
            ]
        columns = dict(zip(LABEL_COLUMNS, map(list, zip(*labels, strict=True)), strict=True))
        done.append(sentence_from(sentence.words, None, **columns))
    return done


def grown_labels(model: Model, sentences: Sequence[Sentence], columns: Sequence[str]) -> LabelSet:
    """The model's labels, in their places, then new ones. One that lacks a tag gains it."""
    labels = list(model.labels)
    uses = Counter(tags for sentence in sentences for tags in tags_of(sentence, columns))
    for at, label in enumerate(model.labels):
        if label.count(None) > len(LABEL_COLUMNS) - len(columns):
            fuller = (own for own, _ in uses.most_common() if agrees(label, own))
            labels[at] = next((own for own in fuller if own not in labels), label)
    return LabelSet.collect(sentences, columns, labels)


def warn_of_new_tags(model: Model, corpus: Tagged, columns: Sequence[str]) -> None:
    """A slip of the keyboard would otherwise become a tag, and nobody would know."""
    for place, name in enumerate(TAG_COLUMNS):
        known = sorted({tag for label in model.labels if (tag := label[place])})
        if not known or name not in columns:
            continue
        new = Counter(tag for s in corpus.sentences for tag in values_of(s, name) if tag)
        told: list[str] = []
        for tag in sorted(new.keys() - known, key=lambda tag: (new[tag], tag)):
            meant = difflib.get_close_matches(tag.upper(), known, 1) if len(told) < _NAMED else []
            hint = f"; did you mean {meant[0]}?" if meant else ""
            told.append(f"{tag} ({new[tag]:,} {'word' if new[tag] == 1 else 'words'}{hint})")
        if told:
            warnings.warn(
                f"{corpus} has {name.upper()} tags that the model lacked, and now gains: "
                + ", ".join(told[:_NAMED])
                + ", ..." * (len(told) > _NAMED),
                stacklevel=3,
            )


def _closest(model: Model, labels: Sequence[Label]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """For each label, the old one that shares most tags with it, and whether it is a newcomer."""
    old, new = np.array(model.labels, object), np.array(labels, object)[:, None]
    stated = (old != None) & (new != None)  # noqa: E711 (elementwise)
    # A label that many words have is the better model for a label that is as close to several.
    tags = model.arrays["seen.tags"]
    usage = np.bincount(tags[(tags >= 0) & (tags < len(old))], minlength=len(old))
    closest = (((old == new) & stated).sum(2) + usage / (usage.max() + 1)).argmax(1)
    kept = [at for at, own in enumerate(model.labels[: len(labels)]) if agrees(own, labels[at])]
    closest[kept] = kept
    differs = ((old != new) & stated)[np.arange(len(labels)), closest].any(1)
    return closest, differs | (np.arange(len(labels)) >= len(old))


@torch.no_grad()
def start_from(
    model: Model, network: WindowNetwork, vocabulary: WordTypes, labels: Sequence[Label]
) -> None:
    layout, arrays = model.layout, model.arrays
    closest, new = _closest(model, labels)
    handicap = _NEWCOMER_HANDICAP * new

    def by_label(array: NDArray[np.float32]) -> NDArray[np.float32]:
        """For an array whose last axis is blocks of label scores."""
        blocks = array.reshape(
            *array.shape[:-1], array.shape[-1] // layout.label_count, layout.label_count
        )
        return blocks[..., closest].reshape(*array.shape[:-1], blocks.shape[-2] * len(labels))

    def put(parameter: Tensor, array: NDArray[Any]) -> None:
        parameter.copy_(torch.from_numpy(np.array(array)))

    for name in layout.tables:
        old = by_label(model.dequantised(name)) if name == "sparse" else model.dequantised(name)
        keys = vocabulary.tables[name].keys
        rows = np.repeat(old[:1], len(keys), 0)  # a new word starts as the unknown word that it was
        rows[keys.searchsorted(arrays[f"{name}.keys"])] = old
        put(network.tables[name], rows)
    for name in layout.layers:
        weights, bias = model.dequantised(name), arrays[f"{name}.bias"]
        if name in layout.first[-1:] + layout.second[-1:]:
            weights, bias = weights[closest], bias[closest] - handicap * (name in layout.first)
        elif name == "projection" and not layout.hidden:
            weights = by_label(weights.T).T
        put(network.linear(name).weight, weights)
        if name != "projection":
            put(network.linear(name).bias, bias)
    hidden, direct = np.split(arrays["edges"], [layout.direct_start], axis=1)
    put(network.edges, np.hstack([hidden, by_label(direct)]))
    put(network.bias, arrays["bias"] if layout.hidden else arrays["bias"][closest] - handicap)
    if network.transitions is not None and "transitions" in arrays:
        put(network.transitions, arrays["transitions"][[*closest, -2, -1]][:, closest])
