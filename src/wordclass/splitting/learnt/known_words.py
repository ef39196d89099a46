"""Finds the corpus's words anywhere in a row of units. They are held as hashes, one bit each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.splitting.learnt.linear import below, mixed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.strings import Buffer

LONGEST = 8  # units in a word
_LONG_ENOUGH = 5  # longer words set the same bit as these
_BITS_A_WORD = 128  # so that under one string in a hundred is taken for a word


def hashes_by_length(keys: NDArray[np.uint32]) -> Iterator[NDArray[np.uint32]]:
    """For each length from 1, the hash of the string that starts at each unit and fits."""
    hashes = np.zeros(len(keys) + 1, np.uint32)
    for skipped in range(min(LONGEST, len(keys))):
        hashes = mixed(hashes[:-1] + keys[skipped:])
        yield hashes


@native.twin
def match_words(keys: Buffer, bits: Buffer) -> bytes:
    """uint8 [3, units], with a bit for each length of word that begins with the unit, that ends
    with it, and that has both it and the one before. The twin of native/boundaries.c.
    """
    begins, ends, inside = found = np.zeros((3, len(keys)), np.uint8)
    unbroken = np.ones(len(keys) + 1, np.bool_)
    for last, hashes in enumerate(hashes_by_length(keys)):
        unbroken = unbroken[:-1] & (keys[last:] != 0)
        places = below(hashes, 8 * len(bits))
        firsts = (bits.take(places >> 3) >> (places & 7) & unbroken).nonzero()[0]
        mark = 1 << min(last, _LONG_ENOUGH - 1)
        begins[firsts] |= mark
        ends[firsts + last] |= mark
        for later in range(1, last + 1):
            inside[firsts + later] |= mark
    return found.tobytes()


class KnownWords:
    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        count = 1 << min(26, (_BITS_A_WORD * len(hashes) + 4).bit_length())
        places = below(hashes, count)
        self._bits = np.zeros(count // 8, np.uint8)
        np.bitwise_or.at(self._bits, places >> 3, (1 << (places & 7)).astype(np.uint8))

    def matches(self, keys: NDArray[np.uint32]) -> NDArray[np.uint8]:
        return np.frombuffer(match_words(keys, self._bits), np.uint8).reshape(3, -1)
