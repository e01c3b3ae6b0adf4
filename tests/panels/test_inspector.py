"""The inspector's fields, typed arguments and transitions."""

from PySide6.QtCore import Qt

from tests.panels.desk import Desk, write_tree
from tests.shell.gestures import choose, click, fill, pick, press, tick, write
from treewright.files import dump_tree
from treewright.model import Lua
from treewright.nodes import BUILTIN_TYPES
from treewright_editor.document import edits


def test_typing_a_name_is_one_step_that_undoes_inside_the_field(desk):
    name = desk.inspect("act")["name"].line
    fill(name, "Run 逃跑")
    assert (desk.node("act").name, desk.steps) == ("Run 逃跑", 1)
    press("Ctrl+Z")
    assert (desk.node("act").name, name.text()) == ("Act", "Act")
    press("Ctrl+Shift+Z")
    assert name.text() == "Run 逃跑"
    fill(desk.inspect("wait")["name"].line, "Rest")
    assert (desk.node("act").name, desk.node("wait").name, desk.steps) == ("Run 逃跑", "Rest", 2)


def test_looking_at_every_type_changes_nothing_and_fits_the_panel(desk):
    for name in BUILTIN_TYPES:
        edits.add(desk.document, name, "root")
    before, steps, inspector = dump_tree(desk.document.tree), desk.steps, desk.panels.inspector
    for node in desk.document.tree.walk():
        desk.inspect(node.id)
        assert inspector.widget().width() <= inspector.viewport().width(), node.type
    assert (dump_tree(desk.document.tree), desk.steps) == (before, steps)


def test_extra_scripts_a_note_and_disabling(desk):
    desk.inspect("wait")
    click(desk.page.extras["on_exit"])
    write("bb.speed = 0")
    click(desk.page.extras["note"])
    write("<b>Rests</b>")
    tick(desk.page.enabled)
    node = desk.node("wait")
    assert (node.on_exit, node.note, node.disabled) == ("bb.speed = 0", "<b>Rests</b>", True)
    assert desk.inspect("act").rows["on_exit"].isHidden()
    desk.document.select([])
    fill(desk.panels.inspector.tree_page.form["note"].text, "The main tree")
    assert desk.document.tree.note == "The main tree"


def test_a_note_is_shown_whole_when_its_tree_opens(qtbot, folder):
    write_tree(folder / "noted.bt.json", {"note": "A long note. " * 15})
    desk = Desk(qtbot, folder / "noted.bt.json")
    text = desk.panels.inspector.tree_page.form["note"].text
    wrapped = text.document().firstBlock().layout()
    assert wrapped.lineCount() > 3 and text.viewport().height() >= wrapped.boundingRect().height()


def test_tab_goes_down_the_page(desk):
    form = desk.inspect("wait")
    click(form["name"].line)
    press("Tab")
    write("7")
    assert desk.node("wait").args == {"seconds": 7}


def test_numbers_keep_their_kind_and_refuse_rubbish(desk):
    desk.inspect("wait")
    line = desk.argument("seconds").active.line
    for typed, stored in (("2", 2), ("1" + "0" * 20, 1e20), ("0,5", 0.5), ("１。５", 1.5)):
        fill(line, typed)
        assert repr(desk.node("wait").args["seconds"]) == repr(stored)
    fill(line, "soon")
    field = desk.argument("seconds").active
    assert (desk.node("wait").args, field.refusal) == ({"seconds": 1.5}, "“soon” is not a number.")
    press("Tab")
    assert line.text() == "soon" and field.remark.isVisible()
    click(line)
    press("Esc")
    assert line.text() == "1.5"
    desk.inspect("cast")
    click(desk.argument("power").active.line)
    press("Up", "Up", "Up", "Up")
    assert desk.node("cast").args == {"power": 3}


def test_rubbish_is_named_when_the_selection_moves_on(desk):
    builder = desk.inspect("wait")["precondition"].builder
    click(builder.add_button)
    for field in (builder.rows[0].operand.combo.lineEdit(), desk.argument("seconds").active.line):
        desk.inspect("wait")
        fill(field, "soon")
        desk.shell.notify("")
        desk.inspect("cast")
        assert desk.shell.toast.text().startswith("“soon” was not applied.")
    assert (desk.node("wait").args, desk.node("wait").precondition) == ({"seconds": 1}, "self.hp < 0")
    assert (desk.node("cast").args, desk.node("cast").precondition) == ({}, "")


def test_choices_checks_and_resetting(desk):
    desk.inspect("cast")
    choose(desk.argument("skill").active.combo, "roar")
    assert desk.node("cast").args == {"skill": "roar"}
    pick(desk.argument("skill").source_button, "Reset")
    assert (desk.node("cast").args, desk.argument("skill").active.combo.currentText()) == ({}, "bite")
    desk.inspect("root")
    tick(desk.argument("reactive").active)
    assert desk.node("root").args == {"reactive": True}


