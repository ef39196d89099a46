"""CoNLL-U in. Lines stay in a Grid, and Python mends only a chunk that has odd ones."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial
from itertools import chain, takewhile
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.batch import Multiword
from wordclass.core.columns import Coded
from wordclass.errors import InputError
from wordclass.formats.conllu.blocks import (
    FIELDS,
    GLOBAL_COLUMNS,
    KEYS,
    MISC,
    NEWDOC,
    STANDARD,
    Block,
    PlusBlock,
    held,
    label_in,
)
from wordclass.formats.corpora import Corpus
from wordclass.formats.grid import Grid
from wordclass.formats.options import Reading
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE, Input, excerpt

if TYPE_CHECKING:
    from wordclass.formats.grid import Places

CHUNK = 1 << 20  # characters
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_STARTS_DATA = re.compile(r"\s*(#|\d+([-.]\d+)?\t|[01]([-.]\d+)? )")


def _declared(source: Input, number: int, names: str) -> tuple[str, ...]:
    columns = tuple(name.upper() if name.upper() in STANDARD else name for name in names.split())
    if "FORM" not in columns or len(set(columns)) < len(columns):
        raise source.error(number, "global.columns must name FORM, and no column twice")
    return columns


def _mended(source: Input, number: int, line: str, columns: tuple[str, ...]) -> list[str]:
    """The fields of a line that has stray blanks at its ends, or spaces for tabs."""
    line, width = line.strip(), len(columns)
    if "\t" in line or width == 1:
        fields = [field.strip(" ") for field in line.split("\t", LONGEST_SENTENCE)]
    elif len(fields := line.split(None, LONGEST_SENTENCE)) > width:
        # Aligned columns, with a space in a word.
        fields = re.split(" {2,}", line, maxsplit=LONGEST_SENTENCE) if "  " in line else fields
    if len(fields) == width:
        return fields
    rule = "CoNLL-U has" if columns == STANDARD else "global.columns names"
    raise source.error(
        number,
        f"{rule} {width} fields with tabs between them, but {excerpt(line)} has {len(fields)}. "
        "Mend the line, or name the file's real format with --from",
    )


def _starts_with_a_word(line: str, columns: tuple[str, ...]) -> bool:
    """Where the IDs do not come first, "#" or a hashtag can, with the other fields after it."""
    fields = line.strip().split("\t", len(columns))
    return columns[0] != "ID" and len(fields) == len(columns) > 1 and " " not in fields[0].strip()


def _trimmed(cell: str) -> str:
    return cell.strip(" ")


def _number_of(cell: str) -> int:
    """A word's ID; 0 for that of a range or an empty node; or else -1."""
    if cell.isascii() and cell.isdigit() and cell[0] != "0" and len(cell) < 10:
        return int(cell)
    return 0 if _RANGE_OR_EMPTY_NODE.fullmatch(cell) else -1


def _odd_comments(grid: Grid) -> Places:
    """The lines of all but those that every sentence has."""
    lines = np.flatnonzero(grid.initials() == ord("#"))
    return lines[~grid.start_with(lines, b"# sent", b"# text", b"# newp")]


