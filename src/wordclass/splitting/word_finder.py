"""From tokens to words: joins those that spaces part, and splits those that are several.

Nothing here looks past the token's own sentence, so it is the same wherever a stream is cut.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Collection, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.spans import Spans
from wordclass.core.strings import Numbering, Strings
from wordclass.core.vocabulary import Vocabulary
from wordclass.splitting.learnt.boundaries import Gaps
from wordclass.splitting.learnt.letters import Units, folded
from wordclass.splitting.learnt.linear import MARGIN
from wordclass.splitting.learnt.multiwords import FACTS, Multiwords, WordClasses
from wordclass.splitting.learnt.orthography import listed_clitics
from wordclass.splitting.learnt.stored import section

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.dictionary import Dictionary
    from wordclass.models.parts import Part

    Ids = NDArray[np.uint32]  # [tokens]

_INNER_SPACE = re.compile(r"[ \xa0\u2009\u202f]|[ \t]*+(?:\r\n?|\n)[ \t]*+")
_TWO_NUMBERS = re.compile(r"(?!\d{1,3}\s+\d{3}(?!\d))\d\S*\s+\d\S*")
NO_VOCABULARY = WordClasses(np.zeros(0, np.uint32), np.zeros(0, np.uint8))


class TokenRow(NamedTuple):
    """Tokens side by side, with empty units around each sentence."""

    facts: NDArray[np.uint32]  # [FACTS, units]
    places: NDArray[np.int64]  # [tokens]: the unit of each

    @classmethod
    def of(cls, facts: NDArray[np.uint32], bounds: NDArray[np.int64]) -> TokenRow:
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
    """What is known of every token seen, in flat arrays."""

    def __init__(self, finder: WordFinder, strings: Strings) -> None:
        self._finder, self.strings, self._numbering = finder, strings, Numbering()
        self._facts = array("I")  # [tokens, FACTS]: zeros until a classifier needs them
        self.kept = bytearray()  # [tokens]: whether the lexicon has it
        self.entries = array("i")  # [tokens]: 0 for a single word; negative if the context decides
        self.firsts = array("q", [0, 1])  # [entries + 1]: where its words start in `words`
        # [words of all entries, 4]: its id, whether it is respelt, and how far its ends are from
        # its token's.
        self.words = array("q", [0] * 4)

    def numbers(self, ids: Ids) -> NDArray[np.uint32]:
        numbers, new_ids, _ = self._numbering.number(ids)
        if new_ids is not None:
            known, new = len(self.entries), Coded(self.strings, new_ids).values()
            self._facts.frombytes(bytes(4 * len(FACTS) * len(new)))
            self.entries.frombytes(bytes(4 * len(new)))
            self.kept.extend(map(self._finder.kept.__contains__, new))
            for at, (words, doubtful) in self._finder.splits(new).items():
                self.entries[known + at] = self._add(new[at], words) * (-1 if doubtful else 1)
        return np.asarray(numbers)

    def row(self, spans: Spans, ids: Ids, needed: NDArray[np.intp]) -> TokenRow:
        """Only the facts of the tokens at `needed` are sure to be there."""
        numbers = self.numbers(ids)
        facts = np.frombuffer(self._facts, np.uint32).reshape(-1, len(FACTS))
        if len(lacking := needed[facts[numbers[needed], 0] == 0]):
            new, firsts = np.unique(numbers[lacking], return_index=True)
            tokens = Coded(self.strings, ids[lacking[firsts]]).values()
            facts[new] = list(map(self._finder.vocabulary.facts_of, tokens))
        return TokenRow.of(facts.take(numbers, axis=0), spans.bounds)

    def _add(self, token: str, words: Sequence[str]) -> int:
        joined = "".join(words)
        ranges = [(0, len(token))] * len(words)
        if are_slices := len(joined) == len(token) and folded(joined) == folded(token):
            ranges = list(pairwise(accumulate(map(len, words), initial=0)))
            words = [token[start:end] for start, end in ranges]
        for id, (start, end) in zip(self.strings.add([*words]), ranges, strict=True):
            self.words.extend((id, not are_slices, start, len(token) - end))
        self.firsts.append(len(self.words) // 4)
        return len(self.firsts) - 2


class WordFinder:
    """Safe to share between threads."""

    def __init__(
        self,
        part: Part | None,
        kept: Collection[str],
        given: Mapping[str, Sequence[str]],
        dictionary: Dictionary | None,
    ) -> None:
        """The lexicon's strings are `kept` as they are, or `given` their words."""
        joins, multiwords = (part and section(part, name) for name in ("joins", "multiwords"))
        self._joins = Gaps(joins) if joins else None
        orthography = part and section(part, "orthography")
        self._groups_thousands = bool(orthography and orthography.description.get("thousands"))
        self._multiwords = None
        if multiwords:
            self._multiwords = Multiwords(multiwords, listed_clitics(orthography, dictionary))
        self.vocabulary = self._multiwords.vocabulary if self._multiwords else NO_VOCABULARY
        self.kept, self._given = kept, given

    def _cache(self, strings: Strings) -> _TokenCache:
        return _TokenCache(self, strings)

    def splits(self, tokens: list[str]) -> dict[int, tuple[Sequence[str], bool]]:
        """By place, the words of those that have several, and whether the context must agree."""
        learnt = self._multiwords.splits(tokens) if self._multiwords else {}
        given = enumerate(map(self._given.get, tokens) if self._given else ())
        return {
            **{at: split for at, split in learnt.items() if tokens[at] not in self.kept},
            **{at: (words, False) for at, words in given if words},
        }

    def within(self, tokens: Batch, vocabulary: Vocabulary) -> Batch:
        assert tokens.spans
        cache, spans, ids = vocabulary[self._cache], tokens.spans, np.asarray(tokens.words.numbers)
        if self._joins:
            spans, ids = _joined(spans, ids, self._joins, cache, self._groups_thousands)
        if self._multiwords or self._given:
            spans, ids = self._divided(spans, ids, cache)
        return Batch.of_text(Coded(vocabulary.strings, ids), spans)

    def _divided(self, spans: Spans, ids: Ids, cache: _TokenCache) -> tuple[Spans, Ids]:
        numbers = cache.numbers(ids)
        entries = np.frombuffer(cache.entries, np.intc).take(numbers)
        if self._multiwords and len(doubtful := (entries < 0).nonzero()[0]):
            near = doubtful[:, None] + np.arange(-MARGIN, MARGIN + 1)
            row = cache.row(spans, ids, near.ravel().clip(0, len(ids) - 1))
            agreed = self._multiwords.context.scores(row.facts, row.places[doubtful]) >= 0
            entries[doubtful] *= -agreed.astype(np.intc)
        if not len(several := entries.nonzero()[0]):
            return spans, ids
        firsts, counts = np.frombuffer(cache.firsts, np.int64), np.ones(len(ids), np.int64)
        counts[several] = sizes = firsts[entries[several] + 1] - firsts[entries[several]]
        limits = np.append(0, counts.cumsum())  # [tokens + 1]: each one's first word
        ids, continues = ids.repeat(counts), spans.continues_word.repeat(counts)
        starts, ends = spans.starts.repeat(counts), spans.ends.repeat(counts)
        ranks = np.arange(sizes.sum()) - (sizes.cumsum() - sizes).repeat(sizes)
        places, own = (
            one.repeat(sizes) + ranks for one in (limits[several], firsts[entries[several]])
        )
        respelt = np.zeros(len(ids), np.bool_)
        words = np.frombuffer(cache.words, np.int64).reshape(-1, 4)
        ids[places], respelt[places], skipped, left = words[own].T
        starts[places] += skipped
        ends[places] -= left
        continues[places] |= ranks > 0
        arrays = starts, ends, continues, limits[spans.bounds], spans.opens_paragraph
        return Spans(spans.text, *arrays, respelt if respelt.any() else None), ids


