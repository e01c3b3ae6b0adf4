"""Runs exported trees from Python, in a sandboxed Lua."""

from treewright.engine.agent import Agent, Request, Status
from treewright.engine.loading import LoadedTree, load
from treewright.engine.sandbox import Sandbox
from treewright.engine.values import Table

__all__ = ["Agent", "LoadedTree", "Request", "Sandbox", "Status", "Table", "load"]
