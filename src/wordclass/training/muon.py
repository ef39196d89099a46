"""Muon (Jordan et al. 2024): momentum whose step has all its singular values near one.

Adam moves every weight of a unit the same way when the inputs are all positive, as they are after
a ReLU. On a wide layer, such as the second stage's first, that kills the units for good.
"""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor

_MOMENTUM = 0.93
_WEIGHT_DECAY = 0.1
_ADAM_SIZE = 0.2  # the usual root mean square of Adam's step, so that one learning rate suits both
_QUINTIC = (3.4445, -4.775, 2.0315)  # five rounds of it take any singular value to about 1
_ROUNDS = 5


def orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz rounds on the smaller Gram matrix, in float32.

    PyTorch's own Muon works in bfloat16, which most processors only emulate.
    """
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    gram, total = matrix @ matrix.T, None
    for remaining in reversed(range(_ROUNDS)):
        factor = torch.addmm(gram, gram, gram, beta=_QUINTIC[1], alpha=_QUINTIC[2])
        factor.diagonal().add_(_QUINTIC[0])
        total = factor if total is None else factor @ total
        if remaining:
            gram = factor @ gram @ factor
    assert total is not None
    return total @ matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            state = self.state[matrix]
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            change = orthogonalised(matrix.grad.lerp(momentum, _MOMENTUM))
            size = _ADAM_SIZE * max(matrix.shape) ** 0.5
            matrix.mul_(1 - group["lr"] * _WEIGHT_DECAY).add_(change, alpha=-group["lr"] * size)
