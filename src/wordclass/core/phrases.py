"""A run of words in one sentence: a name, a noun phrase or a search's match."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wordclass import core
from wordclass.former import public

if TYPE_CHECKING:
    from wordclass.core.views import Sentence, Token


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
        if (place := sentence._in_text()) and sentence._is_as_given():
            spans, before = place.spans, place.spans.bounds.item(place.number)
            return spans.text[spans.starts.item(before + first) : spans.ends.item(before + last)]
        text, starts, ends = core.implied_text(sentence)
        return text[starts[first] : ends[last]]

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
