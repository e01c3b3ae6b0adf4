"""Asks a stuck Lua state where it is, from another thread, just before its process is ended.

A hook that is always set would halve the speed of every tick. So, as the `lua` program does for
Ctrl+C, the hook is set from outside when it is needed. That takes Lua's C functions, which lupa's
builds for Linux and macOS export; elsewhere nothing is found.
"""

from __future__ import annotations

import ctypes
import queue
from collections.abc import Callable
from typing import Any

_COUNT_MASK = 8
_PATIENCE_SECONDS = 0.3
_PREPARE = """
local host, library, deliver = ...
local push_thread = host.loadlib(library, "lua_pushthread")
-- A lupa built from source has no loadlib, and before 5.2 only C can name the main thread.
local main = push_thread and push_thread() or coroutine.running()
if not main then return nil end
local spare = coroutine.create(function() end)
host.spare_thread = spare
host.sethook(function() host.sethook() deliver(host.text(host.traceback())) end, "", 1e9)
return { tostring(main), tostring(spare) }
"""


class Locator:
    def __init__(self, library_file: str, version: str, run: Callable[..., Any], host: Any) -> None:
        """`library_file` is lupa's compiled module. The others are those of the `Sandbox`."""
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._library: Any = None
        # Lua 5.1 has no luaL_traceback, and LuaJIT's stack is out of date while compiled code runs.
        self._can_peek = version not in ("5.1", "jit")
        library = ctypes.CDLL(library_file)
        if not hasattr(library, "lua_sethook"):
            return
        threads = run(_PREPARE, "locator", host, library_file, self._answers.put)
        if threads is None:
            return
        self._main, self._spare = (ctypes.c_void_p(int(threads[i].split()[1], 16)) for i in (1, 2))
        self._library = library
        self._library.lua_gethook.restype = ctypes.c_void_p
        self._library.lua_tolstring.restype = ctypes.c_char_p
        self._hook = ctypes.c_void_p(self._library.lua_gethook(self._main))
        self._library.lua_sethook(self._main, None, 0, 0)

    def traceback(self) -> str:
        """Lua's traceback, or "". The state is not fit for use afterwards."""
        if self._library is None:
            return ""
        self._library.lua_sethook(self._main, self._hook, _COUNT_MASK, 1)
        try:
            return self._answers.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            if not self._can_peek:
                return ""
        # No instruction ran, so it is inside one call (a string pattern, say) and its stack stands still.
        self._library.luaL_traceback(self._spare, self._main, None, 0)
        return bytes(self._library.lua_tolstring(self._spare, -1, None)).decode(errors="replace")
