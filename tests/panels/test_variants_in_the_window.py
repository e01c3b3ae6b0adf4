"""The window's features on a variant, and on a variant of that."""

import json

import pytest
from PySide6.QtCore import QFile
from PySide6.QtWidgets import QLabel

from tests.debugging.desk import Desk as Debugging
from tests.panels.desk import PROJECT, Desk, write_tree
from tests.shell.gestures import click, fill, settle
from treewright.files import Library
from treewright.model import Lua
from treewright_editor.comparing.comparisons import Comparisons
from treewright_editor.document import edits, variants
from treewright_editor.panels.search.refactor import Refactor
from treewright_editor.shell.files.browser import ProjectBrowser

NODES = [
    {"id": "fight", "type": "action", "precondition": "bb.anger > 9", "update": "return RUNNING"},
    {"id": "cast", "type": "cast", "precondition": "bb.anger < 0", "args": {"skill": "bite"}},
    {"id": "rest", "type": "wait", "args": {"seconds": 100}},
    {"id": "nap", "type": "wait", "args": {"seconds": 100}},
]
ORC = {"blackboard": {"anger": 1}, "root": {"id": "top", "type": "selector", "children": NODES}}
ELITE = {"fight": {"precondition": "bb.anger > 5"}, "cast": {"args": {"skill": "roar"}}}
GONE = {"gone": {"note": "kept"}}


@pytest.fixture
def family(qtbot, tmp_path, private_home):
    cast = {"kind": "action", "args": {"skill": {"type": "choice", "enum": "skill"}}, "update": "return true"}
    project = {"format": PROJECT["format"], "enums": {"skill": ["bite", "roar"]}, "types": {"cast": cast}}
    folder = tmp_path / "game"
    folder.mkdir()
    (folder / "treewright.json").write_text(json.dumps(project))
    write_tree(folder / "orc.bt.json", ORC)
    write_tree(folder / "elite.bt.json", {"base": "orc.bt.json", "changes": ELITE})
    write_tree(folder / "chief.bt.json", {"base": "elite.bt.json", "changes": {"nap": {"note": "bb.snore"}}})
    return Desk(qtbot, folder / "elite.bt.json", features=None)


def saved(desk, name):
    desk.shell.workspace.save_all()
    return json.loads((desk.folder / f"{name}.bt.json").read_text())


def loaded(desk, name):
    return desk.shell.workspace.document(desk.folder / f"{name}.bt.json")


def write_elite(desk, changes):
    write_tree(desk.document.path, {"base": "orc.bt.json", "changes": changes})
    desk.shell.watching.look()


@pytest.mark.parametrize(("before", "after"), [({}, GONE), (GONE, {})], ids=["made", "dropped"])
def test_keep_both_follows_the_other_sides_unsettled_change(family, before, after):
    write_elite(family, ELITE | before)
    edits.set_field(family.document, "rest", "note", "mine")
    family.shell.dialogs.ask = lambda _title, _text, choices: next(k for k in choices if "both" in choices[k])
    write_elite(family, ELITE | after)
    assert saved(family, "elite")["changes"] == ELITE | after | {"rest": {"note": "mine"}}


def test_a_variant_whose_base_is_missing_opens_on_another(family):
    path = family.folder / "orphan.bt.json"
    write_tree(path, {"base": "lost.bt.json", "changes": ELITE | GONE})
    family.answer("choose", family.folder / "orc.bt.json")
    orphan = family.shell.open_path(path)
    assert orphan.modified and orphan.node("cast").args == {"skill": "roar"}
    held = saved(family, "orphan")
    assert (held["base"], held["changes"]) == ("orc.bt.json", ELITE | GONE)


def test_the_base_is_changed_in_one_step_but_never_to_an_heir(family):
    write_tree(family.folder / "imp.bt.json", {"root": NODES[0]})
    errors = []
    family.shell.dialogs.error = lambda _title, text, *_: errors.append(text)
    for name in ("chief", "imp"):
        family.answer(family.folder / f"{name}.bt.json")
        family.shell.commands.run("variant.change_base")
    assert "its own base" in errors[0] and family.steps == 1
    assert [field for field, _ in variants.unsettled(family.document)] == ["changes.cast"]
    assert list(loaded(family, "chief").nodes) == ["fight"]
    family.document.undo()
    assert "nap" in family.document and "nap" in loaded(family, "chief") and not family.document.modified


