"""A Lua state with no files, processes, `require`, `load`, `debug` or Python in it."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from importlib import resources
from itertools import count
from typing import Any, NoReturn

from treewright.engine.values import Bridge, HostOnly
from treewright.engine.watch import MEMORY_BYTES, WATCH, limit
from treewright.luas import lupa_for, new_runtime, running_version
from treewright.problems import ScriptError, TreeError
from treewright.project import DEFAULT_LUA, LUA_VERSIONS


@cache
def packaged_lua(package: str, name: str) -> str:
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def _no_attributes(_object: Any, name: Any, _is_setting: bool) -> NoReturn:
    raise AttributeError(name)


def _as_float(whole: int) -> float:
    """For one that is too large for Lua's integers. Past its floats too it is infinite, as 1e400 is."""
    try:
        return float(whole)
    except OverflowError:
        return math.inf if whole > 0 else -math.inf


def place_of(failure: Any) -> dict[str, Any]:
    """Where a script raised, from an agent's `failure` table; empty if there is none."""
    keys = ("tree", "file", "node", "id", "name", "field", "line") if failure is not None else ()
    return {key: failure[key] for key in keys if failure[key] is not None}


class Sandbox(HostOnly):
    """`repeatable` sorts the keys in `pairs`, whose order otherwise differs from run to run."""

    def __init__(
        self, version: str = DEFAULT_LUA, *, output: Callable[[str], Any] = print, repeatable: bool = False
    ) -> None:
        if version not in LUA_VERSIONS:
            raise TreeError(f'there is no Lua "{version}"; choose from {", ".join(LUA_VERSIONS)}')
        self.lupa = lupa_for(version)
        self.version = version
        self.runtime = new_runtime(
            version,
            attribute_filter=_no_attributes,
            unpack_returned_tuples=True,
            overflow_handler=_as_float,
            # One huge string would be allocated sooner than a watchdog could look.
            max_memory=MEMORY_BYTES if WATCH.on else None,
        )
        self.globals = self.runtime.globals()
        self.host = self.runtime.execute(
            packaged_lua(__package__, "sandbox.lua"), output, object(), repeatable
        )
        start = self.host["compile"](packaged_lua(__package__, "bridge.lua"), "=bridge")
        self.bridge = Bridge(self.runtime, self.lupa.lua_type, partial(start, self.host))
        self.chunk_numbers = count(1)
        self.locator = None
        if WATCH.on:
            from treewright.engine.locating import Locator

            self.locator = Locator(str(self.lupa.__file__), running_version(version), self.run, self.host)

    def environment(self) -> Any:
        """A fresh set of globals, for trees that must not meet those of the others."""
        return self.host["environment"]()

    def run(self, source: str, name: str, *arguments: Any, environment: Any = None) -> Any:
        """Run a chunk, and return its first result. Nothing is converted."""
        with limit(f"running {name}"):
            ok, result = self.host["run"](source, f"={name}", environment, *arguments)
        if not ok:
            self.fail(result)
        return result

    def fail(self, message: str, failure: Any = None) -> NoReturn:
        """Raise for a Lua error. `failure` is the agent's account of it, if it has one."""
        raise self.error(message, failure)

    def error(self, message: str, failure: Any = None) -> ScriptError:
        cause, self.bridge.raised = self.bridge.raised, None
        if cause is not None and not isinstance(cause, Exception):
            raise cause
        if WATCH.on and (message.endswith("not enough memory") or isinstance(cause, MemoryError)):
            raise MemoryError(message)
        place = place_of(failure)
        error = ScriptError(
            message, place.get("tree", ""), place.get("id", ""), place.get("field", ""), place.get("line", 0)
        )
        if cause is not None and type(cause).__name__ in message:
            error.__cause__ = cause
        return error
