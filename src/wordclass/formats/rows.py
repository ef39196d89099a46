"""From a table's rows to batches of sentences, for `vertical`, `cwb` and `csv`.

Plain lines stay in a Grid. Python reads only the others: blank lines, markup, and odd tokens.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.batch import Multiword
from wordclass.core.columns import SPAN_COLUMNS, Coded
from wordclass.errors import InputError
from wordclass.formats import streams, structures
from wordclass.formats.corpora import Corpus
from wordclass.formats.grid import Grid
from wordclass.formats.notes import NO_VALUE, Notes
from wordclass.formats.roles import without_pos
from wordclass.formats.streams import Input, excerpt
from wordclass.formats.table import Layout, Mark, Row, multiwords_in, table_of, whole_text

if TYPE_CHECKING:
    from wordclass.formats.grid import Places

CHUNK = 1 << 18  # characters
Numbered = list[tuple[int, Row]]  # each row after the number of its line


class Dialect(NamedTuple):
    row: Callable[[int, str], Row]  # from any line, in order, after its number
    cell: Callable[[int, str], str]  # from a cell of a plain line, after its place


class _Rows:
    """Some that have been read already, and then some `lines`. They stop short of any `fault`."""

    def __init__(
        self, layout: Layout, read: Numbered, lines: Sequence[bytes], first: int, dialect: Dialect
    ) -> None:
        is_spaced = layout.delimiter == " " and not any(b"\t" in own for own in lines)
        self._separator, self._cell = " " if is_spaced else "\t", dialect.cell
        self._grid = grid = Grid(b"\n" * len(read), *lines, separator=self._separator.encode())
        later = np.arange(first, first + len(grid) - len(read))
        self.numbers = np.append(np.array([number for number, _ in read], np.int64), later)
        self.given = dict(enumerate(row for _, row in read))
        self.fault: InputError | None = None

        def is_odd(cell: str) -> bool:
            return cell[0].isspace() or cell.startswith(("<", "#", '"', "-DOC")) or cell in heading

        fits = grid.widths == layout.width if is_spaced else grid.widths >= min(layout.width, 2)
        self._is_plain, heading = fits & ~grid.has_empty_cell(), layout.header[:1]
        firsts = grid.column(plain := np.flatnonzero(self._is_plain), 0)
        self._is_plain[plain[firsts.among({cell for cell in firsts.table if is_odd(cell)})]] = False
        others = np.flatnonzero(~self._is_plain)[len(read) :]
        texts = grid.texts(others)
        for at, number, line in zip(
            others.tolist(), self.numbers[others].tolist(), texts, strict=True
        ):
            try:
                self.given[at] = dialect.row(number, line)
            except InputError as error:
                self.numbers, self.fault = self.numbers[:at], error
                break
        self.marks = {at: row for at, row in self.given.items() if isinstance(row, Mark)}
        self.tokens = np.delete(np.arange(len(self.numbers)), np.fromiter(self.marks, np.int64))

    def between(self, first: int, last: int) -> Iterator[Row]:
        for at, line in enumerate(self._grid.lines(first, last), first):
            if (row := self.given.get(at)) is None:
                row = [self._cell(*own) for own in enumerate(line.split(self._separator))]
            yield row

    def column(self, tokens: Places, place: int) -> Coded:
        plain = self._is_plain[tokens]
        table, numbers = self._grid.column(tokens[plain], place)
        (spread := np.zeros(len(tokens), np.uint32))[plain] = numbers
        rows = (self.given[at] for at in tokens[~plain].tolist())
        others = ["".join(row[place : place + 1]) for row in rows if isinstance(row, list)]
        cells = Coded([self._cell(place, cell) for cell in table], spread)
        return cells.changed(np.flatnonzero(~plain), Coded.of(others).compact())

    def end_of(self, token: int) -> int:
        """The row after a sentence's last token, and after the tags that close it."""
        at = self.tokens.item(token) + 1
        while (mark := self.marks.get(at)) and (mark.line[:2] in ("", "</") or mark.is_glue):
            at += 1
        return at

    def sizes(self) -> Places:
        """[rows], and 0 for a blank one."""
        sizes = np.diff(self._grid.starts)[: len(self.numbers)]
        given = self.given.values()
        sizes[list(self.given)] = [
            len(r.line if isinstance(r, Mark) else "\t".join(r)) for r in given
        ]
        return sizes


def _starts(rows: _Rows, layout: Layout, current: dict[str, str]) -> tuple[Places, dict[int, str]]:
    """Each sentence's first token, and by first token the documents that they open.

    An empty cell in a column that numbers them means "as above". `current` has what stood above
    the first sentence, and is brought up to the last.
    """
    roles, tokens, marks = layout.roles, rows.tokens, rows.marks.items()
    ends = [at for at, own in marks if own.ends_sentence and (own.line or "sentence" not in roles)]
    starts = np.zeros(len(tokens) + 1, np.bool_)
    starts[0] = starts[tokens.searchsorted(ends)] = True
    if layout.last_tag and "tag" in roles:
        starts[1:] |= rows.column(tokens, roles["tag"]).among({layout.last_tag})
    changes: dict[str, dict[int, str]] = {"document": {}, "sentence": {}}
    for role in changes.keys() & roles.keys():
        latest, missing = current.get(role), {"", *(NO_VALUE if role == "sentence" else ())}
        for at, cell in enumerate(rows.column(tokens, roles[role]).values()):
            if cell != latest and cell not in missing:
                changes[role][at], starts[at] = (latest := cell), True
    firsts = np.flatnonzero(starts[:-1])
    for role, own in changes.items():
        current.update((role, cell) for at, cell in own.items() if at < firsts[-1])
    named = {int(tokens.searchsorted(at)): m.document for at, m in marks if m.document is not None}
    return firsts, changes["document"] | named


