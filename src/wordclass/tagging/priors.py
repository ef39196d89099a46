"""The labels that a word cannot take, by the model's own rule or by a user's lexicon."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.columns import Label, tag_spellings
from wordclass.core.strings import as_seen
from wordclass.errors import LexiconError
from wordclass.models.file import Model
from wordclass.tagging import sure
from wordclass.tagging.decoding import RULED_OUT

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Priors:
    """Kinds of word: 0 takes any label, 1 is made of letters, and the rest are the lexicon's.

    A sure word's is negative.
    """

    def __init__(self, model: Model, lexicon: Mapping[str, tuple[str, ...]]) -> None:
        allowed = [np.ones(len(model.labels), np.bool_), model.arrays["punctuation"] == 0]
        spelling = tag_spellings(model.labels)
        kinds: dict[tuple[str, ...], int] = {}
        self._listed: dict[str, int] = {}
        for word, tags in lexicon.items():
            if tags and tags not in kinds:
                meant = {tag: spelling.get(tag) or spelling.get(tag.upper()) for tag in tags}
                if unknown := [tag for tag in tags if not meant[tag]]:
                    misplaced = word.lower() in ("keep", "abbreviations")
                    hint = ". If it is no word, move its line above [tags]" if misplaced else ""
                    raise LexiconError(
                        f"the lexicon gives {word!r} the tag {unknown[0]!r}, which the model "
                        f"lacks. Its tags are: {' '.join(sorted(set(spelling.values())))}{hint}"
                    )
                kinds[tags] = len(allowed)
                allowed.append(_fitting(model, set(meant.values())))
            if tags:
                self._listed[as_seen(word)] = kinds[tags]
        self.sure = sure.kinds_of(model)
        for word in self.sure.keys() & lexicon.keys():
            del self.sure[word]
        self.scores = np.where(allowed, 0, RULED_OUT).astype(np.float32)  # [kinds, labels]
        if not model.layout.hidden:
            self.scores += model.arrays["bias"]

    def mark_listed(self, words: list[str], kinds: NDArray[np.int32]) -> None:
        """Gives the lexicon's words their own kinds, in place of 0 or 1."""
        if self._listed and words:
            listed = [self._listed.get(as_seen(word), 0) for word in words]
            np.maximum(kinds, listed, out=kinds)

    def mark_sure(self, words: list[str], kinds: NDArray[np.int32]) -> None:
        if self.sure:
            kinds[:] = np.fromiter(map(self.sure.get, words, kinds.tolist()), np.int32)


def verb_sides(labels: Sequence[Label]) -> NDArray[np.float32]:
    """[2, labels]: what rules out all but the verbs, and what rules out the verbs."""
    verbs = np.array([upos in ("VERB", "AUX") for upos, _, _ in labels])
    return np.where([verbs, ~verbs], 0, RULED_OUT).astype(np.float32)


def verb_margin(doubt: float) -> float:
    """The gap between two calibrated scores at which the lower has `doubt` of their probability."""
    return math.log(1 / doubt - 1) if doubt else 0


def _fitting(model: Model, tags: set[str | None]) -> NDArray[np.bool_]:
    """The labels with one of `tags`. A UPOS and an XPOS tag that go together narrow each other."""
    both = [upos in tags and xpos in tags for upos, xpos, _ in model.labels]
    paired = {tag for label, fits in zip(model.labels, both, strict=True) if fits for tag in label}
    alone = [not (tags - paired).isdisjoint(label[:2]) for label in model.labels]
    fitting: NDArray[np.bool_] = np.logical_or(both, alone)
    return fitting
