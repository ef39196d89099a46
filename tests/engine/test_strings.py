"""The Python twins in core/strings.py and the C that replaces them."""

from types import SimpleNamespace

import numpy as np
import pytest
from engine.tiny import random_words
from hypothesis import given
from hypothesis import strategies as st

from wordclass import native

both = pytest.mark.parametrize(
    "twin", [SimpleNamespace(**native.REFERENCES), native.built], ids=["python", "c"]
)
awkward = st.text(st.sampled_from("ab\0\x7f\x80\ufeff\ufffeé😀\ud83d\ude00"), max_size=3)
awkward |= st.builds(str.__add__, st.sampled_from(["a" * 6, "a" * 8, "a" * 15, "ab" * 60]), awkward)


@both
@given(st.lists(st.lists(awkward, max_size=12), max_size=4))
def test_strings_get_ids_in_the_order_first_seen(twin, jobs):
    strings, known = twin.Strings(), {None: 0}
    for words in jobs:
        assert list(strings.add(words)) == [known.setdefault(word, len(known)) for word in words]
        assert [strings[id] for id in range(len(strings))] == list(known)


@both
def test_strings_keep_their_ids_as_the_table_grows(twin):
    strings, words = twin.Strings(), [word * (1 + len(word) % 5) for word in random_words(9000)]
    ids = strings.add(words)
    assert twin.take(strings, ids, 0, len(words)) == words
    assert strings.add(words) == ids
    assert strings.size() > len("".join(set(words)))


@both
def test_another_table_s_strings_are_adopted(twin):
    one, other = twin.Strings(), twin.Strings()
    one.add(["b", "c"])
    assert list(one.adopt(other, other.add(["a", "b", "a"]))) == [3, 1, 3]


@both
@given(st.lists(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 3))), max_size=4))
def test_pairs_are_numbered_in_the_order_first_seen(twin, jobs):
    numbering, known = twin.Numbering(), {}
    for pairs in jobs:
        count, (ids, labels) = len(known), np.array(pairs).reshape(-1, 2).T
        numbers, new, new_labels = numbering.number(ids.astype("I"), labels.astype("H"))
        assert list(numbers) == [known.setdefault(pair, len(known)) for pair in pairs]
        assert [*zip(new or (), np.frombuffer(new_labels, "H"), strict=True)] == [*known][count:]


@both
def test_take(twin):
    assert twin.take(("a", None), np.uint16([0, 1, 0, 1, 0]).tobytes(), 1, 4) == [None, "a", None]
    assert twin.take(("a",), b"", 0, 0) == []
    assert twin.take([*range(70_001)], np.uint32([1, 70_000]), 0, 2) == [1, 70_000]


@both
def test_a_word_that_is_no_string(twin):
    with pytest.raises(TypeError):
        twin.Strings().add(["a", b"b"])
