"""Gradient descent for a network whose tables are large, and used a few rows at a time."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from wordclass.errors import InputError
from wordclass.training.muon import Muon

_DECAY = 0.999
_EPSILON = 1e-7
_WEIGHT_DECAY = 0.03
_PACE_BESIDE_MUON = 0.5  # layers take twice the usual rate with it, and tables do not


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


def optimizers_for(
    name: str, tables: Mapping[Tensor, float], others: Sequence[Tensor]
) -> list[torch.optim.Optimizer]:
    """`tables` has each one's pace: its multiple of AdamW's learning rate."""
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
