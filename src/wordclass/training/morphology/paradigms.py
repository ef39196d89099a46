"""Compiles a list of forms into the part that models/dictionary.py reads, and back."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import accumulate, chain
from typing import Any, Generic, TypeVar
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from wordclass.core.columns import Label, tag_spellings
from wordclass.core.strings import code_points, shared_start
from wordclass.errors import InputError
from wordclass.files.access import PathLike
from wordclass.models import dictionary
from wordclass.models.dictionary import (
    DICTIONARY_PART,
    KEYS,
    LONGEST_WORD,
    NO_FORMS,
    Case,
    Dictionary,
    Reading,
    case_of,
    in_case,
    without_yo,
)
from wordclass.models.file import Arrays, Model
from wordclass.models.parts import Part, damaged
from wordclass.training.morphology.listings import MOST_ENTRIES, Listing, read_listings

T = TypeVar("T", bound=Hashable)
Sense = tuple[str, tuple[str, ...]]  # a tag, and sets of features
_MOST_ENDINGS, _MOST_SKIPPED, _STEM = 1 << 21, 15, 3
# These say what kind of form it is. The others mostly say what it agrees with.
_OF_KIND = ("VerbForm", "Mood", "Person", "Tense", "Degree", "Variant")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class _Numbered(dict[T, int], Generic[T]):
    def __init__(self, items: Iterable[T] = ()) -> None:
        super().__init__((own, number) for number, own in enumerate(items))

    def __missing__(self, item: T) -> int:
        return self.setdefault(item, len(self))


def _offsets(sizes: Iterable[int]) -> NDArray[np.uint32]:
    return np.fromiter(accumulate(sizes, initial=0), np.uint32)


def _surrogates(found: re.Match[str]) -> str:
    return "".join(map(chr, dictionary.units_of(found[0])))


def _keys(senses: Iterable[Sense]) -> tuple[int, ...]:
    """Of its tags; of the kinds of form that it can be; and of each tag's features, in halves."""
    halves: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for tag, sets in senses:
        own = halves[tag]
        for feature in "|".join(sets).split("|"):
            own[not feature.startswith(_OF_KIND)].add(feature)
    named = [(tag, *map(sorted, own)) for tag, own in sorted(halves.items())]
    facts: list[object] = [sorted(halves), [own[:2] for own in named]]
    facts += [(own[0], half, own[half]) for own in named for half in (1, 2)]
    return (*(crc32(ascii(own).encode()) | 1 for own in facts), *[0] * KEYS)[:KEYS]


