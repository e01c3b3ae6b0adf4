"""The window is laid out for what the user is doing, and keeps what the user has made of it."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget, QTabBar, QToolButton

from tests.canvas.hands import Hands
from tests.debugging.desk import LEFT, Desk
from tests.shell.gestures import click, settle
from tests.shell.window import make_window, press
from treewright.files.starter import create_project
from treewright.model import Tree
from treewright_editor.canvas.paint.renderer import FULL_DETAIL, TITLES
from treewright_editor.debugger.timeline_panel import TimelinePanel
from treewright_editor.document import edits
from treewright_editor.scripting.condition_row import RowInput

# What a maximised window has of a 1366 by 768 screen, and whole screens.
LAPTOP = (1366, 697)
SIZES = [LAPTOP, (1366, 768), (1600, 900), (1920, 1080)]


@pytest.fixture
def open_sample(qtbot, private_home, tmp_path):
    def open_(size=LAPTOP, sample="arena", tree="boss"):
        if not (tmp_path / sample).exists():
            create_project(tmp_path / sample, sample)
        desk = Desk(qtbot, make_window(qtbot))
        desk.shell.resize(*size)
        desk.open(tmp_path / sample / f"{tree}.bt.json")
        settle()
        return desk

    return open_


def play(desk):
    desk.start().step()
    settle()


def stop(desk):
    desk.command("run.stop")
    settle()


def fronts(shell):
    """By name, where each panel that can be seen is."""
    settle()
    return {
        dock.objectName(): dock.geometry() for dock in shell.findChildren(QDockWidget) if dock.is_in_front
    }


def assert_each_name_shows_once(shell):
    settle()
    docks = [dock for dock in shell.findChildren(QDockWidget) if not dock.isHidden()]
    bars = shell.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    bars = [bar for bar in bars if bar.isVisible() and bar.geometry().intersects(shell.rect())]
    names = [bar.tabText(tab) for bar in bars for tab in range(bar.count())]
    names += [dock.windowTitle() for dock in docks if dock.title.sizeHint().height()]
    assert sorted(names) == sorted(dock.windowTitle() for dock in docks)
    places = [each.geometry() for each in (*bars, *docks) if each in bars or each.is_in_front]
    assert not any(one.intersects(other) for at, one in enumerate(places) for other in places[:at])


def assert_readable(view, captions):
    assert view.zoom >= (FULL_DETAIL if captions else TITLES)
    cards = [card for card in view.sheet.cards.values() if card.parent or not card.is_machine]
    assert all(view.seen.contains(view.sheet.rect_of(card)) for card in cards)


def drag_line(shell, dock, by):
    """The line at the dock's left."""
    start = shell.dock(dock).geometry().topLeft() + QPoint(-1, 60)
    window = shell.windowHandle()
    QTest.mouseMove(window, start)
    QTest.mousePress(window, LEFT, pos=start)
    QTest.mouseMove(window, start + QPoint(by, 0))
    settle()
    QTest.mouseRelease(window, LEFT, pos=start + QPoint(by, 0))
    settle()


@pytest.mark.parametrize(("sample", "tree"), [("arena", "boss"), ("soccer", "teams/classic/player")])
def test_playing_gives_the_picture_a_quarter_and_stopping_gives_the_canvas_its_room(
    open_sample, sample, tree
):
    desk = open_sample(LAPTOP, sample, tree)
    shell, view = desk.shell, desk.shell.view
    for width, height in SIZES:
        shell.resize(width, height)
        editing = fronts(shell)
        assert set(editing) == {"palette", "project", "inspector", "blackboard"}
        assert view.width() * view.height() > width * height / 2
        assert_readable(view, captions=height >= 768)
        play(desk)
        picture = desk.preview.picture
        assert shell.size().toTuple() == (width, height)
        assert picture.width() * picture.height() >= width * height / 4
        assert set(fronts(shell)) == {"preview", "inspector", "timeline", "agents"}
        assert_readable(view, captions=width >= 1600)
        assert_each_name_shows_once(shell)
        stop(desk)
        assert fronts(shell) == editing
        assert_each_name_shows_once(shell)


def test_a_view_that_the_user_chose_is_kept_until_fit(open_sample):
    desk = open_sample()
    view = desk.shell.view
    edits.set_field(desk.document, desk.document.tree.root.id, "name", "Edited")
    play(desk)
    assert view.seen.contains(view.sheet.bounds)
    stop(desk)
    view.set_zoom(1, QPointF(600, 100))
    chosen = view.seen
    play(desk)
    assert view.zoom == 1 and view.seen.center().x() == pytest.approx(chosen.center().x(), abs=1)
    stop(desk)
    assert view.seen == chosen
    desk.command("canvas.fit")
    play(desk)
    assert view.seen.contains(view.sheet.bounds)


