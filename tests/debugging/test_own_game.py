"""The bench and the debugger's panels, on the LÖVE example."""

import shutil
from pathlib import Path

import pytest

from tests.debugging.runs import action, node
from treewright_editor.debugger.agent_panel import AgentPanel
from treewright_editor.debugger.timeline import Timeline
from treewright_editor.debugger.why_line import WhyLine
from treewright_editor.preview.session import Mode


@pytest.fixture
def love(desk, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "examples/love", tmp_path / "love")
    desk.open(tmp_path / "love/guard.bt.json").start()
    desk.until(lambda: ("owner", "hp") in desk.preview.bench.inputs)
    return desk


def test_a_reason_stands_alone_with_its_lua_in_the_tooltip(mind):
    desk = mind(node("top", "selector", action("hit", precondition="bb.near, 'out of range'"), action("b")))
    desk.start().step().document.select(["hit"])
    desk.until(lambda: desk.why.endswith(": out of range."))
    assert "bb.near" in desk.panel("timeline", WhyLine).label.toolTip()


def test_declared_fields_come_first_without_private_ones_or_the_agent(love):
    session = love.session
    for key, lua in (("Mood", "1"), ("_goal", "2"), ("brain", "agent")):
        session.send("set", agent=session.agent, scope="owner", key=key, lua=lua)
    love.step()
    panel = love.panel("agent", AgentPanel)
    panel.tabs.setCurrentIndex(1)
    love.until(lambda: "Mood" in panel.owner.values())
    assert list(panel.owner.values()) == ["hp", "potions", "words", "x", "y", "Mood"]


def test_a_plot_has_the_benchs_value_before_a_tick_and_ends_with_the_project(love):
    plots = love.panel("timeline", Timeline).plots
    love.session.toggle_plot("owner", "hp")
    love.runner.bench.set("owner", "hp", 90)
    love.step()
    love.await_message("dry", lambda: love.command("run.reset"))
    assert plots.reading("owner", "hp") == "90"
    love.await_message("dry", lambda: love.runner.bench.set("owner", "hp", 70))
    assert plots.reading("owner", "hp") == "70"
    other = love.document.path.parents[1] / "other"
    shutil.copytree(love.document.path.parent, other)
    love.open(other)
    assert love.session.plotted == []


def test_the_bench_has_a_slider_round_numbers_and_outcomes_in_one_style(love):
    inputs = love.preview.bench.inputs
    hp = inputs["owner", "hp"]
    hp.show_value(40 + 1 / 12)
    assert (hp.number.line.text(), hp.value, hp.slider.isHidden()) == ("40.0833", 40 + 1 / 12, False)
    labels = {label for it in inputs.values() for label, _ in getattr(it, "_options", ())}
    assert "Succeeds" in labels and not labels & {"success", "failure"}


def test_attaching_after_the_bench_shows_the_agents(love):
    love.session.begin(Mode.GAME)
    assert love.shell.dock("agents").is_in_front
