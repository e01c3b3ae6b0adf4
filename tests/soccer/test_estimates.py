from random import Random

import pytest

from treewright.experiments import estimates
from treewright_samples.soccer.matches.report import report
from treewright_samples.soccer.matches.results import MatchResult, Series
from treewright_samples.soccer.scoresheet import TeamTally


def series_of(*scores):
    results = [
        MatchResult(
            seed, seed % 2 == 0, TeamTally(home, 5, 40, 38, 600), TeamTally(away, 5, 50, 40, 400), 2.0, 0, 0
        )
        for seed, (home, away) in enumerate(scores)
    ]
    return Series("ours", "theirs", 0, len(results), results)


@pytest.mark.parametrize(
    ("freedom", "table"), [(1, 12.706), (2, 4.303), (5, 2.571), (30, 2.042), (199, 1.972), (5000, 1.960)]
)
def test_t_matches_the_tables(freedom, table):
    assert estimates.t_critical(freedom) == pytest.approx(table, abs=0.001)


def test_known_values():
    interval = estimates.proportion(0, 10)
    assert (interval.low, interval.high) == (0, pytest.approx(0.2775, abs=1e-4))
    assert estimates.signs([1] * 9 + [-1, 0, 0]).p == pytest.approx(22 / 1024)
    assert estimates.mean(estimates.pooled([(1, 2), (89, 98)])).mean == pytest.approx(0.9)
    assert estimates.mean([3]) == estimates.Estimate(3, None, None)


def test_equal_teams_seem_different_one_time_in_twenty():
    random = Random(0)
    trials = [estimates.difference([random.gauss(0, 2) for _ in range(12)]) for _ in range(1000)]
    assert 35 <= sum(not trial.could_be_chance for trial in trials) <= 65


@pytest.mark.parametrize(
    ("scores", "verdict"),
    [
        ([(3, 0), (2, 1)] * 6, "ours scores 2.00 more goals a match, and that is unlikely to be chance."),
        ([(0, 1)] * 3, "theirs scores 1.00 more goals a match, but that could be chance."),
        ([(5, 0)], "but that could be chance."),
        ([(0, 0), (1, 1)], "They are level on goals."),
    ],
)
def test_the_report_says_whether_it_could_be_chance(scores, verdict):
    assert verdict in report(series_of(*scores))


def test_shares_are_of_all_matches_together():
    data = series_of((1, 0), (0, 2)).to_json()
    assert data["home"]["completion"]["mean"] == pytest.approx(0.95)
    assert data["away"]["possession"]["mean"] == pytest.approx(0.4)
    assert (data["home"]["won"], data["draws"], data["away"]["won"]) == (1, 0, 1)
