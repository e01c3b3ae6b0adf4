import json

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from tests.canvas.hands import CTRL, SHIFT, Hands
from tests.canvas.trees import GUARD, guard, node, overlaps, shape
from tests.shell.window import make_window
from treewright.files import save_tree
from treewright.model import Tree


def current(hands):
    return hands.document.current.id


def test_a_tree_is_typed_from_nothing(show):
    hands = show(Tree())
    hands.type("sel Guard\nseq Fight\ncond self.hp > 3\nwait 2\n")
    hands.keys("Up")
    hands.type("action 巡逻")
    hands.keys("Shift+Return")
    assert shape(hands.document) == "Guard(Fight(condition wait) 巡逻)"
    test, wait = hands.document.tree.root.children[0].children
    assert (test.test, wait.args) == ("self.hp > 3", {"seconds": 2})
    assert len(hands.document.history.done) == 5 and hands.view.hasFocus()


def test_with_nothing_selected_typing_adds_at_the_pointer(hands):
    hands.hover(QPointF(200, 120))
    hands.keys("Space", "Down", "Return")
    assert shape(hands.document) == GUARD + " | sequence"
    assert (hands.at(current(hands)) - QPointF(200, 120)).manhattanLength() <= 2


def test_keys_in_the_search_do_not_edit_the_tree(hands):
    hands.click("fight")
    hands.type("zzz")
    hands.keys("Return", "Backspace", "Del", "Ctrl+A", "Ctrl+X", "Left", "Esc")
    assert shape(hands.document) == GUARD and current(hands) == "fight" and hands.view.hasFocus()


def test_arrows_walk_the_tree(hands):
    visited = []
    for key in ("Down", "Down", "Right", "Down", "Right", "Right", "Up", "Left", "Up", "Down", "Home"):
        hands.keys(key)
        visited.append(current(hands))
    assert " ".join(visited) == "root flee fight chase bite walk patrol fight root fight root"
    hands.keys("Down", "Shift+Right", "Shift+Left", "Shift+Left")
    assert hands.document.selection == ("fight", "flee")


def test_arrows_turn_with_the_tree(hands):
    hands.keys("Ctrl+Shift+L", "Home", "Right", "Down")
    assert current(hands) == "fight"
    assert hands.at("root").x() < hands.at("fight").x() < hands.at("bite").x()
    assert hands.at("flee").y() < hands.at("fight").y() and not overlaps(hands.view.sheet)


@pytest.mark.parametrize(
    ("start", "key", "result"),
    [
        ("flee", "Ctrl+Right", "root(fight(chase bite) flee patrol(walk look))"),
        ("look", "Ctrl+Left", "root(flee fight(chase bite) patrol(look walk))"),
        ("look", "Ctrl+Right", GUARD),
        ("chase", "Ctrl+Up", "root(flee fight(bite) chase patrol(walk look))"),
        ("patrol", "Ctrl+Down", "root(flee fight(chase bite patrol(walk look)))"),
        ("flee", "Ctrl+Down", "root(fight(flee chase bite) patrol(walk look))"),
        ("fight", "Ctrl+D", "root(flee fight(chase bite) fight(chase bite) patrol(walk look))"),
        ("fight", "Del", "root(flee patrol(walk look))"),
        ("fight", "Ctrl+Del", "root(flee chase bite patrol(walk look))"),
        ("fight", "Ctrl+Shift+D", "root(flee patrol(walk look)) | fight(chase bite)"),
    ],
)
def test_one_key_is_one_step_in_tidy_and_in_hand_arranged_trees(show, start, key, result):
    for by_hand in (False, True):
        hands = show(guard())
        hands.document.history.clear()
        if by_hand:
            hands.drag("root", hands.at("root", 0, -60), keys=SHIFT)
        hands.click(start)
        hands.keys(key)
        assert shape(hands.document) == result and not overlaps(hands.view.sheet)
        assert len(hands.document.history.done) == by_hand + (result != GUARD)
        for card in hands.view.sheet.cards.values():
            assert card.children == sorted(card.children, key=lambda child: child.u)


def test_deleting_selects_a_neighbour(hands):
    hands.click("chase")
    hands.keys("Del")
    assert current(hands) == "bite"
    hands.keys("Backspace")
    assert current(hands) == "fight"


def test_wrapping_offers_only_what_takes_children(hands):
    hands.click("walk")
    hands.click("look", keys=CTRL)
    hands.keys("Ctrl+Shift+W")
    assert "Wait" not in [option.title for option in hands.view.prompts.open.options]
    hands.type("par\n")
    hands.keys("Ctrl+Shift+W")
    hands.type("timeout 4\n")
    assert "patrol(timeout(parallel(walk look)))" in shape(hands.document)
    assert hands.document.current.args == {"seconds": 4}


def test_changing_the_type_keeps_the_rest(hands):
    hands.click("fight")
    hands.keys("Ctrl+T")
    hands.type("random\n")
    fight = hands.document.node("fight")
    assert (fight.type, fight.precondition, shape(hands.document)) == ("random_selector", "bb.target", GUARD)


def test_names_and_preconditions_are_typed_on_the_card(hands):
    hands.click("flee")
    hands.keys("F2")
    hands.type("Run away")
    hands.keys("Ctrl+I")
    hands.type("self.hp < 20\n")
    hands.keys("F2")
    hands.type("not this")
    hands.keys("Esc")
    face = hands.view.sheet.cards["flee"].face
    assert (face.title, face.rows[0].lines) == ("Run away", ("hp < 20",))


