"""Finds the edit from a word to its lemma, and the edits that each ending calls for."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import product

from wordclass.annotating.lemmatiser import KNOWN, KNOWN_FOR_TAG, LONGEST_ENDING, NAT, Edit
from wordclass.core.strings import shared_start

_MOST_GUESSES = 10
_ONE_OFF = 0.2  # the weight of an edit that only one word has: it is irregular, or a typing error
_SETTLED = 0.97  # past this probability, a longer ending is not stored unless it disagrees
_NEGLIGIBLE = 1e-4
# What a change before the ending needs: so many words, and this share of those that it fits.
_PRODUCTIVE, _RELIABLE = 5, 0.5

# Each with its score, and whether it may give a lemma that nobody has seen.
Guesses = tuple[tuple[Edit, int, bool], ...]


def edit_between(word: str, lemma: str) -> Edit:
    """The edit that keeps most of the word. It changes the end, and the start or an inner part."""
    start = kept = shared_start(word, lemma)
    best = Edit(suffix=word[start:], new_suffix=lemma[start:])
    if start in (len(word), len(lemma)):
        return best
    for cut, added in product(range(5), range(3)):
        if start < 2 and (run := shared_start(word[cut:], lemma[added:])) > max(kept, 2):
            ends = word[cut + run :], lemma[added + run :]
            kept, best = run, Edit(word[:cut], lemma[:added], "", "", *ends)
        old, new = start + cut, start + added
        if start and 0 < cut < 3 and start + (run := shared_start(word[old:], lemma[new:])) > kept:
            ends = word[old + run :], lemma[new + run :]
            edit = Edit("", "", word[start:old], lemma[start:new], *ends)
            if edit.applied(word) == lemma:
                kept, best = start + run, edit
    return best


def endings(edits: Mapping[str, Edit], is_open: bool) -> Iterator[tuple[str, Guesses]]:
    """For one label's words: the guesses for each ending that needs its own.

    An ending's counts are smoothed towards the next shorter one's, by Witten and Bell's method.
    A class that is not open, such as the pronouns, gets no new lemmas.
    """
    uses = Counter(edits.values())

    @cache
    def reach(prefix: str, inner: str) -> float:
        """The share of words that an edit can fit. Where it does, it is that much likelier."""
        return (1 + sum(w.startswith(prefix) and inner in w for w in edits)) / (1 + len(edits))

    def is_rule(edit: Edit, ended: list[str]) -> bool:
        """Whether it is regular among these words, which have its suffix."""
        if not (edit.prefix or edit.new_prefix or edit.inner):
            return uses[edit] > 1
        fitting = [edits[word] for word in ended if edit.applied(word)]
        return fitting.count(edit) >= max(_PRODUCTIVE, _RELIABLE * len(fitting))

    def descend(
        ending: str, words: list[str], shorter: dict[Edit, float], given: Guesses, rules: set[Edit]
    ) -> Iterator[tuple[str, Guesses]]:
        counts = {
            edit: count if uses[edit] > 1 or not any(edit) else _ONE_OFF
            for edit, count in Counter(map(edits.__getitem__, words)).items()
        }
        prior = {
            edit: share
            for edit, share in shorter.items()
            if ending.endswith(edit.suffix) or edit.suffix.endswith(ending)
        }
        total, weight = sum(counts.values()) + len(counts), len(counts) / (sum(prior.values()) or 1)
        shares = {
            edit: share
            for edit in prior | counts
            if (share := (counts.get(edit, 0) + weight * prior.get(edit, 0)) / total) > _NEGLIGIBLE
            or not any(edit)
        }
        scores = {
            edit: round(NAT * math.log(max(share, 1e-9) / reach(edit.prefix, edit.inner)))
            for edit, share in shares.items()
            if ending.endswith(edit.suffix)
        }
        shown = (counts.keys() & scores.keys()) - rules if ending and is_open else ()
        rules = rules | {edit for edit in shown if is_rule(edit, words)}
        # The best rule that always fits sets the bar: what cannot pass it is not kept.
        bar = max(scores[e] for e in rules & scores.keys() if not (e.prefix or e.inner))
        hopeful = [(e, s, e in rules) for e, s in scores.items() if s + KNOWN + KNOWN_FOR_TAG > bar]
        guesses = tuple(sorted(hopeful, key=lambda own: -own[1])[:_MOST_GUESSES])
        if len(guesses) == 1:
            guesses = ((guesses[0][0], 0, True),)
        if guesses != given:
            yield ending, guesses
        only = edits[words[0]] if len(counts) == 1 else None
        if len(ending) == LONGEST_ENDING or (
            only in rules & scores.keys() and shares[only] > _SETTLED
        ):
            return
        longer = defaultdict(list)
        for word in words:
            if len(word) > len(ending):
                longer[word[-len(ending) - 1 :]].append(word)
        for own, ended in longer.items():
            yield from descend(own, ended, shares, guesses, rules)

    return descend("", list(edits), {Edit(): 1.0}, (), {Edit()})
