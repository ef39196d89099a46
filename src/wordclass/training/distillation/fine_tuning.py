"""Fine-tunes the teacher on the treebank, resuming from a checkpoint."""

from __future__ import annotations

import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import torch

from wordclass.training import checkpoints
from wordclass.training.distillation.teacher import Teacher, Window, batches_by_length, tokens_of
from wordclass.training.hardware import has_fast_bfloat16
from wordclass.training.progress import progress_bar

if TYPE_CHECKING:
    from wordclass.core.views import Sentence
    from wordclass.training.labels import LabelSet

_LEARNING_RATE = 1e-4
_CLASSIFIER_LEARNING_RATE = 1e-3
_WARM_UP = 0.06
_BATCH_PIECES = 640
_FEWEST_STEPS_AN_EPOCH = 60  # a small treebank gets smaller batches
_LOWER_CASE_SHARE = 0.05  # people write without capitals, and the teacher labels their text
_SECONDS_BETWEEN_SAVES = 120

_Step = tuple[list[Window], torch.Tensor, torch.Tensor]  # a batch, and its corpus's targets


def _plan(
    teacher: Teacher, epochs: Sequence[Sequence[Sentence]], labels: LabelSet, seed: int
) -> list[_Step]:
    chance = random.Random(seed)
    steps: list[_Step] = []
    for sentences in epochs:
        rows, right = map(torch.from_numpy, labels.targets(sentences))
        windows = teacher.windows(
            [
                [word.lower() for word in s.words]
                if chance.random() < _LOWER_CASE_SHARE
                else s.words
                for s in sentences
            ]
        )
        chance.shuffle(windows)
        total = sum(len(window.pieces) for window in windows)
        batches = batches_by_length(windows, min(_BATCH_PIECES, total // _FEWEST_STEPS_AN_EPOCH))
        chance.shuffle(batches)
        steps += [(batch, rows, right) for batch in batches]
    return steps


def fine_tune(
    teacher: Teacher,
    epochs: Sequence[Sequence[Sentence]],
    labels: LabelSet,
    *,
    checkpoint: Path,
    seed: int,
    progress: bool,
) -> None:
    """Trains on each corpus of `epochs` in turn. A finished checkpoint is only loaded."""
    device = teacher.classifier.weight.device
    trained = {name: p for name, p in teacher.named_parameters() if p.requires_grad}
    rates = (_LEARNING_RATE, _CLASSIFIER_LEARNING_RATE)
    optimizer = torch.optim.AdamW(
        [
            {"params": [p for p in teacher.encoder.parameters() if p.requires_grad]},
            {"params": list(teacher.classifier.parameters())},
        ],
        betas=(0.9, 0.98),
        fused=True,
    )
    steps = _plan(teacher, epochs, labels, seed)
    first = (
        checkpoints.restore(checkpoint, trained, [optimizer])["step"] if checkpoint.exists() else 0
    )
    saved_at = time.monotonic()
    teacher.train()
    with progress_bar("teacher", len(steps), progress, first) as bar:
        for step in range(first, len(steps)):
            batch, rows, right = steps[step]
            torch.manual_seed(seed + step)  # so that a resumed run draws the same dropout
            done = (step + 1) / (len(steps) + 1)
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device)):
                scores = teacher(batch)
            wrong = ~right[rows[tokens_of(batch)]].to(device)
            loss = scores.logsumexp(1) - scores.masked_fill(wrong, -torch.inf).logsumexp(1)
            loss.mean().backward()
            torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            finished = step + 1 == len(steps)
            if finished or time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                checkpoints.save(
                    checkpoint, trained, [] if finished else [optimizer], {"step": step + 1}
                )
                saved_at = time.monotonic()
            bar.update()
    teacher.eval()
