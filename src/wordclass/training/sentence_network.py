"""The network over the sentence in PyTorch: annotating/recurrence.py, in floating point."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from wordclass.annotating import recurrence
from wordclass.models.file import LARGEST_WEIGHT, Arrays, quantised
from wordclass.models.parts import Part
from wordclass.models.scheme import rows_of
from wordclass.training import units
from wordclass.training.loop import Loop
from wordclass.training.optimizers import optimizers_for

_LEAST_USES = 2  # that earn a key its row
_INHERITED_USES = 20
_WORD_DROPOUT, _KEY_DROPOUT = 0.5, 0.1  # as the settings word_dropout and feature_dropout
_DROPOUT, _HIDDEN_DROPOUT = 0.25, 0.1
_LEAST_STEPS = 150
_TAUGHT_PASSES = 3
_CLOSING = 4  # one epoch in this many is of gold alone
_GATES = slice(2, None, 2)  # among the blocks of a row
_LARGEST = recurrence.LARGEST_ENTRY / recurrence.ONE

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


class KeyTable:
    """The keys that get an embedding, and the row of each of the training pairs' keys."""

    def __init__(
        self,
        keys: NDArray[np.uint64],  # [pairs, keys]
        pairs: NDArray[np.int64],  # [words]
        earlier: Part | None,
    ) -> None:
        distinct, places = np.unique(keys, return_inverse=True)
        each = np.bincount(pairs).repeat(keys.shape[1])
        uses = np.bincount(places.ravel(), each)
        inherited = earlier.arrays["table.keys"] if earlier else np.zeros(1, np.uint64)
        self.keys = np.union1d(inherited, distinct[uses >= _LEAST_USES])
        self._rows = rows_of(self.keys, keys).astype(np.int32)
        self.uses = np.bincount(self._rows.ravel(), each, len(self.keys)).astype(np.float32)
        self.uses[self.keys.searchsorted(inherited)] += _INHERITED_USES

    def noisy(
        self, pairs: NDArray[np.int64], chance: np.random.Generator, spared: int
    ) -> NDArray[np.int32]:
        """[pairs, keys], with some dropped at random, but for the last `spared` of each."""
        rows = self._rows[pairs]
        # One draw a pair: when it acts as unseen, so do the keys that are as rare.
        luck = chance.random((len(rows), 1), np.float32)
        rows *= luck * (_WORD_DROPOUT + self.uses[rows]) >= _WORD_DROPOUT
        spelling = rows[:, :-spared]
        spelling *= chance.random(spelling.shape, np.float32) >= _KEY_DROPOUT
        return rows


class SentenceNetwork(nn.Module):
    """Reads the sentence both ways. Its `head` makes a column of its hidden vectors."""

    head: Any

    def __init__(
        self, keys: int, size: int, hidden: int, vectors: int = 0, encoder: int = 0
    ) -> None:
        """The sizes of the table, an embedding, the states, a word vector and a layer before."""
        super().__init__()
        self.table = nn.Parameter(torch.zeros(keys, size))
        self.encoder = nn.Linear(size + vectors, encoder) if encoder else None
        self.rows = nn.Linear(encoder or size + vectors, recurrence.BLOCKS * hidden)
        self.rows.weight.data.view(recurrence.BLOCKS, -1)[_GATES] *= 0.5
        self.rows.bias.data.view(recurrence.BLOCKS, -1)[_GATES] = 0.5

    def _layers(self) -> dict[str, nn.Linear]:
        return ({"encoder": self.encoder} if self.encoder else {}) | {"rows": self.rows}

    def forward(
        self,
        rows: NDArray[np.int32],  # [pairs, keys]: in the table
        pairs: NDArray[np.int64],  # [words]
        lengths: NDArray[np.int64],  # [sentences]
        wanted: NDArray[np.int64],  # the words that the head scores
        vectors: Tensor | None = None,  # [pairs, size]
    ) -> Tensor:
        """The hidden vectors [wanted, hidden], which the head reads."""

        def taken(tensor: Tensor, places: NDArray[np.int64]) -> Tensor:
            lines = tensor.reshape(-1, tensor.shape[-1])
            return lines.index_select(0, torch.from_numpy(places.ravel())).view(*places.shape, -1)

        x = units.bag(self.table, rows, skip_unknown=True)
        x = units.dropout(
            x if vectors is None else torch.cat([x, vectors], 1), _DROPOUT, self.training
        )
        x = self.encoder(x).relu() if self.encoder else x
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
        """The part's keys must be among `keys`."""

        def floats(name: str, integers: str) -> Tensor:
            scales = part.arrays[f"{name}.scales"][:, None]
            return torch.from_numpy(part.arrays[f"{name}.{integers}"] * scales)

        self.table[keys.searchsorted(part.arrays["table.keys"])] = floats("table", "values")
        for name, layer in self._layers().items():
            layer.weight.copy_(floats(name, "weights"))
            layer.bias.copy_(torch.tensor(part.arrays[f"{name}.bias"]))
        self.head.start_from(part)

    @torch.no_grad()
    def arrays(self, table: KeyTable, most_keys: int) -> Arrays:
        """Quantised, without the keys that have learnt least."""
        worth = self.table.norm(dim=1).numpy() * table.uses**0.25
        kept = np.union1d(np.argsort(-worth, kind="stable")[:most_keys], [0])
        arrays: Arrays = {"table.keys": table.keys[kept], **self.head.arrays()}
        arrays["table.values"], arrays["table.scales"] = quantised(self.table.numpy()[kept], 127)
        for name, layer in self._layers().items():
            rounded = quantised(layer.weight.numpy(), LARGEST_WEIGHT)
            arrays[f"{name}.weights"], arrays[f"{name}.scales"] = rounded
            arrays[f"{name}.bias"] = layer.bias.numpy().copy()
        return arrays


def fit_sentences(
    name: str,
    network: SentenceNetwork,
    loss: Callable[[NDArray[np.int64], np.random.Generator], Tensor | None],
    bounds: NDArray[np.int64],  # [sentences + 1]
    gold_words: int,  # these come first, and the rest are model-labelled
    *,
    epochs: float,  # over the gold sentences
    rate: float,
    table_pace: float,
    seed: int,
    progress: bool,
) -> None:
    """Model-labelled sentences join all but the last epochs, so that gold has the last word."""
    gold, every = int(bounds.searchsorted(gold_words)), len(bounds) - 1
    batches = int(np.clip(gold_words**0.5 / 4, 1, gold))
    count = max(int(np.clip(round(epochs), 4, 30)), _LEAST_STEPS // batches)
    shuffled = np.random.default_rng([seed, 2]).permutation(np.arange(gold, every))
    shares = np.array_split(np.tile(shuffled, _TAUGHT_PASSES), count - count // _CLOSING)

    def plan(epoch: int) -> list[NDArray[np.int64]]:
        own = np.concatenate([np.arange(gold), *shares[epoch : epoch + 1]])
        order = np.random.default_rng([seed, 0, epoch]).permutation(own)
        return np.array_split(order, int(batches * (len(own) / gold) ** 0.5))

    Loop(
        name=name,
        network=network,
        optimizers=optimizers_for("muon", network, {network.table: table_pace}),
        rate=rate,
        epochs=count,
        plan=plan,
        loss=loss,
        seed=seed,
        progress=progress,
    ).run()
