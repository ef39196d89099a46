"""The one place that works out a table's layout, from its first lines. Readers only follow it."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, dropwhile, islice, takewhile, tee

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.formats import streams, table
from wordclass.formats.cells import blank_separated
from wordclass.formats.known_tags import KNOWN_TAGS, are_known
from wordclass.formats.options import Reading
from wordclass.formats.roles import (
    Roles,
    chosen_columns,
    find,
    guessed_roles,
    may_be_texts,
    named_roles,
    unnamed_roles,
    with_tags_told_apart,
)
from wordclass.formats.streams import (
    LONGEST_LINE,
    LONGEST_TITLE,
    Input,
    Line,
    ended,
    excerpt,
    previewed,
)
from wordclass.formats.table import (
    COLUMN_ROLES,
    Layout,
    cells_of,
    has_tabs,
    mark_of,
    may_be_comment,
)

_LABELS = ("label", "labels")
_PREVIEW_LINES = 200
_JOINED_CELLS = re.compile(r"(?=\S+?[,;]\S)(?!\d[\d,.]*$)\S+")
_LIKE_A_NAME = re.compile(r"[A-Z]?[a-z]{3,}")
_WORD_AND_STOP = re.compile(r"\w{2,}[.,!?]")
_LINE_END = re.compile(r"\r\n?|\n")
_LONGEST_HEADER = 500_000  # characters
_DELIMITERS = ",;\t|"
_EXCELS_HINT = re.compile(r'"?sep=(.)"?')
_OPEN_CELL = re.compile(r'(?:^|[,;\t|]) ?"[^"]*+(?:""[^"]*+)*$')
_NO_WORDS = (
    "a column of words. Add one such as word,tag, or give --word-column and --tag-column; for a "
    "column of raw text, give --field"
)


def header_roles(cells: list[str], options: Reading) -> dict[str, int] | None:
    """A single name is not enough, since "word" can be a word."""
    roles = named_roles(cells, options)
    named = isinstance(options.word_column, str)
    is_labelled = "word" in (roles or ()) and cells[-1].lower() in _LABELS
    return roles if roles and (named or is_labelled or roles.keys() & set(COLUMN_ROLES)) else None


def _has_capital_tag(line: str) -> bool:
    return has_tabs(line) and any(c.isupper() or c in KNOWN_TAGS for c in cells_of(line))


def _counts_words(cells: list[str]) -> bool:
    """Whether they count from 1 in each sentence, as Korp's `ref` does."""
    number = 0
    for cell in cells:
        number = 1 if cell == "1" else number + 1
        if cell != str(number):
            return False
    return "3" in cells


