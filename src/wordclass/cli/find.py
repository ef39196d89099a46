"""wordclass find"""

from __future__ import annotations

import sys
import warnings
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable, Iterator
from shutil import get_terminal_size

from wordclass.cli import flags
from wordclass.cli.transfer import for_terminal
from wordclass.core.threads import check_threads
from wordclass.display import concordance
from wordclass.display.terminal import wants_colour
from wordclass.errors import InputError
from wordclass.files.contents import REPORT, RESULTS, SCRAP
from wordclass.files.guard import check_outputs, status_of
from wordclass.formats import destinations
from wordclass.formats.catalogue import extension_of, format_of, is_tsv
from wordclass.formats.inputs import inputs
from wordclass.formats.streams import STANDARD, writing
from wordclass.models import locate
from wordclass.search import reports
from wordclass.search.files import Found, Search, columns_listed
from wordclass.search.matcher import Matcher
from wordclass.tagger import pipeline_of

CONTEXT, MOST_CONTEXT = 12, 1000  # words


def _context(text: str) -> int:
    if not text.isdecimal() or int(text) > MOST_CONTEXT:
        raise ArgumentTypeError(f"expected a count from 0 to {MOST_CONTEXT:,}, not {text!r}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "pattern",
        metavar="PATTERN",
        help="""tokens in CQP's query language, such as '[upos="ADJ"]+ [lemma="risk"]' or """
        """'"the"%%c []{0,2} [xpos="NN.*" & word!="way"]'""",
    )
    flags.add_files(parser)
    flags.add_model(parser)
    group = parser.add_argument_group("writing")
    columns = group.add_mutually_exclusive_group()
    columns.add_argument(
        "--count",
        metavar="COLUMN,...",
        help="list the matches' frequencies by some of word, lemma, upos, xpos and feats; "
        "word%%c counts in lower case",
    )
    columns.add_argument("--columns", metavar="COLUMN,...", help="show these of each match too")
    group.add_argument(
        "--context",
        type=_context,
        metavar="N",
        help=f"the most words of its sentence at each side of a match (default: {CONTEXT})",
    )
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
    flags.add_threads(parser)


def _format(output: str, asked: str | None) -> str:
    if destinations.is_folder(output):
        raise InputError(f"{output} is a folder, and a search writes one file. Give -o its name")
    plain = "text" if extension_of(output) in ("", ".txt") else None
    format = asked or ("csv" if is_tsv(output) else format_of(output) or plain)
    if format not in reports.FORMATS:
        raise InputError(f"{output}: name it .txt, .csv, .tsv, .jsonl or .html, or give --to")
    return format


def run(arguments: Namespace) -> None:
    counting, output = arguments.count is not None, arguments.output
    listed = arguments.count if counting else arguments.columns
    columns = [] if listed is None else columns_listed(listed)
    context = CONTEXT if arguments.context is None else arguments.context
    search = Search(Matcher(arguments.pattern), None if counting else context, columns)
    format = _format(output, arguments.to)
    check_threads(arguments.threads)
    source_format, reading = flags.reading_files(arguments)
    written = status_of(output, sys.stdout)
    given = arguments.files or [STANDARD]
    files = inputs(given, source_format, reading, True, output=written, mixed=True)
    read = [source.path for source, _, _ in files]
    read += [locate(arguments.model), *arguments.lexicon]
    check_outputs([output], read, (RESULTS, REPORT, SCRAP))
    jobs = search.through(pipeline_of(flags.tagger(arguments)), files, reading, arguments.threads)
    flags.prompt(arguments, files[0][1])
    names = [source.document or STANDARD for source, _, _ in files]
    with writing(output) as stream:
        on_terminal = stream.isatty()
        for piece in _report(arguments, format, search, jobs, names, on_terminal):
            encoded = piece.encode(errors="backslashreplace")
            stream.write(for_terminal(encoded) if on_terminal and format != "text" else encoded)
            if output == STANDARD:
                stream.flush()
    if sys.stderr.isatty():
        print(_summary(search), file=sys.stderr)
    for hint in search.hints():
        warnings.warn(hint, stacklevel=1)


def _summary(search: Search) -> str:
    matches, words = search.matches, search.words
    return f"{matches:,} match{'es' * (matches != 1)} in {words:,} word{'s' * (words != 1)}"


def _report(
    arguments: Namespace,
    format: str,
    search: Search,
    jobs: Iterable[list[Found]],
    names: list[str],
    on_terminal: bool,
) -> Iterator[str]:
    colour = on_terminal and wants_colour()
    columns = [name.removesuffix("%c") for name in search.columns]
    if counting := arguments.count is not None:
        header, rows = [*columns, *reports.FREQUENCIES], reports.frequencies(jobs)
        groups = reports.in_groups(rows)
    else:
        header, groups = [*reports.CONCORDANCE, *columns], reports.concordance(jobs)
    if format == "csv":
        yield from reports.as_csv(
            header, groups, is_tsv(arguments.output), not arguments.no_formula_guard
        )
    elif format == "jsonl":
        yield from reports.as_jsonl(header, groups)
    elif format == "html":
        if counting:
            yield from concordance.frequency_page(arguments.pattern, header, groups)
        else:
            yield from concordance.page(arguments.pattern, columns, groups)
        yield concordance.page_end(_summary(search))
    elif not counting:
        width = get_terminal_size().columns if on_terminal else None
        yield from concordance.lines(groups, names, width, colour, arguments.context)
    elif on_terminal:
        yield concordance.frequency_table(header, rows, colour)
    else:
        yield concordance.tabbed([tuple(header)])
        yield from map(concordance.tabbed, groups)
