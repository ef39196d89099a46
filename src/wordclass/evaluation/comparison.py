"""What `compare` returns. Accuracies are in per cent, and means over the seeds."""

from dataclasses import asdict, dataclass
from statistics import stdev
from typing import Any

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.display.terminal import lined_up
from wordclass.evaluation.figures import SCORED, SPAN_ERRORS, VARIANTS, Row
from wordclass.evaluation.plot import draw
from wordclass.evaluation.report import figure, noted, title
from wordclass.files.access import PathLike
from wordclass.former import public


@public
@dataclass(frozen=True)
class Difference:
    """By how many points one model beats another. It is `significant` if its `p` is under 0.05."""

    better: str
    worse: str
    points: float
    interval: tuple[float, float]
    p: float
    significant: bool


@public
@dataclass(frozen=True, repr=False)
class Comparison:
    """Several models' results on one corpus. Print it for the table.

    Attributes:
        column: The main column, which the models are ranked by.
        words: How many words were scored.
        rows: The results of each model, in the order given.
        differences: A paired bootstrap of each pair of models.
        notes: What to know before trusting the figures.
    """

    column: str
    words: int
    rows: list[Row]
    differences: list[Difference]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        return asdict(self)

    def plot(self, path: PathLike) -> None:
        """Draws accuracy, its costs and the learning curves, to a .png, .svg or .pdf file."""
        draw(self.rows, self.column, path)

    def __str__(self) -> str:
        measure = "F1" if self.column in SPAN_COLUMNS else "Accuracy"
        heading = f"{measure} on {self.words:,} words, in per cent."
        if any(len(row.by_seed) > 1 for row in self.rows):
            heading += " Means over the seeds, and their standard deviation (sd)."
        blocks = [heading, *noted(self.notes), self._results(), *map(self._spans, SPAN_COLUMNS)]
        blocks += [self._shares(), self._verdicts()]
        return "\n\n".join(filter(None, blocks))

    def __repr__(self) -> str:
        shown = [f"{row.model}={row.accuracy:.2f}" for row in self.rows]
        return f"Comparison({self.column}: {', '.join(shown)})"

    def _results(self) -> str:
        others = [
            name
            for name in SCORED
            if name != self.column and any(getattr(row, name) is not None for row in self.rows)
        ]
        for name, plain in VARIANTS.items():
            if all(getattr(row, name) in (None, getattr(row, plain)) for row in self.rows):
                others = [own for own in others if own != name]
        scores = [title(self.column), "sd", "unseen", "ambiguous", *map(title, others)]
        table = [["model", *scores, "words/s", "MB", "training"]]
        for row in self.rows:
            spread = stdev(row.by_seed) if len(row.by_seed) > 1 else None
            shares = row.accuracy, spread, row.unseen, row.ambiguous
            table.append(
                [
                    row.model,
                    *map(figure, (*shares, *(getattr(row, name) for name in others))),
                    f"{round(row.words_per_second, -3):,.0f}",
                    f"{row.bytes / 1e6:.1f}",
                    "-" if row.training_seconds is None else f"{row.training_seconds:.0f} s",
                ]
            )
        return lined_up(table)

    def _spans(self, name: str) -> str:
        kinds = (kind.replace("_", " ") for kind in SPAN_ERRORS)
        table = [[title(name), "precision", "recall", "F1", *kinds]]
        for row in (own for own in self.rows if name in own.spans):
            scores = row.spans[name]
            errors = [f"{getattr(scores, kind):,}" for kind in SPAN_ERRORS]
            labels = {
                f"  {kind}": own for kind, own in scores.labels.items() if len(scores.labels) > 1
            }
            for line, own in ({row.model: scores} | labels).items():
                figures = map(figure, (own.precision, own.recall, own.f1))
                table.append([line, *figures, *(errors if own is scores else [""] * len(errors))])
        return lined_up(table) if table[1:] else ""

    def _shares(self) -> str:
        if not (rows := [row for row in self.rows if row.by_share]):
            return ""
        header = ["training data", *(f"{100 * share:g}%" for share, _ in rows[0].by_share)]
        return lined_up([header, *([r.model, *(figure(a) for _, a in r.by_share)] for r in rows)])

    def _verdicts(self) -> str:
        best = max(self.rows, key=lambda row: row.accuracy).model
        table = [
            [
                difference.worse,
                figure(difference.points),
                " to ".join(map(figure, difference.interval)),
                f"{difference.p:.3f}",
                "real" if difference.significant else "could be chance",
            ]
            for difference in self.differences
            if difference.better == best
        ]
        header = [f"{best} leads", "by", "95% interval", "p", ""]
        return lined_up([header, *table], left=(0, 4)) if table else ""
