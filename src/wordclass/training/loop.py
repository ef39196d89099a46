"""The one training loop: minibatch gradient descent, with dev scores and checkpoints."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from wordclass.errors import InputError
from wordclass.training import checkpoints
from wordclass.training.hardware import seed_torch
from wordclass.training.optimizers import take_step
from wordclass.training.progress import described, progress_bar, say

T = TypeVar("T")  # whatever names the examples of one step

_WARM_UP = 0.05
_SECONDS_BETWEEN_SAVES = 300


@dataclass(kw_only=True)
class Loop(Generic[T]):
    name: str  # on the progress bar
    network: torch.nn.Module
    optimizers: list[torch.optim.Optimizer]
    rate: float  # at its peak
    epochs: int
    plan: Callable[[int], Sequence[T]]  # an epoch's steps, the same each time
    loss: Callable[[T, np.random.Generator], Tensor | None]  # None if a step teaches nothing
    seed: int
    progress: bool
    score: Callable[[], dict[str, float]] | None = None  # on dev; without it the last epoch wins
    checkpoint: Path | None = None
    # For the checkpoint. "fingerprint" is of all that must be the same for it to be resumed.
    notes: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._trained = {n: p for n, p in self.network.named_parameters() if p.requires_grad}
        self._best = {name: p.detach().clone() for name, p in self._trained.items() if self.score}
        self._saved = self._trained | {f"best.{name}": p for name, p in self._best.items()}
        self.history: list[dict[str, Any]] = []

    def run(self) -> None:
        """Trains, and leaves the best epoch's weights in the network."""
        sizes = [len(self.plan(epoch)) for epoch in range(self.epochs)]
        step, total = self._resume(), sum(sizes)
        with progress_bar(self.name, total, self.progress, step) as bar:
            for epoch in range(len(self.history), self.epochs):
                self.network.train()
                saved_at = time.monotonic()
                for examples in self.plan(epoch)[step - sum(sizes[:epoch]) :]:
                    step += 1
                    self._step(examples, step, step / (total + 1))
                    bar.update()
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                        self._save(step, total)
                        saved_at = time.monotonic()
                self._end_epoch(epoch + 1)
                self._save(step, total)
        self.network.eval()
        self.restore_best()

    def restore_best(self) -> None:
        self.network.load_state_dict(self._best, strict=False)

    def _step(self, examples: T, step: int, done: float) -> None:
        # Each step has a seed of its own, so that a resumed run draws the same noise.
        chance = np.random.default_rng([self.seed, 1, step])
        seed_torch(int(chance.integers(2**62)), next(self.network.parameters()).device)
        if (loss := self.loss(examples, chance)) is not None:
            pace = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            take_step(loss, self.optimizers, self.rate * pace)

    @torch.no_grad()
    def _end_epoch(self, epoch: int) -> None:
        if scores := self.score() if self.score else {}:
            say(self.progress, f"epoch {epoch} of {self.epochs}: dev {described(scores)}")
            if all(fmean(scores.values()) >= fmean(past["dev"].values()) for past in self.history):
                for name, parameter in self._trained.items():
                    self._best[name].copy_(parameter)
        self.history.append({"epoch": epoch, "dev": scores})

    def _save(self, step: int, total: int) -> None:
        if self.checkpoint:
            notes = self.notes | {"step": step, "history": self.history}
            optimizers = self.optimizers if step < total else []  # they take most of the room
            checkpoints.save(self.checkpoint, self._saved, optimizers, notes)

    def _resume(self) -> int:
        if not self.checkpoint or not self.checkpoint.exists():
            return 0
        notes = checkpoints.read_notes(self.checkpoint)
        if notes.get("fingerprint") != self.notes.get("fingerprint"):
            raise InputError(
                f"{self.checkpoint} was left by a run with other data or settings. Repeat that "
                "run to finish it, or delete the file to start again"
            )
        checkpoints.restore(self.checkpoint, self._saved, self.optimizers)
        self.history = notes.get("history", [])
        say(self.progress, f"Resuming from {self.checkpoint}")
        return int(notes["step"])
