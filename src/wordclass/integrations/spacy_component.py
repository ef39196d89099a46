"""A spaCy pipeline component that tags spaCy's own tokens."""

from __future__ import annotations

import json
import weakref
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import srsly
from spacy.parts_of_speech import IDS as SPACY_UPOS
from spacy.scorer import Scorer
from spacy.tokens import Span
from spacy.util import minibatch, raise_error

from wordclass.core.documents import Document
from wordclass.core.spans import LEARNT
from wordclass.core.storage import spacing_of
from wordclass.core.views import Sentence
from wordclass.errors import Error, ModelError
from wordclass.files.access import PathLike, as_path, reading, replacing
from wordclass.integrations.spacy import make_component
from wordclass.tagger import Tagger, lexicon_of, load, model_of, pipeline_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc
    from spacy.training import Example

_MODEL_FILE, _LEXICON_FILE = "model.safetensors", "lexicon.json"
_PICKLED = ("_tagger", "_error_handler", "_spans")


def _words(doc: Doc) -> list[str]:
    """Arrays, here and below, take a fraction of the time of spaCy's Token objects."""
    return list(map(doc.vocab.strings.__getitem__, doc.to_array("ORTH").tolist()))


def _text(doc: Doc, words: list[str]) -> str:
    spaces = doc.to_array("SPACY").tolist()
    return "".join([word + " " * space for word, space in zip(words, spaces, strict=True)])


class _Split(NamedTuple):
    """A Doc as the model reads it."""

    sentences: list[list[str]]
    owners: list[int]  # for each of their words, its token; whitespace owns none


def _split(words: list[str], starts: list[int], parts: dict[int, list[str]]) -> _Split:
    """`parts` has the words of the multiword tokens that spaCy left whole."""
    owners = [place for place, word in enumerate(words) if not word.isspace()]
    kept = [words[place] for place in owners]
    if parts:
        kept = [part for place in owners for part in parts.get(place, [words[place]])]
        owners = [place for place in owners for _ in parts.get(place, "-")]
    firsts = [0, *(bisect_left(owners, start) for start in starts[1:]), len(owners)]
    return _Split([kept[first:last] for first, last in pairwise(firsts)], owners)


def _multiword_tokens(doc: Doc, ours: Document) -> dict[int, list[str]]:
    places = {(token.idx, token.text): token.i for token in doc}
    return {
        places[key]: sentence.words[own.start : own.stop]
        for sentence in ours.sentences
        if (spacing := spacing_of(sentence))
        for form, own, _ in spacing.tokens(sentence.words)
        if len(own) > 1 and (key := (sentence[own.start].start or 0, form)) in places
    }


def _merged(attribute: str, tags: list[str]) -> str:
    """One value for a multiword token. Its first word, as "de" in "du", has the last say."""
    if attribute == "MORPH":
        pairs = (pair for tag in reversed(tags) for pair in tag.split("|") if "=" in pair)
        return "|".join({pair.partition("=")[0]: pair for pair in pairs}.values())
    return tags[0] if attribute == "POS" else {"TAG": "_", "LEMMA": " "}[attribute].join(tags)


def _annotate(doc: Doc, words: list[str], owners: list[int], sentences: list[Sentence]) -> None:
    """Gives the sentences' columns to the tokens that own their words."""

    def fill(attribute: str, given: list[str | None], for_space: str | None) -> None:
        if len(given) != len(owners):  # the model lacks the column
            return
        places, tags = owners, [tag or "" for tag in given]
        if len({*owners}) < len(owners):
            runs = groupby(zip(owners, tags, strict=True), itemgetter(0))
            merged = {place: _merged(attribute, [tag for _, tag in run]) for place, run in runs}
            places, tags = list(merged), list(merged.values())
        if len(places) < len(words):
            own = dict(zip(places, tags, strict=True))
            spaces = words if for_space is None else [for_space] * len(words)
            tags = list(map(own.get, range(len(words)), spaces))
        store: Any = doc.vocab.morphology if attribute == "MORPH" else doc.vocab.strings
        numbers = {tag: store.add(tag) for tag in set(tags)}
        values = np.fromiter(map(numbers.__getitem__, tags), np.uint64)
        doc.from_array([attribute], values)  # type: ignore[arg-type]

    fill("TAG", [tag for s in sentences for tag in s.xpos or s.upos or [None] * len(s)], "_SP")
    upos = (tag for sentence in sentences for tag in sentence.upos or ())
    fill("POS", [tag if tag in SPACY_UPOS else "X" for tag in upos], "SPACE")
    if owners:
        fill("MORPH", [tag for sentence in sentences for tag in sentence.feats or ()], "")
        fill("LEMMA", [lemma for sentence in sentences for lemma in sentence.lemmas or ()], None)


def _spans(doc: Doc, owners: list[int], sentences: list[Sentence], kind: str) -> list[Span]:
    """Where two have words of one token, the first keeps it."""
    found, before, free = [], 0, 0
    for sentence in sentences:
        for span in getattr(sentence, kind) or ():
            first, last = owners[before + span.places[0]], owners[before + span.places[-1]] + 1
            if max(first, free) < last:
                found.append(Span(doc, max(first, free), free := last, span.label))
        before += len(sentence)
    return found


def _without_folder(path: str | None) -> str | None:
    return Path(path).name if path and Path(path).is_absolute() else path


