"""Lemmas, from a model's part "lemmas" and a lexicon. docs/architecture.md has its arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.annotating import lemmatiser, sealing
from wordclass.annotating.features import Features, as_learnt, nearest
from wordclass.annotating.lemmatiser import SEALED, UNKNOWN, Origin, Tables, best_readings
from wordclass.annotating.pairs import Labelled
from wordclass.annotating.readings import CLOSED, Tags, coarse, ranks_of
from wordclass.core.columns import Coded, Label
from wordclass.core.strings import Buffer, Strings, all_plain, plain
from wordclass.core.vocabulary import RowCache
from wordclass.models.dictionary import NO_FORMS, Case, Dictionary, case_of, without_yo
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

Listed = Mapping[str, Mapping[str, str]]  # a lexicon's lemmas: by word, then by tag or ""
Rivals = list[tuple[str, int]]  # a dictionary's lemmas, each with a bit for each of its analyses
_OF_NOTHING = "_"  # the lemma of the empty string
_MOST_PAIRS = 2**20
_NOT_COMPOUNDS = (*CLOSED, "PROPN", "X", "SYM", "NUM", "PUNCT", "INTJ")
_SOURCES = {
    Origin.KEPT: "the word itself, as no rule changes it",
    Origin.CORPUS: "the training corpus",
    Origin.DICTIONARY: "the dictionary",
    Origin.SEVERAL: "the dictionary, which has several",
    Origin.LAST_PART: "the word's last part, which is known",
    Origin.KNOWN_RULE: "a rule that gives a known lemma",
    Origin.OTHER_TAG: "the dictionary, under another tag",
    Origin.RULE: "a rule for the word's ending",
}


class _PairLemmas(RowCache):
    def __init__(self, lemmas: Lemmas, strings: Strings) -> None:
        self._lemmas = lemmas
        self.unsure: dict[int, tuple[str, Rivals]] = {}  # by pair, with the usual lemma
        super().__init__(strings, _MOST_PAIRS)

    def allocate(self, count: int) -> None:
        self.ids = np.empty(count, np.uint32)  # [pairs]: the lemma's, or 0 if the sentence decides

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        lemmas, unsure = self._lemmas.of_new(words, memoryview(labels).cast("H"))
        self.ids.data[first : first + len(words)] = self.strings.add(lemmas)
        for at, rivals in unsure.items():
            self.unsure[first + at], self.ids[first + at] = (lemmas[at], rivals), 0


def tags_met(part: Part) -> dict[str, list[str]]:
    """For a coarse tag, the dictionary's others that gave the corpus's lemmas."""
    try:
        return {tag: [*map(str, own)] for tag, own in part.description.get("met", {}).items()}
    except (TypeError, AttributeError):
        raise damaged("its lemmas have no labels") from None


def learnt_tags(part: Part) -> tuple[list[Tags], set[str | None]]:
    """The labels that had lemmas, those with most words first; and the dictionary's tags."""
    try:
        labels = [(upos, xpos) for upos, xpos in part.description["labels"]]
        return labels, set(part.description["dictionary_tags"])
    except (ValueError, TypeError, LookupError):
        raise damaged("its lemmas have no labels") from None