def test_problems_come_and_go_without_moving_the_cards(open_sample):
    desk = open_sample()
    shell, root = desk.shell, desk.document.tree.root.id
    edits.set_field(desk.document, root, "precondition", "(")
    place = shell.view.rect_of(root)
    desk.until(shell.dock("problems").isVisible)
    assert shell.view.rect_of(root) == place and shell.dock("problems").height() >= 140
    desk.command("edit.undo")
    desk.until(shell.dock("problems").isHidden)


def test_a_panel_comes_back_behind_the_front_tab_and_not_if_it_was_closed(open_sample):
    shell = open_sample().shell
    shell.show_dock("search")
    shell.docks.set_empty(["problems"], False)
    assert "search" in fronts(shell) and not shell.dock("problems").isHidden()
    assert_each_name_shows_once(shell)
    shell.show_dock("problems")
    shell.repaint()
    settle()
    buttons = [each for each in shell.findChildren(QToolButton, "closeDock") if each.isVisible()]
    click(next(each for each in buttons if each.parent().tabText(0) == "Problems"))
    for is_empty in (True, False):
        shell.docks.set_empty(["problems"], is_empty)
    assert "search" in fronts(shell) and shell.dock("problems").isHidden()


def test_a_roster_gets_the_room_of_the_panels_that_are_about_a_tree(open_sample):
    desk = open_sample()
    shell, roster = desk.shell, desk.shell.workspace.folder / "monsters/monsters.csv"
    shell.show_dock("params")
    before = fronts(shell)
    shell.open_path(roster)
    assert set(fronts(shell)) == {"project"}
    play(desk)
    assert set(fronts(shell)) == {"preview", "timeline"} and shell.tabs.width() > 750
    stop(desk)
    shell.reveal(desk.document)
    assert fronts(shell) == before


def test_each_activity_keeps_the_users_arrangement_until_it_is_reset(open_sample):
    desk = open_sample()
    usual = fronts(desk.shell)
    drag_line(desk.shell, "inspector", -90)
    desk.command("dock.palette")
    editing = fronts(desk.shell)
    assert editing["inspector"].width() == usual["inspector"].width() + 90 and "palette" not in editing
    play(desk)
    drag_line(desk.shell, "preview", 50)
    playing = fronts(desk.shell)
    stop(desk)
    assert fronts(desk.shell) == editing
    desk.shell.close()
    desk = open_sample()
    assert fronts(desk.shell) == editing
    play(desk)
    assert fronts(desk.shell) == playing
    assert_each_name_shows_once(desk.shell)
    stop(desk)
    desk.command("view.reset_panels")
    assert fronts(desk.shell) == usual
    desk.shell.close()
    assert fronts(open_sample().shell) == usual


def test_an_arrangement_that_the_release_stored_is_the_one_for_editing(open_sample):
    shell = open_sample().shell
    shell.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, shell.dock("project"))
    shell.dock("palette").hide()
    stored = shell.saveState()
    shell.close()
    shell.settings.clear()
    shell.settings.setValue("docks", stored)
    shell = open_sample().shell
    assert shell.dockWidgetArea(shell.dock("project")) == Qt.DockWidgetArea.RightDockWidgetArea
    assert shell.dock("palette").isHidden()


def test_the_panel_in_use_and_open_results_outlast_play(open_sample):
    desk = open_sample((1600, 900))
    for name in ("types", "search"):
        desk.shell.show_dock(name)
    desk.shell.dock("search").widget().setFocus()
    typing_in = desk.shell.focusWidget()
    play(desk)
    assert {"types", "search"} <= set(fronts(desk.shell)) and desk.shell.focusWidget() is typing_in


def test_the_picture_fills_the_window_until_escape_or_stop(open_sample):
    desk = open_sample()
    shell, editing = desk.shell, fronts(desk.shell)
    play(desk)
    playing, picture = fronts(shell), desk.preview.picture
    press("F11")
    assert set(fronts(shell)) == {"preview"} and picture.width() == shell.width() and picture.hasFocus()
    picture.agent_clicked.emit(
        next(each.id for each in desk.session.history.agents.values() if each.name == "Guard")
    )
    assert set(fronts(shell)) == {"preview"}
    press("Escape")
    assert fronts(shell) == playing and shell.document.title == "guard"
    press("F11")
    stop(desk)
    assert fronts(shell) == editing and shell.view.isVisible() and shell.view.isEnabled()


def test_the_picture_goes_to_its_own_window_and_is_there_at_the_next_play(open_sample):
    desk = open_sample()
    shell, dock, width = desk.shell, desk.shell.dock("preview"), desk.shell.view.width()
    play(desk)
    playing = fronts(shell)
    desk.command("preview.apart")
    place = fronts(shell)["preview"]
    assert dock.isFloating() and shell.view.width() == width
    desk.command("preview.fill")
    assert fronts(shell)["preview"].size() == dock.screen().availableSize()
    stop(desk)
    assert dock.isHidden()
    play(desk)
    assert dock.isFloating() and fronts(shell)["preview"].size() == place.size()
    desk.command("preview.apart")
    assert fronts(shell) == playing


