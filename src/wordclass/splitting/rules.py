"""What the tokenizers share: the user's kept strings and abbreviations, and very long words."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple
from unicodedata import normalize

from wordclass.splitting.chunks import LONGEST_CHUNK
from wordclass.splitting.sentences import Closing

# In a pattern: Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words.
UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uff66-\uff9f"


def spellings(word: str) -> set[str]:
    """The word with its accents as given, composed and decomposed."""
    return {word, normalize("NFC", word), normalize("NFD", word)}


class Shape(NamedTuple):
    """What the rules say of a chunk. A place counts back from its end."""

    opening: int  # as sentences.py names them
    closing: int
    cuts: tuple[int, ...]  # the places where its second and later tokens start
    joins: tuple[int, ...]  # those of them that continue a multiword token
    stop: int  # 1 if its last character is a stop that comes off at a sentence's end, as in "etc."


class Continuation(str):
    """A token that is the later part of a multiword token."""

    __slots__ = ()


class _KeptStrings:
    """Finds strings by their first atom, so that ten thousand cost no more than ten."""

    def __init__(self, strings: Iterable[str], letter: str) -> None:
        self.strings = set(strings)
        self._atom = rf"{letter}+|\S"  # where one may start: a word, or any other one character
        self._two_letters = letter + "{2}"
        lengths: dict[str, set[int]] = {}
        for string in self.strings:
            lengths.setdefault(re.findall(self._atom, string)[0], set()).add(len(string))
        self.lengths = {atom: sorted(found, reverse=True) for atom, found in lengths.items()}

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        """The longest ones, from the left, that neither start nor end inside a word."""
        done = 0
        for atom in re.finditer(self._atom, text) if self.strings else ():
            if atom[0] in self.lengths and (start := atom.start()) >= done:
                for end in (start + length for length in self.lengths[atom[0]]):
                    whole = end <= len(text) and text[start:end] in self.strings
                    if whole and not re.match(self._two_letters, text[end - 1 : end + 1]):
                        yield start, end
                        done = end
                        break


class Rules(ABC):
    """Gives any chunk its shape. A subclass knows a language's tokens and sentences."""

    atom_letter = r"[\w\u0300-\u036f]"  # a kept string never starts or ends between two of these
    keeps_stops = False  # whether an abbreviation that only its context shows keeps its stop

    def __init__(self, keep: Iterable[str], abbreviations: Iterable[str]) -> None:
        stopped = [word.removesuffix(".") + "." for word in abbreviations]
        given = [*keep, *stopped, *(word[0].upper() + word[1:] for word in stopped)]
        self.kept = {spelling for string in given for spelling in spellings(string)}
        self._kept_words = _KeptStrings((s for s in self.kept if " " not in s), self.atom_letter)
        self.phrases = _KeptStrings((s for s in self.kept if " " in s), self.atom_letter)
        self.longest_kept = max(map(len, self.kept), default=0)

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

    def patterns(self, chunks: list[str]) -> list[bytes | None]:
        """Chunks with the same pattern have the same shape. None says nothing."""
        return [None] * len(chunks)

    def shapes(self, chunks: list[str]) -> Iterator[Shape]:
        return map(self.shape, chunks)

    def shape(self, chunk: str) -> Shape:
        # What a chunk has past its limit is the rest of one word, which the rules need not read.
        head = chunk[: LONGEST_CHUNK + 1]
        tokens = self.tokens(head)
        if self.kept:
            tokens = self._with_kept(head, tokens)
        opening, closing, stop = self.edges(tokens)
        if len(chunk) > len(head):
            closing, stop = Closing.NONE, 0
        elif tokens[-1] in self.kept and tokens[-1][-1] in ".?!" and tokens[-1].strip(".?!"):
            closing, stop = Closing.ABBREVIATION, 0
        cuts = [len(chunk) - end for end in accumulate(map(len, tokens[:-1]))]
        joins = [at for at, t in zip(cuts, tokens[1:], strict=True) if type(t) is Continuation]
        return Shape(opening, closing, tuple(cuts), tuple(joins), stop)

    def _is_free(self, character: str) -> bool:
        """Whether it is a letter at which a kept string overrules the tokens, as in Japanese."""
        return character.isalpha() and not re.match(self.atom_letter, character)

    def _with_kept(self, chunk: str, tokens: list[str]) -> list[str]:
        """Joins the tokens of each kept string. One inside a longer token, a URL say, is left."""
        kinds = dict(zip(accumulate(map(len, tokens), initial=0), map(type, tokens), strict=False))
        kinds[len(chunk)] = str  # now each edge has the type of the token that starts there
        ranges = [
            (start, end)
            for start, end in self._kept_words.find(chunk)
            if (start in kinds or self._is_free(chunk[start]))
            and (end in kinds or not chunk[end - 1].isalnum() or self._is_free(chunk[end - 1]))
        ]
        for start, end in [*ranges, *self.phrases.find(chunk)]:
            for inside in range(start + 1, end):
                kinds.pop(inside, None)
            kinds.setdefault(start, str)
            kinds.setdefault(end, str)
        return [kinds[start](chunk[start:end]) for start, end in pairwise(sorted(kinds))]
