"""Tuning, on problems whose answers are known. Rates are counted on formulas, which need no workers."""

import math
import random
from statistics import fmean

import pytest

from tests.experiments.known_world import true_score, write_known_world
from treewright.experiments.knobs import Knobs
from treewright.experiments.results import FailedRun, Results, Run
from treewright.experiments.trial import Trial
from treewright.experiments.tuning import Range, Target, least_runs, parse_target, parse_vary, range_of, tune
from treewright.experiments.tuning.confirming import shows_gain
from treewright.experiments.tuning.tuner import Tuner
from treewright.experiments.workers import Workers
from treewright.files import Library
from treewright.problems import TreeError

X = Range("x", 0, 10, 2)
N = Range("n", 1, 9, 2, integer=True)


def tuned(formula, aim, ranges=(X,), runs=600, seed=0, calls=None, chaotic=True):
    """`formula(chance, **values)` gives the measure, None for none, or an exception for a failed run.

    As in a fight, any change of a knob gives a seed other luck, unless `chaotic` is off.
    """

    def play(tries, seeds, on_run):
        if calls is not None:
            calls.append((tries, seeds))
        results = [Results(len(seeds)) for _ in tries]
        for given, own in zip(tries, results, strict=True):
            values = {each.knob: each.start for each in ranges} | given
            for seed in seeds:
                it = formula(random.Random(hash((seed, *values.values())) if chaotic else seed), **values)
                measures = {} if it is None else {"m": it}
                own.add(FailedRun(seed, str(it)) if isinstance(it, Exception) else Run(seed, measures))
        return results

    return Tuner(play, ranges, Target("m", aim), runs, seed * 10_000).run()


def score(chance, x, n=5):
    return true_score(x, n) + chance.gauss(0, 1)


def won(chance, x):
    return chance.random() < x / 10


@pytest.fixture
def library(tmp_path):
    return Library(write_known_world(tmp_path))


def tune_world(library, knobs, target, runs, jobs=1, on_progress=lambda workers, progress: None):
    ranges = [range_of(Knobs(library, Trial(), True).find(name)) for name in knobs]
    with Workers(jobs) as workers:
        report = lambda progress: on_progress(workers, progress)  # noqa: E731
        return tune(workers, library, Trial(), ranges, parse_target(target), runs, 0, True, report)


def test_the_peak_of_a_world_is_found_whatever_the_jobs(library):
    files = {path: path.read_bytes() for path in library.folder.glob("*.json")}
    one, two = (tune_world(library, ["player:aim", "player:arrows"], "score=max", 240, n) for n in (1, 2))
    assert one == two
    assert one.confirmed
    assert type(one.values["player:arrows"]) is int
    assert true_score(*one.values.values()) > 9.7
    assert one.before.mean == pytest.approx(true_score(2, 2), abs=0.5)
    assert files == {path: path.read_bytes() for path in library.folder.glob("*.json")}


def test_a_knob_that_a_world_ignores_is_left_alone(library):
    found = tune_world(library, ["player:idle"], "won=60%", 40)
    assert found.to_json()["confirmed"] is False
    assert found.values == {"player:idle": 0.5}
    assert found.verdict.startswith("No gain shown")


@pytest.mark.parametrize("stage", ["search", "comparison"])
def test_cancelling_keeps_the_values_but_confirms_nothing(library, stage):
    def stop(workers, progress):
        if progress.done >= (30 if stage == "search" else progress.total - 2):
            workers.cancel.set()

    found = tune_world(library, ["player:aim"], "score=max", 72, on_progress=stop)
    assert found.cancelled and not found.confirmed
    assert found.values["player:aim"] > 3
    assert (found.after is None) == (stage == "search")


@pytest.mark.parametrize(
    ("target", "words"), [("scor=max", 'did you mean "score"'), ("won=60", "60% is 0.6")]
)
def test_a_mistaken_target_is_refused_after_one_generation(library, target, words):
    seen = []
    with pytest.raises(TreeError, match=words):
        tune_world(library, ["player:aim"], target, 600, on_progress=lambda _, it: seen.append(it))
    assert len(seen) <= 18


@pytest.mark.parametrize(("aim", "sign"), [("max", 1), ("min", -1)])
def test_a_noisy_peak_is_found(aim, sign):
    for seed in range(8):
        found = tuned(lambda chance, x, n: sign * score(chance, x, n), aim, (X, N), seed=seed)
        assert found.confirmed
        assert true_score(**{"aim": found.values["x"], "arrows": found.values["n"]}) > 9.5


