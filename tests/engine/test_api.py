"""`treewright.load` and its agents, as a Python game uses them."""

import json
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treewright
from tests.checkout import blocks
from tests.engine.making import LUAS, action, agent_for, write_project, write_tree
from treewright import ScriptError, Status, TreeError
from treewright.engine import Sandbox
from treewright_editor.cli import main


@dataclass
class Creature:
    hp: int = 30
    bag: list = field(default_factory=list)
    stats: dict = field(default_factory=dict)
    used: list = field(default_factory=list)

    def use_skill(self, skill):
        self.used.append(skill)
        return "running"

    def place(self):
        return 3, 4

    def stumble(self):
        raise KeyError("no floor")


@pytest.mark.parametrize("lua", LUAS)
def test_scripts_use_a_python_owner(tmp_path, lua):
    owner = Creature(bag=["rope"])
    script = """
        self.hp = self.hp - 1
        table.insert(self.bag, "key")
        self.stats.kills = #self.bag
        bb.x, bb.y = self:place()
        bb.absent = self.mana == nil
        return self:use_skill{ id = 3, path = { 1, 2 } }
    """
    agent = agent_for(tmp_path, script, owner, lua)
    assert agent.tick(0.1) is Status.RUNNING
    assert owner == Creature(29, ["rope", "key"], {"kills": 2}, [{"id": 3, "path": [1, 2]}])
    assert dict(agent.bb) == {"absent": True, "x": 3, "y": 4}


def test_status_is_a_string_enum():
    assert issubclass(Status, StrEnum)
    assert list(Status) == ["success", "failure", "running"]


def test_a_dict_owner_and_a_shared_dict_are_not_copied(tmp_path):
    owner, shared = {"hp": 3}, {"count": 0}
    tree = treewright.load(write_tree(tmp_path, action("self.hp = nil shared.count = shared.count + 1")))
    for each in (owner, {}):
        tree.new(each, shared=shared).tick(0)
    assert (owner, shared) == ({}, {"count": 2})


def test_objects_keep_their_identity_and_numpy_values_become_plain(tmp_path):
    owner, enemy = Creature(), Creature()
    script = "request('hit', { who = bb.enemy, same = bb.enemy == event('seen'), sum = bb.at[2] + bb.n })"
    agent = agent_for(tmp_path, script, owner, blackboard={"enemy": enemy, "at": np.ones(2), "n": np.int8(2)})
    agent.send("seen", enemy)
    agent.tick(np.float32(0.5))
    [(name, data)] = agent.requests()
    assert (name, data["same"], data["sum"], agent.now) == ("hit", True, 3, 0.5)
    assert data["who"] is enemy
    assert agent.requests() == []


_SCALARS = st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False) | st.text()
_DATA = st.recursive(
    _SCALARS, lambda inner: st.lists(inner, min_size=1) | st.dictionaries(st.text(), inner), max_leaves=12
)


@settings(max_examples=60)
@given(_DATA)
def test_plain_data_comes_back_from_lua_unchanged(value):
    bridge = Sandbox().bridge
    assert bridge.to_python(bridge.to_lua(value)) == value


def test_cycles_deep_tables_and_bytes_that_are_not_text_cross_safely(tmp_path):
    script = """
        local ring, deep = {}, {}
        ring.next = ring
        for i = 1, 5000 do deep = { deep } end
        request("ring", ring) request("deep", deep) request("gbk", { "a\\214b" })
    """
    agent = agent_for(tmp_path, script)
    agent.tick(0)
    ring, deep, gbk = (request.data for request in agent.requests())
    assert ring["next"] is ring
    assert len(deep) == 1
    assert gbk == ["a?b"]


@pytest.mark.parametrize("out", ["tree.lua", "tree.json"])
def test_exports_run_as_their_tree_does(tmp_path, out):
    path = write_tree(tmp_path / "守卫", action("request('roll', random(1000))"))
    assert main(["export", str(path), "-o", str(tmp_path / out)]) == 0
    agents = [treewright.load(each).new(seed=7) for each in (path, str(tmp_path / out))]
    assert [agent.tick(1) for agent in agents] == ["success"] * 2
    assert agents[0].requests() == agents[1].requests() != []


@pytest.mark.parametrize("out", ["all.lua", "all.json"])
def test_a_tree_is_chosen_by_name_from_an_export_of_several(tmp_path, out):
    write_tree(tmp_path / "trees", action("return FAILURE"), "wolf")
    write_tree(tmp_path / "trees", action("return RUNNING"), "bear")
    assert main(["export", str(tmp_path / "trees"), "-o", str(tmp_path / out)]) == 0
    assert treewright.load(tmp_path / out, name="bear").new().tick(0) == "running"
    with pytest.raises(TreeError, match="bear, wolf"):
        treewright.load(tmp_path / out)
    with pytest.raises(TreeError, match='did you mean "wolf"'):
        treewright.load(tmp_path / out, name="wolff")


