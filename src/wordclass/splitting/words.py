"""From tokens to words: joins those that spaces part, and splits those that are several.

Nothing here looks past the token's own sentence, so it is the same wherever a stream is cut.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.spans import Spans
from wordclass.core.strings import Index
from wordclass.core.vocabulary import Pool
from wordclass.splitting.learnt.boundaries import Gaps
from wordclass.splitting.learnt.letters import Units, folded
from wordclass.splitting.learnt.linear import MARGIN
from wordclass.splitting.learnt.multiwords import FACTS, Multiwords, Vocabulary
from wordclass.splitting.learnt.stored import section

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.parts import Part

CACHE_BYTES = 20 << 20
_INNER_SPACES = list(map(ord, " \xa0\u2009\u202f"))
_WRAP = re.compile(r"[ \t]*+(?:\r\n?|\n)[ \t]*+")
NO_VOCABULARY = Vocabulary(np.zeros(0, np.uint32), np.zeros(0, np.uint8))


class Row(NamedTuple):
    """Tokens side by side, with empty units around each sentence."""

    facts: NDArray[np.uint32]  # [FACTS, units]
    places: NDArray[np.int64]  # [tokens]: the unit of each

    @classmethod
    def of(cls, facts: NDArray[np.uint32], bounds: NDArray[np.int64]) -> Row:
        """`facts` is [tokens, FACTS], and `bounds` those of the sentences."""
        places = np.repeat(MARGIN * np.arange(1, len(bounds)), np.diff(bounds))
        places += np.arange(len(facts))
        spread = np.zeros((len(FACTS), len(facts) + MARGIN * len(bounds)), np.uint32)
        for own, given in zip(spread, facts.T, strict=True):
            own[places] = given
        return cls(spread, places)

    def units(self) -> Units:
        return Units(self.facts[0], self.facts[1].astype(np.uint8))


class _TokenCache:
    """What is known of every token seen, in flat arrays. For one thread at a time."""

    def __init__(self, words: Words) -> None:
        self._words, self._index = words, Index()
        self._facts = array("I")  # [tokens, FACTS]: zeros until a classifier needs them
        self.kept = bytearray()  # [tokens]: whether the lexicon has it
        self.entries = array("i")  # [tokens]: 0 for a single word; negative if the context decides
        self.counts = array("q", [1])  # [entries]: of words
        self.firsts = array("q", [0])  # [entries]: where its words start in the next three
        # [words of all entries]. A word's ends count from its token's start and from its end.
        self.skipped, self.left = array("q", [0]), array("q", [0])
        self.spellings: list[str] = [""]
        self.respelt = bytearray(1)

    def size(self) -> int:
        return self._index.size() + 21 * len(self.entries) + 100 * len(self.spellings)

    def numbers(self, spans: Spans) -> NDArray[np.intp]:
        numbers, new = self._index.number(spans.codes, spans.starts, spans.ends)
        if new:
            known = len(self.entries)
            self._facts.frombytes(bytes(4 * len(FACTS) * len(new)))
            self.entries.frombytes(bytes(4 * len(new)))
            self.kept.extend(map(self._words.kept.__contains__, new))
            for at, (words, doubtful) in self._words.splits(new).items():
                self.entries[known + at] = self._add(new[at], words) * (-1 if doubtful else 1)
        return np.frombuffer(numbers, np.int32).astype(np.intp)

    def row(self, spans: Spans, numbers: NDArray[np.intp], needed: NDArray[np.intp]) -> Row:
        """Only the facts of the tokens at `needed` are sure to be there."""
        facts = np.frombuffer(self._facts, np.uint32).reshape(-1, len(FACTS))
        if len(lacking := needed[facts[numbers[needed], 0] == 0]):
            new, firsts = np.unique(numbers[lacking], return_index=True)
            starts, ends = (own[lacking[firsts]].tolist() for own in (spans.starts, spans.ends))
            tokens = (spans.text[a:b] for a, b in zip(starts, ends, strict=True))
            facts[new] = list(map(self._words.vocabulary.facts_of, tokens))
        return Row.of(facts.take(numbers, axis=0), spans.bounds)

    def _add(self, token: str, words: Sequence[str]) -> int:
        self.counts.append(len(words))
        self.firsts.append(len(self.spellings))
        self.spellings += words
        joined = "".join(words)
        if are_slices := len(joined) == len(token) and folded(joined) == folded(token):
            edges = list(accumulate(map(len, words), initial=0))
            self.skipped.extend(edges[:-1])
            self.left.extend(len(token) - edge for edge in edges[1:])
        else:
            self.skipped.extend([0] * len(words))
            self.left.extend([0] * len(words))
        self.respelt.extend([not are_slices] * len(words))
        return len(self.counts) - 1


def _unwrap(spans: Spans, wrapped: dict[int, int]) -> None:
    """Has the model read a space for the line break in each word with one of these ranges."""
    places = [] if spans.respelt_places is None else spans.respelt_places.tolist()
    words = dict(zip(places, spans.respelt_words, strict=True))
    for place, (start, end) in zip(
        spans.starts.searchsorted(list(wrapped)).tolist(), wrapped.items(), strict=True
    ):
        if spans.ends[place] == end:  # or else it has been divided
            words.setdefault(place, " ".join(map(str.strip, spans.text[start:end].splitlines())))
    spans.respell(sorted(words), [words[place] for place in sorted(words)])


class Words:
    """Safe to share between threads."""

    def __init__(
        self, part: Part | None, kept: Collection[str], given: Mapping[str, Sequence[str]]
    ) -> None:
        """The lexicon's strings are `kept` as they are, or `given` their words."""
        joins, multiwords = (part and section(part, name) for name in ("joins", "multiwords"))
        self._joins = Gaps(joins) if joins else None
        self._multiwords = Multiwords(multiwords) if multiwords else None
        self.vocabulary = self._multiwords.vocabulary if self._multiwords else NO_VOCABULARY
        self.kept, self._given = kept, given
        self._caches = Pool(lambda: _TokenCache(self))

    def splits(self, tokens: list[str]) -> dict[int, tuple[Sequence[str], bool]]:
        """By place, the words of those that have several, and whether the context must agree."""
        learnt = self._multiwords.splits(tokens) if self._multiwords else {}
        given = enumerate(map(self._given.get, tokens) if self._given else ())
        return {
            **{at: split for at, split in learnt.items() if tokens[at] not in self.kept},
            **{at: (words, False) for at, words in given if words},
        }

    def within(self, spans: Spans) -> Spans:
        cache, wrapped = self._caches.borrow(), dict[int, int]()
        if self._joins:
            spans, wrapped = self._joined(spans, self._joins, cache)
        if self._multiwords or self._given:
            spans = self._divided(spans, cache)
        if cache.size() <= CACHE_BYTES:
            self._caches.give_back(cache)
        if wrapped:
            _unwrap(spans, wrapped)
        return spans

    @staticmethod
    def _joined(spans: Spans, joins: Gaps, cache: _TokenCache) -> tuple[Spans, dict[int, int]]:
        """With the start and end of each word in which a line wraps."""
        numbers = cache.numbers(spans)
        row = cache.row(spans, numbers, np.arange(len(numbers)))
        later = (~joins.cuts(row.units()).take(row.places)).nonzero()[0]
        kept = np.frombuffer(cache.kept, np.bool_)
        later = later[~kept[numbers[later]] & ~kept[numbers[later - 1]]]
        lefts, rights = spans.ends[later - 1], spans.starts[later]
        spaced = (rights == lefts + 1) & np.isin(spans.codes[lefts], _INNER_SPACES)
        wraps = ~spaced
        gaps = zip(lefts[wraps].tolist(), rights[wraps].tolist(), strict=True)
        wraps[~spaced] = [bool(_WRAP.fullmatch(spans.text, *gap)) for gap in gaps]
        spans = spans.joined(later[spaced | wraps])
        wrapped = spans.ends.searchsorted(lefts[wraps])
        starts, ends = spans.starts[wrapped].tolist(), spans.ends[wrapped].tolist()
        return spans, dict(zip(starts, ends, strict=True))

    def _divided(self, spans: Spans, cache: _TokenCache) -> Spans:
        numbers = cache.numbers(spans)
        entries = np.frombuffer(cache.entries, np.intc).take(numbers).astype(np.intp)
        if self._multiwords and len(doubtful := (entries < 0).nonzero()[0]):
            near = doubtful[:, None] + np.arange(-MARGIN, MARGIN + 1)
            row = cache.row(spans, numbers, near.ravel().clip(0, len(numbers) - 1))
            agreed = self._multiwords.context.scores(row.facts, row.places[doubtful]) >= 0
            entries[doubtful] *= -agreed.astype(np.intp)
        if not entries.any():
            return spans
        counts = np.frombuffer(cache.counts, np.int64).take(entries)
        limits = np.zeros(len(counts) + 1, np.int64)  # [tokens + 1]: each one's first word
        counts.cumsum(out=limits[1:])
        owners = np.repeat(np.arange(len(counts)), counts)  # [words]
        ranks = np.arange(len(owners)) - limits.take(owners)
        own = np.frombuffer(cache.firsts, np.int64).take(entries).take(owners) + ranks
        divided = Spans(
            spans.text,
            spans.codes,
            spans.starts.take(owners) + np.frombuffer(cache.skipped, np.int64).take(own),
            spans.ends.take(owners) - np.frombuffer(cache.left, np.int64).take(own),
            spans.continues_word.take(owners) | (ranks > 0),
            limits.take(spans.bounds),
            spans.opens_paragraph,
        )
        if len(places := np.frombuffer(cache.respelt, np.bool_).take(own).nonzero()[0]):
            divided.respell(places, list(map(cache.spellings.__getitem__, own[places].tolist())))
        return divided
