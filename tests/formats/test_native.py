"""native/_write.c gives the same bytes as the writers in Python."""

from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wordclass.core.batch import Batch
from wordclass.core.columns import Coded
from wordclass.formats.items import Passage, flattened
from wordclass.formats.options import Writing
from wordclass.formats.output import writer_for
from wordclass.formats.slash import has_room
from wordclass.formats.writer import NATIVE
from wordclass.splitting import Tokenizer

pytestmark = pytest.mark.skipif(not NATIVE, reason="the extension is not built")

LABELS = [("NOUN", "NN", "A=B", "a b"), ("VERB", "VBZ", "_", '"'), ("X", None, "Föö=Bär", "é")]
KEPT = ["New York", "a\\ b", "a\\/b\\\\*", '"q"']
PARTS = [*KEPT, *' \n\t.?\\/*"é語😀\0。', " ", "\n\n", "New\nYork", "can't", "I'd've", ". The "]
PARTS += [" gonna "]
OPTIONS = [Writing(), Writing(tagset="wordnet", separator="|"), Writing(tagset="upos")]
OPTIONS += [Writing(columns=own) for own in [("upos",), ("lemma",), ("xpos", "lemma", "feats")]]
TOKENIZER = Tokenizer("english", keep=KEPT)


class Rotating:
    """Gives the labels in turn."""

    columns = ("upos", "xpos", "feats", "lemma")
    by_label = MappingProxyType({})

    def column(self, name, batch):
        return Coded([label[self.columns.index(name)] for label in LABELS], batch.labels)


def passage(text, origin=None):
    spans = TOKENIZER.split(text)
    for first in [at for at, word in enumerate(spans.words(0, len(text))) if word == "gon"][:1]:
        spans.starts[first + 1], spans.ends[first] = spans.starts[first], spans.ends[first + 1]
        spans.respell([first, first + 1], ["going", "tô"])
    labels = np.arange(len(spans.starts), dtype=np.uint16) % len(LABELS)
    return Passage(Batch(spans.bounds.tolist(), spans, None, Rotating(), labels.tobytes()), origin)


def encoded(items, format, options):
    return writer_for(format, options).encoded(items)


@pytest.mark.parametrize("format", ["conllu", "slash", "vertical"])
@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(
    st.lists(st.sampled_from(PARTS), max_size=40).map("".join),
    st.sampled_from([None, "b.txt"]),
    st.sampled_from(OPTIONS),
)
def test_the_bytes_are_the_same(format, text, origin, options):
    assume(format != "slash" or has_room(options.columns))
    passages = [passage("It opens. " * 9), passage("A " + text, origin), passage("End.\n", origin)]
    whole = list(encoded(passages, format, options))
    one_by_one = list(encoded(list(flattened(passages)), format, options))
    assert b"".join(whole) == b"".join(one_by_one)
    if '"q"' not in text:
        assert len(whole) == 1 + 3 * 2 + 1, "C wrote each passage in one piece, after its opening"


def test_a_sentence_that_touches_the_next_passage_says_so():
    passages = [passage("Go.\n"), passage("Stop."), passage("End.\n")]
    passages[1].batch.spans.goes_on = True
    text = b"".join(encoded(passages, "conllu", Writing())).decode()
    assert [block.endswith("SpaceAfter=No") for block in text.split("\n\n")[:3]] == [0, 1, 0]


def test_words_that_are_no_slices_leave_their_token_as_it_stood():
    lines = b"".join(encoded([passage("Go.\n"), passage("I gonna.\n")], "conllu", Writing()))
    rows = [line.split("\t") for line in lines.decode().split("\n\n")[1].split("\n")[2:]]
    assert [row[:2] + row[9:] for row in rows] == [
        ["# text = I gonna."],
        ["1", "I", "_"],
        ["2-3", "gonna", "SpaceAfter=No"],
        ["2", "going", "_"],
        ["3", "tô", "_"],
        ["4", ".", "_"],
    ]


@pytest.mark.parametrize(
    "change",
    [
        {0: (("/", (("X",), np.uint16([0, 1]))),)},
        {0: (("/", (("X",), np.uint32([0]))),)},
        {0: (("/", ("X", np.uint16([0, 0]))),)},
        {0: (("/", None),) * 9},
        {0: ("/",)},
        {2: np.array([-1, 2])},
        {3: np.array([1, 4])},
        {3: np.array([1])},
        {4: np.array([0, 3])},
        {4: np.array([0, 2, 2])},
        {4: b""},
        {6: np.array([1, 4])},
        {7: b"\0"},
        {10: -1},
    ],
)
def test_arrays_that_do_not_fit_are_refused(change):
    cells, ranges = (("/", (["X"], bytes(4))),), (np.array([0, 2]), np.array([1, 3]))
    arrays = cells, np.uint32([*b"a b"]), *ranges, np.array([0, 2]), *ranges, bytes(2), b"\1", 0, 0
    assert NATIVE.write("slash", *arrays) == b"a/X b/X\n"
    with pytest.raises((ValueError, TypeError)):
        NATIVE.write("slash", *(change.get(place, array) for place, array in enumerate(arrays)))
