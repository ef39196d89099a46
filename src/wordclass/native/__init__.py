"""The C extension, and the choice of engine. Each of its stages has a plain twin in Python."""

import os
from importlib import import_module
from typing import Any, TypeVar

from wordclass.errors import InputError

ENGINE_VARIABLE = "WORDCLASS_ENGINE"
T = TypeVar("T")


def _forced() -> str:
    return os.environ.get(ENGINE_VARIABLE, "").strip().lower()


try:
    built: Any = import_module(f"{__name__}._core")
except ModuleNotFoundError:
    built = None
core: Any = None if _forced() == "numpy" else built
REFERENCES: dict[str, Any] = {}  # the twins in Python, which tests compare with C


def twin(reference: T) -> T:
    """The extension's function or class of the same name takes its place, where that was built."""
    name = reference.__name__  # type: ignore[attr-defined]
    REFERENCES[name] = reference
    return getattr(core, name) if core else reference


def available_engines() -> list[str]:
    """The engines that this install can run on this processor, fastest first."""
    return [*(built.engines() if built else ()), "numpy"]


def chosen_engine() -> str:
    engines = available_engines()
    engine = _forced() or engines[0]
    if engine not in engines:
        raise InputError(
            f"{ENGINE_VARIABLE} asks for {engine!r}, but this machine runs: {', '.join(engines)}"
        )
    return engine
