"""Words as ranges of code points, so that no word needs a Python object of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.strings import Buffer, code_points, pack

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What a model may name as the maker of its spans: rules, or the splitter that it holds.
TOKENIZERS, LEARNT = ("english", "generic"), "learnt"


class Spellings(NamedTuple):
    """Word i is spelt `codes[starts[i]:ends[i]]`. This is all that a model reads."""

    codes: Buffer  # uint32
    starts: Buffer  # int64 [words]
    ends: Buffer  # int64 [words]

    @classmethod
    def of(cls, words: list[str]) -> Spellings:
        codes, offsets = pack(words)
        edges = memoryview(offsets).cast("q")
        return tuple.__new__(cls, (codes, edges[:-1], edges[1:]))  # without a call's cost


class Spacing(NamedTuple):
    """How a sentence's words stood in their text."""

    touches_next: list[bool]
    continues_word: list[bool]
    opens_paragraph: bool
    forms: dict[int, str] | None = None  # by first word, the tokens that their words do not spell

    @classmethod
    def apart(cls, count: int) -> Spacing:
        return cls([False] * count, [False] * count, False)

    def tokens(self, words: list[str]) -> Iterator[tuple[str, range, bool]]:
        """Each token as it stood, the places of its words, and whether it touches the next."""
        firsts = [at for at, continues in enumerate(self.continues_word) if not continues or not at]
        for first, end in pairwise([*firsts, len(words)]):
            form = (self.forms and self.forms.get(first)) or "".join(words[first:end])
            yield form, range(first, end), self.touches_next[end - 1]


@dataclass(eq=False, repr=False)
class Spans:
    """Raw text, split into whole sentences. No sentence is empty.

    A token is a slice of the text, and has one word or several. A word is a slice too, as "n't"
    is, unless it is respelt, as "de" and "le" are in "du". Then its range is its token's. A
    token's only word is respelt just for the model, as where a line wraps inside it.
    """

    text: str
    codes: NDArray[np.uint32]  # [characters]
    starts: NDArray[np.int64]  # [words]: word i stands at text[starts[i]:ends[i]]
    ends: NDArray[np.int64]  # [words]
    continues_word: NDArray[np.bool_]  # [words]: a multiword token's later part
    bounds: NDArray[np.int64]  # [sentences + 1]: sentence j has words bounds[j]:bounds[j + 1]
    opens_paragraph: NDArray[np.bool_]  # [sentences]
    respelt_places: NDArray[np.int64] | None = None  # [respelt], in order
    respelt_words: Sequence[str] = ()  # [respelt]
    goes_on: bool = False  # in part of a text, whether the next token touches our last

    def respell(self, places: Buffer, words: Sequence[str]) -> None:
        if words:
            self.respelt_places, self.respelt_words = np.asarray(places, np.int64), words

    def joined(self, later: NDArray[np.int64]) -> Spans:
        """With each word at `later` made part of the one before it. None may be respelt yet."""
        return replace(
            self,
            starts=np.delete(self.starts, later),
            ends=np.delete(self.ends, later - 1),
            continues_word=np.delete(self.continues_word, later),
            bounds=self.bounds - later.searchsorted(self.bounds),
        )

    def _respelt(self, first: int, last: int) -> tuple[list[int], Sequence[str]]:
        """Those among the words `first:last`, with their places counted from `first`."""
        if self.respelt_places is None:
            return [], ()
        own = slice(*self.respelt_places.searchsorted([first, last]))
        return (self.respelt_places[own] - first).tolist(), self.respelt_words[own]

    def _unlike_their_slices(self, first: int, last: int) -> list[tuple[int, str]]:
        places, words = self._respelt(first, last)
        if not places:
            return []
        later = [*self.continues_word[first : last + 1].tolist(), False]
        return [own for own in zip(places, words, strict=True) if any(later[own[0] : own[0] + 2])]

    @property
    def spellings(self) -> Spellings:
        """The respelt words follow the text, so that its own ranges hold in these codes too."""
        if (places := self.respelt_places) is None:
            return Spellings(self.codes, self.starts, self.ends)
        edges = np.cumsum([len(self.codes), *map(len, self.respelt_words)])
        starts, ends = self.starts.copy(), self.ends.copy()
        starts[places], ends[places] = edges[:-1], edges[1:]
        more = code_points("".join(self.respelt_words))
        return Spellings(np.concatenate([self.codes, more]), starts, ends)

    def words(self, first: int, last: int) -> list[str]:
        text = self.text
        ranges = zip(self.starts[first:last].tolist(), self.ends[first:last].tolist(), strict=True)
        words = [text[start:end] for start, end in ranges]
        for place, word in self._unlike_their_slices(first, last):
            words[place] = word
        return words

    def _is_touched(self, sentence: int) -> bool:
        """Whether it starts just where the sentence before it ends."""
        if (first := self.bounds[sentence]) == len(self.starts):
            return self.goes_on
        touches = self.ends[first - 1] == self.starts[first]
        return bool(touches and not self.opens_paragraph[sentence])

    def spacing(self, sentence: int) -> Spacing:
        first, last = self.bounds[sentence : sentence + 2].tolist()
        starts, ends = self.starts[first:last], self.ends[first:last]
        touches = [*(ends[:-1] >= starts[1:]).tolist(), self._is_touched(sentence + 1)]
        continues, forms = self.continues_word[first:last].tolist(), {}
        for place, _ in self._unlike_their_slices(first, last):
            form = self.text[starts[place] : ends[place]]
            while continues[place]:
                place -= 1
            forms[place] = form
        return Spacing(touches, continues, bool(self.opens_paragraph[sentence]), forms or None)

    def excerpt(self, sentence: int) -> Spans:
        """One sentence, with offsets that count from its first word."""
        first, last = self.bounds[sentence : sentence + 2]
        return self.part(sentence, sentence + 1, self.starts[first], self.ends[last - 1])

    def part(self, sentence: int, beyond: int, start: int, end: int) -> Spans:
        """The sentences `sentence:beyond`, in `text[start:end]`."""
        first, last = self.bounds[sentence], self.bounds[beyond]
        own = Spans(
            self.text[start:end],
            self.codes[start:end],
            self.starts[first:last] - start,
            self.ends[first:last] - start,
            self.continues_word[first:last],
            self.bounds[sentence : beyond + 1] - first,
            self.opens_paragraph[sentence:beyond],
            goes_on=self._is_touched(beyond),
        )
        own.respell(*self._respelt(first, last))
        return own
