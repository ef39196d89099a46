"""Untagged text as a temporary file of word keys, to be read again in blocks, in any order."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import IO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordclass.core.threads import batches
from wordclass.models import scheme
from wordclass.training.privacy import is_public
from wordclass.training.vocabulary import Forms, extract_all

REACH = 2  # the words on each side that count as context
UNKNOWN, EDGE, FIRST_WORD = range(3)  # the numbers in a window; words follow, commonest first
MOST_COUNTED = 400_000  # distinct words held at once; past that, the rarest are forgotten

_BATCH_WORDS = 100_000
_LONGEST_SPELLING = 60
_KEY_BYTES = 8


class Tally(NamedTuple):
    keys: NDArray[np.uint64]  # [words]
    counts: NDArray[np.int64]  # [words]
    capitals: NDArray[np.int64]  # [words]: the counts with a capital, not first in a sentence
    spellings: list[str]

    def commonest(self, most: int) -> Tally:
        order = np.argsort(-self.counts, kind="stable")[:most]
        spellings = [self.spellings[i] for i in order]
        return Tally(self.keys[order], self.counts[order], self.capitals[order], spellings)

    def merged(self, other: Tally) -> Tally:
        keys, first, places = np.unique(np.append(self.keys, other.keys), True, True)
        counts = np.bincount(places, np.append(self.counts, other.counts)).astype(np.int64)
        capitals = np.bincount(places, np.append(self.capitals, other.capitals)).astype(np.int64)
        spellings = self.spellings + other.spellings
        return Tally(keys, counts, capitals, [spellings[i] for i in first]).commonest(MOST_COUNTED)


def _no_words() -> Tally:
    return Tally(np.zeros(0, np.uint64), np.zeros(0, np.int64), np.zeros(0, np.int64), [])


class _Counter:
    """Counts words as they are written, so that each one's key is worked out once."""

    def __init__(self) -> None:
        self.tally = _no_words()
        self._forms = Forms()
        self.characters = 0

    def keys_of(self, sentences: list[list[str]]) -> NDArray[np.uint64]:
        numbers = self._forms.number(sentences)
        keys, counts, capitals, spellings = self.tally
        if new := self._forms.words()[len(keys) :]:
            keys = np.append(keys, extract_all(new).keys[:, scheme.WORD])
            spellings += [re.sub(r"\d+", "0", word[:_LONGEST_SPELLING].lower()) for word in new]
            self.characters += sum(map(len, new))
        counts = np.pad(counts, (0, len(new))) + np.bincount(numbers, minlength=len(keys))
        named = [at and word[:1].isupper() for words in sentences for at, word in enumerate(words)]
        more = np.bincount(numbers[np.array(named, np.bool_)], minlength=len(keys))
        self.tally = Tally(keys, counts, np.pad(capitals, (0, len(new))) + more, spellings)
        return keys[numbers]


class Spool:
    """Words that differ only in case or digits are one word, as they are to a model."""

    def __init__(
        self, file: IO[bytes], sentences: Iterable[list[str]], most_words: int, min_count: int
    ) -> None:
        self._file = file
        tally, counter = _no_words(), _Counter()
        file.write(bytes(REACH * _KEY_BYTES))  # key 0 stands between sentences
        for batch in batches(sentences, _BATCH_WORDS):
            ends = np.cumsum([len(words) for words in batch])
            file.write(np.insert(counter.keys_of(batch), ends.repeat(REACH), 0).tobytes())
            if counter.characters > 5 * MOST_COUNTED:
                tally, counter = tally.merged(counter.tally), _Counter()
        tally = tally.merged(counter.tally)
        self.places = file.tell() // _KEY_BYTES - 2 * REACH
        whole = [
            len(word) < _LONGEST_SPELLING and is_public(word.replace("0", ""))
            for word in tally.spellings
        ]
        counts = tally.counts * ((tally.keys != 0) & np.array(whole, np.bool_))
        kept = min(most_words, int((counts >= min_count).sum()))
        keys, self.counts, self.capitals, self.words = tally._replace(counts=counts).commonest(kept)
        order = keys.argsort()
        self._keys = np.append(np.uint64(0), keys[order])
        self._numbers = np.append(EDGE, FIRST_WORD + order)

    def windows(self, start: int, count: int) -> NDArray[np.int64]:
        """[words, 2 × REACH + 1]: the numbers around each kept word among `count` places."""
        self._file.seek(start * _KEY_BYTES)
        keys = np.frombuffer(self._file.read((count + 2 * REACH) * _KEY_BYTES), np.uint64)
        rows = scheme.rows_of(self._keys, keys)
        numbers = np.where(self._keys[rows] == keys, self._numbers[rows], UNKNOWN)
        windows = np.lib.stride_tricks.sliding_window_view(numbers, 2 * REACH + 1)
        return windows[windows[:, REACH] >= FIRST_WORD]
