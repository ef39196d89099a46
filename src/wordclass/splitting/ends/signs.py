"""What a chunk shows of a sentence's edges: its word, its outline, and the signs that they bear.

An outline has a letter for each kind of character, and runs are cut short: two for letters, and
three for the rest. So "(Figure" is "(Xxx", and "p.1984" is "x.ddd".
"""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import groupby
from unicodedata import category, name, normalize
from zlib import crc32

# Signs of the outline. The first four keep this order: native/ends.c pairs them by shifting.
OPENS_BRACKET, OPENS_QUOTE, CLOSES_BRACKET, CLOSES_QUOTE, RUNS_ON, LOWER, FINAL = (
    1 << bit for bit in range(7)
)
CAPITAL, NUMBER, CODE, VERSE, YEAR, SECTION, AMPERSAND, DASH, HAS_DASH, COMMA = (
    1 << bit for bit in range(7, 17)
)
DOTTED, INITIAL, ACRONYM, CRY, FOOTNOTE, COLON, HEADING, BULLET, HYPHEN, ITEM, LETTER, RULED = (
    1 << bit for bit in range(17, 29)
)
# Signs of the word, which a model stores from bit 0 up.
WORD_SIGNS = 32
VERB, PLAIN, COMMON, NAME, STARTER, LEADER, CLIPPED, SPEECH, LETTERED, DATE, OFFICIAL, LABEL = (
    1 << bit for bit in range(WORD_SIGNS, WORD_SIGNS + 12)
)
# Signs of the place. BRIEF is a word of at most five letters.
STARTS_LINE, INDENTED, BRIEF = (1 << bit for bit in range(44, 47))
OPENINGS, CLOSINGS = 47, 55  # the bits of the first Opening and of the first Closing

_CLOSERS = r"""["')>*_]*"""
_OUTLINE_SIGNS = {
    OPENS_BRACKET: r".*\([^)]*",
    OPENS_QUOTE: r"""[(*_m-]*(?:["'].*[Xxod].*|<.*)""",
    CLOSES_BRACKET: r".*\)[^(]*",
    CLOSES_QUOTE: r""".*(?:>|[^(]"|[.,?!]')[^Xxod]*""",
    RUNS_ON: r".*[Xxd,]",  # before lower case, no sentence ends here
    LOWER: r"x.*",
    FINAL: rf".*[.?!l]{_CLOSERS}",
    CAPITAL: r"""["'(<*_i]*X.*""",
    NUMBER: r"[(#$]?d.*",
    CODE: r"\(?(?:XX?[-.]?d.*|XX(?:[-.,:;)].*)?|X[,:;)].*)",  # S2, A.1, IV
    VERSE: r"d+:d.*",
    YEAR: r"\(ddd.*\)[.,:;]?",
    SECTION: r"s.*",
    AMPERSAND: r"&",
    DASH: r"[m-]+(?:x.*)?",
    HAS_DASH: r".*(?:m|--).*|-",
    COMMA: rf".*,{_CLOSERS}",
    DOTTED: r"(?:.*[^Xx.])?[Xx]+\.",
    INITIAL: r"""["'(]?X\.""",
    ACRONYM: r"""["'(]?(?:(?:Xx?|x)\.){2,}""",
    CRY: rf".*[?!]{_CLOSERS}",
    FOOTNOTE: r""".*(?:[.?!]["')]?n[n,m-]*|(?:[xX]{2}|[)%"]|^ddd)[.?!]["')]?dd?(?:[,m-]dd?)*)""",
    COLON: rf".*[:;]{_CLOSERS}",
    HEADING: r"#+",
    BULLET: r"b.*|\|",
    HYPHEN: r"[-*+m]",
    ITEM: r"dd?(?:\.dd?)*\.|\(?(?:dd?|x|X|XX)\)",
    LETTER: r"[Xx]\.",
    RULED: r"---|===|___|\*\*\*|```x*|.*[^*]\*\*:?",
}

