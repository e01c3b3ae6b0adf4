"""The tutorial, followed from the welcome page to plain Lua."""

import re
import shutil
import subprocess
from importlib import import_module

import pytest

from tests.checkout import blocks, manual_page
from tests.language.playing import LUAS
from tests.manual.reader import BESIDE_THE_GUARD, GUARD, Reader, until
from tests.shell.gestures import choose, settle, write
from tests.shell.window import make_window
from treewright.files import Library


def printed_by_each_lua(folder, program):
    for name in LUAS:
        lua, printed = import_module(f"lupa.{name}").LuaRuntime(), []
        lua.globals().package.path = str(folder / "?.lua")
        lua.globals().print = printed.append
        lua.execute(program)
        yield printed
    (folder / "game.lua").write_text(program, encoding="utf-8")
    for command in filter(shutil.which, ("lua", "lua5.1", "luajit")):
        yield subprocess.check_output([command, "game.lua"], cwd=folder, encoding="utf-8").splitlines()


def test_a_dropped_monster_is_traced_from_its_first_tick(qtbot, monkeypatch):
    reader = Reader(make_window(qtbot))
    reader.open_sample("arena")
    reader.start()
    session, history = reader.session, reader.session.history
    known, dropped_at = set(history.agents), history.last_frame
    # The editor's answer to the new list of agents never arrives.
    monkeypatch.setattr(session, "_watch", lambda: None)
    reader.use_tool("Drop a monster", BESIDE_THE_GUARD)
    session.send("step", count=10)
    until(lambda: history.last_frame == dropped_at + 10)
    [newcomer] = history.agents.keys() - known
    assert history.tracks[newcomer].at(dropped_at + 1)


def test_after_a_reset_an_agent_that_had_gone_is_traced_from_its_first_tick(qtbot, monkeypatch):
    reader = Reader(make_window(qtbot))
    reader.open_sample("arena")
    reader.start()
    session, before = reader.session, reader.session.history
    first = set(before.agents)
    reader.use_tool("Remove a monster", GUARD)
    session.send("step")
    until(lambda: any(agent.gone for agent in before.agents.values()))
    monkeypatch.setattr(session, "_watch", lambda: None)
    session.send("reset")
    session.send("step", count=10)
    until(lambda: session.history is not before and session.history.last_frame == 10)
    assert {agent for agent, track in session.history.tracks.items() if track.at(10)} == first


def test_a_tree_made_during_a_run_can_be_dropped_and_the_picture_stays_put(qtbot):
    reader = Reader(make_window(qtbot))
    reader.open_sample("arena")
    reader.start()
    settle()
    size = reader.preview.picture.size()
    reader.new_tree("idler")
    write("patrol\n")
    bar = reader.preview.world_bar
    # The list is made anew when its choices change.
    until(lambda: bar.settings["tree"].findText("idler") >= 0)
    until(reader.preview.offer.isVisible)
    settle()
    assert reader.preview.picture.size() == size
    choose(bar.settings["tree"], "idler")
    reader.use_tool("Drop a monster", BESIDE_THE_GUARD)
    until(reader.preview.keep.isVisible)
    settle()
    assert reader.preview.picture.size() == size


@pytest.mark.parametrize(("page", "guard"), [("tutorial.md", "Guard"), ("tutorial.zh-CN.md", "守卫")])
def test_the_tutorial_from_start_to_end(page, guard, qtbot, request):
    if "zh-CN" in page:
        request.getfixturevalue("chinese")
    reader = Reader(make_window(qtbot))
    reader.shell.resize(1366, 768)
    reader.open_sample("arena")
    reader.start()
    assert reader.session.info.name == guard

    reader.make_the_healer()
    reader.play_the_healer()
    assert reader.session.info.name == f"{guard} 1"
    assert reader.preview.keep.isVisible()
    history = reader.session.history
    assert any(
        "+25" in shape for frame in history.scene_frames() for shape in history.scene_at(frame)["shapes"]
    )

    reader.ask_why()
    assert re.sub("[“”]", "**", f"\n> {reader.why}\n") in manual_page(page)

    export = reader.export()
    saved = Library(export.parent).tree(export.with_name("healer.bt.json"))
    assert [(child.name, child.precondition) for child in saved.root.children] == [
        ("Heal", "self.friend_hurt"),
        ("Run to help", "self.friend_hurt"),
        ("Stroll", ""),
    ]
    for printed in printed_by_each_lua(export.parent, blocks("tutorial.md", "lua")[0]):
        assert printed == blocks("tutorial.md", "text")[1].splitlines()
