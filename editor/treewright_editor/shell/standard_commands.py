"""The commands that the window has before any feature adds its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from treewright.model import Node
from treewright.nodes import runs_tree
from treewright_editor import theme, translations
from treewright_editor.document import Document
from treewright_editor.document.undo.history import Step
from treewright_editor.i18n import tr
from treewright_editor.shell import picker
from treewright_editor.shell.help import windows
from treewright_editor.shell.window import Shell
from treewright_editor.widgets.labels import literal

_Standard = QKeySequence.StandardKey


def register(shell: Shell) -> None:
    for part in (_opening, _saving, _history, _subtrees, _view, _preferences, _help):
        part(shell)
    shell.add_dock("project", tr("Project"), shell.browser, "left_lower")


def _with_document(shell: Shell, act: Callable[[Document], object]) -> Callable[[], object]:
    return lambda: shell.document and act(shell.document)


def _opening(shell: Shell) -> None:
    opening, workspace = shell.opening, shell.workspace
    add = shell.commands.adder("file", "new")
    add("file.new", tr("New tree"), opening.new_tree, "Ctrl+N", icon="new", toolbar=True)
    add("file.new_project", tr("New project…"), opening.ask_new_project, "Ctrl+Shift+N", icon="project")
    add("file.new_window", tr("New window"), shell.new_window)
    add = shell.commands.adder("file", "open")
    add("file.open", tr("Open…"), opening.ask_open, "Ctrl+O", icon="open", toolbar=True)
    add("file.open_project", tr("Open project…"), opening.ask_open_project, "Ctrl+Shift+O", icon="folder")
    recent = shell.commands.menu(f"file/{tr('Open recent')}", "open")

    def list_recent() -> None:
        recent.clear()
        paths = shell.recent.paths()
        for path in paths:
            recent.addAction(literal(str(path)), partial(shell.open_path, path))
        recent.addSeparator()
        recent.addAction(tr("Clear the list"), shell.recent.clear).setEnabled(bool(paths))

    recent.aboutToShow.connect(list_recent)

    def has_work() -> object:
        return workspace.folder or workspace.front

    def close_tab() -> None:
        if workspace.front:
            shell.saving.close(workspace.front)

    add = shell.commands.adder("file", "close")
    add("file.close", tr("Close tab"), close_tab, "Ctrl+W", enabled=lambda: workspace.front, icon="close")
    add("file.close_project", tr("Close project"), opening.close_project, enabled=has_work)
    shell.commands.adder("file", "quit")("file.quit", tr("Quit"), QApplication.closeAllWindows, "Ctrl+Q")
    add = shell.commands.adder("project", "trees", enabled=has_work)
    pick_tree = partial(picker.pick_tree, shell, shell.open_path)
    add("project.go_to", tr("Go to tree…"), pick_tree, "Ctrl+P", icon="tree")


def _saving(shell: Shell) -> None:
    saving, unsaved = shell.saving, shell.workspace.unsaved

    def has_document() -> object:
        return shell.document

    def can_save() -> object:
        return shell.workspace.front or unsaved()

    add = shell.commands.adder("file", "save")
    add("file.save", tr("Save"), saving.save, "Ctrl+S", enabled=can_save, icon="save", toolbar=True)
    save_as = _with_document(shell, saving.save_as)
    add("file.save_as", tr("Save as…"), save_as, "Ctrl+Shift+S", has_document)
    add("file.save_all", tr("Save all"), saving.save_all, "Ctrl+Alt+S", unsaved, icon="save_all")

    def exporter(format: str, debug: bool = False) -> Callable[[], object]:
        return _with_document(shell, lambda document: shell.exporting.export(document, format, debug))

    add = shell.commands.adder("file", "export", enabled=has_document)
    on_toolbar = partial(add, toolbar=True, prominent=True)
    on_toolbar("file.export_lua", tr("Export Lua…"), exporter("lua"), "Ctrl+E", icon="export")
    add("file.export_debug", tr("Export Lua for debugging…"), exporter("lua", True), "Ctrl+Shift+E")
    add("file.export_json", tr("Export JSON…"), exporter("json"))


def _history(shell: Shell) -> None:
    workspace = shell.workspace

    def travel(move: Callable[[], Step | None], done: str) -> None:
        if (step := move()) and step.difference in workspace.renames:
            shell.watching.finish_renames()
        # The step may be in the project's file, or in a tree that is now closed.
        if step and workspace.front not in step.toggles:
            shell.notify(done.format(step=step.label))

    add = shell.commands.adder("edit", "history", toolbar=True)
    undo = partial(travel, workspace.undo, tr("Undone: {step}"))
    redo = partial(travel, workspace.redo, tr("Redone: {step}"))
    add("edit.undo", tr("Undo"), undo, "Ctrl+Z", lambda: workspace.history.can_undo, icon="undo")
    redo_keys = ("Ctrl+Shift+Z", "Ctrl+Y")
    add("edit.redo", tr("Redo"), redo, redo_keys, lambda: workspace.history.can_redo, icon="redo")
    for cause in (workspace.settled, workspace.project_opened):
        cause.connect(partial(relabel_history, shell))


def relabel_history(shell: Shell) -> None:
    history = shell.workspace.history
    for name, plain, step in (
        ("undo", tr("Undo"), history.undo_label),
        ("redo", tr("Redo"), history.redo_label),
    ):
        shell.commands.set_label(f"edit.{name}", f"{plain}: {literal(step)}" if step else plain)


def _subtrees(shell: Shell) -> None:
    def only_node() -> Node | None:
        document = shell.document
        return document.current if document and len(document.selected_tops()) == 1 else None

    def is_subtree() -> object:
        return (node := only_node()) and runs_tree(node) and node.tree

    def on_node(act: Callable[[Document, str], object]) -> Callable[[], object]:
        return _with_document(shell, lambda document: act(document, document.selected_tops()[0]))

    add = shell.commands.adder("node", "subtree")
    extract, inline = on_node(shell.opening.extract_subtree), on_node(shell.workspace.inline_subtree)
    add("tree.extract", tr("Extract to a subtree…"), extract, "Ctrl+Alt+E", enabled=only_node, icon="extract")
    add("tree.inline", tr("Inline the subtree"), inline, "Ctrl+Alt+I", enabled=is_subtree, icon="inline")
    enter, on_canvas = on_node(shell.open_subtree), partial(add, scope="view")
    on_canvas("tree.open_subtree", tr("Open the subtree"), enter, "Ctrl+Return", is_subtree, icon="subtree")
    add("tree.go_up", tr("Back to the outer tree"), shell.go_up, "Alt+Left", enabled=shell.trail, icon="up")


def _view(shell: Shell) -> None:
    def focus_canvas() -> None:
        if shell.view:
            shell.view.setFocus()

    add = shell.commands.adder("view", "go")
    palette = partial(picker.pick_command, shell)
    add("view.palette", tr("Command palette…"), palette, "Ctrl+Shift+P", icon="command")
    add = partial(add, enabled=lambda: len(shell.workspace.shown) > 1)
    onward, back = partial(shell.tabs.cycle, 1), partial(shell.tabs.cycle, -1)
    add("view.next_tab", tr("Next tab"), onward, ("Ctrl+PgDown", _Standard.NextChild))
    add("view.previous_tab", tr("Previous tab"), back, ("Ctrl+PgUp", _Standard.PreviousChild))
    add("view.canvas", tr("Go to the canvas"), focus_canvas, "Ctrl+`", enabled=lambda: shell.view)
    add = shell.commands.adder("view", "panels", enabled=lambda: shell.workspace.front)
    add("view.reset_panels", tr("Reset the panels"), shell.docks.reset)


def _preferences(shell: Shell) -> None:
    def choose_theme(mode: str) -> None:
        shell.settings.setValue("theme", mode)
        theme.set_mode(mode)

    def choose_language(code: str) -> None:
        shell.settings.setValue("language", code)
        # In both languages: whoever reads only the new one must understand it too.
        shell.notify(
            "The language changes when Treewright next starts.\n语言将在下次启动 Treewright 时切换。"
        )

    def is_theme(mode: str) -> bool:
        return theme.mode() == mode

    def is_language(code: str) -> object:
        return shell.settings.value("language", "") == code

    add = shell.commands.adder(f"view/{tr('Theme')}", "settings")
    for mode, label in (("system", tr("Follow the system")), ("light", tr("Light")), ("dark", tr("Dark"))):
        add(f"theme.{mode}", label, partial(choose_theme, mode), checked=partial(is_theme, mode))
    add = shell.commands.adder(f"view/{tr('Language')}", "settings")
    for code, name in {"": tr("Follow the system"), **translations.LANGUAGES}.items():
        command_id = f"language.{code or 'system'}"
        add(command_id, name, partial(choose_language, code), checked=partial(is_language, code))


def _help(shell: Shell) -> None:
    add = shell.commands.adder("help", "manual")
    add("help.manual", tr("Manual"), partial(windows.show_manual, shell), "F1", icon="help")
    add("help.keys", tr("Keyboard shortcuts"), partial(windows.show_keys, shell), icon="key")
    add = shell.commands.adder("help", "settings")
    add("help.about", tr("About Treewright"), partial(windows.show_about, shell), icon="info")
