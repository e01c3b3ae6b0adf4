"""Conditions as rows, which read and write plain Lua."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lupa import LuaRuntime
from PySide6.QtWidgets import QApplication

from tests.shell.gestures import choose, click, fill, press, tick, write
from treewright_editor.document import edits
from treewright_editor.scripting.conditions import read_condition, value_to_lua, value_to_text
from treewright_editor.widgets.typed_values import Mistyped

LUA = LuaRuntime()
LUA.execute("self = { hp = 5, armed = false, knows = function(_, s) return s == 'a' end }; bb = { n = 2 }")


def outcome(source):
    return LUA.eval("function(s) local ok, v = pcall(load('return ' .. s)) return ok and not not v, ok end")(
        source
    )


ATOMS = st.sampled_from(["self.hp", "bb['n']", "self.armed", "self:knows('a')", "bb.none", "2"])
TERMS = st.one_of(ATOMS, st.tuples(ATOMS, st.sampled_from(["<", ">=", "==", "~=", "+"]), ATOMS).map(" ".join))
EXPRESSIONS = st.recursive(
    TERMS,
    lambda inner: st.one_of(
        inner.map("not {}".format),
        inner.map("({})".format),
        st.tuples(inner, st.sampled_from(["and", "or"]), inner).map(" ".join),
    ),
    max_leaves=4,
)


@given(EXPRESSIONS)
def test_rows_mean_what_the_lua_meant(source):
    if (condition := read_condition(source)) is not None:
        assert outcome(str(condition)) == outcome(source)
        assert read_condition(str(condition)) == condition


@pytest.mark.parametrize(
    "source", ["a and b or c", "not a < 1", "a -- why", "a + 1 > 2", "a and", "a:b", "local a = 1 return a"]
)
def test_lua_that_rows_cannot_show(source):
    assert read_condition(source) is None


@given(st.text(max_size=8))
def test_whatever_is_typed_as_a_value_stays_one_value(typed):
    try:
        lua = value_to_lua(typed)
    except Mistyped:
        lua = value_to_lua(typed, "string")
    assert read_condition(f"a == {lua}").rows[0].value == lua
    assert value_to_lua(value_to_text(lua)) == lua
    assert LUA.eval("function(s) return load('return ' .. s) ~= nil end")(lua)


def test_rows_write_lua(desk):
    builder, node = desk.inspect("wait")["precondition"].builder, desk.node("wait")
    click(builder.add_button)
    choose(builder.rows[0].comparison, "≥")
    choose(builder.rows[0].operand.combo, "bb.speed")
    click(builder.add_button)
    choose(builder.rows[1].subject, "mood")
    fill(builder.rows[1].operand.combo.lineEdit(), 'so "怒"')
    click(builder.add_button)
    choose(builder.rows[2].subject, "event")
    choose(builder.rows[2].comparison, "is false")
    assert node.precondition == r'self.hp >= bb.speed and self.mood == "so \"怒\"" and not event("hit")'
    choose(builder.joint, "Any may hold")
    click(builder.rows[1].remove_button)
    tick(desk.page.form["recheck"])
    assert (node.precondition, node.recheck) == ('self.hp >= bb.speed or not event("hit")', False)
    assert desk.checked() == []
    press("Ctrl+Z", "Ctrl+Z")
    assert builder.rows[1].subject.currentText() == "mood"


def test_rows_never_order_a_number_and_a_text(desk):
    builder, node = desk.inspect("wait")["precondition"].builder, desk.node("wait")
    click(builder.add_button)
    operand = builder.rows[0].operand
    fill(operand.combo.lineEdit(), "2,5")
    assert node.precondition == "self.hp < 2.5"
    fill(operand.combo.lineEdit(), "low")
    assert node.precondition == "self.hp < 2.5" and operand.remark.isVisible()
    press("Tab")
    assert operand.combo.currentText() == "low" and operand.remark.isVisible()
    click(operand.combo.lineEdit())
    press("Ctrl+Z")
    assert operand.combo.currentText() == "2.5" and not operand.remark.isVisible()
    assert node.precondition == "self.hp < 2.5"


@pytest.mark.parametrize("comparison", ["<", "="])
@pytest.mark.parametrize(
    ("typed", "lua", "remark"),
    [
        ("30%", "0.3", "Read as 0.3"),
        ("３０％", "0.3", "Read as 0.3"),
        ("1 500", "1500", "Read as 1500"),
        ("1,500", "0", "could mean 1500 or 1.5"),
        ("30 hp", "0", "“hp” is not understood"),
    ],
)
def test_a_value_means_what_was_typed_or_no_part_of_it_is_applied(desk, comparison, typed, lua, remark):
    builder = desk.inspect("wait")["precondition"].builder
    click(builder.add_button)
    choose(builder.rows[0].comparison, comparison)
    operand = builder.rows[0].operand
    fill(operand.combo.lineEdit(), typed)
    press("Tab")
    assert read_condition(desk.node("wait").precondition).rows[0].value == lua
    assert operand.combo.currentText() == typed and remark in operand.remark.text()


def test_undoing_an_added_row_gives_the_keyboard_to_the_canvas(desk):
    builder = desk.inspect("wait")["precondition"].builder
    click(builder.add_button)
    press("Ctrl+Z")
    assert desk.shell.view.hasFocus()
    click(builder.add_button)
    fill(builder.rows[0].operand.combo.lineEdit(), "4")
    assert desk.node("wait").precondition == "self.hp < 4"


def test_the_canvas_gets_the_keyboard_from_a_floating_inspector_too(desk):
    dock = desk.shell.dock("inspector")
    dock.setFloating(True)
    builder = desk.inspect("wait")["precondition"].builder
    dock.activateWindow()
    desk.until(lambda: QApplication.activeWindow() is dock)
    builder.add_button.click()
    assert builder.rows[0].subject.hasFocus()
    desk.shell.commands.run("edit.undo")
    desk.until(desk.shell.view.hasFocus)


def test_the_other_fields_take_typing_after_an_added_row_is_undone(desk):
    field, node = desk.inspect("wait")["precondition"], desk.node("wait")
    click(field.builder.add_button)
    click(field.builder.add_button)
    press("Ctrl+Z")
    fill(field.builder.rows[0].operand.combo.lineEdit(), "4")
    assert node.precondition == "self.hp < 4"
    press("Ctrl+Z", "Ctrl+Z")
    click(field.switch)
    write("bb.target")
    assert node.precondition == "bb.target"


def test_a_percentage_of_an_amount_is_refused(desk):
    with desk.shell.workspace.edit_project("Edit") as project:
        project.owner.fields["max_hp"] = project.owner.fields["hp"]
    builder = desk.inspect("wait")["precondition"].builder
    click(builder.add_button)
    fill(builder.rows[0].operand.combo.lineEdit(), "30%")
    assert desk.node("wait").precondition == "self.hp < 0"
    assert "a share of something" in builder.rows[0].operand.refusal


def test_typed_lua_becomes_rows_and_is_rewritten_only_by_an_edit(desk):
    field, node = desk.inspect("wait")["precondition"], desk.node("wait")
    click(field.switch)
    write("self.hp<20 and self:knows('bite') ")
    click(field.switch)
    first, second = field.builder.rows
    assert (first.subject.currentText(), first.operand.combo.currentText()) == ("hp", "20")
    assert node.precondition == "self.hp<20 and self:knows('bite') "
    fill(second.arguments[0].combo.lineEdit(), "roar")
    assert node.precondition == 'self.hp < 20 and self:knows("roar")'
    edits.set_field(desk.document, "wait", "precondition", "self.hp * 2 < 20 -- why")
    assert field.script.isVisible() and not field.switch.isEnabled()


def test_with_no_owner_declared_a_field_is_typed(desk):
    with desk.shell.workspace.edit_project("Edit") as project:
        project.owner = None
    builder = desk.inspect("wait")["precondition"].builder
    click(builder.add_button)
    fill(builder.rows[0].subject.lineEdit(), "ammo\n")
    choose(builder.rows[0].comparison, ">")
    assert desk.node("wait").precondition == "self.ammo > 0"
