"""The grid, worked by keys and mouse over a table in memory."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication

from tests.shell.gestures import click, fill, press, settle, write
from treewright import rosters
from treewright.model import ArgSpec
from treewright.table import Table
from treewright_editor.document import edits
from treewright_editor.widgets.grid import Cell, Column, Grid, GridSource, cell_text
from treewright_editor.widgets.grid.cell_values import from_clipboard, read_cell, to_clipboard

SKILLS = ("bite", "roar", "spit")
SPECS = {
    "name": None,
    "speed": ArgSpec("number", 1),
    "boss": ArgSpec("boolean", False),
    "skill": ArgSpec("choice", "bite", choices=SKILLS),
    "skills": ArgSpec("choice", choices=SKILLS, many=True),
}


class Monsters(GridSource):
    def __init__(self):
        self.rows = [{0: "orc 10", 1: 3}, {0: "orc 2", 1: 20}, {0: "bat"}]
        self.steps, self.asked = [], set()

    def columns(self):
        return [Column(*each) for each in SPECS.items()]

    def row_count(self):
        return len(self.rows)

    def cell(self, row, column):
        self.asked.add(row)
        spec, own = [*SPECS.values()][column], self.rows[row].get(column)
        value = spec.default if own is None and spec else own
        origin, fault = "default" if own is None else "own", "<b>too fast</b>" if own == 20 else ""
        return Cell(cell_text(value, spec), spec, spec.choices if spec else (), origin, fault)

    def set_cells(self, entries, label):
        self.steps.append(label)
        for entry in entries:
            self.rows += [{} for _ in range(entry.row + 1 - len(self.rows))]
            self.rows[entry.row][entry.column] = entry.value

    def add_row(self, before):
        self.rows.insert(before, {})

    def remove_rows(self, rows):
        self.rows = [each for row, each in enumerate(self.rows) if row not in rows]

    def column(self, column):
        return [row.get(column) for row in self.rows]


@pytest.fixture
def grid(desk):
    """It lies over a real window, whose commands have some of its keys."""
    grid = Grid(Monsters())
    grid.setParent(desk.shell)
    grid.setGeometry(0, 80, 700, 400)
    grid.show()
    grid.go_to(0, 0)
    return grid


def paste(text):
    QGuiApplication.clipboard().setText(text)
    press("Ctrl+V")


def sort(grid, column):
    headings = grid.view.horizontalHeader()
    click(headings.viewport(), QPoint(headings.sectionViewportPosition(column) + 20, 8))


def shown(grid):
    return [grid.model.index(place, 0).data() for place in range(grid.model.rowCount())]


def test_typing_moves_on_as_in_a_spreadsheet_and_only_undo_reaches_the_window(grid, desk):
    edits.set_field(desk.document, "wait", "name", "Rest")
    desk.inspect("act")
    grid.go_to(0, 0)
    write("boar")
    press("Tab")
    write("0,5")
    press("Return")
    assert (grid.source.rows[0], grid.current()) == ({0: "boar", 1: 0.5}, (1, 1))
    press("Del", "Ctrl+Z")
    assert (grid.source.column(1), desk.steps) == ([0.5, None, None], 0)


def test_refused_text_stays_in_its_cell_with_the_cause(grid):
    grid.go_to(0, 1)
    write("2s")
    press("Return")
    settle()
    assert "Row 1, speed" in grid.message.text()
    assert (QApplication.focusWidget().text(), grid.current(), grid.source.steps) == ("2s", (0, 1), [])
    press("Escape")
    assert grid.message.isHidden()


def test_a_paste_adds_rows_in_one_step(grid):
    grid.go_to(2, 0)
    paste('"a\tb"\t30%\tTRUE\troar\tbite;spit\r\n5" nail\t2\r\n')
    assert grid.source.rows[2:] == [
        {0: "a\tb", 1: 0.3, 2: True, 3: "roar", 4: ["bite", "spit"]},
        {0: '5" nail', 1: 2},
    ]
    assert grid.source.steps == ["Paste"]


@pytest.mark.parametrize(("text", "cause"), [("x\t1\ny\tfast", "Row 2, speed"), ("a\t" * 6, "last column")])
def test_a_bad_paste_changes_nothing(grid, text, cause):
    paste(text)
    assert cause in grid.message.text()
    assert not grid.source.steps


def test_copying_everything_and_pasting_it_back_leaves_defaults_alone(grid):
    press("Ctrl+A", "Ctrl+C", "Ctrl+V")
    assert QGuiApplication.clipboard().text().startswith("orc 10\t3\tfalse\tbite\t\r\n")
    assert not grid.source.steps


def test_sorting_and_filtering_leave_the_table_and_edits_reach_only_what_is_shown(grid):
    sort(grid, 0)
    assert shown(grid) == ["bat", "orc 2", "orc 10"]
    fill(grid.filter, "ORC")
    grid.go_to(1, 1)
    press("Shift+Down", "Ctrl+D")
    assert grid.source.column(1) == [20, 20, None]
    paste("7\n")
    assert (grid.source.column(1), grid.source.column(0)) == ([7, 7, None], ["orc 10", "orc 2", "bat"])
    click(grid.add_button)
    assert (shown(grid), grid.current()) == (["orc 2", "orc 10", ""], (3, 0))
    grid.go_to(2, 0)
    click(grid.remove_button)
    assert shown(grid) == ["orc 2", "orc 10", ""]
    assert grid.source.column(0) == ["orc 10", "orc 2", None]


def test_boxes_and_drop_downs_work_by_mouse(grid):
    def at(column):
        return grid.view.visualRect(grid.model.index(0, column))

    click(grid.view.viewport(), at(2).center())
    for column, picks in ((3, [1]), (4, [2, 0, 1, 0])):
        click(grid.view.viewport(), QPoint(at(column).right() - 6, at(column).center().y()))
        menu = QApplication.activePopupWidget()
        for pick in picks:
            click(menu, menu.actionGeometry(menu.actions()[pick]).center())
    menu.close()
    assert grid.source.rows[0] == {0: "orc 10", 1: 3, 2: True, 3: "roar", 4: ["spit", "roar"]}


def test_a_fault_is_plain_text(grid):
    assert "&lt;b&gt;too fast" in grid.model.index(1, 1).data(Qt.ItemDataRole.ToolTipRole)


def test_a_read_only_table_takes_no_edit(grid):
    grid.source.read_only = True
    press("X", "Return", "Del", "Ctrl+D")
    paste("x")
    assert (grid.source.steps, grid.message.text()) == ([], "This table is read-only.")


def test_only_the_rows_in_view_are_read(grid):
    grid.source.rows *= 20_000
    grid.refresh()
    grid.go_to(50_000, 1)
    grid.grab()
    assert 50_000 in grid.source.asked
    assert len(grid.source.asked) < 150


def test_a_formula_leaves_as_text():
    assert to_clipboard([["=1+1", "-2", "-A1"]]) == "'=1+1\t-2\t'-A1\r\n"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.text("a\t\n\r\"'=- 1"), min_size=1, max_size=3), min_size=1, max_size=3))
def test_what_is_copied_pastes_the_same(rows):
    assert from_clipboard(to_clipboard(rows)) == rows


@pytest.mark.parametrize(
    ("kind", "items"), [("string", []), ("string", ["a;b", "c"]), ("string", ["a,b"]), ("any", ["1", 1])]
)
def test_a_list_reads_back_as_it_was(kind, items):
    spec = ArgSpec(kind, many=True)
    assert read_cell(cell_text(items, spec), spec) == items


@pytest.mark.parametrize(("start", "stop", "come"), [(0, 0, 1), (0, 1, 0), (0, 1, 2), (3, 3, 1), (0, 0, -1)])
def test_typing_goes_on_in_its_row_when_others_come_or_go(grid, start, stop, come):
    rows = grid.source.rows
    mine = rows[1]
    grid.go_to(1, 1)
    write("4")
    if come < 0:
        rows.reverse()
        rows.append(rows.pop(0))
    rows[start:stop] = [{0: "new"} for _ in range(come)]
    grid.refresh()
    settle()
    write("2")
    press("Return")
    assert (mine, grid.source.steps) == ({0: "orc 2", 1: 42}, ["Edit cell"])


def test_what_was_typed_in_a_row_that_is_gone_is_shown_and_reaches_no_other(grid):
    grid.go_to(1, 1)
    write("42")
    del grid.source.rows[1]
    grid.refresh()
    settle()
    assert "“42”" in grid.message.text()
    assert not grid.source.steps


@pytest.mark.parametrize(
    ("text", "spec", "value"),
    [
        ("30%", ArgSpec("number", 100), 0.3),
        ("1,200", ArgSpec("integer"), 1200),
        ("a,b;c", ArgSpec("string", many=True), ["a", "b", "c"]),
        ("12", ArgSpec("any", "text"), "12"),
        ("007", ArgSpec("any"), "007"),
    ],
)
def test_the_grid_reads_a_cell_as_the_export_does(text, spec, value):
    assert read_cell(text, spec) == rosters.read_cell(text, spec, Table()) == value


def test_a_boolean_cell_with_other_text_shows_it(grid):
    grid.source.rows[0][2] = "maybe"
    grid.refresh()
    assert grid.model.index(0, 2).data() == "maybe"
