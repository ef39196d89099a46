"""A run of words in one sentence: a name, a noun phrase or a search's match."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass import core
from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.strings import as_array
from wordclass.former import public

if TYPE_CHECKING:
    from wordclass.core.views import Sentence, Token


def located(batch: Batch, name: str, wanted: str | None) -> list[Any]:
    """A batch's predicted spans: each sentence's first, their places and their kinds."""
    labels = batch.column(name)
    assert labels
    table, numbers = labels.table, as_array(labels.numbers)
    kinds = [label[2:] for label in table]
    begins = [own[0] == "B" and wanted in (None, own[2:]) for own in table]
    firsts = np.flatnonzero(np.array(begins).take(numbers))
    goes_on = np.array([own[0] == "I" for own in table]).take(numbers)
    breaks = np.append(np.flatnonzero(~goes_on), len(numbers))
    bounds = np.asarray(batch.bounds)
    edges = firsts.searchsorted(bounds)
    origins = bounds[:-1].repeat(np.diff(edges))
    lasts = breaks[breaks.searchsorted(firsts, "right")]
    places = map(range, (firsts - origins).tolist(), (lasts - origins).tolist())
    return [edges.tolist(), [*places], Coded(kinds, numbers[firsts]).values()]


@public
class Span:
    """Words that follow each other in a sentence.

    Attributes:
        sentence: the `Sentence` that holds them.
        places: a range of their indices in the sentence.
        label: what they are, such as "PER" or "NP".
    """

    __slots__ = ("label", "places", "sentence")

    def __init__(self, sentence: Sentence, places: range, label: str | None = None) -> None:
        self.sentence, self.places, self.label = sentence, places, label

    @property
    def tokens(self) -> list[Token]:
        """The words, with their tags."""
        return self.sentence[self.places.start : self.places.stop]

    @property
    def text(self) -> str:
        """The words as they are written. The "le" of "du" is no slice, so it brings all of "du"."""
        sentence, first, last = self.sentence, self.places[0], self.places[-1]
        batch = sentence._lists is None and sentence._whence is None and sentence._batch
        if batch and (spans := batch.spans):  # the short way
            before = batch.bounds[sentence._number]
        elif (place := sentence._in_text()) and sentence._is_as_given():
            spans, before = place.spans, place.spans.bounds.item(place.number)
        else:
            text, starts, ends = core.implied_text(sentence)
            return text[starts[first] : ends[last]]
        return spans.text[spans.starts.item(before + first) : spans.ends.item(before + last)]

    @property
    def start(self) -> int | None:
        """Where it starts in `Document.text`; None if it did not come from a text."""
        return self.sentence[self.places[0]].start

    @property
    def end(self) -> int | None:
        """Where it ends, so that `doc.text[span.start:span.end] == span.text`."""
        return self.sentence[self.places[-1]].end

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Span):
            return NotImplemented
        is_alike = (self.places, self.label) == (other.places, other.label)
        return is_alike and self.sentence == other.sentence

    def __hash__(self) -> int:
        return hash((self.places, self.label))

    def __repr__(self) -> str:
        return f"Span({self.text!r}, label={self.label!r})"
