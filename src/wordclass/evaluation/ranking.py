"""Trains or loads several models, and scores them all on the same sentences."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from inspect import signature
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wordclass.core.columns import ALL_COLUMNS, SPAN_COLUMNS
from wordclass.core.views import Sentence
from wordclass.errors import ArgumentTypeError, InputError
from wordclass.evaluation.comparison import Comparison, Difference
from wordclass.evaluation.figures import Row
from wordclass.evaluation.statistics import interval_and_p, resampled_accuracies
from wordclass.evaluation.trials import Keywords, Trials, kept_name
from wordclass.files.access import PathLike, as_path, make_folder
from wordclass.files.contents import MODEL
from wordclass.files.guard import check_outputs
from wordclass.formats.inputs import Corpus, read_corpus
from wordclass.models import installed, is_language, locate
from wordclass.tagger import Tagger, load, model_of
from wordclass.training import overlap
from wordclass.training.api import READING_OPTIONS, train
from wordclass.training.corpus import hold_out
from wordclass.training.labels import TAG_COLUMNS, columns_in
from wordclass.training.settings import PRESETS, configured, from_preset

Model = Tagger | PathLike | Keywords


def compare(
    models: Iterable[Model] | Mapping[str, Model],
    corpus: Corpus,
    *,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    seeds: int = 3,
    shares: Sequence[float] = (),
    column: str | None = None,
    keep: PathLike | None = None,
    format: str | None = None,
    progress: bool = True,
    **settings: Any,
) -> Comparison:
    """Trains or loads each model, scores them on the same sentences, and tests the differences.

    Args:
        models: presets' names, .toml files of settings, dicts of `train`'s keywords, model files,
            installed languages or Taggers. Give a dict of them to choose their names.
        corpus: what to train on. If no model needs training, what to score on.
        dev: the sentences that choose each training's best epoch.
        test: what to score on. Without it `dev` is scored, or else a tenth held out of `corpus`.
        seeds: how many times to train each model, with seeds from 1.
        shares: also train once on each of these shares of `corpus`, such as (0.1, 0.5).
        column: the column that ranks the models; by default "upos" if all have it, else "xpos".
            "entity" and "chunk" rank them by F1.
        keep: a folder to save the trained models in.
        format: the corpora's format, where their extensions do not say it.
        progress: whether to report on stderr.
        settings: passed to `train` for every model, such as `vectors` or `epochs`; and how to
            read the corpora, as for `read`. Unless `columns` names more, a model learns only
            the tags, and the spans that it is ranked by.
    """
    _check_numbers(seeds, shares)
    reading = {name: settings.pop(name) for name in READING_OPTIONS if name in settings}
    entrants = {name: _resolved(name, model, settings) for name, model in _named(models).items()}
    trains = any(isinstance(model, dict) for model in entrants.values())
    if not trains and (unused := [*settings, *["shares"] * bool(shares), *["keep"] * bool(keep)]):
        raise InputError(f"{unused[0]} is for training, but all these models are trained already")
    runs = [(seed, 1.0) for seed in range(1, seeds + 1)] + [(1, own) for own in {*shares} - {1}]
    folder = None if keep is None else _folder(keep, entrants, runs)
    training, tuning, scored = (
        None if part is None else list(filter(None, read_corpus(part, format, **reading)))
        for part in (corpus, dev, test)
    )
    notes = []
    if not training:
        raise InputError("the corpus has no sentences")
    if scored is None and tuning is not None:
        scored = tuning
        notes += ["The dev part is scored, and it chose each best epoch: scores run high."] * trains
    elif scored is None and trains:
        training, scored = _held_out(training)
        notes.append("A tenth of the corpus was held out of training here, and is scored.")
    elif scored is None:
        scored = training
    if trains:
        parts = overlap.apart(training, scored)
        training, scored = list(parts.training), list(parts.scored)
        notes += [f"{parts.note}."] * bool(parts.note)
    scored = _new_to_all(entrants.values(), scored, notes)
    column = _main_column(column, entrants.values(), training, scored)
    usual = {"columns": [*columns_in(training, TAG_COLUMNS), *[column] * (column in SPAN_COLUMNS)]}
    trials = Trials(training, tuning, scored, column, folder, progress)
    results = [
        trials.loaded(name, model)
        if isinstance(model, Tagger)
        else trials.trained(name, usual | model, seeds, shares)
        for name, model in entrants.items()
    ]
    rows = [row for row, _ in results]
    differences = _differences(rows, [right for _, right in results])
    if len(rows) > 1 and any(isinstance(model, Tagger) for model in entrants.values()):
        notes.append("Each model's own training data decides which words are unseen or ambiguous.")
    return Comparison(column, int(trials.labelled.sum()), rows, differences, notes + trials.notes)


def _check_numbers(seeds: int, shares: Sequence[float]) -> None:
    if not isinstance(seeds, int) or seeds < 1:
        raise InputError(f"seeds must be a count of runs, 1 or more, not {seeds!r}")
    if not isinstance(shares, Sequence) or not all(
        isinstance(share, int | float) and 0 < share <= 1 for share in shares
    ):
        raise InputError(f"shares must be a list of numbers above 0 and up to 1, not {shares!r}")


def _named(models: Iterable[Model] | Mapping[str, Model]) -> Mapping[str, Model]:
    if isinstance(models, str) or not isinstance(models, Iterable):
        raise ArgumentTypeError(f"models must be a list or a dict, not {type(models).__name__}")
    if not isinstance(models, Mapping):
        listed = list(models)
        names = [_name(model, number) for number, model in enumerate(listed, 1)]
        models = {
            name if names.count(name) == 1 else f"{name} ({number})": model
            for number, (name, model) in enumerate(zip(names, listed, strict=True), 1)
        }
    if not models:
        raise InputError("there are no models to compare")
    return {str(name): model for name, model in models.items()}


def _name(model: Model, number: int) -> str:
    if isinstance(model, dict):
        changes = [f"{key}={value}" for key, value in model.items() if key != "preset"]
        return " ".join([str(model.get("preset", "default")), *changes])
    path = model_of(model).path if isinstance(model, Tagger) else as_path(model)
    return re.sub(r"\.(safetensors|toml)$", "", Path(path).name) if path else f"model {number}"


def _resolved(name: str, model: Model, settings: Keywords) -> Tagger | Keywords:
    """A tagger, or keywords for `train` whose preset and settings are known to be sound."""
    if isinstance(model, Tagger):
        return model
    if isinstance(model, str) and model.lower() in PRESETS:
        model = {"preset": model}
    elif not isinstance(model, dict) and as_path(model).suffix.lower() == ".toml":
        model = {"config": model}
    if isinstance(model, dict):
        keywords = settings | model
        try:
            _check_keywords(keywords)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return keywords
    if not (is_language(model) or as_path(model).exists()):
        raise InputError(
            f"{model} is neither a model file nor a preset nor an installed language. The presets "
            f"are {', '.join(PRESETS)}, and the languages {', '.join(installed())}"
        )
    return load(model)


def _check_keywords(keywords: Keywords) -> None:
    if "seed" in keywords:
        raise InputError("compare chooses the seeds: give their number as seeds")
    if shared := keywords.keys() & {"corpus", "dev", "progress", "checkpoint"}:
        raise InputError(f"{min(shared)} cannot be set for one of the models compared")
    if keywords.get("init") is None:  # else its settings depend on that model: `train` checks them
        others = signature(train).parameters.keys() - {"preset"}
        given = {name: value for name, value in keywords.items() if name not in others}
        configured(keywords.get("config"), given, from_preset)


def _held_out(sentences: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    parts = hold_out(sentences)
    if not parts[1]:
        raise InputError(
            f"{len(sentences)} sentences are too few to hold some out: give a test part"
        )
    return parts


def _new_to_all(
    models: Iterable[Tagger | Keywords], scored: list[Sentence], notes: list[str]
) -> list[Sentence]:
    """All are scored on the same sentences, so those that one has learnt are left out for all."""
    trained = (own if isinstance(own, Tagger) else own.get("init") for own in models)
    learnt = overlap.Seen.by(*(model_of(own) for own in trained if own is not None))
    new = list(learnt.fair(scored)) or scored
    if shared := len(scored) - len(new):
        notes.append(f"{overlap.noted(shared, len(scored), left_out=True)}.")
    return new


def _main_column(
    wanted: str | None,
    models: Iterable[Tagger | Keywords],
    training: list[Sentence],
    scored: list[Sentence],
) -> str:
    shared = columns_in(scored, (*TAG_COLUMNS, *reversed(SPAN_COLUMNS)))
    trainable = columns_in(training, ALL_COLUMNS)
    if not shared:
        raise InputError("the sentences to score have no tags: compare needs a tagged corpus")
    for model in models:
        own = model.columns if isinstance(model, Tagger) else model.get("columns") or trainable
        shared = [name for name in shared if name in own]
    if not shared or wanted not in (None, *shared):
        raise InputError(
            f"the models cannot be ranked by {wanted or 'upos or xpos'}: the columns that they "
            f"and the corpus all have are {', '.join(shared) or 'none'}"
        )
    return wanted or shared[0]


def _folder(
    keep: PathLike, entrants: Mapping[str, Tagger | Keywords], runs: list[tuple[int, float]]
) -> Path:
    """Where the trained models go, if none takes the place of a model that is needed."""
    folder, read = as_path(keep), list[PathLike | None]()
    kept: dict[Path, str] = {}
    for name, model in entrants.items():
        sources = (
            [model] if isinstance(model, Tagger) else [model.get("init"), model.get("vectors")]
        )
        read += [
            model_of(own).path if isinstance(own, Tagger) else locate(own) for own in sources if own
        ]
        for run in runs if isinstance(model, dict) else ():
            if kept.setdefault(path := folder / kept_name(name, *run), name) != name:
                raise InputError(
                    f"{kept[path]} and {name} would both be kept as {path}. Rename one"
                )
    make_folder(folder)
    check_outputs(list(kept), read, (MODEL,))
    return folder


def _differences(rows: list[Row], right: list[NDArray[np.int64]]) -> list[Difference]:
    if len(rows) < 2:
        return []
    draws = resampled_accuracies(right)  # [models, draws]
    ranking = sorted(range(len(rows)), key=lambda number: -rows[number].accuracy)
    differences = []
    for better, worse in combinations(ranking, 2):
        interval, p = interval_and_p(draws[better] - draws[worse])
        names = rows[better].model, rows[worse].model
        points = rows[better].accuracy - rows[worse].accuracy
        differences.append(Difference(*names, points, interval, p, significant=p < 0.05))
    return differences
