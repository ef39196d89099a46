"""From a pattern's text to its tree, with errors that point at the place.

pattern    = sequence {"|" sequence} ["within s"] [";"]
sequence   = (("(" pattern ")" | ["@"] ("[" [condition] "]" | value)) [repeat] | tag)+
tag        = "<" ["/"] structure ["label" "=" value] ["/"] ">"
condition  = all {"|" all}
all        = one {"&" one}
one        = "!" one | "(" condition ")" | attribute operator value
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import regex

from wordclass.core.bio import NOUN_PHRASE
from wordclass.display.style import visible
from wordclass.display.terminal import cells
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.search.comparisons import ATTRIBUTES, comparison
from wordclass.search.quoted import FLAGS
from wordclass.search.tree import (
    ANY_WORD,
    Choice,
    Condition,
    Edge,
    Logic,
    Node,
    OneWord,
    Region,
    Repeat,
    Series,
    ValueTest,
)

T = TypeVar("T")

STRUCTURES = {"s": "", "np": "chunk", "chunk": "chunk", "entity": "entity"}  # with their columns
LONGEST_PATTERN = 100_000  # characters
MOST_TOKENS = 1000  # with counted repeats written out
MOST_COMPARISONS = 1000
DEEPEST = 50

_SYMBOLS = re.compile(
    r"""(?s)"(?:\\.|""|[^"\\])*"|'(?:\\.|''|[^'\\])*'|%\w*|!=|::|\[:|->|\w+:(?!:)|[0-9]+|\w+|\S"""
)
_REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_QUOTE_IT = 'Write a word as "word", and in a shell put the whole pattern in single quotation marks'
_REFUSED = {
    '"': "this quotation mark is never closed",
    "'": "this quotation mark is never closed",
    **dict.fromkeys("“”„‘’«»", 'a value needs straight quotation marks, as in "word"'),
    "$": 'word lists are not supported. Write "this|that"',
    "/": "macros are not supported",
    "::": "global constraints are not supported",
    "[:": "lookahead is not supported",
    "->": "implication is not supported. For a -> b, write !a | b",
    "within": 'a match always stays inside a sentence, so only a last "within s" is supported',
    **dict.fromkeys(
        ("MU", "TAB", "cut", "expand", "sort"), "only patterns of tokens are supported"
    ),
}


class Pattern(NamedTuple):
    tree: Node
    comparisons: list[ValueTest]
    has_target: bool


class _Tag(NamedTuple):
    name: str
    opens: Condition  # holds for the first word of such a span
    ends: Condition  # and for its last
    is_start: bool
    is_end: bool


def parse(pattern: str) -> Pattern:
    if not isinstance(pattern, str):
        raise ArgumentTypeError(f"expected a pattern as a str, not {type(pattern).__name__}")
    if len(pattern) > LONGEST_PATTERN:
        raise InputError(f"the pattern passes the limit of {LONGEST_PATTERN:,} characters")
    parser = _Parser(pattern)
    return Pattern(parser.whole(), parser.comparisons, parser.has_target)


