"""The network over the sentence, for features and spans: the twin of native/network_features.h.

A pair's row has five blocks: its own term, then a value and a gate for each direction. A state
runs each way through the sentence. At each word, each of its units keeps the gate's share of what
it held, and takes the rest from the value. So a unit can carry a subject's number past any adverbs.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.core.strings import Buffer

if TYPE_CHECKING:
    from numpy.typing import NDArray

BLOCKS = 5
ONE = 256  # 1.0 in a row; a gate is clipped to 0 and this
LARGEST_ENTRY = 4095  # of a row, so that the C loop needs only 16 bits
LARGEST_WEIGHT, LARGEST_BIAS, MOST_UNITS = 511, 2**29, 256  # so that scores fit 32 bits
LARGEST_SCORE, NEVER = 1e15, np.float32(-1e30)  # of a bias or a link; of an invalid link


def _hidden(
    rows: NDArray[np.int16], units: int, pairs: Buffer, bounds: Buffer
) -> NDArray[np.int16]:
    """[words, units]"""
    blocks, bounds = rows.reshape(len(rows), BLOCKS, units), np.asarray(bounds)
    hidden: NDArray[np.int16] = blocks[pairs, 0]
    longest_first = np.argsort(-np.diff(bounds), kind="stable")
    lengths = np.diff(bounds)[longest_first]
    for block, firsts, step in ((1, bounds[:-1], 1), (3, bounds[1:] - 1, -1)):
        state = np.zeros((len(lengths), units), np.int32)
        for distance in range(lengths.max(initial=0)):
            at = firsts[longest_first[lengths > distance]] + step * distance
            state = state[: len(at)]
            hidden[at] += state
            value, gate = blocks[pairs[at], block], blocks[pairs[at], block + 1].clip(0, ONE)
            state = value + (state - value) * gate // ONE
    return hidden.clip(0)


@native.twin
def analyse(
    rows: NDArray[np.int16],  # [pairs, BLOCKS * units]
    groups: NDArray[np.uint32],  # [pairs]: group g may have choices[offsets[g]:offsets[g + 1]]
    offsets: NDArray[np.uint32],  # [groups + 1]
    choices: NDArray[np.uint16],  # numbers of analyses
    weights: NDArray[np.int16],  # [analyses, units]
    bias: NDArray[np.int32],  # [analyses]
    numbers: Buffer,  # uint32 [words]: each word's pair
    bounds: Buffer,  # int64 [sentences + 1]
) -> bytes:
    """Each word's uint16 analysis."""
    pairs = np.frombuffer(numbers, np.uint32)
    hidden = _hidden(rows, weights.shape[1], pairs, bounds)
    own = groups[pairs]
    analyses = choices[offsets[own]]
    for group in np.unique(own[np.diff(offsets)[own] > 1]).tolist():
        at, allowed = np.flatnonzero(own == group), choices[offsets[group] : offsets[group + 1]]
        scores = hidden[at] @ weights[allowed].T.astype(np.float64)  # exact
        analyses[at] = allowed[(scores + bias[allowed]).argmax(1)]
    return analyses.tobytes()


@native.twin
def best_path(
    rows: NDArray[np.int16],
    weights: NDArray[np.int16],  # [states, units]
    bias: NDArray[np.float32],  # [states]
    links: NDArray[np.float32],  # [states + 2, states]: from each, from the start, and to the end
    numbers: Buffer,
    bounds: Buffer,
) -> bytes:
    """Each word's uint16 state, by Viterbi's algorithm."""
    hidden = _hidden(rows, weights.shape[1], np.frombuffer(numbers, np.uint32), bounds)
    best = (hidden @ weights.T.astype(np.float64)).astype(np.float32) + bias  # [words, states]
    path = np.zeros(len(best), np.uint16)
    for first, last in pairwise(np.asarray(bounds).tolist()):
        for at in range(first, last):
            best[at] += links[-2] if at == first else (best[at - 1, :, None] + links[:-2]).max(0)
        for at in reversed(range(first, last)):
            path[at] = (
                best[at] + (links[-1] if at + 1 == last else links[:-2, path[at + 1]])
            ).argmax()
    return path.tobytes()
