import copy
import os
import pickle
import signal
import subprocess
import sys
import threading
import weakref
from itertools import count, islice

import numpy as np
import pytest
from engine.tiny import random_sentences, tiny_model
from hypothesis import given, settings
from hypothesis import strategies as st

import wordclass
from wordclass import Document, Sentence, Tagger, native
from wordclass import tagger as tagger_module

TINY = Tagger(tiny_model("student"))
TEXT = "  The dog didn't bark.\r\n\r\nCafé 😀 costs $5, they said. It’s late"


def facts(sentences):
    return [[(t.text, t.upos, t.xpos, t.confidence, t.start, t.end) for t in s] for s in sentences]


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("wordclass.pipeline.stages.BATCH_WORDS", 300)
    monkeypatch.setattr(tagger_module, "BATCH_CHARACTERS", 300)


def test_the_bundled_model_tags_english():
    document = wordclass.tag("The dog didn't chase two cats. She laughed!")
    first, second = document.sentences
    assert first.words == ["The", "dog", "did", "n't", "chase", "two", "cats", "."]
    assert first.upos == ["DET", "NOUN", "AUX", "PART", "VERB", "NUM", "NOUN", "PUNCT"]
    assert second.xpos == ["PRP", "VBD", "."]
    assert document.tokens == [*first, *second]
    cats = first[-2]
    assert (cats.wordnet, cats.universal12, cats.feats, cats.lemma) == (
        "n",
        "NOUN",
        "Number=Plur",
        "cat",
    )
    assert 0.5 < cats.confidence <= 1
    assert wordclass.load().columns == ("upos", "xpos", "feats", "lemma", "chunk", "entity")


def test_every_way_of_calling_gives_the_same_tags():
    document, split = TINY.tag(TEXT), TINY.tokenize(TEXT)
    assert [s.words for s in split.sentences] == [s.words for s in document.sentences]
    assert {(t.upos, t.xpos, t.confidence) for t in split.tokens} == {(None, None, None)}
    assert facts(TINY.tag_sentences(split.sentences)) == facts(document.sentences)
    for sentence in document.sentences:
        for given_words in (sentence.words, tuple(sentence.words), np.array(sentence.words)):
            assert TINY.tag_words(given_words) == sentence
        assert {(t.start, t.end) for t in TINY.tag_words(iter(sentence.words))} == {(None, None)}


@settings(max_examples=60)
@given(st.lists(st.text("aA.!'\" \n\r\u200d\ufeff😀\ud800\0", max_size=14), max_size=8))
def test_texts_do_not_affect_each_other_and_offsets_are_exact(texts):
    for text, document in zip(texts, TINY.tag_texts(texts), strict=True):
        assert document.text == text
        assert facts(document.sentences) == facts(TINY.tag(text).sentences)
        assert all(text[t.start : t.end] == t.text for t in document.tokens)


def test_empty_input_gives_empty_output():
    assert TINY.tag("").sentences == TINY.tag(" \n").tokens == TINY.tokenize("").tokens == []
    assert [*TINY.tag_texts([])] == [*TINY.tag_sentences([])] == []
    assert TINY.tag_words([]) == Sentence([], [], [])
    assert [len(s.upos) for s in TINY.tag_sentences([[], ["a", "", " "], []])] == [0, 3, 0]


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("threads", [2, np.int64(5)])
def test_threads_keep_the_order_and_the_tags(threads):
    sentences = random_sentences(300)
    assert facts(TINY.tag_sentences(sentences, threads=threads)) == facts(
        map(TINY.tag_words, sentences)
    )
    texts = [" ".join(words) for words in sentences]
    several, one = (TINY.tag_texts(texts, threads=n) for n in (threads, 1))
    assert [facts(d.sentences) for d in several] == [facts(d.sentences) for d in one]


