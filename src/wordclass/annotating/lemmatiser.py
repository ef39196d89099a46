"""One word's lemma, from a model's table: the twin of native/lemmas.c.

The table is sorted 64-bit numbers, each a hash above a value, so that it needs no loading.
"""

from __future__ import annotations

import hashlib
from bisect import bisect_left
from collections.abc import Container, Sequence
from enum import IntEnum
from itertools import pairwise, product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.strings import as_seen

if TYPE_CHECKING:
    from numpy.typing import NDArray

LONGEST_WORD = 100  # a longer string is its own lemma
LONGEST_ENDING = 6
VALUE_BITS, _SIEVE_BITS = 24, 21
_FACTOR, _ALL = 0x9E3779B97F4A7C15, 2**64 - 1
# What a guess gains if its result is a known lemma, in the scores' unit: a sixteenth of a nat.
KNOWN_FOR_TAG, KNOWN = 48, 16
NAT = 16


class Case(IntEnum):
    """How a word is written, and how a lemma is to be."""

    LOWER = 0
    TITLE = 1
    UPPER = 2
    OWN = 3  # for a lemma: as its word is


UNKNOWN = len(Case)  # in place of the case of a lemma that is not known


class Seeds(NamedTuple):
    """For one label, what each kind of hash starts from, and what the table then holds."""

    spelt: int  # the word as it is written: an edit, times 4, plus a case
    folded: int  # the folded word: an edit
    xpos: int  # as `spelt`, from a dictionary that gave this tag; 0 if none did
    upos: int
    ending: int  # the folded word's last letters: where their guesses start
    known_for_tag: int  # a folded lemma: its case
    known: int  # the same, for any tag


def seed(*names: str | None) -> int:
    return int.from_bytes(hashlib.sha256(ascii(names).encode()).digest()[:8], "little")


def hashed(start: int, text: str) -> int:
    for character in reversed(text):
        start = (start + ord(character) + 1) * _FACTOR & _ALL
        start ^= start >> 32
    return start >> VALUE_BITS


def plain(word: str) -> str:
    """As it is seen, and with the typewriter's apostrophe, as the table has its words."""
    return word if word.isascii() else as_seen(word).replace("’", "'")


class Edit(NamedTuple):
    """Turns a folded word into its lemma. The inner change is at the last place where it can be."""

    prefix: str = ""
    new_prefix: str = ""
    inner: str = ""
    new_inner: str = ""
    suffix: str = ""
    new_suffix: str = ""

    def applied(self, word: str, spelt: str | None = None) -> str:
        """Empty if it does not fit. What is kept comes from `spelt`, the word in another case."""
        start, end = len(self.prefix), len(word) - len(self.suffix)
        if start > end or not (word.startswith(self.prefix) and word.endswith(self.suffix)):
            return ""
        at = word.rfind(self.inner, start, max(end - 1, 0)) if self.inner else end
        if at < 0:
            return ""
        kept = spelt if spelt and len(spelt) == len(word) else word
        stem = kept[start:at] + self.new_inner + kept[at + len(self.inner) : end]
        return self.new_prefix + stem + self.new_suffix

    def lemma(self, word: str, folded: str, case: int) -> str:
        lemma = self.applied(folded, word if case == Case.OWN else None)
        return (
            lemma.capitalize()
            if case == Case.TITLE
            else lemma.upper()
            if case == Case.UPPER
            else lemma
        )


def case_of(word: str, folded: str) -> Case:
    capitals = sum(map(str.__ne__, word, folded)) if len(word) == len(folded) else 1
    if not capitals:
        return Case.LOWER
    if capitals == 1 and word[0] != folded[0]:
        return Case.TITLE
    return Case.UPPER if 2 * capitals > len(word) else Case.OWN


def sieve_of(table: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Most look-ups find nothing, which one bit of this tells C without a search."""
    held = np.zeros(1 << _SIEVE_BITS, np.bool_)
    held[(table >> np.uint64(64 - _SIEVE_BITS)).astype(np.intp)] = True
    return np.packbits(held, bitorder="little")


@native.twin
def lemmatise(
    table: NDArray[np.uint64],
    sieve: NDArray[np.uint8],
    guesses: NDArray[np.int32],  # [guesses, 2]: an edit and its score; an edit of -1 ends a list
    edit_codes: NDArray[np.uint32],  # the edits' six strings, end to end
    edit_offsets: NDArray[np.uint32],  # [6 * edits + 1]
    seeds: NDArray[np.uint64],  # [labels, len(Seeds)]
    cases: NDArray[np.uint8],  # [labels, the word's case, the known lemma's case or UNKNOWN]
    words: list[str],  # plain
    folded: list[str],  # the same in lower case
    labels: NDArray[np.uint16],
) -> list[str]:
    """Each word's lemma, or "" where the table has no answer."""
    entries, edits = table.data, {}

    def find(start: int, text: str) -> int | None:
        key = hashed(start, text)
        at = bisect_left(entries, key << VALUE_BITS)
        if at < len(entries) and entries[at] >> VALUE_BITS == key:
            return entries[at] - (key << VALUE_BITS)
        return None

    def edit(number: int) -> Edit:
        if number not in edits:
            edges = edit_offsets[6 * number : 6 * number + 7].tolist()
            parts = (edit_codes[start:end].tolist() for start, end in pairwise(edges))
            edits[number] = Edit(*("".join(map(chr, codes)) for codes in parts))
        return edits[number]

    def guess(word: str, own: Seeds) -> Edit:
        sizes = range(min(len(word), LONGEST_ENDING), -1, -1)
        starts = (find(own.ending, word[len(word) - size :]) for size in sizes)
        at = next((start for start in starts if start is not None), len(guesses))
        best, highest = Edit(), None
        while at < len(guesses) and guesses[at, 0] >= 0:
            number, score = guesses[at].tolist()
            at += 1
            tried = edit(number)
            if len(word) > len(tried.prefix + tried.suffix) and (lemma := tried.applied(word)):
                if find(own.known, lemma) is not None:
                    score += KNOWN + KNOWN_FOR_TAG * (find(own.known_for_tag, lemma) is not None)
                if highest is None or score > highest:
                    best, highest = tried, score
        return best

    def lemma_of(word: str, lower: str, label: int) -> str:
        if not 0 < max(len(word), len(lower)) <= LONGEST_WORD:
            return ""
        own = Seeds(*seeds[label].tolist())
        if (value := find(own.spelt, word)) is not None:
            return edit(value >> 2).lemma(word, lower, value & 3)
        if (number := find(own.folded, lower)) is None:
            for text, start in product((word, lower), (own.xpos, own.upos)):
                if start and (value := find(start, text)) is not None:
                    return edit(value >> 2).lemma(word, lower, value & 3)
        chosen = guess(lower, own) if number is None else edit(number)
        known = find(own.known_for_tag, chosen.applied(lower))
        case = cases[label, case_of(word, lower), UNKNOWN if known is None else known & 3]
        return chosen.lemma(word, lower, case)

    return list(map(lemma_of, words, folded, labels.tolist()))


def seeds_of(
    tags: Sequence[str | None], learnt: Sequence[str | None], listed: Container[str | None] = ()
) -> Seeds:
    """For a label with `tags`, which follows what was `learnt` for those tags or the nearest."""
    upos, xpos = tags[:2]
    return Seeds(
        seed("spelt", *learnt),
        seed("folded", *learnt),
        seed("listed", xpos) if xpos in listed else 0,
        seed("listed", upos) if upos in listed else 0,
        seed("ending", *learnt),
        seed("known", xpos if learnt and not learnt[0] else upos or xpos),
        seed("known"),
    )
