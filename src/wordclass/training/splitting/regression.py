"""Logistic regression over hashed features, with one-byte weights. It needs only NumPy."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.splitting.learnt.linear import TERMS, Templates

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_WEIGHTS = 1 << 20
_FEWEST_WEIGHTS = 1 << 8
_RATE = 0.15
_EPOCHS = 6
_FEWEST_STEPS = 600  # a small corpus gets more epochs
_MOST_EPOCHS = 30


def _fit(slots: NDArray[np.uint32], answers: NDArray[np.bool_], count: int) -> NDArray[np.int8]:
    """`count` weights, whose sum over a row of `slots` [examples, templates] says yes from 0."""
    weights, squares = np.zeros(count, np.float32), np.full(count, 0.1, np.float32)
    size = min(256, 16 + len(answers) // 200)
    batches = 1 + len(answers) // size
    random = np.random.default_rng(0)
    for _ in range(min(_MOST_EPOCHS, max(_EPOCHS, _FEWEST_STEPS // batches))):
        for batch in np.array_split(random.permutation(len(answers)), batches):  # AdaGrad
            own = slots[batch].astype(np.intp)
            errors = (1 + np.tanh(weights[own].sum(1) / 2)) / 2 - answers[batch]
            wrong = abs(errors) > 0.002
            touched, errors = own[wrong].ravel(), np.repeat(errors[wrong], slots.shape[1])
            np.add.at(squares, touched, errors * errors)
            np.add.at(weights, touched, -_RATE * errors / np.sqrt(squares[touched]))
    return np.rint(weights * (127 / max(abs(weights).max(), 1e-6))).astype(np.int8)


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
    return {"templates": terms, "weights": _fit(slots, answers, count)}
