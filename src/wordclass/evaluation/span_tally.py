"""Counts spans as conlleval and seqeval do, and sorts the errors into kinds."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from wordclass.core.bio import NOUN_PHRASE, Range, ranges_in
from wordclass.core.storage import stated
from wordclass.core.views import column_of
from wordclass.evaluation.alignment import Answer
from wordclass.evaluation.figures import SPAN_ERRORS, Example, Retrieval, SpanScores
from wordclass.evaluation.tally import example_at, retrieval

_EXAMPLES = 5


def compared(answer: Answer, column: str) -> tuple[list[Range], list[Range], list[Range]] | None:
    """The gold spans, the predicted ones, and those with words that the gold splits otherwise."""
    if not (labels := column_of(answer.gold, column)):
        return None
    inexact: list[Range]
    if answer.spans is None:
        found, inexact = ranges_in(column_of(answer.predicted, column) or ()), []
    else:
        found, inexact = answer.spans.get(column, ([], []))
    if column == "chunk" and not stated(answer.gold, column):  # a tree defines only these
        found, inexact = ([one for one in own if one[2] == NOUN_PHRASE] for own in (found, inexact))
    return ranges_in(labels), found, inexact


class SpanTally:
    def __init__(self, column: str) -> None:
        self._column = column
        self.sentences = 0
        self._gold, self._predicted, self._right, self._errors = (Counter[str]() for _ in range(4))
        self._examples: dict[str, list[Example]] = defaultdict(list)

    def add(self, answer: Answer, number: int) -> None:
        if not (sides := compared(answer, self._column)):
            return
        gold, found, inexact = sides
        self.sentences += 1
        self._gold.update(kind for *_, kind in gold)
        self._predicted.update(kind for *_, kind in found + inexact)
        self._right.update(kind for *_, kind in {*gold} & {*found})
        in_gold, in_found = (
            {at for first, last, _ in own for at in range(first, last)}
            for own in (gold, found + inexact)
        )
        bounds, errors = {own[:2] for own in found}, []
        for first, last, _ in sorted({*gold} - {*found}):
            kind = "missed" if in_found.isdisjoint(range(first, last)) else "wrong_bounds"
            errors.append(("wrong_label" if (first, last) in bounds else kind, first, last))
        errors += [
            ("spurious", a, b) for a, b, _ in found + inexact if in_gold.isdisjoint(range(a, b))
        ]
        for kind, first, last in errors:
            self._errors[kind] += 1
            if len(self._examples[kind]) < _EXAMPLES:
                self._examples[kind].append(example_at(answer.gold.words, first, last, number))

    def scores(self) -> SpanScores:
        gold, predicted, right = self._gold, self._predicted, self._right
        kinds = sorted({*gold, *predicted}, key=lambda kind: (-gold[kind], kind))
        return SpanScores(
            **vars(retrieval(right.total(), gold.total(), predicted.total())),
            labels={kind: retrieval(right[kind], gold[kind], predicted[kind]) for kind in kinds},
            **{kind: self._errors[kind] for kind in SPAN_ERRORS},
            examples={kind: self._examples[kind] for kind in SPAN_ERRORS},
        )


def _means(runs: Sequence[Retrieval], counts: Sequence[str] = ()) -> dict[str, Any]:
    names = ("gold", "predicted", *counts)
    means: dict[str, Any] = {
        name: round(fmean(getattr(run, name) for run in runs)) for name in names
    }
    shares = ("precision", "recall", "f1")
    return means | {name: fmean(getattr(run, name) or 0 for run in runs) for name in shares}


def mean_of(runs: Sequence[SpanScores]) -> SpanScores:
    """Over several seeds, with the first one's examples."""
    kinds = dict.fromkeys(kind for run in runs for kind in run.labels)
    labels = {
        kind: Retrieval(**_means([run.labels[kind] for run in runs if kind in run.labels]))
        for kind in kinds
    }
    return SpanScores(**_means(runs, SPAN_ERRORS), labels=labels, examples=runs[0].examples)
