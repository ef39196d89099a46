"""Noun phrases and names, from a model's part for them. docs/architecture.md has its arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.annotating import recurrence
from wordclass.annotating.features import as_learnt, label_keys
from wordclass.annotating.pairs import Labelled
from wordclass.annotating.rows import Rows, within
from wordclass.core.bio import OUTSIDE, parsed
from wordclass.core.columns import Coded
from wordclass.models.file import Model
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

MOST_KINDS = 250
# The network tells a span's last word from its others. After the state outside, each kind has:
BEGIN, INSIDE, END, SINGLE = range(4)


def state_of(kind: int, role: int) -> int:
    return 1 + 4 * kind + role


def valid_links(kinds: int) -> NDArray[np.bool_]:
    """[states + 2, states]: from each state, then from the start, and then to the end."""
    kind, role = np.divmod(np.arange(-1, 4 * kinds), 4)
    closes, opens = role >= END, (role == BEGIN) | (role == SINGLE)
    goes_on = ~closes[:, None] & ~opens & (kind[:, None] == kind)
    return np.vstack([closes[:, None] & opens | goes_on, opens, closes])


def kinds_of(part: Part) -> list[str]:
    kinds = part.description.get("kinds")
    if not (
        isinstance(kinds, list)
        and len(kinds) <= MOST_KINDS
        and all(isinstance(own, str) and parsed(f"B-{own}") and own.isprintable() for own in kinds)
    ):
        raise damaged("its kinds of span are unreadable")
    return kinds


def tags_learnt(part: Part) -> Sequence[tuple[str | None, str | None]]:
    """One label with the columns of tags that the part was shown."""
    shown = part.description.get("sees")
    if not isinstance(shown, list):
        raise damaged("its kinds of span are unreadable")
    return [("X" if "upos" in shown else None, "X" if "xpos" in shown else None)]


class SpanFinder:
    def __init__(self, part: Part, model: Model, engine: str) -> None:
        kinds = kinds_of(part)
        self._table = (OUTSIDE, *(f"{letter}-{kind}" for kind in kinds for letter in "BIIB"))
        states = len(self._table)
        weights = within(part, "output.weights", np.int16, recurrence.LARGEST_WEIGHT, states, None)
        bias = within(part, "output.bias", np.float32, recurrence.LARGEST_SCORE, states)
        links = within(part, "links", np.float32, recurrence.LARGEST_SCORE, states + 2, states)
        self._network = weights, bias, np.where(valid_links(len(kinds)), links, recurrence.NEVER)
        keys = label_keys(as_learnt(model.labels, tags_learnt(part)))
        self._rows = Rows(part, keys, weights.shape[1], engine, model)

    def find(self, words: Labelled) -> Coded:
        found = [
            recurrence.best_path(cache.rows, *self._network, pairs, bounds)
            for cache, pairs, bounds in self._rows.jobs(words)
        ]
        return Coded(self._table, b"".join(found))
