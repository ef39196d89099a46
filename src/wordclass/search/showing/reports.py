"""Rows as CSV and as JSON Lines."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from wordclass.formats.csv import guarded
from wordclass.formats.jsonl import as_json

FORMATS = ("text", "csv", "jsonl", "html")

Row = Sequence[Any]


def as_csv(
    header: Sequence[str], groups: Iterable[Sequence[Row]], tabs: bool, guard: bool
) -> Iterator[str]:
    def lines(rows: Sequence[Row]) -> str:
        text = io.StringIO()
        cells = ([guarded(own) if isinstance(own, str) else own for own in row] for row in rows)
        csv.writer(text, delimiter="\t" if tabs else ",").writerows(cells if guard else rows)
        return text.getvalue()

    yield "\ufeff" + lines([header])  # without the mark, Excel does not read UTF-8
    yield from map(lines, groups)


def as_jsonl(groups: Iterable[Iterable[Mapping[str, Any]]]) -> Iterator[str]:
    return ("".join([as_json(row) + "\n" for row in rows]) for rows in groups)
