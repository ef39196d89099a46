"""Tells a text's language: by its script, or else by its words and their runs of three letters.

recipes/identifier makes the table. It also knows languages that have no model, so that Dutch is
not taken for German. Text leaves English only on good evidence, which names and code do not give.
"""

from __future__ import annotations

import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wordclass import models, native

if TYPE_CHECKING:
    from numpy.typing import NDArray

LANGUAGES = (
    *("en", "de", "es", "fr", "it", "pt", "ru", "bg", "mk", "uk", "ca", "cs", "da", "fi", "fil"),
    *("hu", "id", "is", "lt", "lv", "ms", "nb", "nl", "pl", "ro", "sh", "sk", "sl", "sv", "tr"),
    *("vi", "und"),
)
CYRILLIC = ("ru", "bg", "mk", "uk")
_LATIN_OTHERS = [name for name in LANGUAGES[1:] if name not in CYRILLIC]
UNKNOWN = "und"  # as in BCP 47
TABLE = Path(models.__file__).with_name("identifier.safetensors")

# In the table of letters, which has a letter's lower case, plus CAPITAL if it is one.
SPOILS, SPACE, MARK, CAPITAL = 0, 1, 2, 0x8000  # a chunk with a digit or a sign is no prose
ROW_BITS, LONGEST = 14, 20
STEPS = 8  # of a row's entries, in a nat
_FLOOR = 6 * STEPS  # no one word counts more against a language
_PLAIN_WEIGHT = 3  # a word with a capital weighs 1, since it may be a name
_NAT = STEPS * _PLAIN_WEIGHT

# The lead over English, in nats: so many, and so many more for each word.
_LIKELY, _PLAIN = (7.5, 0.5), (12, 1.2)
_MISFIT = 2.2  # nats a word; if the best language fits worse, the text is in none of them
_HEAD_START = 5 * _NAT  # of the languages that have a model
_WINDOW, _MOST_WINDOWS, _MANY_WORDS = 96, 256, 50

# Patterns are compiled on first use, since English needs none.
_SCRIPTS = "[\u0370-\u1dff\u1f00-\u1fff\u3040-\ud7ff\uff66-\uff9f]"
_LATIN, _CYRILLIC = "[A-Za-zÀ-ÖØ-öø-ɏ]", "[\u0400-\u052f]"
_KANA, _HAN = "[ぁ-ゖァ-ヺｦ-ﾟ]", "[\u3400-\u9fff]"
_ADDRESS = r"(?a)(?:[@#]|https?:)[!-~]++"
_UNTITLED = r"(?<!\S)\W?(?:[^\W\dA-ZÀ-Þ]|[A-ZÀ-Þ]{2})"
_PROSE = r"(?<!\w)(?:[^\W\dA-Z][\w'’]*+ ?,? ){3,}"


class Guess(NamedTuple):
    language: str
    is_plain: bool  # whether the text is surely not English, or surely is


_ENGLISH, _TOO_SHORT = Guess("en", True), Guess("en", False)


def words_in(letters: NDArray[Any], text: str) -> Iterator[list[int]]:
    read = [int(letters[code]) if code < len(letters) else MARK for code in map(ord, text)]
    for _, run in groupby(read, SPACE.__eq__):
        if SPOILS not in (chunk := list(run)):
            yield from (list(word) for is_word, word in groupby(chunk, MARK.__lt__) if is_word)


def rows_of(word: Sequence[int]) -> list[int]:
    """Those of each run of three letters, and two for the whole word."""
    padded, whole = [SPACE, *(letter & ~CAPITAL for letter in word[:LONGEST]), SPACE], 0
    runs = zip(padded, padded[1:], padded[2:], strict=False)
    keys = [(before * 8191 + own) * 8191 + after for before, own, after in runs]
    for letter in padded[1:-1]:
        whole = whole * 65599 + letter
    return [key * 0x9E3779B1 % 2**32 >> 32 - ROW_BITS for key in (*keys, whole, whole * 65599)]


