"""The rows of the words seen lately, so that each distinct word is encoded once."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.strings import Buffer, Index
from wordclass.tagging.reference import EDGE_ROWS

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

    from wordclass.tagging.reference import Rows

    Fill = Callable[[list[str], Rows, NDArray[np.int32]], None]

CACHE_BYTES = 128 * 2**20
_KEY_SHARE = 8  # an eighth of the bytes is for the keys
_CACHE_LINE = 64


def capacity(row_bytes: int, cap: int) -> int:
    """How many words fit in `cap` bytes."""
    return (cap - cap // _KEY_SHARE) // (row_bytes + 4)


def aligned_rows(count: int, size: int, kind: DTypeLike) -> NDArray[Any]:
    """[count, size], from the start of a cache line. Only pages that get written take memory."""
    length = count * size * np.dtype(kind).itemsize
    memory = np.empty(length + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:length].view(kind).reshape(count, size)


class WordCache:
    """For one thread at a time. When it is full it starts again, which costs a few per cent."""

    def __init__(self, edges: Rows, fill: Fill, cap: int) -> None:
        self._edges, self._fill = edges, fill
        self._key_cap = cap // _KEY_SHARE
        self._capacity = capacity(edges[0].nbytes, cap)
        self._index = Index()
        self._allocate(self._capacity)
        self.within_cap = True  # until one job outgrows the cap, and the cache should be let go

    def _allocate(self, words: int) -> None:
        self.rows = aligned_rows(EDGE_ROWS + words, self._edges.shape[1], self._edges.dtype)
        self.rows[:EDGE_ROWS] = self._edges
        self.kinds = np.zeros(EDGE_ROWS + words, np.int32)  # for each row, its row of priors

    def number(self, codes: Buffer, starts: Buffer, ends: Buffer) -> bytes:
        """Each token's int32 word number. Word n has the row EDGE_ROWS + n, until the next call."""
        numbers, new = self._index.number(codes, starts, ends)
        if not new:
            return numbers
        if len(self._index) > self._capacity or self._index.size() > self._key_cap:
            self._index = Index()
            numbers, new = self._index.number(codes, starts, ends)
            if len(new) > self._capacity:
                self._allocate(len(new))
        last = EDGE_ROWS + len(self._index)
        self._fill(new, self.rows[last - len(new) : last], self.kinds[last - len(new) : last])
        self.within_cap = last <= EDGE_ROWS + self._capacity and self._index.size() <= self._key_cap
        return numbers
