"""Spans as elements around their words: the Corpus Workbench's structures, and TEI's names."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from html import unescape

from wordclass.core.bio import NOUN_PHRASE, Element, Range, ranges_in
from wordclass.core.columns import Tags
from wordclass.formats.spelling import attribute

_TEI_NAMES = {
    **dict.fromkeys(("PER", "PERS", "PERSON"), "persName"),
    **dict.fromkeys(("LOC", "GPE", "LOCATION", "PLACE"), "placeName"),
    **dict.fromkeys(("ORG", "ORGANIZATION", "ORGANISATION"), "orgName"),
}
STRUCTURE = re.compile(r"""<(?:(np)|(chunk|entity) label="([^"]+)")>|</(np|chunk|entity)>""")


def in_cwb(column: str, span: Range) -> Element:
    first, last, kind = span
    if (column, kind) == ("chunk", NOUN_PHRASE):
        return Element(first, last, "np")
    return Element(first, last, column, attribute("label", kind))


def in_tei(column: str, span: Range) -> Element:
    first, last, kind = span
    if column == "entity" and (name := _TEI_NAMES.get(kind.upper())):
        return Element(first, last, name)
    kind = attribute("type", re.sub(r"\W+", "_", kind))  # which takes a single word
    return Element(first, last, "name" if column == "entity" else "phr", kind)


def column_of(structure: re.Match[str]) -> str:
    return "entity" if "entity" in (structure[2], structure[4]) else "chunk"


def kind_of(structure: re.Match[str]) -> str | None:
    """None for an end tag."""
    return NOUN_PHRASE if structure[1] else structure[3] and unescape(structure[3])


def elements_of(columns: dict[str, Tags], make: Callable[[str, Range], Element]) -> list[Element]:
    """In the order in which they open. Over the same words, a phrase holds a name."""
    found = [make(name, own) for name in sorted(columns) for own in ranges_in(columns[name])]
    return sorted(found, key=lambda own: (own.first, -own.last))


def tags_around(elements: list[Element], end: str = "") -> tuple[dict[int, str], dict[int, str]]:
    """By word, the tags that stand before it, and those after it. `end` follows each."""
    before: dict[int, str] = defaultdict(str)
    after: dict[int, str] = defaultdict(str)
    for first, last, name, attributes in elements:
        before[first] += f"<{name}{attributes}>{end}"
        after[last - 1] = f"</{name}>{end}" + after[last - 1]
    return before, after
