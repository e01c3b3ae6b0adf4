"""Random edits through a canvas: it always agrees with its document, and undo and redo are exact."""

import random
from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.canvas import trees
from tests.canvas.trees import bushy
from treewright.files import dump_tree
from treewright_editor.canvas.editing import catalogue, targets
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import Refused, edits

PICK = st.integers(0, 40)
TYPE_NAMES = ["sequence", "state_machine", "utility", "invert", "wait", "action"]
TYPES = st.sampled_from(TYPE_NAMES)
SHIFT = st.integers(-300, 300)
PLAIN_EDITS = ["delete", "dissolve", "duplicate", "step_in", "step_out", "tidy", "tidy_branches"]


class Designer(RuleBasedStateMachine):
    def __init__(self, tree=None):
        super().__init__()
        if tree is None:
            tree = trees.guard()
            tree.root.children.append(trees.machine().root)
        self.document, self.first = trees.document_of(tree), dump_tree(tree)
        self.view = CanvasView(self.document)
        self.view.resize(320, 200)
        self.scene, self.editing = self.view.sheet, self.view.editing

    def card(self, pick):
        if not self.scene.cards:
            raise Refused("the tree is empty")
        card = list(self.scene.cards.values())[pick % len(self.scene.cards)]
        self.document.select([card.id])
        return card

    def entry(self, name):
        return catalogue.entry_of(self.document.project.node_type(name))

    @rule(pick=PICK, name=TYPES, du=SHIFT, dv=SHIFT)
    def drop_new(self, pick, name, du, dv):
        with suppress(Refused):
            card, entry = self.card(pick), self.entry(name)
            self.editing.add(
                entry, targets.for_new(self.scene, (card.u + du / 2, card.v + dv / 4), entry.sample())
            )

    @rule(pick=PICK, du=SHIFT, dv=SHIFT)
    def drag(self, pick, du, dv):
        with suppress(Refused):
            card = self.card(pick)
            self.scene.lift(card.branch())
            self.scene.drag(du, dv)
            target = targets.for_moved(self.scene, (card.u + du, card.v + dv), [card])
            if target.is_free:
                self.editing.move_lifted(set(), True)
            else:
                self.editing.relink([card], target)
        self.scene.drop()

    @rule(pick=PICK, name=st.sampled_from(PLAIN_EDITS))
    def plain_edit(self, pick, name):
        with suppress(Refused):
            self.card(pick)
            getattr(self.editing, name)()

    @rule(pick=PICK, other=PICK, name=TYPES, kind=st.integers(0, 11))
    def other_edit(self, pick, other, name, kind):
        document, editing = self.document, self.editing
        with suppress(Refused):
            second, card = self.card(other), self.card(pick)
            [
                lambda: editing.wrap(self.entry(name), [card]),
                lambda: editing.change_type(self.entry(name)),
                lambda: editing.paste(edits.copy(document, [second.id]), (0, 0)),
                lambda: editing.step_order(1 if other % 2 else -1),
                lambda: editing.tidy("right" if self.scene.axes.down else "down"),
                lambda: editing.add_frame((0, 0)),
                lambda: editing.relink([card], targets.Target(second), in_place=True),
                lambda: edits.set_folded(document, [card.id], not card.hidden),
                lambda: edits.set_disabled(document, [card.id], not card.node.disabled),
                lambda: edits.set_field(document, card.id, "precondition", "self.hp < 1 and " * other),
                lambda: edits.detach(document, [card.id]),
                lambda: edits.add_transition(document, (card.parent or card).id, card.id, second.id),
            ][kind]()

    @rule(forwards=st.booleans())
    def travel(self, forwards):
        self.document.redo() if forwards else self.document.undo()

    @invariant()
    def agrees(self):
        trees.assert_agrees(self.view)
        if not self.document.tree.layout.positions:
            assert not trees.overlaps(self.scene)

    def teardown(self):
        document, steps = self.document, len(self.document.history.done)
        self.view.grab()
        last = dump_tree(document.tree)
        for _ in range(steps):
            document.undo()
        assert dump_tree(document.tree) == self.first
        self.agrees()
        for _ in range(steps):
            document.redo()
        assert dump_tree(document.tree) == last
        self.agrees()
        self.view.deleteLater()


def test_random_edits(qtbot):
    run_state_machine_as_test(Designer, settings=settings(max_examples=30, stateful_step_count=25))


def test_a_card_with_no_position_makes_way_for_one_of_another_branch(qtbot):
    designer = Designer(bushy(70, 1))
    document, scene = designer.document, designer.scene
    edits.move(document, scene.unsaved_positions(scene.tops[0]))
    fork = next(card for card in scene.cards.values() if len(card.children) > 1)
    first, last = fork.children[0].children[0], scene.batch.cards[-1]
    assert first.parent.span > 4
    edits.move(document, {first.id: None, first.parent.id: scene.position_of(first.parent, -40, 0)})
    edits.move(document, {last.id: scene.position_of(first)})
    assert not first.box.meets(last.box)
    designer.agrees()
    designer.teardown()


def test_a_detached_branch_that_stepped_aside_goes_back_when_there_is_room(qtbot):
    designer = Designer(bushy(70, 1))
    document, scene = designer.document, designer.scene
    top = next(card for card in scene.cards.values() if card.parent and 20 < card.span < 50)
    saved = scene.unsaved_positions(top)
    edits.detach(document, [top.id])
    edits.move(document, saved)
    edits.move(document, {"n0": saved[top.id]})
    assert scene.position_of(top) != saved[top.id]
    edits.move(document, {"n0": (-100_000, 0)})
    assert {card.id: scene.position_of(card) for card in top.branch()} == saved
    designer.teardown()


@pytest.mark.parametrize("seed", range(8))
def test_cards_are_where_they_would_be_placed_afresh(qtbot, seed):
    chance, designer = random.Random(seed), Designer(bushy(70, seed))
    if seed % 2:
        edits.move(designer.document, designer.scene.unsaved_positions(designer.scene.tops[0]))

    def pick():
        return chance.randrange(1000)

    def shift():
        return chance.randint(-300, 300)

    acts = [
        lambda: designer.drop_new(pick(), chance.choice(TYPE_NAMES), shift(), shift()),
        lambda: designer.plain_edit(pick(), chance.choice(PLAIN_EDITS)),
        lambda: designer.other_edit(pick(), pick() % 40, chance.choice(TYPE_NAMES), chance.randrange(12)),
        lambda: designer.travel(chance.random() < 0.3),
        lambda: designer.drag(pick(), shift(), shift()),
    ]
    for act in chance.choices(acts, [2, 2, 6, 3, seed % 2], k=50):
        act()
        designer.agrees()
    designer.teardown()
