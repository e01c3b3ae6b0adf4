import copy
import json
import random

import pytest
from PySide6.QtCore import QPoint, QPointF

from tests.canvas import trees
from tests.canvas.hands import RIGHT
from tests.canvas.trees import bushy
from treewright.files import dump_tree, tree_from_json
from treewright.merging import merge_trees
from treewright.model import Frame
from treewright.refactoring import Sources, search
from treewright_editor.canvas.layout import frames
from treewright_editor.document import Document, edits


def frame_of(hands):
    [frame] = hands.document.tree.layout.frames
    return frame


def shape_of(hands):
    return hands.view.sheet.frames[frame_of(hands).id]


def pixels(hands):
    return hands.view.viewportTransform().mapRect(shape_of(hands).rect)


def members(hands):
    """Those that the frame stores, which must be those that it is drawn around."""
    held = [node for node in hands.document.tree.walk() if node.id in frame_of(hands).held]
    assert covered(hands.view.sheet, frame_of(hands)) == {node.id for node in held}
    return [node.label for node in held]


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
    hands.drag("look", hands.at("look", 0, 200))
    assert members(hands) == ["patrol", "walk"]
    hands.drag("look", hands.at("look", -20, -200))
    assert members(hands) == ["patrol", "walk", "look"]
    hands.keys("Ctrl+Z")
    assert members(hands) == ["patrol", "walk"]


def test_a_branch_is_dragged_along_its_row_into_a_frame_and_out_and_the_tree_stays_tidy(hands):
    add_frame(hands)
    hands.drag("fight", QPointF(pixels(hands).left() + 20, hands.at("fight").y()))
    assert members(hands) == ["fight", "chase", "bite", "patrol", "walk", "look"]
    hands.drag("fight", QPointF(pixels(hands).left() - 10, hands.at("fight").y()))
    assert members(hands) == ["patrol", "walk", "look"]
    assert trees.shape(hands.document) == trees.GUARD and not hands.document.tree.layout.positions


def test_a_frame_goes_along_with_its_branch_and_away_with_its_fold(hands):
    add_frame(hands)
    hands.drag("patrol", hands.at("patrol", 60, 170))
    assert members(hands) == ["patrol", "walk", "look"]
    edits.set_folded(hands.document, ["patrol"], True)
    assert covered(hands.view.sheet, frame_of(hands)) == {"patrol"}
    edits.set_folded(hands.document, ["root"], True)
    assert not hands.view.sheet.frames
    edits.set_folded(hands.document, ["root", "patrol"], False)
    assert members(hands) == ["patrol", "walk", "look"]


def test_a_frame_that_is_dropped_on_other_cards_goes_around_them_and_leaves_them_behind(hands):
    add_frame(hands)
    title, bite = pixels(hands).topLeft() + QPointF(40, 14), hands.at("bite")
    hands.drag(title, hands.at(title, -150, 150))
    scene, [piece] = hands.view.sheet, shape_of(hands).pieces
    assert any(hole.contains(scene.rect_of(scene.cards["bite"])) for hole in piece.holes)
    assert not scene.batch.cards_in(scene.axes.box(piece.title))
    title = hands.view.viewportTransform().mapRect(piece.title).center()
    hands.drag(title, hands.at(title, 150, 0))
    assert members(hands) == ["patrol", "walk", "look"] and hands.at("bite") == bite


def test_stretching_a_frame_over_a_card_takes_it_in(hands):
    hands.click("chase")
    hands.keys("Ctrl+G", "Return")
    hands.drag(pixels(hands).bottomRight(), hands.view.rect_of("bite").bottomRight() + QPointF(8, 12))
    assert members(hands) == ["chase", "bite"]


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_frame_stored_as_a_rectangle_has_the_cards_in_it_and_is_saved_as_it_was(view_of, by_hand):
    old = view_of(trees.guard(), by_hand)
    around = old.sheet.axes.rect(old.sheet.extent(list(old.sheet.cards["fight"].branch())))
    data = json.loads(dump_tree(old.document.tree))
    rect = [round(side) for side in frames.sides(around.adjusted(-16, -44, 16, 20))]
    data.setdefault("layout", {})["$frames"] = [{"id": "f", "text": "War", "rect": rect}]
    text = dump_tree(tree_from_json(data)[0])
    view = view_of(tree_from_json(json.loads(text))[0])
    document = view.document
    [shape] = view.sheet.frames.values()
    assert {card.id for card in shape.cards} == {"fight", "chase", "bite"}
    # The rectangle reached halfway over a neighbour. A tidy tree makes room; otherwise the frame goes around.
    assert len(shape.pieces[0].holes) == by_hand
    assert dump_tree(document.tree) == text and "members" not in text and not document.modified
    edits.delete(document, ["flee"])
    assert tree_from_json(json.loads(dump_tree(document.tree)))[0].layout.frames[0].members == (
        "bite",
        "chase",
        "fight",
    )
    document.undo()
    assert dump_tree(document.tree) == text


def test_a_merge_keeps_what_each_side_did_to_a_frame():
    base = trees.guard()
    base.layout.frames = [Frame("f", members=("bite", "chase", "fight"))]
    ours, theirs = (Document(copy.deepcopy(base)) for _ in range(2))
    edits.set_members(ours, {"f": ["fight", "chase", "patrol", "walk"]})
    edits.delete(theirs, ["chase"])
    added = [edits.add(theirs, "wait", parent) for parent in ("fight", "patrol")]
    [frame] = merge_trees(base, ours.tree, theirs.tree).layout.frames
    assert set(frame.members) == {"fight", "patrol", "walk", *added}


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("seed", range(10))
def test_a_tidy_tree_makes_room_for_its_frames_and_their_titles(view_of, seed, direction):
    tree, chance = bushy(60, seed), random.Random(seed)
    tree.layout.direction = direction
    view = view_of(tree)
    scene = view.sheet
    for _ in range(5):
        row = chance.choice([card.children for card in scene.cards.values() if card.children])
        start = chance.randrange(len(row))
        view.document.select([card.id for card in row[start : start + chance.randint(1, 2)]])
        view.editing.add_frame((0, 0))
        view.document.select([chance.choice(list(scene.cards)[1:])])
        view.editing.duplicate()
        for shape in scene.frames.values():
            assert covered(scene, shape.frame) == set(shape.frame.members)
            assert not any(scene.batch.cards_in(scene.axes.box(piece.title)) for piece in shape.pieces)
    assert not tree.layout.positions and not trees.overlaps(scene)
    trees.assert_agrees(view)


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
    pieces = scene.frames[frame.id].pieces
    return {card.id for piece in pieces for card in scene.batch.cards_in(scene.axes.box(piece.rect))}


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
