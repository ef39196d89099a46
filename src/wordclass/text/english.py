"""English tokens and sentences, as the Universal Dependencies English Web Treebank has them."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from string import ascii_letters

from wordclass.text import english_words as words
from wordclass.text.rules import Continuation, Rules
from wordclass.text.sentences import Closing, Opening
from wordclass.text.shapes import Shape

_EMOJI = "☺"  # stands for them all in a skeleton
_PLAIN = str.maketrans("’´ʼ‐‑", "'''--")
_TYPOGRAPHY = "[^ -~‘“”–—…]"

_EMOTICON = r"""
    >?[:;=]['-]?(?:\)+|\(+|[DPpO/|\]](?![\w/]))(?!\w) | ^\(-?:$ | \^_*\^ | -_+- | </?3+(?![\w.,])
"""
# The first alternative that matches wins.
_TOKEN = rf"""(?x)
    [A-Za-z]++(?=[,;!?)"”]*+$)
  | (?:[A-Za-z]{{2,12}}://|www\.|mailto:)                            # a URL
    (?:[.,;:!?'*]*+(?:[^.,;:!?'*<>"()\[\]“”‘—…{_EMOJI}]|\([\w-]*+\)))++
  | \w[\w.+%-]{{0,63}}+@\w++(?:[.-]\w++)*+                           # an e-mail address
  | (?<!\w)[@\#][^\W\d]\w*+                                          # a handle or a hashtag
  | (?:\w[\w-]{{0,63}}+\.){{1,8}}(?i:{"|".join(sorted(words.NAME_ENDINGS))})\b
    (?:\.?/[\w/%=&~\#-]*+(?:[.?][\w/%=&~\#-]++)*+)?                  # a domain or a file
  | (?:Ph\.D|[MB]\.Sc|[^\W\d_](?:\.[^\W\d_])+)(?!\w)                 # U.S, before its last stop
  | [a-z]++(?:\.[a-z]{{2,}}+){{2,}}+(?!\w)                           # a dotted name
  | (?:\d{{1,2}}/\d{{1,2}}/\d{{2,4}} | (?:\d-)?\d{{3}}[-/]\d{{3}}-\d{{4}} | \d{{3}}-\d{{4}}
    | \d{{4}}-\d\d-\d\d | \d\d?-\d\d?-\d{{2,4}} | \d{{5}}-\d{{4}} | \d-\d{{4}}
    | \d\d?/\d\d?)(?!\d)                                             # a date or a phone number
  | (?:\d++(?:,\d{{3}})*(?i:st|nd|rd|th|s) | \d*0's | (?<!\w)['‘]\d\ds?(?!'))(?!\w)   # 4th, 1990s
  | \d[A-Z](?![\w.])(?<![KMB]) | \d++[A-Za-z]++\d\w*+                # 3D, 4x4
  | (?:\d++|(?<![\w.])\.\d++)(?:[.:]\d++|,\d{{2,3}}(?!\d))*+         # a number, without its unit
  | (?<![\w'])'(?i:{"|".join(sorted(words.ELISIONS))})(?![\w'])
  | (?:[A-Z]{{1,3}}&[A-Z]{{1,3}} | [a-z]&[a-z] | [bw]/[co] | [nN]/[aA])(?!\w) | w/(?!\w)
  | [A-Z]{{1,2}}\$ | [CF]\#|C\+\+
  | {_EMOTICON}
  | (?:(?i:{"|".join(sorted(words.PREFIXES))})-(?=[^\W_]))*
    [^\W_]\w*+(?:['`][^\W\d_]++|\*++[a-z]++|(?<=\d)\.\d\w*+)*+       # a word
  | \.{{2,}}+(?![?!]) | [.?!]++ | …+\.*
  | -++>|<-++ | [-=_*~+]{{4,}}+ | [<>]= | ([-=_*~+\#$<>'‘`,/\\])\1*+ | (?s:.)
"""
_CLITIC = r"(?i)(?<=\w)(?:n['`]t|['`](?:s|m|d|ll|re|ve))(?=(?:'(?:ve|d))?$)"

_OPENERS, _CLOSERS = "\"'`‘“«([{<*_¿¡", "\"'”»)]}>*_"
_COMMON_ENDINGS = frozenset(
    [
        "",
        *',.?!:;)"”',
        "'s",
        "’s",
        "...",
        "),",
        ").",
        '."',
        ',"',
        ".”",
        ",”",
        ".)",
        '",',
        '".',
        '?"',
    ]
)
_SPECIAL = frozenset(
    word.lower()
    for listed in (
        words.ABBREVIATIONS,
        words.CAPITALISED_ABBREVIATIONS,
        words.FUSED,
        words.STARTERS,
    )
    for word in listed
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _stand_in(grapheme: str) -> str:
    """One character that the patterns treat as they should treat `grapheme`."""
    from unicodedata import category, normalize

    first = normalize("NFC", grapheme[:4])[0]
    if "\ufe0f" in grapheme or (category(first) in ("So", "Cn") and first > "\u2190"):
        return _EMOJI
    return first


def _skeleton(chunk: str) -> tuple[str, list[str] | None]:
    """The chunk with plain apostrophes and one character a grapheme; and these, if any is longer."""
    if chunk.isascii():
        return chunk, None
    plain = chunk.translate(_PLAIN)
    if not _compiled(_TYPOGRAPHY).search(plain):
        return plain, None
    import regex

    graphemes = regex.findall(r"\X", chunk)
    return "".join(map(_stand_in, graphemes)).translate(_PLAIN), graphemes


def _is_abbreviation(word: str) -> bool:
    if word in words.CAPITALISED_ABBREVIATIONS or word.lower() in words.ABBREVIATIONS:
        return True
    if len(word) == 1:
        return word.isupper() or word in "bcdp"
    return word[::2].isalpha() and not word[1::2].strip(".")


def _word_parts(word: str) -> list[str]:
    if lengths := words.FUSED.get(word.lower()):
        cuts = list(accumulate(lengths))
    elif ("'" in word or "`" in word) and "/" not in word and not word[0].isdigit():
        cuts = [clitic.start() for clitic in _compiled(_CLITIC).finditer(word)]
    else:
        cuts = []
    if not cuts:
        return [word]
    return [word[: cuts[0]], *(Continuation(word[a:b]) for a, b in pairwise([*cuts, len(word)]))]


def _opening(tokens: list[str], chunk: str) -> int:
    bare = chunk.lstrip(_OPENERS)
    if _is_emoticon(tokens[0]) or chunk[0] in ",;:.?!)]}”»" or chunk in ('"', "'"):
        return Opening.TRAILER
    if _is_rule(tokens[0]):
        return Opening.RULE
    if len(chunk) < 5 and _compiled(r"\d\d?\.|\(?(?:\d\d?|[a-z])\)").fullmatch(chunk):
        return Opening.ITEM
    if bare[:1].isupper():
        word = _compiled(r"[^\W_]+\.?").match(bare)
        starts = word and word[0].lower() in words.STARTERS and not word[0][1:].isupper()
        return Opening.STARTER if starts else Opening.CAPITAL
    if bare[:1].isalnum() and chunk[0] in "([":
        return Opening.BRACKET
    if bare[:1].islower():
        return Opening.LOWER
    return Opening.DIGIT if bare[:1].isdigit() else Opening.SYMBOL


def _is_emoticon(token: str) -> bool:
    if len(token) == 1:
        return token == _EMOJI
    return not token[0].isalnum() and bool(_compiled("(?x)" + _EMOTICON).fullmatch(token))


def _is_rule(token: str) -> bool:
    return len(token) > 3 and not token.strip("-=_*~+")


def _closing(tokens: list[str]) -> int:
    if _is_emoticon(tokens[-1]):
        return Closing.EMOTICON
    if _is_rule(tokens[-1]):
        return Closing.RULE
    last = next((token for token in reversed(tokens) if token.strip(_CLOSERS)), "")
    enclosed = last != tokens[-1]
    if last.endswith(("..", "…", "….")):
        return Closing.ELLIPSIS
    if not last.endswith((".", "?", "!")):
        return (
            Closing.COLON
            if tokens[-1] == ":"
            else Closing.WORD
            if tokens[-1].islower()
            else Closing.NONE
        )
    if last[0].isalpha():
        return Closing.NONE if last[:-1].lower() in words.TITLES else Closing.ABBREVIATION
    if enclosed:
        return Closing.QUOTED
    if last != ".":
        return Closing.EXCLAMATION
    is_item = len(tokens) == 2 and tokens[0].isdecimal() and len(tokens[0]) <= 2
    return Closing.ITEM if is_item else Closing.STOP


class English(Rules):
    def __init__(self, keep: Iterable[str], abbreviations: Iterable[str]) -> None:
        super().__init__(keep, abbreviations)
        self._common_shapes: dict[tuple[bool, str], Shape] = {}

    def shape(self, chunk: str) -> Shape:
        # Most new chunks are an ordinary word with a common ending, and need no rule of their own.
        ending = chunk.lstrip(ascii_letters)
        if ending in _COMMON_ENDINGS and not self._kept:
            word = chunk.removesuffix(ending)
            if len(word) > 2 and word.lower() not in _SPECIAL:
                key = word < "a", ending
                if key not in self._common_shapes:
                    self._common_shapes[key] = super().shape(("word", "Word")[key[0]] + ending)
                return self._common_shapes[key]
        return super().shape(chunk)

    def tokens(self, chunk: str) -> list[str]:
        skeleton, graphemes = _skeleton(chunk)
        tokens: list[str] = []
        for match in _compiled(_TOKEN).finditer(skeleton):
            token = match[0]
            if token == "." and tokens and _is_abbreviation(tokens[-1]):
                tokens[-1] += token
            elif token == "'" and tokens and tokens[-1][-1] in "sS" and skeleton[0] not in "'‘":
                tokens.append(Continuation(token))
            else:
                tokens += _word_parts(token)
        if skeleton is chunk:
            return tokens
        edges = pairwise(accumulate(map(len, tokens), initial=0))
        parts = ("".join((graphemes or chunk)[start:end]) for start, end in edges)
        return [type(token)(part) for token, part in zip(tokens, parts, strict=True)]

    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        stop = 0
        chunk = "".join(tokens)
        if not chunk.isascii():
            tokens = [_skeleton(token)[0] for token in tokens]
            chunk = "".join(tokens)
        closing = _closing(tokens)
        if closing == Closing.ABBREVIATION:
            stop = 1 if chunk[-1] == "." else 0
        return _opening(tokens, chunk), closing, stop
