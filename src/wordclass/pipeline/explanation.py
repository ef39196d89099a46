"""Why a word got its tag: the runners-up, what each word and feature added, and similar words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.columns import LABEL_COLUMNS, Alternative, Label, ranked
from wordclass.core.storage import position_of
from wordclass.core.views import Sentence, Token
from wordclass.former import public
from wordclass.models import scheme
from wordclass.models.file import Model
from wordclass.pipeline.predictor import ModelPredictor
from wordclass.tagging.reference import EDGE_ROWS
from wordclass.tagging.runner import Runner

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.tagging.reference import Rows

_SHOWN = 5
_SHOWN_FEATURES = 15
_MOST_CANDIDATES = 2**16  # rows compared at once, in the search for neighbours


@public
class Contribution(NamedTuple):
    """What a word or a feature added to the tag's lead over its rival, in log-odds.

    `offset` counts words from the explained one, and `name` is the word, the feature or the tag.
    """

    offset: int
    name: str
    weight: float


@public
@dataclass(frozen=True)
class Explanation:
    """Why a word got its tag. Print it for a report. Leads and weights are in log-odds.

    Attributes:
        word: the word that is explained.
        chosen: its label, with the probability.
        rival: the best other label; None if the word can take no other.
        alternatives: the most probable labels, best first.
        margin: the lead of `chosen` over `rival`: the sum of `positions`, `transitions` and `rest`.
        positions: what each word in reach added.
        transitions: what the two neighbours' tags added, in a model of tag sequences.
        features: the part of `positions` that each linear feature added, largest first.
        rest: the bias, and what words add only together.
        exact: whether `positions` are the model's own terms, and not an estimate.
        neighbours: the nearest words in the embedding, with their cosines.
        sure: whether the label is fixed, for the word or by a correction. The rest is then what the
            network would say.
        lemma: the word's lemma, if the model has lemmas.
        lemma_source: where that came from, such as "the dictionary".
    """

    word: str
    chosen: Alternative
    rival: Alternative | None
    alternatives: list[Alternative]
    margin: float
    positions: list[Contribution]
    transitions: list[Contribution]
    features: list[Contribution]
    rest: float
    exact: bool
    neighbours: list[tuple[str, float]]
    sure: bool = False
    lemma: str | None = None
    lemma_source: str | None = None

    def __str__(self) -> str:
        from wordclass.display.style import visible

        lines = [f"{self.word} is {_named(self.chosen)}", "", "Most probable:"]
        lines += [f"  {other.probability:7.2%}  {_named(other)}" for other in self.alternatives]
        if self.sure:
            lines += ["", "It always gets this tag, so tagging skips the network below."]
        if self.rival:
            how = "exact" if self.exact else "an estimate: the lead that is lost without the word"
            lines += ["", f"Its lead over {_named(self.rival)} is {self.margin:+.2f} ({how}):"]
            lines += map(_row, self.positions)
            lines += (f"{_row(part)} (the tag; exact)" for part in self.transitions)
            rest = "the bias" if self.exact else "the bias, and words acting together"
            lines.append(f"  {self.rest:+7.2f}      {rest}")
        if self.features:
            lines += ["", "The largest features that act linearly (exact):"]
            lines += map(_row, self.features[:_SHOWN_FEATURES])
        if self.lemma_source:
            lines += ["", f"Its lemma is {self.lemma}, from {self.lemma_source}."]
        if self.neighbours:
            near = ", ".join(f"{word} {cosine:.2f}" for word, cosine in self.neighbours)
            lines += ["", f"Nearest words: {near}"]
        return "\n".join(map(visible, lines))


def _named(label: Label | Alternative) -> str:
    return " ".join(tag for tag in label[:3] if tag and tag != "_")


def _row(part: Contribution) -> str:
    return f"  {part.weight:+7.2f}  {part.offset:+3d} {part.name}"


def explain(predictor: ModelPredictor, token: Token) -> Explanation:
    sentence, index = position_of(token)
    runner, model, words = predictor.runner, predictor.model, sentence.words
    rows, kinds = runner.rows(words)
    scores = runner.scores(rows, kinds)
    probabilities = predictor.probabilities(words)[index]
    chosen = _label_of(model, token)
    order = np.argsort(-probabilities, kind="stable").tolist()
    rival = next((i for i in order if i != chosen and probabilities[i] > 0), chosen)
    contest = _Contest(runner, sentence, index, chosen, rival)
    margin = contest.lead(scores[index])
    positions, transitions, parts = [], [], []
    if rival != chosen:
        hidden = model.layout.hidden
        positions = contest.occluded(rows, kinds, margin) if hidden else contest.terms(rows)
        transitions, parts = contest.transitions(), contest.features()

    def alternative(label: int) -> Alternative:
        return Alternative(*model.labels[label], float(probabilities[label]))

    lemma = token.lemma if "lemma" in model.columns else None
    return Explanation(
        word=token.text,
        chosen=alternative(chosen),
        rival=alternative(rival) if rival != chosen else None,
        alternatives=ranked(model.labels, probabilities.tolist(), _SHOWN),
        margin=margin + sum(part.weight for part in transitions),
        positions=positions,
        transitions=transitions,
        features=parts,
        rest=margin - sum(part.weight for part in positions),
        exact=not model.layout.hidden,
        neighbours=_neighbours(model, token.text),
        sure=runner.is_sure(token.text) or index in predictor.corrected_labels(words),
        lemma=lemma,
        lemma_source=lemma and predictor.lemma_source(token.text, chosen, lemma),
    )


def _label_of(model: Model, token: Token) -> int:
    return model.labels.index(
        tuple(
            getattr(token, name) if name in model.label_columns else None for name in LABEL_COLUMNS
        )
    )


@dataclass
class _Contest:
    """Two labels of one word, and the ways to share out the first one's lead."""

    runner: Runner
    sentence: Sentence
    index: int
    chosen: int
    rival: int

    def lead(self, scores: NDArray[np.generic]) -> float:
        return float(scores[self.chosen]) - float(scores[self.rival])

    def terms(self, rows: Rows) -> list[Contribution]:
        """Without hidden layers, the scores are a sum of one block from each place."""
        model, words = self.runner.model, self.sentence.words
        window, found = model.layout.window, []
        for place, offset in enumerate(_offsets(window)):
            at = self.index + offset
            block = rows[_row_number(at, len(words))].reshape(window, -1)[place]
            weight = self.lead(block) * model.steps[1] * model.sharpness[0]
            found.append(Contribution(offset, _word_at(words, at), weight))
        return found

    def occluded(self, rows: Rows, kinds: NDArray[np.int32], margin: float) -> list[Contribution]:
        """For each word in reach, the lead that is lost when it adds nothing to any window."""
        reach, words = self.runner.model.layout.reach, self.sentence.words
        first, last = max(0, self.index - reach), min(len(words), self.index + reach + 1)
        near, found = np.r_[:EDGE_ROWS, EDGE_ROWS + first : EDGE_ROWS + last], []
        for at in range(first, last):
            without = rows[near]
            without[EDGE_ROWS + at - first] = 0
            left = self.lead(self.runner.scores(without, kinds[near])[self.index - first])
            found.append(Contribution(at - self.index, words[at], margin - left))
        return found

    def transitions(self) -> list[Contribution]:
        if self.runner.transitions is None:
            return []
        model, scores, found = self.runner.model, self.runner.transitions.scores, []
        for offset, links, edge in ((-1, scores[:-2], scores[-2]), (1, scores[:-2].T, scores[-1])):
            if 0 <= (at := self.index + offset) < len(self.sentence):
                label = _label_of(model, self.sentence[at])
                name, own = _named(model.labels[label]), links[label]
            else:
                name, own = _word_at(self.sentence.words, at), edge
            found.append(Contribution(offset, name, self.lead(own)))
        return found

    def features(self) -> list[Contribution]:
        model, words, found = self.runner.model, self.sentence.words, []
        window = model.layout.direct_window
        for place, offset in enumerate(_offsets(window)):
            if 0 <= self.index + offset < len(words):
                for name, row in _linear_features(model, words[self.index + offset]):
                    if weight := self.lead(row.reshape(window, -1)[place]) * model.sharpness[0]:
                        found.append(Contribution(offset, name, weight))
        return sorted(found, key=lambda part: -abs(part.weight))


