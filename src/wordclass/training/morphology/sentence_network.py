"""The features' network in PyTorch: what annotating/recurrence.py computes, in floating point."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from wordclass.annotating import recurrence
from wordclass.annotating.features import Analysis
from wordclass.models.file import LARGEST_WEIGHT, Arrays, quantised
from wordclass.models.parts import Part
from wordclass.training import units

SIZE, UNITS = 64, 64  # of an embedding, and of the hidden layer
_DROPOUT, _HIDDEN_DROPOUT = 0.25, 0.1
_GATES = slice(2, None, 2)  # among the blocks of a row
_LARGEST = recurrence.LARGEST_ENTRY / recurrence.ONE
_NEWCOMER_HANDICAP = 3.0  # a new analysis starts this far behind the one that it copies

Steps = list[tuple[slice, slice]]  # the words at one distance, and those that follow them


class _Scan(torch.autograd.Function):
    """The state that reaches each word. NumPy's calls cost a fraction of PyTorch's."""

    @staticmethod
    def forward(context: Any, values: Tensor, gates: Tensor, steps: Steps) -> Tensor:
        value, gate = values.numpy(), gates.numpy()
        taken, states = value * (1 - gate), np.zeros(value.shape, np.float32)
        for own, later in steps:
            states[later] = taken[own] + gate[own] * states[own]
        context.kept = value, gate, states, steps
        return torch.from_numpy(states)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, None]:
        value, gate, states, steps = context.kept
        arriving, leaving = gradient.numpy(), np.zeros(value.shape, np.float32)
        for own, later in reversed(steps):
            leaving[own] = arriving[later] + gate[later] * leaving[later]
        by_value, by_gate = leaving * (1 - gate), leaving * (states - value)
        return torch.from_numpy(by_value), torch.from_numpy(by_gate), None


def _by_distance(lengths: NDArray[np.int64]) -> tuple[NDArray[np.int64], Steps]:
    """The words [words, 2], by their distance from their sentence's start and from its end."""
    distances, sentences = units.by_place(lengths)
    ends, own = lengths.cumsum()[sentences], lengths[sentences]
    edges = [0, *np.bincount(distances).cumsum().tolist()]
    steps = [
        (slice(first, first + end - start), slice(start, end))
        for first, (start, end) in zip(edges, pairwise(edges[1:]), strict=False)
    ]
    return np.stack([ends - own + distances, ends - 1 - distances], 1), steps


def _attributes(analyses: Sequence[Analysis]) -> Tensor:
    """[analyses, attributes]: which of "Case=Nom" and the like each has."""
    numbers: dict[str, int] = {}
    owned = [
        [numbers.setdefault(a, len(numbers)) for a in own.feats.split("|")] for own in analyses
    ]
    marks = torch.zeros(len(analyses), len(numbers))
    for row, columns in enumerate(owned):
        marks[row, columns] = 1
    return marks


class AnalysisHead(nn.Module):
    """An analysis's weights are its own plus its attributes', so a rare one shares what it can."""

    def __init__(self, analyses: Sequence[Analysis], hidden: int) -> None:
        super().__init__()
        self._marks = _attributes(analyses)
        self.output = nn.Linear(hidden, len(analyses))
        self.output.weight.data *= 0.1
        self.attributes = nn.Linear(hidden, self._marks.shape[1])

    def _output(self) -> tuple[Tensor, Tensor]:
        shared = self._marks @ self.attributes.weight, self._marks @ self.attributes.bias
        return self.output.weight + shared[0], self.output.bias + shared[1]

    def forward(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, *self._output())

    def start_from(self, part: Part) -> None:
        step = float(part.array("output.step", np.float32, 1)[0])
        weights = torch.tensor(part.arrays["output.weights"]) * step
        bias = torch.tensor(part.arrays["output.bias"]) * step / recurrence.ONE
        closest = torch.cdist(self._marks, self._marks[: len(bias)]).argmin(1)
        closest[: len(bias)] = torch.arange(len(bias))
        self.output.weight.copy_(weights[closest])
        self.output.bias.copy_(bias[closest])
        self.output.bias[len(bias) :] -= _NEWCOMER_HANDICAP
        for parameter in self.attributes.parameters():
            parameter.zero_()

    def arrays(self) -> Arrays:
        weights, bias = (own.numpy() for own in self._output())
        step = max(float(np.abs(weights).max()), 1e-3) / recurrence.LARGEST_WEIGHT
        bias = (bias * recurrence.ONE / step).clip(
            -recurrence.LARGEST_BIAS, recurrence.LARGEST_BIAS
        )
        return {
            "output.weights": np.rint(weights / step).astype(np.int16),
            "output.bias": np.rint(bias).astype(np.int32),
            "output.step": np.array([step], np.float32),
        }


