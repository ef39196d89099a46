"""The word encoder: from a distinct word to what it adds at each place of a window."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.models.file import Model
from wordclass.models.scheme import Extracted, extract
from wordclass.tagging.reference import activate, bag

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.tagging.reference import Rows

    Floats = NDArray[np.float32]

_ENTRIES_AT_ONCE = 2**19  # of rows; more would spill from the processor's cache


def row_limit(window: int, narrow: bool) -> int:
    """The largest entry of a row, so that a window's sum fits 16 bits."""
    return 127 if narrow else 32767 // window


class Encoder:
    def __init__(self, model: Model, layer: Callable[[str, str | None], Any]) -> None:
        self._arrays, self._layout = model.arrays, model.layout
        self._dictionary, layout = model.dictionary, model.layout
        self._layers = {
            name: layer(name, "relu" if name in (*layout.encoder, "convolution") else None)
            for name in layout.layers
            if name not in layout.first + layout.second
        }
        self._limit = row_limit(layout.window, model.narrow)
        self._units = np.full(layout.row_size, 1 / model.steps[1], np.float32)
        self._units[: layout.direct_start] = 1 / model.steps[0]

    def _table(self, name: str) -> tuple[NDArray[np.uint64], NDArray[np.int8], Floats]:
        arrays = self._arrays
        return arrays[f"{name}.keys"], arrays[f"{name}.values"], arrays[f"{name}.scales"]

    def _embed(self, table: str, words: Extracted) -> Floats:
        if table != "characters":
            return bag(*self._table(table), words.keys[:, self._layout.columns(table)])
        width = max(self._layout.architecture.character_widths)
        keys = np.pad(words.characters(), ((0, 0), (0, width - 1)))
        places = words.lengths + 2
        windows = np.lib.stride_tricks.sliding_window_view(keys, width, axis=1)
        windows = windows[np.arange(windows.shape[1]) < places[:, None]]  # [places, width]
        x = bag(*self._table(table), windows.reshape(-1, 1)).reshape(len(windows), -1)
        filtered: Floats = self._layers["convolution"](x)
        return np.maximum.reduceat(filtered, places.cumsum() - places)

    def encode(self, words: Extracted) -> Floats:
        """Rows [words, row_size], as `Layout` describes them."""
        layout = self._layout
        if not layout.embeddings:
            return self._embed("sparse", words)
        x = np.concatenate([self._embed(table, words) for table in layout.embeddings], axis=1)
        for number in range(layout.architecture.highway):
            transform, gate = np.split(self._layers[f"highway{number}"](x), 2, axis=1)
            x += activate("sigmoid", gate) * (activate("relu", transform) - x)
        for name in (*layout.encoder, "projection"):
            x = self._layers[name](x)
        if "sparse" not in layout.tables:
            return x
        sparse = self._embed("sparse", words)
        return np.concatenate([x, sparse], axis=1) if layout.hidden else x + sparse

    def store(self, encoded: Floats, rows: Rows) -> None:
        """Rounds `encoded`, which it uses up, into `rows`."""
        limit = self._limit
        encoded *= self._units
        np.rint(encoded.clip(-limit, limit, out=encoded), out=rows, casting="unsafe")

    def fill(self, words: list[str], rows: Rows, alphabetic: NDArray[np.int32]) -> None:
        """Writes each word's row, and 1 or 0 for whether it is made of letters."""
        at_once = max(16, _ENTRIES_AT_ONCE // self._layout.row_size)
        for start in range(0, len(words), at_once):
            some = slice(start, start + at_once)
            found = extract(words[some])
            if self._dictionary:
                found = found.with_keys(self._dictionary.keys(words[some]))
            self.store(self.encode(found), rows[some])
            alphabetic[some] = found.alphabetic
