"""What a dictionary's readings say of a word under a label: which count, and what they allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from wordclass.annotating.lemmatiser import LAST_RESORT, NEVER
from wordclass.models.dictionary import Dictionary

if TYPE_CHECKING:
    from numpy.typing import NDArray

Tags = tuple[str | None, str | None]  # UPOS and XPOS; parts know labels by these, not by number
KEYS = 8  # that the features' network sees of a word's readings
# How the treebank treats a feature that the dictionary gives. By default it always has it too.
OPTIONAL, IGNORED = "optional", "ignored"
CLOSED = ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")  # classes that gain no new words
_INFLECTED = ("NOUN", "VERB", "AUX", "ADJ")
_SPREAD = 0x9E3779B97F4A7C15


def coarse(tags: Sequence[str | None]) -> str:
    return tags[0] or tags[1] or ""


def tags_for(label: Sequence[str | None]) -> list[str]:
    """The dictionary's tags that are a label's own, the narrowest first."""
    return [tag for tag in (label[1], label[0], "VERB" * (label[0] == "AUX")) if tag]


def ranks_of(
    labels: Sequence[Sequence[str | None]], tags: Sequence[str], met: Mapping[str, Sequence[str]]
) -> NDArray[np.uint8]:
    """[labels, tags]. After a label's own come those that it has `met` in training."""
    ranks = np.full((len(labels), len(tags)), NEVER, np.uint8)
    for row, label in zip(ranks, labels, strict=True):
        wanted = dict.fromkeys([*tags_for(label), *met.get(coarse(label), ())])
        places = [tags.index(tag) for tag in wanted if tag in tags][:LAST_RESORT]
        if places and label[0] in _INFLECTED:
            row[[tag != "PROPN" for tag in tags]] = LAST_RESORT
        row[places] = range(len(places))
    return ranks


def features_in(feats: str) -> dict[str, str]:
    return dict(own.partition("=")[::2] for own in feats.split("|") if "=" in own)


def places_in(bits: int) -> list[int]:
    found = []
    while bits:
        found.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return found


class Readings:
    """A set of analyses is an integer with a bit for each."""

    def __init__(
        self,
        dictionary: Dictionary,
        analyses: Iterable[str],
        habits: Mapping[str, Mapping[str, str]],
    ) -> None:
        """`habits` says, by coarse tag, which features are OPTIONAL or IGNORED."""
        self.dictionary = dictionary
        having: dict[tuple[str, ...], int] = defaultdict(int)  # by name, and by name and value
        for number, feats in enumerate(analyses):
            for name, values in features_in(feats).items():
                for key in ((name,), *((name, value) for value in values.split(","))):
                    having[key] |= 1 << number

        @cache
        def agreeing(tag: str, feats: str) -> int:
            bits = -1
            for name, values in features_in(feats).items():
                if (habit := habits.get(tag, {}).get(name)) != IGNORED:
                    own = ~having.get((name,), 0) if habit == OPTIONAL else 0
                    for value in values.split(","):
                        own |= having.get((name, value), 0)
                    bits &= own
            return bits

        @cache
        def allowed(tag: str, sets: frozenset[str]) -> int:
            bits = 0
            for feats in sets:
                bits |= agreeing(tag, feats)
            return bits if sets else -1

        self.allowed, self.keys = allowed, cache(_keys)
        self._sets = cache(lambda sense: frozenset(dictionary.feats_of(sense)))

    def sets_of(self, senses: Collection[int]) -> frozenset[str]:
        return frozenset().union(*map(self._sets, senses))

    def sets_for(self, entry: int, label: Sequence[str | None]) -> frozenset[str]:
        """The features that a word may have under its label's best tag."""
        senses = [own.sense for own in self.dictionary.forms.readings_of(entry)]
        tags = list(map(self.dictionary.tag_of, senses))
        best = next((tag for tag in tags_for(label) if tag in tags), None)
        return self.sets_of([own for own, tag in zip(senses, tags, strict=True) if tag == best])


def _keys(tag: str, sets: frozenset[str], is_of_part: int) -> tuple[int, ...]:
    """Of all that it may be, and of each feature's values. A word with no reading has none."""
    values: dict[str, set[str]] = defaultdict(set)
    for feats in sets:
        for name, value in features_in(feats).items():
            values[name].add(value)
    named = [(name, sorted(own)) for name, own in sorted(values.items())]
    keys = (crc32(ascii((tag, own, is_of_part)).encode()) for own in [sorted(sets), *named] if sets)
    return (*((key | 1) * _SPREAD % 2**64 for key in keys), *[0] * KEYS)[:KEYS]
