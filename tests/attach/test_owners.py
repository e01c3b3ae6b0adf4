"""Watching and setting the fields of owners that are not plain tables."""

import pytest

from tests.attach.game import Game, exported
from tests.engine.making import LUAS, action
from treewright.debugging.history import History
from treewright.debugging.recording import read_recording, save_recording
from treewright.debugging.series import Series

OWNER = """
local game, kind = ...
body = { hp = 10, level = 3 }
local meta = { __index = function(_, key) return key == "broken" and error("gone") or body[key] end }
local owner = setmetatable({}, meta)
if kind == "userdata" then
  function meta.__newindex(_, key, value)
    if key == "hp" then body.hp = value elseif key ~= "level" then error("no such property") end
  end
  owner = io.tmpfile()
  debug.setmetatable(owner, meta)
end
game.agents[1].owner = owner
"""


def watched(folder, kind="userdata", lua="5.4"):
    game = Game(exported(folder, action("")), lua)
    game.runtime.execute(OWNER, game.lua, kind)
    return game, game.attach() + game.send("watch", agents=[1], fields=["broken", "hp", "level"])


def problems(messages):
    return " ".join(each["message"] for each in messages if each["type"] == "problem")


@pytest.mark.parametrize("lua", LUAS)
@pytest.mark.parametrize("kind", ["userdata", "table"])
def test_declared_fields_show_and_only_changes_travel(tmp_path, kind, lua):
    game, heard = watched(tmp_path, kind, lua)
    assert heard[-1]["owner"] == {"hp": 10, "level": 3, "broken": "<error: gone>"}
    game.runtime.execute("body.hp, body.level = 7, nil")
    assert [tick["owner"] for tick in game.frames(3)] == [{"hp": 7, "level": None}, {}]
    assert game.lua.ok


def test_the_past_survives_a_recording(tmp_path):
    game, heard = watched(tmp_path)
    for hp in range(100):
        game.runtime.execute(f"body.hp = {hp}")
        heard += game.frames()
    history = History()
    for message in heard:
        history.take(message)
    save_recording(history, tmp_path / "run.btrec")
    for each in (history, read_recording(tmp_path / "run.btrec")):
        assert each.tracks[1].at(5).owner == {"hp": 4, "level": 3, "broken": "<error: gone>"}
        assert Series(each.tracks[1], "owner", "hp").stretch(40, 42) == [(40, 39), (41, 40), (42, 41)]


def test_a_write_works_or_says_why_not(tmp_path):
    game, _ = watched(tmp_path)

    def write(key, value):
        return problems(game.send("set", agent=1, scope="owner", key=key, value=value))

    assert "ignores the write, and it is still 3" in write("level", 9)
    assert "self.luck cannot be set: no such property" in write("luck", 9)
    assert write("hp", 5) == ""
    game.runtime.execute("body.hp = body.hp + 0.1")
    assert problems(game.frames(2)) == ""
    write("hp", 1)
    game.runtime.execute("body.hp = 5")
    assert "self.hp did not last: the game set it to 5" in problems(game.frames(2))
    game, _ = watched(tmp_path, "table")
    assert "a getter and no setter" in write("hp", 5)
