from itertools import product

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from scoring.challenge.statistics import holm, interval, sign_flip


def wilson(rate, size, quantile):
    """From its definition: the rates that a score test would not reject."""
    return sorted(numpy.roots([1 + quantile**2 / size, -2 * rate - quantile**2 / size, rate**2]))


@pytest.mark.parametrize(
    ("clusters", "size"),
    [
        ([(0, 10)] * 8, 8),  # no failure: one observation for each initial utterance
        ([(10, 10)] * 8, 8),
        ([(3, 10)] * 8, 80),  # no variance between them
        ([(3, 10)] * 4, 4),  # but fewer than five with a failure
        ([(10, 10)] * 5 + [(0, 10)] * 5, 9),  # they fail together
        ([(2, 10)] * 5 + [(8, 10)] * 5, 25),
        ([(4, 10)] * 5 + [(6, 10)] * 5, 100),  # never more than were judged
        ([(1, 10)] * 4 + [(0, 10)] * 16, 20),
    ],
)
def test_interval_is_wilsons_for_the_effective_size(clusters, size):
    rate = sum(failed for failed, _ in clusters) / sum(judged for _, judged in clusters)
    assert interval(clusters) == pytest.approx(wilson(rate, size, stats.t.ppf(0.975, len(clusters) - 1)))


def test_one_initial_utterance_gives_no_interval():
    assert interval([(3, 10)]) is None


@pytest.mark.parametrize(("rate", "correlation"), list(product([0.1, 0.3, 0.5], [0.1, 0.5])))
def test_interval_covers_the_true_rate_of_clustered_data_and_the_usual_one_does_not(rate, correlation):
    chance, spread, trials = numpy.random.default_rng(1), 1 / correlation - 1, 1500
    held = held_by_the_usual = 0
    for failures in chance.binomial(15, chance.beta(rate * spread, (1 - rate) * spread, (trials, 20))).tolist():
        low, high = interval([(failed, 15) for failed in failures])
        held += low <= rate <= high
        held_by_the_usual += abs(sum(failures) / 300 - rate) <= 1.96 * (rate * (1 - rate) / 300) ** 0.5
    assert 0.93 <= held / trials <= 0.99
    assert held_by_the_usual / trials < 0.85


@given(st.lists(st.integers(-6, 6).filter(bool), min_size=6, max_size=9))
def test_sign_flip_agrees_with_trying_every_sign(differences):
    sums = [abs(sum(each)) for each in product(*((size, -size) for size in differences))]
    expected = sum(total >= abs(sum(differences)) for total in sums) / len(sums)
    assert sign_flip([*differences, 0]) == pytest.approx(expected)


def test_sign_flip_is_exact_for_many_and_silent_for_few():
    assert sign_flip([1] * 540 + [-1] * 460) == pytest.approx(stats.binomtest(540, 1000).pvalue)
    assert (sign_flip([9] * 5 + [0] * 20), sign_flip([1] * 6)) == (None, 2 / 64)


def test_sign_flip_keeps_its_false_alarm_rate_where_counting_utterances_does_not():
    """The two versions are equally good, but each suits some initial utterances."""
    chance, trials = numpy.random.default_rng(2), 2000
    old, new = chance.binomial(15, chance.beta(1, 3, (2, trials, 20)))
    alarms = sum(sign_flip(gains) <= 0.05 for gains in (old - new).tolist())
    usual_alarms = (abs((old - new).sum(1)) > 1.96 * (600 * 0.25 * 0.75) ** 0.5).sum()
    assert 0.03 <= alarms / trials <= 0.055
    assert usual_alarms / trials > 0.2


def test_holm():
    assert holm([0.01, None, 0.04, 0.03, 0.9]) == pytest.approx([0.04, None, 0.09, 0.09, 0.9])
