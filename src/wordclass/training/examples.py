"""Sentences as flat arrays of word numbers, and the noisy minibatches drawn from them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.training.settings import Settings
from wordclass.training.word_types import WordTypes

LONGEST_SENTENCE = 250  # a longer one trains in pieces
_CASE_SHARES = (0.45, 0.4, 0.15)  # of the noisy sentences: lower case, capitals, headline
_EMPHASIS = 0.01  # times the case noise: the share of single words put in capitals


class Gold(NamedTuple):
    rows: NDArray[np.int64]  # [tokens]: rows of `right`
    right: NDArray[np.bool_]  # [rows, labels]: the labels that agree with a token's tags


class Soft(NamedTuple):
    labels: NDArray[np.int16]  # [tokens, kept]
    probabilities: NDArray[np.float16]  # [tokens, kept]


class Taught(NamedTuple):
    sentences: list[list[str]]
    labels: NDArray[np.int16]  # [tokens, kept], best first
    probabilities: NDArray[np.float16]  # [tokens, kept]
    others: dict[str, NDArray[np.int16]]  # [tokens]: for each other column, the best value's number


@dataclass
class Examples:
    words: NDArray[np.int32]  # [tokens]: numbers in the vocabulary
    bounds: NDArray[np.int64]  # [sentences + 1]
    targets: Gold | Soft

    def minibatches(self, size: int, chance: np.random.Generator | None) -> list[NDArray[np.int64]]:
        """Sentence numbers, in groups of about `size` words; in order if `chance` is None."""
        order = np.arange(len(self.bounds) - 1)
        if chance:
            chance.shuffle(order)
        lengths = np.diff(self.bounds)[order]
        groups = (lengths.cumsum() - lengths) // size
        return np.split(order, np.flatnonzero(np.diff(groups)) + 1)


def bounds_of(lengths: Iterable[int]) -> NDArray[np.int64]:
    bounds = [0]
    for length in lengths:
        start = bounds[-1]
        bounds += [
            *range(start + LONGEST_SENTENCE, start + length, LONGEST_SENTENCE),
            start + length,
        ]
    return np.array(bounds, np.int64)


def spread(
    starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The tokens of some sentences, end to end, and how many stand before each in its own."""
    before = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    return starts.repeat(lengths) + before, before


@dataclass
class Minibatch:
    rows: dict[str, NDArray[np.int32]]  # for each table, [distinct words, features]
    spelling_lengths: NDArray[np.int64]  # [distinct words]
    words: Tensor  # [tokens]: among the distinct words
    before: Tensor  # [tokens]: how many tokens its sentence has before it
    after: Tensor  # [tokens]
    lengths: Tensor  # [sentences]
    targets: Tensor | tuple[Tensor, Tensor]  # right [tokens, labels], or the two of `Soft`


class Sampler:
    def __init__(
        self,
        vocabulary: WordTypes,
        recased: NDArray[np.int32] | None,
        settings: Settings,
        device: torch.device,
    ) -> None:
        self._vocabulary, self._recased = vocabulary, recased
        self._settings, self._device = settings, device
        self._full_stop = np.array([word == "." for word in vocabulary.words])

    def draw(
        self, examples: Examples, sentences: NDArray[np.int64], chance: np.random.Generator | None
    ) -> Minibatch:
        """The sentences as the network reads them; with no noise if `chance` is None."""
        starts, ends = examples.bounds[sentences], examples.bounds[sentences + 1]
        noise = self._settings.case_noise
        if chance and noise:  # those who leave out capitals leave out full stops too
            stopped = self._full_stop[examples.words[ends - 1]] & (ends - starts > 1)
            ends = ends - (stopped & (chance.random(len(ends)) < noise / 2))
        lengths = ends - starts
        tokens, before = spread(starts, lengths)
        words = examples.words[tokens]
        if chance and self._recased is not None:
            cases = (noise * np.cumsum(_CASE_SHARES)).searchsorted(chance.random(len(lengths)))
            cases = np.where(
                chance.random(len(words)) < noise * _EMPHASIS, 1, cases.repeat(lengths)
            )
            words = np.where(cases < 3, self._recased[cases.clip(max=2), words], words)
        distinct, places = np.unique(words, return_inverse=True)

        def tensor(array: NDArray[np.generic]) -> Tensor:
            return torch.from_numpy(array).to(self._device)

        targets = examples.targets
        return Minibatch(
            self._rows(distinct, chance),
            self._vocabulary.features.lengths[distinct],
            tensor(places),
            tensor(before),
            tensor(lengths.repeat(lengths) - 1 - before),
            tensor(lengths),
            targets=tensor(targets.right[targets.rows[tokens]])
            if isinstance(targets, Gold)
            else (
                tensor(targets.labels[tokens]).long(),
                tensor(targets.probabilities[tokens]).float(),
            ),
        )

    def _rows(
        self, words: NDArray[np.int32], chance: np.random.Generator | None
    ) -> dict[str, NDArray[np.int32]]:
        tables = self._vocabulary.tables
        rows = {name: table.rows[words] for name, table in tables.items()}
        if not chance:
            return rows
        # One draw a word: when it acts as unseen, so do the features that are as rare as it is.
        luck, alpha = chance.random((len(words), 1), np.float32), self._settings.word_dropout
        for name, own in rows.items():
            # Most unseen words do have a vector, so that goes less often.
            rarity = alpha / 3 if name == "vectors" else alpha
            own *= luck * (rarity + tables[name].counts[own]) >= rarity
            if name != "characters" and own.shape[1] > 1:
                own *= chance.random(own.shape, np.float32) >= self._settings.feature_dropout
        return rows
