"""Markdown as prose: CommonMark, with GitHub's tables. Code blocks and addresses are left out."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wordclass.errors import InputError
from wordclass.formats.drawing import Prose
from wordclass.formats.html import Page
from wordclass.formats.streams import Input

LONGEST = 20_000_000  # characters; a link may be defined anywhere, so all is held at once
DEEPEST = 100  # levels, of which a list takes two

_FRONT_MATTER = re.compile(
    r"(?s)\s*+(?:---[ \t]*\n(?=(?>(?:[ \t]*(?:#[^\n]*)?\n)*)[^\n:]{1,80}:\s).*?\n(?:---|\.\.\.)"
    r"|\+\+\+[ \t]*\n.*?\n\+\+\+)[ \t]*(?=\n|\Z)"
)
# Footnotes' marks, boxes to tick and kinds of alert, which GitHub does not show as words.
_MARKS = re.compile(r"(\[\^[^\[\]\s]{1,100}\]:?|^\[[ xX]\] |^\[![A-Za-z]+\])")
_BREAK = re.compile(r"<br\b", re.IGNORECASE)


def _note_place(state: StateInline, silent: bool) -> bool:
    """A rule that never matches. It notes where tokens start, as the library does for blocks."""
    if not silent and state.tokens is state.env["tokens"]:
        state.env["places"][len(state.tokens) + bool(state.pending)] = state.pos
    return False


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"])
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    parser.inline.ruler.before("text", "place", _note_place)
    parser.core.ruler.disable(["inline", "text_join"])
    return parser.disable("fragments_join")


class _Block:
    """A block's text, which has lost what opens its lines, and where each line stood."""

    def __init__(self, text: str, starts: list[int], line: int, prose: Prose) -> None:
        self._text, self._starts, self._line, self._prose = text, starts, line, prose
        self._edges = [0, *accumulate(len(own) + 1 for own in text.split("\n"))]

    def _place(self, at: int) -> tuple[int, int]:
        """In the file: its offset, and its line."""
        row = min(bisect_right(self._edges, at), len(self._starts)) - 1
        return self._starts[row] + at - self._edges[row], self._line + row

    def _plain(self, text: str, at: int) -> None:
        for number, part in enumerate(_MARKS.split(text)):
            if part and not number % 2:
                self._prose.text(part, *self._place(at))
            at += len(part)

    def _code(self, token: Token, at: int, in_table: bool) -> int:
        first = at + len(token.markup)
        closing = re.compile(rf"(?<!`){token.markup}(?!`)").search(self._text, first)
        assert closing
        inside = self._text[first : closing.start()]
        if code := " ".join((inside.replace("\\|", "|") if in_table else inside).split()):
            start, line = self._place(closing.start() - len(inside.lstrip()))
            self._prose.word(code, start, self._place(first + len(inside.rstrip()))[0], line)
        return closing.end()

    def draw(self, references: dict[str, Any], in_table: bool) -> None:
        prose, done, is_address = self._prose, 0, False
        tokens: list[Token] = []
        places: dict[int, int] = {}
        noting = references | {"tokens": tokens, "places": places}
        for number, token in enumerate(
            _parser().inline.parse(self._text, _parser(), noting, tokens)
        ):
            at, kind = max(done, places.get(number, 0)), token.type
            if token.markup == "autolink":
                is_address = kind == "link_open"
            elif is_address:
                continue
            elif kind == "text" and token.content:
                self._plain(token.content, at := max(self._text.find(token.content, at), at))
                done = at + len(token.content)
            elif kind == "text_special":
                start, line = self._place(at)
                prose.character(token.content, start, start + len(token.markup), line)
            elif kind == "code_inline":
                done = self._code(token, at, in_table)
            elif kind == "softbreak":
                prose.space("\n")
            elif kind == "hardbreak" or (kind == "html_inline" and _BREAK.match(token.content)):
                prose.end_line()

    def draw_html(self) -> None:
        page = Page(self._prose)
        for row, text in enumerate(self._text.split("\n")):
            page.at, page.line = self._starts[row] - len(page.rest), self._line + row
            page.line -= page.rest.count("\n")
            page.feed(f"{text}\n", is_last=row + 1 == len(self._starts), ends_line=True)


def _blocks(source: str, prose: Prose) -> Iterator[None]:
    """Pauses after each."""
    if len(source) > LONGEST:
        raise InputError(f"the Markdown passes the limit of {LONGEST:,} characters. Divide it")
    starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", source))]
    source = re.sub(r"\r\n?", "\n", source).replace("\0", "\ufffd")
    if matter := _FRONT_MATTER.match(source):
        source = "\n" * matter[0].count("\n") + source[matter.end() :]
    lines, references = source.split("\n"), dict[str, Any]()
    row, column, in_table = 0, 0, False
    for token in _parser().parse(source, references):
        if token.map and token.map[0] != row:
            row, column = token.map[0], 0
        if token.level >= DEEPEST - 1:
            raise InputError(f"line {row + 1}: the blocks nest more than {DEEPEST} deep")
        if token.type in ("inline", "html_block") and token.content.strip():
            own = [line.lstrip(" \t") for line in token.content.rstrip("\n").split("\n")]
            if in_table:
                own = [own[0].replace("|", "\\|")]
                columns = [max(lines[row].find(own[0], column), column)]
                column = columns[0] + len(own[0])
            else:
                columns = [max(lines[at].rfind(text), 0) for at, text in enumerate(own, row)]
            places = [starts[at] + place for at, place in enumerate(columns, row)]
            block = _Block("\n".join(own), places, row + 1, prose)
            block.draw(references, in_table) if token.type == "inline" else block.draw_html()
            prose.end_paragraph()
            yield
        in_table = token.type in ("th_open", "td_open")


def draw(source: str, prose: Prose) -> None:
    """A record's field."""
    for _ in _blocks(source, prose):
        pass


def pieces(source: Input, prose: Prose) -> Iterator[str]:
    held, size = [], 0
    for piece in source.pieces():
        held.append(piece)
        if (size := size + len(piece)) > LONGEST:
            break
    return (prose.taken() for _ in _blocks("".join(held), prose))
