"""Why a word got its tag: the runners-up, what each word and feature added, and similar words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.batch import COLUMNS
from wordclass.document import Alternative, Token, ranked
from wordclass.engine import decoding, features
from wordclass.engine.model import Model
from wordclass.engine.reference import EDGE_ROWS
from wordclass.engine.runner import Runner

if TYPE_CHECKING:
    from numpy.typing import NDArray

_SHOWN = 5
_SHOWN_FEATURES = 15
_MOST_CANDIDATES = 2**16  # rows compared at once, in the search for neighbours


class Contribution(NamedTuple):
    """What a word or a feature added to the tag's lead over its rival, in log-odds."""

    offset: int  # from the explained word
    name: str
    weight: float


@dataclass(frozen=True)
class Explanation:
    """Why a word got its tag. Print it for a report."""

    word: str
    chosen: Alternative
    rival: Alternative | None  # the best other label; None if the word can take no other
    alternatives: list[Alternative]  # the most probable labels, best first
    margin: float  # the lead of the chosen label's score over the rival's
    positions: list[Contribution]
    features: list[Contribution]  # the sparse ones, largest first; they are part of `positions`
    rest: float  # of the margin, what no position explains: the bias, and any interactions
    exact: bool  # whether `positions` are the model's own terms, or an estimate
    sequence: bool  # whether the neighbours' tags count too, beside these scores
    neighbours: list[tuple[str, float]]  # the nearest words in the embedding, with their cosines

    def __str__(self) -> str:
        from wordclass.formats.style import visible

        lines = [f"{self.word} is {_named(self.chosen)}", "", "Most probable:"]
        lines += [f"  {other.probability:7.2%}  {_named(other)}" for other in self.alternatives]
        if self.rival:
            how = "exact" if self.exact else "an estimate: the lead that is lost without the word"
            lines += ["", f"Its lead over {_named(self.rival)} is {self.margin:+.2f} ({how}):"]
            lines += map(_row, self.positions)
            rest = "the bias" if self.exact else "the bias, and words acting together"
            lines.append(f"  {self.rest:+7.2f}      {rest}")
            if self.sequence:
                lines.append("The neighbours' tags count too, and only the probabilities show it.")
        if self.features:
            lines += ["", "The largest sparse features (exact):"]
            lines += map(_row, self.features[:_SHOWN_FEATURES])
        if self.neighbours:
            near = ", ".join(f"{word} {cosine:.2f}" for word, cosine in self.neighbours)
            lines += ["", f"Nearest words: {near}"]
        return "\n".join(map(visible, lines))


def _named(label: Alternative) -> str:
    return " ".join(tag for tag in label[:3] if tag and tag != "_")


def _row(part: Contribution) -> str:
    return f"  {part.weight:+7.2f}  {part.offset:+3d} {part.name}"


def explain(runner: Runner, token: Token) -> Explanation:
    model, words, index = runner.model, token._sentence.words, token._index
    layout, shape = model.layout, model.layout.architecture
    rows, kinds = runner.rows(words)
    scores = runner.scores(rows, kinds)
    probabilities = decoding.marginals(scores, runner.transitions)[index]
    chosen = model.labels.index(
        tuple(getattr(token, name) if name in model.columns else None for name in COLUMNS)
    )
    order = np.argsort(-probabilities, kind="stable").tolist()
    rival = next((i for i in order if i != chosen and probabilities[i] > 0), chosen)
    margin = float(scores[index, chosen] - scores[index, rival])

    reach = layout.window // 2
    if layout.second:
        reach += shape.second_window // 2 * shape.second_stride
    positions = []
    for at in range(index - reach, index + reach + 1) if rival != chosen else ():
        if not layout.hidden:
            row = rows[_row_number(at, len(words))].reshape(layout.window, -1)[at - index + reach]
            weight = (int(row[chosen]) - int(row[rival])) * model.steps[1] * model.sharpness[0]
        elif 0 <= at < len(words):
            first = max(0, index - reach)
            near = np.r_[
                :EDGE_ROWS, EDGE_ROWS + first : EDGE_ROWS + min(len(words), index + reach + 1)
            ]
            without = rows[near]
            without[EDGE_ROWS + at - first] = 0
            left = runner.scores(without, kinds[near])[index - first]
            weight = margin - float(left[chosen] - left[rival])
        else:
            continue
        positions.append(Contribution(at - index, _word_at(words, at), weight))

    def alternative(label: int) -> Alternative:
        return Alternative(*model.labels[label], float(probabilities[label]))

    return Explanation(
        word=token.text,
        chosen=alternative(chosen),
        rival=alternative(rival) if rival != chosen else None,
        alternatives=ranked(model.labels, probabilities.tolist(), _SHOWN),
        margin=margin,
        positions=positions,
        features=_sparse_features(model, words, index, chosen, rival),
        rest=margin - sum(part.weight for part in positions),
        exact=not layout.hidden,
        sequence=runner.transitions is not None,
        neighbours=_neighbours(model, token.text),
    )


def _row_number(at: int, length: int) -> int:
    return 0 if at < 0 else 1 if at >= length else EDGE_ROWS + at


def _word_at(words: list[str], at: int) -> str:
    return "<s>" if at < 0 else "</s>" if at >= len(words) else words[at]


def _sparse_features(
    model: Model, words: list[str], index: int, chosen: int, rival: int
) -> list[Contribution]:
    layout, found = model.layout, []
    if "sparse" not in layout.tables or chosen == rival:
        return []
    columns, reach = layout.columns("sparse"), layout.direct_window // 2
    for at in range(max(0, index - reach), min(len(words), index + reach + 1)):
        keys = features.extract([words[at]]).keys[0, columns]
        rows = features.rows_of(model.arrays["sparse.keys"], keys)
        for name, row in zip(features.describe(words[at])[columns], rows.tolist(), strict=True):
            block = model.arrays["sparse.values"][row].reshape(layout.direct_window, -1)
            lead = int(block[at - index + reach, chosen]) - int(block[at - index + reach, rival])
            weight = lead * float(model.arrays["sparse.scales"][row]) * model.sharpness[0]
            if weight:
                found.append(Contribution(at - index, name if row else "a rare word", weight))
    return sorted(found, key=lambda part: -abs(part.weight))


def _neighbours(model: Model, word: str) -> list[tuple[str, float]]:
    key = features.extract([word]).keys[:, features.WORD]
    for table in ("vectors", "word"):
        if table in model.layout.tables and (
            row := features.rows_of(model.arrays[f"{table}.keys"], key)[0]
        ):
            values = model.arrays[f"{table}.values"]  # a row's scale does not change its direction
            own = _directions(values[row : row + 1])[0]
            starts = range(0, len(values), _MOST_CANDIDATES)
            cosines = np.concatenate(
                [_directions(values[i : i + _MOST_CANDIDATES]) @ own for i in starts]
            )
            names = model.words(table)
            nearest = np.argsort(-cosines, kind="stable")[: _SHOWN + 2].tolist()
            return [(names[i], float(cosines[i])) for i in nearest if i not in (0, row)][:_SHOWN]
    return []


def _directions(values: NDArray[np.int8]) -> NDArray[np.float32]:
    floats = values.astype(np.float32)
    units: NDArray[np.float32] = floats / np.linalg.norm(floats, axis=1, keepdims=True).clip(1)
    return units
