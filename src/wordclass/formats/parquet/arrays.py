"""Sentences' columns as Arrow's arrays, with no Python object for a word."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from wordclass.core.stretches import Stretch
from wordclass.core.strings import as_array

TYPES = {"confidence": pa.float32(), "start": pa.int64(), "end": pa.int64()}  # the rest are text


def _array(stretch: Stretch, name: str) -> pa.Array:
    if name == "confidence":
        return pa.array(confidences := stretch.confidences(), mask=np.isnan(confidences))
    if name in TYPES:
        return pa.array(offsets := stretch.offsets()[int(name == "end")], mask=offsets < 0)
    if not (coded := stretch.column(name)):
        return pa.nulls(stretch.bounds[-1], pa.string())
    table, numbers = coded.compact()
    try:
        values = pa.array(table, pa.string())
    except UnicodeError:  # which may be in a sentence of the batch that is left out
        return pa.array(coded.values(), pa.string())
    return values.take(as_array(numbers))


def arrays_of(stretches: list[Stretch], names: Iterable[str]) -> dict[str, pa.Array]:
    """Each [words]. What the model or the corpus lacks is null."""
    empty = {name: pa.array([], TYPES.get(name, pa.string())) for name in names}
    return {
        name: pa.concat_arrays([own, *(_array(stretch, name) for stretch in stretches)])
        for name, own in empty.items()
    }
