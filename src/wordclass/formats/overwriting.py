"""Which files a corpus may replace: an earlier output, or an input that it holds all of."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from wordclass.core.columns import COLUMNS
from wordclass.core.views import Sentence
from wordclass.errors import Error, InputError
from wordclass.files.access import PathLike, as_path
from wordclass.files.contents import (
    BINARY,
    CORPUS,
    MARKUP,
    REPORT,
    RESULTS,
    SCRAP,
    TABLE,
    TEXT,
    TREEBANK,
)
from wordclass.files.guard import check_outputs, identity
from wordclass.formats.catalogue import RAW, TAGGED, format_of
from wordclass.formats.inputs import sentences_of
from wordclass.formats.jobs import File
from wordclass.formats.notes import Notes, notes_of
from wordclass.formats.options import Reading, Writing
from wordclass.formats.streams import STANDARD, Input

_OURS = (CORPUS, RESULTS, REPORT)
_UNTAGGED = (*RAW, "words")
_OPENING = 20  # sentences, and letters of each, that show two files to have the same words


@contextmanager
def _looking(file: File, options: Reading) -> Iterator[Iterator[Sentence]]:
    """A file's sentences, without the notices that reading it in earnest will give."""
    with warnings.catch_warnings(action="ignore"):
        yield sentences_of([file], options)


def _opening(source: Input, format: str, options: Reading) -> tuple[set[str], bool]:
    """How a file's first sentences start, and whether they have tags."""
    with suppress(Error), _looking((source, format, None), options) as sentences:
        first = list(islice(sentences, _OPENING))
        letters = ("".join(filter(str.isalnum, "".join(own.words))) for own in first)
        return {own[:_OPENING] for own in letters}, any(own.upos or own.xpos for own in first)
    return set(), False


def _came_from(
    path: Path, format: str, kind: str, inputs: list[File], options: Reading, surely: bool = False
) -> bool:
    """Whether it has an input's words or, unless `surely`, is tagged and has an input's layout."""
    if format in _UNTAGGED:
        inputs = inputs if kind in (TEXT, TABLE, SCRAP, CORPUS) else []
    else:
        inputs = [file for file in inputs if file[1] == format and options.field is None]
    if not inputs or (kind == TREEBANK and format != "conllu"):
        return False
    surely |= kind in (TREEBANK, MARKUP)
    held, is_tagged = _opening(Input(path), format, Reading() if options.field else options)
    for source, read_as, _ in inputs:
        is_file = source.document and as_path(source.path).is_file()  # a pipe is read only once
        if is_tagged and not (surely and is_file):
            return True
        if is_file:
            own, _ = _opening(source, read_as, options)
            if held and own and 2 * len(held & own) >= min(len(held), len(own)):
                return True
    return False


def check_folder(
    folder: str,
    targets: list[Path],
    formats: list[str],
    inputs: list[File],
    also_read: Sequence[PathLike | None],
    reading: Reading,
    writing: Writing,
) -> None:
    """The user has not seen these names, so a file under one must look like an earlier run's."""
    plans = dict(zip(targets, zip(formats, inputs, strict=True), strict=True))

    def spared(path: Path, kind: str) -> bool:
        format, file = plans[path]
        # Where one of the folders lies in the other, a namesake is likelier than an earlier run.
        root, source = as_path(folder).resolve(), as_path(file[0].path).resolve()
        top = source.parents[min(len(file[0].below.parts), len(source.parents)) - 1]
        is_near = root.is_relative_to(top) or top.is_relative_to(root)
        if kind in _OURS and not (is_near and format == file[1] and reading.field is None):
            return False
        return not _came_from(path, format, kind, [file], reading, is_near)

    read = [*(source.path for source, _, _ in inputs), *also_read]
    check_outputs(targets, read, (), spared=spared, separator=writing.separator, makes_folders=True)


def _holds_all(
    format: str, read_as: str, output: PathLike, source: Input, reading: Reading, alone: bool
) -> bool:
    """Whether an input may be replaced by what is made of it."""
    if format == read_as == "jsonl" and reading.field is None:
        with (
            suppress(Error),
            _looking((Input(output, source.encoding), format, None), reading) as sentences,
        ):
            if (
                type(notes_of(next(sentences, Sentence([])))) is Notes
                and as_path(output).stat().st_size
            ):
                return False  # records with offsets would come out as sentences
    if format == read_as and read_as in TAGGED:
        return True  # a corpus keeps what is not retagged, and can be added to
    has_room = read_as in _UNTAGGED or (read_as == "slash" and format in TAGGED)
    is_named = as_path(output).absolute() == as_path(source.path).absolute()  # and not by a link
    return alone and (format == read_as == "xml" or (has_room and is_named))


def check_file(
    output: str,
    format: str,
    inputs: list[File],
    also_read: Sequence[PathLike | None],
    reading: Reading,
    writing: Writing,
) -> File | None:
    """Gives the input that is to be rewritten in place, if there is one."""
    own = None if output == STANDARD else identity(output)
    read, in_place = list(also_read), None
    for source, read_as, _ in inputs:
        is_output = own is not None and identity(source.path, sys.stdin) == own
        if is_output and _holds_all(format, read_as, output, source, reading, alone=not inputs[1:]):
            in_place = Input(output, source.encoding), read_as, None
        else:
            read.append(source.path)
    kinds = [*_OURS, SCRAP, *[TEXT, TABLE] * (format in _UNTAGGED and not format_of(output))]

    def spared(path: Path, kind: str) -> bool:
        return not (in_place or kind in kinds or _came_from(path, format, kind, inputs, reading))

    check_outputs([output], read, (), spared=spared, separator=writing.separator)
    return in_place


def check_columns(file: File, predicted: Sequence[str], reading: Reading, writing: Writing) -> None:
    """In place, lemmas and features are replaced only where they are named."""
    source, format, _ = file
    if reading.field is not None or writing.columns or format in (*_UNTAGGED, "slash"):
        return
    at_risk = [name for name in ("feats", "lemma") if name in predicted]
    with _looking(file, reading) as sentences:
        for sentence in sentences if at_risk else ():
            if any(any(getattr(sentence, COLUMNS[name]) or ()) for name in at_risk):
                raise InputError(
                    f"{source.name} has lemmas or features of its own, which would be lost. Give "
                    "the output another name, or name what to replace: --columns upos,xpos keeps "
                    "them, and --columns upos,xpos,feats,lemma replaces them"
                )


def check_written(path: PathLike, format: str, first: Sequence[Sentence]) -> None:
    """For `write`, which sees no inputs, but only whether its `first` sentence carries a row."""
    has_rows = any(type(notes_of(sentence)) is not Notes for sentence in first)
    kinds = [*_OURS, SCRAP]
    if not (named := format_of(path)):
        kinds += [TEXT, TABLE, MARKUP, TREEBANK]
    elif named in ("slash", "cwb", "conllu"):
        kinds += [TEXT, TABLE, *[TREEBANK] * (format == "conllu")]
    elif has_rows and format == named:
        kinds += [BINARY] if format == "parquet" else [TEXT, TABLE]
    check_outputs([path], (), kinds)
