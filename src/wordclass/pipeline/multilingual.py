"""The pipeline that gives each file, record or text to that of its own language."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, TypeVar

from wordclass.core.arguments import as_words
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.documents import Document
from wordclass.core.storage import values_of
from wordclass.core.views import Sentence
from wordclass.models import no_model_for
from wordclass.pipeline.identifier import identify
from wordclass.pipeline.languages import Languages
from wordclass.pipeline.stages import Given, Part, Pipeline

T = TypeVar("T")
_HEAD = 250_000  # characters of a file that are held back to tell its language


def _spelt(words: Sentence | list[str]) -> str:
    return " ".join(values_of(words, "word") or () if isinstance(words, Sentence) else words) + " "


def _document_of(given: Given) -> object:
    """A sentence that is in no document stands alone."""
    return (isinstance(given, Sentence) and given.document) or object()


class Multilingual(Pipeline):
    """What `only` gives is for one task, and gives one notice of text that no model fits."""

    _spans: tuple[str, ...] = ()  # that were asked for, and that a text's model must have

    def __init__(
        self, languages: Languages, narrowed: Callable[[Pipeline], Pipeline] | None = None
    ) -> None:
        self._languages, self._narrowed = languages, narrowed
        self._chosen: dict[str | None, Pipeline] = {}
        self._told: dict[str, object] = {}
        english = self._pipeline("en")
        super().__init__(english.tokenizer, english.predictor)

    def _pipeline(self, name: str | None) -> Pipeline:
        if not (chosen := self._chosen.get(name)):
            whole = self._languages.pipeline(name)
            chosen = self._chosen[name] = self._narrowed(whole) if self._narrowed else whole
        return chosen

    def splitter(self) -> Pipeline:
        return Multilingual(self._languages, Pipeline.splitter)

    def only(self, columns: tuple[str, ...] | None, replacing: bool = True) -> Pipeline:
        def narrowed(whole: Pipeline) -> Pipeline:
            if not columns or not whole.predictor:
                return whole
            predictor = whole.predictor.only(columns, replacing)
            return Pipeline(whole.tokenizer, predictor, whole.language)

        own = Multilingual(self._languages, narrowed)
        own._told = self._told if self._narrowed else {}
        own._spans = tuple(name for name in columns or () if name in SPAN_COLUMNS)
        return own

    def for_text(self, text: str) -> Pipeline:
        name, is_installed = self._languages.choose(text)
        if is_installed:
            if self._spans:
                self._languages.pipeline(name).check_has(self._spans)
            return self._pipeline(name)
        is_first = not self._narrowed or self._told.setdefault("by", own := object()) is own
        if is_first and self.predictor:
            notice = f"{no_model_for(name)}. Until then its words get the tag X, or name a model"
            warnings.warn(notice, stacklevel=1)
        return self._pipeline(None)

    def suited(
        self, items: Iterable[T], text_of: Callable[[Any], str]
    ) -> Iterator[tuple[Pipeline, Iterator[T]]]:
        """None is a pause. If it is too soon to tell, what has come goes ahead as English."""
        source, texts, size = iter(items), [], 0
        held: list[T] = []
        try:
            for item in source:
                held.append(item)
                texts.append("" if item is None else text_of(item))
                if (size := size + len(texts[-1])) >= _HEAD:
                    break
                if item is None:
                    if identify(text := "".join(texts)).is_plain:
                        break
                    yield self.for_text(text), iter(held)
                    held = []
        except Exception:  # what came before a fault is still owed
            yield self.for_text("".join(texts)), iter(held)
            raise
        yield self.for_text("".join(texts)), chain(held, source)

    def document(self, text: str) -> Document:
        return self.for_text(text).document(text)

    def texts(self, texts: list[str], contexts: list[str] | None = None) -> list[Part]:
        chosen = list(map(self.for_text, contexts or texts))
        if len(set(chosen)) == 1:
            return chosen[0].texts(texts)
        done = {
            one: iter(one.texts([t for t, own in zip(texts, chosen, strict=True) if own is one]))
            for one in set(chosen)
        }
        return [next(done[own]) for own in chosen]

    def parts(self, texts: Iterable[str], layout: str = "text") -> Iterator[Part]:
        for pipeline, own in self.suited(texts, str):
            yield from pipeline.parts(own, layout)

    def sentence(self, words: Given) -> Sentence:
        own = words if isinstance(words, Sentence) else as_words(words)
        return self.for_text(_spelt(own)).sentence(own)

    def jobs(self, sentences: Iterable[Given]) -> Iterator[Callable[[], Iterable[Sentence]]]:
        listed = (own if isinstance(own, Sentence) else as_words(own) for own in sentences)
        chosen = (
            (pipeline, sentence)
            for _, document in groupby(listed, _document_of)
            for pipeline, own in self.suited(document, _spelt)
            for sentence in own
        )
        for pipeline, run in groupby(chosen, itemgetter(0)):
            yield from pipeline.jobs(map(itemgetter(1), run))
