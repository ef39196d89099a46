"""What `evaluate` returns. Shares are in per cent, and None where there was nothing to count."""

from dataclasses import asdict, dataclass
from typing import Any

ALL = "all"  # the name, among the columns, of all of them together
REVIEWED = 0.05  # the least confident share of the words, which a reviewer might check


@dataclass(frozen=True)
class Retrieval:
    """How many of the corpus's items the tagger found, and how many of its own were right."""

    gold: int
    predicted: int
    precision: float | None
    recall: float | None
    f1: float


@dataclass(frozen=True)
class Example:
    """A wrongly tagged word and its neighbours, and its sentence's number in the corpus, from 1."""

    sentence: int
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class Confusion:
    """One tag given in place of another."""

    gold: str
    predicted: str
    count: int
    examples: list[Example]


@dataclass(frozen=True)
class Column:
    """The scores of one kind of tag, or of all kinds together."""

    accuracy: float
    interval: tuple[float, float]
    words: int
    unseen: float | None
    unseen_words: int
    ambiguous: float | None
    ambiguous_words: int
    whole_sentences: float | None
    tags: dict[str, Retrieval]  # the commonest first
    confusions: list[Confusion]  # likewise


@dataclass(frozen=True, repr=False)
class Scores:
    """A tagger's scores on a corpus, in per cent. Print it for the report.

    Attributes:
        words: The size of the corpus.
        sentences: Likewise.
        columns: The details for each column scored, and under "all" for several together.
        splitting: How well "words" and "sentences" were found; empty if they were given.
        calibration_error: The mean gap between confidence and accuracy, in points.
        errors_in_least_confident: The share of errors among the least confident 5% of words.
        notes: What to know before trusting the figures.
    """

    words: int
    sentences: int
    columns: dict[str, Column]
    splitting: dict[str, Retrieval]
    calibration_error: float | None
    errors_in_least_confident: float | None
    notes: list[str]

    def _accuracy(self, name: str) -> float | None:
        return self.columns[name].accuracy if name in self.columns else None

    @property
    def accuracy(self) -> float:
        """The share of words that are right in every column scored."""
        return list(self.columns.values())[-1].accuracy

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

    def to_dict(self) -> dict[str, Any]:
        """Everything, ready for `json.dumps`."""
        headline = {name: getattr(self, name) for name in ("accuracy", "upos", "xpos", "feats")}
        return headline | asdict(self)

    def to_html(self) -> str:
        """The report as one self-contained page, with confusion matrices and errors in context."""
        from wordclass.evaluation.html_report import page

        return page(self)

    def __str__(self) -> str:
        from wordclass.evaluation.report import report

        return report(self)

    def __repr__(self) -> str:
        shown = [f"{name}={column.accuracy:.2f}" for name, column in self.columns.items()]
        return f"Scores({', '.join(shown)}, words={self.words})"
