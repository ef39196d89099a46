"""What `evaluate` returns. Pickles from 0.1.0 look for its parts here too."""

from dataclasses import asdict
from typing import Any

from wordclass.evaluation.figures import (  # noqa: F401
    ALL,
    LEMMA,
    SCORED,
    UDEVAL_LEMMA,
    UFEATS,
    Column,
    Confusion,
    Example,
    Figures,
    Retrieval,
)
from wordclass.evaluation.html_report import page
from wordclass.evaluation.report import report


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
    """

    def _accuracy(self, name: str) -> float | None:
        return self.columns[name].accuracy if name in self.columns else None

    @property
    def accuracy(self) -> float:
        """The share of words that are right in all of UPOS, XPOS and FEATS that were scored."""
        return (self.columns.get(ALL) or next(iter(self.columns.values()))).accuracy

    @property
    def upos(self) -> float | None:
        """The accuracy of UPOS; None if it was not scored."""
        return self._accuracy("upos")

    @property
    def xpos(self) -> float | None:
        """The accuracy of XPOS; None if it was not scored."""
        return self._accuracy("xpos")

    @property
    def feats(self) -> float | None:
        """The share of words with exactly the right features; None if they were not scored."""
        return self._accuracy("feats")

    @property
    def ufeats(self) -> float | None:
        """The same for the universal features alone, which is `udeval`'s UFeats."""
        return self._accuracy(UFEATS if UFEATS in self.columns else "feats")

    @property
    def lemma(self) -> float | None:
        """The share of the gold lemmas that were found; None if lemmas were not scored."""
        return self._accuracy(LEMMA)

    @property
    def udeval_lemma(self) -> float | None:
        """`udeval`'s Lemmas, in which a word that has no gold lemma counts as right."""
        return self._accuracy(UDEVAL_LEMMA if UDEVAL_LEMMA in self.columns else LEMMA)

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        headline = {name: getattr(self, name) for name in ("accuracy", *SCORED)}
        return headline | asdict(self)

    def to_html(self) -> str:
        """The report as one self-contained page, with confusion matrices and errors in context."""
        return page(self)

    def __str__(self) -> str:
        return report(self)

    def __repr__(self) -> str:
        shown = [f"{name}={column.accuracy:.2f}" for name, column in self.columns.items()]
        return f"Scores({', '.join(shown)}, words={self.words})"
