"""A corpus as the raw text that it was made from, with its tokens and sentences marked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.formats.surface import (
    SurfaceToken,
    own_text,
    space_before,
    spaced_out,
    stated_text,
    surface_tokens,
)
from wordclass.training.splitting.spacing import guessed

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.core.views import Sentence


class Written(NamedTuple):
    text: str
    starts: NDArray[np.int64]  # [tokens]: token i is text[starts[i]:ends[i]]
    ends: NDArray[np.int64]  # [tokens]
    words: dict[int, tuple[str, ...]]  # of each multiword token
    bounds: NDArray[np.int64]  # [sentences + 1]: sentence j has tokens bounds[j]:bounds[j + 1]
    disagreeing: int  # sentences whose `# text` is not their tokens, and so was passed over


def _ranges(text: str, forms: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where each form is in a text that has the same characters, but perhaps other spaces."""
    ink = (at for at, character in enumerate(text) if not character.isspace())
    for form in forms:
        places = list(islice(ink, len("".join(form.split()))))
        yield places[0], places[-1] + 1


def _as_written(
    spaced: Iterable[Sentence], unspaced: Sequence[Sentence]
) -> Iterator[tuple[Sentence, list[SurfaceToken], str, bool]]:
    """Each with its tokens, its text, and whether its `# text` disagrees."""
    for sentence in spaced:
        text = own_text(sentence, tokens := surface_tokens(sentence))
        yield sentence, tokens, text, stated_text(sentence) not in (None, text)
    for sentence, tokens in zip(unspaced, guessed([*map(surface_tokens, unspaced)]), strict=True):
        yield sentence, tokens, spaced_out(tokens), False


def written(spaced: Iterable[Sentence], unspaced: Sequence[Sentence] = ()) -> Written:
    """The spacing of the `unspaced` is guessed."""
    pieces: list[str] = []
    ranges: list[tuple[int, int]] = []
    words: dict[int, tuple[str, ...]] = {}
    bounds, size, disagreeing = [0], 0, 0
    for sentence, tokens, text, disagrees in _as_written(spaced, unspaced):
        if not text:
            continue
        disagreeing += disagrees
        pieces += [space_before(sentence, tokens) if pieces else "", text]
        size += len(pieces[-2])
        remaining = iter(sentence.words)
        forms: list[str] = []
        for token in tokens:
            own = tuple(islice(remaining, token.words))
            if token.form.strip():
                if len(own) > 1:
                    words[len(ranges) + len(forms)] = own
                forms.append(token.form)
        ranges += [(size + start, size + end) for start, end in _ranges(text, forms)]
        bounds.append(len(ranges))
        size += len(text)
    starts, ends = np.array(ranges, np.int64).reshape(-1, 2).T.copy()
    return Written("".join(pieces), starts, ends, words, np.array(bounds, np.int64), disagreeing)
