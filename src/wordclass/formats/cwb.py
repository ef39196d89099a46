"""Vertical text as the Corpus Workbench and Sketch Engine define it.

Unlike in `vertical`, every line is a token or a tag: there is no header, comment or quoting.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, islice

from wordclass.core.columns import COLUMNS
from wordclass.core.spans import Spacing
from wordclass.core.storage import spacing_of
from wordclass.core.views import Sentence
from wordclass.formats.columns import COLUMN_ROLES, Layout, Mark, Row, Table, grouped, mark_of
from wordclass.formats.layout import of_cwb
from wordclass.formats.notes import UNLABELLED, annotate, notes_of, opens_paragraph
from wordclass.formats.options import Reading
from wordclass.formats.spelling import attribute, escaped, unescaped
from wordclass.formats.streams import Input, Line, excerpt
from wordclass.formats.writer import Writer, one_line

_UNDEFINED = "__UNDEF__"  # what the Workbench has for a missing value
_SENTENCE = re.compile(r"</?s[\s>]")
_PARAGRAPH = re.compile(r"<(p|head|text|doc)[\s>]")
_META = re.compile(r"# meta::(.+?) = (.*)", re.DOTALL)


def _mark(line: str) -> Mark | None:
    return mark_of(line) if line.lstrip()[:1] in ("", "<") else None


def _cells(line: str, layout: Layout) -> list[str]:
    if "\t" in line.strip() or layout.width == 1:
        return [cell.strip(" ") for cell in line.rstrip(" \t").split("\t")]
    return line.split()


def _rows(source: Input, layout: Layout, lines: Iterator[Line]) -> Iterator[tuple[int, Row]]:
    in_sentence = False
    for number, line in lines:
        if mark := _mark(line):
            in_sentence = line.lstrip()[1] != "/" if _SENTENCE.match(mark.line) else in_sentence
            if mark.line or not in_sentence:
                yield number, mark
            continue
        cells = _cells(line, layout)
        if "\t" not in line and len(cells) != layout.width:
            problem = f"{excerpt(line)} does not have {layout.width} columns like the other lines"
            raise source.error(number, f"{problem}. Put tabs between its columns")
        for role, place in layout.roles.items():
            if place < len(cells):
                is_missing = cells[place] == _UNDEFINED and role != "word"
                cells[place] = UNLABELLED if is_missing else unescaped(cells[place])
        yield number, cells


def read(source: Input, options: Reading) -> Iterator[Sentence]:
    lines = source.below_title(source.lines(), lambda line: "\t" in line or _mark(line))
    top = list(islice(lines, 200))
    layout = of_cwb(source, [line for line in top if not _mark(line[1])], options)
    if not any(_SENTENCE.match(line.lstrip()) for _, line in top):
        layout.last_tag = "SENT"
    for sentence in grouped(source, _rows(source, layout, chain(top, lines)), layout, options):
        table = annotate(sentence)
        assert isinstance(table, Table)
        opens = any(isinstance(row, Mark) and _PARAGRAPH.match(row.line) for row in table.rows)
        spacing = table.spacing or Spacing.apart(len(sentence))
        table.spacing = spacing._replace(opens_paragraph=opens)
        yield sentence


def _attributes(name: str, comments: list[str]) -> str:
    """A text's id, and its record's other fields, under the only names that the Workbench takes."""
    values = {"id": name}
    for place, found in enumerate(filter(None, map(_META.fullmatch, comments)), 1):
        key = re.sub(r"[^a-z0-9_]+", "_", found[1].lower())
        key = f"_{key}" if key[0].isdigit() else key
        if key == "id" and found[2].strip() in ("", "null", name):
            continue
        while key in values:
            key += f"_{place}"
        values[key] = found[2]
    return "".join(attribute(key, one_line(value)) for key, value in values.items())


class CwbWriter(Writer):
    _in_text = _in_paragraph = False  # whether one that this writer added is open

    def end(self) -> str:
        closing = "</p>\n" * self._in_paragraph + "</text>\n" * self._in_text
        self._in_text = self._in_paragraph = False
        return closing

    def _cells(self, sentence: Sentence, role: str) -> list[str]:
        if role == "word":
            cells = self.words(sentence)
        else:
            tags = self.tags(sentence) if role == "tag" else self.column(sentence, role)
            cells = self.spelt(tags, len(sentence))
        return escaped("\t".join(cells)).split("\t")

    def _afresh(self, sentence: Sentence) -> list[str]:
        roles = ("word", *(self.options.columns or ("tag", "lemma")))
        rows = list(map("\t".join, zip(*(self._cells(sentence, r) for r in roles), strict=True)))
        spacing = spacing_of(sentence) or Spacing.apart(len(rows))
        glued = spacing.touches_next.copy()
        for first in spacing.forms or ():  # "de" and "le" do not make "du"
            while first + 1 < len(rows) and spacing.continues_word[first + 1]:
                glued[first], first = False, first + 1
        lines = [f"{row}\n<g/>" if glue else row for row, glue in zip(rows, glued, strict=True)]
        return ["<s>", *lines[:-1], rows[-1], "</s>", *["<g/>"] * glued[-1]]

    def _as_read(self, sentence: Sentence, table: Table) -> list[str]:
        roles, width = self.roles(sentence, table.layout.roles), table.layout.width
        held = {*roles, self.asked or "xpos"} if "tag" in roles else {*roles}
        held |= {"tag"} if held & ({self.asked} if self.asked else {"upos", "xpos"}) else set()
        wanted = self.options.columns or ("tag", *["lemma"] * bool(sentence.lemmas))
        lacking = [role for role in wanted if role not in held]
        roles |= {role: width + place for place, role in enumerate(lacking)}
        # A column that is added comes before any cells that only some rows have.
        rows = [
            [*row[:width], *[UNLABELLED] * (width + len(lacking) - len(row[:width])), *row[width:]]
            for row in table.tokens
        ]
        for role in filter(roles.__contains__, ("word", *COLUMN_ROLES)):
            is_shown = role not in COLUMNS or self.shows(role)
            own = (
                self._cells(sentence, role) if is_shown else [escaped(r[roles[role]]) for r in rows]
            )
            for cells, cell in zip(rows, own, strict=True):
                cells[roles[role]] = cell
        tokens = map("\t".join, rows)
        lines = [row.line if isinstance(row, Mark) else next(tokens) for row in table.rows]
        places = [place for place, row in enumerate(table.rows) if isinstance(row, list)]
        if table.layout.last_tag and not any(map(_SENTENCE.match, lines)):
            lines.insert(places[-1] + 1, "</s>")
            lines.insert(places[0], "<s>")
        return lines

    def sentence(self, sentence: Sentence) -> str:
        notes, before = notes_of(sentence), ""
        table = notes if isinstance(notes, Table) and notes.layout.format == "cwb" else None
        table = table if table and len(table.tokens) == len(sentence) else None
        if not self.count or (notes.document, notes.origin) != (None, None):
            before = self.end()
            if not table or table.document is None:
                name = self.document(notes) or sentence.document or "1"
                before += f"<text{_attributes(name, notes.comments)}>\n"
                self._in_text = True
        if not table and opens_paragraph(sentence):
            before += "</p>\n" * self._in_paragraph + "<p>\n"
            self._in_paragraph = True
        lines = self._as_read(sentence, table) if table else self._afresh(sentence)
        return before + "\n".join(lines) + "\n"


writer = CwbWriter
