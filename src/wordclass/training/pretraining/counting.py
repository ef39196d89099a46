"""Vectors from counts: which common words stand at which distance from a word, cut down by PCA."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wordclass.training.pretraining.spool import FIRST_WORD, REACH, Spool

# For each offset from a word, how many of the commonest words are told apart there.
_CONTEXTS = {-2: 100, -1: 400, 1: 400, 2: 100}
_BLOCK = 1 << 18  # places of the text
_FITTED_WORDS = 20_000  # the commonest, which choose the directions to keep
_AT_ONCE = 5000


def context_counts(text: Spool) -> NDArray[np.uint32]:
    """[words, contexts]: a block of columns for each offset. Its first is for all rarer words."""
    sizes = [min(size, FIRST_WORD + len(text.words)) for size in _CONTEXTS.values()]
    counts = np.zeros((len(text.words), sum(sizes)), np.uint32)
    for start in range(0, text.places, _BLOCK):
        windows = text.windows(start, _BLOCK)
        cells = (windows[:, REACH] - FIRST_WORD) * counts.shape[1]
        for offset, size in zip(_CONTEXTS, sizes, strict=True):
            near = windows[:, REACH + offset]
            np.add.at(counts.reshape(-1), cells + near * (near < size), np.uint32(1))
            cells += size
    return counts


def _profiles(counts: NDArray[np.uint32]) -> NDArray[np.float32]:
    """The square roots of each word's shares, between which distance is Hellinger's."""
    shares = counts.astype(np.float32)
    shares /= shares.sum(1, keepdims=True)
    return np.sqrt(shares, out=shares)


def vectors_by_counting(text: Spool, size: int) -> NDArray[np.float32]:
    counts = context_counts(text)
    fitted = _profiles(counts[:_FITTED_WORDS])
    fitted -= (mean := fitted.mean(0))
    variances, directions = np.linalg.eigh(fitted.T @ fitted / len(fitted))
    # Halfway to equal variances, so that the first few directions do not drown the rest.
    directions = (directions / (np.abs(variances) + 1e-6) ** 0.25)[:, : -size - 1 : -1]
    vectors = np.zeros((len(counts), size), np.float32)
    for start in range(0, len(counts), _AT_ONCE):
        own = slice(start, start + _AT_ONCE)
        vectors[own, : directions.shape[1]] = (_profiles(counts[own]) - mean) @ directions
    return vectors