def test_the_tab_arrows_cover_no_close_button(open_sample):
    shell = open_sample().shell
    for path in shell.workspace.tree_paths():
        shell.open_path(path)
    bar = shell.tabs.bar
    arrows = [bar.findChild(QToolButton, f"Scroll{side}Button") for side in ("Left", "Right")]
    for index in range(bar.count()):
        bar.setCurrentIndex(index)
        settle()
        bar.repaint()
        closes = [bar.tabButton(tab, QTabBar.ButtonPosition.RightSide) for tab in range(bar.count())]
        assert closes[index].isVisible() and all(arrow.isVisible() for arrow in arrows)
        shown = [close.geometry() for close in closes if close.isVisible()]
        assert not any(arrow.geometry().intersects(close) for arrow in arrows for close in shown)


def test_the_timelines_frame_is_never_cut_off(open_sample, qtbot):
    desk = open_sample()
    play(desk)
    desk.step(30)
    label = desk.shell.findChild(TimelinePanel).position
    qtbot.waitUntil(lambda: label.text().endswith("frame 31"))
    assert label.fontMetrics().horizontalAdvance(label.text()) <= label.width()
    desk.shell.resize(1920, 1080)
    qtbot.waitUntil(lambda: label.text().startswith("Boss"))


def test_a_double_click_opens_one_file_though_the_panels_move_under_it(open_sample):
    shell = open_sample().shell
    browser, table = shell.browser, shell.workspace.folder / "monsters" / "monsters.csv"
    row = browser.list.visualItemRect(browser.items[table]).center()
    QTest.mouseDClick(shell.windowHandle(), LEFT, pos=browser.list.viewport().mapTo(shell, row), delay=20)
    settle()
    assert browser.list.currentItem() is browser.items[table]
    assert shell.workspace.front.path == table


@pytest.mark.parametrize("closes_on_the_roster", [False, True])
def test_a_look_at_a_roster_leaves_the_users_heights_alone(open_sample, qtbot, closes_on_the_roster):
    desk = open_sample()
    shell, folder = desk.shell, desk.shell.workspace.folder
    roster, tree = folder / "monsters/monsters.csv", desk.document.path
    drag_line(shell, "inspector", -60)
    left = fronts(shell)
    shell.open_path(roster)
    settle()
    if not closes_on_the_roster:
        shell.open_path(tree)
        assert fronts(shell) == left
    shell.close()
    shell = make_window(qtbot)
    shell.resize(*LAPTOP)
    settle()
    shell.open_path(folder)
    settle()
    shell.open_path(tree)
    assert fronts(shell) == left


def test_lists_of_results_are_not_open_at_the_next_start_unless_they_were_moved(open_sample):
    shell = open_sample().shell
    drag_line(shell, "inspector", -60)
    shell.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, shell.dock("search"))
    for name in ("search", "exports"):
        shell.show_dock(name)
    shell.close()
    shell = open_sample().shell
    assert shell.dock("exports").isHidden() and "search" in fronts(shell)


def test_a_long_value_in_a_condition_goes_below_its_field_and_is_whole(open_sample):
    desk = open_sample(tree="guard")
    node = desk.document.tree.root.id
    desk.shell.reveal(desk.document, node)
    for value, is_below in (("params.heal_hp_below", True), ("35", False)):
        edits.set_field(desk.document, node, "precondition", f"self.mana < {value}")
        settle()
        row = next(each for each in desk.shell.findChildren(RowInput) if each.isVisible())
        typed = row.operand.combo.lineEdit()
        assert typed.width() > typed.fontMetrics().horizontalAdvance(value)
        assert (row.operand.y() > row.subject.geometry().bottom()) == is_below
    desk.shell.dialogs.answers.append("flee_when_mana_is_below")
    click(row.operand.parameter_button)
    settle()
    assert typed.text() == "params.flee_when_mana_is_below"
    assert row.operand.y() > row.subject.geometry().bottom()


def test_a_tree_that_was_just_typed_is_whole_beside_the_picture(open_sample):
    desk = open_sample(tree="guard")
    desk.shell.workspace.show(desk.shell.workspace.load(Tree(), None))
    settle()
    hands = Hands(desk.shell)
    hands.click(QPoint(200, hands.view.height() - 90))
    for line in ("selector Healer", "use skill heal", "go to hurt_friend", "patrol"):
        hands.type(line)
        hands.keys("Return", "F2")
        hands.type("Named")
        hands.keys("Return", "Ctrl+I")
        hands.type("self.friend_hurt")
        hands.keys("Return")
    play(desk)
    assert_readable(hands.view, captions=False)
