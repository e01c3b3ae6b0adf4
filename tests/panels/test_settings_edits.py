"""Renames in Settings reach or list the uses, and refused text there is not lost."""

import json

import pytest

from tests.panels.desk import PROJECT, Desk, write_tree
from tests.shell.gestures import fill, press, settle
from treewright import refactoring
from treewright.model import AS_STATE
from treewright_editor.document.renames import read_sources


def user_of(event):
    way = {"to": "a", "event": event, "when": f'event("{event}")'}
    children = [
        {"id": "a", "type": "action", "update": f'send("{event}", self.hp) -- send("hit")\naim.lead()'},
        {
            "id": "b",
            "type": "action",
            "update": f'if events("{event}") then',
            AS_STATE: {"transitions": [way]},
        },
        {"id": "c", "type": "on_event", "args": {"event": event}},
    ]
    root = {"id": "root", "type": "sequence", "children": children}
    return {"handlers": {event: f'send("{event}")'}, "root": root}


def scenario_of(event):
    steps = [
        {"events": [event, {"name": event, "data": "hit"}], "lua": f'send("{event}")'},
        {"events": event},
    ]
    return json.dumps({"tree": "user.bt.json", "steps": steps})


def write_settings(folder, **settings):
    (folder / "treewright.json").write_text(json.dumps(PROJECT | {"settings": settings}), encoding="utf-8")


@pytest.fixture
def desk(qtbot, folder):
    write_settings(folder, skills=[1, 2], cry="hit")
    write_tree(folder / "user.bt.json", user_of("hit"))
    write_tree(folder / "other.bt.json", user_of("seen"))
    (folder / "a.scenario.json").write_text(scenario_of("hit"))
    (folder / "aim.lua").write_text('return {cry = "hit"}')
    return Desk(qtbot, folder / "main.bt.json")


def row(desk, table, name):
    return desk.panel("project_settings").form[table].row(name)


def listed(desk):
    return [(hit.file, hit.field or hit.line) for hit in desk.panels.search.results.entries]


def test_an_event_is_renamed_in_every_use(desk):
    fill(row(desk, "events", "hit").name.line, "alarm\n")
    assert desk.steps == 1 and list(desk.shell.workspace.project.events) == ["alarm"]
    assert desk.node("machine").transitions[0].event == "alarm"
    assert listed(desk) == [("treewright.json", "settings.cry"), ("aim.lua", 1)]
    desk.shell.workspace.save_all()
    write_tree(desk.folder / "expected.bt.json", user_of("alarm"))
    assert desk.tree("user") == desk.tree("expected")
    assert (desk.folder / "a.scenario.json").read_text() == scenario_of("alarm")


def test_two_events_are_not_merged_but_a_new_one_may_declare_a_name_in_use(desk):
    sources = read_sources(desk.shell.workspace)[0]
    with pytest.raises(refactoring.NameTaken, match="other"):
        refactoring.rename_event(sources, "hit", "seen")
    assert not refactoring.rename_event(sources, "event", "seen").files


@pytest.mark.parametrize(("table", "name"), [("modules", "aim"), ("owner.fields", "hp")])
def test_the_uses_of_a_renamed_module_or_member_are_listed(desk, table, name):
    fill(row(desk, table, name).name.line, "fresh\n")
    assert listed(desk) == [("other.bt.json", "update"), ("user.bt.json", "update")]


def test_refused_text_outlives_a_reload(desk):
    fill(row(desk, "settings", "skills").input.line, "[1 2]")
    write_settings(desk.folder, first=0, skills=[7], cry="hit")
    desk.shell.watching.look()
    settle()
    field = row(desk, "settings", "skills").input
    assert field.line.text() == "[1 2]" and field.refusal
    assert desk.shell.workspace.project.settings["skills"] == [7]
    field.line.setFocus()
    press("Escape")
    assert field.line.text() == "[7]"


def test_closing_asks_about_refused_text(desk):
    fill(row(desk, "settings", "skills").input.line, "[1 2]")
    desk.shell.workspace.save_all()
    desk.answer(None, None)
    assert not desk.shell.close() and not desk.shell.opening.close_project()
    desk.answer("discard")
    assert desk.shell.close()
