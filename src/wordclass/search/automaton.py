"""The longest match from each word, in time that is linear in the sentence.

Trying each start in turn is quadratic for a pattern such as `"a" | "a"* "b"`, which looks far and
then settles for little. So the automaton reads a sentence once, backwards, with a thread for each
place where a match could end. Of two threads that meet, only the one with the later end matters.
A walk forwards then drops each match that lies inside an earlier one.

`scan` is the readable twin of native/scan.c, which takes its place where built.
"""

from __future__ import annotations

from collections.abc import Container
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.search.tree import (
    Choice,
    Condition,
    Edge,
    Logic,
    Node,
    OneWord,
    Region,
    Repeat,
    Series,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

# A fork goes on at both its successors. The next two go on if the condition holds for the word that
# they stand before, or after. Only the last three take a word.
FORK, BEFORE, AFTER, WORD, TARGET, TOKEN_TARGET = range(6)
DONE = 0  # the step that stands before a match's first word
NO_TARGET = -1
_INSIDE_TOKEN, _ENDS_TOKEN = Logic("inside token", ()), Logic("ends token", ())


class _Step(NamedTuple):
    kind: int
    condition: Condition | None
    then: int
    other: int = DONE


class Automaton:
    """A condition in `spelt` may also fit a whole multiword token, as "du" does."""

    def __init__(self, tree: Node, spelt: Container[Condition] = ()) -> None:
        self._steps, self._spelt = [_Step(FORK, None, DONE)], spelt
        self.entry = self._build(tree, DONE)
        used = (own.condition for own in self._steps if own.condition is not None)
        self.conditions = list(dict.fromkeys(used))
        numbers: dict[Condition | None, int] = {own: at for at, own in enumerate(self.conditions)}
        rows = [(kind, numbers.get(own, 0), *rest) for kind, own, *rest in self._steps]
        self.steps = np.array(rows, np.int32)  # [steps, 4]

    def _step(self, kind: int, condition: Condition | None, then: int, other: int = DONE) -> int:
        self._steps.append(_Step(kind, condition, then, other))
        return len(self._steps) - 1

    def _build(self, node: Node, then: int) -> int:
        """The step that reads `node` from its last word to its first, and goes on at `then`."""
        match node:
            case OneWord(condition, is_target):
                entry = self._step(TARGET if is_target else WORD, condition, then)
                if condition not in self._spelt:
                    return entry
                opens = Logic("opens token", (condition,))
                first = self._step(TOKEN_TARGET if is_target else WORD, opens, then)
                last = self._build(Repeat(OneWord(_INSIDE_TOKEN), 0, None), first)
                return self._step(FORK, None, entry, self._step(WORD, _ENDS_TOKEN, last))
            case Edge(condition, opens):
                return self._step(BEFORE if opens else AFTER, condition, then)
            case Region(part, ends):
                return self._confined(part, ends, then)
            case Series(parts):
                for part in parts:
                    then = self._build(part, then)
                return then
            case Choice(parts):
                entry = self._build(parts[0], then)
                for part in parts[1:]:
                    entry = self._step(FORK, None, entry, self._build(part, then))
                return entry
            case Repeat(part, least, most):
                entry = then
                if most is None:
                    loop = self._step(FORK, None, DONE)
                    body = self._build(part, loop)
                    self._steps[loop] = _Step(FORK, None, then, body)
                    entry, least = (body, least - 1) if least else (loop, 0)
                for _ in range(least, most or 0):
                    entry = self._step(FORK, None, then, self._build(part, entry))
                for _ in range(least):
                    entry = self._build(part, entry)
                return entry

    def _confined(self, part: Node, ends: Condition, then: int) -> int:
        """No word but the last may end a region. So that one is read by a copy of the steps."""
        first = len(self._steps)
        entry = self._build(part, then)
        count = len(self._steps) - first

        def copy_of(step: int) -> int:
            return step + count * (step >= first)

        for at, step in enumerate(self._steps[first:], first):
            if step.kind < WORD:
                self._step(step.kind, step.condition, copy_of(step.then), copy_of(step.other))
            else:
                assert step.condition is not None
                self._steps.append(step)
                stays = Logic("&", (step.condition, Logic("!", (ends,))))
                self._steps[at] = step._replace(condition=stays)
        return copy_of(entry)


@native.twin
def scan(
    steps: NDArray[np.int32], entry: int, holds: NDArray[np.bool_], bounds: NDArray[np.int64]
) -> bytes:
    """int64 [matches, 3]: each match's first word, the one after its last, and its target.

    A target is twice its word's number, plus one if it is that word's whole token.
    `holds` is [conditions, words], and sentence j has words `bounds[j]:bounds[j + 1]`.
    """
    table, rows = steps.tolist(), [row.tobytes() for row in holds]
    found: list[tuple[int, int, int]] = []
    threads: dict[int, tuple[int, int]]  # each step's match's end and target; later ends come first

    def enter(step: int, end: int, target: int, gap: int) -> None:
        waiting = [step]
        while waiting:
            if (step := waiting.pop()) in threads:
                continue
            threads[step] = end, target
            kind, condition, then, other = table[step]
            if kind == FORK:
                waiting += then, other
            elif kind < WORD and first <= (word := gap - (kind == AFTER)) < last:
                waiting += [then] * rows[condition][word]

    for first, last in pairwise(bounds.tolist()):
        longest, threads = [], {}  # from each word that starts a match, last word first
        for word in reversed(range(first, last)):
            enter(entry, word + 1, NO_TARGET, word + 1)
            before, threads = threads, {}
            for step, (end, target) in before.items():
                kind, condition, then, _ = table[step]
                if kind >= WORD and rows[condition][word]:
                    if kind > WORD and target == NO_TARGET:
                        target = 2 * word + (kind == TOKEN_TARGET)
                    enter(then, end, target, word)
            if DONE in threads:
                longest.append((word, *threads[DONE]))
        for match in reversed(longest):
            if not found or match[1] > found[-1][1]:
                found.append(match)
    return np.array(found, np.int64).tobytes()
