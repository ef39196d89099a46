"""Finds two sentences typed with no space between them: "time.It", but never "node.js"."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING
from unicodedata import normalize

from wordclass.splitting.ends import signs as s
from wordclass.splitting.english_words import NAME_ENDINGS

if TYPE_CHECKING:
    from wordclass.splitting.ends.contexts import Habits
    from wordclass.splitting.rules import Rules

_LONGEST = 60  # characters of a chunk that is looked at
_KNOWN = s.PLAIN | s.COMMON
_PERHAPS = r"""[.?!]["'”’»)]?[^\W\d_a-z]"""
# A chunk is cut once at most, and its second part never again, so a stream can resume there.
_WORD = r"[\w\u0300-\u036f]"
_RUN_ON = rf"""(?x) ["'“‘«($]? (?P<left>{_WORD}(?:{_WORD}|['’,-])*) [%)"”]?
    (?P<marks>[.?!]+) ["'”’»)]? (?P<right>{_WORD}+) (?:['’-]{_WORD}+)? [,;:.?!"'”’»)]*"""


def _signs(word: str, words: Habits) -> int:
    key = s.read_chunk(word)[0]
    row = bisect_left(words.keys.data, key) % len(words.keys)
    return int(words.signs[row]) << s.WORD_SIGNS if words.keys[row] == key else 0


def _is_run_on(left: str, marks: str, right: str, words: Habits) -> bool:
    if not right.istitle() or right.lower() in NAME_ENDINGS or "_" in left + right:
        return False
    if marks[-1] != ".":
        return len(left) > 1 or left.islower()
    before, after = _signs(left, words), _signs(right, words)
    if len(left) == 1 or (len(right) == 1 and not after & s.LEADER):  # "J.Smith", "Ph.D"
        return False
    if after & s.STARTER or len(right) == 1:
        return bool(before & s.PLAIN or len(left) > 4 or left.isdigit())
    # Names in code, such as "System.Console" and "fmt.Println", are seldom two words of prose.
    return left.islower() and len(left) > 2 and all(w & _KNOWN for w in (before, after))


@cache
def _perhaps() -> re.Pattern[str]:
    return re.compile(_PERHAPS)


def run_ons(chunks: list[str], words: Habits, rules: Rules) -> dict[int, int]:
    """By the chunk's place, where its second sentence starts."""
    cuts: dict[int, int] = {}
    if not _perhaps().search(" ".join(chunks)):
        return cuts
    for at, is_suspect in enumerate(map(_perhaps().search, chunks)):
        found = is_suspect and len(chunks[at]) <= _LONGEST and re.fullmatch(_RUN_ON, chunks[at])
        if found and not rules.keeps_any(found[0]):
            left, marks, right = (normalize("NFC", own) for own in found.groups())
            if _is_run_on(left, marks, right, words):
                cuts[at] = found.start("right")
    return cuts
