"""What a model file holds beside the tags' network, such as its lemmas."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from wordclass.errors import ModelError

if TYPE_CHECKING:
    from numpy.typing import NDArray


def damaged(fault: str) -> ModelError:
    return ModelError(f"the model is damaged ({fault}). Copy or train it again")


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
