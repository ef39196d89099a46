"""The public Tagger: a model, its tokenizer and a user's lexicon."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import call
from typing import TYPE_CHECKING, Any, cast

from wordclass.core.columns import columns_named
from wordclass.core.documents import Document
from wordclass.core.storage import predictor_of
from wordclass.core.threads import batches, check_threads, in_order
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError, LexiconError, whole_number
from wordclass.files.access import PathLike, reading, replacing
from wordclass.former import public
from wordclass.models import AUTO, is_name, no_model_for
from wordclass.models.file import Model, read_model
from wordclass.pipeline.languages import (
    Languages,
    installed_model,
    lexicon_in,
    pipeline_for,
    with_lexicon,
)
from wordclass.pipeline.multilingual import Multilingual
from wordclass.pipeline.predictor import ModelPredictor
from wordclass.pipeline.stages import BATCH_CHARACTERS, Pipeline
from wordclass.splitting.lexicon import Lexicon, Source, read_lexicon

if TYPE_CHECKING:
    from wordclass.pipeline.explanation import Explanation


def _as_text(text: str) -> str:
    if not isinstance(text, str):
        hint = ""
        if isinstance(text, Iterable) and not isinstance(text, bytes | bytearray):
            hint = " For several texts, use load().tag_texts(). For a list of words, tag_words()"
        if text is None or isinstance(text, float):
            hint = ' If a table has missing texts, fill them with ""'
        raise ArgumentTypeError(f"expected a text as a str, not {type(text).__name__}.{hint}")
    return text


def _check_many(items: object, name: str, instead: str) -> None:
    if isinstance(items, str | bytes) or not isinstance(items, Iterable):
        raise ArgumentTypeError(
            f"expected an iterable of {name}, not {type(items).__name__}. For one, use {instead}"
        )
    if isinstance(items, Document):
        raise ArgumentTypeError(f"expected {name}, not a Document. Give its .text or .sentences")
    if hasattr(type(items), "columns"):  # going through a data frame gives its columns' names
        raise ArgumentTypeError(f"expected {name}, not a whole table. Give one of its columns")


@public
class Tagger:
    """Tags text. `load` and `train` make one. It is thread-safe and picklable."""

    def __init__(self, _model: Model | Languages, _language: str | None = None) -> None:
        if not isinstance(_model, Model | Languages):
            raise ArgumentTypeError("a Tagger comes from wordclass.load() or wordclass.train()")
        self._model = _model
        self._pipeline = (
            pipeline_for(_model, _language) if isinstance(_model, Model) else Multilingual(_model)
        )

    @cached_property
    def _lexicon(self) -> Lexicon:
        return lexicon_in(model_of(self))

    @property
    def columns(self) -> tuple[str, ...]:
        """What it predicts, among "upos", "xpos", "feats", "lemma", "chunk" and "entity"."""
        predictor = isinstance(self._model, Model) and self._pipeline.predictor
        return predictor.columns if predictor else self._model.columns

    def tag(self, text: str) -> Document:
        """Splits raw text into sentences and tokens, and tags them."""
        return self._pipeline.document(_as_text(text))

    def tokenize(self, text: str) -> Document:
        """Splits raw text as `tag` does, without tagging it."""
        return self._pipeline.splitter().document(_as_text(text))

    def tag_words(self, words: Iterable[str] | Sentence) -> Sentence:
        """Tags one sentence that is already split: exactly one tag for each word."""
        return self._pipeline.sentence(words)

    def tag_texts(self, texts: Iterable[str], *, threads: int = 1) -> Iterator[Document]:
        """`tag` for each text, lazily and in order, on `threads` cores."""
        _check_many(texts, "texts", "tag()")
        check_threads(threads)
        jobs = batches(map(_as_text, texts), BATCH_CHARACTERS)
        return chain.from_iterable(in_order(self._pipeline.only(None).documents, jobs, threads))

    def tag_sentences(
        self,
        sentences: Iterable[Iterable[str] | Sentence],
        *,
        columns: str | Iterable[str] | None = None,
        threads: int = 1,
    ) -> Iterator[Sentence]:
        """`tag_words` for each sentence, lazily and in order, on `threads` cores.

        The result for a Sentence has the model's columns in place of its own, or only those that
        `columns` names. Its own spans stay unless they are named. It keeps all else.
        """
        _check_many(sentences, "sentences", "tag_words() or tag()")
        check_threads(threads)
        pipeline = self._pipeline.only(None if columns is None else columns_named(columns))
        return chain.from_iterable(in_order(call, pipeline.jobs(sentences), threads))

    def explain(self, words: Iterable[str] | Sentence, index: int) -> Explanation:
        """Why `words[index]` got its tag. Print the result for a report."""
        from wordclass.pipeline.explanation import explain

        sentence = self.tag_words(words)
        if not isinstance(predictor := predictor_of(sentence), ModelPredictor):
            raise InputError("no installed language fits these words, so no model tagged them")
        return explain(predictor, sentence[whole_number(index, "index")])

    def save(self, path: PathLike) -> None:
        """Writes the model and any lexicon, as one file for `load`."""
        from wordclass.files.contents import CHECKPOINT, MODEL
        from wordclass.files.guard import check_outputs

        check_outputs([path], (), (MODEL, CHECKPOINT))
        content = model_of(self).to_bytes()
        with replacing(path) as draft:
            draft.write_bytes(content)

    def __getstate__(self) -> dict[str, Any]:
        if isinstance(model := self._model, Languages):
            return model.state()
        return {"model": (model.description, model.arrays), "language": self._pipeline.language}

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = Model(*state["model"]) if "model" in state else Languages.from_state(state)
        Tagger.__init__(self, model, state.get("language"))

    def __repr__(self) -> str:
        if isinstance(model := self._model, Languages):
            return "<Tagger of each text's own language>"
        return f"<Tagger of {', '.join(self.columns)}: {len(model.labels)} labels>"


def _unpickled(
    description: dict[str, Any], arrays: dict[str, Any], lexicon: dict[str, Any]
) -> Tagger:
    """Released pickles name it."""
    return Tagger(with_lexicon(Model(description, arrays), Lexicon(**lexicon)))


def pipeline_of(tagger: Tagger) -> Pipeline:
    return tagger._pipeline


def lexicon_of(tagger: Tagger) -> Lexicon:
    return tagger._lexicon


def model_of(source: PathLike | Tagger) -> Model:
    if source == AUTO or (isinstance(source, Tagger) and isinstance(source._model, Languages)):
        raise InputError(f'"{AUTO}" stands for several models, and this needs one, such as "en"')
    if isinstance(source, Tagger):
        return cast(Model, source._model)
    return installed_model(source) if is_name(source) else read_model(source)


def for_text(tagger: Tagger, text: str) -> Tagger:
    """A Tagger of one model: itself, or else that of the text's language."""
    if not isinstance(languages := tagger._model, Languages):
        return tagger
    name, is_served = languages.choose(text)
    if not is_served:
        raise InputError(no_model_for(name))
    return Tagger(languages.model(name), name)


def load(model: PathLike = "en", *, lexicon: Source | Sequence[Source] | None = None) -> Tagger:
    """A Tagger for a model file, or for an installed language, such as the bundled "en".

    Args:
        model: "auto" chooses among the installed languages for each text.
        lexicon: a TOML file or a dict, or a list of them, with strings to `keep` as one token,
            `abbreviations`, `multiwords`, `lemmas`, `entities`, and the `tags` that words may take.
    """
    own = Lexicon() if lexicon is None else read_lexicon(lexicon)
    try:
        if model == AUTO:
            return Tagger(Languages(own))
        return Tagger(with_lexicon(model_of(model), own), model.lower() if is_name(model) else None)
    except LexiconError as error:
        given = lexicon if isinstance(lexicon, list | tuple) else [lexicon]
        if files := [str(one) for one in given if one and not isinstance(one, Mapping)]:
            raise LexiconError(f"{', '.join(files)}: {error}") from None
        raise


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


def tag(text: str, *, model: PathLike | Tagger = AUTO) -> Document:
    """Tags raw text with the installed language that it is in, or with the model that is named."""
    return (model if isinstance(model, Tagger) else shared(model)).tag(text)