class _Chunk:
    """Lines from the start of a sentence on. Its sentences stop short of any `fault`."""

    def __init__(self, source: Input, first: int, grid: Grid, columns: tuple[str, ...]) -> None:
        self._source, self._first, self._grid = source, first, grid
        self._faults: list[tuple[int, InputError]] = []  # each after its place among the lines
        self.fault: InputError | None
        self.columns = {0: columns}  # by the line that names them
        initials = grid.initials()
        is_row = (initials != ord("\n")) & (initials != ord("#"))
        is_plain = (grid.widths == len(STANDARD)) & (initials - np.uint8(ord("0")) < 10)
        declares = any(map(GLOBAL_COLUMNS.match, grid.texts(_odd_comments(grid))))
        if columns != STANDARD or (is_row & ~is_plain).any() or declares:
            self._grid = Grid("".join(self._tidied()).encode(errors="surrogatepass"))
            initials = self._grid.initials()
            is_row = (initials != ord("\n")) & (initials != ord("#"))
        self._rows, blanks = np.flatnonzero(is_row), np.flatnonzero(initials == ord("\n"))
        ids = self._cells(self._rows, 0)
        numbers = np.fromiter(map(_number_of, ids.table), np.int64)[ids.numbers]
        self._words = self._rows[numbers > 0]  # [words]: the line of each
        self._others = self._rows[numbers == 0]  # those of ranges and empty nodes
        before = self._words.searchsorted(blanks)
        closes = np.diff(before, prepend=0) > 0
        self._bounds = np.append(0, before[closes])  # [sentences + 1]
        self.edges = np.append(0, blanks[closes] + 1)  # [sentences + 1], in lines
        self._forms = self._cells(self._words, 1)
        self._check(ids, numbers, blanks)
        at, self.fault = min(self._faults, key=lambda own: own[0], default=(len(grid), None))
        count = self.edges.searchsorted(at, "right")
        self._bounds, self.edges = self._bounds[:count], self.edges[:count]

    def _tidied(self) -> Iterator[str]:
        """Each line as a blank one, a comment, or the standard fields and then any others."""
        columns, count = self.columns[0], 0
        for at, line in enumerate(self._grid.lines(0, len(self._grid))):
            try:
                if not line or line.isspace():
                    line, count = "", 0
                elif line.lstrip().startswith("#") and not _starts_with_a_word(line, columns):
                    if named := GLOBAL_COLUMNS.match(line := line.lstrip()) if not count else None:
                        columns = _declared(self._source, self._first + at, named[1])
                        self.columns[at] = columns
                else:
                    fields = line.split("\t", LONGEST_SENTENCE)
                    if len(fields) != len(columns) or line[0] == " ":
                        fields = _mended(self._source, self._first + at, line, columns)
                    count += 1
                    cells = {"ID": str(count)} | dict(zip(columns, fields, strict=True))
                    line = "\t".join([cells.get(name, "_") for name in held(columns)])
            except InputError as error:
                self._faults.append((at, error))
                return
            yield line.lstrip(" ") + "\n"

    def _cells(self, lines: Places, field: int) -> Coded:
        cells = self._grid.column(lines, field)
        return cells.mapped(_trimmed) if " " in "".join(cells.table) else cells

    def _check(self, ids: Coded, numbers: Places, blanks: Places) -> None:
        def fault(at: int, problem: str) -> None:
            self._faults.append((at, self._source.error(self._first + at, problem)))

        sizes = np.diff(self._bounds, append=len(self._words))
        is_wrong = numbers < 0
        is_wrong[numbers > 0] = numbers[numbers > 0] != np.arange(
            1, len(self._words) + 1
        ) - self._bounds.repeat(sizes)
        for row in np.flatnonzero(is_wrong)[:1]:
            at = self._rows.item(row)
            due = (
                self._words.searchsorted(at)
                - self._bounds[self.edges.searchsorted(at, "right") - 1]
            )
            fault(
                at,
                f"the ID is {excerpt(ids.table[ids.numbers[row]])} where {due + 1} belongs. Number "
                "each sentence's words from 1, with a blank line between sentences and none inside",
            )
        if "" in self._forms.table:
            at = self._words.item(self._forms.among({""}).argmax())
            fault(at, "the word's FORM is empty. Write _ if it has none")
        edges = np.append(self.edges, len(self._grid))
        counts, sizes = (
            np.diff(edges - blanks.searchsorted(edges)),
            np.diff(self._grid.starts[edges]),
        )
        for n in np.flatnonzero(sizes > LONGEST_LINE):  # those were bytes
            sizes[n] = sum(map(len, self._grid.lines(edges[n], edges[n + 1]))) + counts[n]
        for at in self.edges[(counts > LONGEST_SENTENCE + 1) | (sizes > LONGEST_LINE + counts)][:1]:
            at += (self._grid.initials()[at:] != ord("\n")).argmax()
            self._faults.append((at, self._source.too_long(self._first + at)))

    def columns_at(self, line: int) -> tuple[str, ...]:
        return self.columns[[*self.columns][bisect_right([*self.columns], line) - 1]]

    def _documents(self) -> dict[int, str]:
        grid, found = self._grid, {}
        lines = _odd_comments(grid)
        numbers = self.edges.searchsorted(lines, "right") - 1
        is_above = self._rows.searchsorted(lines) == self._rows.searchsorted(self.edges[numbers])
        wanted = is_above & (lines < self.edges[-1])
        for number, line in zip(numbers[wanted].tolist(), grid.texts(lines[wanted]), strict=True):
            if newdoc := NEWDOC.fullmatch(line):
                found[number] = (newdoc[1] or "").strip()
        return found

    def corpus(self) -> Corpus:
        words, documents = self._words[: self._bounds[-1]], self._documents()
        edges, bounds = self.edges.tolist(), array("q", self._bounds.tobytes())

        def cells(role: str) -> Coded | None:
            if role == "word":
                return Coded(self._forms.table, self._forms.numbers[: len(words)])
            if role in KEYS:
                misc = self._cells(words, MISC)
                is_there = f"{KEYS[role].lower()}=" in "".join(misc.table).lower()
                return misc.mapped(partial(label_in, name=role)) if is_there else None
            return self._cells(words, FIELDS[role]) if role in FIELDS else None

        def block(number: int) -> Block:
            lines = [*filter(None, self._grid.lines(edges[number], edges[number + 1]))]
            comments = [*takewhile(lambda line: line[0] == "#", lines)]
            del lines[: len(comments)]
            if " " in "".join(lines):
                lines = [
                    own if own[0] == "#" else "\t".join(map(_trimmed, own.split("\t")))
                    for own in lines
                ]
            places = [*range(bounds[number + 1] - bounds[number])]
            if len(places) < len(lines):
                places = [at for at, own in enumerate(lines) if own.partition("\t")[0].isdigit()]
            own = {
                "comments": comments,
                "lines": lines,
                "places": places,
                "document": documents.get(number),
            }
            columns = self.columns_at(edges[number + 1] - 1)
            return Block(**own) if columns == STANDARD else PlusBlock(**own, columns=columns)  # type: ignore[arg-type]

        corpus = Corpus(bounds, cells, block, documents)
        corpus.lines, corpus.find_multiwords = words + self._first, self._multiwords
        return corpus

    def _multiwords(self) -> list[Multiword]:
        lines = self._others[self._others < self.edges[-1]]
        firsts = self._words.searchsorted(lines)
        limits = self._bounds[self.edges.searchsorted(lines, "right")]
        cells = (self._cells(lines, field).values() for field in (0, 1))
        found = []
        for first, limit, span, form in zip(firsts.tolist(), limits.tolist(), *cells, strict=True):
            low, _, high = span.partition("-")
            if high and (last := min(first + int(high[:9]) - int(low[:9]) + 1, limit)) > first + 1:
                found.append(Multiword(first, last, form))
        return found


def _corpora(source: Input, chunks: Iterator[list[bytes]]) -> Iterator[Corpus]:
    first, rest, columns = 1, b"", tuple(STANDARD)
    for lines in chain(chunks, [[b"\n"]]):
        chunk = _Chunk(source, first, grid := Grid(rest, *lines), columns)
        if used := int(chunk.edges[-1]):
            yield chunk.corpus()
        if chunk.fault:
            raise chunk.fault
        columns, rest = chunk.columns_at(used), grid.between(used, len(grid))
        first, rest = first + used + len(rest) - len(own := rest.lstrip(b"\n")), own
    lines_left = [own.strip() for own in rest.decode(errors="surrogatepass").split("\n")]
    first += next((at for at, own in enumerate(lines_left) if own), 0)
    if comments := [*filter(None, lines_left)]:
        if not all(own.startswith("#") for own in comments):
            raise source.error(first, "the sentence has no words. Mend or delete it")
        source.skip(first, comments[0], "and any comments after it, as no sentence follows")
        source.margins.postscript = "\n".join(comments) + "\n"


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    lines, chunks = source.twice(CHUNK)
    source.below_title(lines, _STARTS_DATA.match)
    return _corpora(source, chunks)
