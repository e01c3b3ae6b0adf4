"""The Agent panel's owner fields and plots, in the arena."""

import pytest

from tests.debugging.desk import LEFT
from treewright_editor.debugger.agent_panel import AgentPanel
from treewright_editor.debugger.timeline import Timeline
from treewright_editor.debugger.watch_table import PLOT_COLUMN
from treewright_samples.arena import INFO


def test_a_write_lasts_is_plotted_and_is_replayed(arena):
    desk = arena.start().step(6)
    session, panel = desk.session, desk.panel("agent", AgentPanel)
    whole = session.track.owner["hp"]
    desk.await_message("agent", lambda: desk.enter(panel.assignment, "self.hp = 5"))
    desk.await_message("problem", lambda: desk.enter(panel.assignment, "self.sees_enemy = true"))
    assert "the arena decides it" in session.notice.text
    desk.await_message("problem", lambda: desk.enter(panel.assignment, "self.x = -4"))
    assert "no floor" in session.notice.text
    desk.step(6)
    assert session.tick.owner["hp"] == pytest.approx(5, abs=1)

    panel.tabs.setCurrentIndex(1)
    desk.until(lambda: set(panel.owner.values()) >= set(INFO.owner.fields))
    cell = panel.owner.model().index(list(panel.owner.values()).index("hp"), PLOT_COLUMN)
    panel.owner.scrollTo(cell)
    desk.qtbot.mouseClick(panel.owner.viewport(), LEFT, pos=panel.owner.visualRect(cell).center())
    assert session.plotted == [("owner", "hp")]
    assert desk.shell.findChild(Timeline).isVisible()
    session.seek(5)
    assert float(desk.panel("timeline", Timeline).plots.reading("owner", "hp")) == whole

    session.seek(None)
    before = session.tick.owner
    desk.await_message("state", desk.runner.replay)
    desk.until(lambda: session.history.last_frame == 12)
    assert session.tick.owner == before


def test_a_creature_can_be_moved_drained_and_killed(arena):
    session = arena.start().step(6).session

    def write(key, value):
        arena.await_message(
            "agent", lambda: session.send("set", agent=session.agent, scope="owner", key=key, value=value)
        )

    there = session.track.owner["x"] + 1
    write("x", there)
    write("mana", 0)
    arena.step(3)
    assert session.tick.owner["x"] == pytest.approx(there, abs=0.4)
    assert session.tick.owner["mana"] < 1
    write("hp", 0)
    assert session.track.owner["alive"] is False
