import random
from itertools import combinations

import pytest
from PySide6.QtCore import QRectF

from tests.canvas.trees import document_of, node, overlaps
from treewright.model import Layout, Transition, Tree
from treewright.tidy import tidy_positions
from treewright_editor.canvas.editing import catalogue, hits
from treewright_editor.canvas.editing.actions import Editing
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.layout.chunks import wire_points
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import Document, edits

both_ways = pytest.mark.parametrize("direction", ["down", "right"])


def random_tree(seed, direction, size=120):
    chance = random.Random(seed)
    nodes = [node("n0", "selector")]
    for number in range(1, size):
        kind = "state_machine" if chance.random() < 0.1 else "sequence"
        nodes.append(node(f"n{number}", kind, precondition="a and " * chance.choice([0, 0, 2, 14])))
        chance.choice(nodes[-12:-1]).children.append(nodes[-1])
    for machine in (each for each in nodes if each.type == "state_machine" and each.children):
        states = [state.id for state in machine.children]
        machine.transitions = [
            Transition(chance.choice([*states, "*"]), chance.choice(states), "hit") for _ in range(4)
        ]
    return Tree(nodes[0], layout=Layout(direction=direction))


@both_ways
@pytest.mark.parametrize("seed", range(6))
def test_a_tidy_tree_has_no_overlaps_and_keeps_run_order(qapp, seed, direction):
    scene = Scene(Document(random_tree(seed, direction)))
    assert not overlaps(scene)
    for card in scene.cards.values():
        across = [child.u for child in card.children]
        assert across == sorted(across) and all(child.box.v0 > card.box.v1 for child in card.children)
        assert not across or across[0] <= card.u <= across[-1]
    labels = [arrow.label_box for machine in scene.machines for arrow in scene.diagram_of(machine).arrows]
    assert labels and not any(label.meets(card.box) for label in labels for card in scene.cards.values())


@both_ways
def test_positions_without_qt_have_no_overlaps(direction):
    positions = tidy_positions(random_tree(7, direction), lambda _node: (100, 40))
    rects = [QRectF(x, y, 100, 40) for x, y in positions.values()]
    assert len(rects) == 120 and not any(a.intersects(b) for a, b in combinations(rects, 2))


def test_the_index_finds_every_card_and_wire_of_a_large_tree(qapp):
    document = Document(random_tree(3, "down", 400))
    scene = Scene(document)
    for card in random.Random(1).sample(list(scene.cards.values()), 400):
        assert hits.card_at(scene, (card.u, card.v)) is card
        if card.parent and not card.is_state:
            assert hits.wire_at(scene, (card.u, card.box.v0 - 4), 2) is card
            assert wire_points(card)[1][1] == card.parent.bus[0]


def test_a_node_without_a_position_finds_room_among_those_with_one(qapp):
    tree = Tree(node("root", "selector", node("a"), node("new"), node("b")))
    tree.layout.positions = {"root": (0, 0), "a": (-90, 120), "b": (90, 120)}
    scene = Scene(Document(tree))
    assert not overlaps(scene) and scene.position_of(scene.cards["b"]) == (90, 120)


@both_ways
@pytest.mark.parametrize("seed", range(4))
def test_new_nodes_push_only_their_neighbourhood_aside(qapp, seed, direction):
    document, chance = document_of(random_tree(seed, direction)), random.Random(seed)
    scene = Scene(document)
    document.changed.connect(lambda _change: scene.update())
    edits.move(document, scene.unsaved_positions(scene.tops[0]))
    wait, moved = catalogue.entry_of(document.project.node_type("wait")), 0
    for parent in chance.sample([card for card in scene.cards.values() if card.children], 8):
        before = dict(document.tree.layout.positions)
        Editing(scene).add(wait, Target(parent, chance.randint(0, len(parent.children))))
        moved += len(before.items() - document.tree.layout.positions.items())
        assert not overlaps(scene)
    assert moved < 8 * len(document) / 3
