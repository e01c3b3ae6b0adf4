"""Edits of many nodes at once: they leave no overlaps, and their work does not grow with the square."""

import random
from contextlib import suppress

import pytest
from PySide6.QtGui import QImage, QPainter

from tests.canvas import trees
from tests.canvas.trees import bushy
from treewright.files import dump_tree
from treewright_editor.canvas.editing.targets import Target
from treewright_editor.canvas.layout import make_room
from treewright_editor.canvas.paint.card_painter import look_of, paint_card
from treewright_editor.document import Document, Refused, edits


def leaves(view):
    return [card.id for card in view.sheet.cards.values() if not card.children]


def largest_branch(view):
    return max(view.sheet.tops[0].children, key=lambda card: card.span)


@pytest.mark.parametrize("direction", ["down", "right"])
@pytest.mark.parametrize("seed", range(2, 5))
def test_many_copies_join_a_hand_arranged_tree_in_one_pass(view_of, seed, direction):
    tree = bushy(200, seed)
    tree.layout.direction = direction
    view, changes = view_of(tree, by_hand=True), []
    document, before = view.document, dump_tree(tree)
    document.select(random.Random(seed).sample([f"n{number}" for number in range(50, 200)], 40))
    document.changed.connect(changes.append)
    view.editing.duplicate()
    assert len(changes) == 1 and len(document.selection) > 15
    assert all(card.has_position for card in view.sheet.cards.values() if not document.is_loose(card.id))
    assert not trees.overlaps(view.sheet)
    for copy in (view.sheet.cards[key] for key in document.selection if document.parent(key)):
        assert copy.u > copy.parent.children[copy.number - 2].u
    trees.assert_agrees(view)
    document.undo()
    assert dump_tree(document.tree) == before


@pytest.mark.parametrize("root_at", [None, (40, 7), (40.5, 7)])
@pytest.mark.parametrize("du", [0, 900])
def test_the_first_move_by_hand_leaves_the_other_cards_as_they_are(view_of, root_at, du):
    tree = bushy(600, 2)
    tree.layout.positions, tree.layout.folded = {"n0": root_at} if root_at else {}, {"n30"}
    view = view_of(tree)
    scene = view.sheet
    scene.lift(scene.cards["n300"].branch())
    resting = {card: (card.u // 1, card.v) for card in scene.batch.cards}
    scene.drag(du, 150)
    view.editing.move_lifted({}, True)
    assert {card: (card.u // 1, card.v) for card in resting} == resting
    for step in (view.document.undo, view.document.redo, view.editing.tidy):
        trees.assert_agrees(view)
        step()
    trees.assert_agrees(view)


def test_a_broad_copy_pushes_the_later_branches_clear(view_of):
    view = view_of(bushy(700, 1), by_hand=True)
    view.document.select([view.sheet.tops[0].children[0].id])
    view.editing.duplicate()
    across = [card.u for card in view.sheet.tops[0].children]
    assert across == sorted(across) and not trees.overlaps(view.sheet)
    trees.assert_agrees(view)


def test_many_nodes_get_a_new_parent_with_one_new_list_of_children(view_of):
    view = view_of(bushy(200, 1))
    document, root = view.document, view.sheet.tops[0]
    document.select(chosen := leaves(view))
    view.editing.relink(view.editing.selected(), Target(root))
    assert [child.id for child in root.node.children][-len(chosen) :] == chosen
    lists = [
        each for _, each in document.history.last.operations if getattr(each, "parent", None) is root.node
    ]
    assert len(lists) <= 2
    trees.assert_agrees(view)


def test_a_large_detached_branch_keeps_clear_of_the_tree_or_stays_where_it_was_put(view_of):
    view = view_of(bushy(200, 1))
    top = largest_branch(view)
    edits.detach(view.document, [top.id])
    edits.move(view.document, {top.id: (0, 100)})
    assert top.u != 0 and not trees.overlaps(view.sheet)
    edits.move(view.document, {top.id: (0, 5000)})
    assert (top.u, top.v) == (0, 5000)


def test_disabling_lays_nothing_out_and_strikes_the_title_through(view_of):
    view = view_of(trees.guard())

    def picture():
        image = QImage(300, 100, QImage.Format.Format_RGB32)
        image.fill(0)
        with QPainter(image) as painter:
            paint_card(painter, look_of(bite, view.marks, False, True, True))
        return image

    outline, bite = view.sheet.tops[0].outline, view.sheet.cards["bite"]
    edits.set_disabled(view.document, ["fight"], True)
    dimmed = picture()
    edits.set_disabled(view.document, ["bite"], True)
    assert view.sheet.tops[0].outline is outline and bite.dim
    assert picture() != dimmed


@pytest.mark.parametrize("seed", range(6))
def test_edits_of_random_selections_keep_canvas_and_backup_true(view_of, monkeypatch, seed):
    monkeypatch.setattr(make_room, "_MOST_MOVES", 1)
    view, chance = view_of(bushy(40, seed), by_hand=seed % 2), random.Random(seed)
    document, edit, scene = view.document, view.editing, view.sheet
    first = dump_tree(bushy(40, seed))
    actions = [
        edit.duplicate,
        edit.delete,
        edit.dissolve,
        edit.step_out,
        document.undo,
        document.redo,
        lambda: edit.relink(edit.selected(), Target(chance.choice(list(scene.cards.values())))),
        lambda: edits.set_disabled(document, document.selection, chance.random() < 0.5),
        lambda: edits.set_folded(document, document.selection, chance.random() < 0.3),
        lambda: edits.set_fields(document, [(document.node(k), "name", "x") for k in document.selection], ""),
        lambda: edits.replace_tree(document, bushy(40, chance.randrange(9)), "Reload"),
    ]
    for _ in range(60):
        shown = list(scene.cards)[1:]
        document.select(chance.sample(shown, min(len(shown), 5)))
        with suppress(Refused):
            chance.choice(actions if shown else [document.undo])()
        trees.assert_agrees(view)
        assert document.selected_tops() == document.topmost(document.selection)
        if chance.random() < 0.5:
            assert dump_tree(document.snapshot()) == dump_tree(document.tree)
    while document.history.can_undo:
        document.undo()
    assert dump_tree(document.snapshot()) == first


def test_a_backup_in_the_middle_of_a_step_that_is_then_refused_leaves_no_trace():
    document = Document(trees.guard())
    first = dump_tree(document.tree)
    document.snapshot()
    with pytest.raises(Refused), document.step("Try"):
        edits.delete(document, ["fight"])
        assert dump_tree(document.snapshot()) == dump_tree(document.tree)
        raise Refused
    assert dump_tree(document.snapshot()) == first
