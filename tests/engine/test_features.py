"""Released models hold these keys, so nothing here may ever change."""

import hashlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wordclass.models import scheme
from wordclass.native import built

PINNED = [
    *["", " ", "a", "I", "the", "The", "THE", "iPhone", "regular-season", "Covid-19", "3.14"],
    *["1990s", "--", "-a-", "New York", "n’t", "``", "-LRB-", "Straße", "İ", "cafe\u0301", "ﬁne"],
    *["Ωμέγα", "東京", "٣٤", "😀", "❤️", "soft\xadly", "a\0", "\ud800", "ab-" * 90, "é" * 300],
]


def in_c(words):
    alphabetic = np.zeros(len(words), np.int32)
    constants = scheme._FACTORS, scheme._SALTS, scheme._ASCII, scheme._folded_and_kind
    keys = built.extract(*constants, scheme._forms(words), alphabetic)
    return np.frombuffer(keys, np.uint64).reshape(-1, len(scheme.NAMES)), alphabetic


def keys(word):
    return scheme.extract([word]).keys[0].tolist()


def test_the_keys_are_pinned():
    assert keys("Covid-19")[:3] == [0xD52912C1E845B470, 0xD6B38EF2B04F6FA5, 0x8BF46FD293637BD4]
    found = scheme.extract(PINNED)
    for array, digest in (
        (found.keys, "70a86750215b9b22"),
        (in_c(PINNED)[0], "70a86750215b9b22"),
        (found.characters(), "0c595239a0b2a30f"),
    ):
        assert hashlib.sha256(array.astype("<u8").tobytes()).hexdigest()[:16] == digest


@settings(max_examples=200)
@given(st.lists(st.text("aAxX09- '\0éΩ٣☺\ud800", max_size=30) | st.text(), max_size=6))
def test_c_agrees_with_numpy(words):
    found = scheme.extract(words)
    for own, expected in zip(in_c(words), (found.keys, found.alphabetic), strict=True):
        np.testing.assert_array_equal(own, expected)


def test_what_a_model_sees():
    assert " ".join(scheme.describe("Covid-19")) == (
        "form:Covid-19 word:covid-0 case:first-capital shape:Xx-0 has-hyphen has-digit "
        "first-part:covid last-part:00 prefix:1:c prefix:2:co prefix:3:cov prefix:4:covi "
        "suffix:1:0 suffix:2:00 suffix:3:-00 suffix:4:d-00 suffix:5:id-00"
    )
    present = [name for name, key in zip(scheme.NAMES, keys("a"), strict=True) if key]
    assert present == ["form", "word", "case", "shape", "prefix:1", "suffix:1"]


@given(st.text("abA1-", min_size=5, max_size=7), st.text("abA1-", min_size=5, max_size=7))
def test_keys_are_equal_where_features_are(one, other):
    described = zip(scheme.describe(one), scheme.describe(other), strict=True)
    for (own, theirs), key, their_key in zip(described, keys(one), keys(other), strict=True):
        if key and their_key:
            assert (key == their_key) == (own == theirs)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("n’t", "n't"),
        ("``", "“"),
        ("-LRB-", "("),
        ("cafe\u0301", "café"),
        ("soft\xadly", "softly"),
        ("a" * 12 + "b" * 10**6 + "c" * 12, "a" * 12 + "c" * 12),
    ],
    ids=lambda word: ascii(word[:8]),
)
def test_other_spellings_of_a_word(one, other):
    assert keys(one) == keys(other)
