"""Learns how a dictionary's features relate to a treebank's, whose conventions win."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from wordclass.annotating.readings import IGNORED, OPTIONAL, features_in
from wordclass.models.dictionary import Dictionary

Habits = dict[str, dict[str, str]]  # by coarse tag, then by the feature's name
_MOST_OMITTED, _MOST_CONTRADICTED = 0.04, 0.2  # shares of the words; less is taken for slips
_OTHER_VALUE = 0.4  # what that costs a likeness, where a feature that is lacking costs 1


def sets_by_tag(dictionary: Dictionary) -> dict[str, list[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for sense in range(len(dictionary.forms.tags)):
        found[dictionary.tag_of(sense)].update(dictionary.feats_of(sense))
    return {tag: sorted(own) for tag, own in found.items()}


def learn_habits(uses: Counter[tuple[str, frozenset[str], str]], earlier: Habits) -> Habits:
    """From words by their coarse tag, the features that they may have, and those that they had."""
    met, omitted, contradicted = (Counter[tuple[str, str]]() for _ in range(3))
    for (tag, sets, feats), count in uses.items():
        gold, readings = features_in(feats), list(map(features_in, sets))
        for name in set().union(*readings):
            if name in gold or all(name in own for own in readings):
                given = {value for own in readings for value in own.get(name, "").split(",")}
                met[tag, name] += count
                omitted[tag, name] += count * (name not in gold)
                is_other = name in gold and given.isdisjoint(["", *gold[name].split(",")])
                contradicted[tag, name] += count * is_other
    habits = {tag: dict(own) for tag, own in earlier.items()}
    for (tag, name), count in sorted(met.items()):
        own = habits.setdefault(tag, {})
        if contradicted[tag, name] > _MOST_CONTRADICTED * count:
            own[name] = IGNORED
        elif omitted[tag, name] > _MOST_OMITTED * count:
            own[name] = OPTIONAL
        else:
            own.pop(name, None)
    return habits


def as_the_treebank_would(
    sets: Iterable[str], seen: Counter[str], habits: Mapping[str, str]
) -> set[str]:
    """Each of a dictionary's `sets` as the likest of a label's own, but with the set's values.

    So a treebank of news, which has no second persons, gains them.
    """
    known = [(features_in(feats), math.log(count) / 20) for feats, count in seen.items()]
    used = {name for own, _ in known for name in own}
    found = set()
    for feats in sets if known else ():
        given = {n: v for n, v in features_in(feats).items() if habits.get(n) != IGNORED}

        def distance(one: tuple[dict[str, str], float], given: dict[str, str] = given) -> float:
            own, familiarity = one
            others = sum(own[name] != given[name] for name in own.keys() & given.keys())
            return len(own.keys() ^ (given.keys() & used)) + _OTHER_VALUE * others - familiarity

        likest = min(known, key=distance)[0]
        own = likest | {
            n: v for n, v in given.items() if n in likest or (n in used and n not in habits)
        }
        found.add("|".join(f"{name}={own[name]}" for name in sorted(own, key=str.lower)) or "_")
    return found
