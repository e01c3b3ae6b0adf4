"""Turns a tree into one Lua file that needs nothing else."""

from treewright.compiler.export import Export, NodeInfo, compile_bundle, compile_many

__all__ = ["Export", "NodeInfo", "compile_bundle", "compile_many"]
