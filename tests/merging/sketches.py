"""Trees written as "r(a b(c))": ids, with their children in brackets. Loose branches follow the root."""

import re

from treewright.files import tree_from_json


def data(text, keys=None, **nodes):
    stack = [[]]
    for word in re.findall(r"\w+|[()]", text):
        if word == "(":
            stack.append(stack[-1][-1].setdefault("children", []))
        elif word == ")":
            stack.pop()
        else:
            kind = {"d": "invert", "m": "state_machine"}.get(word[0], "sequence")
            stack[-1].append({"id": word, "type": kind} | nodes.get(word, {}))
    root, *loose = stack[0]
    return {"format": "treewright/1", "root": root, "loose": loose} | (keys or {})


def sketch(text, keys=None, **nodes):
    """Ids that start with d are decorators, and with m machines. `nodes` has further keys by id."""
    tree, problems = tree_from_json(data(text, keys, **nodes))
    assert problems == []
    return tree


def shape(tree):
    def text(node):
        return node.id + (f"({' '.join(map(text, node.children))})" if node.children else "")

    return " ".join(text(top) for top in (tree.root, *tree.loose) if top)


def find(tree, node_id):
    return next(node for node in tree.walk() if node.id == node_id)
