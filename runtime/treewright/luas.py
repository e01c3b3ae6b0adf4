"""lupa's Lua for each version that a project may name."""

from __future__ import annotations

from functools import cache
from importlib import import_module, resources
from types import ModuleType
from typing import Any

# lupa has no LuaJIT on macOS.
STAND_IN = "5.2"
# LuaJIT's names that the stand-in lacks. A game has them, but no preview does.
NOT_STOOD_IN = ("gcinfo", "getfenv", "jit", "loadstring", "module", "newproxy", "setfenv")


def _lupa(version: str) -> ModuleType:
    return import_module("lupa.luajit21" if version == "jit" else f"lupa.lua{version.replace('.', '')}")


@cache
def is_installed(version: str) -> bool:
    try:
        _lupa(version)
    except ImportError:
        return False
    return True


def running_version(version: str) -> str:
    return STAND_IN if version == "jit" and not is_installed(version) else version


def lupa_for(version: str) -> ModuleType:
    return _lupa(running_version(version))


def new_runtime(version: str, **options: Any) -> Any:
    runtime = lupa_for(version).LuaRuntime(register_eval=False, register_builtins=False, **options)
    if running_version(version) != version:
        runtime.execute(resources.files(__package__).joinpath("luajit_stand_in.lua").read_bytes())
    return runtime
