"""The one way through: split, then tag. Each call is one worker's job, and shares nothing."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate, chain, groupby, islice, pairwise, starmap
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from wordclass.core.arguments import as_words
from wordclass.core.batch import Batch
from wordclass.core.documents import Document
from wordclass.core.storage import hand_down, view_of, views_of
from wordclass.core.stretches import Run, runs
from wordclass.core.threads import gathered
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.splitting import Tokenizer
from wordclass.splitting.pieces import Piece, cut

if TYPE_CHECKING:
    from wordclass.pipeline.predictor import Predictor

T = TypeVar("T")
Given = Iterable[str] | Sentence
Part = tuple[Batch, int, int]  # a text's first sentence in a batch, and the one after its last
BATCH_WORDS = 12_000  # a larger batch's strings fall out of the processor's cache
BATCH_CHARACTERS = 120_000
_BETWEEN_TEXTS = "\n\n"  # ends a paragraph, so that no text affects its neighbour


class WordList:
    """Sentences' words, copied end to end: a caller may reuse its list before they are tagged.

    A list for each sentence would cost a tenth of the tagging time, in garbage collection.
    """

    __slots__ = ("bounds", "originals", "words")

    def __init__(self) -> None:
        self.words: list[str] = []
        self.bounds = array("q", [0])
        self.originals: dict[int, Sentence] = {}  # by number, those given as a Sentence

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def fill(self, sentences: Iterable[Iterable[str] | Sentence], wanted: float) -> int:
        words, bounds = self.words, self.bounds
        for given in sentences:
            if type(given) is list:
                words += given
            elif isinstance(given, Sentence):
                words += given.words
                self.originals[len(self)] = given
            else:
                words += as_words(given)
            bounds.append(count := len(words))
            if count + len(bounds) > wanted:
                break
        return len(words) + len(self)


def _document(text: str, sentences: list[Sentence], language: str | None, batch: Batch) -> Document:
    document = Document(text, sentences, language)
    if not sentences and batch.predictor:
        document._columns = batch.predictor.columns
    return document


def _is_whole_batch(item: object) -> bool:
    return isinstance(item, Run) and len(item) == len(item.batch.bounds) - 1


class Pipeline:
    """Without a predictor, it only splits."""

    def __init__(
        self,
        tokenizer: Callable[[], Tokenizer],
        predictor: Predictor | None = None,
        language: str | None = None,
    ) -> None:
        self._make, self.predictor, self.language = tokenizer, predictor, language
        self._tokenizer: Tokenizer | None = None

    def tokenizer(self) -> Tokenizer:
        """Made on first use, since words that come already split need none."""
        self._tokenizer = self._tokenizer or self._make()
        return self._tokenizer

    def splitter(self) -> Pipeline:
        return Pipeline(self.tokenizer, None, self.language)

    def only(self, columns: tuple[str, ...] | None, replacing: bool = True) -> Pipeline:
        """For one task, which needs no other columns."""
        if not columns or not self.predictor:
            return self
        self.check_has(columns)
        return Pipeline(self.tokenizer, self.predictor.only(columns, replacing), self.language)

    def check_has(self, columns: Iterable[str]) -> None:
        held = self.predictor.columns if self.predictor else ()
        for name in (own for own in columns if own not in held):
            from wordclass.pipeline.lacking import where_to_get

            model, mend = f"model {self.language or ''}".strip(), where_to_get(name, self.language)
            raise InputError(f"the {model} has no {name}. It has: {', '.join(held)}{mend}")

    def suited(
        self, items: Iterable[T], text_of: Callable[[Any], str]
    ) -> Iterable[tuple[Pipeline, Iterator[T]]]:
        """One file's items, with the pipeline for them. Only `Multilingual` has a choice."""
        return [(self, iter(items))]

    def passage(self, piece: Piece) -> Batch:
        batch = piece.batch or self.tokenizer().split(piece.text, piece.layout, piece.resumes)
        if batch.spans and piece.start:
            batch.spans, batch.origins = batch.spans._replace(first_line=piece.line), -piece.start
        if self.predictor:
            if piece.batch:  # the thread that split it is still using that vocabulary
                batch.words = self.predictor.vocabularies.coded(batch.words)
            self.predictor.label(batch)
        return batch

    def document(self, text: str) -> Document:
        batch = (self._tokenizer or self.tokenizer()).split(text)
        if self.predictor:
            self.predictor.label(batch)
        return _document(text, list(views_of(batch)), self.language, batch)

    def texts(self, texts: list[str], contexts: list[str] | None = None) -> list[Part]:
        """`contexts` has what tells each text's language, if not the text itself."""
        origins = np.array([0, *accumulate(len(text) + len(_BETWEEN_TEXTS) for text in texts)])
        batch = self.passage(Piece(_BETWEEN_TEXTS.join(texts)))
        assert batch.spans
        firsts = batch.spans.starts[batch.spans.bounds[:-1]].searchsorted(origins)
        batch.origins, batch.language = origins[:-1].repeat(np.diff(firsts)), self.language
        return [(batch, first, last) for first, last in pairwise(firsts.tolist())]

    def documents(self, texts: list[str]) -> list[Document]:
        return [
            _document(text, [*views_of(batch, first, last)], batch.language, batch)
            for text, (batch, first, last) in zip(texts, self.texts(texts), strict=True)
        ]

    def stream(self, texts: Iterable[str], layout: str = "text") -> Iterator[Sentence]:
        return chain.from_iterable(starmap(views_of, self.parts(texts, layout)))

    def parts(self, texts: Iterable[str], layout: str = "text") -> Iterator[Part]:
        """One text that comes in parts, with only a batch in memory."""
        for piece in filter(None, cut(self.tokenizer, texts, layout)):
            yield (batch := self.passage(piece)), 0, len(batch.bounds) - 1

    def again(self, batch: Batch) -> Batch:
        """With the model's columns in place of its own."""
        if self.predictor:
            self.predictor.label(
                batch := batch.again(self.predictor.vocabularies.coded(batch.words))
            )
        return batch

    def labelled(self, words: list[str], bounds: array[int]) -> Batch:
        assert self.predictor
        self.predictor.label(batch := Batch(bounds, self.predictor.vocabularies.coded(words)))
        return batch

    def sentence(self, words: Iterable[str] | Sentence) -> Sentence:
        assert self.predictor
        if type(words) is not list and isinstance(words, Sentence):
            hand_down(words, sentence := self.sentence(words.words), self.predictor.replaces)
            return sentence
        own = words if type(words) is list else as_words(words)
        try:
            batch = self.labelled(own, array("q", [0, len(own)]))
        except TypeError:
            as_words(own)  # says which word is at fault
            raise
        return view_of(batch, 0)

    def jobs(self, sentences: Iterable[Given]) -> Iterator[Callable[[], Iterable[Sentence]]]:
        """Work for threads, which tags the sentences."""
        first = [*islice(rest := iter(sentences), 1)]
        if not first or not isinstance(first[0], Sentence):  # lists take the shortest way
            yield from self._word_jobs(chain(first, rest))
            return
        for is_whole, own in groupby(runs(chain(first, rest)), _is_whole_batch):
            if is_whole:
                yield from (partial(self._sentences_again, run.batch) for run in own)
            else:
                lists = (one.sentences if isinstance(one, Run) else [one] for one in own)
                yield from self._word_jobs(chain.from_iterable(lists))

    def _sentences_again(self, batch: Batch) -> Iterable[Sentence]:
        return views_of(self.again(batch))

    def _word_jobs(self, sentences: Iterable[Given]) -> Iterator[Callable[[], Iterable[Sentence]]]:
        words = gathered(sentences, BATCH_WORDS, WordList, WordList.fill)
        return (partial(self.sentences, job) for job in words)

    def sentences(self, job: WordList) -> Iterable[Sentence]:
        assert self.predictor
        try:
            batch = self.labelled(job.words, job.bounds)
        except TypeError:  # the sentences before the faulty one are still owed
            parts = enumerate(job.words[first:last] for first, last in pairwise(job.bounds))
            return (self.sentence(job.originals.get(number, own)) for number, own in parts)
        if not job.originals:  # made one by one, most are freed before the collector sees them
            return views_of(batch)
        sentences = list(views_of(batch))
        for number, original in job.originals.items():
            hand_down(original, sentences[number], self.predictor.replaces)
        return sentences
