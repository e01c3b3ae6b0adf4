"""Whole rosters, outliers and tables."""

import csv
import io
import shutil

import pytest

from tests.experiments.known_world import write_known_world
from treewright.experiments.estimates import Estimate
from treewright.experiments.results import Results, Run
from treewright.experiments.series import run_setup
from treewright.experiments.setups import Setup
from treewright.experiments.sweeps import Point, Sweep, outliers, row_settings, sweep_roster
from treewright.experiments.tables import sweep_csv
from treewright.experiments.trial import Trial
from treewright.experiments.wording import estimate_words
from treewright.experiments.workers import Workers
from treewright.files import Library
from treewright.problems import TreeError
from treewright.rosters import load_roster
from treewright.worlds.info import world_info


def results(values, name="x"):
    return Results(len(values), [Run(seed, {name: value}) for seed, value in enumerate(values)])


def test_an_outlier_is_far_from_the_rest_by_more_than_chance():
    wins = [20] * 9 + [19, 3]
    measures = [results([seed < won for seed in range(20)]).measure("x") for won in wins]
    assert outliers([None, *measures]) == {11}
    assert outliers(measures[-4:]) == set()


def test_text_stays_text_in_a_table():
    sweep = Sweep("怪物", [Point("=1+1", results([1, 3], "@x")), Point(-2, Results(2))])
    heading, first, second = csv.reader(io.StringIO(sweep_csv(sweep).decode("utf-8-sig")))
    assert (heading[4], first[:5]) == ("'@x mean", ["怪物", "'=1+1", "2", "0", "2.0"])
    assert second == ["怪物", "-2", "0", "0", "", "", "", ""]


def test_an_interval_is_never_rounded_to_no_width():
    assert estimate_words(Estimate(5.0002, 5.0001, 5.0003)) == "5.00020 (5.00010 to 5.00030)"
    assert estimate_words(Estimate(0.6, 0.502, 0.691), is_share=True) == "60.0% (50.2% to 69.1%)"


def test_each_row_of_a_roster_gets_the_runs_that_it_would_alone(tmp_path):
    library = Library(shutil.copytree(world_info("arena").sample, tmp_path / "arena"))
    trial, seeds = Trial(seconds=3), range(5, 7)
    with Workers(2) as workers:
        sweep = sweep_roster(workers, library, trial, "monsters", seeds)
        last = sweep.points[-1]
        alone = run_setup(workers, Setup.of(library, 3, row_settings(library, trial, last.value)), seeds)
    rows = load_roster(library, "monsters").rows
    assert [point.value for point in sweep.points] == [f"monsters/{id}" for id in rows]
    assert all([run.seed for run in point.results.runs] == [5, 6] for point in sweep.points)
    assert last.results == alone and not sweep.made_no_difference


def test_a_world_without_matchups_cannot_run_a_roster(tmp_path):
    with pytest.raises(TreeError, match="who fights whom"):
        row_settings(Library(write_known_world(tmp_path)), Trial(), "monsters/1")
