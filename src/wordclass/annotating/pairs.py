"""Distinct pairs of a word and its label, so that each is worked on once.

`number_pairs` and `renumber` are the twins of native/_morphology.c, which takes their place.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.strings import Buffer, Index, take

if TYPE_CHECKING:
    from numpy.typing import NDArray

LONGEST_PIECE = 250  # words; a longer sentence is read in pieces, as it is in training
MOST_WORDS = 40_000  # in one job
_KEPT_PAIRS = 65_000
_KEPT_BYTES = 8 * 2**20  # of spellings
ROOM = _KEPT_PAIRS + MOST_WORDS + LONGEST_PIECE  # no pair's number reaches this


class Labelled(NamedTuple):
    """Sentences with their labels. The first three are as in `Spellings`."""

    codes: Buffer
    starts: NDArray[np.int64]  # [words]
    ends: NDArray[np.int64]  # [words]
    labels: NDArray[np.uint16]  # [words]
    bounds: NDArray[np.int64]  # [sentences + 1]

    def chosen(self, words: slice | NDArray[np.bool_], bounds: NDArray[np.int64]) -> Labelled:
        return Labelled(
            self.codes, self.starts[words], self.ends[words], self.labels[words], bounds
        )

    def jobs(self) -> Iterator[Labelled]:
        """The same words, in jobs that fit a cache and in sentences that are short enough."""
        bounds, count = self.bounds, len(self.labels)
        if count <= LONGEST_PIECE:
            yield self
            return
        if (long := np.flatnonzero(np.diff(bounds) > LONGEST_PIECE)).size:
            cuts = [np.arange(bounds[at], bounds[at + 1], LONGEST_PIECE) for at in long.tolist()]
            bounds = np.unique(np.concatenate([bounds, *cuts]))
        first = 0
        while (start := bounds[first]) < count:
            last = int(bounds.searchsorted(min(start + MOST_WORDS, count)))
            yield self.chosen(slice(start, bounds[last]), bounds[first : last + 1] - start)
            first = last


class NewPairs(NamedTuple):
    numbers: slice
    words: list[str]
    labels: NDArray[np.uint16]


class Pairs:
    """Numbers pairs from 0. For one thread at a time."""

    def __init__(self) -> None:
        self._index = Index()
        self._words: list[str] = []
        self._count = 0
        # Each word's pairs are a chain. Numbers here count from 1, so that 0 ends it.
        self._firsts = np.zeros(ROOM, np.uint32)  # [words]
        self._pairs = np.empty((ROOM, 3), np.uint32)  # the word, the label, the next pair

    def is_full(self) -> bool:
        return self._count > _KEPT_PAIRS or self._index.size() > _KEPT_BYTES

    def number(self, job: Labelled) -> tuple[Buffer, NewPairs | None]:
        """Each word's uint32 pair. It must not be full."""
        words, new = self._index.number(job.codes, job.starts, job.ends)
        self._words += new
        known = self._count
        numbers, self._count = number_pairs(words, job.labels, self._firsts, self._pairs, known)
        if known == self._count:
            return numbers, None
        own = slice(known, self._count)
        spelt = take(self._words, self._pairs[own, 0].copy(), 0, self._count - known)
        return numbers, NewPairs(own, spelt, self._pairs[own, 1].astype(np.uint16))


def number_pairs(
    words: Buffer,
    labels: NDArray[np.uint16],
    firsts: NDArray[np.uint32],
    pairs: NDArray[np.uint32],
    count: int,
) -> tuple[bytes, int]:
    """Each word's uint32 pair, and how many pairs there are now."""
    both = np.frombuffer(words, np.int32).astype(np.int64) << 16 | labels
    distinct, places = np.unique(both, return_inverse=True)
    numbers = np.empty(len(distinct), np.uint32)
    for place, own in enumerate(distinct.tolist()):
        word, label = divmod(own, 1 << 16)
        link = firsts[word : word + 1]
        while link[0] and pairs[link[0] - 1, 1] != label:
            link = pairs[link[0] - 1, 2:]
        if not link[0]:
            pairs[count] = word, label, 0
            link[0] = count = count + 1
        numbers[place] = link[0] - 1
    return numbers[places].tobytes(), count


def renumber(numbers: Buffer, marks: NDArray[np.uint32]) -> tuple[bytes, bytes]:
    """The distinct uint32 `numbers`, and each one's place among them. Only C needs `marks`."""
    distinct, places = np.unique(np.frombuffer(numbers, np.uint32), return_inverse=True)
    return distinct.tobytes(), places.astype(np.uint32).tobytes()


if not TYPE_CHECKING and (_morphology := native.extension("_morphology")):
    number_pairs, renumber = _morphology.number_pairs, _morphology.renumber
