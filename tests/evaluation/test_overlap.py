"""A sentence that was trained on is no test. Tags here are random, so only memory gets them."""

import random
from functools import cache

import pytest

import wordclass
from wordclass import Sentence
from wordclass.tagger import model_of

QUICK = {"preset": "word-linear", "epochs": 8, "learning_rate": 0.3, "word_dropout": 0.0}


def made_up(count, seed):
    chance = random.Random(seed)
    rows = (["".join(chance.choices("abcdéfgh", k=9)) for _ in range(10)] for _ in range(count))
    return [Sentence(row, chance.choices(["NOUN", "VERB", "ADJ", "ADV"], k=10)) for row in rows]


TRAIN, NEW = made_up(200, 0), made_up(40, 1)


def train(corpus=TRAIN, **keywords):
    return wordclass.train(corpus, progress=False, **QUICK | keywords)


@cache
def trained():
    return train(dev=TRAIN[:1] + NEW)


@pytest.mark.parametrize(
    ("dev", "told"),
    [
        (NEW + TRAIN[:40], "40 of the 80 .* left out of the scores"),
        (TRAIN[:40], "40 of the 40 .* left out of training"),
        (TRAIN, "a tenth of that is held out"),
    ],
)
def test_dev_scores_are_of_new_sentences(dev, told):
    with pytest.warns(UserWarning, match=told):
        assert model_of(train(dev=dev)).card["dev"]["upos"] < 40


def test_a_corpus_that_is_given_twice_holds_out_both_copies():
    assert model_of(train(TRAIN + TRAIN[::-1])).card["dev"]["upos"] < 40


def test_with_nothing_to_spare_the_card_has_no_dev_score():
    with pytest.warns(UserWarning, match="tell nothing about new text"):
        assert "dev" not in model_of(train(NEW, dev=NEW)).card


def test_evaluate_leaves_out_what_the_model_or_its_forebear_learnt(tmp_path):
    trained().save(tmp_path / "model")
    adapted = wordclass.train(made_up(20, 2), init=trained(), epochs=1, progress=False)
    recased = [
        Sentence([w.upper().replace("É", "E\u0301") for w in s.words], s.upos) for s in TRAIN
    ]
    for model in (tmp_path / "model", adapted):
        scores, alone = (wordclass.evaluate(model, own) for own in (recased[:40] + NEW, NEW))
        assert (scores.upos, scores.words) == (alone.upos, 400)
        assert "40 of the 80 sentences" in scores.notes[0]
        assert scores.columns["upos"].confusions[0].examples[0].sentence > 40


@pytest.mark.parametrize(
    ("gold", "told"), [(TRAIN, "tell nothing"), (TRAIN[:1] + NEW, "would recur")]
)
def test_the_training_corpus_or_a_chance_repeat_is_scored_with_a_note(gold, told):
    scores = wordclass.evaluate(trained(), gold)
    assert scores.sentences == len(gold)
    assert told in scores.notes[0]


@pytest.mark.parametrize("test", [TRAIN[:40], TRAIN[:40] + NEW])
def test_compare_trains_and_scores_on_different_sentences(test):
    comparison = wordclass.compare([QUICK], TRAIN, test=test, seeds=1, progress=False)
    assert comparison.rows[0].accuracy < 40
    assert "also in the training corpus" in comparison.notes[0]


def test_stock_phrases_are_scored_as_often_as_the_corpus_repeats_them():
    thanks = [Sentence(["Thank", "you"], ["VERB", "NOUN"])]
    tagger = train(TRAIN + thanks * 400, dev=NEW)
    assert wordclass.evaluate(tagger, NEW + thanks * 80).sentences == 120
    assert wordclass.evaluate(tagger, NEW + thanks * 800).sentences == 40


def test_compare_scores_no_model_on_what_one_of_them_learnt():
    comparison = wordclass.compare([trained(), "en"], TRAIN[:40] + NEW, progress=False)
    assert comparison.words == 400
    assert comparison.rows[0].accuracy < 40
