"""What an attribute and a value mean together, as a test of one column."""

import re
from collections.abc import Callable

from wordclass.core.columns import ALL_COLUMNS
from wordclass.core.strings import plain
from wordclass.core.tagsets import PENN, UPOS
from wordclass.search.quoted import test_for
from wordclass.search.tree import ValueTest

# The last three are the Corpus Workbench's and Sketch Engine's.
ATTRIBUTES = ("word", *ALL_COLUMNS, "pos", "tag", "lc")
# Columns that are made of two: the second stands in where a word lacks the first.
EITHER = {"pos": ("xpos", "upos"), "universal": ("upos", "xpos")}

_WITHOUT_YO = str.maketrans("ёЁ", "еЕ")

Test = Callable[[str], bool]


def _is_universal(quoted: str, flags: str) -> bool:
    value = quoted[1:-1].upper() if "c" in flags else quoted[1:-1]
    tags = set(value.removeprefix("(").removesuffix(")").split("|"))
    return tags <= UPOS.keys() and not tags <= PENN.keys()


def _of_set(each: Test, operator: str) -> Test:
    """A test of the members of a set such as "Case=Nom|Number=Plur". "_" is the empty one."""

    def holds(value: str) -> bool:
        verdicts = [each(member) for member in value.split("|") if member not in ("", "_")]
        return any(verdicts) and (operator == "contains" or all(verdicts))

    return holds


def _however_spelt(fits: Test) -> Test:
    """In a word, either apostrophe is the other, and soft hyphens and stress marks are nothing."""

    def holds(word: str) -> bool:
        if fits(word):
            return True
        if (word.isascii() and "'" not in word) or not any(map(str.isalnum, word)):
            return False
        return any(map(fits, {plain(word), plain(word).replace("'", "’")} - {word}))

    return holds


def _quick(literal: str, fits: Test) -> Test:
    """Most searches are for one plain word, and must test every distinct word of the text."""
    if not (literal.isascii() and literal.isalnum()):
        return fits
    return lambda value: value == literal if value.isascii() else fits(value)


def comparison(attribute: str, operator: str, quoted: str, flags: str, text: str) -> ValueTest:
    """`operator` is "=", "contains" or "matches". A faulty expression raises `regex.error`."""
    fits = test_for(quoted.translate(_WITHOUT_YO) if attribute == "lemma" else quoted, flags)
    holds = fits if operator == "=" else _of_set(fits, operator)
    literal = quoted[1:-1] if operator == "=" and not flags else ""
    match attribute:
        case "word":
            return ValueTest("word", _quick(literal, _however_spelt(holds)), text)
        case "lc":
            return ValueTest("word", _however_spelt(lambda word: holds(word.lower())), text)
        case "lemma":  # Russian writes ё or е at will, and treebanks' lemmas have е

            def without_yo(lemma: str) -> bool:
                return holds(lemma if lemma.isascii() else lemma.translate(_WITHOUT_YO))

            return ValueTest("lemma", _quick(literal, _however_spelt(without_yo)), text)
        case "pos" | "tag":
            return ValueTest("universal" if _is_universal(quoted, flags) else "pos", holds, text)
        case "chunk" | "entity":  # "PER" fits "B-PER" too
            return ValueTest(attribute, lambda own: holds(own) or holds(own[2:] or own), text)
        case "feats" if operator != "matches":

            def is_near(value: str) -> bool:
                return any(map(fits, [*value.split("|"), *re.split("[|=]", value)]))

            return ValueTest("feats", holds, text, is_near)
    return ValueTest(attribute, holds, text)
