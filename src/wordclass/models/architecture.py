"""A model's shape: the one description that training, the model file and the engine all follow."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from wordclass.errors import InputError
from wordclass.models import scheme

ACTIVATIONS = ("step", "sigmoid", "tanh", "hardtanh", "relu", "cube")  # as in network_types.h
MOST_LABELS = 16_384
MOST_UNITS = 16_384  # into or out of any layer, so that 32-bit sums cannot overflow


def setting(
    default: Any, about: str, *, low: float = 0, high: float = 4096, choices: tuple[str, ...] = ()
) -> Any:
    """A field that knows its help text and its legal values."""
    return field(
        default=default, metadata={"about": about, "low": low, "high": high, "choices": choices}
    )


def _checked(name: str, value: Any, default: Any, rules: Any) -> Any:
    if isinstance(default, str):
        if isinstance(value, str) and value.lower() in rules["choices"]:
            return value.lower()
        raise InputError(f"{name} must be one of {', '.join(rules['choices'])}, not {value!r}")
    if isinstance(default, tuple):
        sizes = value if isinstance(value, list | tuple) else [value]
        if len(sizes) > 16:
            raise InputError(f"{name} can have at most 16 sizes, not {len(sizes)}")
        if list(sizes) == [0]:
            return ()
        return tuple(
            _checked(f"each size in {name}", size, 1, rules | {"low": 1}) for size in sizes
        )
    whole = isinstance(default, int)
    if (
        isinstance(value, bool)
        or not isinstance(value, int if whole else int | float)
        or not rules["low"] <= value <= rules["high"]
    ):
        kind = "a whole number" if whole else "a number"
        raise InputError(
            f"{name} must be {kind} from {rules['low']} to {rules['high']}, not {value!r}"
        )
    return type(default)(value)


@dataclass(frozen=True, kw_only=True)
class Architecture:
    sparse: str = setting(
        "none",
        "one-hot features that go straight into the scores",
        choices=("none", "word", "properties"),
    )
    sparse_window: int = setting(
        1, "the words whose sparse features count, beside hidden layers", low=1, high=31
    )
    word_size: int = setting(0, "the size of the word embedding; 0 for none")
    case_size: int = setting(0, "the size of the capitalisation embedding")
    suffix_size: int = setting(0, "the size of the two-letter suffix embedding")
    property_size: int = setting(0, "the size of the bag of affix and shape embeddings")
    character_size: int = setting(0, "the size of the character embeddings; 0 for no character CNN")
    character_widths: tuple[int, ...] = setting(
        (2, 3, 4), "the widths of the character filters", high=9
    )
    character_filters: int = setting(48, "the number of character filters of each width", low=1)
    highway: int = setting(0, "the number of highway layers on the word's encoding", high=8)
    encoder: tuple[int, ...] = setting(
        (), "the sizes of ReLU layers on the word's encoding; 0 for none"
    )
    window: int = setting(5, "the words that the network sees at once; odd", low=1, high=31)
    hidden: tuple[int, ...] = setting((), "the sizes of the hidden layers; 0 for none")
    activation: str = setting("relu", "the hidden layers' non-linearity", choices=ACTIVATIONS)
    second_stage: tuple[int, ...] = setting(
        (), "the sizes of layers that only uncertain words go through"
    )
    second_window: int = setting(
        7, "the hidden vectors that the second stage sees; odd", low=1, high=31
    )
    second_stride: int = setting(1, "the distance in words between those vectors", low=1, high=8)
    threshold: float = setting(
        0.9, "the confidence under which a word is uncertain; 1 for every word", high=1
    )

    def __post_init__(self) -> None:
        for about in fields(self):
            value = _checked(
                about.name, getattr(self, about.name), about.default, dict(about.metadata)
            )
            object.__setattr__(self, about.name, value)
        for name in ("window", "sparse_window", "second_window"):
            if getattr(self, name) % 2 == 0:
                raise InputError(f"{name} must be odd, so that the word stands in its middle")
        embedded = bool(self._embeddings(0))
        if not embedded and self.sparse == "none":
            raise InputError("the model would see nothing of a word: set word_size or sparse")
        if not embedded and (self.hidden or self.encoder or self.highway):
            raise InputError(
                "hidden, encoder and highway layers read embeddings, and this model has only "
                "sparse features: set word_size or property_size too"
            )
        if self.second_stage and not self.hidden:
            raise InputError("second_stage reads the hidden layer, and there is none: set hidden")
        if self.character_size and not self.character_widths:
            raise InputError("a character CNN needs character_widths")

    def _embeddings(self, vector_size: int) -> dict[str, int]:
        sizes = {
            "word": self.word_size,
            "vectors": vector_size,
            "case": self.case_size,
            "suffix": self.suffix_size,
            "properties": self.property_size,
            "characters": self.character_size,
        }
        return {name: size for name, size in sizes.items() if size}


class Layout:
    """The tables and layers of an architecture, once the corpus has fixed its open sizes.

    A word's row has `window` blocks of `hidden` sums, then `direct_window` blocks of label scores.
    Block k is what the word adds when it stands at place k of a window.
    """

    def __init__(self, architecture: Architecture, label_count: int, vector_size: int) -> None:
        if not 0 < label_count <= MOST_LABELS:
            raise InputError(f"a model has 1 to {MOST_LABELS:,} labels, not {label_count:,}")
        self.architecture = a = architecture
        self.label_count = label_count
        self.window = a.window
        self.hidden = a.hidden[0] if a.hidden else 0
        self.direct_window = a.window
        if a.hidden:
            self.direct_window = 0 if a.sparse == "none" else min(a.sparse_window, a.window)
        self.direct_start = self.window * self.hidden
        self.row_size = self.direct_start + self.direct_window * label_count
        self.reach = a.window // 2  # no word further away affects a word's scores
        if a.second_stage:
            self.reach += a.second_window // 2 * a.second_stride

        self.embeddings = a._embeddings(vector_size)  # concatenated in this order
        self.tables = dict(self.embeddings)  # name: the size of a row
        if a.sparse != "none":
            self.tables["sparse"] = self.direct_window * label_count

        self.layers: dict[str, tuple[int, int]] = {}  # name: (inputs, outputs)
        size = sum(self.embeddings.values())
        if a.character_size:
            filters = a.character_filters * len(a.character_widths)
            self.layers["convolution"] = (max(a.character_widths) * a.character_size, filters)
            size += filters - a.character_size
        # A highway layer's outputs are its transform, then its gate.
        self.layers |= {f"highway{i}": (size, 2 * size) for i in range(a.highway)}
        self.encoder = self._chain("encoder", size, *a.encoder)
        if self.embeddings:
            self.layers["projection"] = ((size, *a.encoder)[-1], self.direct_start or self.row_size)
        self.first = self._chain("first", *a.hidden, label_count)
        second = (a.second_window * self.hidden, *a.second_stage, label_count)
        self.second = self._chain("second", *second) if a.second_stage else []
        for name, (inputs, _) in self.layers.items():
            if inputs > MOST_UNITS:
                raise InputError(f"the layer {name} would have over {MOST_UNITS:,} inputs")

    def _chain(self, prefix: str, *sizes: int) -> list[str]:
        links = {f"{prefix}{i}": (sizes[i], sizes[i + 1]) for i in range(len(sizes) - 1)}
        self.layers |= links
        return list(links)

    def is_rectified(self, layer: str) -> bool:
        """Whether a layer reads units that are mostly zero."""
        if layer in self.first + self.second:
            return self.architecture.activation in ("relu", "step")
        return layer in [*self.encoder, "projection"][1:]

    def columns(self, table: str) -> slice:
        """The keys that a table is looked up by: of `scheme.NAMES`, and then of any dictionary."""
        one = {"case": scheme.CASE, "suffix": scheme.SUFFIX + 1}
        one |= {"word": scheme.WORD, "vectors": scheme.WORD}
        if self.architecture.sparse == "word":
            one["sparse"] = scheme.FORM
        if table in one:
            return slice(one[table], one[table] + 1)
        return slice(scheme.WORD if table == "sparse" else scheme.CASE, None)
