"""Where names and phrases go in a file's own mark-up. One that would not nest is left out."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.bio import Element, nested
from wordclass.formats.xml.content_models import SENTENCE
from wordclass.formats.xml.sections import Section
from wordclass.formats.xml.weaving import Edits, Ranges

if TYPE_CHECKING:
    from wordclass.formats.source_map import Places

_NAMES = ("persName", "placeName", "orgName", "name", "rs", "geogName")


class _Old:
    """The inline elements that are there already."""

    def __init__(self, section: Section) -> None:
        self._markup = section.markup
        edge = len(section.markup)
        self._all = sorted(
            (own.start, own.end if own.end >= 0 else edge + 1, own.element.name, own.element.tag)
            for own in section.inlines
        )
        self._barred = {own.start for own in section.inlines if own.bars & SENTENCE}
        self._around: list[tuple[int, int, str, str]] = []
        self._passed = 0

    def fitted(self, start: int, end: int, name: str) -> tuple[int, int] | None:
        """A new element's range, with any old one that has only its words. Ask in order."""
        beyond = bisect_left(self._all, (start,))
        self._around = [
            own for own in self._around + self._all[self._passed : beyond] if own[1] > start
        ]
        self._passed = max(self._passed, beyond)
        near = self._around + self._all[self._passed : bisect_left(self._all, (end,))]
        for first, last, old, tag in reversed(near):
            if old == name or (old in _NAMES and name != "phr") or (old == "s" and first > start):
                return None
            if first in self._barred and not (first < start and end < last):
                return None
            if first < start and last <= end:
                if first < 0 or first + len(tag) != start:
                    return None
                start = first
            elif start <= first and end < last:
                if last > len(self._markup) or self._markup.rfind("</", 0, last) != end:
                    return None
                end = last
        return start, end


def name_edits(
    section: Section, elements: list[Element], units: Places, words: Ranges
) -> tuple[list[Edits], list[Edits]]:
    """The start tags and the end tags. `units` has each written word's first word."""
    wide = np.flatnonzero(np.diff(units) > 1).tolist()
    tokens = {
        at: range(*units[own : own + 2]) for own in wide for at in range(*units[own : own + 2])
    }
    old, wanted, placed = _Old(section), [], []
    for own in nested(elements, tokens, "phr"):
        first = words.owners.searchsorted(units.searchsorted(own.first))
        last = words.owners.searchsorted(units.searchsorted(own.last)) - 1
        if first <= last:
            wanted.append(own._replace(first=words.starts[first], last=words.ends[last]))
    for own in sorted(wanted, key=lambda own: own.first):  # a note is read after its paragraph
        if found := old.fitted(own.first, own.last, own.name):
            placed.append(own._replace(first=found[0], last=found[1]))
    placed = nested(placed, {}, "phr")  # now in characters
    starts = np.array([own.first for own in placed], np.int64)
    ends = np.array([own.last for own in reversed(placed)], np.int64)
    openings = [f"<{section.prefix}{own.name}{own.attributes}>" for own in placed]
    closings = [f"</{section.prefix}{own.name}>" for own in reversed(placed)]
    return [Edits.of(starts, starts, openings)], [Edits.of(ends, ends, closings)]
