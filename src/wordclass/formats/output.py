"""From sentences to a file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice

from wordclass.core.columns import columns_named
from wordclass.core.documents import Document
from wordclass.core.storage import file_of, moved
from wordclass.core.stretches import Run, runs
from wordclass.core.threads import batches
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.files.access import PathLike, as_path
from wordclass.formats.catalogue import extension_of, format_in, is_tsv, module_of, output_format
from wordclass.formats.inputs import as_sentence
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Writing
from wordclass.formats.overwriting import check_written
from wordclass.formats.streams import writing
from wordclass.formats.writer import Writer
from wordclass.pipeline.stages import BATCH_WORDS


def writer_for(format: str, options: Writing) -> Writer:
    writer: Writer = module_of(format).writer(format, options)
    return writer


def options_for(path: PathLike, options: Writing) -> Writing:
    """With what the file's extension says beyond its format."""
    return replace(options, tabs=is_tsv(path), plus=extension_of(path) in (".conllup", ".cupt"))


def _stays_plain(first: Sentence, path: PathLike) -> bool:
    """From one plain .vrt to another, the header, the markup and the other columns are kept."""
    if extension_of(path) != ".vrt" or not (layout := getattr(notes_of(first), "layout", None)):
        return False
    in_place = as_path(path).is_file() and format_in(path) == "vertical"
    return layout.format == "vertical" and (in_place or ".vrt" in str(first.document).lower())


def _checked(sentences: Iterable[Sentence], format: str) -> Iterator[Run | Sentence]:
    """Each as it is when it comes, since a program may go on to edit it."""
    number, current = 0, None
    for part in runs(sentences):
        first = part.sentence(0) if isinstance(part, Run) else part
        file, notes = file_of(first), notes_of(first)
        if notes.is_lost(len(first), format):
            raise InputError(
                f"sentence {number + 1} has gained or lost words, so its tree or its file's other "
                "columns no longer fit. To drop those, write a new Sentence(words, upos=...)"
            )
        if file not in (None, current) and notes.origin is None:
            # A file's first sentence opens it. Where a program has left that out, the next does.
            yield moved(first, source=replace(notes, origin=first.document))
            yield from part.sentences[1:] if isinstance(part, Run) else ()
        else:
            yield Run(part.batch, part.first, part.last) if isinstance(part, Run) else moved(part)
        number, current = number + (len(part) if isinstance(part, Run) else 1), file


def _size(part: Run | Sentence) -> int:
    return int(part.bounds[-1]) if isinstance(part, Run) else len(part)


def write(
    sentences: Iterable[Sentence] | Document,
    path: PathLike,
    format: str | None = None,
    *,
    tagset: str | None = None,
    columns: str | Iterable[str] | None = None,
    separator: str | None = None,
    formula_guard: bool = True,
) -> None:
    """Writes sentences as UTF-8. The file is replaced only once the new one is whole.

    Args:
        path: compressed if it ends in .gz, .bz2, .xz or .zst.
        format: "conllu", "vertical", "cwb", "slash", "jsonl", "csv", "parquet", "xml", "html",
            "words", "lines", "paragraphs" or "text". By default the extension names it.
        tagset: the tags to show: "upos", "xpos", "penn", "universal12" or "wordnet". By default
            a format with one tag a word shows XPOS where there is one, else UPOS.
        columns: write only these, among "upos", "xpos", "feats", "lemma", "chunk" and "entity".
            In vertical, they follow the word in this order. A model's spans must be named here.
        separator: in slash, what stands between word and tag, if not "/".
        formula_guard: in csv, whether a cell that a spreadsheet would run gets an apostrophe.
    """
    if isinstance(sentences, Document):
        sentences = sentences.sentences
    if not isinstance(sentences, Iterable):
        raise ArgumentTypeError(f"expected Sentences, not {type(sentences).__name__}")
    chosen = None if columns is None else columns_named(columns)
    options = Writing(
        tagset=tagset, columns=chosen, separator=separator, formula_guard=formula_guard
    )
    own, items = output_format(path, format), map(as_sentence, sentences)
    first = list(islice(items, 1))
    if not format and first and _stays_plain(first[0], path):
        own = "vertical"
    check_written(path, own, first)
    writer = writer_for(own, options_for(path, options))
    pieces = writer.encoded(batches(_checked(chain(first, items), own), BATCH_WORDS, _size))
    with writing(path) as stream:
        stream.writelines(pieces)
