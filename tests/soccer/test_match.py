import json
import shutil
import socket
import threading

import psutil
import pytest

from tests.soccer.situations import TEAMS, edit_node
from treewright_editor.cli import main
from treewright_samples.soccer.matches.series import play_series
from treewright_samples.soccer.matches.squad import read_squad


@pytest.fixture
def mine(tmp_path):
    """A team copied to a place with no project."""
    return shutil.copytree(TEAMS / "classic", tmp_path / "我的 team")


@pytest.fixture(scope="module")
def squads():
    return read_squad(TEAMS / "classic"), read_squad(TEAMS / "marking")


def test_json_gives_each_statistic_with_its_interval(mine, capsys):
    assert main(["match", str(mine), "states", "--matches", "2", "--seed", "7", "--json"]) == 0
    data = json.loads(capsys.readouterr().out)
    assert (data["matches"], data["home"]["team"], data["away"]["team"]) == (2, "我的 team", "states")
    assert [(result["seed"], result["home_is_red"]) for result in data["results"]] == [(7, False), (8, True)]
    for side in ("home", "away"):
        assert 20 < data[side]["passes"]["mean"] < 80
        for name in ("goals", "shots", "passes", "completed"):
            assert data[side][name]["low"] <= data[side][name]["mean"] <= data[side][name]["high"]


def test_a_missing_tree_names_the_team_and_the_file(mine, capsys):
    (mine / "keeper.bt.json").unlink()
    assert main(["match", "classic", str(mine)]) == 1
    error = capsys.readouterr().err
    assert 'away team "我的 team"' in error and "keeper.bt.json: error: this tree is missing" in error


def test_json_has_the_same_shape_when_no_match_could_be_played(mine, capsys):
    (mine / "team.bt.json").unlink()
    assert main(["match", str(mine), "classic", "--json"]) == 1
    data = json.loads(capsys.readouterr().out)
    assert (data["matches"], data["failure"]["team"]) == (0, "我的 team")
    assert data["home"]["goals"] == data["away"]["completed"] == {"mean": None, "low": None, "high": None}


def test_a_raising_script_names_team_node_and_seed_and_keeps_earlier_matches(mine, squads):
    script = "if self.team.direction < 0 then error('boom') end"
    edit_node(mine / "keeper.bt.json", "tend_goal", on_enter=script)
    series = play_series(read_squad(mine), squads[1], 4, seed=10, seconds=2, jobs=1)
    failure = series.failure
    assert [result.seed for result in series.results] == [10]
    assert (failure.team, failure.side, failure.node, failure.seed) == ("我的 team", "home", "tend_goal", 11)
    assert "Tend goal" in str(failure) and "boom" in str(failure)


def test_an_endless_script_is_ended(mine, squads):
    edit_node(mine / "keeper.bt.json", "tend_goal", on_enter="while true do end")
    failure = play_series(squads[0], read_squad(mine), 1).failure
    assert (failure.side, failure.node, failure.seed) == ("away", "tend_goal", 0)


def test_cancelling_keeps_what_was_played_and_leaves_no_child(squads):
    before = set(psutil.Process().children())
    cancel = threading.Event()
    series = play_series(*squads, 500, seconds=2, jobs=1, cancel=cancel, on_progress=lambda _: cancel.set())
    assert (len(series.results), series.cancelled, series.failure) == (1, True, None)
    assert set(psutil.Process().children()) <= before


def test_a_cluster_gives_the_same_results_without_the_teams_folder(mine, squads):
    distributed = pytest.importorskip("distributed")
    home = read_squad(mine)
    shutil.rmtree(mine)
    here = play_series(home, squads[1], 3, seconds=10, jobs=1)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        there = play_series(home, squads[1], 3, seconds=10, scheduler=cluster.scheduler_address)
    assert len(here.results) == 3
    assert there == here


@pytest.mark.parametrize("address", ["no such scheme://", "tcp://127.0.0.1:{port}"])
def test_a_scheduler_out_of_reach_is_named_and_its_client_closed(address, monkeypatch, capsys):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr("treewright.experiments.workers.CONNECT_SECONDS", 0.2)
    closed, close = [], distributed.Client.close
    monkeypatch.setattr(distributed.Client, "close", lambda client: (closed.append(client), close(client)))
    # Bound but not listening, so that the port is ours and refuses.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = address.format(port=deaf.getsockname()[1])
        assert main(["match", "classic", "states", "--scheduler", address]) == 1
    assert f'cannot reach the Dask scheduler at "{address}"' in capsys.readouterr().err
    assert closed[0].status == "closed"
