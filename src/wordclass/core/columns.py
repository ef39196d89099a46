"""The named columns that a word can have."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.core.strings import Buffer, Numbering, Strings, as_array, take
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.former import public

if TYPE_CHECKING:
    from numpy.typing import NDArray


class ColumnKind(NamedTuple):
    plural: str  # the name of a Sentence's list
    field: int  # its place in a line of CoNLL-U, from 0
    part: str | None = None  # the part of a model that predicts it, after the network's label
    in_label: bool = False  # whether that label can settle it
    key: str | None = None  # a column of spans shares its field, and is named so there


# By its name, which is also a Token's attribute. This is their order wherever it is free.
REGISTRY = {
    "upos": ColumnKind("upos", 3, in_label=True),
    "xpos": ColumnKind("xpos", 4, in_label=True),
    "feats": ColumnKind("feats", 5, "features", in_label=True),
    "lemma": ColumnKind("lemmas", 2, "lemmas"),
    "chunk": ColumnKind("chunk_labels", 9, "chunks", key="Chunk"),
    "entity": ColumnKind("entity_labels", 9, "entities", key="NER"),
}
ALL_COLUMNS = {name: column.plural for name, column in REGISTRY.items()}
# Outputs have these unasked. They have spans only if those are asked for, or are a corpus's own.
COLUMNS = {name: column.plural for name, column in REGISTRY.items() if not column.key}
SPAN_COLUMNS = {name: str(column.part) for name, column in REGISTRY.items() if column.key}
LABEL_COLUMNS = tuple(name for name, column in REGISTRY.items() if column.in_label)
Tags = list[str | None]
Label = tuple[str | None, str | None, str | None]


def columns_named(given: str | Iterable[str]) -> tuple[str, ...]:
    """The columns in a user's list, in its order."""
    if not isinstance(given, Iterable):
        raise ArgumentTypeError(f"columns must be a str or a list, not {type(given).__name__}")
    listed = given.replace(",", " ").split() if isinstance(given, str) else given
    names = {plural: name for name, plural in (COLUMNS | SPAN_COLUMNS).items()}
    found = tuple(dict.fromkeys(names.get(own := str(name).lower(), own) for name in listed))
    if not found or set(found) - set(REGISTRY):
        raise InputError(f"columns must be some of {','.join(REGISTRY)}, not {given!r}")
    return found


def tag_spellings(labels: Iterable[Label]) -> dict[str, str]:
    """Each UPOS and XPOS tag, under its own spelling and in capitals, for what users type."""
    known = sorted({tag for label in labels for tag in label[:2] if tag})
    return {tag.upper(): tag for tag in known} | {tag: tag for tag in known}


class Coded(NamedTuple):
    """A column of a batch: word i has `table[numbers[i]]`."""

    table: Any  # a tuple or a list of str or None, or else Strings
    numbers: Buffer  # bytes of uint16, or an array of uint16 or uint32

    @classmethod
    def of(cls, values: list[Any]) -> Coded:
        try:
            return cls(table := Strings(), table.add(values))
        except TypeError:  # some are None
            known = {value: number for number, value in enumerate(dict.fromkeys(values))}
            return cls([*known], np.fromiter(map(known.get, values), np.uint32, len(values)))

    def values(self) -> list[Any]:
        count = len(self.numbers) // 2 if isinstance(self.numbers, bytes) else len(self.numbers)
        return take(self.table, self.numbers, 0, count)

    def compact(self) -> Coded:
        """With a table that is short enough to go through. A vocabulary's is not."""
        if not isinstance(self.table, Strings):
            return self
        numbers, used, _ = Numbering().number(self.numbers)
        return Coded([] if used is None else Coded(self.table, used).values(), numbers)

    def at(self, words: NDArray[np.intp]) -> Coded:
        return Coded(self.table, as_array(self.numbers).take(words))

    def mapped(self, function: Callable[[Any], Any]) -> Coded:
        table, numbers = self.compact()
        return Coded(list(map(function, table)), numbers)

    def changed(self, words: NDArray[np.intp], values: Coded) -> Coded:
        """Both tables are lists."""
        numbers = as_array(self.numbers).astype(np.uint32)
        numbers[words] = as_array(values.numbers) + len(self.table)
        return Coded([*self.table, *values.table], numbers)

    def over(self, others: Coded) -> Coded:
        """With the values of `others` where it has none."""
        (table, numbers), places = self.compact(), np.flatnonzero(self.missing())
        theirs = others.at(places).compact()
        own = Coded(theirs.table, as_array(theirs.numbers).astype(np.uint32))
        return Coded(table, numbers).changed(places, own)

    def among(self, values: Container[str | None]) -> NDArray[np.bool_]:
        """[words]"""
        table, numbers = self.compact()
        return np.fromiter(map(values.__contains__, table), np.bool_).take(as_array(numbers))

    def missing(self) -> NDArray[np.bool_]:
        """[words]: whether it is None."""
        is_vocabulary = isinstance(self.table, Strings)
        return as_array(self.numbers) == 0 if is_vocabulary else self.among({None})


@public
class Alternative(NamedTuple):
    """A label that a word could have had, and its probability."""

    upos: str | None
    xpos: str | None
    feats: str | None
    probability: float


def ranked(labels: Sequence[Label], probabilities: list[float], k: int) -> list[Alternative]:
    """The `k` most probable labels, without those that are ruled out."""
    order = sorted(range(len(labels)), key=lambda label: -probabilities[label])[:k]
    return [Alternative(*labels[i], probabilities[i]) for i in order if probabilities[i] > 0]
