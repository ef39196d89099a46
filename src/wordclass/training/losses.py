"""The losses, each summed over a minibatch.

`right` [tokens, labels] marks the labels that agree with a token's tags: one for a fully labelled
token, several for a partly labelled one, and all for an unlabelled one, which then costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from wordclass.training import units
from wordclass.training.examples import Minibatch
from wordclass.training.network import WindowNetwork
from wordclass.training.settings import Settings

_NEVER = -1e9
_REVISED_SHARE = 0.22  # the least confident tokens, on which the second stage trains
_TEMPERATURE = 2  # a teacher is nearly always sure, which hides what it knows of the runners-up
_FAINTEST = -30  # below the best transition, as in the engine; it keeps clear of underflow


def _only_labels(right: Tensor) -> Tensor | None:
    """Each token's label, if none has several. The losses then have a far quicker way."""
    marks = right.cpu().numpy()  # NumPy searches booleans many times faster
    if np.count_nonzero(marks) != len(marks) or not marks.any(1).all():
        return None
    return torch.from_numpy(marks.argmax(1)).to(right.device)


def cross_entropy(scores: Tensor, right: Tensor) -> Tensor:
    if (labels := _only_labels(right)) is not None:
        return torch.nn.functional.cross_entropy(scores, labels, reduction="sum")
    return -scores.log_softmax(1).masked_fill(~right, _NEVER).logsumexp(1).sum()


def evenness(scores: Tensor, right: Tensor) -> Tensor:
    """Cross-entropy against equal shares for all labels: what label smoothing mixes in."""
    labelled = torch.from_numpy(~right.cpu().numpy().all(1)).to(scores)
    return -scores.log_softmax(1).mean(1) @ labelled


def _shortfalls(scores: Tensor, right: Tensor) -> Tensor:
    best_right = scores.masked_fill(~right, _NEVER).max(1).values
    best_wrong = scores.masked_fill(right, _NEVER).max(1).values
    return (1 - (best_right - best_wrong)).relu()


def hinge(scores: Tensor, right: Tensor) -> Tensor:
    return _shortfalls(scores, right).sum()


def squared_hinge(scores: Tensor, right: Tensor) -> Tensor:
    return _shortfalls(scores, right).square().sum()


WORD_LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "cross-entropy": cross_entropy,
    "hinge": hinge,
    "squared-hinge": squared_hinge,
}


def soft_cross_entropy(scores: Tensor, labels: Tensor, probabilities: Tensor) -> Tensor:
    """Against a teacher's likeliest `labels` [tokens, kept], with both sides softened."""
    targets = probabilities ** (1 / _TEMPERATURE)
    logs = (scores / _TEMPERATURE).log_softmax(1).gather(1, labels)
    return -_TEMPERATURE * (logs * targets / targets.sum(1, keepdim=True)).sum()


def ranking(real: Tensor, altered: Tensor) -> Tensor:
    """For the scores of `real` windows [windows], and of `altered` copies [copies, windows]."""
    return (1 - real + altered).relu().sum()


class _Packing(NamedTuple):
    """The tokens by their place in the sentence, so that one step serves every sentence."""

    tokens: Tensor  # [tokens]: in packed order, each one's number in the minibatch
    sizes: list[int]  # [places]: the sentences that reach each
    previous: Tensor  # [tokens - sentences]: where the token before each later one is
    last: Tensor  # [sentences]: where each one's last token is
    sentences: Tensor  # [tokens]: the sentence of each

    @classmethod
    def of(cls, lengths: Tensor) -> _Packing:
        own = lengths.cpu().numpy()
        (place, sentences), ends = units.by_place(own), own.cumsum()
        tokens = (ends - own)[sentences] + place
        packed = tokens.argsort()
        parts = tokens, packed[tokens[len(own) :] - 1], packed[ends - 1], sentences
        first, *others = (torch.from_numpy(part).to(lengths.device) for part in parts)
        return cls(first, np.bincount(place).tolist(), *others)


