"""Several trees in one file: what they share, and that each still acts as its lone export does."""

import shutil
import subprocess
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from tests.files.making import act, bundle, node, tree, write
from tests.language.playing import LUAS, ExportPlayer
from tests.language.strategies import make_case
from treewright.compiler import compile_bundle, compile_many
from treewright.exporting import export_paths
from treewright.model import Node, Tree

ARENA = Path(__file__).parents[2] / "samples/treewright_samples/arena/project"
COUNTER = "loads = loads + 1\nlocal M, n = {}, 0\nfunction M.next() n = n + 1 return n end\nreturn M"
NODE_FILE = """
local n = 0
return {
  up = { behavior = function(self) n = n + 1 self.n = n end },
  down = { behavior = function(self) n = n - 10 self.n = n end },
}"""


def run(lua_name, script, *sources):
    lua = import_module(f"lupa.{lua_name}").LuaRuntime()
    lua.execute("loads = 0")
    return lua.execute(script, *map(lua.execute, sources))


def project(folder, roots, files, **keys):
    write(folder / "treewright.json", {"format": "treewright-project/1", **keys})
    for name, root in roots.items():
        write(folder / f"{name}.bt.json", tree(root))
    for name, text in files.items():
        write(folder / name, text)
    return [folder / f"{name}.bt.json" for name in roots]


def packed(paths, out):
    export_paths(paths, out)
    return out.read_text(encoding="utf-8")


BOTH = "local pack, it = ..., {} pack.a.new(it):tick() pack.b.new(it):tick() return it.n, loads"
COUNTS = act("self.n = counter.next()")
MODULES = {"modules": {"counter": "counter.lua"}}


@pytest.mark.parametrize("lua", LUAS)
def test_a_module_runs_once_and_its_state_is_the_packs(tmp_path, lua):
    paths = project(tmp_path, {"a": COUNTS, "b": COUNTS}, {"counter.lua": COUNTER}, **MODULES)
    source = packed(paths, tmp_path / "pack.lua")
    assert run(lua, BOTH, source) == (2, 1)
    assert source.count("function M.next") == source.count("function Agent:send") == 1


def test_two_projects_keep_their_modules_apart(tmp_path):
    paths = [project(tmp_path / it, {it: COUNTS}, {"counter.lua": COUNTER}, **MODULES)[0] for it in "ab"]
    assert run("lua54", BOTH, packed(paths, tmp_path / "pack.lua")) == (1, 2)


def test_a_node_file_runs_once_for_trees_that_use_different_types_of_it(tmp_path):
    roots = {"a": node("up"), "b": node("down")}
    paths = project(tmp_path, roots, {"nodes/moves.lua": NODE_FILE}, nodes=["nodes"])
    assert run("lua54", BOTH, packed(paths, tmp_path / "pack.lua"))[0] == -9


def test_an_error_in_a_shared_module_names_the_tree_that_called_it(tmp_path):
    roots = {name: act("counter.fail()", id=f"in_{name}") for name in "ab"}
    paths = project(
        tmp_path, roots, {"counter.lua": '\nreturn { fail = function() error("no") end }'}, **MODULES
    )
    script = "local agent = (...).b.new({}) return (select(2, pcall(agent.tick, agent)))"
    assert run("lua54", script, packed(paths, tmp_path / "pack.lua")).endswith(
        "(in_b): update:1: module counter:2: no"
    )


def users_of_a_subtree(count):
    """Trees that have it at different places, and some of them twice."""
    steps = [
        node(
            "sequence",
            node("condition", test=f"self.n % 7 == {at}", id=f"test{at}"),
            node("wait", args={"seconds": at / 4}, id=f"wait{at}", on_exit=f"self:say('left {at} in 1e-6')"),
            act(f"self:say('did {at}')\nassert(self.n % 5 > 0, 'five')", id=f"do{at}"),
            id=f"branch{at}",
        )
        for at in range(6)
    ]
    common = {"common": tree(node("selector", *steps, id="top"))}

    def user(number):
        before = [node("wait", args={"seconds": 0}, id=f"before{at}") for at in range(number)]
        uses = [node("subtree", tree="common", id=f"use{at}") for at in range(1 + number % 2)]
        return bundle(node("sequence", *before, *uses, id="root"), subtrees=common)

    return {f"t{number}": user(number) for number in range(count)}


PLAY = """
local Tree = %s
local log, owner = {}, { n = 0 }
function owner:say(text) log[#log + 1] = text end
local agent = Tree.new(owner)
for step = 1, 150 do
  owner.n = math.floor(step / 4)
  owner:say(select(2, pcall(agent.tick, agent, 0.25)))
  for _, index in ipairs(agent:live()) do owner:say(Tree.nodes[index].id) end
  if step %% 9 == 0 then agent = Tree.new(owner, { restore = agent:save() }) end
end
return table.concat(log, "|")
"""


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize("lua", ["lua51", "lua54", "luajit21"])
def test_a_subtree_of_many_trees_is_written_once_and_acts_as_if_alone(lua, debug):
    bundles = users_of_a_subtree(10)
    pack = compile_many(bundles, debug)
    # Once for each use within a tree, and a debug export has a watched copy.
    assert pack.count("did 3") == (4 if debug else 2)
    for name in ("t0", "t3", "t8"):
        alone = run(lua, PLAY % "...", compile_bundle(bundles[name], debug).source)
        assert "update:2: five" in alone
        assert run(lua, PLAY % f"(...).{name}", pack) == alone


@pytest.mark.parametrize("seed", range(15))
def test_so_does_a_random_subtree(seed):
    case = make_case(seed, 60)

    def user(number):
        before = [Node(f"w{at}", "wait", args={"seconds": 0}) for at in range(number)]
        root = Node("top", "sequence", children=[*before, Node("use", "subtree", tree=case.bundle.main)])
        trees = {**case.bundle.trees, "user": Tree(root)}
        return replace(case.bundle, main="user", trees=trees)

    def seen(source):
        player = ExportPlayer(source, LUAS[seed % len(LUAS)], seed)
        return [player.play(tick) for tick in case.ticks]

    pack = compile_many({f"t{number}": user(number) for number in range(8)})
    assert seen(f"return (function() {pack} end)().t5") == seen(compile_bundle(user(5)).source)


@pytest.mark.skipif(not shutil.which("luacheck"), reason="luacheck is not installed")
@pytest.mark.parametrize("debug", [False, True])
def test_exports_pass_luacheck_which_still_finds_an_unknown_global(tmp_path, debug):
    def warnings(*paths):
        command = ["luacheck", "--no-config", "--formatter=plain", *map(str, paths)]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()

    files = export_paths([ARENA], tmp_path / "out", debug).files
    pack = write(tmp_path / "pack.lua", compile_many(users_of_a_subtree(10), debug))
    declared = bundle(
        act("Game.score = Game.score + 1"), {"globals": ["Game"], "format": "treewright-project/1"}
    )
    assert (
        warnings(*files, pack, write(tmp_path / "declared.lua", compile_bundle(declared, debug).source)) == []
    )
    slip = write(tmp_path / "slip.lua", compile_bundle(bundle(act("self.n = misspelt")), debug).source)
    assert "'misspelt'" in warnings(slip)[0]
