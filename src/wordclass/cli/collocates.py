"""wordclass collocates"""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from wordclass.cli import searching
from wordclass.cli.searching import Search, summary
from wordclass.search import lists, measures
from wordclass.search.matcher import Matcher
from wordclass.search.needs import columns_listed


def _window(text: str) -> tuple[int, int]:
    if not (
        found := re.fullmatch(r"(?i)\s*L?([0-9]{1,5})L?(?:\s*[,: ]\s*R?([0-9]{1,5})R?)?\s*", text)
    ):
        raise ArgumentTypeError(f"expected words a side, as 5, or left and right, as 2,0: {text!r}")
    return int(found[1]), int(found[2] or found[1])


def add_arguments(parser: ArgumentParser) -> None:
    searching.add_pattern(parser)
    group = searching.add_search(parser)
    group.add_argument(
        "--window",
        type=_window,
        default="5",
        metavar="N",
        help="the words at each side of a match or its target; or LEFT,RIGHT (default: 5)",
    )
    group.add_argument(
        "--with",
        dest="wanted",
        metavar="PATTERN",
        help="count only its matches (default: any word but punctuation)",
    )
    group.add_argument(
        "--count",
        default="lemma",
        metavar="COLUMN,...",
        help=f"count by {searching.COUNTED} (default: lemma)",
    )
    searching.add_ranking(group, 3, measures.ASSOCIATION)


def run(arguments: Namespace) -> None:
    node, columns = Matcher(arguments.pattern), columns_listed(arguments.count)
    wanted = None if arguments.wanted is None else Matcher(arguments.wanted)
    search, ranking = Search(arguments), lists.Ranking(arguments.min_count, arguments.sort)
    with search.progress():
        corpus = search.corpus()
        listing = lists.collocates(corpus, node, wanted, columns, arguments.window, ranking)
    total = summary(listing.hits, listing.words)
    search.write_list(listing, f"Collocates of {arguments.pattern}", arguments.sort, total)
    searching.conclude(total, node, listing.hits, listing.words)
