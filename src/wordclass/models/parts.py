"""What a model file holds beside the tags' network, such as its lemmas."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def damaged(fault: str) -> ModelError:
    return ModelError(f"the model is damaged ({fault}). Copy or train it again")


def arrays_in(content: NDArray[np.uint8]) -> dict[str, NDArray[Any]]:
    """Those of a file that safetensors has checked, as views of its `content`.

    Its own loader maps the file and copies each array: twice the memory, and thrice the time.
    """
    start = 8 + int.from_bytes(content[:8].tobytes(), "little")
    header = json.loads(content[8:start].tobytes())
    del header["__metadata__"]
    arrays = {}
    for name, about in header.items():
        kind = np.dtype(f"<{about['dtype'][0].lower()}{int(about['dtype'][1:]) // 8}")
        own = content[start:][slice(*about["data_offsets"])].view(kind).reshape(about["shape"])
        arrays[name] = np.require(own, requirements="A")
    return arrays


class Part(NamedTuple):
    """The model file vouches only for its checksum. The code that reads a part checks the rest."""

    description: dict[str, Any]  # as JSON can hold it
    arrays: dict[str, NDArray[Any]]

    def array(self, name: str, dtype: Any, *shape: int | None) -> NDArray[Any]:
        """The array, if it has this type and shape. A size of None stands for any."""
        array = self.arrays.get(name)
        if (
            array is None
            or (array.dtype, array.ndim) != (dtype, len(shape))
            or any(size not in (None, own) for size, own in zip(shape, array.shape, strict=True))
        ):
            raise damaged(f"the array {name} is missing or does not fit")
        return array
