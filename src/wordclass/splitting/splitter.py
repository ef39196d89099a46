"""From chunks to tokens and sentences: the definition of native/split.c, and its way in."""

from __future__ import annotations

from array import array
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wordclass import native
from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.core.spans import Spans
from wordclass.core.strings import Strings
from wordclass.splitting import chunks as chunking
from wordclass.splitting import sentences
from wordclass.splitting.chunks import KINDS, Chunks, find_chunks
from wordclass.splitting.ends.contexts import ABBREVIATES, ENDS, ChunkedText, Outlines, walk

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.ends.judge import SentenceEnds
    from wordclass.splitting.rules import Rules, Shape

    Edges = NDArray[np.int64]  # [2, chunks]: their starts and their ends


class Breaks(NamedTuple):
    """How many line breaks end a sentence, and how many a paragraph."""

    sentence_breaks: int
    paragraph_breaks: int
    by_lines: bool = False  # nothing else ends a sentence


def _unwrapped(chunks: list[str]) -> list[str]:
    """A line may wrap inside a kept phrase, which the rules then read with a space."""
    return [chunk.replace("\n", " ") for chunk in chunks]


class Splitter:
    """For one thread at a time."""

    def __init__(self, rules: Rules, ends: SentenceEnds, strings: Strings) -> None:
        self._rules, self._ends, self._strings = rules, ends, strings
        self._outlines = Outlines()
        self._shapes: dict[str, Shape] = {}

    def chunks(self, text: str, layout: Breaks) -> Chunks:
        phrases = text.replace("\n", " ") if layout.sentence_breaks > 1 else text
        return find_chunks(text, self._rules.phrases.find(phrases), self._rules.cuts(text))

    def read(self, text: str, layout: Breaks) -> ChunkedText:
        chunks = self.chunks(text, layout)
        if not layout.by_lines:
            run_ons = self._ends.run_ons(_unwrapped(chunks.spelt(text)), self._rules)
            chunks = chunks.cut([int(chunks.starts[at]) + own for at, own in run_ons.items()])
        spelt = _unwrapped(chunks.spelt(text))
        distinct = {chunk: number for number, chunk in enumerate(dict.fromkeys(spelt))}
        if new := [chunk for chunk in distinct if chunk not in self._shapes]:
            self._shapes.update(zip(new, self._rules.shapes(new), strict=True))
        records = np.frombuffer(self._ends.records([*distinct], self._outlines), np.uint32)
        certain = chunks.line_breaks >= layout.sentence_breaks
        certain[0] = certain[-1] = True
        return ChunkedText(
            text,
            chunks,
            certain,
            [self._shapes[chunk] for chunk in spelt],
            records.reshape(-1, 3)[[distinct[chunk] for chunk in spelt]],
            self._outlines,
        )

    def split(self, text: str, layout: Breaks, resumes: bool, edges: bool) -> tuple[Batch, Edges]:
        """The chunks' edges are needed only if `edges` says so."""
        _, chunks, certain, shapes, *_ = reading = self.read(text, layout)
        ends = self._ends
        outcomes = (certain if layout.by_lines else walk(reading, ends.habits, ends.judge)).tolist()
        tokens: list[tuple[int, int, bool]] = []  # start, end, and whether it continues a word
        bounds, opens = [], []
        for at, (start, end, shape) in enumerate(
            zip(chunks.starts.tolist(), chunks.ends.tolist(), shapes, strict=True)
        ):
            if outcomes[at] == ENDS:
                bounds.append(len(tokens))
                is_first = not at and not resumes
                opens.append(is_first or chunks.line_breaks[at] >= layout.paragraph_breaks)
            places = [end - start, *shape.cuts]
            if outcomes[at + 1] == ENDS and shape.stop and places[-1] > 1:
                places.append(1)
            elif outcomes[at + 1] == ABBREVIATES and self._rules.keeps_stops and shape.cuts:
                places = places[:-1] if places[-1] == 1 else places
            tokens += [(end - a, end - b, a in shape.joins) for a, b in pairwise([*places, 0])]
        starts, limits, continues = np.array(tokens, np.int64).reshape(-1, 3).T.copy()
        ids = self._strings.add([text[start:end] for start, end, _ in tokens])
        firsts = np.array([*bounds, len(tokens)], np.int64)
        spans = Spans(text, starts, limits, continues > 0, firsts, np.array(opens, np.bool_))
        return Batch.of_text(Coded(self._strings, ids), spans), np.stack(chunks[:2])


@lru_cache(1 << 12)
def _packed(shape: Shape) -> bytes:
    """As split.c reads it, with no run-on."""
    cuts = (place << 1 | (place in shape.joins) for place in shape.cuts)
    return array("I", [shape.opening, shape.closing, shape.stop, 0, *cuts]).tobytes()


class CompiledSplitter(Splitter):
    """C looks each chunk up, and hands the new ones to Python's rules in one list."""

    def __init__(self, rules: Rules, ends: SentenceEnds, strings: Strings) -> None:
        super().__init__(rules, ends, strings)
        limits = chunking.LONGEST_CHUNK, sentences.MOST_CHUNKS, sentences.MOST_CHARACTERS
        arrays = *ends.habits[1:], *ends.verdicts, *ends.classifier
        self._core = native.core.Splitter(strings, KINDS, arrays, rules.keeps_stops, *limits)
        self._by_pattern: dict[bytes | None, bytes] = {}

    def _describe(self, chunks: list[str]) -> tuple[list[bytes], bytes, array[int]]:
        """Most new chunks are like an earlier one: "horse," like "table,"."""
        rules, known = self._rules, self._by_pattern
        chunks = _unwrapped(chunks) if rules.phrases.strings else chunks
        patterns = rules.patterns(chunks)
        packed = [known.get(pattern, b"") for pattern in patterns]
        if not all(packed):
            new = [at for at, own in enumerate(packed) if not own]
            firsts = {patterns[at] or at: chunks[at] for at in new}
            shapes = dict(zip(firsts, map(_packed, rules.shapes([*firsts.values()])), strict=True))
            for at in new:
                packed[at] = known[patterns[at]] = shapes[patterns[at] or at]
            known.pop(None, None)
        for at, cut in self._ends.run_ons(chunks, rules).items():
            packed[at] = packed[at][:12] + array("I", [cut]).tobytes() + packed[at][16:]
        return packed, self._ends.records(chunks, self._outlines), self._outlines.traits

    def split(self, text: str, layout: Breaks, resumes: bool, edges: bool) -> tuple[Batch, Edges]:
        rules, split, read = self._rules, self._core.split, np.frombuffer
        is_plain = not rules.phrases.strings and not rules.cuts(text)
        found = is_plain and split(text, None, self._describe, layout, resumes, edges)
        count, ids, starts, ends, continues, bounds, opens, chunks = found or split(
            text, self.chunks(text, layout), self._describe, layout, resumes, edges
        )
        spans = Spans(
            text,
            read(starts, _INT64, count),
            read(ends, _INT64, count),
            read(continues, _BOOL, count),
            read(bounds, _INT64),
            read(opens, _BOOL),
        )
        words = Coded(self._strings, memoryview(ids).cast("I")[:count])
        found_edges = read(chunks, _INT64).reshape(2, -1) if edges else _NO_EDGES
        return Batch(array("q", bounds), words, spans), found_edges


_INT64, _BOOL = np.dtype(np.int64), np.dtype(np.bool_)
_NO_EDGES = np.empty((2, 0), np.int64)
