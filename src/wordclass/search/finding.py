"""`wordclass.find`: a pattern's matches in sentences that a program holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from os import PathLike
from typing import Any

from wordclass.core.documents import Document
from wordclass.core.phrases import Span
from wordclass.core.storage import fitted
from wordclass.core.stretches import stretches
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.former import public
from wordclass.search.excerpts import columns_in, lacking, written
from wordclass.search.matcher import Matcher

_compiled = lru_cache(maxsize=32)(Matcher)  # for a program that searches text after text


@public
class Match(Span):
    """A `Span` whose words fit a pattern. Its label is None."""

    __slots__ = ("text",)
    text: str

    def __init__(self, text: str, sentence: Sentence, places: range) -> None:
        self.text, self.sentence, self.places, self.label = text, sentence, places, None

    def __getstate__(self) -> list[Any]:
        return [self.text, self.sentence, self.places]

    def __setstate__(self, state: list[Any]) -> None:
        Match.__init__(self, *state)

    def __repr__(self) -> str:
        return f"Match(text={self.text!r}, places={self.places!r})"


def find(
    pattern: str, sentences: Document | Sentence | Iterable[Sentence] | Iterable[Document]
) -> Iterator[Match]:
    """A pattern's matches, lazily and in order: leftmost and longest, each inside a sentence.

    Args:
        pattern: in the token part of CQP's query language, as in '[upos="ADJ"]+ [lemma="risk"]'.
        sentences: a Document, or any iterable of Sentences or Documents. Their own tags are read.
    """
    matcher = _compiled(pattern) if isinstance(pattern, str) else Matcher(pattern)
    if isinstance(sentences, str | bytes | PathLike):
        raise ArgumentTypeError(
            f"expected tagged sentences, not a {type(sentences).__name__}. "
            "Give wordclass.tag(text) for a text, or wordclass.read(path) for a tagged corpus"
        )
    is_one = isinstance(sentences, Sentence | Document) or not isinstance(sentences, Iterable)
    given: Iterable[object] = [sentences] if is_one else sentences
    return _matches(matcher, chain.from_iterable(map(_sentences_of, given)))


def _sentences_of(item: object) -> list[Sentence]:
    if isinstance(item, Document):
        return item.sentences
    if isinstance(item, Sentence):
        return [item]
    raise ArgumentTypeError(
        f"expected a Sentence or a Document, not {type(item).__name__}. Tag it first, with a "
        "Tagger's tag_texts() or tag_sentences()"
    )


def _matches(matcher: Matcher, sentences: Iterator[Sentence]) -> Iterator[Match]:
    rest = stretches(map(fitted, sentences))
    missing, taken = lacking(rest, matcher.columns)
    if missing:
        raise InputError(
            f"the pattern asks for {missing[0]}, but the sentences have only: "
            f"{', '.join(['word', *columns_in(taken)])}. Tag them with a model that has it, as in "
            "wordclass.load().tag_sentences(sentences)"
        )
    for stretch in chain(taken, rest):
        numbers, firsts, lasts = matcher.matches(stretch)
        text, starts, ends = written(stretch, numbers)
        origins = stretch.bounds[numbers]
        columns = numbers, firsts - origins, lasts - origins, starts[firsts], ends[lasts - 1]
        for number, first, last, start, end in zip(*(own.tolist() for own in columns), strict=True):
            yield Match(text[start:end], stretch.sentences[number], range(first, last))
