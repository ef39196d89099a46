"""Many strings as ranges of code points, so that none needs a Python object of its own.

`Index`, `pack` and `take` are the readable twins of native/_index.c, used where that is not built.
"""

from __future__ import annotations

import re
import sys
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from wordclass import native

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
Buffer = Any  # bytes, a memoryview or a contiguous array; its item type is said where it is used

_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"
_WRAP = re.compile(r"(?:(?<![ \t])[ \t]++)?(?:\r\n?|\n)[ \t]*+")
# Soft hyphens, spaces of no width, marks of direction and variation selectors. The two joiners
# are part of the spelling in Persian and in India's scripts, so they go only beside alphabets.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
    r"|(?<![^\0-\u052f\u1e00-\u1fff])[\u200c\u200d]+"
)


def as_seen(word: str) -> str:
    """With composed accents, and without invisible characters. An emoji keeps its own."""
    if word.isascii():
        return word
    if _INVISIBLE.search(word) and any(map(str.isalnum, word)) and "\u20e3" not in word:
        word = _INVISIBLE.sub("", word)
    return unicodedata.normalize("NFC", word)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode(_UTF32, "surrogatepass"), np.uint32)


def as_array(numbers: Buffer) -> NDArray[np.integer]:
    """Bytes are uint16."""
    return np.frombuffer(numbers, np.uint16) if isinstance(numbers, bytes) else np.asarray(numbers)


def unwrapped(words: list[str]) -> list[str]:
    """With one space where a line wraps inside a word that has spaces, such as "New York"."""
    joined = "".join(words)
    return [_WRAP.sub(" ", word) for word in words] if "\n" in joined or "\r" in joined else words


class Index:
    """Numbers distinct strings from 0, in the order first seen. For one thread at a time."""

    _BYTES_A_KEY = 120  # a str's header, an int and a dict entry

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._characters = 0

    def __len__(self) -> int:
        return len(self._numbers)

    def size(self) -> int:
        """The bytes that it holds."""
        return self._BYTES_A_KEY * len(self._numbers) + 4 * self._characters

    def number(self, codes: Buffer, starts: Buffer, ends: Buffer) -> tuple[bytes, list[str]]:
        """The int32 number of each span, and the strings that were new.

        `codes` is uint32, and the spans are int64.
        """
        firsts, lasts = np.frombuffer(starts, np.int64), np.frombuffer(ends, np.int64)
        low, high = (firsts.min(), lasts.max()) if len(firsts) else (0, 0)
        text = np.frombuffer(codes, np.uint32)[low:high].tobytes().decode(_UTF32, "surrogatepass")
        ranges = zip((firsts - low).tolist(), (lasts - low).tolist(), strict=True)
        keys = [text[start:end] for start, end in ranges]
        numbers = self._numbers
        new = [key for key in dict.fromkeys(keys) if key not in numbers]
        numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        self._characters += sum(map(len, new))
        return np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys)).tobytes(), new


def pack(words: list[str]) -> tuple[Buffer, bytes]:
    """The words end to end: uint32 codes, and int64 offsets [words + 1]."""
    codes = code_points("".join(words))
    return codes, np.fromiter(accumulate(map(len, words), initial=0), np.int64).tobytes()


def take(table: Sequence[T], numbers: Buffer, first: int, last: int) -> list[T]:
    """The item of `table` for each of `numbers` from `first` up to `last`. Bytes are uint16."""
    view = memoryview(numbers).cast("H") if isinstance(numbers, bytes) else memoryview(numbers)
    return [table[number] for number in view[first:last]]


if not TYPE_CHECKING and (_index := native.extension("_index")):
    Index, pack, take = _index.Index, _index.pack, _index.take
