"""The model file: one safetensors file with quantised weights and one key of JSON."""

from __future__ import annotations

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from safetensors import SafetensorError, safe_open

from wordclass.core.columns import LABEL_COLUMNS, REGISTRY, Label
from wordclass.core.spans import LEARNT, TOKENIZERS
from wordclass.errors import FileAccessError, InputError, ModelError
from wordclass.files.access import PathLike, reading
from wordclass.models import scheme
from wordclass.models.architecture import Architecture, Layout
from wordclass.models.parts import Part, arrays_in

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.models.dictionary import Dictionary

FORMAT_VERSION = 3  # each has only added to the one before, so an older file needs no converting
MOST_BYTES = 2**31
LARGEST_WEIGHT = 63  # in a layer; with 7 bits, AVX2 needs a quarter fewer multiplications
# In "seen.tags", beside the number of a label that has the word's only tag:
SEVERAL, UNLABELLED = -1, -2

_KEY = "wordclass"
_APART = "dictionary_is_apart"  # in a file beside it
PART_OF_COLUMN = {name: column.part for name, column in REGISTRY.items() if column.part}
_MOST_DESCRIPTION_BYTES = 2**24
Arrays = dict[str, "NDArray[Any]"]


def _checksum(description: dict[str, Any], arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(description, sort_keys=True).encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.str}{array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def _positive(numbers: Any) -> tuple[float, float]:
    first, second = map(float, numbers)
    if not (1e-30 < first < 1e30 and 1e-30 < second < 1e30):
        raise ValueError("a scale is out of range")
    return first, second


def _label(tags: Any) -> Label:
    upos, xpos, feats = tags
    for tag in tags:
        if tag is not None and not (isinstance(tag, str) and tag and set(tag).isdisjoint("\t\r\n")):
            raise ValueError(f"{tag!r} cannot be a tag")
    return upos, xpos, feats


def quantised(
    matrix: NDArray[np.float32], largest: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Integers from -`largest` to `largest`, and a scale for each row."""
    scales = (np.abs(matrix).max(1) / largest).astype(np.float32)
    return np.rint(matrix / scales.clip(1e-30)[:, None]).astype(np.int8), scales


class Model:
    """A model file's contents, with every shape checked. docs/architecture.md has the format."""

    def __init__(
        self, description: dict[str, Any], arrays: Arrays, path: Path | None = None
    ) -> None:
        self.description = description
        self.arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        self.path = path
        self.labels = tuple(map(_label, description["labels"]))
        self.label_columns = tuple(
            name for i, name in enumerate(LABEL_COLUMNS) if any(label[i] for label in self.labels)
        )
        self.parts: dict[str, dict[str, Any]] = description.get("parts", {})  # their descriptions
        if not all(isinstance(own, dict) for own in self.parts.values()):
            raise ValueError("a part has no description")
        later = (column for column, part in PART_OF_COLUMN.items() if part in self.parts)
        self.columns = tuple(dict.fromkeys([*self.label_columns, *later]))
        self.tokenizer: str = description["tokenizer"]
        self.card: dict[str, Any] = description["card"]
        has_tags = self.label_columns or description.get("only_spans")
        if not (has_tags and isinstance(self.tokenizer, str) and isinstance(self.card, dict)):
            raise ValueError("its tags, tokenizer or card are missing")
        if self.tokenizer not in (*TOKENIZERS, LEARNT):
            raise ValueError(f"no release has its tokenizer, {self.tokenizer[:40]!r}")
        self.steps = _positive(description["steps"])  # a row's unit: in hidden sums, in scores
        if description.get("row_bits", 8) != 8:
            raise ValueError("no release has rows of that many bits")
        self.narrow = "row_bits" in description
        self.row_type = np.int8 if self.narrow else np.int16
        self.sharpness = _positive(description["sharpness"])  # 1 / temperature, for each stage
        # This much doubt whether a word is a verb sends it to the second stage; 0 for never.
        self.verb_doubt = float(description.get("verb_doubt", 0))
        if not 0 <= self.verb_doubt < 0.5:
            raise ValueError("its doubt of verbs is out of range")
        vectors = self.arrays.get("vectors.values")
        self.layout = Layout(
            Architecture(**description["architecture"]),
            len(self.labels),
            0 if vectors is None else vectors.shape[1],
        )
        self._check_arrays()

    @cached_property
    def checksum(self) -> str:
        return _checksum(self.description, self.arrays)

    @cached_property
    def dictionary(self) -> Dictionary | None:
        if not (part := self.part("dictionary")):
            return None
        from wordclass.models.dictionary import Dictionary

        return Dictionary(part)

    def without_dictionary(self) -> Model:
        """For a language's package, where the dictionary is a file of its own."""
        rest = self.with_part("dictionary", None)
        return Model(rest.description | {_APART: True}, rest.arrays)

    def _check_arrays(self) -> None:
        layout, labels = self.layout, len(self.labels)
        seen = len(self.arrays["seen.keys"])
        expected: dict[str, tuple[Any, tuple[int, ...]]] = {
            "edges": (np.float32, (2, layout.row_size)),
            "bias": (np.float32, (layout.hidden or labels,)),
            "punctuation": (np.uint8, (labels,)),
            "seen.keys": (np.uint64, (seen,)),
            "seen.tags": (np.int16, (seen, len(LABEL_COLUMNS))),
        }
        if "transitions" in self.arrays and not layout.second:
            expected["transitions"] = (np.float32, (labels + 2, labels))
        for name, size in layout.tables.items():
            rows = len(self.arrays[f"{name}.keys"])
            expected[f"{name}.keys"] = (np.uint64, (rows,))
            expected[f"{name}.values"] = (np.int8, (rows, size))
            expected[f"{name}.scales"] = (np.float32, (rows,))
            if name in ("word", "vectors"):
                expected[f"{name}.words"] = (np.uint8, (self.arrays[f"{name}.words"].size,))
        for name, (inputs, outputs) in layout.layers.items():
            expected[f"{name}.weights"] = (np.int8, (outputs, inputs))
            expected[f"{name}.scales"] = expected[f"{name}.bias"] = (np.float32, (outputs,))
        for name in expected.keys() | self.arrays.keys():
            array = self.arrays[name]
            if "/" in name and name.partition("/")[0] in self.parts:
                continue
            if (array.dtype, array.shape) != expected.get(name):
                raise ValueError(f"the array {name} does not fit the architecture")
            if array.dtype == np.float32 and not (np.abs(array) < 1e6).all():
                raise ValueError(f"the array {name} has a number out of range")
            if name.endswith(".weights") and max(-int(array.min()), array.max()) > LARGEST_WEIGHT:
                raise ValueError(f"the array {name} has a number out of range")
            if name.endswith(".keys") and (array[0] != 0 or (array[1:] <= array[:-1]).any()):
                raise ValueError(f"the array {name} is out of order")

    def part(self, name: str) -> Part | None:
        if name not in self.parts:
            return None
        start = f"{name}/"
        own = {k.removeprefix(start): v for k, v in self.arrays.items() if k.startswith(start)}
        return Part(self.parts[name], own)

    def with_part(self, name: str, part: Part | None) -> Model:
        """A model that has `part` under that name, or nothing there."""
        return self.with_parts({own: self.part(own) for own in self.parts} | {name: part})

    def with_parts(self, parts: Mapping[str, Part | None]) -> Model:
        """The same network for tags, with these parts and no others."""
        kept = {name: part for name, part in parts.items() if part}
        description = {
            key: value for key, value in self.description.items() if key not in ("parts", _APART)
        }
        description["format"] = FORMAT_VERSION
        arrays = {name: array for name, array in self.arrays.items() if "/" not in name}
        for name, part in kept.items():
            description.setdefault("parts", {})[name] = part.description
            arrays |= {f"{name}/{own}": array for own, array in part.arrays.items()}
        return Model(description, arrays)

    def dequantised(self, name: str) -> NDArray[np.float32]:
        """A table's rows, or a layer's weights [outputs, inputs]."""
        values = self.arrays[f"{name}.values" if name in self.layout.tables else f"{name}.weights"]
        floats: NDArray[np.float32] = values * self.arrays[f"{name}.scales"][:, None]
        return floats

    def words(self, table: str) -> list[str]:
        """The word of each row of "word" or "vectors"; "" for row 0 and for a rare word."""
        words = self.arrays[f"{table}.words"].tobytes().decode(errors="replace").split("\n")
        if len(words) != len(self.arrays[f"{table}.keys"]):
            raise ModelError(f"{self.path}: the model's word list is damaged")
        return words

    def knows(self, word: str) -> bool:
        """Whether it has a vector for the word, or an entry in its dictionary."""
        key = scheme.extract([word]).keys[:, scheme.WORD]
        tables = (self.arrays.get(f"{name}.keys") for name in ("vectors", "word"))
        if any(keys is not None and scheme.rows_of(keys, key)[0] for keys in tables):
            return True
        return bool(self.dictionary and self.dictionary.entries([word])[0])

    def tag_counts(self, words: Sequence[str], column: str) -> NDArray[np.uint8]:
        """0 for each word that the gold training data lacked, 1 if it had one tag, else 2."""
        keys = scheme.extract(words).keys[:, scheme.FORM]
        rows = scheme.rows_of(self.arrays["seen.keys"], keys)
        several = self.arrays["seen.tags"][rows, LABEL_COLUMNS.index(column)] == SEVERAL
        counts: NDArray[np.uint8] = ((rows > 0) * (1 + several)).astype(np.uint8)
        return counts

    def to_bytes(self) -> bytes:
        from safetensors.numpy import save

        newest = self.description | {"format": FORMAT_VERSION}
        described = json.dumps(
            newest | {"checksum": _checksum(newest, self.arrays)}, sort_keys=True
        )
        return save(self.arrays, {_KEY: described})


def _read_description(path: Path, metadata: dict[str, str] | None) -> dict[str, Any]:
    if not metadata or _KEY not in metadata:
        raise ModelError(f"{path} is a safetensors file, but not a wordclass model")
    if len(metadata[_KEY]) > _MOST_DESCRIPTION_BYTES:
        raise ValueError("its description is too long")
    description: dict[str, Any] = json.loads(metadata[_KEY])
    if description["format"] > FORMAT_VERSION or description["features"] > scheme.SCHEME:
        raise ModelError(f"{path} was written by a newer wordclass than this. Upgrade wordclass")
    if description["format"] < 1 or description["features"] != scheme.SCHEME:
        raise ValueError("no release wrote its version")
    return description


def read_model(location: PathLike, *, is_ours: bool = False) -> Model:
    """A model that is installed as our code is, is trusted like it, and spared the checksum."""
    with reading(location) as path:
        if not path.is_file() and path.stat():
            raise FileAccessError(f"{path} is not a file. Give the model file that `train` wrote")
        if (size := path.stat().st_size) > MOST_BYTES:
            raise ModelError(f"{path} has {math.ceil(size / 1e6):,} MB, and a model at most 2 GiB")
        path.open("rb").close()  # safetensors calls an unreadable file a missing one
        try:
            with safe_open(path, "np") as file:
                description = _read_description(path, file.metadata())
            arrays = arrays_in(np.fromfile(path, np.uint8))
            stated = description.pop("checksum")
            model = Model(description, arrays, path.resolve())
        except ModelError:
            raise
        except SafetensorError:
            raise ModelError(
                f"{path} is not a whole wordclass model: it is cut short, or another kind of "
                "file. Copy it again, or give the file that `train` wrote"
            ) from None
        except (
            InputError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            ArithmeticError,
            RecursionError,
        ) as error:
            raise ModelError(f"{path} is damaged ({error}). Copy or train it again") from None
    if not is_ours and stated != model.checksum:
        raise ModelError(f"{path} was altered: its checksum is wrong. Copy or train it again")
    if description.get(_APART):
        from wordclass.models.dictionary import beside, mapped

        model = model.with_part("dictionary", mapped(beside(path)))
        model.path = path.resolve()
    return model
