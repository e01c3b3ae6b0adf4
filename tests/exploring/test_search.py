"""Runs start afresh, replay as scenarios, and build on those that reached something new."""

import pytest

from tests.engine.making import action, write_project, write_tree
from treewright.exploring.driver import Driver
from treewright.exploring.explorer import explore
from treewright.exploring.runs import Change, Run, Step
from treewright.exploring.search import Search
from treewright.files import Library
from treewright.project import LUA_VERSIONS
from treewright.scenarios.model import Expectation
from treewright.scenarios.playing import Play

OWNER = {
    "fields": {"hp": {"type": "integer", "minimum": 0, "maximum": 100_000}},
    "methods": {"sees": {"type": "boolean"}},
}
STUBS = """
local calls = 0
game = { calls = 0 }
return { owner = { bag = {}, count = function() calls = calls + 1 return calls end } }
"""


def driver_of(path):
    return Driver(Library.for_path(path), path)


def lock(folder, keys):
    """Raises after these events in this order. Any other of them starts it over."""
    write_project(folder, events=dict.fromkeys(keys, ""))
    handlers = {key: f"bb.at = bb.at == {at} and {at + 1} or 0" for at, key in enumerate(keys)}
    root = action(f"assert(bb.at < {len(keys)}) return RUNNING", "open")
    return write_tree(folder, root, handlers=handlers, blackboard={"at": 0})


@pytest.mark.parametrize("lua", LUA_VERSIONS)
def test_nothing_is_left_from_the_run_before(tmp_path, lua):
    modules = {"tally": {"path": "tally.lua"}}
    write_project(tmp_path, lua=[lua], stubs="stubs.lua", modules=modules, globals=["game"])
    (tmp_path / "stubs.lua").write_text(STUBS)
    (tmp_path / "tally.lua").write_text(
        "local n = 0 return { add = function() n, leaked = n + 1, (leaked or 0) + 1 return n + leaked end }"
    )
    script = """game.calls = game.calls + 1
        table.insert(self.bag, 1)
        bb.sum = (bb.sum or 0) + game.calls + #self.bag + self:count() + tally.add()"""
    driver = driver_of(write_tree(tmp_path, action(script, "count")))
    assert [driver.play(Run((Step(),))).states for _ in range(3)] == [[{"sum=5"}]] * 3


def test_a_run_fails_at_the_same_tick_as_its_scenario(tmp_path):
    write_project(tmp_path, owner=OWNER, events={"hit": ""})
    script = (
        "if self:sees() and self.hp > 50 and now > 1 and random() + math.random() > 1 then error('x') end"
    )
    path = write_tree(tmp_path, action(script, "risk"), handlers={"hit": "self.hp = 0"})
    search, outcomes = Search(driver_of(path), 1), set()
    for _ in range(60):
        trace = search.next()
        scenario = trace.run.scenario(path.name)
        scenario.steps[-1].expect = Expectation(check="true")
        failures = Play(scenario, tmp_path / "run.scenario.json").failures()
        assert failures == [f"tick {tick}: {fault.message}" for fault, tick in trace.faults.items()]
        outcomes.add(bool(failures))
    assert outcomes == {True, False}


def test_a_false_rule_has_its_tick_and_the_run_goes_on(tmp_path):
    write_project(tmp_path, owner=OWNER)
    path = write_tree(tmp_path, action("assert(self.hp ~= 7)", "idle"), always=["now < 1.25"])
    trace = driver_of(path).play(Run((Step((), 25), Step((Change("owner", "hp", 7),), 5))))
    assert [(fault.kind, tick) for fault, tick in trace.faults.items()] == [("always", 13), ("error", 26)]
    assert len(trace.courses) == 26


@pytest.mark.parametrize("seed", range(2))
def test_seven_events_in_their_one_order_are_found(tmp_path, seed):
    search = Search(driver_of(lock(tmp_path, "gcaebfd")), seed)
    assert any(search.next().faults for _ in range(2000))


def test_a_band_of_two_values_after_a_long_wait_is_found(tmp_path):
    write_project(tmp_path, owner=OWNER)
    wait = {"id": "wait", "type": "wait", "args": {"seconds": 20}}
    strike = action("if self.hp > 61803 and self.hp < 61806 then error('x') end", "strike")
    path = write_tree(tmp_path, {"id": "root", "type": "sequence", "children": [wait, strike]})
    assert [(it.kind, it.node_id) for it in explore(Library.for_path(path), path, 200)] == [
        ("error", "strike")
    ]


def test_the_seed_decides_the_runs(tmp_path):
    path = lock(tmp_path, "abc")

    def played(seed):
        runs = []
        return explore(Library.for_path(path), path, 100, seed, on_play=runs.append), runs

    assert played(3) == played(3)
    assert played(3)[1] != played(4)[1]
