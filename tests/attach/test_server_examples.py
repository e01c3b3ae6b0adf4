"""The examples for skynet and Luanti, in the real servers where those are installed."""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.attach.test_examples import has_lua_socket, prepared, started
from tests.engine.making import until
from treewright.files import read_tree
from treewright.simulation.client import GameSession
from treewright_editor.cli import main

# Debian keeps the server among its games, which are not on every PATH.
GAMES = os.pathsep.join([os.environ["PATH"], "/usr/games"])
LUANTI = shutil.which("luantiserver", path=GAMES) or shutil.which("minetestserver", path=GAMES)
SKYNET = os.environ.get("SKYNET")

SETTINGS = """
bind_address = 127.0.0.1
ipv6_server = false
enable_ipv6 = false
server_announce = false
mg_name = singlenode
wisps.probe_port = 0
"""

# Stands in for a player, who would keep the place loaded and make the wisps.
STAGE = """
minetest.register_alias("mapgen_singlenode", "air")
local storage, place = minetest.get_mod_storage(), vector.new(4, 4, 4)
minetest.after(0, function()
  minetest.forceload_block(place, true)
  minetest.emerge_area(place, place, function()
    if storage:contains("made") then return end
    storage:set_int("made", 1)
    minetest.after(0, function()
      minetest.add_entity(place, "wisps:wisp")
      minetest.add_entity(vector.offset(place, 6, 0, 0), "wisps:wisp")
    end)
  end)
end)
minetest.register_globalstep(function()
  if os.remove(minetest.get_worldpath() .. "/stop") then minetest.request_shutdown() end
end)
"""


def line_with(printed, pattern):
    seen = []
    while not (seen and (found := re.search(pattern, seen[-1]))):
        seen.append(printed.get(timeout=60))
        assert "ERROR" not in seen[-1], "\n".join(seen)
    return found


def edited(path, node_id, old, new):
    tree = read_tree(path)[0]
    node = next(node for node in tree.root.walk() if node.id == node_id)
    node.update = node.update.replace(old, new)
    return {path: tree}


@pytest.fixture
def wisps(tmp_path):
    """The mod's folder, in a world that holds a game of its own."""
    game = tmp_path / "world/game"
    (game / "mods/stage").mkdir(parents=True)
    (game / "game.conf").write_text("title = Stage\n", encoding="utf-8")
    (game / "mods/stage/mod.conf").write_text("name = stage\n", encoding="utf-8")
    (game / "mods/stage/init.lua").write_text(STAGE, encoding="utf-8")
    (game.parent / "world.mt").write_text("gameid = stage\nbackend = sqlite3\n", encoding="utf-8")
    return prepared(tmp_path, "luanti", "wisp").rename(game / "mods/wisps")


@contextmanager
def luanti(home, trusted):
    with socket.socket(type=socket.SOCK_DGRAM) as free:
        free.bind(("127.0.0.1", 0))
        settings = f"{SETTINGS}port = {free.getsockname()[1]}\nsecure.trusted_mods = {trusted}\n"
    (home / "minetest.conf").write_text(settings, encoding="utf-8")
    command = [LUANTI, "--config", "minetest.conf", "--world", home / "world", "--logfile", ""]
    environment = os.environ | {"HOME": str(home)}
    with started(command, home, env=environment, stderr=subprocess.STDOUT) as (server, printed):
        yield printed
        (home / "world/stop").touch()  # a signal sometimes hangs a server that has just started
        assert server.wait(60) == 0


@contextmanager
def attached(wisps, printed):
    """An editor, and the number of the second wisp."""
    said = line_with(printed, r"listening on port (\d+)|no probe.*")
    if "socket.core" in said[0]:
        pytest.skip("needs LuaSocket for Lua 5.1")
    with GameSession(wisps, port=int(said[1])) as editor:
        numbers = {}
        while len(numbers) < 2:
            numbers |= {it["name"]: it["id"] for it in editor.wait_for("agents")["added"]}
        yield editor, numbers["Wisp 2"]


