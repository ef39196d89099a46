"""Finds two sentences typed with no space between them: "time.It", but never "node.js"."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from wordclass.splitting.chunks import Chunks
from wordclass.splitting.ends import signs as s
from wordclass.splitting.english_words import NAME_ENDINGS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.ends.contexts import Words
    from wordclass.splitting.rules import Rules

_LONGEST = 60  # characters of a chunk that is looked at
_KNOWN = s.PLAIN | s.COMMON
_PERHAPS = r"""[.?!]["'”’»)]?[^\W\d_a-z]"""
# A chunk is cut once at most, and its second part never again, so a stream can resume there.
_WORD = r"[\w\u0300-\u036f]"
_RUN_ON = rf"""(?x) ["'“‘«($]? (?P<left>{_WORD}(?:{_WORD}|['’,-])*) [%)"”]?
    (?P<marks>[.?!]+) ["'”’»)]? (?P<right>{_WORD}+) (?:['’-]{_WORD}+)? [,;:.?!"'”’»)]*"""


def _signs(word: str, words: Words) -> int:
    key = s.read_chunk(word)[0]
    row = words.keys.searchsorted(words.keys.dtype.type(key)) % len(words.keys)
    return int(words.signs[row]) << s.WORD_SIGNS if words.keys[row] == key else 0


def _is_run_on(left: str, marks: str, right: str, words: Words) -> bool:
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


def cut_run_ons(
    text: str, codes: NDArray[np.uint32], chunks: Chunks, words: Words, rules: Rules
) -> Chunks:
    """The chunks, with a gap of no width inside each run-on."""
    # NumPy narrows the search, since a pattern would hold the GIL for the whole text.
    marks = (codes == ord(".")) | (codes == ord("?")) | (codes == ord("!"))
    inside = np.flatnonzero(marks[:-1] & (codes[1:] > ord(" "))).tolist()
    suspects = list(filter(partial(re.compile(_PERHAPS).match, text), inside))
    if not suspects:
        return chunks
    cuts = []
    for chunk in dict.fromkeys(chunks.ends.searchsorted(suspects, "right").tolist()):
        start, end = int(chunks.starts[chunk]), int(chunks.ends[chunk])
        found = end - start <= _LONGEST and re.fullmatch(_RUN_ON, text[start:end])
        if not found or rules.keeps_any(found[0]):
            continue
        left, marks, right = (normalize("NFC", own) for own in found.groups())
        if _is_run_on(left, marks, right, words):
            cuts.append(start + found.start("right"))
    return chunks.cut(cuts) if cuts else chunks
