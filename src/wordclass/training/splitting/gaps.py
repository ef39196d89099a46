"""Learns where words end in a row of units, be they characters or tokens."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.splitting.learnt.boundaries import ASK, CUT, FACTS, JOIN, facts_of, pairs_of
from wordclass.splitting.learnt.known_words import KnownWords, hashes_by_length
from wordclass.splitting.learnt.letters import KINDS, Units
from wordclass.training.splitting.regression import learn_linear

if TYPE_CHECKING:
    from numpy.typing import NDArray

_FOLDS = 10
_NOISE = 500  # an answer that a pair of kinds gets less than once in this many is a slip
_FEWEST_SHOWN = 2  # times that the corpus must go against good sense
_ENOUGH_SHOWN = 50  # times that it must, and never otherwise, to need no classifier
_MOST_EXAMPLES = 1_500_000


class GoldGaps(NamedTuple):
    units: Units
    cuts: NDArray[np.bool_]  # [units]: whether a word ends before each
    telling: NDArray[np.bool_]  # [units]: whether that gap is one to learn from


def _verdicts(gold: GoldGaps, good_sense: NDArray[np.uint8]) -> NDArray[np.uint8]:
    pairs, cuts = pairs_of(gold.units)[gold.telling[1:]], gold.cuts[1:][gold.telling[1:]]
    expected = good_sense.ravel()
    against = np.bincount(pairs[cuts != (expected[pairs] == CUT)], minlength=KINDS**2)
    seen = np.bincount(pairs, minlength=KINDS**2)
    verdicts = np.where((against >= _FEWEST_SHOWN) & (against * _NOISE > seen), ASK, expected)
    overruled = (against == seen) & (against >= _ENOUGH_SHOWN)
    verdicts[overruled] = JOIN + CUT - expected[overruled]
    return verdicts.astype(np.uint8)


def _words(gold: GoldGaps) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """The first unit and the hash of each word that is short enough for a KnownWords."""
    edges = gold.cuts.nonzero()[0]
    lengths = np.diff(edges) * (gold.units.keys[edges[:-1]] != 0)
    firsts, hashes = [], []
    for length, by_start in enumerate(hashes_by_length(gold.units.keys), 1):
        firsts.append(edges[:-1][lengths == length])
        hashes.append(by_start[firsts[-1]])
    return np.concatenate(firsts), np.concatenate(hashes)


def _honest_matches(
    keys: NDArray[np.uint32], firsts: NDArray[np.int64], hashes: NDArray[np.uint32]
) -> NDArray[np.uint8]:
    """Each part of the text is matched with the words of the others, so that some are new."""
    empty = (keys == 0).nonzero()[0]
    edges = [0, *empty[len(empty) * np.arange(1, _FOLDS) // _FOLDS], len(keys)]
    return np.hstack(
        [
            KnownWords(np.unique(hashes[(firsts < low) | (firsts >= high)])).matches(keys[low:high])
            for low, high in pairwise(edges)
            if low < high
        ]
    )


def learn_gaps(
    gold: GoldGaps, good_sense: NDArray[np.uint8], templates: str
) -> dict[str, NDArray[Any]]:
    """The arrays of a `Gaps`. `good_sense` [KINDS, KINDS] has JOIN or CUT for each pair."""
    verdicts = _verdicts(gold, good_sense)
    places = ((verdicts[pairs_of(gold.units)] == ASK) & gold.telling[1:]).nonzero()[0] + 1
    places = places[:: 1 + len(places) // _MOST_EXAMPLES]
    firsts, hashes = _words(gold)
    facts = facts_of(gold.units, _honest_matches(gold.units.keys, firsts, hashes))
    return learn_linear(templates, FACTS, facts, places, gold.cuts[places]) | {
        "verdicts": verdicts.reshape(KINDS, KINDS),
        "dictionary": np.unique(hashes),
    }