class _Parser:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.comparisons: list[ValueTest] = []
        self._numbers: dict[str, int] = {}  # of the comparisons, by their text
        self._symbols = _SYMBOLS.finditer(pattern)
        self.has_target = self._has_word = False
        self._open: list[str] = []  # the structures that the next token is inside
        self._depth = self._tokens = self._compared = 0
        self.symbol, self.place = "", 0  # the next one, which is "" at the end
        self.advance()

    def advance(self) -> str:
        passed, found = self.symbol, next(self._symbols, None)
        self.symbol = found[0] if found else ""
        self.place = found.start() if found else len(self.pattern.rstrip())
        return passed

    def takes(self, symbol: str) -> bool:
        return self.symbol == symbol and bool(self.advance())

    def error(self, problem: str, place: int | None = None) -> InputError:
        place = self.place if place is None else place
        line = re.sub(r"\s", " ", self.pattern)
        before = visible("..." + line[place - 47 : place] if place > 50 else line[:place])
        after = visible(line[place : place + 25] + "..." * (len(line) > place + 25))
        return InputError(
            f"the pattern, at character {place + 1}: {problem}\n"
            f"  {before}{after}\n  {' ' * cells(before)}^"
        )

    def unexpected(self, wanted: str) -> InputError:
        if self.symbol[1:].endswith(":") and self.symbol not in _REFUSED:
            return self.error("labels are not supported")
        return self.error(_REFUSED.get(self.symbol) or f"expected {wanted}")

    def close(self, closer: str, opened: int, others: str) -> None:
        if not self.symbol:
            raise self.error(f"this {self.pattern[opened]} is never closed", opened)
        if not self.takes(closer):
            raise self.unexpected(f"{others} or {closer}")

    def nested(self, inner: Callable[[], T]) -> T:
        """What follows a "(" or a "!"."""
        self._depth += 1
        if self._depth > DEEPEST:
            raise self.error(f"the nesting passes the limit of {DEEPEST} levels")
        self.advance()
        found = inner()
        self._depth -= 1
        return found

    def count(self, tokens: int, place: int) -> None:
        self._tokens += tokens
        if self._tokens > MOST_TOKENS:
            limit = f"the limit of {MOST_TOKENS:,} tokens"
            raise self.error(f"with its repeats written out, it passes {limit}. Use * or +", place)

    def at_value(self) -> bool:
        return len(self.symbol) > 1 and self.symbol[0] in "\"'"

    def whole(self) -> Node:
        tree, place = self.choice(), self.place
        if self.takes("within") and not all(map(self.takes, "<s/>" if self.symbol == "<" else "s")):
            raise self.error(_REFUSED["within"], place)
        self.takes(";")
        if self.symbol in (")", "]"):
            raise self.error(f"this {self.symbol} closes nothing")
        if self.symbol:
            raise self.no_token()
        if not self._has_word:
            raise self.error("a tag takes no word. For a whole span, write <np> []+ </np>", 0)
        return tree

    def no_token(self) -> InputError:
        if self.symbol in ("&", "!", "=", "!="):
            return self.error(f'{self.symbol} belongs inside [ ], as in [upos="X" & !word="a"]')
        if self.symbol.startswith("%"):
            return self.error('flags stand right after a value, as in [word="the"%c]')
        hint = f". {_QUOTE_IT}" * self.symbol.isalnum()
        return self.unexpected(f'a token, such as "word", [upos="NOUN"] or []{hint}')

    def choice(self) -> Node:
        parts = [self.series()]
        while self.takes("|"):
            parts.append(self.series())
        return Choice(parts)

    def series(self) -> Node:
        """A start tag keeps what follows inside its span, up to its end tag or the series' end."""
        parts: list[Node] = []
        opened: list[tuple[_Tag, list[Node]]] = []  # each with what stood before it

        def close() -> list[Node]:
            tag, before = opened.pop()
            self._open.pop()
            inside = Series(parts) if tag.name == "s" else Region(Series(parts), tag.ends)
            return [*before, Edge(tag.opens, True), inside]

        while not (parts or opened) or self.symbol in ("(", "[", "@", "<") or self.at_value():
            if self.symbol != "<":
                parts.append(self.repeated())
                continue
            if (tag := self.tag()).is_start:
                opened.append((tag, parts))
                self._open.append(tag.name)
                parts = [Repeat(OneWord(ANY_WORD), 1, None)] if tag.is_end else []
            if tag.is_end:
                while tag.name in (own.name for own, _ in opened):
                    parts = close()
                parts.append(Edge(tag.ends, False))
        while opened:
            parts = close()
        return Series(parts)

    def tag(self) -> _Tag:
        opened, _ = self.place, self.advance()
        self.count(1, opened)
        is_start, name = not self.takes("/"), self.symbol.lower()
        if name not in STRUCTURES:
            raise self.unexpected(f"a structure, one of: {', '.join(STRUCTURES)}")
        if is_start and name in self._open:
            raise self.error(f"one <{name}> cannot stand inside another. Close the first")
        self.advance()
        opens: Condition = Logic("first", ())
        ends: Condition = Logic("last", ())
        if column := STRUCTURES[name]:
            begins, goes_on = (self.compared(column, "=", f'"{own}-.*"') for own in "BI")
            kind = self.compared(column, "=", f'"{NOUN_PHRASE}"' if name == "np" else '"[BI]-.*"')
            ends = Logic("&", (kind, Logic("!", (Logic("next", (goes_on,)),))))
            if is_start and name != "np" and self.takes("label"):
                if not self.takes("=") or not self.at_value():
                    raise self.unexpected('a label, as in label="PER"')
                kind = self.value(column, "=")
            opens = Logic("&", (begins, kind))
        is_whole = is_start and self.takes("/")
        self._has_word |= is_whole
        self.close(">", opened, "label" if name in ("chunk", "entity") else "/")
        return _Tag(name, opens, ends, is_start, is_whole or not is_start)

    def repeated(self) -> Node:
        before = self._tokens
        part, place = self.unit(), self.place
        if self.symbol in _REPEATS:
            least, most = _REPEATS[self.advance()]
        elif self.takes("{"):
            least, most = self.counts(place)
        else:
            return part
        self.count((self._tokens - before) * (max(least, most or 1) - 1), place)
        if self.symbol in (*_REPEATS, "{"):
            raise self.error("a repeat cannot follow a repeat. Matches are always the longest")
        return Repeat(part, least, most)

    def counts(self, opened: int) -> tuple[int, int | None]:
        least = most = self.number()
        if self.takes(","):
            most = self.number()
        if least is None and most is None:
            raise self.error("expected a count, as in {2}, {1,3}, {2,} or {,3}")
        self.close("}", opened, "a comma")
        if most is not None and most < (least or 0):
            raise self.error("the smaller count comes first", opened)
        return least or 0, most

    def number(self) -> int | None:
        if not (self.symbol.isascii() and self.symbol.isdecimal()):
            return None
        return int(self.advance().lstrip("0")[:9] or "0")  # which is past any limit

    def unit(self) -> Node:
        opened = self.place
        if self.symbol == "(":
            group = self.nested(self.choice)
            self.close(")", opened, "a token, |")
            return group
        self.count(1, opened)
        self.has_target |= (is_target := self.takes("@"))
        self._has_word, opened = True, self.place
        if self.at_value():
            return OneWord(self.value("word", "="), is_target)
        if not self.takes("["):
            raise (
                self.error('@ marks one token, as in @[upos="ADJ"]')
                if is_target
                else self.no_token()
            )
        condition = ANY_WORD if self.symbol in ("]", "") else self.condition()
        self.close("]", opened, "&, |")
        return OneWord(condition, is_target)

    def joined(self, operator: str, part: Callable[[], Condition]) -> Condition:
        parts = [part()]
        while self.takes(operator):
            parts.append(part())
        return Logic(operator, tuple(parts)) if parts[1:] else parts[0]

    def condition(self) -> Condition:
        return self.joined("|", lambda: self.joined("&", self.one))

    def one(self) -> Condition:
        opened = self.place
        if self.symbol == "!":
            return Logic("!", (self.nested(self.one),))
        if self.symbol == "(":
            group = self.nested(self.condition)
            self.close(")", opened, "&, |")
            return group
        if self.symbol.lower() not in ATTRIBUTES:
            raise self.unexpected(f"an attribute, one of: {', '.join(ATTRIBUTES)}")
        attribute, negated = self.advance().lower(), self.takes("not")
        if self.symbol not in ("contains", "matches") and (
            negated or self.symbol not in ("=", "!=")
        ):
            raise self.unexpected("contains or matches" if negated else "=, != or contains")
        operator = self.advance()
        if not self.at_value():
            raise self.unexpected(f"a value in quotation marks. {_QUOTE_IT}")
        number = self.value(attribute, operator.lstrip("!"))
        return Logic("!", (number,)) if negated or operator == "!=" else number

    def value(self, attribute: str, operator: str) -> int:
        place, flags = self.place, ""
        self._compared += 1
        if self._compared > MOST_COMPARISONS:
            raise self.error(f'it passes the limit of {MOST_COMPARISONS:,} values. Write "a|b|c"')
        quoted = self.advance()
        while self.symbol.startswith("%"):
            if not self.symbol[1:] or self.symbol[1:].strip(FLAGS):
                raise self.error("the flags are %c (any case), %d (any accents) and %l (literal)")
            flags += self.advance()[1:]
        try:
            return self.compared(attribute, operator, quoted, flags)
        except regex.error as error:
            inside = min(getattr(error, "pos", None) or 0, len(quoted) - 2)
            fault = str(error).partition(" at position")[0]
            raise self.error(
                f"the value is a faulty regular expression: {fault}. To find a symbol "
                "such as ? or ( itself, put \\ before it, or %l after the value",
                place + 1 + inside,
            ) from None

    def compared(self, attribute: str, operator: str, quoted: str, flags: str = "") -> int:
        text = attribute + ("=" if operator == "=" else f" {operator} ") + quoted
        text += f"%{flags}" * bool(flags)
        if text not in self._numbers:
            self.comparisons.append(comparison(attribute, operator, quoted, flags, text))
            self._numbers[text] = len(self._numbers)
        return self._numbers[text]
