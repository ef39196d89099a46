"""Gradient checks, and dynamic programming against enumeration."""

from itertools import pairwise, product

import numpy as np
import pytest
import torch
from torch.autograd import gradcheck

from wordclass.tagging import decoding
from wordclass.training import losses, units
from wordclass.training.optimizers import RowAdam

LENGTHS = torch.tensor([2, 4, 1, 3])
TOKENS, LABELS = 10, 3


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def numbers(*shape):
    return torch.randn(*shape, dtype=torch.float64, requires_grad=True)


def right_labels(partly):
    right = torch.eye(LABELS, dtype=torch.bool)[torch.randint(LABELS, (TOKENS,))]
    if partly:
        right[1], right[4, :2] = True, True
    return right


class Densely(torch.autograd.Function):
    """The identity, for gradcheck, which cannot read a sparse gradient."""

    forward = staticmethod(lambda _, table: table.clone())
    backward = staticmethod(lambda _, gradient: gradient.to_dense())


def enumerated(scores, transitions):
    """Every path through one sentence, and its score."""
    paths = list(product(range(LABELS), repeat=len(scores)))
    totals = [
        scores[range(len(path)), path].sum()
        + sum(transitions[before, after] for before, after in pairwise((-2, *path)))
        + transitions[-1, path[-1]]
        for path in paths
    ]
    return torch.tensor(paths), torch.stack(totals)


def test_partition_marginals_and_viterbi_equal_enumeration():
    scores, transitions = numbers(TOKENS, LABELS), numbers(LABELS + 2, LABELS)
    partitions = losses.LogPartition.apply(scores, transitions, LENGTHS)
    (gradient,) = torch.autograd.grad(partitions.sum(), scores)
    links = decoding.Transitions.of(transitions.detach().float().numpy())
    sentences = (x.detach().split(LENGTHS.tolist()) for x in (scores, gradient))
    for partition, own, marginals in zip(partitions, *sentences, strict=True):
        paths, totals = enumerated(own, transitions.detach())
        expected = torch.einsum("p,ptl->tl", totals.softmax(0), torch.eye(LABELS).double()[paths])
        torch.testing.assert_close(partition, totals.logsumexp(0))
        torch.testing.assert_close(marginals, expected)
        assert decoding.viterbi(own.float().numpy(), links) == paths[totals.argmax()].tolist()
        assert np.allclose(decoding.marginals(own.float().numpy(), links), expected, atol=2e-3)


@pytest.mark.parametrize("partly", [False, True])
def test_sentence_likelihood_sums_the_paths_that_agree(partly):
    scores, transitions = numbers(TOKENS, LABELS), numbers(LABELS + 2, LABELS)
    right, expected = right_labels(partly), 0
    for own, marks in zip(*(x.split(LENGTHS.tolist()) for x in (scores, right)), strict=True):
        paths, totals = enumerated(own, transitions)
        agree = marks[torch.arange(len(own)), paths].all(1)
        expected += totals.logsumexp(0) - totals[agree].logsumexp(0)

    def loss(scores, transitions):
        return losses.sentence_likelihood(scores, right, transitions, LENGTHS)

    torch.testing.assert_close(loss(scores, transitions), expected)
    assert gradcheck(loss, (scores, transitions))


def test_the_partition_s_gradient_weighs_each_sentence():
    inputs = numbers(TOKENS, LABELS), numbers(LABELS + 2, LABELS), LENGTHS
    assert gradcheck(losses.LogPartition.apply, inputs)


def test_the_partition_of_a_long_sure_sentence_stays_finite():
    scores = (50 * torch.randn(250, LABELS)).requires_grad_()
    total = losses.LogPartition.apply(scores, 9 * torch.randn(5, 3), torch.tensor([250]))
    total.backward()
    torch.testing.assert_close(scores.grad.sum(1), torch.ones(250), atol=1e-3, rtol=0)


@pytest.mark.parametrize("partly", [False, True])
@pytest.mark.parametrize("name", losses.WORD_LOSSES)
def test_word_losses_pass_gradient_checks(name, partly):
    right = right_labels(partly)
    assert gradcheck(lambda z: losses.WORD_LOSSES[name](z, right), numbers(TOKENS, LABELS))


def test_a_partly_labelled_word_trains_the_sum_of_the_labels_that_agree():
    scores = torch.tensor([[0.5, 0.3, 0.2]] * 2).log()
    right = torch.tensor([[True, False, True], [True, True, True]])
    assert losses.cross_entropy(scores, right).item() == pytest.approx(-np.log(0.7), abs=1e-6)


