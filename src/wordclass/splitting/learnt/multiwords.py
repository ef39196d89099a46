"""Which tokens are several words, and which words. The context decides for such as "des"."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

import numpy as np

from wordclass.splitting.learnt.clitics import Clitics
from wordclass.splitting.learnt.letters import Kind, folded, key_of, kind_of
from wordclass.splitting.learnt.linear import MARGIN, Linear
from wordclass.splitting.learnt.sealed import name_of, unsealed
from wordclass.splitting.learnt.stored import section, words_in

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.parts import Part
    from wordclass.splitting.learnt.orthography import ListedClitics

# What a template can read of a token. Its class stands for its commonest tag, or is 0 if it is new.
FACTS = ("key", "kind", "ending", "class")
_ZEROS = str.maketrans("123456789", "0" * 9)


class WordClasses:
    """The class of each word of the corpus, by its key."""

    def __init__(self, keys: NDArray[np.uint32], classes: NDArray[np.uint8]) -> None:
        self._keys, self._classes = keys.data, classes.data

    def class_of(self, word: str) -> int:
        at = bisect_left(self._keys, key := key_of(word))
        return self._classes[at] if at < len(self._keys) and self._keys[at] == key else 0

    def facts_of(self, token: str) -> tuple[int, int, int, int]:
        word, kind = folded(" ".join(token.split())), kind_of(token[0])
        if kind == Kind.DIGIT:
            word = word.translate(_ZEROS)
        kind = Kind.CAPITALISED if kind == Kind.UPPER else kind
        return key_of(word), kind, key_of(word[-2:]), self.class_of(word)


class Guesser:
    """Splits the tokens that are not in the table."""

    def __init__(self, part: Part, vocabulary: WordClasses, listed: ListedClitics | None) -> None:
        self._listed = listed
        after, before = section(part, "after"), section(part, "before")
        self._after = after and Clitics(after, vocabulary.class_of)
        self._before = before and Clitics(before, lambda word: vocabulary.class_of(word[::-1]))

    def splits(self, forms: list[str], tokens: list[str]) -> dict[int, list[str]]:
        """By place, the words of those that have several. `forms` are the `tokens`, folded."""
        if not self._listed:
            return self._guessed(forms, tokens)
        # A hyphen shows where a clitic starts, so there the dictionary need not know the verb.
        places = [at for at, form in enumerate(forms) if "-" in form]
        guessed = self._guessed([forms[at] for at in places], [tokens[at] for at in places])
        return {places[at]: words for at, words in guessed.items()} | self._listed.splits(
            forms, tokens
        )

    def _guessed(self, forms: list[str], tokens: list[str]) -> dict[int, list[str]]:
        found = self._after.splits(forms, tokens) if self._after else {}
        if self._before:
            hosts = [found[at][0] if at in found else form for at, form in enumerate(forms)]
            for at, mirrored in self._before.splits([own[::-1] for own in hosts], tokens).items():
                found[at] = [word[::-1] for word in reversed(mirrored)] + found.get(at, [])[1:]
        return found


def vocabulary_in(part: Part) -> WordClasses:
    keys = part.array("keys", np.uint32, None)
    return WordClasses(keys, part.array("classes", np.uint8, len(keys)))


def _cased_like(token: str, words: list[str]) -> list[str]:
    if token.isupper() and any(map(str.isupper, token[1:])):
        return [word.upper() for word in words]
    return [words[0][0].upper() + words[0][1:], *words[1:]] if token[0].isupper() else words


class Multiwords:
    def __init__(self, part: Part, listed: ListedClitics | None = None) -> None:
        self.vocabulary = vocabulary_in(part)
        self._doubtful = words_in(part, "doubtful")
        self._table = words_in(part, "sure") | self._doubtful
        self._is_sealed = bool(part.description.get("sealed"))  # earlier models' tables are plain
        self._guesser = Guesser(part, self.vocabulary, listed)
        self.context = Linear(part, len(FACTS), range(-MARGIN, MARGIN + 1))

    def splits(self, tokens: list[str]) -> dict[int, tuple[list[str], bool]]:
        """By place, the words of those that have several, and whether the context must agree."""
        forms = list(map(folded, tokens))
        found = self._guesser.splits(forms, tokens)
        names = list(map(name_of, forms)) if self._is_sealed else forms
        for at in (at for at, name in enumerate(names) if name in self._table):
            entry = self._table[names[at]]
            found[at] = unsealed(forms[at], entry) if self._is_sealed else entry
        return {
            at: (_cased_like(tokens[at], words), names[at] in self._doubtful)
            for at, words in found.items()
            if len(words) > 1
        }
