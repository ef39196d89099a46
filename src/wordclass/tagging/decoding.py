"""From scores [tokens, labels] to probabilities, and to the best sequence of labels."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]

RULED_OUT = -1e9  # added to the score of a label that a word cannot take
_ONE = 2**16  # probabilities are summed in fixed point, where the order of a sum does not matter
_f = np.float32


class Transitions(NamedTuple):
    scores: Floats  # [labels + 2, labels]: from each label, then the start's and the end's scores
    weights: Floats  # their exponentials, kept clear of underflow

    @classmethod
    def of(cls, scores: Floats) -> Transitions:
        return cls(scores, np.exp(np.maximum(scores - scores.max(), _f(-30))))


def _relative(scores: Floats) -> Floats:
    """exp(score - the row's best), by a cubic that every engine rounds alike."""
    power = scores - scores.max(1, keepdims=True)
    power *= _f(1.442695)
    whole = np.trunc(np.maximum(power, _f(-60), out=power))
    part = np.subtract(power, whole, out=power)
    cubic: Floats = part * _f(0.039865)
    for term in (0.231388, 0.69161):
        cubic += _f(term)
        cubic *= part
    cubic += _f(1)
    whole *= _f(2**23)
    cubic.view(np.int32)[:] += whole.astype(np.int32)  # times 2**whole
    return cubic


def confidence(scores: Floats) -> Floats:
    """The softmax probability of each token's best label."""
    relative = _relative(scores)
    relative *= _f(_ONE)
    total = relative.astype(np.int32).sum(1, dtype=np.int32)
    confidences: Floats = _f(_ONE) / total.astype(np.float32)
    return confidences


def viterbi(scores: Floats, transitions: Transitions) -> list[int]:
    """The best path through one sentence."""
    links, (start, end) = transitions.scores[:-2], transitions.scores[-2:]
    best = np.empty_like(scores)
    arriving = start
    for token, own in enumerate(scores):
        reached = arriving + own
        best[token] = reached - reached.max()
        arriving = (best[token, :, None] + links).max(0)
    path, onward = [], end
    for reached in best[::-1]:
        path.append(int((reached + onward).argmax()))
        onward = links[:, path[-1]]
    return path[::-1]


def marginals(scores: Floats, transitions: Transitions | None) -> Floats:
    """Each label's probability at each token of one sentence, by forward-backward."""
    own = _relative(scores) * (scores > RULED_OUT / 1e4)
    weights = own.copy()
    if transitions is not None:
        links, (arriving, leaving) = transitions.weights[:-2], transitions.weights[-2:]
        for token in range(len(own)):
            weights[token] *= arriving
            weights[token] /= weights[token].max()
            arriving = weights[token] @ links
        for token in reversed(range(len(own))):
            weights[token] *= leaving
            ahead = own[token] * leaving
            leaving = links @ (ahead / ahead.max())
    probabilities: Floats = weights / weights.sum(1, keepdims=True)
    return probabilities
