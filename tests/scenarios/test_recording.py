"""Scenarios made from the timeline pass on the tree that made them, and fail on a changed one."""

import pytest

from tests.engine.making import action, write_project, write_tree
from tests.engine.test_preview import Driven
from treewright.debugging.history import History
from treewright.files.starter import create_project
from treewright.scenarios import read_scenario, save_scenario, scenario_from_ticks
from treewright.scenarios.playing import Play


def saved(driven, folder, first, last, exact, agent=1):
    recorded = driven.send("recorded")[-1] if exact else None
    history = History()
    for message in driven.messages:
        history.take(message)
    path = folder / "made.scenario.json"
    save_scenario(scenario_from_ticks(history.ticks(agent, first, last), "Made", agent, recorded), path)
    return path


def failures(path):
    return Play(read_scenario(path), path).failures()


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.mark.parametrize("exact", [True, False], ids=["preview", "game"])
def test_a_stretch_of_the_arena(tmp_path, exact):
    create_project(tmp_path, "arena")
    driven = Driven(tmp_path, seed=3)
    driven.send("step", count=40)
    driven.send("set", agent=2, scope="owner", key="note", lua="1 + 1")
    driven.send("force", agent=1, tree="guard.bt.json", id="walk_the_route", status="success")
    driven.send("step", count=500)
    path = saved(driven, tmp_path, 60 * exact, 540, exact)
    assert {"Chase", "Attack"} <= {name for step in read_scenario(path).steps for name in step.expect.runs}
    assert failures(path) == []
    change(tmp_path / "guard.bt.json", '"self.in_reach"', '"false"')
    assert '"Attack" should run' in failures(path)[0]


@pytest.mark.parametrize("exact", [True, False], ids=["preview", "game"])
def test_a_stretch_with_events_requests_and_values_set_by_hand(tmp_path, exact):
    write_project(tmp_path, types={"roam": {"kind": "action"}})
    answer = action(
        "request('answer', bb.call)", "answer", precondition="self:hears(bb.call) and self.mood.calm"
    )
    heard = {"type": "on_event", "args": {"event": "call", "into": "call"}, "children": [answer]}
    tree = write_tree(tmp_path, {"type": "selector", "children": [heard, {"type": "roam"}]})
    driven = Driven(tree)
    driven.send("outcome", name="roam", value="running")
    driven.send("input", kind="press", x=1, y=1)
    driven.send("step", count=20)
    driven.send("outcome", name="self:hears", value=True)
    driven.send("set", agent=1, scope="owner", key="mood", value={"calm": True})
    for data in ({"data": "谁"}, {"lua": "{ 1, 2 } -- two"}):
        driven.send("send", agent=1, name="call", **data)
        driven.send("step", count=20)
    path = saved(driven, tmp_path, 1, 60, exact)
    assert sum(bool(step.expect.runs) for step in read_scenario(path).steps) <= 7
    assert failures(path) == []
    change(tree, "'answer', bb.call", "'answer', 0")
    assert 'request "answer" with "谁"' in failures(path)[0]


def test_a_games_stretch_with_two_answers_objects_and_a_value_that_a_leaf_puts_back(tmp_path):
    stubs = """
        local team = setmetatable({ size = 2 }, { __tostring = function() return "Red" end })
        return { owner = { team = team, far = function(_, n) return n > 1 end, go = function() end } }
    """
    (tmp_path / "stubs.lua").write_text(stubs, encoding="utf-8")
    write_project(tmp_path, stubs="stubs.lua")
    test = "bb.called and self.team.size == 2 and self:far(2) and not self:far(1)"
    go = action("self:go() bb.called = false", "go", precondition=test)
    idle = action("return RUNNING", "idle", precondition="now > 0.1 and self.team")
    root = {"type": "selector", "children": [go, idle]}
    driven = Driven(
        write_tree(tmp_path, root, blackboard={"called": False}, handlers={"call": "bb.called = true"})
    )
    for _ in range(2):
        driven.send("send", agent=1, name="call")
        driven.send("step", count=5)
    path = saved(driven, tmp_path, 1, 10, exact=False)
    write_project(tmp_path)
    assert sum("Go" in step.expect.runs for step in read_scenario(path).steps) == 2
    assert failures(path) == []
