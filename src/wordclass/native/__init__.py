"""The C extensions, and the choice of engine. Each has a NumPy twin for installs without them."""

import os
from importlib import import_module
from types import ModuleType

from wordclass.errors import InputError

ENGINE_VARIABLE = "WORDCLASS_ENGINE"


def _built(name: str) -> ModuleType | None:
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError:
        return None


def _forced() -> str:
    return os.environ.get(ENGINE_VARIABLE, "").strip().lower()


def extension(name: str) -> ModuleType | None:
    """The named extension, or None where it was not built or the NumPy engine is forced."""
    return None if _forced() == "numpy" else _built(name)


def available_engines() -> list[str]:
    """The engines that this install can run on this processor, fastest first."""
    network = _built("_network")
    return [*(network.engines() if network else ()), "numpy"]


def chosen_engine() -> str:
    engines = available_engines()
    engine = _forced() or engines[0]
    if engine not in engines:
        raise InputError(
            f"{ENGINE_VARIABLE} asks for {engine!r}, but this machine runs: {', '.join(engines)}"
        )
    return engine
