"""Trains one column of spans: the network over the sentence, under a conditional random field."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from wordclass.annotating import recurrence
from wordclass.annotating.features import as_learnt, label_keys
from wordclass.annotating.rows import KEYS_WITH_LABEL, LABEL_KEYS, pair_keys
from wordclass.annotating.span_finder import (
    BEGIN,
    END,
    INSIDE,
    MOST_KINDS,
    SINGLE,
    SpanFinder,
    kinds_of,
    state_of,
    tags_learnt,
    valid_links,
)
from wordclass.core.bio import NOUN_PHRASE, Range
from wordclass.core.columns import SPAN_COLUMNS
from wordclass.errors import InputError
from wordclass.models import scheme
from wordclass.models.file import Arrays, Model
from wordclass.models.parts import Part
from wordclass.models.scheme import rows_of
from wordclass.training.examples import LONGEST_SENTENCE, bounds_of, spread
from wordclass.training.hardware import isolated
from wordclass.training.labels import TAG_COLUMNS
from wordclass.training.losses import sentence_likelihood
from wordclass.training.sentence_network import KeyTable, SentenceNetwork, fit_sentences

_SIZE, _ENCODER, _UNITS = 48, 128, 64  # of an embedding, of the layer over it, and of the states
_MOST_KEYS = 10_000
_MOST_NAME_KEYS = 25_000  # where a teacher has shown it many more names than a corpus has
_RATE, _ADAPTING_RATE = 0.008, 0.003
_TABLE_PACE = 0.3  # or it learns the corpus's names by heart
_LABEL_DROPOUT = 0.1  # the tags of the training text are better than any other's will be
_SPELLING_DROPOUT = 0.25  # of pairs, which keep only their shape, their label and their vector
_FIRST_AFFIX = scheme.FIRST_PART - scheme.WORD  # among a pair's keys
_RULED_OUT = -1e4


class SpannedSentence(NamedTuple):
    words: list[str]
    labels: NDArray[np.uint16]  # [words]: as the model tagged them
    ranges: list[Range]
    is_from_tree: bool  # so that it says nothing of other kinds than noun phrases


class SpanHead(nn.Module):
    def __init__(self, kinds: list[str], hidden: int) -> None:
        super().__init__()
        self._kinds, self._valid = kinds, torch.from_numpy(valid_links(len(kinds)))
        self.output = nn.Linear(hidden, self._valid.shape[1])
        self.output.weight.data *= 0.1
        self.links = nn.Parameter(torch.zeros(self._valid.shape))

    def loss(self, hidden: Tensor, right: Tensor, lengths: Tensor) -> Tensor:
        links = self.links.masked_fill(~self._valid, _RULED_OUT)
        return sentence_likelihood(self.output(hidden), right, links, lengths)

    def start_from(self, part: Part) -> None:
        """The kinds that both have go on from where they were."""
        known, step = kinds_of(part), float(part.array("output.step", np.float32, 1)[0])
        shared = [(at, known.index(kind)) for at, kind in enumerate(self._kinds) if kind in known]
        pairs = [(state_of(a, role), state_of(b, role)) for a, b in shared for role in range(4)]
        ours, theirs = np.array([(0, 0), *pairs]).T
        weights, bias = part.arrays["output.weights"], part.arrays["output.bias"]
        self.output.weight[ours] = torch.tensor(weights[theirs]) * step
        self.output.bias[ours] = torch.tensor(bias[theirs]) * step / recurrence.ONE
        links = part.arrays["links"][np.ix_([*theirs, -2, -1], theirs)] * step / recurrence.ONE
        self.links[np.ix_([*ours, -2, -1], ours)] = torch.tensor(links)

    def arrays(self) -> Arrays:
        weights = self.output.weight.numpy()
        step = max(float(np.abs(weights).max()), 1e-3) / recurrence.LARGEST_WEIGHT
        return {
            "output.weights": np.rint(weights / step).astype(np.int16),
            "output.bias": self.output.bias.numpy() * np.float32(recurrence.ONE / step),
            "output.step": np.array([step], np.float32),
            "links": self.links.numpy() * np.float32(recurrence.ONE / step),
        }


def _targets(sentences: Sequence[SpannedSentence], kinds: list[str]) -> NDArray[np.int64]:
    """[words]: each one's state, or -1 for any but a noun phrase's."""
    numbers, found = {kind: at for at, kind in enumerate(kinds)}, []
    for sentence in sentences:
        states = [-1 if sentence.is_from_tree else 0] * len(sentence.words)
        for first, last, kind in sentence.ranges:
            for at in range(first, last):  # a long sentence is read in pieces
                opens = at == first or not at % LONGEST_SENTENCE
                closes = at + 1 == last or not (at + 1) % LONGEST_SENTENCE
                role = (SINGLE if closes else BEGIN) if opens else END if closes else INSIDE
                states[at] = state_of(numbers[kind], role)
        found += states
    return np.array(found, np.int64)


class _Fitting:
    def __init__(
        self, sentences: Sequence[SpannedSentence], model: Model, earlier: Part | None
    ) -> None:
        self.kinds = sorted({kind for own in sentences for *_, kind in own.ranges})
        if earlier and all(own.is_from_tree for own in sentences):
            self.kinds = sorted({*self.kinds, *kinds_of(earlier)})
        if len(self.kinds) > MOST_KINDS:
            raise InputError(f"a model has at most {MOST_KINDS} labels for one column of spans")
        self._targets = _targets(sentences, self.kinds)
        self._bounds = bounds_of(len(own.words) for own in sentences)
        states = state_of(len(self.kinds), 0)
        self._right = torch.cat([torch.eye(states), torch.ones(1, states)]).bool()
        for at in (at for at, kind in enumerate(self.kinds) if kind == NOUN_PHRASE):
            self._right[-1, state_of(at, 0) : state_of(at + 1, 0)] = False

        numbers: dict[tuple[str, int], int] = {}
        uses = (p for own in sentences for p in zip(own.words, own.labels.tolist(), strict=True))
        self._pairs = np.array([numbers.setdefault(pair, len(numbers)) for pair in uses])
        labels = label_keys(as_learnt(model.labels, tags_learnt(earlier) if earlier else []))
        keys, _ = pair_keys([word for word, _ in numbers], labels[[at for _, at in numbers]])
        self.table = KeyTable(keys, self._pairs, earlier)
        self._vectors = None
        if "vectors" in model.layout.tables and (not earlier or earlier.description.get("vectors")):
            rows = rows_of(model.arrays["vectors.keys"], keys[:, 0])
            scales = model.arrays["vectors.scales"][rows, None]
            self._vectors = torch.from_numpy(model.arrays["vectors.values"][rows] * scales)
        self.vector_size = 0 if self._vectors is None else self._vectors.shape[1]
        size, encoder, units = _SIZE, _ENCODER, _UNITS
        if earlier:
            size = earlier.arrays["table.values"].shape[1]
            encoder = len(earlier.arrays.get("encoder.bias", ()))
            units = earlier.arrays["output.weights"].shape[1]
        self.network = SentenceNetwork(len(self.table.keys), size, units, self.vector_size, encoder)
        self.network.head = self._head = SpanHead(self.kinds, units)
        if earlier:
            self.network.start_from(earlier, self.table.keys)

    def _loss(self, sentences: NDArray[np.int64], chance: np.random.Generator) -> Tensor:
        starts = self._bounds[sentences]
        lengths = self._bounds[sentences + 1] - starts
        words, _ = spread(starts, lengths)
        untagged = chance.random(len(words)) < _LABEL_DROPOUT
        distinct, pairs = np.unique(2 * self._pairs[words] + untagged, return_inverse=True)
        rows = self.table.noisy(distinct // 2, chance, LABEL_KEYS)
        rows[distinct % 2 == 1, -KEYS_WITH_LABEL:] = 0
        unspelt = chance.random(len(rows)) < _SPELLING_DROPOUT
        rows[unspelt, 0] = rows[unspelt, _FIRST_AFFIX:-LABEL_KEYS] = 0
        vectors = None if self._vectors is None else self._vectors[distinct // 2]
        hidden = self.network(rows, pairs, lengths, np.arange(len(words)), vectors)
        right = self._right[self._targets[words]]
        return self._head.loss(hidden, right, torch.from_numpy(lengths)) / len(words)

    def fit(self, name: str, gold_words: int, rate: float, seed: int, progress: bool) -> None:
        fit_sentences(
            name,
            self.network,
            self._loss,
            self._bounds,
            gold_words,
            epochs=20 * (30_000 / gold_words) ** 0.2,
            rate=rate,
            table_pace=_TABLE_PACE,
            seed=seed,
            progress=progress,
        )


def learn_spans(
    name: str,
    gold: Sequence[SpannedSentence],
    taught: Sequence[SpannedSentence],
    model: Model,
    earlier: Part | None,
    seed: int,
    progress: bool,
) -> Part:
    if earlier:
        SpanFinder(earlier, model, "numpy")  # checks its arrays
    with isolated(seed, torch.device("cpu"), 1):
        fitting = _Fitting([*gold, *taught], model, earlier)
        rate = _ADAPTING_RATE if earlier and not taught else _RATE
        fitting.fit(name, sum(len(own.words) for own in gold), rate, seed, progress)
    sees = [own for own in TAG_COLUMNS if own in model.label_columns]
    description = {
        "kinds": fitting.kinds,
        "sees": earlier.description["sees"] if earlier else sees,
        "vectors": bool(fitting.vector_size),
    }
    most = _MOST_NAME_KEYS if taught and name == SPAN_COLUMNS["entity"] else _MOST_KEYS
    return Part(description, fitting.network.arrays(fitting.table, most))
