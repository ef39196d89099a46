"""What the teacher learns besides tags: features and spans, with a head for each column."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from wordclass.core.bio import NOUN_PHRASE, OUTSIDE, labels_for
from wordclass.core.columns import Label, Tags
from wordclass.core.storage import sentence_from
from wordclass.core.views import Sentence
from wordclass.training.corpus import Tagged, mark_featureless
from wordclass.training.examples import Taught
from wordclass.training.labels import TAG_COLUMNS

UNKNOWN = -100  # PyTorch's cross-entropy skips it

_Words = tuple[str, ...]


def _column(corpus: Tagged, name: str) -> Iterator[tuple[_Words, Tags]]:
    """The sentences that have the column, with its values."""
    if name == "feats":
        mark_featureless(corpus)
        yield from ((tuple(own.words), own.feats) for own in corpus.sentences if own.feats)
    spanned = corpus.spanned.get(name, ())
    has_other_kinds = any(kind != NOUN_PHRASE for own in spanned for *_, kind in own.ranges)
    for sentence, ranges, is_from_tree in spanned:
        labels = labels_for(ranges, len(sentence))
        if is_from_tree and has_other_kinds:
            labels = [None if label == OUTSIDE else label for label in labels]
        yield tuple(sentence.words), labels


@dataclass
class Heads:
    values: dict[str, list[str]] = field(default_factory=dict)  # by column
    gold: dict[str, dict[_Words, Tags]] = field(default_factory=dict)  # by column and sentence

    @classmethod
    def of(cls, columns: Sequence[str], corpus: Tagged, finish_on: Tagged | None) -> Heads:
        """A column that `finish_on` has is learnt from it alone, so that its conventions win."""
        heads = cls()
        for name in columns:
            gold = dict(_column(finish_on, name) if finish_on else ()) or dict(
                _column(corpus, name)
            )
            if values := sorted({value for own in gold.values() for value in own if value}):
                heads.values[name], heads.gold[name] = values, gold
        return heads

    def sentences(self) -> list[_Words]:
        return list(dict.fromkeys(words for own in self.gold.values() for words in own))

    def targets(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.int64]:
        """[heads, words]: the number of each word's value."""
        found = np.empty((len(self.values), sum(map(len, sentences))), np.int64)
        for row, (name, values) in zip(found, self.values.items(), strict=True):
            numbers: dict[str | None, int] = {value: at for at, value in enumerate(values)}
            given = (self.gold[name].get(tuple(own)) or [None] * len(own) for own in sentences)
            row[:] = [numbers.get(value, UNKNOWN) for own in given for value in own]
        return found

    def labelled(self, taught: Taught, labels: Sequence[Label]) -> Iterator[Sentence]:
        """The sentences with the teacher's best value in each column."""
        tags = zip(TAG_COLUMNS, np.array(labels, object)[taught.labels[:, 0]].T, strict=False)
        columns = dict(tags) | {
            name: np.array(values, object)[taught.others[name]]
            for name, values in self.values.items()
        }
        edges = pairwise(accumulate(map(len, taught.sentences), initial=0))
        for words, (start, end) in zip(taught.sentences, edges, strict=True):
            own = {name: values[start:end].tolist() for name, values in columns.items()}
            yield sentence_from(words, None, **own)

    def digest(self) -> str | None:
        return hashlib.sha256(ascii(self.gold).encode()).hexdigest() if self.gold else None