def _doubt(rows: list[list[str]]) -> str | None:
    """Why the first two columns are plainly not a word and its tag, and the mend."""
    if any(len(row) > 2 for row in rows):
        if [row[0] for row in rows[:3]] in (["0", "1", "2"], ["1", "2", "3"]):
            return "column 1 seems to number the words. Give --word-column and --tag-column"
        if _counts_words([row[1] for row in rows]):
            return "column 2 seems to number the words. Give --tag-column"
    texts = sum(any(len(cell.split()) > 3 for cell in row[:2]) for row in rows)
    if texts > len(rows) / 2 and all(map(str.isidentifier, rows[0])):
        return "the rows seem to hold whole texts. Give their column's name to --field"
    return None


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether lines that only spaces part are running text, whose second word is no tag."""
    if len(set(map(tuple, rows))) >= 10 and len(set(map(len, rows))) == 1:
        return False  # too regular, whatever the tags look like
    rows = [row for row in rows if row[1:]]
    tags = [row[1] for row in rows if row[1] not in ("in", "to", "I", "A")]
    if 2 * sum(tag.isupper() or tag.upper() in KNOWN_TAGS for tag in tags) >= len(rows):
        return False
    # Two columns may well be a word and a tag in lower case, as the Brown corpus has them.
    wordy = [row for row in rows if row[2:] or _WORD_AND_STOP.fullmatch(row[1])]
    words = sum(table.look_of(cell) == "word" for row in wordy for cell in row[1:])
    return 2 * words > sum(len(row) - 1 for row in rows)


def _is_title(line: str, layout: Layout, stands_apart: bool) -> bool:
    cells = cells_of(line, layout.tabs)
    if has_tabs(line):
        return False
    if layout.tabs and "\t" in line:  # a spreadsheet's title, or else a word with no tag
        return " " in cells[0] or stands_apart
    return len(cells) != layout.width or (layout.tabs and not cells[1].isupper())


def _find_start(
    source: Input, lines: list[Line], titles: int, layout: Layout, options: Reading
) -> int:
    """How many lines are a title and a header, given how many look like `titles`."""
    # A title may have cells too, and then only the tags under it show where the data starts.
    tagged = next((at for at, (_, line) in enumerate(lines) if _has_capital_tag(line)), 0)
    for place, (_, line) in enumerate(lines[: max(titles + 2, tagged) + 1]):
        if roles := header_roles(cells := cells_of(line), options):
            layout.roles, layout.header, titles = roles, cells, place
            layout.width = layout.width if layout.tabs else len(cells)
            layout.may_be_texts = may_be_texts(roles, cells, options)
            break
        if has_tabs(line) and place >= tagged:
            break
    source.skip_title(lines[: titles + 1])
    return titles + bool(layout.header)


def _tell_tags_apart(layout: Layout, rows: Iterable[list[str]], options: Reading) -> None:
    """`rows` are read only if the header leaves a doubt."""
    if not layout.header:
        return
    sample = cache(lambda: list(rows))
    layout.roles = with_tags_told_apart(
        layout.roles, layout.header, options, lambda at: [r[at] for r in sample() if r[at:]]
    )
    is_labelled = layout.format == "vertical" and layout.header[-1].lower() in _LABELS
    if is_labelled and not layout.roles.keys() & set(COLUMN_ROLES):
        layout.roles.setdefault("tag", len(layout.header) - 1)


def _settle_columns(source: Input, data: list[Line], layout: Layout, options: Reading) -> None:
    """Finds the columns that no header names, and stops where they cannot be the right ones."""
    number, line = data[0]
    rows = [cells_of(line, layout.tabs) for _, line in data]
    chosen = [options.word_column, options.tag_column]
    width = max(map(len, [layout.header, *rows]))
    if (last := max(layout.roles.values())) >= width:
        raise source.error(number, f"the file has no column {last + 1}. Choose among its own")
    if layout.header:
        return
    if names := [repr(column) for column in chosen if isinstance(column, str)]:
        raise source.error(number, f"no header here names {' and '.join(names)}")
    layout.roles = guessed_roles(rows, layout.width, options)
    if layout.roles.keys() & SPAN_COLUMNS:
        return
    if (tag := layout.roles.get("tag", 1)) != 1 and are_known([r[tag] for r in rows if r[tag:]]):
        return
    if chosen == [None, None] and layout.delimiter == " " and _is_prose(rows):
        raise source.error(
            number,
            f"{excerpt(line)} seems to be prose, not a word and its tag. Read it with --from text "
            "or --from xml; if these are columns, give --tag-column",
        )
    if chosen != [None, None] or len(rows) < 3 or min(map(len, rows)) < 2:
        return
    if doubt := _doubt(rows):
        raise source.error(number, doubt)
    tags = "".join(row[1] for row in rows[1:])
    if _LIKE_A_NAME.fullmatch(rows[0][1]) and tags.isupper():
        raise source.error(
            number,
            f"{excerpt(line)} may be a title or a header. If so, delete it or give its names "
            "to --word-column and --tag-column; if it is a word, give --tag-column 2",
        )


def _is_csv(preview: list[Line]) -> bool:
    """Whether a spreadsheet saved these columns with commas or semicolons between them."""
    lines = [line.strip() for _, line in preview if line.strip() and not may_be_comment(line)]
    joined = sum(bool(_JOINED_CELLS.fullmatch(line)) for line in lines)
    titles = len(list(takewhile(lambda line: blank_separated(line)[1:], lines[:LONGEST_TITLE])))
    return joined > max(1, 0.6 * (len(lines) - titles)) and not any("\t" in line for line in lines)


def _by_majority(lines: list[str], options: Reading) -> Layout:
    """What may be a comment has no say, unless a hashtag is all there is."""
    sure = [line for line in lines if not may_be_comment(line)]
    sure = sure or [line for line in lines if " " not in line.strip()]
    tabbed = list(filter(has_tabs, sure))
    spaced = [line for line in sure if "\t" not in line and " " in line.strip()]
    tabs = len(tabbed) >= max(len(spaced) - 2, 1)
    # Reversed, so that a title loses a tie with the data under it.
    widths = Counter(len(cells_of(line)) for line in reversed(tabbed if tabs else sure))
    width = max(widths, key=widths.__getitem__, default=2)
    roles, delimiter = unnamed_roles(width, options), "\t" if tabbed or width == 1 else " "
    return Layout("vertical", roles, delimiter=delimiter, width=width, tabs=tabs)


def of_vertical(
    source: Input, lines: Iterator[Line], options: Reading
) -> tuple[Layout, Iterator[Line]]:
    """The layout. If that turns out to be CSV's, the lines are those under its header."""
    tokens = count(1)
    preview, lines = previewed(
        lines,
        streams.LONGEST_SENTENCE,
        until=lambda line: not line.startswith(("#", "<")) and next(tokens) == _PREVIEW_LINES,
    )
    if _is_csv(preview):
        return of_csv(source, lines, options)
    top = [(number, line) for number, line in preview if not mark_of(line)]
    layout = _by_majority([line for _, line in top], options)
    top = [(number, line) for number, line in top if not layout.is_comment(line)]
    blank = {number for number, line in preview if not line.strip()}
    alone = sum(len(cells_of(line, layout.tabs)) == 1 for _, line in top) == 1
    head = top[: LONGEST_TITLE + 1]
    titles = takewhile(lambda at: _is_title(at[1], layout, alone or at[0] + 1 in blank), head[:-1])
    start = _find_start(source, head, len(list(titles)), layout, options)
    if data := top[start:]:
        _settle_columns(source, data, layout, options)
        _tell_tags_apart(layout, (cells_of(line, layout.tabs) for _, line in data), options)
        layout.looks |= {table.look_of(cell) for _, line in data for cell in cells_of(line)[1:2]}
        inner = (mark_of(line) for number, line in preview if data[0][0] < number < data[-1][0])
        if not any(mark and mark.ends_sentence for mark in inner):
            layout.last_tag = "SENT"  # TreeTagger's
    source.passed_over |= {number for number, _ in top[:start]}
    return layout, iter(())


