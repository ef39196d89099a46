"""Vertical text as the Corpus Workbench and Sketch Engine define it.

Unlike in `vertical`, every line is a token or a tag: there is no header, comment or quoting.
"""

from __future__ import annotations

import re
import warnings
from bisect import bisect_left
from collections.abc import Container, Iterator
from itertools import islice, starmap

import numpy as np

from wordclass.core.bio import Element
from wordclass.core.columns import COLUMNS, SPAN_COLUMNS
from wordclass.core.storage import predictor_of
from wordclass.core.strings import take
from wordclass.core.views import Sentence
from wordclass.formats.cells import CellError, one_line, spelt_tags
from wordclass.formats.corpora import Corpus
from wordclass.formats.layout import of_cwb
from wordclass.formats.notes import UNLABELLED, notes_of, opens_paragraph
from wordclass.formats.options import Reading
from wordclass.formats.rows import CHUNK, Dialect, grouped
from wordclass.formats.sheets import Sheet, at_places, headings
from wordclass.formats.spelling import attribute, escaped, unescaped
from wordclass.formats.streams import Input, excerpt
from wordclass.formats.structures import STRUCTURE, column_of, elements_of, in_cwb, tags_around
from wordclass.formats.table import COLUMN_ROLES, Layout, Mark, Row, Table, kept_table, mark_of
from wordclass.formats.templates import Template, either
from wordclass.formats.writer import Writer

_UNDEFINED = "__UNDEF__"  # what the Workbench has for a missing value
_LONGEST_LINE = 65_534  # bytes, for cwb-encode
_SENTENCE = re.compile(r"</?s[\s>]")
_META = re.compile(r"# meta::(.+?) = (.*)", re.DOTALL)


def _mark(line: str) -> Mark | None:
    return mark_of(line) if line.lstrip()[:1] in ("", "<") else None


def _cells(line: str, layout: Layout) -> list[str]:
    if "\t" in line.strip() or layout.width == 1:
        return [cell.strip(" ") for cell in line.rstrip(" \t").split("\t")]
    return line.split()


def _dialect(source: Input, layout: Layout) -> Dialect:
    in_sentence, places = False, set(layout.roles.values())

    def cell(place: int, text: str) -> str:
        text = text.strip(" ")
        if place not in places:
            return text
        return (
            UNLABELLED if text == _UNDEFINED and place != layout.roles["word"] else unescaped(text)
        )

    def row(number: int, line: str) -> Row:
        nonlocal in_sentence
        if mark := _mark(line):
            in_sentence = line.lstrip()[1] != "/" if _SENTENCE.match(mark.line) else in_sentence
            return mark if mark.line or not in_sentence else Mark(ends_sentence=False)
        cells = _cells(line, layout)
        if "\t" not in line and len(cells) != layout.width:
            problem = f"{excerpt(line)} does not have {layout.width} columns like the other lines"
            raise source.error(number, f"{problem}. Put tabs between its columns")
        return list(starmap(cell, enumerate(cells)))

    return Dialect(row, cell)


def read(source: Input, options: Reading) -> Iterator[Corpus]:
    lines, chunks = source.twice(CHUNK)
    top = list(islice(source.below_title(lines, lambda line: "\t" in line or _mark(line)), 200))
    layout = of_cwb(source, [line for line in top if not _mark(line[1])], options)
    if not any(_SENTENCE.match(line.lstrip()) for _, line in top):
        layout.last_tag = "SENT"
    return grouped(source, layout, (([], own) for own in chunks), _dialect(source, layout))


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
    return _fitted({key: one_line(value) for key, value in values.items()})


def _fitted(values: dict[str, str]) -> str:
    """The longest are cut, until the Workbench can read the line."""

    def spelt(most: int) -> str:
        return "".join(attribute(key, value[:most]) for key, value in values.items())

    def is_too_long(most: int) -> bool:
        return len(f"<text{spelt(most)}>\n".encode(errors="replace")) > _LONGEST_LINE

    if not is_too_long(most := _LONGEST_LINE):
        return spelt(most)
    most = bisect_left(range(_LONGEST_LINE), True, key=is_too_long) - 1
    if most < 1:
        raise CellError("the fields of", values["id"], "There are too many. Write jsonl instead")
    names = ", ".join(key for key, value in values.items() if len(value) > most)
    notice = f"cwb-encode takes lines of {_LONGEST_LINE:,} bytes, so long values of {names} are cut"
    warnings.warn(notice, stacklevel=1)
    return spelt(most)


def _marks_one_of(row: Row, columns: Container[str]) -> bool:
    found = isinstance(row, Mark) and STRUCTURE.fullmatch(row.line)
    return bool(found and column_of(found) in columns)


