"""What lemmas are learnt from. A model keeps the common words of it, for adapting to add to."""

from __future__ import annotations

import json
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from wordclass.annotating.features import Tags
from wordclass.annotating.lemmatiser import LONGEST_WORD, plain
from wordclass.models.file import MOST_BYTES
from wordclass.models.parts import Part, damaged
from wordclass.training.morphology.dictionary import Listing
from wordclass.training.privacy import LEAST_USES, is_public

Pair = tuple[str, Tags]  # a word and its label
# A rarer second lemma is taken for a slip, and not for one that the sentence decides.
_LEAST_USES, _LEAST_SHARE = 3, 0.02
_CORRECTED_SHARE = 0.0004  # of the words of a text, the most whose lemma corrections may change


def commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__)


@dataclass
class Sources:
    seen: dict[Pair, Counter[str]] = field(default_factory=dict)  # the corpora's lemmas
    listed: dict[tuple[str, str], str] = field(default_factory=dict)  # by form and tag

    @classmethod
    def of(cls, part: Part | None) -> Sources:
        if part is None:
            return cls()
        packed = part.array("sources", np.uint8, None)
        try:
            seen, _ = json.loads(zlib.decompressobj().decompress(packed.data, MOST_BYTES))
            return cls({(word, (upos, xpos)): Counter(own) for upos, xpos, word, own in seen})
        except (zlib.error, ValueError, TypeError, RecursionError):
            raise damaged("its list of lemmas is unreadable") from None

    def size(self) -> int:
        return sum(counts.total() for counts in self.seen.values())

    def public(self) -> set[str]:
        """The folded words that a model may spell out."""
        uses: Counter[str] = Counter()
        for (word, _), counts in self.seen.items():
            uses[word.lower()] += sum(n for lemma, n in counts.items() if is_public(lemma))
        return {word for word, count in uses.items() if is_public(word, count)}

    def packed(self) -> NDArray[np.uint8]:
        public, uses = self.public(), Counter[str]()
        for counts in self.seen.values():
            uses.update(counts)
        seen = [
            [*tags, word, own]
            for (word, tags), counts in self.seen.items()
            if word.lower() in public
            and (own := {lemma: n for lemma, n in counts.items() if is_public(lemma, uses[lemma])})
        ]
        seen.sort(key=lambda own: (own[0] or "", own[1] or "", own[2]))
        text = json.dumps([seen, []], separators=(",", ":"))  # format 2 has a dictionary there
        return np.frombuffer(zlib.compress(text.encode()), np.uint8)

    def add_corpus(self, words: Iterable[tuple[str, Tags, str]], corrects: bool) -> None:
        """It wins over what was there; if it `corrects`, only for words that are not common."""
        new: dict[Pair, Counter[str]] = defaultdict(Counter)
        for (word, tags, lemma), count in Counter(words).items():
            if 0 < len(word) <= LONGEST_WORD and len(lemma) <= LONGEST_WORD:
                new[plain(word), tags][lemma] += count
        room = _CORRECTED_SHARE * self.size() if corrects else math.inf
        for pair, counts in new.items():
            own, best = self.seen.setdefault(pair, Counter()), commonest(counts)
            if own and commonest(own) != best and (uses := own.total()) >= LEAST_USES:
                if uses > room:
                    continue
                room -= uses
            own.update(counts)
            if commonest(own) != best:
                own[best] = max(own.values()) + 1

    def add_dictionary(self, entries: list[Listing]) -> None:
        """Of a corpus's lemmas for a listed form, only those that are listed too remain."""
        allowed: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        for form, tag, lemma in reversed(entries):  # the first entry counts
            self.listed[form, tag] = lemma
            allowed[form.lower(), tag].add(lemma)
        for (word, tags), counts in list(self.seen.items()) if entries else ():
            if listed := [allowed[own] for tag in tags if (own := (word.lower(), tag)) in allowed]:
                for lemma in counts.keys() - set().union(*listed):
                    del counts[lemma]
                if not counts:
                    del self.seen[word, tags]

    def folded(self) -> dict[Pair, Counter[str]]:
        """`seen`, with the words in lower case."""
        found: dict[Pair, Counter[str]] = defaultdict(Counter)
        for (word, tags), counts in self.seen.items():
            found[word.lower(), tags].update(counts)
        return found

    def unsure(self) -> Iterator[tuple[Pair, dict[str, str]]]:
        """The folded words that have several lemmas under one label, each by its folded form."""
        public = self.public()
        for (word, tags), counts in self.folded().items():
            if len(counts) > 1 and word in public and not any(map(str.isdigit, word)):
                uses = Counter(lemma.lower() for lemma in counts.elements())
                least = max(_LEAST_USES, _LEAST_SHARE * counts.total())
                spelt = {lemma.lower(): lemma for lemma, _ in reversed(counts.most_common())}
                common = {own: lemma for own, lemma in spelt.items() if uses[own] >= least}
                if len(common) > 1:
                    yield (word, tags), common
