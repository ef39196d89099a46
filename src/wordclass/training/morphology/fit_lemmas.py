"""Builds the part "lemmas": what annotating/lemmatiser.py looks up.

A model lacks the rare words that its table was built from, so adapting writes over that table.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclass.annotating.features import nearest
from wordclass.annotating.lemmas import Lemmas, learnt_tags, tags_met
from wordclass.annotating.lemmatiser import (
    IF_KNOWN,
    LONGEST_ENDING,
    UNKNOWN,
    VALUE_BITS,
    Edit,
    Origin,
    Seeds,
    hashed,
    seeds_of,
)
from wordclass.annotating.readings import CLOSED, Tags, coarse, tags_for
from wordclass.annotating.sealing import sealed
from wordclass.core.strings import code_points
from wordclass.core.threads import batches
from wordclass.errors import InputError
from wordclass.models.dictionary import Case, Dictionary, case_of
from wordclass.models.file import Arrays
from wordclass.models.parts import Part
from wordclass.training.morphology.edits import Guesses, edit_between, endings
from wordclass.training.morphology.sources import Pair, Sources, commonest
from wordclass.training.privacy import is_public

_CASE_PRIOR = 2.0  # in words: how far a label's cases lean on all labels'
_FEW_WORDS = 20  # with fewer in the corpus, a label learns its endings from the dictionary too
_FEW_ALIKE = 3  # an edit that fewer words have is irregular
_MOST_SAMPLED = 30_000  # of the dictionary's lines, for that
_LEAST_MEETINGS, _LEAST_AGREEMENT = 5, 0.85  # for another of its tags to serve a label


class _Table:
    def __init__(
        self,
        sources: Sources,
        labels: Sequence[Tags],
        earlier: Part | None,
        dictionary: Dictionary | None,
    ) -> None:
        self._sources, self._earlier, self._dictionary = sources, earlier, dictionary
        self._sample = sources.listed[:: 1 + len(sources.listed) // _MOST_SAMPLED]
        self._tags = list(dict.fromkeys(labels))
        self._entries = {0: 0}  # by hash; a table is never empty
        self._edits = {Edit(): 0}
        self._guesses: list[Sequence[int]] = []  # an edit and its score
        self._learnt: list[Tags] = []
        self._dictionary_tags: set[Any] = set()  # of one that format 2 kept in the table
        if earlier:
            self._inherit(earlier)
        self._between = cache(edit_between)
        self._seeds = cache(self._seeds_of)
        self._uses: Counter[Edit] = Counter()
        self._folded = {}
        for (word, tags), counts in sources.folded().items():
            lemma = self._folded[word, tags] = commonest(counts).lower()
            self._uses[self._between(word, lemma)] += max(counts.values())
        self._uses.update(
            self._between(own.form.lower(), own.lemma.lower()) for own in self._sample
        )
        self._known = self._known_lemmas()

    def _inherit(self, part: Part) -> None:
        Lemmas(part, [], {})  # checks its arrays
        self._learnt, listed = learnt_tags(part)
        self._dictionary_tags |= listed
        self._entries = dict(divmod(own, 1 << VALUE_BITS) for own in part.arrays["table"].tolist())
        self._guesses = part.arrays["guesses"].tolist()
        text = "".join(map(chr, part.arrays["edits"].tolist()))
        strings = [text[a:b] for a, b in pairwise(part.arrays["edits.offsets"].tolist())]
        self._edits = {Edit(*strings[at : at + 6]): at // 6 for at in range(0, len(strings), 6)}

    def _seeds_of(self, tags: Tags) -> Seeds:
        """Once it is settled which labels have rules of their own."""
        return seeds_of(tags, next((self._learnt[at] for at in nearest(tags, self._learnt)), ()))

    def _put(self, start: int, text: str, value: int) -> None:
        if value >> VALUE_BITS:
            raise InputError("the lemmas are too many and too irregular for one model")
        self._entries[hashed(start, text)] = value

    def _number(self, edit: Edit) -> int:
        return self._edits.setdefault(edit, len(self._edits))

    def _is_public(self, word: str, edit: Edit) -> bool:
        """A rare edit may hold an ending's worth, and must leave two letters of its word."""
        text, kept = " ".join(edit), len(word) - len(edit.prefix + edit.inner + edit.suffix)
        if not any(edit) or (max(map(len, edit)) <= LONGEST_ENDING and kept > 1):
            return is_public(text)
        return is_public(text, self._uses[edit])

    def _edit(self, word: str, lemma: str) -> Edit:
        """Between two folded words."""
        edit = self._between(word, lemma)
        return edit if self._is_public(word, edit) else sealed(word, lemma)

    def _exact(self, word: str, lemma: str) -> int:
        """The value that gives just this lemma."""
        folded = word.lower()
        edit = self._edit(folded, lemma.lower())
        for case in Case:
            if edit.lemma(word, folded, case) == lemma:
                return 4 * self._number(edit) + case
        return 4 * self._number(sealed(folded, lemma)) + Case.LOWER

    def _known_lemmas(self) -> dict[tuple[str, str | None], list[int]]:
        """For each folded lemma and coarse tag, how many words give it each case."""
        found = [
            (commonest(own), tags[0] or tags[1]) for (_, tags), own in self._sources.seen.items()
        ]
        # The dictionary vouches for its other lemmas itself, as they are among its forms.
        unlisted = {(own.lemma, own.tag) for own in self._sources.listed}
        unlisted.difference_update(own[:2] for own in self._sources.listed)
        for lemma, tag in sorted(unlisted):
            found += {(lemma, coarse(tags)) for tags in self._tags if tag in tags}
        known: dict[tuple[str, str | None], list[int]] = defaultdict(lambda: [0] * len(Case))
        for lemma, own in found:
            known[lemma.lower(), own][case_of(lemma, lemma.lower())] += 1
        return known

    def _cases(self, learnt: list[Tags]) -> NDArray[np.uint8]:
        """The case that most often gives the lemma, with each word taken for a new one."""
        rows = {tags: row for row, tags in enumerate(learnt)}
        right = np.zeros((len(learnt) + 1, len(Case), UNKNOWN + 1, len(Case)))
        for (word, tags), counts in self._sources.seen.items():
            folded, lemma = word.lower(), commonest(counts)
            others = self._known[lemma.lower(), tags[0] or tags[1]].copy()
            others[case_of(lemma, lemma.lower())] -= 1
            known = others.index(max(others)) if any(others) else UNKNOWN
            edit = self._between(folded, lemma.lower())
            fits = [edit.lemma(word, folded, case) == lemma for case in Case]
            right[rows[tags], case_of(word, folded), known] += fits

        def smoothed(counts: NDArray[Any], prior: NDArray[Any]) -> Any:
            return (counts + _CASE_PRIOR * prior) / (counts.max(-1, keepdims=True) + _CASE_PRIOR)

        usual = np.eye(len(Case))[[*Case, Case.OWN]]  # the known lemma's case, else the word's
        overall = smoothed(right.sum(0), usual)
        by_label = smoothed(right.sum(2, keepdims=True), overall)
        cases: NDArray[np.uint8] = smoothed(right, by_label).argmax(-1).astype(np.uint8)
        return cases

    def _words_by_label(self) -> dict[Tags, dict[str, Edit]]:
        """What each label learns its endings from; those with most words first.

        A dictionary may list only irregular forms, so it serves only where the corpus cannot.
        """
        found: dict[Tags, dict[str, Edit]] = defaultdict(dict)
        for (word, tags), lemma in self._folded.items():
            found[tags][word] = self._between(word, lemma)
        needy = defaultdict(list)
        for tags in self._tags:
            for tag in tags:
                if sum(len(own) for like, own in found.items() if tag in like) < _FEW_WORDS:
                    needy[tag].append(tags)
        for form, tag, lemma, _ in self._sample:
            for tags in needy.get(tag, ()):
                found[tags].setdefault(form.lower(), self._between(form.lower(), lemma.lower()))
        return dict(sorted(found.items(), key=lambda own: -len(own[1])))

    def _add_guesses(self, by_label: dict[Tags, dict[str, Edit]]) -> None:
        starts: dict[Guesses, int] = {}
        for tags, edits in by_label.items():
            public = {word: own for word, own in edits.items() if self._is_public(word, own)}
            for ending, guesses in endings(public, tags[0] not in CLOSED) if public else ():
                if guesses not in starts:
                    starts[guesses] = len(self._guesses)
                    for edit, score, is_rule in guesses:
                        self._guesses.append((self._number(edit) + IF_KNOWN * (not is_rule), score))
                    self._guesses.append((-1, 0))
                self._put(self._seeds(tags).ending, ending, starts[guesses])
        known = cache(lambda tag: seeds_of((tag, None), ()))
        for (lemma, tag), cases in self._known.items():
            self._entries.setdefault(
                hashed(known(tag).known_for_tag, lemma), cases.index(max(cases))
            )
            self._put(known(tag).known, lemma, 0)

    def _met(self) -> dict[str, list[str]]:
        """For each coarse tag, the dictionary's other tags that give the corpus's lemmas."""
        if not (known := self._dictionary):
            return {}
        meetings: dict[tuple[str, str], list[bool]] = defaultdict(list)
        seen = self._sources.seen
        for (word, tags), entry in zip(seen, known.entries([w for w, _ in seen]), strict=True):
            readings = reversed(known.forms.readings_of(entry))
            lemmas = {known.tag_of(r.sense): known.forms.lemma(word.lower(), r) for r in readings}
            for tag, lemma in lemmas.items() if lemmas.keys().isdisjoint(tags_for(tags)) else ():
                meetings[coarse(tags), tag].append(lemma == commonest(seen[word, tags]))
        met = defaultdict(list)
        for (ours, theirs), agreed in sorted(meetings.items(), key=lambda own: -np.mean(own[1])):
            if sum(agreed) >= max(_LEAST_MEETINGS, _LEAST_AGREEMENT * len(agreed)):
                met[ours].append(theirs)
        return dict(met)

    def _overrule(self, fixed: Part) -> None:
        """Takes out what an earlier corpus said of the words that a dictionary lists."""
        labels = cache(lambda tag: [tags for tags in self._tags if tag in tags])
        forms = ((self._sources.spelt(own.form), own.tag) for own in self._sources.listed)
        pairs = (
            pair
            for form, tag in forms
            for pair in product({form.lower(), form.capitalize(), form}, labels(tag))
        )
        for some in batches(pairs, 1 << 21):
            for (word, tags), _, origin in self._answers(fixed, some):
                if origin == Origin.CORPUS:
                    self._entries.pop(hashed(self._seeds(tags).spelt, word), None)
                    self._entries.pop(hashed(self._seeds(tags).folded, word.lower()), None)

    def _so_far(self, fixed: Part) -> Part:
        strings = [string for edit in self._edits for string in edit]
        table = np.array([key << VALUE_BITS | own for key, own in self._entries.items()], np.uint64)
        arrays: Arrays = {
            "table": np.sort(table),
            "guesses": np.array(self._guesses, np.int32).reshape(-1, 2),
            "edits": code_points("".join(strings)),
            "edits.offsets": np.fromiter(accumulate(map(len, strings), initial=0), np.uint32),
        }
        return Part(fixed.description, fixed.arrays | arrays)

    def _answers(self, fixed: Part, pairs: list[Pair]) -> Iterator[tuple[Pair, str, int]]:
        numbers = {tags: at for at, tags in enumerate(dict.fromkeys(tags for _, tags in pairs))}
        lemmas = Lemmas(
            self._so_far(fixed), [(*tags, None) for tags in numbers], {}, None, self._dictionary
        )
        labels = np.array([numbers[tags] for _, tags in pairs], np.uint16)
        return zip(pairs, *lemmas.of_pairs([word for word, _ in pairs], labels), strict=True)

    def part(self, unsure: list[Pair], corrects: bool) -> Part:
        # Labels learn their endings again only from more words than they learnt them from.
        size = self._earlier.description.get("size", 0) if self._earlier else 0
        afresh = not corrects and len(self._folded) > size
        by_label, old = self._words_by_label(), self._learnt
        *rows, last = self._cases(list(by_label))
        cases = dict(zip(by_label, rows, strict=True))
        by_label = {
            tags: words
            for tags, words in by_label.items()
            if not nearest(tags, old) or (len(words) >= _FEW_WORDS and (afresh or tags not in old))
        }
        cases = {tags: cases[tags] for tags in by_label}
        if self._earlier:
            cases = dict(zip(old, self._earlier.arrays["cases"], strict=False)) | cases
        self._learnt = list(cases)
        description = {
            "labels": self._learnt,
            "size": max(size, len(self._folded)),
            "dictionary_tags": sorted(self._dictionary_tags),
            "compounds": self._earlier.description.get("compounds", False)
            if self._earlier
            else True,
            "folds_yo": self._sources.folds_yo,
            "met": (tags_met(self._earlier) if self._earlier else {})
            if not afresh
            else self._met(),
            "unsure": [[word, *tags] for word, tags in unsure],
        }
        arrays = {"cases": np.stack([*cases.values(), last]), "sources": self._sources.packed()}
        fixed = Part(description, arrays)
        self._add_guesses(by_label)
        if self._earlier and self._sources.listed:
            self._overrule(fixed)
        # A word of the corpus is stored if it would come out wrong, or is an irregular last part.
        words = Counter(self._between(word, lemma) for (word, _), lemma in self._folded.items())
        for _ in range(2):  # a stored word can mislead a longer one that ends in it
            for (word, tags), answer, origin in self._answers(fixed, list(self._folded)):
                edit = self._between(word, lemma := self._folded[word, tags])
                is_odd = origin == Origin.KNOWN_RULE and (edit.inner or words[edit] < _FEW_ALIKE)
                if answer.lower() != lemma or (is_odd and description["compounds"]):
                    self._put(self._seeds(tags).folded, word, self._number(self._edit(word, lemma)))
        for (word, tags), answer, _ in self._answers(fixed, list(self._sources.seen)):
            if answer != (lemma := commonest(self._sources.seen[word, tags])):
                self._put(self._seeds(tags).spelt, word, self._exact(word, lemma))
        return self._so_far(fixed)


def learn_lemmas(
    sources: Sources,
    labels: Sequence[Tags],
    unsure: list[Pair],
    earlier: Part | None,
    corrects: bool,
    dictionary: Dictionary | None,
) -> Part:
    return _Table(sources, labels, earlier, dictionary).part(unsure, corrects)
