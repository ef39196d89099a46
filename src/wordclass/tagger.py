"""The public Tagger: a model, its tokenizer and a user's lexicon."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from wordclass.engine.model import Model, read_model
from wordclass.errors import ArgumentTypeError, LexiconError, whole_number
from wordclass.models import READY, is_name, locate
from wordclass.plumbing.files import PathLike, reading, replacing
from wordclass.plumbing.scheduling import batches, check_threads, gathered, in_order
from wordclass.results.parts import Part
from wordclass.results.views import Document, Sentence
from wordclass.tagging.pipeline import BATCH_CHARACTERS, BATCH_WORDS, Pipeline, Words
from wordclass.tagging.predictor import Predictor
from wordclass.text import Tokenizer
from wordclass.text.lexicon import Lexicon, read_lexicon

if TYPE_CHECKING:
    from wordclass.tagging.explanation import Explanation


def _as_text(text: str) -> str:
    if not isinstance(text, str):
        hint = " For a list of words, use tag_words()" if isinstance(text, list | tuple) else ""
        if text is None or isinstance(text, float):
            hint = ' If a table has missing texts, fill them with ""'
        raise ArgumentTypeError(f"expected a text as a str, not {type(text).__name__}.{hint}")
    return text


def _check_many(items: object, name: str, instead: str) -> None:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ArgumentTypeError(
            f"expected an iterable of {name}, not {type(items).__name__}. For one, use {instead}"
        )
    if hasattr(type(items), "columns"):  # going through a data frame gives its columns' names
        raise ArgumentTypeError(f"expected {name}, not a whole table. Give one of its columns")


class Tagger:
    """Tags text with one model. `load` and `train` make one. It is thread-safe and picklable."""

    def __init__(self, _model: Model, _lexicon: Lexicon | None = None) -> None:
        if not isinstance(_model, Model):
            raise ArgumentTypeError("a Tagger comes from wordclass.load() or wordclass.train()")
        self._model = _model
        self._lexicon = lexicon = _lexicon or Lexicon()
        self._predictor = Predictor(_model, lexicon)
        part = _model.part("splitter") or Part({}, {})
        splitting = _model.tokenizer, lexicon.keep, lexicon.abbreviations, part, lexicon.multiwords
        tokenizer = partial(Tokenizer, *splitting)
        self._pipeline = Pipeline(tokenizer, self._predictor)

    @property
    def columns(self) -> tuple[str, ...]:
        """What it predicts, among "upos", "xpos", "feats" and "lemma"."""
        return self._model.columns

    def tag(self, text: str) -> Document:
        """Splits raw text into sentences and tokens, and tags them."""
        return self._pipeline.document(_as_text(text))

    def tokenize(self, text: str) -> Document:
        """Splits raw text as `tag` does, without tagging it."""
        return Pipeline(self._pipeline.tokenizer).document(_as_text(text))

    def tag_words(self, words: Iterable[str] | Sentence) -> Sentence:
        """Tags one sentence that is already split: exactly one tag for each word."""
        return self._pipeline.sentence(words)

    def tag_texts(self, texts: Iterable[str], *, threads: int = 1) -> Iterator[Document]:
        """`tag` for each text, lazily and in order, on `threads` cores."""
        _check_many(texts, "texts", "tag()")
        check_threads(threads)
        jobs = batches(map(_as_text, texts), BATCH_CHARACTERS)
        return chain.from_iterable(in_order(self._pipeline.documents, jobs, threads))

    def tag_sentences(
        self, sentences: Iterable[Iterable[str] | Sentence], *, threads: int = 1
    ) -> Iterator[Sentence]:
        """`tag_words` for each sentence, lazily and in order, on `threads` cores.

        The result for a Sentence keeps its comments, its own features and lemmas, and the columns
        that the model lacks.
        """
        _check_many(sentences, "sentences", "tag_words() or tag()")
        check_threads(threads)
        jobs = gathered(sentences, BATCH_WORDS, Words, Words.fill)
        return chain.from_iterable(in_order(self._pipeline.sentences, jobs, threads))

    def explain(self, words: Iterable[str] | Sentence, index: int) -> Explanation:
        """Why `words[index]` got its tag. Print the result for a report."""
        from wordclass.tagging.explanation import explain

        return explain(self._predictor.runner, self.tag_words(words)[whole_number(index, "index")])

    def save(self, path: PathLike) -> None:
        """Writes the model, as one file for `load`. It warns that a lexicon is left out."""
        from wordclass.plumbing.contents import CHECKPOINT, MODEL
        from wordclass.plumbing.guard import check_outputs

        check_outputs([path], (), (MODEL, CHECKPOINT))
        with replacing(path) as draft:
            draft.write_bytes(self._model.to_bytes())
        if self._lexicon != Lexicon():
            warnings.warn(
                f"{path} holds the model, but not the lexicon. Give that to load() again, or "
                "pickle the Tagger to keep both",
                stacklevel=2,
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._model.description, self._model.arrays, vars(self._lexicon))

    def __repr__(self) -> str:
        return f"<Tagger of {', '.join(self.columns)}: {len(self._model.labels)} labels>"


def _unpickled(
    description: dict[str, Any], arrays: dict[str, Any], lexicon: dict[str, Any]
) -> Tagger:
    return Tagger(Model(description, arrays), Lexicon(**lexicon))


@cache
def _language(name: str) -> Model:
    return read_model(locate(name), is_ours=name in ("en", *READY))


def pipeline_of(tagger: Tagger) -> Pipeline:
    return tagger._pipeline


def lexicon_of(tagger: Tagger) -> Lexicon:
    return tagger._lexicon


def model_of(source: PathLike | Tagger) -> Model:
    if isinstance(source, Tagger):
        return source._model
    return _language(source) if is_name(source) else read_model(source)


def load(model: PathLike = "en", *, lexicon: PathLike | Mapping[str, Any] | None = None) -> Tagger:
    """A Tagger for a model file, or for an installed language, such as the bundled "en".

    Args:
        lexicon: a TOML file or a dict, with strings to `keep` as one token, `abbreviations`,
            `multiwords`, `lemmas`, and the `tags` that words may take. It is this Tagger's alone.
    """
    try:
        return Tagger(model_of(model), None if lexicon is None else read_lexicon(lexicon))
    except LexiconError as error:
        if isinstance(lexicon, Mapping):
            raise
        raise LexiconError(f"{lexicon}: {error}") from None


@lru_cache(maxsize=8)
def _shared(model: PathLike, version: object) -> Tagger:
    return load(model)


def shared(model: PathLike = "en") -> Tagger:
    """One Tagger for all the calls that name a model, until its file changes."""
    if is_name(model):
        return _shared(model, None)
    with reading(model) as path:
        state = path.stat()
    return _shared(path.absolute(), (state.st_ino, state.st_mtime_ns, state.st_size))


def tag(text: str, *, model: PathLike | Tagger = "en") -> Document:
    """Tags raw text with an installed language or a model file, which is loaded once."""
    return (model if isinstance(model, Tagger) else shared(model)).tag(text)
