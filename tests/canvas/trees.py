"""Small trees for the canvas's tests, and what must be true of any canvas."""

import random
from itertools import combinations
from operator import attrgetter

from treewright.model import Node, Transition, Tree
from treewright_editor.canvas.layout.make_room import RoomMaker
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Document


def node(node_id, type="action", *children, **fields):
    return Node(node_id, type, node_id, children=list(children), **fields)


def guard():
    fight = node("fight", "sequence", node("chase"), node("bite"), precondition="bb.target")
    patrol = node("patrol", "sequence", node("walk"), node("look"))
    return Tree(node("root", "selector", node("flee"), fight, patrol))


GUARD = "root(flee fight(chase bite) patrol(walk look))"


def machine():
    states = node("idle"), node("hunt", "sequence", node("run")), node("rest")
    return Tree(node("mind", "state_machine", *states, transitions=[Transition("idle", "hunt", "seen")]))


def shape(document):
    """As `root(a b(c)) | loose`, by name, or by type where there is none."""

    def text(each):
        return each.label + (f"({' '.join(map(text, each.children))})" if each.children else "")

    return " | ".join(map(text, document.tops()))


def overlaps(scene):
    return [(a.id, b.id) for a, b in combinations(scene.cards.values(), 2) if a.box.meets(b.box)]


def drawing(scene):
    looks = attrgetter("id", "number", "face", "box", "hidden", "dim", "disabled", "has_position")
    return [(card.parent and card.parent.id, *looks(card)) for card in scene.cards.values()]


def assert_agrees(view):
    """What the view has kept up to date is what a new one would show."""
    kept, fresh = view.sheet, Scene(view.document)
    assert drawing(kept) == drawing(fresh)
    assert [card.id for card in kept.batch.cards] == list(kept.cards)
    assert [card.id for card in kept.machines] == [card.id for card in fresh.machines]
    assert [kept.is_by_hand(top) for top in kept.tops] == [fresh.is_by_hand(top) for top in fresh.tops]
    assert kept.bounds == fresh.bounds
    assert [each.pieces for each in kept.frames.values()] == [each.pieces for each in fresh.frames.values()]
    assert all(key in view.document for frame in view.document.tree.layout.frames for key in frame.held)
    assert all(chunk.bounds.holds(card.u, card.v) for chunk in kept.batch.chunks for card in chunk.cards)


def bushy(count, seed):
    chance = random.Random(seed)
    nodes = [node("n0", "selector")]
    for parent in nodes:
        for _ in range(min(chance.randint(1, 4), count - len(nodes))):
            nodes.append(
                node(f"n{len(nodes)}", "sequence", precondition="bb.far and " * chance.randint(0, 3))
            )
            parent.children.append(nodes[-1])
        if len(parent.children) > 1 and chance.random() < 0.3:
            parent.type = "state_machine"
            parent.transitions = [Transition(parent.children[-1].id, parent.children[0].id, "again")]
    return Tree(nodes[0])


def document_of(tree):
    """One that makes room as a workspace's documents do."""
    document = Document(tree)
    document.history.finishing.append(RoomMaker())
    return document
