"""Puts a model's parts together on one engine, and runs tokens through them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from wordclass.core.strings import Buffer, Strings, unwrapped
from wordclass.core.vocabulary import BYTES, WORDS_SHARE, RowCache, Vocabulary, aligned_rows
from wordclass.models.file import Model
from wordclass.tagging import decoding, reference, sure
from wordclass.tagging.encoder import Encoder
from wordclass.tagging.priors import Priors, verb_margin, verb_sides
from wordclass.tagging.reference import EDGE_ROWS

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from wordclass.tagging.reference import Rows

_SHORTEST_PIECE = 256  # tokens


class WordRows(RowCache):
    """Word n has the row EDGE_ROWS + n."""

    def __init__(
        self, encoder: Encoder, priors: Priors, edges: Rows, capacity: int, strings: Strings
    ) -> None:
        self._encoder, self._priors, self._edges = encoder, priors, edges
        super().__init__(strings, capacity)

    def allocate(self, count: int) -> None:
        self.rows = aligned_rows(EDGE_ROWS + count, self._edges.shape[1], self._edges.dtype)
        self.rows[:EDGE_ROWS] = self._edges
        self.kinds = np.zeros(EDGE_ROWS + count, np.int32)  # for each row, its row of priors

    def fill(self, first: int, words: list[str], labels: bytes) -> None:
        own = slice(EDGE_ROWS + first, EDGE_ROWS + first + len(words))
        self._encoder.fill(words, self.rows[own], kinds := self.kinds[own])
        self._priors.mark_listed(words, kinds)
        self._priors.mark_sure(words, kinds)


class Runner:
    def __init__(
        self,
        model: Model,
        engine: str,
        lexicon: Mapping[str, tuple[str, ...]],
        cache_bytes: float = BYTES * WORDS_SHARE,
    ) -> None:
        self.model, self.engine = model, engine
        self._priors = Priors(model, lexicon)
        self.transitions = None
        if "transitions" in model.arrays:
            scores = model.arrays["transitions"] * np.float32(model.sharpness[0])
            self.transitions = decoding.Transitions.of(scores)
        self.encoder: Encoder = _part(engine, "Encoder", Encoder)(
            model, partial(self._layer, engine)
        )
        self._network = self._build_network(engine)
        self._edges = np.empty(model.arrays["edges"].shape, model.row_type)
        self.encoder.store(model.arrays["edges"].copy(), self._edges)
        capacity = int(cache_bytes) // (self._edges[0].nbytes + 4)
        self._cache = partial(WordRows, self.encoder, self._priors, self._edges, capacity)
        self._most_tokens = max(capacity - 2 * model.layout.reach, _SHORTEST_PIECE)

    def _layer(self, engine: str, name: str, activation: str | None) -> Any:
        layout = self.model.layout
        cubed = layout.architecture.activation == "cube" and name in layout.first + layout.second
        weights, scales, bias = (
            self.model.arrays[f"{name}.{part}"] for part in ("weights", "scales", "bias")
        )
        settings = weights, scales, bias, activation, 2 if cubed else 1
        if engine == "numpy":
            return reference.Layer(*settings)
        from wordclass.tagging import compiled

        return compiled.CompiledLayer(engine, *settings, rectified=layout.is_rectified(name))

    def _build_network(self, engine: str) -> Any:
        model, layout, a = self.model, self.model.layout, self.model.layout.architecture
        shape = reference.Dimensions(
            layout.label_count,
            layout.window,
            layout.hidden,
            layout.direct_window,
            a.second_window,
            a.second_stride,
            *model.steps,
            *model.sharpness,
            threshold=a.threshold if a.threshold < 1 else 2,
            verb_threshold=1 - model.verb_doubt if model.verb_doubt else 0,
            verb_margin=verb_margin(model.verb_doubt) / model.sharpness[0],
        )
        first, second = (
            [
                self._layer(engine, name, None if name == names[-1] else a.activation)
                for name in names
            ]
            for names in (layout.first, layout.second)
        )
        bias = model.arrays["bias"][: layout.hidden]
        network = _part(engine, "Network", reference.Network)
        masks = self._priors.scores, verb_sides(model.labels)
        return network(shape, a.activation, bias, first, second, *masks, self.transitions)

    def tag(self, vocabulary: Vocabulary, ids: Buffer, bounds: Buffer) -> tuple[bytes, bytes]:
        """Each word's uint16 label and float32 confidence."""
        if len(ids) <= self._most_tokens:
            return self._tag_at_once(vocabulary, ids, bounds)
        labels, confidences = zip(*self._tag_in_pieces(vocabulary, ids, bounds), strict=True)
        return b"".join(labels), b"".join(confidences)

    def _tag_in_pieces(
        self, vocabulary: Vocabulary, ids: Buffer, bounds: Buffer
    ) -> Iterator[tuple[bytes, bytes]]:
        """Pieces that fit the cache. They overlap by as far as a word sees, so no tag changes."""
        edges, first = np.frombuffer(bounds, np.int64), 0
        reach = 0 if self.transitions else self.model.layout.reach
        while first < len(ids):
            last = min(first + self._most_tokens, len(ids))
            if self.transitions:  # Viterbi needs whole sentences
                last = int(edges[edges.searchsorted(last)])
            low, high = max(first - reach, 0), min(last + reach, len(ids))
            inner = edges[edges.searchsorted(low, "right") : edges.searchsorted(high)]
            own = np.concatenate([[low], inner, [high]], dtype=np.int64) - low
            labels, confidences = self._tag_at_once(vocabulary, ids[low:high], own)
            start, end = first - low, last - low
            yield labels[2 * start : 2 * end], confidences[4 * start : 4 * end]
            first = last

    def _tag_at_once(
        self, vocabulary: Vocabulary, ids: Buffer, bounds: Buffer
    ) -> tuple[bytes, bytes]:
        cache = vocabulary[self._cache]
        numbers = cache.rows_of(ids)
        if len(cache.numbering) > cache.capacity:  # it grew for one long sentence
            del vocabulary[self._cache]
        tagged: tuple[bytes, bytes] = self._network.tag(cache.rows, cache.kinds, numbers, bounds)
        return tagged

    @cached_property
    def _reference(self) -> reference.Network:
        network: reference.Network = self._build_network("numpy")
        return network

    def rows(self, words: list[str]) -> tuple[Rows, NDArray[np.int32]]:
        """Rows and kinds of one's own, for the two edges and each of `words`. None is sure."""
        rows = np.empty((EDGE_ROWS + len(words), self.model.layout.row_size), self.model.row_type)
        kinds = np.zeros(len(rows), np.int32)
        rows[:EDGE_ROWS] = self._edges
        self.encoder.fill(words := unwrapped(words), rows[EDGE_ROWS:], kinds[EDGE_ROWS:])
        self._priors.mark_listed(words, kinds[EDGE_ROWS:])
        return rows, kinds

    def scores(self, rows: Rows, kinds: NDArray[np.int32]) -> NDArray[np.float32]:
        """Scores [words, labels] for the sentence whose `rows` these are."""
        count = len(rows) - EDGE_ROWS
        return self._reference.scores(
            rows, kinds, np.arange(count, dtype=np.int32), np.array([0, count], np.int64)
        )

    def probabilities(self, words: list[str]) -> NDArray[np.float32]:
        """One sentence's [words, labels]. The network shares out a sure word's doubt."""
        probabilities = decoding.marginals(self.scores(*self.rows(words)), self.transitions)
        for word, own in zip(words, probabilities, strict=True):
            if self.is_sure(word):
                (label,), (confidence,) = sure.answers(np.array([self._priors.sure[word]]))
                own[label] = 0
                own *= (1 - confidence) / max(own.sum(), 1e-30)
                own[label] = confidence
        return probabilities

    def is_sure(self, word: str) -> bool:
        return word in self._priors.sure


def _part(engine: str, name: str, in_numpy: Any) -> Any:
    """`Encoder` or `Network`, on the given engine."""
    if engine == "numpy":
        return in_numpy
    from wordclass.tagging import compiled

    return partial(getattr(compiled, f"Compiled{name}"), engine)
