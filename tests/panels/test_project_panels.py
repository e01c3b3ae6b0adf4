"""The blackboard, parameters, handlers, types and settings."""

from tests.panels.desk import Desk, write_tree
from tests.shell.gestures import choose, click, fill, pick, press, tick, write
from treewright.files import read_project
from treewright.model import ArgSpec
from treewright.project import Member, Module
from treewright_editor.document import edits


def test_blackboard_keys_are_added_typed_moved_and_removed(desk):
    entries, tree = desk.panel("blackboard").entries, desk.document.tree
    click(entries.add_button)
    write("alert")
    press("Tab")
    write("true")
    fill(entries.row("target").input.line, "门")
    assert tree.blackboard == {"target": "门", "speed": 2, "alert": True}
    pick(entries.row("alert").more, "Move up")
    pick(entries.row("target").more, "Remove")
    assert list(tree.blackboard) == ["alert", "speed"]
    # The scripts still use it, so it is offered.
    pick(entries.add_button, "target")
    assert list(tree.blackboard) == ["alert", "speed", "target"]


def test_a_name_is_kept_by_escape_and_by_a_refusal(desk):
    name = desk.panel("blackboard").entries.row("speed").name.line
    fill(name, "pace")
    press("Esc")
    assert name.text() == "speed"
    fill(name, "target\n")
    assert "already" in desk.shell.toast.text()
    assert (name.text(), desk.steps) == ("speed", 0)


def test_a_parameter_is_declared(desk):
    entries = desk.panel("params").entries
    click(entries.add_button)
    write("style\n")
    spec = entries.row("style").input
    choose(spec.type.combo, "Choice")
    fill(spec.form["choices"].line, "bold, shy")
    choose(spec.default.active.combo, "shy")
    assert desk.document.tree.params == {"style": ArgSpec("choice", "shy", choices=("bold", "shy"))}
    choose(spec.type.combo, "Whole number")
    fill(spec.form["range"].most.line, "9")
    tick(spec.form["required"])
    assert desk.document.tree.params == {"style": ArgSpec("integer", required=True, maximum=9)}


def test_a_handler_is_added_for_a_declared_event(desk):
    entries = desk.panel("handlers").entries
    pick(entries.add_button, "hit")
    write("bb.target = dat")
    press("Tab")
    assert desk.document.tree.handlers == {"hit": "bb.target = data"}
    assert desk.checked() == []


def test_a_new_type_reaches_the_inspector_and_the_file(desk):
    types = desk.panel("types")
    click(types.add_button)
    write("shout\n")
    fill(types.form["caption"].line, "Shout {volume}")
    click(types.arguments.add_button)
    write("volume\n")
    fill(types.arguments.row("volume").input.default.active.line, "11")
    fill(types.form["update"].editor, "return args.volume > 1")
    choose(types.form["kind"].combo, "Condition")
    press("Ctrl+S")
    saved = read_project(desk.folder)[0].types["shout"]
    assert (saved.kind, saved.update, saved.test) == ("condition", "", "return args.volume > 1")
    assert (saved.caption, saved.args) == ("Shout {volume}", {"volume": ArgSpec("number", 11)})
    desk.panel("inspector")
    desk.inspect(edits.add(desk.document, "shout", "root"))
    assert desk.argument("volume").active.line.placeholderText() == "11"


def test_removing_a_type_in_use_asks_first(desk):
    types = desk.panel("types")
    pick(types.more, "Duplicate")
    assert list(desk.project.types) == ["cast", "cast_2"]
    choose(types.chooser, "cast")
    desk.answer("uses", "remove")
    pick(types.more, "Remove")
    assert [hit.node_id for hit in desk.panels.search.results.entries] == ["cast"]
    pick(types.more, "Remove")
    assert list(desk.project.types) == ["cast_2"]
    press("Ctrl+Z")
    assert list(desk.project.types) == ["cast", "cast_2"]


def test_an_action_is_made_a_type_in_one_step(desk):
    desk.inspect("act")
    desk.answer("volume")
    pick(desk.page.more, "Add an argument…")
    write("3")
    before = desk.steps
    desk.answer("attack")
    pick(desk.page.more, "Make this a type…")
    made, node = desk.project.types["attack"], desk.node("act")
    assert (made.title, made.update, made.args) == (
        "Act",
        "return bb.target",
        {"volume": ArgSpec("number", 3)},
    )
    assert (node.type, node.update, node.args, desk.steps) == ("attack", "", {}, before + 1)
    assert desk.panels.types.form["title"].line.hasFocus() and desk.checked() == []
    press("Ctrl+Z")
    assert (node.type, node.update, list(desk.project.types)) == ("action", "return bb.target", ["cast"])


def test_settings_are_edited_and_saved(desk):
    form = desk.panel("project_settings").form
    click(form["lua"].buttons["jit"])
    click(form["lua"].buttons["5.4"])
    fill(form["globals"].line, "Vector3, Time")
    desk.answer(desk.folder / "out")
    click(form["export_on_save"].button)
    click(form["modules"].add_button)
    write("skills\n")
    module = form["modules"].row("skills").input
    choose(module.kind.combo, "Game's module")
    fill(module.place.line, "game.skills")
    click(form["owner.fields"].add_button)
    write("ammo\n")
    press("Ctrl+S")
    saved = read_project(desk.folder)[0]
    assert (saved.lua, saved.globals, saved.export_on_save) == (("jit",), ("Vector3", "Time"), "out")
    assert (saved.modules["skills"], saved.owner.fields["ammo"]) == (
        Module("", "game.skills"),
        Member("number"),
    )


def test_a_tree_in_no_project_has_no_types_to_edit(qtbot, tmp_path):
    write_tree(tmp_path / "lone.bt.json", {"root": {"id": "a", "type": "action", "update": "return true"}})
    desk = Desk(qtbot, tmp_path / "lone.bt.json")
    desk.inspect("a")
    assert not desk.shell.commands.action("refactor.make_type").isEnabled()
    assert not desk.panel("types").add_button.isEnabled()
    assert desk.panel("project_settings").form.isHidden()
