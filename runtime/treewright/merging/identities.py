"""Finding again the nodes of a file that was typed without ids.

Their ids come from their positions, so one insertion would otherwise make every later node another.
"""

from __future__ import annotations

import hashlib
from collections.abc import Container

from treewright.files.tree_writer import node_fields
from treewright.merging.values import fingerprint, pair_up
from treewright.model import Node, Tree


def borrow_ids(tree: Tree, written: Container[str], earlier: Tree) -> None:
    """Gives each node whose id is not among those `written` in its file the id of its match in `earlier`."""
    nameless = [node for node in tree.walk() if node.id not in written]
    if not nameless:
        return
    contents = _contents(tree) | _contents(earlier)
    known = {node.id: node for node in earlier.walk()}
    taken = {node.id for node in tree.walk() if node.id in written}
    settled: dict[int, str] = {}

    def match(old: list[Node], new: list[Node], *, loosely: bool) -> None:
        old = [node for node in old if node.id not in taken]
        new = [node for node in new if node.id not in written and id(node) not in settled]
        likenesses = [lambda node: contents[id(node)]]
        if loosely:
            likenesses += [
                _own_content,
                lambda node: node.name or str(id(node)),
                lambda node: node.type + node.name,
            ]
        for index, old_index in pair_up(old, new, *likenesses).items():
            settled[id(new[index])] = old[old_index].id
            taken.add(old[old_index].id)

    def descend() -> None:
        for node in tree.walk():
            if like := known.get(node.id if node.id in written else settled.get(id(node), "")):
                match(like.children, node.children, loosely=True)

    match([earlier.root] if earlier.root else [], [tree.root] if tree.root else [], loosely=True)
    match(earlier.loose, tree.loose, loosely=True)
    descend()
    # What is left may have been moved.
    match(list(known.values()), nameless, loosely=False)
    descend()
    renamed = {}
    for node in nameless:
        fresh = settled.get(id(node))
        if fresh is None:
            fresh = "n" + hashlib.sha256(f"{node.id} {contents[id(node)]}".encode()).hexdigest()[:8]
            while fresh in taken or fresh in known:
                fresh += "_"
            taken.add(fresh)
        renamed[node.id], node.id = fresh, fresh
    for transition in (each for node in tree.walk() for each in node.transitions):
        transition.source = renamed.get(transition.source, transition.source)
        transition.target = renamed.get(transition.target, transition.target)
    tree.layout.positions = {renamed.get(key, key): spot for key, spot in tree.layout.positions.items()}
    tree.layout.folded = {renamed.get(key, key) for key in tree.layout.folded}
    for frame in tree.layout.frames:
        frame.members = frame.members and tuple(renamed.get(key, key) for key in frame.members)


def _own_content(node: Node) -> str:
    return fingerprint(node_fields(node) | {"id": ""})


def _contents(tree: Tree) -> dict[int, str]:
    """A digest of each branch, by its top's identity."""
    digests: dict[int, str] = {}
    for node in reversed(list(tree.walk())):
        text = _own_content(node) + "".join(digests[id(child)] for child in node.children)
        digests[id(node)] = hashlib.sha256(text.encode()).hexdigest()
    return digests