def test_an_argument_switches_to_a_key_to_lua_and_back(desk):
    desk.inspect("wait")
    seconds, node = desk.argument("seconds"), desk.node("wait")
    pick(seconds.source_button, "Blackboard", "bb.speed")
    assert node.args == {"seconds": Lua("bb.speed")}
    choose(seconds.active.combo, "self.hp")
    pick(seconds.source_button, "Lua expression")
    write(" / 2")
    assert node.args == {"seconds": Lua("self.hp / 2")}
    fill(seconds.active.editor, "4")
    pick(seconds.source_button, "Fixed value")
    assert (node.args, seconds.active.line.text()) == ({"seconds": 4}, "4")


def test_an_endless_wait_offers_no_seconds_but_keeps_them(desk):
    desk.inspect("wait")
    seconds = desk.node("wait").args["seconds"]
    tick(desk.argument("forever").active)
    assert desk.node("wait").args == {"seconds": seconds, "forever": True}
    assert not desk.argument("seconds").isVisible()
    tick(desk.argument("forever").active)
    assert desk.argument("seconds").isVisible() and desk.argument("seconds").value == seconds


def test_a_new_key_is_declared_from_its_argument(desk):
    desk.inspect("set")
    key = desk.argument("key").active
    choose(key.combo, "speed")
    assert desk.node("set").args["key"] == "speed" and key.declare_button.isHidden()
    fill(key.line, "home")
    click(key.declare_button)
    fill(desk.argument("value").active.line, "[1, 2]")
    assert desk.node("set").args == {"key": "home", "value": [1, 2]}
    assert list(desk.document.tree.blackboard) == ["target", "speed", "home"]


def test_a_subtree_shows_the_parameters_of_its_tree(desk):
    desk.inspect("use")
    fill(desk.argument("range").active.line, "9")
    assert desk.node("use").args == {"range": 9}
    click(desk.page.open_tree)
    assert desk.shell.document.title == "inner"


def test_a_parent_adds_its_keys(desk):
    lucky = edits.add(desk.document, "wait", edits.add(desk.document, "random_selector", "root"))
    fill(desk.inspect(lucky)["weight"].line, "2.5")
    scored = edits.add(desk.document, "wait", edits.add(desk.document, "utility", "root"))
    fill(desk.inspect(scored)["score"].editor, "3")
    tick(desk.inspect("angry")["final"])
    assert (desk.node(lucky).weight, desk.node(scored).score, desk.node("angry").final) == (2.5, "3", True)


def test_transitions_are_added_edited_reordered_and_removed(desk):
    desk.inspect("machine")
    panel, machine = desk.page.transitions, desk.node("machine")
    click(panel.add_button)
    choose(panel.form["from"].combo, "Any state")
    choose(panel.form["on"].combo, "At any time")
    choose(panel.form["event"].combo, "hit")
    click(panel.form["when"].builder.add_button)
    fill(panel.form["action"].editor, "bb.speed = 1")
    click(panel.up_button)
    first = machine.transitions[0]
    assert (first.source, first.target, first.on, first.event) == ("*", "calm", "", "hit")
    assert (first.when, first.action) == ("self.hp < 0", "bb.speed = 1")
    click(panel.list.viewport(), panel.list.visualItemRect(panel.list.item(1)).center())
    assert desk.document.selected_transition == ("machine", 1)
    click(panel.remove_button)
    assert machine.transitions == [first]


def test_a_misspelt_key_and_an_unknown_type_are_mended(qtbot, folder):
    root = {"id": "a", "type": "acton", "precondtion": "self.armed", "colour": 3, "update": "return true"}
    write_tree(folder / "bad.bt.json", {"root": root})
    desk = Desk(qtbot, folder / "bad.bt.json")
    form = desk.inspect("a")
    choose(form["type"].combo, "action")
    fill(form["unread"].rows[0].key.line, "precondition\n")
    click(form["unread"].rows[0].drop)
    assert (desk.node("a").type, desk.node("a").precondition) == ("action", "self.armed")
    assert desk.checked() == []


def test_users_text_is_never_markup(desk):
    with desk.shell.workspace.edit_project("Edit") as project:
        project.types["cast"].doc = project.types["cast"].title = "<img src=x>"
    edits.set_field(desk.document, "cast", "on_enter", "bb.speed = 1 '<i>x</i>' 2")
    form = desk.inspect("cast")
    desk.checked()
    assert {desk.page.title.textFormat(), desk.page.help.textFormat()} == {Qt.TextFormat.PlainText}
    assert "&lt;i&gt;x" in form.rows["on_enter"].messages.text()


def test_a_save_says_that_refused_text_was_not_saved(desk):
    desk.inspect("wait")
    fill(desk.argument("seconds").active.line, "soon")
    press("Ctrl+S")
    assert desk.shell.toast.text() == "“soon” was not saved. “soon” is not a number."


def test_problems_reports_a_sound_project_with_no_tree_open(desk):
    desk.shell.show_dock("problems")
    desk.shell.workspace.close(desk.document)
    desk.until(lambda: desk.panels.problems.results.empty_text == "No problems.")
