"""What the pipeline hands on: many sentences' results in flat arrays, which `Sentence` views."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from wordclass.core.columns import Alternative, Coded
from wordclass.core.spans import Spans, Spellings
from wordclass.core.strings import Buffer


class Predicting(Protocol):
    """The model behind a batch, which works out the rest only when it is asked."""

    columns: tuple[str, ...]
    replaces: tuple[str, ...]  # those that take the place of a corpus's own
    by_label: dict[str, tuple[str | None, ...]]  # each label's tag, in the columns that it settles

    def column(self, name: str, batch: Batch) -> Coded: ...
    def alternatives(self, words: list[str], index: int, k: int) -> list[Alternative]: ...


@dataclass(eq=False, repr=False)
class Batch:
    bounds: list[int]  # [sentences + 1]: sentence j has words bounds[j]:bounds[j + 1]
    spans: Spans | None = None  # where the words came from raw text
    words: list[str] | None = None  # where they came already split
    predictor: Predicting | None = None  # None where the text was only split
    labels: bytes = b""  # uint16 [words]: numbers among the model's labels
    confidences: Buffer = b""  # float32 [words]
    coded: dict[str, Coded] = field(default_factory=dict)  # the columns that have been read

    @property
    def spellings(self) -> Spellings:
        return self.spans.spellings if self.spans else Spellings.of(self.words or [])

    def column(self, name: str) -> Coded | None:
        """None for a column that the model lacks."""
        if not self.predictor or name not in self.predictor.columns:
            return None
        if name not in self.coded:
            self.coded[name] = self.predictor.column(name, self)
        return self.coded[name]

    def words_of(self, sentence: int) -> list[str]:
        first, last = self.bounds[sentence], self.bounds[sentence + 1]
        return self.spans.words(first, last) if self.spans else (self.words or [])[first:last]
