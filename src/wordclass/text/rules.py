"""What the two tokenizers share: the user's kept strings and abbreviations, and very long words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from unicodedata import normalize

from wordclass.text.chunks import LONGEST_CHUNK
from wordclass.text.sentences import Closing
from wordclass.text.shapes import Shape

_LETTER = r"[\w\u0300-\u036f]"
_ATOM = rf"{_LETTER}+|\S"  # where a kept string may start: a word, or any other one character


def spellings(word: str) -> set[str]:
    """The word with its accents as given, composed and decomposed."""
    return {word, normalize("NFC", word), normalize("NFD", word)}


class Continuation(str):
    """A token that is the later part of a multiword token."""

    __slots__ = ()


class _KeptStrings:
    """Finds strings by their first atom, so that ten thousand cost no more than ten."""

    def __init__(self, strings: Iterable[str]) -> None:
        self.strings = set(strings)
        lengths: dict[str, set[int]] = {}
        for string in self.strings:
            lengths.setdefault(re.findall(_ATOM, string)[0], set()).add(len(string))
        self.lengths = {atom: sorted(found, reverse=True) for atom, found in lengths.items()}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest ones, from the left, that neither start nor end inside a word."""
        done = 0
        for atom in re.finditer(_ATOM, text) if self.strings else ():
            if atom[0] in self.lengths and (start := atom.start()) >= done:
                for end in (start + length for length in self.lengths[atom[0]]):
                    whole = end <= len(text) and text[start:end] in self.strings
                    if whole and not re.match(f"{_LETTER}{{2}}", text[end - 1 : end + 1]):
                        yield start, end
                        done = end
                        break


class Rules(ABC):
    """Gives any chunk its shape. A subclass knows a language's tokens and sentences."""

    def __init__(self, keep: Iterable[str], abbreviations: Iterable[str]) -> None:
        stopped = [word.removesuffix(".") + "." for word in abbreviations]
        given = [*keep, *stopped, *(word[0].upper() + word[1:] for word in stopped)]
        self._kept = {spelling for string in given for spelling in spellings(string)}
        self._kept_words = _KeptStrings(string for string in self._kept if " " not in string)
        self.phrases = _KeptStrings(string for string in self._kept if " " in string)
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

    def keeps_any(self, chunk: str) -> bool:
        return " " in chunk or any(self._kept_words.find(chunk))

    def shape(self, chunk: str) -> Shape:
        # What a chunk has past its limit is the rest of one word, which the rules need not read.
        head = chunk[: LONGEST_CHUNK + 1]
        tokens = self.tokens(head)
        if self._kept:
            tokens = self._with_kept(head, tokens)
        opening, closing, stop = self.edges(tokens)
        if len(chunk) > len(head):
            closing, stop = Closing.NONE, 0
        elif tokens[-1] in self._kept and tokens[-1][-1] in ".?!" and tokens[-1].strip(".?!"):
            closing, stop = Closing.ABBREVIATION, 0
        cuts = [len(chunk) - end for end in accumulate(map(len, tokens[:-1]))]
        joins = [at for at, t in zip(cuts, tokens[1:], strict=True) if type(t) is Continuation]
        return opening, closing, tuple(cuts), tuple(joins), stop

    def _with_kept(self, chunk: str, tokens: list[str]) -> list[str]:
        """Joins the tokens of each kept string. One inside a longer token, a URL say, is left."""
        kinds = dict(zip(accumulate(map(len, tokens), initial=0), map(type, tokens), strict=False))
        kinds[len(chunk)] = str  # now each edge has the type of the token that starts there
        ranges = [
            (start, end)
            for start, end in self._kept_words.find(chunk)
            if start in kinds and (end in kinds or not chunk[end - 1].isalnum())
        ]
        for start, end in [*ranges, *self.phrases.find(chunk)]:
            for inside in range(start + 1, end):
                kinds.pop(inside, None)
            kinds.setdefault(start, str)
            kinds.setdefault(end, str)
        return [kinds[start](chunk[start:end]) for start, end in pairwise(sorted(kinds))]
