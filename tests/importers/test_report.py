"""The kinds of note, their order and grouping, and what is left out of the report."""

import json

import pytest

from tests.importers.running import Imported, write
from tests.importers.test_command import run
from treewright.importers.wording import NoteKind


def xml(body, version=4, models=""):
    trees = f'<BehaviorTree ID="Main">{body}</BehaviorTree><BehaviorTree ID="Rest"><A/></BehaviorTree>'
    return f'<root BTCPP_format="{version}" main_tree_to_execute="Main">{trees}{models}</root>'


def lua_tree(*children):
    return {"root": {"id": 1, "name": "Sequence", "children": list(children)}}


def behavior3(node):
    return {"version": "0.3.0", "root": "a", "nodes": {"a": {"id": "a", "display": {"x": 0, "y": 0}} | node}}


def kinds(made):
    return [(note.node_id, note.kind) for note in made.report.notes]


MIXED = lua_tree(
    {"id": 2, "name": "A", "weight": 3}, {"id": 3, "name": "wait"}, {"id": 4, "path": "gone.json"}
)


def test_each_note_has_a_kind_and_what_can_differ_comes_first(tmp_path, capsys):
    assert run("import", *write(tmp_path, {"a.json": MIXED}), "-o", tmp_path / "out", "--json") == 0
    notes = json.loads(capsys.readouterr().out)["trees"][0]["notes"]
    assert [(it["node_id"], it["kind"]) for it in notes] == [
        ("n4", "differs"),
        ("n3", "todo"),
        ("n2", "info"),
    ]
    assert {"message", "severity", "file", "node_label", "field", "line", "column"} < notes[0].keys()


def test_the_printed_report_gives_a_repeated_note_once_with_all_its_places(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    missing = [{"id": id, "path": "gone.json"} for id in (7, 8)]
    write(tmp_path, {"a.json": MIXED, "b.json": lua_tree(*missing)})
    assert run("import", "a.json", "b.json", "-o", "out") == 0
    lines = capsys.readouterr().out.replace("\\", "/").splitlines()
    assert lines[0] == "Can behave differently (3):" and lines[1].endswith(" (3)")
    assert lines[2:6] == [
        "    out/a.bt.json: gone.json (n4)",
        "    out/b.bt.json: gone.json (n7), gone.json (n8)",
        "",
        "To do or confirm (1):",
    ]
    assert lines[-1].endswith("listed first: 3.")


def test_one_cause_with_many_names_is_given_once_and_each_place_has_its_name(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a.json": lua_tree(*({"id": id, "name": "A", "weight": id} for id in range(2, 7)))})
    assert run("import", "a.json", "-o", "out") == 0
    assert capsys.readouterr().out.replace("\\", "/").splitlines()[1:4] == [
        "  These settings have no effect here: …. (5)",
        "    out/a.bt.json: " + ", ".join(f"A (n{id}: weight = {id})" for id in range(2, 7)),
        "",
    ]


def test_what_never_runs_cannot_differ(tmp_path):
    off = {"id": 2, "name": "Sequence", "disabled": True, "children": [{"id": 3, "path": "gone.json"}]}
    made = Imported(tmp_path, {"a.json": lua_tree(off, {"id": 4, "path": "gone.json"})})
    assert kinds(made) == [("n4", NoteKind.DIFFERS), ("n3", NoteKind.INFO)]


@pytest.mark.parametrize(("name", "kind"), [("MemSequence", NoteKind.INFO), ("Inverter", NoteKind.DIFFERS)])
def test_a_childless_node_differs_only_if_it_ended_otherwise(tmp_path, name, kind):
    assert kinds(Imported(tmp_path, {"a.json": behavior3({"name": name})})) == [("a", kind)]


BEHAVIAC = """<behavior name="a" agenttype="Bot" version="5"><node class="Fly" id="1">
<property ScreenLocationX="3"/><property x="2"/></node></behavior>"""


@pytest.mark.parametrize(
    "source",
    [
        {"a.xml": xml('<Fly x="2" _collapsed="true" _anything="1"/>')},
        {"a.xml": xml('<Fly x="2" _collapsed="true"/>', version=3)},
        {"a.json": behavior3({"name": "Fly", "collapsed": True, "properties": {"x": 2, "_color": "red"}})},
        {"a.json": {"root": {"name": "Fly", "isFolded": True, "y": 9, "args": {"x": 2, "_collapsed": True}}}},
        {"a.xml": BEHAVIAC},
    ],
)
def test_an_editors_attribute_is_no_note_and_no_argument(tmp_path, source):
    made = Imported(tmp_path, source)
    assert (made.notes, made.tree.root.args, list(made.project.types["Fly"].args)) == ("", {"x": 2}, ["x"])


@pytest.mark.parametrize("version", [3, 4])
@pytest.mark.parametrize("node", ['SubTree ID="Rest"', 'Action ID="AlwaysSuccess"'])
def test_folding_a_card_changes_nothing(tmp_path, node, version):
    plain = Imported(tmp_path / "plain", {"a.xml": xml(f"<{node}/>", version)})
    folded = Imported(tmp_path / "folded", {"a.xml": xml(f'<{node} _collapsed="true"/>', version)})
    assert (folded.notes, folded.tree) == ("", plain.tree)


def test_an_attribute_that_may_matter_is_not_lost(tmp_path):
    model = '<TreeNodesModel><Action ID="Fly"><input_port name="_color"/></Action></TreeNodesModel>'
    old = Imported(tmp_path / "3", {"a.xml": xml('<Fly _color="red" _speed="2"/>', 3, model)})
    assert old.tree.root.args == {"_color": "red", "_speed": 2}
    new = Imported(tmp_path / "4", {"a.xml": xml('<Fly _owner="audio" _skipif="done"/>')})
    assert new.tree.root.extra == {"x-btcpp": {"_owner": "audio"}} and "_skipif = done" in new.notes
