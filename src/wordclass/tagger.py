"""The public Tagger: a model, its tokenizer and a user's lexicon."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any

from wordclass import native
from wordclass.batch import COLUMNS, Batch, Inventory
from wordclass.document import Document, Sentence, as_words, sentences_of
from wordclass.engine.model import BUNDLED, Model, read_model
from wordclass.engine.runner import Runner
from wordclass.errors import ArgumentTypeError
from wordclass.files import PathLike, replacing
from wordclass.scheduling import batches, check_threads, in_order
from wordclass.spans import Spans, pack
from wordclass.text import Tokenizer
from wordclass.text.lexicon import Lexicon, read_lexicon

if TYPE_CHECKING:
    from wordclass.explanation import Explanation

_BATCH_TOKENS = 32_000
_BATCH_CHARACTERS = 120_000
_BETWEEN_TEXTS = "\n\n"  # ends a paragraph, so that no text affects its neighbour


class _Tagged(list[str]):
    """The words of a Sentence, whose other contents go on to its result."""

    sentence: Sentence


def _own_words(given: Iterable[str] | Sentence) -> list[str]:
    """A copy, because a caller may reuse its list before the batch is tagged."""
    if type(given) is list:
        return given[:]
    if isinstance(given, Sentence):
        words = _Tagged(given.words)
        words.sentence = given
        return words
    return as_words(given)


def _as_text(text: str) -> str:
    if not isinstance(text, str):
        hint = " For a list of words, use tag_words()" if isinstance(text, list | tuple) else ""
        raise ArgumentTypeError(f"expected a text as a str, not {type(text).__name__}.{hint}")
    return text


def _check_many(items: object, name: str, instead: str) -> None:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ArgumentTypeError(
            f"expected an iterable of {name}, not {type(items).__name__}. For one, use {instead}"
        )


class Tagger:
    """Tags text with one model. `load` and `train` make one. It is thread-safe and picklable."""

    def __init__(self, _model: Model, _lexicon: Lexicon | None = None) -> None:
        if not isinstance(_model, Model):
            raise ArgumentTypeError("a Tagger comes from wordclass.load() or wordclass.train()")
        self._model, self._lexicon = _model, _lexicon or Lexicon()
        self._runner = Runner(_model, native.chosen_engine(), self._lexicon.tags)
        self._inventory = Inventory(_model.labels, self._runner.probabilities)

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return Tokenizer(self._model.tokenizer, self._lexicon.keep, self._lexicon.abbreviations)

    @property
    def columns(self) -> tuple[str, ...]:
        """The tags that it predicts, among "upos", "xpos" and "feats"."""
        return self._model.columns

    def tag(self, text: str) -> Document:
        """Splits raw text into sentences and tokens, and tags them."""
        return Document(text, sentences_of(self._tag_split(self._tokenizer.split(_as_text(text)))))

    def tokenize(self, text: str) -> Document:
        """Splits raw text as `tag` does, without tagging it."""
        spans = self._tokenizer.split(_as_text(text))
        return Document(text, sentences_of(Batch(spans.bounds.tolist(), spans)))

    def tag_words(self, words: Iterable[str] | Sentence) -> Sentence:
        """Tags one sentence that is already split: exactly one tag for each word."""
        return self._tag_lists([_own_words(words)])[0]

    def tag_texts(self, texts: Iterable[str], *, threads: int = 1) -> Iterator[Document]:
        """`tag` for each text, lazily and in order, on `threads` cores."""
        _check_many(texts, "texts", "tag()")
        check_threads(threads)
        jobs = batches(map(_as_text, texts), _BATCH_CHARACTERS)
        return chain.from_iterable(in_order(self._tag_joined, jobs, threads))

    def tag_sentences(
        self, sentences: Iterable[Iterable[str] | Sentence], *, threads: int = 1
    ) -> Iterator[Sentence]:
        """`tag_words` for each sentence, lazily and in order, on `threads` cores.

        The result for a Sentence keeps its comments and the columns that the model lacks.
        """
        _check_many(sentences, "sentences", "tag_words() or tag()")
        check_threads(threads)
        jobs = batches(map(_own_words, sentences), _BATCH_TOKENS)
        return chain.from_iterable(in_order(self._tag_lists, jobs, threads))

    def explain(self, words: Iterable[str] | Sentence, index: int) -> Explanation:
        """Why `words[index]` got its tag. Print the result for a report."""
        from wordclass.explanation import explain

        return explain(self._runner, self.tag_words(words)[index])

    def save(self, path: PathLike) -> None:
        """Writes the model, without any lexicon, as one file for `load`."""
        with replacing(path) as draft:
            draft.write_bytes(self._model.to_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._model.description, self._model.arrays, vars(self._lexicon))

    def __repr__(self) -> str:
        return f"<Tagger of {', '.join(self.columns)}: {len(self._model.labels)} labels>"

    def _tag_lists(self, lists: list[list[str]]) -> list[Sentence]:
        try:
            codes, offsets, bounds = pack(lists)
        except TypeError:
            as_words(chain.from_iterable(lists))  # says which word is at fault
            raise
        edges = memoryview(offsets).cast("q")
        tagged = self._runner.tag(codes, edges[:-1], edges[1:], bounds)
        batch = Batch(memoryview(bounds).cast("q").tolist(), None, self._inventory, *tagged)
        sentences = sentences_of(batch, lists)
        if _Tagged in map(type, lists):
            for sentence, words in zip(sentences, lists, strict=True):
                if isinstance(words, _Tagged):
                    self._hand_down(words.sentence, sentence)
        return sentences

    def _hand_down(self, old: Sentence, new: Sentence) -> None:
        new._words, new._source = list(new.words), old._source
        for name in COLUMNS:
            if name not in self.columns and (tags := getattr(old, name)):
                setattr(new, f"_{name}", tags[:])
        if old._batch and old._batch.spans:  # it came from a text, and keeps its offsets
            assert new._batch
            own = new._batch = new._batch.excerpt(new._number, with_labels=True)
            own.spans = old._batch.spans.excerpt(old._number)
            start = old._batch.spans.starts[old._batch.bounds[old._number]]
            new._number, new._origin = 0, old._origin - int(start)

    def _tag_split(self, spans: Spans) -> Batch:
        tagged = self._runner.tag(spans.codes, spans.starts, spans.ends, spans.bounds)
        return Batch(spans.bounds.tolist(), spans, self._inventory, *tagged)

    def _tag_spans(self, spans: Iterable[Spans], threads: int) -> Iterator[Batch]:
        check_threads(threads)
        return in_order(self._tag_split, spans, threads)

    def _tag_joined(self, texts: list[str]) -> list[Document]:
        spans = self._tokenizer.split(_BETWEEN_TEXTS.join(texts))
        sentences = sentences_of(self._tag_split(spans))
        origins = list(accumulate((len(text) + len(_BETWEEN_TEXTS) for text in texts), initial=0))
        firsts = spans.starts[spans.bounds[:-1]].searchsorted(origins).tolist()
        documents = []
        for text, origin, first, last in zip(texts, origins, firsts, firsts[1:], strict=False):
            documents.append(Document(text, own := sentences[first:last]))
            for sentence in own:
                sentence._origin = origin
        return documents


def _unpickled(
    description: dict[str, Any], arrays: dict[str, Any], lexicon: dict[str, Any]
) -> Tagger:
    return Tagger(Model(description, arrays), Lexicon(**lexicon))


@cache
def _bundled_model() -> Model:
    return read_model(BUNDLED)


def model_of(source: PathLike | Tagger) -> Model:
    if isinstance(source, Tagger):
        return source._model
    return _bundled_model() if source == "en" else read_model(source)


def load(model: PathLike = "en", *, lexicon: PathLike | Mapping[str, Any] | None = None) -> Tagger:
    """A Tagger for a model file, or for "en", the bundled English model.

    Args:
        lexicon: a TOML file or a dict, with strings to `keep` as one token, `abbreviations`,
            and the `tags` that words may take. It belongs to this Tagger alone.
    """
    return Tagger(model_of(model), None if lexicon is None else read_lexicon(lexicon))


@cache
def english() -> Tagger:
    """The bundled model's tagger, shared by the functions that take no model."""
    return load()


def tag(text: str) -> Document:
    """Tags raw English text with the bundled model, which is loaded once."""
    return english().tag(text)
