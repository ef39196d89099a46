"""The losses, each summed over a minibatch.

`right` [tokens, labels] marks the labels that agree with a token's tags: one for a fully labelled
token, several for a partly labelled one, and all for an unlabelled one, which then costs nothing.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

_NEVER = -1e9


def cross_entropy(scores: Tensor, right: Tensor) -> Tensor:
    if int(right.sum()) == len(right):  # one label each, which has a far quicker way
        return torch.nn.functional.cross_entropy(scores, right.byte().argmax(1), reduction="sum")
    return -scores.log_softmax(1).masked_fill(~right, _NEVER).logsumexp(1).sum()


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
    """Against a teacher's likeliest `labels` [tokens, kept]."""
    return -(scores.log_softmax(1).gather(1, labels) * probabilities).sum()


class LogPartition(torch.autograd.Function):
    """log Σ over label paths of exp(score), for each sentence. Its gradients are the marginals.

    `scores` is [tokens, labels], with the sentences end to end. `transitions` is
    [labels + 2, labels]: from each label, then the start's scores and the end's.
    """

    @staticmethod
    def forward(context: Any, scores: Tensor, transitions: Tensor, lengths: Tensor) -> Tensor:
        places = torch.arange(int(lengths.max()), device=scores.device)
        inside = places < lengths[:, None]  # [sentences, places]
        peaks, peak = scores.amax(1, keepdim=True), transitions.max()
        own = scores.new_ones(*inside.shape, scores.shape[1])
        own[inside] = (scores - peaks).exp()
        weights = (transitions - peak).clamp_min(-30).exp()
        links, start, end = weights[:-2], weights[-2], weights[-1]
        own = own.transpose(0, 1).contiguous()  # [places, sentences, labels]
        forward, totals = torch.empty_like(own), own.new_empty(*own.shape[:2], 1)
        arriving = start
        for here, reached, total in zip(own, forward, totals, strict=True):
            torch.mul(arriving, here, out=reached)
            arriving = reached.div_(torch.sum(reached, 1, keepdim=True, out=total)) @ links
        closing = forward[lengths - 1, torch.arange(len(lengths))] @ end
        logs = totals[..., 0].T.log() * inside
        logs[inside] += peaks[:, 0] + peak
        context.save_for_backward(own, forward, totals, weights, closing, lengths, inside)
        return logs.sum(1) + closing.log() + peak

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:  # type: ignore[override]
        own, forward, totals, weights, closing, lengths, inside = context.saved_tensors
        links, last = weights[:-2], (lengths - 1, torch.arange(len(lengths)))
        backward, ahead = torch.zeros_like(own), own / totals
        backward[last] = weights[-1] * (gradient / closing)[:, None]
        for place in range(len(own) - 1, 0, -1):
            backward[place - 1].addmm_(ahead[place].mul_(backward[place]), links.T)
        marginals = forward * backward
        pairs = forward[:-1].flatten(0, 1).T @ ahead[1:].flatten(0, 1) * links
        edges = torch.stack([marginals[0].sum(0), marginals[last].sum(0)])
        return marginals.transpose(0, 1)[inside], torch.cat([pairs, edges]), None


def sentence_likelihood(
    scores: Tensor, right: Tensor, transitions: Tensor, lengths: Tensor
) -> Tensor:
    """log Σ over all paths, less log Σ over the right ones."""
    both = torch.cat([scores, scores.masked_fill(~right, _NEVER)])
    logs: Tensor = LogPartition.apply(both, transitions, lengths.repeat(2))
    return (logs[: len(lengths)] - logs[len(lengths) :]).sum()
