"""The names that a user's lexicon lists. They win over the model's, and the longest wins."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from unicodedata import east_asian_width

import numpy as np

from wordclass.core.batch import Batch
from wordclass.core.bio import OUTSIDE, Range, labels_for
from wordclass.core.columns import Coded
from wordclass.core.strings import as_seen
from wordclass.splitting.wraps import without_wraps


def _plain(text: str) -> str:
    return " ".join(as_seen(without_wraps(text)).replace("\u2019", "'").split())


def _may_touch(left: str, right: str) -> bool:
    """Whether two words may have been written without a space, as those of "Jean-Luc" are."""
    edges = left[-1:] + right[:1]
    return not edges.isalnum() or "W" in map(east_asian_width, edges)


class Gazetteer:
    def __init__(self, names: dict[str, str]) -> None:
        self._kinds = {_plain(name): kind for name, kind in names.items()}
        self._sorted = sorted(self._kinds)

    def _begins(self, text: str) -> bool:
        at = bisect_left(self._sorted, text)
        return bool(text) and at < len(self._sorted) and self._sorted[at].startswith(text)

    def _from(self, batch: Batch, first: int, limit: int) -> Iterator[Range]:
        """The names that start at a word, and end by `limit`."""
        spans, words, texts = batch.spans, batch.values("word"), [""]
        for at in range(first, limit):
            if spans:
                texts = [_plain(spans.text[spans.starts[first] : spans.ends[at]])]
            else:
                word = _plain(words[at])
                joined = [own + word for own in texts if not own or _may_touch(own, word)]
                texts = [f"{own} {word}" for own in texts if own] + joined
            if not (texts := [*filter(self._begins, texts)]):
                return
            yield from ((first, at + 1, self._kinds[own]) for own in texts if own in self._kinds)

    def over(self, predicted: Coded | None, batch: Batch) -> Coded:
        """A predicted name that overlaps a listed one goes whole."""
        count, bounds = batch.bounds[-1], np.asarray(batch.bounds)
        may_start = batch.words.mapped(lambda word: self._begins(_plain(word))).among({True})  # type: ignore[arg-type]
        if batch.spans and batch.spans.respelt is not None:
            may_start |= batch.spans.respelt
        firsts = np.flatnonzero(may_start)
        limits = bounds[bounds.searchsorted(firsts, "right")]
        pairs = zip(firsts.tolist(), limits.tolist(), strict=True)
        found = [own for first, limit in pairs for own in self._from(batch, first, limit)]
        if not found:
            return predicted or Coded((OUTSIDE,), bytes(2 * count))
        labels = predicted.values() if predicted else [OUTSIDE] * count
        is_taken = bytearray(count)
        for first, last, kind in sorted(found, key=lambda own: own[0] - own[1]):
            if any(is_taken[first:last]):
                continue
            start, end = first, last
            while labels[start][0] == "I":
                start -= 1
            while end < count and labels[end][0] == "I":
                end += 1
            labels[start:end] = labels_for([(first - start, last - start, kind)], end - start)
            is_taken[first:last] = b"\1" * (last - first)
        return Coded.of(labels).compact()
