"""Finds the mistakes in a tree before the game does. A bundle with no error here compiles."""

from treewright.checks.bundles import check_bundle, check_bundles, check_script
from treewright.checks.projects import check_project

__all__ = ["check_bundle", "check_bundles", "check_project", "check_script"]
