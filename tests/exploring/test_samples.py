"""The samples have no findings, and faults that are planted in them are found."""

import pytest

from benchmarks.mutants import SAMPLES, all_mutants, judge, targets
from treewright.exploring.dismissing import with_dismissals
from treewright.exploring.explorer import DEFAULT_RUNS, explore
from treewright.exploring.finding import Kind
from treewright.files import Library
from treewright.files.starter import create_project

TARGETS = {
    f"{sample}/{target.key}": (folder, target)
    for sample, folder in SAMPLES.items()
    for target in targets(Library(folder))
}


def standing_findings(library, key, rows=None):
    """To be quick, it makes more runs only while nodes are still to be reached."""
    for runs in (60, 400, DEFAULT_RUNS):
        found = with_dismissals(explore(library, library.path(key), runs, rows=rows), library)
        standing = [each for each in found if each.dismissed is None]
        if {each.kind for each in standing} != {Kind.UNREACHED}:
            break
    return [each.message for each in standing]


@pytest.mark.parametrize("name", TARGETS)
def test_a_sample_has_no_findings(name):
    folder, target = TARGETS[name]
    assert standing_findings(Library(folder), target.key, target.rows) == []


def test_a_new_project_has_no_findings(tmp_path):
    first = create_project(tmp_path)
    assert standing_findings(Library(tmp_path), first.name) == []


@pytest.mark.parametrize(
    ("mutant", "expected"),
    [
        ("soccer/teams/classic/keeper.bt.json: intercept, on_exit", Kind.ALWAYS),
        ("soccer/teams/states/keeper.bt.json: keeper, transition 2", Kind.STUCK),
        ("arena/archer.bt.json: footwork, close_in and stand", Kind.UNREACHED),
        ("skynet/monster.bt.json: search, update: bb.path ~= nil in line 2", Kind.ERROR),
    ],
)
def test_a_planted_fault_of_each_kind_is_found(mutant, expected):
    verdict = judge(next(each for each in all_mutants() if str(each) == mutant), runs=200)
    assert [each.kind for each in verdict.findings] == [expected]