@pytest.mark.usefixtures("small_batches")
@pytest.mark.parametrize("threads", [1, 3])
def test_endless_input_is_read_lazily_and_leaves_no_thread(threads):
    before = threading.active_count()
    for method, item in ((TINY.tag_sentences, ["word"]), (TINY.tag_texts, "word")):
        asked = count()
        results = method((item for _ in asked), threads=threads)
        assert next(asked) == 0
        assert len([*islice(results, 1)]) == 1
        assert next(asked) <= (2 if threads == 1 else 2000)
        del results
    assert threading.active_count() == before


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("fault", [None, ["a", None]])
def test_what_came_before_a_fault_is_still_given(threads, fault):
    results = TINY.tag_sentences([["a"]] * 40 + [fault, ["b"]], threads=threads)
    assert len([*islice(results, 40)]) == 40
    with pytest.raises(wordclass.Error, match="NoneType"):
        next(results)


def test_a_caller_may_reuse_its_list():
    def refilled(words):
        for number in range(30):
            words[:] = [str(number)]
            yield words

    assert [s.words for s in [*TINY.tag_sentences(refilled([]))]] == [[str(i)] for i in range(30)]


def test_a_sentence_keeps_what_the_model_does_not_predict():
    old = Sentence(["a", "b"], upos=["X", None], feats=["_", "Case=Nom"])
    new = TINY.tag_words(old)
    assert (new.upos, new.feats) == (TINY.tag_words(["a", "b"]).upos, old.feats)
    assert (old.upos, old.xpos, type(new.words)) == (["X", None], None, list)


def test_edited_words_lose_their_offsets():
    sentence = TINY.tag(TEXT).sentences[1]
    sentence.words.insert(0, "And")
    assert {token.start for token in TINY.tag_words(sentence)} == {None}


