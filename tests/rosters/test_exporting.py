"""A roster in the game, and in Python."""

import importlib

import pytest

import treewright
from tests.rosters.making import project
from treewright.exporting import export_paths
from treewright.project import LUA_VERSIONS
from treewright_editor.document.storage.exports import ExportOnSave

TABLE = "id,tree,flee,skills\n1003,orc,30%,bite|roar\nboss,orc,2,bite|roar\n5,imp,,\n"
GAME = """
local monsters = (loadstring or load)(...)()
local function played(agent) agent:tick(1); agent:tick(1); return agent.owner end
local orc = monsters[1003].new({})
assert(played(orc).flee == 0.3 and orc.owner.count == 2)
assert(played(monsters.boss.new({})).count == 2)
assert(played(monsters[5].new({})).flee == 0.2)
local tuned = monsters[1003].new({}, { params = { flee = 9 } })
assert(played(monsters[1003].new({}, { restore = tuned:save() })).flee == 9)
assert(monsters[1003].tree == monsters.boss.tree)
orc:reload(monsters.boss.tree)
assert(played(orc).flee == 0.3)
orc:reload(monsters.boss)
return played(orc).flee
"""


@pytest.mark.parametrize("debug", [False, True])
@pytest.mark.parametrize("version", LUA_VERSIONS)
def test_rows_make_agents_whose_params_stay_as_written(tmp_path, version, debug):
    project(tmp_path, TABLE)
    for _ in range(2):
        export_paths([tmp_path], tmp_path / "out", debug)
    lua = importlib.import_module("lupa.luajit21" if version == "jit" else f"lupa.lua{version[::2]}")
    assert lua.LuaRuntime().execute(GAME, (tmp_path / "out/monsters.lua").read_bytes()) == 2


def test_one_file_holds_trees_and_rosters(tmp_path):
    project(tmp_path, TABLE)
    export_paths([tmp_path], tmp_path / "all.lua")
    lua = importlib.import_module("lupa.lua54").LuaRuntime()
    assert lua.execute((tmp_path / "all.lua").read_bytes())["monsters"]["boss"]["params"]["flee"] == 2


def test_a_fault_blocks_the_export(tmp_path):
    project(tmp_path, TABLE + "6,orc,much\n")
    with pytest.raises(treewright.TreeError, match=r"m\.csv: C5"):
        export_paths([tmp_path], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_roster_replaces_only_an_export(tmp_path):
    project(tmp_path, TABLE)
    (tmp_path / "monsters.lua").write_bytes(b"return {}")
    with pytest.raises(treewright.TreeError):
        export_paths([tmp_path / "m.csv"], tmp_path)
    assert (tmp_path / "monsters.lua").read_bytes() == b"return {}"


def test_saving_exports_a_changed_table(tmp_path):
    library = project(tmp_path, TABLE)
    library.project.export_on_save = "out"
    on_save = ExportOnSave(library)
    assert len(on_save.run([]).files) == 3
    (tmp_path / "m.csv").write_bytes(TABLE.replace("30%", "45.5%").encode())
    assert on_save.run([]).files == [tmp_path / "out/monsters.lua"]
    agent = treewright.load(tmp_path / "out/monsters.lua", name="1003").new(owner := {})
    agent.tick(1)
    assert owner["flee"] == 0.455


def test_rows_from_python(tmp_path):
    project(tmp_path, TABLE)
    rows = treewright.load_roster(tmp_path, "monsters")
    rows["boss"].new(owner := {}).tick(1)
    assert (list(rows), owner) == ([1003, "boss", 5], {"flee": 2, "count": 2})
