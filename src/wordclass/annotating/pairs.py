"""Sentences with their labels, which features and lemmas are worked out from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import Buffer
from wordclass.core.vocabulary import Vocabulary

if TYPE_CHECKING:
    from numpy.typing import NDArray

LONGEST_PIECE = 250  # words; a longer sentence is read in pieces, as it is in training


class Labelled(NamedTuple):
    vocabulary: Vocabulary
    ids: Buffer  # uint32 [words]
    labels: Buffer  # uint16 [words]
    bounds: Buffer  # int64 [sentences + 1]

    def chosen(self, words: slice | NDArray[np.bool_], bounds: NDArray[np.int64]) -> Labelled:
        labels = np.frombuffer(self.labels, np.uint16)
        return Labelled(self.vocabulary, np.asarray(self.ids)[words], labels[words], bounds)

    def jobs(self, most: int) -> Iterator[Labelled]:
        """The same words, about `most` at a time, in sentences that are short enough."""
        if (count := len(self.ids)) <= LONGEST_PIECE:
            yield self
            return
        bounds = np.asarray(self.bounds)
        if (long := np.flatnonzero(np.diff(bounds) > LONGEST_PIECE)).size:
            cuts = [np.arange(bounds[at], bounds[at + 1], LONGEST_PIECE) for at in long.tolist()]
            bounds = np.sort(np.concatenate([bounds, *cuts]))
        first = 0
        while (start := bounds[first]) < count:
            last = int(bounds.searchsorted(min(start + most, count)))
            yield self.chosen(slice(start, bounds[last]), bounds[first : last + 1] - start)
            first = last
