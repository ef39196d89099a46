"""`wordclass pretrain`: checks what it was given, reads the text once, and writes the vectors."""

from __future__ import annotations

import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wordclass.errors import InputError
from wordclass.formats.inputs import sentences_of
from wordclass.formats.jobs import File
from wordclass.formats.options import Reading
from wordclass.training.checks import check_seed, require
from wordclass.training.pretraining.counting import vectors_by_counting
from wordclass.training.pretraining.spool import Spool
from wordclass.training.progress import progress_bar
from wordclass.training.vectors import MOST_WORDS, write_vectors

OBJECTIVES = ("counts", "ranking")
EPOCHS = 5
_LARGEST_SIZE = 1000


def _with_habits(vectors: NDArray[np.float32], text: Spool) -> NDArray[np.float32]:
    """Two of the numbers give way to how often a word is capitalised, and how common it is."""
    habits = 6 * (text.capitals / text.counts - 0.3), np.log(text.counts) - 3  # of about unit size
    scaled = vectors / (vectors.std() or 1)
    return np.column_stack([*habits, scaled])[:, : vectors.shape[1]].astype(np.float32)


@dataclass(frozen=True, kw_only=True)
class Pretraining:
    texts: list[File]
    reading: Reading
    objective: str
    size: int
    words: int
    min_count: int
    epochs: int | None
    minutes: float
    seed: int
    device: str
    progress: bool

    def __post_init__(self) -> None:
        check_seed(self.seed)
        for name, most in (("size", _LARGEST_SIZE), ("words", MOST_WORDS)):
            if getattr(self, name) > most:
                raise InputError(f"--{name} can be at most {most:,}")
        if not self.minutes > 0:
            raise InputError(f"--minutes must be above 0, not {self.minutes}")
        if self.objective == "ranking":
            require("The ranking objective", "torch", "PyTorch", "train")
        elif self.epochs or self.device != "cpu":
            raise InputError("--epochs and --device are for --objective ranking; counts needs none")

    def write(self, output: str) -> None:
        device = None
        if self.objective == "ranking":
            from wordclass.training.hardware import pick_device

            device = pick_device(self.device)
        deadline = time.monotonic() + 60 * self.minutes
        with tempfile.TemporaryFile() as file:
            sentences = self._sentences(until=deadline - 30 * self.minutes)
            text = Spool(file, sentences, self.words, self.min_count)
            if len(text.words) < 2:
                raise InputError(
                    f"the text has under two words that occur {self.min_count} times or more. "
                    "Give more text, or a lower --min-count"
                )
            if device is None:
                vectors = vectors_by_counting(text, self.size)
            else:
                from wordclass.training.pretraining.objective import vectors_by_ranking

                vectors = vectors_by_ranking(
                    text,
                    self.size,
                    epochs=self.epochs or EPOCHS,
                    deadline=deadline,
                    seed=self.seed,
                    device=device,
                    progress=self.progress,
                )
        write_vectors(output, text.words, _with_habits(vectors, text))

    def _sentences(self, until: float) -> Iterator[list[str]]:
        with progress_bar("reading", None, self.progress, unit=" words") as bar:
            count = 0
            for file in self.texts:
                for sentence in sentences_of([file], self.reading):
                    yield (words := sentence.words)
                    count += len(words)
                    bar.update(len(words))
                    if time.monotonic() > until:
                        warnings.warn(
                            f"reading took half of --minutes, so it stopped in {file[0].name}, "
                            f"after {count:,} words",
                            stacklevel=2,
                        )
                        return
