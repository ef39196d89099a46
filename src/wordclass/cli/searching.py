"""What `find`, `keywords` and `collocates` share: files in, and one list out."""

from __future__ import annotations

import sys
import warnings
from argparse import ArgumentParser, Namespace, _ActionsContainer
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wordclass.cli import flags
from wordclass.cli.transfer import for_terminal
from wordclass.core.threads import check_threads
from wordclass.display.terminal import wants_colour
from wordclass.errors import InputError
from wordclass.files.access import PathLike
from wordclass.files.contents import REPORT, RESULTS, SCRAP
from wordclass.files.guard import check_outputs, status_of
from wordclass.formats import destinations
from wordclass.formats.catalogue import extension_of, format_of, is_tsv
from wordclass.formats.inputs import inputs
from wordclass.formats.jobs import File
from wordclass.formats.options import Reading
from wordclass.formats.streams import STANDARD, writing
from wordclass.models import locate
from wordclass.search.files import Files
from wordclass.search.matcher import Matcher
from wordclass.search.showing import listings, reports
from wordclass.tagger import pipeline_of

if TYPE_CHECKING:
    from wordclass.pipeline.stages import Pipeline
    from wordclass.search.dispersion import Dispersion
    from wordclass.search.lists import Listing

COUNTED = (
    "some of word, lemma, upos, xpos, feats, chunk and entity; word%%c is the word in lower case"
)
_QUIET_SECONDS = 2  # before a run shows its progress


def add_pattern(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help="""tokens in CQP's query language, such as '[upos="ADJ"]+ [lemma="risk"]' or """
        """'"the"%%c []{0,2} [xpos="NN.*" & word!="way"]'""",
    )


def add_search(parser: ArgumentParser) -> _ActionsContainer:
    """Gives a group for the command's own flags."""
    flags.add_files(parser)
    flags.add_model(parser)
    flags.add_threads(parser)
    own, group = parser.add_argument_group("listing"), parser.add_argument_group("writing")
    group.add_argument(
        "-o",
        "--output",
        default=STANDARD,
        metavar="FILE",
        help="the file to write (default: standard output)",
    )
    flags.add_choice(
        group,
        "--to",
        reports.FORMATS,
        "the output's format (default: the extension of -o, else text)",
        metavar="FORMAT",
    )
    flags.add_formula_guard(group)
    return own


def add_ranking(group: _ActionsContainer, least: int, measures: Sequence[str]) -> None:
    flags.add_count(group, "--min-count", "the fewest occurrences that are listed", least)
    group.add_argument(
        "--sort",
        type=lambda text: text.lower().replace("-", "_").replace("logdice", "log_dice"),
        choices=[*measures, "count"],
        default=measures[0],
        metavar="MEASURE",
        help="what ranks the list. One of: %(choices)s (default: %(default)s)",
    )


def _format(output: str, asked: str | None) -> str:
    if destinations.is_folder(output):
        raise InputError(f"{output} is a folder, and a search writes one file. Give -o its name")
    plain = "text" if extension_of(output) in ("", ".txt") else None
    format = asked or ("csv" if is_tsv(output) else format_of(output) or plain)
    if format not in reports.FORMATS:
        raise InputError(f"{output}: name it .txt, .csv, .tsv, .jsonl or .html, or give --to")
    return format


def summary(hits: int, words: int) -> str:
    return f"{hits:,} match{'es' * (hits != 1)} in {words:,} word{'s' * (words != 1)}"


class Search:
    """Checks the flags and finds the files, before any model is loaded."""

    def __init__(self, arguments: Namespace) -> None:
        self._arguments, self.output = arguments, arguments.output
        self.format = _format(self.output, arguments.to)
        check_threads(arguments.threads)
        self.on_terminal = self.output == STANDARD and sys.stdout.buffer.isatty()
        self.colour = self.on_terminal and wants_colour()
        self.source_format, self.reading = flags.reading_files(arguments, in_source=True)
        self.given = arguments.files or [STANDARD]
        self._bar: Any = None

    def found(self, given: Sequence[PathLike], format: str | None, reading: Reading) -> list[File]:
        written = status_of(self.output, sys.stdout)
        files = inputs(given, format, reading, True, output=written, mixed=True)
        self.spare([source.path for source, _, _ in files])
        return files

    def spare(self, paths: Sequence[PathLike]) -> None:
        read = [*paths, locate(self._arguments.model), *self._arguments.lexicon]
        check_outputs([self.output], read, (RESULTS, REPORT, SCRAP))

    @cached_property
    def files(self) -> list[File]:
        return self.found(self.given, self.source_format, self.reading)

    @cached_property
    def _pipeline(self) -> Pipeline:
        flags.prompt(self._arguments, self.files[0][1])
        return pipeline_of(flags.tagger(self._arguments))

    def corpus(self, files: list[File] | None = None, reading: Reading | None = None) -> Files:
        own = files or self.files, reading or self.reading
        return Files(self._pipeline, *own, self._arguments.threads, self._advance)

    def _advance(self, words: int) -> None:
        if self._bar is not None:
            self._bar.update(words)

    @contextmanager
    def progress(self, shown: bool = True) -> Iterator[None]:
        if shown and sys.stderr.isatty() and self._arguments.files:
            from tqdm import tqdm

            self._bar = tqdm(unit=" words", unit_scale=True, delay=_QUIET_SECONDS, leave=False)
        try:
            yield
        finally:
            if self._bar is not None:
                self._bar.close()

    def as_csv(self, header: Sequence[str], rows: Iterable[Sequence[reports.Row]]) -> Iterator[str]:
        guard = not self._arguments.no_formula_guard
        return reports.as_csv(header, rows, is_tsv(self.output), guard)

    def write(self, pieces: Iterable[str]) -> None:
        with writing(self.output) as stream:
            is_shown = stream.isatty() and self.format != "text"
            for piece in pieces:
                encoded = piece.encode(errors="backslashreplace")
                stream.write(for_terminal(encoded) if is_shown else encoded)
                if self.output == STANDARD:
                    stream.flush()

    def write_list(
        self,
        listing: Listing,
        title: str,
        measure: str,
        total: str,
        dispersion: Dispersion | None = None,
    ) -> None:
        header, rows = listing.header, listing.rows
        if self.format == "csv":
            self.write(self.as_csv(header, rows))
        elif self.format == "jsonl":
            named = ((dict(zip(header, row, strict=True)) for row in own) for own in rows)
            self.write(reports.as_jsonl(named))
        elif self.format == "html":
            from wordclass.search.showing.result_pages import listing_page

            self.write(listing_page(title, listing, measure, total, dispersion))
        elif self.on_terminal:
            self.write(listings.aligned(listing, self.colour))
        else:
            self.write(listings.tabbed(header, rows))


def conclude(total: str, matcher: Matcher | None, hits: int, words: int) -> None:
    """Where nothing was found, it names the tags that may have been mistyped."""
    if sys.stderr.isatty():
        print(total, file=sys.stderr)
    for hint in matcher.hints() if matcher and words and not hits else ():
        warnings.warn(hint, stacklevel=1)
