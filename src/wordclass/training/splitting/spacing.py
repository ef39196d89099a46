"""Guesses which tokens touched, for a corpus that has only its tokens.

A wrong guess costs little, since a space parts two tokens whatever is learnt of them touching.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from unicodedata import category

from wordclass.formats.penn import BRACKETS
from wordclass.formats.surface import SurfaceToken
from wordclass.splitting.learnt.letters import Kind, folded, kind_of

_RESPELT = BRACKETS | {"``": "“", "''": "”"}
_UNSPACED = (Kind.HAN, Kind.NUMERAL, Kind.HIRAGANA, Kind.KATAKANA, Kind.UNSPACED)
_CLOSING = (Kind.STOP, Kind.COMMA, Kind.COLON, Kind.MARK, Kind.CLOSER)
_ENCLITIC = re.compile(r"['-][^\W\d]")  # 's, -il
_PROCLITIC = re.compile(r"[^\W\d]['-]$")  # l', ex-
_LINKS = "-/"
_FUSED = {("gon", "na"), ("wan", "na"), ("got", "ta")}


def _is_unspaced(letter: str) -> bool:
    return kind_of(letter) in _UNSPACED or "\u3001" <= letter <= "\u303f" or "！" <= letter <= "～"


def _divided_at(sentences: Iterable[Sequence[SurfaceToken]]) -> set[str]:
    """The links that this corpus has more often between words than inside them."""
    uses = Counter(token.form for tokens in sentences for token in tokens)
    return {
        link
        for link in _LINKS
        if uses[link] > sum(n for form, n in uses.items() if re.search(rf"\w{link}[^\W\d]", form))
    }


def _leanings(forms: list[str], links: set[str]) -> Iterator[tuple[bool, bool]]:
    """Whether each token leans on the one before, and on the one after."""
    quoted: set[str] = set()
    for before, form, after in zip(["", *forms], forms, [*forms[1:], ""], strict=False):
        if form in links:
            yield (both := before[-1:].isalnum() and after[:1].isalnum()), both
        elif form == "'" and form not in quoted and form not in forms[-1:] and before[-1:] == "s":
            yield True, False  # the boys'
        elif form == "'" or (len(form) == 1 and kind_of(form) == Kind.QUOTE):
            mark = form if form == "'" else '"'
            quoted ^= {mark}
            opens = mark in quoted and bool(after) and form != "”"
            yield not opens, opens
        elif not any(map(str.isalnum, form)):
            is_money = category(form[0]) == "Sc"
            closes = all(kind_of(own) in _CLOSING for own in form) or form in ("%", "°")
            opens = kind_of(form[0]) == Kind.OPENER or (is_money and after[:1].isdigit())
            yield closes or (is_money and not opens and before[-1:].isdigit()), opens
        else:
            yield bool(_ENCLITIC.match(form)), bool(_PROCLITIC.search(form)) and after[:1].isalpha()


def _fused(tokens: Iterable[SurfaceToken]) -> list[SurfaceToken]:
    """A cut between two plain letters is too rare to learn, so "don't" is a multiword token."""
    fused: list[SurfaceToken] = []
    for token in tokens:
        host, form = folded(fused[-1].form) if fused else "", folded(token.form)
        if (form == "n't" and host.isalpha()) or (host, form) in _FUSED:
            last = fused.pop()
            token = SurfaceToken(last.form + token.form, last.words + token.words, False)
        fused.append(token._replace(form=_RESPELT.get(token.form, token.form)))
    return fused


def guessed(sentences: Sequence[list[SurfaceToken]]) -> Iterator[list[SurfaceToken]]:
    """Each sentence's tokens, spaced as they were likely written."""
    links = _divided_at(sentences)
    for tokens in map(_fused, sentences):
        forms = [folded(token.form) or " " for token in tokens]
        touches = [
            leans_on or leans_back or _is_unspaced(one[-1]) or _is_unspaced(other[0])
            for (one, (_, leans_on)), (other, (leans_back, _)) in pairwise(
                zip(forms, _leanings(forms, links), strict=True)
            )
        ]
        pairs = zip(tokens, [*touches, False], strict=False)
        yield [token._replace(touches_next=touch) for token, touch in pairs]