class CwbWriter(Writer):
    usual_columns = ("lemma",)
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
            cells = spelt_tags(tags, len(sentence))
        return escaped("\t".join(cells)).split("\t")

    def _opening(self, sentence: Sentence, is_marked: bool = False) -> str:
        """A sentence that `is_marked` has a <text> of its own."""
        notes = notes_of(sentence)
        if self.count and (notes.document, notes.origin) == (None, None):
            return ""
        closing, self._in_text = self.end(), not is_marked
        if is_marked:
            return closing
        name = self.document(notes) or sentence.document or "1"
        return f"{closing}<text{_attributes(name, notes.comments)}>\n"

    def kind(self, sentence: Sentence) -> bool | None:
        return None if kept_table(sentence, self.format) else True

    def template(self, sheet: Sheet) -> Template:
        openings, opens = {}, sheet.spacings.opens_paragraph.copy()
        for first, sentence, count in self.noted(sheet):
            openings[first] = self._opening(sentence)
            opens[first] = opens_paragraph(sentence)
            for at in (np.flatnonzero(opens[first : first + count]) + first).tolist():
                openings[at] = openings.get(at, "") + "</p>\n" * self._in_paragraph + "<p>\n"
                self._in_paragraph = True
        line = sheet.words(escaped)
        for name in self.options.columns or ("tag", *self.usual_columns):
            line += [b"\t", sheet.tags(name, escaped)] * (name not in SPAN_COLUMNS)
        glued, words = sheet.spacings.touches_next.copy(), sheet.own("word")
        (firsts, lasts), tokens = sheet.multiwords, []
        for first, last, form in zip(
            firsts.tolist(), lasts.tolist(), sheet.spacings.forms, strict=True
        ):
            if form != "".join(take(*words, first, last)):  # "de" and "le" do not make "du"
                glued[first : last - 1] = False
                tokens.append(Element(first, last, "mwt", attribute("form", one_line(form))))
        after = either(glued[sheet.bounds[1:] - 1], b"</s>\n<g/>\n", b"</s>\n")
        glued[sheet.bounds[1:] - 1] = False
        labels = {name: own.values() for name, own in sheet.span_columns.items()}
        if labels or tokens:
            tags = tags_around([*elements_of(labels, in_cwb), *tokens], "\n")
            opening, closing = (at_places(own, sheet.size) for own in tags)
            line = [*opening, *line, b"\n", *closing, either(glued, b"<g/>\n", b"")]
        else:
            line.append(either(glued, b"\n<g/>\n", b"\n"))
        return [*headings(sheet, openings), b"<s>\n", sheet.each_word(*line), after]

    def _as_read(self, sentence: Sentence, table: Table) -> list[str]:
        roles, width = self.roles(sentence, table.layout.roles), table.layout.width
        held = {*roles, self.asked or "xpos"} if "tag" in roles else {*roles}
        held |= {"tag"} if held & ({self.asked} if self.asked else {"upos", "xpos"}) else set()
        has_lemmas = sentence.lemmas and (predictor_of(sentence) or "lempos" not in roles)
        wanted = self.options.columns or ("tag", *["lemma"] * bool(has_lemmas))
        lacking = [role for role in wanted if role not in held and role not in SPAN_COLUMNS]
        roles |= {role: width + place for place, role in enumerate(lacking)}
        # A column that is added comes before any cells that only some rows have.
        rows = [
            [*row[:width], *[UNLABELLED] * (width + len(lacking) - len(row[:width])), *row[width:]]
            for row in table.tokens
        ]
        for role in filter(roles.__contains__, ("word", *COLUMN_ROLES)):
            is_shown = role not in COLUMNS or self.options.shows(role)
            old = [row[roles[role]] for row in rows]
            if role in SPAN_COLUMNS:
                old, is_shown = self.span_cells(sentence, role, old), False
            own = self._cells(sentence, role) if is_shown else list(map(escaped, old))
            for cells, cell in zip(rows, own, strict=True):
                cells[roles[role]] = cell
        asked = (name for name in SPAN_COLUMNS if self.options.asks_for(name) and name not in roles)
        spans = {name: labels for name in asked if (labels := self.column(sentence, name))}
        before, after = tags_around(elements_of(spans, in_cwb), "\n")
        tokens = (
            before[at] + "\t".join(row) + f"\n{after[at]}"[:-1] for at, row in enumerate(rows)
        )
        kept = [row for row in table.rows if not (spans and _marks_one_of(row, spans))]
        lines = [row.line if isinstance(row, Mark) else next(tokens) for row in kept]
        places = [place for place, row in enumerate(kept) if isinstance(row, list)]
        if table.layout.last_tag and not any(map(_SENTENCE.match, lines)):
            lines.insert(places[-1] + 1, "</s>")
            lines.insert(places[0], "<s>")
        return lines

    def sentence(self, sentence: Sentence) -> str:
        table = kept_table(sentence, self.format)
        assert table
        opening = self._opening(sentence, table.document is not None)
        return opening + "\n".join(self._as_read(sentence, table)) + "\n"


writer = CwbWriter
