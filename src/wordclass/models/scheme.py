"""What a model sees of a word, as 64-bit keys. Training and tagging share this one definition.

Model files store the keys, so scheme 1 is frozen, and tests pin it. Each step works on a matrix
of code points, which costs a fraction of building each feature as a string.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.strings import Buffer, as_seen, without_stress

if TYPE_CHECKING:
    from numpy.typing import NDArray

SCHEME = 1
LONGEST = 24  # of a longer word, only the two ends count
_PREFIXES, _SUFFIXES = 4, 5

NAMES = (
    "form",  # the word as it is written
    "word",  # in lower case, with each run of digits folded to 0
    "case",
    "shape",  # "Xx-0" for "Covid-19"
    "has-hyphen",
    "has-digit",
    "first-part",  # before the first space or hyphen
    "last-part",
    *(f"prefix:{size}" for size in range(1, _PREFIXES + 1)),
    *(f"suffix:{size}" for size in range(1, _SUFFIXES + 1)),
)
FORM, WORD, CASE, SHAPE, HAS_HYPHEN, HAS_DIGIT, FIRST_PART, LAST_PART, PREFIX = range(9)
SUFFIX = PREFIX + _PREFIXES

_CASES = ("lower-case", "all-capitals", "first-capital", "some-capital")
_UPPER, _LOWER, _DIGIT, _HYPHEN, _SPACE = map(ord, "Xx0- ")
_WORD_START, _WORD_END = 0x110000, 0x110001  # past Unicode's last code point

# Other spellings of the same token: treebank escapes, and typographers' marks.
_ALIASES = {"``": '"', "''": '"', "`": "'", "-LRB-": "(", "-RRB-": ")"}
_ALIASES |= {"-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLAIN = str.maketrans("‘’‚‛ʼ´“”„‟‐‑−", "''''''\"\"\"\"---", "\u00ad\u200b\u2060\ufe0e\ufe0f\ufeff")


class Extracted(NamedTuple):
    keys: NDArray[np.uint64]  # [words, len(NAMES)]
    codes: NDArray[np.uint32]  # [words, LONGEST], padded with zeros
    lengths: NDArray[np.int64]  # [words]
    alphabetic: NDArray[np.bool_]  # [words]: two letters or more, and nothing else

    def with_keys(self, more: NDArray[np.uint64]) -> Extracted:
        return self._replace(keys=np.hstack([self.keys, more]))

    def characters(self) -> NDArray[np.uint64]:
        """Keys [words, LONGEST + 2] of the characters, between marks for the start and the end."""
        keys = np.zeros((len(self.codes), LONGEST + 2), np.uint64)
        keys[:, 0] = _WORD_START
        keys[:, 1:-1] = self.codes
        keys[np.arange(len(keys)), self.lengths + 1] = _WORD_END
        return keys


def _ends(word: str, size: int) -> str:
    return word if len(word) <= size else word[: size // 2] + word[-(size // 2) :]


def _normalised(word: str) -> str:
    plain = as_seen(_ends(word, 8 * LONGEST)).translate(_PLAIN)
    plain = without_stress(plain) if "\u0301" in plain else plain
    return _ends(unicodedata.normalize("NFKC", plain), LONGEST)


def _forms(words: Sequence[str]) -> list[str]:
    is_normal = unicodedata.is_normalized
    return [
        word
        if len(word) <= LONGEST
        # Of the marks that `_PLAIN` changes, only this apostrophe is a letter.
        and (word.isascii() or (word.isalpha() and "ʼ" not in word and is_normal("NFKC", word)))
        else _normalised(word)
        for word in map(_ALIASES.get, words, words)
    ]


@lru_cache(4096)
def _folded_and_kind(code: int) -> tuple[int, int]:
    character = chr(code)
    category = unicodedata.category(character)
    if category == "Nd":
        return _DIGIT, _DIGIT
    if category[0] in "LM":
        folded = character.casefold()
        folded = folded if len(folded) == 1 else character.lower()[0]
        return ord(folded), _UPPER if category in ("Lu", "Lt") else _LOWER
    # Symbols share one kind, so that an unseen emoji looks like a seen one.
    return code, ord("☺") if category in ("So", "Sk", "Cn") and code > 127 else code


_ASCII = np.array([_folded_and_kind(code) for code in range(128)], np.uint32)
_ASCII_FOLDED, _ASCII_KINDS = _ASCII.T.copy()


def _fold(codes: NDArray[np.uint32]) -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Each character in lower case, and its kind: X, x, 0, or the character itself."""
    folded, kinds = _ASCII_FOLDED.take(codes, mode="clip"), _ASCII_KINDS.take(codes, mode="clip")
    others = np.flatnonzero(codes > 127)
    if others.size:
        found = codes.flat[others].tolist()
        known = {code: _folded_and_kind(code) for code in set(found)}
        folded.flat[others], kinds.flat[others] = zip(*map(known.__getitem__, found), strict=True)
    return folded, kinds


