"""What the canvas prepares ahead, or keeps from before, must be what it would work out afresh."""

import gc
import random

import pytest
from PySide6.QtCore import QObject
from PySide6.QtGui import QFont

from tests.canvas import trees
from tests.canvas.trees import node
from treewright import tidy
from treewright.model import Transition, Tree
from treewright_editor import theme
from treewright_editor.canvas.cards import union
from treewright_editor.document import edits
from treewright_editor.shell import garbage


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


def test_after_a_pause_a_change_of_direction_lays_nothing_out(show, qtbot, monkeypatch):
    view = show(bushy(120, 1)).view
    qtbot.waitUntil(lambda: view.idle.is_done, timeout=20_000)
    with monkeypatch.context() as patch:
        patch.setattr(tidy, "arrange", None)
        view.editing.tidy("right")
    assert not view.sheet.axes.down


@pytest.mark.parametrize("seed", range(3))
def test_edits_between_half_finished_preparations_leave_both_directions_right(show, seed):
    view, chance = show(bushy(60, seed)).view, random.Random(seed)
    document = view.document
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


def test_a_full_collection_waits_until_the_window_rests(qapp, monkeypatch):
    clock, thresholds, owner = [0.0], gc.get_threshold(), QObject()
    monkeypatch.setattr(garbage.time, "thread_time", lambda: clock[0])
    try:
        collector = garbage.Collector(owner)
        gc.collect()
        full = gc.get_stats()[2]["collections"]
        kept = [[] for _ in range(400_000)]
        clock[0] += 1
        collector.look()
        assert kept and gc.get_stats()[2]["collections"] == full
        collector.look()
        assert gc.get_stats()[2]["collections"] == full + 1
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)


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
