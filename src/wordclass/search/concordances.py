"""A row for each match, with its context and its source: in order, sorted or sampled."""

from __future__ import annotations

import heapq
import pickle
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, pairwise
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.core.storage import LineCounter
from wordclass.core.strings import take
from wordclass.core.threads import batches
from wordclass.formats.notes import UNLABELLED
from wordclass.search.grouping import DocumentStarts
from wordclass.search.matcher import Hits, Matcher
from wordclass.search.needs import Needs, Searched, heading_of
from wordclass.search.passages import Part, Passage
from wordclass.splitting.wraps import without_wraps

if TYPE_CHECKING:
    from wordclass.search.lists import Watcher
    from wordclass.search.trie import Numbers

ORDERS = ("left", "match", "right")
_SORTED_AT_ONCE = 20_000_000  # characters, with so many for each row's other parts:
_A_ROW = 300
_READ_AT_ONCE = 30_000  # characters of each sorted run


class Line(NamedTuple):
    file: str
    document: str | None
    sentence: int  # in its document, from 1
    left: str
    match: str
    right: str
    columns: Sequence[str]
    line: int | None
    start: int | None
    end: int | None
    fields: Mapping[str, Any]  # its record's own


class _Found(NamedTuple):
    parts: list[Part]
    edges: Numbers  # [parts + 1], in words
    firsts: Numbers  # [matches]
    rows: list[list[tuple[Any, ...]]]  # by part: its sentence there, and then `left` to `end`


class Concordance:
    """`context` is the words to show at each side of a match."""

    def __init__(self, matcher: Matcher, context: int, columns: Sequence[str]) -> None:
        self._matcher, self._context, self._columns = matcher, context, columns
        self.header = [*Line._fields[:6], *map(heading_of, columns), "line", "start", "end"]
        self.hits = self.words = 0

    def lines(
        self, corpus: Searched, fields: int = 0, watch: Watcher | None = None
    ) -> Iterator[list[Line]]:
        """`fields` is how many of a record's were searched."""
        starts, first = DocumentStarts(), 1
        for found in corpus.through(Needs([self._matcher], self._columns), self._in_passage):
            lines: list[Line] = []
            for part, rows in zip(found.parts, found.rows, strict=True):
                first = 1 if starts(part) else first
                if rows:
                    own = self._fields_of(part, fields)
                    place = part.file or "-", part.document
                    lines += [Line._make([*place, first + at, *row, own]) for at, *row in rows]
                first += part.sentences
            self.hits, self.words = self.hits + len(lines), self.words + int(found.edges[-1])
            if watch:
                watch(*found[:3])
            yield lines

    def _fields_of(self, part: Part, searched: int) -> dict[str, Any]:
        own = {"field": part.field} if searched > 1 else {}
        taken, fields = {*self.header, *own}, part.attributes().items() if searched else ()
        return own | {f"record_{name}" if name in taken else name: one for name, one in fields}

    def _in_passage(self, passage: Passage) -> _Found:
        hits = self._matcher.matches(passage).whole
        numbers = passage.sentences_of(hits.firsts)
        cuts = numbers.searchsorted(passage.edges)
        rows: list[tuple[Any, ...]] = []
        if len(numbers):
            within = (numbers - passage.edges[:-1].repeat(np.diff(cuts))).tolist()
            texts, cells = self._texts(passage, numbers, hits), self._cells(passage, hits)
            rows = [*zip(within, *texts, cells, *_sources(passage, numbers, hits), strict=True)]
        parted = [rows[first:last] for first, last in pairwise(cuts.tolist())]
        return _Found(passage.parts, passage.bounds[passage.edges], hits.firsts, parted)

    def _texts(self, passage: Passage, numbers: Numbers, hits: Hits) -> Iterator[list[str]]:
        """The left, the match and the right."""
        text, starts, ends = passage.written(numbers)
        lefts = np.maximum(hits.firsts - self._context, passage.bounds[numbers])
        rights = np.minimum(hits.lasts + self._context, passage.bounds[numbers + 1])
        cuts = starts[lefts], starts[hits.firsts], ends[hits.lasts - 1], ends[rights - 1]
        for own in pairwise(cut.tolist() for cut in cuts):
            parts = (without_wraps(text[start:end]) for start, end in zip(*own, strict=True))
            yield [" ".join(part.split()) for part in parts]

    def _cells(self, passage: Passage, hits: Hits) -> list[tuple[str, ...]]:
        places, cells = [*zip(hits.firsts.tolist(), hits.lasts.tolist(), strict=True)], []
        for name in self._columns:
            coded = passage.column(name.removesuffix("%c"))
            joined = [" ".join([own or UNLABELLED for own in take(*coded, *at)]) for at in places]
            cells.append([value.lower() for value in joined] if name.endswith("%c") else joined)
        return [*zip(*cells, strict=True)] or [()] * len(places)


def _sources(passage: Passage, numbers: Numbers, hits: Hits) -> list[list[int | None]]:
    """The line, the start and the end."""
    counter, (starts, ends) = LineCounter(), passage.stretch.offsets()
    sentences = map(passage.stretch.sentence, numbers.tolist())
    lines = [*map(counter.line_of, sentences, (hits.firsts - passage.bounds[numbers]).tolist())]
    offsets = starts[hits.firsts].tolist(), ends[hits.lasts - 1].tolist()
    return [lines, *([at if at >= 0 else None for at in own] for own in offsets)]


def _size(line: Line) -> int:
    return len(line.left) + len(line.match) + len(line.right) + _A_ROW


def sampled(groups: Iterable[list[Line]], count: int, seed: int) -> Iterator[list[Line]]:
    """So many lines, drawn at random and left in their order."""
    chance = random.Random(seed)
    drawn = ((chance.random(), *own) for own in enumerate(chain.from_iterable(groups)))
    yield [line for _, line in sorted(own[1:] for own in heapq.nsmallest(count, drawn))]


def _spilled(lines: Iterable[Line], files: ExitStack) -> Iterator[list[Line]]:
    """Writes them all to a temporary file now, and gives them back later."""
    from tempfile import TemporaryFile

    file: IO[bytes] = files.enter_context(TemporaryFile())  # noqa: SIM115
    count = 0
    for some in batches(lines, _READ_AT_ONCE, _size):
        pickle.dump(some, file)
        count += 1
    file.seek(0)
    return (pickle.load(file) for _ in range(count))


def in_order_of(side: str, groups: Iterable[list[Line]]) -> Iterator[list[Line]]:
    """Alphabetically, word by word from the match outwards, and without regard to case."""

    def key(line: Line) -> str:
        text = {"left": line.left, "match": f"{line.match} \0 {line.right}", "right": line.right}
        words = re.findall(r"\w+|\S", text[side].casefold())
        return "\1".join(reversed(words) if side == "left" else words)

    with ExitStack() as files:
        runs = batches(chain.from_iterable(groups), _SORTED_AT_ONCE, _size)
        spilled = [chain.from_iterable(_spilled(sorted(run, key=key), files)) for run in runs]
        yield from batches(heapq.merge(*spilled, key=key), _READ_AT_ONCE, _size)


def under_one_header(groups: Iterable[list[Line]], names: dict[str, None]) -> Iterator[list[Line]]:
    """Holds the lines back until `names` has every record's fields, which CSV must know first."""

    def noted() -> Iterator[Line]:
        for line in chain.from_iterable(groups):
            names.update(dict.fromkeys(line.fields))
            yield line

    with ExitStack() as files:
        held = _spilled(noted(), files)
        yield []
        yield from held
