import cProfile
from random import Random
from unicodedata import normalize
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text.splitting import check_offsets, shown
from text.treebanks import (
    LANGUAGES,
    conllu,
    learnt,
    part_of,
    proclitic,
    read,
    romance,
    syllabic,
    unspaced,
)

from wordclass import native
from wordclass.errors import ModelError
from wordclass.models.parts import Part
from wordclass.splitting import Tokenizer
from wordclass.splitting.learnt import boundaries, clitics, known_words, letters, linear, tokens
from wordclass.splitting.learnt.clitics import Division
from wordclass.splitting.learnt.letters import Letters
from wordclass.splitting.word_finder import NO_VOCABULARY
from wordclass.training.splitting.fit_splitter import learn_splitter
from wordclass.training.splitting.written import written


def words(text, tokenizer):
    return tokenizer.split(text).words.values()


def learnt_from(sentences):
    return Tokenizer("learnt", part=learn_splitter(read(conllu(sentences))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Le parin du cobut", "Le parin de+le cobut"),
        ("Du parin, DU COBUT", "De+le parin , DE+LE COBUT"),
        ("Le parin des cobut da des cobut", "Le parin de+les cobut da des cobut"),
        ("L'aurin, l’aurin", "L' aurin , l’ aurin"),
        ("Le parin-zuzu da Sr. Zuzu. Le parin.", "Le parin-zuzu da Sr. Zuzu . | Le parin ."),
        ("Le parin zuzuntarlo", "Le parin zuzuntar+lo"),
        ("Le parin dámelo", "Le parin da+me+lo"),
        ("Le zuzulo da le zuzume", "Le zuzulo da le zuzume"),
    ],
)
def test_it_splits_new_text_as_its_corpus_would(text, expected):
    assert shown(text, learnt(romance)) == expected
    assert shown(normalize("NFD", text), learnt(romance)) == expected


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_token_of_one_capital_is_not_all_capitals(form):
    assert shown(normalize(form, "À"), learnt_from(["à=a/ADP+a/DET ~./X"] * 3)) == "A+a"


def test_words_are_slices_where_they_can_be():
    spans = learnt(romance).split("du zuzuntarlo").spans
    assert spans.starts.tolist() == [0, 0, 3, 11]
    assert spans.ends.tolist() == [2, 2, 11, 13]


def test_clitics_may_come_first():
    assert shown("وكتسلمدرج قمقمقمقم", learnt(proclitic)) == "و+كتسلمدرج قمقمقمقم"


def test_a_script_without_spaces():
    text = "電車会社がテレビゲームを作りました。山が図書を見ました。"
    expected = "電車 会社 が テレビ ゲーム を 作り まし た 。 | 山 が 図書 を 見 まし た 。"
    assert shown(text, learnt(unspaced)) == expected
    assert shown(normalize("NFD", text), learnt(unspaced)) == normalize("NFD", expected)


def test_a_long_run_without_spaces_is_split_to_its_end():
    assert words("学校が山を見ました" * 400, learnt(unspaced))[-7:] == [
        *("学校", "が", "山", "を", "見", "まし", "た")
    ]


def test_a_huge_run_is_read_in_slices(monkeypatch):
    monkeypatch.setattr(tokens, "_AT_ONCE", 9)
    tokenizer = Tokenizer("learnt", part=part_of(unspaced))
    assert shown(f"山が {'z' * 30} 学校が山を見ました学校が", tokenizer) == (
        f"山 が {'z' * 30} 学校 が 山 を 見 まし た学校 が"
    )


def test_words_with_spaces():
    found = words("Các câu lạc bộ xây dựng nhà. Các giáo\nviên đọc sách.", learnt(syllabic))
    assert "|".join(found) == "Các|câu lạc bộ|xây dựng|nhà|.|Các|giáo\nviên|đọc|sách|."
    assert words("Le 12 1990, 75\xa0000 parin", learnt(romance))[1:5] == [
        *("12", "1990", ",", "75\xa0000")
    ]


