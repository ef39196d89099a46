"""Many sentences as flat columns: a batch of raw text as it is, or sentences from anywhere."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS, Coded
from wordclass.core.storage import fitted, slices_of
from wordclass.core.strings import take
from wordclass.core.views import Sentence
from wordclass.formats.notes import UNLABELLED
from wordclass.formats.surface import surface_tokens

if TYPE_CHECKING:
    from numpy.typing import NDArray

ENOUGH_TO_TELL = 10_000  # words without a column, to conclude that a corpus has none


class Text(NamedTuple):
    """Word i stands at `text[starts[i]:ends[i]]`."""

    text: str
    starts: NDArray[np.int64]  # [words]
    ends: NDArray[np.int64]  # [words]


class Stretch:
    """A word with no value in a column has "_" there, as it has in a file."""

    def __init__(self, bounds: Sequence[int]) -> None:
        self.bounds = np.array(bounds, np.int64)  # [sentences + 1]

    def coded(self, name: str) -> Coded:
        raise NotImplementedError

    def text(self, sentences: NDArray[np.intp]) -> Text:
        """What is written, for the words of these sentences at least."""
        raise NotImplementedError

    def values(self, name: str) -> list[str]:
        table, numbers = self.coded(name)
        return take([value or UNLABELLED for value in table], numbers, 0, int(self.bounds[-1]))


class OfBatch(Stretch):
    """No word becomes a Python object, but for the first of each spelling."""

    def __init__(self, batch: Batch) -> None:
        super().__init__(batch.bounds)
        self._batch = batch

    def coded(self, name: str) -> Coded:
        if name == "word":
            return self._batch.words.compact()
        coded = self._batch.column(name)
        assert coded
        return coded.compact()

    def text(self, sentences: NDArray[np.intp]) -> Text:
        spans = self._batch.spans
        assert spans
        return Text(spans.text, spans.starts, spans.ends)


class OfSentences(Stretch):
    def __init__(self, sentences: list[Sentence]) -> None:
        super().__init__([*accumulate(map(len, sentences), initial=0)])
        self._sentences = list(map(fitted, sentences))

    def coded(self, name: str) -> Coded:
        plural = "words" if name == "word" else COLUMNS[name]
        lists = (getattr(own, plural) or [None] * len(own) for own in self._sentences)
        values = list(chain.from_iterable(lists))
        table = {value: number for number, value in enumerate(dict.fromkeys(values))}
        return Coded(list(table), np.fromiter(map(table.get, values), np.uint32, len(values)))

    def text(self, sentences: NDArray[np.intp]) -> Text:
        places = np.zeros((2, self.bounds[-1]), np.int64)
        texts, size = [], 0
        for number in dict.fromkeys(sentences.tolist()):
            sentence = self._sentences[number]
            text, *own = slices_of(sentence) or _written(sentence)
            places[:, self.bounds[number] : self.bounds[number + 1]] = np.add(own, size)
            texts.append(text)
            size += len(text)
        return Text("".join(texts), *places)


def _written(sentence: Sentence) -> tuple[str, list[int], list[int]]:
    """The text that a corpus implies, and where each word starts and ends in it."""
    words, tokens = sentence.words, surface_tokens(sentence)
    if sum(token.words for token in tokens) != len(words):  # edited since it was read
        tokens = surface_tokens(Sentence(words))
    parts, size = [], 0
    starts: list[int] = []
    ends: list[int] = []
    for form, count, touches in tokens:
        own = words[len(starts) : len(starts) + count]
        if count == 1 or "".join(own) == form:
            for word in own:
                parts.append(word)
                starts.append(size)
                ends.append(size := size + len(word))
        else:
            parts.append(form)
            starts += [size] * count
            ends += [size := size + len(form)] * count
        if not touches:
            parts.append(" ")
            size += 1
    return "".join(parts), starts, ends


def lacking(
    sentences: Iterator[Sentence], columns: Iterable[str]
) -> tuple[list[str], list[Sentence]]:
    """The columns that the first sentences all lack, and those that were taken to find out."""
    missing, taken, size = list(columns), [], 0
    while missing and size < ENOUGH_TO_TELL and (sentence := next(sentences, None)) is not None:
        missing = [name for name in missing if not any(getattr(sentence, COLUMNS[name]) or ())]
        taken.append(sentence)
        size += len(sentence) + 1
    return missing * any(taken), taken


def columns_in(sentences: list[Sentence]) -> list[str]:
    return [name for name in COLUMNS if name not in lacking(iter(sentences), COLUMNS)[0]]
