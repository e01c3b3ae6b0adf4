import json
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

import treewright
from tests.shell.window import last_message, make_window, press
from treewright.files.starter import Start
from treewright_editor.document import edits
from treewright_editor.shell.picker import Picker

PART = "parts/逃跑.bt.json"


def tab_titles(shell):
    return [shell.tabs.bar.tabText(index) for index in range(shell.tabs.bar.count())]


def click_tree(shell, path):
    view = shell.browser.list
    at = view.visualItemRect(shell.browser.items[path]).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_the_welcome_page_opens_a_copy_of_a_sample_and_never_overwrites_it(bare_window, qtbot):
    def click_arena():
        qtbot.wait(1)
        qtbot.waitUntil(lambda: bare_window.findChild(QPushButton, "sample.arena") is not None)
        QTest.mouseClick(bare_window.findChild(QPushButton, "sample.arena"), Qt.MouseButton.LeftButton)
        return bare_window.workspace.folder

    first = click_arena()
    assert bare_window.workspace.project.world == "arena" and len(bare_window.document) > 3
    bare_window.commands.run("file.close_project")
    bare_window.dialogs.answers.append("fresh")
    assert click_arena() == first.with_name("arena-2")


def test_the_browser_opens_tabs_and_marks_unsaved_trees(shell, project):
    click_tree(shell, project / PART)
    edits.set_field(shell.document, "d", "name", "x")
    assert tab_titles(shell) == ["boss", "逃跑 •"]
    assert shell.browser.items[project / PART].text(0) == "逃跑 •"
    press("Ctrl+Tab")
    assert shell.document.title == "boss"
    QTest.keyClicks(shell.browser.filter, "BO")
    assert [path.name for path, item in shell.browser.items.items() if not item.isHidden()] == [
        "boss.bt.json"
    ]


def test_the_browser_sees_a_tree_that_another_program_adds(shell, project, qtbot):
    added = project / "parts" / "new.bt.json"
    added.write_bytes((project / PART).read_bytes())
    qtbot.waitUntil(lambda: added in shell.browser.items, timeout=20_000)


def test_a_new_tree_is_asked_for_its_name_until_that_is_usable(shell, project):
    shell.dialogs.answers += ["boss", "../outside", "a:b", "nul", "怪物/狼"]
    press("Ctrl+N")
    assert "already exists" in shell.dialogs.shown[1][1] and "cannot" in shell.dialogs.shown[2][1]
    assert shell.document.path == project / "怪物" / "狼.bt.json" and shell.document.path.is_file()


def test_the_browser_renames_duplicates_and_deletes(shell, project, monkeypatch):
    shell.browser.list.setCurrentItem(shell.browser.items[project / "boss.bt.json"])
    shell.dialogs.answers += ["king", "queen"]
    press("F2", shell.browser.list)
    shell.browser.duplicate(project / "king.bt.json")
    assert tab_titles(shell) == ["king •", "queen"]
    press("Ctrl+Alt+S")
    assert tab_titles(shell) == ["king", "queen"] and not (project / "boss.bt.json").exists()

    # A patch on QFile's method does not take, and the file would go to the real trash.
    no_trash = SimpleNamespace(moveToTrash=lambda: False)
    monkeypatch.setattr("treewright_editor.shell.files.browser.QFile", lambda _path: no_trash)
    shell.dialogs.answers += ["delete", None, "delete", "delete"]
    shell.browser.delete(project / PART)
    assert "king.bt.json, queen.bt.json" in shell.dialogs.shown[-2][1] and (project / PART).exists()
    shell.browser.delete(project / "queen.bt.json")
    assert tab_titles(shell) == ["king"] and not (project / "queen.bt.json").exists()


def test_the_copies_in_a_duplicated_folder_use_one_another(shell, project):
    uses = ["./逃跑.bt.json", PART, "boss.bt.json"]
    children = [{"id": f"use{place}", "type": "subtree", "tree": tree} for place, tree in enumerate(uses)]
    tree = {"format": "treewright/1", "root": {"id": "top", "type": "sequence", "children": children}}
    (project / "parts/main.bt.json").write_text(json.dumps(tree), encoding="utf-8")
    edits.set_field(shell.open_path(project / "parts/main.bt.json"), "top", "name", "Unsaved")
    shell.dialogs.answers += ["parts", "mine"]
    menu = shell.browser.menu_for(project / "parts")
    next(action for action in menu.actions() if action.text() == "Duplicate…").trigger()

    assert "parts already exists" in last_message(shell)
    assert shell.document.path == project / "mine/main.bt.json" and not shell.document.modified
    assert tab_titles(shell) == ["boss", "parts/main •", "mine/main"]
    root = shell.document.tree.root
    assert root.name == "Unsaved"
    assert [child.tree for child in root.children] == ["./逃跑.bt.json", "mine/逃跑.bt.json", "boss.bt.json"]
    assert (project / "mine/逃跑.bt.json").read_bytes() == (project / PART).read_bytes()


def test_a_subtree_opens_with_a_trail_back(shell):
    shell.document.select(["flee"])
    shell.commands.run("tree.open_subtree")
    assert shell.document.title == "逃跑"
    QTest.mouseClick(shell.tabs.crumbs.findChildren(QToolButton)[-1], Qt.MouseButton.LeftButton)
    assert (shell.document.title, shell.document.selection) == ("boss", ("flee",))


