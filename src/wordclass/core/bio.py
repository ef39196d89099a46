"""Spans as a label for each word: "B-PER" begins one, "I-PER" goes on with it, "O" is outside."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

OUTSIDE = "O"
NOUN_PHRASE = "NP"
# Of IOB1, BIO, BIOES, BILOU and BMES. Each of "SUEL" ends its span.
LABEL = re.compile(r"[Oo]|([BIESLUMbieslum])-(\S.*)|([BIESLU])_(\S.*)")
_OTHER_SPELLING = re.compile(r"(?:([BI])|(\S+)-([BIESLU])|([^\W\d_](?:[\w./-]*\w)?))")
UNNAMED = "ENTITY"  # the kind, where labels are only B, I and O
_PHRASES = {NOUN_PHRASE, "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT", "CONJP", "NC", "VC", "PC"}

Range = tuple[int, int, str]  # its first word, the one after its last, and its kind


@lru_cache(4096)
def parsed(label: str) -> tuple[str, str] | None:
    """Its letter and its kind, such as ("B", "PER"); or None if it is no such label."""
    if not (found := LABEL.fullmatch(label)):
        return None
    letter, kind = found[1] or found[3] or OUTSIDE, found[2] or found[4] or ""
    return letter.upper(), kind.upper() if letter.islower() else kind


@lru_cache(4096)
def respelt(cell: str | None) -> str | None:
    """The label in a column of spans, where "PER-B", "B" and a bare "PER" are labels too."""
    if not cell or parsed(cell):
        return cell or None
    if not (found := _OTHER_SPELLING.fullmatch(cell)) or cell in ("NA", "None", "null", "nan"):
        return None
    return f"{found[1] or found[3] or 'I'}-{found[2] or found[4] or UNNAMED}"


def ranges_in(labels: Iterable[str | None]) -> list[Range]:
    """In any of the schemes. A label that continues nothing begins a span, as conlleval has it."""
    found: list[Range] = []
    open_kind = None
    for place, label in enumerate(labels):
        if label == OUTSIDE or not (own := label and parsed(label)) or not own[1]:
            open_kind = None
            continue
        letter, kind = own
        if kind == open_kind and letter not in "BSU":
            found[-1] = found[-1][0], place + 1, kind
        else:
            found.append((place, place + 1, kind))
        open_kind = None if letter in "SUEL" else kind
    return found


def labels_for(ranges: Iterable[Range], count: int) -> list[str | None]:
    labels: list[str | None] = [OUTSIDE] * count
    for first, last, kind in ranges:
        labels[first:last] = [f"B-{kind}", *[f"I-{kind}"] * (last - first - 1)]
    return labels


def as_bio(labels: Sequence[str | None]) -> list[str | None]:
    return labels_for(ranges_in(map(respelt, labels)), len(labels))


def column_for(labels: Iterable[str]) -> str:
    """The one that such labels belong in."""
    kinds = [own[1].upper() for own in map(parsed, filter(None, map(respelt, labels))) if own]
    kinds = [*filter(None, kinds)]
    return "chunk" if 2 * sum(map(_PHRASES.__contains__, kinds)) > len(kinds) else "entity"


class Element(NamedTuple):
    """A span in mark-up, where it must nest."""

    first: int
    last: int  # the word after its last
    name: str
    attributes: str = ""


def nested(elements: Iterable[Element], tokens: dict[int, range], yielding: str) -> list[Element]:
    """Without those that cross another, where those named `yielding` go first.

    Each first takes in all of any of the `tokens`, by word, that it has a part of.
    """
    widened = (
        own._replace(
            first=tokens[own.first].start if own.first in tokens else own.first,
            last=tokens[own.last - 1].stop if own.last - 1 in tokens else own.last,
        )
        for own in elements
    )
    kept = dict(enumerate(sorted(widened, key=lambda own: (own.first, -own.last))))
    around: list[int] = []
    for number, own in [*kept.items()]:
        around = [at for at in around if at in kept and kept[at].last > own.first]
        for at in around:
            if kept[at].last < own.last and number in kept:
                del kept[at if kept[at].name == yielding else number]
        around.append(number)
    return [*kept.values()]
