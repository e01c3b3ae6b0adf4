"""Reading and writing trees, projects and JSON exports."""

from treewright.files.disk import write_all, write_atomic
from treewright.files.exports import bundle_from_json, bundle_to_json, bundles_from_json, bundles_to_json
from treewright.files.json.reader import parse_json
from treewright.files.json.writer import dump_json
from treewright.files.library import Library, find_trees, read_tree, tree_stem
from treewright.files.projects import (
    dump_project,
    find_project,
    parse_project,
    project_from_json,
    project_to_json,
    read_project,
    save_project,
    type_to_json,
)
from treewright.files.specs import argument_to_json, spec_to_json
from treewright.files.text import read_text
from treewright.files.tree_reader import node_from_json
from treewright.files.tree_writer import node_to_json, tree_to_json
from treewright.files.trees import dump_tree, parse_tree, parse_tree_file, save_tree, tree_from_json
from treewright.files.usage import present_nodes

__all__ = [
    "Library",
    "argument_to_json",
    "bundle_from_json",
    "bundle_to_json",
    "bundles_from_json",
    "bundles_to_json",
    "dump_json",
    "dump_project",
    "dump_tree",
    "find_project",
    "find_trees",
    "node_from_json",
    "node_to_json",
    "parse_json",
    "parse_project",
    "parse_tree",
    "parse_tree_file",
    "present_nodes",
    "project_from_json",
    "project_to_json",
    "read_project",
    "read_text",
    "read_tree",
    "save_project",
    "save_tree",
    "spec_to_json",
    "tree_from_json",
    "tree_stem",
    "tree_to_json",
    "type_to_json",
    "write_all",
    "write_atomic",
]
