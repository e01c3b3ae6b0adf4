"""The Lua module that a game loads."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.attach.game import Game, exported, runtime
from tests.checkout import ROOT, blocks
from tests.engine.making import LUAS, action
from treewright.attach import probe_source
from treewright.protocol.message_shapes import is_well_formed

COUNT = "bb.count = (bb.count or 0) + {}"
PLACE = {"tree": "tree.bt.json", "id": "act"}


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("counter"), action(COUNT.format(1)))


def kinds(messages):
    assert all(map(is_well_formed, messages)), messages
    return [message["type"] for message in messages]


@pytest.mark.parametrize("lua", LUAS)
def test_a_breakpoint_freezes_one_agent_and_an_edit_reaches_all(tmp_path, counter, lua):
    game = Game(counter, lua)
    assert kinds(game.attach()) == ["hello", "tree", "agents", "state"]
    game.send(
        "breakpoints", breakpoints=[PLACE | {"on": "success", "agent": 2, "condition": "bb.count == 3"}]
    )
    assert kinds(game.frames(6)) == ["tick", "break", "state"]
    assert game.bb("count") == [6, 3]
    game.send("step")
    game.frames(2)
    assert game.bb("count") == [8, 4]
    edit = {"tree": "tree.bt.json", "source": exported(tmp_path, action(COUNT.format(100)))}
    assert "reloaded" in kinds(game.send("reload", serial=1, trees=[edit]))
    game.lua.add("Late")
    game.frames()
    assert game.bb("count") == [108, 4, 100]
    game.send("play")
    game.frames()
    assert game.bb("count") == [208, 104, 200]


def test_the_game_may_reload_or_remove_an_agent_while_it_is_frozen(tmp_path, counter):
    game = Game(counter, names="ABC")
    game.attach(1, 2)
    game.send("pause")
    newer = game.runtime.execute(exported(tmp_path, action(COUNT.format(100))))
    for agent in game.lua.agents.values():
        agent.reload(agent, newer)
    game.lua.probe.remove(game.lua.probe, game.lua.agents[2])
    news = [message for message in game.frames(20) if message["type"] == "agents"]
    assert {it["id"]: it["revision"] for message in news for it in message["added"]} == {1: 2, 3: 2}
    assert [number for message in news for number in message["removed"]] == [2]
    assert game.bb("count") == [None, 2000, 2000]
    game.send("play")
    game.frames()
    assert game.bb("count") == [100, 2100, 2100]


def test_the_editor_sets_values_sends_events_and_forces_results(tmp_path):
    game = Game(exported(tmp_path, action("bb.heard = event('noise') bb.double = self.hp * 2")), names="A")
    game.attach(1)
    game.send("set", agent=1, scope="owner", key="hp", lua="3 + 4")
    game.send("send", agent=1, name="noise", data="脚步 \N{PAW PRINTS}\n")
    game.frames()
    assert (game.bb("heard"), game.bb("double")) == (["脚步 \N{PAW PRINTS}\n"], [14])
    game.send("force", agent=1, status="failure", **PLACE)
    assert [it["status"] for it in game.frames(3) if it["type"] == "tick"][-2:] == ["failure", "success"]


@pytest.mark.parametrize("way", ["cut", "silence", "close"])
def test_the_game_goes_on_when_the_editor_goes(counter, way):
    game = Game(counter)
    game.attach(1)
    game.send("force", agent=2, status="failure", hold=True, **PLACE)
    game.send("pause")
    game.frames(2)
    assert game.bb("count") == [None, None]
    if way == "close":
        game.lua.probe.close(game.lua.probe)
    game.lua.cut, game.lua.clock = way == "cut", 16 * (way == "silence")
    game.frames()
    assert game.bb("count") == [1, 1]
    assert [agent.hook for agent in game.lua.agents.values()] == [None, None]


def test_a_slow_editor_misses_ticks_and_costs_bounded_memory(counter):
    game = Game(counter, backlog=2000)
    game.attach(1)
    game.lua.room = 0
    assert game.frames(500) == []
    assert game.lua.probe.peer.backlog < 3000
    game.lua.room = 700
    after_gap = next(message for message in game.frames(20) if message.get("gap"))
    assert 500 < after_gap["bb"]["count"] < 520


def test_halt_holds_the_whole_game_until_the_editor_plays(counter):
    waits = []

    def sleep(_seconds):
        waits.append(game.bb("count"))
        if len(waits) == 3:
            game.lua.give('{"type":"play"}\n')

    game = Game(counter, halt=True, sleep=sleep)
    game.attach()
    game.send("breakpoints", breakpoints=[PLACE | {"on": "enter", "agent": 1}])
    game.frames(2)
    assert (waits, game.bb("count")) == ([[1, 1]] * 3, [2, 2])


def test_nothing_is_obeyed_without_the_token_and_the_version(counter):
    game = Game(counter, token="sesame")
    for hello in ({"protocol": 1}, {"protocol": 1, "token": "barley"}, {"protocol": 2, "token": "sesame"}):
        assert kinds(game.send("hello", **hello)) == ["ended"]
        assert game.send("set", agent=1, key="count", value=9) == []
    assert game.bb("count") == [None, None]
    assert kinds(game.send("hello", protocol=1, token="sesame"))[0] == "hello"


def test_it_listens_on_loopback_and_elsewhere_only_with_a_token():
    lua = runtime()
    listen, asked = lua.execute(probe_source()).listen, []
    no_network = lua.table(bind=lambda host, port: asked.append((host, port)))
    for host in ("0.0.0.0", "*", "127.0.0.1.example"):
        with pytest.raises(Exception, match="needs a token"):
            listen(lua.table(socket=no_network, host=host, token=""))
    listen(lua.table(socket=no_network))
    listen(lua.table(socket=no_network, host="*", port=1, token="sesame"))
    assert asked == [("127.0.0.1", 7447), ("*", 1)]


@pytest.mark.parametrize("source", ["return (", "error('no')", "return 3", "return { new = 1 }"])
def test_an_edit_that_does_not_load_is_rejected(counter, source):
    game = Game(counter)
    game.attach()
    assert kinds(game.send("reload", serial=1, trees=[{"tree": "tree.bt.json", "source": source}])) == [
        "rejected"
    ]
    game.frames()
    assert game.bb("count") == [1, 1]


@pytest.mark.parametrize("serial", [None, "", 0.5, 1e308])
def test_a_reload_with_no_proper_serial_is_refused(counter, serial):
    game = Game(counter)
    game.attach()
    answers = game.send("reload", serial=serial, trees=[{"tree": "tree.bt.json", "source": counter}])
    assert kinds(answers) == ["problem"]


@pytest.mark.parametrize("lua", ["5.1", "5.4", "jit"])
def test_any_value_in_the_game_makes_a_well_formed_bounded_message(tmp_path, lua):
    script = """
        local rude = setmetatable({}, { __tostring = function() error("rude") end })
        bb.ring, bb.big, bb.nan, bb.text = {}, {}, 0 / 0, string.rep("\\0\\"\\\\", 9000)
        bb.ring.next, bb.call, bb.rude = bb.ring, print, rude
        bb.keyed, bb[rude], self[rude] = { [rude] = 1 }, 1, 1
        for i = 1, 9000 do bb.big[i] = i end
    """
    game = Game(exported(tmp_path, action(script)), lua, names="A")
    game.attach(1)
    tick = game.frames(2)[0]
    assert (game.lua.status, kinds([tick])) == ("success", ["tick"])
    assert (tick["bb"]["nan"], tick["bb"]["call"], tick["bb"]["big"][-1]) == ("nan", "<function>", "...")
    assert len(json.dumps(tick)) < 4000


def test_a_scripts_error_and_a_release_export_are_reported(tmp_path):
    game = Game(exported(tmp_path, action("error(string.rep('long ', 200))")), names="A")
    game.attach(1)
    messages = game.frames(2)
    error = messages[kinds(messages).index("error")]
    assert (error["id"], error["field"], error["line"], game.lua.ok) == ("act", "update", 1, False)
    assert "--debug" in Game(exported(tmp_path, action("return"), debug=False)).attach(1)[-1]["message"]


@pytest.mark.parametrize("debug", [True, False])
def test_errors_of_untraced_agents_are_reported_once_for_a_crowd(tmp_path, debug):
    game = Game(exported(tmp_path, action("if bb.trouble then error(bb.trouble) end"), debug), names="ABCD")
    agents = game.lua.agents

    def fail(**troubles):
        for name, trouble in troubles.items():
            agents["ABCD".index(name) + 1].bb["trouble"] = trouble
        messages = game.frames()
        for agent in agents.values():
            agent.bb["trouble"] = None
        return messages

    fail(A="before attaching")
    messages = game.attach() + fail(B="alone", C="alike", D="alike") + game.frames(40)
    errors = sorted((it["agent"], it["id"], it["message"][-5:]) for it in messages if it["type"] == "error")
    assert errors in ([(2, "act", "alone"), (crowd, "act", "alike")] for crowd in (3, 4))

    messages = fail(A="its last")
    game.lua.probe.remove(game.lua.probe, agents[1])
    assert kinds(messages + game.frames()) == ["error", "agents"]


_KEYS = "agent agents key value scope name delay breakpoints on condition trees tree id source status serial"
_VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 1e300, "", "act", "enter", "owner", "tree.bt.json", "\0%s"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(_KEYS.split()), inner),
    max_leaves=6,
)
_COMMANDS = st.builds(
    lambda type, fields: json.dumps({**fields, "type": type}).encode(),
    st.sampled_from(["watch", "breakpoints", "set", "send", "force", "pause", "step", "reload", 7, []]),
    st.dictionaries(st.sampled_from(_KEYS.split()), _VALUES),
)


@settings(max_examples=60)
@given(lines=st.lists(_COMMANDS | st.text().map(str.encode) | st.just(b"[" * 5000), max_size=6))
def test_a_garbling_editor_never_harms_the_game(counter, lines):
    game = Game(counter)
    game.attach(1)
    for line in lines:
        game.give(line + b"\n")
        game.frames()
        assert game.lua.ok
    assert kinds(game.attach())[-1] == "state"
    assert not game.lua.probe.paused(game.lua.probe)


def test_the_manuals_greeting_is_what_the_probe_says(counter):
    first, *answers = (line[2:] for line in blocks("protocol.md", "text")[0].splitlines())
    game = Game(counter, names=["Guard"])
    heard = [message for byte in first + "\n" for message in game.give(byte)]
    assert heard == [json.loads(line) for line in answers]


def test_the_manual_lists_every_command():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    names = re.findall(r'function commands\.(\w+)|say\(self, "(\w+)"', probe_source())
    assert len(names) > 15
    assert [name for name in map("".join, names) if f"`{name}`" not in page] == []


def test_the_manuals_game_loop_runs(counter):
    lua = runtime()
    lua.execute(
        """
        local loaded = package.loaded
        loaded.treewright_probe, loaded.guard = ...
        local server = { settimeout = function() end, getsockname = function() return "", 1 end }
        function server.accept() polls = (polls or 0) + 1 end
        loaded.socket = { bind = function() return server end }
        """,
        lua.execute(probe_source()),
        lua.execute(counter),
    )
    assert lua.execute(blocks("attaching.md", "lua")[0] + "update(1) return agent.bb.count, polls") == (1, 1)