class Component:
    """Sets `tag_` and `pos_`, and `morph` and `lemma_` if the model predicts them."""

    # A component that an earlier release pickled has none of these.
    _name = "wordclass"
    _spans: tuple[str, ...] = ()  # the columns of spans that were asked for
    _nlp: Callable[[], Language | None] | None = None
    _error_handler: Callable[..., Any] = staticmethod(raise_error)

    def __init__(
        self,
        nlp: Language | None,
        name: str,
        model: str,
        lexicon: str | None,
        spans: tuple[str, ...] = (),
    ) -> None:
        self._name, self._model, self._lexicon, self._spans = name, model, lexicon, spans
        if nlp is not None:  # a pickle has no pipeline, and brings its Tagger
            self._nlp = weakref.ref(nlp)
            # spacy.load comes here with the paths that the pipeline was first made with, which may
            # be gone, before it calls from_disk. So a bad path is an error only on first use.
            with suppress(Error):
                _ = self._tagger

    def __reduce__(self) -> tuple[Any, ...]:
        state = {key: own for key, own in vars(self).items() if key in _PICKLED}
        paths = self._model, self._lexicon
        shown = map(_without_folder, paths) if "_tagger" in state else paths
        return make_component, (None, self._name, *shown), state

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        """spaCy sets it once it has recorded our config, which a saved pipeline shows to all."""
        self._name, nlp = name, self._nlp and self._nlp()
        if nlp and name in nlp.component_names:
            config = nlp.get_pipe_config(name)
            config.update({key: _without_folder(config.get(key)) for key in ("model", "lexicon")})

    @cached_property
    def _tagger(self) -> Tagger:
        return load(self._model, lexicon=self._lexicon)

    @property
    def labels(self) -> tuple[str, ...]:
        """The model's values of `tag_`. spacy.load asks too, before there may be a model."""
        with suppress(Error):
            tags = {xpos or upos for upos, xpos, _ in model_of(self._tagger).labels}
            return tuple(sorted(filter(None, tags)))
        return ()

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            try:
                self._tag(batch)
            except Exception as error:  # as spaCy's own tagger does, it drops the batch
                self._error_handler(self.name, self, batch, error)
            else:
                yield from batch

    def set_error_handler(self, error_handler: Callable[..., Any]) -> None:
        self._error_handler = error_handler

    def _tag(self, docs: list[Doc]) -> None:
        pipeline_of(self._tagger).check_has(self._spans)
        words = list(map(_words, docs))
        splits = list(self._splits(docs, words))
        tagged = self._tagger.tag_sentences(chain.from_iterable(lists for lists, _ in splits))
        for doc, own, (lists, owners) in zip(docs, words, splits, strict=True):
            _annotate(doc, own, owners, sentences := list(islice(tagged, len(lists))))
            if "entity" in self._spans:  # those of an earlier component, such as a ruler, win
                taken = {at for span in doc.ents for at in range(span.start, span.end)}
                found = _spans(doc, owners, sentences, "entities")
                doc.set_ents(
                    [*doc.ents, *(s for s in found if taken.isdisjoint(range(s.start, s.end)))]
                )
            if "chunk" in self._spans:
                doc.spans["noun_phrases"] = _spans(doc, owners, sentences, "noun_phrases")

    def _splits(self, docs: list[Doc], words: list[list[str]]) -> Iterator[_Split]:
        """By each Doc's sentences, or else by ours. Marking those would bind a later parser."""
        # spaCy's own rules split English contractions, and `generic` knows no multiword tokens.
        tagger = self._tagger
        merges = model_of(tagger).tokenizer == LEARNT or lexicon_of(tagger).multiwords
        texts = [
            _text(doc, own) if merges or not doc.has_annotation("SENT_START") else ""
            for doc, own in zip(docs, words, strict=True)
        ]
        documents = pipeline_of(tagger).splitter().documents(texts)
        for doc, own, ours in zip(docs, words, documents, strict=True):
            if doc.has_annotation("SENT_START"):
                starts = [sentence.start for sentence in doc.sents]
            else:
                offsets = [sentence[0].start or 0 for sentence in ours.sentences]
                starts = doc.to_array("IDX").astype(np.int64).searchsorted(offsets).tolist()
            yield _split(own, starts, _multiword_tokens(doc, ours) if merges else {})

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """For `nlp.evaluate`."""
        examples = list(examples)
        return Scorer.score_token_attr(examples, "tag") | Scorer.score_token_attr(examples, "pos")

    def _files(self) -> dict[str, bytes]:
        return {_MODEL_FILE: model_of(self._tagger).to_bytes(), _LEXICON_FILE: b"{}"}

    def to_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> None:
        files = self._files()
        as_path(path).mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            with replacing(as_path(path) / name) as draft:
                draft.write_bytes(content)

    def from_disk(self, path: PathLike, *, exclude: Iterable[str] = ()) -> Component:
        with reading(as_path(path) / _LEXICON_FILE) as file:
            try:
                lexicon = dict(json.loads(file.read_bytes()))
            except (ValueError, TypeError):
                raise ModelError(f"{file} is damaged. Save the pipeline again") from None
        self._tagger = load(as_path(path) / _MODEL_FILE, lexicon=lexicon)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._files()))

    def from_bytes(self, content: bytes, *, exclude: Iterable[str] = ()) -> Component:
        files = srsly.msgpack_loads(content)
        with TemporaryDirectory() as folder:
            for name in (_MODEL_FILE, _LEXICON_FILE):
                Path(folder, name).write_bytes(files[name])
            return self.from_disk(folder)
