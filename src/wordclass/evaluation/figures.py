"""The data behind every report. Shares are in per cent, and None where nothing was counted."""

from dataclasses import dataclass

from wordclass.core.columns import COLUMNS, LABEL_COLUMNS
from wordclass.former import public

ALL = "all"  # the name, among the columns, of UPOS, XPOS and FEATS together
UFEATS, LEMMA, UDEVAL_LEMMA = "ufeats", "lemma", "udeval_lemma"
# As `udeval` counts a column. Each is shown only where that makes a difference.
VARIANTS = {UFEATS: "feats", UDEVAL_LEMMA: LEMMA}
# Each column and then its variant. They are attributes of Scores and Row.
SCORED = tuple(own for c in COLUMNS for own in (c, *VARIANTS) if VARIANTS.get(own, own) == c)
OPEN_ENDED = set(SCORED) - set(LABEL_COLUMNS)  # no part of ALL, and with no list of their values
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


@dataclass(frozen=True, repr=False)
class Figures:
    words: int
    sentences: int
    columns: dict[str, Column]
    splitting: dict[str, Retrieval]
    calibration_error: float | None
    errors_in_least_confident: float | None
    notes: list[str]


@public
@dataclass(frozen=True)
class Row:
    """One model's results. Those of `accuracy`, `unseen` and `ambiguous` are in the main column.

    Attributes:
        by_seed: the accuracy of each training.
        bytes: the size of the model's file.
        training_seconds: None for a model that came trained.
        by_epoch: pairs of an epoch and the accuracy on the dev part.
        by_share: pairs of a share of the training data and the accuracy, for the first seed.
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
