"""Knobs reach the agents that they should, in memory and on disk alike."""

from dataclasses import replace

import pytest

from tests.experiments.knob_project import SPAWNS, USUAL, declared_settings, write_knob_project
from treewright.experiments.knob_edits import trial_library, trial_setup, write_knobs
from treewright.experiments.knobs import Knobs
from treewright.experiments.trial import Trial, read_trial
from treewright.files import Library
from treewright.model import ArgSpec
from treewright.problems import TreeError
from treewright.project import RosterSpec
from treewright.rosters import load_roster
from treewright.simulation import Simulation
from treewright.table import Table


@pytest.fixture
def library(tmp_path):
    return write_knob_project(tmp_path)


def knobs_of(library, **trial):
    return Knobs(library, Trial(**trial), trust=True, declared=declared_settings())


def played(library):
    simulation = Simulation(library, trust=True)
    simulation.step()
    return simulation.world.summary()


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.*") if path.suffix in (".json", ".csv")}


@pytest.mark.parametrize(
    ("values", "changed"),
    [
        ({"ai/orc:leash": 8}, {"Orc": 8, "Elite": 8}),
        ({"orc:leash": 8}, {"Orc": 8, "Elite": 8}),
        ({"brute:leash": 8}, {"Orc": 8, "Elite": 8}),
        ({"elite.bt.json:leash": 8}, {"Elite": 8}),
        ({"elite:leash": 5, "orc:leash": 8}, {"Orc": 8}),
        ({"part:leash": 8}, {"Whole": 8}),
        ({"monsters/1:leash": 1.234}, {"Child": 1.234}),
        ({"monsters/2:leash": 8.25, "monsters/2:pack": 4, "monsters/1:mood": "angry"}, {"Child": 8.25}),
        ({"settings:wind": 4, "settings:spawns.Tied.params.leash": 3}, {"wind": 4, "Tied": 3}),
        ({"settings:spawns.1.params.leash": 3}, {"Orc": 3}),
    ],
)
def test_a_run_with_knobs_equals_a_run_after_applying_them(library, values, changed):
    folder, before = library.folder, contents(library.folder)
    knobs_of(library).check(values)
    assert played(trial_setup(library, Trial(), values, trust=True).library()) == USUAL | changed
    assert played(library) == USUAL and contents(folder) == before
    write_knobs(library, Trial(), folder / "a.trial.json", values)
    assert played(Library(folder)) == USUAL | changed
    assert {name: knobs_of(Library(folder)).find(name).value for name in values} == values


def test_unsaved_trees_and_tables_stay_under_the_knobs(library):
    path, roster = library.path("part.bt.json"), load_roster(library, "monsters")
    library.stand_in(
        path, replace(library.tree(path), params={"leash": ArgSpec("number", 6), "pack": ArgSpec()})
    )
    library.tables[roster.path] = roster.table.with_cells({(1, 3): "11"})
    trial = Trial(set={"part:pack": 1, "monsters/3:leash": 2, "orc:leash": 3})
    found = played(trial_library(library, trial, {"brute:leash": 4}))
    assert found == USUAL | {"Whole": 6, "Child": 11, "Orc": 4, "Elite": 4}


def test_a_knob_of_one_sheet_leaves_the_workbook_s_other_roster(library):
    table = Table([["id", "tree", "leash"], ["1", "elite", "3"]])
    library.project = replace(library.project, rosters=dict.fromkeys("ab", RosterSpec("m.xlsx")))
    library.tables[library.path("m.xlsx")] = table
    staged = trial_library(library, Trial(set={"a/1:leash": 4}))
    assert [load_roster(staged, name).row(1).params["leash"] for name in "ab"] == [4, 3]
    before = contents(library.folder)
    with pytest.raises(TreeError, match=r"m\.xlsx: C2: .*workbooks"):
        write_knobs(library, Trial(), library.folder / "a.trial.json", {"orc:leash": 2, "a/1:leash": 4})
    assert contents(library.folder) == before


