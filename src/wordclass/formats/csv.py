"""CSV, as spreadsheets save and open it: a token a row, or records that hold a text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, compress, starmap

import numpy as np

from wordclass.core.columns import ALL_COLUMNS, COLUMNS, LABEL_COLUMNS, SPAN_COLUMNS, Tags
from wordclass.core.tagsets import DERIVED
from wordclass.core.threads import batches
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.cells import CellError, encoded, spelling, spelt_tags, tag_cell
from wordclass.formats.corpora import Corpus
from wordclass.formats.items import Record, Text, as_text
from wordclass.formats.layout import of_csv
from wordclass.formats.notes import OURS, notes_of
from wordclass.formats.options import Reading, Writing
from wordclass.formats.roles import confidence_name, find
from wordclass.formats.rows import grouped
from wordclass.formats.sheets import Sheet, Step, headings, strings
from wordclass.formats.slash import line_of
from wordclass.formats.streams import LONGEST_LINE, Input, Line, ended
from wordclass.formats.table import FORMULA, Layout, Mark, Row, Table, kept_table, unguarded
from wordclass.formats.templates import Cells, Numbers, Template
from wordclass.formats.values import Unguarded
from wordclass.formats.writer import Writer

_NUMBER = re.compile(r"-[\d.,]+([eE][-+]?\d+)?")
_LINES_AT_ONCE = 10_000
_UNCLOSED = 'a quotation mark opens a cell and is never closed. Write a lone one as """"'
_STRAY_QUOTE = (
    "a cell goes on after its closing quotation mark. Put the whole cell in quotation marks, and "
    "double each one inside it"
)


def guarded(cell: str) -> str:
    return "'" + cell if FORMULA.match(cell) else cell


def _remembered(cell: str) -> str:
    return cell if (bare := unguarded(cell)) == cell else Unguarded(bare)


def _is_well_quoted(lines: list[str], delimiter: str, padded: bool) -> bool:
    """Whether only spaces follow each closing quote. The lenient reader would drop the quotes."""
    padding = re.compile(f'" ++(?={re.escape(delimiter)}|$)')
    tight = (padding.sub('"', line) for line in lines)
    try:
        next(csv.reader(tight, delimiter=delimiter, skipinitialspace=padded, strict=True))
    except csv.Error:
        return False
    return True


def _is_plain_tsv(lines: list[Line], width: int) -> bool:
    """Whether each line is a whole row as it stands, so that its quotation marks are text."""
    return width > 1 and all(line.count("\t") == width - 1 for _, line in lines if line.strip())


