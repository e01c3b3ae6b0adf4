"""Saves, through the serialisers that games use."""

import json
import shutil
import subprocess
from itertools import product

import pytest

from tests.checkout import STORED
from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.test_agents import GAME, SAVED_TREE
from tests.language.trees import export, run
from treewright.engine.agent import LoadedTree
from treewright.lua.values import value_source

on_every_lua = pytest.mark.parametrize("lua", LUAS)


LUANTI = "/usr/share/games/minetest/builtin/common/serialize.lua"
LIBRARIES = {
    "lua-cjson": "local json = require('cjson')",
    "lua-dkjson": "local json = require('dkjson')",
    "minetest-server": f"core = {{}} dofile('{LUANTI}') "
    "local json = { encode = core.serialize, decode = core.deserialize }",
}
CARRIERS = [
    *product(["lua5.1", "lua5.4", "luajit"], ["lua-cjson", "lua-dkjson"]),
    ("luajit", "minetest-server"),
]


@pytest.fixture(params=CARRIERS, ids=" ".join)
def with_json(request, tmp_path):
    """Runs a program that has `Tree`, and `carried(save)`, which goes through the library and back."""
    lua, package = request.param
    library = LIBRARIES[package]
    if not shutil.which(lua) or subprocess.run([lua, "-e", library], capture_output=True).returncode:
        pytest.skip(f"needs {lua} and {package}")

    def play(tree, program):
        (tmp_path / "tree.lua").write_text(tree, encoding="utf-8")
        start = f"""local Tree = dofile("tree.lua") {library}
            function say(text) io.write(text, " ") end
            local function carried(saved) return (json.decode(json.encode(saved))) end """
        done = subprocess.run(
            [lua, "-"], input=start + program, cwd=tmp_path, capture_output=True, encoding="utf-8"
        )
        assert not done.stderr
        return done.stdout.split()

    return play


def test_plain_data_comes_back_exactly(with_json):
    program = """local function data()
          local twice, loop, deep = { 1 }, {}, {}
          loop.again = loop
          for _ = 1, 1500 do deep = { deep } end
          return { third = 1 / 3, whole = 3, float = 3.0, id = 9007199254740993, far = math.huge,
            near = -math.huge,
            tiny = 5e-324, vast = 1e300, sparse = { [1] = "a", [3] = "c", [1000] = "m" }, mixed = { 1, 2,
            x = false },
            keys = { [true] = 1, [0.5] = 2, ["1"] = 3, [0] = 4 }, count = { n = 2 }, empty = {},
            price = { ["$"] = "number", text = "1" }, one = twice, other = twice, loop = loop, deep = deep }
        end
        local seen = {}
        local function compare(got, wanted, name)
          if type(wanted) ~= "table" then return assert(got == wanted
            and tostring(got) == tostring(wanted), name) end
          if seen[wanted] then return assert(seen[wanted] == got, name) end
          seen[wanted] = got
          assert(getmetatable(got) == nil, name)
          for key, value in pairs(wanted) do compare(got[key], value, tostring(key)) end
          for key in pairs(got) do assert(wanted[key] ~= nil, name) end
        end
        local saved = carried(Tree.new({}, { blackboard = { data = data(), nan = 0 / 0 } }):save())
        local bb = Tree.new({}, { restore = saved }).bb
        compare(bb.data, data(), "data")
        print(bb.nan ~= bb.nan, Tree.new({}, { restore = saved }).bb.data.one ~= bb.data.one)"""
    assert with_json(export(act()), program) == ["true", "true"]


def test_agents_go_on_with_their_own_seeds_and_times(with_json):
    program = """for _ = 1, 100 do
          local agent = Tree.new({})
          agent:tick(1e9 + 1 / 3)
          local twin = Tree.new({}, { restore = carried(agent:save()) })
          assert(twin.now == agent.now and twin:random() == agent:random())
          say(twin:tick(0.25) .. "/" .. twin:tick(0.25))
        end"""
    assert set(with_json(export(node("wait", args={"seconds": 0.5})), program)) == {"running/success"}


def test_the_games_objects_become_ids_and_come_back(with_json):
    program = """local wolf, gone, file = { id = 1 }, setmetatable({ id = 2 }, {}), io.stdout
        local owner, heir = { id = 9 }, {}
        local agent = Tree.new(owner, { blackboard = { me = owner, gone = gone, hate = { [wolf] = 5,
            [gone] = 1 } } })
        agent:send("seen", { who = wolf, file = file })
        local saved = carried(agent:save({ encode = function(it) return it == file
            and { "out" } or it.id end }))
        local function decode(id) return id == 1 and wolf or type(id) == "table"
            and io["std" .. id[1]] or nil end
        local twin = Tree.new(heir, { restore = saved, decode = decode })
        twin:tick(0)
        local bb = twin.bb
        print(bb.me == heir, bb.gone == nil, bb.hate[wolf] == 5, next(bb.hate, wolf) == nil,
            bb.seen.who == wolf,
          bb.seen.file == file, select(2, pcall(Tree.new, {},
            { restore = saved })):find("`decode`") ~= nil)"""
    assert with_json(export(act("bb.seen = event('seen')")), program) == ["true"] * 7


def test_agents_from_one_decoded_save_of_format_1_share_nothing(with_json):
    program = """local saved = { format = "treewright-save/1", now = 0, seed = 1, bb = { list = { 1 } } }
        saved = carried(saved)
        saved.inbox, saved.stream = json.null, json.null
        local one, other = Tree.new({}, { restore = saved }), Tree.new({}, { restore = saved })
        one.bb.list[2] = one:random()
        print(#other.bb.list, other:tick(0))"""
    assert with_json(export(act("return true")), program) == ["1", "success"]


@on_every_lua
def test_an_agent_saved_in_format_2_goes_on(lua):
    saved = json.loads((STORED / "agent-2.json").read_text(encoding="utf-8"))
    source = export(SAVED_TREE, GAME, blackboard={"word": "?"})
    program = f"""local agent = Tree.new({{}}, {{ restore = {value_source(saved)}, decode = string.upper }})
        agent:tick(1) agent:tick(1)
        return said(), agent.bb.third == 1 / 3, agent.bb.loop.again == agent.bb.loop, agent.bb.foe"""
    assert run(lua, program, Tree=source) == ("2字28, awake, 3字899, dong", True, True, "WOLF")


@on_every_lua
def test_a_damaged_note_is_refused(lua):
    program = """local saved = Tree.new({}):save()
        saved.bb.x = { ["$"] = "table", at = 4 }
        return select(2, pcall(Tree.new, {}, { restore = saved }))"""
    assert "restore is damaged" in run(lua, program, Tree=export(act()))


def test_python_objects_become_ids_and_come_back():
    class Wolf:
        id = 4

    wolf, tree = Wolf(), LoadedTree(export(act()))
    saved = tree.new(blackboard={"foe": wolf, "path": [1, 2.0]}).save(
        encode=lambda it: getattr(it, "id", None)
    )
    twin = tree.new(restore=json.loads(json.dumps(saved)), decode={4: wolf}.get)
    assert twin.bb["foe"] is wolf and twin.bb["path"] == [1, 2.0]
