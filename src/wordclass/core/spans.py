"""Where a batch's words stand in their raw text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

# What a model may name as the maker of its spans: rules, or the splitter that it holds.
TOKENIZERS, LEARNT = ("english", "generic"), "learnt"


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


class Spans(NamedTuple):
    """Raw text, split into whole sentences. No sentence is empty.

    A token is a slice of the text, and has one word or several. A word is a slice too, as "n't"
    is, unless it is respelt, as "de" and "le" are in "du". Then its range is its token's.
    """

    text: str
    starts: NDArray[np.int64]  # [words]: word i stands at text[starts[i]:ends[i]]
    ends: NDArray[np.int64]  # [words]
    continues_word: NDArray[np.bool_]  # [words]: a multiword token's later part
    bounds: NDArray[np.int64]  # [sentences + 1]: sentence j has words bounds[j]:bounds[j + 1]
    opens_paragraph: NDArray[np.bool_]  # [sentences]
    respelt: NDArray[np.bool_] | None = None  # [words]
    goes_on: bool = False  # in part of a text, whether the next token touches our last
    wraps_after: NDArray[np.bool_] | None = None  # [words]: the line break after it is no space
    first_line: int = 1  # that the text starts in; 0 if that is not known
    # [3, words]: where the text was drawn out of mark-up, each one's start, end and line in that
    in_source: NDArray[np.int64] | None = None

    def offsets(self, words: slice, origins: int | NDArray[np.int64]) -> NDArray[np.int64]:
        """[2, words]: their starts and ends in their documents, which begin at `origins`."""
        if self.in_source is not None:
            return self.in_source[:2, words]
        return np.stack([self.starts[words], self.ends[words]]) - origins

    def touching(self, first: int, last: int) -> NDArray[np.bool_]:
        """[last - first - 1]: whether each of those words but the last touches the next."""
        touches = self.ends[first:last][:-1] >= self.starts[first:last][1:]
        return touches if self.wraps_after is None else touches | self.wraps_after[first:last][:-1]

    def is_touched(self, sentence: int) -> bool:
        """Whether it starts just where the sentence before it ends."""
        if (first := self.bounds[sentence]) == len(self.starts):
            return self.goes_on
        touches = self.ends[first - 1] == self.starts[first]
        return bool(touches and not self.opens_paragraph[sentence])

    def spacing(self, sentence: int) -> Spacing:
        first, last = self.bounds[sentence : sentence + 2].tolist()
        starts, ends = self.starts[first:last], self.ends[first:last]
        touches = [*self.touching(first, last).tolist(), self.is_touched(sentence + 1)]
        continues, forms = self.continues_word[first:last].tolist(), {}
        respelt = [] if self.respelt is None else self.respelt[first:last].nonzero()[0].tolist()
        for place in respelt:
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
        return Spans(
            self.text[start:end],
            self.starts[first:last] - start,
            self.ends[first:last] - start,
            self.continues_word[first:last],
            self.bounds[sentence : beyond + 1] - first,
            self.opens_paragraph[sentence:beyond],
            None if self.respelt is None else self.respelt[first:last],
            self.is_touched(beyond),
            None if self.wraps_after is None else self.wraps_after[first:last],
            0 if start else self.first_line,
            None if self.in_source is None else self.in_source[:, first:last],
        )
