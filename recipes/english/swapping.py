"""Puts words that can be both a noun and a verb in the places of others, in either reading.

Text seldom has "she questions him", but it often has "she asks him", whose labels fit both.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
from wordnet import base_words, commonness, lines_of, regular_forms

import wordclass
from wordclass.models.file import Model

KINDS = {"NN": "noun", "NNS": "noun", "VB": "verb", "VBP": "verb", "VBZ": "verb"}
KEPT = {"be", "have", "do", "let", "get", "go", "seem", "thank"}  # their grammar is their own
DRAWS = 24  # candidates for a place, of which the most alike wins
RARITY = 0.35  # a reading is drawn as its uses to this power


class Lexicon:
    """WordNet's nouns and verbs, with their uses in a tagged text."""

    def __init__(self, wordnet: Path, model: Model, tagged: Iterable[wordclass.Sentence]) -> None:
        self.uses, self.lemmas = Counter(), {}
        forms = defaultdict(Counter)
        for sentence in tagged:
            for word, tag, lemma in zip(
                sentence.words, sentence.xpos, sentence.lemmas, strict=True
            ):
                forms[lemma, tag][word.lower()] += 1
        self.forms = {key: own.most_common(1)[0][0] for key, own in forms.items()}
        for (lemma, tag), own in forms.items():
            self.lemmas |= {(word, tag): lemma for word in own}
            self.uses[lemma, {"NN": "noun", "VB": "verb"}.get(tag[:2])] += own.total()
        vectors = model.dequantised("vectors")[:, :-2]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-6
        self.vectors = dict(zip(model.words("vectors"), vectors, strict=True))
        both = set(base_words(wordnet, "verb")) & {
            *base_words(wordnet, "noun"),
            *base_words(wordnet, "adj"),
        }
        irregular = {lemma for _, lemma, *_ in lines_of(wordnet / "noun.exc")}
        self.candidates = {}
        for kind in ("noun", "verb"):
            senses = commonness(wordnet, kind)
            own = [w for w in sorted(both - KEPT) if w in self.vectors and w in senses]
            own = [w for w in own if kind == "verb" or w not in irregular or self.uses[w, kind]]
            weights = [(self.uses[w, kind] + 2 * senses[w][0] + 0.1) ** RARITY for w in own]
            meanings = np.array([self.meaning(w, kind) for w in own])
            self.candidates[kind] = own, np.cumsum(weights) / sum(weights), meanings

    def inflected(self, lemma: str, tag: str) -> str:
        if tag not in ("NNS", "VBZ"):
            return lemma
        return self.forms.get((lemma, tag)) or next(regular_forms("verb", lemma, set()))

    def meaning(self, lemma: str, kind: str) -> np.ndarray:
        """A vector in which the other reading counts for less: "questioned" for the verb."""
        tags = ("VBD", "VBN", "VBG") if kind == "verb" else ("NN", "NNS")
        forms = [self.forms.get((lemma, tag)) for tag in tags]
        found = [self.vectors[own] for own in forms if own in self.vectors]
        total = sum(found or [self.vectors.get(lemma, 0 * self.vectors["the"])])
        return total / (np.linalg.norm(total) + 1e-6)

    @cache  # noqa: B019 (there is one lexicon)
    def _alike(self, lemma: str, kind: str) -> list[str]:
        words, shares, meanings = self.candidates[kind]
        drawn = shares.searchsorted(np.random.default_rng([*lemma.encode()]).random((40, DRAWS)))
        best = (meanings @ self.meaning(lemma, kind))[drawn].argmax(1)
        return [words[at] for at in drawn[np.arange(len(drawn)), best]]

    def swapped(self, word: str, tag: str, chance: random.Random) -> str:
        """A word of like meaning with the same tag, or `word` if it has to stay."""
        lemma = self.lemmas.get((word.lower(), tag))
        if tag not in KINDS or lemma not in self.vectors or lemma in KEPT or not word.isalpha():
            return word
        new = self.inflected(chance.choice(self._alike(lemma, KINDS[tag])), tag)
        return new.capitalize() if word[0].isupper() else new
