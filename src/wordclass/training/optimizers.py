"""Gradient descent for a network whose tables are large, and used a few rows at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import torch
from torch import Tensor

from wordclass.errors import InputError

_DECAY = 0.999
_EPSILON = 1e-7
_WEIGHT_DECAY = 0.03
_PACE_BESIDE_MUON = 0.5  # layers take twice the usual rate with it, and tables do not
_MOMENTUM = 0.93
_MUON_WEIGHT_DECAY = 0.1
_ADAM_SIZE = 0.2  # the usual root mean square of Adam's step, so that one learning rate suits both
_QUINTIC = (3.4445, -4.775, 2.0315)  # five rounds of it take any singular value to about 1
_ROUNDS = 5


class DivergenceError(InputError):
    def __init__(self, message: str = "training diverged: lower learning_rate") -> None:
        super().__init__(message)


class RowAdam(torch.optim.Optimizer):
    """Adam without momentum, with one second moment a row, for the sparse gradients of `bag`.

    A row's moment catches up on the steps that skipped it, so this equals the dense update.
    """

    def __init__(self, paces: Mapping[Tensor, float]) -> None:
        groups = [{"params": [table], "pace": pace} for table, pace in paces.items()]
        super().__init__(groups, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            (table,) = group["params"]
            state = self.state[table]
            if not state:
                state.update(moments=table.new_zeros(len(table)), used=table.new_zeros(len(table)))
                state["step"] = torch.zeros(())
            step = float(state["step"].add_(1))
            if table.grad.is_sparse:
                rows, gradient = table.grad._indices()[0], table.grad._values()
            else:  # a penalty reaches every row
                rows, gradient = torch.arange(len(table), device=table.device), table.grad
            moments = state["moments"][rows] * _DECAY ** (step - state["used"][rows])
            squares = torch.linalg.vector_norm(gradient, dim=1).square() / gradient.shape[1]
            moments += (1 - _DECAY) * squares
            state["moments"][rows], state["used"][rows] = moments, step
            sizes = (moments / (1 - _DECAY**step)).sqrt_().add_(_EPSILON)
            table.index_add_(0, rows, gradient.mul_((-group["lr"] / sizes)[:, None]))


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
    """Muon (Jordan et al. 2024): momentum whose step has all its singular values near one.

    Adam moves every weight of a unit the same way when the inputs are all positive, as they are
    after a ReLU. On a wide layer, such as the second stage's first, that kills the units for good.
    """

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
            matrix.mul_(1 - group["lr"] * _MUON_WEIGHT_DECAY)
            matrix.add_(change, alpha=-group["lr"] * size)


def optimizers_for(
    name: str, network: torch.nn.Module, tables: Mapping[Tensor, float]
) -> list[torch.optim.Optimizer]:
    """`tables` has each one's pace: its multiple of AdamW's learning rate."""
    others: list[Tensor] = [p for p in network.parameters() if p.requires_grad and p not in tables]
    if name == "sgd":
        return [torch.optim.SGD([*tables, *others])]
    # The two edge rows are embeddings, not a layer.
    layers = {p: None for p in others if name == "muon" and p.ndim == 2 and len(p) > 2}
    rest = [p for p in others if p not in layers]
    adam = torch.optim.AdamW(rest, betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True)
    if name == "adamw":
        return [adam, RowAdam(tables)]
    rows = RowAdam({table: pace * _PACE_BESIDE_MUON for table, pace in tables.items()})
    return [adam, rows, Muon(list(layers))] if layers else [adam, rows]


def take_step(loss: Tensor, optimizers: list[torch.optim.Optimizer], rate: float) -> None:
    if not loss.isfinite():
        raise DivergenceError
    loss.backward()
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = rate * group.get("pace", 1)
        optimizer.step()
        optimizer.zero_grad()
