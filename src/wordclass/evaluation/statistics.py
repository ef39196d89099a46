"""Intervals, calibration and the bootstrap. Results are in per cent or points.

Errors cluster within sentences, so the sentence, not the word, is what counts as independent.
"""

from collections import Counter
from math import sqrt

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations
_CALIBRATION_BINS = 15
_DRAWS = 2000

# How many words had each (confidence, whether it was wrong).
Outcomes = Counter[tuple[float, bool]]


def per_cent(part: float, whole: float) -> float | None:
    return 100 * part / whole if whole else None


def ratio_with_interval(sentences: Counter[tuple[int, float]]) -> tuple[float, tuple[float, float]]:
    """The share of words right and its 95% interval, from how many sentences had each (right, of).

    It is Wilson's interval, on as many independent words as would give the variance that is seen.
    """
    words = sum(total * count for (_, total), count in sentences.items())
    share = sum(right * count for (right, _), count in sentences.items()) / words
    spread = sum(n * (right - share * total) ** 2 for (right, total), n in sentences.items())
    effective = min(words, share * (1 - share) * words**2 / spread) if spread else words
    prior = _Z**2 / effective
    centre, reach = share + prior / 2, sqrt(prior * (share * (1 - share) + prior / 4))
    low, high = (centre - reach) / (1 + prior), (centre + reach) / (1 + prior)
    return 100 * share, (100 * max(0, min(low, share)), 100 * min(1, max(high, share)))


def calibration_error(outcomes: Outcomes) -> float | None:
    """The mean gap between confidence and accuracy, over bins of confidence of equal width."""
    gaps = [0.0] * _CALIBRATION_BINS
    for (confidence, wrong), count in outcomes.items():
        place = min(int(confidence * _CALIBRATION_BINS), _CALIBRATION_BINS - 1)
        gaps[place] += count * (confidence - (not wrong))
    return per_cent(sum(map(abs, gaps)), outcomes.total())


def errors_found(outcomes: Outcomes, share: float) -> float | None:
    """The part of all errors that lies in the least confident `share` of the words."""
    budget, found = share * outcomes.total(), 0.0
    for confidence in sorted({confidence for confidence, _ in outcomes}):
        wrong = outcomes[confidence, True]
        tied = wrong + outcomes[confidence, False]
        checked = min(budget, tied)
        found += wrong * checked / tied
        budget -= checked
    return per_cent(found, sum(count for (_, wrong), count in outcomes.items() if wrong))


def resampled_accuracies(
    models: list[
        NDArray[np.int64]
    ],  # each [seeds, 2, sentences]: how many are right, and of how many
) -> NDArray[np.float64]:  # [models, draws]
    """A paired bootstrap: each draw scores every model on the same sentences.

    Each model's seeds are drawn anew too, so that one lucky run does not pass for a better model.
    """
    random = np.random.default_rng(0)
    accuracies, count = np.empty((len(models), _DRAWS)), models[0].shape[2]
    for draw in range(_DRAWS):
        times = np.bincount(random.integers(count, size=count), minlength=count)
        for number, runs in enumerate(models):
            right, total = (runs @ times)[random.integers(len(runs), size=len(runs))].T
            accuracies[number, draw] = 100 * (right / total.clip(1)).mean()
    return accuracies


def interval_and_p(differences: NDArray[np.float64]) -> tuple[tuple[float, float], float]:
    """The 95% interval of resampled differences [draws], and the two-sided p of their being 0."""
    low, high = np.percentile(differences, [2.5, 97.5]).tolist()
    rarer_side = min(int((differences <= 0).sum()), int((differences >= 0).sum()))
    return (low, high), min(1.0, 2 * (rarer_side + 1) / (len(differences) + 1))
