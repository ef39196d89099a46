"""A spaCy pipeline component that tags spaCy's own tokens."""

from __future__ import annotations

import json
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import srsly
from spacy.parts_of_speech import IDS as SPACY_UPOS
from spacy.scorer import Scorer
from spacy.util import minibatch

from wordclass.document import Sentence
from wordclass.errors import Error, ModelError
from wordclass.files import PathLike, as_path, reading, replacing
from wordclass.tagger import Tagger, load

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token
    from spacy.training import Example

_MODEL_FILE, _LEXICON_FILE = "model.safetensors", "lexicon.json"


def _annotate(tokens: list[Token], sentence: Sentence) -> None:
    for token, tag in zip(tokens, sentence.xpos or sentence.upos or (), strict=False):
        token.tag_ = tag or ""
    for token, upos in zip(tokens, sentence.upos or (), strict=False):
        token.pos_ = upos if upos in SPACY_UPOS else "X"  # spaCy refuses any other
    for token, feats in zip(tokens, sentence.feats or (), strict=False):
        token.set_morph(feats)


class Component:
    """Sets `tag_` and `pos_`, and `morph` if the model predicts features."""

    def __init__(self, model: str, lexicon: str | None) -> None:
        self._model, self._lexicon = model, lexicon
        # spacy.load comes here with the paths that the pipeline was first made with, which may be
        # gone, before it calls from_disk. So a bad path is an error only on first use.
        with suppress(Error):
            _ = self._tagger

    @cached_property
    def _tagger(self) -> Tagger:
        return load(self._model, lexicon=self._lexicon)

    def __call__(self, doc: Doc) -> Doc:
        self._tag([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            self._tag(batch)
            yield from batch

    def _tag(self, docs: list[Doc]) -> None:
        sentences = list(chain.from_iterable(map(self._sentences, docs)))
        tagged = self._tagger.tag_sentences([token.text for token in s] for s in sentences)
        for tokens, sentence in zip(sentences, tagged, strict=True):
            _annotate(tokens, sentence)

    def _sentences(self, doc: Doc) -> list[list[Token]]:
        """The tokens for the model. Whitespace gets its tags here, as spaCy's taggers give them."""
        tokens = []
        for token in doc:
            if token.is_space:
                token.tag_, token.pos_ = "_SP", "SPACE"
            else:
                tokens.append(token)
        if doc.has_annotation("SENT_START"):
            starts = [sentence.start_char for sentence in doc.sents]
        else:  # found for our own use: marking them would bind a parser that comes later
            spans = self._tagger._tokenizer.split(doc.text)
            starts = spans.starts[spans.bounds[:-1]].tolist()
        firsts = [bisect_left(tokens, start, key=lambda token: token.idx) for start in starts[1:]]
        return [tokens[first:last] for first, last in pairwise([0, *firsts, len(tokens)])]

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        """For `nlp.evaluate`."""
        examples = list(examples)
        return Scorer.score_token_attr(examples, "tag") | Scorer.score_token_attr(examples, "pos")

    def _files(self) -> dict[str, bytes]:
        lexicon = json.dumps(vars(self._tagger._lexicon)).encode()
        return {_MODEL_FILE: self._tagger._model.to_bytes(), _LEXICON_FILE: lexicon}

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
