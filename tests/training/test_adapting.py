import pytest
from training.corpora import DEV, TRAIN, train

import wordclass
from wordclass import Sentence
from wordclass.models.parts import Part

GREETINGS = [
    Sentence([*s.words[:-1], "lol", "."], [*s.upos[:-1], "X", "PUNCT"], [*s.xpos[:-1], "LOL", "."])
    for s in TRAIN[:60]
]
STILL = {"epochs": 1, "learning_rate": 1e-9}


@pytest.mark.parametrize(
    "shape",
    [
        {},
        {"preset": "sequence-linear"},
        {"preset": "log-bilinear"},
        {"preset": "char-highway", "hidden": 32, "learning_rate": 0.01},
        {"second_stage": 8, "threshold": 1},
    ],
    ids=str,
)
def test_adapting_starts_from_the_model_and_learns_new_words_and_tags(shape):
    base = train(**shape)
    unmoved = train(GREETINGS, init=base, **STILL)
    words = [s.words for s in DEV]
    assert list(unmoved.tag_sentences(words)) == list(base.tag_sentences(words))
    mixed = GREETINGS + TRAIN[:20]  # else the place before the full stop would say it all
    adapted = train(mixed, dev=mixed, init=base, epochs=5)
    assert adapted.tag_words(["my", "cook", "walks", "the", "park", "lol", "."]).xpos[-2] == "LOL"
    assert wordclass.evaluate(adapted, DEV).accuracy > 90


def test_an_adapted_model_keeps_old_tags_words_credits_and_tokenizer():
    base = train(tokenizer="english", about="Made up")
    adapted = train([s for s in GREETINGS if "Hello" not in s.words], init=base, epochs=1)
    model = adapted._model
    assert adapted.tag_words(["Hello", "."]).xpos == ["UH", "."]
    assert {"hello", "lol"} <= set(model.words("word"))
    assert model.tag_counts(["Hello", "lol", "walks", "new"], "upos").tolist() == [1, 1, 2, 0]
    assert (model.tokenizer, model.card["adapted_from"]["about"]) == ("english", "Made up")


def test_adapting_adds_and_keeps_columns(small_tagger):
    grown = train(init=small_tagger, columns="upos,xpos,feats", epochs=1)
    assert wordclass.evaluate(grown, DEV).feats > 90
    coarse = [Sentence(s.words, upos=s.upos) for s in TRAIN]
    assert wordclass.evaluate(train(coarse, init=small_tagger, **STILL), DEV).xpos > 90


@pytest.mark.parametrize("count", [1, len(TRAIN)])
def test_naming_a_column_keeps_the_others(count):
    base = train()
    adapted = wordclass.train(TRAIN[:count], init=base, columns="xpos", progress=False)
    scores = wordclass.evaluate(adapted, DEV)
    assert adapted.columns == base.columns
    assert min(scores.upos, scores.xpos, scores.feats) > 95


@pytest.mark.parametrize("count", [1, len(TRAIN)])
@pytest.mark.parametrize(("old", "new"), [("upos", "xpos"), ("xpos", "upos")])
def test_a_corpus_with_only_another_column_adds_it(old, new, count):
    base = train(columns=[old, "feats"])
    corpus = [Sentence(s.words, **{new: getattr(s, new)}) for s in TRAIN[:count]]
    adapted = wordclass.train(corpus, init=base, progress=False)
    before, after = (wordclass.evaluate(own, DEV) for own in (base, adapted))
    assert getattr(after, old) >= getattr(before, old) and after.feats >= before.feats
    assert getattr(adapted.tag_words(TRAIN[0].words), new) == getattr(TRAIN[0], new)


def test_a_part_that_training_does_not_know_survives(small_tagger):
    base = wordclass.Tagger(small_tagger._model.with_part("notes", Part({"a": 1}, {})))
    for adapted in train(init=base, epochs=1), wordclass.train(TRAIN[:2], init=base):
        assert adapted._model.part("notes") == Part({"a": 1}, {})


def test_the_bundled_model_adapts_and_still_knows_english():
    adapted = wordclass.train(
        GREETINGS[:20], dev=GREETINGS[20:30], init="en", epochs=1, progress=False
    )
    assert ("X", "LOL", None) in adapted._model.labels
    assert adapted.tag("She didn't sing.").sentences[0].xpos == ["PRP", "VBD", "RB", "VB", "."]


@pytest.mark.parametrize("change", [{"hidden": 99}, {"preset": "senna"}, {"vectors": "en"}])
def test_adapting_cannot_change_the_shape(small_tagger, change):
    with pytest.raises(wordclass.Error, match="init keeps the model's own shape"):
        train(init=small_tagger, **change)
