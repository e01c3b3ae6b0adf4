"""Runs exported trees from Python, in a sandboxed Lua."""

from treewright.engine.agent import Agent, LoadedTree, Request, Status
from treewright.engine.loading import load, load_roster
from treewright.engine.sandbox import Sandbox
from treewright.engine.values import Table

__all__ = ["Agent", "LoadedTree", "Request", "Sandbox", "Status", "Table", "load", "load_roster"]
