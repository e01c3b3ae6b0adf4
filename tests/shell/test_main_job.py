"""A designer's job from end to end, in the whole editor, by mouse and keys. Only dialogs are scripted."""

import json
import re

import pytest
from lupa import lua54
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QPushButton

from tests.canvas.hands import Hands
from tests.document.building import shape
from tests.shell.gestures import click, fill, press, settle, write
from treewright_editor.panels.docked import Panels
from treewright_editor.preview.session import DebugSession

PATIENCE_MS = 60_000
GAME = """
local Ogre = load(...)()
local creature = { hp = 100, knows_enemy = true, target_distance = 1, skill_status = "running" }
function creature:move_to(place) self.went_to = place; return "success" end
function creature:use_skill(args) self.used = args.skill; return true end
function creature:can_use() return true end
function creature:stop_moving() end
function creature:say() end
local status = Ogre.new(creature):tick(0.1)
return status, creature.went_to, creature.used
"""


class Designer(Hands):
    def __init__(self, shell, qtbot):
        super().__init__(shell)
        self.qtbot = qtbot
        self.session = shell.findChild(DebugSession)

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def field(self, name):
        settle()
        return self.shell.findChild(Panels).inspector.node_page.form[name]

    def type_precondition(self, text):
        click(self.field("precondition").switch)
        write(text)

    def type_update(self, text):
        fill(self.field("update").editor, text)

    def click_tool(self, command):
        click(self.shell.toolbar.widgetForAction(self.shell.commands.action(command)))

    def choose_in_menu(self, title, *labels):
        bar = self.shell.menuBar()
        (opener,) = [each for each in bar.actions() if each.text() == title]
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(opener).center())
        for label in labels:
            menu = QApplication.activePopupWidget()
            (entry,) = [each for each in menu.actions() if each.text() == label]
            QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(entry).center())
            if submenu := QMenu.menuInAction(entry):
                self.until(submenu.isVisible)
        settle()

    def log(self):
        return "\n".join(note.get("text", "") for note in self.session.history.notes)


@pytest.fixture
def designer(window, qtbot):
    """At an empty tree called ogre, in a copy of the arena sample."""
    designer = Designer(window, qtbot)
    designer.until(lambda: window.findChild(QPushButton, "sample.arena"))
    click(window.findChild(QPushButton, "sample.arena"))
    window.dialogs.answers.append("ogre")
    press("Ctrl+N")
    assert (window.document.title, len(window.document)) == ("ogre", 0)
    return designer


def test_a_monster_drawn_from_an_empty_tree_reaches_the_player_and_uses_its_skill(designer, tmp_path):
    shell, document = designer.shell, designer.document
    width, height = designer.view.viewport().size().toTuple()
    root = designer.drag_from_palette("selector", QPointF(width / 2, 60))
    flee = designer.drag_from_palette("flee", root)
    designer.type_precondition("self.hp < 50")

    hunt = designer.drag_from_palette("sequence", QPointF(width * 0.8, height * 0.45))
    assert document.is_loose(hunt)
    designer.drag(designer.handle(root), hunt)
    designer.click(hunt)
    designer.type_precondition("self.knows_enemy")
    chase = designer.drag_from_palette("chase", hunt)
    designer.drag_from_palette("action", hunt)
    designer.type_update("self:say('Tiles to go: ' .. self.target_distance)")
    strike = designer.drag_from_palette("use_skill", hunt)
    patrol = designer.drag_from_palette("patrol", root)
    assert shape(document) == "selector(flee sequence(chase action use_skill) patrol)"

    lit, marks = [], designer.view.marks
    marks.changed.connect(
        lambda: lit.extend(node for node, status in marks.statuses.items() if status == "running")
    )
    designer.choose_in_menu("&Run", "Let this tree drive", "guard (now guard)")
    designer.click_tool("run.play")
    designer.until(lambda: lit)
    press("Ctrl+]", "Ctrl+]")
    designer.until(lambda: flee in lit or designer.session.notice)
    assert designer.session.notice is None and designer.session.info.tree == "ogre.bt.json"
    log = designer.log()
    assert log.index("Guard spots Player") < log.index("Guard uses slash on Player")
    assert float(re.search(r'Guard says "Tiles to go: ([\d.]+)', log)[1]) <= 1.5
    assert lit.index(root) <= lit.index(patrol) < lit.index(flee) and {chase, strike} & set(lit)
    designer.click_tool("run.play")

    shell.dialogs.answers += [tmp_path / "ogre.lua", tmp_path / "ogre.json"]
    designer.click_tool("file.export_lua")
    exported = (tmp_path / "ogre.lua").read_text(encoding="utf-8")
    assert lua54.LuaRuntime().execute(GAME, exported) == ("running", "target", "slash")
    designer.choose_in_menu("&File", "Export JSON…")
    assert json.loads((tmp_path / "ogre.json").read_bytes())["format"] == "treewright-export/1"
    press("Ctrl+S")
    assert shell.workspace.unsaved() == [] and b"self.hp < 50" in document.path.read_bytes()


def start_with_script(designer, script):
    root = designer.drag_from_palette("sequence", QPointF(200, 60))
    action = designer.drag_from_palette("action", root)
    designer.type_update(script)
    designer.click(root)
    designer.choose_in_menu("&Run", "Let this tree drive", "guard (now guard)")
    press("F5")
    return action


def test_a_syntax_error_shows_at_its_node_and_line_while_typing(designer):
    action = designer.drag_from_palette("action", QPointF(200, 60))
    designer.type_update("local hp = self.hp\nreturn hp +")

    def errors():
        return [
            (each.field, each.line) for each in designer.view.marks.problems.get(action, []) if each.is_error
        ]

    designer.until(lambda: errors() == [("update", 2)])
    write(" 1 > 0")
    designer.until(lambda: errors() == [])


def test_a_script_that_raises_pauses_the_preview_at_its_node(designer):
    action = start_with_script(designer, "return self.target.x > 0")
    designer.until(lambda: designer.session.notice and not designer.session.playing)
    assert "target" in designer.session.notice.text and designer.document.selection == (action,)
    designer.until(lambda: designer.view.marks.paused_at == action)


def test_an_endless_loop_ends_only_the_previews_process(designer):
    beats = []
    heartbeat = QTimer(interval=20)
    heartbeat.timeout.connect(lambda: beats.append(1))
    action = start_with_script(designer, "while true do end")
    heartbeat.start()
    designer.until(lambda: designer.session.notice)
    assert "2 s" in designer.session.notice.text and designer.session.client is None
    assert len(beats) > 10, "the window's events were handled while the script spun"
    assert designer.document.node(action).update == "while true do end" and designer.document.modified
