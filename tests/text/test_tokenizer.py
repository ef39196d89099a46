import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, repeat
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.splitting import ENGLISH, GENERIC, check_offsets, sentences, shown, streamed
from text.treebanks import LANGUAGES, learnt, part_of, romance

from wordclass.core import vocabulary
from wordclass.core.storage import views_of
from wordclass.errors import InputError
from wordclass.pipeline.stages import Pipeline
from wordclass.splitting import Tokenizer, chunks
from wordclass.splitting import pieces as streaming
from wordclass.splitting import sentences as sentence_rules

LAYOUTS = ["text", "paragraphs", "lines"]
WITH_LEXICON = Tokenizer("english", ["New York", "St. Louis", "a-b", "end. The"], ["zz"])
LEARNT_WITH_LEXICON = Tokenizer("learnt", ["New York", "車会"], [], part_of(romance), {"cat": "xy"})
TOKENIZERS = [ENGLISH, GENERIC, WITH_LEXICON, LEARNT_WITH_LEXICON, *map(learnt, LANGUAGES)]
INVISIBLE = "\ufeff\u200b\u200d\xad"
PARTS = [
    *[" "] * 12,
    *"\n\r\u2029\0\ud800\u0301😀。.,!'’\"()-@",
    *INVISIBLE,
    *["\r\n", "\n\n", " " * 50, "The", "cat", "end.", "1.", "A.", "U.S.", "etc.", "zz.", "can't"],
    *["New York", "New\nYork", "St. Louis", "a-b", "http://a.b", ":)", "[1]", "a,b;" * 9],
    *[
        "du",
        " des ",
        "dámelo",
        "Sr.",
        "12 000",
        "học sinh",
        "học\n",
        "電車会社が",
        "?見",
        "وكت",
        "ไ่",
    ],
]
texts = st.integers().map(lambda seed: "".join(Random(seed).choices(PARTS, k=seed % 300)))
seeded = settings(derandomize=True, max_examples=80, deadline=None)


@seeded
@given(texts | st.text(), st.sampled_from(TOKENIZERS), st.sampled_from(LAYOUTS))
def test_offsets_are_exact(text, tokenizer, layout):
    check_offsets(text, tokenizer.split(text, layout))


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
@pytest.mark.parametrize(
    "unit", ["a.", "a@", "a'", "1,", "👩‍🍳", "🇫", *"a-(\u0301😀\0\ud800 \n\ufeff"], ids=ascii
)
def test_long_runs(tokenizer, unit):
    text = f"So {unit * 7000} ends."
    check_offsets(text, tokenizer.split(text))


def test_a_huge_word_is_one_token():
    spans = ENGLISH.split(f"({'a' * 100_000}).").spans
    assert spans.ends.tolist() == [
        1,
        100_001,
        100_002,
        100_003,
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\x85", "\u2028", " \t\r\n"])
@pytest.mark.parametrize(
    ("layout", "expected", "paragraphs"),
    [
        ("text", "One . | Two three | Four", [True, False, True]),
        ("paragraphs", "One . | Two | three | Four", [True, False, True, True]),
        ("lines", "One . Two | three | Four", [True, False, True]),
    ],
)
def test_layouts(end, layout, expected, paragraphs):
    text = "\ufeff\nOne. Two\nthree\n\nFour\n".replace("\n", end)
    assert shown(text, layout=layout) == expected
    assert ENGLISH.split(text, layout).spans.opens_paragraph.tolist() == paragraphs


def test_the_paragraph_separator_ends_a_paragraph():
    assert shown("one\u2029two") == "one | two"


def test_no_words_give_no_sentences():
    assert ENGLISH.split(" \n\ufeff").bounds.tolist() == [0]
    assert list(streamed(ENGLISH, ["", " \n"])) == []


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="english, generic"):
        Tokenizer("klingon")
    with pytest.raises(InputError, match="text, paragraphs, lines"):
        ENGLISH.split("a", "verse")


def test_a_sentence_with_no_end_is_cut_unless_it_is_a_line():
    text = "on " * 2500
    assert ENGLISH.split(text).bounds.tolist() == [0, 1000, 2000, 2500]
    assert ENGLISH.split(text, "lines").bounds.tolist() == [0, 2500]


@seeded
@given(st.lists(texts, max_size=4), st.sampled_from(TOKENIZERS), st.sampled_from(LAYOUTS))
def test_paragraphs_are_independent(paragraphs, tokenizer, layout):
    alone = [s for text in paragraphs for s in sentences(tokenizer.split(text, layout))]
    assert sentences(tokenizer.split("\n\n".join(paragraphs), layout)) == alone


@settings(seeded, max_examples=120)
@given(texts, st.integers(0, len(TOKENIZERS) - 1), st.sampled_from(LAYOUTS), st.integers(4, 60))
def test_a_stream_splits_as_the_whole_does(text, which, layout, batch):
    with pytest.MonkeyPatch.context() as patch:  # small limits, so that short texts meet them all
        patch.setattr(streaming, "PIECE_CHARACTERS", batch)
        patch.setattr(sentence_rules, "MOST_CHUNKS", 5)
        for module in (streaming, sentence_rules):
            patch.setattr(module, "MOST_CHARACTERS", 45)
        patch.setattr(chunks, "LONGEST_CHUNK", 20)
        tokenizer = TOKENIZERS[which]
        patch.setattr(tokenizer, "_vocabularies", vocabulary.Vocabularies())
        batches = list(streamed(tokenizer, [text[:batch], None, "", text[batch:], None], layout))
        parts = Pipeline(lambda: tokenizer).parts([text], layout)
        offsets = [token.start for part in parts for own in views_of(*part) for token in own]
        assert offsets == tokenizer.split(text, layout).spans.starts.tolist()
        assert [s for own in batches for s in sentences(own)] == sentences(
            tokenizer.split(text, layout)
        )
    assert all(own.bounds[-1] for own in batches)


@pytest.mark.parametrize("unit", ["no end ", "a,b", "(", " ", "\n", "1. "])
def test_a_stream_holds_little(unit):
    piece = unit * (streaming.PIECE_CHARACTERS * 5 // 8 // len(unit))  # five fill three batches

    def peak(pieces):
        tracemalloc.start()
        for _ in streamed(ENGLISH, chain(["So "], repeat(piece, pieces))):
            pass
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(5) * 1.5 > peak(15)


@pytest.mark.parametrize(
    ("unit", "layout", "message"),
    [("a", "text", "word that"), ("a ", "lines", "line that"), (" ", "lines", "line that")],
)
def test_what_cannot_be_held_is_refused(unit, layout, message, monkeypatch):
    monkeypatch.setattr(streaming, "LONGEST_WORD", 300_000)
    monkeypatch.setattr(streaming, "LONGEST_LINE", 300_000)
    with pytest.raises(InputError, match=f"{message} starts .* 300,000 characters"):
        list(streamed(ENGLISH, chain("a", repeat(unit * 10_000, 100)), layout))


def test_threads_and_eviction_change_nothing(monkeypatch):
    batch = ["".join(Random(seed).choices(PARTS, k=400)) for seed in range(40)]
    expected = [sentences(ENGLISH.split(text)) for text in batch]
    monkeypatch.setattr(vocabulary, "BYTES", 60_000)
    tokenizer = Tokenizer("english")
    with ThreadPoolExecutor(4) as pool:
        assert list(map(sentences, pool.map(tokenizer.split, batch))) == expected
    assert tokenizer._vocabularies.borrow().strings.size() <= 60_000
