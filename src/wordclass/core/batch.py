"""What the pipeline hands on: many sentences in flat arrays, which `Sentence` views."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Container, Iterable, Mapping
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from wordclass.core.columns import SPAN_COLUMNS, Alternative, Coded
from wordclass.core.spans import Spans
from wordclass.core.strings import take

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Predicting(Protocol):
    """The model behind a batch, which works out the rest only when it is asked."""

    columns: tuple[str, ...]
    replaces: tuple[str, ...]  # those that take the place of a corpus's own
    by_label: dict[str, tuple[str | None, ...]]  # each label's tag, in the columns that it settles

    def column(self, name: str, batch: Batch) -> Coded: ...
    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]: ...


class Source(Protocol):
    """What a reader keeps of a sentence so that writing it loses nothing. It must pickle."""

    @property
    def comments(self) -> list[str]: ...


class Multiword(NamedTuple):
    """A token of several words, such as "du"."""

    first: int
    last: int  # the word after it
    form: str


class Provenance:
    """Where a batch's sentences were read, and what their file has beside the words."""

    lines: NDArray[np.int64] | None = None  # [words], in a corpus that is already split

    def __init__(self, document: str | None = None, file: str | None = None) -> None:
        self.file = file  # its name, where several are read
        self.sources: dict[int, Any] = {}  # by sentence
        self.attributes: dict[int, dict[str, Any]] = {}  # of documents, by first sentence
        self.name_documents({0: document})

    def name_documents(self, names: Mapping[int, str | None]) -> None:
        """By the first sentence of each, in order."""
        self.firsts, self._names = list(names), list(names.values())

    def document(self, number: int) -> str | None:
        return self._names[bisect_right(self.firsts, number) - 1]

    def source(self, number: int) -> Source | None:
        return self.sources.get(number)

    def noted(self) -> Iterable[int]:
        """In order, the sentences that may have a source or open a document."""
        return sorted({*self.sources, *self.firsts})

    def column(self, name: str) -> Coded | None:
        return None

    def openings(self) -> Container[int]:
        """The sentences that open a document, even one with the last one's name."""
        return self.attributes

    def multiwords(self) -> list[Multiword]:
        """Those of a corpus that is already split."""
        return []

    def implied(self, name: str) -> Coded | None:
        """Spans that its trees define."""
        return None


class Batch:
    provenance = Provenance()
    predictor: Predicting | None = None  # None until it is tagged
    labels = b""  # uint16 [words]: numbers among the model's labels
    confidences = b""  # float32 [words]
    # Where each sentence's document starts in the spans' text. With None, words have no offsets.
    origins: int | NDArray[np.int64] | None = 0
    language: str | None = None  # the installed one that tagged its texts
    _earlier: Batch | None = None  # before it was tagged again

    def __init__(self, bounds: array[int], words: Coded, spans: Spans | None = None) -> None:
        self.bounds = bounds  # int64 [sentences + 1]: sentence j has words bounds[j]:bounds[j + 1]
        self.words = words  # from raw text or once tagged, its table is a vocabulary's Strings
        self.spans = spans  # where the words came from raw text
        self.coded: dict[str, Coded | None] = {}  # the columns that have been read
        self._stated: dict[str, Coded | None] = {}
        self.listed: dict[str, list[Any]] = {}  # those that Tokens have read, as whole lists

    @classmethod
    def of_text(cls, words: Coded, spans: Spans) -> Batch:
        return cls(array("q", spans.bounds.tobytes()), words, spans)

    def again(self, words: Coded) -> Batch:
        """The same sentences, to be tagged. They keep the columns that the model does not give."""
        own = Batch(self.bounds, words, self.spans)
        own.provenance, own.origins, own._earlier = self.provenance, self.origins, self
        return own

    def column(self, name: str) -> Coded | None:
        """None for a column that it lacks."""
        if name not in self.coded:
            is_predicted = self.predictor and name in self.predictor.columns
            if name in SPAN_COLUMNS:
                self.coded[name] = self._spans(name)
            elif self.predictor and is_predicted:
                self.coded[name] = self.predictor.column(name, self)
            else:
                self.coded[name] = (self._earlier or self.provenance).column(name)
        return self.coded[name]

    def stated(self, name: str) -> Coded | None:
        """Of a column of spans, those that were asked of the model, or else the corpus's own."""
        if name not in self._stated:
            if self.predictor and name in self.predictor.replaces:
                self._stated[name] = self.predictor.column(name, self)
            elif self._earlier:
                self._stated[name] = self._earlier.stated(name)
            else:
                self._stated[name] = self.provenance.column(name)
        return self._stated[name]

    def _spans(self, name: str) -> Coded | None:
        """A sentence that has none stated gets the model's, or else those of its tree."""
        if (own := self.stated(name)) and not own.missing().any():
            return own
        others: Coded | None
        if self.predictor and name in self.predictor.columns:
            others = self.predictor.column(name, self)
        else:
            others = self._earlier.column(name) if self._earlier else self.provenance.implied(name)
        return own.over(others) if own and others else own or others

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

    def origin(self, sentence: int) -> int | None:
        origins = self.origins
        return origins if origins is None or isinstance(origins, int) else origins.item(sentence)


def bounds_of(lengths: Iterable[int]) -> array[int]:
    """Those of sentences with these numbers of words."""
    return array("q", accumulate(lengths, initial=0))
