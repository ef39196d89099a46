"""Where in its documents a search's hits fall, in memory that does not grow with the text."""

from __future__ import annotations

import heapq
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from wordclass.search.grouping import DocumentStarts
from wordclass.search.passages import Part

if TYPE_CHECKING:
    from wordclass.search.trie import Numbers

MOST_DOCUMENTS = 30
_MOST_PLACES = 512  # in a document; hits that are closer share one


class Dispersion:
    """Watches a search, and keeps the documents that have the most hits."""

    def __init__(self) -> None:
        self.documents = 0  # that have any
        self._starts = DocumentStarts()
        self._kept: list[tuple[int, int, str, list[float]]] = []
        self._open("")

    def _open(self, name: str) -> None:
        self._name, self._words, self._hits = name, 0, 0
        self._places, self._step = np.zeros(0, np.int64), 1  # each stands for so many words

    def _close(self) -> None:
        if self._hits:
            self.documents += 1
            places = ((self._places + 0.5) * self._step / self._words).clip(max=1).tolist()
            heapq.heappush(self._kept, (self._hits, -self.documents, self._name, places))
            if len(self._kept) > MOST_DOCUMENTS:
                heapq.heappop(self._kept)

    def __call__(self, parts: Sequence[Part], edges: Numbers, hits: Numbers) -> None:
        cuts, limits = pairwise(hits.searchsorted(edges).tolist()), pairwise(edges.tolist())
        for part, (first, last), (start, end) in zip(parts, cuts, limits, strict=True):
            if self._starts(part):
                self._close()
                self._open(": ".join(filter(None, (part.file, part.document))))
            before, self._words = self._words, self._words + end - start
            if first < last:
                coarser = 1 << (self._words // (self._step * _MOST_PLACES)).bit_length()
                self._step, self._hits = self._step * coarser, self._hits + last - first
                new = (hits[first:last] - start + before) // self._step
                self._places = np.union1d(self._places // coarser, new)

    def rows(self) -> list[tuple[str, list[float], int]]:
        """In the corpus's order: each one's name, its hits' places from 0 to 1, and their count."""
        self._close()
        self._open("")
        kept = sorted(self._kept, key=lambda own: -own[1])
        return [(name, places, hits) for hits, _, name, places in kept]
