"""A search through the sentences that a program holds, by the tags that they have."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, groupby
from os import PathLike
from typing import TypeVar

from wordclass.core.documents import Document
from wordclass.core.storage import attributes_of, file_of, fitted
from wordclass.core.stretches import stretches
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.models import AUTO
from wordclass.search.needs import Needs, Supplier, columns_in, heading_of
from wordclass.search.passages import Part, Passage, opens_document
from wordclass.tagger import pipeline_of, shared

R = TypeVar("R")
Tagged = Document | Sentence | Iterable[Sentence] | Iterable[Document]


class NumberedPassage(Passage):
    numbers: list[int]  # [sentences]: each one's text, from 0


class Sentences:
    def __init__(self, given: Tagged) -> None:
        if isinstance(given, str | bytes | PathLike):
            raise ArgumentTypeError(
                f"expected tagged sentences, not a {type(given).__name__}. "
                "Give wordclass.tag(text) for a text, or wordclass.read(path) for a tagged corpus"
            )
        is_one = isinstance(given, Sentence | Document) or not isinstance(given, Iterable)
        self._items: Iterable[object] = [given] if is_one else given

    def _numbered(self, numbers: deque[int], tells_apart: bool) -> Iterator[Sentence]:
        """A text is a Document, or Sentences that follow each other in one document of a file."""
        number, latest = -1, object()
        for item in self._items:
            if isinstance(item, Document):
                number, latest, sentences = number + 1, object(), item.sentences
            elif isinstance(item, Sentence):
                name, sentences = (file_of(item), item.document), [item]
                number += name != latest or (tells_apart and opens_document(item))
                latest = name
            else:
                raise ArgumentTypeError(
                    f"expected a Sentence or a Document, not {type(item).__name__}. Tag it first, "
                    "with a Tagger's tag_texts() or tag_sentences()"
                )
            for sentence in sentences:
                numbers.append(number)
                yield fitted(sentence)

    def _passages(self, tells_apart: bool) -> Iterator[Passage]:
        waiting, latest = deque[int](), -1
        for stretch in stretches(self._numbered(waiting, tells_apart)):
            passage, first = NumberedPassage(stretch), 0
            passage.numbers = [waiting.popleft() for _ in range(len(stretch))]
            for number, own in groupby(passage.numbers):
                sentence, count = stretch.sentence(first), len([*own])
                name = str(number) if sentence.document is None else sentence.document
                attributes = partial(attributes_of, sentence)
                part = Part(file_of(sentence), name, count, number != latest, attributes)
                passage.parts.append(part)
                first, latest = first + count, number
            yield passage

    def through(
        self, needs: Needs, work: Callable[[Passage], R], tells_apart: bool = True
    ) -> Iterator[R]:
        """It is quicker not to tell apart a corpus's documents that have no names."""
        missing, taken = needs.lacking(rest := self._passages(tells_apart))
        if missing:
            raise InputError(
                f"the search asks for {heading_of(missing[0])}, but the sentences have only: "
                f"{', '.join(['word', *columns_in(taken)])}. Tag them with a model that has it, as "
                "in wordclass.load().tag_sentences(sentences)"
            )
        supplier = Supplier(lambda: pipeline_of(shared(AUTO)), {"lemma"} & {*needs.columns})
        for passage in chain(taken, rest):
            supplier.complete(passage)
            yield work(passage)
        for matcher in needs.matchers:
            matcher.check()
