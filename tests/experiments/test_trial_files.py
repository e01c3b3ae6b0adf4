"""Reading, saving and checking trial files."""

import json
from pathlib import Path

import pytest

from tests.experiments.knob_project import write_knob_project
from treewright.experiments.trial import Bound, Trial, dump_trial, parse_trial, read_trial, save_trial
from treewright.problems import TreeError
from treewright_editor.cli.main import main

STORED = Path(__file__).parents[1] / "fixtures" / "formats" / "trial-1.trial.json"


def test_the_first_format_opens_and_saves_whole():
    trial = read_trial(STORED)
    assert (trial.name, trial.seconds, trial.runs, trial.seed) == ("首领战", 120, 200, 7)
    assert trial.bounds == {"won": Bound(0.55, 0.7), "seconds": Bound(maximum=90)}
    assert json.loads(dump_trial(trial)) == json.loads(STORED.read_bytes())
    del trial.bounds["won"]
    assert parse_trial(dump_trial(trial)).bounds == {"seconds": Bound(maximum=90)}


def test_a_typed_file_keeps_its_comments_and_its_schema():
    trial = parse_trial(
        '{"$schema": "s", "runs": 5.0,\n"bounds": {"won": [0.5, null],}, // from a playtest\n}'
    )
    assert (trial.runs, trial.bounds) == (5, {"won": Bound(0.5)})
    saved = json.loads(dump_trial(trial))
    assert saved["$schema"] == "s" and "from a playtest" in saved["note"]


@pytest.mark.parametrize(
    ("text", "field", "words"),
    [
        ('{"secnds": 1}', "secnds", 'did you mean "seconds"'),
        ('{"seconds": 0}', "seconds", "above 0"),
        ('{"runs": 1.5}', "runs", "whole number"),
        ('{"set": {"a:b": 1, "a:b": 2}}', "set.a:b", "twice"),
        ('{"bounds": {"won": 0.6}}', "bounds.won", "one end or both"),
        ('{"bounds": {"won": {}}}', "bounds.won", "one end or both"),
        ('{"bounds": {"won": [0.7, 0.5]}}', "bounds.won", "above the maximum"),
        ('{"bounds": {"won": {"minimum": "55%"}}}', "bounds.won.minimum", "a number"),
        ('{"format": "treewright-trial/2"}', "format", "newer"),
        ('{"format": "treewright/1"}', "format", "a tree, not a trial"),
    ],
)
def test_a_fault_is_named_once_with_its_place(text, field, words):
    with pytest.raises(TreeError) as raised:
        parse_trial(text, "f")
    [problem] = raised.value.problems
    assert (problem.file, problem.field) == ("f", field) and words in problem.message


@pytest.mark.parametrize("other", ["treewright-trial/2", "treewright/1", "treewright-scenario/1"])
def test_another_kind_of_file_is_not_overwritten(tmp_path, other):
    path, text = tmp_path / "a.trial.json", json.dumps({"format": other})
    path.write_text(text)
    with pytest.raises(TreeError, match="not overwritten"):
        save_trial(Trial(), path)
    assert path.read_text() == text


def test_a_bound_excludes_only_an_interval_that_lies_wholly_outside():
    intervals = [(0.1, 0.49), (0.1, 0.5), (0.55, 0.6), (0.7, 0.9), (0.71, 0.9)]
    assert [Bound(0.5, 0.7).excludes(*each) for each in intervals] == [True, False, False, False, True]


def test_check_takes_a_trial_or_finds_it_in_a_folder(tmp_path, capsys):
    write_knob_project(tmp_path)
    save_trial(Trial(set={"orc:leesh": 3, "settings:wind": 10}), tmp_path / "a.trial.json")
    save_trial(Trial(settings={"wind": -1}, set={"part:pack": 3}), tmp_path / "b.trial.json")

    def found(path, *flags):
        main(["check", str(path), "--json", *flags])
        problems = json.loads(capsys.readouterr().out)["problems"]
        return [
            (Path(it["file"]).name[0], it["field"], it["severity"])
            for it in problems
            if ".trial" in it["file"]
        ]

    assert found(tmp_path / "a.trial.json") == [("a", "set.orc:leesh", "error")]
    assert found(tmp_path, "--trust") == [
        ("a", "set.orc:leesh", "error"),
        ("a", "set.settings:wind", "error"),
        ("b", "settings.wind", "error"),
        ("b", "set.part:pack", "warning"),
    ]