def _faults(
    source: Input, rows: _Rows, layout: Layout, words: Coded, firsts: Places
) -> Iterator[tuple[int, InputError]]:
    """The first of each kind, after its row."""
    place = layout.roles["word"]
    for token in np.flatnonzero(words.among({""}))[:1] if "" in words.table else ():
        (row,) = rows.between(at := rows.tokens.item(token), at + 1)
        problem = f"column {place + 1} has no word in {excerpt(' '.join(row))}"  # type: ignore[arg-type]
        yield at, source.error(rows.numbers[at], f"{problem}. Mend the row, or give --word-column")
    if layout.may_be_texts and (texts := set(filter(whole_text, words.table))):
        for token in np.flatnonzero(words.among(texts))[:1]:
            doubt, at = whole_text(words.table[words.numbers[token]]), rows.tokens.item(token)
            yield at, source.error(rows.numbers[at], str(doubt))
    if len(sizes := rows.sizes()):
        edges = np.append(0, rows.tokens[firsts[1:]])
        counts, sizes = (np.add.reduceat(own, edges, dtype=np.int64) for own in (sizes > 0, sizes))
        for at in edges[(counts > streams.LONGEST_SENTENCE) | (sizes > streams.LONGEST_LINE)][:1]:
            yield at, source.too_long(rows.numbers.item(at))
    if rows.fault:
        yield len(rows.numbers), rows.fault


def _structures(rows: _Rows, tokens: Places, column: str) -> Coded | None:
    """The labels of the words that <np>, <chunk> or <entity> holds."""
    labels: list[str] = []
    first, kind = 0, None
    for at, mark in rows.marks.items():
        found = mark.line and structures.STRUCTURE.fullmatch(mark.line)
        if found and structures.column_of(found) == column:
            labels, place = labels or [""] * len(tokens), int(tokens.searchsorted(at))
            if kind and first < place:
                labels[first:place] = [f"B-{kind}", *[f"I-{kind}"] * (place - first - 1)]
            first, kind = place, structures.kind_of(found)
    return Coded.of(labels).compact() if labels else None


def _corpus(
    rows: _Rows, layout: Layout, bounds: Places, words: Coded, opened: dict[int, str]
) -> Corpus:
    tokens, count = rows.tokens[: bounds[-1]], len(bounds) - 1
    declared = {
        int(bounds.searchsorted(at)): opened[at] for at in sorted(opened) if at < len(tokens)
    }

    def cells(role: str) -> Coded | None:
        if role == "word":
            return Coded(words.table, words.numbers[: len(tokens)])
        if role in layout.roles:
            return rows.column(tokens, layout.roles[role])
        if role == "lemma" and "lempos" in layout.roles:
            return rows.column(tokens, layout.roles["lempos"]).mapped(without_pos)
        return _structures(rows, tokens, role) if role in SPAN_COLUMNS else None

    def notes(number: int) -> Notes:
        is_last = number + 1 == count and len(tokens) == len(rows.tokens)
        last = len(rows.numbers) if is_last else rows.end_of(bounds.item(number + 1) - 1)
        own = rows.between(number and rows.end_of(bounds.item(number) - 1), last)
        return table_of(layout, own, declared.get(number))

    def multiwords() -> list[Multiword]:
        places = rows.tokens.searchsorted([*rows.marks]).tolist()
        found = multiwords_in(zip(places, rows.marks.values(), strict=True))
        return [own for own in found if own.last <= len(tokens)]

    corpus = Corpus(array("q", bounds.tobytes()), cells, notes, declared, "tag" in layout.roles)
    corpus.lines, corpus.find_multiwords = rows.numbers[tokens], multiwords
    return corpus


def grouped(
    source: Input,
    layout: Layout,
    parts: Iterable[tuple[Numbered, Sequence[bytes]]],
    dialect: Dialect = Dialect(lambda *_: Mark(), lambda _, cell: cell),  # noqa: B008
) -> Iterator[Corpus]:
    """A part has rows or lines. Its last sentence may go on, so it is read again with the next."""
    carried: Numbered = []
    current: dict[str, str] = {}
    line = 1
    for part in chain(parts, [None]):
        read, lines = part or ([], [])
        rows = _Rows(layout, carried + read, lines, line, dialect)
        line += len(rows.numbers) - len(carried + read)
        words = rows.column(rows.tokens, layout.roles["word"])
        firsts, opened = _starts(rows, layout, current)
        faults = _faults(source, rows, layout, words, firsts)
        at, fault = min(faults, key=lambda own: own[0], default=(len(rows.numbers), None))
        bounds = firsts[rows.tokens[firsts] <= at]
        bounds = bounds if part or fault else np.append(bounds, len(rows.tokens))
        if len(bounds) > 1:
            yield _corpus(rows, layout, bounds, words, opened)
        if fault:
            raise fault
        first = rows.end_of(firsts[-1] - 1) if len(firsts) > 1 else 0
        rest = zip(
            rows.numbers[first:].tolist(), rows.between(first, len(rows.numbers)), strict=True
        )
        carried = [*chain.from_iterable(map(_without_repeats, groupby(rest, _is_blank)))]


def _is_blank(numbered: tuple[int, Row]) -> bool:
    return isinstance(row := numbered[1], Mark) and not row.line


def _without_repeats(group: tuple[bool, Iterator[tuple[int, Row]]]) -> Iterable[tuple[int, Row]]:
    """Of a run of blank lines, one is enough."""
    is_blank, rows = group
    return [next(rows)] if is_blank else [*rows]
