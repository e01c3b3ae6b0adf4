"""Changes to tables that Python and a script both hold."""

import copy

import numpy as np
import pytest

import treewright
from tests.engine.making import LUAS, agent_for


class Creature:
    def __init__(self):
        self.bag, self.stats = [1], {}


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize(
    ("script", "bag", "stats"),
    [
        ("self.bag = {}", [], {}),
        ("local t = {} self.bag = t t[1] = 5 table.insert(self.bag, 6)", [5, 6], {}),
        ("local t = { hits = { 1 } } self.stats = t t.hp = 2 t.hits[2] = 3", [1], {"hits": [1, 3], "hp": 2}),
    ],
)
def test_a_stored_table_can_be_filled_afterwards(tmp_path, lua, script, bag, stats):
    path, owner = tmp_path / "a.bt.json", Creature()
    path.write_text(f'{{"root": {{"type": "action", "update": "{script}"}}}}')
    treewright.load(path, lua=lua).new(owner).tick(0)
    assert (owner.bag, owner.stats) == (bag, stats)


def test_a_change_to_what_was_read_from_the_blackboard_lasts(tmp_path):
    bb = agent_for(tmp_path, "return", blackboard={"path": [], "seen": {"a": [3, 1]}}).bb
    bb.path.append({"x": 1})
    bb.path.extend([2, 3])
    bb.path[0]["x"] = 5
    bb.path.pop(1)
    bb.seen["a"].sort()
    bb.seen.setdefault("b", []).append(7)
    bb.path += [4]
    copy.deepcopy(bb.path).clear()
    assert dict(bb) == {"path": [{"x": 5}, 3, 4], "seen": {"a": [1, 3], "b": [7]}}


@pytest.mark.parametrize("lua", LUAS)
def test_a_kept_table_is_written_back_in_later_ticks(tmp_path, lua):
    owner = Creature()
    script = """bb.bag, state.stats = bb.bag or self.bag, state.stats or self.stats
        table.insert(bb.bag, 0) state.stats.n = #bb.bag
        if bb.spoil then table.remove(bb.bag, 1) end
        return RUNNING"""
    agent = agent_for(tmp_path, script, owner, lua)
    for _ in range(30):
        agent.tick(0)
    owner.bag.append(9)
    agent.tick(0)
    assert (owner.bag, owner.stats) == ([1, *[0] * 30, 9, 0], {"n": 32})
    agent.bb.spoil = True
    with pytest.raises(treewright.ScriptError, match="read the field again"):
        agent.tick(0)
    assert len(owner.bag) == 33


@pytest.mark.parametrize("lua", LUAS)
def test_sets_and_arrays_are_written_back(tmp_path, lua):
    owner = {"tags": {"a", "b"}, "grid": np.zeros((2, 2))}
    agent_for(tmp_path, "self.tags[1] = 'c' self.grid[2][1] = 0.5", owner, lua).tick(0)
    assert (owner["tags"], owner["grid"].tolist()) == ({"b", "c"}, [[0, 0], [0.5, 0]])


@pytest.mark.parametrize(
    ("value", "script", "words"),
    [
        ((1, 2), "self.it[1] = 5", "tuple"),
        (np.zeros(2), "self.it[3] = 5", "length"),
        (np.arange(2), "self.it[1] = 0.5", "whole numbers"),
        ([1], "self.it.name = 5", "no such place"),
    ],
)
def test_a_write_that_cannot_last_is_an_error(tmp_path, value, script, words):
    with pytest.raises(treewright.ScriptError, match=words):
        agent_for(tmp_path, script, {"it": value}).tick(0)


def test_a_dt_too_large_for_a_float_is_a_bad_dt(tmp_path):
    with pytest.raises(treewright.ScriptError, match="dt is"):
        agent_for(tmp_path, "return").tick(10**400)


@pytest.mark.parametrize("lua", LUAS)
def test_a_changed_tuple_can_be_assigned_or_kept(tmp_path, lua):
    owner = {"at": (1, 2), "route": (5, 6)}
    script = "local at = self.at at[1] = 3 self.at = at bb.left = self.route table.remove(bb.left, 1)"
    agent = agent_for(tmp_path, script, owner, lua)
    agent.tick(0)
    assert (owner, agent.bb.left) == ({"at": [3, 2], "route": (5, 6)}, [6])
