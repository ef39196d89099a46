"""Lemmas, from a model's part "lemmas" and a lexicon. docs/architecture.md has its arrays."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.annotating import lemmatiser, sealing
from wordclass.annotating.features import Features, Tags, as_learnt, nearest
from wordclass.annotating.lemmatiser import UNKNOWN, Case, plain
from wordclass.annotating.pairs import Labelled
from wordclass.core.columns import Coded, Label
from wordclass.core.strings import Buffer, Strings
from wordclass.core.vocabulary import RowCache
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

Listed = Mapping[str, Mapping[str, str]]  # a lexicon's lemmas: by word, then by tag or ""
_OF_NOTHING = "_"  # the lemma of the empty string
_MOST_PAIRS = 2**20


class _PairLemmas(RowCache):
    def __init__(self, lemmas: Lemmas, strings: Strings) -> None:
        self._lemmas = lemmas
        self.usual: dict[int, int] = {}  # by pair, where the sentence decides
        super().__init__(strings, _MOST_PAIRS)

    def allocate(self, count: int) -> None:
        self.ids = np.empty(count, np.uint32)  # [pairs]: the lemma's, or 0 if the sentence decides

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        lemmas, unsure = self._lemmas.of_new(words, memoryview(labels).cast("H"))
        self.ids.data[first : first + len(words)] = ids = self.strings.add(lemmas)
        for at in unsure:
            self.usual[first + at], self.ids[first + at] = ids[at], 0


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
            lemmatiser.sieve_of(table),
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

    def of_pairs(self, words: list[str], labels: NDArray[np.uint16]) -> list[str]:
        """What the model alone says, whatever the sentence."""
        spelt = list(map(plain, words))
        return self._of_pairs(words, spelt, list(map(str.lower, spelt)), labels)

    def _of_pairs(
        self, words: list[str], spelt: list[str], folded: list[str], labels: Buffer
    ) -> list[str]:
        lemmas = lemmatiser.lemmatise(*self._table, spelt, folded, labels)
        if self._has_sealed:
            lemmas = sealing.opened(lemmas, folded)
        if all(lemmas):
            return lemmas
        return [lemma or word or _OF_NOTHING for lemma, word in zip(lemmas, words, strict=True)]

    def of_new(self, words: list[str], labels: Buffer) -> tuple[list[str], list[int]]:
        """With the lexicon's lemmas; and the places of the pairs where the sentence decides."""
        joined = "\n".join(words)
        spelt = words if plain(joined) == joined else list(map(plain, words))
        folded = list(map(str.lower, spelt))
        lemmas, unsure = self._of_pairs(words, spelt, folded, labels), set()
        if not self._unsure.keys().isdisjoint(folded):
            unsure = {at for at, w in enumerate(folded) if labels[at] in self._unsure.get(w, ())}
        for at, word in enumerate(spelt if self._listed else ()):
            if own := self._listed.get(word) or self._listed.get(word[:1].lower() + word[1:]):
                upos, xpos, _ = self._labels[labels[at]]
                if lemma := own.get(xpos or "") or own.get(upos or "") or own.get(""):
                    lemmas[at] = lemma
                    unsure.discard(at)
        return lemmas, [*unsure]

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
            named = [table[number].lemma for number in its.tolist()]
            decided = zip(at.tolist(), named, cache.strings.add(named), strict=True)
            ids[at] = [id if lemma else cache.usual[pairs[place]] for place, lemma, id in decided]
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
