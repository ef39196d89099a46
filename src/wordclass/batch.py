"""What the tagger hands on: many sentences' results in flat arrays, which `Sentence` views."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from wordclass.spans import Buffer, Spans, take

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

COLUMNS = ("upos", "xpos", "feats")
Label = tuple[str | None, str | None, str | None]  # a tag from each of COLUMNS


class Inventory:
    """A model's labels, as its results need them."""

    def __init__(
        self, labels: Sequence[Label], weigh: Callable[[list[str]], NDArray[np.float32]]
    ) -> None:
        self.labels = tuple(labels)
        self.weigh = weigh  # a sentence's probabilities [words, labels]
        # For each of COLUMNS, every label's tag; None for a column that the model lacks.
        self.columns = tuple(tags if any(tags) else None for tags in zip(*labels, strict=True))


@dataclass(slots=True)
class Batch:
    bounds: list[int]  # [sentences + 1]: sentence j has tokens bounds[j]:bounds[j + 1]
    spans: Spans | None = None  # None where the words came already split
    inventory: Inventory | None = None  # None where the text was only split
    labels: Buffer = b""  # uint16 [tokens]: numbers in the inventory
    confidences: Buffer = b""  # float32 [tokens]
    _tags: dict[int, list[str | None] | None] = field(default_factory=dict)

    def tags(self, column: int) -> list[str | None] | None:
        """Every token's tag in one of COLUMNS."""
        if column not in self._tags:
            table = self.inventory and self.inventory.columns[column]
            self._tags[column] = take(table, self.labels) if table else None
        return self._tags[column]

    def excerpt(self, sentence: int, with_labels: bool = False) -> Batch:
        """One sentence's text and confidences, free of the rest and, by default, of the model."""
        first, last = self.bounds[sentence : sentence + 2]
        spans = self.spans and self.spans.excerpt(sentence)
        own = Batch([0, last - first], spans, confidences=self.confidences[4 * first : 4 * last])
        if with_labels:
            own.inventory, own.labels = self.inventory, self.labels[2 * first : 2 * last]
        return own
