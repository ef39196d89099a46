"""The columns that a search reads, and what becomes of a corpus that lacks them."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import call
from typing import TYPE_CHECKING, Protocol, TypeVar

import numpy as np

from wordclass.core.columns import ALL_COLUMNS, COLUMNS, Coded
from wordclass.core.storage import values_of
from wordclass.core.stretches import any_in
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.search.comparisons import ATTRIBUTES, EITHER
from wordclass.search.matcher import Matcher
from wordclass.search.passages import Passage

if TYPE_CHECKING:
    from collections.abc import Callable

    from wordclass.pipeline.stages import Pipeline

R = TypeVar("R")
ENOUGH_TO_TELL = 10_000  # words without a column, to conclude that a corpus has none
_SYNONYMS = {"tag": "pos", "lc": "word%c", "words": "word"}
_SYNONYMS |= {plural: name for name, plural in COLUMNS.items()}


def columns_listed(given: str | Iterable[str]) -> list[str]:
    """Those of a user's list, such as "word%c,pos", each with its %c."""
    if not isinstance(given, Iterable):
        raise ArgumentTypeError(f"columns are a str or a list, not {type(given).__name__}")
    text, listed = given if isinstance(given, str) else ",".join(map(str, given)), {}
    for own in text.lower().replace(" %", "%").replace(",", " ").split() or [""]:
        name = own.removesuffix("%c")
        if name not in (*ATTRIBUTES, *_SYNONYMS):
            raise InputError(f"there is no column {own!r}. Choose from: {', '.join(ATTRIBUTES)}")
        name, *flags = (_SYNONYMS.get(name, name) + own[len(name) :]).split("%")
        listed[heading_of(name)] = name + "%c" * bool(flags)
    return list(listed.values())


def heading_of(column: str) -> str:
    name = column.removesuffix("%c")
    return "xpos" if name == "pos" else name


class Needs:
    """`welcome` columns are read where they come free: from the model, or the corpus itself."""

    def __init__(
        self, matchers: Iterable[Matcher], shown: Sequence[str], welcome: Sequence[str] = ()
    ) -> None:
        self.matchers, self.welcome = list(matchers), welcome
        named = chain(*(own.columns for own in self.matchers), shown)
        self.columns = list(dict.fromkeys(name.removesuffix("%c") for name in named))
        self.columns = [name for name in self.columns if name != "word"]

    def of_model(self, names: Iterable[str], has: Sequence[str]) -> tuple[str, ...]:
        """The model's columns that give these. Of two that may stand in, it need have only one."""
        found: set[str] = set()
        for name in names:
            either = EITHER.get(name, [name])
            found.update([own for own in either if own in has] or either[:1])
        return tuple(name for name in ALL_COLUMNS if name in found)

    def _is_in(self, passage: Passage, name: str, room: int) -> bool:
        if name != "universal":
            return not passage.column(name).missing()[:room].all()
        # Some tag sets have ADV or DET among their own.
        tests = (own for one in self.matchers for own in one.comparisons if own.column == name)
        tags = list(filter(None, passage.column("xpos").table))
        return self._is_in(passage, "upos", room) or all(any(map(t.holds, tags)) for t in tests)

    def lacking(self, passages: Iterator[Passage]) -> tuple[list[str], list[Passage]]:
        """The columns that the first words all lack, and the passages that were taken to tell."""
        missing, taken, room = self.columns, [], ENOUGH_TO_TELL
        while missing and room > 0 and (passage := next(passages, None)):
            missing = [name for name in missing if not self._is_in(passage, name, room)]
            taken.append(passage)
            room -= passage.size
        missing = ["upos" if name == "universal" else name for name in missing]
        return list(dict.fromkeys(missing)) * (room < ENOUGH_TO_TELL), taken


class Searched(Protocol):
    """Files, or a program's sentences."""

    def through(self, needs: Needs, work: Callable[[Passage], R]) -> Iterator[R]: ...


def columns_in(passages: list[Passage]) -> list[str]:
    missing, _ = Needs((), [*COLUMNS]).lacking(iter(passages))
    return [name for name in COLUMNS if name not in missing]


class Supplier:
    """Gives a model's values to the sentences that lack a column which others have."""

    def __init__(self, pipeline: Callable[[], Pipeline], names: Iterable[str]) -> None:
        self._pipeline, self._told = pipeline, set[str]()
        self._names = [name for name in names if name in COLUMNS or name in EITHER]

    def complete(self, passage: Passage) -> None:
        for name in (own for own in self._names if None in passage.column(own).table):
            held = ~passage.column(name).missing()
            if name == "feats":  # a tagged sentence may well have none
                held = held | ~passage.column("pos").missing()
            sizes = np.diff(passage.bounds)
            if (lacks := ~any_in(held, passage.bounds) & (sizes > 0)).any():
                self._supply(passage, name, lacks.nonzero()[0].tolist(), lacks.repeat(sizes))

    def _supply(self, passage: Passage, name: str, numbers: list[int], words: np.ndarray) -> None:
        pipeline = self._pipeline()
        has = pipeline.predictor.columns if pipeline.predictor else ()
        if not (column := next((own for own in EITHER.get(name, [name]) if own in has), None)):
            return
        jobs = pipeline.only((column,)).jobs(map(passage.stretch.sentence, numbers))
        tagged = chain.from_iterable(map(call, jobs))
        values = [one for own in tagged for one in values_of(own, column) or [None] * len(own)]
        table, places = passage.column(name)
        passage.columns[name] = Coded(list(table), places).changed(
            words.nonzero()[0], Coded.of(values).compact()
        )
        if column not in self._told:
            self._told.add(column)
            warnings.warn(f"some sentences have no {column}, so the model's is used", stacklevel=1)
