"""Fine-tunes the teacher on the treebank, resuming from a checkpoint."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from wordclass.core.views import Sentence
from wordclass.training import losses
from wordclass.training.distillation.teacher import Teacher, Window, batches_by_length, tokens_of
from wordclass.training.hardware import has_fast_bfloat16
from wordclass.training.labels import LabelSet
from wordclass.training.loop import Loop

_LEARNING_RATE = 1e-4
_CLASSIFIER_LEARNING_RATE = 1e-3
_BATCH_PIECES = 640
_FEWEST_STEPS_AN_EPOCH = 60  # a small treebank gets smaller batches
_LOWER_CASE_SHARE = 0.05  # people write without capitals, and the teacher labels their text

_Step = tuple[list[Window], torch.Tensor, torch.Tensor]  # a batch, and its corpus's targets


def _plan(
    teacher: Teacher, sentences: Sequence[Sentence], labels: LabelSet, chance: random.Random
) -> list[_Step]:
    rows, right = map(torch.from_numpy, labels.targets(sentences))
    windows = teacher.windows(
        [
            [word.lower() for word in s.words] if chance.random() < _LOWER_CASE_SHARE else s.words
            for s in sentences
        ]
    )
    chance.shuffle(windows)
    total = sum(len(window.pieces) for window in windows)
    batches = batches_by_length(windows, min(_BATCH_PIECES, total // _FEWEST_STEPS_AN_EPOCH))
    chance.shuffle(batches)
    return [(batch, rows, right) for batch in batches]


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
    device, chance = teacher.classifier.weight.device, random.Random(seed)
    plans = [_plan(teacher, sentences, labels, chance) for sentences in epochs]
    tuned = [own for own in teacher.encoder.parameters() if own.requires_grad]
    pace = _CLASSIFIER_LEARNING_RATE / _LEARNING_RATE
    classifier: dict[str, Any] = {"params": list(teacher.classifier.parameters()), "pace": pace}
    optimizer = torch.optim.AdamW([{"params": tuned}, classifier], betas=(0.9, 0.98), fused=True)

    def clip(*_: object) -> None:
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)

    def loss(step: _Step, _: object) -> torch.Tensor:
        batch, rows, right = step
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device)):
            scores = teacher(batch)
        return losses.cross_entropy(scores, right[rows[tokens_of(batch)]].to(device)) / len(scores)

    optimizer.register_step_pre_hook(clip)
    Loop(
        name="teacher",
        network=teacher,
        optimizers=[optimizer],
        rate=_LEARNING_RATE,
        epochs=len(plans),
        plan=plans.__getitem__,
        loss=loss,
        seed=seed,
        progress=progress,
        checkpoint=checkpoint,
    ).run()
