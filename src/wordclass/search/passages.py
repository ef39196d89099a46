"""What is written in many sentences, and which columns they have."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass.core.columns import COLUMNS
from wordclass.core.storage import slices_of
from wordclass.core.stretches import Run, Stretch
from wordclass.formats.surface import implied_text

if TYPE_CHECKING:
    from numpy.typing import NDArray

ENOUGH_TO_TELL = 10_000  # words without a column, to conclude that a corpus has none


class Excerpt(NamedTuple):
    """Word i stands at `text[starts[i]:ends[i]]`."""

    text: str
    starts: NDArray[np.int64]  # [words]
    ends: NDArray[np.int64]  # [words]


def written(stretch: Stretch, sentences: NDArray[np.intp]) -> Excerpt:
    """For the words of these sentences at least."""
    if isinstance(stretch, Run) and (spans := stretch.batch.spans):
        return Excerpt(spans.text, spans.starts[stretch.words], spans.ends[stretch.words])
    places = np.zeros((2, stretch.bounds[-1]), np.int64)
    texts, size = [], 0
    for number in dict.fromkeys(sentences.tolist()):
        sentence = stretch.sentence(number)
        text, *own = slices_of(sentence) or implied_text(sentence)
        places[:, stretch.bounds[number] : stretch.bounds[number + 1]] = np.add(own, size)
        texts.append(text)
        size += len(text)
    return Excerpt("".join(texts), *places)


def lacking(
    stretches: Iterator[Stretch], columns: Iterable[str]
) -> tuple[list[str], list[Stretch]]:
    """The columns that the first words all lack, and the stretches that were taken to find out."""
    missing, taken, room = list(columns), [], ENOUGH_TO_TELL
    while missing and room > 0 and (stretch := next(stretches, None)) is not None:
        coded = {name: stretch.column(name) for name in missing}
        missing = [name for name, own in coded.items() if not own or own.missing()[:room].all()]
        taken.append(stretch)
        room -= int(stretch.bounds[-1])
    return missing * (room < ENOUGH_TO_TELL), taken


def columns_in(stretches: list[Stretch]) -> list[str]:
    return [name for name in COLUMNS if name not in lacking(iter(stretches), COLUMNS)[0]]
