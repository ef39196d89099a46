"""A pattern at work. A comparison is made once for each distinct value; the rest is arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.columns import Coded
from wordclass.core.strings import Memo, as_array
from wordclass.core.tagsets import PENN, UPOS
from wordclass.errors import InputError
from wordclass.formats.notes import UNLABELLED
from wordclass.search.automaton import NO_TARGET, Automaton, scan
from wordclass.search.passages import Passage
from wordclass.search.pattern import parse
from wordclass.search.tree import Condition, Logic, ValueTest

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Mask = NDArray[np.bool_]
    Places = NDArray[np.int64]

_REMEMBERED_BYTES = 8_000_000  # for each column
_BYTES_AN_ENTRY = 150


class Hits(NamedTuple):
    """Runs of a passage's words. Each array is [hits]."""

    firsts: Places
    lasts: Places  # the word after each


class Matches(NamedTuple):
    whole: Hits
    targets: Hits  # the whole match if the pattern has no @, and empty if the @ took no word

    def counted(self) -> Hits:
        firsts, lasts = self.targets
        order = np.flatnonzero(firsts < lasts)
        order = order[firsts[order].argsort(kind="stable")]
        return Hits(firsts[order], lasts[order])


class _Verdicts(Memo):
    """For each value, a byte for each of a column's comparisons. No value is "_", as in a file."""

    def __init__(self, comparisons: dict[int, ValueTest]) -> None:
        self._numbers, tests = list(comparisons), [own.holds for own in comparisons.values()]
        super().__init__(
            lambda value: bytes([holds(UNLABELLED if value is None else value) for holds in tests]),
            _REMEMBERED_BYTES // (_BYTES_AN_ENTRY + len(tests)),
        )

    def of(self, values: Coded) -> dict[int, Mask]:
        """For each comparison, [words]."""
        rows = np.frombuffer(b"".join(map(self.__getitem__, values.table)), np.bool_)
        own = rows.reshape(len(values.table), -1).T.take(as_array(values.numbers), axis=1)
        return dict(zip(self._numbers, own, strict=True))


class _Compiled:
    """All that stays the same from one search to the next."""

    def __init__(self, pattern: str) -> None:
        self.pattern = parsed = parse(pattern)
        self.automaton, numbered = Automaton(parsed.tree), [*enumerate(parsed.comparisons)]
        self.verdicts = {
            column: _Verdicts({n: own for n, own in numbered if own.column == column})
            for column in dict.fromkeys(own.column for own in parsed.comparisons)
        }

    @cached_property
    def of_words(self) -> set[Condition]:
        """The conditions, and their parts, that ask how a word is spelt."""
        found: set[Condition] = set()

        def asks(own: Condition) -> bool:
            if isinstance(own, int):
                does = self.pattern.comparisons[own].column == "word"
            else:
                does = any([*map(asks, own.parts)])
            found.update([own] * does)
            return does

        for condition in self.automaton.conditions:
            asks(condition)
        return found

    @cached_property
    def with_tokens(self) -> Automaton:
        return Automaton(self.pattern.tree, self.of_words)


_compiled = lru_cache(maxsize=32)(_Compiled)  # for a program that searches text after text


class _Truth:
    """Where conditions hold, in one passage."""

    def __init__(self, passage: Passage, compared: dict[int, Mask]) -> None:
        self._passage, self._compared = passage, compared
        self.as_tokens: dict[int, Mask] = {}  # of words, with each spelt as its multiword token

    def marked(self, words: Places) -> Mask:
        (mask := np.zeros(self._passage.size + 1, np.bool_))[words] = True
        return mask[:-1]

    def __call__(self, condition: Condition, instead: Mapping[int, Mask] = {}) -> Mask:
        if isinstance(condition, int):
            return instead.get(condition, self._compared[condition])
        parts, passage = (self(own, instead) for own in condition.parts), self._passage
        match condition.operator:
            case "!":
                return ~next(parts)
            case "|":
                return reduce(np.logical_or, parts)
            case "&":
                return reduce(np.logical_and, parts, np.ones(passage.size, np.bool_))
            case "first" | "last":
                return self.marked(passage.bounds - (condition.operator == "last"))
            case "next":
                return np.where(self(Logic("last", ())), False, np.roll(next(parts), -1))
            case "ends token":
                return self.marked(passage.tokens.lasts - 1)
            case "inside token":
                edges = np.append(passage.tokens.firsts, passage.tokens.lasts - 1)
                return (passage.tokens.owners > 0) & ~self.marked(edges)
        return self._opens_token(condition.parts[0])

    def _opens_token(self, condition: Condition) -> Mask:
        """A token is one word to a condition that fits its spelling, and not all its words."""
        tokens, nowhere = self._passage.tokens, np.zeros(self._passage.size, np.bool_)
        fits = self(condition, self.as_tokens)
        fits = fits & ~self(condition, dict.fromkeys(self.as_tokens, nowhere))
        some, others = (
            np.bincount(tokens.owners, own, len(tokens.firsts) + 1)[1:] > 0
            for own in (fits, ~self(condition))
        )
        return self.marked(tokens.firsts[some & others])


