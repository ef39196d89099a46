"""The command that a model's card records."""

import shlex
from collections.abc import Mapping
from typing import Any


def command_line(verb: str, files: list[str], flags: Mapping[str, Any]) -> str:
    """Files go by name alone, so that a model does not tell where they lay."""
    words = ["wordclass", verb, *files]
    for name, value in flags.items():
        if value not in (None, ""):
            listed = value if isinstance(value, list | tuple) else [value]
            if name == "columns" or not any(isinstance(item, str) for item in listed):
                listed = [",".join(map(str, listed)) or "0"]  # only files repeat their flag
            for item in listed:
                words += [f"--{name.replace('_', '-')}", item]
    return shlex.join(words)
