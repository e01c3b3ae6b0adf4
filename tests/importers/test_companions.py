"""The files beside a tree are read as far as they can be, and never fail its import."""

import json

import pytest

from tests.importers.running import Imported, write
from treewright.files import read_project
from treewright.importers import Options, import_files

SPEED = {"name": "speed", "type": "int", "default": 3}
NEAR = {"name": "Near", "type": "Condition", "args": [SPEED]}
TREE = {"root": {"name": "Near"}}


@pytest.mark.parametrize(
    "files",
    [
        {"node-config.json": {"version": 2, "nodes": [NEAR]}},
        {"node-config.json": {"root": "trees", "nodes": [NEAR]}},
        {"node-config.b3-setting": {"data": {"groups": [{"name": "Senses", "nodes": [NEAR]}]}}},
        {"node-config.json": {"conditions": [{"name": "Near", "args": [SPEED]}]}},
        {"node-config.json": {"Near": {"type": "condition", "args": {"speed": SPEED}}}},
        {"a.b3-setting": [{"name": "Go", "type": "Action"}], "b.b3-setting": [NEAR]},
        {"game.b3-workspace": {"nodeConf": "conf\\types.json", "theme": 1}, "conf/types.json": [NEAR]},
        {"game.b3-workspace": {"files": [], "nodes": [NEAR]}},
    ],
)
def test_a_forks_config_is_read(tmp_path, files):
    result = Imported(tmp_path, {"tree.json": TREE} | files)
    near = result.project.types["Near"]
    assert (near.kind, near.args["speed"].default, result.notes) == ("condition", 3, "")


def test_a_damaged_entry_spares_the_others(tmp_path):
    config = [{"name": "Go", "type": "Action", "args": 5}, 7, NEAR]
    result = Imported(tmp_path, {"tree.json": TREE, "node-config.json": config})
    assert result.project.types["Near"].args["speed"].default == 3
    assert "node-config.json: Go.args: this should be a list" in result.notes


BTCPP = '<root BTCPP_format="4"><BehaviorTree ID="T"><Go/></BehaviorTree></root>'
BEHAVIAC = '<behavior name="tree" agenttype="A"><node class="Noop" id="1"/></behavior>'
BEHAVIOR3 = {"root": "1", "nodes": {"1": {"name": "Go"}}}
DAMAGED = [
    ("tree.json", TREE, "node-config.json", '[{"name": '),
    ("tree.json", TREE, "node-config.json", '{"port": 80}'),
    ("tree.json", TREE, "node-config.b3-setting", ""),
    ("tree.json", TREE, "game.b3-workspace", "{"),
    ("tree.xml", BTCPP, "nodes.xml", "<root><TreeNodesModel><Action"),
    ("tree.xml", BTCPP, "game.btproj", "<root"),
    ("tree.xml", BEHAVIAC, "behaviac_meta/game.meta.xml", "<meta><agents>"),
]


@pytest.mark.parametrize("whole_folder", [False, True])
@pytest.mark.parametrize(("name", "tree", "companion", "text"), DAMAGED)
def test_an_unreadable_companion_is_a_note(tmp_path, name, tree, companion, text, whole_folder):
    path, _ = write(tmp_path / "in", {name: tree, companion: text})
    report = import_files([path.parent if whole_folder else path], tmp_path / "out")
    assert (report.errors, len(report.trees)) == ([], 1)
    (note,) = report.notes
    assert f"was not read in full. {companion}" in note.message


def test_a_list_of_custom_nodes_may_be_wrapped_and_damaged(tmp_path):
    nodes = {"nodes": [{"name": "Go", "category": "condition"}, {"category": "action"}]}
    paths = write(tmp_path / "in", {"tree.json": BEHAVIOR3, "nodes.json": nodes})
    report = import_files(paths, tmp_path / "out")
    assert (report.errors, report.to_bind, len(report.notes)) == ([], {"Go": "condition"}, 1)


def test_a_companion_in_another_encoding_is_a_note_with_the_cure(tmp_path):
    (path,) = write(tmp_path / "in", {"tree.json": TREE})
    config = path.with_name("node-config.json")
    config.write_bytes(json.dumps([NEAR | {"desc": "附近"}], ensure_ascii=False).encode("gbk"))
    report = import_files([path], tmp_path / "out")
    assert (report.errors, report.needs_encoding) == ([], [config])
    assert "--encoding" in report.notes[0].message
    import_files([path], tmp_path / "again", Options(encoding="gbk"))
    assert read_project(tmp_path / "again")[0].types["Near"].doc == "附近"


@pytest.mark.parametrize(
    "files",
    [
        {"node-config.json": "["},
        {"tree.json": BEHAVIOR3, "cut.json": '{"nodes": {"1": {"category": "action"'},
        {"tree.json": TREE, "game.b3-workspace": "{"},
        {"tree.json": TREE, "other.json": '{"root": {"name": '},
        {"tree.xml": BTCPP, "other.xml": "<root><BehaviorTree><TreeNodesModel>"},
    ],
)
def test_what_was_asked_for_and_not_imported_stays_an_error(tmp_path, files):
    assert len(import_files(write(tmp_path / "in", files), tmp_path / "out").errors) == 1
