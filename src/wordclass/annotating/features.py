"""Morphological features, from a model's part "features". docs/architecture.md has its arrays."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.annotating import recurrence
from wordclass.annotating.pairs import LONGEST_PIECE, Labelled
from wordclass.core.columns import Label
from wordclass.core.strings import Strings
from wordclass.core.vocabulary import BYTES, PAIRS_SHARE, RowCache, aligned_rows
from wordclass.models import scheme
from wordclass.models.file import LARGEST_WEIGHT
from wordclass.models.parts import Part, damaged
from wordclass.tagging.projection import Projection

if TYPE_CHECKING:
    from numpy.typing import NDArray

Tags = tuple[str | None, str | None]  # UPOS and XPOS; parts know labels by these, not by number
_CROSSED = [scheme.WORD, scheme.SUFFIX, scheme.SUFFIX + 1, scheme.SUFFIX + 2]
LABEL_KEYS = 2  # a pair's last keys are its label's alone


class Analysis(NamedTuple):
    feats: str
    lemma: str = ""  # for a word whose lemma the sentence decides, such as "'s"


def label_keys(labels: Sequence[Label | Tags]) -> NDArray[np.uint64]:
    """Odd keys [labels, LABEL_KEYS]: of the coarser tag, and of both."""
    names = (json.dumps(own) for label in labels for own in (label[0] or label[1], label[:2]))
    digests = b"".join(hashlib.sha256(name.encode()).digest()[:8] for name in names)
    keys: NDArray[np.uint64] = np.frombuffer(digests, "<u8") | np.uint64(1)
    return keys.reshape(-1, LABEL_KEYS)


def pair_keys(
    words: list[str], labels: NDArray[np.uint64]
) -> tuple[NDArray[np.uint64], NDArray[np.uint64]]:
    """What the network sees [pairs, keys], and what names each pair. `labels` has their keys."""
    found = scheme.keys_of(words, np.empty(len(words), np.int32))
    own = np.frombuffer(found, np.uint64).reshape(len(words), len(scheme.NAMES))
    seen = np.hstack([own[:, scheme.WORD :], own[:, _CROSSED] * labels[:, :1], labels])
    return seen, own[:, scheme.WORD] * labels[:, 1]


def nearest(tags: Tags, known: Sequence[Tags]) -> list[int]:
    """The place of `tags` in `known`; else of those with the same UPOS, or the same XPOS."""
    if tags in known:
        return [known.index(tags)]
    alike = ([i for i, own in enumerate(known) if own[c] == tags[c] and own[c]] for c in (0, 1))
    return next(filter(None, alike), [])


def as_learnt(labels: Sequence[Label | Tags], known: Sequence[Tags]) -> list[Tags]:
    """Without a column of tags that the model gained after a part learnt the `known` labels."""
    upos, xpos = (not known or any(tags[column] for tags in known) for column in (0, 1))
    return [(label[0] if upos else None, label[1] if xpos else None) for label in labels]


class Choices(NamedTuple):
    """The analyses that words may have. A pair that is not listed has its label's."""

    analyses: list[Analysis]  # the first has no features
    groups: list[list[int]]  # lists of analyses; the first ones are those of `labels`
    labels: list[Tags]

    @classmethod
    def of(cls, part: Part) -> Choices:
        try:
            analyses, groups, labels = json.loads(part.array("choices", np.uint8, None).tobytes())
            own = cls(
                [Analysis(*analysis) for analysis in analyses],
                groups,
                [(upos, xpos) for upos, xpos in labels],
            )
            numbers = set(range(len(own.analyses)))
            sound = (
                0 < len(numbers) <= 2**16
                and len(labels) <= len(groups)
                and all(group and numbers.issuperset(group) for group in groups)
                and all(
                    a.feats and set(a.feats + a.lemma).isdisjoint("\t\r\n") for a in own.analyses
                )
            )
        except (ValueError, TypeError, LookupError, RecursionError):
            sound = False
        if not sound:
            raise damaged("its list of features is unreadable")
        return own

    def packed(self) -> NDArray[np.uint8]:
        return np.frombuffer(json.dumps(self, separators=(",", ":")).encode(), np.uint8)


