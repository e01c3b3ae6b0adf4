"""Asks the real Luas whether a text compiles, and what their libraries hold. Nothing is ever run."""

from __future__ import annotations

import re
import threading
from functools import cache, lru_cache
from typing import Any, NamedTuple

from treewright.luas import NOT_STOOD_IN, is_installed, new_runtime
from treewright.phrases import Phrase

# The leading space keeps the text from being taken for bytecode or a "#!" line.
_HELPERS = b"""
local compile = loadstring or load
local names = {}
for name, value in pairs(_G) do
  names[#names + 1] = name
  if type(value) == "table" and name ~= "_G" then
    for member in pairs(value) do names[#names + 1] = name .. "." .. tostring(member) end
  end
end
return table.concat(names, " "), function(text) return (select(2, compile(" " .. text, "=script"))) end
"""
_lock = threading.Lock()


class SyntaxFault(NamedTuple):
    message: str
    line: int


def lua_title(version: str) -> str:
    return "LuaJIT" if version == "jit" else f"Lua {version}"


@cache
def _lua(version: str) -> tuple[frozenset[str], Any]:
    listed, complaint = new_runtime(version, encoding=None).execute(_HELPERS)
    names = frozenset(name for name in listed.decode().split() if not name.startswith("python"))
    return names.union(() if is_installed(version) else NOT_STOOD_IN), complaint


def standard_names(version: str) -> frozenset[str]:
    """The globals of this Lua, and its libraries' members as in "math.floor"."""
    return _lua(version)[0]


def syntax_fault(chunk: str, versions: tuple[str, ...]) -> SyntaxFault | None:
    """The first complaint of any of these Luas. It names the Lua if another would accept the text."""
    data = chunk.encode("utf-8", "replace")
    for version in versions:
        if complaint := _complaint(version, data):
            match = re.match(r"script:(\d+): (.*)", complaint, re.DOTALL)
            line, message = (int(match[1]), match[2]) if match else (1, complaint)
            message = " ".join(message.split())[:200]
            if any(not _complaint(other, data) for other in (*versions, "5.4")):
                message += Phrase(
                    ' ({version}, which the project\'s "lua" names, does not have this)',
                    version=lua_title(version),
                )
            return SyntaxFault(message, line)
    return None


@lru_cache(maxsize=256)
def file_fault(source: str, versions: tuple[str, ...]) -> SyntaxFault | None:
    """The same for a whole file, which every tree of a project would otherwise ask about again."""
    return syntax_fault(source, versions)


def _complaint(version: str, data: bytes) -> str:
    with _lock:
        complaint: bytes | None = _lua(version)[1](data)
    return complaint.decode("utf-8", "replace") if complaint else ""
