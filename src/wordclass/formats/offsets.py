"""Texts whose spans are given by character offsets, as doccano and Prodigy export them."""

from __future__ import annotations

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from wordclass.core.bio import Range, column_for, labels_for
from wordclass.core.spans import Spacing
from wordclass.formats.corpora import Parsed
from wordclass.formats.items import as_text
from wordclass.formats.notes import Notes
from wordclass.formats.streams import Input
from wordclass.splitting import Tokenizer

_LISTS = ("spans", "entities", "label", "labels")
_ANSWERS = ("accept", "reject", "ignore")
_EXAMPLE = '[0, 3, "PER"] or {"start": 0, "end": 3, "label": "PER"}'


def text_in(fields: dict[str, Any]) -> str | None:
    """Older versions of doccano call it "data"."""
    lowered = {name.lower(): value for name, value in fields.items()}
    return next(
        (own for name in ("text", "data") if isinstance(own := lowered.get(name), str)), None
    )


def listed_in(fields: dict[str, Any]) -> list[Any] | None:
    """A record's spans as it has them, if it is such a record."""
    fields = {name.lower(): value for name, value in fields.items()}
    if text_in(fields) is None:
        return None
    lists = [own for name in _LISTS if isinstance(own := fields.get(name), list)]
    lists = [own for own in lists if all(isinstance(item, list | dict) for item in own)]
    if lists:
        return max(lists, key=len)
    return [] if fields.get("answer") in _ANSWERS else None  # Prodigy leaves out an empty list


class OffsetReader:
    def __init__(self, source: Input, tokenizer: Tokenizer) -> None:
        self._source, self._tokenizer = source, tokenizer
        self._column: str | None = None
        self._overlapping = self._cutting = self._first_line = self._rejected = 0

    def _span(self, number: int, item: Any, text: str) -> Range:
        if isinstance(item, dict):
            start, end = (item.get(key, item.get(f"{key}_offset")) for key in ("start", "end"))
            item = [start, end, item.get("label")]
        start, end, label = item if len(item) == 3 else (None,) * 3
        if not (type(start) is type(end) is int and isinstance(label, str) and label.strip()):
            raise self._source.error(
                number, f"a span must be like {_EXAMPLE}. To tag the texts of records, give --field"
            )
        if not 0 <= start < end <= len(text):
            problem = f"the span from {start} to {end} does not lie in the {len(text)} characters"
            raise self._source.error(number, f"{problem} of the text. Mend its offsets")
        return start, end, " ".join(label.split())

    def _ranges(
        self, number: int, spans: set[Range], starts: list[int], ends: list[int]
    ) -> list[Range]:
        """In words. A span takes in the tokens that it cuts, and yields to a longer one."""
        found, is_taken, faults = [], bytearray(len(starts)), self._overlapping + self._cutting
        for start, end, kind in sorted(spans, key=lambda own: (own[0] - own[1], own)):
            first, last = bisect_right(ends, start), bisect_left(starts, end)
            if any(is_taken[first:last]):
                self._overlapping += 1
            elif first < last:
                self._cutting += starts[first] < start or ends[last - 1] > end
                is_taken[first:last] = b"\1" * (last - first)
                found.append((first, last, kind))
        if not faults and self._overlapping + self._cutting:
            self._first_line = number
        return found

    def sentences(
        self, number: int, fields: dict[str, Any], listed: list[Any] | None
    ) -> Iterator[Parsed]:
        """With no spans `listed`, nobody has looked for them."""
        lowered = {name.lower(): value for name, value in fields.items()}
        if lowered.get("answer") in _ANSWERS[1:]:
            self._rejected += 1
            return
        text = text_in(fields) or ""
        given = {self._span(number, item, text) for item in listed or ()}
        batch = self._tokenizer.split(text)
        spans = batch.spans
        assert spans
        ranges = self._ranges(number, given, spans.starts.tolist(), spans.ends.tolist())
        words, labels = batch.words.values(), labels_for(ranges, batch.bounds[-1])
        if ranges and not self._column:
            self._column = column_for(filter(None, labels))
        spacings = [spans.spacing(at) for at in range(len(batch.bounds) - 1)]
        # A sentence does not end inside a span.
        firsts = [at for at in range(len(spacings)) if str(labels[batch.bounds[at]])[0] != "I"]
        document: str | None = as_text(lowered.get("id") or number)
        for at, beyond in pairwise([*firsts, len(spacings)]):
            first, last = batch.bounds[at], batch.bounds[beyond]
            cells: dict[str, Any] = {self._column or "entity": labels[first:last]}
            notes = Notes(document=document, spacing=_joined(spacings[at:beyond]))
            yield Parsed(words[first:last], {} if listed is None else cells, notes)
            document = None

    def give_notice(self) -> None:
        counts = {
            "overlap a longer one, and are left out": self._overlapping,
            "cut a token, and now cover all of it": self._cutting,
        }
        told = "; ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        parts = [f"of its spans, {told}. The first is on line {self._first_line}"] * bool(told)
        if self._rejected:
            parts.append(f"records passed over, as nobody accepted them: {self._rejected:,}")
        if parts:
            warnings.warn(f"{self._source.name}: {'. Also, '.join(parts)}", stacklevel=2)


def _joined(spacings: list[Spacing]) -> Spacing:
    touches: list[bool] = []
    continues: list[bool] = []
    forms: dict[int, str] = {}
    for own in spacings:
        forms |= {len(touches) + at: form for at, form in (own.forms or {}).items()}
        touches += own.touches_next
        continues += own.continues_word
    return Spacing(touches, continues, spacings[0].opens_paragraph, forms or None)
