"""What the two tokenizers share: the user's kept strings and abbreviations, and very long words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from unicodedata import normalize

from wordclass.text.chunks import LONGEST_CHUNK
from wordclass.text.sentences import Closing
from wordclass.text.shapes import Shape

# Where a kept string may start: a word, or any other single character.
_ATOM = r"[\w\u0300-\u036f]+|\S"


class Continuation(str):
    """A token that is the later part of a multiword token."""

    __slots__ = ()


def _spellings(strings: Iterable[str]) -> set[str]:
    return {form for s in strings for form in (s, normalize("NFC", s), normalize("NFD", s))}


class Rules(ABC):
    """Gives any chunk its shape. A subclass knows a language's tokens and sentences."""

    def __init__(self, keep: Iterable[str], abbreviations: Iterable[str]) -> None:
        stopped = _spellings(word.removesuffix(".") + "." for word in abbreviations)
        self._abbreviations = stopped | {word[0].upper() + word[1:] for word in stopped}
        self._kept = _spellings(keep) | self._abbreviations
        self._kept_lengths = _lengths_by_first_atom(self._kept)
        self._phrase_lengths = _lengths_by_first_atom(s for s in self._kept if " " in s)
        self.longest_kept = max(map(len, self._kept), default=0)

    @abstractmethod
    def tokens(self, chunk: str) -> list[str]:
        """The chunk in pieces, with nothing left out."""

    @abstractmethod
    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        """A chunk's opening, its closing, and the place of an abbreviation's last stop or 0."""

    def cuts(self, text: str) -> list[int]:
        """Where a sentence may end with no space after it."""
        return []

    def phrases(self, text: str) -> Iterable[tuple[int, int]]:
        """The ranges of the kept strings that have spaces in them."""
        return self._find(text, self._phrase_lengths) if self._phrase_lengths else ()

    def shape(self, chunk: str) -> Shape:
        # What a chunk has past its limit is the rest of one word, which the rules need not read.
        head = chunk[: LONGEST_CHUNK + 1]
        tokens = self._tokens_around_kept(head) if self._kept else self.tokens(head)
        opening, closing, stop = self.edges(tokens)
        if tokens[-1] in self._abbreviations:
            closing, stop = Closing.ABBREVIATION, 0
        elif tokens[-1] in self._kept:
            closing, stop = Closing.NONE, 0
        if len(chunk) > len(head):
            closing, stop = Closing.NONE, 0
        cuts = [len(chunk) - end for end in accumulate(map(len, tokens[:-1]))]
        joins = [at for at, t in zip(cuts, tokens[1:], strict=True) if type(t) is Continuation]
        return opening, closing, tuple(cuts), tuple(joins), stop

    def _tokens_around_kept(self, chunk: str) -> list[str]:
        edges = [edge for found in self._find(chunk, self._kept_lengths) for edge in found]
        tokens = []
        for number, (start, end) in enumerate(pairwise([0, *edges, len(chunk)])):
            if start < end:
                tokens += [chunk[start:end]] if number % 2 else self.tokens(chunk[start:end])
        return tokens

    def _find(self, text: str, lengths: dict[str, list[int]]) -> Iterator[tuple[int, int]]:
        """The longest kept strings, from the left, that neither start nor end inside a word."""
        done = 0
        for atom in re.finditer(_ATOM, text):
            if atom[0] in lengths and (start := atom.start()) >= done:
                for end in (start + length for length in lengths[atom[0]]):
                    if end <= len(text) and text[start:end] in self._kept and _ends_word(text, end):
                        yield start, end
                        done = end
                        break


def _lengths_by_first_atom(strings: Iterable[str]) -> dict[str, list[int]]:
    lengths: dict[str, set[int]] = {}
    for string in strings:
        lengths.setdefault(re.findall(_ATOM, string)[0], set()).add(len(string))
    return {atom: sorted(found, reverse=True) for atom, found in lengths.items()}


def _ends_word(text: str, end: int) -> bool:
    pair = text[end - 1 : end + 1]
    return len(pair) < 2 or len(re.findall(_ATOM, pair)) == 2 or pair[1].isspace()