def test_an_unsettled_change_is_shown_once(family):
    write_elite(family, GONE)
    family.document.select([])
    family.checked()
    labels = family.panels.inspector.findChildren(QLabel)
    assert sum(each.isVisible() and "has no node" in each.text() for each in labels) == 1


@pytest.mark.parametrize("edited", ["orc", "elite", "chief"])
def test_an_unsaved_edit_reaches_the_run_and_the_debugger_explains_it(family, qtbot, edited):
    desk = Debugging(qtbot, family.shell).open(family.folder / "chief.bt.json").start().step(2)
    desk.document.select(["fight"])
    desk.until(lambda: "was false with `bb.anger = 1`" in desk.why)
    assert (desk.marks.statuses["fight"], desk.marks.statuses["rest"]) == ("turned_away", "running")
    edits.set_field(loaded(family, edited), "rest", "precondition", "bb.anger == 0")
    qtbot.waitUntil(lambda: desk.step().marks.statuses.get("nap") == "running", timeout=8000)


def test_search_leads_to_a_variants_own_text(family):
    panel = family.panels.search
    family.shell.commands.run("search.replace")
    panel.query.setText("snore")
    panel._search()
    panel.run()
    assert [each.file for each in panel.results.entries] == ["chief.bt.json"]
    panel.results.activate(0)
    assert (family.shell.document.title, family.shell.document.selection) == ("chief", ("nap",))


@pytest.mark.parametrize("base", ["orc.bt.json", "its_old_name.bt.json"])
def test_the_changes_panel_lists_only_what_the_variant_changed(family, base):
    write_tree(family.folder / "old.json", {"base": base, "changes": ELITE})
    comparisons = family.shell.findChild(Comparisons)
    comparisons.start_with_file(family.folder / "old.json")
    edits.set_field(loaded(family, "orc"), "nap", "note", "the base's")
    edits.set_field(family.document, "rest", "note", "mine")
    comparisons.refresh()
    assert [each.node_id for each in comparisons.current.differences] == ["rest"]


@pytest.mark.parametrize("front", ["orc", "elite", "chief"])
def test_a_key_is_renamed_in_the_whole_family_without_a_question(family, front):
    family.shell.open_path(family.folder / f"{front}.bt.json")
    Refactor(family.shell, lambda *_: None).rename_key("anger", "rage")
    assert saved(family, "orc")["blackboard"] == {"rage": 1}
    assert saved(family, "elite")["changes"] == ELITE | {"fight": {"precondition": "bb.rage > 5"}}
    assert "blackboard" not in saved(family, "elite") | saved(family, "chief")
    assert list(saved(family, "chief")["changes"]) == ["nap"]


def test_enum_values_are_renamed_where_they_are_written(family):
    refactor = Refactor(family.shell, lambda *_: None)
    refactor.rename_enum_value("skill", "bite", "gnaw")
    refactor.rename_enum_value("skill", "roar", "howl")
    assert saved(family, "orc")["root"]["children"][1]["args"] == {"skill": "gnaw"}
    assert saved(family, "elite")["changes"] == ELITE | {"cast": {"args": {"skill": "howl"}}}
    assert list(saved(family, "chief")["changes"]) == ["nap"]


def test_several_inherited_nodes_are_edited_and_given_a_parameter(family):
    family.document.select(["rest", "nap"])
    settle()
    field = family.panels.inspector.several.arguments["seconds"].field
    fill(field.active.line, "3")
    family.answer("pause")
    click(field.parameter_button)
    held = saved(family, "elite")
    assert (held["params"]["pause"]["default"], held["changes"].keys()) == (3, {*ELITE, "rest", "nap"})
    assert family.tree("chief").root.children[3].args == {"seconds": Lua("params.pause")}
    assert "params" not in saved(family, "orc")


def test_deleting_a_variant_puts_its_own_on_the_next_base(family, monkeypatch):
    monkeypatch.setattr(QFile, "moveToTrash", lambda self: False)
    family.shell.dialogs.ask = lambda *_: "delete"
    before = family.tree("chief").root
    family.shell.findChild(ProjectBrowser).delete(family.document.path)
    library, chief = Library(family.folder), family.folder / "chief.bt.json"
    assert (library.variant(chief).base, library.tree(chief).root) == ("orc.bt.json", before)
