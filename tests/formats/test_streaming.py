"""Sentences are read and written many at a time, and a program cannot tell."""

import gc
import os
import threading
import time
from pathlib import Path

import pytest

import wordclass
from wordclass.cli import main
from wordclass.core.batch import Batch

DOGS = "1\tDogs\tdog\tNOUN\tNNS\t_\t0\troot\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t1\tdep\t_\t_\n\n"


@pytest.mark.parametrize("count", [2, 300])
def test_an_edit_after_a_sentence_was_given_does_not_reach_back(count, written):
    def twice():
        for sentence in wordclass.tag("The dog barks. " * count).sentences:
            yield sentence
            sentence.words[1] = "cat"
            yield sentence

    assert written(twice(), "lines") == "The dog barks.\nThe cat barks.\n" * count
    tagged = wordclass.load().tag_sentences(twice())
    assert [own.words[1] for own in tagged] == ["dog", "cat"] * count


def test_a_few_kept_sentences_do_not_keep_the_corpus(saved, written):
    def batches():
        gc.collect()
        return sum(isinstance(own, Batch) for own in gc.get_objects())

    path, before = saved("# note = kept\n" + DOGS * 100, "a.conllu"), batches()
    kept = [own for n, own in enumerate(wordclass.read([path] * 40)) if n % 100 == 50]
    assert batches() - before < 10
    assert kept[0].lemmas == ["dog", "bark"] and kept[0].document == "a.conllu"
    assert written(kept, "conllu").count(DOGS) == 40


@pytest.mark.parametrize(("text", "name"), [("A. Go on.", "a.txt"), ("<p>A! Go on.</p>", "a.xml")])
def test_comments_can_be_added_to_any_sentence(text, name, saved, written):
    sentences = [*wordclass.read(saved(text, name)), wordclass.Sentence(["Yes"])]
    for sentence in sentences[-2:]:
        sentence.comments.append("# seen = yes")
    assert written(sentences, "conllu").count("# seen = yes\n") == 2


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs a pipe that has a name")
def test_a_pipe_that_never_falls_silent_is_not_waited_for():
    reading, writing = os.pipe()
    sent, arrived = 0, threading.Event()

    def feed():
        nonlocal sent
        while sent < 2000 and not arrived.is_set():
            sent += bool(os.write(writing, DOGS.encode()))
            time.sleep(0.003)
        os.close(writing)

    threading.Thread(target=feed).start()
    for number, _ in enumerate(wordclass.read(f"/dev/fd/{reading}", "conllu")):
        if number == 400:
            arrived.set()
    os.close(reading)
    assert sent < 2000


def test_the_limit_on_a_sentence_counts_characters(parsed):
    lines = (f"{n}\t{'é' * 70}\t_\t_\t_\t_\t_\t_\t_\t_\n" for n in range(1, 70_001))
    assert len(parsed("".join(lines), "conllu")[0]) == 70_000


def test_a_word_that_is_left_out_is_not_refused(saved, tmp_path):
    path = saved('{"words": ["a", "b"]}\n' * 500 + '{"words": ["\\ud800"]}\n', "a.jsonl")
    wordclass.write((own for own in wordclass.read(path) if len(own) == 2), tmp_path / "a.parquet")
    assert len([*wordclass.read(tmp_path / "a.parquet")]) == 500


def test_every_sentence_before_a_refused_one_is_written(saved, capfd):
    line = '{"words": ["%s"], "xpos": ["NN"]}\n'
    path = saved(line % "a" * 50 + line % "a\\tb" + line % "a" * 50, "a.jsonl")
    assert main(["convert", str(path), "--to", "slash"])
    out, error = capfd.readouterr()
    assert out == "a/NN\n" * 50 and "sentence 51" in error