class _Compiler:
    """It goes on from an `earlier` dictionary, whose arrays it only adds to."""

    def __init__(self, earlier: Part | None, keeps_keys: bool) -> None:
        old = Dictionary(earlier) if earlier else None
        self._old = forms = old.forms if old else NO_FORMS
        self._keeps_keys = keeps_keys and bool(old)
        self._labels, self._targets = (
            array("H", forms.labels.tobytes()),
            array("I", forms.targets.tobytes()),
        )
        self._states: dict[tuple[int, ...], int] = {}
        self._endings = _Numbered(map(forms.ending, range(len(forms.ending_offsets) - 1)))
        self._senses: list[Sense] = []
        self._entries: list[list[Reading]] = [[]]
        self._profiles, self._keys = [0], [_keys(())]  # by entry, and by profile
        if old and earlier:
            self._senses = [(old.tag_of(n), (*old.feats_of(n),)) for n in range(len(forms.tags))]
            self._entries = list(map(forms.readings_of, range(len(old.profiles))))
            self._profiles = old.profiles.tolist()
            self._keys = list(map(tuple, earlier.arrays["profiles.keys"].tolist()))
        self._known: dict[Hashable, int] = {own: n for n, own in enumerate(self._senses)}

    def _number(self, key: Hashable, among: list[Any], item: object) -> int:
        if key not in self._known:
            self._known[key] = len(among)
            among.append(item)
        return self._known[key]

    def _reading(self, folded: str, listing: Listing) -> Reading:
        form, tag, lemma, feats = listing
        lower, case = lemma.lower(), Case.LOWER
        if lower != lemma:
            case = next((own for own in Case if in_case(lower, own) == lemma), Case.LOWER)
        spelt = lower if case else lemma
        skipped = 0 if folded[:_STEM] == spelt[:_STEM] else folded.find(spelt[:_STEM])
        skipped = skipped if 0 < skipped <= _MOST_SKIPPED else 0
        kept = shared_start(folded[skipped:], spelt)
        own = Case.LOWER if form == folded else case_of(form, form.lower())
        sense = self._number((tag, feats), self._senses, (tag, feats))
        cut = len(folded) - skipped - kept
        return Reading(self._endings[spelt[kept:]], cut, own, case, sense, skipped)

    def _entry(self, readings: tuple[Reading, ...], old: int) -> int:
        """The new readings replace the old ones of their tags, but for features that they lack."""
        if (number := self._known.get((readings, old))) is not None:
            return number
        joined: dict[tuple[str, Reading], set[str]] = defaultdict(set)
        earlier = [self._senses[own.sense] for own in self._entries[old]]
        for own in readings:
            tag, feats = self._senses[own.sense]
            inherited = (one for theirs, sets in earlier if theirs == tag for one in sets)
            joined[tag, own._replace(sense=0)].update(feats or inherited)
        senses = [(tag, (*sorted(feats),)) for (tag, _), feats in joined.items()]
        numbers = [self._number(own, self._senses, own) for own in senses]
        whole = [own._replace(sense=n) for (_, own), n in zip(joined, numbers, strict=True)]
        tags = {tag for tag, _ in joined}
        whole += [own for own in self._entries[old] if self._senses[own.sense][0] not in tags]
        profile = frozenset(own.sense for own in whole)
        keys = self._keys[self._profiles[old]]
        if not self._keeps_keys:
            keys = _keys(self._senses[own] for own in profile)
        self._profiles.append(self._number((profile, keys), self._keys, keys))
        return self._number((readings, old), self._entries, whole)

    def _state(self, arcs: dict[int, int]) -> int:
        labels = sorted(arcs)
        key = (*labels, *map(arcs.__getitem__, labels))
        if (state := self._states.get(key)) is None:
            state = self._states[key] = len(self._labels)
            self._labels.extend(labels)
            self._targets.extend(2 * arcs[label] for label in labels)
            self._targets[-1] += 1
        return state

    def add(self, listings: list[Listing]) -> int:
        """The root of a minimal automaton, in which states that accept the same endings are one."""
        found: dict[str, tuple[Reading, ...]] = {}
        shared: dict[tuple[Reading, ...], tuple[Reading, ...]] = {}
        for listing in listings:
            folded = without_yo(listing.form.lower())
            if len(folded) <= LONGEST_WORD and "\0" not in folded:
                units = _ASTRAL.sub(_surrogates, folded)
                own = (*found.get(units, ()), self._reading(folded, listing))
                found[units] = shared.setdefault(own, own)
        words = sorted(found)

        def below(first: int, last: int, depth: int, old: int | None) -> int:
            arcs = {} if old is None else dict(self._old.arcs(old))
            while first < last:
                if len(word := words[first]) == depth:
                    arcs[0], end = self._entry(found[word], arcs.get(0, 0)), first + 1
                else:
                    unit, end = ord(word[depth]), last
                    if words[last - 1][depth] != word[depth]:
                        end = bisect_left(words, word[:depth] + chr(unit + 1), first, last)
                    arcs[unit] = below(first, end, depth + 1, arcs.get(unit))
                first = end
            return self._state(arcs)

        if not words:
            raise InputError("the dictionary has no form that a word could be")
        return below(0, len(words), 0, self._old.root if len(self._old.labels) else None)

    def part(self, description: dict[str, Any]) -> Part:
        if len(self._endings) > _MOST_ENDINGS:
            raise InputError("the dictionary's lemmas are too many and too irregular for one model")
        used = sorted({own.sense for entry in self._entries for own in entry})
        senses, numbers = [self._senses[at] for at in used], _Numbered(used)
        tags, feats = _Numbered[str](), _Numbered[str]()
        readings = (own._replace(sense=numbers[own.sense]) for own in chain(*self._entries))
        arrays: Arrays = {
            "arcs.labels": np.array(self._labels, np.uint16),
            "arcs.targets": np.array(self._targets, np.uint32),
            "entries.offsets": _offsets(map(len, self._entries)),
            "entries.profiles": np.array(self._profiles, np.uint32),
            "readings": np.array([own.packed() for own in readings], np.uint32),
            "senses.tags": np.array([tags[tag] for tag, _ in senses], np.uint16),
            "senses.offsets": _offsets(len(sets) for _, sets in senses),
            "senses.feats": np.array([feats[own] for _, sets in senses for own in sets], np.uint32),
            "feats": np.frombuffer(" ".join(feats).encode(), np.uint8),
            "profiles.keys": np.array(self._keys, np.uint32),
            "endings": code_points("".join(self._endings)),
            "endings.offsets": _offsets(map(len, self._endings)),
        }
        return Part(description | {"tags": list(tags)}, arrays)


def compiled(
    listings: list[Listing], earlier: Part | None = None, keeps_keys: bool = False
) -> Part:
    """With `keeps_keys`, the tags' network sees each word as it does in the `earlier` one."""
    compiler = _Compiler(earlier, keeps_keys)
    root = compiler.add(listings)
    return compiler.part((earlier.description if earlier else {}) | {"root": root})


def decompiled(part: Part) -> Iterator[Listing]:
    known = Dictionary(part)
    forms, stack, count = known.forms, [(known.forms.root, "")], 0
    while stack:
        state, units = stack.pop()
        arcs = list(forms.arcs(state))
        if not arcs or any(label and target >= state for label, target in arcs):
            raise damaged("its dictionary has a number out of range")
        stack += [(target, units + chr(label)) for label, target in reversed(arcs) if label]
        if arcs[0][0] == 0 and arcs[0][1] < len(known.profiles):
            folded = units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            for own in forms.readings_of(arcs[0][1]):
                form, lemma = in_case(folded, own.form_case), forms.lemma(folded, own)
                yield Listing(form, known.tag_of(own.sense), lemma, (*known.feats_of(own.sense),))
        if (count := count + 1) > 2 * LONGEST_WORD * MOST_ENTRIES:
            raise damaged("its dictionary has no end")


def chosen_dictionary(
    path: PathLike | None,
    labels: Iterable[Label],
    encoding: str | None,
    earlier: Model | None,
    keeps_tags: bool = False,
) -> tuple[Part | None, list[Listing]]:
    """The new model's dictionary, and the lines that are to overrule its corpus.

    A list is added to the `earlier` model's dictionary. A compiled one takes its place, unless the
    tags, which read that, are to stay as they are.
    """
    inherited = earlier.part(DICTIONARY_PART) if earlier else None
    if path is None:
        return inherited, []
    if dictionary.is_compiled(path):
        part = dictionary.mapped(path)
        if tag_spellings(labels).keys().isdisjoint(Dictionary(part).tags):
            raise InputError(f"{path} has none of the model's tags. Compile it with those")
        if inherited and keeps_tags:
            part = compiled([*decompiled(part)], inherited, keeps_keys=True)
        return part, []
    listings = read_listings(path, labels, encoding)
    return compiled(listings, inherited, keeps_tags), listings
