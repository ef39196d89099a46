"""Finds chunks: the runs of characters between spaces, which the rules then see one at a time."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import code_points

if TYPE_CHECKING:
    from numpy.typing import NDArray

LONGEST_CHUNK = 2048  # characters; a longer run is cut at its next mark of punctuation or symbol
LONGEST_JOINER = 4  # more invisible characters in a row than this join nothing
_BLOCK = 1 << 18  # characters scanned at once, which bounds the scratch memory

LINE_BREAKS = "\n\r\x85\u2028\u2029"
_SPACES = (
    " \t\v\f\x1c\x1d\x1e\x1f\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008"
    "\u2009\u200a\u200b\u202f\u205f\u3000"
)
_INVISIBLES = (
    "\xad\u061c\u180e\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2061\u2062"
    "\u2063\u2064\u2066\u2067\u2068\u2069\ufeff"
)
NOT_INK = LINE_BREAKS + _SPACES + _INVISIBLES

_INK, _SPACE, _BREAK, _INVISIBLE = range(4)
_BY_CODE = np.zeros(0x10000, np.uint8)  # by code point; the last entry stands for all above it
for _kind, _members in ((_SPACE, _SPACES), (_BREAK, LINE_BREAKS), (_INVISIBLE, _INVISIBLES)):
    _BY_CODE[list(map(ord, _members))] = _kind
KINDS = _BY_CODE.tobytes()  # for native/split.c, which leaves text with invisibles to us


class Chunks(NamedTuple):
    starts: NDArray[np.int64]  # [chunks]
    ends: NDArray[np.int64]  # [chunks]
    line_breaks: NDArray[np.int64]  # [chunks + 1]: how many stand before each chunk, and at the end

    def spelt(self, text: str) -> list[str]:
        return list(map(text.__getitem__, map(slice, self.starts.tolist(), self.ends.tolist())))

    def cut(self, cuts: list[int]) -> Chunks:
        """With a gap of no width at each of these places, which are inside chunks and in order."""
        if not cuts:
            return self
        line_breaks = np.insert(self.line_breaks, self.ends.searchsorted(cuts) + 1, 0)
        return Chunks(*_cut(self.starts, self.ends, cuts), line_breaks)


def find_chunks(
    text: str, whole: Iterable[tuple[int, int]] = (), cuts: Sequence[int] = ()
) -> Chunks:
    """The spaces inside the ranges `whole` separate nothing, and a chunk also ends at `cuts`."""
    codes, padded = code_points(text), np.zeros(len(text) + 2, np.bool_)
    ink = np.greater(codes, ord(" "), out=padded[1:-1])
    breaks = rare = _not_plain(codes)
    if len(rare):
        kinds = _BY_CODE.take(codes[rare], mode="clip")
        ink[rare] = kinds == _INK
        breaks = rare[kinds == _BREAK]
        if len(invisibles := rare[kinds == _INVISIBLE]):
            ink[list(_joiners(text, invisibles))] = True
    for start, end in whole:
        ink[start:end] = True
    breaks = breaks[~ink[breaks]]

    edges = (padded[1:] != padded[:-1]).nonzero()[0]
    starts, ends = edges[::2].copy(), edges[1::2].copy()
    if cuts:
        starts, ends = _cut(starts, ends, [at for at in cuts if padded[at] and padded[at + 1]])
    if len(text) > LONGEST_CHUNK and (long := (ends - starts > LONGEST_CHUNK).nonzero()[0]).size:
        runs = zip(starts[long].tolist(), ends[long].tolist(), strict=True)
        starts, ends = _cut(starts, ends, [at for run in runs for at in _long_cuts(text, *run)])
    return Chunks(starts, ends, _count_line_breaks(codes, breaks, starts))


def _not_plain(codes: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Where the controls, the unusual spaces and the invisible characters are."""
    if len(codes) > _BLOCK:
        blocks = range(0, len(codes), _BLOCK)
        return np.concatenate([at + _not_plain(codes[at : at + _BLOCK]) for at in blocks])
    found = ((codes < ord(" ")) | (codes > ord("~"))).nonzero()[0]  # cheaper than the table
    if len(found):
        candidates = codes[found]
        found = found[(candidates < ord(" ")) | (_BY_CODE.take(candidates, mode="clip") != _INK)]
    return found


def _joiners(text: str, invisibles: NDArray[np.int64]) -> Iterator[int]:
    """Those of the invisible characters that stand inside a word or an emoji."""
    lasts = np.append(np.diff(invisibles) > 1, True)  # of their runs
    starts, ends = invisibles[np.roll(lasts, 1)], invisibles[lasts] + 1
    inside = (starts > 0) & (ends < len(text)) & (ends - starts <= LONGEST_JOINER)
    for start, end in zip(starts[inside].tolist(), ends[inside].tolist(), strict=True):
        if _joins(text[start - 1]) and _joins(text[end]):
            yield from range(start, end)


def _joins(character: str) -> bool:
    # Emoji are So, Sk or Sm, or unassigned if they are newer than this Python.
    category = unicodedata.category(character)
    is_emoji = (category[0] == "S" or category == "Cn") and character > "\xff"
    return category[0] in "LMN" or is_emoji


def _long_cuts(text: str, start: int, end: int) -> Iterator[int]:
    import regex

    pattern = regex.compile(r"(?<!\p{Cf})[^\w\p{Cf}\p{Emoji_Modifier} ]")
    while found := pattern.search(text, min(start + LONGEST_CHUNK, end), end):
        start = found.start()
        yield start


def _cut(
    starts: NDArray[np.int64], ends: NDArray[np.int64], cuts: list[int]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    places = ends.searchsorted(cuts)
    return np.insert(starts, places + 1, cuts), np.insert(ends, places, cuts)


def _count_line_breaks(
    codes: NDArray[np.uint32], breaks: NDArray[np.int64], starts: NDArray[np.int64]
) -> NDArray[np.int64]:
    """CRLF counts as one, and the paragraph separator as two."""
    if len(breaks):
        found = codes[breaks]
        ends_crlf = (found == ord("\n")) & (codes[breaks - 1] == ord("\r")) & (breaks > 0)
        breaks = starts.searchsorted(np.concatenate([breaks[~ends_crlf], breaks[found == 0x2029]]))
    return np.bincount(breaks, minlength=len(starts) + 1)
