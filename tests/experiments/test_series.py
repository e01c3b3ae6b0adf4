import json
import pickle
import shutil
import threading

import psutil
import pytest

from tests.experiments.known_world import PLAYER, true_score, write_known_world
from treewright.experiments import project_files
from treewright.experiments.results import Results
from treewright.experiments.series import run_setup, run_setups, stream
from treewright.experiments.setups import Setup
from treewright.experiments.workers import ClusterError, Workers
from treewright.files import Library
from treewright.files.trees import parse_tree_file
from treewright.problems import TreeError

# Everything here that a run could leave behind is counted, and measured by the next.
FORGETFUL = """
import numpy
from pathlib import Path
from tally.counts import SEEN
from treewright.worlds import World


class Forgetful(World):
    made = 0

    def __init__(self, stage):
        super().__init__(stage)
        Forgetful.made += 1
        SEEN.append(stage.seed)
        stage.project.settings["list"].append(1)
        stage.row("monsters/1").params["skills"].append("roar")
        self.owner = {}
        self.actor = stage.spawn_row("Orc", "monsters/1", self.owner)

    def step(self):
        self.actor.tick(self.step_seconds)

    def draw(self, scene):
        raise AssertionError("nothing is drawn")

    def summary(self):
        return {
            "made": Forgetful.made,
            "seen": len(SEEN),
            "list": len(self.stage.project.settings["list"]),
            "skills": len(self.stage.row("monsters/1").params["skills"]),
            "ticks": self.owner["ticks"],
            "map": len(Path(__file__).with_name("map.txt").read_text()),
            "lucky": numpy.float32(self.stage.random.random()) < 2,
            "never": float("inf"),
        }
"""
FRESH = {"made": 1, "seen": 1, "list": 1, "skills": 2, "ticks": 3, "map": 4, "lucky": True}


@pytest.fixture
def known(tmp_path):
    return write_known_world(tmp_path / "射箭 range")


