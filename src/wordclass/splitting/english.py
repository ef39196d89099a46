"""English tokens and sentences, as the Universal Dependencies English Web Treebank has them."""

import re
from array import array
from collections.abc import Iterable
from functools import cache
from itertools import accumulate, pairwise
from unicodedata import category, normalize

from wordclass import native
from wordclass.splitting import english_words as words
from wordclass.splitting.rules import Continuation, Rules
from wordclass.splitting.sentences import Closing, Opening

_EMOJI = "☺"  # stands for them all in a skeleton
_PLAIN = str.maketrans("’´ʼ‐‑", "'''--")
_TYPOGRAPHY = "[^ -~‘“”–—…]"

_EMOTICON = r"""
    >?[:;=]['-]?(?:\)+|\(+|[DPpO/|\]](?![\w/]))(?!\w) | ^\(-?:$ | \^_*\^ | -_+- | </?3+(?![\w.,])
"""
# Underscores belong to a word only inside it. At its edges they are emphasis.
_REST, _END = r"(?>(?:_*+[^\W_]++)*)", r"(?!_*+[^\W_])"
# The first alternative that matches wins. Python before 3.11.5 misreads a possessive repeat of
# anything but one character, so groups are atomic instead.
_TOKEN = rf"""(?x)
    [A-Za-z]++(?=[,;!?)"”]*+$)
  | (?:[A-Za-z]{{2,12}}://|www\.|mailto:)                            # a URL
    (?>(?:[.,;:!?'*]*+(?:[^.,;:!?'*<>"()\[\]“”‘—…{_EMOJI}]|\([\w-]*+\)))+)
  | \w[\w.+%-]{{0,63}}+@\w++(?>(?:[.-]\w++)*)                        # an e-mail address
  | (?<!\w)[@\#][^\W\d]\w*+                                          # a handle or a hashtag
  | (?:(?:\w[\w-]{{0,63}}+\.){{1,8}}|(?<![\w.])\.)(?i:{"|".join(sorted(words.NAME_ENDINGS))})\b
    (?:\.?/[\w/%=&~\#-]*+(?>(?:[.?][\w/%=&~\#-]++)*))?               # a domain or a file
  | (?:Ph\.D|[MB]\.Sc|[^\W\d_](?:\.[^\W\d_])+){_END}                 # U.S, before its last stop
  | [a-z]++(?>(?:\.[a-z]{{2,}}+){{2,}}){_END}                        # a dotted name
  | (?:\d{{1,2}}/\d{{1,2}}/\d{{2,4}} | (?:\d-)?\d{{3}}[-/]\d{{3}}-\d{{4}} | \d{{3}}-\d{{4}}
    | \d{{4}}-\d\d-\d\d | \d\d?-\d\d?-\d{{2,4}} | \d{{5}}-\d{{4}} | \d-\d{{4}}
    | \d\d?/\d\d?)(?!\d)                                             # a date or a phone number
  | (?:\d++(?:,\d{{3}})*(?i:st|nd|rd|th|s) | \d*0's | (?<!\w)['‘]\d\ds?(?!')){_END}   # 4th, 1990s
  | \d[A-Z]{_END}(?<![KMB]) | \d++[A-Za-z]++\d{_REST}               # 3D, 4x4
  | (?:\d++|(?<![\w.])\.\d++)(?>(?:[.:]\d++|,\d{{2,3}}(?!\d))*)      # a number, without its unit
  | (?<![\w'])'(?i:{"|".join(sorted(words.ELISIONS))})(?![\w']) | (?<=\w)'[sS]{_END}
  | ^[A-Za-z]{{1,2}}-(?=,?$) | ^\+\d++(?![.,]\d)                     # a broken word, a country code
  | (?:[A-Z]{{1,3}}&[A-Z]{{1,3}} | [a-z]&[a-z] | [bw]/[co] | [nN]/[aA]){_END} | w/{_END}
  | [A-Z]{{1,2}}\$ | [CF]\#|C\+\+
  | {_EMOTICON}
  | (?:(?i:{"|".join(sorted(words.PREFIXES))})-(?=[^\W_](?!\.\w\.)))*    # a word
    [^\W_]{_REST}(?>(?:['`][^\W\d_]++|\*++[a-z]++|(?<=\d)\.\d{_REST})*)
  | \.{{2,}}+ | [.?!]++ | …+\.* | ‘'
  | -++>|<-++ | [-=_*~+]{{4,}}+ | [<>]= | ([-=_*~+\#$<>'‘`,/\\])\1*
  | ([^{_EMOJI}])(?:\2{{4,}})? | .
"""
_CLITIC = r"(?i)(?<=\w)(?:n['`]t|['`](?:s|m|d|ll|re|ve))(?=(?:'(?:ve|d))?$)"

