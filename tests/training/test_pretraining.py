import io
import itertools
import random
from collections import Counter

import numpy as np
import pytest
from training.corpora import STEMS, grammar

from wordclass.training.pretraining import counting, objective, pretrain_job, spool
from wordclass.training.pretraining.spool import EDGE, FIRST_WORD, UNKNOWN, Spool

SENTENCES = [sentence.words for sentence in grammar(1500)]
TEXT = "\n".join(map(" ".join, SENTENCES))


def read_as_word2vec(path):
    header, *lines = path.read_text().splitlines()
    words = [line.split(" ")[0] for line in lines]
    values = np.array([line.split(" ")[1:] for line in lines], float)
    assert header == "{} {}".format(*values.shape)
    return words, values


@pytest.mark.parametrize("flags", ["", "--objective ranking --epochs 8"])
def test_words_that_behave_alike_get_near_vectors_each_time(cli, tmp_path, flags):
    command = f"pretrain text.txt --from lines --size 8 -q {flags} -o"
    assert cli(f"{command} first", {"text.txt": TEXT}) == (0, "", "")
    words, values = read_as_word2vec(tmp_path / "first")
    values /= np.linalg.norm(values, axis=1, keepdims=True)
    nearest = dict(zip(words, (values @ values.T).argsort(1)[:, -2], strict=True))
    assert words[nearest["the"]] == "my"
    assert all(words[nearest[f"{stem}ish"]][:-3] in STEMS for stem in STEMS)
    cli(f"{command} second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.usefixtures("corpus_files")
def test_train_reads_what_pretrain_writes(cli):
    assert cli("pretrain train.conllu dev.conllu -o vectors.txt.gz").status == 0
    flags = "--preset bilinear --epochs 1 --vectors vectors.txt.gz"
    assert cli(f"train train.conllu -o model {flags}").status == 0
    assert "Nearest words: my" in cli("explain the -m model").out


def test_windows_fold_case_and_digits_and_stay_in_their_sentence():
    sentences = [["The", "12", "the", "rare"], ["7", "THE"], ["x" * 99] * 2]
    text = Spool(io.BytesIO(), sentences, most_words=9, min_count=2)
    assert (text.words, text.counts.tolist()) == (["the", "0"], [3, 2])
    the, number = FIRST_WORD, FIRST_WORD + 1
    assert text.windows(0, text.places).tolist() == [
        [EDGE, EDGE, the, number, the],
        [EDGE, the, number, the, UNKNOWN],
        [the, number, the, UNKNOWN, EDGE],
        [EDGE, EDGE, number, the, EDGE],
        [EDGE, number, the, EDGE, EDGE],
    ]


def test_counts_do_not_depend_on_where_blocks_end(monkeypatch):
    text = Spool(io.BytesIO(), SENTENCES[:200], 100, 1)
    whole = counting.context_counts(text)
    assert (whole.sum(1) == 4 * text.counts).all()
    monkeypatch.setattr(counting, "_BLOCK", 7)
    assert (counting.context_counts(text) == whole).all()


def test_endless_new_words_are_forgotten_and_common_ones_still_counted(monkeypatch):
    monkeypatch.setattr(spool, "MOST_COUNTED", 100)
    monkeypatch.setattr(spool, "_BATCH_WORDS", 100)
    chance = random.Random(0)
    noisy = [[*words, "".join(chance.choices("qxzjvw", k=9))] for words in SENTENCES]
    text = Spool(io.BytesIO(), noisy, most_words=10_000, min_count=1)
    assert len(text.words) == 100
    expected = Counter(word.lower() for words in SENTENCES for word in words)
    assert expected.items() <= set(zip(text.words, text.counts.tolist(), strict=True))


def test_the_time_limit_stops_reading_and_training(cli, tmp_path, monkeypatch):
    class Clock:
        monotonic = itertools.count().__next__  # a second passes at each look

    monkeypatch.setattr(pretrain_job, "time", Clock)
    monkeypatch.setattr(objective, "time", Clock)
    monkeypatch.setattr(objective, "_RUNS", 4)
    flags = "--from lines --objective ranking --epochs 1000000 --minutes 1 --size 4 -q"
    status, _, err = cli(f"pretrain text.txt -o vectors {flags}", {"text.txt": TEXT})
    assert status == 0
    assert "reading took half of --minutes" in err
    assert "the" in read_as_word2vec(tmp_path / "vectors")[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("empty.txt -o vectors", "Give more text"),
        ("missing.txt -o vectors", "no such file"),
        ("text.txt -o nowhere/vectors", "its folder does not exist"),
        (". -o text.txt", "is also an input"),
        ("text.txt -o vectors --epochs 2", "for --objective ranking"),
        ("text.txt -o vectors --minutes nan", "must be above 0"),
        ("text.txt -o vectors --size 100000", "at most 1,000"),
    ],
)
def test_bad_input_is_named(cli, tmp_path, arguments, message):
    status, _, err = cli(f"pretrain -q {arguments}", {"empty.txt": "", "text.txt": TEXT[:500]})
    assert (status, err.count("\n")) == (1, 1)
    assert message in err
    assert not (tmp_path / "vectors").exists()


def test_capitals_count_only_in_mid_sentence():
    sentences = [["Bill", "met", "Bill"], ["Met", "the", "bill"], ["The", "BILL"]]
    text = Spool(io.BytesIO(), sentences, most_words=9, min_count=1)
    assert dict(zip(text.words, text.capitals, strict=True)) == {"bill": 2, "met": 0, "the": 0}


def test_a_rare_word_borrows_the_contexts_of_its_ending():
    usual = [["the", f"{stem}ness"] for stem in STEMS] + [["to", f"{stem}ify"] for stem in STEMS]
    text = Spool(io.BytesIO(), [*usual * 20, ["oddness"], ["oddify"]], most_words=99, min_count=1)
    vectors = dict(zip(text.words, counting.vectors_by_counting(text, 8), strict=True))
    noun, verb = vectors[f"{STEMS[0]}ness"], vectors[f"{STEMS[0]}ify"]
    assert vectors["oddness"] @ (noun - verb) > 0 > vectors["oddify"] @ (noun - verb)
