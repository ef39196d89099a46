"""A parsed pattern."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple


class ValueTest(NamedTuple):
    column: str  # one that a Passage has
    holds: Callable[[str], bool]
    text: str  # as a message shows it
    is_near: Callable[[str], bool] | None = None  # for features: whether a part of the value fits


class Logic(NamedTuple):
    operator: str  # "&", "|", "!", or a place that `Matcher` knows, such as "next"
    parts: tuple[Condition, ...]


Condition = int | Logic  # a comparison, by its number
ANY_WORD = Logic("&", ())


class OneWord(NamedTuple):
    condition: Condition
    is_target: bool = False


class Edge(NamedTuple):
    """A tag such as <s> or </np>. It takes no word."""

    condition: Condition  # for the word after it if it `opens`, and else for the one before
    opens: bool


class Region(NamedTuple):
    """What follows a start tag, and must not leave that span."""

    part: Node
    ends: Condition  # holds for a span's last word


class Series(NamedTuple):
    parts: list[Node]


class Choice(NamedTuple):
    parts: list[Node]


class Repeat(NamedTuple):
    part: Node
    least: int
    most: int | None


Node = OneWord | Edge | Region | Series | Choice | Repeat
