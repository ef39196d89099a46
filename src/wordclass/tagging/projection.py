"""The word encoder's two steps, bags of embeddings and then layers, for keys of any kind."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.tagging import reference

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]


class Projection:
    """The first table is looked up by every key, and any other by the first key alone."""

    def __init__(
        self,
        engine: str,
        tables: list[tuple[NDArray[np.uint64], NDArray[np.int8], Floats]],  # keys, values, scales
        layers: list[tuple[NDArray[np.int8], Floats, Floats]],  # weights, scales, bias
        one: int,  # 1.0, in a row's units
        limit: int,
    ) -> None:
        self._engine, self._tables, self._limit = engine, tables, limit
        self._units = np.full(len(layers[-1][0]), one, np.float32)
        stack = list(zip(layers, ["relu"] * (len(layers) - 1) + [None], strict=True))
        if engine == "numpy":
            self._layers = [reference.Layer(*own, activation, 1) for own, activation in stack]
        else:
            from wordclass.tagging.compiled import CompiledLayer, table

            self._packed = tuple(CompiledLayer(engine, *own, last, 1).packed for own, last in stack)
            self._indexed = [table(*own, 0, 0)[:-1] for own in tables]

    def fill(self, keys: NDArray[np.uint64], rows: NDArray[np.int16]) -> None:
        """Writes a row for each line of `keys` [rows, features]."""
        counts = [keys.shape[1]] + [1] * (len(self._tables) - 1)
        if self._engine == "numpy":
            bags = zip(self._tables, counts, strict=True)
            x = np.hstack([reference.bag(*own, keys[:, :count]) for own, count in bags])
            for layer in self._layers:
                x = layer(x)
            np.rint((x * self._units).clip(-self._limit, self._limit), out=rows, casting="unsafe")
            return
        tables = tuple((*own, count) for own, count in zip(self._indexed, counts, strict=True))
        parts = tables, len(tables), self._packed, self._units, self._limit, counts[0]
        native.built.encode(self._engine, *parts, keys, rows)
