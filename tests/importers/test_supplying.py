"""An import into a project that has its own types and modules under the library's names."""

import json

import pytest

import treewright
from tests.importers.running import write
from tests.importers.test_btcpp import document, x
from treewright.files import read_project
from treewright.importers import Options, import_files

COUNTING = x('Repeat num_cycles="2"', "Script code=\"n += 1; word := 'btcpp.number'; btcpp := n\"")


def bring(folder, name, tree=COUNTING):
    report = import_files(write(folder, {name: document(tree)}), folder / "game", Options(force=True))
    assert not report.errors
    return report


def played(report):
    agent = treewright.load(report.trees[0].path).new(None, blackboard={"n": 0})
    while agent.tick(1) == "running":
        pass
    return agent.bb


def edit_type(folder, name, **fields):
    path = folder / "game/treewright.json"
    project = json.loads(path.read_text(encoding="utf-8"))
    project["types"][name] |= fields
    path.write_text(json.dumps(project), encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in (folder / "game").rglob("*") if path.is_file()}


def test_a_type_that_differs_stays_for_its_trees_and_new_trees_get_another(tmp_path):
    old = bring(tmp_path, "old.xml")
    edit_type(tmp_path, "btcpp_repeat", update="return children.tick(1)")
    new = bring(tmp_path, "new.xml")
    assert (played(old)["n"], played(new)["n"]) == (1, 2)
    assert new.new_types == ["btcpp_repeat_2"]
    assert [(note.kind, note.node_id) for note in new.notes] == [("info", "n1")]

    before = contents(tmp_path)
    bring(tmp_path, "new.xml")
    assert contents(tmp_path) == before
    again = bring(tmp_path, "old.xml")
    assert (played(again)["n"], again.new_types) == (2, [])


def test_a_type_that_only_looks_different_is_used_again(tmp_path):
    bring(tmp_path, "old.xml")
    edit_type(tmp_path, "btcpp_repeat", title="Again", doc="Ours.", category="Loops")
    new = bring(tmp_path, "new.xml")
    assert (new.new_types, new.notes) == ([], [])
    assert read_project(tmp_path / "game")[0].types["btcpp_repeat"].title == "Again"


def test_the_other_name_is_none_of_the_games(tmp_path):
    bring(tmp_path, "old.xml")
    edit_type(tmp_path, "btcpp_repeat", update="return children.tick(1)")
    new = bring(tmp_path, "new.xml", x('Repeat num_cycles="2"', "btcpp_repeat_2"))
    assert (new.new_types, list(new.to_bind)) == (["btcpp_repeat_2", "btcpp_repeat_3"], ["btcpp_repeat_2"])


def test_a_module_that_differs_stays_for_its_trees_and_types(tmp_path):
    loop = x('LoopInt queue="{text}" value="{item}"', 'Script code="sum += item"')
    tree = x("Sequence", "Script code=\"text := '1;2'; sum := 0\"", loop, COUNTING)
    old = bring(tmp_path, "old.xml", tree)
    module = tmp_path / "game/lib/btcpp.lua"
    edits = "function btcpp.list() return { 50 } end\nfunction btcpp.number() return 7 end\nreturn btcpp\n"
    module.write_text(module.read_text(encoding="utf-8").removesuffix("return btcpp\n") + edits, "utf-8")
    assert played(old)["n"] == 7

    new = bring(tmp_path, "new.xml", tree)
    assert [played(new)[key] for key in ("sum", "n", "word", "btcpp")] == [3, 2, "btcpp.number", 2]
    assert played(old)["n"] == 7
    assert any('the module "btcpp_2"' in note.message for note in new.notes)
    before = contents(tmp_path)
    bring(tmp_path, "new.xml", tree)
    assert contents(tmp_path) == before


def test_a_module_with_windows_line_ends_is_the_same(tmp_path):
    bring(tmp_path, "old.xml")
    module = tmp_path / "game/lib/btcpp.lua"
    module.write_bytes(b"\xef\xbb\xbf" + module.read_text(encoding="utf-8").replace("\n", "\r\n").encode())
    bring(tmp_path, "new.xml")
    assert list(read_project(tmp_path / "game")[0].modules) == ["btcpp"]


@pytest.mark.parametrize(
    "files",
    [
        {"game/lib/btcpp.lua": "return {}"},
        {"game/treewright.json": {"globals": ["btcpp"]}},
        {"game/treewright.json": {"modules": {"btcpp": {"require": "game.btcpp"}}}},
    ],
)
def test_the_games_own_use_of_a_modules_name_is_left_alone(tmp_path, files):
    write(tmp_path, files)
    assert played(bring(tmp_path, "new.xml"))["n"] == 2
    assert (tmp_path / "game/lib/btcpp_2.lua").is_file()
