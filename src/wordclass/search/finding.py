"""`wordclass.find`: a pattern's matches in sentences that a program holds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any

from wordclass.core.phrases import Span
from wordclass.core.storage import LineCounter
from wordclass.core.views import Sentence
from wordclass.former import public
from wordclass.search.matcher import Matcher
from wordclass.search.needs import Needs
from wordclass.search.passages import Passage
from wordclass.search.sentences import NumberedPassage, Sentences, Tagged


@public
class Match(Span):
    """A `Span` whose words fit a pattern. Its label is None.

    Attributes:
        document: the number of its text among those that were searched, from 0.
        line: the line that it starts in, from 1, in its text, record or file; or None.
    """

    __slots__ = ("_target", "document", "line", "text")
    text: str

    def __init__(
        self,
        text: str,
        sentence: Sentence,
        places: range,
        document: int = 0,
        line: int | None = None,
        target: range | None = None,
    ) -> None:
        self.text, self.sentence, self.places, self.label = text, sentence, places, None
        self.document, self.line = document, line
        self._target = places if target is None else target

    @property
    def target(self) -> Span | None:
        """What the pattern's @ marks, or None if it took no word. With no @, all of the match."""
        return Span(self.sentence, self._target) if self._target else None

    def __getstate__(self) -> list[Any]:
        return [self.text, self.sentence, self.places, self.document, self.line, self._target]

    def __setstate__(self, state: list[Any]) -> None:
        Match.__init__(self, *state)

    def __repr__(self) -> str:
        return f"Match(text={self.text!r}, places={self.places!r})"


def find(pattern: str, sentences: Tagged) -> Iterator[Match]:
    """A pattern's matches, lazily and in order: the longest from each word, inside its sentence.

    One that lies inside an earlier match is left out.

    Args:
        pattern: in the token part of CQP's query language, as in '[upos="ADJ"]+ [lemma="risk"]'.
        sentences: a Document, or any iterable of Sentences or Documents. Their own tags are read.
    """
    matcher = Matcher(pattern)
    work = partial(_matches, matcher, LineCounter())
    return chain.from_iterable(Sentences(sentences).through(Needs([matcher], ()), work, False))


def _matches(matcher: Matcher, lines: LineCounter, passage: Passage) -> Iterator[Match]:
    assert isinstance(passage, NumberedPassage)
    whole, targets = matcher.matches(passage)
    numbers = passage.sentences_of(whole.firsts)
    text, starts, ends = passage.written(numbers)
    places = (own - passage.bounds[numbers] for own in (*whole, *targets))
    columns = numbers, starts[whole.firsts], ends[whole.lasts - 1], *places
    for at, start, end, first, last, *target in zip(
        *(own.tolist() for own in columns), strict=True
    ):
        sentence = passage.stretch.sentences[at]
        source = passage.numbers[at], lines.line_of(sentence, first)
        yield Match(text[start:end], sentence, range(first, last), *source, range(*target))