def test_a_replaced_word_keeps_its_tags_and_loses_what_the_model_and_the_text_said():
    before, edited = (TINY.tag(TEXT).sentences[0] for _ in range(2))
    edited.words[1] = "greyhound"
    edited.upos[0] = "MINE"
    expected = facts([before])
    expected[0][0] = ("The", "MINE", *expected[0][0][2:])
    expected[0][1] = ("greyhound", before.upos[1], before.xpos[1], None, None, None)
    assert facts([edited]) == facts([pickle.loads(pickle.dumps(edited))]) == expected
    table = wordclass.table(edited)
    names = ("word", "upos", "xpos", "confidence", "start", "end")
    assert [*zip(*map(table.get, names), strict=True)] == expected[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conllu", "1\tGo\t_\tVERB\t_\t_\t0\troot\t_\t_\n"),
        ("a.csv", "word,upos,note\nGo,VERB,mine\n"),
    ],
)
def test_an_added_word_never_drops_a_files_other_columns(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    (sentence,) = wordclass.read(path)
    sentence.words.append("!")
    sentence.upos.append("PUNCT")
    with pytest.raises(wordclass.Error, match="no longer fit"):
        wordclass.write([sentence], path)
    assert path.read_text() == text


def test_retagging_replaces_every_column_or_those_named():
    old = Sentence(["She", "leaves"], ["X", "NOUN"], ["X", "NNS"], ["_", "A=B"], ["x", "leaf"])
    tagger = wordclass.load()
    assert tagger.tag_words(old) == tagger.tag_words(old.words)
    (new,) = tagger.tag_sentences([old], columns=["upos", "lemma"])
    assert new == Sentence(old.words, ["PRON", "VERB"], old.xpos, old.feats, ["she", "leave"])


def test_tags_must_follow_an_added_word(tmp_path):
    sentence = TINY.tag("The dog").sentences[0]
    upos = sentence.upos[:]
    sentence.words.insert(0, "And")
    for read in (
        lambda: sentence[0].upos,
        lambda: wordclass.table(sentence),
        lambda: wordclass.write([sentence], tmp_path / "a.conllu"),
    ):
        with pytest.raises(wordclass.Error, match="has 3 words, but its list upos has 2"):
            read()
    sentence.upos.insert(0, "CC")
    with pytest.raises(wordclass.Error, match="has 3 words, but its list xpos has 2"):
        wordclass.write([sentence], tmp_path / "a.conllu")
    sentence.xpos.clear()
    assert facts([sentence]) == [
        [(word, tag, *[None] * 4) for word, tag in zip(sentence.words, ["CC", *upos], strict=True)]
    ]
    wordclass.write([sentence], tmp_path / "a.conllu")
    assert [*wordclass.read(tmp_path / "a.conllu")] == [Sentence(sentence.words, sentence.upos)]


def test_a_phrase_that_a_line_wraps_gets_one_answer():
    tagger = wordclass.load(TINY, lexicon={"tags": {"New York": "X5"}})
    wrapped, plain = (tagger.tag(f"In New{gap}York now").sentences[0] for gap in "\n ")
    assert wrapped.words[1] == "New\nYork"
    assert wrapped.xpos == plain.xpos == tagger.tag_words(wrapped).xpos
    assert [token.alternatives() for token in wrapped] == [token.alternatives() for token in plain]
    assert tagger.explain(wrapped, 1).chosen == tagger.explain(plain, 1).chosen


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.usefixtures("small_batches")
def test_a_forked_child_goes_on_with_its_parents_threads():
    texts = [" ".join(words) for words in random_sentences(300)]
    expected = [facts(document.sentences) for document in TINY.tag_texts(texts)]
    results = (facts(document.sentences) for document in TINY.tag_texts(texts, threads=2))
    first = [next(results)]
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(120)
            os._exit([*first, *results] != expected)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert [*first, *results] == expected


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda: TINY.tag(["a"]), TypeError, r"tag_words\("),
        (lambda: TINY.tag(b"a"), TypeError, "not bytes"),
        (lambda: TINY.tokenize(None), TypeError, "not NoneType"),
        (lambda: TINY.tag_words("a b"), TypeError, r"use tag\("),
        (lambda: TINY.tag_words(["a", ("b", "NN")]), TypeError, "must be a str, not tuple"),
        (lambda: TINY.tag_texts("a b"), TypeError, r"use tag\("),
        (lambda: [*TINY.tag_texts([float("nan")])], TypeError, "not float"),
        (lambda: TINY.tag_sentences(3), TypeError, "not int"),
        (lambda: [*TINY.tag_sentences(["a", "b"])], TypeError, "list of words"),
        (lambda: TINY.tag_sentences([], threads=0), ValueError, "threads"),
        (lambda: TINY.tag_texts([], threads="2"), TypeError, "threads"),
        (lambda: TINY.explain(["a"], 1), IndexError, "no word 1"),
        (lambda: TINY.explain(["a"], slice(1)), TypeError, "index"),
        (lambda: TINY.tag_words(["a"])["a"], TypeError, "index"),
        (lambda: TINY.tag_words(["a"])[0].alternatives(-1), ValueError, "k must"),
        (lambda: TINY.tag_words(["a"])[0].alternatives(1.5), TypeError, "k must"),
        (lambda: Sentence(["a"])[0].alternatives(), ValueError, "tag this sentence"),
        (lambda: Sentence("a b"), TypeError, "list of words"),
        (lambda: Sentence(["a"], upos="X"), TypeError, "upos"),
        (lambda: Sentence(["a"], xpos=["X", "Y"]), ValueError, "2 tags for 1 words"),
        (lambda: Tagger("model.safetensors"), TypeError, "load"),
        (lambda: wordclass.load(TINY, lexicon={"tags": {"a": "Z"}}), ValueError, "model lacks"),
        (lambda: TINY.save("no/such/folder"), FileNotFoundError, "folder does not exist"),
    ],
)
def test_mistakes_get_our_error_and_the_built_in_one(call, kind, message):
    with pytest.raises(wordclass.Error, match=message) as caught:
        call()
    assert isinstance(caught.value, kind)


