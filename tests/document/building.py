"""Trees written as text, so that a test shows the shape that it means."""

import re

from treewright.model import Node, Tree
from treewright_editor.document import Document

_TYPES = {"s": "selector", "q": "sequence", "m": "state_machine", "i": "invert", "u": "utility"}


def _parse(words):
    word = words.pop(0)
    node = Node(word, _TYPES.get(word[0], "action"), name=word)
    if words[:1] == ["("]:
        words.pop(0)
        while words[0] != ")":
            node.children.append(_parse(words))
        words.pop(0)
    return node


def tree_of(text):
    """ "s(a q(b)) c": a selector, and c detached. A word's first letter gives its type."""
    words, tops = re.findall(r"\w+|[()]", text), []
    while words:
        tops.append(_parse(words))
    return Tree(tops[0] if tops else None, loose=tops[1:])


def document_of(text):
    return Document(tree_of(text))


def shape(document):
    def show(node):
        return node.label + (f"({' '.join(map(show, node.children))})" if node.children else "")

    return " ".join(["-"] * (document.tree.root is None) + [show(top) for top in document.tops()])
