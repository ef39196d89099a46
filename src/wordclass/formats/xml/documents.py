"""The documents inside one file: a <teiCorpus>'s <TEI>s, or each <text id> or <doc id>."""

from __future__ import annotations

from itertools import pairwise

from wordclass.formats.xml.elements import Element
from wordclass.splitting.chunks import NOT_INK


class Documents:
    """Follows the blocks. The name "" stands for the file, where prose is in no document."""

    def __init__(self, file: str | None) -> None:
        self.latest = ""  # the one that the last section's prose ended in
        self._file, self._count = file, 0
        self._open: list[tuple[Element | None, str]] = [(None, "")]
        self._changes = [(0, "")]  # in this section: the number of a run, and the name from there

    def open(self, element: Element, run: int) -> None:
        if (name := element.document()) is not None:
            self._count += 1
            name = name or (f"{self._file}:{self._count}" if self._file else str(self._count))
            self._open.append((element, name))
            self._changes.append((run, name))

    def close(self, element: Element, run: int) -> None:
        if self._open[-1][0] is element:
            self._open.pop()
            self._changes.append((run, self._open[-1][1]))

    def starting_in(self, text: str, edges: list[int]) -> list[tuple[int, str]]:
        """Each that starts or resumes in a section's prose, after its place there."""
        starts = []
        for (first, name), (beyond, _) in pairwise([*self._changes, (-1, "")]):
            if name != self.latest and text[edges[first] : edges[beyond]].strip(NOT_INK):
                starts.append((edges[first], name))
                self.latest = name
        self._changes = [(0, self._open[-1][1])]
        return starts
