"""What a search found, as a concordance or a frequency list, in each format."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wordclass.core.threads import batches
from wordclass.formats.csv import guarded
from wordclass.formats.jsonl import as_json
from wordclass.search.files import Found

FORMATS = ("text", "csv", "jsonl", "html")
CONCORDANCE = ("file", "document", "sentence", "left", "match", "right")
FREQUENCIES = ("count", "per_million", "documents")

Row = tuple[Any, ...]
_ROWS_AT_ONCE = 10_000


def concordance(jobs: Iterable[list[Found]]) -> Iterator[list[Row]]:
    """Each job's rows: CONCORDANCE, and then any columns. A document's sentences count from 1."""
    current, first = None, 1
    for job in jobs:
        rows: list[Row] = []
        for file, document, sentences, numbers, own, _ in job:
            if (file, document) != current:
                current, first = (file, document), 1
            pairs = zip(numbers, own, strict=True)
            rows += [(file, document, first + number, *row) for number, row in pairs]
            first += sentences
        yield rows


def frequencies(jobs: Iterable[list[Found]]) -> list[Row]:
    """The values and then FREQUENCIES, commonest first."""
    counts: Counter[Row] = Counter()
    documents: Counter[Row] = Counter()
    in_document: set[Row] = set()
    current, words = None, 0
    for job in jobs:
        for found in job:
            if (found.file, found.document) != current:
                documents.update(in_document)
                current, in_document = (found.file, found.document), set()
            counts.update(found.rows)
            in_document.update(found.rows)
            words += found.words
    documents.update(in_document)
    return [
        (*values, counts[values], round(counts[values] * 1e6 / words, 2), documents[values])
        for values in sorted(sorted(counts), key=counts.__getitem__, reverse=True)
    ]


def in_groups(rows: list[Row]) -> Iterator[list[Row]]:
    return batches(rows, _ROWS_AT_ONCE, lambda _: 0)


def as_csv(
    header: Sequence[str], groups: Iterable[list[Row]], tabs: bool, guard: bool
) -> Iterator[str]:
    def lines(rows: list[Row]) -> str:
        text = io.StringIO()
        cells = ([guarded(own) if isinstance(own, str) else own for own in row] for row in rows)
        csv.writer(text, delimiter="\t" if tabs else ",").writerows(cells if guard else rows)
        return text.getvalue()

    yield "\ufeff" + lines([tuple(header)])  # without the mark, Excel does not read UTF-8
    yield from map(lines, groups)


def as_jsonl(header: Sequence[str], groups: Iterable[list[Row]]) -> Iterator[str]:
    for rows in groups:
        yield "".join([as_json(dict(zip(header, row, strict=True))) + "\n" for row in rows])
