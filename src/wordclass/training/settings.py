"""Every setting of training, and the presets that name a choice of them."""

from __future__ import annotations

import difflib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from wordclass.core.spans import LEARNT, TOKENIZERS
from wordclass.errors import Error, InputError
from wordclass.files.access import PathLike, reading
from wordclass.models.architecture import Architecture, setting
from wordclass.models.file import Model

LOSSES = ("cross-entropy", "hinge", "squared-hinge", "sentence")
OPTIMIZERS = ("adamw", "muon", "sgd")
SPLITTERS = (LEARNT, *TOKENIZERS)
INIT_KEEPS = "init keeps the model's own shape and vectors: leave out preset and vectors"
_LARGEST_FILE = 1 << 20


@dataclass(frozen=True, kw_only=True)
class Settings(Architecture):
    loss: str = setting("cross-entropy", "the loss; sentence also brings Viterbi", choices=LOSSES)
    optimizer: str = setting("adamw", "how gradients become steps", choices=OPTIMIZERS)
    learning_rate: float = setting(0.0, "the largest step size; 0 to suit the optimizer", high=100)
    penalty: float = setting(0.0, "λ in the penalty λ/2 ‖θ‖²", high=100)
    smoothing: float = setting(
        0.0, "the share of cross-entropy's target that all labels split", high=0.9
    )
    epochs: int = setting(0, "the passes over the corpus; 0 to suit its size", high=100_000)
    batch_size: int = setting(0, "the words in a minibatch; 0 to suit the corpus", high=1_000_000)
    dropout: float = setting(0.3, "the share of units that each step leaves out", high=0.95)
    feature_dropout: float = setting(0.1, "the share of word properties left out", high=0.95)
    word_dropout: float = setting(
        1.0, "α: a word seen n times acts as unseen α/(α + n) of the time"
    )
    min_count: int = setting(1, "the occurrences that earn a word or feature its own row", low=1)
    case_noise: float = setting(0.0, "the share of sentences shown in another letter case", high=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.smoothing and self.loss != "cross-entropy":
            raise InputError("smoothing is for the cross-entropy loss: set it to 0")
        if self.loss == "sentence" and self.second_stage:
            raise InputError(
                "a second stage revises single words, and the sentence loss decodes whole "
                "sentences: set second_stage to 0, or choose another loss"
            )

    def architecture(self) -> dict[str, Any]:
        return {about.name: getattr(self, about.name) for about in fields(Architecture)}


_SPARSE = {"sparse": "properties", "learning_rate": 0.004}
_COLLOBERT = {"word_size": 50, "case_size": 5, "hidden": 300, "activation": "hardtanh"}
PRESETS: dict[str, dict[str, Any]] = {
    "word-linear": {"sparse": "word", "window": 1, "learning_rate": 0.03},
    "feature-linear": _SPARSE | {"window": 1},
    "window-linear": _SPARSE,
    "sequence-linear": _SPARSE | {"loss": "sentence"},
    "bilinear": {"word_size": 50, "loss": "hinge", "dropout": 0.1},
    "log-bilinear": {"word_size": 50, "case_size": 5, "dropout": 0.1},
    "collobert": _COLLOBERT,
    "senna": _COLLOBERT | {"suffix_size": 5, "loss": "sentence"},
    "deep": _COLLOBERT | {"suffix_size": 5, "hidden": (300, 128)},
    "char-highway": {
        "word_size": 50,
        "character_size": 16,
        "character_filters": 32,
        "highway": 1,
        "hidden": 192,
    },
    "default": {
        "sparse": "properties",
        "sparse_window": 3,
        "word_size": 48,
        "property_size": 64,
        "encoder": 128,
        "hidden": 192,
        "dropout": 0.45,
        "smoothing": 0.1,
    },
}
# What `distill` trains. Its corpus is large enough to need little regularisation.
STUDENT: dict[str, Any] = {
    "word_size": 48,
    "property_size": 64,
    "encoder": (256, 128),
    "hidden": 128,
    "second_stage": (256, 128),
    "threshold": 0.85,
    "dropout": 0.05,
    "feature_dropout": 0.03,
    "min_count": 2,
    "case_noise": 0.15,
}
VECTOR_WORDS = 90_000  # how many words a student has vectors for

_NAMES = [about.name for about in fields(Settings)]
# Settings that do nothing unless one of the settings that they refine is on.
_REFINES = {
    "activation": "hidden",
    "character_widths": "character_size",
    "character_filters": "character_size",
    "second_window": "second_stage",
    "second_stride": "second_stage",
    "threshold": "second_stage",
}


def _unknown(kind: str, name: str, known: list[str]) -> InputError:
    close = difflib.get_close_matches(name, known, 1)
    hint = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(known)}"
    return InputError(f"there is no {kind} {name!r}. {hint}")