_KINDS = {
    '"': "“”„‟＂「」『』",
    "'": "‘’‚´ʼ",
    "(": "[{",
    ")": "]}",
    "<": "«‹",
    "L": "<",  # as a guillemet, but it opens something only before a letter
    ">": "»›",
    "-": "‐‑−",
    ".": "。｡．।॥۔։።။។",
    "?": "？؟፧",
    "!": "！",
    ",": "、，،",
    "b": "•◦‣⁃∙·▪▫■□●○◆◇►▶▸➢➤→✓✔☐☑・\uf0b7\uf0a7",
    "i": "¿¡",
    "l": "…",
    "m": "–—―",
    "n": "†‡",
    "s": "§¶",
}
_KIND_OF = {member: kind for kind, members in _KINDS.items() for member in members}
_CATEGORIES = {"Lu": "X", "Lt": "X", "Ll": "x", "Lo": "o", "Lm": "o", "Nd": "d"}
_CATEGORIES |= {"Ps": "(", "Pe": ")", "Sc": "$", "So": "e"}

HEAD, TAIL = 8, 24  # how many characters are read at each end of a long chunk


@lru_cache(1 << 14)
def fold(code: int) -> int:
    """The character without case or accent, times 256, plus its kind; 0 for one passed over."""
    character = chr(code)
    group = category(character)
    if group[0] == "M" or group == "Cf":
        return 0
    kind = _KIND_OF.get(character) or _CATEGORIES.get(group, "~")
    if kind == "~" and " " < character <= "~":
        kind = character
    elif group == "No" and name(character, "").startswith("SUPERSCRIPT"):
        kind = "n"
    base, *accents = list(normalize("NFD", character.lower()))
    if accents and category(accents[0])[0] != "M":  # a Hangul syllable
        base = character
    return ord(kind if kind in "d'" else base) << 8 | ord(kind)


def _hashed(characters: list[int]) -> int:
    key = 0
    for character in characters:
        key = (key + (character >> 8)) * 0x9E3779B1 & 0xFFFFFFFF
        key ^= key >> 15
    return key


def read_chunk(chunk: str) -> tuple[int, bytes, int]:
    """Its word's key, its outline, and its word's last two letters and length in one number.

    The word runs from the first letter to the last; with no letter, it is the whole chunk.
    """
    if len(chunk) > HEAD + TAIL:
        chunk = chunk[:HEAD] + chunk[-TAIL:]
    characters = list(filter(None, map(fold, map(ord, chunk))))
    kinds = [character & 255 for character in characters]
    letters = [at for at, kind in enumerate(kinds) if kind in b"Xxo"]
    word = characters[letters[0] : letters[-1] + 1] if letters else characters
    outline = b"".join(bytes(run)[: 3 - (kind in b"Xxo")] for kind, run in groupby(kinds))
    return _hashed(word), outline, _hashed(word[-2:]) & ~15 | min(len(word), 15)


@cache
def _all_signs() -> re.Pattern[str]:
    return re.compile("".join(f"(?:(?=(?:{sign})$)()|)" for sign in _OUTLINE_SIGNS.values()))


def outline_traits(outline: bytes) -> tuple[int, int, int, int]:
    """Its signs, and keys for all of it, for how it starts and for how it ends."""
    compares = re.match(rb"[(*_m-]*L+(?![LXxo/])", outline)
    outline = outline.replace(b"L", b"<")
    found = _all_signs().match(outline.decode())
    assert found
    signs = sum(s for s, mark in zip(_OUTLINE_SIGNS, found.groups(), strict=True) if mark == "")
    signs &= ~OPENS_QUOTE if compares else signs
    lead = len(outline) - len(outline.lstrip(b"\"'(<*_im-"))
    tail = outline[len(outline.rstrip(b"\"')>*_.,:;?!lm-ne")) :][-3:]
    return signs, crc32(outline), crc32(outline[: lead + 2][:4]), crc32(tail)
