"""The teacher's soft labels for untagged sentences, saved a shard at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from wordclass.core.threads import in_order
from wordclass.files.access import replacing
from wordclass.training.distillation.teacher import Teacher, Window, batches_by_length, tokens_of
from wordclass.training.examples import Taught
from wordclass.training.hardware import limited_threads
from wordclass.training.progress import progress_bar

KEPT_LABELS = 4  # a token's likeliest labels hold nearly all of its probability
_SHARD_SENTENCES = 3000
_BATCH_PIECES = 512  # larger batches fall out of the processor's cache
_GPU_BATCH_PIECES = 16_384


def label(
    teacher: Teacher, sentences: list[list[str]], done: Callable[[int], object] = int
) -> Taught:
    """Labels `sentences`, and tells `done` how many more words each batch finished."""
    shape = (sum(map(len, sentences)), KEPT_LABELS)
    others = {name: np.zeros(shape[0], np.int16) for name in teacher.heads}
    taught = Taught(sentences, np.zeros(shape, np.int16), np.zeros(shape, np.float16), others)
    pieces = _BATCH_PIECES if teacher.classifier.weight.is_cpu else _GPU_BATCH_PIECES

    @torch.inference_mode()
    def label_batch(batch: list[Window]) -> int:
        scores, *heads = teacher(batch).split(teacher.head_sizes, 1)
        probabilities = scores.softmax(1)
        best = probabilities.topk(min(KEPT_LABELS, probabilities.shape[1]))
        tokens, kept = tokens_of(batch), best.indices.shape[1]
        taught.labels[tokens, :kept] = best.indices.cpu().numpy()
        taught.probabilities[tokens, :kept] = (best.values / best.values.sum(1, True)).cpu().numpy()
        for values, own in zip(others.values(), heads, strict=True):
            values[tokens] = own.argmax(1).cpu().numpy()
        return len(tokens)

    # A batch a thread is quicker than all the threads on each small product.
    threads = torch.get_num_threads() if teacher.classifier.weight.is_cpu else 1
    with limited_threads(1):
        for count in in_order(
            label_batch, batches_by_length(teacher.windows(sentences), pieces), threads
        ):
            done(count)
    return taught


def _shards(
    folder: Path, sentences: Sequence[list[str]], words: int
) -> Iterator[tuple[Path, list[list[str]]]]:
    for number, first in enumerate(range(0, len(sentences), _SHARD_SENTENCES)):
        if words > 0:
            shard = list(sentences[first : first + _SHARD_SENTENCES])
            words -= sum(map(len, shard))
            yield folder / f"{number:05}.safetensors", shard


def label_all(
    teacher: Callable[[], Teacher],
    sentences: Sequence[list[str]],
    wanted: int,
    folder: Path,
    progress: bool,
) -> list[Taught]:
    """The first shards that hold `wanted` words, from `folder` where it has them already."""
    folder.mkdir(exist_ok=True)
    shards = dict(_shards(folder, sentences, wanted))
    words = {path: sum(map(len, shard)) for path, shard in shards.items()}
    finished = sum(count for path, count in words.items() if path.exists())
    with progress_bar("labelling", sum(words.values()), progress, finished, " words") as bar:
        for path, shard in shards.items():
            if not path.exists():
                taught = label(teacher(), shard, bar.update)
                with replacing(path) as draft:
                    arrays = {"labels": taught.labels, "probabilities": taught.probabilities}
                    draft.write_bytes(save(arrays | taught.others))
    saved = ((shard, load_file(path)) for path, shard in shards.items())
    return [Taught(shard, own.pop("labels"), own.pop("probabilities"), own) for shard, own in saved]
