"""Work on other threads pauses while the window works."""

import threading
from itertools import count, pairwise
from types import SimpleNamespace

import pytest

from treewright import pacing
from treewright.bundle import Bundle
from treewright.checks import check_bundle
from treewright.compiler import compile_bundle
from treewright.files import dump_tree, read_tree, save_tree
from treewright.model import Node, Tree
from treewright_editor import courtesy
from treewright_editor.document import Workspace, edits


@pytest.fixture
def patient(monkeypatch):
    """Workers look at the window at every checkpoint, and wait for it as long as it takes."""
    for name, value in (("_HEAD_START", 0), ("_LOOK_EVERY", 0), ("_LONGEST_WAIT", 3600)):
        monkeypatch.setattr(courtesy, name, value)


def pretend_time(clock):
    def sleep(seconds):
        clock[0] += seconds

    return SimpleNamespace(perf_counter=lambda: clock[0], sleep=sleep)


def wide():
    return Tree(
        Node("top", "sequence", children=[Node(f"n{at}", "action", update="x()") for at in range(50)])
    )


def test_a_worker_waits_until_the_window_rests_and_then_goes_on_without_waiting(patient, monkeypatch):
    places = iter([*"abcdeffffff", "left over"])
    monkeypatch.setattr(courtesy, "_place_of_window", lambda: next(places))
    with courtesy.giving_way():
        for _ in range(3):
            pacing.checkpoint()
    pacing.checkpoint()
    assert list(places) == ["left over"]


def test_a_window_that_never_rests_holds_nothing_up_for_good(patient, monkeypatch):
    looks = count()
    monkeypatch.setattr(courtesy, "_LONGEST_WAIT", 0.01)
    monkeypatch.setattr(courtesy, "_LEAST_TURN", 3600)
    monkeypatch.setattr(courtesy, "_place_of_window", lambda: next(looks))
    with courtesy.giving_way():
        pacing.checkpoint()
        waited = next(looks)
        pacing.checkpoint()
    assert waited > 1 and next(looks) == waited + 1


def test_after_a_long_wait_a_worker_takes_its_turns_at_short_intervals(patient, monkeypatch):
    clock, turns = [0.0], []
    monkeypatch.setattr(courtesy, "_LONGEST_WAIT", 0.2)
    monkeypatch.setattr(courtesy, "_place_of_window", object)
    monkeypatch.setattr(courtesy, "time", pretend_time(clock))
    with courtesy.giving_way():
        for _ in range(12):
            pacing.checkpoint()
            turns.append(round(clock[0] * 1000))
            clock[0] += 0.0015
    steps = [later - earlier for earlier, later in pairwise(turns)]
    assert turns[0] >= 200 and [step > 2 for step in steps] == [False, False, True] * 3 + [False, False]
    assert max(steps) < 25


def test_a_window_that_is_painting_an_edit_is_not_at_rest(patient, monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(courtesy, "time", pretend_time(clock))
    monkeypatch.setattr(courtesy, "_painted_by", 0.0)
    monkeypatch.setattr(courtesy.sys, "_current_frames", dict)
    with courtesy.giving_way():
        pacing.checkpoint()
        assert clock[0] == 0
        courtesy.expect_painting()
        pacing.checkpoint()
    assert 0.03 < clock[0] < 0.04


def test_a_window_that_waits_for_the_worker_is_at_rest(patient):
    workspace = Workspace()
    document = workspace.show(workspace.load(wide(), None))
    workspace.checker.start(lambda: None)
    workspace.checker.finish()
    assert len(workspace.problems(document)) == 50


def test_an_edit_ends_the_check_that_it_overtakes(patient, monkeypatch):
    workspace, edited, looks = Workspace(), threading.Event(), []
    document = workspace.show(workspace.load(wide(), None))
    monkeypatch.setattr(courtesy, "_place_of_window", lambda: looks.append(edited.wait(60)))
    workspace.checker.start(lambda: None)
    edits.delete(document, ["n1"])
    edited.set()
    workspace.checker.finish()
    assert looks == [True] and not workspace.checker.is_current(document)
    assert len(workspace.check_now(document)) == 49


@pytest.mark.parametrize("work", ["read", "dump", "check", "compile"])
def test_long_work_can_be_paused_at_every_node(tmp_path, work):
    tree, path, pauses = wide(), tmp_path / "a.bt.json", []
    bundle = Bundle("a", {"a": tree})
    save_tree(tree, path)
    with pacing.paced_by(lambda: pauses.append(1)):
        {
            "read": lambda: read_tree(path),
            "dump": lambda: dump_tree(tree),
            "check": lambda: check_bundle(bundle),
            "compile": lambda: compile_bundle(bundle),
        }[work]()
    assert len(pauses) >= 2 * 50
