"""Morphological features, from a model's part "features". docs/architecture.md has its arrays."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.annotating import recurrence
from wordclass.annotating.pairs import Labelled
from wordclass.annotating.rows import LABEL_KEYS, Rows, sorted_keys, within
from wordclass.core.columns import Label
from wordclass.models import scheme
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

Tags = tuple[str | None, str | None]  # UPOS and XPOS; parts know labels by these, not by number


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


def _groups_of(
    keys: NDArray[np.uint64],
    of_pairs: NDArray[np.uint32],
    of_labels: NDArray[np.uint32],
    names: NDArray[np.uint64],
    labels: NDArray[np.uint16],
) -> NDArray[np.uint32]:
    listed = scheme.rows_of(keys, names)
    return np.where(listed, of_pairs[listed], of_labels[labels])


class Features:
    def __init__(self, part: Part, labels: Sequence[Label], engine: str) -> None:
        choices = Choices.of(part)
        self.analyses = choices.analyses
        self.table = tuple(analysis.feats for analysis in self.analyses)
        keys, groups = sorted_keys(part, "pairs.keys"), choices.groups.copy()
        of_pairs = within(part, "pairs.groups", np.uint32, len(groups) - 1, len(keys))
        of_labels = np.arange(len(groups), len(groups) + len(labels), dtype=np.uint32)
        for label in labels:  # one that adapting added has no analyses of its own
            like = nearest(label[:2], choices.labels)
            groups.append(sorted({number for at in like for number in groups[at]}) or [0])
        count = len(self.analyses)
        weights = within(part, "output.weights", np.int16, recurrence.LARGEST_WEIGHT, count, None)
        self._network = (
            np.cumsum([0, *map(len, groups)], dtype=np.uint32),
            np.array([number for group in groups for number in group], np.uint16),
            weights,
            within(part, "output.bias", np.int32, recurrence.LARGEST_BIAS, count),
        )
        seen = label_keys(as_learnt(labels, choices.labels))
        groups_of = partial(_groups_of, keys, of_pairs, of_labels)
        self._rows = Rows(part, seen, weights.shape[1], engine, groups_of=groups_of)

    def analyse(self, words: Labelled) -> bytes:
        """Each word's uint16 number in `analyses`, and so in `table`."""
        found = [
            recurrence.analyse(cache.rows, cache.groups, *self._network, pairs, bounds)
            for cache, pairs, bounds in self._rows.jobs(words)
        ]
        return b"".join(found)
