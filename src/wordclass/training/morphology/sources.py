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

from wordclass.annotating.readings import Tags
from wordclass.core.strings import plain, without_stress
from wordclass.models.dictionary import LONGEST_WORD, without_yo
from wordclass.models.file import MOST_BYTES
from wordclass.models.parts import Part, damaged
from wordclass.training.morphology.listings import Listing
from wordclass.training.privacy import LEAST_USES, is_public

Pair = tuple[str, Tags]  # a word and its label
# A rarer second lemma is taken for a slip, and not for one that the sentence decides.
_LEAST_USES, _LEAST_SHARE = 3, 0.02
_MOST_YO = 0.06
_CORRECTED_SHARE = 0.0004  # of the words of a text, the most whose lemma corrections may change


def commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__)


def _has_optional_yo(words: Iterable[str]) -> bool:
    """Russian may leave its dots out. Belarusian never does, and has the letter far more often."""
    text = "".join(words)
    return text.count("\u0451") < _MOST_YO * text.count("\u0435")


def _with_one_spelling(uses: Counter[tuple[str, Tags, str]]) -> dict[str, str]:
    """By its spelling without dots, each lemma with them or not, as most of the corpus has it."""
    dotted = [lemma for _, _, lemma in uses if "\u0451" in lemma.lower()]
    kept = [own.count("\u0451") for own in (" ".join(w for w, _, _ in uses), " ".join(dotted))]
    return {without_yo(own): own if 2 * kept[1] > kept[0] else without_yo(own) for own in dotted}


@dataclass
class Sources:
    seen: dict[Pair, Counter[str]] = field(default_factory=dict)  # the corpora's lemmas
    listed: list[Listing] = field(default_factory=list)  # a dictionary that overrules them
    folds_yo: bool = False

    @classmethod
    def of(cls, part: Part | None) -> Sources:
        if part is None:
            return cls()
        packed = part.array("sources", np.uint8, None)
        try:
            seen, _ = json.loads(zlib.decompressobj().decompress(packed.data, MOST_BYTES))
            counts = {(word, (upos, xpos)): Counter(own) for upos, xpos, word, own in seen}
            return cls(counts, [], bool(part.description.get("folds_yo")))
        except (zlib.error, ValueError, TypeError, RecursionError):
            raise damaged("its list of lemmas is unreadable") from None

    def spelt(self, word: str) -> str:
        return without_yo(plain(word)) if self.folds_yo else plain(word)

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
        given = Counter(words)
        self.folds_yo = self.folds_yo if self.seen else _has_optional_yo(word for word, *_ in given)
        spelling = _with_one_spelling(given) if self.folds_yo and not corrects else {}
        for (word, tags, lemma), count in given.items():
            if 0 < len(word) <= LONGEST_WORD and len(lemma) <= LONGEST_WORD:
                lemma = without_stress(lemma)
                new[self.spelt(word), tags][spelling.get(without_yo(lemma), lemma)] += count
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
        self.listed, words = entries, {word.lower() for word, _ in self.seen}
        for form, tag, lemma, _ in entries:
            if (word := self.spelt(form).lower()) in words:
                allowed[word, tag].add(lemma)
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
