"""Spans as lists of objects, for JSON Lines and Parquet."""

from __future__ import annotations

from typing import Any

from wordclass.core.bio import labels_for, ranges_in
from wordclass.core.columns import Tags
from wordclass.core.phrases import Span
from wordclass.core.views import Sentence
from wordclass.formats.cells import one_line
from wordclass.formats.surface import implied_text


def listed(sentence: Sentence, labels: Tags, in_document: bool) -> list[dict[str, Any]]:
    """Offsets count in its document, or else in its own text on one line. `places` are words."""
    ranges = ranges_in(labels)
    found: list[tuple[str, int | None, int | None]]
    if in_document or not ranges:
        spans = (Span(sentence, range(first, last)) for first, last, _ in ranges)
        found = [(own.text, own.start, own.end) for own in spans]
    else:
        text, starts, ends = implied_text(sentence, one_line)
        found = [(text[starts[a] : ends[b - 1]], starts[a], ends[b - 1]) for a, b, _ in ranges]
    return [
        {"text": text, "label": kind, "start": start, "end": end, "places": [first, last]}
        for (text, start, end), (first, last, kind) in zip(found, ranges, strict=True)
    ]


def labels_in(spans: object, count: int) -> Tags | None:
    """Back from `listed`. None for any other value."""
    if not isinstance(spans, list):
        return None
    ranges, before = [], 0
    for own in spans:
        match own:
            case {"places": [int(first), int(last)], "label": str(kind)} if (
                before <= first < last <= count and kind.strip()
            ):
                ranges.append((first, before := last, kind.strip()))
            case _:
                return None
    return labels_for(ranges, count)
