"""wordclass keywords"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from wordclass.cli import flags, searching
from wordclass.cli.searching import Search
from wordclass.errors import InputError
from wordclass.formats.catalogue import RECORDS, format_of, is_tsv
from wordclass.formats.folders import expand
from wordclass.formats.streams import STANDARD
from wordclass.search import lists, measures
from wordclass.search.files import Files
from wordclass.search.matcher import Matcher
from wordclass.search.needs import columns_listed
from wordclass.search.saved import SavedList


def add_arguments(parser: ArgumentParser) -> None:
    group = searching.add_search(parser)
    about = "the corpus to compare with, or a frequency list that `find --count` saved"
    flags.add_paths(group, "--reference", about, required=True)
    group.add_argument(
        "--pattern", help="count its matches in place of single words, such as '<np> []+ </np>'"
    )
    group.add_argument(
        "--count",
        metavar="COLUMN,...",
        help=f"count by {searching.COUNTED} (default: lemma, or what a saved list counts)",
    )
    searching.add_ranking(group, 5, measures.KEYNESS)
    group.add_argument(
        "--negative", action="store_true", help="list what the reference has more of instead"
    )


def _has_records(paths: list[str], format: str | None) -> bool:
    files = expand(paths, format, assume_text=True, mixed=True)
    return any((format or format_of(own)) in RECORDS or is_tsv(own) for own in files)


def _reference(search: Search, paths: list[str]) -> SavedList | Files:
    """The reading flags are for both corpora, as far as they fit each."""
    search.spare(paths)
    if any(saved := [SavedList.in_file(path, search.reading.encoding) for path in paths]):
        if paths[1:] or not saved[0]:
            raise InputError("a frequency list must be the only --reference")
        return saved[0]
    if STANDARD in paths and STANDARD in search.given:
        raise InputError("standard input can be only one of the two corpora. Name the other")
    format = None if all(map(format_of, paths)) else search.source_format
    reading, as_prose = (
        search.reading,
        replace(search.reading, field=None, html=False, markdown=False),
    )
    if reading.fields:
        format = None if format in RECORDS and STANDARD in search.given else format
        if not _has_records(paths, format):
            reading = as_prose
        elif not _has_records(search.given, search.source_format):
            search.reading = as_prose
    return search.corpus(search.found(paths, format, reading), reading)


def run(arguments: Namespace) -> None:
    matcher = None if arguments.pattern is None else Matcher(arguments.pattern)
    reference = _reference(search := Search(arguments), arguments.reference)
    usual = reference.columns if isinstance(reference, SavedList) else "lemma"
    columns = columns_listed(usual if arguments.count is None else arguments.count)
    ranking = lists.Ranking(arguments.min_count, arguments.sort)
    with search.progress():
        corpus = search.corpus()
        listing = lists.keywords(corpus, reference, matcher, columns, ranking, arguments.negative)
    own, other = (
        ", ".join(Path(path).absolute().name for path in paths[:3]) + ", ..." * bool(paths[3:])
        for paths in (search.given, arguments.reference)
    )
    total = f"{listing.words:,} words, against {listing.other_words:,}"
    search.write_list(listing, f"Keywords of {own}, against {other}", arguments.sort, total)
    searching.conclude(total, matcher, listing.hits, listing.words)
