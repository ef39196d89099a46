"""Where sentences end by rule: between two chunks, by how one closes and the next one opens."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.chunks import Chunks

# Running text with no end in sight is cut, so that a sentence fits in memory.
MOST_CHUNKS = 1000
MOST_CHARACTERS = 100_000


class Opening:
    LOWER = 0
    CAPITAL = 1
    STARTER = 2  # a word that has a capital only where a sentence starts, such as "The"
    DIGIT = 3
    ITEM = 4  # "2.", "b)" or a ruled line
    ADDRESS = 5  # a URL or an e-mail address
    SYMBOL = 6
    TRAILER = 7  # belongs to what came before: a comma, a closing bracket, an emoticon, "[1]"


class Closing:
    NONE = 0
    STOP = 1  # or a question mark, or an exclamation mark
    GUARDED_STOP = 2  # one that lower case overrules, as it does in: "Why?" she asked
    PAUSE = 3  # an ellipsis, an emoticon, a ruled line, an address, "[1]", "etc."
    ABBREVIATION = 4
    LABEL = 5  # an abbreviation if a number follows, and otherwise a word: "No."
    ITEM = 6  # "2."


_CAPITALS = [Opening.CAPITAL, Opening.STARTER]
_FRESH = [*_CAPITALS, Opening.DIGIT, Opening.ITEM, Opening.ADDRESS, Opening.SYMBOL]
_ENDS_BEFORE = {
    Closing.STOP: [*_FRESH, Opening.LOWER],
    Closing.GUARDED_STOP: _FRESH,
    Closing.PAUSE: [*_CAPITALS, Opening.ITEM, Opening.ADDRESS],
    Closing.ABBREVIATION: [Opening.STARTER],
    Closing.LABEL: _CAPITALS,
    Closing.ITEM: _CAPITALS,
}
ENDS_BY_RULE = np.zeros((8, 8), np.bool_)  # [closing, opening]
for _closing, _openings in _ENDS_BEFORE.items():
    ENDS_BY_RULE[_closing, _openings] = True
_MAY_NUMBER = np.zeros(8, np.bool_)  # [closing]
_MAY_NUMBER[[Closing.ITEM, Closing.ABBREVIATION]] = True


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
    opens[1:-1] |= ENDS_BY_RULE.take(closings[:-1] * 8 + openings[1:])
    if len(starts) > MOST_CHUNKS or starts[-1] >= MOST_CHARACTERS:
        _cut_long_sentences(starts, opens)
    # A list item's number or letter is no sentence on its own.
    for item in _MAY_NUMBER.take(closings[:-1]).nonzero()[0].tolist():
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