class Matcher:
    """For one search. It notes what never matched, to say why nothing was found."""

    def __init__(self, pattern: str) -> None:
        self._own = _compiled(pattern) if isinstance(pattern, str) else _Compiled(pattern)
        self.comparisons = self._own.pattern.comparisons
        self.columns = [column for column in self._own.verdicts if column != "word"]
        self._never_held = set(range(len(self.comparisons)))
        self._possible: set[int] = set()  # though perhaps not in this text
        self._near: dict[int, str] = {}  # with a value that each came near to

    def matches(self, passage: Passage) -> Matches:
        own, automaton = self._own, self._own.automaton
        if not passage.size or not automaton.conditions:
            return Matches(*[Hits(*np.empty((2, 0), np.int64))] * 2)
        compared: dict[int, Mask] = {}
        for column, verdicts in own.verdicts.items():
            compared |= verdicts.of(passage.column(column))
        self._note(passage, compared)
        truth = _Truth(passage, compared)
        if "word" in own.verdicts and (tokens := passage.tokens).forms:
            truth.as_tokens = own.verdicts["word"].of(Coded(["", *tokens.forms], tokens.owners))
            automaton = own.with_tokens
        holds = np.array([truth(one) for one in automaton.conditions])  # [conditions, words]
        found = scan(automaton.steps, automaton.entry, holds, passage.bounds)
        firsts, lasts, targets = np.frombuffer(found, np.int64).reshape(-1, 3).T
        if not own.pattern.has_target:
            return Matches(Hits(firsts, lasts), Hits(firsts, lasts))
        words, is_marked = targets >> 1, targets != NO_TARGET
        beyond = words + is_marked
        if len(whole := np.flatnonzero(is_marked & (targets & 1 > 0))):
            beyond[whole] = passage.tokens.lasts[passage.tokens.owners[words[whole]] - 1]
        return Matches(Hits(firsts, lasts), Hits(words, beyond))

    def _note(self, passage: Passage, compared: dict[int, Mask]) -> None:
        self._never_held -= {number for number in self._never_held.copy() if compared[number].any()}
        for number in self._never_held - self._possible:
            _, holds, _, is_near = self.comparisons[number]
            if is_near:
                values, is_all = passage.possible_features()
                if any(map(holds, values)):
                    self._possible.add(number)
                elif near := next(filter(is_near, values), None):
                    self._near[number] = near
                    if is_all:
                        self.check()

    def check(self) -> None:
        """Refuses a feature that the words do have, but never as it was written."""
        for number in sorted((self._never_held - self._possible) & self._near.keys()):
            own, value = self.comparisons[number], self._near[number]
            meant = next(filter(own.is_near, value.split("|")))
            raise InputError(
                f"{own.text} can never match: a word's features are a set, such as {value}. "
                f'For one of them, write [feats contains "{meant}"], and join several with &'
            )

    def hints(self) -> Iterator[str]:
        """The tags that may have been mistyped."""
        for column, holds, text, _ in (self.comparisons[at] for at in sorted(self._never_held)):
            if column == "feats" and text.startswith("feats="):
                yield f"no word has {text}. For one feature among others, write feats contains"
            elif column in ("xpos", "pos") and any(map(holds, UPOS)):
                yield f"no word has {text}. For a universal tag, write upos"
            elif column == "upos" and any(map(holds, PENN)):
                yield f"no word has {text}. For a Penn Treebank tag, write xpos"
            elif column not in ("word", "lemma") and '-.*"' not in text:
                yield f"no word has {text}"
