"""Unicode's word and sentence boundaries (UAX #29), for languages with spaces between words."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from wordclass.splitting.rules import Rules
from wordclass.splitting.sentences import Closing, Opening

if TYPE_CHECKING:
    import regex

_BOUNDARY = r"(?w)\b"
_TRAILER = r"[\p{SB=SContinue}\p{SB=STerm}\p{SB=ATerm}\p{Pe}]"
_LETTER = r"(\p{SB=Lower})|[\p{SB=Upper}\p{SB=OLetter}]"
_END = r"(?r)(?:(\p{SB=ATerm})|\p{SB=STerm})[\p{SB=Close}\p{SB=Extend}]*\Z"
UNSPACED_END = r"[。！？｡][\p{Pe}\p{Pf}]{0,4}+(?![。！？｡\p{M}])"
_LAST_MARKS = {".": Closing.GUARDED_STOP, ",": Closing.NONE} | dict.fromkeys("?!。", Closing.STOP)


@cache
def compiled(source: str) -> regex.Pattern[str]:
    """Importing regex takes a tenth of a short job, which may well do without."""
    import regex

    return regex.compile(source, regex.V1 | regex.DOTALL)


def opening_of(chunk: str) -> int:
    if "a" <= chunk[0] <= "z":
        return Opening.LOWER
    if letter := compiled(_LETTER).search(chunk):
        return Opening.LOWER if letter[1] else Opening.CAPITAL
    return Opening.TRAILER if compiled(_TRAILER).match(chunk) else Opening.CAPITAL


def closing_of(chunk: str) -> int:
    if chunk[-1] in _LAST_MARKS:
        return _LAST_MARKS[chunk[-1]]
    if "a" <= chunk[-1] <= "z" or not (end := compiled(_END).match(chunk)):
        return Closing.NONE
    return Closing.GUARDED_STOP if end[1] else Closing.STOP


class Generic(Rules):
    def tokens(self, chunk: str) -> list[str]:
        return [token for token in compiled(_BOUNDARY).split(chunk) if token]

    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        chunk = "".join(tokens)
        return opening_of(chunk), closing_of(chunk), 0

    def cuts(self, text: str) -> list[int]:
        ends = () if text.isascii() else compiled(UNSPACED_END).finditer(text)
        return [found.end() for found in ends]