def test_bound_types_take_python_functions_and_objects(tmp_path):
    follow = {"kind": "action", "args": {"gap": {"type": "number", "default": 2}}}
    write_project(tmp_path, types={"follow": follow, "near": {"kind": "condition"}})
    tree = treewright.load(
        write_tree(tmp_path, {"type": "sequence", "children": [{"type": "near"}, {"type": "follow"}]})
    )
    with pytest.raises(TreeError, match="follow, near"):
        tree.new()
    told = []

    class Follow:
        def on_enter(self, owner, args, state):
            state.left = args["gap"]

        def update(self, owner, args, state):
            state.left -= 1
            return Status.RUNNING if state.left else None

        def on_exit(self, owner, args, state, agent, status):
            told.append((owner.hp, agent.now, status))

    agent = tree.new(Creature(), actions={"near": lambda owner: owner.hp > 0, "follow": Follow()})
    assert [agent.tick(1), agent.tick(1)] == ["running", "success"]
    assert told == [(30, 2, "success")]


def test_a_bound_control_ticks_its_children(tmp_path):
    write_project(tmp_path, types={"last": {"kind": "control"}})
    root = {"type": "last", "children": [action("return FAILURE", "a"), action("return RUNNING", "b")]}
    actions = {"last": lambda owner, args, state, agent, children: children.tick(children.count)}
    assert treewright.load(write_tree(tmp_path, root)).new(actions=actions).tick(0) == "running"


@pytest.mark.parametrize("lua", ["5.1", "5.4", "jit"])
def test_errors_name_their_place_and_keep_their_python_cause(tmp_path, lua):
    agent = agent_for(tmp_path, ["if bb.calm then return end", "self:stumble()"], Creature(), lua)
    with pytest.raises(ScriptError, match="no floor") as caught:
        agent.tick(0)
    error = caught.value
    assert (error.tree, error.node_id, error.field, error.line) == ("tree", "act", "update", 2)
    assert isinstance(error.__cause__, KeyError)
    agent.bb.calm = True
    assert agent.tick(0) == "success"


def test_ctrl_c_in_a_method_stays_ctrl_c(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        agent_for(tmp_path, "self.wait()", {"wait": interrupt}).tick(0)


@pytest.mark.parametrize("dt", [-1, float("nan"), float("inf"), "soon", "0.1", False, [1]])
def test_a_bad_dt_is_a_script_error(tmp_path, dt):
    with pytest.raises(ScriptError, match=r"dt is .*, not .* seconds"):
        agent_for(tmp_path, "return RUNNING").tick(dt)


def test_a_save_goes_on_under_another_lua_and_an_edit_keeps_live_nodes(tmp_path):
    def tree(last, lua):
        steps = [{"id": "w", "type": "wait", "args": {"seconds": 2}}, action(last)]
        root = {"id": "r", "type": "sequence", "on_enter": "bb.entries = bb.entries + 1", "children": steps}
        return treewright.load(write_tree(tmp_path, root, blackboard={"entries": 0}), lua=lua)

    first = tree("return FAILURE", "5.4").new(seed=1)
    first.tick(1)
    second = tree("return FAILURE", "jit").new(restore=json.loads(json.dumps(first.save())))
    assert second.random() == first.random()
    assert second.tick(1) == "running"
    second.reload(tree("request('edited')", "5.4"))
    assert second.tick(1) == "success"
    assert (second.requests(), second.bb.entries) == ([("edited", None)], 1)


def test_stop_aborts_and_a_closed_agent_refuses(tmp_path):
    path = write_tree(tmp_path, action("return RUNNING", on_exit="request(status)"))
    agent = treewright.load(path).new()
    agent.tick(0)
    assert agent.live() == [1]
    agent.stop()
    assert (agent.live(), agent.requests()) == ([], [("aborted", None)])
    agent.close()
    with pytest.raises(ScriptError, match="closed"):
        agent.tick(0)


def test_the_games_globals_and_modules_can_be_given(tmp_path):
    write_project(tmp_path, globals=["GRAVITY"], modules={"skills": {"require": "game.skills"}})
    path = write_tree(tmp_path, action("bb.force = skills.mass() * GRAVITY"))
    agent = treewright.load(path, globals={"GRAVITY": 10}, modules={"skills": {"mass": lambda: 7}}).new()
    agent.tick(0)
    assert agent.bb.force == 70
    with pytest.raises(ScriptError, match=r"game\.skills"):
        treewright.load(path).new().tick(0)


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("absent.bt.json", None, "no such file"),
        ("cut.bt.json", b'{"root": ', "ends too early"),
        ("typo.bt.json", b'{"root": {"type": "wiat"}}', "wait"),
        ("other.lua", b"return 3", "not a Treewright export"),
        ("broken.lua", b"return (", "line 1"),
        ("compiled.lua", b"\x1bLua", "compiled"),
    ],
)
def test_bad_files_raise_tree_errors(tmp_path, name, content, words):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TreeError, match=words):
        treewright.load(tmp_path / name)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    (tmp_path / "guard.bt.json").write_text(blocks("python.md", "json")[0], encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(blocks("python.md", "python")[0], names)
    assert names["thief"].hp == 10
