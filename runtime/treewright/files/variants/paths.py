"""Keeping a base's subtree paths true in a variant that lies in another folder."""

from __future__ import annotations

import posixpath
from dataclasses import replace

from treewright.bundle import Bundle
from treewright.model import Node, Tree, all_nodes


def rebased(tree: Tree, old: str, new: str, paths: Bundle) -> Tree:
    """The tree of the key `old`, as the file `new` would have to write it."""
    if posixpath.dirname(old) == posixpath.dirname(new):
        return tree
    made: dict[int, Node] = {}
    for node in reversed(all_nodes(filter(None, [tree.root, *tree.loose]))):
        made[id(node)] = copy = replace(node, children=[made[id(child)] for child in node.children])
        if node.tree and (target := paths.resolve(old, node.tree)) != paths.resolve(new, node.tree):
            # Deep enough for a file outside the folder, whose key starts with "../".
            root = "/" + "_/" * (target + new).count("../")
            relative = posixpath.relpath(posixpath.join(root, target), root + posixpath.dirname(new))
            copy.tree = relative if relative.startswith("../") else "./" + relative
    return replace(tree, root=tree.root and made[id(tree.root)], loose=[made[id(top)] for top in tree.loose])