@pytest.fixture
def forgetful(tmp_path):
    project = {
        "format": "treewright-project/1",
        "world": "world.py:Forgetful",
        "settings": {"list": []},
        "modules": {"counter": {"path": "../lib/counter.lua"}},
        "nodes": ["nodes"],
        "annotations": ["types.lua"],
        "owner": {"class": "Orc"},
        "rosters": {"monsters": {"file": "monsters.csv"}},
    }
    orc = {
        "format": "treewright/1",
        "params": {"skills": {"type": "string", "many": True, "default": []}},
        "root": {"type": "count"},
    }
    files = {
        "game/treewright.json": json.dumps(project),
        "game/orc.bt.json": json.dumps(orc),
        "game/monsters.csv": "id,tree,skills\n1,orc,bite\n",
        "game/world.py": FORGETFUL,
        "game/tally/counts.py": "SEEN = []",
        "game/nodes/count.lua": "count = { update = function(self) self.ticks = counter.next() end }",
        "game/types.lua": "---@class Orc\n---@field ticks integer\n---@field roar fun(self: Orc): boolean",
        "game/map.txt": "#..#",
        "lib/counter.lua": "local n = 0\nreturn { next = function() n = n + 1 return n end }",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text(text)
    return Setup.of(Library(tmp_path / "game"), 0.1, trust=True)


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as workers:
        yield workers


def aiming(aim):
    return json.dumps(PLAYER | {"params": PLAYER["params"] | {"aim": {"type": "number", "default": aim}}})


def setup_of(folder, aim=None, **settings):
    library = Library(folder)
    if aim is not None:
        library.stand_in(folder / "player.bt.json", parse_tree_file(aiming(aim), "player.bt.json"))
    return Setup.of(library, 60, settings, trust=True)


def test_intervals_cover_the_true_answers_at_their_stated_rate(known, workers):
    runs = run_setup(workers, setup_of(known, aim=6), range(1200)).runs
    covered = []
    for size in (4, 12):
        for start in range(0, len(runs), size):
            found = Results(size, runs[start : start + size]).measures()
            truths = {"score": true_score(6, 2), "won": 0.6} | ({"loot": 1} if size > 4 else {})
            covered += [found[name].low <= truth <= found[name].high for name, truth in truths.items()]
    # Three standard errors either way. The normal distribution in place of t gives 0.91.
    assert 0.93 < sum(covered) / len(covered) < 0.975


def test_measures_are_the_numbers_and_booleans_of_the_runs_that_have_them(known, workers):
    results = run_setup(workers, setup_of(known, aim=5), range(20))
    found = results.measures()
    assert set(found) == {"score", "won", "loot", "fixed"}
    assert 0 < found["loot"].count == found["won"].mean * 20 < 20
    assert (found["fixed"].same, found["fixed"].mean, found["fixed"].low) == (True, 3, None)
    assert found["won"].is_share and not found["score"].same and not results.all_same
    assert {(run.finished, run.seconds) for run in results.runs} == {(True, 0.033333)}
    with pytest.raises(TreeError, match='did you mean "score"'):
        results.measure("scor")


def test_runs_that_all_agree_are_flagged_and_a_share_still_has_its_doubt(known, workers):
    results = run_setup(workers, setup_of(known, aim=0, noise=0), range(10))
    won = results.measure("won")
    assert results.all_same and won.same
    assert (won.low, won.high) == (0, pytest.approx(0.2775, abs=1e-4))


def test_setups_are_compared_seed_by_seed(known, workers):
    before, after = run_setups(workers, [setup_of(known), setup_of(known, aim=3)], range(8))
    gain = after.gain_over(before, "score")
    assert (gain.low, gain.high) == pytest.approx([true_score(3, 2) - true_score(2, 2)] * 2)
    assert not gain.could_be_chance and before.gain_over(before, "won").could_be_chance


def test_a_run_that_raises_hangs_or_dies_is_named_and_changes_no_other(known, workers):
    trouble = {"0": "world", "2": "raise", "3": "hang", "5": "exit"}
    clean = run_setup(workers, setup_of(known), [1, 4, 6])
    results = run_setup(workers, setup_of(known, trouble=trouble), range(7))
    assert results.runs == clean.runs and not results.cancelled
    closed, raised, hung, died = results.failures
    assert (closed.seed, raised.seed, hung.seed, died.seed) == (0, 2, 3, 5)
    assert {(it.agent, it.tree, it.node) for it in (raised, hung)} == {("Archer", "player.bt.json", "shoot")}
    assert "range.py:" in closed.message and "the string broke" in str(raised)
    assert "more than 2 s" in hung.message and "status 3" in died.message


def test_a_project_that_cannot_start_is_one_error_but_one_such_setup_stops_no_other(known, workers):
    with pytest.raises(TreeError, match="--trust"):
        next(stream(workers, [(Setup.of(Library(known), 1), 0)]))
    with pytest.raises(TreeError, match=r"settings\.noise"):
        run_setup(workers, setup_of(known, noise=99), range(10_000))
    bad, good = run_setups(workers, [setup_of(known, noise=99), setup_of(known)], range(6))
    assert (len(bad.failures), len(good.runs)) == (6, 6)


def test_a_run_leaves_nothing_to_the_next(forgetful, workers):
    results = run_setup(workers, forgetful, range(3))
    assert ([run.measures for run in results.runs], results.failures) == ([FRESH] * 3, [])


def test_saving_a_tree_in_mid_experiment_changes_no_run(known):
    with Workers(1) as workers:
        first = run_setup(workers, setup_of(known), [1])
        (known / "player.bt.json").write_text(aiming(9))
        # Seed 0 ends the child, so the next has read nothing yet.
        second = run_setup(workers, setup_of(known, trouble={"0": "exit"}), [0, 1])
    assert second.runs == first.runs


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_cancelling_keeps_the_first_seeds_and_leaves_no_child(known, by_keyboard):
    before, cancel = set(psutil.Process().children()), threading.Event()

    def on_progress(results):
        if results.done == 3:
            if by_keyboard:
                raise KeyboardInterrupt
            cancel.set()

    with Workers(2, cancel=cancel) as workers:
        results = run_setup(workers, setup_of(known), range(100_000), on_progress)
    assert ([run.seed for run in results.runs], results.failures) == ([0, 1, 2], [])
    assert results.cancelled and workers.cancelled
    assert set(psutil.Process().children()) <= before


def test_jobs_order_and_a_cluster_without_the_folder_give_the_same_results(known, forgetful, workers):
    distributed = pytest.importorskip("distributed")
    setups = [setup_of(known, trouble={"1": "raise", "2": "world"}), setup_of(known, aim=8)]
    alone = run_setups(workers, setups, range(6))
    with Workers(2) as two:
        assert run_setup(two, setups[1], range(5, -1, -1)).runs == alone[1].runs[::-1]
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with (
        distributed.LocalCluster(n_workers=1, **options) as cluster,
        Workers(scheduler=cluster.scheduler_address) as there,
    ):
        run_setups(there, [setups[0], forgetful], [0])
        shutil.rmtree(known.parent)
        assert run_setups(there, setups, range(6)) == alone
        assert [run.measures for run in run_setup(there, forgetful, range(3)).runs] == [FRESH] * 3


def test_a_setup_holds_no_path_that_another_system_could_not_unpickle(known, forgetful):
    assert b"pathlib" not in pickle.dumps([setup_of(known, aim=3), forgetful])


def test_a_project_too_large_to_send_is_refused(known, monkeypatch):
    monkeypatch.setattr(project_files, "MOST_MEGABYTES", 1)
    (known / "music.ogg").write_bytes(bytes(2**20))
    with pytest.raises(ClusterError, match="1 MB at most"):
        project_files.pack_copy(setup_of(known))
