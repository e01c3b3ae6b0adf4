"""A node file that is saved in another editor, while the window is open."""

import sys

import pytest

from tests.debugging.desk import Desk
from tests.files.test_node_files import project
from tests.shell.gestures import click
from tests.shell.window import make_window
from treewright_editor.panels.docked import Panels

SOUND = "hop = {\n  behavior = function(self)\n    return RUNNING\n  end,\n}\n"


@pytest.fixture
def shell(qtbot, tmp_path):
    window = make_window(qtbot, ("panels",))
    window.open_path(project(tmp_path, {"hop": SOUND}, export_on_save="out"))
    return window


def test_a_save_reaches_the_types_and_export_on_save(qtbot, shell, tmp_path):
    (tmp_path / "nodes/hop.lua").write_text(SOUND + "skip = { test = print }")
    qtbot.waitUntil(lambda: shell.workspace.project.node_type("skip") is not None)
    shell.exporting.wait()
    assert "skip = " in (tmp_path / "out/a.lua").read_text()
    assert not shell.workspace.project_modified


def test_a_failure_is_opened_at_its_line_in_the_users_editor(qtbot, shell, tmp_path):
    script, said = tmp_path / "my editor.py", tmp_path / "said"
    script.write_text(f"import sys; open({str(said)!r}, 'w').write(sys.argv[1])")
    shell.settings.setValue("text_editor", f'"{sys.executable}" "{script}" {{file}}:{{line}}')
    shell.reveal("a.bt.json", "n", "type.update", 3)
    types = shell.findChild(Panels).types
    assert "nodes/hop.lua, line 3" in types.note.text() and not types.form.isEnabled()
    click(types.open_button)
    qtbot.waitUntil(lambda: said.exists() and said.read_text() == f"{tmp_path / 'nodes/hop.lua'}:3")


def test_a_folder_is_added_by_mouse(shell, tmp_path, monkeypatch):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/skip.lua").write_text("return { test = print }")
    monkeypatch.setattr(shell.dialogs, "folder", lambda _title: tmp_path / "more")
    panels = shell.findChild(Panels)
    panels.focus("project_settings", "nodes")
    click(panels.project_settings.form["nodes"].button)
    assert shell.workspace.project.nodes == ("nodes", "more")
    assert shell.workspace.project.node_type("skip").kind == "condition"
    shell.workspace.undo()
    assert shell.workspace.project.node_type("skip") is None


def test_a_save_reaches_the_running_preview(qtbot, tmp_path):
    desk = Desk(qtbot, make_window(qtbot, ("canvas", "panels", "preview", "debugger")))
    desk.open(project(tmp_path, {"hop": SOUND})).start()
    broken = SOUND.replace("return RUNNING", "error('saved')")
    desk.await_message("reloaded", lambda: (tmp_path / "nodes/hop.lua").write_text(broken))
    desk.runner.toggle_play()
    desk.until(lambda: "nodes/hop.lua:3: saved" in str(desk.heard))


def test_the_banner_names_the_file_that_has_a_syntax_error(qtbot, tmp_path):
    desk = Desk(qtbot, make_window(qtbot, ("canvas", "panels", "preview", "debugger")))
    desk.open(project(tmp_path, {"hop": SOUND})).start()
    broken = SOUND.replace("return RUNNING", "return RUNNING +* 1")
    desk.await_message("rejected", lambda: (tmp_path / "nodes/hop.lua").write_text(broken))
    desk.until(lambda: "nodes/hop.lua:3: Lua syntax" in desk.preview.notice.label.text())
