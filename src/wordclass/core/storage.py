"""How the other packages make sentences, and ask what a user cannot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, pairwise
from typing import Any

import numpy as np

from wordclass.core.batch import Batch, Predicting
from wordclass.core.columns import COLUMNS, Tags
from wordclass.core.spans import Spacing
from wordclass.core.strings import Buffer
from wordclass.core.views import Document, Sentence, Source, Token, column_of


def views_of(batch: Batch) -> Iterator[Sentence]:
    blank = object.__new__
    for number in range(len(batch.bounds) - 1):
        sentence = blank(Sentence)
        sentence._batch, sentence._number = batch, number
        yield sentence


def only_view(batch: Batch) -> Sentence:
    sentence = object.__new__(Sentence)
    sentence._batch = batch
    return sentence


def placed(batch: Batch, start: int) -> Iterator[Sentence]:
    """The views of a batch whose text starts at `start` in its document."""
    for sentence in views_of(batch):
        sentence._origin = -start
        yield sentence


def documents_of(
    batch: Batch, texts: list[str], origins: list[int], language: str | None
) -> list[Document]:
    """Each text starts at its origin in the batch's text. The last origin is past its end."""
    assert batch.spans
    firsts = batch.spans.starts[batch.spans.bounds[:-1]].searchsorted(origins).tolist()
    sentences, documents = list(views_of(batch)), []
    for text, origin, (first, last) in zip(texts, origins, pairwise(firsts), strict=False):
        documents.append(Document(text, own := sentences[first:last], language))
        for sentence in own:
            sentence._origin = origin
    return documents


def sentence_from(words: list[str], source: Source | None = None, **columns: Any) -> Sentence:
    """A sentence that takes over a reader's lists, unchecked."""
    sentence = Sentence.__new__(Sentence)
    sentence._lists, sentence._source = {"word": words, **columns}, source
    return sentence


def set_column(sentence: Sentence, name: str, tags: Tags | None) -> None:
    sentence._lists = (sentence._lists or {}) | {name: tags}


def source_of(sentence: Sentence) -> Source | None:
    return sentence._source


def set_source(sentence: Sentence, source: Source) -> None:
    sentence._source = source


def set_document(sentence: Sentence, name: str | None, origin: str | None) -> None:
    """`origin` is its file or record, where several are read."""
    sentence._document, sentence._among_several = name, origin


def origin_of(sentence: Sentence) -> str | None:
    return sentence._among_several


def predictor_of(sentence: Sentence) -> Predicting | None:
    return sentence._batch.predictor if sentence._batch else None


def position_of(token: Token) -> tuple[Sentence, int]:
    return token._sentence, token._index


def fitted(sentence: Sentence) -> Sentence:
    """The sentence, if all its lists have followed the edits of its words."""
    count = len(sentence)
    lists = (sentence._given, *(sentence._lists or {}).values())
    if all(own is None or len(own) == count for own in lists):
        return sentence
    columns = {name: column_of(sentence, name) for name in COLUMNS}
    own = sentence_from(sentence.words, sentence._source, **columns)
    set_document(own, sentence.document, origin_of(sentence))
    return own


def hand_down(old: Sentence, new: Sentence, replaced: Sequence[str]) -> None:
    """Gives a sentence that was tagged again its source, its offsets and its other columns."""
    new._source = old._source
    set_document(new, old.document, origin_of(old))
    for name in COLUMNS:
        if name not in replaced and (tags := column_of(old, name)):
            set_column(new, name, tags[:])
    if old._is_as_given():
        new._place = old._in_text()


def spacing_of(sentence: Sentence) -> Spacing | None:
    spacing = getattr(sentence._source, "spacing", None)
    if not spacing and (place := sentence._in_text()):
        spacing = place.spans.spacing(place.number)
    return spacing if spacing and len(spacing.touches_next) == len(sentence) else None


def slices_of(sentence: Sentence) -> tuple[str, Buffer, Buffer] | None:
    """Its part of a raw text, and where each word starts and ends in that. None after an edit."""
    if not (place := sentence._in_text()) or not sentence._is_as_given():
        return None
    spans, number, _ = place
    own = slice(*spans.bounds[number : number + 2].tolist())
    starts, ends = spans.starts[own], spans.ends[own]
    return spans.text[starts[0] : ends[-1]], starts - starts[0], ends - starts[0]


def confidences_of(sentence: Sentence) -> list[float | None]:
    """Each word's confidence, or nothing if no model tagged the sentence."""
    if not (batch := sentence._batch) or not batch.confidences:
        return []
    if not sentence._is_as_given():
        return [token.confidence for token in sentence]
    first, last = batch.bounds[sentence._number : sentence._number + 2]
    return [*memoryview(batch.confidences).cast("f")[first:last]]


def offsets_of(sentence: Sentence) -> dict[str, list[int | None]]:
    """Each word's "start" and "end"."""
    if not (place := sentence._in_text()) or not sentence._is_as_given():
        return {name: [getattr(token, name) for token in sentence] for name in ("start", "end")}
    spans, number, origin = place
    own = slice(spans.bounds[number], spans.bounds[number + 1])
    return {
        "start": (spans.starts[own] - origin).tolist(),
        "end": (spans.ends[own] - origin).tolist(),
    }


def tabulated(sentences: Sequence[Sentence]) -> Iterator[dict[str, list[Any]]]:
    """What each Token would say, by name, for one run of sentences after another."""

    def whole_batch(sentence: Sentence) -> int | None:
        is_view = sentence._batch and not sentence._place and sentence._is_as_given()
        return id(sentence._batch) if is_view else None

    for batch, run in groupby(map(fitted, sentences), whole_batch):
        own = list(run)
        columns: dict[str, list[Any]] = {
            name: list(chain.from_iterable(getattr(s, plural) or [None] * len(s) for s in own))
            for name, plural in COLUMNS.items()
        }
        yield columns | (_from_arrays(own) if batch else _from_tokens(own))


def _from_tokens(sentences: list[Sentence]) -> dict[str, list[Any]]:
    words = [word for sentence in sentences for word in sentence.words]
    tokens = [*chain(*sentences)] if any(s._batch for s in sentences) else []
    return {"word": words} | {
        name: [getattr(token, name) for token in tokens] or [None] * len(words)
        for name in ("confidence", "start", "end")
    }


def _from_arrays(sentences: list[Sentence]) -> dict[str, list[Any]]:
    batch, counts = sentences[0]._batch, np.fromiter(map(len, sentences), np.int64)
    assert batch
    firsts = np.array([batch.bounds[sentence._number] for sentence in sentences])
    places = np.arange(counts.sum()) + np.repeat(firsts - counts.cumsum() + counts, counts)
    columns: dict[str, Any] = dict.fromkeys(("confidence", "start", "end"), [None] * len(places))
    if batch.confidences:
        columns["confidence"] = np.frombuffer(batch.confidences, np.float32)[places].tolist()
    if spans := batch.spans:
        origins = np.repeat([sentence._origin for sentence in sentences], counts)
        columns["start"] = (spans.starts[places] - origins).tolist()
        columns["end"] = (spans.ends[places] - origins).tolist()
    return columns | {"word": [*chain.from_iterable(own.words for own in sentences)]}
