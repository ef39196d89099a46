"""A token a row: what a line holds. For `vertical`, `cwb` and `csv`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from html import unescape
from typing import Any

from wordclass.core.batch import Multiword
from wordclass.core.columns import ALL_COLUMNS, LABEL_COLUMNS
from wordclass.core.spans import Spacing
from wordclass.core.strings import Memo
from wordclass.core.views import Sentence
from wordclass.formats.cells import blank_separated
from wordclass.formats.known_tags import KNOWN_TAGS
from wordclass.formats.notes import Notes, notes_of
from wordclass.formats.streams import LONGEST_SENTENCE, excerpt

TAG_ROLES = ("tag", *LABEL_COLUMNS)  # "tag" is the one tag of a file that does not say which
COLUMN_ROLES = ("tag", *ALL_COLUMNS)
_DOCUMENTS = ("doc", "text")
# Elements that no sentence crosses.
_BLOCKS = (*_DOCUMENTS, "s", "sentence", "p", "paragraph", "head", "div", "chapter", "corpus")
_AS_IN_XML = r"""[^<>"'\t]*+(?:(?:"[^"\t]*+"|'[^'\t]*+')[^<>"'\t]*+)*"""
_WITH_APOSTROPHES = r"""[^<>"\t]*+(?:"[^"\t]*+"[^<>"\t]*+)*"""
_MARKUP = re.compile(rf"<([/?!]?)([^\W\d][\w:.-]*+|--)(?:{_AS_IN_XML}|{_WITH_APOSTROPHES})>")
_PARAGRAPH = re.compile(r"<(p|head|text|doc)[\s>]")
_ID = re.compile(r"""\sid=(?:"([^"]*)"|'([^']*)')""")
_ATTRIBUTE = r"""\s([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
_MULTIWORD = r'<mwt form="([^"]*)">|</mwt>'  # around words that do not spell it
_DOCSTART = re.compile(r"-DOCSTART-(\s+(-X-|O|-DOCSTART-)(\s.*)?)?")
_KEY_AND_VALUE = re.compile(r"# [\w:.-]{2,}( id)? = ")
QUOTED = re.compile(r'"((?!"$)[^"]*+(?:""[^"]*+)*)"')  # as a spreadsheet saves a cell
# A spreadsheet runs a cell that starts so, unless an apostrophe stands first. Counting the
# apostrophes that were there already lets a reader take off exactly one.
FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass
class Layout:
    """What all the rows of one file share. Older pickles leave the later fields to the defaults."""

    format: str
    roles: dict[str, int]  # each role's column, from 0
    header: list[str] = field(default_factory=list)
    delimiter: str = "\t"
    last_tag: str | None = None  # ends a sentence, in a file that marks the end in no other way
    width: int = 0  # cells in a row, if known
    tabs: bool = False  # whether most lines of vertical text have them
    padded: bool = False  # whether a space may follow the delimiter of CSV
    looks: frozenset[str] = frozenset({"tag"})  # of the cells in the second column
    may_be_texts: bool = False  # whether only the name "text" says where the words are

    def is_comment(self, line: str) -> bool:
        """A "#" is a word if its line has columns like those of the others."""
        if not may_be_comment(line):
            return False
        cells = blank_separated(line)
        if self.width == 1 or (self.tabs and "\t" in line):
            return len(cells) > 1
        if len(cells) != self.width:
            return True
        return cells[1] not in KNOWN_TAGS if self.tabs else look_of(cells[1]) not in self.looks


@dataclass(slots=True)
class Mark:
    """A line that is not a token: blank, a comment or markup."""

    line: str = ""
    ends_sentence: bool = True
    document: str | None = None  # the one that it opens

    @property
    def is_glue(self) -> bool:
        return self.line.replace(" ", "") == "<g/>"


Row = list[str] | Mark


@dataclass(slots=True, kw_only=True)
class Table(Notes):
    layout: Layout
    rows: list[Row]  # its tokens, and the marks among and around them

    @property
    def tokens(self) -> list[list[str]]:
        return [row for row in self.rows if isinstance(row, list)]

    def attributes(self) -> dict[str, Any]:
        """Those of its <text> or <doc>, or else its first row's other cells."""
        cells = enumerate(zip(self.layout.header, self.tokens[0], strict=False))
        found = {name: cell for at, (name, cell) in cells if at not in self.layout.roles.values()}
        for row in self.rows:
            if isinstance(row, Mark) and row.document is not None:
                pairs = re.findall(_ATTRIBUTE, row.line)
                found |= {name: unescape("".join(value)) for name, *value in pairs}
        return Notes.attributes(self) | found

    def is_lost(self, count: int, format: str) -> bool:
        is_kept = format == self.layout.format or (format == "csv" and bool(self.layout.header))
        is_edited = is_kept and count != len(tokens := self.tokens)
        return is_edited and len(tokens[0]) > len(self.layout.roles)


def kept_table(sentence: Sentence, format: str | None = None) -> Table | None:
    """Its rows, if they still fit it and are of that format."""
    if not isinstance(table := notes_of(sentence), Table) or len(table.tokens) != len(sentence):
        return None
    return table if format in (None, table.layout.format) else None


def _mark_of(line: str) -> Mark | None:
    """What a line is, if its look alone shows that it is not a token."""
    line = line.strip()
    if not line:
        return Mark()
    if line[0] not in "<-#":
        return None
    if markup := _MARKUP.fullmatch(line):
        element = markup[2].lower()
        if element in _DOCUMENTS and not markup[1]:
            name = _ID.search(line)
            return Mark(line, document=unescape(name[1] or name[2] or "") if name else "")
        return Mark(line, ends_sentence=element in _BLOCKS)
    if _DOCSTART.fullmatch(line):
        return Mark(line, document="")
    if "\t" not in line and _KEY_AND_VALUE.match(line):
        return Mark(line, ends_sentence=False)
    return None


mark_of: Callable[[str], Mark | None] = Memo(_mark_of, 2000).__getitem__


def has_tabs(line: str) -> bool:
    return "\t" in line.strip()


def may_be_comment(line: str) -> bool:
    return line.lstrip().startswith("#") and not has_tabs(line)


def unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := QUOTED.fullmatch(cell)) else cell


def between_tabs(line: str) -> list[str]:
    """A line's cells, without empty ones at its end."""
    cells = [cell.strip() for cell in line.rstrip().split("\t", LONGEST_SENTENCE)]
    if '"' in line:
        cells = list(map(unquoted, cells))
    return cells


def cells_of(line: str, tabs: bool = False) -> list[str]:
    """In a file with `tabs`, even one at a line's end shows that its spaces part no columns."""
    tabbed = "\t" in (line if tabs else line.strip())
    return between_tabs(line) if tabbed else blank_separated(line)


def look_of(cell: str) -> str:
    return "number" if cell[:1].isdigit() else "tag" if cell == cell.upper() else "word"


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def whole_text(word: str) -> str | None:
    """Why a cell of the column "text" is no word, and the mend."""
    if len(word.split()) <= 3:
        return None
    return f"{excerpt(word)} seems to be a whole text. Give --field text, or --word-column text"


def multiwords_in(marks: Iterable[tuple[int, Mark]]) -> list[Multiword]:
    """Each mark comes after the number of the word that follows it."""
    found, first, form = [], 0, ""
    for place, mark in marks:
        if tag := "mwt" in mark.line and re.fullmatch(_MULTIWORD, mark.line):
            found += [Multiword(first, place, form)] if form and place > first + 1 else []
            first, form = place, unescape(tag[1] or "")
    return found


def table_of(layout: Layout, rows: Iterable[Row], document: str | None) -> Table:
    table, width = Table(layout=layout, rows=[], document=document), max(layout.roles.values()) + 1
    touches: list[bool] = []
    marks: list[tuple[int, Mark]] = []
    opens = False
    for row in rows:
        if isinstance(row, list):
            touches.append(False)
            table.rows.append(row + [""] * (width - len(row)))
        elif row.line:
            table.rows.append(row)
            marks.append((len(touches), row))
            table.comments += [row.line] * row.line.startswith("#")
            opens |= layout.format == "cwb" and bool(_PARAGRAPH.match(row.line))
            if row.is_glue and touches:
                touches[-1] = True
    continues, forms = [False] * len(touches), {}
    for first, last, form in multiwords_in(marks):
        forms[first] = form
        continues[first + 1 : last] = touches[first : last - 1] = [True] * (last - first - 1)
    if any(touches) or layout.format == "cwb":
        table.spacing = Spacing(touches, continues, opens, forms or None)
    return table
