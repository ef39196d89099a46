"""The data behind every report. Shares are in per cent, and None where nothing was counted."""

from dataclasses import dataclass, field
from typing import Any

from wordclass.core.columns import COLUMNS, LABEL_COLUMNS
from wordclass.former import public

ALL = "all"  # the name, among the columns, of UPOS, XPOS and FEATS together
UFEATS, LEMMA, UDEVAL_LEMMA = "ufeats", "lemma", "udeval_lemma"
# As `udeval` counts a column. Each is shown only where that makes a difference.
VARIANTS = {UFEATS: "feats", UDEVAL_LEMMA: LEMMA}
# Each column and then its variant. They are attributes of Scores and Row.
SCORED = tuple(own for c in COLUMNS for own in (c, *VARIANTS) if VARIANTS.get(own, own) == c)
OPEN_ENDED = set(SCORED) - set(LABEL_COLUMNS)  # no part of ALL, and with no list of their values
SPAN_ERRORS = ("missed", "spurious", "wrong_label", "wrong_bounds")
REVIEWED = 0.05  # the least confident share of the words, which a reviewer might check


@public
@dataclass(frozen=True)
class Retrieval:
    """How many of the corpus's items the tagger found, and how many of its own were right."""

    gold: int
    predicted: int
    precision: float | None
    recall: float | None
    f1: float


@public
@dataclass(frozen=True)
class Example:
    """A wrongly tagged word and its neighbours, and its sentence's number in the corpus, from 1."""

    sentence: int
    before: str
    word: str
    after: str


@public
@dataclass(frozen=True)
class Confusion:
    """One tag given in place of another."""

    gold: str
    predicted: str
    count: int
    examples: list[Example]


@public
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


@public
@dataclass(frozen=True)
class SpanScores(Retrieval):
    """A span is right if both its words and its label are.

    Attributes:
        labels: the same figures for each label, the commonest first.
        missed: how many gold spans no predicted one overlaps.
        spurious: how many predicted spans overlap no gold one.
        wrong_label: how many gold spans have their words found, under another label.
        wrong_bounds: how many others are wrong: a predicted span has only some of the same words.
        examples: a few of each of those four kinds.
    """

    labels: dict[str, Retrieval]
    missed: int
    spurious: int
    wrong_label: int
    wrong_bounds: int
    examples: dict[str, list[Example]]


class _GainedSpans:
    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"spans": {}} | state)  # which an earlier release's pickle lacks


@dataclass(frozen=True, repr=False)
class Figures(_GainedSpans):
    words: int
    sentences: int
    columns: dict[str, Column]
    splitting: dict[str, Retrieval]
    calibration_error: float | None
    errors_in_least_confident: float | None
    notes: list[str]
    spans: dict[str, SpanScores] = field(default_factory=dict)


@public
@dataclass(frozen=True)
class Row(_GainedSpans):
    """One model's results. Those of `accuracy`, `unseen` and `ambiguous` are in the main column.

    Attributes:
        by_seed: the accuracy of each training.
        bytes: the size of the model's file.
        training_seconds: None for a model that came trained.
        by_epoch: pairs of an epoch and the accuracy on the dev part.
        by_share: pairs of a share of the training data and the accuracy, for the first seed.
        spans: the scores of "chunk" and "entity". If one is the main column, `accuracy` is its F1.
    """

    model: str
    accuracy: float
    by_seed: list[float]
    upos: float | None
    xpos: float | None
    feats: float | None
    unseen: float | None
    ambiguous: float | None
    words_per_second: float
    bytes: int
    training_seconds: float | None
    by_epoch: list[tuple[float, float]]
    by_share: list[tuple[float, float]]
    ufeats: float | None = None
    lemma: float | None = None
    udeval_lemma: float | None = None
    spans: dict[str, SpanScores] = field(default_factory=dict)
