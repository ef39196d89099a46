"""Text as a row of units, one a grapheme. Each has a kind, and a key that its variants share.

Model files depend on these kinds and keys, so they never change.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import category, normalize
from zlib import crc32

import numpy as np

from wordclass.core.strings import code_points
from wordclass.splitting.generic import compiled
from wordclass.splitting.learnt.linear import MARGIN

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Kind:
    EMPTY = 0  # between chunks or sentences; its key is 0
    LOWER, UPPER, CASELESS, DIGIT, HAN, NUMERAL, HIRAGANA, KATAKANA, UNSPACED = range(1, 10)
    STOP, COMMA, COLON, MARK, APOSTROPHE, QUOTE, HYPHEN, SLASH, OPENER, CLOSER = range(10, 20)
    SIGN, SYMBOL, EMOJI = range(20, 23)
    # Punctuation gets these by its neighbours.
    INNER_STOP, INNER_APOSTROPHE, INNER_HYPHEN, IN_NUMBER, IN_DATE, REPEATED, REPEAT = range(23, 30)
    INITIAL_STOP = 30  # after a letter that stands alone, as in "J." and "e.g."
    CAPITALISED = 31  # of a token


KINDS = 32

_MEMBERS = {  # the first that matches wins
    Kind.EMOJI: r"[\p{Emoji_Presentation}\p{So}&&[\u2600-\u27bf\U0001f000-\U0001faff]]"
    r"|\p{Emoji_Presentation}|.\ufe0f|.\u20e3|\p{Extended_Pictographic}(?<=[\U0001f000-\U0001ffff])",
    Kind.APOSTROPHE: "['’´ʼ`‘]",
    Kind.NUMERAL: "[〇一二三四五六七八九十百千万億兆]",
    Kind.HAN: r"\p{Han}",
    Kind.HIRAGANA: r"\p{Hiragana}",
    Kind.KATAKANA: r"[\p{Katakana}ーｰ]",
    Kind.DIGIT: r"\p{Nd}",
    Kind.UNSPACED: r"\p{Line_Break=Complex_Context}",
    Kind.UPPER: r"[\p{Lu}\p{Lt}]",
    Kind.LOWER: r"\p{Ll}",
    Kind.CASELESS: r"[\p{L}\p{N}\p{M}_]",
    Kind.STOP: "[.．]",
    Kind.COMMA: "[,，、،٫٬]",
    Kind.COLON: "[:;：；]",
    Kind.MARK: r"[\p{SB=STerm}…]",
    Kind.QUOTE: r"[\p{Quotation_Mark}《》〈〉]",
    Kind.HYPHEN: "[-‐‑]",
    Kind.SLASH: "/",
    Kind.OPENER: r"[\p{Ps}¿¡]",
    Kind.CLOSER: r"\p{Pe}",
    Kind.SIGN: "[@#<]",
}
_EXTENDER = r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}\p{GCB=CR}\p{GCB=LV}\p{GCB=LVT}]|\p{Cf}"
_GRAPHEME = r"\X(?:\p{Cf}+\X?){0,4}"  # a soft hyphen, say, holds its word together
_LONGEST_FOLDED = 500  # characters; composing takes quadratic time on a heap of accents
_SAME = str.maketrans("’´ʼ‘‐‑ς", "''''--σ", "\xad")

LETTERS = [Kind.LOWER, Kind.UPPER, Kind.CASELESS]
_IN_CONTEXT = np.tile(np.arange(KINDS, dtype=np.uint8)[:, None], (KINDS, 1, KINDS))  # [3 kinds]
for _sides, _own, _kind in (
    (LETTERS, [Kind.STOP], Kind.INNER_STOP),
    (LETTERS, [Kind.APOSTROPHE], Kind.INNER_APOSTROPHE),
    (LETTERS, [Kind.HYPHEN], Kind.INNER_HYPHEN),
    ([Kind.DIGIT], [Kind.STOP, Kind.COMMA, Kind.COLON, Kind.APOSTROPHE], Kind.IN_NUMBER),
    ([Kind.DIGIT], [Kind.HYPHEN, Kind.SLASH], Kind.IN_DATE),
):
    _IN_CONTEXT[np.ix_(_sides, _own, _sides)] = _kind
_INITIALS = np.zeros((KINDS, KINDS), np.bool_)  # [the kind before a letter, the letter's]
_INITIALS[[Kind.EMPTY, Kind.OPENER, Kind.QUOTE], Kind.UPPER] = True
_INITIALS[Kind.INNER_STOP, LETTERS] = True
_REPEATS = np.zeros(KINDS, np.bool_)
_REPEATS[[Kind.STOP, Kind.MARK, Kind.HYPHEN, Kind.SYMBOL, Kind.APOSTROPHE]] = True

# By code point, as `_entry` gives them. Only the pages in use take memory. Threads may fill one
# entry twice, but with the same value.
_ENTRIES = np.zeros(0x110000, np.uint32)
_KNOWN = 1 << 5
_EXTENDS = 1 << 6  # the entry of one that may share a grapheme with its neighbour
_BREAK = "\n" * MARGIN


class Units(NamedTuple):
    keys: NDArray[np.uint32]  # [units]
    kinds: NDArray[np.uint8]  # [units]


def folded(word: str) -> str:
    """The word without what no treebank splits by: case, and the forms of accents and marks."""
    lower = word.lower()
    if lower.isascii() or len(lower) > _LONGEST_FOLDED:
        return lower
    return normalize("NFC", lower).translate(_SAME)


def key_of(string: str) -> int:
    """Never 0, which is an empty unit's."""
    return crc32(string.encode("utf-8", "surrogatepass")) | 1


