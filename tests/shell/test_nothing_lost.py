import errno
import os
import shutil
import sys

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.shell.window import last_message, press
from treewright.files import read_tree
from treewright_editor.document import edits
from treewright_editor.document.storage import exports
from treewright_editor.shell import Command, guard
from treewright_editor.shell.dialogs import Dialogs


def rename(shell, name="mine"):
    edits.set_field(shell.document, "a", "name", name)


def name_on_disk(path):
    return read_tree(path)[0].root.children[0].name


def change_on_disk(path, old='"name": "a"', new='"name": "theirs"'):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.mark.parametrize(
    ("answer", "closes", "name"), [("save", True, "mine"), ("discard", True, "a"), (None, False, "a")]
)
def test_closing_the_window_asks_about_changes(shell, answer, closes, name):
    path = shell.document.path
    rename(shell)
    shell.dialogs.answers.append(answer)
    assert shell.close() == closes
    assert "boss" in last_message(shell)
    assert name_on_disk(path) == name


def test_closing_a_tab_asks_only_if_it_has_changes(shell):
    rename(shell)
    shell.dialogs.answers.append(None)
    press("Ctrl+W")
    assert shell.document.modified and shell.windowTitle().startswith("•")
    press("Ctrl+Z")
    press("Ctrl+W")
    assert shell.document is None and len(shell.dialogs.shown) == 1


def test_cancelling_the_file_dialog_cancels_the_close(bare_window):
    edits.add(bare_window.workspace.new_tree(), "selector")
    bare_window.dialogs.answers += ["save", None]
    assert not bare_window.close()


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_a_failed_save_leaves_the_old_file_whole_and_keeps_the_work(shell, project, monkeypatch, code):
    def fail(_descriptor):
        raise OSError(code, os.strerror(code))

    path = shell.document.path
    before, files = path.read_bytes(), sorted(project.iterdir())
    rename(shell)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        press("Ctrl+S")
        assert os.strerror(code) in last_message(shell) and path.name in last_message(shell)
        shell.dialogs.answers.append("save")
        assert not shell.close()
    assert (path.read_bytes(), sorted(project.iterdir())) == (before, files)
    press("Ctrl+S")
    assert name_on_disk(path) == "mine" and not shell.document.modified


def test_a_file_changed_on_disk_reloads_by_itself_and_that_can_be_undone(shell, qtbot):
    change_on_disk(shell.document.path)
    qtbot.waitUntil(lambda: shell.document.node("a").name == "theirs", timeout=20_000)
    assert not shell.document.modified and "Reloaded" in shell.toast.text()
    press("Ctrl+Z")
    assert shell.document.node("a").name == "a" and shell.document.modified


@pytest.mark.parametrize(("answer", "name"), [("reload", "theirs"), (None, "mine")])
def test_a_file_changed_in_both_places_asks_once(shell, answer, name):
    rename(shell)
    change_on_disk(shell.document.path)
    shell.dialogs.answers.append(answer)
    shell.watching.look()
    shell.watching.look()
    assert (shell.document.node("a").name, len(shell.dialogs.shown)) == (name, 1)
    assert shell.document.modified == (name == "mine")


def test_keeping_ones_edits_is_no_consent_to_replace_the_other_version(shell):
    rename(shell)
    change_on_disk(shell.document.path)
    shell.dialogs.answers += [None, None]
    shell.watching.look()
    press("Ctrl+S")
    assert name_on_disk(shell.document.path) == "theirs"
    shell.dialogs.answers.append("replace")
    press("Ctrl+S")
    assert name_on_disk(shell.document.path) == "mine"


def test_undo_after_a_reload_brings_back_ones_edit_and_saving_that_asks(shell, project):
    path = project / "treewright.json"
    with shell.workspace.edit_project("Name") as edited:
        edited.name = "mine"
    change_on_disk(path, "}", ', "name": "theirs"}')
    shell.dialogs.answers += ["reload", None]
    shell.watching.look()
    assert shell.workspace.project.name == "theirs" and not shell.workspace.unsaved()
    press("Ctrl+Z")
    assert shell.workspace.project.name == "mine"
    press("Ctrl+S")
    assert b"theirs" in path.read_bytes() and "takes its changes away" in last_message(shell)


def test_undo_and_save_do_not_revert_a_colleagues_change_unasked(shell, project):
    path = project / "treewright.json"
    with shell.workspace.edit_project("Name") as edited:
        edited.name = "mine"
    press("Ctrl+S")
    change_on_disk(path, "mine", "theirs")
    shell.watching.look()
    for _ in range(2):
        shell.dialogs.answers.append(None)
        press("Ctrl+Z")
        press("Ctrl+S")
        assert b"theirs" in path.read_bytes() and not shell.dialogs.answers


def test_a_project_that_is_reached_through_a_link_opens_once(shell, project, tmp_path):
    link, boss = tmp_path / "link", shell.document
    link.symlink_to(project)
    assert shell.open_path(link / "boss.bt.json") is boss
    assert shell.open_path(link / "parts" / "逃跑.bt.json").path == project / "parts" / "逃跑.bt.json"
    other = shell.new_window()
    other.open_path(link)
    assert other.workspace.folder is None and shell.recent.paths() == [project]


def test_saving_asks_before_it_replaces_a_change_that_was_not_yet_noticed(shell):
    rename(shell)
    change_on_disk(shell.document.path)
    shell.dialogs.answers.append(None)
    shell.saving.save()
    assert name_on_disk(shell.document.path) == "theirs"


def test_a_file_that_is_damaged_on_disk_leaves_the_open_tree_alone(shell):
    change_on_disk(shell.document.path, new="<<<<<<< HEAD")
    shell.watching.look()
    assert "cannot be read" in shell.toast.text() and len(shell.document) == 6


