"""The C engine, behind the same three names as reference.py."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass.engine.architecture import ACTIVATIONS
from wordclass.engine.decoding import RULED_OUT, Transitions
from wordclass.engine.reference import Shape
from wordclass.native import _network  # type: ignore[attr-defined]
from wordclass.spans import Buffer

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]

_LANES = 16  # scores are padded to whole vectors


def _code(activation: str | None) -> int:
    return ACTIVATIONS.index(activation) if activation else len(ACTIVATIONS)


def _padded(scores: Floats, filling: float) -> Floats:
    padded = np.full((len(scores), -(-scores.shape[1] // _LANES) * _LANES), filling, np.float32)
    padded[:, : scores.shape[1]] = scores
    return padded


class Layer:
    def __init__(
        self,
        engine: str,
        weights: NDArray[np.int8],
        scales: Floats,
        bias: Floats,
        activation: str | None,
        passes: int,
    ) -> None:
        self.packed = _network.pack_layer(engine, weights, scales, bias, _code(activation), passes)
        self._outputs = len(bias)

    def __call__(self, x: Floats) -> Floats:
        y = np.empty((len(x), self._outputs), np.float32)
        _network.apply_layer(self.packed, np.ascontiguousarray(x), y)
        return y


def bag(
    engine: str,
    known: NDArray[np.uint64],
    values: NDArray[np.int8],
    scales: Floats,
    keys: NDArray[np.uint64],
) -> Floats:
    total = np.zeros((len(keys), values.shape[1]), np.float32)
    _network.bag(engine, known, values, scales, np.ascontiguousarray(keys), keys.shape[1], total)
    return total


class Network:
    def __init__(
        self,
        engine: str,
        shape: Shape,
        activation: str,
        bias: Floats,
        first: list[Layer],
        second: list[Layer],
        priors: Floats,
        transitions: Transitions | None,
    ) -> None:
        chain = b""
        if transitions is not None:
            backwards = transitions.weights[:-2].T
            chain = _padded(np.vstack([*transitions, backwards]), 0).tobytes()
        self._parts = (
            engine,
            tuple(shape),
            _code(activation),
            bias.tobytes(),
            tuple(layer.packed for layer in first),
            tuple(layer.packed for layer in second),
            _padded(priors, 100 * RULED_OUT).tobytes(),
            chain,
        )

    def tag(
        self, rows: NDArray[np.int16], kinds: NDArray[np.int32], numbers: Buffer, bounds: Buffer
    ) -> tuple[bytes, bytes]:
        tagged: tuple[bytes, bytes] = _network.tag(*self._parts, rows, kinds, numbers, bounds)
        return tagged
