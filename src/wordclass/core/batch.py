"""What the pipeline hands on: many sentences in flat arrays, which `Sentence` views."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, Protocol

from wordclass.core.columns import Alternative, Coded
from wordclass.core.spans import Spans
from wordclass.core.strings import take


class Predicting(Protocol):
    """The model behind a batch, which works out the rest only when it is asked."""

    columns: tuple[str, ...]
    replaces: tuple[str, ...]  # those that take the place of a corpus's own
    by_label: dict[str, tuple[str | None, ...]]  # each label's tag, in the columns that it settles

    def column(self, name: str, batch: Batch) -> Coded: ...
    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]: ...


class Batch:
    predictor: Predicting | None = None  # None until it is tagged
    labels = b""  # uint16 [words]: numbers among the model's labels
    confidences = b""  # float32 [words]

    def __init__(self, bounds: array[int], words: Coded, spans: Spans | None = None) -> None:
        self.bounds = bounds  # int64 [sentences + 1]: sentence j has words bounds[j]:bounds[j + 1]
        self.words = words  # its table is a vocabulary's Strings, and its numbers are uint32
        self.spans = spans  # where the words came from raw text
        self.coded: dict[str, Coded] = {}  # the columns that have been read
        self.listed: dict[str, list[Any]] = {}  # those that Tokens have read, as whole lists

    @classmethod
    def of_text(cls, words: Coded, spans: Spans) -> Batch:
        return cls(array("q", spans.bounds.tobytes()), words, spans)

    def column(self, name: str) -> Coded | None:
        """None for a column that it lacks."""
        if name not in self.coded and self.predictor and name in self.predictor.columns:
            self.coded[name] = self.predictor.column(name, self)
        return self.coded.get(name)

    def values(self, name: str) -> list[Any]:
        """Each word's value in a column, or with "word" the word itself."""
        if name not in self.listed:
            coded, count = self.words if name == "word" else self.column(name), self.bounds[-1]
            self.listed[name] = take(*coded, 0, count) if coded else [None] * count
        return self.listed[name]

    def words_of(self, sentence: int, beyond: int | None = None) -> list[str]:
        """Those of one sentence, or of the sentences `sentence:beyond`."""
        last = self.bounds[sentence + 1 if beyond is None else beyond]
        return take(*self.words, self.bounds[sentence], last)


def bounds_of(lengths: Iterable[int]) -> array[int]:
    """Those of sentences with these numbers of words."""
    return array("q", accumulate(lengths, initial=0))
