"""The counts behind every list: of items, of the documents that have them, and of their spread.

An item is what some words have in some columns, within a group of documents.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wordclass.core.strings import as_array
from wordclass.formats.notes import UNLABELLED
from wordclass.search.matcher import Hits
from wordclass.search.passages import Passage
from wordclass.search.trie import ROOT, Trie, grown

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.search.trie import Numbers

IN_MEMORY = 1 << 22  # bytes of a temporary file
# How often one document has one item. `group` and `words` are the document's.
_SHARE = np.dtype([("item", np.int32), ("group", np.int32), ("count", int), ("words", int)])
_SHARES_AT_ONCE = 200_000


class Spelt(NamedTuple):
    """Hits, with all that counting them needs of their passage."""

    table: list[str]  # each has the columns of one word, with tabs between them
    numbers: Numbers  # [words]: in the table, for the words of the hits
    hits: Hits


def spelt(passage: Passage, columns: Sequence[str], hits: Hits) -> Spelt:
    """With no columns, all hits are the same item."""
    if not columns or not len(hits.firsts):
        return Spelt([], hits.firsts[:0], Hits(hits.firsts, hits.firsts))
    opened, closed = (np.bincount(own, minlength=passage.size + 1) for own in hits)
    words = np.flatnonzero((opened - closed).cumsum())
    table: list[str] = [""]
    numbers = np.zeros(passage.size, np.int64)
    for name in columns:
        values, own = passage.column(name.removesuffix("%c"))
        pairs = numbers[words] * len(values) + as_array(own)[words]
        distinct, numbers[words] = np.unique(pairs, return_inverse=True)
        before, latest = (part.tolist() for part in np.divmod(distinct, len(values)))
        cells = [values[at] or UNLABELLED for at in latest]
        if not "".join(cells).isprintable():
            cells = [re.sub(r"\s+", " ", cell) for cell in cells]
        cells = [*map(str.lower, cells)] if name.endswith("%c") else cells
        table = (
            [*map("{}\t{}".format, map(table.__getitem__, before), cells)] if table[0] else cells
        )
    return Spelt(table, numbers, hits)


def _naturally(name: str) -> tuple[bool, float, list[Any], str]:
    """So that 9 comes before 10, and -5 before both."""
    is_number = re.fullmatch(r"-?\d+(\.\d+)?", name)
    parts = enumerate(re.split(r"(\d{1,18})", name))
    words = [int(own) if at % 2 else own.casefold() for at, own in parts]
    return not is_number, float(name) if is_number else 0, words, name


def _ranks(keys: list[Any]) -> Numbers:
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


class Items:
    """Numbers them. Each is a node of a trie, whose first value is its group."""

    def __init__(self, columns: int) -> None:
        self._columns, self._trie = columns, Trie()
        self._values: dict[str, int] = {}
        self.groups: dict[str, int] = {"": 0}  # "" is for documents that have no group

    def __len__(self) -> int:
        return len(self._trie)

    def of(self, found: Spelt, groups: Numbers | None = None) -> Numbers:
        """[hits]"""
        table, numbers, (firsts, lasts) = found
        known = self._values
        values = np.array([known.setdefault(own, len(known)) for own in table], np.int64)
        parents = self.of_groups()[np.zeros_like(firsts) if groups is None else groups]
        return self._trie.nodes(parents, values[numbers], firsts, lasts)

    def of_groups(self) -> Numbers:
        """[groups]: the item that has no words."""
        return self._trie.children(np.full(len(self.groups), ROOT), np.arange(len(self.groups)))

    def close(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Each item's place in alphabetical order, and that of its group. None can be added now."""
        heads = self.of_groups()
        self._trie.close()
        self._table = np.array([*self._values], object)
        places = self._trie.places(_ranks([*map(_naturally, self.groups)]), _ranks([*self._values]))
        return places, np.sort(places[heads]).searchsorted(places, "right").astype(np.int32)

    def spellings(self, items: Numbers) -> tuple[Numbers, list[Sequence[str]]]:
        """Their groups, and their text in each column."""
        values, bounds = self._trie.sequences(items)
        words = self._table[np.delete(values, bounds[:-1])].tolist()
        edges = [*pairwise((bounds - np.arange(len(bounds))).tolist())]
        split = (word.split("\t") for word in words)
        cells = [words] if self._columns == 1 else zip(*split, strict=True)
        return values[bounds[:-1]], [[" ".join(own[a:b]) for a, b in edges] for own in cells]


