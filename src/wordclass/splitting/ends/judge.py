"""Learnt sentence ends: firm verdicts, then a linear classifier over hashed features."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.models.parts import Part, damaged
from wordclass.splitting import sentences
from wordclass.splitting.ends import contexts
from wordclass.splitting.ends.contexts import HABITS, SLOTS, Passage, Words, slot
from wordclass.splitting.ends.run_ons import cut_run_ons
from wordclass.splitting.ends.signs import fold
from wordclass.splitting.ends.verdicts import ABBREVIATES, ENDS, JOINS, VERDICTS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.chunks import Chunks
    from wordclass.splitting.rules import Rules

TERMS = 4  # the most slots that one feature joins
_ends = native.extension("_ends")


class Verdicts(NamedTuple):
    """Each clause needs some of its signs at its slot, or none of them."""

    clauses: NDArray[np.int64]  # [clauses, 3]: the slot, the signs, and whether they are wanted
    limits: NDArray[np.int64]  # [verdicts + 1]: verdict i has clauses limits[i]:limits[i + 1]
    outcomes: NDArray[np.uint8]  # [verdicts]

    @classmethod
    def without(cls, dropped: Collection[str]) -> Verdicts:
        kept = [verdict for verdict in VERDICTS if verdict.name not in dropped]
        clauses, limits = [], [0]
        for verdict in kept:
            for place, needs in verdict.needs.items():
                for signs in needs if isinstance(needs, tuple) else (needs,):
                    clauses.append((slot(place, "signs"), max(signs, ~signs), signs > 0))
            limits.append(len(clauses))
        outcomes = np.array([verdict.outcome for verdict in kept], np.uint8)
        return cls(np.array(clauses, np.int64).reshape(-1, 3), np.array(limits, np.int64), outcomes)

    def fitting(self, contexts: NDArray[np.int64]) -> NDArray[np.bool_]:
        """[..., verdicts], for contexts [..., SLOTS]."""
        slots, signs, wanted = self.clauses.T
        holds = (contexts[..., slots] & signs != 0) == wanted
        return np.logical_and.reduceat(holds, self.limits[:-1], -1)


class Classifier(NamedTuple):
    """A feature's weight is at the top bits of its salt plus its slots' values times factors."""

    slots: NDArray[np.uint8]  # [features, TERMS]
    factors: NDArray[np.uint32]  # [features, TERMS + 1]: 0 for a term not used; the salt is last
    weights: NDArray[np.int8]  # [a power of two]

    def places(self, contexts: NDArray[np.int64]) -> NDArray[np.uint32]:
        """[..., features] in `weights`, for contexts [..., SLOTS]."""
        terms = contexts.astype(np.uint32)[..., self.slots] * self.factors[:, :-1]
        keys: NDArray[np.uint32] = terms.sum(-1, np.uint32) + self.factors[:, -1]
        return keys >> np.uint32(33 - len(self.weights).bit_length())


class SentenceEnds:
    """A model's sentence ends. Safe to share between threads."""

    lookahead = contexts.LOOKAHEAD + 1  # the last may yet turn out to be no run-on

    def __init__(self, part: Part) -> None:
        self.words = words = Words(
            part.array("keys", np.uint32, None),
            part.array("signs", np.uint16, None),
            part.array("habits", np.uint8, None, len(HABITS)),
        )
        self._classifier = slots, factors, weights = Classifier(
            part.array("slots", np.uint8, None, TERMS),
            part.array("factors", np.uint32, None, TERMS + 1),
            part.array("weights", np.int8, None),
        )
        dropped = part.description.get("dropped")
        if not (
            len(words.keys) == len(words.signs) == len(words.habits) > 0
            and 0 < len(slots) == len(factors) < 1000
            and slots.max() < SLOTS
            and len(weights).bit_count() == 1 < len(weights)
            and isinstance(dropped, list)
        ):
            raise damaged("the arrays of its sentence ends do not agree")
        self._verdicts = Verdicts.without(dropped)

    def readings(self) -> Readings:
        return Readings(self.words.keys)

    def cut_run_ons(
        self, text: str, codes: NDArray[np.uint32], chunks: Chunks, rules: Rules
    ) -> Chunks:
        return cut_run_ons(text, codes, chunks, self.words, rules)

    def find(self, passage: Passage) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each sentence's first chunk, then the chunks' count; and those after abbreviations."""
        outcomes = self._outcomes(passage)
        return (outcomes == ENDS).nonzero()[0], (outcomes == ABBREVIATES).nonzero()[0]

    def _outcomes(self, passage: Passage) -> NDArray[np.uint8]:
        if not _ends:
            return contexts.walk(passage, self.words, self._judge)
        limits = sentences.MOST_CHUNKS, sentences.MOST_CHARACTERS
        found = _ends.walk(*passage, *self.words[1:], *self._verdicts, *self._classifier, *limits)
        return np.frombuffer(found, np.uint8)

    def _judge(self, gap: int, context: NDArray[np.int64]) -> int:
        fitting = self._verdicts.fitting(context)
        if fitting.any():
            return int(self._verdicts.outcomes[fitting.argmax()])
        score = self._classifier.weights[self._classifier.places(context)].sum()
        return ENDS if score > 0 else JOINS


class Readings:
    """What `read_chunks` says of every chunk seen, by its number. For one thread at a time."""

    def __init__(self, keys: NDArray[np.uint32]) -> None:
        self._keys = keys
        self.records = bytearray()
        self.outlines = contexts.Outlines()

    def size(self) -> int:
        return len(self.records) + 150 * len(self.outlines)

    def add(self, chunks: list[str]) -> None:
        self.records += (_ends or contexts).read_chunks(chunks, self._keys, self.outlines, fold)

    def passage(
        self,
        codes: NDArray[np.uint32],
        chunks: Chunks,
        certain: NDArray[np.bool_],
        numbers: NDArray[np.int32],
        edges: tuple[NDArray[np.uint8], NDArray[np.uint8]],
    ) -> Passage:
        known = self.records, self.outlines.traits
        return Passage(codes, chunks.starts, chunks.line_breaks, certain, *edges, numbers, *known)
