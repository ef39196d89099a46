"""Tokens as events, held back until the elements' roles can be settled."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from html import escape
from html.entities import html5
from typing import Any

from wordclass.formats.spelling import character_of
from wordclass.formats.streams import Input
from wordclass.formats.xml.elements import LOOKAHEAD, Element
from wordclass.formats.xml.lexing import Lexer
from wordclass.formats.xml.vocabularies import NOT_PROSE, WORDS, vocabulary_of

DEEPEST = 10_000  # elements, one inside the other

# An event is a kind, a token as it is to be written, and for some kinds a value.
TEXT, OPEN, CLOSE, REFERENCE, OTHER, DRIFT = range(6)
# OPEN has its Element, REFERENCE its character, and DRIFT the characters and lines that the file
# has more than is written.
Event = tuple[int, str, Any]

_AS_REFERENCES = str.maketrans({"]": "\0&#93;\0"} | {c: f"\0{escape(c)}\0" for c in "&<>"})


class Outline:
    """No tag can go inside a CDATA section or an entity, so those in prose become plain text."""

    def __init__(self, source: Input) -> None:
        self.lexer = Lexer(source)
        self.has_joins = False  # whether its words say which of them touch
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
                if len(stack) == 1:
                    element.vocabulary = vocabulary_of(element.name, token, self.lexer.prolog)
                elif "join" in token and element.name in WORDS:
                    self.has_joins |= bool(element.attribute("join"))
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
            self._drift(-len("<![CDATA["))
        else:
            self.cdata_at = self.at
            self._drift(len(token))

    def _drift(self, characters: int, lines: int = 0) -> None:
        self.events.append((DRIFT, "", (characters, lines)))

    def _text(self, text: str) -> None:
        """Escaped so that it cannot make a "]]>" with the text around it."""
        for part in filter(None, text.translate(_AS_REFERENCES).split("\0")):
            if part[0] == "&":
                self.add(REFERENCE, part, character_of(part) or "")
                self._drift(1 - len(part))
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
            first = len(self.events)
            self.take(tokens, number)
            self.events[first:] = (own for own in self.events[first:] if own[0] != DRIFT)
            written = "".join(own[1] for own in self.events[first:])
            self._drift(len(token) - len(written), -written.count("\n"))
        return None

    def in_blocks(self) -> Iterator[list[Event]]:
        waiting: deque[tuple[list[Event], int]] = deque()  # each with the place where it ends
        for block in self.lexer.blocks():
            if not self.at:
                self.add(OTHER, self.lexer.prolog)
                self._drift(self.lexer.shortened)
            self.take(block)
            waiting.append((self.events, self.at))
            self.events = []
            while waiting[0][1] + LOOKAHEAD < self.at:
                yield waiting.popleft()[0]
        yield from (events for events, _ in waiting)


def _one_character(token: str) -> str | None:
    return token if len(token) == 1 else character_of(token) if token[0] == "&" else None
