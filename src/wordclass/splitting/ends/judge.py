"""Where sentences end: by firm verdicts, and then a linear classifier over hashed features."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.models.parts import Part, damaged
from wordclass.splitting.ends import contexts, signs
from wordclass.splitting.ends.contexts import ENDS, HABITS, JOINS, SLOTS, Habits, Outlines, slot
from wordclass.splitting.ends.run_ons import run_ons
from wordclass.splitting.sentences import ENDS_BEFORE, Closing

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.rules import Rules

TERMS = 4  # the most slots that one feature joins
MOST_VERDICTS = 128
Clause = tuple[int, int, bool]  # a slot, some signs, and whether one of them is wanted or none


class Verdicts(NamedTuple):
    """The first whose clauses all hold decides."""

    clauses: NDArray[np.int64]  # [clauses, 3]
    limits: NDArray[np.int64]  # [verdicts + 1]: verdict i has clauses limits[i]:limits[i + 1]
    outcomes: NDArray[np.uint8]  # [verdicts]

    @classmethod
    def of(cls, verdicts: Sequence[tuple[int, Sequence[Clause]]]) -> Verdicts:
        """From each one's outcome and clauses."""
        return cls(
            np.array([clause for _, own in verdicts for clause in own], np.int64).reshape(-1, 3),
            np.cumsum([0, *(len(own) for _, own in verdicts)], dtype=np.int64),
            np.array([outcome for outcome, _ in verdicts], np.uint8),
        )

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


def _verdicts_in(part: Part) -> Verdicts:
    if "clauses" not in part.arrays:  # formats 1 and 2 had one list, and named those left out
        if not isinstance(dropped := part.description.get("dropped"), list):
            raise damaged("its sentence ends have no verdicts")
        frozen = json.loads(Path(__file__).with_name("format-2-verdicts.json").read_bytes())
        return Verdicts.of([(outcome, own) for name, outcome, own in frozen if name not in dropped])
    clauses, limits, outcomes = verdicts = Verdicts(
        part.array("clauses", np.int64, None, 3),
        part.array("limits", np.int64, None),
        part.array("outcomes", np.uint8, None),
    )
    if not (
        1 < len(limits) == len(outcomes) + 1 <= MOST_VERDICTS + 1
        and (limits[0], limits[-1]) == (0, len(clauses))
        and (limits[:-1] < limits[1:]).all()
        and set(clauses[:, 0].tolist()) <= {slot(place, "signs") for place in contexts.PLACES}
        and outcomes.max() <= contexts.ABBREVIATES
    ):
        raise damaged("the verdicts of its sentence ends do not agree")
    return verdicts


class SentenceEnds:
    """A model's sentence ends. Safe to share between threads."""

    lookahead = contexts.LOOKAHEAD + 1  # chunks that settle a gap; the last may yet be a run-on

    def __init__(self, part: Part) -> None:
        self.habits = words = Habits(
            part.array("keys", np.uint32, None),
            part.array("signs", np.uint16, None),
            part.array("habits", np.uint8, None, len(HABITS)),
        )
        self.classifier = slots, factors, weights = Classifier(
            part.array("slots", np.uint8, None, TERMS),
            part.array("factors", np.uint32, None, TERMS + 1),
            part.array("weights", np.int8, None),
        )
        if not (
            len(words.keys) == len(words.signs) == len(words.habits) > 0
            and 0 < len(slots) == len(factors) < 1000
            and slots.max() < SLOTS
            and len(weights).bit_count() == 1 < len(weights)
        ):
            raise damaged("the arrays of its sentence ends do not agree")
        self.verdicts = _verdicts_in(part)

    def records(self, chunks: list[str], outlines: Outlines) -> bytes:
        return contexts.read_chunks(chunks, self.habits.keys, outlines, signs.fold)

    def run_ons(self, chunks: list[str], rules: Rules) -> dict[int, int]:
        return run_ons(chunks, self.habits, rules)

    def judge(self, gap: int, context: NDArray[np.int64]) -> int:
        fitting = self.verdicts.fitting(context)
        if fitting.any():
            return int(self.verdicts.outcomes[fitting.argmax()])
        score = self.classifier.weights[self.classifier.places(context)].sum()
        return ENDS if score > 0 else JOINS


def _has(place: str, first_bit: int, members: Iterable[int]) -> Clause:
    return slot(place, "signs"), sum(1 << first_bit + member for member in members), True


class EndsByRule(SentenceEnds):
    """For a model that has learnt none: only how one chunk closes and the next opens counts."""

    lookahead = 1

    def __init__(self) -> None:
        none = np.zeros((1, len(HABITS)), np.uint8)
        self.habits = Habits(np.zeros(1, np.uint32), np.zeros(1, np.uint16), none)
        self.classifier = Classifier(
            np.zeros((0, TERMS), np.uint8),
            np.zeros((0, TERMS + 1), np.uint32),
            np.zeros(2, np.int8),
        )
        # A list item's number or letter is no sentence on its own.
        item = _has("last", signs.CLOSINGS, [Closing.ITEM, Closing.ABBREVIATION])
        verdicts = [(JOINS, [item, (slot("sentence", "signs"), contexts.LONE, True)])]
        for closing, openings in ENDS_BEFORE.items():
            last = _has("last", signs.CLOSINGS, [closing])
            verdicts.append((ENDS, [last, _has("next", signs.OPENINGS, openings)]))
        self.verdicts = Verdicts.of(verdicts)

    def records(self, chunks: list[str], outlines: Outlines) -> bytes:
        return bytes(12 * len(chunks))

    def run_ons(self, chunks: list[str], rules: Rules) -> dict[int, int]:
        return {}