def _rows(
    source: Input, layout: Layout, lines: Iterator[Line], read: Callable[[str], str] = unguarded
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of its first line. A blank line has no cells."""
    delimiter, padded, width = layout.delimiter, layout.padded, layout.width
    first = size = 0
    held: list[Line] = []  # those of the row's lines that need a second look
    unclosed = False

    def fitted(number: int, row: list[str]) -> tuple[int, list[str]]:
        if not row or not width:
            return number, row
        if "".join(row[width:]).strip():
            raise source.error(
                number,
                f"the row has {len(row)} cells, and the header {width}. "
                "Put quotation marks around a cell that holds the delimiter",
            )
        repeated = row == layout.header  # where files were joined
        if width > 1 and (repeated or not (row[1:] or row[0].strip())):
            return number, []
        return number, row[:width] + [""] * (width - len(row))

    def feed() -> Iterator[str]:
        nonlocal first, size, unclosed
        for number, line in lines:
            first, size = first or number, size + len(line) + 1
            if size > LONGEST_LINE:
                problem = f"the row passes the limit of {LONGEST_LINE:,} characters"
                raise source.error(first, f"{problem}. Is a quotation mark never closed?")
            if '"' in line or delimiter == "\t":
                held.append((number, line.rstrip("\r\n")))
            yield ended(line)
        unclosed = bool(first)

    for row in csv.reader(feed(), delimiter=delimiter, skipinitialspace=padded):
        quoted = [line for _, line in held if '"' in line]
        faulty = quoted and not _is_well_quoted(quoted, delimiter, padded)
        if (faulty or len(held) > 1) and delimiter == "\t" and _is_plain_tsv(held, width):
            yield from (fitted(number, line.split("\t")) for number, line in held)
        elif faulty:
            raise source.error(first, _UNCLOSED if unclosed else _STRAY_QUOTE)
        else:
            yield fitted(first, list(map(read, row)))
        first = size = 0
        held.clear()


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    return corpora(source, *of_csv(source, source.lines(keep_ends=True), options))


def corpora(source: Input, layout: Layout, lines: Iterator[Line]) -> Iterator[Corpus]:
    def checked(number: int, cells: list[str]) -> tuple[int, Row]:
        cells = [cell.strip() for cell in cells]
        if not any(cells):
            return number, Mark()
        if (last := max(layout.roles.values())) >= len(cells):
            raise source.error(number, f"the row has no column {last + 1}. Choose among its own")
        if "\n" in (word := cells[layout.roles["word"]]) or "\r" in word:
            raise source.error(number, _UNCLOSED.replace("never closed", "not closed on its line"))
        return number, cells

    bursts = source.bursts(starmap(checked, _rows(source, layout, lines)))
    return grouped(source, layout, ((own, []) for rows in bursts for own in batches(rows, 40_000)))


def _with_empty_texts(rows: Iterable[tuple[int, list[str]]], width: int) -> Iterator[list[str]]:
    """A spreadsheet saves an empty row as a blank line only if there is a single column."""
    blank = 0
    for _, row in rows:
        if row:
            yield from ([""] for _ in range(blank * (width == 1)))
            yield row
        blank = 0 if row else blank + 1


def records(source: Input, options: Reading) -> Iterator[Record]:
    layout, lines = of_csv(source, source.lines(keep_ends=True), options)
    header, places = layout.header, []
    for name in options.fields if layout.header else ():
        if (place := find(name, header)) is None:
            problem = f"no column {name!r}, only {', '.join(header)[:200]}"
            raise InputError(f"{source.name}: {problem}. Check --field")
        places += [place] * (place not in places)
    for row in _with_empty_texts(_rows(source, layout, lines, _remembered), layout.width):
        yield Record(header, row, [Text(header[place], str(row[place])) for place in places])


def _names(table: Table) -> list[str]:
    """Its header. The columns of a CSV file that has none are named by role or by number."""
    if table.layout.header or table.layout.format != "csv":
        return table.layout.header
    names = {place: role for role, place in table.layout.roles.items()}
    return [names.get(at, f"column_{at + 1}") for at in range(max(map(len, table.tokens)))]


@cache
def _cell_step(delimiter: str, guards: bool) -> Step:
    def step(cell: str) -> str:
        cell = guarded(cell) if guards else cell
        is_plain = set(cell).isdisjoint(f'"\r\n{delimiter}')
        return cell if is_plain else '"' + cell.replace('"', '""') + '"'

    return step


def _tag_or_nothing(tag: str | None) -> str:
    return tag_cell(tag) if tag else ""


class CsvWriter(Writer):
    """The first sentence or record settles the columns."""

    def __init__(self, format: str, options: Writing) -> None:
        super().__init__(format, options)
        self._delimiter = "\t" if options.tabs else ","
        self._header: list[str] = []
        self._kept: list[str] = []  # the input's own columns, which come first
        self._confidence = "confidence"  # the name of our column
        # A record's text gains its words with one tag, and then each other column that is named.
        shown = "upos" if self.asked == "upos" else "xpos"
        self._results = (
            ["tagged"] if self.options.shows("upos") or self.options.shows("xpos") else []
        )
        self._results += [name for name in options.columns or () if name != shown]

    def _guarded(self, cell: str) -> str:
        return guarded(cell) if self.options.formula_guard else cell

    def _passed_on(self, cell: str) -> str:
        """The user's own columns keep their apostrophes, and their negative numbers as numbers."""
        if isinstance(cell, Unguarded):
            return "'" + cell
        return cell if _NUMBER.fullmatch(cell) else self._guarded(cell)

    def _lines(self, rows: Iterable[Iterable[str]]) -> str:
        text = io.StringIO()
        table = csv.writer(text, delimiter=self._delimiter)
        if not self.count:
            table.writerow(map(self._guarded, self._header))
        table.writerows(rows)
        return text.getvalue()

    def _other_columns(self, names: Iterable[str]) -> InputError:
        return CellError("after rows with other columns the columns", ", ".join(names))

    def _columns(self, sentence: Sentence) -> dict[str, list[str]]:
        """The cells that we write, by role."""
        count = len(sentence)
        tags: dict[str, Tags] = {name: [] for name in filter(self.options.shows, ALL_COLUMNS)}
        tags |= self.named_columns(sentence) | {"tag": self.tags(sentence)}
        for column in tags.values():
            spelt_tags(column, count)
        confidences = ["" if value is None else str(value) for value in self.confidences(sentence)]
        return {
            "document": [self.document(notes_of(sentence)) or ""] * count,
            "sentence": [str(self.count + 1)] * count,
            "word": self.words(sentence),
            **{name: [tag or "" for tag in own] or [""] * count for name, own in tags.items()},
            self._confidence: confidences or [""] * count,
        }

    def kind(self, sentence: Sentence) -> bool | None:
        return None if (table := kept_table(sentence)) and _names(table) else True

    def template(self, sheet: Sheet) -> Template:
        step, derived = _cell_step(self._delimiter, self.options.formula_guard), self.options.tagset
        noted = [(self.document(notes_of(own)) or "", count) for _, own, count in self.noted(sheet)]
        documents = strings([step(name) for name, _ in noted], [count for _, count in noted])
        numbers = sheet.by_word(np.arange(len(sheet)) + sheet.first + 1)
        names = [
            *filter(self.options.shows, ALL_COLUMNS),
            *([derived] if derived in DERIVED else []),
        ]
        columns: dict[str, Template] = {
            "document": [documents._replace(numbers=sheet.by_word(documents.numbers))],
            "sentence": [Numbers(numbers)],
            "word": sheet.words(step),
            **{name: [Cells(*sheet.own(name), spelling(_tag_or_nothing, step))] for name in names},
            "confidence": [confidences := sheet.confidences(b"")],
        }
        if not self.count:
            held = {
                "document": noted[0][0],
                "confidence": confidences.values[: sheet.bounds[1]].max() >= 0,
            }
            held |= {
                own: self.options.asks_for(own) or own in sheet.span_columns for own in SPAN_COLUMNS
            }
            self._header = [name for name in columns if held.get(name, True)]
        elif self._kept:
            raise self._other_columns(["word", *LABEL_COLUMNS])
        line = [*chain.from_iterable([self._delimiter.encode(), *columns[n]] for n in self._header)]
        return [*headings(sheet, {0: self._lines([])}), sheet.each_word(*line[1:], b"\r\n")]

    def sentence(self, sentence: Sentence) -> str:
        table = kept_table(sentence)
        assert table
        kept, roles = _names(table), self.roles(sentence, table.layout.roles)
        rows = [
            [*map(self._passed_on, row), *[""] * len(kept)][: len(kept)] for row in table.tokens
        ]
        if not self.count and "confidence" in kept:
            self._confidence = confidence_name(
                kept, [row[kept.index("confidence")] for row in rows]
            )
        roles |= {own: kept.index(own) for own in (self._confidence, *DERIVED) if own in kept}
        columns = self._columns(sentence)
        for name in roles.keys() & columns.keys() & SPAN_COLUMNS.keys():
            old = [row[roles[name]] for row in table.tokens]
            if (new := self.span_cells(sentence, name, old)) == [cell or "_" for cell in old]:
                del columns[name]
            else:
                columns[name] = new
        if not self.count:
            self._kept = kept
            added = self._added(columns, roles)
            self._header = kept + [OURS * (name in kept) + name for name in added]
        elif kept != self._kept:
            raise self._other_columns(kept)
        for name in (own for own in COLUMNS if own not in roles and own not in self._header):
            if any(columns.get(name, ())) and columns[name] != columns["tag"]:
                raise CellError("below rows without it the column", name, "Name it in --columns")
        ours = [n if n in columns else n.removeprefix(OURS) for n in self._header[len(kept) :]]
        for index, row in enumerate(rows):
            for role in roles.keys() & columns.keys() - {"document", "sentence"}:
                if columns[role][index] or role not in (self._confidence, "lemma"):
                    row[roles[role]] = self._guarded(columns[role][index])
            row += [self._guarded(column[index]) for column in map(columns.__getitem__, ours)]
        return self._lines(rows)

    def _added(self, columns: dict[str, list[str]], roles: dict[str, int]) -> list[str]:
        """Our columns that the input lacks. Empty tag columns stay, as later rows may need them."""
        tagged = any(columns[self._confidence])
        wanted = self.options.columns or (COLUMNS if tagged else ())
        return [
            name
            for name, cells in columns.items()
            if name not in (*roles, "tag")
            and (any(cells) or name in wanted)
            and (tagged or name not in LABEL_COLUMNS or "tag" not in roles)
        ]

    def result(self, sheet: Sheet) -> Template:
        """With tabs between its columns."""
        parts: Template = []
        for name in self._results:
            own = name != "tagged" and sheet.each_word(sheet.tags(name), between=b" ")
            parts += [b"\t", own or line_of(sheet, self.options.separator)]
        return parts[1:]

    def record(self, record: Record) -> Iterator[bytes]:
        if not (self.count or self.options.columns):  # an earlier run's would be stale
            own = record.texts[0]
            self._results += [
                name for name in ALL_COLUMNS if record.is_result(own, f"{own.field}_{name}")
            ]
        results = [f"{own.field}_{name}" for own in record.texts for name in self._results]
        results += record.added
        others = [name not in results for name in record.names]
        names, values = list(compress(record.names, others)), list(compress(record.values, others))
        if not self.count:
            self._kept, self._header = names, [*names, *results]
        if names != self._kept:
            if set(names) - set(self._kept) or len(set(names)) < len(names):
                raise self._other_columns(names)
            values = list(map(dict(zip(names, values, strict=True)).get, self._kept))
        cells = ["" if value is None else self._passed_on(as_text(value)) for value in values]
        texts: list[list[str]] = []  # each as its lines
        for own in record.texts:
            columns: list[list[str]] = [[] for _ in self._results]
            for line in chain.from_iterable(self.results(own)):
                for column, cell in zip(columns, line.decode().split("\t"), strict=True):
                    column.append(cell)
            texts += columns
        texts += [[value or ""] for value in record.added.values()]
        yield from map(encoded, self._row(cells, texts))

    def _row(self, cells: list[str], texts: list[list[str]]) -> Iterator[str]:
        if max(map(len, texts)) <= _LINES_AT_ONCE:
            yield self._lines([[*cells, *(self._guarded("\n".join(lines)) for lines in texts)]])
            return
        # The csv module would hold several copies of a book, at four bytes a character.
        yield self._lines([cells]).removesuffix("\r\n")
        for first, *rest in (lines or [""] for lines in texts):
            yield f'{self._delimiter}"' + self._guarded(first).replace('"', '""')
            yield from ("\n" + line.replace('"', '""') for line in rest)
            yield '"'
        yield "\r\n"


writer = CsvWriter
