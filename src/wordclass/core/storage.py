"""How the other packages make sentences, and ask what a user cannot."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any
from weakref import ref

import numpy as np

from wordclass.core.batch import Batch, Predicting, Source
from wordclass.core.columns import ALL_COLUMNS, COLUMNS, SPAN_COLUMNS, Tags
from wordclass.core.spans import Spacing
from wordclass.core.strings import Buffer
from wordclass.core.views import Sentence, Token, Whence, column_of

if TYPE_CHECKING:
    from numpy.typing import NDArray

_blank = object.__new__
_BATCHES_IN_HAND = 3  # a search or a writer still holds the sentences of so many


def view_of(batch: Batch, number: int) -> Sentence:
    sentence = _blank(Sentence)
    sentence._batch, sentence._number = batch, number
    return sentence


def views_of(batch: Batch, first: int = 0, last: int | None = None) -> Iterator[Sentence]:
    for number in range(first, len(batch.bounds) - 1 if last is None else last):
        sentence = _blank(Sentence)
        sentence._batch, sentence._number = batch, number
        yield sentence


def unpinning(groups: Iterable[Iterable[Sentence]]) -> Iterator[Sentence]:
    """Each batch's sentences. Where a program keeps only a few, they do not keep their batch."""
    recent: deque[list[ref[Sentence]]] = deque()
    for group in groups:
        recent.append(given := [])
        for sentence in group:
            given.append(ref(sentence))
            yield sentence
        if len(recent) > _BATCHES_IN_HAND:
            given = recent.popleft()
            kept = [own for weak in given if (own := weak()) is not None]
            for own in kept if 4 * len(kept) < len(given) else ():
                _detach(own)


def _detach(sentence: Sentence) -> None:
    """Only for one that no model has tagged."""
    for plural in ("words", *COLUMNS.values()):
        getattr(sentence, plural)
    _keep_spans(sentence, sentence, ())
    sentence._whence, sentence._batch = sentence._whereabouts(), None


def stated(sentence: Sentence, name: str) -> Tags | None:
    """A column of spans, if it is the corpus's own or was asked of the model."""
    return column_of(sentence, name) if sentence._states(name) else None


def state(sentence: Sentence, name: str, labels: Tags) -> None:
    unasked = (own for own in SPAN_COLUMNS if own != name and not stated(sentence, own))
    sentence._unasked = tuple(unasked)
    set_column(sentence, name, labels)


def omits_outside(sentence: Sentence, name: str) -> bool:
    """Whether it has spans from a file that labels only the words inside them."""
    batch = sentence._states(name) and sentence._batch
    return name in getattr(batch and batch.provenance, "omits_outside", ())


def _keep_spans(old: Sentence, new: Sentence, replaced: Sequence[str]) -> None:
    for name in SPAN_COLUMNS:
        if name not in replaced and (labels := stated(old, name)):
            state(new, name, labels if old is new else labels[:])


def sentence_from(words: list[str], source: Source | None = None, **columns: Any) -> Sentence:
    """A sentence that takes over these lists, unchecked."""
    sentence = _blank(Sentence)
    sentence._lists = {"word": words, **columns}
    if source:
        sentence._whence = Whence(source)
    return sentence


def values_of(sentence: Sentence, name: str) -> list[Any] | None:
    """A column, or with "word" the words, to be read and not edited."""
    if name != "word":
        return column_of(sentence, name)
    batch = sentence._lists is None and sentence._batch
    return batch.words_of(sentence._number) if batch else sentence.words


def set_column(sentence: Sentence, name: str, tags: Tags | None) -> None:
    sentence._lists = (sentence._lists or {}) | {name: tags}


def source_of(sentence: Sentence) -> Source | None:
    if sentence._whence or not sentence._batch:
        return sentence._whence and sentence._whence.source
    return sentence._batch.provenance.source(sentence._number)


def file_of(sentence: Sentence) -> str | None:
    """Its file or record, where several are read."""
    whence = sentence._whence or (sentence._batch and sentence._batch.provenance)
    return whence.file if whence else None


def moved(sentence: Sentence, **changes: Any) -> Sentence:
    """A copy with lists of its own, and with `changes` to where it came from."""
    own = _blank(Sentence)
    vars(own).update(vars(sentence))
    if sentence._lists:
        own._lists = {name: tags and tags[:] for name, tags in sentence._lists.items()}
    if changes:
        own._whence = sentence._whereabouts()._replace(**changes)
    return own


def predictor_of(sentence: Sentence) -> Predicting | None:
    return sentence._batch.predictor if sentence._batch else None


