"""Keyness and association. docs/search.md has the formulas and their sources."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Measures = dict[str, NDArray[np.float64]]

KEYNESS = ("log_likelihood", "log_ratio")
ASSOCIATION = ("log_dice", "mi", "t", "log_likelihood")


def log_likelihood(*cells: Any) -> NDArray[np.float64]:
    """G² of the tables [[a, b], [c, d]]. A cell that is empty, or under zero, adds nothing."""
    table = np.array(np.broadcast_arrays(*cells), np.float64).clip(0).reshape(2, 2, -1)
    expected = table.sum(0, keepdims=True) * table.sum(1, keepdims=True) / table.sum((0, 1)).clip(1)
    ratios = np.divide(table, expected, out=np.ones_like(table), where=table > 0)
    found: NDArray[np.float64] = 2 * (table * np.log(ratios)).sum((0, 1)).clip(0)
    return found


def keyness(counts: NDArray[Any], others: NDArray[Any], words: int, other_words: int) -> Measures:
    rate, other = np.maximum(counts, 0.5) / words, np.maximum(others, 0.5) / other_words
    return {
        "log_likelihood": log_likelihood(counts, others, words - counts, other_words - others),
        "log_ratio": np.log2(rate / other),
    }


def association(
    pairs: NDArray[Any], nodes: int, frequencies: NDArray[Any], words: int, window: int
) -> Measures:
    """No count is zero."""
    near = window * nodes  # the places where a collocate would count
    expected = near * (frequencies / words)
    rest = words - near - frequencies + pairs
    return {
        "log_dice": 14 + np.log2(2 * pairs / (nodes + frequencies)),
        "mi": np.log2(pairs / expected),
        "t": (pairs - expected) / np.sqrt(pairs),
        "log_likelihood": log_likelihood(pairs, near - pairs, frequencies - pairs, rest),
    }
