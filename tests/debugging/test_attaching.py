"""The window attached to a game that runs under a real Lua with LuaSocket."""

import shutil
import socket
import subprocess

import pytest
from PySide6.QtCore import Qt

from tests.debugging.desk import LEFT
from tests.debugging.runs import action, node
from treewright.attach import PROBE_FILE, probe_source
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright_editor.debugger.attach import AttachDialog
from treewright_editor.debugger.feature import Debugger
from treewright_editor.document import edits

GAME = """
local socket = require("socket")
local probe = assert(require("treewright_probe").listen({ port = 0, token = "sesame" }))
local Mind = require("mind")
local agents = { Mind.new({ hp = 64 }), Mind.new({ hp = 64 }) }
probe:add(agents[1], "Ann")
probe:add(agents[2], "Bob")
print(probe.port)
io.stdout:flush()
while true do
  probe:poll()
  for _, agent in ipairs(agents) do pcall(agent.tick, agent, 0.02) end
  socket.sleep(0.02)
end
"""
MIND = node("top", "selector", action("flee", precondition="self.hp < 20"), action("idle"))


@pytest.fixture
def game(mind, tmp_path):
    lua = shutil.which("lua5.4")
    if not lua or subprocess.run([lua, "-e", "require 'socket'"], capture_output=True).returncode:
        pytest.skip("needs lua5.4 with LuaSocket")
    export = export_bundle(Library(tmp_path).bundle(mind(MIND).document.path), debug=True)
    for name, text in {"game.lua": GAME, PROBE_FILE: probe_source(), "mind.lua": export.source}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    with subprocess.Popen([lua, "game.lua"], cwd=tmp_path, stdout=subprocess.PIPE) as process:
        process.port = int(process.stdout.readline())
        yield process
        process.kill()


def attach(desk, port, token=""):
    desk.command("debug.attach")
    dialog = next(each for each in desk.shell.findChildren(AttachDialog) if each.isVisible())
    dialog.port.setValue(port)
    desk.qtbot.keyClicks(dialog.token, token)
    desk.qtbot.keyClick(dialog.token, Qt.Key.Key_Return)


def test_attach_ask_why_edit_break_and_outlive_the_game(desk, game):
    attach(desk, game.port, "wrong")
    desk.until(lambda: "token" in desk.notice)
    attach(desk, game.port, "sesame")
    desk.until(lambda: desk.marks.statuses.get("idle") == "running")
    desk.until(lambda: [each.name for each in desk.agents.model.agents] == ["Ann", "Bob"])
    desk.document.select(["flee"])
    desk.until(lambda: "`self.hp < 20` was false with `self.hp = 64`" in desk.why)

    desk.command("debug.breakpoint")
    desk.shell.findChild(Debugger).breakpoints.change(0, agent=2)
    edits.set_field(desk.document, "flee", "precondition", "self.hp < 99")
    desk.until(lambda: desk.session.frozen == [2] and desk.marks.paused_at == "flee")
    assert desk.session.info.name == "Bob"
    desk.until(lambda: "`self.hp < 99` was true" in desk.why)
    frozen_at = desk.session.tick.step
    desk.command("run.play")
    desk.until(lambda: desk.session.tick.step > frozen_at)

    game.kill()
    desk.until(lambda: "has gone" in desk.notice)
    desk.session.seek(frozen_at)
    assert desk.marks.statuses["flee"] == "running"


def test_no_game_at_the_address_is_said_plainly(desk):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        attach(desk, unused.getsockname()[1])
        desk.until(lambda: "cannot reach a game" in desk.notice)


def test_a_game_that_runs_another_version_is_not_misquoted_and_can_be_sent_mine(desk, game):
    edits.set_field(desk.document, "flee", "precondition", "self.hp < 30")
    desk.command("file.save")
    attach(desk, game.port, "sesame")
    desk.document.select(["flee"])
    banner = desk.preview.outdated
    desk.until(lambda: banner.isVisible() and "self.hp = 64" in desk.why)
    assert "mind.bt.json" in banner.label.text()
    assert "<" not in desk.why

    desk.qtbot.mouseClick(banner.button, LEFT)
    desk.until(lambda: "`self.hp < 30` was false" in desk.why and not banner.isVisible())


def test_unsaved_edits_count_as_another_version_until_the_game_has_them(desk, game):
    edits.set_field(desk.document, "flee", "precondition", "self.hp < 30")
    attach(desk, game.port, "sesame")
    desk.document.select(["flee"])
    banner = desk.preview.outdated
    desk.until(lambda: banner.isVisible() and "`self.hp < 20` was false" in desk.why)

    edits.set_field(desk.document, "flee", "precondition", "self.hp < 40")
    desk.until(lambda: "`self.hp < 40` was false" in desk.why and not banner.isVisible())
    attach(desk, game.port, "sesame")
    desk.until(lambda: desk.session.tick and "`self.hp < 40` was false" in desk.why)
    assert not banner.isVisible()


def test_an_unwatched_agents_error_shows_until_an_edit_mends_it(desk, game):
    attach(desk, game.port, "sesame")
    desk.until(lambda: desk.session.tick)
    desk.session.send("set", agent=2, scope="owner", key="hp", value=None)
    desk.until(lambda: desk.notice.startswith("Bob: ") and "compare nil" in desk.notice)
    assert desk.session.info.name == "Ann"
    edits.set_field(desk.document, "flee", "precondition", "(self.hp or 99) < 20")
    desk.until(lambda: not desk.notice)


def test_a_second_agent_at_a_breakpoint_does_not_take_the_view_from_the_first(desk, game):
    attach(desk, game.port, "sesame")
    desk.until(lambda: desk.session.tick)
    desk.document.select(["flee"])
    desk.command("debug.breakpoint")
    desk.session.send("set", agent=2, scope="owner", key="hp", value=1)
    desk.until(lambda: desk.session.frozen == [2])
    desk.session.send("set", agent=1, scope="owner", key="hp", value=1)
    desk.until(lambda: desk.session.frozen == [1, 2])
    assert (desk.session.info.name, desk.notice) == ("Bob", "Breakpoint: Bob entered “Flee”.")
