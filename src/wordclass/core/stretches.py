"""Many sentences as flat columns: part of a batch as it is, or sentences from anywhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.spans import Spacing
from wordclass.core.storage import (
    confidences_of,
    offsets_of,
    spacing_of,
    stated,
    values_of,
    view_of,
)
from wordclass.core.strings import as_array
from wordclass.core.threads import batches
from wordclass.core.views import Sentence

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Mask = NDArray[np.bool_]

_SHORTEST_RUN = 200  # words; for fewer, a batch's arrays cost more than they save
_WORDS_AT_ONCE = 30_000


class Spacings(NamedTuple):
    """`Spacing`, for many sentences."""

    is_known: Mask  # [sentences]
    opens_paragraph: Mask  # [sentences]
    touches_next: Mask  # [words]
    continues_word: Mask  # [words]
    forms: list[str]  # [multiword tokens], as they are written
    has_respelt: bool  # whether the words of any do not spell it


class Stretch:
    def __init__(self, sentences: list[Sentence]) -> None:
        self.sentences = sentences
        self.bounds = np.fromiter(accumulate(map(len, sentences), initial=0), np.int64)
        self._columns: dict[str, Coded | None] = {}

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def sentence(self, number: int) -> Sentence:
        return self.sentences[number]

    def noted(self) -> Sequence[int]:
        """The sentences that may have notes, or open a document. The first is one of them."""
        return range(len(self))

    def documents(self) -> list[tuple[str | None, int]]:
        """Each one's name, and how many of the sentences are its own."""
        return [(name, len([*own])) for name, own in groupby(s.document for s in self.sentences)]

    def column(self, name: str) -> Coded | None:
        """Also that of "word". A sentence that lacks it has None for each word."""
        if name not in self._columns:
            lists = [values_of(sentence, name) for sentence in self.sentences]
            self._columns[name] = self._joined(lists) if any(lists) or name == "word" else None
        return self._columns[name]

    def stated(self, name: str) -> Coded | None:
        """Of a column of spans, what `Batch.stated` has."""
        lists = [stated(sentence, name) for sentence in self.sentences]
        return self._joined(lists) if any(lists) else None

    def _joined(self, lists: list[list[Any] | None]) -> Coded:
        filled = (own or [None] * len(s) for own, s in zip(lists, self.sentences, strict=True))
        return Coded.of([*chain.from_iterable(filled)])

    def filled(self, name: str | None) -> Coded:
        """With None for each word, if there is no such column."""
        return (name and self.column(name)) or Coded([None], np.zeros(self.bounds[-1], np.uint16))

    def values(self, name: str) -> list[Any]:
        return self.filled(name).values()

    def held(self, name: str) -> Mask:
        """[sentences]: whether any of its words has a value in the column."""
        coded = self.column(name)
        return any_in(~coded.missing(), self.bounds) if coded else np.zeros(len(self), np.bool_)

    def confidences(self) -> NDArray[np.float32]:
        """[words], with NaN where no model tagged it."""
        lists = (confidences_of(own) or [None] * len(own) for own in self.sentences)
        return np.array([*chain.from_iterable(lists)], np.float32)

    def offsets(self) -> NDArray[np.int64]:
        """[2, words]: where each starts and ends in its document, or -1."""
        return np.hstack([np.empty((2, 0), np.int64), *map(offsets_of, self.sentences)])

    def spacings(self) -> Spacings:
        found, forms = list(map(spacing_of, self.sentences)), []
        filled = [s or Spacing.apart(len(at)) for s, at in zip(found, self.sentences, strict=True)]
        for spacing, sentence in zip(filled, self.sentences, strict=True):
            if any(spacing.continues_word):
                forms += [form for form, own, _ in spacing.tokens(sentence.words) if len(own) > 1]
        return Spacings(
            np.fromiter(map(bool, found), np.bool_),
            np.fromiter((own.opens_paragraph for own in filled), np.bool_),
            np.fromiter(chain.from_iterable(own.touches_next for own in filled), np.bool_),
            np.fromiter(chain.from_iterable(own.continues_word for own in filled), np.bool_),
            forms,
            any(own.forms for own in filled),
        )


