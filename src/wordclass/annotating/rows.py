"""What the network over the sentence knows of a word with its label: one row for each such pair."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.annotating import recurrence
from wordclass.annotating.pairs import LONGEST_PIECE, Labelled
from wordclass.core.strings import Buffer, Strings
from wordclass.core.vocabulary import BYTES, PAIRS_SHARE, RowCache, aligned_rows
from wordclass.models import scheme
from wordclass.models.file import LARGEST_WEIGHT, Model
from wordclass.models.parts import Part, damaged
from wordclass.tagging.projection import Projection

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Keys = NDArray[np.uint64]

_CROSSED = [scheme.WORD, scheme.SUFFIX, scheme.SUFFIX + 1, scheme.SUFFIX + 2]
LABEL_KEYS = 2  # a pair's last keys are its label's alone
KEYS_WITH_LABEL = len(_CROSSED) + LABEL_KEYS


def pair_keys(words: list[str], labels: Keys) -> tuple[Keys, Keys]:
    """What the network sees [pairs, keys], the word's first; and what names each pair.

    `labels` has their keys.
    """
    found = scheme.keys_of(words, np.empty(len(words), np.int32))
    own = np.frombuffer(found, np.uint64).reshape(len(words), len(scheme.NAMES))
    seen = np.hstack([own[:, scheme.WORD :], own[:, _CROSSED] * labels[:, :1], labels])
    return seen, own[:, scheme.WORD] * labels[:, 1]


def within(part: Part, name: str, dtype: Any, limit: float, *shape: int | None) -> NDArray[Any]:
    array = part.array(name, dtype, *shape)
    if not (array.size and -limit <= array.min() and array.max() <= limit):
        raise damaged(f"the array {name} has a number out of range")
    return array


def sorted_keys(part: Part, name: str) -> Keys:
    keys = part.array(name, np.uint64, None)
    if not len(keys) or keys[0] or (keys[1:] <= keys[:-1]).any():
        raise damaged(f"the array {name} is out of order")
    return keys


class PairRows(RowCache):
    def __init__(self, owner: Rows, strings: Strings) -> None:
        self._owner, self.grouping = owner, owner.grouping()
        super().__init__(strings, int(BYTES * PAIRS_SHARE) // (2 * owner.size))

    def allocate(self, count: int) -> None:
        self.rows = aligned_rows(count, self._owner.size, np.int16)
        self.groups = np.empty(count, np.uint32)

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        owner, own = self._owner, slice(first, first + len(words))
        numbers = np.frombuffer(labels, np.uint16)
        seen, names = pair_keys(words, owner.label_keys.take(numbers, 0))
        if self.grouping:
            self.groups[own], more = self.grouping.of(words, numbers, names)
            seen = seen if more is None else np.concatenate([more, seen], 1)
        owner.projection.fill(seen, self.rows[own])


class Rows:
    """`grouping` makes, for each cache, what gives its pairs a number to keep, and more keys."""

    def __init__(
        self,
        part: Part,
        label_keys: Keys,
        units: int,
        engine: str,
        model: Model | None = None,  # whose word vectors the part may read
        grouping: Callable[[], Any] = lambda: None,
    ) -> None:
        if units > recurrence.MOST_UNITS:
            raise damaged("its network over the sentence is too wide")
        self.label_keys, self.grouping = label_keys, grouping
        self.size = recurrence.BLOCKS * units
        keys = sorted_keys(part, "table.keys")
        values = within(part, "table.values", np.int8, 127, len(keys), None)
        tables = [(keys, values, within(part, "table.scales", np.float32, 1e6, len(keys)))]
        if part.description.get("vectors") and model and "vectors" in model.layout.tables:
            own = (model.arrays[f"vectors.{name}"] for name in ("keys", "values", "scales"))
            tables.append((next(own), next(own), next(own)))
        layers, inputs = [], sum(table[1].shape[1] for table in tables)
        for name in ["encoder"] * ("encoder.weights" in part.arrays) + ["rows"]:
            size = self.size if name == "rows" else None
            weights = within(part, f"{name}.weights", np.int8, LARGEST_WEIGHT, size, inputs)
            scales = within(part, f"{name}.scales", np.float32, 1e6, inputs := len(weights))
            layers.append((weights, scales, within(part, f"{name}.bias", np.float32, 1e6, inputs)))
        self.projection = Projection(
            engine, tables, layers, recurrence.ONE, recurrence.LARGEST_ENTRY
        )

    def _cache(self, strings: Strings) -> PairRows:
        return PairRows(self, strings)

    def jobs(self, words: Labelled) -> Iterator[tuple[PairRows, Buffer, Buffer]]:
        """The cache, each word's row in it, and the sentences' bounds. Each holds till the next."""
        cache = words.vocabulary[self._cache]
        for _, ids, labels, bounds in words.jobs(max(cache.capacity - LONGEST_PIECE, 1)):
            yield cache, cache.rows_of(ids, labels), bounds
