"""Where sentences end: decided between two chunks, by how one closes and the next one opens."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.text.chunks import Chunks

# Running text with no end in sight is cut, so that a sentence fits in memory.
MOST_CHUNKS = 1000
MOST_CHARACTERS = 100_000


class Opening:
    LOWER = 0
    CAPITAL = 1
    STARTER = 2  # a word that has a capital only where a sentence starts, such as "The"
    DIGIT = 3
    ITEM = 4  # "2." or "b)"
    BRACKET = 5  # an aside in lower case or a citation
    SYMBOL = 6
    TRAILER = 7  # belongs to what came before: a comma, a closing bracket, an emoticon
    RULE = 8  # "-----"


class Closing:
    NONE = 0
    STOP = 1
    EXCLAMATION = 2  # or question
    QUOTED = 3  # either of those two, inside a quotation mark or a bracket
    ELLIPSIS = 4
    ABBREVIATION = 5
    ITEM = 6  # "2.", which is a number and a stop unless it opens the sentence
    EMOTICON = 7
    STRICT_STOP = 8  # in text that is trusted to start its sentences with capitals
    RULE = 9
    WORD = 10  # no punctuation, but a word that could be a sentence's last
    COLON = 11


_CAPITALS = [Opening.CAPITAL, Opening.STARTER]
_FRESH = [*_CAPITALS, Opening.DIGIT, Opening.ITEM, Opening.SYMBOL, Opening.RULE]
_ENDS_BEFORE = {
    Closing.STOP: [*_FRESH, Opening.LOWER, Opening.BRACKET],
    Closing.EXCLAMATION: [*_FRESH, Opening.LOWER, Opening.BRACKET],
    Closing.QUOTED: _FRESH,
    Closing.ELLIPSIS: [*_CAPITALS, Opening.ITEM, Opening.RULE],
    Closing.ABBREVIATION: [Opening.STARTER],
    Closing.ITEM: _CAPITALS,
    Closing.EMOTICON: _CAPITALS,
    Closing.STRICT_STOP: _FRESH,
    Closing.RULE: _CAPITALS,
}
_ENDS = np.zeros((16, 16), np.bool_)  # [closing, opening]
for _closing, _openings in _ENDS_BEFORE.items():
    _ENDS[_closing, _openings] = True


def sentence_bounds(
    chunks: Chunks,
    openings: NDArray[np.uint8],
    closings: NDArray[np.uint8],
    certain: NDArray[np.bool_],
) -> NDArray[np.int64]:
    """Each sentence's first chunk, then the chunks' count. `certain` [chunks + 1] marks some.

    No decision looks back past the start of its sentence, which is what lets a stream resume there.
    """
    starts = chunks.starts
    opens = certain.copy()
    opens[1:-1] |= _ENDS.take(closings[:-1] * 16 + openings[1:])
    if len(starts) > MOST_CHUNKS or starts[-1] >= MOST_CHARACTERS:
        _cut_long_sentences(starts, opens)
    for item in (closings[:-1] == Closing.ITEM).nonzero()[0].tolist():
        if opens[item] and starts[item + 1] - starts[item] < MOST_CHARACTERS:
            opens[item + 1] = certain[item + 1]
    return opens.nonzero()[0]


def _cut_long_sentences(starts: NDArray[np.int64], opens: NDArray[np.bool_]) -> None:
    bounds = opens.nonzero()[0]
    firsts, lasts = bounds[:-1], bounds[1:] - 1
    long = (lasts - firsts >= MOST_CHUNKS) | (starts[lasts] - starts[firsts] >= MOST_CHARACTERS)
    for first, last in zip(firsts[long].tolist(), lasts[long].tolist(), strict=True):
        while first <= last:
            opens[first] = True
            far = int(starts.searchsorted(starts[first] + MOST_CHARACTERS))
            first = min(first + MOST_CHUNKS, far)