_CITATIONS = r"(?:\[\d{1,3}(?:[,–-]\d{1,3}){0,9}\])+"
_ADDRESS = r"[a-z]+://.|www\..|[\w.+-]{1,64}@\w"
_ITEM = r"\d\d?(?:\.\d\d?)*\."

_OPENERS, _CLOSERS = "\"'`‘“«([{<*_¿¡", "\"'”»)]}>*_"
_LOWER = "abcdefghijklmnopqrstuvwxyz"
# The rules treat all runs of ASCII letters alike, save for their length and case: all but these,
# and those of one or two letters.
_SPECIAL = frozenset(
    word.lower().encode()
    for word in (
        *(words.ABBREVIATIONS | words.CASED_ABBREVIATIONS | words.LABELS | words.STARTERS),
        *(*words.FUSED, *words.PREFIXES, *words.NAME_ENDINGS, "www", "mailto"),
    )
)
# What stands for each character in a pattern. A chunk with a 0 has none.
_STAND_INS = array("H", bytes(2 * 0x2030))
for _members, _stand_in_code in ((_LOWER, "a"), (_LOWER.upper(), "A"), ("0123456789", "9")):
    for _member in _members:
        _STAND_INS[ord(_member)] = ord(_stand_in_code)
for _member in '!"#$%&(*+),-./:;=>?@[\\]^_{|}~‘“”–—…':
    _STAND_INS[ord(_member)] = ord(_member)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _stand_in(grapheme: str) -> str:
    """One character that the patterns treat as they should treat `grapheme`."""
    first = normalize("NFC", grapheme[:4])[0]
    if "\ufe0f" in grapheme or "\u2600" <= first <= "\u27bf" or "🀀" <= first < "\U0001fb00":
        return _EMOJI
    return "x" if category(first) == "Cf" else first  # a soft hyphen, say, inside a word


def _skeleton(chunk: str) -> tuple[str, list[str] | None]:
    """The chunk with plain apostrophes and one character a grapheme; and those, if unusual."""
    if chunk.isascii():
        return chunk, None
    plain = chunk.translate(_PLAIN)
    if not _compiled(_TYPOGRAPHY).search(plain):
        return plain, None
    import regex

    graphemes = regex.findall(r"\X", chunk)
    return "".join(map(_stand_in, graphemes)).translate(_PLAIN), graphemes


def _pieces(skeleton: str) -> Iterable[str]:
    """A plain word and one mark need no pattern, so a short job may never compile it."""
    word = skeleton[:-1] if skeleton[-1] in ".,?!" else skeleton
    if word.isascii() and (word.isalpha() or not word):
        return filter(None, (word, skeleton[len(word) :]))
    return (match[0] for match in _compiled(_TOKEN).finditer(skeleton))


def _is_abbreviation(word: str) -> bool:
    if word in words.CASED_ABBREVIATIONS or word in words.LABELS:
        return True
    if word.lower() in words.ABBREVIATIONS:
        return True
    return word[::2].isalpha() and (word.isupper() if len(word) == 1 else set(word[1::2]) == {"."})


def _attach(tokens: list[str], token: str, quoted: bool) -> None:
    """Adds a token that starts with a stop or an apostrophe, which may belong to the one before."""
    before = tokens[-1]
    if token[0] == "." and len(token) <= 2 and _is_abbreviation(before):
        tokens[-1:] = filter(None, [before + ".", token[1:]])
    elif token in ("'s", "'S") or (token == "'" and before[-1] in "sS" and not quoted):
        tokens.append(Continuation(token))
    elif token == "'" and before.endswith("in") and len(before) > 3 and not quoted:
        tokens[-1] += token
    else:
        tokens.append(token)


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


