"""What the rules say of a chunk, and the cache that lets them say it once."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wordclass.core.strings import Index

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.splitting.chunks import Chunks

# A place counts back from the chunk's end, so "cat," and "horse," have one shape. In order:
# - how the chunk opens and how it closes, as sentences.py names them;
# - the places where its second and later tokens start;
# - those of them that continue a multiword token;
# - the place of a full stop that comes off only at a sentence's end, as in "etc.", or else 0.
Shape = tuple[int, int, tuple[int, ...], tuple[int, ...], int]


class ShapeCache:
    """The shape of every chunk seen, in flat arrays. For one thread at a time.

    A shape has two rows: an even one, and the next for where the chunk ends a sentence.
    """

    def __init__(self, shapes_of: Callable[[list[str]], Iterable[Shape]]) -> None:
        self._shapes_of = shapes_of
        self._index = Index()
        self._chunk_rows = array("i")  # [chunks]
        self._rows: dict[Shape, int] = {}
        self._openings = bytearray()  # [rows]
        self._closings = bytearray()  # [rows]
        self._counts = array("q")  # [rows]: of tokens
        self._limits = array("q")  # [rows]: where the row's tokens end in the next two arrays
        self._token_ends = array("q")  # [tokens of all rows]: places
        self._continues_word = bytearray()  # [tokens of all rows]

    def size(self) -> int:
        """About the bytes that it holds, the Python objects in `_rows` included."""
        chunks = self._index.size() + 4 * len(self._chunk_rows)
        return chunks + 250 * len(self._rows) + 30 * len(self._token_ends)

    def number(
        self, codes: NDArray[np.uint32], chunks: Chunks
    ) -> tuple[NDArray[np.int32], list[str]]:
        """Each chunk's number, and the chunks that were new."""
        numbers, new = self._index.number(codes, chunks.starts, chunks.ends)
        if new:
            known, shapes = self._rows.get, self._shapes_of(new)
            self._chunk_rows.extend([known(shape) or self._add(shape) for shape in shapes])
        return np.frombuffer(numbers, np.int32), new

    def rows(self, numbers: NDArray[np.int32]) -> NDArray[np.intp]:
        return np.frombuffer(self._chunk_rows, np.intc).take(numbers).astype(np.intp)

    def _add(self, shape: Shape) -> int:
        opening, closing, cuts, joins, stop = shape
        row = self._rows.setdefault(shape, len(self._counts))
        if row == len(self._counts):
            self._add_tokens(cuts, joins)
            if stop:
                self._add_tokens(sorted({*cuts, stop}, reverse=True), joins)
            else:  # both rows have the same tokens
                self._counts.append(self._counts[-1])
                self._limits.append(self._limits[-1])
            self._openings.extend((opening, opening))
            self._closings.extend((closing, closing))
        return row

    def _add_tokens(self, places: Sequence[int], joins: tuple[int, ...]) -> None:
        self._token_ends.fromlist([*places, 0])
        self._continues_word.append(False)
        self._continues_word.extend(
            map(joins.__contains__, places) if joins else bytes(len(places))
        )
        self._counts.append(len(places) + 1)
        self._limits.append(len(self._token_ends))

    def edges(self, rows: NDArray[np.intp]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """How each chunk opens, and how it closes."""
        openings = np.frombuffer(self._openings, np.uint8).take(rows)
        return openings, np.frombuffer(self._closings, np.uint8).take(rows)

    def tokens(
        self, rows: NDArray[np.intp], chunks: Chunks
    ) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.bool_], NDArray[np.int64]]:
        """The tokens' starts, ends and continues_word, and the chunks' bounds [chunks + 1]."""
        bounds = np.zeros(len(rows) + 1, np.int64)
        np.frombuffer(self._counts, np.int64).take(rows).cumsum(out=bounds[1:])
        owners = np.zeros(bounds[-1], np.intp)  # [tokens]; faster than np.repeat
        owners[bounds[1:-1]] = 1
        owners = owners.cumsum()
        entries = (np.frombuffer(self._limits, np.int64).take(rows) - bounds[1:]).take(owners)
        entries += np.arange(len(owners))
        ends = chunks.ends.take(owners)
        ends -= np.frombuffer(self._token_ends, np.int64).take(entries)
        starts = np.empty_like(ends)
        starts[1:] = ends[:-1]
        starts[bounds[:-1]] = chunks.starts
        return starts, ends, np.frombuffer(self._continues_word, np.bool_).take(entries), bounds
