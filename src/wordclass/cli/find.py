"""wordclass find"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from shutil import get_terminal_size
from typing import Any

from wordclass.cli import flags, searching
from wordclass.cli.searching import Search, summary
from wordclass.errors import InputError
from wordclass.formats.items import as_text
from wordclass.formats.streams import STANDARD
from wordclass.search import concordances
from wordclass.search.concordances import Concordance, Line
from wordclass.search.dispersion import Dispersion
from wordclass.search.matcher import Matcher
from wordclass.search.needs import columns_listed, heading_of
from wordclass.search.showing import aligned_lines, reports

CONTEXT, MOST_CONTEXT = 12, 1000  # words


def _context(text: str) -> int:
    if not text.isdecimal() or int(text) > MOST_CONTEXT:
        raise ArgumentTypeError(f"expected a count from 0 to {MOST_CONTEXT:,}, not {text!r}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    searching.add_pattern(parser)
    group = searching.add_search(parser)
    columns = group.add_mutually_exclusive_group()
    columns.add_argument(
        "--count",
        metavar="COLUMN,...",
        help=f"list the matches' frequencies, or their targets', by {searching.COUNTED}",
    )
    columns.add_argument("--columns", metavar="COLUMN,...", help="show these of each match too")
    group.add_argument(
        "--by",
        metavar="FIELD",
        help="count in groups: by file, folder, document, or a field of the records or documents",
    )
    group.add_argument(
        "--context",
        type=_context,
        metavar="N",
        help=f"the most words of its sentence at each side of a match (default: {CONTEXT})",
    )
    flags.add_choice(group, "--sort", concordances.ORDERS, "sort the matches by these words")
    flags.add_count(group, "--sample", "show only so many of the matches, drawn at random")
    group.add_argument(
        "--seed", type=int, default=1, metavar="N", help="draws another sample (default: 1)"
    )


def run(arguments: Namespace) -> None:
    listed = arguments.columns if arguments.count is None else arguments.count
    columns = [] if listed is None else columns_listed(listed)
    matcher, search = Matcher(arguments.pattern), Search(arguments)
    watch = Dispersion() if search.format == "html" else None
    if arguments.count is None and arguments.by is None:
        context = CONTEXT if arguments.context is None else arguments.context
        found = Concordance(matcher, context, columns)
        with search.progress(not search.on_terminal or arguments.sort or arguments.sample):
            search.write(_report(arguments, search, found, columns, watch))
        hits, words = found.hits, found.words
    else:
        from wordclass.search.lists import frequencies

        for flag in (own for own in ("sort", "sample", "columns") if getattr(arguments, own)):
            raise InputError(f"--{flag} is for a concordance, so leave it out of a count")
        with search.progress():
            listing = frequencies(search.corpus(), matcher, columns, arguments.by, watch)
        hits, words = listing.hits, listing.words
        search.write_list(listing, arguments.pattern, "count", summary(hits, words), watch)
    searching.conclude(summary(hits, words), matcher, hits, words)


def _cells(line: Line) -> list[Any]:
    return [*line[:6], *line.columns, line.line, line.start, line.end]


def _cell(value: object) -> object:
    return value if value is None or type(value) in (int, float) else as_text(value)


def _report(
    arguments: Namespace,
    search: Search,
    found: Concordance,
    columns: list[str],
    watch: Dispersion | None,
) -> Iterator[str]:
    is_table = search.format in ("csv", "jsonl")
    groups = found.lines(search.corpus(), len(search.reading.fields) * is_table, watch)
    if arguments.sample:
        groups = concordances.sampled(groups, arguments.sample, arguments.seed)
    if arguments.sort:
        groups = concordances.in_order_of(arguments.sort, groups)
    if search.format == "csv":
        names: dict[str, None] = {}
        if search.reading.fields:
            next(groups := concordances.under_one_header(groups, names))
        rows = (
            [[*_cells(own), *(_cell(own.fields.get(name)) for name in names)] for own in lines]
            for lines in groups
        )
        yield from search.as_csv([*found.header, *names], rows)
    elif search.format == "jsonl":
        yield from reports.as_jsonl(
            ({**dict(zip(found.header, _cells(own), strict=True)), **own.fields} for own in lines)
            for lines in groups
        )
    elif search.format == "html":
        from wordclass.search.showing.result_pages import concordance_page, page_end

        yield from concordance_page(arguments.pattern, [*map(heading_of, columns)], groups)
        yield page_end(summary(found.hits, found.words), watch)
    else:
        files = [source.document or STANDARD for source, _, _ in search.files]
        width = get_terminal_size().columns if search.on_terminal else None
        shown = ([(*own[:6], *own.columns) for own in lines] for lines in groups)
        yield from aligned_lines.lines(shown, files, width, search.colour, arguments.context)
