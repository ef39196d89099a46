"""Splits multiword tokens that the corpus never had: a host and its clitics, as in "dámelo"."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

import numpy as np

from wordclass.splitting.learnt.letters import key_of
from wordclass.splitting.learnt.linear import Linear
from wordclass.splitting.learnt.stored import words_in

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.parts import Part

# What a template can read of a reading. "last2" is its stem's last two letters.
FACTS = (
    *("class", "known", "host", "last1", "last2", "last3", "last4"),
    *("length", "stressed", "capitalised", "piece", "link", "pieces"),
)
_HIDDEN = 1 << 31
_MOST_CLITICS = 3  # on one side of a host
_SHORTEST_STEM = 2
_LONGEST_TOKEN = 60

ClassOf = Callable[[str], int]


class Division(NamedTuple):
    stem: str  # the token without its clitics
    host: str  # the word that the stem spells
    host_class: int
    pieces: tuple[str, ...]  # the rest of the token

    @property
    def gained_stress(self) -> bool:
        """Whether it is a known word under an accent that only clitics explain."""
        return self.host_class > 0 and not self.host.startswith(self.stem)

    def facts(self, capitalised: bool) -> tuple[int, ...]:
        stem, host, host_class, pieces = self
        if self.gained_stress:  # which says more than its spelling does, so only its class counts
            return host_class, *[_HIDDEN] * (len(FACTS) - 1)
        plain = unstressed(stem)
        return (
            *(host_class, host_class > 0, key_of(host)),
            *map(key_of, (plain[-1:], plain[-2:], plain[-3:], stem[-4:])),
            *(min(len(stem), 7), plain != stem, capitalised),
            *(key_of(pieces[0]), ord(pieces[0][0]), len(pieces)),
        )


def unstressed(word: str) -> str:
    """Without acute accents, which clitics bring to a Spanish or Greek host."""
    if word.isascii():
        return word
    return normalize("NFC", normalize("NFD", word).replace("\u0301", ""))


def as_rows(facts: list[tuple[int, ...]]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    """The facts of some readings, and their places, as a Linear takes them."""
    return np.array(facts, np.uint32).T.copy(), np.arange(len(facts), dtype=np.int64)


class Inventory:
    """The clitics that follow a host. Those before it are these, with every string reversed."""

    def __init__(self, pieces: Mapping[str, Sequence[str]], drops_stress: bool) -> None:
        """`pieces` has the words of each piece. A piece is an ending, a tab, and any letter that
        it took from its host: "-lo\\t" is "lo", and the Wolof "oo\\tu" is "a".
        """
        self._pieces, self._drops_stress = pieces, drops_stress
        self._by_ending: dict[str, list[tuple[str, str]]] = {}
        for piece in pieces:
            ending, _, taken = piece.partition("\t")
            self._by_ending.setdefault(ending, []).append((piece, taken))
        self.endings = tuple(self._by_ending)
        self._lengths = sorted(set(map(len, self.endings)) - {0})

    def readings(
        self, token: str, class_of: ClassOf, later: tuple[str, ...] = ()
    ) -> Iterator[Division]:
        for length in self._lengths:
            if not _SHORTEST_STEM + length <= len(token) <= _LONGEST_TOKEN:
                break
            for piece, taken in self._by_ending.get(token[-length:], ()):
                stem, pieces = token[:-length], (piece, *later)
                if stem[-1].isalpha() or not stem[-1].isascii():
                    host_class = class_of(host := stem + taken)
                    if self._drops_stress and not host_class and not stem.isascii():
                        host_class = class_of(host := unstressed(stem) + taken)
                    yield Division(stem, host, host_class, pieces)
                if not taken and len(pieces) < _MOST_CLITICS:
                    yield from self.readings(stem, class_of, pieces)

    def words_of(self, reading: Division) -> list[str]:
        return [reading.host, *(word for piece in reading.pieces for word in self._pieces[piece])]


class Clitics:
    def __init__(self, part: Part, class_of: ClassOf) -> None:
        drops_stress = bool(part.description.get("drops_stress"))
        self._inventory = Inventory(words_in(part, "pieces"), drops_stress)
        self._linear, self._class_of = Linear(part, len(FACTS), range(1)), class_of

    def splits(self, forms: Sequence[str], tokens: Sequence[str]) -> dict[int, list[str]]:
        """By place, the words of the folded `forms` that have a reading likelier than not."""
        inventory, endings = self._inventory, self._inventory.endings
        found = [
            (at, reading)
            for at, form in enumerate(forms)
            if form.endswith(endings)
            for reading in inventory.readings(form, self._class_of)
        ]
        if not found:
            return {}
        facts = [reading.facts(tokens[at][0].isupper()) for at, reading in found]
        scores = self._linear.scores(*as_rows(facts))
        ranked = scores.argsort(kind="stable")[np.count_nonzero(scores <= 0) :]  # the best last
        return {at: inventory.words_of(reading) for at, reading in map(found.__getitem__, ranked)}
