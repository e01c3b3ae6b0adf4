"""Converts the trees of behavior3, behavior3lua, BehaviorTree.CPP and behaviac into a project."""

from treewright.importers.batch import Options
from treewright.importers.importing import import_files, plan_import
from treewright.importers.report import ImportedTree, Report

__all__ = ["ImportedTree", "Options", "Report", "import_files", "plan_import"]
