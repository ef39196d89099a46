"""Collobert's objective: a real window must outscore itself with another word in its middle."""

from __future__ import annotations

import time

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from wordclass.training import losses, units
from wordclass.training.hardware import isolated
from wordclass.training.optimizers import optimizers_for, take_step
from wordclass.training.pretraining.spool import FIRST_WORD, REACH, Spool
from wordclass.training.progress import progress_bar

_HIDDEN = 64
_IMPOSTORS = 6  # for each window
_RATE, _TABLE_RATE = 0.003, 0.02
_COMMON = 2e-4  # a word with a larger share of the text is the middle of fewer windows
_RUNS, _RUN_PLACES = 64, 1024  # the random stretches of text that are shuffled together
_BATCH_PLACES = 4096


class Ranker(nn.Module):
    def __init__(self, words: int, size: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(FIRST_WORD + words, size) * 0.2)
        self.context = nn.Linear(2 * REACH * size, _HIDDEN)
        nn.init.uniform_(self.context.bias, -1, 1)  # near zero it is linear, and ranks by chance
        self.middle = nn.Linear(size, _HIDDEN, bias=False)
        self.score = nn.Linear(_HIDDEN, 1, bias=False)

    def forward(self, windows: NDArray[np.int64]) -> Tensor:
        """Scores [1 + impostors, windows]: as they are, then with later windows' middle words."""
        x = units.bag(self.table, windows.reshape(-1, 1)).view(*windows.shape, -1)
        left, middle, right = x.split([REACH, 1, REACH], 1)
        context = self.context(torch.cat([left, right], 1).flatten(1))
        middle = self.middle(middle[:, 0])
        middles = torch.stack([middle.roll(-shift, 0) for shift in range(1 + _IMPOSTORS)])
        scores: Tensor = self.score(functional.hardtanh(context + middles))
        return scores[..., 0]


def _minibatches(text: Spool, chance: np.random.Generator) -> list[NDArray[np.int64]]:
    run = min(_RUN_PLACES, text.places)
    starts = chance.integers(1 - run, text.places, _RUNS).clip(0)
    windows = np.concatenate([text.windows(start, run) for start in starts.tolist()])
    common = max(_COMMON * text.places, text.counts[-1])
    kept = np.sqrt(common / text.counts[windows[:, REACH] - FIRST_WORD])
    windows = chance.permutation(windows[chance.random(len(windows)) < kept])
    return np.array_split(windows, _RUNS * _RUN_PLACES // _BATCH_PLACES)


def vectors_by_ranking(
    text: Spool,
    size: int,
    *,
    epochs: int,
    deadline: float,
    seed: int,
    device: torch.device,
    progress: bool,
) -> NDArray[np.float32]:
    chance, seconds = np.random.default_rng(seed), max(deadline - time.monotonic(), 1e-3)
    rounds = -(-epochs * text.places // (_RUNS * _RUN_PLACES))
    with isolated(seed, device, threads=1), progress_bar("ranking", rounds, progress) as bar:
        ranker = Ranker(len(text.words), size).to(device)
        optimizers = optimizers_for("adamw", ranker, {ranker.table: _TABLE_RATE / _RATE})
        for number in range(rounds):
            # The rate falls to zero as the text or the time runs out, whichever is first.
            left = min(1 - number / rounds, 2 * (deadline - time.monotonic()) / seconds)
            if left <= 0 and number:
                break
            for windows in filter(len, _minibatches(text, chance)):
                scores = ranker(windows)
                loss = losses.ranking(scores[0], scores[1:]) / scores[1:].numel()
                take_step(loss, optimizers, _RATE * max(left, 0))
            bar.update()
    return ranker.table[FIRST_WORD:].detach().cpu().numpy()
