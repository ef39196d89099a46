"""A token a row: what a line holds, and where sentences end. For `vertical`, `cwb` and `csv`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from itertools import takewhile

from wordclass.core.columns import COLUMNS, LABEL_COLUMNS
from wordclass.core.spans import Spacing
from wordclass.core.views import Sentence
from wordclass.formats.known_tags import KNOWN_TAGS
from wordclass.formats.notes import NO_VALUE, Notes, sentence_of
from wordclass.formats.options import Reading
from wordclass.formats.streams import LONGEST_LINE, LONGEST_SENTENCE, Input, excerpt
from wordclass.formats.words import blank_separated

TAG_ROLES = ("tag", *LABEL_COLUMNS)  # "tag" is the one tag of a file that does not say which
COLUMN_ROLES = ("tag", *COLUMNS)
_DOCUMENTS = ("doc", "text")
# Elements that no sentence crosses.
_BLOCKS = (*_DOCUMENTS, "s", "sentence", "p", "paragraph", "head", "div", "chapter", "corpus")
_AS_IN_XML = r"""[^<>"'\t]*+(?:(?:"[^"\t]*+"|'[^'\t]*+')[^<>"'\t]*+)*"""
_WITH_APOSTROPHES = r"""[^<>"\t]*+(?:"[^"\t]*+"[^<>"\t]*+)*"""
_MARKUP = re.compile(rf"<([/?!]?)([^\W\d][\w:.-]*+|--)(?:{_AS_IN_XML}|{_WITH_APOSTROPHES})>")
_ID = re.compile(r"""\sid=(?:"([^"]*)"|'([^']*)')""")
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

    def is_lost(self, count: int, format: str) -> bool:
        is_kept = format == self.layout.format or (format == "csv" and bool(self.layout.header))
        is_edited = is_kept and count != len(tokens := self.tokens)
        return is_edited and len(tokens[0]) > len(self.layout.roles)


def mark_of(line: str) -> Mark | None:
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


def has_tabs(line: str) -> bool:
    return "\t" in line.strip()


def may_be_comment(line: str) -> bool:
    return line.lstrip().startswith("#") and not has_tabs(line)


def between_tabs(line: str) -> list[str]:
    """A line's cells, without empty ones at its end."""
    cells = [cell.strip() for cell in line.rstrip().split("\t", LONGEST_SENTENCE)]
    if '"' in line:
        cells = [m[1].replace('""', '"') if (m := QUOTED.fullmatch(c)) else c for c in cells]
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


def _sentence(table: Table, options: Reading) -> Sentence:
    tokens, roles = table.tokens, table.layout.roles
    touches: list[bool] = []
    for row in table.rows:
        if isinstance(row, list):
            touches.append(False)
        elif row.document is not None:
            table.document = row.document
        elif row.line.startswith("#"):
            table.comments.append(row.line)
        elif row.is_glue and touches:
            touches[-1] = True
    if any(touches):
        table.spacing = Spacing(touches, [False] * len(tokens), False)
    columns = {role: [row[place] for row in tokens] for role, place in roles.items()}
    return sentence_of(columns["word"], columns, table, options.input_tags)


def grouped(
    source: Input, rows: Iterable[tuple[int, Row]], layout: Layout, options: Reading
) -> Iterator[Sentence]:
    """Rows as sentences. An empty cell in a column that numbers them means "as above"."""
    roles, width = layout.roles, max(layout.roles.values()) + 1
    numbering: list[str] = [role for role in ("document", "sentence") if role in roles]
    current: dict[str, str] = {}
    table = Table(layout=layout, rows=[])
    marks: list[Mark] = []  # since the last token
    ended, first, size = False, 0, 0
    for number, row in rows:
        first = first or number
        if isinstance(row, Mark):
            ended |= row.ends_sentence and bool(row.line or "sentence" not in roles)
            marks += [row] if row.line else []
            size += len(row.line)
        else:
            row += [""] * (width - len(row))
            if not row[roles["word"]]:
                problem = f"column {roles['word'] + 1} has no word in {excerpt(' '.join(row))}"
                raise source.error(number, f"{problem}. Mend the row, or give --word-column")
            if layout.may_be_texts and (doubt := whole_text(row[roles["word"]])):
                raise source.error(number, doubt)
            changes = {
                role: row[roles[role]]
                for role in numbering
                if row[roles[role]] not in ("", current.get(role))
                and (role == "document" or row[roles[role]] not in NO_VALUE)
            }
            if table.rows and (ended or changes):
                closers = list(takewhile(lambda m: m.line[:2] == "</" or m.is_glue, marks))
                table.rows += closers
                yield _sentence(table, options)
                table, marks = Table(layout=layout, rows=[]), marks[len(closers) :]
                first, size = number, 0
            if changes:
                current |= changes
                table.document = changes.get("document")
            table.rows += [*marks, row]
            marks, size = [], size + sum(map(len, row)) + len(row)
            ended = "tag" in roles and row[roles["tag"]] == layout.last_tag
        if len(table.rows) + len(marks) > LONGEST_SENTENCE or size > LONGEST_LINE:
            raise source.too_long(first)
    if table.rows:
        table.rows += marks
        yield _sentence(table, options)
