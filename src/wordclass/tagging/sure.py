"""Sure words: those that always get one label, without the network.

Such a word's kind is negative, and holds its answer: ~(doubt << LABEL_BITS | label), where the
doubt is 1 - confidence in 16 bits. native/network_types.h says the same.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.models.file import Model
from wordclass.models.parts import Part, damaged

if TYPE_CHECKING:
    from numpy.typing import NDArray

SURE_PART = "sure"
LABEL_BITS = 14
_ONE = 2**16


def part_of(words: list[str], labels: NDArray[Any], doubts: NDArray[Any]) -> Part:
    arrays = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "labels": labels.astype(np.uint16),
        "doubts": np.ceil(doubts * _ONE).clip(1, _ONE - 1).astype(np.uint16),
    }
    return Part({}, arrays)


def kinds_of(model: Model) -> dict[str, int]:
    """The kind of each of the model's sure words."""
    if not (part := model.part(SURE_PART)):
        return {}
    words = part.array("words", np.uint8, None).tobytes().decode(errors="replace").split("\n")
    labels, doubts = (part.array(name, np.uint16, len(words)) for name in ("labels", "doubts"))
    if labels.max() >= len(model.labels) or "transitions" in model.arrays:
        raise damaged("its sure words do not fit it")
    kinds = ~(doubts.astype(np.int32) << LABEL_BITS | labels)
    return dict(zip(words, kinds.tolist(), strict=True))


def answers(kinds: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
    """The labels and the confidences of sure words."""
    doubts = (~kinds >> LABEL_BITS).astype(np.float32)
    return ~kinds & (2**LABEL_BITS - 1), np.float32(1) - doubts * np.float32(1 / _ONE)
