"""What the canvas prepares ahead, or keeps from before, must be what it would work out afresh."""

import random
from contextlib import suppress

import pytest
from PySide6.QtGui import QFont

from tests.canvas import trees
from tests.canvas.trees import node
from treewright import tidy
from treewright.model import Transition, Tree
from treewright_editor import theme
from treewright_editor.canvas.layout.cards import union
from treewright_editor.document import Refused, edits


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


@pytest.mark.parametrize("start", ["opened", "reloaded", "edited"])
def test_with_no_pause_a_change_of_direction_lays_out_only_what_was_edited(show, monkeypatch, start):
    view, calls, arrange = show(bushy(120, 1)).view, [], tidy.arrange
    document, expected = view.document, 0
    if start == "reloaded":
        edits.replace_tree(document, bushy(120, 2), "Reload")
    if start == "edited":
        edits.wrap(document, ["n100"], "invert")
        expected = len(list(document.ancestors("n100")))
    monkeypatch.setattr(tidy, "arrange", lambda *given: calls.append(given) or arrange(*given))
    view.editing.tidy("right")
    assert len(calls) == expected
    trees.assert_agrees(view)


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


@pytest.mark.parametrize("frame", [False, True])
def test_the_quick_test_of_whether_a_tree_fits_agrees_with_its_bounds(show, frame):
    view = show(bushy(300, 2)).view
    if frame:
        edits.add_frame(view.document, "note", (0, -2000, 100, 100))
    scene = view.sheet
    for margin in (1, 100, 5000):
        assert scene.fits_in(scene.bounds.adjusted(-margin, -margin, margin, margin))
        for cut in ((1, -margin, margin, margin), (-margin, 1, margin, margin)):
            assert not scene.fits_in(scene.bounds.adjusted(*cut))


def test_undoing_a_deletion_brings_back_the_same_cards(show):
    view = show(bushy(120, 1)).view
    before = dict(view.sheet.cards)
    edits.delete(view.document, ["n3"])
    view.editing.tidy("right")
    view.document.undo()
    view.document.undo()
    assert view.sheet.cards == before
    trees.assert_agrees(view)


@pytest.mark.parametrize("seed", [0, 1, 26, 59])
def test_cards_kept_for_an_undo_are_never_out_of_date(show, seed):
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


def test_after_a_pause_a_change_of_direction_lays_nothing_out(show, qtbot, monkeypatch):
    view = show(bushy(120, 1)).view
    edits.wrap(view.document, ["n100"], "invert")
    qtbot.waitUntil(lambda: view.idle.is_done, timeout=20_000)
    with monkeypatch.context() as patch:
        patch.setattr(tidy, "arrange", None)
        view.editing.tidy("right")
    assert not view.sheet.axes.down


@pytest.mark.parametrize("seed", range(3))
def test_edits_between_half_finished_preparations_leave_both_directions_right(show, seed):
    view, chance = show(bushy(60, seed)).view, random.Random(seed)
    document = view.document
    # Forgets what was prepared on opening.
    view.sheet.rebuild()
    for _ in range(25):
        for _ in zip(range(chance.choice([0, 70, 1000])), view.sheet.prepare_turn(), strict=False):
            pass
        trees.assert_agrees(view)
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
def test_lifting_a_branch_loses_no_card_and_keeps_the_extent(show, top):
    scene = show(bushy(600, 2)).view.sheet
    whole, branch = union(card.box for card in scene.cards.values()), list(scene.cards[top].branch())
    assert scene.batch.extent() == whole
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


def test_from_far_out_the_picture_catches_up_with_an_edit(show, monkeypatch):
    view = show(bushy(600, 3)).view
    view.look(view.sheet.bounds.center(), view.middle, 0.03)

    def picture(budget):
        monkeypatch.setattr("treewright_editor.canvas.view._CARD_BUDGET", budget)
        view.viewport().grab()
        return view.viewport().grab().toImage()

    picture(60)
    edits.move(view.document, {"n2": (2000, -3000)})
    hurried, settled = picture(-1), picture(60)
    view.sheet.rebuild()
    assert hurried != settled == picture(60)
