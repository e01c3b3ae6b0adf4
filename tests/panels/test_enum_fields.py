"""Enums and lists, declared and used by mouse."""

import json

import pytest

import treewright
from tests.files.making import node
from tests.panels.desk import Desk, write_tree
from tests.shell.gestures import choose, click, fill, tick
from treewright_editor.canvas.editing.catalogue import entries, matching
from treewright_editor.scripting.completions import completions
from treewright_editor.widgets.vocabulary import vocabulary_for

SKILL = {"type": "choice", "enum": "skill"}
PROJECT = {
    "format": "treewright-project/1",
    "owner": {"fields": {"last": SKILL, "knows": SKILL | {"many": True}, "name": "string"}},
    "enums": {"skill": ["bite", "roar"]},
    "types": {
        "cast": {"kind": "action", "args": {"skill": SKILL}, "update": 'return args.skill == "roar"'},
        "combo": {
            "kind": "action",
            "caption": "{skills}",
            "args": {"skills": SKILL | {"many": True}},
            "update": "return true",
        },
    },
}


def main_with(word):
    children = [
        node("combo", id="combo", args={"skills": ["bite", word]}),
        node("subtree", id="use", tree="inner.bt.json", args={"spell": word}),
        node("condition", id="ask", test=f'self.last == "{word}" or self.name == "roar"'),
    ]
    return {"root": node("sequence", *children, id="root")}


@pytest.fixture
def desk(qtbot, folder):
    (folder / "treewright.json").write_text(json.dumps(PROJECT))
    write_tree(folder / "main.bt.json", main_with("roar"))
    inner = node("cast", id="cast", args={"skill": {"lua": "params.spell"}})
    write_tree(
        folder / "inner.bt.json", {"params": {"spell": {"type": "string", "default": "roar"}}, "root": inner}
    )
    (folder / "a.scenario.json").write_text('{"tree": "inner.bt.json", "params": {"spell": "roar"}}')
    return Desk(qtbot, folder / "main.bt.json")


def enum_values(desk):
    return desk.panel("project_settings").enums.row("skill").input.values


def test_a_new_value_is_in_the_list_editor_and_a_subtrees_drop_down(desk):
    click(enum_values(desk).add_button)
    fill(enum_values(desk).rows[2].input.line, "spit\n")
    desk.panel("inspector")
    desk.inspect("combo")
    items = desk.argument("skills").active
    click(items.add_button)
    click(items.rows[0].remove_button)
    click(items.rows[1].up_button)
    choose(items.rows[1].input.combo, "bite")
    assert desk.node("combo").args == {"skills": ["spit", "bite"]}
    desk.inspect("use")
    choose(desk.argument("spell").active.combo, "spit")
    assert desk.node("use").args == {"spell": "spit"} and not desk.checked()


def test_renaming_a_value_follows_its_uses(desk):
    fill(enum_values(desk).rows[1].input.line, "howl\n")
    assert desk.steps == 1
    desk.shell.workspace.save_all()
    write_tree(desk.folder / "expected.bt.json", main_with("howl"))
    assert desk.tree("main") == desk.tree("expected")
    assert desk.tree("inner").params["spell"].default == "howl"
    assert desk.shell.workspace.project.types["cast"].update == 'return args.skill == "howl"'
    assert "howl" in (desk.folder / "a.scenario.json").read_text()


def test_renaming_an_enum_follows_its_declarations(desk):
    fill(desk.panel("project_settings").enums.row("skill").name.line, "move\n")
    project = desk.shell.workspace.project
    assert project.owner.fields["knows"].enum == project.types["cast"].args["skill"].enum == "move"


def test_a_parameter_is_declared_as_a_list_of_an_enum(desk):
    declared = desk.panel("params").entries
    click(declared.add_button)
    spec = declared.rows[0].input
    choose(spec.type.combo, "Choice")
    choose(spec.enum.combo, "skill")
    tick(spec.form["many"])
    click(spec.default.active.add_button)
    made = desk.document.tree.params["parameter"]
    assert (made.enum, made.many, made.default) == ("skill", True, ["bite", "roar"])


def test_a_row_asks_whether_a_list_contains_a_value(desk):
    builder = desk.inspect("combo")["precondition"].builder
    click(builder.add_button)
    assert desk.node("combo").precondition == 'self.last == "bite"'
    choose(builder.rows[0].subject, "knows")
    choose(builder.rows[0].operand.combo, "roar")

    def passes(**fields):
        desk.shell.workspace.save_all()
        agent = treewright.load(desk.folder / "main.bt.json").new(fields | {"name": "roar"})
        return agent.tick(0.1) == "success"

    assert passes(knows=["bite", "roar"]) and not passes(knows=["bite"]) and not passes()
    choose(builder.rows[0].comparison, "lacks")
    assert passes(knows=["bite"]) and not passes(knows=["roar"])
    fill(builder.rows[0].operand.combo.lineEdit(), "raor")
    assert ['never "raor"' in each.message for each in desk.checked()] == [True]


def test_completion_and_typing_to_add_know_the_values(desk):
    offered = completions('self.last == "r', "update", vocabulary_for(desk.project))
    assert [each.text for each in offered] == ["roar"]
    assert matching("combo ro, bi", entries(desk.project))[0].fields == {"args": {"skills": ["roar", "bite"]}}
