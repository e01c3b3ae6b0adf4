import re

import pytest

from tests.files.making import act, node, tree, write
from treewright.compiler.export import support_lines
from treewright.exporting import export_paths
from treewright.files import Library
from treewright.problems import TreeError
from treewright_editor.document.storage.exports import ExportOnSave

ODD = 'a"]]\nos.exit() --'


@pytest.fixture
def game(tmp_path):
    walk = {"kind": "action", "doc": "@class Evil\nos.exit()", "args": {"to": "number"}}
    project = {
        "format": "treewright-project/1",
        "export_on_save": "out",
        "enums": {"mood": ["calm", "angry"], ODD: [ODD, 2]},
        "types": {"walk": walk, "unused": {"kind": "action"}},
        "rosters": {"monsters": {"file": "monsters.csv"}},
    }
    params = {"mood": {"type": "choice", "enum": "mood", "default": "calm"}}
    root = node("sequence", node("walk", args={"to": 1}), node("unused", disabled=True))
    write(tmp_path / "treewright.json", project)
    write(tmp_path / "guard.bt.json", tree(root, params=params, blackboard={"seen": 0, ODD: 1, "end": ""}))
    write(tmp_path / "monsters.csv", "id,tree,mood\norc,guard.bt.json,angry\n")
    return tmp_path


def definitions(game):
    export_paths([game], game / "out", definitions=True)
    return (game / "out/treewright.d.lua").read_text(encoding="utf-8")


def test_it_describes_the_trees_bindings_enums_and_rosters(game):
    text = definitions(game)
    for line in (
        '---@alias enums.mood "calm"|"angry"',
        "---@field mood? enums.mood",
        "---@field seen number",
        "---@class bindings.walk.Args\n---@field to number",
        "---@field new fun(owner: any, options: trees.guard.Options): trees.guard.Agent",
        "---@field orc rosters.monsters.guard",
    ):
        assert line in text
    assert "unused" not in text


def test_users_words_stay_text(game):
    code = [line for line in definitions(game).splitlines() if line and not line.startswith("--")]
    assert all(re.fullmatch(r"local Agent = \{\}|function Agent:\w+\(.*\) end", line) for line in code)
    assert not re.search(r"(?m)^-+\s*@class Evil", definitions(game))


def test_it_has_every_method_of_the_agent(game):
    support = "\n".join(
        line for part in ("agent", "events", "random", "saving") for line in support_lines(part, False)
    )
    methods = set(re.findall(r"function Agent:([a-z]\w*)", support))
    assert methods
    assert methods <= set(re.findall(r"function Agent:(\w+)", definitions(game)))


def test_it_replaces_only_its_own_kind(game):
    own = write(game / "out/treewright.d.lua", "---@meta\n---@class Mine\n")
    with pytest.raises(TreeError, match="not overwritten"):
        definitions(game)
    assert [each.name for each in own.parent.iterdir()] == [own.name]
    assert "not overwritten" in str(ExportOnSave(Library(game)).run([]).errors[0])
    assert own.read_text() == "---@meta\n---@class Mine\n"


def test_a_tree_cannot_take_its_name(game):
    write(game / "treewright.d.bt.json", tree(act()))
    with pytest.raises(TreeError, match="name of the definitions"):
        definitions(game)


def test_saving_keeps_it_up_to_date_once_it_exists(game):
    on_save, path = ExportOnSave(Library(game)), game / "out/treewright.d.lua"
    on_save.run([])
    assert not path.exists()
    whole = definitions(game)
    on_save.run([])
    assert path.read_text(encoding="utf-8") == whole
    write(game / "new.bt.json", tree(act("return (")))
    on_save.run([])
    assert "---@class trees.new:" in path.read_text(encoding="utf-8")
