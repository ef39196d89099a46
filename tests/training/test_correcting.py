import pytest
from training.corpora import DEV, TRAIN, train

import wordclass
from wordclass import Sentence

WORDS = ["the", "guard", "walks", "my", "farm", "."]


def corrected(base, place, upos, xpos):
    old = base.tag_words(WORDS)
    fixed = Sentence(WORDS, old.upos, old.xpos)
    fixed.upos[place], fixed.xpos[place] = upos, xpos
    assert fixed.upos != old.upos
    return fixed, wordclass.train([fixed], init=base, progress=False)


@pytest.mark.parametrize(
    "shape",
    [{}, {"preset": "sequence-linear"}, {"preset": "log-bilinear"}, {"second_stage": 8}],
    ids=str,
)
def test_one_sentence_is_learnt_and_the_rest_is_kept(shape):
    base = train(columns="upos,xpos", **shape)
    fixed, adapted = corrected(base, 4, "ADJ", "JJ")
    assert adapted.tag_words(WORDS) == fixed
    others = [s.words for s in DEV if "farm" not in s.words]
    assert list(adapted.tag_sentences(others)) == list(base.tag_sentences(others))


def test_a_word_that_skipped_the_network_is_corrected_too():
    fixed, adapted = corrected(train(columns="upos,xpos"), 3, "ADJ", "JJ")
    assert adapted.tag_words(WORDS) == fixed


def test_a_rare_word_is_corrected_beside_other_words_too():
    words = ["the", "guard", "walks", "my", "zorb", "."]
    fixed = Sentence(words, ["DET", "NOUN", "VERB", "PRON", "ADJ", "PUNCT"])
    base = train(columns="upos,xpos")
    adapted = wordclass.train([fixed], init=base, progress=False)
    other = ["my", "cook", "walks", "the", "zorb", "."]
    assert [own.tag_words(other).upos[4] for own in (base, adapted)] == ["NOUN", "ADJ"]


def test_common_words_are_corrected_only_among_their_neighbours(tmp_path):
    english = wordclass.load()
    fixed = english.tag_words(["The", "dog", "was", "to", "bed"])
    fixed.feats[0], fixed.lemmas[2] = "_", "was"
    fixed.upos[3], fixed.xpos[3] = "NOUN", "NN"
    wordclass.train([fixed], init=english, progress=False).save(path := tmp_path / "model")
    adapted = wordclass.load(path)
    assert (own := adapted.tag_words(fixed.words)) == fixed
    assert (
        own[3].alternatives()[0].xpos
        == adapted.explain(fixed.words, 3).alternatives[0].xpos
        == "NN"
    )
    text = "The cat was glad to see the man. The door to it was shut, and he went to work."
    assert adapted.tag(text).sentences == english.tag(text).sentences
    listed = wordclass.load(path, lexicon={"tags": {"to": "TO"}, "lemmas": {"was": "wes"}})
    own = listed.tag_words(fixed.words)
    assert (own.xpos[3], own.lemmas[2]) == ("TO", "wes")


def test_wider_neighbours_tell_two_corrections_apart_and_a_later_one_wins():
    tagger = train(columns="upos,xpos")
    for tags in ("ADJ", "NOUN"), ("VERB", "ADJ"):
        fixed = [
            Sentence([first, "walks", "my", "farm"], [None, None, tag, None])
            for first, tag in zip(("guard", "cook"), tags, strict=True)
        ]
        tagger = wordclass.train(fixed, init=tagger, progress=False)
        assert tuple(tagger.tag_words(s.words).upos[2] for s in fixed) == tags


def test_more_than_a_handful_are_corrections_if_adapting_gains_nothing():
    base = train(columns="upos,xpos")
    fixed = Sentence(
        WORDS, [None, None, None, "ADJ", None, None], [None, None, None, "JJ", None, None]
    )
    corpus = [fixed, *TRAIN, *TRAIN]
    assert sum(map(len, corpus)) > 1000
    adapted = wordclass.train(corpus, init=base, columns="upos,xpos", progress=False)
    assert adapted.tag_words(WORDS).upos[3] == "ADJ"
    assert wordclass.evaluate(adapted, DEV).upos >= wordclass.evaluate(base, DEV).upos - 1


def test_a_loss_on_dev_is_told():
    swapped = [Sentence(s.words, upos=["NOUN"] * len(s)) for s in TRAIN]
    with pytest.warns(UserWarning, match="worse on dev"):
        train(swapped, init=train(columns="upos"), epochs=2)


def test_a_new_tag_is_learnt_but_not_in_silence():
    with pytest.warns(UserWarning, match=r"UPOS .* NUON \(1 word; did you mean NOUN\?\)"):
        fixed, adapted = corrected(train(columns="upos,xpos"), 4, "NUON", "NN")
    assert adapted.tag_words(WORDS) == fixed
    others = [s for s in DEV if "farm" not in s.words]
    assert wordclass.evaluate(adapted, others).accuracy > 90
