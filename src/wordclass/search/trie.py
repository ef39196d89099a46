"""Numbers sequences of numbers, so that millions of phrases can be counted without a string."""

from __future__ import annotations

from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Numbers = NDArray[np.int64]

ROOT = 0
_FEWEST_SORTED = 200_000  # new nodes that wait in a dict, at eight times the memory
_LOW = 2**32 - 1


def grown(array: NDArray[Any], size: int) -> NDArray[Any]:
    """With zeros added, so that it has at least `size` items."""
    if size <= len(array):
        return array
    larger = np.zeros(size + size // 4, array.dtype)
    larger[: len(array)] = array
    return larger


class Trie:
    """A node is a sequence: its parent's, and one value more."""

    def __init__(self) -> None:
        self._count = 1
        self._keys = np.zeros(1, np.int64)  # [nodes]: parent << 32 | value
        self._depths = np.zeros(1, np.int32)  # [nodes]
        self._sorted_keys, self._sorted_nodes = np.array([2**63 - 1]), np.zeros(1, np.int32)
        self._recent: dict[int, int] = {}

    def __len__(self) -> int:
        return self._count

    def children(self, parents: Numbers, values: Numbers) -> Numbers:
        keys, places = np.unique(parents << 32 | values, return_inverse=True)
        at = self._sorted_keys.searchsorted(keys)
        nodes = self._sorted_nodes[at].astype(np.int64)
        others = np.flatnonzero(self._sorted_keys[at] != keys)
        nodes[others] = [*map(self._recent.get, keys[others].tolist(), repeat(ROOT))]
        if len(new := np.flatnonzero(nodes == ROOT)):
            nodes[new] = self._added(keys[new])
        return nodes[places]

    def _added(self, keys: Numbers) -> Numbers:
        first, self._count = self._count, self._count + len(keys)
        self._keys, self._depths = grown(self._keys, len(self)), grown(self._depths, len(self))
        self._keys[first : len(self)] = keys
        self._depths[first : len(self)] = self._depths[keys >> 32] + 1
        self._recent.update(zip(keys.tolist(), range(first, len(self)), strict=True))
        if len(self._recent) > max(_FEWEST_SORTED, len(self) // 32):
            waiting = self._keys[len(self) - len(self._recent) : len(self)]
            order = waiting.argsort()
            at = self._sorted_keys.searchsorted(waiting[order])
            self._sorted_keys = np.insert(self._sorted_keys, at, waiting[order])
            self._sorted_nodes = np.insert(self._sorted_nodes, at, order + len(self) - len(order))
            self._recent = {}
        return np.arange(first, len(self))

    def nodes(self, parents: Numbers, values: Numbers, firsts: Numbers, lasts: Numbers) -> Numbers:
        """For each of the `parents`, its descendant by `values[first:last]`."""
        nodes, going, depth = parents.copy(), np.arange(len(parents)), 0
        while len(going := going[firsts[going] + depth < lasts[going]]):
            nodes[going] = self.children(nodes[going], values[firsts[going] + depth])
            depth += 1
        return nodes

    def sequences(self, nodes: Numbers) -> tuple[Numbers, Numbers]:
        """Their values end to end, and the bounds [nodes + 1] of each."""
        bounds = np.append(0, self._depths[nodes].cumsum())
        values, places = np.empty(bounds[-1], np.int64), bounds[1:]
        while len(nodes):
            keys, places = self._keys[nodes], places - 1
            values[places] = keys & _LOW
            goes_on = keys >> 32 != ROOT
            nodes, places = keys[goes_on] >> 32, places[goes_on]
        return values, bounds

    def close(self) -> None:
        """Frees what only adding needs."""
        del self._sorted_keys, self._sorted_nodes, self._recent

    def places(self, first_ranks: Numbers, later_ranks: Numbers) -> NDArray[np.int32]:
        """[nodes]: each one's place in dictionary order, given the order of the values."""
        depths = self._depths[: len(self)]
        by_depth = depths.argsort(kind="stable").astype(np.int32)
        levels = np.split(by_depth, np.bincount(depths).cumsum()[:-1])[1:]
        sizes, places = np.ones(len(self), np.int32), np.zeros(len(self), np.int32)
        for level in reversed(levels):
            np.add.at(sizes, self._keys[level] >> 32, sizes[level])
        for depth, level in enumerate(levels):
            keys = self._keys[level]
            keys += (later_ranks if depth else first_ranks)[keys & _LOW] - (keys & _LOW)
            level = level[keys.argsort()]
            del keys
            parents = (self._keys[level] >> 32).astype(np.int32)
            before = sizes[level].cumsum(dtype=np.int32) - sizes[level]
            before -= np.maximum.accumulate(before * (np.diff(parents, prepend=-1) != 0))
            places[level] = places[parents] + 1 + before
        return places