def test_no_word_spans_a_paragraph():
    assert words("Các giáo\n\nviên", learnt(syllabic)) == ["Các", "giáo", "viên"]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "expected",
    [
        "( https://example.org/a-b/c?d=e&f#g ) ,",
        "< jo.ann-lee@mail.example.org > .",
        "« www.example.fr/l'a » ( example.com )",
        "( J. ) e.g. , U.S.A. !",
        "@jo_ann , #topic !",
        "$ 1,200.50 ( 12:30 ) , 31/12/2020 ?!",
        "zuzu 👩‍🍳 🇫🇷 🇩🇪 ❤️ 👍🏽 zuzu :-)",
        "„ zuzu “ ‹ zuzu › 「 zuzu 」 “ zuzu ” \" zuzu \" ( ‘ zuzu ’ ) ( ' zuzu ' ) ...",
        "zu\xadzu , हिन्दी , ภาษา",
    ],
)
def test_good_sense_where_the_corpus_shows_nothing(language, expected):
    assert words(expected.replace(" ", ""), learnt(language)) == expected.split()


def test_a_corpus_overrules_good_sense():
    sentences = [f"see/X #/X ~tag{n}/X 😀😀/X {n}/X ~:/X ~30/X" for n in range(60)]
    assert shown("#new 😀😀 7:15", learnt_from(sentences)) == "# new 😀😀 7 : 15"


@pytest.mark.parametrize(
    ("ending", "expected"), [("etc./X", "so etc. on etc."), ("etc/X ~./X", "so etc. on etc .")]
)
def test_an_abbreviation_ends_a_sentence_as_in_the_corpus(ending, expected):
    sentences = ["So/X etc./X on/X ~./X", f"So/X on/X {ending}", "So/X far/X ~./X"] * 20
    assert shown("so etc. on etc.", learnt_from(sentences)) == expected


def test_the_lexicon_overrules_the_corpus():
    def lexical(language, *keep, **multiwords):
        return Tokenizer("learnt", keep, ["zz"], part_of(language), multiwords)

    tokenizer = lexical(romance, "du", "l'aurin", Parin=("Par", "en"))
    assert shown("Parin du zz. l'aurin", tokenizer) == "Par+en du zz. l'aurin"
    assert shown("Parin du", tokenizer) == "Par+en du"
    assert shown("山が電車会社を", lexical(unspaced, "車会社")) == "山 が 電 車会社 を"
    assert words("Các học sinh đọc", lexical(syllabic, "học", "sinh đọc"))[1:] == [
        "học",
        "sinh đọc",
    ]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_chunk_splits_alike_whatever_is_new_beside_it(language):
    text = written(read(conllu(language(30)))).text + " 🇫🇷e\u0301 a@b.c x.y"
    whole, piecemeal = (Tokenizer("learnt", part=part_of(language)) for _ in range(2))
    for chunk in Random(0).sample(text.split(), len(text.split())):
        piecemeal.split(chunk)
    assert shown(text, whole) == shown(text, piecemeal)


_ODD = [*"aB1.,'-é学\u0301\xad\u200b😀", "du", "a_b", "\u200b_a", "http://a.b"]


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers())
def test_any_corpus_gives_a_splitter(seed):
    chance = Random(seed)

    def word():
        return "".join(chance.choices(_ODD, k=chance.randint(1, 3)))

    def token():
        own = f"{word()}={word()}/X+{word()}/Y" if chance.random() < 0.3 else f"{word()}/X"
        return chance.choice(["", "~"]) + own

    sentences = [" ".join(token() for _ in range(1 + n % 4)) for n in range(1 + seed % 9)]
    text = " ".join(word().replace("_", " ") for _ in range(30))
    check_offsets(text, learnt_from(sentences).split(text))


def test_learning_is_repeatable():
    again, first = learn_splitter(read(conllu(romance()))), part_of(romance)
    assert again.description == first.description
    assert all(np.array_equal(again.arrays[name], own) for name, own in first.arrays.items())


