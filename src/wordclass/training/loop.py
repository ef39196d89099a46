"""The one training loop: minibatch gradient descent, with dev scores and checkpoints."""

from __future__ import annotations

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from wordclass.errors import InputError
from wordclass.training import checkpoints, losses
from wordclass.training.examples import Examples, Minibatch, Sampler
from wordclass.training.hardware import seed_torch
from wordclass.training.network import Network
from wordclass.training.optimizers import optimizers_for, take_step
from wordclass.training.progress import progress_bar
from wordclass.training.settings import Settings
from wordclass.training.validation import Dev

_WARM_UP = 0.05
_SPARSE_PACE = 0.4  # else it learns the corpus by heart before the hidden layers have started
_REVISED_SHARE = 0.22  # the least confident tokens, on which the second stage trains
_SECONDS_BETWEEN_SAVES = 300


def loss_of(network: Network, batch: Minibatch, settings: Settings) -> Tensor:
    """The mean over the minibatch's tokens, and the penalty."""
    output, targets = network(batch), batch.targets

    def word_loss(scores: Tensor, tokens: Tensor | slice) -> Tensor:
        if isinstance(targets, Tensor):
            loss = losses.WORD_LOSSES[settings.loss](scores, targets[tokens])
            if settings.smoothing:
                loss = loss.lerp(losses.evenness(scores, targets[tokens]), settings.smoothing)
            return loss
        return losses.soft_cross_entropy(scores, targets[0][tokens], targets[1][tokens])

    if network.transitions is not None:
        assert isinstance(targets, Tensor)
        loss = losses.sentence_likelihood(
            output.scores, targets, network.transitions, batch.lengths
        )
    else:
        loss = word_loss(output.scores, slice(None))
    if network.layout.second:
        confidence = output.scores.detach().softmax(1).amax(1)
        count = (
            len(confidence) if settings.threshold == 1 else int(len(confidence) * _REVISED_SHARE)
        )
        tokens = confidence.topk(max(1, count), largest=False, sorted=False).indices
        loss = loss + word_loss(network.revise(output, batch, tokens), tokens)
    loss = loss / len(batch.words)
    if settings.penalty:
        squares = [p.square().sum() for p in network.parameters() if p.requires_grad]
        loss = loss + settings.penalty / 2 * torch.stack(squares).sum()
    return loss


def described(scores: dict[str, float]) -> str:
    return ", ".join(f"{name.upper()} {score:.2f}" for name, score in scores.items())


@dataclass
class Loop:
    network: Network
    settings: Settings  # with nothing left to suit the corpus
    sampler: Sampler
    epochs: Sequence[Sequence[Examples]]  # what each epoch mixes
    dev: Dev
    seed: int
    checkpoint: Path | None
    fingerprint: str  # of all that must be the same for a checkpoint to be resumed
    progress: bool
    columns: tuple[str, ...]  # of the label
    dev_apart: bool = True  # whether `dev` was cleared of training sentences

    def __post_init__(self) -> None:
        self._trained = {n: p for n, p in self.network.named_parameters() if p.requires_grad}
        self._best = {name: p.detach().clone() for name, p in self._trained.items()}
        self._saved = self._trained | {f"best.{name}": p for name, p in self._best.items()}
        tables: dict[Tensor, float] = {
            p: _SPARSE_PACE if name == "tables.sparse" and self.settings.hidden else 1
            for name, p in self._trained.items()
            if name.startswith("tables.")
        }
        others: list[Tensor] = [p for p in self._trained.values() if p not in tables]
        self._optimizers = optimizers_for(self.settings.optimizer, tables, others)
        self.history: list[dict[str, Any]] = []

    def run(self) -> None:
        """Trains, and leaves the best epoch's weights in the network."""
        sizes = [len(self._plan(epoch)) for epoch in range(len(self.epochs))]
        step, total = self._resume(), sum(sizes)
        with progress_bar("training", total, self.progress, step) as bar:
            for epoch in range(len(self.history), len(self.epochs)):
                self.network.train()
                saved_at = time.monotonic()
                for examples, sentences in self._plan(epoch)[step - sum(sizes[:epoch]) :]:
                    step += 1
                    self._step(examples, sentences, step, step / (total + 1))
                    bar.update()
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                        self._save(step)
                        saved_at = time.monotonic()
                self._end_epoch(epoch + 1)
                self._save(step)
        self.network.load_state_dict(self._best, strict=False)

    @torch.no_grad()
    def meet_halfway(self, start: dict[str, Tensor]) -> None:
        """Averages the trained weights with those at the `start`, if the dev part likes that."""
        before = fmean(self.dev.score(self.network, self.sampler).values())
        for name, parameter in self._trained.items():
            parameter.lerp_(start[name], 0.5)
        if fmean(self.dev.score(self.network, self.sampler).values()) < before:
            self.network.load_state_dict(self._best, strict=False)

    def _plan(self, epoch: int) -> list[tuple[Examples, NDArray[np.int64]]]:
        chance = np.random.default_rng([self.seed, 0, epoch])
        size = self.settings.batch_size
        plan = [
            (own, group) for own in self.epochs[epoch] for group in own.minibatches(size, chance)
        ]
        return [plan[number] for number in chance.permutation(len(plan))]

    def _step(
        self, examples: Examples, sentences: NDArray[np.int64], step: int, done: float
    ) -> None:
        # Each step has a seed of its own, so that a resumed run draws the same noise.
        chance = np.random.default_rng([self.seed, 1, step])
        seed_torch(int(chance.integers(2**62)), self.network.bias.device)
        loss = loss_of(self.network, self.sampler.draw(examples, sentences, chance), self.settings)
        rate = self.settings.learning_rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        take_step(loss, self._optimizers, rate)

    @torch.no_grad()
    def _end_epoch(self, epoch: int) -> None:
        scores = self.dev.score(self.network, self.sampler)
        if all(fmean(scores.values()) >= fmean(past["dev"].values()) for past in self.history):
            for name, parameter in self._trained.items():
                self._best[name].copy_(parameter)
        self.history.append({"epoch": epoch, "dev": scores})
        if self.progress:
            tqdm.write(f"epoch {epoch} of {len(self.epochs)}: dev {described(scores)}", sys.stderr)

    def _save(self, step: int) -> None:
        if self.checkpoint:
            notes = {"step": step, "history": self.history, "fingerprint": self.fingerprint}
            notes |= {"columns": self.columns, "dev_apart": self.dev_apart}
            checkpoints.save(self.checkpoint, self._saved, self._optimizers, notes)

    def _resume(self) -> int:
        if not self.checkpoint or not self.checkpoint.exists():
            return 0
        if checkpoints.read_notes(self.checkpoint).get("fingerprint") != self.fingerprint:
            raise InputError(
                f"{self.checkpoint} was left by a run with other data or settings. Repeat that "
                "run to finish it, or delete the file to start again"
            )
        notes = checkpoints.restore(self.checkpoint, self._saved, self._optimizers)
        self.history = notes["history"]
        if self.progress:
            print(f"Resuming from {self.checkpoint}", file=sys.stderr)
        return int(notes["step"])
