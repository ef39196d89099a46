"""The one vocabulary: each distinct string has an id, and every stage keeps its cache by those."""

from __future__ import annotations

from _thread import _local
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.columns import Coded
from wordclass.core.strings import Buffer, Numbering, Strings, take, unwrapped

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray

# A thread's memory, and the shares of it for the strings, the words' rows and the features' rows.
BYTES = 168 * 2**20
STRINGS_SHARE, WORDS_SHARE, PAIRS_SHARE = 1 / 6, 7 / 12, 1 / 4
_CACHE_LINE = 64


class Vocabulary(dict[Callable[[Strings], Any], Any]):
    """`vocabulary[make]` is a stage's cache, made on first use. For one thread at a time."""

    def __init__(self) -> None:
        self.strings = Strings()

    def __missing__(self, make: Callable[[Strings], Any]) -> Any:
        return self.setdefault(make, make(self.strings))

    def ids_of(self, words: Coded) -> Buffer:
        """uint32 [words]. Those of another vocabulary are looked up again."""
        table, ids = words
        if table is self.strings:
            return ids
        if isinstance(table, Strings):
            return self.strings.adopt(table, ids)
        return np.asarray(self.strings.add(table)).take(ids)


class Vocabularies:
    """Lends each caller a vocabulary that no other thread is using.

    Nothing is shared and nothing is locked, so eviction and `fork` cannot catch a reader half way.
    Give one back only after success: one that an exception left half updated is dropped.
    """

    def __init__(self) -> None:
        self._idle: dict[object, Vocabulary] = {}  # by their strings
        self._thread = _local()

    def borrow(self, table: object = None) -> Vocabulary:
        """If it is free, the one with these strings, or else the one that this thread had last."""
        idle, thread = self._idle, self._thread
        own = idle.pop(table, None)
        if own is None and (own := idle.pop(getattr(thread, "strings", None), None)) is None:
            try:
                own = idle.popitem()[1]
            except KeyError:
                own = Vocabulary()
            thread.strings = own.strings
        return own

    def give_back(self, vocabulary: Vocabulary) -> None:
        """A full one is let go. Its strings live on only for the batches that point into them."""
        if vocabulary.strings.size() <= BYTES * STRINGS_SHARE:
            self._idle[vocabulary.strings] = vocabulary
        else:
            vocabulary.strings.close()
            self._thread.strings = None

    def coded(self, words: list[str] | Coded) -> Coded:
        strings = (vocabulary := self.borrow()).strings
        coded = Coded(
            strings, vocabulary.ids_of(words) if isinstance(words, Coded) else strings.add(words)
        )
        self.give_back(vocabulary)
        return coded


class RowCache:
    """A stage's rows: one for each distinct word, or for each pair of a word and its label.

    When it is full it starts again, which costs a few per cent.
    """

    def __init__(self, strings: Strings, capacity: int) -> None:
        self.strings, self.capacity, self.numbering = strings, capacity, Numbering()
        self.allocate(capacity)

    def allocate(self, count: int) -> None:
        raise NotImplementedError

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        """Works out the rows from `first` on."""
        raise NotImplementedError

    def rows_of(self, ids: Buffer, labels: Buffer = None) -> Buffer:
        """uint32 [words], which hold until the next call. `labels` is uint16."""
        rows, new, new_labels = self.numbering.number(ids, labels)
        if new is not None:
            if (count := len(self.numbering)) > self.capacity:
                self.numbering = Numbering()
                rows, new, new_labels = self.numbering.number(ids, labels)
                if (count := len(new)) > self.capacity:
                    self.allocate(count)
            words = unwrapped(take(self.strings, new, 0, len(new)))
            self.fill(count - len(new), words, new_labels)
        return rows


def aligned_rows(count: int, size: int, kind: DTypeLike) -> NDArray[Any]:
    """[count, size], from the start of a cache line. Only pages that get written take memory."""
    length = count * size * np.dtype(kind).itemsize
    memory = np.empty(length + _CACHE_LINE, np.uint8)
    return memory[-memory.ctypes.data % _CACHE_LINE :][:length].view(kind).reshape(count, size)
