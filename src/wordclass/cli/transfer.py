"""What `tag` and `convert` share: each input in turn, to one output or to a file of its own."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from wordclass.cli import flags, harmless
from wordclass.core.columns import SPAN_COLUMNS, columns_named
from wordclass.core.views import column_of
from wordclass.errors import InputError
from wordclass.files.access import PathLike, make_folder
from wordclass.files.guard import status_of
from wordclass.formats import destinations, overwriting
from wordclass.formats.catalogue import (
    TAGGED,
    WRITABLE,
    check_unpromised,
    extension_of,
    format_of,
    is_tsv,
    output_format,
)
from wordclass.formats.inputs import inputs
from wordclass.formats.items import Item, annotate, flattened
from wordclass.formats.jobs import File, by_file
from wordclass.formats.options import Writing
from wordclass.formats.output import options_for, writer_for
from wordclass.formats.streams import STANDARD, writing
from wordclass.formats.writer import checked
from wordclass.pipeline.lacking import where_to_get
from wordclass.pipeline.stages import Pipeline


class Transfer:
    """Checks the flags and finds the files, before any model is loaded."""

    def __init__(
        self, arguments: Namespace, also_read: Sequence[PathLike | None] = (), **reading: Any
    ) -> None:
        format, self.reading = flags.reading_files(arguments, **reading)
        separator = arguments.output_separator or arguments.separator
        columns = None if arguments.columns is None else columns_named(arguments.columns)
        self.writing = Writing(
            tagset=arguments.tagset,
            columns=columns,
            separator=separator,
            formula_guard=not arguments.no_formula_guard,
        )
        self.output, given = arguments.output, arguments.files or [STANDARD]
        self.on_terminal = self.output == STANDARD and sys.stdout.isatty()
        written = status_of(self.output, sys.stdout)
        apart = destinations.is_folder(self.output)
        self.inputs = inputs(given, format, self.reading, True, output=written, mixed=apart)
        paths = [source.path for source, _, _ in self.inputs]
        self.targets: list[Path] = []  # in a folder, one for each input
        self.in_place: File | None = None
        if apart:
            for source, _, _ in self.inputs:
                source.partitions = []  # the new folders have the same names
            self.formats = [
                arguments.to or _default({own}, self.writing) for _, own, _ in self.inputs
            ]
            self.targets = destinations.mirrored(self.output, self.inputs, self.formats)
            overwriting.check_folder(
                self.output,
                self.targets,
                self.formats,
                self.inputs,
                also_read,
                self.reading,
                self.writing,
            )
            return
        # As vertical, records would lose their other fields.
        is_table = is_tsv(self.output) and arguments.field is not None
        asked = arguments.to or ("csv" if is_table else format_of(self.output))
        kinds = {(extension_of(source.path), own) for source, own, _ in self.inputs}
        if (
            not arguments.to
            and kinds == {(extension_of(self.output), "vertical")}
            and asked == "cwb"
        ):
            asked = "vertical"  # a plain .vrt keeps its header, its markup and its other columns
        own = output_format(
            self.output, asked or _default({own for _, own, _ in self.inputs}, self.writing)
        )
        if not asked:
            check_unpromised(self.output, own, paths)
        self.formats = [own] * len(paths)
        self.in_place = overwriting.check_file(
            self.output, own, self.inputs, also_read, self.reading, self.writing
        )

    def run(self, pipeline: Pipeline, threads: int = 1, aligned: bool = False) -> None:
        """One stream of jobs for all the files, so that small ones keep the threads busy too."""
        files, apart = self.inputs, bool(self.targets)
        if apart:  # a corpus that keeps its format gains nothing but tags
            pairs = zip(files, self.formats, strict=True)
            files = [(one, own, None if own == to else name) for (one, own, name), to in pairs]
        elif self.in_place:
            predicted = pipeline.predictor.columns if pipeline.predictor else ()
            overwriting.check_columns(self.in_place, predicted, self.reading, self.writing)
        if self.formats[0] == "parquet" and self.on_terminal and not aligned:
            raise InputError("Parquet is not for a terminal. Give -o a file, or --to jsonl")
        for folder in dict.fromkeys(target.parent for target in self.targets):
            make_folder(folder)
        formats = {own: writer_for(own, self.writing) for own in self.formats}
        asked = () if pipeline.predictor else self.writing.columns or ()
        unseen = {name for name in asked if name in SPAN_COLUMNS}

        def prepared(number: int, items: Sequence[Item]) -> Sequence[Item]:
            usual = formats[self.formats[number]].usual_columns
            annotate(items, self.writing.columns or usual if threads > 1 else ())
            for name in [*unseen]:
                if any(column_of(sentence, name) for sentence in flattened(items)):
                    unseen.discard(name)
            return items

        done = by_file(pipeline, files, self.reading, prepared, threads)
        ahead: tuple[int, Sequence[Item]] | None = (0, ())

        def jobs(number: int) -> Iterator[Sequence[Item]]:
            nonlocal ahead
            while ahead and ahead[0] * apart == number:
                yield ahead[1]
                ahead = next(done, None)
            for name in sorted(unseen) if not ahead else ():
                mend = f"To predict it, use wordclass tag{where_to_get(name)}"
                raise InputError(f"the input has no {name}. {mend}")

        for number, target in enumerate(self.targets or [self.output]):
            writer = writer_for(self.formats[number], options_for(target, self.writing))
            with writing(target) as stream:
                is_shown = stream.isatty() and not aligned
                own = jobs(number)
                for piece in self._aligned(own) if aligned else writer.encoded(own, threads):
                    stream.write(for_terminal(piece) if is_shown else piece)
                    if self.output == STANDARD:
                        stream.flush()

    def _aligned(self, jobs: Iterator[Sequence[Item]]) -> Iterator[bytes]:
        from shutil import get_terminal_size

        from wordclass.display.terminal import aligned, wants_colour

        tagset = self.writing.tagset
        width, colour = get_terminal_size().columns, wants_colour()
        sentences = checked(flattened(chain.from_iterable(jobs)), tagset)
        return map(str.encode, aligned(sentences, tagset, width, colour, self.writing.columns))


def _default(formats: set[str], writing: Writing) -> str:
    """The inputs' own format, if it holds tags."""
    own = formats.pop()
    own = own if not formats and own in (*TAGGED, "xml") and own in WRITABLE else "slash"
    return "vertical" if own == "slash" and not writing.is_one_tag else own


def for_terminal(piece: bytes) -> bytes:
    return harmless(piece.decode().removeprefix("\ufeff").replace("\r\n", "\n")).encode()
