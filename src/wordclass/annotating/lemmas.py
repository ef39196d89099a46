"""Lemmas, from a model's part "lemmas" and a lexicon. docs/architecture.md has its arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.annotating import lemmatiser, sealing
from wordclass.annotating.features import Features, Tags, as_learnt, nearest
from wordclass.annotating.lemmatiser import UNKNOWN, Case, plain
from wordclass.annotating.pairs import ROOM, Labelled, NewPairs, Pairs, renumber
from wordclass.core.columns import Coded, Label
from wordclass.core.strings import Buffer, take
from wordclass.core.vocabulary import Pool
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

Listed = Mapping[str, Mapping[str, str]]  # a lexicon's lemmas: by word, then by tag or ""
_OF_NOTHING = "_"  # the lemma of the empty string


class _Cache:
    def __init__(self) -> None:
        self.pairs = Pairs()
        self.lemmas: list[str] = []  # [pairs]
        self.unsure = np.zeros(ROOM, np.bool_)  # [pairs]: whether the sentence decides
        self.marks = np.zeros(ROOM, np.uint32)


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
        self._table = (
            table,
            part.array("guesses", np.int32, None, 2),
            codes,
            part.array("edits.offsets", np.uint32, None),
            np.array(seeds, np.uint64),
            part.array("cases", np.uint8, len(learnt) + 1, len(Case), UNKNOWN + 1)[followed],
        )
        self._has_sealed = bool(codes.max(initial=0) >= sealing.FIRST)
        self._labels, self._features = labels, features
        self._listed = {plain(word): own for word, own in listed.items()}
        self._unsure = _unsure_pairs(part, as_learnt(labels, learnt)) if features else {}
        self._caches = Pool(_Cache)

    def of_pairs(self, words: list[str], labels: NDArray[np.uint16]) -> list[str]:
        """What the model alone says, whatever the sentence."""
        spelt = list(map(plain, words))
        return self._of_pairs(words, spelt, list(map(str.lower, spelt)), labels)

    def _of_pairs(
        self, words: list[str], spelt: list[str], folded: list[str], labels: NDArray[np.uint16]
    ) -> list[str]:
        lemmas = lemmatiser.lemmatise(*self._table, spelt, folded, labels)
        if self._has_sealed:
            lemmas = sealing.opened(lemmas, folded)
        if all(lemmas):
            return lemmas
        return [lemma or word or _OF_NOTHING for lemma, word in zip(lemmas, words, strict=True)]

    def _fill(self, cache: _Cache, new: NewPairs) -> None:
        joined = "\n".join(new.words)
        spelt = new.words if plain(joined) == joined else list(map(plain, new.words))
        folded = list(map(str.lower, spelt))
        lemmas = self._of_pairs(new.words, spelt, folded, new.labels)
        unsure = cache.unsure[new.numbers]
        if not self._unsure.keys().isdisjoint(folded):
            for at in [at for at, word in enumerate(folded) if word in self._unsure]:
                unsure[at] = new.labels[at] in self._unsure[folded[at]]
        for at, word in enumerate(spelt if self._listed else ()):
            if own := self._listed.get(word) or self._listed.get(word[:1].lower() + word[1:]):
                upos, xpos, _ = self._labels[new.labels[at]]
                if lemma := own.get(xpos or "") or own.get(upos or "") or own.get(""):
                    lemmas[at], unsure[at] = lemma, False
        cache.lemmas += lemmas

    def lemmatise(self, words: Labelled, analyses: Buffer = None) -> Coded:
        """Its table has a lemma for each distinct pair, so a string may be there twice."""
        table: list[str] = []
        numbers, unsure = np.empty(len(words.labels), np.uint32), []
        cache, done = self._caches.borrow(), 0
        for job in words.jobs():
            pairs, new = cache.pairs.number(job)
            if new:
                self._fill(cache, new)
            distinct, places = (
                np.frombuffer(own, np.uint32) for own in renumber(pairs, cache.marks)
            )
            np.add(places, len(table), out=numbers[done : done + len(places)])
            table += take(cache.lemmas, distinct, 0, len(distinct))
            if self._unsure and (own := cache.unsure[distinct]).any():
                unsure.append(done + np.flatnonzero(own[places]))
            done += len(places)
            if cache.pairs.is_full():
                cache = _Cache()
        self._caches.give_back(cache)
        if unsure:
            at = np.concatenate(unsure)
            its = np.frombuffer(analyses, np.uint16)[at] if analyses else self._analysed(words, at)
            self._decide(at, its, table, numbers)
        return Coded(table, numbers)

    def _analysed(self, words: Labelled, unsure: NDArray[np.intp]) -> NDArray[np.uint16]:
        """Asks the features' network about the `unsure` words. It reads only their sentences."""
        assert self._features
        lengths = np.diff(words.bounds)
        wanted = np.zeros(len(lengths), np.bool_)
        wanted[words.bounds.searchsorted(unsure, "right") - 1] = True
        read = wanted.repeat(lengths)
        chosen = words.chosen(read, np.concatenate([[0], lengths[wanted].cumsum()]))
        analyses = np.frombuffer(self._features().analyse(chosen), np.uint16)
        return analyses[np.flatnonzero(read).searchsorted(unsure)]

    def _decide(
        self,
        unsure: NDArray[np.intp],
        analyses: NDArray[np.uint16],
        table: list[str],
        numbers: NDArray[np.uint32],
    ) -> None:
        """Gives the `unsure` words the lemmas that their analyses name."""
        assert self._features
        distinct, places = np.unique(analyses, return_inverse=True)
        lemmas = [self._features().analyses[number].lemma for number in distinct.tolist()]
        decided = np.array(list(map(bool, lemmas)))[places]
        numbers[unsure[decided]] = len(table) + places[decided]
        table += [lemma or _OF_NOTHING for lemma in lemmas]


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
