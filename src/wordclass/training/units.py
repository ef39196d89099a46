"""The networks' own units. The rest are PyTorch's."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional


class Step(torch.autograd.Function):
    """1 above zero, else 0. Its own gradient is zero, so it passes on a clipped identity's."""

    @staticmethod
    def forward(context: Any, x: Tensor) -> Tensor:
        context.save_for_backward(x)
        return (x > 0).to(x.dtype)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        (x,) = context.saved_tensors
        passed: Tensor = gradient * (x.abs() <= 1)
        return passed


ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "step": Step.apply,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "hardtanh": functional.hardtanh,
    "relu": torch.relu,
    "cube": lambda x: x * x * x,
}


def bag(table: Tensor, rows: NDArray[np.integer], skip_unknown: bool = False) -> Tensor:
    """The sum of each line's `rows` [words, features] of `table`.

    The table's gradient is sparse, with each row once, so a step costs only the rows that it used.
    """
    distinct, places = np.unique(np.append(rows, 0), return_inverse=True)
    taken = functional.embedding(torch.from_numpy(distinct).to(table.device), table, sparse=True)
    lines = torch.from_numpy(places[:-1].reshape(rows.shape)).to(table.device)
    if not skip_unknown:
        return functional.embedding_bag(lines, taken, mode="sum")
    known = lines > 0
    counts = known.sum(1)
    return functional.embedding_bag(lines[known], taken, counts.cumsum(0) - counts, mode="sum")


def dropout(x: Tensor, share: float, training: bool) -> Tensor:
    """Twice as fast on a processor as PyTorch's."""
    return x * torch.rand_like(x).ge_(share).div_(1 - share) if training and share else x


def by_place(lengths: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each token's place in its sentence, and its sentence, in the order of the places.

    Within a place the longest sentences come first, so those that go on are the head of each.
    """
    order = np.argsort(-lengths, kind="stable")
    places, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[order])
    return places, order[ranks]


def highway(layer: nn.Module, x: Tensor) -> Tensor:
    transform, gate = layer(x).chunk(2, 1)
    return torch.lerp(x, transform.relu(), gate.sigmoid())


def character_cnn(
    table: Tensor,
    weights: Tensor,
    bias: Tensor,
    rows: NDArray[np.int32],
    lengths: NDArray[np.int64],
) -> Tensor:
    """Each filter's largest output over a word's `rows` [words, characters], marks included."""
    width = weights.shape[1] // table.shape[1]
    windows = np.lib.stride_tricks.sliding_window_view(
        np.pad(rows, ((0, 0), (0, width - 1))), width, 1
    )
    word, place = np.nonzero(np.arange(windows.shape[1]) < lengths[:, None] + 2)
    x = bag(table, windows[word, place].reshape(-1, 1)).view(len(word), -1)
    outputs = functional.linear(x, weights, bias)  # [places, filters]
    laid_out = outputs.new_zeros(len(rows), int(place.max()) + 1, outputs.shape[1])
    laid_out[torch.from_numpy(word), torch.from_numpy(place)] = outputs
    return laid_out.max(1).values.relu()


def window_sum(blocks: Tensor, words: Tensor, before: Tensor, after: Tensor) -> Tensor:
    """For each token, the sum over places k of block k of the word that stands there.

    `blocks` is [2 + distinct words, window, size]; <s> and </s> come first.
    """
    window = blocks.shape[1]
    places = torch.arange(window, device=words.device)
    offsets = places - window // 2
    at = (torch.arange(len(words), device=words.device)[:, None] + offsets).clamp(0, len(words) - 1)
    standing = (words[at] + 2).masked_fill(offsets < -before[:, None], 0)
    standing = standing.masked_fill(offsets > after[:, None], 1)  # [tokens, window]
    return functional.embedding_bag(standing * window + places, blocks.flatten(0, 1), mode="sum")
