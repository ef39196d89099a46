"""Words and tags pass through any two formats unchanged, or are refused. They are never mangled."""

import warnings
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from wordclass.core.tagsets import PENN
from wordclass.core.views import Sentence
from wordclass.errors import InputError
from wordclass.formats.catalogue import READABLE

BOTH_WAYS = ("conllu", "vertical", "slash", "jsonl", "csv")
# What means something in one format or another.
AWKWARD = (
    *"/\\_|#*\"'=,;[]()<>-.@é語😀\0\ufeff1aB",
    *(
        "<s>",
        "</doc>",
        "<g/>",
        "word",
        "=====",
        "-LRB-",
        "\\/",
        "sep=;",
        "# ab = c",
        "a b",
        "a\xa0b",
    ),
)
seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def joined(parts, least=1):
    return st.lists(st.sampled_from(parts), min_size=least, max_size=3).map("".join)


def corpora(words, tags):
    tokens = st.lists(st.tuples(words, tags), min_size=1, max_size=5)
    sentence = tokens.map(lambda own: Sentence([w for w, _ in own], xpos=[t for _, t in own]))
    return st.lists(sentence, min_size=1, max_size=3)


def contents(sentences):
    return [[(token.text, token.xpos) for token in sentence] for sentence in sentences]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("first", "second"), list(product(BOTH_WAYS, repeat=2)))
@settings(seeded, max_examples=12)
@given(corpora(joined(AWKWARD), st.sampled_from([*PENN, None])))
def test_every_pair_of_formats(parsed, written, first, second, sentences):
    halfway = parsed(written(sentences, first), first)
    assert contents(parsed(written(halfway, second), second)) == contents(sentences)


@pytest.mark.parametrize("format", BOTH_WAYS)
@settings(seeded, max_examples=10)
@given(corpora(joined("ab/*é()[]-"), st.sampled_from(sorted(PENN.keys() - {"(", ")"}))))
def test_from_trees(parsed, written, format, sentences):
    escapes = str.maketrans({"(": "-LRB-", ")": "-RRB-", "/": "\\/"})
    leaves = ("".join(f"({t.xpos} {t.text.translate(escapes)})" for t in s) for s in sentences)
    trees = parsed("".join(f"(S {own})\n" for own in leaves), "penn")
    assert contents(parsed(written(trees, format), format)) == contents(sentences)


@pytest.mark.parametrize("format", [*BOTH_WAYS, "words"])
@settings(seeded, max_examples=50)
@given(
    corpora(
        joined((*AWKWARD, *" \t\n\r\x85\ud800", "-DOCSTART-")),
        joined(("A", "b", "POS", "NN", "O", *'/|\\"#> ')),
    )
)
def test_what_a_format_cannot_hold_is_refused(parsed, written, format, sentences):
    try:
        text = written(sentences, format)
    except InputError as refusal:
        assert f"{format} cannot hold {'the tag' * (format == 'jsonl')}" in str(refusal)
    else:
        held = [Sentence(s.words) for s in sentences] if format == "words" else sentences
        assert contents(parsed(text, format)) == contents(held)


@pytest.mark.parametrize("format", READABLE)
@settings(seeded, max_examples=30)
@given(st.lists(st.sampled_from((*AWKWARD, *" \t\n\n", "word,tag\n", "a/DT", "(NN a)"))))
def test_any_text_is_read_or_refused_clearly(parsed, format, parts):
    with warnings.catch_warnings(action="ignore"), suppress(InputError):
        assert all(sentence.words for sentence in parsed("".join(parts), format))
