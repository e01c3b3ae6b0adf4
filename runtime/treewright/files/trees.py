"""Opening and saving a tree file."""

from __future__ import annotations

from pathlib import Path

from treewright import limits
from treewright.files.comments import place_comments
from treewright.files.exports import bundle_from_json
from treewright.files.formats import TREE_FORMAT, is_export, require_format, save_text
from treewright.files.json_reader import TOO_DEEP, TOO_MANY, Comment, parse_with_comments
from treewright.files.json_writer import dump_json
from treewright.files.text import read_text
from treewright.files.tree_reader import read_tree_object, unread_problems
from treewright.files.tree_writer import tree_to_json
from treewright.model import Json, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError


def read_tree(path: Path | str) -> tuple[Tree, list[Problem]]:
    """The tree and what is wrong with its keys. Raises TreeError only if nothing can be opened."""
    return parse_tree(read_text(path), str(path))


def parse_tree(text: str, file: str = "") -> tuple[Tree, list[Problem]]:
    data, comments = parse_with_comments(text, file)
    tree = open_tree(data, file, comments)
    return tree, unread_problems(tree, file)


def tree_from_json(data: Json, file: str = "") -> tuple[Tree, list[Problem]]:
    tree = open_tree(data, file, [])
    return tree, unread_problems(tree, file)


def open_tree(data: Json, file: str, comments: list[Comment]) -> Tree:
    if is_export(data):
        bundle = bundle_from_json(data, file)
        return bundle.trees[bundle.main]
    require_format(data, TREE_FORMAT, file)
    if "format" not in data and not isinstance(data.get("root"), dict):
        message = Phrase(
            'this is not a Treewright tree: it has no "format": "{format}" and no root '
            "node; `treewright import` converts the trees of other tools",
            format=TREE_FORMAT,
        )
        raise TreeError(Problem(message, file=file))
    remarks = place_comments(data, "tree", comments)
    tree = read_tree_object(data, file)
    tree.note = "\n".join(filter(None, [tree.note, *remarks]))
    return tree


def dump_tree(tree: Tree) -> str:
    return dump_json(tree_to_json(tree))


def save_tree(tree: Tree, path: Path | str) -> None:
    """Raises TreeError rather than write over a newer format, or write what could not be opened again."""
    require_within_limits(tree, path)
    save_text(Path(path), dump_tree(tree), TREE_FORMAT)


def require_within_limits(tree: Tree, path: Path | str) -> None:
    row, count, level = [top for top in (tree.root, *tree.loose) if top], 0, 0
    while row:
        count, level = count + len(row), level + 1
        row = [child for node in row for child in node.children]
    if count > limits.NODES or level > limits.LEVELS:
        reason = TOO_MANY if count > limits.NODES else TOO_DEEP
        raise TreeError(Problem(Phrase("not saved: {reason}", reason=reason), file=str(path)))
