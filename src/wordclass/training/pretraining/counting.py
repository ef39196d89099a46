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
_LONGEST_ENDING = 4
_ENDING_OCCURRENCES = 10  # a word seen this often trusts its contexts and its ending equally
_SHORTER_ENDING_WORDS = 5  # an ending with this many words trusts them and its own end equally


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


def _shares(counts: NDArray[np.uint32]) -> NDArray[np.float32]:
    shares = counts.astype(np.float32)
    shares /= shares.sum(1, keepdims=True)
    return shares


class _Profiles:
    """Each word's contexts. A rare word borrows those of the other words that end as it does."""

    def __init__(self, text: Spool) -> None:
        self._counts, self._occurrences = context_counts(text), text.counts.astype(np.float32)
        self.chunks = [slice(at, at + _AT_ONCE) for at in range(0, len(text.words), _AT_ONCE)]
        self._endings = [self._ending(text.words, 1 + n) for n in range(_LONGEST_ENDING)]
        self._usual = _shares(self._counts[-_AT_ONCE:]).mean(0)  # of a rare word

    def _ending(
        self, words: list[str], length: int
    ) -> tuple[NDArray[np.intp], NDArray[np.float32], NDArray[np.float32]]:
        """Each word's ending, how many other words have it, and each ending's summed shares."""
        _, endings, sizes = np.unique([word[-length:] for word in words], False, True, True)
        others = sizes[endings] - 1
        _, endings = np.unique(np.where(others, endings, -1), False, True)  # lone ones share a row
        sums = np.zeros((endings.max() + 1, self._counts.shape[1]), np.float32)
        for own in self.chunks:
            np.add.at(sums, endings[own], _shares(self._counts[own]))
        return endings, others.astype(np.float32), sums

    def __getitem__(self, own: slice) -> NDArray[np.float32]:
        """[words, contexts]: square roots of shares, between which distance is Hellinger's."""
        shares, guess = _shares(self._counts[own]), self._usual
        for endings, others, sums in self._endings:
            theirs = (sums[endings[own]] - shares).clip(0) * (others[own, None] > 0)
            guess = theirs + _SHORTER_ENDING_WORDS * guess
            guess /= others[own, None] + _SHORTER_ENDING_WORDS
        seen = self._occurrences[own, None]
        mixed = (seen * shares + _ENDING_OCCURRENCES * guess) / (seen + _ENDING_OCCURRENCES)
        roots: NDArray[np.float32] = np.sqrt(mixed, dtype=np.float32)
        return roots


def vectors_by_counting(text: Spool, size: int) -> NDArray[np.float32]:
    profiles = _Profiles(text)
    fitted = profiles[:_FITTED_WORDS]
    fitted -= (mean := fitted.mean(0))
    variances, directions = np.linalg.eigh(fitted.T @ fitted / len(fitted))
    # Halfway to equal variances, so that the first few directions do not drown the rest.
    directions = (directions / (np.abs(variances) + 1e-6) ** 0.25)[:, : -size - 1 : -1]
    vectors = np.zeros((len(text.words), size), np.float32)
    for own in profiles.chunks:
        vectors[own, : directions.shape[1]] = (profiles[own] - mean) @ directions
    return vectors
