"""Keeps the sentences that a model has learnt out of those that score it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from wordclass.core.views import Sentence
from wordclass.models.file import Model
from wordclass.models.parts import Part
from wordclass.splitting.learnt.letters import folded
from wordclass.training.corpus import hold_out

_FEW = 0.05  # of the words. "Thank you." is in every part of a treebank, as it is in new text
_STOCK_PHRASE = 8  # words at most
_AMPLE = 200  # distinct sentences, of which a tenth can be spared
_PART = "corpus"


def key_of(words: Iterable[str]) -> int:
    """The same for a sentence however it is split, cased or accented."""
    letters = "".join("".join(map(folded, words)).split())
    return int.from_bytes(blake2b(letters.encode(errors="surrogatepass"), digest_size=8).digest())


def size(sentences: Iterable[Sentence]) -> int:
    return sum(map(len, sentences))


class Seen(NamedTuple):
    """What is known of a training corpus."""

    keys: set[int]  # of its sentences
    stock: float  # the share of its words in short sentences that it has more than once

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Seen:
        uses = Counter(keys := [key_of(sentence.words) for sentence in sentences])
        repeated = (own for own, key in zip(sentences, keys, strict=True) if uses[key] > 1)
        stock = size(own for own in repeated if len(own) <= _STOCK_PHRASE)
        return cls(set(uses), stock / max(1, size(sentences)))

    @classmethod
    def by(cls, *models: Model | None) -> Seen:
        """By any of those that keep a record."""
        parts = [part for model in models if model and (part := model.part(_PART))]
        keys = {key for part in parts for key in part.array("keys", np.uint64, None).tolist()}
        return cls(
            keys, max((part.array("stock", np.float32, 1).item() for part in parts), default=0)
        )

    def recorded_in(self, model: Model, earlier: Model | None) -> Model:
        keys = np.array(sorted(self.keys | self.by(model, earlier).keys), np.uint64)
        return model.with_part(
            _PART, Part({}, {"keys": keys, "stock": np.array([self.stock], "f4")})
        )

    def is_chance(self, shared: int, words: int) -> bool:
        """Whether new text would have about as many of its `words` in these sentences."""
        return shared < words and shared <= (_FEW + 1.25 * self.stock) * words

    def others(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if key_of(sentence.words) not in self.keys]

    def fair(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        """Without those that were learnt, unless chance explains them."""
        new, words = self.others(sentences), size(sentences)
        return sentences if self.is_chance(words - size(new), words) else new


def _counted(shared: int, sentences: int) -> str:
    return f"{shared:,} of the {sentences:,} sentences to score are also in the training corpus"


def noted(shared: int, sentences: int, left_out: bool) -> str:
    told = _counted(shared, sentences)
    if left_out:
        return f"{told}, so they are left out of the scores"
    if shared < sentences:
        return f"{told}. About as many would recur in new text, so they are scored"
    return f"{told}, so the scores tell nothing about new text"


class Parts(NamedTuple):
    training: Sequence[Sentence]
    scored: Sequence[Sentence]
    note: str | None  # on what they shared
    shared_little: bool = False


def apart(training: Sequence[Sentence], scored: Sequence[Sentence]) -> Parts:
    """Takes the sentences that both have out of the one that can spare them."""
    learnt, words = Seen.of(training), size(scored)
    if not (shared := len(scored) - len(new := learnt.others(scored))):
        return Parts(training, scored, None)
    if learnt.is_chance(repeated := words - size(new), words):
        return Parts(training, scored, noted(shared, len(scored), False), repeated <= _FEW * words)
    if 2 * repeated > words:
        told = _counted(shared, len(scored))
        if 2 * size(rest := Seen.of(scored).others(training)) >= size(training):
            return Parts(rest, scored, f"{told}, so they are left out of training")
        if not new and len(learnt.keys) >= _AMPLE:
            held = hold_out(list({key_of(own.words): own for own in training}.values()))[1]
            rest = Seen.of(held).others(training)
            return Parts(rest, held, f"{told}, so a tenth of that is held out and scored instead")
    return Parts(training, new or scored, noted(shared, len(scored), bool(new)))
