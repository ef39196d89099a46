"""A token a line: CoNLL-2000 and 2003, TreeTagger, Sketch Engine, and columns from spreadsheets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from html import escape

from wordclass.core.columns import COLUMNS, SPAN_COLUMNS
from wordclass.core.views import Sentence
from wordclass.formats import csv
from wordclass.formats.cells import CellError, blank_separated, one_line, spelt_tags
from wordclass.formats.corpora import Corpus
from wordclass.formats.layout import header_roles, of_vertical
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Reading
from wordclass.formats.rows import CHUNK, Dialect, grouped
from wordclass.formats.sheets import Sheet, headings
from wordclass.formats.streams import Input, excerpt
from wordclass.formats.table import (
    COLUMN_ROLES,
    QUOTED,
    TAG_ROLES,
    Layout,
    Mark,
    Row,
    Table,
    between_tabs,
    cells_of,
    kept_table,
    mark_of,
    unquoted,
)
from wordclass.formats.templates import Template, item_of
from wordclass.formats.writer import Writer

_OUR_HEADER = "word\ttag"


def _row(source: Input, layout: Layout, number: int, line: str) -> Row:
    if mark := mark_of(line):
        return mark
    if layout.is_comment(line):
        return Mark(line.strip(), ends_sentence=False)
    if "\t" in (line if layout.tabs else line.strip()):
        cells = between_tabs(line)
    else:
        cells = between_tabs(line.strip()) if layout.width == 1 else blank_separated(line)
        if len(cells) != layout.width:
            raise source.error(
                number,
                f"{excerpt(line)} does not have {layout.width} columns like the other lines. "
                "Put tabs between its columns, and write _ for a missing tag",
            )
    repeated = len(cells) > 1 and cells == layout.header  # where files were joined
    return Mark() if repeated else cells


def _cell(place: int, cell: str) -> str:
    return unquoted(cell.strip()) if '"' in cell else cell.strip()


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    lines, chunks = source.twice(CHUNK)
    layout, lines = of_vertical(source, lines, options)
    if layout.format == "csv":
        return csv.corpora(source, layout, lines)
    cell = _cell if layout.delimiter == "\t" else lambda _, cell: cell.strip()
    dialect = Dialect(partial(_row, source, layout), cell)
    return grouped(source, layout, (([], own) for own in chunks), dialect)


def _quoted(cell: str) -> str:
    """A cell that looks quoted is quoted, so that it is read back as it is."""
    is_quoted = cell[:1] == '"' and QUOTED.fullmatch(cell)
    return '"' + cell.replace('"', '""') + '"' if is_quoted else cell


class VerticalWriter(Writer):
    usual_columns = ()
    _in_document = False  # whether a <doc> that this writer added is open
    _columns: Sequence[str] = ()  # after the word, as the first sentences settle them

    def opening(self, origin: str | None, marked: bool = False) -> str:
        """The markup between files. A `marked` file has a <doc> of its own."""
        if origin is None:
            return ""
        closing, self._in_document = self.end(), not marked
        return closing if marked else f'{closing}<doc id="{escape(one_line(origin))}">\n'

    def end(self) -> str:
        return "</doc>\n" if self._in_document else ""

    def kind(self, sentence: Sentence) -> bool | None:
        return None if kept_table(sentence, self.format) else True

    def template(self, sheet: Sheet) -> Template:
        openings = {at: self.opening(notes_of(own).origin) for at, own, _ in self.noted(sheet)}
        line = sheet.words(_quoted)
        if not self._columns:
            spans = () if self.options.columns else [*sheet.span_columns]
            has_tag = not spans or not sheet.own("tag").missing().all()
            self._columns = self.options.columns or [*["tag"] * has_tag, *spans]
        for name in self._columns:
            line += [b"\t", sheet.tags(name, _quoted)]
        line.append(b"\n")
        if not sheet.first and header_roles(cells_of(item_of(line, 0).decode()), Reading()):
            openings[0] += _OUR_HEADER + "\n"  # or the first token would be taken for the header
            sheet.kind = _OUR_HEADER
        return [*headings(sheet, openings), sheet.each_word(*line), b"\n"]

    def finished(self, sheet: Sheet, body: bytes) -> bytes:
        """Refuses a token that a reader would pass over."""
        if b"-DOCSTART-" in body or _OUR_HEADER.encode() in body:
            lines, number = body.decode().split("\n"), sheet.first + 1
            if sheet.kind == _OUR_HEADER:
                lines.remove(_OUR_HEADER)
            for line in lines:
                number += not line
                if line == _OUR_HEADER or (line.startswith("-DOCSTART-") and mark_of(line)):
                    raise CellError("as a token the line", line).at(number, self.format)
        return body

    def _as_read(self, sentence: Sentence, table: Table) -> list[str]:
        layout = table.layout
        roles = self.roles(sentence, layout.roles)
        header = layout.header
        shown = self.tags(sentence)
        lacking = self._lacking(roles, any(shown))
        width = max(len(header), *map(len, table.tokens))
        roles |= {role: width + place for place, role in enumerate(lacking)}
        header = header and [*header, *(self.asked or r if r == "tag" else r for r in lacking)]
        rows = [row + [""] * (max(roles.values()) + 1 - len(row)) for row in table.tokens]
        for role in filter(roles.__contains__, ("word", *COLUMN_ROLES)):
            if role == "word":
                column = self.words(sentence)
            elif role in SPAN_COLUMNS:
                column = self.span_cells(sentence, role, [cells[roles[role]] for cells in rows])
            else:
                tags = shown if role == "tag" else getattr(sentence, COLUMNS[role])
                column = spelt_tags(tags, len(rows))
            for cells, cell in zip(rows, column, strict=True):
                if cell != "_" or role != "lemma" or role in lacking:
                    cells[roles[role]] = cell
        spaces_do = layout.delimiter == " " and all(c and " " not in c for r in rows for c in r)
        tokens = (" ".join(row) if spaces_do else "\t".join(map(_quoted, row)) for row in rows)
        lines = [layout.delimiter.join(header)] if header and not self.count else []
        for row in table.rows:
            lines.append(row.line if isinstance(row, Mark) else next(tokens))
            lines += [""] if isinstance(row, Mark) and row.line.startswith("-DOCSTART-") else []
        last = table.rows[-1]
        return lines if isinstance(last, Mark) and last.ends_sentence else [*lines, ""]

    def _lacking(self, roles: dict[str, int], is_tagged: bool) -> list[str]:
        """The columns that were asked for, and that the file does not have."""
        asked = "xpos" if self.asked == "penn" else self.asked
        if named := self.options.columns:
            held = {*roles, asked or "xpos"} if "tag" in roles else roles.keys()
            return [name for name in named if name not in held]
        has_place = roles.keys() & ({"tag", asked} if asked else set(TAG_ROLES))
        return ["tag"] if is_tagged and not has_place else []

    def sentence(self, sentence: Sentence) -> str:
        table = kept_table(sentence, self.format)
        assert table
        lines = self._as_read(sentence, table)
        return self.opening(table.origin, table.document is not None) + "\n".join(lines) + "\n"


writer = VerticalWriter
