from itertools import pairwise
from random import Random
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.prose import english, english_part, paragraphs, treebank
from text.splitting import check_offsets, sentences, shown, streamed
from text.treebanks import read

import wordclass
from wordclass import native
from wordclass.errors import ModelError
from wordclass.models.parts import Part
from wordclass.splitting import Tokenizer, chunks, pieces
from wordclass.splitting import sentences as limits
from wordclass.splitting.ends import contexts, signs
from wordclass.splitting.learnt.stored import section
from wordclass.training.splitting.fit_splitter import learn_splitter

PARTS = [
    *[" "] * 25,
    *["\n"] * 4,
    *"\r\u2029\0\ud800\u0301\u200b😀。.,:?!'\"“”()—§²É한",
    *["\n\n", " " * 50, "\n- ", "\n  ", "\n• ", "\n## ", "\n2. ", "\nb. ", "a,b;" * 9, "5:9"],
    *["The", "cat", "saw", "It", "Tom", "asked", "roof.", "A.", "U.S.", "Fed.", "no.", "Dr.", "12"],
    *[" time.It ", "open?Nobody", "rain.7", "p.m.", "New York", "&", "can't"],
]
texts = st.integers().map(lambda seed: "".join(Random(seed).choices(PARTS, k=seed % 400)))
seeded = settings(derandomize=True, max_examples=60, deadline=None)
ENGLISH = english(keep=["New York"])


def marked(text, tokenizer=ENGLISH):
    """The text with a bar before each sentence but the first."""
    spans = tokenizer.split(text).spans
    starts = [0, *spans.starts[spans.bounds[1:-1]], None]
    return "|".join(text[start:end] for start, end in pairwise(starts))


def check(expected, tokenizer=ENGLISH):
    assert marked(expected.replace("|", ""), tokenizer) == expected


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "expected",
    [
        "* Wash the jars\n|* Boil the fruit\n|* Seal the lids",
        "1. Wash the jars\n|2. Boil the fruit",
        "1) wash the jars\n|2) boil the fruit",
        "a. First choice\n|b. Second choice",
        "You will need:\n|- eggs",
        "Shopping list\n|- eggs\n|- milk",
        "•Dogs on a lead\n|•No fires",
        "- [ ] Buy milk\n|- [x] Call Tom",
        "- The roof was mended for\n  Tom and Ann\n|- The fence leans",
        "- We saw the roof. |It needs work\n|- The fence leans",
        "- The fence still leans\n|We will mend it.",
        "Some text ends here\n|## 2. Why? An answer\n|more text follows.",
        "We saw\nTom and\nAnn in\nLeeds.",
        "It was built in\n1984. |We left at\n17. |It rained.",
        "The cat\n- poor thing - was soaked.",
    ],
)
def test_layout(expected, end):
    check(expected.replace("\n", end))


@pytest.mark.parametrize(
    "expected",
    [
        "We found it in time.|It likes rain.",
        "Is it open?|Nobody saw it.",
        "We saw some rain.|Tom found it.",
        "We saw node.js, example.com, Example.Com, time.Now() and System.Console there.",
        "We saw http://a.org/time.It and jo.It@example.org there.",
    ],
)
def test_two_sentences_with_no_space(expected):
    check(expected)


@pytest.mark.parametrize(
    "expected",
    [
        "We saw the tale (trans. Tom Hill) there.",
        "It is under Cal. Roof. Code § 11 now.",
        "It is under Tex. Civ. Roof. & Cat. Code § 16 now.",
        '"Is it open?" Tom softly asked.',
    ],
)
def test_citations_and_speakers_stay_in_their_sentence(expected):
    check(expected)


@pytest.mark.parametrize(
    ("chunk", "opens"),
    [("<", False), ("<=", False), ("(<5", False), ("<3", False), ("<<Go", True), ("«", True)],
)
def test_less_than_opens_no_quotation(chunk, opens):
    found = signs.outline_traits(signs.read_chunk(chunk)[1])[0]
    assert bool(found & signs.OPENS_QUOTE) == opens


def test_a_comparison_does_not_hold_its_sentence_open():
    assert len(wordclass.tag("We know x < 2. It works.").sentences) == 2


def test_the_lexicon_has_the_last_word():
    check("We saw time.It and the cat. 5 times.", english(keep=["time.It"], abbreviations=["cat"]))
    check("We saw time.|It and the cat. |5 times.")


def test_an_abbreviation_keeps_its_stop():
    assert shown("It is in Bk. II of 2. We saw Matt.", ENGLISH) == (
        "It is in Bk. II of 2 . | We saw Matt ."
    )


def test_lines_are_left_whole():
    assert ENGLISH.split("It saw time.It saw Tom. We saw it.", "lines").spans.bounds.size == 2


