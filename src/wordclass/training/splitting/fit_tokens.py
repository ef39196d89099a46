"""Learns where tokens end inside a chunk."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from wordclass.models.parts import Part
from wordclass.splitting.chunks import find_chunks
from wordclass.splitting.learnt.boundaries import CUT, JOIN
from wordclass.splitting.learnt.letters import KINDS, LETTERS, Kind, Letters, folded
from wordclass.splitting.learnt.linear import MARGIN
from wordclass.splitting.learnt.tokens import sentence_cuts, whole_ranges
from wordclass.training.splitting.gaps import GoldGaps, learn_gaps

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.training.splitting.written import Written

# A gap's place is the unit after it.
_TEMPLATES = """
    key-3, key-2, key-1, key+0, key+1, key+2,
    key-3 key-2, key-2 key-1, key-1 key+0, key+0 key+1, key+1 key+2,
    key-3 key-2 key-1, key-2 key-1 key+0, key-1 key+0 key+1, key+0 key+1 key+2,
    kind-1 kind+0, kind-3 kind-2 kind-1 kind+0, kind-2 kind-1 kind+0 kind+1,
    kind-1 kind+0 kind+1 kind+2, key-1 kind+0, kind-1 key+0,
    key-2 kind-1 kind+0, kind-1 kind+0 key+1,
    begins+0, ends-1, inside+0, words+0 kind-1 kind+0, inside+0 inside-1 ends-2,
    inside+0 inside+1 begins+1, ends-1 inside+0 key+0, begins+0 inside+0 key-1,
    begins-1 ends+0 inside+0, words-1 words+0, words+0 words+1,
    place-1 place+0 kind-1 kind+0, run+0 place+0, run-1 place-1 kind+0, place+0 words+0 kind+0,
    key+0 place+0, key-1 place-1, run-2 key-1, key+0 run+1
"""
_QUOTED_WORDS = 300
_FEWEST_DIVIDED = 10  # hashtags, say, that a corpus must split to show that it means to


def good_sense() -> NDArray[np.uint8]:
    """Much as Unicode's word boundaries, but an initial, a date and a row of marks stay whole."""
    verdicts = np.full((KINDS, KINDS), CUT, np.uint8)
    in_word = [*LETTERS, Kind.DIGIT, Kind.INNER_STOP, Kind.INNER_APOSTROPHE]
    in_number = [Kind.DIGIT, Kind.IN_NUMBER, Kind.IN_DATE]
    for kinds in (in_word, in_number, [Kind.KATAKANA], [Kind.UNSPACED], [Kind.MARK]):
        verdicts[np.ix_(kinds, kinds)] = JOIN
    verdicts[LETTERS, Kind.INITIAL_STOP] = JOIN
    verdicts[[Kind.REPEATED, Kind.REPEAT], Kind.REPEAT] = JOIN
    return verdicts


def _last_stops(written: Written) -> tuple[NDArray[np.int64], bool]:
    """The offsets of the stops that end both an abbreviation and a sentence, and whether most of
    those are tokens. They say nothing of the same chunk inside a sentence.
    """

    def word(start: int, end: int) -> str:
        return re.sub(r"\d", "0", folded(written.text[start:end]))

    starts, ends = written.starts.tolist(), written.ends.tolist()
    lasts = set((written.bounds[1:] - 1).tolist())
    stopped = [at for at, end in enumerate(ends) if written.text[end - 1] == "."]
    longer = [at for at in stopped if word(starts[at], ends[at]).strip(".?!")]
    abbreviations = {word(starts[at], ends[at]) for at in longer if at not in lasts}
    apart = [
        starts[at]
        for at in stopped
        if at and at in lasts and word(starts[at - 1], ends[at]) in abbreviations
    ]
    return np.array(apart, np.int64), len(apart) >= len(lasts.intersection(longer))


def _with_quotations(written: Written) -> Written:
    """Adds some words in single quotes, lest a corpus with only "l'" and "po'" keep them all."""
    step = 1 + len(written.starts) // _QUOTED_WORDS
    ranges = zip(written.starts[::step], written.ends[::step], strict=True)
    words = [written.text[start:end] for start, end in ranges]
    text, edges = written.text, []
    for word in dict.fromkeys(word for word in words if word.isalpha() and len(word) > 3):
        first, last = len(text) + 1, len(text) + len(word) + 2
        edges += [(first, first + 1), (first + 1, last), (last, last + 1)]
        text += f" '{word}'"
    starts, ends = np.array(edges, np.int64).reshape(-1, 2).T
    return written._replace(
        text=text, starts=np.append(written.starts, starts), ends=np.append(written.ends, ends)
    )


def learn_tokens(written: Written) -> Part:
    last_stops, comes_off = _last_stops(written)
    text, token_starts, token_ends, *_ = _with_quotations(written)
    starts, ends, _ = find_chunks(text, (), sentence_cuts(text))
    ranges = zip(starts.tolist(), ends.tolist(), strict=True)
    letters = Letters([text[start:end] for start, end in ranges])
    keys = letters.units.keys

    owners = (letters.limits.searchsorted(np.arange(len(keys))) - 1).clip(0, len(starts) - 1)
    shifts = starts - letters.offsets(letters.limits[:-1]) - MARGIN  # [chunks]
    offsets = letters.offsets(np.arange(len(keys))) + shifts[owners]  # [units]: in `text`
    inner = (keys != 0) & (np.roll(keys, 1) != 0)
    cuts = ~inner | np.isin(offsets, np.append(token_starts, token_ends))
    telling = inner & ~np.isin(offsets, last_stops if comes_off else [])
    wholes = list(whole_ranges(letters))
    seen = Counter(sort for sort, _ in wholes)
    split = Counter(sort for sort, (first, end) in wholes if cuts[first + 1 : end].any())
    divided = [sort for sort in seen if split[sort] >= max(_FEWEST_DIVIDED, 0.75 * seen[sort])]
    for sort, (first, end) in wholes:
        if sort not in divided:
            telling[first : end + 1] = False
    arrays = learn_gaps(GoldGaps(letters.units, cuts, telling), good_sense(), _TEMPLATES)
    return Part({"last_stop_comes_off": comes_off, "divided": divided}, arrays)