@pytest.mark.parametrize("chaotic", [True, False])
def test_a_win_rate_is_brought_to_its_target(chaotic):
    found = [tuned(won, 0.6, seed=seed, chaotic=chaotic) for seed in range(12)]
    assert fmean(abs(each.values["x"] / 10 - 0.6) for each in found) < (0.04 if chaotic else 0.07)
    assert all(each.confirmed for each in found)


def test_a_world_without_chance_is_tuned_closely():
    found = tuned(lambda chance, x: x * x, 50)
    assert found.values["x"] == pytest.approx(math.sqrt(50), abs=0.03)
    assert found.confirmed


def test_the_search_reaches_a_limit_and_crosses_a_plateau():
    assert tuned(lambda chance, x: x, "max").values == {"x": 10}
    assert tuned(lambda chance, x: x > 9, "max", (Range("x", 0, 10, 0),)).values["x"] > 9


@pytest.mark.parametrize(
    ("formula", "aim"),
    [
        (lambda chance, x: chance.gauss(0, 1), "max"),
        (lambda chance, x: chance.random() < 0.4, 0.6),
        (lambda chance, x: chance.expovariate(1) if chance.random() < 0.6 else None, "min"),
    ],
)
def test_a_knob_that_only_stirs_the_luck_is_seldom_confirmed(formula, aim):
    assert sum(tuned(formula, aim, runs=120, seed=seed).confirmed for seed in range(100)) <= 5


def results_of(values):
    return Results(len(values), [Run(seed, {"m": it}) for seed, it in enumerate(values)])


@pytest.mark.parametrize(("after", "gain"), [(5, True), (7, True), (10, False), (14, False), (-3, False)])
def test_overshooting_a_target_is_a_gain_only_if_nearer(after, gain):
    chance = random.Random(1)
    old, new = (results_of([chance.gauss(mean, 1) for _ in range(40)]) for mean in (0, after))
    assert shows_gain(Target("m", 5), old, new) == gain


@pytest.mark.parametrize("runs", [least_runs(2), 41, 53, 100, 601])
def test_seeds_are_never_used_again_and_the_runs_are_not_exceeded(runs):
    calls = []
    found = tuned(score, "max", (X, N), runs, calls=calls)
    seeds = [seed for _, each in calls for seed in each]
    assert len(seeds) == len(set(seeds))
    assert calls[-1] == ([{}, found.values], found.seeds)
    assert runs - 10 < found.runs == sum(len(tries) * len(each) for tries, each in calls) <= runs


def test_values_that_break_runs_are_avoided():
    found = tuned(lambda chance, x: ValueError("broke") if x > 6 and chance.random() < 0.7 else x, "max")
    assert 5 < found.values["x"] <= 6
    assert found.failures and found.confirmed


def test_a_gain_that_breaks_runs_is_not_confirmed():
    formula = lambda chance, x: ValueError("broke") if x > 2 and chance.random() < 0.3 else x  # noqa: E731
    found = tuned(formula, "max", (Range("x", 5, 10, 2),))
    assert not found.confirmed
    assert "more runs fail" in found.verdict


def test_a_search_whose_runs_all_fail_says_why():
    with pytest.raises(TreeError, match="seed 100: broke"):
        tuned(lambda chance, x: ValueError("broke"), "max")


def test_too_few_runs_and_a_repeated_knob_are_refused():
    with pytest.raises(TreeError, match="at least 40 runs"):
        tuned(won, 0.6, runs=39)
    with pytest.raises(TreeError, match="twice"):
        tuned(won, 0.6, (X, X))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("player:aim", Range("player:aim", 0, 10, 2)),
        ("player:aim=3:", Range("player:aim", 3, 10, 2)),
        ("player:idle = 10% : 90%", Range("player:idle", 0.1, 0.9, 0.5)),
        ("player:arrows=1.5:4.5", Range("player:arrows", 2, 4, 2, integer=True)),
        ("player:aim=5:3", "less than"),
        ("player:aim=0:11", "10"),
        ("player:aim=1", "LOW:HIGH"),
        ("player:aim=0:nan", "LOW:HIGH"),
        ("player:arrows=1.5:2.5", "fewer than two"),
    ],
)
def test_a_range_is_held_to_its_declaration(library, text, expected):
    def read():
        name, low, high = parse_vary(text)
        return range_of(Knobs(library, Trial(), True).find(name), low, high)

    if isinstance(expected, Range):
        assert read() == expected
    else:
        with pytest.raises(TreeError, match=expected):
            read()


@pytest.mark.parametrize("text", ["won", "=1", "won=", "won=most", "won=inf"])
def test_a_malformed_target_is_refused(text):
    with pytest.raises(TreeError, match="MEASURE=NUMBER"):
        parse_target(text)
