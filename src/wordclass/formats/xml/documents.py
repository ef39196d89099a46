"""The documents inside one file: a <teiCorpus>'s <TEI>s, or each <text id> or <doc id>."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wordclass.formats.spelling import unescaped
from wordclass.formats.xml.elements import Element
from wordclass.formats.xml.flows import BREAK
from wordclass.splitting.chunks import NOT_INK


class Opening(NamedTuple):
    """Where a document starts or resumes. The name "" stands for the file itself."""

    at: int
    name: str
    attributes: dict[str, str]  # of its element, and of the documents and the root around it


class Documents:
    """Follows the blocks."""

    def __init__(self, file: str | None) -> None:
        self.latest = ""  # the one that the last section's prose ended in
        self._file, self._count = file, 0
        self._open: list[tuple[Element | None, Opening]] = [(None, Opening(0, "", {}))]
        self._changes = [self._open[0][1]]  # in this section, each at the number of a run
        self._has_begun = False

    def open(self, element: Element, run: int) -> None:
        name, (_, outer) = element.document(), self._open[-1]
        is_root = element.parent and not element.parent.parent
        if name is None and not is_root and element.name not in ("text", "doc"):
            return
        if name is not None:
            self._count += 1
            name = name or (f"{self._file}:{self._count}" if self._file else str(self._count))
        told = {
            k: unescaped(v) for k, v in element.attributes().items() if not k.startswith("xmlns")
        }
        self._open.append((element, Opening(run, name or outer.name, outer.attributes | told)))
        self._changes.append(self._open[-1][1])

    def close(self, element: Element, run: int) -> None:
        if self._open[-1][0] is element:
            self._open.pop()
            self._changes.append(self._open[-1][1]._replace(at=run))

    def starting_in(self, text: str, edges: Sequence[int]) -> list[Opening]:
        """Those of a section, each at its place in the prose."""
        starts = []
        for own, later in pairwise([*self._changes, Opening(-1, "", {})]):
            is_new = own.name != self.latest or not self._has_begun
            if is_new and text[edges[own.at] : edges[later.at]].strip(NOT_INK + BREAK):
                starts.append(own._replace(at=edges[own.at]))
                self.latest, self._has_begun = own.name, True
        self._changes = [self._open[-1][1]._replace(at=0)]
        return starts
