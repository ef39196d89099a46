"""Where new elements go among the old, so that all nest. It is all done on arrays.

An old element that lies within a new one is taken in: `<w><hi>O</hi>nce</w>`. One that overlaps it,
or that it may not hold, stays whole, and the new one is cut into parts.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import code_points
from wordclass.formats.templates import Cells, Each, Slices, Template, render
from wordclass.formats.xml.sections import Section
from wordclass.formats.xml.vocabularies import WORDS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.formats.source_map import Places

PARTS = (b' part="M"', b' part="F"', b' part="I"', b"")  # by 2 * is_first + is_last


class Ranges(NamedTuple):
    """New elements in the mark-up."""

    starts: Places  # [elements]
    ends: Places  # [elements]
    owners: Places  # [elements]: the word or sentence that each is, or is a part of

    def only(self, kept: NDArray[np.bool_]) -> Ranges:
        return Ranges._make(own[kept] for own in self)

    def parts(self) -> Cells:
        """The attribute that says which part each is."""
        changes = np.diff(self.owners, prepend=-1, append=-1) != 0
        return Cells(PARTS, (2 * changes[:-1] + changes[1:]).astype(np.uint16), bytes)


class Edits(NamedTuple):
    """The template's item i takes the place of `markup[starts[i]:ends[i]]`, mostly empty."""

    starts: Places
    ends: Places
    template: Template

    @classmethod
    def of(cls, starts: Places, ends: Places, texts: list[str]) -> Edits:
        return cls(starts, ends, [Cells(texts, np.arange(len(texts), dtype=np.uint32), str.encode)])


class Loom:
    def __init__(self, section: Section, starts: Places, ends: Places) -> None:
        """`starts` and `ends` [units] are the words' ranges in the prose, which are its ink."""
        self._places, beyond = section.places, len(section.text) + 1
        self._starts, self._ends = np.append(starts, beyond), np.append(-1, ends)
        rows = [
            (
                *(i.first, i.last, i.start, i.end, i.bars),
                i.element.name in WORDS,
                i.element.meaning.is_closed,
            )
            for i in section.inlines
        ]
        firsts, lasts, opens, closes, bars, words, closed = (
            np.array(rows, np.int64).reshape(-1, 7).T
        )
        self._barriers = np.append(firsts, lasts), np.tile(bars, 2)
        is_closed = closed > 0
        self._closed = (
            opens[is_closed],
            np.where(closes < 0, len(section.markup) + 1, closes)[is_closed],
        )
        # Each inline element's first ink, and the end of its last: outside, if its tag is.
        firsts = np.where(firsts < 0, -1, self._next_ink(firsts))
        lasts = np.where(lasts < 0, beyond, self._ink_before(lasts))
        inked = firsts < lasts
        self._inlines = [own[inked] for own in (firsts, lasts, opens, closes, bars, words, closed)]

    def _next_ink(self, places: Places) -> Places:
        return places.clip(min=self._starts[self._ends[1:].searchsorted(places, "right")])

    def _ink_before(self, places: Places) -> Places:
        return places.clip(max=self._ends[self._starts[:-1].searchsorted(places)])

    def _cuts(self, starts: Places, ends: Places, kinds: Places) -> Places:
        """The places inside the ranges where one must end a part."""
        firsts, lasts, *_ = self._inlines
        left, right = starts.searchsorted(firsts, "right") - 1, ends.searchsorted(lasts)
        places, bars = self._barriers
        owners = starts.searchsorted(places, "right") - 1
        crossing, barred = left != right, bars & kinds[owners] > 0
        cuts = np.concatenate([firsts[crossing], lasts[crossing], places[barred]])
        owners = starts.searchsorted(cuts) - 1
        return np.unique(self._next_ink(cuts[(owners >= 0) & (cuts < ends[owners])]))

    def ranges(self, starts: Places, ends: Places, kinds: Places) -> Ranges:
        """For ranges of the prose, in order, that between them hold all its ink.

        `kinds` [ranges] has each one's bit, as in content_models.py.
        """
        owners = np.arange(len(starts))
        if len(cuts := self._cuts(starts, ends, kinds)):
            owners = np.sort(np.concatenate([owners, starts.searchsorted(cuts) - 1]))
            starts = np.sort(np.concatenate([starts, cuts]))
            ends = np.sort(np.concatenate([ends, self._ink_before(cuts)]))
        firsts, lasts, opens, closes, bars, are_words, are_closed = self._inlines
        left, right = starts.searchsorted(firsts, "right") - 1, ends.searchsorted(lasts)
        within = ((left == right) & (opens >= 0) & (closes >= 0)).nonzero()[0]
        around = left[within]
        is_less = (starts[around] < firsts[within]) | (ends[around] > lasts[within])
        is_wrapped = (are_closed[within] > 0) & (bars[within] & kinds[owners[around]] == 0)
        taken = within[is_less | is_wrapped | (are_words[within] > 0)]
        new_starts, new_ends = self._places.ranges(starts, ends)
        np.minimum.at(new_starts, left[taken], opens[taken])
        np.maximum.at(new_ends, left[taken], closes[taken])
        found = Ranges(new_starts, new_ends, owners).only(new_starts < new_ends)
        return found.only(~_inside(found.starts, *self._closed))


def _inside(places: Places, starts: Places, ends: Places) -> NDArray[np.bool_]:
    """Whether any of the ranges starts before each place, and ends after it."""
    return np.sort(starts).searchsorted(places) > np.sort(ends).searchsorted(places, "right")


def outermost(new: Ranges, old: list[tuple[int, int]]) -> Ranges:
    """Those of the `new` that lie inside no other, nor inside one of the `old`."""
    old_starts, old_ends = np.array(old, np.int64).reshape(-1, 2).T
    starts, ends = np.append(old_starts, new.starts), np.append(old_ends, new.ends)
    order = starts.argsort(kind="stable")
    kept = np.ones(len(starts), np.bool_)
    kept[order[1:]] = starts[order[1:]] >= np.maximum.accumulate(ends[order])[:-1]
    return new.only(kept[len(old) :])


def woven(markup: str, edits: list[Edits]) -> bytes:
    """At any one place, the edits come in the order given."""
    edits = [own for own in edits if len(own.starts)]
    if not edits:
        return markup.encode()
    starts, ends = (np.concatenate([own[side] for own in edits]) for side in (0, 1))
    order = starts.argsort(kind="stable")
    kept = np.append(0, ends[order]), np.append(starts[order], len(markup))
    if not markup.isascii():
        codes = code_points(markup)
        sizes = np.append(0, (1 + (codes > 0x7F) + (codes > 0x7FF) + (codes > 0xFFFF)).cumsum())
        kept = sizes[kept[0]], sizes[kept[1]]
    template: Template = [Slices(*kept, markup.encode() + bytes(16))]
    items = np.append(order, -1)  # the last has only the rest of the mark-up
    for own in edits:
        firsts = items.clip(0, len(own.starts) - 1)
        template.append(Each(firsts, firsts + (firsts == items), own.template))
        items = items - len(own.starts)
    return render(template, 0, len(items))
