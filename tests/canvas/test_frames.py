import random

import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF

from tests.canvas import trees
from tests.canvas.hands import RIGHT
from tests.canvas.test_preparing import bushy
from treewright.files import dump_tree
from treewright.refactoring import Sources, search
from treewright_editor.canvas import arranging
from treewright_editor.document import edits


def frame_of(hands):
    [frame] = hands.document.tree.layout.frames
    return frame


def pixels(hands):
    return hands.view.viewportTransform().mapRect(QRectF(*frame_of(hands).rect))


def members(hands):
    return [
        card.node.label for card in arranging.cards_within(hands.view.sheet, QRectF(*frame_of(hands).rect))
    ]


def add_frame(hands):
    hands.click("patrol")
    hands.keys("Ctrl+G")
    hands.type("Peace\n")


def test_a_frame_goes_around_the_branch_and_carries_it(hands):
    add_frame(hands)
    assert frame_of(hands).text == "Peace" and members(hands) == ["patrol", "walk", "look"]
    walk, flee, title = hands.at("walk"), hands.at("flee"), pixels(hands).topLeft() + QPointF(40, 14)
    hands.drag(title, hands.at(title, 30, 160))
    assert (hands.at("walk") - walk).toPoint() == QPoint(30, 160) and hands.at("flee") == flee
    assert members(hands) == ["patrol", "walk", "look"]


def test_a_frame_follows_its_cards_through_edits_in_the_same_step(hands):
    add_frame(hands)
    before = frame_of(hands)
    hands.click("look")
    hands.type("wait\n")
    assert members(hands) == ["patrol", "walk", "look", "wait"]
    hands.keys("Ctrl+Shift+L")
    assert members(hands) == ["patrol", "walk", "look", "wait"]
    hands.keys("Ctrl+Z", "Ctrl+Z")
    assert frame_of(hands) == before


def test_a_card_is_dragged_out_of_a_frame(hands):
    add_frame(hands)
    before = frame_of(hands)
    hands.drag("look", hands.at("look", 0, 200))
    assert frame_of(hands) == before and members(hands) == ["patrol", "walk"]


def test_a_note_is_typed_resized_coloured_and_deleted(hands):
    hands.hover(QPointF(100, 60))
    hands.keys("Ctrl+Shift+G")
    hands.type("Ask design")
    hands.keys("Shift+Return")
    hands.type("<b>why</b>\n")
    assert (frame_of(hands).kind, frame_of(hands).text) == ("note", "Ask design\n<b>why</b>")
    corner = pixels(hands).bottomRight()
    hands.drag(corner, hands.at(corner, 60, 20))
    assert frame_of(hands).rect[2:] == (280, 130)
    hands.click(pixels(hands).center(), RIGHT)
    hands.choose("Teal")
    assert frame_of(hands).colour == "teal"
    hands.keys("Del")
    assert not hands.document.tree.layout.frames


def covered(scene, frame):
    return {card.id for card in scene.batch.cards_in(scene.axes.box(QRectF(*frame.rect)))}


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("seed", range(8))
def test_in_a_tree_arranged_by_hand_a_frame_covers_only_its_own_branch(view_of, seed, direction):
    tree, chance = bushy(40, seed), random.Random(seed)
    tree.layout.direction = direction
    view = view_of(tree, by_hand=True)
    document, scene, before = view.document, view.sheet, dump_tree(tree)
    top = chance.choice([card for card in scene.cards.values() if card.parent and card.children])
    document.select([top.id])
    view.editing.add_frame((0, 0))
    for steps in range(1, 6):
        own = [card.id for card in top.branch()]
        assert covered(scene, tree.layout.frames[0]) == set(own) and not trees.overlaps(scene)
        assert len(document.history.done) == 1 + steps
        document.select([chance.choice(own[1:])])
        view.editing.duplicate()
    for _ in range(6):
        document.undo()
    assert dump_tree(tree) == before


def test_find_and_search_lead_to_a_note_out_of_sight(hands):
    note = edits.add_frame(hands.document, "note", (9000, 9000, 220, 110), "Why does it\nWALK?")
    hands.keys("Esc", "Ctrl+F")
    hands.type("walk\n")
    assert hands.document.selection == (note,) and hands.view.finder.count.text() == "2 / 2"
    assert hands.view.rect().contains(pixels(hands).toRect())
    hands.keys("Return")
    assert hands.document.selection == ("walk",) and not hands.view.rect().intersects(pixels(hands).toRect())
    [hit] = search(Sources({"guard": hands.document.tree}, hands.document.project), "why")
    hands.shell.reveal(hands.document, hit.node_id, hit.field, hit.line)
    assert hands.document.selection == (note,) and hands.view.rect().contains(pixels(hands).toRect())
