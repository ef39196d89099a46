"""The command and the lineage that a model's card records."""

import shlex
from collections.abc import Mapping
from typing import Any

from wordclass.models.file import Model


def descended_from(earlier: Model) -> dict[str, Any]:
    """An adapted model's card holds the earlier one's, whose credits and licence still apply."""
    return {"adapted_from": {k: v for k, v in earlier.card.items() if k != "history"}}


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