def test_a_syntax_error_shows_on_the_card_while_it_is_typed(hands):
    hands.click("flee")
    hands.keys("Ctrl+I")
    hint = hands.view.prompts.open.hint
    usual = hint.text()
    hands.type("self.hp <")
    assert hint.text() != usual and hint.toolTip()
    hands.type(" 20")
    assert (hint.text(), hint.toolTip()) == (usual, "")


def test_a_click_elsewhere_keeps_what_was_typed(hands):
    hands.click("flee")
    hands.keys("F2")
    hands.type("Hide")
    hands.click("look")
    assert hands.document.node("flee").name == "Hide" and current(hands) == "look"


def test_disable_and_fold_toggle(hands):
    hands.click("fight")
    hands.keys("Ctrl+/")
    assert hands.document.node("fight").disabled and hands.view.sheet.cards["bite"].dim
    hands.keys("Ctrl+/", "Ctrl+.")
    assert not hands.document.node("fight").disabled and "bite" not in hands.view.sheet.cards
    hands.keys("Ctrl+.")
    assert "bite" in hands.view.sheet.cards


def test_copies_are_json_and_paste_with_fresh_ids(hands):
    hands.click("fight")
    hands.keys("Ctrl+C")
    assert json.loads(QApplication.clipboard().text())["root"]["precondition"] == "bb.target"
    hands.keys("Ctrl+V", "Ctrl+V")
    assert shape(hands.document) == "root(flee " + "fight(chase bite) " * 3 + "patrol(walk look))"
    assert len(hands.document) == 14


def test_a_cut_is_pasted_in_another_file_and_another_window(hands, show, qtbot):
    source = hands.document
    hands.click("patrol")
    hands.keys("Ctrl+X")
    assert shape(source) == "root(flee fight(chase bite))"
    show(Tree(node("other", "selector"))).keys("Home", "Ctrl+V")
    assert shape(hands.document) == "other(patrol(walk look))" and "patrol" in hands.document
    second = Hands(make_window(qtbot, features=["canvas"]))
    second.shell.workspace.new_tree()
    second.click(QPointF(300, 200))
    second.keys("Ctrl+V")
    assert shape(second.document) == "patrol(walk look)"


@pytest.mark.parametrize("rubbish", ["", "hello", '{"type": "sequence", "children": [', "[1, 2]"])
def test_pasting_rubbish_is_refused_with_the_reason(hands, rubbish):
    QApplication.clipboard().setText(rubbish)
    hands.keys("Ctrl+V")
    assert "clipboard" in hands.message and not hands.document.history.can_undo


def test_tidy_brings_the_automatic_layout_back(hands):
    before = hands.at("patrol")
    hands.drag("patrol", hands.at("patrol", 30, 200))
    hands.keys("Ctrl+L")
    assert hands.at("patrol") == before and not hands.view.sheet.is_by_hand(hands.view.sheet.cards["walk"])


def test_find_goes_through_names_and_scripts_and_opens_folds(hands):
    hands.click("patrol")
    hands.keys("Ctrl+.", "Esc", "Ctrl+F")
    hands.type("BB.tar")
    assert current(hands) == "fight" and hands.view.finder.count.text() == "1 / 1"
    hands.keys("Ctrl+A")
    hands.type("k")
    assert hands.view.finder.matches == ["walk", "look"] and "patrol" in hands.view.renderer.selection
    hands.keys("Return")
    assert current(hands) == "walk" and "walk" in hands.view.sheet.cards
    hands.keys("Return", "Esc")
    assert current(hands) == "look" and hands.view.hasFocus() and not hands.view.finder.matches
    hands.keys("F3")
    assert current(hands) == "walk"


def test_the_view_follows_the_keyboard_and_what_is_revealed(show):
    hands = show(Tree(node("root", "selector", *(node(f"n{i}") for i in range(60)))))
    hands.keys("Home", "Down")
    assert hands.view.rect().contains(hands.view.rect_of("n0").toRect())
    hands.shell.reveal(hands.document, "n59")
    assert hands.view.rect().contains(hands.view.rect_of("n59").toRect())
    hands.keys("Ctrl+1", "Ctrl+=")
    assert hands.view.zoom == 1.25 and hands.view.rect().contains(hands.view.rect_of("n59").toRect())


def test_a_branch_is_extracted_opened_and_inlined(shell, tmp_path):
    save_tree(guard(), tmp_path / "guard.bt.json")
    outer, hands = shell.open_path(tmp_path / "guard.bt.json"), Hands(shell)
    hands.click("patrol")
    shell.dialogs.answers = ["patrol"]
    hands.keys("Ctrl+Alt+E")
    shell.workspace.show(outer)
    assert shape(outer) == "root(flee fight(chase bite) patrol)"
    hands.double_click(outer.current.id)
    assert shape(hands.document) == "patrol(walk look)" and shell.tabs.crumbs.isVisible()
    hands.keys("Alt+Left", "Ctrl+Alt+I")
    assert hands.document is outer and shape(outer) == GUARD
    hands.type("patr\n")
    assert outer.current.tree == "patrol.bt.json"
