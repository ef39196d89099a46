"""Gradient descent for a network whose tables are large, and used a few rows at a time."""

from __future__ import annotations

from collections.abc import Iterable

import torch
from torch import Tensor

_DECAY = 0.999
_WEIGHT_DECAY = 0.03


class RowAdam(torch.optim.Optimizer):
    """Adam without momentum, with one second moment a row, for the sparse gradients of `bag`.

    A row's moment catches up on the steps that skipped it, so this equals the dense update.
    """

    def __init__(self, tables: Iterable[Tensor]) -> None:
        super().__init__(tables, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for table in group["params"]:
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
            sizes = (moments / (1 - _DECAY**step)).sqrt_().add_(1e-7)
            table.index_add_(0, rows, gradient.mul_((-group["lr"] / sizes)[:, None]))


def optimizers_for(
    name: str, tables: list[Tensor], others: list[Tensor]
) -> list[torch.optim.Optimizer]:
    if name == "sgd":
        return [torch.optim.SGD([*tables, *others])]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY, fused=True)
    return [adam, RowAdam(tables)]
