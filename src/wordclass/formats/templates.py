"""How a writer describes many sentences at once: as a list of parts, each with an item for each.

    [Each.of(bounds, [Cells(words...), b"/", Cells(tags...)], b" "), b"\\n"]

is word/TAG with a sentence a line. Bytes stand for themselves.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.strings import Buffer

if TYPE_CHECKING:
    from numpy.typing import NDArray

Spelling = Callable[[Any], bytes]


class Cells(NamedTuple):
    """`spell(table[numbers[i]])`. For a vocabulary's plain words C spares the call: `spell` must
    leave as it is a string of letters and digits with any of .-:'_ after the first."""

    table: Any
    numbers: Buffer  # uint16 or uint32
    spell: Spelling
    is_quoted: bool = False  # whether it puts such a string in double quotes
    kind: int = 1


class Numbers(NamedTuple):
    values: NDArray[np.int64]
    are_decimals: bool = False  # in ten-thousandths
    missing: bytes = b""  # stands for a negative one
    unused: None = None
    kind: int = 2


class Slices(NamedTuple):
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    data: bytes  # with 16 to spare at its end
    unused: None = None
    kind: int = 3


class Each(NamedTuple):
    """Item i is the items `firsts[i]:lasts[i]` of `parts`."""

    firsts: NDArray[np.int64]
    lasts: NDArray[np.int64]
    parts: Template
    between: bytes = b""
    kind: int = 4

    @classmethod
    def of(cls, bounds: NDArray[np.int64], parts: Template, between: bytes = b"") -> Each:
        return cls(bounds[:-1], bounds[1:], parts, between)


Slot = bytes | Cells | Numbers | Slices | Each
Template = list[Slot]


def when(holds: NDArray[np.bool_], *parts: Slot) -> Template:
    """The parts, for only some of the items."""
    if not 0 < (count := np.count_nonzero(holds)) < len(holds):
        return [*parts] if count else []
    places = np.arange(len(holds), dtype=np.int64)
    return [Each(places, places + holds, [*parts])]


def either(holds: NDArray[np.bool_], then: bytes, otherwise: bytes) -> Cells:
    return Cells((otherwise, then), holds.astype(np.uint16), bytes)


def _item(part: Slot, i: int) -> bytes:
    if isinstance(part, Cells):
        return part.spell(part.table[part.numbers[i]])
    if isinstance(part, Numbers):
        value = int(part.values[i])
        return part.missing if value < 0 else b"%r" % (value / 1e4 if part.are_decimals else value)
    if isinstance(part, Slices):
        return part.data[part.starts[i] : part.ends[i]]
    if isinstance(part, Each):
        inner = range(part.firsts[i], part.lasts[i])
        return part.between.join(item_of(part.parts, at) for at in inner)
    return part


def item_of(template: Template, i: int) -> bytes:
    return b"".join([_item(part, i) for part in template])


@native.twin
def render(template: Template, first: int, last: int) -> bytes:
    return b"".join(item_of(template, i) for i in range(first, last))