def of_cwb(source: Input, data: list[Line], options: Reading) -> Layout:
    """From its first tokens. The third column is by custom the lemma's, but need not be."""
    tabs = any(has_tabs(line) for _, line in data)
    rows = [line.strip().split("\t" if tabs else None) for _, line in data]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    layout = Layout("cwb", unnamed_roles(width, options), width=width, tabs=tabs)
    layout.delimiter = "\t" if tabs or width == 1 else " "
    if rows:
        _settle_columns(source, data, layout, options)
    if layout.roles == {"word": 0, "tag": 1} and width > 2:
        cells = [(row[0], row[2]) for row in rows if row[2:] and row[0][:1].isalpha()]
        if any(word == cell for word, cell in cells) or {cell for _, cell in cells} <= {"_"}:
            layout.roles["lemma"] = 2
    return layout


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(
        csv.reader(io.StringIO(line + "\n", newline=""), delimiter=delimiter, skipinitialspace=True)
    )
    return [table.unguarded(cell.strip()) for cell in cells]


def _headings_joined(lines: Iterator[Line]) -> Iterator[Line]:
    """The lines, but as one where a quoted cell runs on, as a survey's question may."""
    for number, line in lines:
        parts = [line]
        if line.count('"') % 2 and _OPEN_CELL.search(line):
            for _, more in islice(lines, LONGEST_TITLE):
                parts.append(more)
                if more.count('"') % 2:
                    break
        yield number, "".join(map(ended, parts)).rstrip("\r\n")


def of_csv(
    source: Input, lines: Iterator[Line], options: Reading, retitled: bool = False
) -> tuple[Layout, Iterator[Line]]:
    """The layout, and the lines under the header. In records, the text has the role of the word."""
    delimiters, field = _DELIMITERS, next(iter(options.fields), None)

    def roles_in(cells: list[str]) -> Roles | None:
        if field is None:
            return named_roles(cells, options)
        return None if (place := find(field, cells)) is None else {"word": place}

    def widest(line: str, symbols: str = _DELIMITERS) -> tuple[str, list[str]]:
        line = line if len(line) <= _LONGEST_HEADER else ""
        return max(((s, _split(line, s)) for s in symbols), key=lambda split: len(split[1]))

    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    top, lines = tee(dropwhile(lambda line: not line[1].strip(), lines))
    preview, _ = previewed(
        _headings_joined(top), LONGEST_TITLE + 1, until=lambda line: roles_in(widest(line)[1])
    )
    del top, _  # or all the lines would be kept for them
    if preview and (hint := _EXCELS_HINT.fullmatch(preview[0][1].strip(" "))):
        delimiters, preview, lines = hint[1], preview[1:], islice(lines, 1, None)
    number, line = preview[-1] if preview else (0, "")
    delimiter, header = widest(line, delimiters)
    if roles := roles_in(header):
        source.skip_title([title for title in preview if any(_split(title[1], delimiter))])
        last = number + len(_LINE_END.findall(line))
        lines = dropwhile(lambda line: line[0] <= last, lines)
        if field is not None and len(header) == 1 and not retitled:
            under, lines = previewed(lines, 1)
            if under and (cells := widest(under[0][1])[1])[1:] and roles_in(cells):
                source.skip_title([(number, line), *under])
                return of_csv(source, lines, options, retitled=True)
            delimiter = "\t"  # commas are left unquoted where a spreadsheet parts at semicolons
        padded = f"{delimiter} " in line
        layout = Layout("csv", roles, header, delimiter, width=len(header), padded=padded)
        layout.may_be_texts = may_be_texts(roles, header, options)
        ahead, lines = tee(lines)
        rows = (_split(line, delimiter) for _, line in islice(ahead, _PREVIEW_LINES))
        _tell_tags_apart(layout, rows, options)
        if field is None and layout.may_be_texts and not layout.roles.keys() & set(COLUMN_ROLES):
            raise source.error(number, f"the header {excerpt(line)} does not name {_NO_WORDS}")
        return layout, lines
    numbered = {type(column) for column in chosen_columns(options).values()} == {int}
    if preview and (field is not None or not numbered):
        lack = _NO_WORDS if field is None else f"a column {field!r}. Check --field"
        problem = f"the file starts {excerpt(preview[0][1])}, and no header names {lack}"
        raise source.error(preview[0][0], problem)
    delimiter = max(delimiters, key=lambda symbol: sum(symbol in line for _, line in preview))
    roles = unnamed_roles(len(_split(preview[0][1], delimiter)) if preview else 1, options)
    return Layout("csv", roles, delimiter=delimiter, padded=True), lines
