"""A corpus's cells as a batch. A column becomes tags, and a sentence notes, when first read."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import numpy as np

from wordclass.core.batch import Batch, Multiword, Provenance, bounds_of
from wordclass.core.bio import OUTSIDE, as_bio, respelt
from wordclass.core.columns import SPAN_COLUMNS, Coded, Tags
from wordclass.core.stretches import any_in
from wordclass.core.threads import batches
from wordclass.formats.notes import NO_LEMMA, NO_VALUE, UNLABELLED, Notes
from wordclass.formats.streams import Input

_NO_TAG = NO_VALUE | {"", UNLABELLED}
_NO_LEMMA = _NO_TAG.union(NO_LEMMA)
_WORDS_AT_ONCE = 12_000


class Corpus(Provenance):
    """`cells` gives those of a role, with a list as their table, or None if the file lacks it."""

    in_capitals = False  # whether its one tag a word is put so
    has_na = True  # whether "NA" is an XPOS, as it is in some tag sets

    def __init__(
        self,
        bounds: array[int],
        cells: Callable[[str], Coded | None],
        notes: Callable[[int], Notes | None],
        declared: dict[int, str],
        has_one_tag: bool = False,
    ) -> None:
        super().__init__()
        self.one_tag = "xpos" if has_one_tag else None  # the column that the role "tag" fills
        self._bounds, self.cells, self._notes = bounds, cells, notes
        self.declared = declared  # by sentence, the documents that the file says it opens
        self.omits_outside: set[str] = set()  # the spans whose file labels only the words inside
        self.find_multiwords: Callable[[], list[Multiword]] = list
        self.words = cells("word") or Coded([], b"")

    def batch(self) -> Batch:
        (batch := Batch(self._bounds, self.words)).provenance = self
        return batch

    def first_notes(self) -> Notes:
        """Those of the first sentence, to be changed."""
        self.sources[0] = notes = self.source(0) or Notes()
        return notes

    def openings(self) -> Container[int]:
        return self.declared

    def multiwords(self) -> list[Multiword]:
        return self.find_multiwords()

    def noted(self) -> Iterable[int]:
        return range(len(self._bounds) - 1)

    def source(self, number: int) -> Notes | None:
        if number not in self.sources:
            if notes := self._notes(number) or (self.one_tag and Notes()):
                notes.one_tag = self.one_tag
            self.sources.setdefault(number, notes)
        return self.sources[number]  # type: ignore[no-any-return]

    def column(self, name: str) -> Coded | None:
        """In FEATS, "_" is a value, in a sentence that has any other."""
        if not (cells := self.cells("tag" if name == self.one_tag else name)):
            return None
        if name == "lemma":
            return self._lemmas(cells)
        if name in SPAN_COLUMNS:
            return self._spans(name, cells)
        missing = _NO_TAG - {"NA"} if name == "xpos" and self.has_na else _NO_TAG
        tags = [None if cell in missing else cell for cell in cells.table]
        if name == self.one_tag and self.in_capitals:
            tags = [tag and tag.upper() for tag in tags]
        column = Coded(tags, cells.numbers)
        if name == "feats" and None in tags:
            lacks = column.missing()
            places = np.flatnonzero(lacks & self._in_sentences_with(~lacks))
            column = column.changed(places, Coded([UNLABELLED], np.zeros(len(places), np.uint32)))
        return column if any(tags) else None

    def _spans(self, name: str, cells: Coded) -> Coded | None:
        """In BIO, whatever the file's scheme. A sentence without any label has none."""
        table = [*map(respelt, cells.table)]
        if not any(table):
            return None
        if {OUTSIDE, OUTSIDE.lower()}.isdisjoint(table):
            self.omits_outside.add(name)
        labels = Coded(table, cells.numbers).values()
        lists = (labels[first:last] for first, last in pairwise(self._bounds))
        return self._joined(as_bio(own) if any(own) else None for own in lists)

    def implied(self, name: str) -> Coded | None:
        if name != "chunk" or not hasattr(self.source(0), "implied"):
            return None
        return self._joined(self.source(at).implied(name) for at in self.noted())  # type: ignore[union-attr]

    def _joined(self, lists: Iterable[Tags | None]) -> Coded | None:
        sizes = (last - first for first, last in pairwise(self._bounds))
        labels = [
            one for own, size in zip(lists, sizes, strict=True) for one in own or [None] * size
        ]
        return Coded.of(labels).compact() if any(labels) else None

    def _in_sentences_with(self, holds: np.ndarray) -> np.ndarray:
        """[words], from [words]."""
        bounds = np.frombuffer(self._bounds, np.int64)
        return any_in(holds, bounds).repeat(np.diff(bounds))

    def _lemmas(self, cells: Coded) -> Coded | None:
        if not (doubtful := _NO_LEMMA.intersection(cells.table)):
            return cells
        if {"", UNLABELLED}.issuperset(cells.table):
            return None
        is_filled = self._in_sentences_with(~cells.among({"", UNLABELLED}))
        places = np.flatnonzero(cells.among(doubtful) & is_filled)
        own = map(_lemma, self.words.at(places).values(), cells.at(places).values())
        lemmas = Coded([None if cell in doubtful else cell for cell in cells.table], cells.numbers)
        return lemmas.changed(places, Coded.of([*own]).compact())


def _lemma(word: str, cell: str) -> str | None:
    """Words such as "_", "NA" and "nulls" do have lemmas that look like no value."""
    is_own = cell in NO_VALUE and (cell in word + word.lower() or cell.lower() == word.lower())
    return word if word == UNLABELLED else cell if is_own else None


class Parsed(NamedTuple):
    """One sentence, from a reader that goes through them one by one."""

    words: list[str]
    cells: dict[str, list[str]]  # by role
    notes: Notes | None = None
    line: int = 0  # that it starts in


def corpus_of(sentences: list[Parsed]) -> Corpus:
    def cells(role: str) -> Coded | None:
        if role != "word" and not any(role in own.cells for own in sentences):
            return None
        lists = (own.cells.get(role) or [""] * len(own.words) for own in sentences)
        flat = chain.from_iterable((own.words for own in sentences) if role == "word" else lists)
        return Coded.of([*flat]).compact()

    notes = [own.notes for own in sentences]
    declared = {n: own.document for n, own in enumerate(notes) if own and own.document is not None}
    bounds = bounds_of(len(own.words) for own in sentences)
    corpus = Corpus(bounds, cells, notes.__getitem__, declared, "tag" in sentences[0].cells)
    if sentences[0].line:
        corpus.lines = np.repeat([own.line for own in sentences], np.diff(bounds))
    return corpus


def collected(source: Input, sentences: Iterator[Parsed]) -> Iterator[Corpus]:
    for burst in source.bursts(sentences):
        for some in batches(burst, _WORDS_AT_ONCE, lambda own: len(own.words)):
            for _, alike in groupby(some, lambda own: "tag" in own.cells):
                yield corpus_of([*alike])