def test_applying_changes_the_trial_where_it_would_hide_the_value(library):
    trial = Trial(settings={"wind": 1}, set={"orc:leash": 3, "part:leash": 2})
    path, project = library.folder / "a.trial.json", library.path("treewright.json").read_bytes()
    write_knobs(library, trial, path, {"brute:leash": 9, "settings:wind": 6})
    assert read_trial(path) == Trial(settings={"wind": 6}, set={"part:leash": 2})
    assert library.path("treewright.json").read_bytes() == project
    assert played(Library(library.folder)) == USUAL | {"Orc": 9, "Elite": 9}


def test_nothing_is_applied_if_one_file_cannot_be_written(library):
    (library.folder / "a.trial.json").mkdir()
    before = {path: path.read_bytes() for path in library.tree_paths()}
    with pytest.raises(OSError, match="trial"):
        write_knobs(library, Trial(set={"orc:leash": 3}), library.folder / "a.trial.json", {"orc:leash": 9})
    assert {path: path.read_bytes() for path in before} == before


def test_the_list_has_types_ranges_and_the_trial_s_values_and_each_name_leads_back(library):
    knobs = knobs_of(library, set={"orc:leash": 8})
    listed = {each.name: each for each in knobs.all()}
    assert all(knobs.find(name) == each for name, each in listed.items())
    wanted = {
        "elite:leash": ("number", 1, 50, 8),
        "monsters/2:leash": ("number", 1, 50, 7.5),
        "monsters/3:pack": ("integer", None, None, 2),
        "settings:wind": ("integer", 0, 9, 2),
        "settings:kinds.big.hp": ("number", 1, None, 30),
        "settings:spawns.Child.params.leash": ("number", 1, 50, 7.5),
        "settings:odds.v1.2": ("number", None, None, 0.5),
    }
    facts = {name: (it.spec.type, it.spec.minimum, it.spec.maximum, it.value) for name, it in listed.items()}
    assert {name: facts[name] for name in wanted} == wanted


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("orc:leesh", 'mean "leash"'),
        ("elit:leash", 'mean "elite"'),
        ("monster/1:leash", 'mean "monsters/1"'),
        ("monsters/1:pak", 'mean "pack"'),
        ("setting:wind", 'mean "settings"'),
        ("settings:kinds.bog.hp", 'mean "kinds.big.hp"'),
        ("settings:spawns.Chil.kind", 'mean "Child"'),
        ("settings:spawns.0", "no setting"),
        ("settings:kinds.big.hp.x", "no setting"),
        ("settings:", "no setting"),
        ("leash", "TREE:PARAM"),
    ],
)
def test_an_unknown_knob_gets_the_near_match(library, name, words):
    with pytest.raises(TreeError, match=words):
        knobs_of(library).find(name)


def test_values_are_read_and_checked_by_the_declaration(library):
    knobs = knobs_of(library)
    assert [
        knobs.find(name).parse(text) for name, text in (("orc:leash", "150%"), ("orc:mood", "angry"))
    ] == [1.5, "angry"]
    for name, text in (("orc:leash", "51"), ("orc:leash", "nan"), ("orc:pack", "1.5"), ("orc:mood", "sad")):
        with pytest.raises(TreeError, match=name):
            knobs.find(name).parse(text)
    for value in (float("nan"), float("inf"), None, "3"):
        with pytest.raises(TreeError, match=r"set\.orc:leash"):
            knobs_of(library, set={"orc:leash": value}).check()
    with pytest.raises(TreeError, match="same knob"):
        knobs.check({"orc:leash": 2, "brute:leash": 3})
    with pytest.raises(TreeError, match="as a whole and in part"):
        trial_library(library, Trial(set={"settings:spawns": [], "settings:spawns.1.name": "A"}))


def test_a_knob_that_every_use_overrides_is_said_to_have_no_effect(library):
    def idle(**trial):
        knobs = knobs_of(library, **trial)
        return {each.name: why for each in knobs.all() if (why := knobs.why_no_effect(each))}

    found = idle()
    assert found.keys() == {"part:pack", "monsters/3:leash"}
    assert "whole.bt.json" in found["part:pack"] and "settings.spawns.5" in found["monsters/3:leash"]
    tied = [spawn | {"params": {"leash": 2}} for spawn in SPAWNS]
    assert "ai/orc:leash" not in idle(settings={"spawns": tied[:1] + SPAWNS[1:]})
    assert {"ai/orc:leash", "elite:leash"} <= idle(settings={"spawns": tied}).keys()
