"""Walks the gaps between chunks, and gathers what is known around each that may end a sentence.

This is the definition of native/ends.c. Nothing looks back past the start of its sentence, which
is what lets a stream resume there.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.splitting import sentences
from wordclass.splitting.ends import signs as s

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.chunks import Chunks
    from wordclass.splitting.rules import Shape

JOINS, ENDS, ABBREVIATES = range(3)  # the last joins too, and the stop stays on its word

# The sentence's first chunk, three on each side of the gap, and then three stretches: the sentence
# so far but for its first chunk, the chunks up to the next stop, and those that start later lines.
_CHUNKS = ("first", "earlier", "before", "last", "next", "second", "third")
PLACES = (*_CHUNKS, "sentence", "ahead", "lines")
# Signs of "sentence" alone, in bits that no chunk uses: it has one chunk, under 8, or under 24.
LONE, SHORT, MODEST = (1 << bit for bit in range(29, 32))

LOOKAHEAD = 40  # chunks that a gap can see after it, to find the next item of a list
_CLAUSE = 12  # of them, those that are searched for a verb, a stop and the paragraph's end

# What a model stores of each word: its commonest tag, and in grades, how often it has a capital
# inside a sentence, starts one, ends one, and goes on after a stop.
HABITS = ("tag", "capital", "starts", "ends", "clipped")
_OF_OUTLINE = ("signs", "outline", "head", "tail")
TRAITS = (*_OF_OUTLINE, "word", "ending", "length", "opening", "closing", *HABITS)
# A stretch has its chunks' signs together, then these. "open" is the quotes and brackets that
# "sentence" has left open, and for "ahead", how near the paragraph's end is.
MEASURES = ("signs", "size", "verbs", "open")
SLOTS = len(PLACES) * len(TRAITS)  # a gap's context has each trait at each place


def slot(place: str, trait: str) -> int:
    names = TRAITS if trait in TRAITS else MEASURES
    return PLACES.index(place) * len(TRAITS) + names.index(trait)


class Habits(NamedTuple):
    """Row 0 stands for any word that is not here."""

    keys: NDArray[np.uint32]  # [words], sorted
    signs: NDArray[np.uint16]  # [words]
    habits: NDArray[np.uint8]  # [words, HABITS]


class Outlines(dict[bytes, int]):
    """Numbers outlines, and works out each one's traits when it is first seen."""

    def __init__(self) -> None:
        self.traits = array("I", [0] * 4)  # [outlines + 1, 4]: row 0 says nothing

    def __missing__(self, outline: bytes) -> int:
        self.traits.extend(s.outline_traits(outline))
        return self.setdefault(outline, len(self) + 1)


@native.twin
def read_chunks(
    chunks: list[str], keys: NDArray[np.uint32], outlines: Outlines, fold: object
) -> bytes:
    """uint32 [chunks, 3]: each one's word and outline, by their rows, and its word's ending.

    With no `keys`, a word's own key stands in place of its row.
    """
    read = [(key, outlines[outline], end) for key, outline, end in map(s.read_chunk, chunks)]
    records = np.array(read, np.uint32).reshape(-1, 3)
    if len(keys):
        rows = keys.searchsorted(records[:, 0]) % len(keys)
        records[:, 0] = np.where(keys[rows] == records[:, 0], rows, 0)
    return records.tobytes()


class ChunkedText(NamedTuple):
    """A text's chunks, with what is known of each."""

    text: str
    chunks: Chunks
    certain: NDArray[np.bool_]  # [chunks + 1]: a sentence starts here, whatever the words are
    shapes: list[Shape]  # [chunks]
    records: NDArray[np.uint32]  # [chunks, 3], as `read_chunks` gives them
    outlines: Outlines

    def edges(self) -> NDArray[np.int64]:
        """[2, chunks]: how each opens, and how it closes."""
        return np.array([[shape[side] for shape in self.shapes] for side in (0, 1)], np.int64)


