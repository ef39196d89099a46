"""Turns a trained network into a model file's contents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.core import tagsets
from wordclass.core.columns import LABEL_COLUMNS, Label
from wordclass.core.views import Sentence
from wordclass.models import scheme
from wordclass.models.file import LARGEST_WEIGHT, SEVERAL, UNLABELLED, Arrays, Model, quantised
from wordclass.tagging.encoder import row_limit
from wordclass.training.examples import Examples, Gold, Sampler
from wordclass.training.labels import values_of
from wordclass.training.network import WindowNetwork
from wordclass.training.optimizers import DivergenceError
from wordclass.training.word_types import WordTypes, extract_all

_HEADROOM = 2  # an unseen word's row may be this much larger than any that was measured
_CLIPPED_SHARE = 3e-5  # of an 8-bit row's entries; the rest get finer steps for it
_MEASURED_WORDS = 4000
_STRAY_SHARE = 0.02  # of a punctuation label's tokens, the words that may be mere mistakes


def _array(tensor: Tensor) -> NDArray[np.float32]:
    array: NDArray[np.float32] = tensor.detach().cpu().float().numpy().copy()
    if not (np.abs(array) < 1e6).all():
        raise DivergenceError
    return array


def weights_of(
    network: WindowNetwork, vocabulary: WordTypes, spellings: dict[str, list[str]]
) -> Arrays:
    arrays: Arrays = {"edges": _array(network.edges), "bias": _array(network.bias)}
    if network.transitions is not None:
        arrays["transitions"] = _array(network.transitions)
    for name, table in network.tables.items():
        arrays[f"{name}.keys"] = vocabulary.tables[name].keys
        arrays[f"{name}.values"], arrays[f"{name}.scales"] = quantised(_array(table), 127)
        if name in spellings:
            ends = (word[:100].replace("\n", " ") for word in spellings[name])
            arrays[f"{name}.words"] = np.frombuffer(
                "\n".join(ends).encode(errors="replace"), np.uint8
            )
    for name, (_, outputs) in network.layout.layers.items():
        arrays[f"{name}.weights"], arrays[f"{name}.scales"] = quantised(
            _array(network.weights(name)), LARGEST_WEIGHT
        )
        bias = network.linear(name).bias
        arrays[f"{name}.bias"] = _array(torch.zeros(outputs) if bias is None else bias)
    return arrays


@torch.no_grad()
def steps_of(
    network: WindowNetwork, vocabulary: WordTypes, sampler: Sampler, narrow: bool
) -> list[float]:
    """The units of the hidden and the direct part of a row, of 16 bits or, if `narrow`, of 8."""
    network.eval()
    common = np.argsort(-vocabulary.counts, kind="stable")
    words = np.union1d(common[:_MEASURED_WORDS], common[:: 1 + len(common) // _MEASURED_WORDS])
    unlabelled = Gold(np.zeros(len(words), np.int64), np.ones((1, 1), np.bool_))
    examples = Examples(words.astype(np.int32), np.array([0, len(words)]), unlabelled)
    parts = network.encode(sampler.draw(examples, np.zeros(1, np.int64), None))
    if narrow and parts[0] is not None:
        peak = np.quantile(np.abs(_array(parts[0])), 1 - _CLIPPED_SHARE)
        return [max(float(peak), 1e-6) / row_limit(1, narrow), 1.0]
    peaks = (1.0 if part is None else max(float(_array(part.abs().max())), 1e-6) for part in parts)
    return [peak * _HEADROOM / row_limit(network.layout.window, narrow) for peak in peaks]


def punctuation_of(
    labels: Sequence[Label], vocabulary: WordTypes, gold: Examples
) -> NDArray[np.uint8]:
    """Marks the punctuation labels, which a word of letters can then never get."""
    assert isinstance(gold.targets, Gold)
    rows, right = gold.targets
    sure = right & (right.sum(1, keepdims=True) == 1)
    lettered = np.bincount(rows, vocabulary.features.alphabetic[gold.words], len(right)) @ sure
    counts = np.bincount(rows, minlength=len(right)) @ sure
    meant = [
        upos == "PUNCT" if upos else tagsets.universal12(xpos) == "." for upos, xpos, _ in labels
    ]
    barred = np.array(meant) & (lettered <= _STRAY_SHARE * counts)
    marks: NDArray[np.uint8] = (barred & ~barred.all()).astype(np.uint8)
    return marks


def seen_words(
    sentences: Sequence[Sentence], labels: Sequence[Label], earlier: Model | None
) -> Arrays:
    """For each gold word and column: a label with the word's one tag, or that it had several."""
    found = {
        (word, column, tag)
        for s in sentences
        for column, name in enumerate(LABEL_COLUMNS)
        for word, tag in zip(s.words, values_of(s, name), strict=True)
    }
    words = list({word for word, _, _ in found})
    keys = dict(zip(words, extract_all(words).keys[:, scheme.FORM].tolist(), strict=True))
    numbers = [
        {label[column]: i for i, label in enumerate(labels) if label[column]}
        for column in range(len(LABEL_COLUMNS))
    ]
    seen: dict[int, list[int]] = {0: [UNLABELLED] * len(LABEL_COLUMNS)}

    def note(key: int, column: int, number: int) -> None:
        own = seen.setdefault(key, [UNLABELLED] * len(LABEL_COLUMNS))
        if number != UNLABELLED:
            own[column] = number if own[column] in (UNLABELLED, number) else SEVERAL

    for word, column, tag in found:
        note(keys[word], column, numbers[column].get(tag, UNLABELLED))
    if earlier:
        known: Any = (earlier.arrays[f"seen.{part}"].tolist() for part in ("keys", "tags"))
        for key, tags in zip(*known, strict=True):
            for column, number in enumerate(tags):
                if 0 <= number < len(earlier.labels):
                    number = numbers[column].get(earlier.labels[number][column] or "", UNLABELLED)
                note(key, column, number)
    order = sorted(seen)
    return {
        "seen.keys": np.array(order, np.uint64),
        "seen.tags": np.array([seen[key] for key in order], np.int16),
    }