@native.twin
def scores(letters: NDArray[Any], table: NDArray[Any], text: str) -> tuple[int, bytes]:
    """The best lead over English; and int32 scores [LANGUAGES], followed by the words' weight."""
    totals = [0] * (len(LANGUAGES) + 1)
    for word in words_in(letters, text):
        sums, weight = table[rows_of(word)].sum(0), 1 if word[0] & CAPITAL else _PLAIN_WEIGHT
        own = [*(sums - sums.max()).clip(-_FLOOR).tolist(), 1]
        totals = [total + weight * score for total, score in zip(totals, own, strict=True)]
    return max(totals[1:-1]) - totals[0], array("i", totals).tobytes()


@cache
def _tables() -> tuple[NDArray[Any], NDArray[Any]]:
    from safetensors.numpy import load_file

    arrays = load_file(TABLE)
    return arrays["letters"], arrays["table"]


@cache
def _scripts() -> re.Pattern[str]:
    return re.compile(_SCRIPTS)


def sample(text: str, windows: int = _MOST_WINDOWS) -> str:
    """Stretches from all through the text."""
    if (step := len(text) // windows) <= _WINDOW:
        return text
    starts = range((step - _WINDOW) // 2, len(text) - _WINDOW, step)
    return "/ /".join([text[at : at + _WINDOW] for at in starts])  # which spoils the cut words


def _best(totals: Sequence[int], among: Sequence[str]) -> str:
    return max(
        among, key=lambda name: totals[LANGUAGES.index(name)] + _HEAD_START * (name in models.READY)
    )


def _by_script(text: str, totals: Sequence[int]) -> str | None:
    """For a text that is mostly in another script than Latin."""
    text = re.sub(_ADDRESS, "", text)
    others = sum(map(str.isalpha, _scripts().findall(text)))
    kana, han, cyrillic = (len(re.findall(own, text)) for own in (_KANA, _HAN, _CYRILLIC))
    if others + 2 * (kana + han) <= len(re.findall(_LATIN, text)):  # such a character is a syllable
        return None
    if 2 * cyrillic > others:
        return _best(totals, CYRILLIC)
    if 2 * (kana + han) > others:
        # A name or a heading can do without kana, and then has only characters that Japan uses.
        is_heading = han < 12 and b"?" not in "".join(re.findall(_HAN, text)).encode(
            "cp932", "replace"
        )
        return "ja" if 20 * kana > han or is_heading else "zh"
    return UNKNOWN if others > 1 else None  # a lone Greek letter is a symbol


def identify(text: str) -> Guess:
    letters, table = _tables()
    # A tenth of the text is enough to show that it is English, as most is.
    glance = text if len(text) < 300 else sample(text, min(2 + len(text) // 1000, 64))
    lead, packed = scores(letters, table, glance)
    if lead <= 0 and (glance.isascii() or not _scripts().search(glance)):
        if lead < -10 * _NAT:
            return _ENGLISH
        if glance is text:
            return _TOO_SHORT
    if glance is not text:
        lead, packed = scores(letters, table, text := sample(text))
    *totals, weight = array("i", packed)
    if not text.isascii() and (language := _by_script(text, totals)):
        return Guess(language, True)
    words = weight / _PLAIN_WEIGHT
    if 4 * len(re.findall(_UNTITLED, text)) < len(text.split()):  # a list of names
        return _TOO_SHORT
    misfit = -max(totals) / _NAT / max(words, 1)
    if misfit > _MISFIT / 2 and len(text) > 2 * _WINDOW:  # it may be in several languages
        parts = (text[at : at + 2 * _WINDOW] for at in range(0, len(text), 2 * _WINDOW))
        votes = list(map(identify, parts))
        ((name, _),) = Counter(own.language for own in votes).most_common(1)
        return Guess(name, Guess(name, True) in votes)
    if misfit > _MISFIT:
        is_prose = 3 * sum(map(len, re.findall(_PROSE, text))) > len(text) and re.search(
            "[.,?!]", text
        )
        is_strange = -totals[0] > (_PLAIN[0] + 2.5 * words) * _NAT
        return Guess(UNKNOWN, True) if is_prose and is_strange else _TOO_SHORT
    is_likely, is_plain = (
        lead >= (least + each * words) * _NAT for least, each in (_LIKELY, _PLAIN)
    )
    if not is_likely:
        return Guess("en", words > _MANY_WORDS)
    return Guess(_best(totals, _LATIN_OTHERS), is_plain)
