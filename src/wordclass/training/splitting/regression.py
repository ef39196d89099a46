"""The one fitter of the splitter's classifiers: logistic regression over hashed features."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from wordclass.splitting.learnt.linear import TERMS, Templates
from wordclass.training.hardware import isolated

_MOST_WEIGHTS = 1 << 20
_FEWEST_WEIGHTS = 1 << 8
_PENALTY = 0.1  # of a `Linear`'s weights
_MOST_STEPS = 60
_MEMORY = 8  # steps
_CURVATURE = 0.02  # that one example adds to the loss along each of its weights, roughly


def fit_logistic(
    slots: NDArray[np.uint32],  # [examples, features]
    answers: NDArray[np.bool_],  # [examples]
    prior: NDArray[np.float64],  # [weights]
    penalty: float = 1,
) -> NDArray[np.float64]:
    """Weights whose sum over a row of `slots` is its answer's log-odds, by L-BFGS.

    Each pays `penalty` times half the square of its distance from `prior`.
    """
    uses = np.bincount(slots.ravel(), minlength=len(prior))
    used = uses > 0
    places = torch.from_numpy((used.cumsum(dtype=np.int32) - 1)[slots.ravel()])  # among the used
    # Scaling each weight by its curvature makes one step suit them all.
    scales = torch.tensor((penalty + _CURVATURE * uses[used]) ** -0.5).float()
    start, targets = torch.tensor(prior[used]).float(), torch.tensor(answers).float()
    point = torch.zeros_like(start, requires_grad=True)
    optimizer = torch.optim.LBFGS(
        [point], max_iter=_MOST_STEPS, history_size=_MEMORY, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        change = point * scales
        odds = (start + change).index_select(0, places).view(slots.shape).sum(1)
        total = functional.binary_cross_entropy_with_logits(odds, targets, reduction="sum")
        total = total + penalty / 2 * change @ change
        total.backward()
        return total.detach()

    weights = prior.copy()
    if used.any():
        with isolated(0, point.device, threads=1):
            optimizer.step(loss)
        weights[used] += (point.detach() * scales).numpy()
    return weights


def learn_linear(
    templates: str,
    names: Sequence[str],
    facts: NDArray[np.uint32],
    places: NDArray[np.int64],
    answers: NDArray[np.bool_],
) -> dict[str, NDArray[Any]]:
    """The arrays of a `Linear`. Commas part the `templates`, which are like "key-1 kind+0", with
    `names` for the facts. An empty one is the bias.
    """
    terms = np.zeros((templates.count(",") + 1, TERMS, 2), np.int8)
    terms[..., 0] = -1
    for row, template in zip(terms, templates.split(","), strict=True):
        for at, term in enumerate(template.split()):
            name, offset = (term, 0) if term in names else (term[:-2], int(term[-2:]))
            row[at] = names.index(name), offset
    slots = Templates(terms).slots(facts, places, _MOST_WEIGHTS)
    used = np.zeros(_MOST_WEIGHTS, np.bool_)
    used[slots] = True
    count = min(_MOST_WEIGHTS, max(_FEWEST_WEIGHTS, 1 << int(4 * used.sum()).bit_length()))
    slots //= _MOST_WEIGHTS // count  # a smaller table takes fewer of a hash's high bits
    weights = fit_logistic(slots, answers, np.zeros(count), _PENALTY)
    weights *= 127 / max(abs(weights).max(), 1e-6)
    return {"templates": terms, "weights": np.rint(weights).astype(np.int8)}
