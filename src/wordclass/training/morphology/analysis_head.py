"""The layer that scores each analysis, over the network that reads the sentence."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from wordclass.annotating import recurrence
from wordclass.annotating.features import Analysis
from wordclass.models.file import Arrays
from wordclass.models.parts import Part

_NEWCOMER_HANDICAP = 3.0  # a new analysis starts this far behind the one that it copies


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
        """Its analyses must be the first ones."""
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
