"""The Lua module that a game loads so that the editor can attach to it. The preview loads it too."""

from functools import cache
from importlib import resources

PROTOCOL = 1
DEFAULT_PORT = 7447
PROBE_FILE = "treewright_probe.lua"

_PARTS = ("json", "owners", "reports", "tracing", "commands", "probe")
_HEAD = """\
-- Lets the Treewright editor attach to a running game. Pure Lua 5.1 to 5.5 and LuaJIT. MIT licence.
--
--   local probe = require("treewright_probe").listen()   -- or .new{ send = ..., receive = ... }
--   probe:add(agent, "Guard 1")                          -- and probe:remove(agent) when it dies
--   probe:poll()                                         -- once a frame, outside any tick
--
-- Whoever attaches can run Lua in the game, so leave this out of what you ship.
local parts = {}
"""


@cache
def probe_source() -> str:
    """The parts in this folder, joined into the one file that a game takes."""
    sections = [_HEAD]
    for name in _PARTS:
        text = resources.files(__name__).joinpath(f"{name}.lua").read_text(encoding="utf-8")
        for other in _PARTS:
            text = text.replace(f'require("{other}")', f"parts.{other}")
        sections.append(f"parts.{name} = (function()\n{text}end)()\n")
    return "\n".join([*sections, "return parts.probe\n"])