_ANY_KIND = "|".join(f"({members})" for members in _MEMBERS.values())
_BY_GROUP = [Kind.SYMBOL, *_MEMBERS]
_USUAL = dict.fromkeys("0123456789", Kind.DIGIT) | dict.fromkeys("?!。", Kind.MARK)
_USUAL |= {".": Kind.STOP, ",": Kind.COMMA, "、": Kind.COMMA, "-": Kind.HYPHEN}
_USUAL |= dict.fromkeys("'’", Kind.APOSTROPHE)
_USUAL |= dict.fromkeys(_MEMBERS[Kind.NUMERAL][1:-1], Kind.NUMERAL)
_RANGES = {Kind.HIRAGANA: "ぁゖ", Kind.KATAKANA: "ァヺ", Kind.HAN: "一龥"}


def usual_kind(grapheme: str) -> int | None:
    """What the patterns would say of the commonest characters, so that a short job needs none."""
    if len(grapheme) != 1:
        return None
    is_listed = grapheme < "ɐ" or "Α" <= grapheme < "Ԁ"  # Latin, Greek and Cyrillic
    if is_listed and (case := category(grapheme)) in ("Ll", "Lu"):
        return Kind.LOWER if case == "Ll" else Kind.UPPER
    ranged = (kind for kind, own in _RANGES.items() if own[0] <= grapheme <= own[1])
    return _USUAL.get(grapheme) or next(ranged, None)


def matched_kind(grapheme: str) -> int:
    found = compiled(_ANY_KIND).match(grapheme)
    return _BY_GROUP[(found and found.lastindex) or 0]


@lru_cache(1 << 14)
def _entry(grapheme: str) -> int:
    """Its key in the high 24 bits, then the bit _KNOWN, and its kind."""
    if grapheme == "\n":
        return _KNOWN
    composed = normalize("NFC", grapheme)
    kind = usual_kind(composed) or matched_kind(composed)
    plain = {Kind.DIGIT: "0", Kind.QUOTE: '"'}.get(kind) or folded(normalize("NFKC", composed))
    return (key_of(plain) & 0xFFFFFF) << 8 | _KNOWN | kind


def kind_of(character: str) -> int:
    return _entry(character) % KINDS


def _entries(text: str) -> tuple[NDArray[np.uint32], NDArray[np.int64] | None]:
    """Each grapheme's entry; and its offset, unless each is one character."""
    codes = code_points(text)
    entries = _ENTRIES.take(codes)
    if not entries.all():
        for code in set(codes[entries == 0].tolist()):
            is_usual = code == ord("\n") or usual_kind(chr(code))
            extends = not is_usual and compiled(_EXTENDER).match(chr(code))
            _ENTRIES[code] = _EXTENDS if extends else _entry(chr(code))
        entries = _ENTRIES.take(codes)
    extenders = (entries == _EXTENDS).nonzero()[0]
    if not len(extenders):
        return entries, None
    breaks = (entries == _KNOWN).nonzero()[0]
    kept = np.ones(len(entries), np.bool_)
    for after in set(breaks.searchsorted(extenders).tolist()):
        at, end = int(breaks[after - 1]) + 1, int(breaks[after])
        kept[at:end] = False
        for grapheme in compiled(_GRAPHEME).findall(text[at:end]):
            entries[at], kept[at] = _entry(grapheme[:8]), True
            at += len(grapheme)
    offsets = kept.nonzero()[0]
    return entries[offsets], offsets


class Letters:
    """Chunks side by side, with empty units around each."""

    def __init__(self, chunks: list[str]) -> None:
        self.text = _BREAK.join(["", *chunks, ""])
        entries, self._offsets = _entries(self.text)
        keys, kinds = entries >> np.uint32(8), entries.astype(np.uint8) & np.uint8(KINDS - 1)
        marks = (kinds >= Kind.STOP).nonzero()[0]
        own = kinds[marks]
        kinds[marks] = _IN_CONTEXT[kinds[marks - 1], own, kinds[marks + 1]]
        stops = marks[kinds[marks] == Kind.STOP]
        kinds[stops[_INITIALS[kinds[stops - 2], kinds[stops - 1]]]] = Kind.INITIAL_STOP
        repeats = marks[_REPEATS[own] & (keys[marks] == keys[marks - 1])]
        kinds[repeats - 1] = Kind.REPEATED
        kinds[repeats] = Kind.REPEAT
        self.units = Units(keys, kinds)
        self.limits = (keys == 0).nonzero()[0][::MARGIN]  # [chunks + 1]: 0, then where each ends

    def offsets(self, units: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where the units start in `text`."""
        return units if self._offsets is None else self._offsets[units]

    def units_at(self, offsets: NDArray[np.int64]) -> NDArray[np.int64]:
        """The first unit that starts at each offset or after it."""
        return offsets if self._offsets is None else self._offsets.searchsorted(offsets)