def test_what_stored_splitters_depend_on_never_changes():
    units = Letters(["L’été, (J.", "1.000-2x...", "学校ゲーム三つ😀", "a-b.c«ﬁ»@ภาษา"]).units
    words = known_words.KnownWords(list(known_words.hashes_by_length(units.keys))[1][::2])
    facts = boundaries.facts_of(units, words.matches(units.keys))
    terms = np.array([[(row, -1), (row, 2), (0, 0), (-1, 0)] for row in range(8)], np.int8)
    slots = linear.Templates(terms).slots(facts, np.arange(3, len(units.keys) - 2), 1 << 20)
    of_token = NO_VOCABULARY.facts_of("Été"), Division("dá", "da", 0, ("me\t",)).facts(True)
    described = repr([slots.tolist(), [list(map(int, own)) for own in of_token]])
    assert crc32(described.encode()) == 1474263553


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from([*_ODD, *" 。:(@\n", "lo", "học "]), min_size=1, max_size=4))
def test_work_grows_in_step_with_the_text(units):
    def calls(language, times):
        tokenizer, profile = Tokenizer("learnt", part=part_of(language)), cProfile.Profile()
        profile.runcall(tokenizer.split, "".join(units) * times)
        return sum(own.callcount for own in profile.getstats())

    for language in (romance, unspaced, syllabic):
        calls(language, 2)  # compiles the patterns
        assert calls(language, 1200) < 5 * calls(language, 300)


def test_a_heap_of_accents_is_never_composed(monkeypatch):
    def composing(form, text):
        assert len(text) <= 500  # it takes quadratic time
        return normalize(form, text)

    for module in (letters, clitics):
        monkeypatch.setattr(module, "normalize", composing)
    text = "des 1 á" + "\u0301\u0316" * 3000 + "lo"
    assert words(text, learnt(romance))[-1] == text[6:]


def _damaged(part):
    for name, array in part.arrays.items():
        yield name, {key: own for key, own in part.arrays.items() if key != name}
        yield name, part.arrays | {name: array.astype(np.float32)}
        if name.endswith(("templates", "verdicts")):
            yield name, part.arrays | {name: np.full_like(array, 99)}
        if name.endswith(("weights", "classes", "verdicts")):
            yield name, part.arrays | {name: array[1:]}


def test_damaged_arrays_are_refused():
    part = part_of(romance)
    for name, arrays in _damaged(part):
        if not name.startswith("sentences"):
            with pytest.raises(ModelError, match="damaged"):
                Tokenizer("learnt", part=Part(part.description, arrays))


@pytest.mark.parametrize(
    "change",
    [{"sure": []}, {"sure": {"du": "de le"}}, {"doubtful": {"du": ["", 1]}}, {"after": 1}],
    ids=str,
)
def test_damaged_tables_are_refused(change):
    description, arrays = part_of(romance)
    changed = description | {"multiwords": description["multiwords"] | change}
    with pytest.raises(ModelError, match="damaged"):
        Tokenizer("learnt", part=Part(changed, arrays))


@pytest.mark.skipif(not native.core, reason="needs the C extensions")
@pytest.mark.parametrize("size", [0, 3, 5000])
def test_c_and_numpy_agree(size):
    twins = native.REFERENCES
    random = np.random.default_rng(size)
    keys, bits = random.integers(0, 9, size, np.uint32), random.integers(0, 256, 64, np.uint8)
    assert known_words.match_words(keys, bits) == twins["match_words"](keys, bits)
    arguments = (
        random.integers(0, 1 << 32, size + 9, np.uint32),
        np.arange(size) + 3,
        random.integers(-3, 7, (5, 4)),
        random.integers(0, 1 << 32, (5, 4), np.uint32),
        random.integers(-127, 128, 256, np.int8),
    )
    assert linear.sum_weights is not twins["sum_weights"]
    assert linear.sum_weights(*arguments) == twins["sum_weights"](*arguments)


@pytest.mark.skipif(not native.core, reason="needs the C extensions")
@pytest.mark.parametrize(
    ("place", "step", "weights"), [(0, -1, 2), (3, 1, 2), (-1, 0, 2), (1, 2**63 - 1, 2), (0, 0, 3)]
)
def test_c_reads_nothing_out_of_range(place, step, weights):
    facts, factors = np.ones((2, 4), np.uint32)
    with pytest.raises(ValueError, match=r"range|size"):
        linear.sum_weights(
            facts, np.array([place]), np.full(4, step), factors, np.zeros(weights, np.int8)
        )


def test_the_short_cut_to_a_kind_agrees_with_the_patterns():
    usual = {c: kind for c in map(chr, range(0xA000)) if (kind := letters.usual_kind(c))}
    assert len(usual) > 20_000
    assert usual == {character: letters.matched_kind(character) for character in usual}
    assert not letters.compiled(letters._EXTENDER).search("".join(usual) + "\n")
