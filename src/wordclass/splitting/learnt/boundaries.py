"""Decides at which gaps between units a word ends. The units are characters, or else tokens.

The kinds on a gap's two sides settle most gaps. Only where the corpus shows both answers for a
pair of kinds is the classifier asked, and where it shows nothing, good sense stands.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass.splitting.learnt.known_words import KnownWords
from wordclass.splitting.learnt.letters import KINDS, LETTERS, Kind, Units
from wordclass.splitting.learnt.linear import MARGIN, Linear, mixed
from wordclass.splitting.learnt.stored import require

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.parts import Part

JOIN, CUT, ASK = range(3)
# What a template can read of a unit. A run is a longest stretch of letters, or of one other kind.
FACTS = ("key", "kind", "run", "place", "begins", "ends", "inside", "words")

_FAMILIES = np.arange(KINDS, dtype=np.uint8)
_FAMILIES[LETTERS] = Kind.LOWER


def pairs_of(units: Units) -> NDArray[np.uint16]:
    """[units - 1]: the place of each gap in a table by its two kinds. Gap i is after unit i."""
    return units.kinds[:-1] * np.uint16(KINDS) + units.kinds[1:]


def facts_of(units: Units, matches: NDArray[np.uint8]) -> NDArray[np.uint32]:
    """[FACTS, units]. `matches` is what a KnownWords finds in them."""
    keys, kinds = units
    facts = np.empty((len(FACTS), len(keys)), np.uint32)
    families = _FAMILIES.take(kinds)
    edges = np.ones(len(keys) + 1, np.bool_)
    np.not_equal(families[1:], families[:-1], out=edges[1:-1])
    bounds = edges.nonzero()[0]
    firsts, sizes = bounds[:-1], np.diff(bounds)
    runs = np.repeat(np.arange(len(firsts)), sizes)  # [units]
    before = (np.arange(len(keys)) - firsts.take(runs)).astype(np.uint32)
    left = sizes.astype(np.uint32).take(runs) - before
    facts[0], facts[1] = keys, kinds
    facts[2] = np.add.reduceat(mixed(mixed(keys) + before), firsts, dtype=np.uint32).take(runs)
    facts[3] = np.minimum(before, 5) << 3 | np.minimum(left, 6)
    facts[4:7] = matches
    facts[7, 1:] = facts[4, 1:] << 16 | facts[5, :-1] << 8 | facts[6, 1:]  # of the gap before it
    facts[7, (keys == 0).nonzero()[0]] = 0
    return facts


class Gaps:
    def __init__(self, part: Part) -> None:
        verdicts = part.array("verdicts", np.uint8, KINDS, KINDS)
        outer = np.append(verdicts[Kind.EMPTY], verdicts[:, Kind.EMPTY])
        require(verdicts.max() <= ASK and (outer == CUT).all(), "verdicts")
        self._verdicts = verdicts.ravel()
        self._linear = Linear(part, len(FACTS), range(-MARGIN - 1, MARGIN + 1))
        self._dictionary = KnownWords(part.array("dictionary", np.uint32, None))

    def cuts(self, units: Units) -> NDArray[np.bool_]:
        """[units]: whether a word ends before each."""
        cuts = np.ones(len(units.keys), np.uint8)
        self._verdicts.take(pairs_of(units), out=cuts[1:], mode="clip")
        if len(asked := (cuts == ASK).nonzero()[0]):
            facts = facts_of(units, self._dictionary.matches(units.keys))
            cuts[asked] = self._linear.scores(facts, asked) >= 0
        return cuts.view(np.bool_)
