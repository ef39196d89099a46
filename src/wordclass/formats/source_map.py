"""Where prose that was drawn out of mark-up stood in it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Places = NDArray[np.int64]


class SourceMap(NamedTuple):
    """Run i is the prose `edges[i]:edges[i + 1]`, and stands for the source `starts[i]:ends[i]`.

    It is a copy of that, or else is never divided, as the character of "&amp;" is not.
    """

    edges: Places  # [runs + 1]
    starts: Places  # [runs]
    ends: Places  # [runs]

    def runs_at(self, starts: Places) -> Places:
        return self.edges.searchsorted(starts, "right") - 1

    def ranges(self, starts: Places, ends: Places) -> tuple[Places, Places]:
        firsts, lasts = self.runs_at(starts), self.edges.searchsorted(ends)
        return (
            self.starts[firsts] + starts - self.edges[firsts],
            self.ends[lasts - 1] + ends - self.edges[lasts],
        )

    def without(self, cuts: Places) -> SourceMap:
        """For the prose less these ranges [ranges, 2]."""
        places = np.setdiff1d(cuts, self.edges)
        runs = self.runs_at(places)
        middles = self.starts[runs] + places - self.edges[runs]
        edges = shifted(np.insert(self.edges, runs + 1, places), cuts)
        starts = np.insert(self.starts, runs + 1, middles)
        return SourceMap(edges, starts, np.insert(self.ends, runs, middles))


def shifted(places: Places, cuts: Places) -> Places:
    """Where places come to be, once the ranges `cuts` [ranges, 2] are taken out."""
    firsts, lasts = cuts.T
    removed, before = np.append(0, (lasts - firsts).cumsum()), firsts.searchsorted(places)
    moved: Places = (
        np.where(before, places.clip(np.append(0, lasts)[before]), places) - removed[before]
    )
    return moved