def test_a_sentence_is_a_sequence_of_tokens():
    sentence = Sentence(["a", "b", "c"], xpos=["DT", None, "NN"])
    assert [token.text for token in reversed(sentence)] == ["c", "b", "a"]
    assert sentence[1:] == [sentence[1], sentence[-1]]
    assert (sentence.index(sentence[2]), len({sentence[0], sentence[0]})) == (2, 1)
    assert (sentence[1].xpos, sentence[0].upos, sentence.comments) == (None, None, [])
    assert eval(repr(sentence)) == sentence != Sentence(["a", "b", "c"])
    assert repr(sentence[0]) == "Token('a', xpos='DT')"
    assert repr(wordclass.tag("Hi")) == "Document('Hi', 1 sentence)"


@pytest.mark.parametrize("shape", ["student", "word-linear"])
def test_alternatives_start_with_the_tag_and_sum_to_one(shape):
    for sentence in Tagger(tiny_model(shape)).tag_sentences(random_sentences(4)):
        for token in sentence:
            every = token.alternatives(100)
            assert every[:3] == token.alternatives()
            assert every[0][:2] == (token.upos, token.xpos)
            assert every[0].probability == pytest.approx(token.confidence, abs=1e-3)
            assert sum(own.probability for own in every) == pytest.approx(1, abs=1e-5)


def test_a_word_of_letters_is_never_punctuation_unless_a_lexicon_says_so():
    def allowed(tagger, word):
        return {own.upos for own in tagger.tag_words([word])[0].alternatives(100)}

    listed = wordclass.load(TINY, lexicon={"tags": {"stop": "U3"}})
    assert allowed(listed, "stop") == {"U3"} == {*listed.tag_words(["stop"]).upos}
    assert allowed(TINY, "stop") == {"U0", "U1", "U2"}
    assert allowed(TINY, "--") == {"U0", "U1", "U2", "U3"}


def test_results_pickle_without_the_model_or_their_neighbours():
    document = [*TINY.tag_texts([TEXT] * 300)][150]
    for copied in (pickle.loads(pickle.dumps(document)), copy.deepcopy(document)):
        assert isinstance(copied, Document)
        assert facts(copied.sentences) == facts(document.sentences)
        assert facts(TINY.tag_sentences(copied.sentences)) == facts(document.sentences)
    assert len(pickle.dumps(document)) < 4000


def test_a_pickle_runs_on_another_engine_with_its_lexicon():
    tagger = wordclass.load(TINY, lexicon={"tags": {"The dog": "X5"}})
    expected = facts(tagger.tag(TEXT).sentences)
    assert expected[0][0][:3] == ("The dog", "U1", "X5")
    script = """
import pickle, sys
tagger, text = pickle.load(sys.stdin.buffer)
engine = tagger._pipeline.predictor.runner.engine
result = tagger.tag(text), engine, {"torch", "concurrent"} & {*sys.modules}
pickle.dump(result, sys.stdout.buffer)"""
    output = subprocess.check_output(
        [sys.executable, "-c", script],
        input=pickle.dumps((tagger, TEXT)),
        env=os.environ | {native.ENGINE_VARIABLE: "numpy"},
    )
    document, engine, heavy_modules = pickle.loads(output)
    assert (facts(document.sentences), engine, heavy_modules) == (expected, "numpy", set())


def test_the_environment_chooses_the_engine(monkeypatch):
    for engine in native.available_engines():
        monkeypatch.setenv(native.ENGINE_VARIABLE, f" {engine.upper()} ")
        assert Tagger(tiny_model("bilinear"))._pipeline.predictor.runner.engine == engine
    monkeypatch.setenv(native.ENGINE_VARIABLE, "abacus")
    with pytest.raises(wordclass.Error, match=r"this machine runs: .*numpy"):
        wordclass.load()


def test_a_dropped_tagger_frees_its_cache_at_once():
    tagger = Tagger(tiny_model("student"))
    tagger.tag(TEXT)
    cache = weakref.ref(*tagger._pipeline.predictor.vocabularies._idle.values())
    del tagger
    assert cache() is None


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    TINY.save(path := tmp_path / "model")
    old = path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(TINY._model, "to_bytes", lambda: 1 / 0)
        TINY.save(path)
    assert [own.read_bytes() for own in tmp_path.iterdir()] == [old]
