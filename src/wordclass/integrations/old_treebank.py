"""Tags tokens as the 1990s Penn Treebank has them, which is how NLTK splits and tags.

The English model learnt the web treebank's conventions. So each token is first cut into the words
that the model knows ("well-known" is three), and their tags are then folded into one of the 45.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise, tee
from typing import NamedTuple, cast

from wordclass.core.arguments import as_words
from wordclass.errors import ArgumentTypeError
from wordclass.splitting.english import English
from wordclass.tagger import Tagger, lexicon_of

Tagged = list[tuple[str, str]]

_LONGEST_COMPOUND = 60  # characters; a longer token is an address or noise, and stays whole

_SPELLINGS = {
    "(": "( [ { -LRB- -LSB- -LCB-",
    ")": ") ] } -RRB- -RSB- -RCB-",
    "``": "`` ` “ ‘ „ «",
    "''": "'' ” »",
    ":": ": ; - -- --- ‒ – — ― .. ... .... …",
    ",": ",",
    ".": ". ? !",
    "#": "#",
    "$": "$",
    "CC": "&",
    "NN": "%",
    "SYM": "/ < >",
    "TO": "to To TO",
}
# Tokens whose tag never depends on their context.
FIXED_TAGS = {token: tag for tag, tokens in _SPELLINGS.items() for token in tokens.split()}
# What the web treebank's other tags become. Only a comma is "," in the old one.
OLDER_TAGS = {"-LRB-": "(", "-RRB-": ")", "HYPH": ":", ",": ":", "NFP": "SYM"}
OLDER_TAGS |= {"ADD": "NN", "AFX": "JJ", "GW": "NN"}

_CLITICS = frozenset(["s", "t", "m", "d", "ll", "re", "ve"])
# What else NLTK cuts in three: AT&T, o’clock, a URL and an e-mail address.
_JOINTS = frozenset("&’:@")
_ONE_WORD = re.compile(r"[A-Z]{1,3}&[A-Z]{1,3}|[oO]’\w+|[a-z]+://.+|[\w.+-]+@[\w-]+\.\w.*")
_STOPS = frozenset(".?!")
_TRAILERS = _STOPS | {"''", "”", "’", "'", ")", "]"}
_NOUNS = ("NN", "NNS", "NNP", "NNPS")
_BEFORE_NOUNS = ("DT", "PRP$", "POS", "JJ", "JJR", "JJS")

_english = English((), ())


class _Cut(NamedTuple):
    tokens: list[str]
    words: list[str]
    ranges: list[tuple[int, int]]  # [tokens]: which of the words give each token its tag


@lru_cache(maxsize=1 << 15)
def _words_of(token: str) -> tuple[str, ...]:
    if token in FIXED_TAGS or not any(map(str.isalnum, token)):
        return (token,)
    return tuple(chain.from_iterable(map(_english.tokens, token.split())))


def _rejoined(word: str, clitic: str) -> tuple[str, str]:
    """The two words that NLTK cut in three at a curly apostrophe: don ’ t is do n't."""
    if clitic in "tT" and word[-1] in "nN" and len(word) > 1:
        return word[:-1], f"{word[-1]}'{clitic}"
    return word, f"'{clitic}"


def _cut(tokens: list[str], kept: frozenset[str]) -> _Cut:
    words: list[str] = []
    ranges: list[tuple[int, int]] = []
    for index, token in enumerate(tokens):
        mark = tokens[index - 1] if index > 1 else None
        if mark == "’" and token.lower() in _CLITICS and tokens[index - 2][-1:].isalnum():
            words[-2:] = _rejoined(words[-2], token)
            ranges.append(ranges[-1])
        elif mark in _JOINTS and _ONE_WORD.fullmatch(
            whole := "".join(tokens[index - 2 : index + 1])
        ):
            first = ranges[-2][0]
            words[first:] = [whole]
            ranges[-2:] = [(first, first + 1)] * 3
        else:
            first, is_whole = len(words), token in kept or len(token) > _LONGEST_COMPOUND
            words += (token,) if is_whole else _words_of(token)
            ranges.append((first, len(words)))
    return _Cut(tokens, words, ranges)


def _sentences(words: list[str]) -> list[list[str]]:
    """People pass a whole text's tokens at once, and the model reads a sentence at a time."""
    starts, stop = [0], ""
    for index, word in enumerate(words):
        if word in _STOPS:
            stop = word
        elif stop and word not in _TRAILERS:
            if word[:1].isupper() or word in ("``", "“") or (stop == "." and word.isalnum()):
                starts.append(index)
            stop = ""
    return [words[first:last] for first, last in pairwise([*starts, len(words)])]


def _mend_apostrophes(words: list[str], tags: list[str]) -> None:
    """The model sees every apostrophe as straight, but a right one never opens a quotation."""
    for index in range(1, len(words)) if "’" in words else ():
        if words[index] == "’" and tags[index] == "``":
            tags[index] = "POS" if tags[index - 1] in ("NNS", "NNPS") else "''"


def _folded(words: list[str], tags: list[str], first: int, last: int) -> str:
    """One tag for a token of several words."""
    inner = [tags[i] for i in range(first, last) if any(map(str.isalnum, words[i]))]
    if len(inner) < 2 or not re.search(r"\w[-‐‑]\w", "".join(words[first:last])):
        return (inner or tags[first:last])[0]  # and/or, 10am, don't, York.
    if set(inner) == {"CD"}:
        return "CD"
    if inner[0] in ("NNP", "NNPS") and inner[-1] in ("NNP", "NNPS", "CD"):
        return "NNPS" if inner[-1] == "NNPS" else "NNP"
    # The head of mother-in-law and of follow-up stands before the preposition.
    head = next((a for a, b in pairwise(inner) if b in ("IN", "RP", "TO")), inner[-1])
    after_determiner = first > 0 and tags[first - 1] in _BEFORE_NOUNS
    if head in ("VB", "VBD", "VBP", "VBZ") and not after_determiner:
        return head
    if last < len(tags) and tags[last] in (*_NOUNS, "JJ"):
        return "JJ"  # a hyphenated modifier, whatever it is made of
    if head in (*_NOUNS, "RB"):
        return head
    return "NN" if after_determiner and head not in ("JJ", "VBN") else "JJ"


def token_lists(sentences: Iterable[Iterable[str]]) -> Iterable[list[str]]:
    if isinstance(sentences, str | bytes) or not isinstance(sentences, Iterable):
        raise ArgumentTypeError(f"expected lists of tokens, not {type(sentences).__name__}")
    return map(as_words, sentences)


def tag_tokens(tagger: Tagger, lists: Iterable[list[str]]) -> Iterator[Tagged]:
    """Each list's tokens, each with one of the 45 tags."""
    kept = frozenset(lexicon_of(tagger).keep)
    ahead, behind = tee(_cut(tokens, kept) for tokens in lists)
    tagged = tagger.tag_sentences(chain.from_iterable(_sentences(cut.words) for cut in ahead))
    for tokens, words, ranges in behind:
        tags: list[str] = []
        while len(tags) < len(words):
            tags += cast("list[str]", next(tagged).xpos)
        _mend_apostrophes(words, tags)
        folded = (tags[a] if b - a == 1 else _folded(words, tags, a, b) for a, b in ranges)
        yield [
            (token, FIXED_TAGS.get(token) or OLDER_TAGS.get(tag, tag))
            for token, tag in zip(tokens, folded, strict=True)
        ]