def preset_named(name: str) -> dict[str, Any]:
    if (spelt := str(name).strip().lower().replace("_", "-")) not in PRESETS:
        raise _unknown("preset", str(name), list(PRESETS))
    return PRESETS[spelt]


def read_config(config: PathLike) -> dict[str, Any]:
    """The settings in a TOML file, and its `preset` if it names one."""
    with reading(config) as path, path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise InputError(f"{config} has over 1 MB, too much for a file of settings")
    try:
        found = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'{config}: {error}. Settings are UTF-8 TOML, such as hidden = [300] and loss = "hinge"'
        ) from None
    if len(found) == 1 and isinstance(section := next(iter(found.values())), dict):
        found = section  # under a heading such as [train]
    return {name.strip().lower().replace("-", "_"): value for name, value in found.items()}


def configured(
    config: PathLike | None, given: Mapping[str, Any], settle: Callable[[dict[str, Any]], Settings]
) -> tuple[Settings, dict[str, Any]]:
    """What `settle` makes of a file's settings with those `given` over them, and all of those.

    An error names the file, unless it would be the same without it.
    """
    given = {name: value for name, value in given.items() if value is not None}
    changes = ({} if config is None else read_config(config)) | given
    try:
        return settle(dict(changes)), changes
    except Error as error:
        try:
            settle(given)
        except Error as own:
            if str(own) == str(error):
                raise own from None
        raise type(error)(f"{config}: {error}") from None


def from_preset(changes: dict[str, Any]) -> Settings:
    return resolve(preset_named(changes.pop("preset", "default")), changes)


def for_adapting(model: Model, base: Mapping[str, Any], changes: dict[str, Any]) -> Settings:
    """`base` with a user's changes, in the shape of `model`."""
    if changes.pop("preset", "default") != "default":
        raise InputError(INIT_KEEPS)
    own = Settings(**model.description["architecture"]).architecture()
    loss = "sentence" if "transitions" in model.arrays else "cross-entropy"
    settings = resolve({**base, **own, "loss": loss}, changes)
    for name, value in settings.architecture().items():
        if value != own[name] and name != "threshold":
            raise InputError(f"init keeps the model's own shape, so {name} cannot be changed")
    return settings


def resolve(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    """`base`, with a user's changes."""
    changes = {name: value for name, value in changes.items() if value is not None}
    for name in changes.keys() - _NAMES:
        raise _unknown("setting", name, _NAMES)
    if (shape := {**base, **changes}).get("second_stage") and "optimizer" not in shape:
        changes["optimizer"] = "muon"  # AdamW would kill that stage's units
    if str(changes.get("optimizer", "adamw")).lower() != "adamw":
        base = {**base, "learning_rate": 0}  # a preset's rate is for AdamW
    if str(changes.get("loss", "cross-entropy")).lower() != "cross-entropy":
        base = {**base, "smoothing": 0}
    settings = Settings(**{**base, **changes})
    for name in changes.keys() & _REFINES.keys():
        if not getattr(settings, _REFINES[name]):
            raise InputError(f"{name} does nothing in this model: set {_REFINES[name]} too")
    if "sparse_window" in changes and not (
        settings.hidden and settings.sparse != "none" and settings.sparse_window <= settings.window
    ):
        raise InputError(
            "sparse_window needs both sparse features and hidden layers, and cannot exceed window"
        )
    return settings
