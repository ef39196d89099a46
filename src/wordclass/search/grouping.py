"""Follows a search's parts, to tell where a document starts and which group it is in."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.errors import InputError
from wordclass.formats.items import as_text
from wordclass.formats.roles import find
from wordclass.search.passages import Part

if TYPE_CHECKING:
    from wordclass.search.trie import Numbers

_ALWAYS = ("file", "folder", "document")
_MOST_NAMED = 60  # fields, in a message


class DocumentStarts:
    _latest: object = None

    def __call__(self, part: Part) -> bool:
        latest, self._latest = self._latest, (part.file, part.document)
        return part.opens or latest != self._latest


class Grouping:
    """`by` names what the groups' documents share. With None, all are in one group."""

    def __init__(self, by: str | None, groups: dict[str, int]) -> None:
        self.name, self._groups, self._starts = by, groups, DocumentStarts()
        self.labels: list[Any] = [None]  # [groups]: a number stays a number
        self._fields: dict[str, None] = {}  # those that there are instead
        self._latest, self._is_found = 0, by is None or by.lower() in _ALWAYS

    def documents(self, parts: Sequence[Part], edges: Numbers) -> tuple[Numbers, Numbers]:
        """The edges and groups of the last document, which may have no words here, and the new."""
        firsts = [at for at, own in enumerate(parts) if self._starts(own)]
        groups = [self._latest, *(self._group(parts[at]) if self.name else 0 for at in firsts)]
        self._latest = groups[-1]
        return edges[[0, *firsts, -1]], np.array(groups)

    def _group(self, part: Part) -> int:
        if (value := self._value(part)) is None or value != value:
            return 0
        if (name := as_text(value).strip()) not in self._groups:
            self._groups[name] = len(self.labels)
            self.labels.append(value if isinstance(value, int | float) else name)
        return self._groups[name]

    def _value(self, part: Part) -> Any:
        assert self.name
        names = [*(attributes := part.attributes())]
        if (place := find(self.name, names)) is not None:
            self._is_found = True
            return attributes[names[place]]
        if len(self._fields) < _MOST_NAMED:
            self._fields |= dict.fromkeys(names)
        match self.name.lower():
            case "file":
                return part.file
            case "folder":
                return str(PurePosixPath(part.file or "").parent)
            case "document":
                return part.file if part.document is None else part.document
        return None

    def check(self) -> None:
        if not self._is_found:
            names = ", ".join(dict.fromkeys([*_ALWAYS, *self._fields]))
            raise InputError(f"no document has a field {self.name!r}. Group by one of: {names}")
