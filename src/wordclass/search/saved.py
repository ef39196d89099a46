"""A frequency list that stands in for its corpus, as the reference of `keywords`."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.threads import batches
from wordclass.errors import Error, InputError
from wordclass.files.access import PathLike, as_path
from wordclass.formats.streams import LONGEST_TITLE, Input, excerpt
from wordclass.formats.table import between_tabs, unguarded
from wordclass.formats.values import from_json
from wordclass.search.comparisons import ATTRIBUTES
from wordclass.search.counting import Items, Spelt
from wordclass.search.matcher import Hits
from wordclass.search.needs import heading_of
from wordclass.search.trie import grown

if TYPE_CHECKING:
    from wordclass.search.trie import Numbers

_HEADINGS = {name: heading_of(name) for name in ATTRIBUTES} | {"per_million": "per_million"}
_HEADINGS |= dict.fromkeys(("count", "freq", "frequency"), "count")
_HEADINGS |= dict.fromkeys(("type", "token", "lc"), "word") | {"tag": "xpos"}
_ROUNDING = 0.005 + 1e-9  # of per_million
_ROWS_AT_ONCE = 20_000

Rows = Iterable[tuple[str, Mapping[str, Any]]]  # each after its place, for a message


def _heading(cell: str) -> str:
    return _HEADINGS.get(own := re.sub(r"[\s-]+", "_", cell.strip().lower()), own)


def _is_header(names: Iterable[str]) -> bool:
    return "count" in (own := set(names)) and not own.isdisjoint(ATTRIBUTES) and "text" not in own


def _cells(line: str, delimiter: str) -> list[str]:
    """A list that went to a pipe has tabs, and quotes nothing."""
    if delimiter == "\t":
        return between_tabs(line)
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _rows_in(source: Input) -> tuple[list[str], Rows] | None:
    lines = ((number, line) for number, line in source.lines() if line.strip(" \t,;"))

    def objects(first: tuple[int, str]) -> Rows:
        for number, line in chain([first], lines):
            try:
                own = {_heading(name): value for name, value in from_json(line.strip()).items()}
            except (ValueError, AttributeError, RecursionError):
                raise source.error(number, "each line must be one JSON object") from None
            yield f"{source.name}, line {number}", own

    def records(header: list[str], delimiter: str) -> Rows:
        for number, line in lines:
            cells = map(unguarded, _cells(line, delimiter))
            yield f"{source.name}, line {number}", dict(zip(header, cells, strict=False))

    for number, line in islice(lines, LONGEST_TITLE + 1):
        if line.lstrip().startswith("{"):
            first = next(rows := iter(objects((number, line))))
            return ([*first[1]], chain([first], rows)) if _is_header(first[1]) else None
        for delimiter in "\t,;|" if len(line) < 1000 else "":
            if _is_header(header := [*map(_heading, _cells(line, delimiter))]):
                return header, records(header, delimiter)
    return None


class SavedList:
    words = 0  # of its corpus, once it has been read

    def __init__(self, name: str, header: Iterable[str], rows: Rows) -> None:
        first = [*islice(rows := iter(rows), _ROWS_AT_ONCE)]
        self._name, self._rows = name, chain(first, rows)
        self._headings = [own for own in header if own in ATTRIBUTES]
        self.columns = [  # as `--count` had them
            own + "%c" * "".join(str(row.get(own)) for _, row in first).islower()
            if own == "word"
            else own
            for own in self._headings
        ]
        self._lowest, self._highest = 0.0, np.inf  # what the rates allow `words` to be

    @classmethod
    def in_file(cls, path: PathLike, encoding: str | None = None) -> SavedList | None:
        """None if it is anything else, such as a corpus, or a pipe that can be read only once."""
        found = None
        with suppress(Error, OSError):  # which reading it as a corpus will report
            found = _rows_in(Input(path, encoding)) if as_path(path).is_file() else None
        return found and cls(str(path), *found)

    @classmethod
    def of_columns(cls, columns: Mapping[str, Sequence[Any]]) -> SavedList:
        if not _is_header(header := [_heading(str(name)) for name in columns]):
            raise InputError("the reference has no column count, or none such as lemma or word")
        rows = enumerate(zip(*columns.values(), strict=False))
        named = (
            (f"the reference, row {at}", dict(zip(header, own, strict=True))) for at, own in rows
        )
        return cls("the reference", header, named)

    def _count(self, place: str, row: Mapping[str, Any]) -> int:
        cell = str(row.get("count", ""))
        if not re.fullmatch(r"\s*(\d{1,15}(\.0+)?|\d{1,3}([,. \xa0]\d{3}){1,4})\s*", cell):
            raise InputError(f"{place}: the count {excerpt(cell)} is not a whole number. Mend it")
        count = int(re.sub(r"\D", "", re.sub(r"\.0{1,2}\s*$", "", cell)))
        given = row.get("per_million", "")
        with suppress(ValueError):
            rate = float(str(getattr(given, "spelling", given)).replace(",", "."))
            self._lowest = max(self._lowest, count * 1e6 / (rate + _ROUNDING))
            if rate > _ROUNDING and count:
                self._highest = min(self._highest, count * 1e6 / (rate - _ROUNDING))
        return count

    def _items(self, columns: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        for place, row in self._rows:
            cells = [str(row.get(heading_of(name), "")).strip(" ") for name in columns]
            cells = [
                c.lower() if "%" in name else c for name, c in zip(columns, cells, strict=True)
            ]
            words = [cell.split(" ") for cell in cells]
            is_even = len({*map(len, words)}) == 1
            joined = map("\t".join, zip(*words, strict=True) if is_even else [cells])
            yield [*joined], self._count(place, row)

    def counts(self, items: Items, columns: Sequence[str]) -> Numbers:
        """[items]. Its corpus's size follows from `per_million`, or else is the counts' sum."""
        if not {*map(heading_of, columns)} <= {*self._headings}:
            raise InputError(
                f"{self._name} counts {' and '.join(self._headings)}, and not "
                f"{' and '.join(map(heading_of, columns))}. Count the same in both"
            )
        counts = np.zeros(1, np.int64)
        for rows in batches(self._items(columns), _ROWS_AT_ONCE, lambda row: len(row[0])):
            table = [word for words, _ in rows for word in words]
            bounds = np.cumsum([0, *(len(words) for words, _ in rows)])
            own = items.of(Spelt(table, np.arange(len(table)), Hits(bounds[:-1], bounds[1:])))
            np.add.at(counts := grown(counts, len(items)), own, [count for _, count in rows])
        if self._lowest > self._highest:
            raise InputError(
                f"{self._name}: its per_million rates are not those of one corpus. "
                "Make the list again, without --by"
            )
        self.words = int(counts.sum())
        if self._highest < np.inf and not self._lowest <= self.words <= self._highest:
            self.words = round((self._lowest + self._highest) / 2)
        return counts
