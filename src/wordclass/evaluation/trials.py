"""Trains and measures one model after another, on the same sentences."""

from __future__ import annotations

import os
import pickle
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import starmap
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclass.core.columns import SPAN_COLUMNS
from wordclass.core.views import Sentence
from wordclass.evaluation.alignment import Answer
from wordclass.evaluation.evaluating import evaluate
from wordclass.evaluation.figures import SCORED, Row
from wordclass.evaluation.marking import paired
from wordclass.evaluation.scores import Scores
from wordclass.evaluation.span_tally import compared, mean_of
from wordclass.tagger import Tagger, model_of
from wordclass.training.api import train
from wordclass.training.labels import values_of
from wordclass.training.progress import say

Keywords = dict[str, Any]  # for `train`

_TIMINGS = 3


@dataclass
class _Trial:
    scores: Scores
    right: list[
        tuple[int, int]
    ]  # for each sentence with labels, how many are right and of how many
    words_per_second: float
    bytes: int
    seconds: float | None = None
    history: list[dict[str, Any]] = field(default_factory=list)


def kept_name(name: str, seed: int, share: float = 1) -> str:
    stem = re.sub(r"[^\w.=+-]+", "-", name) + f"-seed{seed}" + f"-{share:g}" * (share < 1)
    return f"{stem}.safetensors"


class Trials:
    """What every model is trained and scored on. It holds one trained model at a time."""

    def __init__(
        self,
        training: list[Sentence],
        dev: list[Sentence] | None,
        scored: list[Sentence],
        column: str,
        folder: Path | None,
        progress: bool,
    ) -> None:
        self._training, self._dev, self._scored = training, dev, scored
        self._column, self._folder, self._progress = column, folder, progress
        self._judged = [s for s in scored if any(values_of(s, column))]
        self.labelled = np.array([sum(map(bool, values_of(s, column))) for s in self._judged])
        self.notes: list[str] = []

    def loaded(self, name: str, tagger: Tagger) -> tuple[Row, NDArray[np.int64]]:
        return self._result(name, [self._run(tagger)], [])

    def trained(
        self, name: str, keywords: Keywords, seeds: int, shares: Sequence[float]
    ) -> tuple[Row, NDArray[np.int64]]:
        _warm_up()
        runs = [self._train(name, keywords, seed) for seed in range(1, seeds + 1)]
        curve = [
            (share, runs[0] if share == 1 else self._train(name, keywords, 1, share))
            for share in (sorted({*shares, 1}) if shares else ())
        ]
        return self._result(name, runs, [(share, self._accuracy(run)) for share, run in curve])

    def _train(self, name: str, keywords: Keywords, seed: int, share: float = 1) -> _Trial:
        label = f"{name}, seed {seed}" + f", {100 * share:g}% of the data" * (share < 1)
        say(self._progress, f"Training {label}")
        # Each share holds the smaller ones, and the sentences keep their order.
        order = np.random.default_rng(0).permutation(len(self._training))
        part = [self._training[i] for i in sorted(order[: max(2, round(share * len(order)))])]
        started = time.perf_counter()
        tagger = train(part, dev=self._dev, seed=seed, progress=self._progress, **keywords)
        seconds = time.perf_counter() - started
        if self._folder:
            tagger.save(self._folder / kept_name(name, seed, share))
        run = self._run(tagger)
        run.seconds = seconds
        say(self._progress, f"{label}: {self._column.upper()} {self._accuracy(run):.2f}")
        return run

    def _run(self, tagger: Tagger) -> _Trial:
        scores = evaluate(tagger, self._scored)
        tagged = tagger.tag_sentences(sentence.words for sentence in self._judged)
        right = list(starmap(self._counts, zip(self._judged, tagged, strict=True)))
        model = model_of(tagger)
        size, history = len(model.to_bytes()), model.card.get("history", [])
        return _Trial(scores, right, self._speed(tagger), size, history=history)

    def _counts(self, gold: Sentence, predicted: Sentence) -> tuple[int, int]:
        """For spans, their ratio is F1."""
        if self._column in SPAN_COLUMNS:
            ours, theirs, _ = compared(Answer(gold, predicted, []), self._column) or ([], [], [])
            return 2 * len({*ours} & {*theirs}), len(ours) + len(theirs)
        marks = [a == b for a, b in zip(*paired(gold, predicted, self._column), strict=True) if a]
        return sum(marks), len(marks)

    def _speed(self, tagger: Tagger) -> float:
        """Words a second of one thread, at best, for a copy of the tagger that has seen no word."""
        sentences, seconds = [sentence.words for sentence in self._scored], []
        # The processor's clock ignores other programs, but on Windows it ticks only every 16 ms.
        clock = time.perf_counter if os.name == "nt" else time.process_time
        for _ in range(_TIMINGS):
            cold = pickle.loads(pickle.dumps(tagger))
            started = clock()
            for sentence in cold.tag_sentences(sentences):
                values_of(sentence, self._column)
            seconds.append(clock() - started)
        return sum(map(len, sentences)) / max(min(seconds), 1e-6)

    def _accuracy(self, run: _Trial) -> float:
        return float(getattr(run.scores, self._column))

    def _result(
        self, name: str, runs: list[_Trial], by_share: list[tuple[float, float]]
    ) -> tuple[Row, NDArray[np.int64]]:
        """The model's row, and its counts [seeds, 2, sentences]."""
        self.notes += [f"{name}: {note}" for note in runs[0].scores.notes]
        main = [own for run in runs if (own := run.scores.columns.get(self._column))]
        epochs: dict[float, list[float]] = {}
        for entry in (entry for run in runs if run.seconds is not None for entry in run.history):
            if self._column in entry["dev"]:
                epochs.setdefault(entry["epoch"], []).append(entry["dev"][self._column])
        row = Row(
            model=name,
            accuracy=fmean(map(self._accuracy, runs)),
            by_seed=list(map(self._accuracy, runs)),
            **{own: _mean(getattr(run.scores, own) for run in runs) for own in SCORED},
            unseen=_mean(column.unseen for column in main),
            ambiguous=_mean(column.ambiguous for column in main),
            words_per_second=fmean(run.words_per_second for run in runs),
            bytes=runs[0].bytes,
            training_seconds=_mean(run.seconds for run in runs),
            by_epoch=[(epoch, fmean(accuracies)) for epoch, accuracies in epochs.items()],
            by_share=by_share,
            spans={
                own: mean_of([run.scores.spans[own] for run in runs])
                for own in runs[0].scores.spans
            },
        )
        return row, np.array([run.right for run in runs]).transpose(0, 2, 1).copy()


@cache
def _warm_up() -> None:
    """PyTorch takes seconds to load, which would otherwise count as the first model's training."""
    tiny = [Sentence(["a", "b"], upos=["A", "B"])]
    train(tiny, dev=tiny, preset="collobert", epochs=1, progress=False)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
