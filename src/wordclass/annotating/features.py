"""Morphological features, from a model's part "features". docs/architecture.md has its arrays."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain
from operator import or_
from typing import TYPE_CHECKING, NamedTuple
from weakref import proxy

import numpy as np

from wordclass.annotating import recurrence
from wordclass.annotating.pairs import Labelled
from wordclass.annotating.readings import KEYS, Readings, Tags, coarse, places_in
from wordclass.annotating.rows import LABEL_KEYS, Rows, sorted_keys, within
from wordclass.core.columns import Label
from wordclass.models import scheme
from wordclass.models.dictionary import Dictionary
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Analysis(NamedTuple):
    feats: str
    lemma: str = ""  # for a word whose lemma the sentence decides, such as "'s"


def label_keys(labels: Sequence[Label | Tags]) -> NDArray[np.uint64]:
    """Odd keys [labels, LABEL_KEYS]: of the coarser tag, and of both."""
    names = (json.dumps(own) for label in labels for own in (label[0] or label[1], label[:2]))
    digests = b"".join(hashlib.sha256(name.encode()).digest()[:8] for name in names)
    keys: NDArray[np.uint64] = np.frombuffer(digests, "<u8") | np.uint64(1)
    return keys.reshape(-1, LABEL_KEYS)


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


def habits_in(part: Part) -> dict[str, dict[str, str]] | None:
    """None if it was trained without a dictionary."""
    habits = part.description.get("habits")
    if habits is not None and not (
        isinstance(habits, dict) and all(isinstance(own, dict) for own in habits.values())
    ):
        raise damaged("its list of features is unreadable")
    return habits


class _Groups:
    """The analyses that each pair may have. A dictionary's words add groups as they come."""

    def __init__(self, owner: Features) -> None:
        self._owner, self.offsets, self.choices = owner, owner.offsets, owner.choices
        self._numbers: dict[int, int] = {}  # of the added groups, by their analyses
        self._cases: dict[tuple[int, frozenset[str], int], int] = {}
        # A case is a label with the features that a word may have. Each has a group and keys.
        self._groups, self._keys = np.zeros(1, np.uint32), np.zeros((1, KEYS), np.uint64)
        self._case_of: dict[int, int] = {}  # by profile and label

    def of(
        self, words: list[str], labels: NDArray[np.uint16], names: NDArray[np.uint64]
    ) -> tuple[NDArray[np.uint32], NDArray[np.uint64] | None]:
        """Each pair's group, and the keys of its readings."""
        owner, keys = self._owner, None
        if owner.readings:
            entries = owner.readings.dictionary.matches(words)
            profiles = 2 * owner.readings.dictionary.profiles.take(entries >> 1) + (entries & 1)
            pairs = (profiles * np.int64(len(owner.labels)) + labels).tolist()
            if None in (cases := list(map(self._case_of.get, pairs))):
                new = {pairs[at]: at for at, case in enumerate(cases) if case is None}
                self._add({pair: (entries.item(at), labels.item(at)) for pair, at in new.items()})
                cases = list(map(self._case_of.get, pairs))
            numbers = np.array(cases, np.intp)
            usual, keys = self._groups.take(numbers), self._keys.take(numbers, 0)
        else:
            usual = owner.of_labels[labels]
        listed = scheme.rows_of(owner.keys, names)
        return np.where(listed, owner.of_pairs[listed], usual), keys

    def _add(self, pairs: dict[int, tuple[int, int]]) -> None:
        owner, groups, keys, added = self._owner, [], [], list[list[int]]()
        assert owner.readings
        for pair, (match, label) in pairs.items():
            entry, is_of_part = divmod(match, 2)
            case = label, (sets := owner.readings.sets_for(entry, owner.labels[label])), is_of_part
            if case not in self._cases:
                self._cases[case], tag = len(self._cases) + 1, coarse(owner.labels[label])
                allowed = (
                    -1 if is_of_part else owner.readings.allowed(tag, sets)
                )  # a part only hints
                bits = allowed & owner.bits[label] or owner.bits[label]
                if bits not in self._numbers:
                    self._numbers[bits] = len(self.offsets) - 1 + len(added)
                    added.append(places_in(bits))
                groups.append(self._numbers[bits])
                keys.append(owner.readings.keys(tag, sets, is_of_part))
            self._case_of[pair] = self._cases[case]
        if groups:
            self._groups = np.append(self._groups, np.array(groups, np.uint32))
            self._keys = np.vstack([self._keys, np.array(keys, np.uint64)])
            ends = len(self.choices) + np.cumsum([*map(len, added)], dtype=np.uint32)
            self.offsets = np.append(self.offsets, ends)
            self.choices = np.append(self.choices, np.array([*chain(*added)], np.uint16))


class Features:
    def __init__(
        self, part: Part, labels: Sequence[Label], engine: str, dictionary: Dictionary | None = None
    ) -> None:
        choices = Choices.of(part)
        self.analyses, self.labels = choices.analyses, as_learnt(labels, choices.labels)
        self.table = tuple(analysis.feats for analysis in self.analyses)
        self.keys, groups = sorted_keys(part, "pairs.keys"), choices.groups.copy()
        self.of_pairs = within(part, "pairs.groups", np.uint32, len(groups) - 1, len(self.keys))
        self.of_labels = np.arange(len(groups), len(groups) + len(labels), dtype=np.uint32)
        for label in labels:  # one that adapting added has no analyses of its own
            like = nearest(label[:2], choices.labels)
            groups.append(sorted({number for at in like for number in groups[at]}) or [0])
        self.offsets = np.cumsum([0, *map(len, groups)], dtype=np.uint32)
        self.choices = np.array([*chain(*groups)], np.uint16)
        self.readings = None
        if dictionary and (habits := habits_in(part)) is not None:
            self.readings = Readings(dictionary, self.table, habits)
            self.bits = [reduce(or_, (1 << n for n in groups[at])) for at in self.of_labels]
        count = len(self.analyses)
        weights = within(part, "output.weights", np.int16, recurrence.LARGEST_WEIGHT, count, None)
        self._output = (
            weights,
            within(part, "output.bias", np.int32, recurrence.LARGEST_BIAS, count),
        )
        keys, groups_for = label_keys(self.labels), partial(_Groups, proxy(self))
        self._rows = Rows(part, keys, weights.shape[1], engine, grouping=groups_for)

    def analyse(self, words: Labelled) -> bytes:
        """Each word's uint16 number in `analyses`, and so in `table`."""
        found = []
        for cache, pairs, bounds in self._rows.jobs(words):
            groups = cache.groups, cache.grouping.offsets, cache.grouping.choices
            found.append(recurrence.analyse(cache.rows, *groups, *self._output, pairs, bounds))
        return b"".join(found)
