"""What the canvas keeps from before an edit must be what it would work out afresh."""

import random
from contextlib import suppress

import pytest
from PySide6.QtGui import QFont

from tests.canvas import trees
from tests.canvas.trees import bushy
from treewright import tidy
from treewright_editor import theme
from treewright_editor.canvas.layout.cards import union
from treewright_editor.document import Refused, edits


@pytest.mark.parametrize("direction", ["down", "right"])
def test_the_first_move_by_hand_saves_every_place_and_undoes_in_one_step(show, direction):
    view = show(bushy(120, 1)).view
    view.editing.tidy(direction)
    scene, layout = view.sheet, view.document.tree.layout
    scene.lift(scene.cards["n30"].branch())
    scene.drag(3.4, 150)
    expected = {
        card.id: tuple(map(round, scene.position_of(card, 3.4 * card.lifted, 150 * card.lifted)))
        for card in scene.cards.values()
    }
    view.editing.move_lifted({}, False)
    assert layout.positions == expected
    assert {type(number) for at in layout.positions.values() for number in at} == {int}
    trees.assert_agrees(view)
    view.document.undo()
    assert (layout.positions, layout.direction) == ({}, direction)
    view.document.redo()
    assert layout.positions == expected


@pytest.mark.parametrize("seed", [0, 1, 26, 59])
def test_cards_are_never_out_of_date(show, seed):
    view, chance = show(bushy(60, seed)).view, random.Random(seed)
    document, clipboard = view.document, edits.copy(view.document, ["n3"])
    for _ in range(120):
        chosen = chance.choice(list(document.nodes))
        document.select([chosen])
        with suppress(Refused):
            match chance.randrange(10):
                case 0 if chosen != "n0":
                    clipboard = edits.copy(document, [chosen])
                    with document.step("Cut"):
                        edits.set_field(document, chosen, "precondition", "bb.last and bb.words")
                        edits.delete(document, [chosen])
                case 1 if chosen != "n0":
                    edits.dissolve(document, chosen)
                case 2:
                    view.editing.paste(clipboard, (0, 0))
                case 3:
                    edits.set_folded(document, [chosen], chosen not in document.tree.layout.folded)
                case 4:
                    edits.set_direction(document, "right" if view.sheet.axes.down else "down")
                case 5:
                    edits.set_field(document, chosen, "precondition", "bb.a or " * chance.randint(0, 9))
                case 6:
                    document.redo()
                case _:
                    document.undo()
        trees.assert_agrees(view)


@pytest.mark.parametrize("seed", range(3))
def test_edits_leave_both_directions_right(show, seed):
    view, chance = show(bushy(60, seed)).view, random.Random(seed)
    document = view.document
    for _ in range(25):
        chosen = chance.choice(list(document.nodes)[1:])
        match chance.randrange(5):
            case 0:
                edits.set_field(document, chosen, "precondition", "self.hp < 1 or " * chance.randint(0, 5))
            case 1:
                edits.set_folded(document, [chosen], chosen not in document.tree.layout.folded)
            case 2:
                edits.change_type(document, chosen, chance.choice(["sequence", "state_machine"]))
            case 3:
                edits.wrap(document, [chosen], "invert")
            case 4:
                document.undo()
        if chance.random() < 0.6:
            edits.set_direction(document, "right" if view.sheet.axes.down else "down")
        trees.assert_agrees(view)


@pytest.mark.parametrize("top", ["n0", "n1", "n9"])
def test_lifting_a_branch_loses_no_card_and_keeps_their_order(show, top):
    scene = show(bushy(600, 2)).view.sheet
    whole, branch = union(card.box for card in scene.cards.values()), list(scene.cards[top].branch())
    scene.lift(branch)
    assert scene.lifted.cards_in(whole) == branch
    assert scene.batch.cards_in(whole) == [card for card in scene.cards.values() if card not in branch]
    scene.drop()


def test_cards_and_scripts_grow_with_the_system_font(qapp, show):
    usual, large = qapp.font(), QFont(qapp.font())
    large.setPixelSize(26)
    small = show(trees.guard()).view
    qapp.setFont(large)
    try:
        hands = show(trees.guard())
        hands.keys("Ctrl+1")
        assert hands.view.rect_of("flee").height() == 2 * small.sheet.cards["flee"].face.height
        assert hands.view.sheet.cards["flee"].box == small.sheet.cards["flee"].box
        assert theme.code_font().pixelSize() == 25
    finally:
        qapp.setFont(usual)


def test_an_edit_lays_out_only_the_ancestors_again(view_of, monkeypatch):
    tree, calls, arrange = bushy(120, 1), [], tidy.arrange
    for each in tree.walk():
        each.type, each.transitions = "sequence", []
    view = view_of(tree)
    monkeypatch.setattr(tidy, "arrange", lambda *given: calls.append(given) or arrange(*given))
    edits.wrap(view.document, ["n100"], "invert")
    assert len(calls) == len(list(view.document.ancestors("n100")))
