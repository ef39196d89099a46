"""What docs/models.md states about gradients and hidden layers, held against the training code."""

import random

import numpy as np
import pytest
import torch
from training.corpora import minibatch, run_of

import wordclass
from wordclass import Sentence
from wordclass.training.losses import loss_of

WORDS = ["a", "b", "c", "b", "d", "e", "f", "g"]
LABELLED = Sentence(WORDS, upos=["T0", "T1", "T2", "T1", "T3", "T0", "T2", "T3"])
MIDDLE, RIGHT = 2, 2  # the one labelled word of the first sentence, and its label


class OneWindow:
    """A network at random weights, and a minibatch in which only one word has a tag."""

    def __init__(self, preset, **changes):
        tags = [tag if i == MIDDLE else None for i, tag in enumerate(LABELLED.upos)]
        corpus = [Sentence(WORDS, upos=tags), LABELLED]
        run = run_of(preset, corpus, [LABELLED], **changes)
        run.prepare()
        self.network, self.settings = run.network.eval(), run.settings
        self.batch = minibatch(run, 1)
        self.rows = self.batch.rows["word"][self.batch.words, 0]  # of each word, in the table
        torch.manual_seed(0)
        for parameter in self.network.parameters():
            torch.nn.init.normal_(parameter, std=0.2)

    def scores(self):
        return self.network(self.batch).scores[MIDDLE].detach()

    def set_margin(self, margin):
        """Moves the right label's bias, and returns the best wrong label."""
        others = self.scores().index_fill(0, torch.tensor(RIGHT), -torch.inf)
        self.network.bias.data[RIGHT] += others.max() - self.scores()[RIGHT] + margin
        return int(others.argmax())

    def gradients(self):
        loss = loss_of(self.network, self.batch, self.settings) * len(WORDS)
        loss.backward()
        return loss.item(), {n: p.grad.to_dense() for n, p in self.network.named_parameters()}


def test_cross_entropy_gradient_is_the_prediction_less_the_truth():
    one = OneWindow("log-bilinear")
    loss, gradients = one.gradients()
    predicted = one.scores().softmax(0)
    assert loss == pytest.approx(-predicted[RIGHT].log().item(), abs=1e-5)
    torch.testing.assert_close(gradients["bias"], predicted - torch.eye(4)[RIGHT])


@pytest.mark.parametrize("window", [1, 5])
def test_log_bilinear_embedding_gradient_sums_over_the_places_of_the_word(window):
    one = OneWindow("log-bilinear", window=window, case_size=0)
    y, c = one.scores().softmax(0), RIGHT
    expected = torch.zeros_like(one.network.tables["word"])
    blocks = one.network.weights("projection").detach().view(window, 4, -1)
    for place, block in enumerate(blocks):
        others = sum(block[i] * y[i] for i in range(4) if i != c)
        expected[one.rows[MIDDLE + place - window // 2]] += -block[c] * (1 - y[c]) + others
    torch.testing.assert_close(one.gradients()[1]["tables.word"], expected)


def test_hinge_reaches_only_the_window_s_words_and_two_labels():
    one = OneWindow("bilinear")
    rival = one.set_margin(-0.5)
    loss, gradients = one.gradients()
    assert loss == pytest.approx(1.5, abs=1e-5)

    def reached(marks):
        return set(marks.nonzero()[:, 0].tolist())

    assert reached(gradients["tables.word"].any(1)) == set(one.rows[:5].tolist())
    by_label = gradients["layers.projection.weight"].view(5, 4, -1).any(2).any(0)
    assert reached(by_label) == reached(gradients["bias"]) == {RIGHT, rival}


@pytest.mark.parametrize("loss", ["hinge", "squared-hinge"])
def test_a_window_past_the_margin_gives_no_gradient(loss):
    one = OneWindow("bilinear", loss=loss)
    one.set_margin(1.01)
    value, gradients = one.gradients()
    assert value == 0
    assert not any(gradient.any() for gradient in gradients.values())


def test_squared_hinge_gradient_is_the_hinge_s_times_twice_its_loss():
    plain, squared = OneWindow("bilinear"), OneWindow("bilinear", loss="squared-hinge")
    plain.set_margin(0.3)
    squared.set_margin(0.3)
    loss, gradients = plain.gradients()
    expected = {name: 2 * loss * gradient for name, gradient in gradients.items()}
    assert loss > 0
    torch.testing.assert_close(squared.gradients()[1], expected)


def test_the_penalty_adds_lambda_times_each_parameter():
    free, penalised = OneWindow("bilinear"), OneWindow("bilinear", penalty=0.25)
    _, gradients = free.gradients()
    for name, parameter in free.network.named_parameters():
        gradients[name] = gradients[name] + 0.25 * len(WORDS) * parameter.detach()
    torch.testing.assert_close(penalised.gradients()[1], gradients)


def test_step_units_set_by_hand_recognise_conjunctions():
    pairs = [(left, right) for left in ("the", "my") for right in ("dog", "cat")]
    corpus = [Sentence([left, "old", right], upos=["A", "B", "A"]) for left, right in pairs]
    shape = {"word_size": 2, "case_size": 0, "window": 3, "hidden": 2, "activation": "step"}
    run = run_of("collobert", corpus, corpus, **shape)
    run.prepare()
    network, batch = run.network.eval(), minibatch(run)
    the, _, dog = batch.rows["word"][batch.words[:3], 0]
    with torch.no_grad():
        network.tables["word"].zero_()[[the, dog]] = torch.eye(2)
        weights = network.weights("projection").zero_().view(3, 2, 2)  # [place, unit, input]
        weights[0, :, 0] = torch.tensor([1, -1])  # "the" on the left
        weights[2, :, 1] = 1  # "dog" on the right
        network.bias[:] = torch.tensor([-1.5, -0.5])
    assert dict(zip(pairs, network(batch).hidden[1::3].tolist(), strict=True)) == {
        ("the", "dog"): [1, 0],
        ("my", "dog"): [0, 1],
        ("the", "cat"): [0, 0],
        ("my", "cat"): [0, 0],
    }


@pytest.mark.parametrize("preset", ["collobert", "window-linear", "bilinear", "log-bilinear"])
def test_only_a_hidden_layer_learns_the_exclusive_or_of_the_neighbours(preset):
    cases = [
        Sentence([left, "x", right], upos=["EDGE", "SAME" if left == right else "OTHER", "EDGE"])
        for left in "ab"
        for right in "ab"
    ]
    corpus = random.Random(0).sample(cases * 40, 160)
    tagger = wordclass.train(
        corpus,
        dev=cases,
        preset=preset,
        epochs=12,
        learning_rate=0.015,
        dropout=0.1,
        progress=False,
    )
    right = np.array([tagger.tag_words(case.words).upos[1] == case.upos[1] for case in cases])
    assert right.all() == (preset == "collobert")
