"""Prose on its way out of a page or Markdown, so that its words can be traced back."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from operator import itemgetter

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.formats.source_map import SourceMap
from wordclass.splitting.wraps import is_wrapped

# Inline code is split and tagged as this name, which is one word in every language.
_STAND_IN = "Unix"
_BLANKS = " \t\n\r\f"
_ODD_GAP = re.compile(r"([ \t\n\r\f]{2,}|[\t\n\r\f])")
_edge = itemgetter(0)


class Prose:
    """Gives the layout `text`: a blank line ends a paragraph."""

    def __init__(self) -> None:
        self.size = 0  # characters so far
        # Each run's place in the prose; and its start, end and line in the source.
        self.runs: list[tuple[int, int, int, int]] = []
        self.code: list[tuple[int, str]] = []  # each stand-in's place, and what it stands for
        self._parts: list[str] = []
        self._gap, self._wraps, self._last = "", False, ""  # what will stand before the next ink

    def end_line(self) -> None:
        self._gap = "\n\n" if "\n" in self._gap else "\n"

    def end_paragraph(self) -> None:
        self._gap = "\n\n"

    def space(self, blanks: str, keeps_lines: bool = False) -> None:
        if blanks:
            breaks = min(2, blanks.count("\n")) * keeps_lines
            self._gap = "\n" * max(self._gap.count("\n"), breaks) or " "
            self._wraps |= "\n" in blanks

    def ink(self, text: str, start: int, end: int, line: int) -> None:
        is_joined = self._wraps and self._gap == " " and is_wrapped(self._last, text[0])
        if self._gap and self._last and not is_joined:
            self.runs.append((self.size, start, start, line))
            self._parts.append(self._gap)
            self.size += len(self._gap)
        self.runs.append((self.size, start, end, line))
        self._parts.append(text)
        self.size += len(text)
        self._gap, self._wraps, self._last = "", False, text[-1]

    def text(self, text: str, start: int, line: int, keeps_lines: bool = False) -> None:
        """Some that stands in the source as it is."""
        for part in _ODD_GAP.split(text):
            if ink := part.strip(_BLANKS):
                self.space(part[: part[0] == " "])
                first = start + (part[0] == " ")
                self.ink(ink, first, first + len(ink), line)
                self.space(" " * (part[-1] == " "))
            else:
                self.space(part, keeps_lines)
                line += part.count("\n")
            start += len(part)

    def character(self, text: str, start: int, end: int, line: int) -> None:
        """What a reference or an escape stands for."""
        if text.strip(_BLANKS):
            self.ink(text, start, end, line)
        else:
            self.space(text)

    def word(self, code: str, start: int, end: int, line: int) -> None:
        self.ink(_STAND_IN, start, end, line)
        self.code.append((self.size - len(_STAND_IN), code))

    def taken(self) -> str:
        text, self._parts = "".join(self._parts), []
        return text

    def part(self, start: int, end: int) -> Prose:
        """What is known of that range. All before it is forgotten."""
        del self.runs[: max(bisect_right(self.runs, start, key=_edge) - 1, 0)]
        del self.code[: bisect_left(self.code, start, key=_edge)]
        own, count = Prose(), bisect_left(self.runs, end, key=_edge)
        own.runs, own.size = (
            self.runs[:count],
            self.runs[count][0] if count < len(self.runs) else self.size,
        )
        own.code = self.code[: bisect_right(self.code, end - len(_STAND_IN), key=_edge)]
        return own


def trace(batch: Batch, parts: Iterable[tuple[int, Prose]]) -> None:
    """Gives a batch's words their places in the source, and its code back.

    Each of the parts comes after the place in the batch's text where its prose starts.
    """
    if not (spans := batch.spans) or not len(spans.starts):
        return
    parts = list(parts)
    # An empty run follows each part's last, to say where that ends.
    rows = [
        (at + own[0], *own[1:]) for at, one in parts for own in (*one.runs, (one.size, 0, 0, 0))
    ]
    edges, starts, ends, lines = np.array(rows, np.int64).T
    places = SourceMap(edges, starts, ends)
    found = np.stack(
        [*places.ranges(spans.starts, spans.ends), lines[places.runs_at(spans.starts)]]
    )
    batch.spans = spans._replace(in_source=found)
    if code := [(at + place, text) for at, own in parts for place, text in own.code]:
        _restore(batch, code)


def _restore(batch: Batch, code: list[tuple[int, str]]) -> None:
    spans = batch.spans
    assert spans
    places, texts = np.array([at for at, _ in code]), [own for _, own in code]
    kept = map(slice, [0, *(places + len(_STAND_IN)).tolist()], [*places.tolist(), None])
    text = "".join(spans.text[own] + new for own, new in zip(kept, [*texts, ""], strict=True))
    growth = np.cumsum([0, *(len(own) - len(_STAND_IN) for own in texts)])
    before, through = places.searchsorted(spans.starts), places.searchsorted(spans.ends)
    starts, ends = spans.starts + growth[before], spans.ends + growth[through]
    words = batch.words.values()
    for at in np.flatnonzero(before != through).tolist():
        words[at] = text[starts[at] : ends[at]]
    batch.words, batch.spans = Coded.of(words), spans._replace(text=text, starts=starts, ends=ends)
