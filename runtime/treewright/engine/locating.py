"""Asks a stuck Lua state where it is, from another thread, just before its process is ended.

A hook that is always set would halve the speed of every tick. So, as the `lua` program does for
Ctrl+C, the hook is switched on from outside when it is needed. lupa's builds for Linux and macOS export
the C functions for that. Those for Windows export none, so there we write the same fields that they would.
"""

from __future__ import annotations

import ctypes
import queue
from collections.abc import Callable
from ctypes import c_int, c_ubyte, c_void_p
from typing import Any, Final

_COUNT_MASK = 8
_FIRST_COUNT = 10**9
_PATIENCE_SECONDS = 0.3
_PREPARE = """
local host, deliver, count, library = ...
local function hook() host.sethook() deliver(host.text(host.traceback())) end
host.sethook(hook, "", count)
local push_thread = library and host.loadlib and host.loadlib(library, "lua_pushthread")
local main = push_thread and push_thread() or coroutine.running()
-- Before 5.2 Lua cannot name the main thread, but its table of hooks goes by the thread's address.
for _, hooks in next, main and {} or host.registry, nil do
  for thread, each in next, type(hooks) == "table" and hooks or {}, nil do
    if each == hook and type(thread) == "userdata" then main = thread end
  end
end
if not main then
  host.sethook()
  return nil
end
-- A coroutine that fails in a C function keeps its arguments: here, those that `traceback` takes.
host.spare_thread = coroutine.create(function(...) string.rep(...) end)
coroutine.resume(host.spare_thread, main, "", 0)
return { tostring(main), tostring(host.spare_thread), tostring(host.traceback) }
"""


class _Functions:
    """Reaches a state through Lua's C functions."""

    def __init__(self, library: ctypes.CDLL, main: int, spare: int) -> None:
        self._library, self._main, self._spare = library, c_void_p(main), c_void_p(spare)
        library.lua_gethook.restype = c_void_p
        library.lua_tolstring.restype = ctypes.c_char_p
        self._hook = c_void_p(library.lua_gethook(self._main))
        library.lua_sethook(self._main, None, 0, 0)

    def interrupt(self) -> None:
        self._library.lua_sethook(self._main, self._hook, _COUNT_MASK, 1)

    def peek(self) -> bytes:
        self._library.luaL_traceback(self._spare, self._main, None, 0)
        return bytes(self._library.lua_tolstring(self._spare, -1, None))


def _pointer_at(address: int) -> int:
    return c_void_p.from_address(address).value or 0


class _Fields:
    """Reaches a state through its memory, as lstate.h lays it out on a 64-bit machine."""

    # In lua_State: `hookmask`, and `basehookcount`, which `hookcount` follows.
    _HOOKS: Final = {
        "5.1": (100, 104), "5.2": (72, 76), "5.3": (200, 188), "5.4": (192, 184), "5.5": (196, 188)
    }  # fmt: skip
    _TOP, _CALL = 16, 32
    # In CallInfo: `trap`, and the byte and bit of `callstatus` that mark a C function.
    _TRAP = 40
    _IS_C: Final = {"5.4": (62, 0x02), "5.5": (61, 0x80)}
    _VALUE_SIZE, _STRING_HEADER = 16, 24

    def __init__(self, version: str, main: int, spare: int, traceback: str) -> None:
        """Raises LookupError, having written nothing, unless the hook is found where it is expected."""
        self._version, self._main, self._spare, self._traceback = version, main, spare, traceback
        mask, count = self._HOOKS[version]
        self._mask, self._counts = c_ubyte.from_address(main + mask), (c_int * 2).from_address(main + count)
        if (ctypes.sizeof(c_void_p), self._mask.value, self._counts[0]) != (8, _COUNT_MASK, _FIRST_COUNT):
            raise LookupError(version)
        self._mask.value = 0

    def interrupt(self) -> None:
        self._counts[0] = self._counts[1] = 1
        self._mask.value = _COUNT_MASK
        if self._version in self._IS_C:
            # A running function looks only at a flag of its own.
            call = _pointer_at(self._main + self._CALL)
            byte, bit = self._IS_C[self._version]
            if not c_ubyte.from_address(call + byte).value & bit:
                c_int.from_address(call + self._TRAP).value = 1

    def peek(self) -> bytes:
        ctypes.CFUNCTYPE(c_int, c_void_p)(_address(self._traceback))(self._spare)
        text = _pointer_at(_pointer_at(self._spare + self._TOP) - self._VALUE_SIZE) + self._STRING_HEADER
        # From 5.5 on, a long string holds a pointer to its text.
        return ctypes.string_at(_pointer_at(text) if self._version == "5.5" else text)


class Locator:
    def __init__(self, library_file: str, version: str, run: Callable[..., Any], host: Any) -> None:
        """`library_file` is lupa's compiled module. The others are those of the `Sandbox`."""
        self._answers: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._state: _Functions | _Fields | None = None
        # Lua 5.1 has no luaL_traceback, and LuaJIT's stack is out of date while compiled code runs.
        self._can_peek = version not in ("5.1", "jit")
        library = ctypes.CDLL(library_file)
        exports = hasattr(library, "lua_sethook")
        names = run(_PREPARE, "locator", host, self._answers.put, _FIRST_COUNT, exports and library_file)
        if names is None:
            return
        main, spare = _address(names[1]), _address(names[2])
        try:
            if exports:
                self._state = _Functions(library, main, spare)
            else:
                self._state = _Fields(version, main, spare, names[3])
        except LookupError:
            host.sethook()

    def traceback(self) -> str:
        """Lua's traceback, or "". The state is not fit for use afterwards."""
        if self._state is None:
            return ""
        self._state.interrupt()
        try:
            return self._answers.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            if not self._can_peek:
                return ""
        # No instruction ran, so it is inside one call (a string pattern, say) and its stack stands still.
        return self._state.peek().decode(errors="replace")


def _address(shown: str) -> int:
    return int(shown.split()[1], 16)
