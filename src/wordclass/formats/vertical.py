"""A token a line: CoNLL-2000 and 2003, TreeTagger, Sketch Engine, and columns from spreadsheets."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from wordclass.core.batch import Batch
from wordclass.core.columns import COLUMNS, Coded
from wordclass.core.views import Sentence
from wordclass.formats import csv
from wordclass.formats.columns import (
    COLUMN_ROLES,
    QUOTED,
    TAG_ROLES,
    Layout,
    Mark,
    Row,
    Table,
    between_tabs,
    cells_of,
    grouped,
    mark_of,
)
from wordclass.formats.layout import header_roles, of_vertical
from wordclass.formats.notes import notes_of
from wordclass.formats.options import Reading
from wordclass.formats.streams import Input, excerpt
from wordclass.formats.words import blank_separated
from wordclass.formats.writer import Writer, one_line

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


def read(source: Input, options: Reading) -> Iterator[Sentence]:
    layout, lines = of_vertical(source, options)
    if layout.format == "csv":
        return csv.sentences(source, layout, lines, options)
    rows = ((number, _row(source, layout, number, line)) for number, line in lines)
    return grouped(source, rows, layout, options)


def _quoted(cell: str) -> str:
    """A cell that looks quoted is quoted, so that it is read back as it is."""
    is_quoted = cell[:1] == '"' and QUOTED.fullmatch(cell)
    return '"' + cell.replace('"', '""') + '"' if is_quoted else cell


class VerticalWriter(Writer):
    _in_document = False  # whether a <doc> that this writer added is open

    def opening(self, origin: str | None, marked: bool = False) -> str:
        """The markup between files. A `marked` file has a <doc> of its own."""
        if origin is None:
            return ""
        closing, self._in_document = self.end(), not marked
        return closing if marked else f'{closing}<doc id="{escape(one_line(origin))}">\n'

    def end(self) -> str:
        return "</doc>\n" if self._in_document else ""

    def _afresh(self, sentence: Sentence) -> list[str]:
        words = self.words(sentence)
        named = self.options.columns or ()
        columns = [self.spelt(self.column(sentence, name), len(words)) for name in named]
        rows = zip(words, *columns or [self.spelt_tags(sentence)], strict=True)
        lines = ["\t".join(map(_quoted, row)) for row in rows]
        if "-DOCSTART-" in "".join(words) and (mark := next(filter(mark_of, lines), None)):
            raise self.refusal("as a token the line", mark)
        if _OUR_HEADER in lines:  # it would be passed over, like the header of a joined file
            raise self.refusal("as a token the line", _OUR_HEADER)
        if not self.count and header_roles(cells_of(lines[0]), Reading()):
            lines.insert(0, _OUR_HEADER)  # or the first token would be taken for the header
        return [*lines, ""]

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
            else:
                tags = shown if role == "tag" else getattr(sentence, COLUMNS[role])
                column = self.spelt(tags, len(rows))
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
        notes = notes_of(sentence)
        self.tags(sentence)  # refuses a tag set that is out of reach
        table = notes if isinstance(notes, Table) and notes.layout.format == self.format else None
        if table and len(table.tokens) == len(sentence):
            lines = self._as_read(sentence, table)
        else:
            lines, table = self._afresh(sentence), None
        marked = table is not None and table.document is not None
        return self.opening(notes.origin, marked) + "\n".join(lines) + "\n"

    def native_cells(self, batch: Batch) -> list[tuple[str, Coded | None]]:
        columns = [self.coded(batch, name) for name in self.options.columns or ()]
        return [("\t", coded) for coded in columns or [self.coded_tags(batch)]]


writer = VerticalWriter