def test_smoothing_is_pytorch_s_and_spares_unlabelled_words():
    scores, right = numbers(TOKENS, LABELS), right_labels(partly=False)
    expected = torch.nn.functional.cross_entropy(
        scores[1:], right[1:].double(), reduction="sum", label_smoothing=0.2
    )
    right[0] = True
    found = losses.cross_entropy(scores, right).lerp(losses.evenness(scores, right), 0.2)
    torch.testing.assert_close(found, expected)


def test_soft_and_ranking_losses():
    labels, shares = torch.tensor([[2, 0]] * TOKENS), torch.tensor([[0.75, 0.25]] * TOKENS)
    assert gradcheck(lambda z: losses.soft_cross_entropy(z, labels, shares), numbers(TOKENS, 3))
    assert gradcheck(losses.ranking, (numbers(5), numbers(2, 5)))
    assert losses.ranking(torch.tensor([2.0]), torch.tensor([[0.5], [1.5], [3.0]])) == 0.5 + 2


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("step", [0, 0, 1, 1]),
        ("sigmoid", [0.1192, 0.5, 0.6225, 0.8808]),
        ("tanh", [-0.9640, 0, 0.4621, 0.9640]),
        ("hardtanh", [-1, 0, 0.5, 1]),
        ("relu", [0, 0, 0.5, 2]),
        ("cube", [-8, 0, 0.125, 8]),
    ],
)
def test_non_linearities(name, expected):
    activate, x = units.ACTIVATIONS[name], torch.tensor([-2, 0, 0.5, 2], requires_grad=True)
    assert activate(x).tolist() == pytest.approx(expected, abs=1e-4)
    if name == "step":  # straight through, where its input is near the step
        assert torch.autograd.grad(activate(x).sum(), x)[0].tolist() == [0, 1, 1, 0]
    else:
        assert gradcheck(activate, numbers(7))


@pytest.mark.parametrize("skip_unknown", [False, True])
def test_a_bag_sums_rows(skip_unknown):
    table, rows = numbers(6, 2), np.array([[1, 4, 4], [0, 0, 0], [5, 0, 1]], np.int32)
    counted = torch.from_numpy(rows >= skip_unknown)[..., None]
    expected = (table[torch.from_numpy(rows)] * counted).sum(1)
    torch.testing.assert_close(units.bag(table, rows, skip_unknown), expected)
    assert gradcheck(lambda t: units.bag(Densely.apply(t), rows, skip_unknown), table)


def test_a_window_has_distinct_edges_and_stays_in_its_sentence():
    blocks = numbers(4, 3, 2)
    words, before, after = torch.tensor([[0, 1, 1], [0, 1, 0], [1, 0, 0]])
    standing = torch.tensor([[0, 2, 3], [2, 3, 1], [0, 3, 1]])
    expected = blocks[standing, torch.arange(3)].sum(1)
    torch.testing.assert_close(units.window_sum(blocks, words, before, after), expected)
    assert gradcheck(lambda x: units.window_sum(x, words, before, after), blocks)


def test_a_highway_layer_mixes_its_transform_with_its_input():
    layer, x = torch.nn.Linear(3, 6).double(), numbers(4, 3)
    transform, gate = layer(x)[:, :3].relu(), layer(x)[:, 3:].sigmoid()
    torch.testing.assert_close(units.highway(layer, x), gate * transform + (1 - gate) * x)
    assert gradcheck(lambda x: units.highway(layer, x), x)


def test_the_character_cnn_is_a_convolution_and_a_maximum():
    table, weights, bias = numbers(6, 2), numbers(4, 3 * 2), numbers(4)
    rows, lengths = np.array([[1, 3, 2, 0, 0], [1, 4, 5, 3, 2]], np.int32), np.array([1, 3])

    def cnn(table, weights, bias):
        return units.character_cnn(Densely.apply(table), weights, bias, rows, lengths)

    for own, length, found in zip(rows, lengths, cnn(table, weights, bias), strict=True):
        x = table[[*own[: length + 2].tolist(), 0, 0]].T
        outputs = torch.conv1d(x, weights.view(4, 3, 2).transpose(1, 2), bias)
        torch.testing.assert_close(found, outputs.amax(1).relu())
    assert gradcheck(cnn, (table, weights, bias))


def test_sparse_steps_equal_dense_ones():
    sparse, dense = (torch.zeros(5, 3, requires_grad=True) for _ in range(2))
    optimizer = RowAdam({sparse: 1, dense: 1})
    for group in optimizer.param_groups:
        group["lr"] = 0.1
    for _ in range(20):
        dense.grad = torch.randn(5, 3) * (torch.rand(5, 1) < 0.4)
        sparse.grad = dense.grad.to_sparse(1)
        optimizer.step()
    assert sparse.all()
    torch.testing.assert_close(sparse, dense)
