"""In a tree arranged by hand, whatever appears gets room beside its siblings."""

import random

import pytest

from tests.canvas import trees
from tests.canvas.hands import CTRL, Hands
from tests.canvas.trees import bushy
from treewright.files import dump_tree, save_tree
from treewright_editor.canvas.layout.cards import all_cards
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.document import edits


def arranged(hands, node_id="flee", by=170):
    hands.drag(node_id, hands.at(node_id, 0, by))
    assert hands.view.sheet.has_positions
    return hands


def assert_neat(scene):
    assert not trees.overlaps(scene)
    for card in scene.cards.values():
        across = [child.u for child in card.children]
        assert across == sorted(across) and card.has_position


def offsets(top):
    return [(card.u - top.u, card.v - top.v) for card in top.branch()]


def test_a_frame_grows_by_the_card_that_is_added_in_it(hands):
    arranged(hands).click("fight")
    hands.keys("Ctrl+G", "Return")
    scene, frame = hands.view.sheet, lambda: next(iter(scene.frames.values()))
    width, patrol = frame().rect.width(), offsets(scene.cards["patrol"])
    hands.click("chase")
    hands.keys("Ctrl+D")
    inside = scene.batch.cards_in(scene.axes.box(frame().rect))
    assert [card.node.label for card in inside] == ["fight", "chase", "chase", "bite"]
    assert 150 < frame().rect.width() - width < 200 and offsets(scene.cards["patrol"]) == patrol
    hands.keys("Ctrl+Z")
    assert frame().rect.width() == width and trees.shape(hands.document) == trees.GUARD


def test_later_siblings_on_another_level_stay_after_a_copy(hands):
    arranged(hands, "fight", 240).keys("Ctrl+D")
    assert len(hands.document.tree.root.children) == 4
    assert_neat(hands.view.sheet)


def test_the_copy_of_a_folded_branch_unfolds_below_itself(hands):
    arranged(hands).click("fight")
    hands.keys("Ctrl+.", "Ctrl+D", "Ctrl+.")
    copy = hands.view.current_card()
    assert copy.children[0].u < copy.u < copy.children[1].u
    edits.set_folded(hands.document, ["fight"], False)
    assert_neat(hands.view.sheet)
    cards = hands.view.sheet.cards
    assert cards["bite"].u < copy.children[0].u < copy.children[1].u < cards["walk"].u


def test_an_unfolded_branch_stays_where_it_was_if_that_is_free(hands):
    arranged(hands).click("fight")
    before = dump_tree(hands.document.tree)
    hands.keys("Ctrl+.", "Ctrl+.")
    assert dump_tree(hands.document.tree) == before


def test_the_copy_of_the_root_stands_clear_of_it(hands):
    arranged(hands).click("root")
    hands.keys("Ctrl+D")
    original, copy = hands.view.sheet.tops
    assert offsets(copy) == offsets(original)
    assert_neat(hands.view.sheet)


@pytest.mark.parametrize("inner_is_tidy", [False, True])
def test_an_inlined_subtree_gets_room(shell, tmp_path, inner_is_tidy):
    save_tree(trees.guard(), tmp_path / "guard.bt.json")
    outer, hands = shell.open_path(tmp_path / "guard.bt.json"), Hands(shell)
    if not inner_is_tidy:
        arranged(hands)
    hands.click("fight")
    shell.dialogs.answers = ["fight"]
    hands.keys("Ctrl+Alt+E")
    shell.workspace.show(outer)
    use = outer.current.id
    arranged(hands, by=60 + 110 * inner_is_tidy).click(use)
    hands.keys("Ctrl+D", "Ctrl+Alt+I")
    assert trees.shape(outer) == "root(flee fight fight(chase bite) patrol(walk look))"
    assert_neat(hands.view.sheet)


def test_copies_under_several_parents_are_one_step(hands):
    arranged(hands).click("chase")
    hands.click("patrol", keys=CTRL)
    before = dump_tree(hands.document.tree)
    hands.keys("Ctrl+D")
    assert_neat(hands.view.sheet)
    hands.keys("Ctrl+Z")
    assert dump_tree(hands.document.tree) == before


@pytest.mark.parametrize("seed", range(12))
def test_scattered_copies_in_uneven_rows_keep_their_shapes_and_cover_nothing(view_of, seed):
    view, chance = view_of(bushy(40, seed), by_hand=True), random.Random(seed)
    document, scene = view.document, view.sheet
    for card in chance.sample(list(scene.cards.values())[1:], 12):
        moved = scene.shifted(all_cards([card]), chance.randint(-150, 150), chance.randint(20, 400))
        edits.move(document, moved)
        if trees.overlaps(scene):
            document.undo()
    document.select(chance.sample(list(scene.cards)[1:], 6))
    view.editing.duplicate()
    assert not trees.overlaps(scene)
    for card in all_cards(child for top in view.editing.selected() for child in top.children):
        assert (card.u - card.parent.u, card.v - card.parent.v) == (card.du, card.dv)


def test_room_is_made_before_anyone_is_told_and_alike_without_a_tab(shell):
    saved = []
    for has_tab in (True, False):
        document, told = shell.workspace.load(trees.guard(), None), []
        if has_tab:
            shell.workspace.show(document)
        scene, positions = Scene(document), document.tree.layout.positions
        edits.move(document, scene.unsaved_positions(scene.tops[0]))
        document.changed.connect(told.append)
        added = edits.add(document, "wait", "fight", 1)
        [change] = told
        assert {added, "bite"} <= change.moved
        assert_neat(Scene(document))
        saved.append(sorted(positions.values()))
    assert saved[0] == saved[1]


def test_a_loose_card_stays_put_when_it_is_framed(hands):
    arranged(hands)
    document, scene = hands.document, hands.view.sheet
    flee = scene.cards["flee"]
    edits.detach(document, ["bite"])
    edits.move(document, {"bite": scene.position_of(flee, 0, -2 * flee.hv - 10)})
    before = dict(document.tree.layout.positions)
    hands.click("bite")
    hands.keys("Ctrl+G", "Return")
    assert document.tree.layout.frames and document.tree.layout.positions == before
