"""Untagged text as a temporary file of word keys, to be read again in blocks, in any order."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import IO

import numpy as np
from numpy.typing import NDArray

from wordclass.core.threads import batches
from wordclass.models import scheme
from wordclass.training.privacy import is_public
from wordclass.training.word_types import extract_all

REACH = 2  # the words on each side that count as context
UNKNOWN, EDGE, FIRST_WORD = range(3)  # the numbers in a window; words follow, commonest first
MOST_COUNTED = 400_000  # distinct words held at once; past that, the rarest are forgotten

_BATCH_WORDS = 100_000
_LONGEST = 60  # characters of a spelling
_KEY_BYTES = 8


class _Counts:
    """Counts words by their keys, and works each spelling's key out once."""

    def __init__(self) -> None:
        self.uses: Counter[int] = Counter()
        self.capitals: Counter[int] = Counter()  # the uses with one, not first in a sentence
        self.spellings: dict[int, str] = {}
        self._keys: dict[str, int] = {}
        self._characters = 0  # of `_keys`

    def keys_of(self, sentences: list[list[str]]) -> NDArray[np.uint64]:
        if self._characters > 5 * MOST_COUNTED:
            self._keys, self._characters = {}, 0
            self.forget()
        words = [word for sentence in sentences for word in sentence]
        if new := [word for word in dict.fromkeys(words) if word not in self._keys]:
            for word, key in zip(new, extract_all(new).keys[:, scheme.WORD].tolist(), strict=True):
                self._keys[word] = key
                self._characters += len(word)
                self.spellings.setdefault(key, re.sub(r"\d+", "0", word[:_LONGEST].lower()))
        self.uses.update(keys := [self._keys[word] for word in words])
        self.capitals.update(self._keys[w] for own in sentences for w in own[1:] if w[:1].isupper())
        return np.array(keys, np.uint64)

    def forget(self) -> None:
        """Keeps only the commonest, and puts them first."""
        self.uses = Counter(dict(self.uses.most_common(MOST_COUNTED)))
        self.capitals = Counter({key: self.capitals[key] for key in self.uses})
        self.spellings = {key: self.spellings[key] for key in self.uses}


class Spool:
    """Words that differ only in case or digits are one word, as they are to a model."""

    def __init__(
        self, file: IO[bytes], sentences: Iterable[list[str]], most_words: int, min_count: int
    ) -> None:
        self._file = file
        counts = _Counts()
        file.write(bytes(REACH * _KEY_BYTES))  # key 0 stands between sentences
        for batch in batches(sentences, _BATCH_WORDS):
            ends = np.cumsum([len(words) for words in batch])
            file.write(np.insert(counts.keys_of(batch), ends.repeat(REACH), 0).tobytes())
        counts.forget()
        self.places = file.tell() // _KEY_BYTES - 2 * REACH
        kept = [
            key
            for key, word in counts.spellings.items()
            if key and counts.uses[key] >= min_count
            if len(word) < _LONGEST and is_public(word.replace("0", ""))
        ][:most_words]
        self.words = [counts.spellings[key] for key in kept]
        self.counts = np.array([counts.uses[key] for key in kept])
        self.capitals = np.array([counts.capitals[key] for key in kept])
        keys = np.array(kept, np.uint64)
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
