"""Opening and saving a tree file."""

from __future__ import annotations

from pathlib import Path

from treewright import limits
from treewright.files.comments import place_comments
from treewright.files.exports import bundle_from_json
from treewright.files.formats import TREE_FORMAT, is_export, require_format, save_text
from treewright.files.json.fields import LINES, lines_to_json
from treewright.files.json.reader import TOO_DEEP, TOO_MANY, Comment, parse_with_comments
from treewright.files.json.writer import dump_json
from treewright.files.tree_reader import read_tree_object, unread_problems
from treewright.files.tree_writer import tree_to_json
from treewright.files.variants import is_variant, stored_form, variant_from_json, variant_to_json
from treewright.model import Json, Tree, Variant
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError


def parse_tree_file(text: str, file: str = "") -> Tree | Variant:
    """What the file itself holds. A `Library` resolves a variant."""
    data, comments = parse_with_comments(text, file)
    return open_tree_file(data, file, comments)


def open_tree_file(data: Json, file: str, comments: list[Comment]) -> Tree | Variant:
    if not is_variant(data):
        return open_tree(data, file, comments)
    require_format(data, TREE_FORMAT, file)
    remarks = place_comments(data, "variant", comments)
    variant = variant_from_json(data, file)
    if remarks:
        note = LINES.take(variant.keys.get("note") or "")
        variant.keys["note"] = lines_to_json("\n".join(filter(None, [note, *remarks])))
    return variant


def tree_file_to_json(tree: Tree | Variant) -> dict[str, Json]:
    """A tree that was resolved from a variant is stored as one."""
    stored = stored_form(tree)
    return variant_to_json(stored) if isinstance(stored, Variant) else tree_to_json(stored)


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
    if is_variant(data):
        message = Phrase("this is a variant, which can only be opened from its file, beside its base")
        raise TreeError(Problem(message, file=file, field="base"))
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


def dump_tree(tree: Tree | Variant) -> str:
    return dump_json(tree_file_to_json(tree))


def save_tree(tree: Tree | Variant, path: Path | str) -> None:
    """Raises TreeError rather than write over a newer format, or write what could not be opened again."""
    if isinstance(tree, Tree):
        require_within_limits(tree, path)
    save_text(Path(path), dump_tree(tree), TREE_FORMAT)


def require_within_limits(tree: Tree, path: Path | str) -> None:
    if reason := past_limits(tree):
        raise TreeError(Problem(Phrase("not saved: {reason}", reason=reason), file=str(path)))


def past_limits(tree: Tree) -> str:
    """How the tree is too large, if it is."""
    row, count, level = [top for top in (tree.root, *tree.loose) if top], 0, 0
    while row:
        count, level = count + len(row), level + 1
        row = [child for node in row for child in node.children]
    return TOO_MANY if count > limits.NODES else TOO_DEEP if level > limits.LEVELS else ""
