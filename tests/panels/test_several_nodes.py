"""Editing several nodes together, and making a value a parameter."""

import pytest

from tests.panels.desk import write_tree
from tests.shell.gestures import click, fill, pick, press, settle, tick
from treewright.model import ArgSpec, Lua
from treewright.project import Member, Owner
from treewright_editor.document import edits
from treewright_editor.scripting.row_parameters import parameter_for
from treewright_editor.widgets.vocabulary import ScriptVocabulary

WAITS = ("wait", "calm", "angry")


def select(desk, *ids):
    desk.document.select(list(ids))
    settle()
    return desk.panels.inspector.several


def seconds(desk):
    return [desk.node(each).args.get("seconds") for each in WAITS]


@pytest.fixture
def mixed(desk):
    edits.set_argument(desk.document, "calm", "seconds", 5)
    return select(desk, *WAITS).arguments["seconds"]


def test_a_differing_argument_is_set_in_all_as_one_step(desk, mixed):
    line = mixed.field.active.line
    assert (line.text(), line.placeholderText()) == ("", "Mixed")
    fill(line, "2.5")
    assert seconds(desk) == [2.5] * 3
    assert [desk.node(each).name for each in WAITS] == ["", "calm", "angry"]
    press("Ctrl+Z")
    assert (seconds(desk), line.text(), line.placeholderText()) == ([1, 5, 1], "", "Mixed")


def test_refused_text_leaves_each_node_its_own_value(desk, mixed):
    fill(mixed.field.active.line, "30 hp")
    assert seconds(desk) == [1, 5, 1]
    press("Escape")
    pick(mixed.mixed, "5")
    assert (seconds(desk), mixed.field.active.line.text()) == ([5] * 3, "5")


def test_differing_conditions_wait_for_a_choice(desk):
    edits.set_field(desk.document, "act", "precondition", "self.armed")
    page = select(desk, "act", "wait")
    assert not page.arguments.rows
    assert not page.form["update"].isVisible()
    assert not page.form["precondition"].field.isVisible()
    pick(page.form["precondition"].mixed, "self.armed")
    assert desk.node("wait").precondition == "self.armed"
    for disabled in (True, False):
        tick(page.enabled)
        assert desk.node("act").disabled is desk.node("wait").disabled is disabled


def test_an_argument_becomes_a_parameter_in_one_step(desk):
    desk.inspect("cast")
    desk.answer("end", "power")
    click(desk.argument("power").parameter_button)
    assert desk.document.tree.params == {"power": ArgSpec("integer", 1, minimum=0, maximum=3)}
    assert (desk.node("cast").args, desk.steps) == ({"power": Lua("params.power")}, 1)
    assert desk.argument("power").active.combo.currentText() == "params.power"
    desk.answer("power", None)
    click(desk.argument("skill").parameter_button)
    assert desk.steps == 1
    press("Ctrl+Z")
    assert (desk.document.tree.params, desk.node("cast").args) == ({}, {})


def test_one_parameter_serves_all_selected_nodes(desk):
    desk.answer("pause")
    click(select(desk, *WAITS).arguments["seconds"].field.parameter_button)
    assert (seconds(desk), desk.steps) == ([Lua("params.pause")] * 3, 1)
    assert desk.document.tree.params["pause"].default == 1


def test_values_in_rows_become_parameters_under_the_suggested_names(desk, monkeypatch):
    edits.set_field(desk.document, "act", "precondition", 'self.hp < 35 and self:knows("bite")')
    monkeypatch.setattr(desk.shell.dialogs, "text", lambda title, label, value: value)
    rows = desk.inspect("act")["precondition"].builder.rows
    click(rows[0].operand.parameter_button)
    click(rows[1].arguments[0].parameter_button)
    assert desk.node("act").precondition == "self.hp < params.act_hp_below and self:knows(params.act_skill)"
    assert desk.document.tree.params == {
        "act_hp_below": ArgSpec("number", 35),
        "act_skill": ArgSpec("string", "bite"),
    }
    assert desk.steps == 3
    assert not rows[0].operand.parameter_button.isVisible()


def test_a_row_gives_its_parameter_the_declaration_of_its_field():
    owner = Owner(fields={"mood": Member("choice", enum="mood"), "level": Member("integer")})
    vocabulary = ScriptVocabulary(owner=owner, enums={"mood": ("calm",)})
    assert parameter_for("'calm'", "self.mood", vocabulary) == ArgSpec("choice", "calm", enum="mood")
    assert parameter_for("2.5", "self.level", vocabulary) == ArgSpec("number", 2.5)
    assert parameter_for("0.3", "random", vocabulary) == ArgSpec("number", 0.3, minimum=0, maximum=1)


def test_differing_defaults_are_mixed(desk):
    far = {"params": {"range": {"type": "number", "default": 9}}, "root": {"id": "a", "type": "action"}}
    write_tree(desk.folder / "far.bt.json", far)
    edits.clear_argument(desk.document, "use", "range")
    edits.change_type(desk.document, "cast", "subtree")
    edits.set_field(desk.document, "cast", "tree", "far.bt.json")
    field = select(desk, "use", "cast").arguments["range"]
    assert field.is_mixed
    pick(field.mixed, "9")
    assert (desk.node("use").args, desk.node("cast").args) == ({"range": 9}, {})
    assert field.field.active.line.text() == "9"
