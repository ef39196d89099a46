"""Strings by their ids, so that no token needs a Python object of its own."""

from __future__ import annotations

import re
import sys
import unicodedata
from array import array
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass import native

if TYPE_CHECKING:
    from numpy.typing import NDArray

Buffer = Any  # bytes, a memoryview or a contiguous array; its item type is said where it is used

_LONGEST_REMEMBERED = 100  # characters
_UTF32 = "utf-32-le" if sys.byteorder == "little" else "utf-32-be"
_WRAP = re.compile(r"(?:(?<![ \t])[ \t]++)?(?:\r\n?|\n)[ \t]*+")
# Soft hyphens, spaces of no width, marks of direction and variation selectors. The two joiners
# are part of the spelling in Persian and in India's scripts, so they go only beside alphabets.
_INVISIBLE = re.compile(
    r"[\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
    r"|(?<![^\0-\u052f\u1e00-\u1fff])[\u200c\u200d]+"
)
_UNSTRESSED = dict(zip("\u0400\u040d\u0450\u045d", "\u0415\u0418\u0435\u0438", strict=True))
_STRESS = re.compile(r"[\u0400\u040d\u0450\u045d]|(?<=[\u0400-\u04ff])[\u0300\u0301]")
_NOT_PLAIN = re.compile(
    r"[\xad\u0300\u0301\u034f\u0400\u040d\u0450\u045d\u061c\u200b-\u200f\u2019\u202a-\u202e"
    r"\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)


def as_seen(word: str) -> str:
    """With composed accents, and without invisible characters. An emoji keeps its own."""
    if word.isascii():
        return word
    if _INVISIBLE.search(word) and any(map(str.isalnum, word)) and "\u20e3" not in word:
        word = _INVISIBLE.sub("", word)
    return unicodedata.normalize("NFC", word)


def without_stress(word: str) -> str:
    """Without the accents by which Cyrillic text shows stress. `word` has them composed."""
    return _STRESS.sub(lambda found: _UNSTRESSED.get(found[0], ""), word)


def plain(word: str) -> str:
    """As lemmas are looked up: as it is seen, unstressed, and with the typewriter's apostrophe."""
    return word if word.isascii() else without_stress(as_seen(word)).replace("’", "'")


def all_plain(words: list[str]) -> list[str]:
    """Most lists are so already, and one search finds that out."""
    joined = "\n".join(words)
    is_plain = joined.isascii() or not (
        _NOT_PLAIN.search(joined) or not unicodedata.is_normalized("NFC", joined)
    )
    return words if is_plain else list(map(plain, words))


def shared_start(one: str, other: str) -> int:
    """How many first characters they have in common."""
    for count, (own, others) in enumerate(zip(one, other, strict=False)):
        if own != others:
            return count
    return min(len(one), len(other))


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode(_UTF32, "surrogatepass"), np.uint32)


def text_of(codes: NDArray[np.uint32]) -> str:
    return codes.tobytes().decode(_UTF32, "surrogatepass")


def as_array(numbers: Buffer) -> NDArray[np.integer]:
    """Bytes are uint16."""
    return np.frombuffer(numbers, np.uint16) if isinstance(numbers, bytes) else np.asarray(numbers)


def unwrapped(words: list[str]) -> list[str]:
    """With one space where a line wraps inside a word that has spaces, such as "New York"."""
    joined = "".join(words)
    return [_WRAP.sub(" ", word) for word in words] if "\n" in joined or "\r" in joined else words


class Memo(dict[Any, Any]):
    """`memo[string]` is `function(string)`, kept if the string is short. Threads may share it."""

    def __init__(self, function: Callable[[Any], Any], room: int = 20_000) -> None:
        self._function, self._room = function, room

    def __missing__(self, string: str | None) -> Any:
        result = self._function(string)
        if len(string or "") <= _LONGEST_REMEMBERED:
            if len(self) >= self._room:
                self.clear()
            self[string] = result
        return result


@native.twin
class Strings:
    """Gives each distinct string an id. Id 0 is None. One thread at a time adds, and any read."""

    _BYTES_A_STRING = 500  # with what the stages keep for it

    def __init__(self) -> None:
        self._strings: list[str | None] = [None]
        self._ids: dict[str, int] = {}
        self._characters = 0

    def __len__(self) -> int:
        return len(self._strings)

    def __getitem__(self, id: int) -> str | None:
        return self._strings[id]

    def add(self, strings: list[str]) -> Buffer:
        """Their uint32 ids."""
        new = [own for own in dict.fromkeys(strings) if own not in self._ids]
        self._characters += len("".join(new))
        self._ids.update(zip(new, range(len(self), len(self) + len(new)), strict=True))
        self._strings += map(str.__str__, new)
        return memoryview(array("I", map(self._ids.__getitem__, strings)))

    def adopt(self, other: Any, ids: Buffer) -> Buffer:
        """The ids here of another table's strings."""
        return self.add([other[id] for id in ids])

    def cut(self, data: bytes, starts: Buffer, ends: Buffer) -> Buffer:
        """The ids of int64 ranges of UTF-8, which has 16 bytes to spare after them."""
        ranges = zip(starts.tolist(), ends.tolist(), strict=True)
        return self.add([data[start:end].decode(errors="surrogatepass") for start, end in ranges])

    def size(self) -> int:
        """About the bytes that it takes."""
        return self._BYTES_A_STRING * len(self) + 4 * self._characters

    def close(self) -> None:
        """Frees what only adding needs."""
        self._ids = {}


@native.twin
class Numbering:
    """Numbers distinct ids, or pairs of an id and a label, from 0 in the order first seen."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def number(self, ids: Buffer, labels: Buffer = None) -> tuple[Buffer, Buffer, bytes]:
        """Each one's uint32 number; then the new ones' ids, or None, and their uint16 labels."""
        own = np.frombuffer(labels, np.uint16) if labels is not None else 0
        keys, numbers = (np.asarray(ids, np.int64) << 16 | own).tolist(), self._numbers
        new = [key for key in dict.fromkeys(keys) if key not in numbers]
        numbers.update(zip(new, range(len(numbers), len(numbers) + len(new)), strict=True))
        return (
            memoryview(array("I", map(numbers.__getitem__, keys))),
            memoryview(array("I", [key >> 16 for key in new])) if new else None,
            b"" if labels is None else array("H", [key & 0xFFFF for key in new]).tobytes(),
        )


@native.twin
def take(table: Any, numbers: Buffer, first: int, last: int) -> list[Any]:
    """The item of `table` for each of `numbers` from `first` up to `last`. Bytes are uint16."""
    view = memoryview(numbers).cast("H") if isinstance(numbers, bytes) else memoryview(numbers)
    return [table[number] for number in view[first:last]]
