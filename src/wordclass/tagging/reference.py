"""The NumPy engine, and the readable statement of what native/network.h computes.

Products are sums of integers, and floats see only elementwise IEEE operations in a fixed order.
So every engine gives the same tags, whatever the batch.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import Buffer
from wordclass.models.scheme import rows_of
from wordclass.tagging import decoding, sure

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]
    Rows = NDArray[np.int16 | np.int8]  # [words, row_size]

EDGE_ROWS = 2  # <s> and </s> come before the words' rows
_LEVELS = 127  # inputs have 7 bits, because AVX2's byte product saturates on 8
_BLOCK = 1024  # tokens at a time
_f = np.float32


def _tanh(x: Floats) -> Floats:
    """Lambert's continued fraction, within 1e-4. Libraries' tanh differ in the last bit."""
    x = np.clip(x, _f(-4.97), _f(4.97))
    square = x * x
    above = ((square + _f(378)) * square + _f(17325)) * square + _f(135135)
    below = ((square * _f(28) + _f(3150)) * square + _f(62370)) * square + _f(135135)
    tanh: Floats = x * above / below
    return tanh


def activate(name: str | None, x: Floats) -> Floats:
    match name:
        case "step":
            return (x > 0).astype(np.float32)
        case "sigmoid":
            return _tanh(x * _f(0.5)) * _f(0.5) + _f(0.5)
        case "tanh":
            return _tanh(x)
        case "hardtanh":
            return np.clip(x, _f(-1), _f(1))
        case "relu":
            return np.maximum(x, _f(0))
        case "cube":
            return x * x * x
    return x


class Layer:
    """g(x W + b), with 7-bit weights. Each input row gets its own scale, never the batch's.

    A second pass sends the rounding error through as well, for inputs as wide as a cube's.
    """

    def __init__(
        self,
        weights: NDArray[np.int8],
        scales: Floats,
        bias: Floats,
        activation: str | None,
        passes: int,
    ) -> None:
        # float32 is exact on integers up to 2**24.
        exact = np.float32 if weights.shape[1] * _LEVELS * 128 < 2**24 else np.float64
        self._weights = weights.T.astype(exact)  # [inputs, outputs]
        self._sums = weights.sum(1).astype(np.float32)
        self._scales, self._bias, self._activation, self._passes = scales, bias, activation, passes

    def __call__(self, x: Floats) -> Floats:
        y = self._bias
        for done in range(1, self._passes + 1):
            low = x.min(1, keepdims=True)
            span = np.maximum(x.max(1, keepdims=True) - low, _f(1e-20))
            step = span * _f(1 / _LEVELS)
            levels = x - low
            levels *= _f(_LEVELS) / span
            levels += _f(0.5)
            product = (np.trunc(levels, out=levels) @ self._weights).astype(np.float32, copy=False)
            product *= step
            if low.any():
                product += self._sums * low
            product *= self._scales
            y = np.add(product, y, out=product)
            if done < self._passes:
                x = x - (levels * step + low)
        return activate(self._activation, y)


def bag(
    known: NDArray[np.uint64], values: NDArray[np.int8], scales: Floats, keys: NDArray[np.uint64]
) -> Floats:
    """For each row of `keys` [words, features], the sum of its features' rows in a table."""
    total = np.zeros((len(keys), values.shape[1]), np.float32)
    for rows in rows_of(known, keys).T:
        total += values[rows] * scales[rows, None]
    return total


class Dimensions(NamedTuple):
    """The numbers that fix the per-token work. engine.c reads them in this order."""

    label_count: int
    window: int
    hidden: int
    direct_window: int
    second_window: int
    second_stride: int
    hidden_step: float
    direct_step: float
    first_sharpness: float
    second_sharpness: float
    threshold: float
    verb_threshold: float  # under it, a word is revised too if it may or may not be a verb:
    verb_margin: float  # if the best scores of the two sides are this close