def _offsets(window: int) -> range:
    return range(-(window // 2), window - window // 2)


def _row_number(at: int, length: int) -> int:
    return 0 if at < 0 else 1 if at >= length else EDGE_ROWS + at


def _word_at(words: list[str], at: int) -> str:
    return "<s>" if at < 0 else "</s>" if at >= len(words) else words[at]


def _linear_features(model: Model, word: str) -> Iterator[tuple[str, NDArray[np.float32]]]:
    """What each feature adds to the scores at each place, where no non-linearity is in between."""
    layout = model.layout
    projections = {}
    if list(layout.layers) == ["projection"]:  # a bilinear model
        edges = np.cumsum(list(layout.embeddings.values()))
        blocks = np.split(model.dequantised("projection"), edges, axis=1)
        projections = dict(zip(layout.embeddings, blocks, strict=False))
    keys, names = scheme.extract([word]).keys[0], scheme.describe(word)
    if model.dictionary:
        keys = np.append(keys, listed := model.dictionary.keys([word])[0])
        names += [f"dictionary:{number}" for number in range(1, len(listed) + 1)]
    for table in (name for name in layout.tables if name == "sparse" or name in projections):
        columns = layout.columns(table)
        rows = scheme.rows_of(model.arrays[f"{table}.keys"], keys[columns])
        for name, row in zip(names[columns], rows.tolist(), strict=True):
            own = model.arrays[f"{table}.values"][row] * model.arrays[f"{table}.scales"][row]
            name = name if row else f"{name} (unknown)"
            name = f"{name} (its vector)" if table == "vectors" else name
            yield name, projections[table] @ own if table in projections else own


def _neighbours(model: Model, word: str) -> list[tuple[str, float]]:
    key = scheme.extract([word]).keys[:, scheme.WORD]
    for table in ("vectors", "word"):
        if table in model.layout.tables and (
            row := scheme.rows_of(model.arrays[f"{table}.keys"], key)[0]
        ):
            values = model.arrays[f"{table}.values"]  # a row's scale does not change its direction
            own = _directions(values[row : row + 1])[0]
            starts = range(0, len(values), _MOST_CANDIDATES)
            cosines = np.concatenate(
                [_directions(values[i : i + _MOST_CANDIDATES]) @ own for i in starts]
            )
            names = model.words(table)
            nearest = (i for i in np.argsort(-cosines, kind="stable") if names[i] and i != row)
            return [(names[i], float(cosines[i])) for i in islice(nearest, _SHOWN)]
    return []


def _directions(values: NDArray[np.int8]) -> NDArray[np.float32]:
    floats = values.astype(np.float32)
    units: NDArray[np.float32] = floats / np.linalg.norm(floats, axis=1, keepdims=True).clip(1)
    return units