def test_going_to_a_tree_by_name(shell, qtbot):
    press("Ctrl+P")
    field = shell.findChild(Picker).field
    QTest.keyClicks(field, "parts")
    press("Return", field)
    qtbot.waitUntil(lambda: shell.document.title == "逃跑")


def test_a_tree_of_another_project_gets_a_window_of_its_own(shell, tmp_path):
    lone = tmp_path / "lone.bt.json"
    lone.write_text('{"format": "treewright/1", "root": {"type": "selector"}}', encoding="utf-8")
    shell.take_files([lone])
    assert [tab_titles(each) for each in shell.windows] == [["boss"], ["lone"]]


def test_a_folder_that_is_no_project_can_become_one(bare_window, tmp_path):
    bare_window.dialogs.answers += [tmp_path, "create", Start()]
    press("Ctrl+Shift+O")
    assert bare_window.workspace.folder == tmp_path and bare_window.document.title == "guard"


def test_a_refused_new_project_leaves_the_open_one_as_it_was(shell, project):
    shell.dialogs.answers.append(project)
    press("Ctrl+Shift+N")
    assert "already" in last_message(shell) and tab_titles(shell) == ["boss"]


@pytest.mark.parametrize("format", ["lua", "json"])
def test_an_export_holds_the_unsaved_edits_and_runs(shell, tmp_path, format):
    edits.set_field(shell.document, "a", "update", "bb.said = '你好'")
    shell.dialogs.answers.append(tmp_path / "导出")
    shell.commands.run(f"file.export_{format}")
    agent = treewright.load(tmp_path / f"导出.{format}").new(object())
    assert (agent.tick(0.1), agent.bb["said"]) == ("success", "你好")


def test_saving_exports_to_the_folder_that_the_project_keeps(shell, project):
    with shell.workspace.edit_project("Export") as edited:
        edited.export_on_save = "out"
    press("Ctrl+S")
    shell.exporting.wait()
    assert json.loads((project / "treewright.json").read_text(encoding="utf-8"))["export_on_save"] == "out"
    good = (project / "out" / "boss.lua").read_bytes()
    edits.set_field(shell.document, "a", "update", "if")
    press("Ctrl+S")
    shell.exporting.wait()
    assert "Saved, but not exported" in shell.toast.text()
    assert (project / "out" / "boss.lua").read_bytes() == good
    press("Ctrl+Z")
    press("Ctrl+S")
    shell.exporting.wait()
    assert shell.toast.isHidden()


@pytest.mark.parametrize("by_its_button", [False, True])
def test_a_column_of_panels_trades_its_room_with_the_canvas(shell, project, qapp, by_its_button):
    beside, right = (shell.add_dock(area, area, QWidget(), area) for area in ("beside", "right"))
    shell.resize(1600, 900)
    shell.open_path(project / "boss.bt.json")

    def widths():
        qapp.processEvents()
        return shell.centralWidget().width(), right.width()

    canvas, kept = widths()
    freed = beside.width()
    beside.close() if by_its_button else shell.commands.run("dock.beside")
    assert widths()[0] >= canvas + freed and right.width() == kept
    shell.commands.run("dock.beside")
    assert widths() == (canvas, kept)


def test_a_panel_that_opens_a_column_for_the_first_time_is_wide_enough(shell, project, qapp):
    beside = shell.add_dock("beside", "Beside", QWidget(), "beside")
    shell.add_dock("right", "Right", QWidget(), "right")
    late = shell.add_dock("late", "Late", QWidget(), "beside", visible=False)
    qapp.processEvents()
    width = beside.width()
    beside.close()
    qapp.processEvents()
    shell.show_dock("late")
    qapp.processEvents()
    assert late.width() == width


def test_panels_that_were_put_away_stay_so_in_another_tab(shell, project):
    shell.docks.put_away()
    shell.open_path(project / PART)
    assert shell.dock("project").isHidden()
    shell.docks.bring_back()
    assert shell.dock("project").isVisible()


def test_tabs_docks_and_recent_projects_are_remembered(shell, project, qtbot):
    shell.open_path(project / PART)
    shell.open_path(project / "boss.bt.json")
    shell.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, shell.dock("project"))
    shell.close()
    again = make_window(qtbot, [])
    qtbot.waitUntil(lambda: again.findChild(QPushButton, "recent") is not None)
    QTest.mouseClick(again.findChild(QPushButton, "recent"), Qt.MouseButton.LeftButton)
    assert (tab_titles(again), again.document.title) == (["boss", "逃跑"], "boss")
    assert again.dock("project").isVisible()
    assert again.dockWidgetArea(again.dock("project")) == Qt.DockWidgetArea.RightDockWidgetArea
    again.commands.run("view.reset_panels")
    assert again.dockWidgetArea(again.dock("project")) == Qt.DockWidgetArea.LeftDockWidgetArea


def test_revealing_a_problem_in_a_transition_selects_that_transition(shell):
    document = shell.document
    edits.change_type(document, "q", "state_machine")
    edits.add_transition(document, "q", "b", "c", when="true")
    edits.add_transition(document, "q", "c", "b", when="1 +")
    (problem,) = [each for each in shell.workspace.check_now(document) if each.is_error]
    shell.reveal(problem.file, problem.node_id, problem.field)
    assert document.selected_transition == ("q", 1)
