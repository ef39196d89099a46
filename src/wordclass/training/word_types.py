"""The distinct words of a training run, and their rows in each of the model's tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from wordclass.models import scheme
from wordclass.models.architecture import Layout
from wordclass.models.dictionary import Dictionary
from wordclass.training.privacy import is_public

_MOST_ENTRIES = 2**25  # in a table; past that, the rarest features go
_AT_ONCE = 8192  # words
_INHERITED_COUNT = 20  # what a model already knows is not treated as rare


class Forms:
    """Numbers words from 0 as they are first met."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, sentences: Iterable[Iterable[str]]) -> NDArray[np.int32]:
        numbers = self._numbers
        found = (numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(sentences))
        return np.fromiter(found, np.int32)

    def words(self) -> list[str]:
        return list(self._numbers)

    def recased(self) -> NDArray[np.int32]:
        """[3, words]: the number of each word in lower case, in capitals, and capitalised."""
        words = self.words()
        capitalised = (word[:1].upper() + word[1:] for word in words)
        return self.number([map(str.lower, words), map(str.upper, words), capitalised]).reshape(
            3, -1
        )


def extract_all(words: list[str]) -> scheme.Extracted:
    parts = [scheme.extract(words[i : i + _AT_ONCE]) for i in range(0, len(words), _AT_ONCE)]
    return scheme.Extracted(*map(np.concatenate, zip(*parts, strict=True)))


@dataclass
class KeyTable:
    keys: NDArray[np.uint64]  # [rows], sorted; row 0 is for what is absent or unknown
    counts: NDArray[np.float32]  # [rows]: occurrences in training
    rows: NDArray[np.int32]  # [words, features]


class WordTypes:
    def __init__(
        self,
        words: list[str],
        counts: NDArray[np.int64],  # [words]: 0 for those of dev, or in another case
        layout: Layout,
        min_count: int,
        inherited: Mapping[str, NDArray[np.uint64]],  # keys that tables must have
        dictionary: Dictionary | None = None,
    ) -> None:
        self.words, self.counts = words, counts
        self.features = extract_all(words)
        if dictionary:
            self.features = self.features.with_keys(dictionary.keys(words))
        self.tables: dict[str, KeyTable] = {}
        for name, size in layout.tables.items():
            if name == "characters":
                keys = self.features.characters()
            else:
                keys = self.features.keys[:, layout.columns(name)]
            known = inherited.get(name, np.zeros(1, np.uint64))
            if name != "vectors":
                known = np.union1d(known, self._frequent(keys, min_count, _MOST_ENTRIES // size))
            rows = scheme.rows_of(known, keys).astype(np.int32)
            seen = np.bincount(rows.ravel(), counts.repeat(rows.shape[1]), len(known))
            if name != "vectors" and name in inherited:
                seen[np.isin(known, inherited[name])] += _INHERITED_COUNT
            self.tables[name] = KeyTable(known, seen.astype(np.float32), rows)

    def _frequent(self, keys: NDArray[np.uint64], least: int, most: int) -> NDArray[np.uint64]:
        used = self.counts > 0
        distinct, places = np.unique(keys[used].ravel(), return_inverse=True)
        counts = np.bincount(places, self.counts[used].repeat(keys.shape[1]))
        order = np.argsort(-counts, kind="stable")[:most]
        return distinct[order[counts[order] >= least]]

    def spellings(self, table: str, known: Mapping[int, str], inherited: bool) -> list[str]:
        """A word for each row of "word" or "vectors", or "" where a model must not spell it out.

        `known` has some already, by row. Unless `inherited`, the corpus's rare words go.
        """
        own = self.tables[table]
        uses: Counter[tuple[int, str]] = Counter()
        for row, word, count in zip(own.rows[:, 0].tolist(), self.words, self.counts, strict=True):
            uses[row, word.lower()] += count
        words = dict(known)
        for (row, word), count in reversed(uses.most_common()):
            if row and count and not (inherited and known.get(row)):
                words[row] = word if is_public(word, count) else ""
        listed = (words.get(row, "") for row in range(len(own.keys)))
        return [word if is_public(word) else "" for word in listed]
