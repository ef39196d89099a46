"""From a pattern's text to its tree, with errors that point at the place.

pattern    = sequence {"|" sequence} ["within s"] [";"]
sequence   = (("(" pattern ")" | "[" [condition] "]" | value) [repeat])+
condition  = all {"|" all}
all        = one {"&" one}
one        = "!" one | "(" condition ")" | attribute operator value
"""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import regex

from wordclass.core.columns import COLUMNS
from wordclass.display.style import visible
from wordclass.display.terminal import cells
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.search.quoted import FLAGS, test_for

T = TypeVar("T")

ATTRIBUTES = {"word": "word", **{name: name for name in COLUMNS}, "pos": "xpos"}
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
    "<": "structures such as <s> are not supported. A match always stays inside a sentence",
    "@": "targets are not supported. Take the @ out",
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


class ValueTest(NamedTuple):
    column: str  # "word", or one of COLUMNS
    holds: Callable[[str], bool]
    text: str  # as a message shows it


class Logic(NamedTuple):
    operator: str  # "&", "|" or "!"
    parts: tuple[Condition, ...]


Condition = int | Logic  # a comparison, by its number; an "&" of nothing holds for any word


class OneWord(NamedTuple):
    condition: Condition


class Series(NamedTuple):
    parts: list[Node]


class Choice(NamedTuple):
    parts: list[Node]


class Repeat(NamedTuple):
    part: Node
    least: int
    most: int | None


Node = OneWord | Series | Choice | Repeat


def parse(pattern: str) -> tuple[Node, list[ValueTest]]:
    if not isinstance(pattern, str):
        raise ArgumentTypeError(f"expected a pattern as a str, not {type(pattern).__name__}")
    if len(pattern) > LONGEST_PATTERN:
        raise InputError(f"the pattern passes the limit of {LONGEST_PATTERN:,} characters")
    parser = _Parser(pattern)
    return parser.whole(), parser.comparisons


def _of_set(each: Callable[[str], bool], operator: str) -> Callable[[str], bool]:
    """A test of the members of a set such as "Case=Nom|Number=Plur". "_" is the empty one."""

    def holds(value: str) -> bool:
        verdicts = [each(member) for member in value.split("|") if member not in ("", "_")]
        return any(verdicts) and (operator == "contains" or all(verdicts))

    return holds


class _Parser:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.comparisons: list[ValueTest] = []
        self._numbers: dict[str, int] = {}  # of the comparisons, by their text
        self._symbols = _SYMBOLS.finditer(pattern)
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
        if self.takes("within") and not self.takes("s"):
            raise self.error(_REFUSED["within"], place)
        self.takes(";")
        if self.symbol in (")", "]"):
            raise self.error(f"this {self.symbol} closes nothing")
        if self.symbol:
            raise self.no_token()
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
        parts = [self.repeated()]
        while self.symbol in ("(", "[") or self.at_value():
            parts.append(self.repeated())
        return Series(parts)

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
        if self.at_value():
            return OneWord(self.value("word", "="))
        if not self.takes("["):
            raise self.no_token()
        condition = Logic("&", ()) if self.symbol in ("]", "") else self.condition()
        self.close("]", opened, "&, |")
        return OneWord(condition)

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
        column, negated = ATTRIBUTES[self.advance().lower()], self.takes("not")
        if self.symbol not in ("contains", "matches") and (
            negated or self.symbol not in ("=", "!=")
        ):
            raise self.unexpected("contains or matches" if negated else "=, != or contains")
        operator = self.advance()
        if not self.at_value():
            raise self.unexpected(f"a value in quotation marks. {_QUOTE_IT}")
        number = self.value(column, operator.lstrip("!"))
        return Logic("!", (number,)) if negated or operator == "!=" else number

    def value(self, column: str, operator: str) -> int:
        place, flags = self.place, ""
        self._compared += 1
        if self._compared > MOST_COMPARISONS:
            raise self.error(f'it passes the limit of {MOST_COMPARISONS:,} values. Write "a|b|c"')
        quoted = self.advance()
        while self.symbol.startswith("%"):
            if not self.symbol[1:] or self.symbol[1:].strip(FLAGS):
                raise self.error("the flags are %c (any case), %d (any accents) and %l (literal)")
            flags += self.advance()[1:]
        text = column + ("=" if operator == "=" else f" {operator} ") + quoted
        text += f"%{flags}" * bool(flags)
        if text not in self._numbers:
            try:
                test = test_for(quoted, flags)
            except regex.error as error:
                inside = min(getattr(error, "pos", None) or 0, len(quoted) - 2)
                fault = str(error).partition(" at position")[0]
                raise self.error(
                    f"the value is a faulty regular expression: {fault}. To find a symbol "
                    "such as ? or ( itself, put \\ before it, or %l after the value",
                    place + 1 + inside,
                ) from None
            self._numbers[text] = len(self.comparisons)
            holds = test if operator == "=" else _of_set(test, operator)
            self.comparisons.append(ValueTest(column, holds, text))
        return self._numbers[text]
