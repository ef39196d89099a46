"""Turns model-labelled sentences into kinds of text that the corpora lack, labels and all.

A word keeps its labels from the real sentence, where they were easy to see.
"""

import random
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from swapping import Lexicon

HABITS = {"every", "always", "usually", "often", "sometimes", "daily", "nowadays", "regularly"}
LIKE_THEIR_PAST = ["read"] * 5 + ["put", "cut", "set", "hit", "shut", "split", "spread", "quit"]
TIMES = ["night", "week", "year", "month", "summer", "weekend", "time"]
WHEN = [("VBP", "every", "DET", "DT"), ("VBP", "each", "DET", "DT"), ("VBD", "last", "ADJ", "JJ")]
IN_THE_PRESENT = {"was": "is", "were": "are"}
# A letter for each word, so that a kind of phrase is a regular expression. "is" has its own.
LETTERS = {"VB": "v", "RP": "p", "DT": "d", "PRP$": "m", "JJ": "j", "NN": "n", "NNS": "s"}
LETTERS |= {"NNP": "N", "IN": "i", "VBG": "g", "VBN": "e", "RB": "r", "POS": "o"}
LETTERS |= {"PRP": "u", "VBP": "P", "VBD": "D", "TO": "t", "MD": "t", ",": ",", ".": "."}
NOUN = "[jnN]{0,2}[nsN]"
PLACE = f"(?:i[dm]?{NOUN})?(?![nsNo])"


class Word(NamedTuple):
    text: str
    upos: str
    xpos: str
    source: int  # the token whose probabilities it has, or -1
    lemma: str = ""
    feats: str = ""


Words = list[Word]
STOP = Word(".", "PUNCT", ".", -1)


def capitalised(words: Words) -> Words:
    text = words[0].text
    return [words[0]._replace(text=text[0].upper() + text[1:]), *words[1:]]


def bare(words: Words) -> Words:
    return [own for own in words if own.text.lower() not in ("a", "an", "the", ".")]


class Rewriter:
    """Each kind gives new words for a sentence, or none if the sentence does not suit it."""

    def __init__(self, lexicon: Lexicon, names: list[Word]) -> None:
        self.lexicon, self.names, self.chance = lexicon, names, random.Random(1)

    def swapped(self, words: Words, share: float) -> Words:
        return [
            own._replace(text=self.lexicon.swapped(own.text, own.xpos, self.chance))
            if own.upos in ("NOUN", "VERB") and self.chance.random() < share
            else own
            for own in words
        ]

    def phrase(self, pattern: str, words: Words) -> Words:
        letters = "".join(
            "=" if own.text == "is" else "x" if own.upos == "AUX" and own.xpos == "VB"
            else LETTERS.get(own.xpos, "x")
            for own in words
        )  # fmt: skip
        spans = [match.span() for match in re.finditer(pattern, letters)]
        return words[slice(*self.chance.choice(spans))] if spans else []

    def present(self, words: Words) -> Words:
        """As in the summary of a plot, with a name in place of "he" or "she"."""
        if not any((own.upos, own.xpos) == ("VERB", "VBD") for own in words):
            return []
        told = []
        for own in words:
            if own.xpos == "VBD":
                tag = "VBZ" if "Number=Sing|Person=3" in own.feats else "VBP"
                text = self.lexicon.inflected(own.lemma, tag)
                text = IN_THE_PRESENT.get(own.text.lower(), text)
                own = own._replace(text=text, xpos=tag)
            is_replaced = own.text.lower() in ("he", "she") and self.chance.random() < 0.6
            told.append(self.chance.choice(self.names) if is_replaced else own)
        return capitalised(told)

    def headline(self, words: Words) -> Words:
        if len(words) > 14 or not (told := self.present(words)):
            return []
        return capitalised(bare(told))

    def command(self, words: Words) -> Words:
        found = self.phrase("(?<=t)v[^,.]{2,16}(?=[,.])", words)
        return found and [*capitalised(found), STOP]

    def list_item(self, words: Words) -> Words:
        found = self.phrase(f"vp?[dm]?{NOUN}{PLACE}|(?<=[dmi])[jnN]{{1,2}}[ns]{PLACE}", words)
        return found and [Word(self.chance.choice("*-•"), "PUNCT", "NFP", -1), *capitalised(found)]

    def query(self, words: Words) -> Words:
        """A command or a title with no capitals: "close window", "close call"."""
        found = self.phrase(f"vp?d?{NOUN}{PLACE}|(?<=[dm])[jnN]{{1,2}}[nsN]{PLACE}", words)
        return [own._replace(text=own.text.lower()) for own in bare(found)]

    def opening_noun(self, words: Words) -> Words:
        """So that a first word is not always a command: "Fire danger is high"."""
        opens = [own.xpos for own in words[:3]] in (["DT", "NN", "NN"], ["DT", "NN", "NNS"])
        return capitalised(words[1:]) if opens else []

    def habit(self, words: Words) -> Words:
        """The tense of "I read every night" shows only in the words around it."""
        verbs = [at for at, own in enumerate(words) if (own.upos, own.xpos) == ("VERB", "VBP")]
        for at in verbs:
            near = {own.text for own in words[max(at - 2, 0) : at + 6]}
            if near & HABITS and words[at].lemma not in ("have", "be", "do"):
                verb = words[at]._replace(text=self.chance.choice(LIKE_THEIR_PAST))
                return [*words[:at], verb, *words[at + 1 :]]
        return []

    def dated(self, words: Words) -> Words:
        """The same verb in each tense: "we read it every night", and "we read it last night"."""
        found = self.phrase(f"u[PD]p?(?:[dm]?{NOUN}|u)?", words)
        if not found or found[0].text.lower() not in ("i", "we", "you", "they"):
            return []
        tag, *when = self.chance.choice(WHEN)
        verb = Word(self.chance.choice(LIKE_THEIR_PAST), "VERB", tag, -1)
        time = Word(self.chance.choice(TIMES), "NOUN", "NN", -1)
        return capitalised([found[0], verb, *found[2:], Word(*when, -1), time, STOP])

    def contracted(self, words: Words) -> Words:
        """The kettle's boiling."""
        found = self.phrase("[dm]?j?[nN]=r?[gejd][a-zN]{0,4}", words)
        return [own._replace(text="'s") if own.text == "is" else own for own in found]

    def possessive(self, words: Words) -> Words:
        """At my aunt's."""
        found = self.phrase("[=i][dm][ns]o", words)
        return found and [*found, STOP]

    def kinds(self) -> Iterator[tuple[Callable[[Words], Words], float, float]]:
        """Each with the share of sentences that it is tried on, and of words to swap after it."""
        yield list, 0.3, 0.35
        yield self.present, 0.5, 0.35
        yield self.headline, 0.5, 0.3
        yield self.command, 0.25, 0.35
        yield self.list_item, 0.05, 0.2
        yield self.query, 0.15, 0.2
        yield self.opening_noun, 1, 0.5
        yield self.habit, 1, 0
        yield self.dated, 0.05, 0
        yield self.contracted, 0.1, 0
        yield self.possessive, 1, 0
