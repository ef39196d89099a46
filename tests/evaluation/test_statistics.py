from collections import Counter

import numpy as np
import pytest

from wordclass.evaluation import statistics


def test_independent_words_get_wilsons_interval():
    share, interval = statistics.ratio_with_interval(Counter({(1, 1): 90, (0, 1): 10}))
    assert (share, *interval) == pytest.approx((90, 82.56, 94.48), abs=0.01)


def test_errors_that_come_by_the_sentence_count_once():
    _, interval = statistics.ratio_with_interval(Counter({(20, 20): 90, (0, 20): 10}))
    assert interval == pytest.approx((82.56, 94.48), abs=0.01)


def test_a_perfect_score_still_has_an_interval():
    _, interval = statistics.ratio_with_interval(Counter({(5, 5): 2}))
    assert interval == pytest.approx((72.25, 100), abs=0.01)


def test_the_interval_covers_the_truth_95_times_in_100():
    random = np.random.default_rng(1)
    covered = 0
    for _ in range(500):
        lengths = random.integers(1, 40, 300)
        right = random.binomial(lengths, random.beta(9, 1, 300))
        sentences = Counter(zip(right.tolist(), lengths.tolist(), strict=True))
        _, (low, high) = statistics.ratio_with_interval(sentences)
        covered += low < 90 < high
    assert 460 <= covered <= 490


def test_calibration_and_review():
    outcomes = Counter({(0.5, True): 6, (0.5, False): 4, (1.0, True): 2, (1.0, False): 88})
    assert statistics.calibration_error(outcomes) == pytest.approx(10 * 0.1 + 2)
    assert statistics.errors_found(outcomes, 0.05) == pytest.approx(100 * 3 / 8)


def p_of(first, second):
    models = [np.array([[right, np.full(200, 10)] for right in own]) for own in (first, second)]
    draws = statistics.resampled_accuracies(models)
    return statistics.interval_and_p(draws[0] - draws[1])[1]


def test_pairing_finds_a_small_steady_gain_under_much_noise():
    right = np.random.default_rng(1).integers(0, 10, 200)
    gain = np.arange(200) < 12
    assert p_of([right + gain], [right]) < 0.01
    assert p_of([right], [right]) == 1
    assert p_of([right + gain], [right[::-1]]) > 0.5


def test_one_lucky_seed_is_not_a_real_difference():
    usual = np.full(200, 8)
    assert p_of([usual + 2, usual, usual], [usual] * 3) > 0.05