def test_the_corpus_decides_what_ends_a_sentence():
    text = "Tom saw the roof; Ann found a fence; We mended it;"
    part = learn_splitter(read(treebank(mark=lambda _: ";")), name="generic")
    assert marked(text, Tokenizer("generic", part=part)).count("|") == 2
    assert "|" not in marked(text, Tokenizer("generic", part=english_part()))


def test_a_verdict_that_the_corpus_contradicts_is_dropped():
    corpus = read(treebank(mark=lambda _: " C.").replace(" C.\t_\tPUNCT", "C.\t_\tNOUN"))
    part = learn_splitter(corpus, name="english")
    check("We saw C. |Tom found it.", Tokenizer("english", part=part))
    check("We saw C. Tom found it.")


def test_abbreviations_are_learnt_from_untagged_text():
    text = [*paragraphs(), *["We saw Zyg. Tom in the zog. 12 times."] * 10]
    part = learn_splitter(read(treebank()), text, "english")
    check("Ann found Zyg. Ann in zog. 3 there.", Tokenizer("english", part=part))
    check("Ann found Zyg. |Ann in zog. |3 there.")


def test_careful_prose_corrects_a_careless_corpus():
    corpus = read(treebank(400, lambda random: random.choice([".", ""])))
    prose = [f"Tom saw the roof {name} mended in Leeds, and so did we." for name in ["Ann"] * 50]
    careless, corrected = (
        marked(prose[0], Tokenizer("english", part=learn_splitter(corpus, text, "english")))
        for text in ([], prose)
    )
    assert "|" in careless
    assert "|" not in corrected


@pytest.mark.parametrize("count", [1, 3])
def test_a_tiny_corpus_keeps_good_sense(count):
    tokenizer = Tokenizer("english", part=learn_splitter(read(treebank(count)), name="english"))
    check("Dr. Lee ran home. |Why? |The U.S. Army met Bo there.", tokenizer)


def test_decomposed_accents_split_as_composed_ones_do():
    text = "É. Zola saw café.Émile saw it. Über naïve?Ça va."
    assert normalize("NFC", marked(normalize("NFD", text))) == marked(text)


@seeded
@given(texts | st.text())
def test_nothing_is_lost(text):
    check_offsets(text, ENGLISH.split(text))


@seeded
@given(st.lists(texts, max_size=3))
def test_paragraphs_are_independent(parts):
    alone = [sentence for text in parts for sentence in sentences(ENGLISH.split(text))]
    assert sentences(ENGLISH.split("\n\n".join(parts))) == alone


@settings(seeded, max_examples=150)
@given(texts, st.integers(4, 60), st.sampled_from([45, 300, 5000]))
def test_a_stream_splits_as_the_whole_does(text, size, most):
    text = text.replace("\n\n", "\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "PIECE_CHARACTERS", size)
        patch.setattr(limits, "MOST_CHUNKS", 9)
        patch.setattr(limits, "MOST_CHARACTERS", most)
        patch.setattr(pieces, "MOST_CHARACTERS", most)
        patch.setattr(chunks, "LONGEST_CHUNK", 20)
        tokenizer = Tokenizer("english", part=english_part())
        found = [sentence for own in streamed(tokenizer, [text]) for sentence in sentences(own)]
        assert found == sentences(tokenizer.split(text))


@pytest.mark.skipif(not native.core, reason="needs the C extension")
@seeded
@given(texts | st.text(), st.integers(0, 99))
def test_the_twins_agree(text, seed):
    """With random weights, so that every slot of a context counts."""
    description, arrays = english_part()
    random = np.random.default_rng(seed)
    slots = arrays["sentences.slots"]
    usable = [slot for slot in range(contexts.SLOTS) if slot % len(contexts.TRAITS)]
    arrays = arrays | {
        "sentences.weights": random.integers(-99, 99, 1024, np.int8),
        "sentences.slots": random.choice(usable, slots.shape).astype(np.uint8),
    }
    expected = sentences(Tokenizer("english", part=Part(description, arrays)).split(text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(native, "core", None)
        patch.setattr(contexts, "read_chunks", native.REFERENCES["read_chunks"])
        found = sentences(Tokenizer("english", part=Part(description, arrays)).split(text))
    assert found == expected


def test_a_sentence_with_no_end_is_cut():
    assert ENGLISH.split("on " * 2500).bounds.tolist() == [0, 1000, 2000, 2500]


@pytest.mark.parametrize("name", section(english_part(), "sentences").arrays)
@pytest.mark.parametrize("harm", [lambda a: a[:-1], lambda a: a.astype(float), lambda a: a[:0]])
def test_a_damaged_part_is_refused(name, harm):
    description, arrays = english_part()
    name = f"sentences.{name}"
    with pytest.raises(ModelError, match="damaged"):
        Tokenizer("english", part=Part(description, arrays | {name: harm(arrays[name])}))
