"""Scores a network on the dev part, and fits the temperatures that calibrate its confidence."""

from __future__ import annotations

import warnings
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.core.columns import LABEL_COLUMNS
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.tagging import decoding
from wordclass.training import losses
from wordclass.training.examples import Examples, Gold, Minibatch, Sampler, bounds_of
from wordclass.training.labels import LabelSet, values_of
from wordclass.training.network import WindowNetwork
from wordclass.training.word_types import Forms

_BATCH = 2000
_CALIBRATION_BATCHES = 15
_FACTORS = np.geomspace(0.1, 8, 256).round(3).tolist()


class Dev:
    def __init__(self, sentences: Sequence[Sentence], labels: LabelSet, forms: Forms) -> None:
        # For each column that can be scored: each token's tag and each label's, as numbers.
        self._columns: dict[str, tuple[NDArray[np.int64], NDArray[np.int64]]] = {}
        for name in labels.columns:
            own = [label[LABEL_COLUMNS.index(name)] for label in labels.labels]
            numbers = {tag: number for number, tag in enumerate(own)} | {None: -1}
            tags = [tag for sentence in sentences for tag in values_of(sentence, name)]
            gold = np.array([numbers.get(tag, -2) for tag in tags])
            # A column that is spelt differently would only add noise to the choice of epoch.
            if (gold >= 0).sum() > (3 if self._columns else 1) * (gold == -2).sum():
                self._columns[name] = gold, np.array([numbers[tag] for tag in own])
            elif (gold == -2).any():
                warnings.warn(
                    f"many of the dev part's {name.upper()} tags are not in the training "
                    "corpus, so they are not scored",
                    stacklevel=2,
                )
        if not self._columns:
            raise InputError(
                f"the dev part shares no {' or '.join(labels.columns).upper()} tags with the "
                "training corpus. Give one that is tagged in the same way, or leave it out"
            )
        self.columns = tuple(self._columns)
        self.examples = Examples(
            forms.number(s.words for s in sentences),
            bounds_of(map(len, sentences)),
            Gold(*LabelSet(self.columns, labels.labels).targets(sentences)),
        )

    def _batches(self, sampler: Sampler) -> list[Minibatch]:
        groups = self.examples.minibatches(_BATCH, None)
        return [sampler.draw(self.examples, group, None) for group in groups]

    def accuracy(self, labels: NDArray[np.integer]) -> dict[str, float]:
        """Per cent right in each column, for the label that each token was given."""
        return {
            name: 100 * float((gold == tags[labels])[gold != -1].mean())
            for name, (gold, tags) in self._columns.items()
        }

    @torch.no_grad()
    def score(
        self, network: WindowNetwork, sampler: Sampler, sharpness: float = 1
    ) -> dict[str, float]:
        network.eval()
        batches = self._batches(sampler)
        return self.accuracy(np.concatenate([predict(network, b, sharpness) for b in batches]))

    @torch.no_grad()
    def sharpness(self, network: WindowNetwork, sampler: Sampler) -> tuple[float, float]:
        """For each stage, the factor on the scores that makes the dev part likeliest."""
        network.eval()
        batches = self._batches(sampler)
        batches = batches[:: -(-len(batches) // _CALIBRATION_BATCHES)]
        outputs = [network(batch) for batch in batches]
        rights = [_possible(batch) for batch in batches]
        if (transitions := network.transitions) is not None:
            scores, right = torch.cat([own.scores for own in outputs[:4]]), torch.cat(rights[:4])
            lengths = torch.cat([batch.lengths for batch in batches[:4]])

            def sentence_loss(by: float) -> Tensor:
                return losses.sentence_likelihood(by * scores, right, by * transitions, lengths)

            return _best_factor(sentence_loss), 1.0
        scores, right = torch.cat([output.scores for output in outputs]), torch.cat(rights)
        first = _best_factor(lambda factor: losses.cross_entropy(factor * scores, right))
        if not network.layout.second:
            return first, first
        unsure = [_unsure(network, output.scores, first) for output in outputs]
        scores = torch.cat(list(map(network.revise, outputs, batches, unsure)))
        right = torch.cat([own[tokens] for own, tokens in zip(rights, unsure, strict=True)])
        if len(scores) < 100:
            return first, first
        return first, _best_factor(lambda factor: losses.cross_entropy(factor * scores, right))


def _possible(batch: Minibatch) -> Tensor:
    """The right labels. A token whose tags no label has says nothing about the temperature."""
    assert isinstance(batch.targets, Tensor)
    return batch.targets | ~batch.targets.any(1, keepdim=True)


def _best_factor(loss: Callable[[float], Tensor]) -> float:
    """The loss is convex, so it is least where it first stops falling."""

    def rises(at: int) -> bool:
        return bool(loss(_FACTORS[at]) <= loss(_FACTORS[at + 1]))

    at = bisect_left(range(len(_FACTORS) - 1), True, key=rises)
    return float(_FACTORS[at])


def _unsure(network: WindowNetwork, scores: Tensor, sharpness: float) -> Tensor:
    threshold = network.layout.architecture.threshold
    confidence = (scores * sharpness).softmax(1).amax(1)
    return ((confidence < threshold) | (threshold == 1)).nonzero()[:, 0]


@torch.no_grad()
def predict(network: WindowNetwork, batch: Minibatch, sharpness: float = 1) -> NDArray[np.int64]:
    """Each token's label, as the engine would choose it but in floating point."""
    output = network(batch)
    scores = output.scores
    if network.layout.second:
        unsure = _unsure(network, scores, sharpness)
        scores = scores.index_put((unsure,), network.revise(output, batch, unsure))
    if network.transitions is None:
        return np.asarray(scores.argmax(1).cpu())
    transitions = decoding.Transitions.of(network.transitions.detach().cpu().numpy())
    sentences = scores.cpu().split(batch.lengths.tolist())
    return np.concatenate([decoding.viterbi(own.numpy(), transitions) for own in sentences])