class LogPartition(torch.autograd.Function):
    """log Σ over label paths of exp(score), for each sentence. Its gradients are the marginals.

    `scores` is [tokens, labels], with the sentences end to end. `transitions` is
    [labels + 2, labels]: from each label, then the start's scores and the end's.
    """

    @staticmethod
    def forward(context: Any, scores: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
        context.packing = packing = _Packing.of(lengths)
        own = scores.index_select(0, packing.tokens)
        peaks, peak = own.amax(1, keepdim=True), transitions.max()
        own = own.sub_(peaks).clamp_min_(2 * _FAINTEST).exp_()
        weights = (transitions - peak).clamp_min(_FAINTEST).exp()
        links, start, end = weights[:-2], weights[-2], weights[-1]
        forward, totals, before = own.clone(), torch.empty_like(peaks), None
        for here, total in zip(*(x.split(packing.sizes) for x in (forward, totals)), strict=True):
            here.mul_(start if before is None else before[: len(here)] @ links)
            before = here.div_(torch.sum(here, 1, keepdim=True, out=total))
        closing = forward[packing.last] @ end
        context.save_for_backward(own.div_(totals), forward, weights, closing)
        logs = (totals.log() + peaks + peak)[:, 0]
        return (closing.log() + peak).index_add_(0, packing.sentences, logs)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        own, forward, weights, closing = context.saved_tensors
        packing, links, count = context.packing, weights[:-2], len(closing)
        backward, ahead = torch.empty_like(own), own.clone()
        backward[packing.last] = weights[-1] * (gradient / closing)[:, None]
        places, aheads = backward.split(packing.sizes), ahead.split(packing.sizes)
        for place in range(len(places) - 1, 0, -1):
            onward = aheads[place].mul_(places[place])
            torch.mm(onward, links.T, out=places[place - 1][: len(onward)])
        marginals = backward.mul_(forward)
        pairs = forward.index_select(0, packing.previous).T @ ahead[count:] * links
        edges = torch.stack([marginals[:count].sum(0), marginals[packing.last].sum(0)])
        return marginals.index_select(0, packing.tokens.argsort()), torch.cat([pairs, edges]), None


def sentence_likelihood(
    scores: Tensor, right: Tensor, transitions: Tensor, lengths: Tensor
) -> Tensor:
    """log Σ over all paths, less log Σ over the right ones."""
    every: Tensor = LogPartition.apply(scores, transitions, lengths).sum()
    if (path := _only_labels(right)) is None:
        ruled_out = scores.masked_fill(~right, _NEVER)
        rights: Tensor = LogPartition.apply(ruled_out, transitions, lengths).sum()
        return every - rights
    ends, before = lengths.cumsum(0), path.roll(1)
    before[ends - lengths] = len(transitions) - 2
    links = transitions.clamp_min(transitions.detach().max() + _FAINTEST)
    links = links[before, path].sum() + links[-1, path[ends - 1]].sum()
    return every - scores.gather(1, path[:, None]).sum() - links


def loss_of(network: WindowNetwork, batch: Minibatch, settings: Settings) -> Tensor:
    """The mean over the minibatch's tokens, and the penalty."""
    output, targets = network(batch), batch.targets

    def word_loss(scores: Tensor, tokens: Tensor | slice) -> Tensor:
        if isinstance(targets, Tensor):
            loss = WORD_LOSSES[settings.loss](scores, targets[tokens])
            if settings.smoothing:
                loss = loss.lerp(evenness(scores, targets[tokens]), settings.smoothing)
            return loss
        return soft_cross_entropy(scores, targets[0][tokens], targets[1][tokens])

    if network.transitions is not None:
        assert isinstance(targets, Tensor)
        loss = sentence_likelihood(output.scores, targets, network.transitions, batch.lengths)
    else:
        loss = word_loss(output.scores, slice(None))
    if network.layout.second:
        confidence = output.scores.detach().softmax(1).amax(1)
        count = (
            len(confidence) if settings.threshold == 1 else int(len(confidence) * _REVISED_SHARE)
        )
        tokens = confidence.topk(max(1, count), largest=False, sorted=False).indices
        loss = loss + word_loss(network.revise(output, batch, tokens), tokens)
    loss = loss / len(batch.words)
    if settings.penalty:
        squares = [p.square().sum() for p in network.parameters() if p.requires_grad]
        loss = loss + settings.penalty / 2 * torch.stack(squares).sum()
    return loss
