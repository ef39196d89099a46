"""Frequency lists, keywords and collocates, at a terminal or as plain text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any

from wordclass.display.style import visible
from wordclass.display.terminal import lined_up, styled

if TYPE_CHECKING:
    from wordclass.search.lists import Listing

_BOLD = "1"
_WIDEST_VALUE = 60


def heading(name: str) -> str:
    return {"log_dice": "logDice", "mi": "MI", "dp": "DP"}.get(name) or name.replace("_", " ")


def figure(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:,.2f}"


def label(value: Any) -> str:
    """A group's, or a row's value in a column."""
    return "" if value is None else str(value)


def aligned(listing: Listing, colour: bool) -> Iterator[str]:
    """For a person. The figures come first, as a value can be of any length."""
    named, figures = len(listing.names), len(listing.figures)
    heads = [*map(heading, listing.figures), *listing.names]
    for number, rows in enumerate(chain([next(listing.rows, [])], listing.rows)):
        table = [heads, *([*map(figure, row[named:]), *map(label, row[:named])] for row in rows)]
        first, *rest = lined_up(table, range(figures, len(heads)), _WIDEST_VALUE).split("\n")
        yield "\n".join([*[styled(first, _BOLD) if colour else first] * (not number), *rest, ""])


def tabbed(header: Sequence[str], groups: Iterable[Sequence[Sequence[Any]]]) -> Iterator[str]:
    for rows in chain([[header]], groups):
        yield "".join(["\t".join(map(visible, map(label, row))) + "\n" for row in rows])
