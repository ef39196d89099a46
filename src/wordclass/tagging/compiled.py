"""The C engine, behind the same three names as in reference.py and encoder.py."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.strings import Buffer
from wordclass.models import scheme
from wordclass.models.architecture import ACTIVATIONS
from wordclass.models.file import Model
from wordclass.native import built
from wordclass.tagging import encoder
from wordclass.tagging.decoding import RULED_OUT, Transitions
from wordclass.tagging.reference import Dimensions

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.tagging.reference import Rows

    Floats = NDArray[np.float32]

_LANES = 16  # scores are padded to whole vectors


def _code(activation: str | None) -> int:
    return ACTIVATIONS.index(activation) if activation else len(ACTIVATIONS)


def _padded(scores: Floats, filling: float) -> Floats:
    padded = np.full((len(scores), -(-scores.shape[1] // _LANES) * _LANES), filling, np.float32)
    padded[:, : scores.shape[1]] = scores
    return padded


def table(
    keys: NDArray[np.uint64], values: NDArray[np.int8], scales: Floats, first: int, last: int
) -> tuple[object, ...]:
    """A table for the features from `first` up to `last`, with an index by its keys' top bits."""
    bits = min(max(len(keys).bit_length() - 1, 1), 24)
    counts = np.bincount((keys >> np.uint64(64 - bits)).astype(np.intp), minlength=2**bits)
    starts = (counts.cumsum() - counts).astype(np.uint32)
    return keys, values, scales, starts, 64 - bits, int(counts.max()), first, last


class CompiledLayer:
    def __init__(
        self,
        engine: str,
        weights: NDArray[np.int8],
        scales: Floats,
        bias: Floats,
        activation: str | None,
        passes: int,
        rectified: bool = False,
    ) -> None:
        """`rectified` says that most inputs will be zero, which changes only the speed."""
        arrays = weights, scales, bias
        self.packed = built.pack_layer(engine, *arrays, _code(activation), passes, rectified)
        self._outputs = len(bias)

    def __call__(self, x: Floats) -> Floats:
        y = np.empty((len(x), self._outputs), np.float32)
        built.apply_layer(self.packed, np.ascontiguousarray(x), y)
        return y


class CompiledEncoder(encoder.Encoder):
    """Encodes new words in one call, without the GIL. Characters and highways stay in Python."""

    def __init__(self, engine: str, model: Model, layer: Callable[[str, str | None], Any]) -> None:
        super().__init__(model, layer)
        layout = model.layout
        self._parts: tuple[object, ...] = ()
        if not (layout.architecture.character_size or layout.architecture.highway):
            width = len(scheme.NAMES) + (
                self._dictionary.keys([]).shape[1] if self._dictionary else 0
            )
            columns = {name: range(width)[layout.columns(name)] for name in layout.tables}
            self._parts = (
                engine,
                tuple(table(*self._table(n), own.start, own.stop) for n, own in columns.items()),
                len(layout.embeddings),
                tuple(layer.packed for layer in self._layers.values()),
                self._units,
                self._limit,
                width,
            )

    def fill(self, words: list[str], rows: Rows, alphabetic: NDArray[np.int32]) -> None:
        if self._parts:
            keys = scheme.keys_of(words, alphabetic)
            if self._dictionary:
                own = np.frombuffer(keys, np.uint64).reshape(-1, len(scheme.NAMES))
                keys = np.concatenate([own, self._dictionary.keys(words)], 1)
            built.encode(*self._parts, keys, rows)
        else:
            super().fill(words, rows, alphabetic)


class CompiledNetwork:
    def __init__(
        self,
        engine: str,
        shape: Dimensions,
        activation: str,
        bias: Floats,
        first: list[CompiledLayer],
        second: list[CompiledLayer],
        priors: Floats,
        sides: Floats,
        transitions: Transitions | None,
    ) -> None:
        chain, link_range = b"", 0.0
        if transitions is not None:
            backwards = transitions.weights[:-2].T
            chain = _padded(np.vstack([*transitions, backwards]), 0).tobytes()
            # With room for rounding, so that pruning changes no path.
            link_range = np.ptp(transitions.scores) + 1e-3 * np.abs(transitions.scores).max()
        self._parts = (
            engine,
            tuple(shape),
            _code(activation),
            bias.tobytes(),
            tuple(layer.packed for layer in first),
            tuple(layer.packed for layer in second),
            _padded(priors, 100 * RULED_OUT).tobytes(),
            _padded(sides, 0).tobytes(),
            chain,
            link_range,
        )

    def tag(
        self, rows: Rows, kinds: NDArray[np.int32], numbers: Buffer, bounds: Buffer
    ) -> tuple[bytes, bytes]:
        tagged: tuple[bytes, bytes] = built.tag(*self._parts, rows, kinds, numbers, bounds)
        return tagged
