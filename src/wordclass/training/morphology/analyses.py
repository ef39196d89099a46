"""Trains the part "features": which analyses each word may have, and the network that chooses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from wordclass.annotating.features import (
    Analysis,
    Choices,
    Features,
    habits_in,
    label_keys,
)
from wordclass.annotating.readings import KEYS, Readings, Tags, coarse, places_in, tags_for
from wordclass.annotating.rows import LABEL_KEYS, pair_keys
from wordclass.errors import InputError
from wordclass.models.dictionary import Dictionary
from wordclass.models.parts import Part
from wordclass.training.examples import bounds_of, spread
from wordclass.training.hardware import isolated
from wordclass.training.morphology.analysis_head import AnalysisHead
from wordclass.training.morphology.conventions import (
    Habits,
    as_the_treebank_would,
    learn_habits,
    sets_by_tag,
)
from wordclass.training.sentence_network import KeyTable, SentenceNetwork, fit_sentences

MOST_ANALYSES = 16_384
_SURE_USES, _SURE_SHARE = 10, 0.99  # a pair that is this steady needs no network
_MOST_KEYS = 20_000  # in the table; those that have learnt least go
_SIZE, _UNITS = 64, 64  # of an embedding, and of the hidden layer
_RATE, _ADAPTING_RATE = 0.008, 0.002
_TABLE_PACE = 0.5
_UNLISTED = 0.15  # the share of pairs that act as if the dictionary lacked them
_LEAST_EXCEPTIONS = 2  # uses of an analysis that the dictionary rules out, for the word to keep it


class AnalysedWord(NamedTuple):
    text: str
    tags: Tags
    analysis: Analysis | None  # None where the corpus does not say


@dataclass
class _Examples:
    keys: NDArray[np.uint64]  # [pairs, keys]
    pairs: NDArray[np.int64]  # [words]
    bounds: NDArray[np.int64]  # [sentences + 1]
    targets: NDArray[np.int64]  # [words]: an analysis, or -1 where there is nothing to learn
    groups: NDArray[np.int64]  # [2, words]: rows of `barred`, with the dictionary and without
    barred: Tensor  # [groups, analyses]: added to the scores
    has_readings: bool  # whether the first keys are a dictionary's


_Counts = dict[tuple[int, Tags], Counter[Analysis]]  # by a pair's name and its label


class _Options:
    """The analyses of each label, and of each pair that has fewer or others."""

    def __init__(self, earlier: Part | None) -> None:
        self.numbers = {Analysis("_"): 0}
        self.of_label: dict[Tags, set[int]] = defaultdict(set)
        self.of_pair: dict[int, set[int]] = {}
        self.habits: Habits | None = None
        if earlier:
            choices = Choices.of(earlier)
            self.numbers = {analysis: number for number, analysis in enumerate(choices.analyses)}
            self.of_label.update(zip(choices.labels, map(set, choices.groups), strict=False))
            listed = (earlier.arrays[f"pairs.{name}"][1:].tolist() for name in ("keys", "groups"))
            self.of_pair = {key: set(choices.groups[at]) for key, at in zip(*listed, strict=True)}
            self.habits = habits_in(earlier)

    def number(self, analysis: Analysis) -> int:
        return self.numbers.setdefault(analysis, len(self.numbers))

    def add(self, name: int, tags: Tags, counts: Counter[Analysis]) -> None:
        """Takes in one pair's analyses."""
        self.of_label[tags] |= {self.number(Analysis(own.feats)) for own in counts}
        ((best, uses),) = counts.most_common(1)
        if name in self.of_pair or any(own.lemma for own in counts):
            self.of_pair.setdefault(name, set()).update(map(self.number, counts))
        elif uses >= max(_SURE_USES, _SURE_SHARE * counts.total()):
            self.of_pair[name] = {self.number(best)}
        if len(self.numbers) > MOST_ANALYSES:
            raise InputError(f"a model has at most {MOST_ANALYSES:,} different values of FEATS")

    def consult(
        self, dictionary: Dictionary, counts: _Counts, matches: dict[int, int]
    ) -> dict[int, tuple[set[int], tuple[int, ...]]]:
        """Takes in the dictionary. Gives each pair the analyses that it allows, and its keys."""
        find = Readings(dictionary, (), {}).sets_for
        hints = {name: find(matches[name] // 2, tags) for name, tags in counts}
        sets = {name: frozenset() if matches[name] % 2 else own for name, own in hints.items()}
        uses: Counter[tuple[str, frozenset[str], str]] = Counter()
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, tags), own in counts.items():
            for analysis, count in own.items():
                uses[coarse(tags), sets[name], analysis.feats] += min(count, _SURE_USES)
                seen[coarse(tags)][analysis.feats] += count
        self.habits = habits = learn_habits(uses, self.habits or {})
        listed = sets_by_tag(dictionary)

        @cache
        def gained(tag: str, listed_as: str) -> list[Analysis]:
            own = as_the_treebank_would(listed.get(listed_as, ()), seen[tag], habits.get(tag, {}))
            return [*map(Analysis, sorted(own))]

        for tags, numbers in self.of_label.items():
            for new in chain.from_iterable(gained(coarse(tags), tag) for tag in tags_for(tags)):
                if new in self.numbers or len(self.numbers) < MOST_ANALYSES:
                    numbers.add(self.number(new))
        readings = Readings(dictionary, (own.feats for own in self.numbers), habits)
        bits = {tags: sum(1 << n for n in own) for tags, own in self.of_label.items()}
        found = {}
        for (name, tags), own in counts.items():
            tag, usual = coarse(tags), bits.get(tags, 0)
            allowed = set(places_in(readings.allowed(tag, sets[name]) & usual or usual))
            kept = {self.numbers.get(a) for a, count in own.items() if count >= _LEAST_EXCEPTIONS}
            if name not in self.of_pair and not allowed >= kept:
                self.of_pair[name] = allowed | {n for n in kept if n is not None}
            found[name] = allowed, readings.keys(tag, hints[name], matches[name] % 2)
        return found

    def arrays(self) -> dict[str, NDArray[np.generic]]:
        groups = [sorted(own) for own in self.of_label.values()]
        numbers: dict[tuple[int, ...], int] = {}
        listed = sorted((name, tuple(sorted(own))) for name, own in self.of_pair.items() if name)
        places = [numbers.setdefault(own, len(groups) + len(numbers)) for _, own in listed]
        choices = Choices(list(self.numbers), [*groups, *map(list, numbers)], list(self.of_label))
        return {
            "choices": choices.packed(),
            "pairs.keys": np.array([0, *(name for name, _ in listed)], np.uint64),
            "pairs.groups": np.array([0, *places], np.uint32),
        }


def _examples(
    sentences: Sequence[list[AnalysedWord]],
    gold_words: int,  # only these say which analyses there are
    options: _Options,
    dictionary: Dictionary | None,
) -> _Examples:
    words = [word for sentence in sentences for word in sentence]
    numbers: dict[tuple[str, Tags], int] = {}
    pairs = np.array([numbers.setdefault(word[:2], len(numbers)) for word in words])
    labels = {tags: at for at, tags in enumerate(dict.fromkeys(tags for _, tags in numbers))}
    own_labels = label_keys(list(labels))[[labels[tags] for _, tags in numbers]]
    keys, names = pair_keys([text for text, _ in numbers], own_labels)
    uses = [(name, *word[1:]) for name, word in zip(names[pairs].tolist(), words, strict=True)]
    counts: _Counts = {(name, tags): Counter() for name, tags, _ in uses}
    for (name, tags, analysis), count in Counter(uses[:gold_words]).items():
        if analysis:
            counts[name, tags][analysis] = count
    for (name, tags), own in counts.items():
        if own:
            options.add(name, tags, own)
    consulted = {}
    if dictionary:
        entries = dictionary.matches([text for text, _ in numbers]).tolist()
        consulted = options.consult(
            dictionary, counts, dict(zip(names.tolist(), entries, strict=True))
        )
        keys = np.hstack([np.array([consulted[n][1] for n in names.tolist()], np.uint64), keys])

    groups: dict[frozenset[int], int] = {}
    of_label = {tags: frozenset(own) for tags, own in options.of_label.items()}
    lessons = {}
    for name, tags, analysis in dict.fromkeys(uses):
        listed = frozenset(options.of_pair.get(name, ()))
        # A sure pair still teaches the network about the words that are like it.
        allowed = listed if len(listed) > 1 else of_label.get(tags, frozenset())
        target = options.numbers.get(analysis, -1) if analysis and len(allowed) > 1 else -1
        narrow = frozenset(consulted[name][0]) if consulted and len(listed) < 2 else allowed
        narrow = narrow if target in narrow and len(narrow) > 1 else allowed
        both = [groups.setdefault(own, len(groups)) for own in (narrow, allowed)]
        lessons[name, tags, analysis] = target if target in allowed else -1, *both
    barred = torch.full((len(groups), len(options.numbers)), -1e4)
    for allowed, group in groups.items():
        barred[group, list(allowed)] = 0
    taught = np.array(list(map(lessons.__getitem__, uses))).T
    bounds = bounds_of(map(len, sentences))
    return _Examples(keys, pairs, bounds, taught[0], taught[1:], barred, bool(dictionary))


class _Fitting:
    def __init__(self, examples: _Examples, analyses: list[Analysis], earlier: Part | None) -> None:
        self._examples = examples
        self.table = KeyTable(examples.keys, examples.pairs, earlier)
        size = earlier.arrays["table.values"].shape[1] if earlier else _SIZE
        hidden = earlier.arrays["output.weights"].shape[1] if earlier else _UNITS
        self.network = SentenceNetwork(len(self.table.keys), size, hidden)
        self.network.head = AnalysisHead(analyses, hidden)
        if earlier:
            self.network.start_from(earlier, self.table.keys)

    def _loss(self, sentences: NDArray[np.int64], chance: np.random.Generator) -> Tensor | None:
        """The mean over the words that have a choice."""
        examples = self._examples
        starts = examples.bounds[sentences]
        lengths = examples.bounds[sentences + 1] - starts
        words, _ = spread(starts, lengths)
        wanted = np.flatnonzero(examples.targets[words] >= 0)
        if not len(wanted):
            return None
        distinct, pairs = np.unique(examples.pairs[words], return_inverse=True)
        rows = self.table.noisy(distinct, chance, LABEL_KEYS)
        unlisted = np.zeros(len(rows), np.bool_)
        if examples.has_readings:
            unlisted = chance.random(len(rows)) < _UNLISTED
            rows[unlisted, :KEYS] = 0
        scores = self.network.head(self.network(rows, pairs, lengths, wanted))
        scores += examples.barred[
            examples.groups[unlisted[pairs[wanted]].astype(np.intp), words[wanted]]
        ]
        targets = torch.from_numpy(examples.targets[words[wanted]])
        return functional.cross_entropy(scores, targets)

    def fit(self, gold_words: int, rate: float, seed: int, progress: bool) -> None:
        fit_sentences(
            "features",
            self.network,
            self._loss,
            self._examples.bounds,
            gold_words,
            epochs=14 * (30_000 / gold_words) ** 0.25,
            rate=rate,
            table_pace=_TABLE_PACE,
            seed=seed,
            progress=progress,
        )


def learn_features(
    gold: Sequence[list[AnalysedWord]],
    taught: Sequence[list[AnalysedWord]],
    earlier: Part | None,
    dictionary: Dictionary | None,
    seed: int,
    progress: bool,
) -> Part:
    if earlier:
        Features(earlier, [(None, None, None)], "numpy")  # checks its arrays
    options = _Options(earlier)
    is_evidence = dictionary and dictionary.feats
    gold_words = sum(map(len, gold))
    examples = _examples([*gold, *taught], gold_words, options, dictionary if is_evidence else None)
    with isolated(seed, torch.device("cpu"), 1):
        fitting = _Fitting(examples, list(options.numbers), earlier)
        fitting.fit(gold_words, _ADAPTING_RATE if earlier and not taught else _RATE, seed, progress)
    description = {} if options.habits is None else {"habits": options.habits}
    return Part(description, options.arrays() | fitting.network.arrays(fitting.table, _MOST_KEYS))
