"""Where new elements go among the old, so that all nest. It is all done on arrays.

An old element that lies within a new one is taken in: `<w><hi>O</hi>nce</w>`. One that overlaps it
stays whole, and the new one is cut into parts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.formats.xml.elements import WORDS
from wordclass.formats.xml.sections import Section

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Places = NDArray[np.int64]
    Strings = NDArray[np.object_]

_PARTS = np.array([' part="M"', ' part="F"', ' part="I"', ""], object)  # [2 * is_first + is_last]


class Ranges(NamedTuple):
    """New elements in the mark-up."""

    starts: Places  # [elements]
    ends: Places  # [elements]
    owners: Places  # [elements]: the word or sentence that each is, or is a part of
    parts: Strings  # [elements]: the attribute that says which part

    def only(self, kept: NDArray[np.bool_]) -> Ranges:
        return Ranges._make(own[kept] for own in self)


class Edits(NamedTuple):
    """Each string takes the place of `markup[starts[i]:ends[i]]`, which is mostly empty."""

    starts: Places
    ends: Places
    strings: Strings


class Loom:
    def __init__(self, section: Section, starts: Places, ends: Places) -> None:
        """`starts` and `ends` [units] are the words' ranges in the prose, which are its ink."""
        self._edges = np.array(section.edges)  # [runs + 1]
        self._run_starts = np.array(section.starts) - section.at  # [runs]
        self._run_ends = np.array(section.ends) - section.at  # [runs]
        beyond = len(section.text) + 1
        self._starts, self._ends = np.append(starts, beyond), np.append(-1, ends)
        rows = [(i.first, i.last, i.start, i.end, i.element.name in WORDS) for i in section.inlines]
        firsts, lasts, opens, closes, are_words = np.array(rows, np.int64).reshape(-1, 5).T
        # Each inline element's first ink, and the end of its last: outside, if its tag is.
        firsts = np.where(firsts < 0, -1, self._next_ink(firsts))
        lasts = np.where(lasts < 0, beyond, self._ink_before(lasts))
        inked = firsts < lasts
        self._inlines = [own[inked] for own in (firsts, lasts, opens, closes, are_words)]

    def _next_ink(self, places: Places) -> Places:
        return places.clip(min=self._starts[self._ends[1:].searchsorted(places, "right")])

    def _ink_before(self, places: Places) -> Places:
        return places.clip(max=self._ends[self._starts[:-1].searchsorted(places)])

    def ranges(self, starts: Places, ends: Places) -> Ranges:
        """For ranges of the prose, in order, that between them hold all its ink."""
        firsts, lasts, opens, closes, are_words = self._inlines
        owners = np.arange(len(starts))
        left, right = starts.searchsorted(firsts, "right") - 1, ends.searchsorted(lasts)
        crossing = left != right
        padded_starts, padded_ends = np.append(starts, -1), np.append(ends, -1)
        cuts = np.concatenate(
            [
                firsts[crossing & (left >= 0) & (padded_starts[left] < firsts)],
                lasts[crossing & (padded_ends[right] > lasts)],
            ]
        )
        if len(cuts):
            cuts = np.unique(self._next_ink(cuts))
            owners = np.sort(np.concatenate([owners, starts.searchsorted(cuts) - 1]))
            starts = np.sort(np.concatenate([starts, cuts]))
            ends = np.sort(np.concatenate([ends, self._ink_before(cuts)]))
            left, right = starts.searchsorted(firsts, "right") - 1, ends.searchsorted(lasts)

        runs = self._edges.searchsorted(starts, "right") - 1
        new_starts = self._run_starts[runs] + starts - self._edges[runs]
        runs = self._edges.searchsorted(ends)
        new_ends = self._run_ends[runs - 1] + ends - self._edges[runs]
        within = ((left == right) & (opens >= 0) & (closes >= 0)).nonzero()[0]
        around = left[within]
        is_less = (starts[around] < firsts[within]) | (ends[around] > lasts[within])
        taken = within[is_less | (are_words[within] > 0)]
        np.minimum.at(new_starts, left[taken], opens[taken])
        np.maximum.at(new_ends, left[taken], closes[taken])

        changes = np.diff(owners, prepend=-1, append=-1) != 0
        parts = _PARTS[2 * changes[:-1] + changes[1:]]
        return Ranges(new_starts, new_ends, owners, parts).only(new_starts < new_ends)


def outermost(new: Ranges, old: list[tuple[int, int]]) -> Ranges:
    """Those of the `new` that lie inside no other, nor inside one of the `old`."""
    old_starts, old_ends = np.array(old, np.int64).reshape(-1, 2).T
    starts, ends = np.append(old_starts, new.starts), np.append(old_ends, new.ends)
    order = starts.argsort(kind="stable")
    kept = np.ones(len(starts), np.bool_)
    kept[order[1:]] = starts[order[1:]] >= np.maximum.accumulate(ends[order])[:-1]
    return new.only(kept[len(old) :])


def woven(markup: str, edits: list[Edits]) -> str:
    """At any one place, the edits come in the order given."""
    starts, ends, strings = (np.concatenate(own) for own in zip(*edits, strict=True))
    order = starts.argsort(kind="stable")
    ranges = zip([0, *ends[order].tolist()], [*starts[order].tolist(), len(markup)], strict=True)
    pieces = [""] * (2 * len(order) + 1)
    pieces[::2] = [markup[start:end] for start, end in ranges]
    pieces[1::2] = strings[order].tolist()
    return "".join(pieces)
