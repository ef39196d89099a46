"""The labels that a model predicts: tuples of tags, one from each column that it is trained on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclass.core.columns import ALL_COLUMNS, COLUMNS, LABEL_COLUMNS, Label, Tags
from wordclass.core.views import Sentence

TAG_COLUMNS = LABEL_COLUMNS[:2]  # those of a label that hold a part of speech


def values_of(sentence: Sentence, column: str) -> Tags:
    """Each word's value, or None where it has none."""
    return getattr(sentence, ALL_COLUMNS[column]) or [None] * len(sentence)


def columns_in(sentences: Sequence[Sentence], among: Iterable[str] = COLUMNS) -> list[str]:
    """Those in which any word has a value."""
    return [name for name in among if any(any(values_of(s, name)) for s in sentences)]


def tags_of(sentence: Sentence, columns: Sequence[str]) -> Iterator[Label]:
    """Each word's (upos, xpos, feats), with None where it is unlabelled or the column is unused."""
    blank = [None] * len(sentence.words)
    lists = (values_of(sentence, name) if name in columns else blank for name in LABEL_COLUMNS)
    return zip(*lists, strict=True)


def agrees(partial: Sequence[str | None], label: Sequence[str | None]) -> bool:
    return all(known is None or known == tag for known, tag in zip(partial, label, strict=True))


@dataclass(frozen=True)
class LabelSet:
    columns: tuple[str, ...]
    labels: tuple[Label, ...]

    @classmethod
    def collect(
        cls, sentences: Iterable[Sentence], columns: Sequence[str], known: Sequence[Label] = ()
    ) -> LabelSet:
        """`known`, then the tuples seen. A partial one is a label only if no fuller one fits."""
        seen = {tags for sentence in sentences for tags in tags_of(sentence, columns)}
        labels = list(known)
        complete = set(known)
        for tags in sorted(seen, key=lambda tags: (tags.count(None), [tag or "" for tag in tags])):
            if tags.count(None) == len(LABEL_COLUMNS) - len(columns):
                if tags not in complete:
                    labels.append(tags)
            elif any(tags) and not any(agrees(tags, label) for label in labels):
                labels.append(tags)
        return cls(tuple(columns), tuple(labels))

    def targets(self, sentences: Iterable[Sentence]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """For each token, a row number [tokens] into a table [rows, labels] of its right labels."""
        rows: dict[Label, int] = {}
        numbers = [
            rows.setdefault(tags, len(rows))
            for sentence in sentences
            for tags in tags_of(sentence, self.columns)
        ]
        table = np.array(self.labels, dtype=object)  # [labels, 3]
        right = np.ones((len(rows), len(self.labels)), dtype=np.bool_)
        for tags, row in rows.items():
            for column, tag in enumerate(tags):
                if tag is not None:
                    right[row] &= table[:, column] == tag
        return np.array(numbers, dtype=np.int64), right