def _joined(
    spans: Spans, ids: Ids, joins: Gaps, cache: _TokenCache, groups_thousands: bool
) -> tuple[Spans, Ids]:
    row, numbers = cache.row(spans, ids, np.arange(len(ids))), cache.numbers(ids)
    later = (~joins.cuts(row.units()).take(row.places)).nonzero()[0]
    kept = np.frombuffer(cache.kept, np.bool_)
    later = later[~kept[numbers[later]] & ~kept[numbers[later - 1]]]
    text = spans.text
    gaps = zip(spans.ends[later - 1].tolist(), spans.starts[later].tolist(), strict=True)
    later = later[[bool(_INNER_SPACE.fullmatch(text, *gap)) for gap in gaps]]
    if groups_thousands:
        pairs = zip(spans.starts[later - 1].tolist(), spans.ends[later].tolist(), strict=True)
        later = later[[not _TWO_NUMBERS.fullmatch(text, *pair) for pair in pairs]]
    ids, starts = np.delete(ids, later), np.delete(spans.starts, later)
    continues = np.delete(spans.continues_word, later)
    ends, joined = np.delete(spans.ends, later - 1), later - np.arange(1, len(later) + 1)
    joined = joined[np.diff(joined, prepend=-1) > 0]
    ranges = zip(starts[joined].tolist(), ends[joined].tolist(), strict=True)
    ids[joined] = cache.strings.add([text[start:end] for start, end in ranges])
    bounds = spans.bounds - later.searchsorted(spans.bounds)
    return Spans(text, starts, ends, continues, bounds, spans.opens_paragraph), ids
