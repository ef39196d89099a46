"""From paths to sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain, islice
from os import PathLike as OsPathLike
from os import stat_result
from typing import Any

from wordclass.core.bio import OUTSIDE
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.storage import fitted, moved, omits_outside, state, stated, unpinning
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError
from wordclass.files.access import PathLike, names_below
from wordclass.formats.catalogue import input_format
from wordclass.formats.folders import expand, listed
from wordclass.formats.items import flattened
from wordclass.formats.jobs import File, by_file, splitting
from wordclass.formats.options import Reading
from wordclass.formats.partitions import partitions_of
from wordclass.formats.streams import Input

_LOOK_AHEAD = 2000  # sentences

Corpus = PathLike | Iterable[PathLike] | Iterable[Sentence]


def about_fields(format: str | None, options: Reading) -> tuple[str | None, Reading]:
    """With a field, html or markdown is what that holds, and the extension names the file's."""
    if options.field is not None and (name := str(format).lower()) in ("html", "markdown"):
        return None, replace(options, html=True) if name == "html" else replace(
            options, markdown=True
        )
    return format, options


def inputs(
    given: PathLike | Iterable[PathLike],
    format: str | None,
    options: Reading,
    assume_text: bool,
    output: stat_result | None = None,
    mixed: bool = False,
) -> list[File]:
    """Each file, not yet opened, with its format and, where there are several, its name."""
    prose = assume_text and options.field is None
    given = list(listed(given))
    paths = expand(given, format, assume_text=prose, output=output, mixed=mixed)

    def format_of(path: PathLike) -> str:
        own = input_format(path, format, assume_text=assume_text)
        is_table = own == "vertical" and not format and options.field is not None
        return "csv" if is_table else own  # records in a .tsv file

    names = zip(paths, names_below(given, paths), strict=True)
    sources = [Input(path, options.encoding, name) for path, name in names]
    for source, partitions in zip(sources, partitions_of([s.below for s in sources]), strict=True):
        source.partitions = partitions
    return [(own, format_of(own.path), own.document if paths[1:] else None) for own in sources]


def sentences_of(files: Iterable[File], options: Reading) -> Iterator[Sentence]:
    jobs = by_file(splitting(options), files, options, lambda _, items: items)
    return unpinning(flattened(items) for _, items in jobs if items)


def read(
    path: PathLike | Iterable[PathLike],
    format: str | None = None,
    *,
    encoding: str | None = None,
    input_tags: str | None = None,
    tokenizer: str = "english",
    field: str | Sequence[str] | None = None,
    html: bool = False,
    markdown: bool = False,
    word_column: int | str | None = None,
    tag_column: int | str | None = None,
    separator: str | None = None,
) -> Iterator[Sentence]:
    """The sentences of a file, a folder or several files, compressed or not, one at a time.

    Args:
        format: "text", "paragraphs", "lines", "words", "conllu", "vertical", "cwb", "slash",
            "penn", "jsonl", "csv", "parquet", "xml", "html" or "markdown". By default the
            extension names it, and other files are "text".
        encoding: of the files, if not UTF-8.
        input_tags: the column that a format with one tag a word fills, "xpos" or "upos". By
            default universal tags are UPOS, and others XPOS.
        tokenizer: "english" or "generic", to split raw text.
        field: the field of jsonl, csv or parquet records that holds a raw text, or several.
        html: whether those texts are HTML, to be read as prose.
        markdown: likewise, whether they are Markdown.
        word_column: in a format with columns, where the words are: a name or a number from 1.
        tag_column: likewise, where the tags are.
        separator: in slash, what stands between word and tag, if not "/", "_" or "|".
    """
    options = Reading(
        encoding=encoding,
        input_tags=input_tags,
        tokenizer=tokenizer,
        field=field,
        html=html,
        markdown=markdown,
        word_column=word_column,
        tag_column=tag_column,
        separator=separator,
    )
    format, options = about_fields(format, options)
    return sentences_of(inputs(path, format, options, assume_text=True), options)


def _completed(sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Where a file labels only the words inside spans, a sentence without a label has no span."""
    head = list(islice(sentences, _LOOK_AHEAD))
    sparse = [name for name in SPAN_COLUMNS if any(omits_outside(own, name) for own in head)]
    for sentence in chain(head, sentences):
        for name in (own for own in sparse if not stated(sentence, own)):
            state(sentence := moved(sentence), name, [OUTSIDE] * len(sentence))
        yield sentence


def read_corpus(corpus: Corpus, format: str | None = None, **options: Any) -> Iterator[Sentence]:
    """Like `read`, for a tagged corpus: it takes Sentences too, and never assumes raw text."""
    for name in options.keys() - {option.name for option in fields(Reading)}:
        raise ArgumentTypeError(f"there is no keyword {name!r}")
    reading = Reading(**options)
    items = iter(listed(corpus))
    for first in items:
        if isinstance(first, str | OsPathLike):
            format, reading = about_fields(format, reading)
            files = inputs([first, *items], format, reading, assume_text=False)
            return chain.from_iterable(_completed(sentences_of([own], reading)) for own in files)
        return _completed(map(as_sentence, chain([first], items)))
    return iter(())


def as_sentence(item: object) -> Sentence:
    if not isinstance(item, Sentence):
        raise ArgumentTypeError(
            f"expected a Sentence, not {type(item).__name__}. Take a Document's .sentences, "
            "or build one with Sentence(words, upos=..., xpos=...)"
        )
    return fitted(item)