class Lemmas:
    def __init__(
        self,
        part: Part,
        labels: Sequence[Label],
        listed: Listed,
        features: Callable[[], Features] | None = None,
        dictionary: Dictionary | None = None,
    ) -> None:
        learnt, dictionary_tags = learnt_tags(part)
        # The last row of cases is for a label that is like none of them.
        followed = [[*nearest(label[:2], learnt), -1][0] for label in labels]
        seeds = [
            lemmatiser.seeds_of(label, learnt[at] if at >= 0 else (), dictionary_tags)
            for label, at in zip(labels, followed, strict=True)
        ]
        table, codes = part.array("table", np.uint64, None), part.array("edits", np.uint32, None)
        if not len(table) or codes.max(initial=0) > 0x10FFFF:
            raise damaged("its table of lemmas is out of range")
        compounds = bool(part.description.get("compounds"))
        self._forms = dictionary.forms if dictionary else NO_FORMS
        self._tables = Tables(
            table,
            lemmatiser.sieve_of(table),
            part.array("guesses", np.int32, None, 2),
            codes,
            part.array("edits.offsets", np.uint32, None),
            np.array(seeds, np.uint64),
            part.array("cases", np.uint8, len(learnt) + 1, len(Case), UNKNOWN + 1)[followed],
            np.array([compounds and own[0] not in _NOT_COMPOUNDS for own in labels], np.uint8),
            ranks_of(labels, dictionary.tags if dictionary else [], tags_met(part)),
        )
        self._has_sealed = bool(codes.max(initial=0) >= SEALED)
        self._folds_yo = bool(part.description.get("folds_yo"))
        self._labels, self._features = labels, features
        self._listed = {plain(word): own for word, own in listed.items()}
        self._unsure = _unsure_pairs(part, as_learnt(labels, learnt)) if features else {}

    def of_pairs(self, words: list[str], labels: Buffer) -> tuple[list[str], bytes]:
        """What the model alone says, whatever the sentence; and each lemma's Origin."""
        return self._of_pairs(words, *self._spellings(words), labels)

    def _spellings(self, words: list[str]) -> tuple[list[str], list[str]]:
        spelt = all_plain(words)
        if self._folds_yo:
            cut = without_yo("\0".join(spelt)).split("\0")
            spelt = cut if len(cut) == len(spelt) else list(map(without_yo, spelt))
        return spelt, list(map(str.lower, spelt))

    def _of_pairs(
        self, words: list[str], spelt: list[str], folded: list[str], labels: Buffer
    ) -> tuple[list[str], bytes]:
        lemmas, origins = lemmatiser.lemmatise(self._tables, self._forms, spelt, folded, labels)
        if self._has_sealed:
            lemmas = sealing.opened(lemmas, folded)
        if not all(lemmas):
            lemmas = [own or word or _OF_NOTHING for own, word in zip(lemmas, words, strict=True)]
        return lemmas, origins

    def of_new(self, words: list[str], labels: Buffer) -> tuple[list[str], dict[int, Rivals]]:
        """With the lexicon's lemmas; and by place, the pairs where the sentence decides."""
        spelt, folded = self._spellings(words)
        lemmas, origins = self._of_pairs(words, spelt, folded, labels)
        unsure: dict[int, Rivals] = {}
        at = -1
        while self._features and (at := origins.find(Origin.SEVERAL, at + 1)) >= 0:
            if rivals := self._rivals(spelt[at], folded[at], labels[at]):
                unsure[at] = rivals
        if not self._unsure.keys().isdisjoint(folded):
            unsure |= {
                at: [] for at, w in enumerate(folded) if labels[at] in self._unsure.get(w, ())
            }
        for at, word in enumerate(words if self._listed else ()):
            if lemma := self._by_lexicon(plain(word), labels[at]):
                lemmas[at] = lemma
                unsure.pop(at, None)
        return lemmas, unsure

    def _by_lexicon(self, word: str, label: int) -> str | None:
        if not (own := self._listed.get(word) or self._listed.get(word[:1].lower() + word[1:])):
            return None
        upos, xpos, _ = self._labels[label]
        return own.get(xpos or "") or own.get(upos or "") or own.get("")

    def _rivals(self, word: str, folded: str, label: int) -> Rivals:
        """Those that some analysis tells from the first."""
        assert self._features
        if not (readings := (features := self._features()).readings):
            return []
        ranks, tag = self._tables.ranks[label].tolist(), coarse(features.labels[label])
        rivals, left = Rivals(), features.bits[label]
        (entry,) = readings.dictionary.entries([word])
        for own in best_readings(self._forms, entry, case_of(word, folded), ranks):
            bits = readings.allowed(tag, readings.sets_of([own.sense])) & left
            if bits or not rivals:
                rivals.append((self._forms.lemma(folded, own), bits))
                left &= ~bits
        return rivals if rivals[1:] else []

    def source(self, word: str, label: int, lemma: str) -> str:
        """Where a word's `lemma` came from, for people."""
        if self._by_lexicon(plain(word), label) == lemma:
            return "the lexicon"
        labels = np.array([label], np.uint16)
        (usual,), (origin,) = self.of_pairs([word], labels)
        if self.of_new([word], labels)[1]:
            told = Origin.SEVERAL if origin == Origin.SEVERAL else Origin.CORPUS
            return f"{_SOURCES[told]}; the sentence decided"
        return _SOURCES[Origin(origin)] if usual == lemma else "a correction"

    def _cache(self, strings: Strings) -> _PairLemmas:
        return _PairLemmas(self, strings)

    def lemmatise(self, words: Labelled, analyses: Buffer = None) -> Coded:
        """`analyses` are the features' numbers, if those have been worked out."""
        cache = words.vocabulary[self._cache]
        pairs = cache.rows_of(words.ids, words.labels)
        ids = cache.ids.take(pairs)
        if np.count_nonzero(ids) < len(ids):
            assert self._features
            at, table = (ids == 0).nonzero()[0], self._features().analyses
            its = np.frombuffer(analyses, np.uint16)[at] if analyses else self._analysed(words, at)
            decided = []
            for place, number in zip(at.tolist(), its.tolist(), strict=True):
                usual, rivals = cache.unsure[pairs[place]]
                allowed = (lemma for lemma, bits in rivals if bits >> number & 1)
                decided.append(next(allowed, usual) if rivals else table[number].lemma or usual)
            ids[at] = cache.strings.add(decided)
        return Coded(cache.strings, ids)

    def _analysed(self, words: Labelled, unsure: NDArray[np.intp]) -> NDArray[np.uint16]:
        """Asks the features' network about the `unsure` words. It reads only their sentences."""
        assert self._features
        if len(words.bounds) == 2:
            return np.frombuffer(self._features().analyse(words), np.uint16)[unsure]
        bounds = np.asarray(words.bounds)
        lengths = bounds[1:] - bounds[:-1]
        wanted = np.zeros(len(lengths), np.bool_)
        wanted[bounds.searchsorted(unsure, "right") - 1] = True
        read = wanted.repeat(lengths)
        chosen = words.chosen(read, np.append(0, lengths[wanted].cumsum()))
        analyses = np.frombuffer(self._features().analyse(chosen), np.uint16)
        return analyses[read.nonzero()[0].searchsorted(unsure)]


def _unsure_pairs(part: Part, labels: Sequence[Tags]) -> dict[str, set[int]]:
    """The folded words whose lemma the sentence decides, each with the labels where it does."""
    found: dict[str, set[int]] = {}
    try:
        for word, upos, xpos in part.description["unsure"]:
            found.setdefault(word, set()).update(
                n for n, own in enumerate(labels) if own == (upos, xpos)
            )
    except (ValueError, TypeError, LookupError):
        raise damaged("its list of lemmas is unreadable") from None
    return found
