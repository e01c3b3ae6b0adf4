"""The example games as real processes, attached to over TCP."""

import os
import queue
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from tests.checkout import ROOT
from tests.engine.making import until
from treewright.files import read_tree
from treewright.simulation.client import GameSession
from treewright_editor.cli import main

# An editor of its own, so that it can be killed.
EDITOR = """
import sys, time
from treewright.simulation.client import GameSession
session = GameSession(sys.argv[1], port=int(sys.argv[2]))
session.send("watch", agents=[1, 2, 3])
session.send("pause")
session.wait_for("state", 120, frozen=[1, 2, 3])
print("frozen", flush=True)
time.sleep(600)
"""


def prepared(tmp_path, example, tree):
    folder = shutil.copytree(ROOT / "examples" / example, tmp_path / example)
    assert main(["check", "--strict", str(folder)]) == 0
    assert (
        main(["export", str(folder / f"{tree}.bt.json"), "-o", str(folder / f"{tree}.lua"), "--debug"]) == 0
    )
    assert main(["probe", "-o", str(folder)]) == 0
    return folder


@contextmanager
def started(command, folder, **options):
    """The process, and a queue of the lines that it prints."""
    lines = queue.SimpleQueue()
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **options
    ) as process:
        reader = threading.Thread(target=lambda: [lines.put(line.strip()) for line in process.stdout])
        reader.start()
        try:
            yield process, lines
        finally:
            process.kill()
            reader.join()


def without_a_window(folder):
    # With no window it needs no display, and LÖVE calls no love.draw.
    with (folder / "conf.lua").open("a", encoding="utf-8") as conf:
        conf.write("local conf = love.conf\n")
        conf.write("function love.conf(t) conf(t) t.modules.window, t.modules.graphics = false, false end\n")


def has_lua_socket():
    return shutil.which("lua5.4") and subprocess.run(["lua5.4", "-lsocket", "-e", ""]).returncode == 0


@pytest.mark.skipif(not has_lua_socket(), reason="needs lua5.4 and LuaSocket")
def test_break_edit_and_kill_each_side(tmp_path):
    folder = prepared(tmp_path, "server", "miner")
    path = folder / "miner.bt.json"
    with started(["lua5.4", "server.lua", "0"], folder) as (game, printed):
        port = int(printed.get(timeout=60).split()[-1])
        with GameSession(folder, port=port) as editor:
            assert [it["name"] for it in editor.wait_for("agents")["added"]] == [
                "Miner 1",
                "Miner 2",
                "Miner 3",
            ]
            point = {"tree": path.name, "id": "sell", "on": "enter", "agent": 2}
            editor.send("breakpoints", breakpoints=[point])
            assert editor.wait_for("break")["agent"] == 2
            editor.wait_for("state", frozen=[2])

            tree = read_tree(path)[0]
            sell = next(node for node in tree.root.walk() if node.id == "sell")
            good, sell.update = sell.update.replace('"sell"', '"donate"'), "self.ore ="
            assert (
                editor.wait_for("rejected", serial=editor.edit({path: tree}))["problems"][0]["node_id"]
                == "sell"
            )
            sell.update = good
            assert editor.wait_for("reloaded", serial=editor.edit({path: tree}))["trees"] == [path.name]
            until(lambda: printed.get(timeout=60) == "Miner 1: donate 3")

            with started([sys.executable, "-c", EDITOR, folder, str(port)], folder) as (doomed, said):
                assert said.get(timeout=120) == "frozen"
                assert "another editor" in editor.wait_for("ended")["message"]
                while not printed.empty():
                    printed.get()
                doomed.kill()
        until(lambda: printed.get(timeout=60) == "Miner 2: donate 3")

        with GameSession(folder, port=port) as editor:
            editor.send("watch", agents=[2])
            assert editor.wait_for("agent")["bb"]["trips"] >= 2
            editor.wait_for("tick")
            game.kill()
            assert "has gone" in editor.wait_for("ended")["message"]
            editor.send("play")
            assert not editor.alive


@pytest.mark.skipif(not shutil.which("love"), reason="needs LÖVE")
def test_the_love_game_can_be_attached_to(tmp_path):
    folder = prepared(tmp_path, "love", "guard")
    without_a_window(folder)
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "XDG_DATA_HOME": str(tmp_path)}
    with started(["love", ".", "0"], folder, env=environment) as (_, printed):
        port = int(printed.get(timeout=60).split()[-1])
        with GameSession(folder, port=port) as editor:
            assert editor.wait_for("hello")["lua"] == "jit"
            editor.send("breakpoints", breakpoints=[{"tree": "guard.bt.json", "id": "wonder", "on": "enter"}])
            editor.send("send", agent=3, name="noise", data={"x": 0, "y": 0})
            assert editor.wait_for("break")["agent"] == 3
