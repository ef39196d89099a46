"""Fine-tunes the teacher on the treebank, resuming from a checkpoint."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch.nn import functional

from wordclass.core.views import Sentence
from wordclass.training import losses
from wordclass.training.distillation.heads import Heads
from wordclass.training.distillation.teacher import Teacher, Window, batches_by_length, tokens_of
from wordclass.training.hardware import has_fast_bfloat16
from wordclass.training.labels import LabelSet
from wordclass.training.loop import Loop

_LEARNING_RATE = 1e-4
_CLASSIFIER_LEARNING_RATE = 1e-3
_HEAD_WEIGHT = 0.6  # of each other column's loss, beside the tags'
_BATCH_PIECES = 640
_FEWEST_STEPS_AN_EPOCH = 60  # a small treebank gets smaller batches
_LOWER_CASE_SHARE = 0.05  # people write without capitals, and the teacher labels their text


class _Step(NamedTuple):
    batch: list[Window]
    rows: torch.Tensor  # [the corpus's words]: rows of `right`
    right: torch.Tensor  # [rows, labels]
    others: torch.Tensor  # [heads, the corpus's words]


def _plan(
    teacher: Teacher,
    sentences: Sequence[Sentence],
    labels: LabelSet,
    heads: Heads,
    chance: random.Random,
) -> list[_Step]:
    rows, right = map(torch.from_numpy, labels.targets(sentences))
    others = torch.from_numpy(heads.targets([own.words for own in sentences]))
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
    return [_Step(batch, rows, right, others) for batch in batches]


def fine_tune(
    teacher: Teacher,
    epochs: Sequence[Sequence[Sentence]],
    labels: LabelSet,
    heads: Heads,
    *,
    checkpoint: Path,
    seed: int,
    progress: bool,
) -> None:
    """Trains on each corpus of `epochs` in turn. A finished checkpoint is only loaded."""
    device, chance = teacher.classifier.weight.device, random.Random(seed)
    plans = [_plan(teacher, sentences, labels, heads, chance) for sentences in epochs]
    tuned = [own for own in teacher.encoder.parameters() if own.requires_grad]
    pace = _CLASSIFIER_LEARNING_RATE / _LEARNING_RATE
    classifier: dict[str, Any] = {"params": list(teacher.classifier.parameters()), "pace": pace}
    optimizer = torch.optim.AdamW([{"params": tuned}, classifier], betas=(0.9, 0.98), fused=True)

    def clip(*_: object) -> None:
        torch.nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)

    def loss(step: _Step, _: object) -> torch.Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=has_fast_bfloat16(device)):
            scores, *others = teacher(step.batch).split(teacher.head_sizes, 1)
        tokens = tokens_of(step.batch)
        total = losses.cross_entropy(scores, step.right[step.rows[tokens]].to(device))
        for own, right in zip(others, step.others[:, tokens].to(device), strict=True):
            total = total + _HEAD_WEIGHT * functional.cross_entropy(own, right, reduction="sum")
        return total / len(tokens)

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
