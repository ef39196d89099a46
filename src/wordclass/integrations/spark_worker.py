"""What a Spark worker runs: Arrow batches in, and the same rows with tagged tokens out."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from wordclass.core.columns import COLUMNS
from wordclass.core.stretches import stretches
from wordclass.core.views import Sentence
from wordclass.formats.parquet.arrays import arrays_of
from wordclass.tagger import Tagger

# Spark counts a batch in rows, which may be whole books, so we cut it again by size.
_PIECE_BYTES = 1_000_000
_PIECE_WORDS = 200_000


def token_type(tagger: Tagger, is_text: bool, columns: Sequence[str] = ()) -> pa.StructType:
    usual = [name for name in tagger.columns if name in COLUMNS] or tagger.columns
    fields = [
        *((name, pa.string()) for name in ("word", *(columns or usual))),
        ("confidence", pa.float32()),
    ]
    return pa.struct(
        fields + [(name, pa.int32()) for name in ("sentence", "start", "end") if is_text]
    )


@lru_cache(maxsize=2)
def _tagger(pickled: bytes) -> Tagger:
    """A worker outlives its tasks, so they share one model and its word cache."""
    tagger: Tagger = pickle.loads(pickled)
    return tagger


def _strings(array: pa.Array) -> list[str]:
    """Those that are not null. Spark lets bytes that are not UTF-8 into a string."""
    encoded = array.drop_null().cast(pa.large_binary()).to_pylist()
    return [string.decode(errors="replace") for string in encoded]


def _structs(sentences: Iterable[Sentence], token: pa.StructType, **given: Any) -> pa.StructArray:
    names = [field.name for field in token if field.name not in given]
    arrays = arrays_of([*stretches(sentences)], names) | given
    own = [arrays[field.name].cast(field.type) for field in token]
    return pa.StructArray.from_arrays(own, fields=list(token))


def _offsets(counts: pa.Array) -> np.ndarray[Any, Any]:
    """[len(counts) + 1]: the sum of the counts before each."""
    return np.append(0, counts.cast(pa.int64()).fill_null(0).to_numpy().cumsum())


def _tag_texts(tagger: Tagger, texts: pa.Array, token: pa.StructType) -> pa.ListArray:
    documents = [own.sentences for own in tagger.tag_texts(_strings(texts))]
    sentences, counts = (
        [*chain.from_iterable(documents)],
        np.fromiter(map(len, documents), np.int64),
    )
    sizes, firsts = np.fromiter(map(len, sentences), np.int64), np.append(0, counts.cumsum())
    numbers = (np.arange(len(sentences)) - firsts[:-1].repeat(counts)).repeat(sizes)
    offsets = np.append(0, sizes.cumsum())[firsts][_offsets(texts.is_valid())]
    tokens = _structs(sentences, token, sentence=pa.array(numbers))
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), tokens, mask=texts.is_null())


def _tag_lists(tagger: Tagger, lists: pa.ListArray, token: pa.StructType) -> pa.ListArray:
    """A null among the words gives a null token, and its neighbours are tagged without it."""
    flat, offsets = lists.flatten(), _offsets(lists.value_lengths())
    words, places = _strings(flat), _offsets(flat.is_valid())
    sentences = (words[first:last] for first, last in pairwise(places[offsets].tolist()))
    tokens = _structs(tagger.tag_sentences(sentences), token)
    if flat.null_count:
        tokens = tokens.take(pa.array(places[:-1], mask=np.diff(places) == 0))
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), tokens, mask=lists.is_null())


def _pieces(batch: pa.RecordBatch, is_text: bool) -> Iterator[pa.RecordBatch]:
    measure, size = (
        (pc.binary_length, _PIECE_BYTES) if is_text else (pc.list_value_length, _PIECE_WORDS)
    )
    _, firsts = np.unique(_offsets(measure(batch.columns[-1]))[:-1] // size, return_index=True)
    return (batch[first:last] for first, last in pairwise([*firsts.tolist(), len(batch)]))


def tagging_arrays(
    pickled: bytes, is_text: bool, columns: Sequence[str] = ()
) -> Callable[..., Iterator[pa.Array]]:
    """`tag_batches` for one column alone. Spark reads the annotations."""

    def wordclass(arrays: Iterator[pa.Array]) -> Iterator[pa.Array]:
        batches = (pa.record_batch([array], ["source"]) for array in arrays)
        return (batch.column(0) for batch in tag_batches(pickled, is_text, batches, columns))

    return wordclass


def tag_batches(
    pickled: bytes, is_text: bool, batches: Iterable[pa.RecordBatch], columns: Sequence[str] = ()
) -> Iterator[pa.RecordBatch]:
    """Puts tagged tokens in the place of the last column's texts or lists of words."""
    tagger, tag = _tagger(pickled), _tag_texts if is_text else _tag_lists
    token = token_type(tagger, is_text, columns)
    for batch in batches:
        for piece in _pieces(batch, is_text):
            *passed, source = piece.columns
            yield pa.RecordBatch.from_arrays(
                [*passed, tag(tagger, source, token)], piece.schema.names
            )
