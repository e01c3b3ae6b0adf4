"""Fuzzes both readers of the debugging protocol. Needs `pip install atheris`; it opens no socket.

    python -m fuzz.protocol WORK_FOLDER -max_total_time=600

An input is lines of the protocol. They go to the editor's reader and on into the debugger's history, and
to a probe in a running game. Only the Python side guides the search. The corpus and any crash are kept in
WORK_FOLDER; make each crash a test in tests/attach.
"""

import io
import json
import random
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["treewright.simulation", "treewright.debugging"]):
    from treewright.debugging.history import BadMessage, History
    from treewright.protocol.game_edits import GameEdits
    from treewright.protocol.game_reader import read_game
    from treewright.protocol.message_shapes import is_well_formed

from tests.attach.game import Game, exported
from tests.engine.making import action

WORK = Path(sys.argv[1])
_LEAVES = [
    action("bb.n = (bb.n or 0) + 1 request('step', bb.n)", precondition="now < 9"),
    action("error(1)", "bad"),
]
SOURCE = exported(WORK / "project", {"id": "root", "type": "selector", "children": _LEAVES})
PLACE = {"tree": "tree.bt.json", "id": "act"}
COMMANDS = [
    {"type": "hello", "protocol": 1},
    {"type": "watch", "agents": [1]},
    {"type": "breakpoints", "breakpoints": [PLACE | {"on": "success", "agent": 1, "condition": "bb.n > 2"}]},
    {"type": "set", "agent": 1, "scope": "owner", "key": "hp", "value": {"a": [1.5, "\N{PAW PRINTS}"]}},
    {"type": "send", "agent": 1, "name": "noise", "lua": "now", "delay": 0},
    {"type": "force", "agent": 1, "status": "failure", "hold": False, **PLACE},
    {"type": "reload", "serial": 1, "trees": [{"tree": "tree.bt.json", "source": "return Tree"}]},
    *({"type": kind} for kind in ("step", "pause", "play", "ping")),
]
ODD = [
    None,
    True,
    0,
    -1,
    2,
    2**63,
    10**400,
    0.5,
    1e308,
    float("nan"),
    "",
    "\0",
    "\ud800",
    "x" * 300 + ".json",
    [],
    {},
]
# Commands carry Lua, so the game has nothing that reaches outside it, and no script may run for long.
FENCE = """
local source = ...
local tree, sethook = load(source)(), debug.sethook
return function(text, name)
  return load(text, name, "t", { Tree = tree })
end, function() sethook(function() error("too long") end, "", 1e7) end
"""


def lines_of(messages):
    return "".join(json.dumps(message) + "\n" for message in messages).encode()


def new_game():
    game = Game(SOURCE)
    game.lua.probe.load, restart_limit = game.runtime.execute(FENCE, SOURCE)
    restart_limit()
    return game


def editor_reads(data):
    history = History()
    for message, _ in read_game(io.BytesIO(data), GameEdits(WORK / "project", {"trees": {}}), "the game"):
        json.dumps(message, ensure_ascii=False, allow_nan=False).encode()
        try:
            history.take(message)
        except BadMessage:
            continue
    assert message["type"] == "ended"


def game_reads(data):
    game = new_game()
    game.attach(1)
    for line in data.split(b"\n")[:20]:
        game.lua.give(line + b"\n")
        game.lua.frames(1)
        assert game.lua.ok or game.lua.status.startswith("tree: "), game.lua.status
    said = game.runtime.eval("function(game) return (game.take():gsub('[\\128-\\255]', '?')) end")(game.lua)
    for line in filter(None, said.split("\n")):
        assert is_well_formed(json.loads(line)), line


def test_one(data):
    (game_reads if data.startswith(b">") else editor_reads)(data.removeprefix(b">"))


def mutate(data, most, seed):
    """Half the time, swaps one value for an odd one: changed bytes alone are rarely still JSON."""
    chance = random.Random(seed)
    head, lines = data[:1] * data.startswith(b">"), data.removeprefix(b">").split(b"\n")
    at = chance.randrange(len(lines))
    try:
        message = holder = json.loads(lines[at])
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (holder[key] and isinstance(holder[key], dict | list) and chance.random() < 0.8):
                break
            holder = holder[key]
        holder[key] = chance.choice(ODD)
        lines[at] = json.dumps(message).encode()
    except (ValueError, TypeError, IndexError, RecursionError):
        return atheris.Mutate(data, most)
    return (head + b"\n".join(lines))[:most] if chance.random() < 0.5 else atheris.Mutate(data, most)


def write_seeds(corpus):
    game = new_game()
    answers = [answer for command in COMMANDS for answer in game.give(lines_of([command])) + game.frames()]
    corpus.mkdir(exist_ok=True)
    (corpus / "from-editor").write_bytes(b">" + lines_of(COMMANDS))
    (corpus / "from-game").write_bytes(lines_of(answers))


if __name__ == "__main__":
    write_seeds(WORK / "corpus")
    flags = [sys.argv[0], str(WORK / "corpus"), f"-artifact_prefix={WORK}/", "-timeout=20", *sys.argv[2:]]
    atheris.Setup(flags, test_one, custom_mutator=mutate)
    atheris.Fuzz()
