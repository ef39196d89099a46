"""Whole lines of a corpus, cut into cells with no Python object for any."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.core.columns import Coded
from wordclass.core.strings import Buffer, Strings

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Places = NDArray[np.int64]

_SPARE = bytes(16)  # C reads that far past the start of a short cell


@native.twin
def find_cells(data: bytes, separator: bytes) -> tuple[Buffer, Buffer]:
    """uint32: where each cell starts [cells + 1], and each line's first cell [lines + 1]."""
    codes = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero((codes == ord("\n")) | (codes == ord(separator)))
    lasts = np.flatnonzero(codes[ends] == ord("\n"))
    return np.append(0, ends + 1).astype(np.uint32), np.append(0, lasts + 1).astype(np.uint32)


class Grid:
    def __init__(self, *lines: bytes, separator: bytes = b"\t") -> None:
        """The parts are UTF-8, and each ends with a line."""
        self.data = b"".join([*lines, _SPARE])
        self._edges, firsts = map(np.asarray, find_cells(self.data, separator))
        self._firsts = firsts.astype(np.int64)
        self.starts = self._edges.take(self._firsts).astype(np.int64)  # [lines + 1]
        self.widths = self._firsts[1:] - self._firsts[:-1]  # [lines], in cells

    def __len__(self) -> int:
        return len(self.widths)

    def initials(self) -> NDArray[np.uint8]:
        """[lines]: the first byte of each."""
        return np.frombuffer(self.data, np.uint8).take(self.starts[:-1])

    def start_with(self, lines: Places, *prefixes: bytes) -> NDArray[np.bool_]:
        """[lines]. Only the first six bytes of each prefix count."""
        heads = np.ndarray(len(self.data) - 6, "S6", self.data, strides=1)[self.starts[lines]]
        found: NDArray[np.bool_] = (heads[:, None] == np.array(prefixes, "S6")).any(1)
        return found

    def has_empty_cell(self) -> NDArray[np.bool_]:
        empty = np.append(0, (self._edges[1:] - self._edges[:-1] == 1).cumsum())
        found: NDArray[np.bool_] = np.diff(empty[self._firsts]) > 0
        return found

    def between(self, first: int, last: int) -> bytes:
        return self.data[self.starts.item(first) : self.starts.item(last)]

    def lines(self, first: int, last: int) -> list[str]:
        return self.between(first, last).decode(errors="surrogatepass").split("\n")[:-1]

    def texts(self, lines: Places) -> list[str]:
        ranges = zip(self.starts[lines].tolist(), self.starts[lines + 1].tolist(), strict=True)
        joined = b"".join([self.data[start:end] for start, end in ranges])
        return joined.decode(errors="surrogatepass").split("\n")[:-1]

    def edges(self, lines: Places, place: int) -> Places:
        """Where a cell starts in each of the lines. One that they lack starts past their end."""
        cells = np.minimum(self._firsts.take(lines) + place, self._firsts[1:].take(lines))
        return self._edges.take(cells).astype(np.int64)

    def column(self, lines: Places, place: int) -> Coded:
        """Its table is a list of the distinct cells. A line that is too short has an empty one."""
        strings, starts = Strings(), self.edges(lines, place)
        ids = strings.cut(self.data, starts, np.maximum(self.edges(lines, place + 1) - 1, starts))
        distinct = Coded(strings, np.arange(1, len(strings), dtype=np.uint32)).values()
        return Coded(distinct, np.asarray(ids) - np.uint32(1))