def _scrambled(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    for factor in (0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93):
        numbers = numbers * np.uint64(factor)
        numbers ^= numbers >> np.uint64(32)
    return numbers


# A string's hash is the sum of each code point times its place's factor, modulo 2**64.
_FACTORS = _scrambled(np.arange(1, LONGEST + 1, dtype=np.uint64)) | np.uint64(1)
_SALTS = _scrambled(np.arange(101, 101 + len(NAMES), dtype=np.uint64))
_PLACES = np.arange(LONGEST)


def _hash_of_kept(codes: NDArray[np.uint32], kept: NDArray[np.bool_]) -> NDArray[np.uint64]:
    """The hash of each row's kept characters, closed up."""
    factors = _FACTORS.take(kept.cumsum(1, dtype=np.int8) - 1)
    hashes: NDArray[np.uint64] = np.einsum("ij,ij->i", factors, codes * kept)
    return hashes


def _count(marked: NDArray[np.bool_]) -> NDArray[np.uint8]:
    counts: NDArray[np.uint8] = np.einsum("ij->i", marked.view(np.uint8))
    return counts


def _case(
    kinds: NDArray[np.uint32], uppers: NDArray[np.uint8], lowers: NDArray[np.uint8]
) -> NDArray[np.int64]:
    """An index into _CASES."""
    return np.where(uppers == 0, 0, np.where(lowers == 0, 1, np.where(kinds[:, 0] == _UPPER, 2, 3)))


def extract(words: Sequence[str]) -> Extracted:
    forms = _forms(words)
    count = len(forms)
    lengths = np.fromiter(map(len, forms), np.int64, count)
    codes = np.array(forms, f"U{LONGEST}").view(np.uint32).reshape(count, LONGEST)
    folded, kinds = _fold(codes)
    changes = np.ones(codes.shape, np.bool_)
    np.not_equal(kinds[:, 1:], kinds[:, :-1], out=changes[:, 1:])
    digits, hyphens = kinds == _DIGIT, kinds == _HYPHEN
    uppers, lowers = _count(kinds == _UPPER), _count(kinds == _LOWER)

    hashes = np.zeros((count, len(NAMES)), np.uint64)
    hashes[:, FORM] = codes @ _FACTORS
    hashes[:, WORD] = folded @ _FACTORS
    hashes[:, CASE] = _case(kinds, uppers, lowers) + 1
    hashes[:, SHAPE] = _hash_of_kept(kinds, changes)
    hashes[:, HAS_HYPHEN] = _count(hyphens) > 0
    if (rows := np.flatnonzero(_count(digits))).size:
        hashes[rows, HAS_DIGIT] = 1
        hashes[rows, WORD] = _hash_of_kept(folded[rows], changes[rows] | ~digits[rows])
    breaks = hyphens | (kinds == _SPACE)
    if (rows := np.flatnonzero(_count(breaks))).size:
        passed = breaks[rows].cumsum(1)
        hashes[rows, FIRST_PART] = _hash_of_kept(folded[rows], passed == 0)
        last = (passed == passed[:, -1:]) & ~breaks[rows]
        hashes[rows, LAST_PART] = _hash_of_kept(folded[rows], last)

    from_end = lengths[:, None] - 1 - _PLACES[:_SUFFIXES]  # [words, _SUFFIXES]
    fits = from_end >= 0
    backwards = folded.take(from_end + LONGEST * np.arange(count)[:, None], mode="clip")
    prefixes = (folded[:, :_PREFIXES] * _FACTORS[:_PREFIXES]).cumsum(1)
    hashes[:, PREFIX:SUFFIX] = prefixes * fits[:, :_PREFIXES]
    hashes[:, SUFFIX:] = (backwards * _FACTORS[:_SUFFIXES]).cumsum(1) * fits

    keys = (hashes + _SALTS) * (hashes != 0)
    return Extracted(keys, codes, lengths, (uppers + lowers == lengths) & (lengths > 1))


def keys_of(words: Sequence[str], alphabetic: NDArray[np.int32]) -> Buffer:
    """`extract(words).keys` from C where it was built. It fills `alphabetic` too."""
    if native.core:
        return native.core.extract(
            _FACTORS, _SALTS, _ASCII, _folded_and_kind, _forms(words), alphabetic
        )
    found = extract(words)
    alphabetic[:] = found.alphabetic
    return found.keys


def describe(word: str) -> list[str]:
    """Each feature of `word` in the order of NAMES, as people read it: "suffix:3:son"."""
    features = extract([word])
    codes = features.codes[:, : max(1, features.lengths[0])]
    folded, kinds = _fold(codes)
    form, lower, shape = ("".join(map(chr, row[0].tolist())) for row in (codes, folded, kinds))
    runs = [i for i in range(len(shape)) if i == 0 or shape[i] != shape[i - 1]]
    parts = lower.replace("-", " ").split(" ")
    values = [
        form,
        "".join(c for i, c in enumerate(lower) if c != "0" or i in runs),
        _CASES[_case(kinds, _count(kinds == _UPPER), _count(kinds == _LOWER))[0]],
        "".join(shape[i] for i in runs),
        *("", "", parts[0], parts[-1]),
        *(lower[:size] for size in range(1, _PREFIXES + 1)),
        *(lower[-size:] for size in range(1, _SUFFIXES + 1)),
    ]
    return [f"{name}:{value}" if value else name for name, value in zip(NAMES, values, strict=True)]


def rows_of(known: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.intp]:
    """Each key's row in a table whose sorted keys start with 0, an absent feature's key.

    Unknown keys get that row too.
    """
    rows = np.searchsorted(known, keys, side="right") - 1
    found: NDArray[np.intp] = rows * (known[rows] == keys)
    return found
