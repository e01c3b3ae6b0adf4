"""An annotated enum's names are shown and matched, while files hold its values."""

import json
from dataclasses import asdict

import pytest

from tests.files.making import node
from tests.panels.desk import Desk, write_tree
from tests.shell.gestures import choose, click, fill
from treewright.enums import resolved
from treewright.model import ArgSpec
from treewright.rosters import read_cell
from treewright.simulation.bench.offers import Offer
from treewright.table import Table
from treewright_editor.canvas.editing.actions import Editing
from treewright_editor.canvas.editing.catalogue import entries, matching
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.document import Refused
from treewright_editor.preview.bench.inputs import input_for
from treewright_editor.widgets.grid import Cell
from treewright_editor.widgets.grid.cell_values import shown_text
from treewright_editor.widgets.grid.choices import ChoicesMenu

GAME = """
---@enum Mood
local Mood = { Calm = 1, Angry = 2, Scared = 30 }

---@alias Temper Mood

---@enum (key) Side
local Side = { left = 1, right = 2 }

---@class Monster
---@field mood Mood
local Monster = {}

---@param mood Mood
function Monster:set_mood(mood) end
"""
NAMES = ["Calm", "Angry", "Scared"]


@pytest.fixture
def desk(qtbot, folder):
    project = {"format": "treewright-project/1", "annotations": ["game"], "owner": {"class": "Monster"}}
    (folder / "treewright.json").write_text(json.dumps(project))
    (folder / "game").mkdir()
    (folder / "game" / "monster.lua").write_text(GAME)
    write_tree(folder / "main.bt.json", {"root": node("self:set_mood", id="set", args={"mood": 2})})
    return Desk(qtbot, folder / "main.bt.json")


def spec_of(desk, enum="Mood", many=False):
    return resolved(ArgSpec("choice", enum=enum, many=many), desk.project)


def listed(combo):
    return [combo.itemText(place) for place in range(combo.count())]


def test_typing_to_add_matches_names_and_values(desk):
    for word in ("angry", "ANG", "2"):
        best = matching(f"set mood {word}", entries(desk.project))[0]
        assert (best.fields, best.detail) == ({"args": {"mood": 2}}, "mood Angry")


@pytest.mark.parametrize("word", ["furious", "3"])
def test_a_word_that_is_no_choice_is_refused(desk, word):
    best = matching(f"set mood {word}", entries(desk.project))[0]
    assert best.fields == {}
    assert best.doc == best.refusal == f"“{word}” is not one of the choices for mood: Calm, Angry, Scared"
    with pytest.raises(Refused, match=word):
        Editing.add(None, best, Target())


def test_the_card_and_the_inspector_show_names(desk):
    assert FaceCache(desk.project).of(desk.node("set")).caption == "mood Angry"
    desk.inspect("set")
    combo = desk.argument("mood").active.combo
    assert listed(combo) == NAMES
    choose(combo, "Scared")
    assert desk.node("set").args == {"mood": 30}


def test_a_row_shows_and_reads_names(desk):
    builder = desk.inspect("set")["precondition"].builder
    click(builder.add_button)
    combo = builder.rows[0].operand.combo
    assert (combo.currentText(), listed(combo)[:3]) == ("Calm", NAMES)
    fill(combo.lineEdit(), "angry")
    assert desk.node("set").precondition == "self.mood == 2"
    fill(combo.lineEdit(), "furious")
    assert "furious" not in desk.node("set").precondition


def test_cells_show_and_read_names(desk):
    one, many = spec_of(desk), spec_of(desk, many=True)
    assert read_cell("angry", one, Table()) == 2
    assert read_cell("Scared|1", many, Table()) == [30, 1]
    assert (shown_text("2", one), shown_text("30|1", many)) == ("Angry", "Scared; Calm")
    menu = ChoicesMenu(Cell("2", one, one.choices), None)
    assert [(it.text(), it.isChecked()) for it in menu.actions()] == [(it, it == "Angry") for it in NAMES]


def test_the_bench_shows_names(desk):
    spec = spec_of(desk)
    field = input_for(asdict(Offer("owner", "mood", "choice", choices=spec.choices, spec=spec)))
    field.show_value(2)
    assert (field.combo.currentText(), listed(field.combo)) == ("Angry", NAMES)


def test_an_alias_has_the_names_and_an_enum_of_keys_needs_none(desk):
    assert list(spec_of(desk, "Temper").names) == NAMES
    assert spec_of(desk, "Side").names == {}
