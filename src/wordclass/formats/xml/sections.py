"""A job's share of a file: its mark-up, its prose, and where each character of that stood."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import code_points
from wordclass.formats.source_map import SourceMap, shifted
from wordclass.formats.xml.documents import Opening
from wordclass.formats.xml.elements import Element
from wordclass.formats.xml.flows import BREAK, HYPHENS, LINE_END
from wordclass.splitting.chunks import LINE_BREAKS
from wordclass.splitting.wraps import is_wrapped

if TYPE_CHECKING:
    from wordclass.formats.source_map import Places

_LETTER = r"[^\W\d_]"
_HYPHENATED = re.compile(rf"({_LETTER}+)([{''.join(HYPHENS)}])[\s{LINE_END}]*\Z")
_REST_OF_WORD = re.compile(rf"[\s{LINE_END}]*+({_LETTER}+)")
_LONGEST_HALF = 200  # characters, with the blanks after it
_AFTER_A_HALF = ("and", "or", "und", "oder", "bzw", "sowie")  # as in "pre- and post-war"
_PERHAPS_WRAPPED = re.compile(r"(?<=[^\0-\u3000])[ \t]*+[\r\n][ \t\r\n]*+(?=[^\0-\u3000])")


@dataclass(slots=True)
class Inline:
    """An element's range in the prose, and in the mark-up. -1 is a tag in another section."""

    element: Element
    first: int
    last: int
    start: int
    end: int
    bars: int  # the new elements that may not hold it


class Drift(NamedTuple):
    """From `at` on, the file has so many more characters and lines than the mark-up shows."""

    at: int
    characters: int
    lines: int


@dataclass(slots=True)
class Section:
    """No sentence leaves it. Places count from its own start."""

    markup: str
    text: str  # its prose: with the marks of `Flow`, until it is `settled`
    places: SourceMap
    opens_file: bool
    inlines: list[Inline]  # in the order of their start tags in the prose
    prefix: str  # that new elements take
    resumes: bool  # whether it starts inside a paragraph
    document: str  # the one that the prose before it is in; "" is the file
    documents: list[Opening]
    drifts: list[Drift]

    def _broken_words(self, knows: Callable[[str], bool]) -> list[tuple[int, int]]:
        """What to take out where a line ends in a hyphen. That stays in "well-known"."""
        cuts, text = [], self.text
        for found in re.finditer(LINE_END, text):
            at = found.start()
            half = _HYPHENATED.search(text, max(at - _LONGEST_HALF, 0), at)
            if half and (rest := _REST_OF_WORD.match(text, at)):
                first, second = half[1], rest[1]
                is_compound = (first[-1].islower() and second[0].isupper()) or (
                    not knows(first + second) and knows(first) and knows(second)
                )
                if second not in _AFTER_A_HALF or knows(first + second):
                    is_kept = is_compound and half[2] in "-\u2010"
                    cuts.append((half.start(2) + is_kept, rest.start(1)))
        return cuts

    def settle(self, knows: Callable[[str], bool]) -> None:
        """Makes its prose a paragraph a line, with the words whole that a line break divided."""
        text = self.text
        cuts = self._broken_words(knows) if LINE_END in text else []
        for found in () if text.isascii() else _PERHAPS_WRAPPED.finditer(text):
            cuts += [found.span()] * is_wrapped(text[found.start() - 1], text[found.end()])
        if cuts:
            ranges = np.unique(cuts, axis=0)
            edges = [0, *ranges.ravel().tolist(), len(text)]
            text = "".join(map(text.__getitem__, map(slice, edges[::2], edges[1::2])))
            self._move(ranges)
        for character in LINE_BREAKS + LINE_END:
            text = text.replace(character, " ")
        self.text = text.replace(BREAK, "\n")

    def _move(self, cuts: Places) -> None:
        self.places = self.places.without(cuts)
        edges = np.array([(own.first, own.last) for own in self.inlines], np.int64)
        for own, pair in zip(self.inlines, shifted(edges, cuts).tolist(), strict=True):
            own.first, own.last = pair
        places = shifted(np.array([own.at for own in self.documents], np.int64), cuts).tolist()
        self.documents = [
            own._replace(at=at) for own, at in zip(self.documents, places, strict=True)
        ]

    def in_source(self, starts: Places, ends: Places) -> Places:
        """[3, words]: starts, ends and lines in the file, where a line end is one character."""
        codes, found = code_points(self.markup), np.stack(self.places.ranges(starts, ends))
        feeds, returns = np.flatnonzero(codes == ord("\n")), np.flatnonzero(codes == ord("\r"))
        is_double = np.isin(returns + 1, feeds)
        places, characters, lines = np.array(self.drifts).T
        first, last = places.searchsorted(found - [[0], [1]], "right") - 1
        line = feeds.searchsorted(found[0]) + returns[~is_double].searchsorted(found[0])
        found += characters[np.stack([first, last])] - returns[is_double].searchsorted(found)
        return np.vstack([found, 1 + line + lines[first]])
