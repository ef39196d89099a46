"""The word encoder's two steps, a bag of embeddings and a layer, for keys of any kind."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.tagging import reference

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]


class Projection:
    def __init__(
        self,
        engine: str,
        table: tuple[NDArray[np.uint64], NDArray[np.int8], Floats],  # keys, values, scales
        layer: tuple[NDArray[np.int8], Floats, Floats],  # weights, scales, bias
        one: int,  # 1.0, in a row's units
        limit: int,
    ) -> None:
        self._engine, self._table, self._limit = engine, table, limit
        self._units = np.full(len(layer[0]), one, np.float32)
        if engine == "numpy":
            self._layer = reference.Layer(*layer, None, 1)
        else:
            from wordclass.tagging import compiled

            self._packed = compiled.CompiledLayer(engine, *layer, None, 1).packed
            self._indexed = compiled.table(*table, 0, 0)[:-1]

    def fill(self, keys: NDArray[np.uint64], rows: NDArray[np.int16]) -> None:
        """Writes a row for each line of `keys` [rows, features]."""
        if self._engine == "numpy":
            x = self._layer(reference.bag(*self._table, keys)) * self._units
            np.rint(x.clip(-self._limit, self._limit), out=rows, casting="unsafe")
            return
        count = keys.shape[1]
        parts = ((*self._indexed, count),), 1, (self._packed,), self._units, self._limit, count
        native.built.encode(self._engine, *parts, keys, rows)