class SentenceNetwork(nn.Module):
    """Reads the sentence both ways. Each column that it predicts is a head on its hidden layer."""

    def __init__(self, keys: int, analyses: Sequence[Analysis], size: int, hidden: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.zeros(keys, size))
        self.rows = nn.Linear(size, recurrence.BLOCKS * hidden)
        self.rows.weight.data.view(recurrence.BLOCKS, -1)[_GATES] *= 0.5
        self.rows.bias.data.view(recurrence.BLOCKS, -1)[_GATES] = 0.5
        self.analyses = AnalysisHead(analyses, hidden)

    def forward(
        self,
        rows: NDArray[np.int32],  # [pairs, keys]: in the table
        pairs: NDArray[np.int64],  # [words]
        lengths: NDArray[np.int64],  # [sentences]
        wanted: NDArray[np.int64],  # the words that some head scores
    ) -> Tensor:
        """The hidden vectors [wanted, hidden], which the heads read."""

        def taken(tensor: Tensor, places: NDArray[np.int64]) -> Tensor:
            lines = tensor.reshape(-1, tensor.shape[-1])
            return lines.index_select(0, torch.from_numpy(places.ravel())).view(*places.shape, -1)

        x = units.dropout(units.bag(self.table, rows, skip_unknown=True), _DROPOUT, self.training)
        own, *blocks = self.rows(x).clamp(-_LARGEST, _LARGEST).chunk(recurrence.BLOCKS, 1)
        values, gates = torch.stack(blocks[::2], 1), torch.stack(blocks[1::2], 1).clamp(0, 1)
        words, steps = _by_distance(lengths)
        sides = 2 * pairs[words] + np.arange(2)
        states = _Scan.apply(taken(values, sides), taken(gates, sides), steps)
        places = np.empty_like(words)
        places[words, [0, 1]] = np.arange(words.size).reshape(-1, 2)
        hidden = taken(own, pairs[wanted]) + taken(states, places[wanted]).sum(1)
        return units.dropout(hidden.relu(), _HIDDEN_DROPOUT, self.training)

    @torch.no_grad()
    def start_from(self, part: Part, keys: NDArray[np.uint64]) -> None:
        """The part's analyses must be the first ones, and its keys among `keys`."""

        def floats(name: str, integers: str) -> Tensor:
            scales = part.arrays[f"{name}.scales"][:, None]
            return torch.from_numpy(part.arrays[f"{name}.{integers}"] * scales)

        self.table[keys.searchsorted(part.arrays["table.keys"])] = floats("table", "values")
        self.rows.weight.copy_(floats("rows", "weights"))
        self.rows.bias.copy_(torch.tensor(part.arrays["rows.bias"]))
        self.analyses.start_from(part)

    @torch.no_grad()
    def arrays(self, keys: NDArray[np.uint64], kept: NDArray[np.intp]) -> Arrays:
        """Quantised, with only the `kept` rows of the table."""
        arrays: Arrays = {"table.keys": keys[kept], "rows.bias": self.rows.bias.numpy().copy()}
        arrays["table.values"], arrays["table.scales"] = quantised(self.table.numpy()[kept], 127)
        layer = quantised(self.rows.weight.numpy(), LARGEST_WEIGHT)
        arrays["rows.weights"], arrays["rows.scales"] = layer
        return arrays | self.analyses.arrays()
