import json
import os
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from morphology.inflected import DEV, STEMS, TRAIN, trained

import wordclass
from wordclass import native
from wordclass.annotating import lemmas
from wordclass.core import vocabulary
from wordclass.models.parts import Part
from wordclass.pipeline.languages import with_lexicon
from wordclass.splitting.lexicon import read_lexicon
from wordclass.tagger import model_of

ODD = ["", " ", "en", "ge", "get", "İen", "ßen", "ǅed", "\ud800en", "a\0", "’s", "é", "x" * 300]


def analysed(tagger, sentences, **keywords):
    return [[s.feats, s.lemmas] for s in tagger.tag_sentences(sentences, **keywords)]


def with_lemmas(tagger, lemmas):
    return wordclass.Tagger(with_lexicon(model_of(tagger), read_lexicon({"lemmas": lemmas})))


def jumble(count, longest=12):
    chance = random.Random(3)
    words = [word for s in DEV for word in s.words] + ODD * 3
    words += [own for word in words[::3] for own in (word.upper(), f"ge{word}", f"z{word}en")]
    return [chance.choices(words, k=chance.randint(0, longest)) for _ in range(count)]


def test_a_verb_agrees_with_a_subject_beyond_the_window():
    for subject, number in ((STEMS[0], "Sing"), (STEMS[0] + "en", "Plur")):
        sentence = trained().tag_words([subject, *["very"] * 5, STEMS[1] + "ed", "."])
        assert sentence.feats[-2] == f"Number={number}|VerbForm=Fin"


def test_the_sentence_decides_between_a_words_lemmas():
    for clitic in ("'s", "’s"):
        for verb, lemma in ((f"ge{STEMS[2]}t", "have"), (f"{STEMS[2]}ing", "be")):
            assert trained().tag_words(["mice", clitic, "very", verb, "."]).lemmas[1] == lemma


@pytest.mark.parametrize(
    ("words", "lemmas"),
    [
        ("Zuzoken very zapoded Zaria .", "zuzok very zapod Zaria ."),
        ("mice 's gezapodt .", "mouse have zapod ."),
        ("Mice very zapoded .", "mouse very zapod ."),
    ],
)
def test_new_words_lose_prefixes_suffixes_and_capitals(words, lemmas):
    assert trained().tag_words(words.split()).lemmas == lemmas.split()


def test_features_never_contradict_the_label():
    seen = {(t.upos, t.xpos, t.feats) for s in TRAIN for t in s}
    assert {
        (t.upos, t.xpos, t.feats) for s in trained().tag_sentences(jumble(200)) for t in s
    } <= seen


@given(st.lists(st.text() | st.sampled_from(ODD), max_size=5))
def test_a_lemma_is_never_empty(words):
    lemmas = trained().tag_words(words).lemmas
    assert len(lemmas) == len(words)
    assert all(lemmas)


def test_results_do_not_depend_on_batch_order_threads_or_cache(monkeypatch):
    sentences = jumble(150) + jumble(4, longest=900)
    alone = [analysed(trained(), [words])[0] for words in sentences]
    fresh = wordclass.Tagger(model_of(trained()))
    assert analysed(fresh, sentences[::-1], threads=2)[::-1] == alone
    monkeypatch.setattr("wordclass.annotating.rows.BYTES", 500_000)
    monkeypatch.setattr(lemmas, "_MOST_PAIRS", 30)
    monkeypatch.setattr(vocabulary, "BYTES", 200_000)
    assert analysed(wordclass.Tagger(model_of(fresh)), sentences) == alone


@pytest.mark.parametrize("engine", native.available_engines()[1:])
def test_every_engine_gives_the_same(engine, tmp_path):
    (tmp_path / "more.tsv").write_text("zmiceen\tNOUN\tiMouse\nGEGET\tP\tGo\nen\tN\tén\n")
    tagger = wordclass.train(
        TRAIN[:9], init=trained(), columns="lemma", dictionary=tmp_path / "more.tsv"
    )
    tagger.save(tmp_path / "model")
    sentences = jumble(150) + jumble(2, longest=600)
    program = (
        "import json, sys, wordclass; tagged = wordclass.load(sys.argv[1]).tag_sentences("
        "json.load(sys.stdin)); print(json.dumps([[s.feats, s.lemmas] for s in tagged]))"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", program, tmp_path / "model"],
        input=json.dumps(sentences).encode(),
        env=os.environ | {native.ENGINE_VARIABLE: engine},
    )
    assert json.loads(output) == analysed(tagger, sentences)


def test_a_lexicon_fixes_lemmas_and_survives_pickling():
    listed = {
        "mice": "rodent",
        "'s": "is",
        "zapoded": {"noun": "no", "V": "zap"},
        "very": {"N": "no"},
    }
    tagger = pickle.loads(pickle.dumps(with_lemmas(trained(), listed)))
    assert tagger.tag_words(["Mice", "very", "zapoded"]).lemmas == ["rodent", "very", "zap"]
    assert tagger.tag_words(["mice", "'s", "gezapodt", "."]).lemmas[1] == "is"
    assert trained().tag_words(["mice", "very"]).lemmas[0] == "mouse"


@pytest.mark.parametrize(
    ("columns", "lemmas", "message"),
    [
        (None, {"a": {"NUON": "b"}}, "'NUON', which the model lacks"),
        (None, {"a": " "}, "has no lemma"),
        (None, {"a": ["b"]}, "expected strings"),
        (None, ["a"], "must give each word its lemma"),
        ("upos,xpos", {"a": "b"}, "It has: upos, xpos"),
    ],
)
def test_a_faulty_lexicon_is_refused_on_loading(columns, lemmas, message):
    with pytest.raises(wordclass.Error, match=message):
        with_lemmas(trained(columns), lemmas)


@pytest.mark.parametrize("name", ["features", "lemmas"])
def test_a_damaged_part_costs_the_tags_nothing_and_never_crashes(name):
    model = model_of(trained())
    part, words = model.part(name), [s.words for s in DEV]
    faulty = [Part({}, {}), Part(dict.fromkeys(part.description, 3), part.arrays)]
    for own, array in part.arrays.items():
        for wrong in (
            array[:0],
            array[:-1],
            array[::-1],
            array * 0,
            np.full_like(array, 120),
            array * 101,
        ):
            faulty.append(Part(part.description, part.arrays | {own: wrong}))
    refused = 0
    for own in faulty:
        tagged = list(wordclass.Tagger(model.with_part(name, own)).tag_sentences(words))
        assert tagged[0].upos == DEV[0].upos
        try:
            assert all(all(s.feats) and all(s.lemmas) for s in tagged)
        except wordclass.Error as error:
            refused += "damaged" in str(error)
    assert refused >= 5


def test_the_bindings_refuse_what_is_out_of_range():
    u32, bounds = np.uint32, np.int64([0, 1])
    sound = [np.zeros((1, 5), np.int16), u32([0]), u32([0, 2]), np.uint16([0, 1])]
    sound += [np.int16([[1], [1]]), np.int32([0, 5]), u32([0]), bounds]
    assert native.built.analyse(*sound) == np.uint16(1).tobytes()
    faults = {1: u32([1]), 2: u32([0, 3]), 3: np.uint16([0, 2]), 6: u32([1]), 7: bounds * 2, 0: b""}
    for place, value in faults.items():
        with pytest.raises(ValueError, match="do not fit"):
            native.built.analyse(*sound[:place], value, *sound[place + 1 :])
