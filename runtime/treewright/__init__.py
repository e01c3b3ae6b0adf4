"""Treewright without its window: model, files, checks, compiler and engine."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from treewright import started  # noqa: F401 (notes the time, before any other module is loaded)

if TYPE_CHECKING:
    from treewright.engine.agent import Agent, LoadedTree, Request, Status
    from treewright.engine.loading import load, load_roster
    from treewright.problems import ScriptError, TreeError

__all__ = ["Agent", "LoadedTree", "Request", "ScriptError", "Status", "TreeError", "load", "load_roster"]


def __getattr__(name: str) -> object:
    # Every part of the product imports this package, and most of them never need Lua.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = "treewright.problems" if name.endswith("Error") else "treewright.engine"
    value = globals()[name] = getattr(import_module(home), name)
    return value
