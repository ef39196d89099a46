"""A chunk's tokens, as the corpus has them, and by good sense where it shows nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, repeat
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.strings import code_points
from wordclass.splitting.generic import UNSPACED_END, Generic, closing_of, compiled, opening_of
from wordclass.splitting.learnt.boundaries import Gaps
from wordclass.splitting.learnt.letters import KINDS, Kind, Letters
from wordclass.splitting.learnt.linear import MARGIN
from wordclass.splitting.learnt.stored import require
from wordclass.splitting.rules import UNSPACED, Shape
from wordclass.splitting.sentences import Closing, Opening

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.parts import Part
    from wordclass.splitting.learnt.orthography import Orthography

_W = rf"[\w--[{UNSPACED}]]"
_IN_URL = rf"""[^\s.,;:!?'*<>"()\[\]«»\u2010-\u3004{UNSPACED}\uff00-\U0010ffff]"""
_WHOLE = rf"""(?x)
    (?<!{_W})(?:
        (?P<url>(?:[A-Za-z]{{2,12}}://|[wW]{{3}}\.|mailto:)
            (?>(?:[.,;:!?'*]*+(?:{_IN_URL}|\([\w-]*+\)))+))
      | (?P<email>{_W}[{_W}.+%-]{{0,63}}+@[{_W}-]++(?>(?:\.[{_W}-]++)+))
      | (?P<handle>@(?!\d){_W}++(?>(?:-{_W}++)*))
      | (?P<hashtag>\#(?!\d){_W}++)
      | (?P<domain>(?<![.-])(?:[A-Za-z\d-]{{2,63}}+\.){{1,4}}(?:com|org|net|edu|gov|info|io)(?!{_W})
            (?>(?:[.?]?[/=]{_IN_URL}*+)*))
    )
    | (?P<emoticon>(?<![^\n\w])(?:[:;]-?(?:\)++|\(++)|(?<!\w)(?:[:;]-?[DPp]|<3))(?=\n))
"""
_IN_WHOLE = np.zeros(KINDS, np.bool_)  # every match has one of these
_IN_WHOLE[[Kind.COLON, Kind.SIGN, Kind.STOP, Kind.INNER_STOP, Kind.INITIAL_STOP]] = True

_AT_ONCE = 1 << 16  # characters, which bounds the scratch memory

# Most chunks show how they open and close by the kinds of their first and last units.
_UNCLEAR = 255
_OPENINGS = np.full(KINDS, _UNCLEAR, np.uint8)
_OPENINGS[Kind.LOWER] = Opening.LOWER
_OPENINGS[[Kind.UPPER, Kind.HAN, Kind.NUMERAL, Kind.HIRAGANA, Kind.KATAKANA]] = Opening.CAPITAL
_MAY_CLOSE = (np.arange(KINDS) >= Kind.STOP) & (np.arange(KINDS) != Kind.COMMA)

_FIRST_CJK = 0x2E80
_SENTENCE_MAY_END = (
    UNSPACED_END + r"|[.．?!][\p{Pe}\p{Pf}]{0,4}+(?=[\p{Han}\p{Hiragana}\p{Katakana}])"
)


def whole_ranges(letters: Letters) -> Iterator[tuple[str | None, list[int]]]:
    """The sort and the units of each address, handle or emoticon. Few corpora have many."""
    kinds, text = letters.units.kinds, letters.text
    signs = _IN_WHOLE.take(kinds).nonzero()[0]
    chunks = letters.limits.searchsorted(signs[kinds[signs + 1] != Kind.EMPTY])
    chunks = chunks[np.diff(chunks, prepend=0) > 0]  # np.unique would import numpy.ma, at 15 ms
    starts, ends = (letters.offsets(letters.limits[own]).tolist() for own in (chunks - 1, chunks))
    for start, end in zip(starts, ends, strict=True):
        for found in compiled(_WHOLE).finditer(text, start, end + 1):
            yield found.lastgroup, letters.units_at(np.array(found.span())).tolist()


def sentence_cuts(text: str) -> list[int]:
    """Where a sentence of Chinese or Japanese may end, with no space after it."""
    if text.isascii() or not (code_points(text) >= _FIRST_CJK).any():
        return []
    if all(text.find(mark, 0, -1) < 0 for mark in "。！？｡.．?!"):
        return []
    return [found.end() for found in compiled(_SENTENCE_MAY_END).finditer(text)]


class Learnt(Generic):
    atom_letter = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f])"

    def __init__(
        self,
        keep: Iterable[str],
        abbreviations: Iterable[str],
        part: Part,
        orthography: Orthography | None = None,
    ) -> None:
        super().__init__(keep, abbreviations)
        self._orthography = orthography
        self._gaps = Gaps(part)
        self._divided = part.description.get("divided", [])  # sorts that the corpus does split
        require(isinstance(self._divided, list), "divided")
        # Whether the stop of "etc." is a token of its own at a sentence's end.
        self._last_stop = int(bool(part.description.get("last_stop_comes_off")))

    def _cuts_in(self, letters: Letters) -> list[tuple[int, ...]]:
        """Where each chunk's later tokens start, counting back from its end."""
        cuts = self._gaps.cuts(letters.units)
        for sort, (first, end) in whole_ranges(letters):
            if sort not in self._divided:
                cuts[first + 1 : end] = False
                cuts[first] = cuts[end] = True
        inked = letters.units.keys != 0
        units: NDArray[np.int64] = (cuts[1:] & inked[1:] & inked[:-1]).nonzero()[0] + 1
        bounds = units.searchsorted(letters.limits)
        ends = np.repeat(letters.offsets(letters.limits[1:]), np.diff(bounds))
        places = tuple((ends - letters.offsets(units)).tolist())
        return [places[first:last] for first, last in pairwise(bounds.tolist())]

    def _closing(self, chunk: str, last_token: int) -> tuple[int, int]:
        """With the place of a stop that may come off. `last_token` is that token's length."""
        if chunk[-1] == "." and last_token > 1 and chunk[-2] not in ".?!":
            return Closing.ABBREVIATION, self._last_stop
        return closing_of(chunk), 0

    def shapes(self, chunks: list[str]) -> Iterator[Shape]:
        if sum(map(len, chunks)) <= _AT_ONCE:
            return self._shapes(chunks)
        if half := len(chunks) // 2:
            return chain(self.shapes(chunks[:half]), self.shapes(chunks[half:]))
        return map(self._long_shape, chunks)

    def _long_shape(self, chunk: str) -> Shape:
        """Reads it in slices, and no token ends where one of those does."""
        cuts: list[int] = []
        for at in range(0, len(chunk), _AT_ONCE):
            (own,) = self._cuts_in(Letters([chunk[at : at + _AT_ONCE]]))
            cuts += [place + max(0, len(chunk) - at - _AT_ONCE) for place in own]
        return Shape(opening_of(chunk), Closing.NONE, tuple(cuts), (), 0)

    def _shapes(self, chunks: list[str]) -> Iterator[Shape]:
        letters = Letters(chunks)
        cuts, kinds = self._cuts_in(letters), letters.units.kinds
        openings = _OPENINGS.take(kinds[letters.limits[:-1] + MARGIN])
        for at in (openings == _UNCLEAR).nonzero()[0].tolist():
            openings[at] = opening_of(chunks[at])
        closings, stops = [Closing.NONE] * len(chunks), [0] * len(chunks)
        for at in _MAY_CLOSE.take(kinds[letters.limits[1:] - 1]).nonzero()[0].tolist():
            last_token = cuts[at][-1] if cuts[at] else len(chunks[at])
            closings[at], stops[at] = self._closing(chunks[at], last_token)
        fields = zip(openings.tolist(), closings, cuts, repeat(()), stops)
        shapes: Iterator[Shape] = map(tuple.__new__, repeat(Shape), fields)  # spares a call
        if self._orthography:
            shapes = self._orthography.mended(chunks, shapes)
        if not self.kept:
            return shapes
        both = zip(chunks, shapes, strict=True)
        return (self.shape(chunk) if self.keeps_any(chunk) else shape for chunk, shape in both)

    def tokens(self, chunk: str) -> list[str]:
        (cuts,) = self._cuts_in(Letters([chunk]))
        edges = [0, *(len(chunk) - place for place in cuts), len(chunk)]
        return [chunk[start:end] for start, end in pairwise(edges)]

    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        chunk = "".join(tokens)
        return opening_of(chunk), *self._closing(chunk, len(tokens[-1]))

    def cuts(self, text: str) -> list[int]:
        return sentence_cuts(text)