def _traits(reading: ChunkedText, words: Habits) -> NDArray[np.int64]:
    """[chunks + 1, TRAITS]; the last row is blank, for a place that is out of sight."""
    rows, outlines, endings = reading.records.astype(np.int64).T
    table = np.zeros((len(rows) + 1, len(TRAITS)), np.int64)
    own, lengths = table[:-1], endings & 15
    own[:, :4] = np.array(reading.outlines.traits).reshape(-1, 4)[outlines]
    own[:, 4:9] = np.stack([rows, endings >> 4, lengths, *reading.edges()], 1)
    own[:, 9:] = words.habits[rows]
    own[:, 0] |= words.signs[rows].astype(np.int64) << s.WORD_SIGNS | (lengths <= 5) * s.BRIEF
    own[:, 0] |= 1 << s.OPENINGS + own[:, 7] | 1 << s.CLOSINGS + own[:, 8]
    starts_line = reading.chunks.line_breaks[:-1] > 0
    before = (reading.text[start - 1] for start in reading.chunks.starts.tolist())
    indented = starts_line & np.fromiter(map(" \t".__contains__, before), np.bool_)
    own[:, 0] |= starts_line * s.STARTS_LINE | indented * s.INDENTED
    return table


def _grade(size: int) -> int:
    return size if size < 5 else 5 + (size >= 8) + (size >= 12) + (size >= 24)


def _ahead(signs: list[int], room: int) -> tuple[int, int, int, int]:
    size = next((at for at, sign in enumerate(signs, 1) if sign & s.FINAL), len(signs))
    verbs = sum(bool(sign & s.VERB) for sign in signs[:size])
    return reduce(or_, signs[:size]), _grade(size), min(verbs, 2), _grade(min(room, _CLAUSE))


def walk(
    reading: ChunkedText, words: Habits, judge: Callable[[int, NDArray[np.int64]], int]
) -> NDArray[np.uint8]:
    """The outcome [chunks + 1] before each chunk. `judge` gets a doubtful one's context [SLOTS]."""
    table = _traits(reading, words)
    signs, starts, count = table[:, 0].tolist(), reading.chunks.starts.tolist(), len(table) - 1
    outcomes = reading.certain.astype(np.uint8)
    bounds = reading.certain.nonzero()[0]
    horizons = np.minimum(
        bounds[bounds.searchsorted(np.arange(count), "right")],
        reading.chunks.starts.searchsorted(reading.chunks.starts + sentences.MOST_CHARACTERS),
    ).tolist()
    first = behind = verbs = unclosed = 0
    for gap, certain in enumerate(reading.certain[:-1].tolist()):
        size, own = gap - first, signs[gap]
        far = starts[gap] - starts[first] >= sentences.MOST_CHARACTERS
        if ends := certain or far or size >= sentences.MOST_CHUNKS:
            outcomes[gap] = ENDS
        elif own & s.STARTS_LINE or not (own & s.LOWER and signs[gap - 1] & s.RUNS_ON):
            horizon = min(horizons[gap], gap + LOOKAHEAD)
            near = [at if first <= at < horizon else count for at in range(gap - 3, gap + 3)]
            context = table[[first, *near, count, count, count]]
            lengths = LONE * (size == 1) | SHORT * (size < 8) | MODEST * (size < 24)
            context[7, :4] = behind | lengths, _grade(size), min(verbs, 2), unclosed
            context[8, :4] = _ahead(signs[gap : min(horizon, gap + _CLAUSE)], horizon - gap)
            if own & s.STARTS_LINE:
                later = (sign for sign in signs[gap + 1 : horizon] if sign & s.STARTS_LINE)
                context[9, 0] = reduce(or_, later, 0)
            outcomes[gap] = outcome = judge(gap, context.ravel())
            ends = outcome == ENDS
        if ends:
            first, behind, verbs, unclosed = gap, 0, 0, 0
            table[gap, 0] &= ~(s.STARTS_LINE | s.INDENTED)  # a resumed stream could not know
        else:
            behind |= own
        verbs += bool(own & s.VERB)
        unclosed = (unclosed | own & 3) & ~(own >> 2)
    return outcomes
