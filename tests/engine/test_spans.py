"""The Python twins in core/strings.py and the C that replaces them."""

import importlib.util
import sys

import numpy as np
import pytest
from engine.tiny import random_words
from hypothesis import given
from hypothesis import strategies as st

from wordclass import native
from wordclass.native import _index


def _without_c():
    spec = importlib.util.find_spec("wordclass.core.strings")
    module = importlib.util.module_from_spec(spec)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(native.ENGINE_VARIABLE, "numpy")
        patch.setitem(sys.modules, spec.name, module)
        spec.loader.exec_module(module)
    assert module.pack is not _index.pack
    return module


both = pytest.mark.parametrize("twin", [_without_c(), _index], ids=["python", "c"])
awkward = st.text(st.sampled_from("ab\0\x7f\x80\ufeff\ufffeé😀\ud83d\ude00"), max_size=3)
awkward |= st.builds(str.__add__, st.sampled_from(["a" * 6, "a" * 8]), awkward)


def numbered(twin, index, words):
    codes, offsets = twin.pack(words)
    edges = np.frombuffer(offsets, np.int64)
    numbers, new = index.number(codes, edges[:-1], edges[1:])
    return np.frombuffer(numbers, np.int32).tolist(), new


@both
@given(st.lists(awkward | st.just("long" * 30), max_size=12))
def test_pack_lays_words_end_to_end(twin, words):
    codes, offsets = twin.pack(words)
    offsets = np.frombuffer(offsets, np.int64)
    assert np.frombuffer(codes, np.uint32)[: offsets[-1]].tolist() == [*map(ord, "".join(words))]
    assert offsets.tolist() == np.cumsum([0, *map(len, words)]).tolist()


@both
@given(st.lists(st.lists(awkward, max_size=12), max_size=4))
def test_index_numbers_strings_in_the_order_first_seen(twin, jobs):
    index, known = twin.Index(), {}
    for words in jobs:
        count = len(known)
        expected = [known.setdefault(word, len(known)) for word in words]
        assert numbered(twin, index, words) == (expected, [*known][count:])
        assert len(index) == len(known)


@both
def test_index_keeps_its_numbers_as_it_grows(twin):
    index, words = twin.Index(), [word * (1 + len(word) % 3) for word in random_words(9000)]
    numbers, new = numbered(twin, index, words)
    assert [new[number] for number in numbers] == words
    assert numbered(twin, index, words) == (numbers, [])
    assert index.size() > sum(map(len, new))


@both
def test_take(twin):
    assert twin.take(("a", None), np.uint16([0, 1, 0, 1, 0]).tobytes(), 1, 4) == [None, "a", None]
    assert twin.take(("a",), b"", 0, 0) == []
    assert twin.take([*range(70_001)], np.uint32([1, 70_000]), 0, 2) == [1, 70_000]


@both
def test_index_takes_spans_in_any_order(twin):
    codes, starts, ends = np.uint32([*b"du de le"]), np.array([3, 6, 0, 3]), np.array([5, 8, 2, 5])
    numbers, new = twin.Index().number(codes, starts, ends)
    assert (np.frombuffer(numbers, np.int32).tolist(), new) == ([0, 1, 2, 0], ["de", "le", "du"])


@both
def test_a_word_that_is_no_string(twin):
    with pytest.raises(TypeError):
        twin.pack(["a", b"b"])
