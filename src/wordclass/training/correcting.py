"""Teaches a model a handful of corrected sentences, and leaves the rest of it as it is.

Epochs over so little would either learn nothing or forget much. So only the rows of the rare words
that it gets wrong move, until those come out right. The rest is remembered with its neighbours.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.core.batch import Batch, bounds_of
from wordclass.core.columns import COLUMNS, Coded
from wordclass.core.strings import as_array
from wordclass.core.views import Sentence
from wordclass.models.file import Model
from wordclass.models.parts import Part
from wordclass.pipeline.corrections import (
    CORRECTIONS_PART,
    FURTHEST,
    LABEL,
    context_keys,
    word_keys,
)
from wordclass.pipeline.predictor import ModelPredictor
from wordclass.splitting.lexicon import Lexicon
from wordclass.tagging import sure
from wordclass.training import losses
from wordclass.training.examples import Minibatch
from wordclass.training.labels import LabelSet
from wordclass.training.network import WindowNetwork
from wordclass.training.validation import predict

HANDFUL = 1000  # words; fewer are taken for corrections
MOST_CORRECTED = 10_000  # and so are fewer than these, if adapting to them gains nothing
_MOST_STEPS = 300
_STEP = 0.02  # for each number of a row, in the root mean square
_SHORT = 3  # letters; a known word that is no longer is taken for a common one
_LEARNT = 0.35  # a loss this low leaves a margin for quantising
_HEARD = 1.2  # a first stage with this loss is unsure enough to ask the second


def _excess(network: WindowNetwork, batch: Minibatch, sharpness: float, wanted: Tensor) -> Tensor:
    """How far the loss of the `wanted` words is from being low enough."""
    output, right = network(batch), batch.targets
    assert isinstance(right, Tensor)
    scores = output.scores * sharpness
    if network.transitions is not None:
        chain = network.transitions * sharpness
        free = right | ~wanted[:, None]
        loss = losses.sentence_likelihood(scores, free, chain, batch.lengths)
        return (loss - _LEARNT).relu()

    def above(scores: Tensor, bar: float) -> Tensor:
        own = scores.logsumexp(1) - scores.masked_fill(~right[wanted], -1e9).logsumexp(1)
        return (own - bar).relu().sum()

    if not network.layout.second:
        return above(scores[wanted], _LEARNT)
    revised = network.revise(output, batch, wanted.nonzero()[:, 0]) * sharpness
    return above(scores[wanted], _HEARD) + above(revised, _LEARNT)


def _uses(model: Model, words: list[str]) -> NDArray[np.uint8]:
    """As `tag_counts`, for any letter case, since they share a row."""
    spellings = words, [*map(str.lower, words)], [*map(str.capitalize, words)]
    counts = [model.tag_counts(own, name) for own in spellings for name in model.label_columns]
    most: NDArray[np.uint8] = np.max(counts, 0)
    return most


def _rare(model: Model, words: list[str]) -> list[bool]:
    """A model has no counts, but a common word is short, or sure, or has had several tags."""
    common = {word.lower() for word in sure.kinds_of(model)}
    return [
        (uses == 0 or (uses == 1 and len(word) > _SHORT))
        and word.lower() not in common
        and any(map(str.isalpha, word))
        for word, uses in zip(words, _uses(model, words).tolist(), strict=True)
    ]


def correct(network: WindowNetwork, batch: Minibatch, words: list[str], earlier: Model) -> None:
    """`network` has started from `earlier`, whose labels are its first ones."""
    sharpness = earlier.sharpness[0]
    network.eval()
    right, device = batch.targets, batch.words.device
    assert isinstance(right, Tensor)
    tables = [name for name in ("word", "sparse") if name in network.layout.tables]
    # A new label, which no other word is to get, lies out of a row's reach.
    movable = torch.tensor(_rare(earlier, words), device=device)
    movable &= right[:, : len(earlier.labels)].any(1)
    wanted = torch.zeros_like(movable)
    for _ in range(_MOST_STEPS if tables else 0):
        given = torch.from_numpy(predict(network, batch, sharpness)).to(device)
        wanted |= ~right.gather(1, given[:, None])[:, 0] & movable
        if not wanted.any() or not (excess := _excess(network, batch, sharpness, wanted)):
            return
        moving = batch.words[wanted].cpu().numpy()
        gradients = torch.autograd.grad(excess, [network.tables[name] for name in tables])
        for name, gradient in zip(tables, gradients, strict=True):
            if len(rows := np.setdiff1d(batch.rows[name][moving, 0], [0])):  # the word's own
                at = torch.from_numpy(rows.astype(np.int64)).to(device)
                own = gradient.index_select(0, at).to_dense()
                size = own.square().mean(1).max().sqrt().clamp(min=1e-12)
                network.tables[name].data[at] -= own * (_STEP / size)


def _right_labels(
    predictor: ModelPredictor, sentences: Sequence[Sentence], given: Any
) -> list[Any]:
    """Each word's `given` label if its tags allow that, or else the likeliest that they do."""
    model = predictor.model
    rows, right = LabelSet(model.label_columns, model.labels).targets(sentences)
    chances = np.concatenate([predictor.runner.probabilities(s.words) for s in sentences])
    chances[np.arange(len(given)), given] = 2
    return list(map(int, (chances + 3 * right[rows]).argmax(1)))


def remembering(
    model: Model,
    sentences: Sequence[Sentence],
    column: str,
    may_store: Callable[[str], bool] | None = None,
) -> Model:
    """The model, with a correction for each word that it gets wrong in `column`.

    Each has the fewest neighbours that tell it from the same word elsewhere in `sentences`.
    """
    words = [word for sentence in sentences for word in sentence.words]
    bounds = np.cumsum([0, *map(len, sentences)])
    predictor = ModelPredictor(model, Lexicon())
    predictor.label(batch := Batch(bounds_of(map(len, sentences)), Coded.of(words)))
    given: list[Any] = as_array(batch.labels).tolist()
    if column == LABEL:
        gold = _right_labels(predictor, sentences, given)
    else:
        given = predictor.column(column, batch).values()
        gold = [own for s in sentences for own in getattr(s, COLUMNS[column]) or [None] * len(s)]
    keys, labels = word_keys(words), None if column == LABEL else batch.labels
    contexts = np.stack([*context_keys(keys, bounds, np.arange(len(words)), labels)], 1).tolist()
    values = defaultdict(set)
    for own, right, guess in zip(contexts, gold, given, strict=True):
        for context in own:
            values[context].add(guess if right is None else right)
    described = model.parts.get(CORRECTIONS_PART, {})
    entries = {entry[1]: entry for entry in described.get(column, ())}
    alone = (_uses(model, words) == 0) & (column == "feats")  # a new word needs no neighbours
    for at, own in enumerate(contexts):
        if gold[at] not in (None, given[at]) and (not may_store or may_store(words[at].lower())):
            choices = own[0 if alone[at] else 1 :]
            context = next((key for key in choices if len(values[key]) == 1), own[FURTHEST])
            for key in {context, *(entries.keys() & own[own.index(context) :])}:
                entries[key] = [int(keys[at]), key, gold[at]]
    if not entries:
        return model
    return model.with_part(CORRECTIONS_PART, Part(described | {column: [*entries.values()]}, {}))