def _is_emoticon(token: str) -> bool:
    if len(token) == 1:
        return token == _EMOJI
    return not token[0].isalnum() and bool(_compiled("(?x)" + _EMOTICON).fullmatch(token))


def _is_ruled_line(token: str) -> bool:
    return len(token) > 3 and not token.strip("-=_*~+")


def _is_address(token: str) -> bool:
    return len(token) > 5 and not token.isalpha() and bool(_compiled(_ADDRESS).match(token))


def _opening(tokens: list[str], chunk: str) -> int:
    bare = chunk.lstrip(_OPENERS)
    if bare[:1].isupper():
        word = next((token for token in tokens if token[0].isalnum()), "")
        starts = word.lower() in words.STARTERS and not word[1:].isupper()
        return Opening.STARTER if starts else Opening.CAPITAL
    if _is_address(tokens[0]):
        return Opening.ADDRESS
    if chunk[0].islower() and chunk[1:] != ")":
        return Opening.LOWER
    if _is_ruled_line(tokens[0]) or _compiled(rf"{_ITEM}|\(?(?:\d\d?|[a-z])\)").fullmatch(chunk):
        return Opening.ITEM
    trails = chunk[0] in ",;:.?!)]}”»" and not chunk[-1].isalnum()
    if trails or _is_emoticon(tokens[0]) or (chunk[0] == "[" and re.match(_CITATIONS, chunk)):
        return Opening.TRAILER
    if bare[:1].islower():
        return Opening.LOWER
    return Opening.DIGIT if bare[:1].isdigit() else Opening.SYMBOL


def _closing(tokens: list[str], chunk: str) -> int:
    final = tokens[-1]
    if _is_emoticon(final) or _is_ruled_line(final) or _is_address(final) or chunk in ")]”»":
        return Closing.PAUSE
    if final == "]" and re.fullmatch(rf"(?:.*[.?!][\"”)]?)?{_CITATIONS}", chunk[-80:]):
        return Closing.PAUSE
    last = next((token for token in reversed(tokens) if token.strip(_CLOSERS)), "")
    if last.endswith(("..", "…", "….")) or last.lower() == "etc.":
        return Closing.PAUSE
    if not last.endswith((".", "?", "!")):
        return Closing.ABBREVIATION if final in ("AM", "PM") else Closing.NONE
    if last[:-1] in words.LABELS:
        return Closing.LABEL
    if last[0].isalpha():
        return Closing.NONE if last[:-1].lower() in words.TITLES else Closing.ABBREVIATION
    if last != final or chunk == ".":  # the latter may be part of ". . ."
        return Closing.GUARDED_STOP
    return Closing.ITEM if chunk[0].isdigit() and re.fullmatch(_ITEM, chunk) else Closing.STOP


class English(Rules):
    keeps_stops = True

    def patterns(self, chunks: list[str]) -> list[bytes | None]:
        found: list[bytes | None] = native.core.patterns(chunks, _STAND_INS, _SPECIAL)
        if not self.kept:
            return found
        return [None if self.keeps_any(c) else own for c, own in zip(chunks, found, strict=True)]

    def tokens(self, chunk: str) -> list[str]:
        skeleton, graphemes = _skeleton(chunk)
        tokens: list[str] = []
        for token in _pieces(skeleton):
            if token[0] in ".'" and tokens:
                _attach(tokens, token, quoted=skeleton[0] in "'‘")
            else:
                tokens += _word_parts(token)
        if skeleton is chunk:
            return tokens
        edges = pairwise(accumulate(map(len, tokens), initial=0))
        parts = ("".join((graphemes or chunk)[start:end]) for start, end in edges)
        return [type(token)(part) for token, part in zip(tokens, parts, strict=True)]

    def edges(self, tokens: list[str]) -> tuple[int, int, int]:
        chunk = "".join(tokens)
        if not chunk.isascii():
            tokens = [_skeleton(token)[0] for token in tokens]
            chunk = "".join(tokens)
        closing = _closing(tokens, chunk)
        has_stop = chunk[-1] == "." and tokens[-1][0].isalpha() and closing != Closing.NONE
        return _opening(tokens, chunk), closing, int(has_stop)
