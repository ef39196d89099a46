"""A pattern at work. A comparison is made once for each distinct value; the rest is arrays."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.stretches import Stretch
from wordclass.core.strings import Memo, as_array
from wordclass.formats.notes import UNLABELLED
from wordclass.search.automaton import Automaton, scan
from wordclass.search.pattern import Condition, ValueTest, parse

if TYPE_CHECKING:
    from numpy.typing import NDArray

_REMEMBERED_BYTES = 8_000_000  # for each column
_BYTES_AN_ENTRY = 150


class _Verdicts(Memo):
    """For each value, a byte for each of a column's comparisons. No value is "_", as in a file."""

    def __init__(self, comparisons: dict[int, ValueTest]) -> None:
        self.numbers, tests = list(comparisons), [own.holds for own in comparisons.values()]
        super().__init__(
            lambda value: bytes([holds(UNLABELLED if value is None else value) for holds in tests]),
            _REMEMBERED_BYTES // (_BYTES_AN_ENTRY + len(tests)),
        )


class Matcher:
    def __init__(self, pattern: str) -> None:
        tree, self.comparisons = parse(pattern)
        self._automaton = Automaton(tree)
        self._verdicts = {
            column: _Verdicts({n: c for n, c in enumerate(self.comparisons) if c.column == column})
            for column in dict.fromkeys(comparison.column for comparison in self.comparisons)
        }
        self.columns = [column for column in self._verdicts if column != "word"]
        self.never_held = set(range(len(self.comparisons)))  # to say why nothing was found

    def _compared(self, stretch: Stretch) -> dict[int, NDArray[np.bool_]]:
        """For each comparison, [words]."""
        found: dict[int, NDArray[np.bool_]] = {}
        for column, verdicts in self._verdicts.items():
            table, numbers = stretch.filled(column).compact()
            places = as_array(numbers)
            rows = np.frombuffer(b"".join(map(verdicts.__getitem__, table)), np.bool_)
            own = rows.reshape(len(table), -1).T.take(places, axis=1)  # [comparisons, words]
            found.update(zip(verdicts.numbers, own, strict=True))
        self.never_held -= {number for number in self.never_held.copy() if found[number].any()}
        return found

    def matches(self, stretch: Stretch) -> tuple[NDArray[np.int64], ...]:
        """Three arrays of [matches]: the sentence, the first word, and the one after the last."""
        automaton, words = self._automaton, stretch.bounds[-1]
        if not words or not automaton.conditions:
            return (np.empty(0, np.int64),) * 3
        compared = self._compared(stretch)

        def truth(condition: Condition) -> NDArray[np.bool_]:
            if isinstance(condition, int):
                return compared[condition]
            parts = map(truth, condition.parts)
            if condition.operator == "!":
                return ~next(parts)
            if condition.operator == "|":
                return reduce(np.logical_or, parts)
            return reduce(np.logical_and, parts, np.ones(words, np.bool_))

        holds = np.array(list(map(truth, automaton.conditions)))  # [conditions, words]
        found = scan(automaton.steps, automaton.entry, holds, stretch.bounds)
        firsts, lasts = np.frombuffer(found, np.int64).reshape(-1, 2).T
        return stretch.bounds.searchsorted(firsts, "right") - 1, firsts, lasts
