"""From paths to sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from os import PathLike as OsPathLike
from pathlib import Path
from typing import Any

from wordclass.document import Sentence
from wordclass.errors import ArgumentTypeError
from wordclass.files import PathLike
from wordclass.formats.catalogue import RAW, expand, input_format
from wordclass.formats.notes import open_document
from wordclass.formats.options import Reading
from wordclass.formats.streams import STANDARD, Input

Corpus = PathLike | Iterable[PathLike] | Iterable[Sentence]


def document_name(path: Path) -> str:
    """A file's path as a document's name, which UTF-8 can hold whatever the path's bytes."""
    return "stdin" if str(path) == STANDARD else path.as_posix().encode(errors="replace").decode()


def sentences_in(
    source: Input, format: str, options: Reading, document: str | None = None
) -> Iterator[Sentence]:
    """One file's sentences. The first opens `document`."""
    if options.field is not None:
        sentences = import_module("wordclass.formats.records").read(source, format, options)
    elif format in RAW:
        sentences = import_module("wordclass.formats.prose").read(source, format, options)
    else:
        sentences = import_module(f"wordclass.formats.{format}").read(source, options)
    for sentence in sentences:
        if document is not None:
            open_document(sentence, document)
            document = None
        yield sentence


def _read_files(
    given: PathLike | Iterable[PathLike], format: str | None, options: Reading, assume_text: bool
) -> Iterator[Sentence]:
    """Finds the files and their formats now, and reads them on demand."""
    paths = expand(given, format, assume_text=assume_text)
    formats = [input_format(path, format, assume_text=assume_text) for path in paths]
    names = [document_name(path) if len(paths) > 1 else None for path in paths]
    return chain.from_iterable(
        sentences_in(Input(path, options.encoding), own, options, name)
        for path, own, name in zip(paths, formats, names, strict=True)
    )


def read(
    path: PathLike | Iterable[PathLike],
    format: str | None = None,
    *,
    encoding: str | None = None,
    input_tags: str = "xpos",
    tokenizer: str = "english",
    field: str | None = None,
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    separator: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of a file, a folder or several files, compressed or not, one at a time.

    Args:
        format: "text", "paragraphs", "lines", "words", "conllu", "vertical", "slash", "penn",
            "jsonl" or "csv". By default the extension names it, and other files are "text".
        encoding: of the files, if not UTF-8.
        input_tags: the column that a format with one tag a word fills, "xpos" or "upos".
        tokenizer: "english" or "generic", to split raw text.
        field: the field of jsonl or csv records that holds a raw text.
        word_column: in vertical, csv and jsonl, where the words are: a name or a number from 1.
        tag_column: likewise, where the tags are.
        separator: in slash, what stands between word and tag, if not "/", "_" or "|".
    """
    options = Reading(
        encoding=encoding,
        input_tags=input_tags,
        tokenizer=tokenizer,
        field=field,
        word_column=word_column,
        tag_column=tag_column,
        separator=separator,
    )
    return _read_files(path, format, options, assume_text=True)


def read_corpus(corpus: Corpus, format: str | None = None, **options: Any) -> Iterator[Sentence]:
    """Like `read`, for a tagged corpus: it takes Sentences too, and never assumes raw text."""
    reading = Reading(**options)
    items: Iterator[Any] = iter(
        corpus if isinstance(corpus, Iterable) and not isinstance(corpus, str) else [corpus]
    )
    for first in items:
        if isinstance(first, str | OsPathLike):
            return _read_files([first, *items], format, reading, assume_text=False)
        return map(as_sentence, chain([first], items))
    return iter(())


def as_sentence(item: object) -> Sentence:
    if not isinstance(item, Sentence):
        raise ArgumentTypeError(
            f"expected a Sentence, not {type(item).__name__}. Take a Document's .sentences, "
            "or build one with Sentence(words, upos=..., xpos=...)"
        )
    return item
