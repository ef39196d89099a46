"""Unicode's word and sentence boundaries (UAX #29), for languages with spaces between words."""

import regex

from wordclass.text.rules import Rules
from wordclass.text.sentences import Closing, Opening

_BOUNDARY = regex.compile(r"\b", regex.WORD | regex.V1)
_TRAILER = regex.compile(r"[\p{SB=SContinue}\p{SB=STerm}\p{SB=ATerm}\p{Pe}]")
_LETTER = regex.compile(r"(\p{SB=Lower})|[\p{SB=Upper}\p{SB=OLetter}]")
_END = regex.compile(r"(?r)(?:(\p{SB=ATerm})|\p{SB=STerm})[\p{SB=Close}\p{SB=Extend}]*\Z")
_UNSPACED_END = regex.compile(r"[。！？｡][\p{Pe}\p{Pf}]{0,4}+(?![。！？｡\p{M}])")


class Generic(Rules):
    def tokens(self, chunk: str) -> list[str]:
        return [token for token in _BOUNDARY.split(chunk) if token]

    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        chunk = "".join(tokens)
        letter, end = _LETTER.search(chunk), _END.match(chunk)
        opening = Opening.LOWER if letter and letter[1] else Opening.CAPITAL
        if not letter and _TRAILER.match(chunk):
            opening = Opening.TRAILER
        if not end:
            return opening, Closing.NONE, 0
        return opening, Closing.GUARDED_STOP if end[1] else Closing.STOP, 0

    def cuts(self, text: str) -> list[int]:
        return [] if text.isascii() else [found.end() for found in _UNSPACED_END.finditer(text)]