def test_the_editors_version_of_a_damaged_file_is_not_dropped_unasked(shell):
    path = shell.document.path
    path.write_bytes(path.read_bytes()[:40])
    shell.watching.look()
    shell.dialogs.answers += ["save", "replace"]
    assert shell.close()
    assert name_on_disk(path) == "a"


def test_a_damaged_file_reloads_without_a_question_once_it_is_mended(shell):
    change_on_disk(shell.document.path, new="<<<<<<< HEAD")
    shell.watching.look()
    change_on_disk(shell.document.path, old="<<<<<<< HEAD")
    shell.watching.look()
    assert shell.document.node("a").name == "theirs" and not shell.document.modified


def test_a_deleted_file_is_written_again_only_on_request(shell):
    path = shell.document.path
    before = path.read_bytes()
    path.unlink()
    shell.watching.look()
    assert shell.document.modified
    shell.dialogs.answers += ["leave", "write"]
    press("Ctrl+S")
    assert not path.exists()
    press("Ctrl+S")
    assert path.read_bytes() == before


def test_a_file_that_version_control_takes_away_and_puts_back_raises_no_question(shell):
    path = shell.document.path
    away = path.rename(path.with_suffix(".away"))
    shell.watching.look()
    change_on_disk(away)
    away.rename(path)
    shell.watching.look()
    assert shell.document.node("a").name == "theirs" and not shell.document.modified


def test_the_project_file_reloads_too(shell, project):
    change_on_disk(project / "treewright.json", "}", ', "lua": "jit"}')
    shell.watching.look()
    assert shell.status.facts.text().endswith("LuaJIT")


def test_a_damaged_file_is_refused_with_its_line_and_column(shell, project):
    bad = project / "bad.bt.json"
    bad.write_text('{\n  "format": "treewright/1",\n  "root": {"type" "wait"}\n}', encoding="utf-8")
    assert shell.open_path(bad) is None
    assert "bad.bt.json:3:19:" in last_message(shell)
    assert shell.document.title == "boss"


def test_a_newer_format_is_refused_and_left_alone(shell, project):
    newer = project / "newer.bt.json"
    newer.write_text('{"format": "treewright/99", "root": null}', encoding="utf-8")
    assert shell.open_path(newer) is None
    assert "newer" in last_message(shell).replace(newer.name, "")


def test_a_syntax_error_blocks_export_but_not_saving(shell, qtbot):
    edits.set_field(shell.document, "b", "update", "local x = 1\nif x then then end")
    qtbot.waitUntil(lambda: "Errors: 1" in shell.status.problems.text(), timeout=20_000)
    press("Ctrl+E")
    assert shell.dialogs.shown[-1][0] == "Cannot export" and "(b): update:2" in last_message(shell)
    assert shell.document.selection == ("b",)
    press("Ctrl+S")
    assert "then then" in shell.document.path.read_text(encoding="utf-8")


def test_a_refusal_is_a_message_with_the_reason(shell):
    shell.commands.add(Command("test.cycle", "Cycle", lambda: edits.connect(shell.document, "q", "s"), "F12"))
    press("F12")
    assert "cycle" in shell.toast.text() and not shell.document.modified


def test_an_unexpected_exception_shows_one_dialog_and_the_editor_goes_on(shell, qtbot, monkeypatch):
    def faulty():
        with shell.document.step("Half"):
            rename(shell, "half done")
            raise ZeroDivisionError("a bug")

    monkeypatch.setattr(sys, "excepthook", guard.hook(guard.show_unexpected))
    shell.commands.add(Command("test.bug", "Bug", faulty, "F12"))
    press("F12")
    press("F12")
    qtbot.waitUntil(lambda: "a bug" in shell.toast.text())
    assert [title for title, _ in shell.dialogs.shown] == ["Unexpected error"]
    assert shell.document.node("a").name == "a"
    rename(shell)
    press("Ctrl+S")
    assert name_on_disk(shell.document.path) == "mine"


@pytest.mark.parametrize(("key", "answer"), [("Return", "save"), ("Esc", None)])
def test_the_real_question_shows_text_as_text_and_answers_to_keys(bare_window, key, answer):
    formats = []

    def reply():
        box = QApplication.activeModalWidget()
        formats.append(isinstance(box, QMessageBox) and box.textFormat())
        press(key, box)

    QTimer.singleShot(0, reply)
    assert Dialogs(bare_window).ask("?", "<b>boss</b>", {"save": "Save", "discard": "Don't"}) == answer
    assert formats == [Qt.TextFormat.PlainText]


def test_a_tree_opened_from_an_export_is_not_saved_over_it(shell, project):
    export = project / "game.json"
    exports.export(shell.workspace, shell.document, export, "json")
    before = export.read_bytes()
    shell.open_path(export)
    rename(shell)
    shell.dialogs.answers.append(project / "game")
    press("Ctrl+S")
    assert export.read_bytes() == before and name_on_disk(project / "game.bt.json") == "mine"


def test_a_locked_file_holds_back_all_of_a_rename(shell, project, monkeypatch):
    workspace, locked = shell.workspace, shell.document
    other = workspace.document(shutil.copy(locked.path, project / "other.bt.json"))
    before = {path: path.read_bytes() for path in project.rglob("*.json")}
    monkeypatch.setattr(os, "access", lambda path, _mode: path != locked.path.resolve())
    with workspace.step("Rename"):
        workspace.move_tree(project / "parts" / "逃跑.bt.json", project / "flee.bt.json")
        for user in (locked, other):
            edits.set_field(user, "flee", "tree", "flee.bt.json")
    press("Ctrl+S")
    assert "read-only" in last_message(shell) and len(workspace.unsaved()) == 3
    assert {path: path.read_bytes() for path in project.rglob("*.json")} == before
