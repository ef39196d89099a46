"""A model's part "corrections": what a word gets among the neighbours that it was shown with.

Teaching the network that a common word is otherwise in one sentence would change it in many more.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.columns import Coded
from wordclass.core.strings import Buffer, as_array, unwrapped
from wordclass.models import scheme
from wordclass.models.file import Model
from wordclass.models.parts import damaged
from wordclass.splitting.lexicon import Lexicon

if TYPE_CHECKING:
    from numpy.typing import NDArray

CORRECTIONS_PART = "corrections"
LABEL = "label"  # beside the columns "feats" and "lemma"
FURTHEST = 3  # neighbours on each side
_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def word_keys(words: list[str]) -> NDArray[np.uint64]:
    keys = np.frombuffer(scheme.keys_of(words, np.empty(len(words), np.int32)), np.uint64)
    return keys[scheme.FORM :: len(scheme.NAMES)]


def context_keys(
    keys: NDArray[np.uint64], bounds: NDArray[np.int64], at: NDArray[np.intp], labels: Buffer
) -> Iterator[NDArray[np.uint64]]:
    """For the words `at`: keys of each with its label, if given, and 0, 1, 2 … words a side."""
    sentences = bounds.searchsorted(at, "right")
    starts, ends = bounds[sentences - 1], bounds[sentences]
    found = keys[at] * _FACTOR + (np.frombuffer(labels, np.uint16)[at] if labels else 0)
    for reach in range(1, FURTHEST + 2):
        yield found
        for place in at - reach, at + reach:
            neighbours = keys.take(place, mode="clip") * ((starts <= place) & (place < ends))
            found = (found ^ found >> np.uint64(32)) * _FACTOR + neighbours


class Corrections:
    """The part's description lists, for each column: a word's key, a context's, and the value."""

    def __init__(self, model: Model, lexicon: Lexicon) -> None:
        listed: dict[str, Iterable[str]] = {LABEL: lexicon.tags, "lemma": lexicon.lemmas}
        self._words: dict[str, NDArray[np.uint64]] = {}
        self._values: dict[str, dict[int, Any]] = {}
        self._contexts: dict[str, NDArray[np.uint64]] = {}
        try:
            for column, entries in model.parts[CORRECTIONS_PART].items():
                words = np.array([word for word, _, _ in entries], np.uint64)
                free = np.setdiff1d(words, word_keys([*listed.get(column, ())]))
                self._words[column] = np.union1d(free, np.zeros(1, np.uint64))
                self._values[column] = {context: value for _, context, value in entries}
                self._contexts[column] = np.array(sorted({0, *self._values[column]}), np.uint64)
                if not all(_fits(model, column, value) for _, _, value in entries):
                    raise ValueError
        except (ValueError, TypeError, OverflowError):
            raise damaged("its corrections are unreadable") from None

    def find(
        self, column: str, words: Coded, bounds: Buffer, labels: Buffer = None
    ) -> dict[int, Any]:
        """The corrected values, by the word's place. The widest context counts."""
        if column not in self._values:
            return {}
        table, numbered = words.compact()
        numbers, keys = np.asarray(numbered), word_keys(unwrapped(table))
        at = np.flatnonzero((scheme.rows_of(self._words[column], keys) > 0)[numbers])
        values = self._values[column]
        found: dict[int, Any] = {}
        for contexts in context_keys(keys[numbers], np.frombuffer(bounds, np.int64), at, labels):
            known = scheme.rows_of(self._contexts[column], contexts) > 0
            found |= dict(
                zip(at[known].tolist(), map(values.get, contexts[known].tolist()), strict=True)
            )
        return found


def _fits(model: Model, column: str, value: Any) -> bool:
    if column == LABEL:
        return isinstance(value, int) and 0 <= value < len(model.labels)
    return isinstance(value, str) and value != "" and set(value).isdisjoint("\t\r\n")


def replaced(numbers: bytes, kind: type[np.generic], values: dict[int, Any]) -> bytes:
    array = np.frombuffer(numbers, kind).copy()
    array[list(values)] = list(values.values())
    return array.tobytes()


def corrected(column: Coded, values: dict[int, str]) -> Coded:
    column = column.compact()
    numbers = as_array(column.numbers).astype(np.uint32)
    numbers[list(values)] = range(len(column.table), len(column.table) + len(values))
    return Coded([*column.table, *values.values()], numbers)