def value_of(editor, agent, lua):
    editor.send("set", agent=agent, key="answer", lua=f"{{ value = {lua} or false }}")
    return editor.wait_for("agent", agent=agent)["bb"]["answer"]["value"]


@pytest.mark.skipif(not LUANTI, reason="needs Luanti's server")
def test_a_wisp_takes_an_edit_and_keeps_its_leader_over_a_restart(tmp_path, wisps):
    with luanti(tmp_path, "wisps") as printed, attached(wisps, printed) as (editor, second):
        until(lambda: value_of(editor, second, "bb.leader and bb.leader:get_luaentity().id") == 1)
        edit = edited(wisps / "wisp.bt.json", "follow", "self:fly_to", "bb.edited = true self:fly_to")
        assert editor.wait_for("reloaded", serial=editor.edit(edit))["trees"] == ["wisp.bt.json"]
        until(lambda: value_of(editor, second, "bb.edited"))
        choices = value_of(editor, second, "bb.choices")
    with luanti(tmp_path, "wisps") as printed, attached(wisps, printed) as (editor, second):
        assert value_of(editor, second, "bb.leader:get_luaentity().id") == 1
        assert value_of(editor, second, "bb.choices") == choices > 0


@pytest.mark.skipif(not LUANTI, reason="needs Luanti's server")
def test_an_untrusted_mod_runs_without_the_probe(tmp_path, wisps):
    with luanti(tmp_path, "") as printed:
        line_with(printed, "no probe: the mod is not in secure.trusted_mods")
        line_with(printed, "listening on 127.0.0.1")


def test_the_examples_check_and_export_where_no_server_is_installed(tmp_path):
    assert (prepared(tmp_path, "skynet", "monster") / "monster.lua").exists()
    assert (prepared(tmp_path, "luanti", "wisp") / "wisp.lua").exists()


@pytest.mark.skipif(not SKYNET, reason="needs SKYNET, the folder in which skynet was built")
def test_monsters_that_wait_in_skynet_take_an_edit(tmp_path):
    folder = prepared(tmp_path, "skynet", "monster")
    with (folder / "config").open("a", encoding="utf-8") as config:
        config.write("probe_port = 0\n")
    with started([Path(SKYNET) / "skynet", "config"], folder) as (_, printed):
        port = int(line_with(printed, r"listening on port (\d+)")[1])
        with GameSession(folder, port=port) as editor:
            assert len(editor.wait_for("agents")["added"]) == 12
            editor.send(
                "breakpoints",
                breakpoints=[{"tree": "monster.bt.json", "id": "eat", "on": "enter", "agent": 2}],
            )
            assert editor.wait_for("break")["agent"] == 2
            editor.send("breakpoints", breakpoints=[])
            editor.send("play")
            edit = edited(folder / "monster.bt.json", "eat", "eats", "feasts")
            editor.wait_for("reloaded", serial=editor.edit(edit))
        feasting = set()
        while len(feasting) < 12:
            feasting.add(line_with(printed, r"Monster (\S+) feasts")[1])


@pytest.mark.skipif(not has_lua_socket(), reason="needs lua5.4 and LuaSocket")
def test_the_probe_listens_through_the_core_of_luasocket_alone(tmp_path):
    program = """
    local Probe, core = dofile("treewright_probe.lua"), require("socket.core")
    local first = assert(Probe.listen({ socket = core, port = 0 }))
    print((first.server:getsockname()), select(2, Probe.listen({ socket = core, port = first.port })))
    """
    assert main(["probe", "-o", str(tmp_path)]) == 0
    said = subprocess.check_output(["lua5.4", "-e", program], cwd=tmp_path, text=True)
    assert re.fullmatch(r"127.0.0.1\tcannot listen on 127.0.0.1:\d+: address already in use\n", said)