class Tally:
    """Counts a corpus's items, a document at a time.

    A document's share of an item is known only at the end, so its counts wait in a file.
    """

    def __init__(self, items: Items) -> None:
        self._items = items
        self._shares = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115 (`totals` closes it)
        self.words = np.zeros(1, np.int64)  # [groups]
        self._open = np.zeros(1, np.uint32)  # [items]: in the document that may go on
        self._in_open: list[NDArray[np.int32]] = []
        self._open_group = self._open_words = 0

    def add(self, found: Spelt, edges: Numbers, groups: Numbers) -> None:
        """`edges` [documents + 1] is in words. The first of the documents is the open one."""
        owners = edges[:-1].searchsorted(found.hits.firsts, "right") - 1  # [hits]
        items, sizes, last = self._items.of(found, groups[owners]), np.diff(edges), len(groups) - 1
        self.words = grown(self.words, len(self._items.groups))
        np.add.at(self.words, groups, sizes)
        self._go_on(items[owners == 0], sizes[0])
        if last:
            self._close_document()
            is_inner = (owners > 0) & (owners < last)
            pairs, counts = np.unique((owners << 32 | items)[is_inner], return_counts=True)
            self._keep(pairs & 2**32 - 1, groups[pairs >> 32], counts, sizes[pairs >> 32])
            self._open_group = groups[last]
            self._go_on(items[owners == last], sizes[last])

    def _go_on(self, items: Numbers, words: int) -> None:
        items, counts = np.unique(items, return_counts=True)
        self._open = grown(self._open, len(self._items))
        if len(new := items[self._open[items] == 0]):
            self._in_open.append(new.astype(np.int32))
        self._open[items] += counts.astype(np.uint32)
        self._open_words += words

    def _close_document(self) -> None:
        for items in self._in_open:
            self._keep(items, self._open_group, self._open[items], self._open_words)
            self._open[items] = 0
        self._in_open, self._open_words = [], 0

    def _keep(self, *columns: Any) -> None:
        shares = np.empty(len(columns[0]), _SHARE)
        for name, own in zip(_SHARE.names or (), columns, strict=True):
            shares[name] = own
        self._shares.write(shares.tobytes())

    def _kept(self) -> Iterator[NDArray[Any]]:
        self._shares.seek(0)
        while block := self._shares.read(_SHARES_AT_ONCE * _SHARE.itemsize):
            yield np.frombuffer(block, _SHARE)

    def totals(self) -> tuple[Numbers, NDArray[np.int32], NDArray[np.float64]]:
        """Each [items]: its count, its documents, and Gries's deviation of proportions."""
        self._close_document()
        del self._open
        counts, documents = np.zeros(size := len(self._items), np.int64), np.zeros(size, np.int32)
        # Half the sum of the differences is also one less the sum of the smaller shares.
        deviations = np.ones(len(counts))
        with self._shares:
            for shares in self._kept():
                np.add.at(counts, shares["item"], shares["count"])
                np.add.at(documents, shares["item"], np.int32(1))
            for shares in self._kept():
                of_hits = shares["count"] / counts[shares["item"]]
                of_words = shares["words"] / self.words[shares["group"]]
                np.subtract.at(deviations, shares["item"], np.minimum(of_hits, of_words))
        deviations[counts == 0] = 0
        return counts, documents, deviations.clip(0, out=deviations)
