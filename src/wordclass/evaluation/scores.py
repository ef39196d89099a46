"""What `evaluate` returns. Pickles from 0.1.0 look for its parts here too."""

from dataclasses import asdict
from typing import Any

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.evaluation.figures import (  # noqa: F401
    ALL,
    LEMMA,
    SCORED,
    UDEVAL_LEMMA,
    UFEATS,
    VARIANTS,
    Column,
    Confusion,
    Example,
    Figures,
    Retrieval,
)
from wordclass.evaluation.html_report import page
from wordclass.evaluation.report import report
from wordclass.former import public


def _f1(name: str) -> Any:
    def read(scores: Figures) -> float | None:
        return scores.spans[name].f1 if name in scores.spans else None

    return property(read, doc=f"The F1 of the spans in `{name}`; None if they were not scored.")


def _accuracy(name: str, about: str) -> Any:
    def read(scores: Figures) -> float | None:
        column = scores.columns.get(name) or scores.columns.get(VARIANTS.get(name, name))
        return column.accuracy if column else None

    return property(read, doc=f"{about}; None if that was not scored.")


@public
class Scores(Figures):
    """A tagger's scores on a corpus, in per cent. Print it for the report.

    Attributes:
        words: The size of the corpus.
        sentences: Likewise.
        columns: The details for each column scored, and under "all" for several tags together.
        splitting: How well "words" and "sentences" were found; empty if they were given.
        calibration_error: The mean gap between confidence and accuracy, in points.
        errors_in_least_confident: The share of errors among the least confident 5% of words.
        notes: What to know before trusting the figures.
        spans: The details for "chunk" and "entity", where they were scored.
    """

    upos = _accuracy("upos", "The accuracy of UPOS")
    xpos = _accuracy("xpos", "The accuracy of XPOS")
    feats = _accuracy("feats", "The share of words with exactly the right features")
    ufeats = _accuracy(UFEATS, "The same for the universal features alone, as `udeval` counts")
    lemma = _accuracy(LEMMA, "The share of the gold lemmas that were found")
    udeval_lemma = _accuracy(UDEVAL_LEMMA, "The same, with a word that has none counted as right")
    chunk = _f1("chunk")
    entity = _f1("entity")

    @property
    def accuracy(self) -> float:
        """The share of words that are right in all of UPOS, XPOS and FEATS that were scored.

        Where only spans were, it is their F1.
        """
        if not self.columns:
            return next(iter(self.spans.values())).f1
        return (self.columns.get(ALL) or next(iter(self.columns.values()))).accuracy

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        headline = {name: getattr(self, name) for name in ("accuracy", *SCORED, *SPAN_COLUMNS)}
        return headline | asdict(self)

    def to_html(self) -> str:
        """The report as one self-contained page, with confusion matrices and errors in context."""
        return page(self)

    def __str__(self) -> str:
        return report(self)

    def __repr__(self) -> str:
        shown = [f"{name}={column.accuracy:.2f}" for name, column in self.columns.items()]
        shown += [f"{name}={own.f1:.2f}" for name, own in self.spans.items()]
        return f"Scores({', '.join(shown)}, words={self.words})"
