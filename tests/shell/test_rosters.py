"""A roster's tab, from the keys to the file."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.shell.window import make_window, press
from treewright.files import Library
from treewright.home import user_folder
from treewright.model import ArgSpec
from treewright.rosters import load_roster
from treewright_editor.document import recovery
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.rosters.dialog import RosterDialog
from treewright_editor.rosters.feature import Rosters
from treewright_editor.shell.files.questions import tied_note

CSV = '怪物表\r\nid;"note";tree;speed;like\r\n2;"狼";orc;1,5;\r\n1;b;orc;;2\r\n3;c;orc;;\r\n'
TREE = {
    "format": "treewright/1",
    "params": {
        "speed": {"type": "number", "default": 4},
        "mood": {"type": "choice", "choices": ["calm", "wild"], "default": "calm"},
    },
    "root": {"id": "a", "type": "action", "update": "print('speed ' .. params.speed) return RUNNING"},
}
EMPTY_WORLD = """
from treewright.worlds import World

class Empty(World):
    def step(self): pass
    def draw(self, scene): pass
"""


def declare(folder, **more):
    (folder / "treewright.json").write_text(json.dumps({"format": "treewright-project/1", **more}))


@pytest.fixture
def table(tmp_path):
    (tmp_path / "orc.bt.json").write_text(json.dumps(TREE))
    declare(tmp_path, rosters={"monsters": {"file": "m.csv", "parent": "like", "encoding": "gbk"}})
    (tmp_path / "m.csv").write_bytes(CSV.encode("gbk"))
    return tmp_path / "m.csv"


def tab_of(shell):
    return shell.findChild(Rosters).front_tab()


def opened(window, table):
    window.open_path(table.parent)
    window.open_path(table)
    return tab_of(window)


def put(tab, row, column, text):
    tab.grid.go_to(row, column)
    QGuiApplication.clipboard().setText(text)
    tab.grid.view.paste()


def test_edits_in_a_sorted_view_change_only_their_cells(window, table):
    tab = opened(window, table)
    tab.grid.view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    put(tab, 2, 3, "2.5")
    assert window.windowTitle().startswith("• m.csv")
    assert window.tabs.bar.tabText(1) == "m.csv •"
    press("Ctrl+S")
    assert table.read_bytes() == CSV.replace("3;c;orc;;", "3;c;orc;2,5;").encode("gbk")
    press("Ctrl+Z")
    press("Ctrl+S")
    assert table.read_bytes() == CSV.encode("gbk")


def test_cells_show_where_their_values_come_from(window, table):
    tab = opened(window, table)
    cells = [tab.source.cell(row, 3) for row in range(3)]
    assert [(each.text, each.origin) for each in cells] == [
        ("1,5", "own"),
        ("1,5", "inherited"),
        ("4", "default"),
    ]
    assert list(tab.source.cell(0, 2).choices) == ["orc"]
    put(tab, 2, 3, "fast")
    assert "fast" in tab.source.cell(2, 3).fault


def test_an_offered_column_joins_the_file_when_it_is_filled(window, table):
    tab = opened(window, table)
    assert tab.source.columns()[5].title == "mood"
    put(tab, 0, 5, "wild")
    put(tab, 2, 1, "=1+1")
    press("Ctrl+S")
    assert load_roster(window.workspace.library, "monsters").rows[1].params["mood"] == "wild"
    assert tab.source.cell(2, 1).text == "=1+1"
    assert b";=" not in table.read_bytes()


def test_rows_are_added_and_removed(window, table):
    tab = opened(window, table)
    tab.grid.view.add_row()
    tab.grid.go_to(2)
    tab.grid.view.remove_rows()
    assert {each.id: each.tree for each in tab.source.roster.rows.values()} == dict.fromkeys(
        [2, 1, 4], "orc.bt.json"
    )


def test_closing_discards_and_undo_brings_the_edit_back(window, table):
    put(opened(window, table), 0, 3, "9")
    window.dialogs.answers = ["discard"]
    press("Ctrl+W")
    assert window.document.title == "orc"
    assert load_roster(window.workspace.library, "monsters").rows[2].params["speed"] == 1.5
    window.commands.run("edit.undo")
    assert tab_of(window).source.cell(0, 3).text == "9"


def test_the_tab_is_remembered_and_a_problem_leads_to_its_cell(window, table):
    opened(window, table)
    window.opening.close_project()
    window.open_path(table.parent)
    assert window.workspace.front.title == "m.csv"
    window.reveal("orc.bt.json")
    window.reveal("m.csv", field="D5")
    assert tab_of(window).grid.current() == (2, 3)


def test_a_recovered_edit_is_saved_in_the_files_encoding(window, table, qtbot):
    put(opened(window, table), 2, 1, "熊")
    recovery.Recovery(window.workspace).plan()()
    drafts = [
        draft for file in user_folder().rglob("recovery/*/*.json") for draft in recovery.read_drafts(file)
    ]
    workspace = make_window(qtbot, features=[]).workspace
    recovery.restore(workspace, drafts)
    workspace.save_all()
    assert table.read_bytes() == CSV.replace(";c;", ";熊;").encode("gbk")


def test_a_csv_that_another_program_saves_is_reloaded(window, table):
    tab = opened(window, table)
    table.write_bytes(CSV.replace("1,5", "7").encode("gbk"))
    window.watching.look()
    assert tab.source.cell(0, 3).text == "7"


def test_a_workbook_is_added_watched_and_never_written(window, table, monkeypatch, qtbot):
    from openpyxl import Workbook

    def save(speed):
        book = Workbook()
        book.active.append(["Read me"])
        sheet = book.create_sheet("怪物")
        for row in (["All monsters"], ["编号", "AI", "speed"], [1003, "orc", speed]):
            sheet.append(row)
        book.save(path)

    path = table.with_name("book.xlsx")
    save(2)
    window.open_path(table.parent)
    monkeypatch.setattr(RosterDialog, "exec", lambda dialog: dialog.confirm.isEnabled())
    window.take_files([path])
    spec, tab = window.workspace.project.rosters["book"], tab_of(window)
    assert (spec.sheet, spec.id, spec.tree) == ("怪物", "编号", "AI")
    save(6)
    saved = path.read_bytes()
    qtbot.waitUntil(lambda: tab.source.cell(0, 2).text == "6")
    put(tab, 0, 2, "9")
    window.saving.save_all()
    assert (path.read_bytes(), tab.source.cell(0, 2).text) == (saved, "6")


def test_a_missing_csv_says_so_until_it_comes(window, table, qtbot):
    table.unlink()
    assert "m.csv" in opened(window, table).banner.label.text()
    table.write_bytes(CSV.encode("gbk"))
    qtbot.waitUntil(lambda: not tab_of(window).source.read_only)


def test_a_new_roster_has_the_trees_parameters(window, table):
    window.open_path(table.parent)
    window.dialogs.answers = ["data/orcs"]
    window.commands.run("roster.new")
    assert [each.title for each in tab_of(window).source.columns()] == ["id", "name", "tree", "speed", "mood"]
    assert load_roster(window.workspace.library, "orcs").rows[1].tree == "orc.bt.json"


@pytest.mark.parametrize("world", ["", "world.py:Empty"])
def test_a_row_plays_in_a_dry_run_and_follows_unsaved_edits(window, table, qtbot, world):
    spec = {"file": "m.csv", "encoding": "gbk"}
    declare(table.parent, rosters={"monsters": spec}, **({"world": world} if world else {}))
    table.with_name("world.py").write_text(EMPTY_WORLD)
    window.dialogs.answers = ["trust"]
    tab, session, heard = opened(window, table), window.findChild(Runner).session, []
    session.heard.connect(lambda message: heard.append(str(message)))
    QTest.mouseClick(tab.grid.view.verticalHeader().viewport(), Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    qtbot.waitUntil(lambda: any("speed 1.5" in each for each in heard), timeout=30_000)
    assert session.mode is Mode.DRY
    put(tab, 0, 3, "8")
    qtbot.waitUntil(lambda: any("speed 8" in each for each in heard), timeout=30_000)
    assert tab_of(window) is tab


def fill_an_unsaved_parameter(window, table):
    tab = opened(window, table)
    tree = window.workspace.open(table.with_name("orc.bt.json"))
    edited = {**TREE, "params": {**TREE["params"], "leash": {"type": "number", "default": 1}}}
    with window.workspace.history.step(tree, "Add a parameter"):
        for operation in tree.replacing(replace(tree.stored, data=json.dumps(edited).encode())):
            window.workspace.history.apply(tree, operation)
    window.open_path(table)
    tab.refresh()
    put(tab, 0, [each.title for each in tab.source.columns()].index("leash"), "7")
    return tab, tree


@pytest.mark.parametrize("named", ["orc", "elite"])
def test_saving_a_roster_saves_its_trees_and_their_bases(window, table, named):
    table.with_name("elite.bt.json").write_text('{"format": "treewright/1", "base": "orc.bt.json"}')
    table.write_bytes(CSV.replace("orc", named).encode("gbk"))
    fill_an_unsaved_parameter(window, table)
    window.saving.save()
    assert load_roster(Library.for_path(table.parent), "monsters").rows[2].params["leash"] == 7


def test_discarding_a_parameter_takes_its_unsaved_column_and_says_so(window, table):
    tab, tree = fill_an_unsaved_parameter(window, table)
    assert "m.csv" in tied_note(window.workspace, [tree])
    window.workspace.close(tree)
    assert "leash" not in tab.file.text()
    window.commands.run("edit.undo")
    assert load_roster(window.workspace.library, "monsters").rows[2].params["leash"] == 7


def choose_parameter(name):
    menu = QApplication.activePopupWidget()
    next(each for each in menu.actions()[0].menu().actions() if each.text() == name).trigger()
    menu.close()


def test_a_column_is_tied_to_a_parameter_by_mouse(window, table):
    table.write_bytes("id,tree,心情,like\n1,orc,wild,\n".encode("gbk"))
    tab, spec = opened(window, table), window.workspace.project.rosters["monsters"]
    assert [each.title for each in tab.source.columns() if each.is_aside] == ["心情"]
    headings = tab.grid.view.horizontalHeader()
    headings.customContextMenuRequested.emit(QPoint(headings.sectionViewportPosition(2) + 9, 5))
    choose_parameter("mood")
    assert tab.source.roster.rows[1].params == {"mood": "wild"}
    assert (tab.source.columns()[2].title, tab.source.columns()[2].is_aside) == ("心情 → mood", False)

    dialog = RosterDialog(window, window.workspace.library, "other", spec, ())
    dialog.sheet.horizontalHeader().sectionClicked.emit(2)
    choose_parameter("mood")
    assert dialog.spec.columns == {"心情": "mood"}


def test_a_new_roster_offers_the_worlds_columns_and_borrows_no_name(window, table):
    window.open_path(table.parent)
    window.world_check.declared = {"kinds_in": ArgSpec("column", default="kind", choices=("rat", "wolf"))}
    window.dialogs.answers = ["orcs"]
    window.commands.run("roster.new")
    source = tab_of(window).source
    assert (source.columns()[3].title, list(source.cell(0, 3).choices)) == ("kind", ["rat", "wolf"])
    assert source.text(0, 1) == ""


def test_a_column_widens_for_what_is_put_in_it(window, table):
    tab, text = opened(window, table), "archer_elite_captain"
    put(tab, 0, 2, "orc\n" * 40 + text)
    assert tab.grid.view.columnWidth(2) > tab.grid.view.fontMetrics().horizontalAdvance(text)
