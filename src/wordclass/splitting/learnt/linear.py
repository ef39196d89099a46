"""A linear classifier of places in a row of units, which are characters or tokens.

A template names up to four facts near a place, such as the kinds of the units on either side.
Their hash picks a weight, and the place's score is the sum of its templates' weights. All of it is
integer arithmetic, so every machine splits alike.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from wordclass import native
from wordclass.splitting.learnt.stored import require

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.strings import Buffer
    from wordclass.models.parts import Part

GOLDEN = np.uint32(0x9E3779B1)
TERMS = 4  # in a template; one that is not used has the fact -1
MARGIN = 2  # empty units around each chunk or sentence, so that no template sees into the next
_BLOCK = 2048  # places hashed at once, which bounds the scratch memory


def mixed(hashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    product: NDArray[np.uint32] = hashes * GOLDEN
    return product ^ (product >> np.uint32(15))


def below(hashes: NDArray[np.uint32], count: int) -> NDArray[np.uint32]:
    """The hashes as numbers below `count`, a power of two."""
    return (hashes * GOLDEN) >> np.uint32(33 - count.bit_length())


def _slots(
    facts: Buffer, places: Buffer, steps: Buffer, factors: Buffer, count: int
) -> NDArray[np.uint32]:
    slots = np.empty((len(places), len(steps)), np.uint32)
    seeds = np.arange(0, steps.size, TERMS, dtype=np.uint32)
    for at in range(0, len(places), _BLOCK):
        terms = facts.take(places[at : at + _BLOCK, None, None] + steps) * factors
        hashes = sum(terms.transpose(2, 0, 1), seeds)
        slots[at : at + _BLOCK] = below(mixed(hashes), count)
    return slots


@native.twin
def sum_weights(
    facts: Buffer, places: Buffer, steps: Buffer, factors: Buffer, weights: Buffer
) -> bytes:
    """The int32 score of each place. The twin of native/boundaries.c."""
    blocks = (places[at : at + _BLOCK] for at in range(0, len(places), _BLOCK))
    slots = (_slots(facts, block, steps, factors, len(weights)) for block in blocks)
    return b"".join(weights.take(own).sum(1, np.int32).tobytes() for own in slots)


class Templates:
    def __init__(self, terms: NDArray[np.int8]) -> None:
        """`terms` is [templates, TERMS, 2]: a fact's row, and its offset from the place."""
        rows, self._offsets = terms.astype(np.int64).transpose(2, 0, 1)
        self._rows = np.maximum(rows, 0)
        numbers = np.arange(1, rows.size + 1, dtype=np.uint32).reshape(rows.shape)
        self.factors = (mixed(mixed(numbers)) | np.uint32(1)) * (rows >= 0)

    def steps(self, facts: NDArray[np.uint32]) -> NDArray[np.int64]:
        """How far each term is from its place, in the flattened `facts` [facts, units]."""
        return np.ascontiguousarray(self._rows * facts.shape[1] + self._offsets)

    def slots(
        self, facts: NDArray[np.uint32], places: NDArray[np.int64], count: int
    ) -> NDArray[np.uint32]:
        """[places, templates]: which of `count` weights each template picks."""
        return _slots(facts, places, self.steps(facts), self.factors, count)


class Linear:
    def __init__(self, part: Part, facts: int, offsets: range) -> None:
        """Its templates may read `facts` rows, at these `offsets`."""
        terms = part.array("templates", np.int8, None, TERMS, 2)
        near = (offsets[0] <= terms[..., 1]) & (terms[..., 1] <= offsets[-1])
        require(len(terms) < 256 and near.all() and (terms[..., 0] < facts).all(), "templates")
        self._templates, self._weights = Templates(terms), part.array("weights", np.int8, None)
        require(len(self._weights) > 1 and len(self._weights).bit_count() == 1, "weights")

    def scores(self, facts: NDArray[np.uint32], places: NDArray[np.int64]) -> NDArray[np.int32]:
        steps, factors = self._templates.steps(facts), self._templates.factors
        return np.frombuffer(sum_weights(facts, places, steps, factors, self._weights), np.int32)
