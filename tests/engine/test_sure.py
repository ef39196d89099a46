"""Sure words skip the network, and change nothing for their neighbours."""

import numpy as np
import pytest
from engine.tiny import WORDS, random_sentences, run, tiny_model

import wordclass
from wordclass import Sentence, Tagger, native
from wordclass.tagging import sure
from wordclass.tagging.runner import Runner
from wordclass.training.sure_words import with_sure_words

SURE = list(dict.fromkeys(WORDS[:90]))


def with_sure(shape, label=5):
    part = sure.part_of(SURE, np.full(len(SURE), label), np.full(len(SURE), 1 / 128))
    return tiny_model(shape).with_part(sure.SURE_PART, part)


@pytest.mark.parametrize("engine", native.available_engines())
@pytest.mark.parametrize("shape", ["student", "default"])
def test_only_the_sure_words_change(shape, engine):
    sentences = [*random_sentences(40), SURE, []]
    words = [word for own in sentences for word in own]
    before = zip(*run(Runner(tiny_model(shape), "numpy", {}), sentences), strict=True)
    expected = [(5, 127 / 128) if w in SURE else own for w, own in zip(words, before, strict=True)]
    runner = Runner(with_sure(shape), engine, {})
    assert [*zip(*run(runner, sentences), strict=True)] == expected
    assert run(runner, [SURE[:2]])[0] == [5, 5]


def test_alternatives_and_explanations_agree_with_the_tag_and_a_lexicon_wins():
    tagger, words = Tagger(with_sure("student")), [SURE[0], "other"]
    token = tagger.tag_words(words)[0]
    every = token.alternatives(100)
    assert (every[0].xpos, every[0].probability) == ("X5", token.confidence)
    assert sum(own.probability for own in every) == pytest.approx(1)
    assert tagger.explain(words, 0).chosen == every[0]
    assert ["always gets" in str(tagger.explain(words, i)) for i in (0, 1)] == [True, False]
    listed = wordclass.load(tagger, lexicon={"tags": {SURE[0]: "X2"}})
    assert (
        listed.tag_words(words).xpos[0] == listed.tag_words(words)[0].alternatives()[0].xpos == "X2"
    )


@pytest.mark.parametrize(("shape", "label"), [("student", 19), ("senna", 5)])
def test_a_part_that_does_not_fit_is_refused(shape, label):
    with pytest.raises(wordclass.Error, match="sure words do not fit"):
        Tagger(with_sure(shape, label))


def test_a_word_is_sure_only_if_it_is_common_unambiguous_and_harmless_on_dev():
    english = Tagger(wordclass.load()._model.with_part(sure.SURE_PART, None))
    texts = ["The dog saw that .", "I know that the dog left ."] * 20 + ["Zebras ran ."]
    gold = list(english.tag_sentences(text.split() for text in texts))
    found = sure.kinds_of(with_sure_words(english._model, gold, gold, ("upos",)))
    assert "dog" in found and not {"that", "Zebras"} & {*found}
    hounded = english.tag_words(["They", "will", "dog", "him", "."])
    assert hounded.xpos[2] == "VB"
    dev = [Sentence(hounded.words, hounded.upos, hounded.xpos)]
    assert "dog" not in sure.kinds_of(with_sure_words(english._model, gold, dev, ("upos",)))


def test_a_word_that_is_ever_both_a_noun_and_a_verb_is_not_sure():
    english = Tagger(wordclass.load()._model.with_part(sure.SURE_PART, None))
    texts = ["The dog saw the woman ."] * 2000 + ["They will dog him ."]
    gold = list(english.tag_sentences(text.split() for text in texts))
    found = sure.kinds_of(with_sure_words(english._model, gold, gold[:5], ("upos",)))
    assert "woman" in found and "dog" not in found
