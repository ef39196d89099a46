"""The student's word vectors: what the teacher's embedding layer and the text say of each word."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate, chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from wordclass.training.distillation.teacher import Teacher

_MOST_WORDS = 90_000
_MOST_COUNTED = 2_000_000  # distinct spellings held at once
_SIZE = 78
_FITTED_WORDS = 30_000  # the commonest, which choose the directions to keep
_AT_ONCE = 5000
_LONGEST_WORD = 30


def _count(sentences: Iterable[list[str]]) -> Counter[str]:
    """A first word's capital says nothing about it, and neither does a headline's."""
    counts: Counter[str] = Counter()
    for words in sentences:
        if 3 * sum(map(str.islower, words)) >= len(words):
            counts.update(words[1:])
        if len(counts) > _MOST_COUNTED:
            counts = Counter(dict(counts.most_common(_MOST_COUNTED // 2)))
    return counts


def _embedded(teacher: Teacher, words: list[str]) -> Tensor:
    """[words, 2 × width]: the mean of each word's pieces, in lower case and capitalised."""
    table = teacher.encoder.get_input_embeddings().weight.detach().cpu().float()
    halves = []
    for spelt in (words, [word.capitalize() for word in words]):
        pieces = teacher.pieces(spelt)
        starts = torch.tensor([0, *accumulate(map(len, pieces[:-1]))])
        flat = torch.tensor(list(chain.from_iterable(pieces)))
        halves.append(torch.nn.functional.embedding_bag(flat, table, starts, mode="mean"))
    return torch.cat(halves, 1)


def word_vectors(
    teacher: Teacher, sentences: Iterable[list[str]]
) -> tuple[list[str], NDArray[np.float32]]:
    """The commonest words of `sentences`, and their vectors.

    The last two numbers say how often the word has a capital, and how common it is. The first is
    what tells a name from a noun in text that is all in one case.
    """
    totals: Counter[str] = Counter({".": 1})
    capitalised: Counter[str] = Counter()
    for word, count in _count(sentences).items():
        if len(word) <= _LONGEST_WORD and (count > 1 or word.isalpha()):
            totals[word.lower()] += count
            capitalised[word.lower()] += count * word[0].isupper()
    words = [word for word, _ in totals.most_common(_MOST_WORDS)]
    fitted = _embedded(teacher, words[:_FITTED_WORDS])
    mean, spread = fitted.mean(0), fitted.std(0, correction=0) + 1e-6
    fitted = (fitted - mean) / spread
    directions = torch.linalg.eigh(fitted.T @ fitted).eigenvectors[:, -_SIZE:].flip(1)
    parts = (_embedded(teacher, words[i : i + _AT_ONCE]) for i in range(0, len(words), _AT_ONCE))
    vectors = torch.cat([(part - mean) / spread @ directions for part in parts])
    # Halfway to equal variances, so that the first few directions do not use up the 8 bits.
    vectors /= vectors.std(0, correction=0).sqrt() + 1e-6
    vectors /= vectors.square().mean().sqrt() + 1e-6
    counts, capitals = (np.array([own[word] for word in words]) for own in (totals, capitalised))
    habits = [0.6 * np.log((capitals + 0.3) / (counts - capitals + 0.3)), 0.4 * np.log(counts) - 1]
    return words, np.column_stack([vectors.numpy(), *habits]).astype(np.float32)
