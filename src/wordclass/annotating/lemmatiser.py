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
from wordclass.core.strings import Buffer, shared_start, text_of
from wordclass.models.dictionary import (
    LONGEST_WORD,
    SHORTEST_PART,
    Case,
    Forms,
    Reading,
    case_of,
    in_case,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

LONGEST_ENDING = 6
VALUE_BITS, _SIEVE_BITS = 24, 21
_FACTOR, _ALL = 0x9E3779B97F4A7C15, 2**64 - 1
# What a guess gains if its result is a known lemma, in the scores' unit: a sixteenth of a nat.
KNOWN_FOR_TAG, KNOWN = 48, 16
NAT = 16
IF_KNOWN = 1 << 30  # added to an edit that may be guessed only if it gives a known lemma
NEVER, LAST_RESORT = 255, 254  # ranks of a dictionary's tag for a label; the best is 0
# A last part that no hyphen sets off has so many letters; or fewer, after a prefix or a known word.
SURE_PART, LONGEST_PREFIX = 6, 3
SEALED = 0x100000  # the first character of those that sealing.py uses


class Origin(IntEnum):
    """Where a lemma came from."""

    KEPT = 0
    CORPUS = 1
    DICTIONARY = 2
    SEVERAL = 3  # the first of the dictionary's
    LAST_PART = 4
    KNOWN_RULE = 5
    OTHER_TAG = 6
    RULE = 7


UNKNOWN = len(Case)  # in place of the case of a lemma that is not known


class Seeds(NamedTuple):
    """For one label, what each kind of hash starts from, and what the table then holds."""

    spelt: int  # the word as it is written: an edit, times 4, plus a case
    folded: int  # the folded word: an edit
    xpos: int  # as `spelt`, from a dictionary in format 2 that gave this tag; 0 if none did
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
        return in_case(self.applied(folded, word if case == Case.OWN else None), case)


def sieve_of(table: NDArray[np.uint64]) -> NDArray[np.uint8]:
    """Most look-ups find nothing, which one bit of this tells C without a search."""
    held = np.zeros(1 << _SIEVE_BITS, np.bool_)
    held[(table >> np.uint64(64 - _SIEVE_BITS)).astype(np.intp)] = True
    return np.packbits(held, bitorder="little")


def best_readings(
    forms: Forms, entry: int, case: int, ranks: Sequence[int], worst: int = LAST_RESORT - 1
) -> list[Reading]:
    """Those of the tag that suits a label best, and among them those spelt in the word's `case`."""
    readings = forms.readings_of(entry) if entry else []
    ranked = [((ranks[forms.tags[own.sense]], own.form_case != case), own) for own in readings]
    found = [own for own in ranked if own[0][0] <= worst]
    return [own for merit, own in found if merit == min(found)[0]]


class Tables(NamedTuple):
    """What native/lemmas.c reads, in its order."""

    table: NDArray[np.uint64]
    sieve: NDArray[np.uint8]
    guesses: NDArray[np.int32]  # [guesses, 2]: an edit and its score; an edit of -1 ends a list
    edit_codes: NDArray[np.uint32]  # the edits' six strings, end to end
    edit_offsets: NDArray[np.uint32]  # [6 * edits + 1]
    seeds: NDArray[np.uint64]  # [labels, len(Seeds)]
    cases: NDArray[np.uint8]  # [labels, the word's case, the known lemma's case or UNKNOWN]
    compounds: NDArray[np.uint8]  # [labels]: whether a word may follow its last part
    ranks: NDArray[np.uint8]  # [labels, the dictionary's tags]

    def find(self, start: int, text: str) -> int | None:
        entries, key = self.table.data, hashed(start, text)
        at = bisect_left(entries, key << VALUE_BITS)
        if at < len(entries) and entries[at] >> VALUE_BITS == key:
            return entries[at] - (key << VALUE_BITS)
        return None

    def edit(self, number: int) -> Edit:
        edges = self.edit_offsets[6 * number : 6 * number + 7].tolist()
        return Edit(*(text_of(self.edit_codes[start:end]) for start, end in pairwise(edges)))


class _Lemmatiser:
    """For one label."""

    def __init__(self, tables: Tables, forms: Forms, label: int) -> None:
        self._tables, self._forms, self._label = tables, forms, label
        self._seeds = Seeds(*tables.seeds[label].tolist())
        self._ranks = tables.ranks[label].tolist()

    def _readings(self, folded: str, case: int, worst: int = LAST_RESORT - 1) -> list[Reading]:
        return best_readings(self._forms, self._forms.entry_of(folded), case, self._ranks, worst)

    def _is_word(self, text: str) -> bool:
        find = self._tables.find
        return bool(self._forms.entry_of(text)) or find(self._seeds.known, text) is not None

    def _by_last_part(self, word: str) -> tuple[str, int] | None:
        """Its folded lemma and the part's case, if it ends in a listed or an irregular word."""
        for start in range(1, len(word) - 2):
            head, part = word[:start], word[start:]
            if head[-1] != "-" and (start < 2 or len(part) < SHORTEST_PART):
                continue
            lemma, case = "", UNKNOWN
            if (number := self._tables.find(self._seeds.folded, part)) is not None:
                edit = self._tables.edit(number)
                lemma = "" if edit.new_suffix >= chr(SEALED) else edit.applied(part)
            elif found := self._readings(part, Case.LOWER):
                lemma = self._forms.lemma(part, found[0]._replace(lemma_case=Case.LOWER))
                case = found[0].lemma_case
            is_clear = head[-1] == "-" or len(part) >= SURE_PART or start <= LONGEST_PREFIX
            if lemma and (is_clear or self._is_word(head) or self._is_word(head[:-1])):
                return head + lemma, case
        return None

    def _gain(self, lemma: str) -> int:
        for own in self._readings(lemma, Case.LOWER):
            if not (own.cut or own.skipped or self._forms.ending(own.ending)):
                return KNOWN + KNOWN_FOR_TAG
        if self._tables.find(self._seeds.known, lemma) is None:
            return 0
        is_for_tag = self._tables.find(self._seeds.known_for_tag, lemma) is not None
        return KNOWN + KNOWN_FOR_TAG * is_for_tag

    def _guess(self, word: str) -> tuple[Edit, Origin]:
        tables, sizes = self._tables, range(min(len(word), LONGEST_ENDING), -1, -1)
        starts = (tables.find(self._seeds.ending, word[len(word) - size :]) for size in sizes)
        at = next((start for start in starts if start is not None), len(tables.guesses))
        best, highest = (Edit(), Origin.KEPT), None
        while at < len(tables.guesses) and tables.guesses[at, 0] >= 0:
            number, score = tables.guesses[at].tolist()
            at += 1
            tried = tables.edit(number % IF_KNOWN)
            if len(word) > len(tried.prefix + tried.suffix) and (lemma := tried.applied(word)):
                is_known = (gain := self._gain(lemma)) > KNOWN
                if (is_known or number < IF_KNOWN) and (highest is None or score + gain > highest):
                    origin = Origin.RULE if lemma != word else Origin.KEPT
                    best, highest = (tried, Origin.KNOWN_RULE if is_known else origin), score + gain
        return best

    def _cased(self, word: str, folded: str, edit: Edit, usual: int = UNKNOWN) -> str:
        known = self._tables.find(self._seeds.known_for_tag, edit.applied(folded))
        cases = self._tables.cases[self._label, case_of(word, folded)]
        return edit.lemma(word, folded, cases[usual if known is None else known & 3])

    def lemma(self, word: str, folded: str) -> tuple[str, Origin]:
        if not 0 < max(len(word), len(folded)) <= LONGEST_WORD:
            return "", Origin.KEPT
        tables, seeds, forms, case = self._tables, self._seeds, self._forms, case_of(word, folded)
        if (value := tables.find(seeds.spelt, word)) is not None:
            return tables.edit(value >> 2).lemma(word, folded, value & 3), Origin.CORPUS
        if (number := tables.find(seeds.folded, folded)) is not None:
            return self._cased(word, folded, tables.edit(number)), Origin.CORPUS
        if found := self._readings(folded, case):
            return forms.lemma(folded, found[0]), Origin.SEVERAL if found[1:] else Origin.DICTIONARY
        for text, start in product((word, folded), (seeds.xpos, seeds.upos)):
            if start and (value := tables.find(start, text)) is not None:
                return tables.edit(value >> 2).lemma(word, folded, value & 3), Origin.DICTIONARY
        found = self._readings(folded, case, LAST_RESORT)
        if not found and tables.compounds[self._label] and (whole := self._by_last_part(folded)):
            lemma, usual = whole
            kept = shared_start(folded, lemma)
            edit = Edit(suffix=folded[kept:], new_suffix=lemma[kept:])
            return self._cased(word, folded, edit, usual), Origin.LAST_PART
        edit, origin = self._guess(folded)
        if found and origin == Origin.RULE:
            return forms.lemma(folded, found[0]), Origin.OTHER_TAG
        return self._cased(word, folded, edit), origin


@native.twin
def lemmatise(
    tables: Tables,
    forms: Forms,
    words: list[str],  # plain
    folded: list[str],  # the same in lower case
    labels: Buffer,  # uint16
) -> tuple[list[str], bytes]:
    """Each word's lemma, or "" where there is no answer; and its Origin."""
    pairs = zip(words, folded, labels.tolist(), strict=True)
    found = [_Lemmatiser(tables, forms, label).lemma(word, lower) for word, lower, label in pairs]
    return [lemma for lemma, _ in found], bytes(origin for _, origin in found)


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