def labels_of(sentence: Sentence) -> NDArray[np.uint16]:
    """[words]: the model's label for each, by its number."""
    assert sentence._batch
    first, last = sentence._batch.bounds[sentence._number : sentence._number + 2]
    return np.frombuffer(sentence._batch.labels, np.uint16)[first:last]


def position_of(token: Token) -> tuple[Sentence, int]:
    return token._sentence, token._index


def fitted(sentence: Sentence) -> Sentence:
    """The sentence, if all its lists have followed the edits of its words."""
    if sentence._lists is None:
        return sentence
    count = len(sentence)
    if all(
        own is None or len(own) == count for own in (sentence._given, *sentence._lists.values())
    ):
        return sentence
    own = sentence_from(
        sentence.words, None, **{name: column_of(sentence, name) for name in COLUMNS}
    )
    own._whence = sentence._whereabouts()._replace(place=None)
    _keep_spans(sentence, own, ())
    return own


def hand_down(old: Sentence, new: Sentence, replaced: Sequence[str]) -> None:
    """Gives a sentence that was tagged again its source, its offsets and its other columns."""
    whence = old._whereabouts()
    new._whence = whence if old._is_as_given() else whence._replace(place=None)
    for name in COLUMNS:
        if name not in replaced and (tags := column_of(old, name)):
            set_column(new, name, tags[:])
    # Spans that an edit of the words has left behind mean nothing now.
    lists = {name: getattr(old, ALL_COLUMNS[name]) for name in SPAN_COLUMNS if old._states(name)}
    stale = [name for name, own in lists.items() if own and len(own) != len(old)]
    _keep_spans(old, new, [*replaced, *stale])


def spacing_of(sentence: Sentence) -> Spacing | None:
    spacing = getattr(source_of(sentence), "spacing", None)
    if not spacing and (place := sentence._in_text()):
        spacing = place.spans.spacing(place.number)
    return spacing if spacing and len(spacing.touches_next) == len(sentence) else None


def slices_of(sentence: Sentence) -> tuple[str, Buffer, Buffer] | None:
    """Its part of a raw text, and where each word starts and ends in that. None after an edit."""
    if not (place := sentence._in_text()) or not sentence._is_as_given():
        return None
    return place.spans.excerpt(place.number)[:3]


def confidences_of(sentence: Sentence) -> list[float | None]:
    """Each word's confidence, or nothing if no model tagged the sentence."""
    if not (batch := sentence._batch) or not batch.confidences:
        return []
    if not sentence._is_as_given():
        return [token.confidence for token in sentence]
    first, last = batch.bounds[sentence._number : sentence._number + 2]
    return [*memoryview(batch.confidences).cast("f")[first:last]]


def offsets_of(sentence: Sentence) -> NDArray[np.int64]:
    """[2, words]: each one's start and end, or -1."""
    if not (place := sentence._in_text()) or place.origin is None:
        return np.full((2, len(sentence)), -1)
    if not sentence._is_as_given():
        pairs = [(-1, -1) if own.start is None else (own.start, own.end) for own in sentence]
        return np.array(pairs, np.int64).reshape(-1, 2).T
    words = slice(*place.spans.bounds[place.number : place.number + 2])
    return place.spans.offsets(words, place.origin)


def attributes_of(sentence: Sentence) -> dict[str, Any]:
    """What its file says of the document that it opens, such as a year."""
    told: dict[str, Any] = getattr(source_of(sentence), "attributes", dict)()
    batch = sentence._batch
    return told | batch.provenance.attributes.get(sentence._number, {}) if batch else told


class LineCounter:
    """Finds a word's line in its file, record or text. Asked in order, it reads each text once."""

    _text, _origin, _place, _line = "", 0, 0, 0

    def line_of(self, sentence: Sentence, index: int) -> int | None:
        if not sentence._is_as_given():
            return None
        if not (place := sentence._in_text()):
            if not (batch := sentence._batch) or (lines := batch.provenance.lines) is None:
                return None
            return lines.item(batch.bounds[sentence._number] + index)
        spans, word = place.spans, place.spans.bounds.item(place.number) + index
        if spans.in_source is not None:
            return spans.in_source.item(2, word)
        if place.origin is None or not spans.first_line:
            return None
        origin, start = max(place.origin, 0), spans.starts.item(word)
        if spans.text is not self._text or origin != self._origin or start < self._place:
            self._text, self._origin, self._place, self._line = spans.text, origin, origin, 0
        self._line += spans.text.count("\n", self._place, start)
        self._place = start
        return spans.first_line + self._line
