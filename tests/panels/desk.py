"""A window with the panels, and a small project in it."""

import json

import pytest
from PySide6.QtWidgets import QTabBar

from tests.shell.gestures import PATIENCE_MS, click, settle
from tests.shell.window import make_window
from treewright_editor.panels.docked import Panels

PROJECT = {
    "format": "treewright-project/1",
    "modules": {"aim": "aim.lua"},
    "events": {"hit": "Something struck it."},
    "owner": {
        "fields": {"hp": {"type": "number"}, "armed": {"type": "boolean"}, "mood": {"type": "string"}},
        "methods": {"knows": {"type": "boolean", "params": ["skill"]}},
    },
    "types": {
        "cast": {
            "kind": "action",
            "caption": "Cast {skill}",
            "args": {
                "skill": {"type": "choice", "choices": ["bite", "roar"], "default": "bite"},
                "power": {"type": "integer", "default": 1, "minimum": 0, "maximum": 3},
            },
            "update": "request(args.skill, bb.target)",
        }
    },
}
STATES = [{"id": name, "type": "wait", "name": name, "args": {"seconds": 1}} for name in ("calm", "angry")]
MAIN = {
    "blackboard": {"target": None, "speed": 2},
    "root": {
        "id": "root",
        "type": "sequence",
        "children": [
            {"id": "act", "type": "action", "name": "Act", "update": "return bb.target"},
            {"id": "wait", "type": "wait", "args": {"seconds": 1}},
            {"id": "set", "type": "set", "args": {"key": "target"}},
            {"id": "cast", "type": "cast"},
            {"id": "use", "type": "subtree", "tree": "inner.bt.json", "args": {"range": 4}},
            {
                "id": "machine",
                "type": "state_machine",
                "children": STATES,
                "transitions": [{"from": "calm", "to": "angry", "event": "hit"}],
            },
        ],
    },
}
INNER = {
    "params": {"range": {"type": "number", "default": 3}},
    "blackboard": {"target": None},
    "root": {"id": "near", "type": "condition", "test": "bb.target and params.range > 1"},
}


def write_tree(path, tree):
    path.write_text(json.dumps({"format": "treewright/1", **tree}), encoding="utf-8")


class Desk:
    def __init__(self, qtbot, tree, features=("panels",)):
        self.qtbot = qtbot
        self.shell = make_window(qtbot, features)
        self.document = self.shell.open_path(tree)
        self.folder = tree.parent
        self.panels = self.shell.findChild(Panels)
        self.page = self.panels.inspector.node_page
        self.project = self.shell.workspace.project
        settle()

    def node(self, node_id):
        return self.document.node(node_id)

    def tree(self, name):
        return self.shell.workspace.tree(self.folder / f"{name}.bt.json")

    def inspect(self, node_id):
        """Selects a node, and gives the inspector's form."""
        self.document.select([node_id])
        settle()
        return self.page.form

    def argument(self, name):
        return self.page.arguments.form[name]

    def panel(self, name):
        """Clicks the dock's tab, or its entry in View > Panels if it has stepped aside or is alone."""
        dock = self.shell.dock(name)
        if dock.isHidden():
            self.shell.commands.run(f"dock.{name}")
            settle()
        if dock.is_in_front:
            return getattr(self.panels, name)
        title = self.shell.dock(name).windowTitle()
        for bar in self.shell.findChildren(QTabBar):
            for tab in range(bar.count()):
                if bar.isVisible() and bar.tabText(tab) == title:
                    click(bar, bar.tabRect(tab).center())
                    return getattr(self.panels, name)
        raise AssertionError(f"there is no tab called {title}")

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def checked(self):
        """Waits for the checks that follow an edit, and gives the problems."""
        workspace = self.shell.workspace
        self.until(lambda: workspace.checker.is_current(workspace.current))
        settle()
        return workspace.problems(workspace.current)

    def answer(self, *answers):
        self.shell.dialogs.answers.extend(answers)

    @property
    def steps(self):
        return len(self.document.history.done)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "项目"
    folder.mkdir()
    (folder / "treewright.json").write_text(json.dumps(PROJECT), encoding="utf-8")
    (folder / "aim.lua").write_text("local M = {}\nfunction M.lead(at, by) end\nreturn M\n", encoding="utf-8")
    write_tree(folder / "main.bt.json", MAIN)
    write_tree(folder / "inner.bt.json", INNER)
    return folder


@pytest.fixture
def desk(qtbot, folder):
    return Desk(qtbot, folder / "main.bt.json")
