"""Scores as plain text, and the tables that the HTML report shares."""

import textwrap
from itertools import starmap

from wordclass.core.columns import COLUMNS, SPAN_COLUMNS
from wordclass.display.style import visible
from wordclass.display.terminal import lined_up
from wordclass.evaluation.figures import (
    REVIEWED,
    SCORED,
    SPAN_ERRORS,
    Column,
    Confusion,
    Example,
    Figures,
    Retrieval,
    SpanScores,
)

Table = list[list[str]]  # the first row is the header

_TAGS = 60
_FEATURES = 15  # their combinations are long, and many
_CONFUSIONS = 10
_CONTEXT = 26  # characters on each side


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"


def title(column: str) -> str:
    return column.upper() if column in (*SCORED, *SPAN_COLUMNS) else column


def heading(scores: Figures) -> str:
    counts = {"word": scores.words, "sentence": scores.sentences}
    size = " in ".join(f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in counts.items())
    return f"{size}. Scores are in per cent."


def accuracies(scores: Figures) -> Table:
    measure = "F1" if scores.splitting else "accuracy"
    return [["", measure, "95% interval", "unseen", "ambiguous", "whole sentences"]] + [
        [
            title(name),
            figure(column.accuracy),
            "-".join(map(figure, column.interval)),
            _of(column.unseen, column.unseen_words),
            _of(column.ambiguous, column.ambiguous_words),
            figure(column.whole_sentences),
        ]
        for name, column in scores.columns.items()
    ]


def _of(share: float | None, words: int) -> str:
    return f"{figure(share)} of {words:,}" if words else "-"


def retrievals(kind: str, found: dict[str, Retrieval]) -> Table:
    return [[kind, "precision", "recall", "F1", "gold", "predicted"]] + [
        [name, *map(figure, (r.precision, r.recall, r.f1)), f"{r.gold:,}", f"{r.predicted:,}"]
        for name, r in found.items()
    ]


def span_tables(name: str, scores: SpanScores) -> tuple[Table, Table]:
    """The figures in all and by label, and the kinds of error."""
    by_label = retrievals(title(name), {"all spans": scores} | scores.labels)
    errors = [[f"{title(name)} errors", "times", "for example"]]
    for kind in SPAN_ERRORS:
        example = "".join(map(_in_context, scores.examples[kind][:1]))
        errors.append([kind.replace("_", " "), f"{getattr(scores, kind):,}", example])
    return by_label[: _TAGS + 2], errors


def detailed(scores: Figures) -> list[tuple[str, Column]]:
    """The columns that get a section of their own."""
    columns = scores.columns.items()
    return [
        (name, own) for name, own in columns if own.tags or (name in COLUMNS and own.confusions)
    ]


def on_confidence(scores: Figures) -> list[str]:
    lines = []
    if (error := scores.calibration_error) is not None:
        lines.append(f"Expected calibration error: {error:.2f} points.")
    if (found := scores.errors_in_least_confident) is not None:
        lines.append(
            f"The least confident {REVIEWED:.0%} of words hold {found:.1f}% of the errors."
        )
    return lines


def noted(notes: list[str]) -> list[str]:
    return [textwrap.fill(f"Note: {visible(note)}", 96, break_on_hyphens=False) for note in notes]


def report(scores: Figures) -> str:
    blocks = [heading(scores), *noted(scores.notes)]
    if scores.splitting:
        blocks.append(lined_up(retrievals("splitting", scores.splitting)))
    if scores.columns:
        blocks += [lined_up(accuracies(scores)), "\n".join(on_confidence(scores))]
    for by_label, errors in starmap(span_tables, scores.spans.items()):
        blocks += [lined_up(by_label), lined_up(errors, left=(0, 2))]
    for name, column in detailed(scores):
        if column.tags:
            blocks.append(_by_tag(title(name), column, _FEATURES if name == "feats" else _TAGS))
        blocks.append(_confusions(title(name), column.confusions))
    return "\n\n".join(filter(None, blocks))


def _by_tag(name: str, column: Column, most: int) -> str:
    rarer = len(column.tags) - most
    rest = f"\n... and {rarer:,} rarer tags" if rarer > 0 else ""
    return lined_up(retrievals(name, column.tags)[: most + 1]) + rest


def _in_context(example: Example) -> str:
    before, after = example.before, example.after
    if len(before) > _CONTEXT:
        before = before[-_CONTEXT:].partition(" ")[2]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT].rpartition(" ")[0]
    return f"{before} [{example.word}] {after}".strip()


def _confusions(name: str, confusions: list[Confusion]) -> str:
    table = [[f"gold {name}", "tagged as", "times", "for example"]]
    for confusion in confusions[:_CONFUSIONS]:
        context = _in_context(confusion.examples[0])
        table.append([confusion.gold, confusion.predicted, f"{confusion.count:,}", context])
    return lined_up(table, left=(0, 1, 3)) if confusions else ""