class Run(Stretch):
    """The sentences `first:last` of a batch. No word becomes a Python object."""

    def __init__(self, batch: Batch, first: int = 0, last: int | None = None) -> None:
        self.batch, self.first = batch, first
        self.last = len(batch.bounds) - 1 if last is None else last
        self.words = slice(batch.bounds[first], batch.bounds[self.last])
        self.bounds = (
            np.frombuffer(batch.bounds, np.int64)[first : self.last + 1] - self.words.start
        )

    @cached_property
    def sentences(self) -> list[Sentence]:  # type: ignore[override]
        return [view_of(self.batch, number) for number in range(self.first, self.last)]

    def sentence(self, number: int) -> Sentence:
        return view_of(self.batch, self.first + number)

    def _among(self, numbers: Iterable[int]) -> list[int]:
        return [0, *(n - self.first for n in numbers if self.first < n < self.last)]

    def noted(self) -> Sequence[int]:
        return self._among(self.batch.provenance.noted())

    def documents(self) -> list[tuple[str | None, int]]:
        firsts, name_of = self._among(self.batch.provenance.firsts), self.batch.provenance.document
        lasts = [*firsts[1:], len(self)]
        return [(name_of(self.first + a), b - a) for a, b in zip(firsts, lasts, strict=True)]

    def column(self, name: str) -> Coded | None:
        return self._own(self.batch.words if name == "word" else self.batch.column(name))

    def stated(self, name: str) -> Coded | None:
        return self._own(self.batch.stated(name))

    def _own(self, coded: Coded | None) -> Coded | None:
        return coded and Coded(coded.table, as_array(coded.numbers)[self.words])

    def confidences(self) -> NDArray[np.float32]:
        if not self.batch.confidences:
            return np.full(self.bounds[-1], np.nan, np.float32)
        return np.frombuffer(self.batch.confidences, np.float32)[self.words]

    def offsets(self) -> NDArray[np.int64]:
        spans, origins = self.batch.spans, self.batch.origins
        if not spans or origins is None:
            return np.full((2, self.bounds[-1]), -1, np.int64)
        if not isinstance(origins, int):
            origins = origins[self.first : self.last].repeat(np.diff(self.bounds))
        return spans.offsets(self.words, origins)

    def spacings(self) -> Spacings:
        if not (spans := self.batch.spans):
            return super().spacings()
        starts, ends = spans.starts[self.words], spans.ends[self.words]
        opens, continues = spans.opens_paragraph[self.first : self.last], spans.continues_word
        touches = np.append(
            spans.touching(self.words.start, self.words.stop), spans.is_touched(self.last)
        )
        touches[self.bounds[1:-1] - 1] &= ~opens[1:]
        firsts, lasts = multiwords(continues[self.words])
        ranges = zip(starts[firsts].tolist(), ends[lasts - 1].tolist(), strict=True)
        forms = [spans.text[start:end] for start, end in ranges]
        is_known, has_respelt = np.ones(len(self), np.bool_), spans.respelt is not None
        return Spacings(is_known, opens, touches, continues[self.words], forms, has_respelt)


def any_in(holds: Mask, bounds: NDArray[np.int64]) -> Mask:
    """[sentences], from [words]."""
    counts = bounds if holds.all() else np.append(0, holds.cumsum())[bounds]
    return counts[1:] > counts[:-1]


def multiwords(continues: Mask) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each multiword token's first word, and the one after its last."""
    edges = np.flatnonzero(np.append(continues[1:], False) != continues)
    return edges[::2], edges[1::2] + 1


def runs(items: Iterable[Any]) -> Iterator[Any]:
    """A Run in place of each batch, and of a batch's unedited sentences that follow each other."""
    held: list[Sentence] = []

    def taken() -> Sequence[Run | Sentence]:
        own, held[:] = held[:], []
        if not own or not (batch := own[0]._batch):
            return own
        # Each as it was when it came: its maker may have edited it since.
        own = [view_of(batch, one._number) if one._lists or one._whence else one for one in own]
        first, last = own[0]._number, own[-1]._number + 1
        if batch.bounds[last] - batch.bounds[first] < _SHORTEST_RUN:
            return own
        (run := Run(batch, first, last)).sentences = own
        return [run]

    try:
        for item in items:
            is_view = type(item) is Sentence and item._lists is None and item._whence is None
            follows = held and is_view and item._number == held[-1]._number + 1
            if held and not (follows and item._batch is held[0]._batch):
                yield from taken()
            if is_view:
                held.append(item)
                if item._number + 2 == len(item._batch.bounds):  # the next may be long in coming
                    yield from taken()
            else:
                yield Run(item) if isinstance(item, Batch) else item
    except Exception:  # what came before a fault is still owed
        yield from taken()
        raise
    yield from taken()


def stretches(items: Iterable[Batch | Run | Sentence]) -> Iterator[Stretch]:
    for is_run, own in groupby(runs(items), lambda item: isinstance(item, Run)):
        if is_run:
            yield from own
        else:
            yield from map(Stretch, batches(own, _WORDS_AT_ONCE))
