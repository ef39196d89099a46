"""Tags depend on the model and the sentence alone."""

import multiprocessing
import sys
import threading
import tracemalloc
from array import array
from concurrent.futures import ThreadPoolExecutor

import pytest
from engine.tiny import random_sentences, random_words, run, tiny_model

from wordclass import native
from wordclass.core.columns import Coded
from wordclass.core.vocabulary import Vocabulary
from wordclass.tagging.runner import Runner

ENGINES = native.available_engines()
SMALL = 2**18  # bytes: a few hundred words


def small_runner(shape, engine=ENGINES[0], cap=SMALL):
    return Runner(tiny_model(shape), engine, {}, cap)


def alone(shape, sentences, engine=ENGINES[0]):
    roomy = Runner(tiny_model(shape), engine, {})
    return [run(roomy, [sentence]) for sentence in sentences]


def joined(results):
    return tuple([item for result in results for item in result[part]] for part in (0, 1))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shape", ["student", "strided", "senna", "characters", "cube"])
def test_batch_order_and_cap_change_nothing(shape, engine):
    sentences = random_sentences(45, seed=3)
    expected = alone(shape, sentences, engine)
    for cap in (0, SMALL, 2**24):
        runner = small_runner(shape, engine, cap)
        assert run(runner, sentences[::-1]) == joined(expected[::-1])
        assert run(runner, sentences) == joined(expected)


def test_known_words_are_not_encoded_again_until_the_cache_is_full(monkeypatch):
    runner, encoded = small_runner("student"), []
    fill = runner.encoder.fill
    monkeypatch.setattr(runner.encoder, "fill", lambda *a: (encoded.extend(a[0]), fill(*a)))
    expected = run(runner, [["a", "b", "a"]])
    assert run(runner, [["a", "b", "a"]]) == expected
    assert encoded == ["a", "b"]
    for number in range(SMALL // runner.rows([])[0][0].nbytes):
        run(runner, [[str(number)]])
    assert run(runner, [["a", "b", "a"]]) == expected
    assert encoded.count("a") == 2


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("shape", ["student", "strided", "senna"])
def test_a_sentence_that_outgrows_the_cap(shape, engine):
    sentences = [["short"], random_words(1500), [], ["short"]]
    runner = small_runner(shape, engine)
    assert run(runner, sentences) == joined(alone(shape, sentences, engine))


@pytest.mark.parametrize("length", [1, 3000])
def test_the_cache_keeps_to_its_cap(length):
    runner, words = small_runner("student"), [str(i) * length for i in range(30_000 // length)]
    vocabulary = Vocabulary()
    ids, bounds = vocabulary.strings.add(words), array("q", [0, len(words)])
    Coded(vocabulary.strings, ids).values()  # the strings have a limit of their own
    tracemalloc.start()
    try:
        runner.tag(vocabulary, ids, bounds)
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 2 * SMALL
    assert peak < 5e6  # a row for each word would take 19 MB


def test_an_interrupted_job_leaves_no_unwritten_rows(monkeypatch):
    runner, sentences = small_runner("student"), random_sentences(5)

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(runner.encoder, "fill", interrupt)
        run(runner, sentences)
    assert run(runner, sentences) == joined(alone("student", sentences))


def test_threads_share_a_runner_while_it_evicts():
    jobs = [[random_words(300, seed)] for seed in range(60)]
    runner = small_runner("student")
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda job: run(runner, job), jobs))
    assert found == alone("student", [job[0] for job in jobs])


def _check_in_child(runner, sentences, expected):
    sys.exit(run(runner, sentences) != expected)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_fork_while_another_thread_is_half_way_through_a_job(monkeypatch):
    runner, sentences = small_runner("student"), random_sentences(10)
    expected, fill = joined(alone("student", sentences)), runner.encoder.fill
    half_way, forked = threading.Event(), threading.Event()

    def fill_late(*arguments):
        if not half_way.is_set():
            half_way.set()
            forked.wait()
        fill(*arguments)

    monkeypatch.setattr(runner.encoder, "fill", fill_late)
    thread = threading.Thread(target=run, args=(runner, sentences))
    thread.start()
    half_way.wait()
    fork = multiprocessing.get_context("fork")
    child = fork.Process(target=_check_in_child, args=(runner, sentences, expected), daemon=True)
    child.start()
    forked.set()
    thread.join()
    child.join(60)
    assert child.exitcode == 0
