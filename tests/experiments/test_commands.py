"""`trial`, `tune` and `test`, on a world whose answers are known."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest

from tests.experiments.known_world import true_score, write_known_world
from treewright_editor.cli.experiment import ProgressLine
from treewright_editor.cli.main import main


@pytest.fixture
def folder(tmp_path):
    return write_known_world(tmp_path / "range")


@pytest.fixture
def command(capsys):
    def run(*words, jobs=1):
        status = main([*map(str, words), "--trust", f"--jobs={jobs}"])
        return status, *capsys.readouterr()

    return run


def write_trial(folder, name="shoot", **keys):
    path = folder / f"{name}.trial.json"
    path.write_text(json.dumps({"format": "treewright-trial/1", "runs": 20, **keys}))
    return path


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.json")}


def test_json_is_the_same_whatever_the_jobs_and_set_goes_over_the_trials_own(folder, command):
    path = write_trial(folder, set={"player.bt.json:aim": 1, "player:arrows": 5})
    words = "trial", path, "--json", "--runs=12", "--set=player:aim=7", "--set=settings:noise=0"
    status, out, err = command(*words)
    assert (status, out, err) == command(*words, jobs=2)
    record = json.loads(out)
    assert (status, list(record), record["runs"]) == (0, ["runs", "measures"], 12)
    assert record["measures"]["score"] == {"mean": 10, "low": None, "high": None}


def test_a_sweep_gives_each_value_the_same_seeds(folder, command):
    words = "trial", write_trial(folder), "--sweep=player:aim=1, 7", "--json", "--csv", folder / "out.csv"
    low, high = json.loads(command(*words)[1])["sweep"]
    assert (list(low), low["value"], high["value"], low["runs"]) == (["value", "runs", "measures"], 1, 7, 20)
    gain = high["measures"]["score"]["mean"] - low["measures"]["score"]["mean"]
    assert gain == pytest.approx(true_score(7, 2) - true_score(1, 2))
    rows = list(csv.DictReader(io.StringIO((folder / "out.csv").read_text(encoding="utf-8-sig"))))
    assert float(rows[1]["won low"]) == high["measures"]["won"]["low"]


def test_the_report_says_what_never_varied(folder, command):
    path = write_trial(folder, settings={"noise": 0})
    assert "Every seed gave the same result" in command("trial", path, "--set=player:aim=0")[1]
    out = command("trial", path, "--sweep=player:idle=0,1")[1]
    assert "made no difference" in out and "always 3" in out and "Every seed" not in out


def test_a_failed_run_is_reported_and_not_counted(folder, command):
    path = write_trial(folder, settings={"trouble": {"3": "raise"}})
    status, out, err = command("trial", path, "--json", "--csv", folder / "out.csv")
    assert (status, json.loads(out)["runs"]) == (1, 19)
    assert "seed 3" in err and "shoot" in err and "1 of 20 runs failed" in err
    rows = list(csv.DictReader(io.StringIO((folder / "out.csv").read_text(encoding="utf-8-sig"))))
    assert [(row["seed"], row["score"]) for row in rows if row["failure"]] == [("3", "")]


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["trial", "--set=player:aimm=1"], "aim"),
        (["trial", "--sweep=settings:nois=1,2"], "noise"),
        (["trial", "--measure=scor"], "score"),
        (["tune", "--vary=player:aim", "--target=scor=max"], "score"),
    ],
)
def test_a_slip_gets_the_near_match(folder, command, words, meant):
    status, _, err = command(*words, write_trial(folder))
    assert status == 1 and f'did you mean "{meant}"' in err


@pytest.mark.parametrize("words", [["trial"], ["tune", "--vary=player:aim", "--target=score=max"]])
def test_a_folder_gets_a_list_of_its_trials(folder, command, words):
    status, _, err = command(*words, folder)
    assert status == 1 and "has no trial" in err
    trial = write_trial(folder)
    status, _, err = command(*words, folder)
    assert status == 1 and err.endswith(f"name one of its trials:\n  {trial}\n")


def test_csv_replaces_only_results(folder, command):
    roster = folder / "monsters.csv"
    roster.write_text("id,tree\n")
    status, out, err = command("trial", write_trial(folder), "--csv", roster)
    assert (status, out, roster.read_text()) == (1, "", "id,tree\n") and "not overwritten" in err


def test_ctrl_c_keeps_the_runs_so_far(folder, command, monkeypatch):
    def interrupt(_line, counts):
        if counts()[0] == 5:
            raise KeyboardInterrupt

    path = write_trial(folder)
    five = json.loads(command("trial", path, "--json", "--runs=5")[1])
    monkeypatch.setattr(ProgressLine, "show", interrupt)
    status, out, _ = command("trial", path, "--json")
    assert (status, json.loads(out)) == (130, five | {"cancelled": True})


def test_a_python_world_needs_trust(folder, capsys):
    assert main(["trial", str(write_trial(folder))]) == 1
    assert capsys.readouterr().err.count("--trust") == 1


def test_tune_changes_files_only_when_asked_and_confirmed(folder, command):
    words = "tune", write_trial(folder), "--target=score=max", "--runs=60"
    before = files_of(folder)
    record = json.loads(command(*words, "--vary=player:aim=0:10", "--json")[1])
    assert list(record) == ["values", "before", "after", "confirmed"] and record["confirmed"]
    status, out, err = command(*words, "--vary=player:idle", "--apply")
    assert status == 0 and "No gain shown" in out and "No file was changed" in err
    assert files_of(folder) == before
    assert command(*words, "--vary=player:aim=0:10", "--apply")[0] == 0
    aim = json.loads((folder / "player.bt.json").read_text())["params"]["aim"]["default"]
    assert aim == record["values"]["player:aim"]


def test_bounds_fail_only_when_the_whole_interval_is_outside(folder, command):
    write_trial(folder, "free")
    won = json.loads(command("trial", folder / "free.trial.json", "--json")[1])["measures"]["won"]
    write_trial(folder, "near", bounds={"won": {"minimum": won["high"] - 0.01}, "fixed": [3, 3]})
    assert won["mean"] < won["high"] - 0.01 and command("test", folder)[0] == 0
    write_trial(folder, "far", bounds={"won": {"minimum": won["high"] + 0.01}})
    write_trial(folder, "fixed", bounds={"fixed": {"maximum": 2}})
    write_trial(folder, "slip", bounds={"wonn": [0, 1]})
    write_trial(folder, "damaged", bonds={})
    write_trial(folder, "raises", bounds={"won": [0, 1]}, settings={"trouble": {"3": "raise"}})
    status, out, _ = command("test", folder, "--junit", folder / "junit.xml")
    assert status == 1 and "1 of 6 trials passed." in out and 'did you mean "won"' in out
    cases = ElementTree.parse(folder / "junit.xml").iter("testcase")
    assert {case.get("name"): [each.tag for each in case] for case in cases} == {
        "near": [],
        "far": ["failure"],
        "fixed": ["failure"],
        "slip": ["error"],
        "damaged": ["error"],
        "raises": ["error"],
    }
    assert 'no "bounds"' in command("test", folder / "free.trial.json")[1]
