"""Every model of the family, as one PyTorch module. Its parameters have the model file's names."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from wordclass.models.architecture import Layout
from wordclass.training import units
from wordclass.training.examples import Minibatch
from wordclass.training.settings import Settings

_GATE_BIAS = -1.0  # a highway layer starts by mostly carrying


class Output(NamedTuple):
    scores: Tensor  # [tokens, labels], from the first stage
    hidden: Tensor | None  # [tokens, hidden]


class WindowNetwork(nn.Module):
    def __init__(self, layout: Layout, settings: Settings, table_rows: dict[str, int]) -> None:
        super().__init__()
        self.layout, self._settings = layout, settings
        self._activate = units.ACTIVATIONS[settings.activation]
        self.tables = nn.ParameterDict(
            {name: torch.zeros(table_rows[name], size) for name, size in layout.tables.items()}
        )
        self.layers = nn.ModuleDict(
            {name: nn.Linear(*sizes, name != "projection") for name, sizes in layout.layers.items()}
        )
        self.edges = nn.Parameter(torch.zeros(2, layout.row_size))
        self.bias = nn.Parameter(torch.zeros(layout.hidden or layout.label_count))
        self.transitions = None
        if settings.loss == "sentence":
            self.transitions = nn.Parameter(torch.zeros(layout.label_count + 2, layout.label_count))
        self._initialise()

    @torch.no_grad()
    def _initialise(self) -> None:
        for name, table in self.tables.items():
            if name == "vectors":
                table.requires_grad_(False)
            elif name != "sparse":
                # Large tables start small, so that a rare row is little more than what it learns.
                table.normal_(std=0.05 if name in ("word", "properties") else 0.5)
                table[0] = 0
        for name in self.layers:
            if name.startswith("highway"):
                self.linear(name).bias.chunk(2)[1].fill_(_GATE_BIAS)
        if self.layout.hidden and self._settings.activation != "relu":
            # The others are odd about zero, where a layer is slow to find any conjunction.
            self.bias.uniform_(-1, 1)
        if self.layout.second:
            self.linear(self.layout.second[-1]).weight.zero_()

    def linear(self, name: str) -> nn.Linear:
        layer = self.layers[name]
        assert isinstance(layer, nn.Linear)
        return layer

    def weights(self, name: str) -> Tensor:
        """A layer's weights [outputs, inputs]. A narrow character filter has zeros to its right."""
        weights, shape = self.linear(name).weight, self._settings
        if name != "convolution":
            return weights
        seen = torch.tensor(shape.character_widths).repeat_interleave(shape.character_filters)
        mask = torch.arange(weights.shape[1]) < shape.character_size * seen[:, None]
        return weights * mask.to(weights.device)

    def _drop(self, x: Tensor) -> Tensor:
        return units.dropout(x, self._settings.dropout, self.training)

    def _embed(self, name: str, batch: Minibatch) -> Tensor:
        table, rows = self.tables[name], batch.rows[name]
        if name == "characters":
            weights, bias = self.weights("convolution"), self.linear("convolution").bias
            return units.character_cnn(table, weights, bias, rows, batch.spelling_lengths)
        if rows.shape[1] == 1:
            return units.bag(table, rows)
        total = units.bag(table, rows, skip_unknown=True)
        return total / (1 - self._settings.feature_dropout) if self.training else total

    def encode(self, batch: Minibatch) -> tuple[Tensor | None, Tensor | None]:
        """The hidden and the direct part of each row, as `Layout` describes them, edges first."""
        layout = self.layout
        dense: Tensor | None = None
        direct: Tensor | None = None
        if layout.embeddings:
            x = self._drop(torch.cat([self._embed(name, batch) for name in layout.embeddings], 1))
            for number in range(self._settings.highway):
                x = units.highway(self.layers[f"highway{number}"], x)
            for name in layout.encoder:
                x = self.layers[name](x).relu()
            dense = self.layers["projection"](x)
        if "sparse" in layout.tables:
            direct = self._embed("sparse", batch)
        if dense is not None and not layout.hidden:
            direct = dense if direct is None else dense + direct
            dense = None
        start = layout.direct_start
        return (
            None if dense is None else torch.cat([self.edges[:, :start], dense]),
            None if direct is None else torch.cat([self.edges[:, start:], direct]),
        )

    def forward(self, batch: Minibatch) -> Output:
        layout, (dense, direct) = self.layout, self.encode(batch)
        places = batch.words, batch.before, batch.after
        scores: Tensor = self.bias
        hidden = None
        if dense is not None:
            sums = units.window_sum(dense.view(len(dense), layout.window, -1), *places)
            hidden = self._drop(self._activate(sums + self.bias))
            scores = self._through(layout.first, hidden)
        if direct is not None:
            blocks = direct.view(len(direct), layout.direct_window, -1)
            scores = scores + units.window_sum(blocks, *places)
        return Output(scores, hidden)

    def revise(self, first: Output, batch: Minibatch, tokens: Tensor) -> Tensor:
        """The second stage's scores for some of the tokens."""
        assert first.hidden is not None
        shape = self._settings
        places = torch.arange(shape.second_window, device=tokens.device)
        offsets = (places - shape.second_window // 2) * shape.second_stride
        outside = (offsets < -batch.before[tokens, None]) | (offsets > batch.after[tokens, None])
        at = (tokens[:, None] + offsets).masked_fill(outside, len(first.hidden))
        context = functional.pad(first.hidden, (0, 0, 0, 1)).index_select(0, at.flatten())
        change = self._through(
            self.layout.second, context.view(len(at), at.shape[1] * self.layout.hidden)
        )
        return first.scores.index_select(0, tokens) + change

    def _through(self, names: list[str], x: Tensor) -> Tensor:
        for name in names[:-1]:
            x = self._drop(self._activate(self.layers[name](x)))
        scores: Tensor = self.layers[names[-1]](x)
        return scores
