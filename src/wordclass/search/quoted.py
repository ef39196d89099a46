"""A quoted value and its flags, as a test of one string."""

import re
import unicodedata
from collections.abc import Callable

import regex

from wordclass.errors import InputError
from wordclass.formats.streams import excerpt

FLAGS = "cdl"
LONGEST_VALUE = 100_000  # characters, with its counted repeats written out, as `regex` writes them
PATIENCE = 5  # seconds, for a regular expression that backtracks on one word

_SHORT = 40  # characters
_MARKS = regex.compile(r"\p{Mn}+")
_ATOMS = re.compile(r"(?s)\\[xpPN]\{[^{}]*+\}|\\.|\[\^?\]?(?:\\.|[^\]\[\\])*\]|\{(\d++)[,\d]*+\}|.")


def _composed(text: str) -> str:
    """An accent is the same, whether or not it is stored apart from its letter."""
    return unicodedata.normalize("NFC", text)


def _without_accents(text: str) -> str:
    return _composed(_MARKS.sub("", unicodedata.normalize("NFD", text)))


def _is_too_long(expression: str) -> bool:
    groups, last = [0], 0  # the size so far of each open group, and that of the last atom
    for atom in _ATOMS.finditer(expression):
        if atom[0] == "(":
            groups.append(0)
            continue
        if atom[1]:
            last *= max(int(atom[1][:9]) - 1, 0)
        else:
            last = groups.pop() if atom[0] == ")" and groups[1:] else 1
        groups[-1] += last
        if groups[-1] > LONGEST_VALUE:
            return True
    return False


def test_for(quoted: str, flags: str) -> Callable[[str], bool]:
    """Whether a whole string fits. A faulty expression raises `regex.error`."""
    quote, plain = quoted[0], _without_accents if "d" in flags else _composed

    def unquoted(escape: re.Match[str]) -> str:
        return quote if escape[0][1] == quote else escape[0]

    expression = plain(re.sub(rf"(?s)\\.|{quote}{quote}", unquoted, quoted[1:-1]))
    if "l" in flags:
        expression = regex.escape(expression)
    elif _is_too_long(expression):
        raise regex.error(f"its repeats pass the limit of {LONGEST_VALUE:,} characters")
    options = regex.DOTALL | (regex.IGNORECASE | regex.FULLCASE if "c" in flags else 0)
    try:
        fits = regex.compile(expression, options).fullmatch
    except RecursionError:
        raise regex.error("its groups are nested too deeply") from None
    except (ValueError, KeyError, OverflowError):  # as from flags that exclude each other
        raise regex.error("it cannot be compiled") from None
    # Reading the clock costs twice what a match does, so it is left out where little can go wrong.
    is_tame = ")" not in expression and sum(map(expression.count, "*+?{")) <= 3

    def test(value: str) -> bool:
        value = value if value.isascii() else plain(value)
        if is_tame and len(value) <= _SHORT:
            return bool(fits(value))
        try:
            return bool(fits(value, timeout=PATIENCE))
        except (TimeoutError, MemoryError):
            raise InputError(
                f"the regular expression {excerpt(expression)} takes too long on "
                f"{excerpt(value)}. Write it without a repeat inside a repeat"
            ) from None

    return test