class _PairRows(RowCache):
    def __init__(self, features: Features, strings: Strings) -> None:
        self._features = features
        super().__init__(strings, int(BYTES * PAIRS_SHARE) // (2 * features.row_size))

    def allocate(self, count: int) -> None:
        self.rows = aligned_rows(count, self._features.row_size, np.int16)
        self.groups = np.empty(count, np.uint32)

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        own = slice(first, first + len(words))
        self.groups[own] = self._features.encode(words, labels, self.rows[own])


def _within(part: Part, name: str, dtype: Any, limit: float, *shape: int | None) -> NDArray[Any]:
    array = part.array(name, dtype, *shape)
    if not (array.size and -limit <= array.min() and array.max() <= limit):
        raise damaged(f"the array {name} has a number out of range")
    return array


def _sorted_keys(part: Part, name: str) -> NDArray[np.uint64]:
    keys = part.array(name, np.uint64, None)
    if not len(keys) or keys[0] or (keys[1:] <= keys[:-1]).any():
        raise damaged(f"the array {name} is out of order")
    return keys


class Features:
    def __init__(self, part: Part, labels: Sequence[Label], engine: str) -> None:
        choices = Choices.of(part)
        self.analyses = choices.analyses
        self.table = tuple(analysis.feats for analysis in self.analyses)
        self._label_keys = label_keys(as_learnt(labels, choices.labels))
        self._pair_keys = _sorted_keys(part, "pairs.keys")
        limit = len(choices.groups) - 1
        self._pair_groups = _within(part, "pairs.groups", np.uint32, limit, len(self._pair_keys))

        groups = choices.groups.copy()
        self._label_groups = np.arange(len(groups), len(groups) + len(labels), dtype=np.uint32)
        for label in labels:  # one that adapting added has no analyses of its own
            like = nearest(label[:2], choices.labels)
            groups.append(sorted({number for at in like for number in groups[at]}) or [0])
        count = len(self.analyses)
        weights = _within(part, "output.weights", np.int16, recurrence.LARGEST_WEIGHT, count, None)
        if weights.shape[1] > recurrence.MOST_UNITS:
            raise damaged("its features' network is too wide")
        self._network = (
            np.cumsum([0, *map(len, groups)], dtype=np.uint32),
            np.array([number for group in groups for number in group], np.uint16),
            weights,
            _within(part, "output.bias", np.int32, recurrence.LARGEST_BIAS, count),
        )

        keys, size = _sorted_keys(part, "table.keys"), recurrence.BLOCKS * weights.shape[1]
        values = _within(part, "table.values", np.int8, 127, len(keys), None)
        table = keys, values, _within(part, "table.scales", np.float32, 1e6, len(keys))
        layer = (
            _within(part, "rows.weights", np.int8, LARGEST_WEIGHT, size, values.shape[1]),
            _within(part, "rows.scales", np.float32, 1e6, size),
            _within(part, "rows.bias", np.float32, 1e6, size),
        )
        self._projection = Projection(
            engine, table, layer, recurrence.ONE, recurrence.LARGEST_ENTRY
        )
        self.row_size = size

    def _cache(self, strings: Strings) -> _PairRows:
        return _PairRows(self, strings)

    def encode(self, words: list[str], labels: bytes, rows: NDArray[np.int16]) -> NDArray[Any]:
        """Writes each pair's row, and gives its group of analyses."""
        own = np.frombuffer(labels, np.uint16)
        seen, names = pair_keys(words, self._label_keys.take(own, 0))
        self._projection.fill(seen, rows)
        listed = scheme.rows_of(self._pair_keys, names)
        return np.where(listed, self._pair_groups[listed], self._label_groups[own])

    def analyse(self, words: Labelled) -> bytes:
        """Each word's uint16 number in `analyses`, and so in `table`."""
        cache, found = words.vocabulary[self._cache], []
        for _, ids, labels, bounds in words.jobs(max(cache.capacity - LONGEST_PIECE, 1)):
            pairs = cache.rows_of(ids, labels)
            found.append(
                recurrence.analyse(cache.rows, cache.groups, *self._network, pairs, bounds)
            )
        return b"".join(found)
