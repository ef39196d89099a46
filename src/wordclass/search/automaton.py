"""Leftmost-longest matches, in time that is linear in the sentence.

Trying each start in turn is quadratic for a pattern such as `"a" | "a"* "b"`, which looks far and
then settles for little. So the automaton reads a sentence once, backwards, with a thread for each
place where a match could end. Of two threads that meet, only the one with the later end matters.
That gives the longest match from every word, and a walk forwards picks among them.

`scan` is the readable twin of native/scan.c, which takes its place where built.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.search.pattern import Choice, Condition, Node, OneWord, Repeat, Series

if TYPE_CHECKING:
    from numpy.typing import NDArray

FORK = -1  # in place of a condition: go on at both of the step's successors, without a word
DONE = 0  # the step that stands before a match's first word


class Automaton:
    """Each step is a condition's number and two successors. Only a fork uses the second."""

    def __init__(self, tree: Node) -> None:
        self.conditions: dict[Condition, int] = {}
        self._steps = [(FORK, DONE, DONE)]
        self.entry = self._build(tree, DONE)
        self.steps = np.array(self._steps, np.int32)  # [steps, 3]

    def _step(self, condition: int, then: int, other: int = DONE) -> int:
        self._steps.append((condition, then, other))
        return len(self._steps) - 1

    def _build(self, node: Node, then: int) -> int:
        """The step that reads `node` from its last word to its first, and goes on at `then`."""
        match node:
            case OneWord(condition):
                return self._step(self.conditions.setdefault(condition, len(self.conditions)), then)
            case Series(parts):
                for part in parts:
                    then = self._build(part, then)
                return then
            case Choice(parts):
                entry = self._build(parts[0], then)
                for part in parts[1:]:
                    entry = self._step(FORK, entry, self._build(part, then))
                return entry
            case Repeat(part, least, most):
                entry = then
                if most is None:
                    loop = self._step(FORK, DONE)
                    body = self._build(part, loop)
                    self._steps[loop] = FORK, body, then
                    entry, least = (body, least - 1) if least else (loop, 0)
                for _ in range(least, most or 0):
                    entry = self._step(FORK, self._build(part, entry), then)
                for _ in range(least):
                    entry = self._build(part, entry)
                return entry


@native.twin
def scan(
    steps: NDArray[np.int32], entry: int, holds: NDArray[np.bool_], bounds: NDArray[np.int64]
) -> bytes:
    """int64 [matches, 2]: each match's first word, and the one after its last.

    `holds` is [conditions, words], and sentence j has words `bounds[j]:bounds[j + 1]`.
    """
    table, rows = steps.tolist(), [row.tobytes() for row in holds]
    found: list[tuple[int, int]] = []

    def enter(threads: dict[int, int], step: int, end: int) -> None:
        waiting = [step]
        while waiting:
            if (step := waiting.pop()) not in threads:
                threads[step] = end
                if table[step][0] == FORK:
                    waiting += table[step][1:]

    fresh: dict[int, int] = {}
    enter(fresh, entry, 0)
    could_end = holds[[table[step][0] for step in fresh if table[step][0] != FORK]].any(0).tobytes()
    for first, last in pairwise(bounds.tolist()):
        longest = []  # from each word that starts a match, last word first
        threads: dict[int, int] = {}  # each step's match's end; the later ends come first
        for word in reversed(range(first, last)):
            if could_end[word]:
                enter(threads, entry, word + 1)
            if threads:
                before, threads = threads, {}
                for step, end in before.items():
                    condition, then, _ = table[step]
                    if condition != FORK and rows[condition][word]:
                        enter(threads, then, end)
                if DONE in threads:
                    longest.append((word, threads[DONE]))
        for start, end in reversed(longest):
            if not found or start >= found[-1][1]:
                found.append((start, end))
    return np.array(found, np.int64).tobytes()
