"""The columns that Spark, Hive and pandas keep in the names of folders, such as "year=2020"."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

_NULL = "__HIVE_DEFAULT_PARTITION__"


class Partition(NamedTuple):
    name: str
    kind: str  # Arrow's name for its type
    value: Any


def _typed(texts: set[str]) -> tuple[str, dict[str, Any]]:
    """A type only if it spells every value as it stands, so "007" stays text."""
    kinds: dict[str, Any] = {"int64": int, "double": float, "date32": date.fromisoformat}
    for kind, parse in kinds.items() if texts else ():
        with suppress(ValueError):
            values = {text: parse(text) for text in texts}
            if any(str(value) != text for text, value in values.items()):
                continue
            bits = max(own.bit_length() for own in values.values()) if kind == "int64" else 32
            if bits < 64:
                return "int32" if bits < 32 else kind, values
    return "string", {text: text for text in texts}


def partitions_of(paths: Sequence[Path]) -> list[list[Partition]]:
    """For each path below the inputs' common folder. All get the same columns and types."""
    named = []
    for path in paths:
        pairs = (folder.split("=", 1) for folder in path.parts[:-1] if "=" in folder[1:])
        named.append({unquote(name): unquote(text) for name, text in pairs})
    columns = {
        name: _typed({own.get(name, _NULL) for own in named} - {_NULL})
        for name in dict.fromkeys(name for own in named for name in own)
    }
    return [
        [Partition(n, kind, values.get(own.get(n, _NULL))) for n, (kind, values) in columns.items()]
        for own in named
    ]