class Network:
    """Everything after the words' rows: the window, the hidden layers and decoding."""

    def __init__(
        self,
        shape: Dimensions,
        activation: str,
        bias: Floats,  # [hidden]
        first: list[Layer],
        second: list[Layer],
        priors: Floats,  # [kinds of word, labels]: added to the scores, to rule labels out
        sides: Floats,  # [2, labels]: the same, to leave only verbs, and only the others
        transitions: decoding.Transitions | None,
    ) -> None:
        self._shape, self._activation, self._bias = shape, activation, bias
        self._first, self._second = first, second
        self._priors, self._sides, self._transitions = priors, sides, transitions

    def scores(
        self, rows: Rows, kinds: NDArray[np.int32], numbers: Buffer, bounds: Buffer
    ) -> Floats:
        """Calibrated scores [tokens, labels]. Token i is word `numbers[i]` of the cache."""
        return self._scored(rows, kinds, numbers, bounds)[0]

    def _scored(
        self, rows: Rows, kinds: NDArray[np.int32], numbers: Buffer, bounds: Buffer
    ) -> tuple[Floats, Floats]:
        """For all but the sure words: the scores, and each confidence by those scores alone."""
        shape = self._shape
        words = np.frombuffer(numbers, np.int32) + EDGE_ROWS
        edges = np.frombuffer(bounds, np.int64)
        starts, ends = np.repeat(edges[:-1], np.diff(edges)), np.repeat(edges[1:], np.diff(edges))

        def window_sum(
            tokens: NDArray[np.intp], window: int, column: int, size: int
        ) -> NDArray[np.int16]:
            at = tokens + np.arange(window)[:, None] - window // 2  # [window, tokens]
            inside = np.where(at < ends[tokens], words.take(at, mode="clip"), 1)
            total = np.zeros((len(tokens), size), np.int16)
            for place, own in enumerate(np.where(at < starts[tokens], 0, inside)):
                total += rows[own, column + place * size : column + (place + 1) * size]
            return total

        def hidden(tokens: NDArray[np.intp]) -> Floats:
            sums = window_sum(tokens, shape.window, 0, shape.hidden).astype(np.float32)
            sums *= _f(shape.hidden_step)
            sums += self._bias
            return activate(self._activation, sums)

        def context(tokens: NDArray[np.intp]) -> Floats:
            places = np.arange(shape.second_window) - shape.second_window // 2
            at = tokens[:, None] + places * shape.second_stride  # [tokens, second_window]
            inside = (starts[tokens, None] <= at) & (at < ends[tokens, None])
            vectors = np.zeros((*at.shape, shape.hidden), np.float32)
            vectors[inside] = hidden(at[inside])
            return vectors.reshape(len(tokens), -1)

        scored = np.flatnonzero(kinds[words] >= 0)
        scores = np.empty((len(scored), shape.label_count), np.float32)
        confidences = np.empty(len(scored), np.float32)
        for start in range(0, len(scored), _BLOCK):
            tokens = scored[start : start + _BLOCK]
            z = self._priors[kinds[words[tokens]]]
            if self._first:
                z += _through(self._first, hidden(tokens))
            if shape.direct_window:
                column = shape.window * shape.hidden
                sums = window_sum(tokens, shape.direct_window, column, shape.label_count)
                z += sums * _f(shape.direct_step)
            first = np.multiply(z, _f(shape.first_sharpness), out=scores[start : start + _BLOCK])
            own = confidences[start : start + _BLOCK]
            own[:] = decoding.confidence(first)
            if self._second and (unsure := self._unsure(z, own)).any():
                z = z[unsure] + _through(self._second, context(tokens[unsure]))
                first[unsure] = second = z * _f(shape.second_sharpness)
                own[unsure] = decoding.confidence(second)
        return scores, confidences

    def _unsure(self, z: Floats, confidences: Floats) -> NDArray[np.bool_]:
        """The words for the second stage."""
        wary = np.flatnonzero(confidences < _f(self._shape.verb_threshold))
        verbs, others = ((z[wary] + side).max(1) for side in self._sides)
        unsure = confidences < _f(self._shape.threshold)
        unsure[wary] |= np.abs(verbs - others) < _f(self._shape.verb_margin)
        return unsure

    def tag(
        self, rows: Rows, kinds: NDArray[np.int32], numbers: Buffer, bounds: Buffer
    ) -> tuple[bytes, bytes]:
        """Each token's uint16 label and float32 confidence."""
        scores, confidences = self._scored(rows, kinds, numbers, bounds)
        if self._transitions is None:
            own = kinds[np.frombuffer(numbers, np.int32) + EDGE_ROWS]
            best, certainty = sure.answers(own)
            best[own >= 0], certainty[own >= 0] = scores.argmax(1), confidences
            return best.astype(np.uint16).tobytes(), certainty.tobytes()
        labels = np.empty(len(scores), np.uint16)
        for start, end in pairwise(np.frombuffer(bounds, np.int64).tolist()):
            if start < end:
                labels[start:end] = path = decoding.viterbi(scores[start:end], self._transitions)
                marginals = decoding.marginals(scores[start:end], self._transitions)
                confidences[start:end] = marginals[np.arange(end - start), path]
        return labels.tobytes(), confidences.tobytes()


def _through(layers: list[Layer], x: Floats) -> Floats:
    for layer in layers:
        x = layer(x)
    return x
