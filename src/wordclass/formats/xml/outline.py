"""Tokens as events, held back until the elements' roles can be settled."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from html import escape
from html.entities import html5
from typing import Any

from wordclass.formats.spelling import character_of
from wordclass.formats.streams import Input
from wordclass.formats.xml.elements import LOOKAHEAD, NOT_PROSE, Element
from wordclass.formats.xml.lexing import Lexer

DEEPEST = 10_000  # elements, one inside the other

# An event is a kind, a token as it is to be written, and for some kinds a value.
TEXT, OPEN, CLOSE, REFERENCE, OTHER = range(5)
Event = tuple[int, str, Any]  # OPEN has its Element, and REFERENCE its character

_AS_REFERENCES = str.maketrans({"]": "\0&#93;\0"} | {c: f"\0{escape(c)}\0" for c in "&<>"})


class _Outline:
    """No tag can go inside a CDATA section or an entity, so those in prose become plain text."""

    def __init__(self, lexer: Lexer) -> None:
        self.lexer = lexer
        self.events: list[Event] = []
        self.at = 0  # characters so far
        self.open = [Element("", 0, None)]
        self.verbatim = 0  # the depth of the open element that is not prose, if there is one
        self.in_cdata, self.cdata_at = False, 0

    def take(self, tokens: list[str], within: int | None = None) -> None:
        """`within` is the number of the reference that the tokens stand for."""
        add, stack = self.events.append, self.open
        for number, token in enumerate(tokens):
            first = token[0]
            if self.in_cdata or token == "<![CDATA[":
                self._cdata(token)
                continue
            if first == "&":
                self._reference(token, number, within)
                continue
            if first != "<" and within is not None:
                self._text(token)
                continue
            if first != "<":
                add((TEXT, token, None))
                if stack[-1].text_at > self.at and not token.isspace():
                    stack[-1].text_at = self.at
            elif token[1] == "/":
                add((CLOSE, token, None))
                stack.pop()
                if self.verbatim > len(stack):
                    self.verbatim = 0
            elif token[1] in "!?":
                add((OTHER, token, None))
            else:
                add((OPEN, token, element := Element(token, self.at, stack[-1])))
                if token[-2] == "/":
                    add((CLOSE, "", None))
                elif len(stack) > DEEPEST:
                    problem = f"the elements nest more than {DEEPEST:,} deep. Flatten them"
                    raise self.lexer.error(number if within is None else within, problem)
                else:
                    stack.append(element)
                    if element.name in NOT_PROSE and not self.verbatim:
                        self.verbatim = len(stack)
            self.at += len(token)

    def add(self, kind: int, token: str, text: str = "") -> None:
        self.events.append((kind, token, text))
        if text.strip():
            self.open[-1].text_at = min(self.open[-1].text_at, self.at)
        self.at += len(token)

    def _cdata(self, token: str) -> None:
        is_edge = not self.in_cdata or token == "]]>"
        self.in_cdata = token != "]]>"
        if self.verbatim:
            self.add(OTHER, token)
        elif not is_edge:
            self._text(token)
        elif not self.in_cdata and self.at == self.cdata_at:
            self.add(OTHER, "<![CDATA[]]>")
        elif self.in_cdata:
            self.cdata_at = self.at

    def _text(self, text: str) -> None:
        """Escaped so that it cannot make a "]]>" with the text around it."""
        for part in filter(None, text.translate(_AS_REFERENCES).split("\0")):
            if part[0] == "&":
                self.add(REFERENCE, part, character_of(part) or "")
            else:
                self.add(TEXT, part, part)

    def _reference(self, token: str, number: int, within: int | None) -> None:
        if character := character_of(token):
            return self.add(REFERENCE, token, character)
        tokens = self.lexer.expansion(token, number) if within is None else [token]
        if self.verbatim or not tokens:
            self.add(OTHER, token)
        elif tokens == [token]:  # the DTDs that declare such names agree with HTML's
            known = html5.get(token[1:], "")
            self.add(*((REFERENCE, token, known) if len(known) == 1 else (OTHER, token, "")))
        elif len(tokens) == 1 and (character := _one_character(tokens[0])):
            self.add(REFERENCE, token, character)
        else:
            self.take(tokens, number)
        return None


def _one_character(token: str) -> str | None:
    return token if len(token) == 1 else character_of(token) if token[0] == "&" else None


def events_in(source: Input) -> Iterator[list[Event]]:
    lexer = Lexer(source)
    outline = _Outline(lexer)
    waiting: deque[tuple[list[Event], int]] = deque()  # each with the place where it ends
    for block in lexer.blocks():
        if not outline.at:
            outline.add(OTHER, lexer.prolog)
        outline.take(block)
        waiting.append((outline.events, outline.at))
        outline.events = []
        while waiting[0][1] + LOOKAHEAD < outline.at:
            yield waiting.popleft()[0]
    yield from (events for events, _ in waiting)
