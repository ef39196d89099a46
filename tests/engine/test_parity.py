"""Every C engine that this processor runs gives what NumPy gives."""

from itertools import pairwise, product

import numpy as np
import pytest
from engine.tiny import SHAPES, WORDS, random_sentences, run, tiny_model

from wordclass import native
from wordclass.tagging import compiled, decoding, reference
from wordclass.tagging.runner import Runner

C_ENGINES = native.available_engines()[:-1]
LEXICON = {WORDS[0]: ("X0",), WORDS[1]: ("U0",)}


def test_the_c_engines_were_built():
    assert "portable" in C_ENGINES


@pytest.mark.parametrize("shape", SHAPES)
def test_rows_tags_and_confidences(shape):
    model, sentences = tiny_model(shape), random_sentences(40)
    expected = Runner(model, "numpy", LEXICON)
    labels, confidences = run(expected, sentences)
    assert len(set(labels)) >= min(4, len(model.labels))
    for engine in C_ENGINES:
        runner = Runner(model, engine, LEXICON)
        for own, other in zip(runner.rows(WORDS), expected.rows(WORDS), strict=True):
            np.testing.assert_array_equal(own, other)
        found = run(runner, sentences)
        assert found[0] == labels
        # Only a chain's marginals are sums of floats, whose order differs.
        assert found[1] == (pytest.approx(confidences, 1e-4) if runner.transitions else confidences)


@pytest.mark.parametrize("shape", ["student", "strided", "relu"])
def test_the_second_stage_takes_some_tokens_and_leaves_others(shape):
    model, sentences = tiny_model(shape), random_sentences(40)
    architecture = model.description["architecture"] | {"threshold": 0}
    without = type(model)(model.description | {"architecture": architecture}, model.arrays)
    first, both = (np.array(run(Runner(m, "numpy", {}), sentences)[1]) for m in (without, model))
    unsure = first < model.layout.architecture.threshold
    assert 0.05 < unsure.mean() < 0.95
    assert (first == both)[~unsure].all()
    assert (first != both)[unsure].mean() > 0.9


@pytest.mark.parametrize("engine", native.available_engines())
def test_a_confident_word_is_revised_if_it_may_or_may_not_be_a_verb(engine):
    model, sentences = tiny_model("student"), random_sentences(60)
    labels = [["VERB" if upos == "U0" else upos, *rest] for upos, *rest in model.labels]

    def variant(threshold, doubt):
        architecture = model.description["architecture"] | {"threshold": threshold}
        changes = {"architecture": architecture, "labels": labels, "verb_doubt": doubt}
        return Runner(type(model)(model.description | changes, model.arrays), engine, {})

    first, wary, every = (
        np.array(run(variant(*own), sentences)[1]) for own in [(0, 0), (0, 0.2), (1, 0)]
    )
    chances = np.vstack([*map(variant(0, 0).probabilities, filter(None, sentences))])
    is_verb = np.array([upos == "VERB" for upos, *_ in labels])
    verb, other = chances[:, is_verb].max(1), chances[:, ~is_verb].max(1)
    share = np.minimum(verb, other) / (verb + other)
    assert (share > 0.201).sum() > 20
    assert (wary == every)[share > 0.201].all() and (wary == first)[share < 0.199].all()


@pytest.mark.parametrize(("engine", "rectified"), [*product(C_ENGINES, (False, True))])
def test_layers_of_every_awkward_size(engine, rectified):
    chance = np.random.default_rng(0)
    for inputs, outputs in product((1, 3, 8, 31, 32, 33, 64, 191, 192), (1, 16, 63, 64, 65)):
        weights = chance.integers(-63, 64, (outputs, inputs), np.int8)
        parts = weights, *chance.normal(size=(2, outputs)).astype("f"), "relu", 1 + inputs % 2
        x = chance.normal(size=(chance.integers(2, 30), inputs)).astype("f").clip(0)
        x[0] = 0
        found = compiled.CompiledLayer(engine, *parts, rectified)(x)
        np.testing.assert_array_equal(found, reference.Layer(*parts)(x))


@pytest.mark.parametrize(("engine", "rectified"), [*product(C_ENGINES, (False, True))])
def test_the_largest_sums_do_not_saturate(engine, rectified):
    weights = np.int8([[63], [-63], [63], [63], [-63], [-63]]).repeat(16_384, 1)
    x = np.full((1, 16_384), 127, "f")
    x[0, 0] = 0
    layer = compiled.CompiledLayer(
        engine, weights, np.ones(6, "f"), np.zeros(6, "f"), None, 1, rectified
    )
    np.testing.assert_allclose(layer(x)[0], weights[:, 0] * 127.0 * 16_383, rtol=1e-6)


def test_a_layer_is_close_to_floating_point_and_closer_with_two_passes():
    chance = np.random.default_rng(1)
    weights, x = chance.integers(-63, 64, (9, 50), np.int8), chance.normal(size=(20, 50))
    parts = weights, np.full(9, 0.01, "f"), np.ones(9, "f"), None
    once, twice = (reference.Layer(*parts, passes)(x.astype("f")) for passes in (1, 2))
    np.testing.assert_allclose(once, x @ weights.T * 0.01 + 1, atol=0.12)
    np.testing.assert_allclose(twice, x @ weights.T * 0.01 + 1, atol=0.002)


def test_the_approximations_are_close():
    x = np.linspace(-9, 9, 999, dtype="f")
    np.testing.assert_allclose(reference.activate("tanh", x), np.tanh(x), atol=1e-4)
    np.testing.assert_allclose(reference.activate("sigmoid", x), 1 / (1 + np.exp(-x)), atol=1e-4)
    scores = np.random.default_rng(2).normal(0, 4, (200, 109)).astype("f")
    softmax = np.exp(scores) / np.exp(scores).sum(1, keepdims=True)
    np.testing.assert_allclose(decoding.confidence(scores), softmax.max(1), atol=1e-3)


@pytest.mark.parametrize("engine", native.available_engines())
def test_viterbi_and_marginals_equal_brute_force(engine):
    runner = Runner(tiny_model("sequence-linear"), engine, {})
    links, (start, end) = np.split(runner.transitions.scores.astype(float), [-2])
    for words in (WORDS[first : first + 3] for first in range(0, 60, 3)):
        scores = runner.scores(*runner.rows(words))
        places = np.ix_(*[range(len(links))] * 3)
        paths = start[places[0]] + end[places[2]] + sum(links[a, b] for a, b in pairwise(places))
        paths += sum(own[place] for own, place in zip(scores, places, strict=True))
        best = np.unravel_index(paths.argmax(), paths.shape)
        weights = np.exp(paths - paths.max())
        marginals = [weights.take(best[i], i).sum() / weights.sum() for i in range(3)]
        assert run(runner, [words]) == (list(best), pytest.approx(marginals, abs=1e-3))
