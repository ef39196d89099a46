"""Trains the part "features": which analyses each word may have, and the network that chooses."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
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
    Tags,
    label_keys,
)
from wordclass.annotating.rows import LABEL_KEYS, pair_keys
from wordclass.errors import InputError
from wordclass.models.parts import Part
from wordclass.training.examples import bounds_of, spread
from wordclass.training.hardware import isolated
from wordclass.training.loop import Loop
from wordclass.training.morphology.analysis_head import AnalysisHead
from wordclass.training.optimizers import optimizers_for
from wordclass.training.sentence_network import KeyTable, SentenceNetwork

MOST_ANALYSES = 16_384
_SURE_USES, _SURE_SHARE = 10, 0.99  # a pair that is this steady needs no network
_MOST_KEYS = 20_000  # in the table; those that have learnt least go
_SIZE, _UNITS = 64, 64  # of an embedding, and of the hidden layer
_RATE, _ADAPTING_RATE = 0.008, 0.002
_LEAST_STEPS = 150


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
    groups: NDArray[np.int64]  # [words]: rows of `barred`
    barred: Tensor  # [groups, analyses]: added to the scores


class _Options:
    """The analyses of each label, and of each pair that has fewer or others."""

    def __init__(self, earlier: Part | None) -> None:
        self.numbers = {Analysis("_"): 0}
        self.of_label: dict[Tags, set[int]] = defaultdict(set)
        self.of_pair: dict[int, set[int]] = {}
        if earlier:
            choices = Choices.of(earlier)
            self.numbers = {analysis: number for number, analysis in enumerate(choices.analyses)}
            self.of_label.update(zip(choices.labels, map(set, choices.groups), strict=False))
            listed = (earlier.arrays[f"pairs.{name}"][1:].tolist() for name in ("keys", "groups"))
            self.of_pair = {key: set(choices.groups[at]) for key, at in zip(*listed, strict=True)}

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


def _examples(sentences: Sequence[list[AnalysedWord]], options: _Options) -> _Examples:
    words = [word for sentence in sentences for word in sentence]
    numbers: dict[tuple[str, Tags], int] = {}
    pairs = np.array([numbers.setdefault(word[:2], len(numbers)) for word in words])
    labels = {tags: at for at, tags in enumerate(dict.fromkeys(tags for _, tags in numbers))}
    own_labels = label_keys(list(labels))[[labels[tags] for _, tags in numbers]]
    keys, names = pair_keys([text for text, _ in numbers], own_labels)
    uses = [(name, *word[1:]) for name, word in zip(names[pairs].tolist(), words, strict=True)]
    counts: dict[tuple[int, Tags], Counter[Analysis]] = defaultdict(Counter)
    for (name, tags, analysis), count in Counter(uses).items():
        if analysis:
            counts[name, tags][analysis] = count
    for (name, tags), own in counts.items():
        options.add(name, tags, own)

    groups: dict[frozenset[int], int] = {}
    of_label = {tags: frozenset(own) for tags, own in options.of_label.items()}
    lessons = {}
    for name, tags, analysis in dict.fromkeys(uses):
        listed = frozenset(options.of_pair.get(name, ()))
        # A sure pair still teaches the network about the words that are like it.
        allowed = listed if len(listed) > 1 else of_label.get(tags, frozenset())
        target = options.numbers.get(analysis, -1) if analysis and len(allowed) > 1 else -1
        group = groups.setdefault(allowed, len(groups))
        lessons[name, tags, analysis] = target if target in allowed else -1, group
    barred = torch.full((len(groups), len(options.numbers)), -1e4)
    for allowed, group in groups.items():
        barred[group, list(allowed)] = 0
    targets, own_groups = np.array(list(map(lessons.__getitem__, uses))).T
    return _Examples(keys, pairs, bounds_of(map(len, sentences)), targets, own_groups, barred)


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
        scores = self.network.head(self.network(rows, pairs, lengths, wanted))
        scores += examples.barred[examples.groups[words[wanted]]]
        targets = torch.from_numpy(examples.targets[words[wanted]])
        return functional.cross_entropy(scores, targets)

    def fit(self, rate: float, seed: int, progress: bool) -> None:
        words, sentences = len(self._examples.pairs), len(self._examples.bounds) - 1
        batches = int(np.clip(words**0.5 / 4, 1, sentences))
        epochs = int(np.clip(round(14 * (30_000 / words) ** 0.25), 4, 30))

        def plan(epoch: int) -> list[NDArray[np.int64]]:
            order = np.random.default_rng([seed, 0, epoch]).permutation(sentences)
            return np.array_split(order, batches)

        Loop(
            name="features",
            network=self.network,
            optimizers=optimizers_for("adamw", self.network, {self.network.table: 1}),
            rate=rate,
            epochs=max(epochs, _LEAST_STEPS // batches),
            plan=plan,
            loss=self._loss,
            seed=seed,
            progress=progress,
        ).run()


def learn_features(
    sentences: Sequence[list[AnalysedWord]], earlier: Part | None, seed: int, progress: bool
) -> Part:
    if earlier:
        Features(earlier, [(None, None, None)], "numpy")  # checks its arrays
    options = _Options(earlier)
    examples = _examples(sentences, options)
    with isolated(seed, torch.device("cpu"), 1):
        fitting = _Fitting(examples, list(options.numbers), earlier)
        fitting.fit(_ADAPTING_RATE if earlier else _RATE, seed, progress)
    return Part({}, options.arrays() | fitting.network.arrays(fitting.table, _MOST_KEYS))
