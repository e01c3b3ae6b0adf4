import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHelpEvent, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip

from tests.canvas.hands import CTRL, LEFT, MIDDLE, PLAIN, RIGHT, SHIFT, point_of
from tests.canvas.trees import GUARD, guard, node, overlaps, shape
from treewright.files import dump_tree
from treewright.model import Tree
from treewright_editor.canvas.editing.hits import Part
from treewright_editor.canvas.feature import Canvases
from treewright_editor.widgets.mime import type_mime

EMPTY = QPointF(120, 90)


def by_hand(hands):
    hands.drag("look", hands.at("look", 0, 150))
    assert len(hands.document.tree.layout.positions) == 8


def test_a_tree_is_built_from_the_palette(show):
    hands = show(Tree())
    root = hands.drag_from_palette("selector", QPointF(500, 200))
    assert (hands.at(root) - QPointF(500, 200)).manhattanLength() <= 2
    sequence = hands.drag_from_palette("sequence", root)
    wait = hands.drag_from_palette("wait", hands.at(sequence, 0, 80))
    hands.drag_from_palette("condition", hands.at(wait, -120, 0))
    hands.drag_from_palette("action", hands.at(wait, 30, 0))
    hands.drag_from_palette("set", EMPTY)
    assert shape(hands.document) == "selector(sequence(condition wait action)) | set"
    assert not overlaps(hands.view.sheet)
    hands.keys(*["Ctrl+Z"] * 6)
    assert shape(hands.document) == ""


def test_a_drag_from_the_palette_that_misses_the_canvas_adds_nothing(hands):
    hands.drag_from_palette("wait", QPointF(-60, 300))
    assert shape(hands.document) == GUARD and hands.view.pointer.gesture is None


def test_the_palette_adds_by_double_click_and_by_its_filter(hands):
    palette = hands.shell.findChild(Canvases).palette
    hands.click("patrol")
    hands.double_click(point_of(palette, "wait"), palette.list.viewport())
    hands.click(QPoint(30, 8), widget=palette.field)
    hands.type("cond\n")
    assert shape(hands.document).endswith("patrol(walk look wait condition))")


def test_a_tree_dragged_from_the_browser_becomes_a_subtree(hands):
    mime, at = type_mime("subtree", "goals/heal.bt.json"), hands.at("patrol")
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(hands.view.viewport(), kind(at, Qt.DropAction.CopyAction, mime, LEFT, PLAIN))
    assert hands.document.node("patrol").children[-1].tree == "goals/heal.bt.json"


def test_a_new_node_dropped_on_a_wire_is_inserted(hands):
    hands.drag_from_palette("cooldown", hands.wire("bite"))
    assert "fight(chase cooldown(bite))" in shape(hands.document)


def test_an_old_node_dropped_on_a_wire_is_inserted(show):
    tree = guard()
    tree.loose = [node("not", "invert")]
    hands = show(tree)
    hands.drag("not", hands.wire("walk"))
    assert shape(hands.document) == "root(flee fight(chase bite) patrol(not(walk) look))"
    assert not hands.document.tree.layout.positions


def test_a_leaf_is_refused_where_there_is_no_room(show):
    hands = show(Tree(node("not", "invert", node("leaf"))))
    hands.drag_from_palette("wait", "leaf")
    assert "cannot have children" in hands.message and shape(hands.document) == "not(leaf)"


def test_dragging_a_card_onto_another_gives_it_a_new_parent(hands):
    hands.drag("fight", "patrol")
    assert shape(hands.document) == "root(flee patrol(walk look fight(chase bite)))"
    hands.keys("Ctrl+Z")
    assert shape(hands.document) == GUARD and not hands.document.history.can_undo


def test_dragging_along_the_row_reorders_and_stays_tidy(hands):
    hands.drag("flee", hands.at("patrol", 300, 10))
    assert shape(hands.document) == "root(fight(chase bite) patrol(walk look) flee)"
    assert not hands.document.tree.layout.positions


@pytest.mark.parametrize("card", ["flee", "fight", "bite", "walk", "look"])
def test_a_nudge_changes_nothing(hands, card):
    hands.drag(card, hands.at(card, 20, 8))
    assert not hands.document.history.can_undo


def test_a_branch_moves_whole_and_the_rest_stays(hands):
    before = {key: hands.at(key) for key in hands.view.sheet.cards}
    hands.drag("patrol", hands.at("patrol", 40, 220))
    moved = {key: (hands.at(key) - at).toPoint() for key, at in before.items() if hands.at(key) != at}
    assert moved == dict.fromkeys(["patrol", "walk", "look"], QPoint(40, 220))
    assert len(hands.document.history.done) == 1


def test_with_shift_a_card_moves_alone_and_changes_one_line(hands):
    by_hand(hands)
    hands.click(EMPTY)
    before = dump_tree(hands.document.tree).splitlines()
    hands.drag("fight", hands.at("fight", 20, -30), keys=SHIFT)
    [line] = set(dump_tree(hands.document.tree).splitlines()) - set(before)
    assert '"fight"' in line


@pytest.mark.parametrize(("keys", "order"), [(PLAIN, "patrol(look walk)"), (CTRL, "patrol(walk look)")])
def test_passing_a_sibling_by_hand_reorders_unless_ctrl_is_held(hands, keys, order):
    by_hand(hands)
    hands.release(hands.pull("look", hands.at("walk", -60, 150)), keys=keys)
    assert order in shape(hands.document)


def test_escape_cancels_a_drag(hands):
    before = hands.at("fight")
    end = hands.pull("fight", "patrol")
    assert hands.view.pointer.gesture.hint() == "Child of patrol"
    hands.keys("Esc")
    hands.release(end)
    assert hands.at("fight") == before and not hands.document.history.can_undo


def test_undo_in_the_middle_of_a_drag_ends_the_drag(hands):
    added = hands.drag_from_palette("wait", "patrol")
    end = hands.pull(added, "fight")
    hands.keys("Ctrl+Z")
    hands.release(end)
    assert shape(hands.document) == GUARD


def test_a_wire_from_a_port_connects(hands):
    loose = hands.drag_from_palette("wait", EMPTY)
    hands.drag(hands.handle("fight"), loose)
    assert "fight(wait chase bite)" in shape(hands.document)
    assert not hands.document.tree.layout.positions


def test_wiring_a_cycle_is_refused_with_the_reason(hands):
    end = hands.pull(hands.handle("fight"), "root")
    assert "cycle" in hands.view.pointer.gesture.hint()
    hands.release(end)
    assert "cycle" in hands.message and shape(hands.document) == GUARD


def test_a_wire_dropped_on_empty_space_asks_for_a_node(hands):
    hands.drag(hands.handle("root"), hands.at("flee", -150, 200))
    hands.type("wait 2.5\n")
    first = hands.document.tree.root.children[0]
    assert (first.type, first.args) == ("wait", {"seconds": 2.5})


def test_a_click_on_a_port_asks_for_a_child(hands):
    hands.click(hands.handle("fight"))
    rows = hands.view.prompts.open.list
    hands.click(rows.visualItemRect(rows.topLevelItem(2)).center(), widget=rows.viewport())
    assert "fight(chase bite parallel)" in shape(hands.document)


def test_a_double_click_asks_for_a_node_at_the_pointer_or_on_the_wire(hands):
    hands.double_click(EMPTY)
    assert hands.view.prompts.open.pos() == EMPTY.toPoint()
    hands.type("action\n")
    assert (hands.at(hands.document.current.id) - EMPTY).manhattanLength() <= 2
    hands.double_click(hands.wire("flee"))
    hands.type("inv\n")
    assert shape(hands.document).startswith("root(invert(flee)")


def test_a_wire_is_pulled_to_another_parent_or_off(hands):
    hands.drag(hands.wire("bite"), "patrol")
    hands.drag(hands.wire("fight"), EMPTY)
    assert shape(hands.document) == "root(flee patrol(bite walk look)) | fight(chase)"
    assert hands.view.sheet.cards["chase"].dim and not overlaps(hands.view.sheet)


def test_clicks_and_boxes_select(hands):
    hands.drag(hands.at("chase", -20, 90), hands.at("walk"))
    assert set(hands.document.selection) == {"chase", "bite", "walk"}
    hands.click("bite", keys=CTRL)
    hands.click("root", keys=SHIFT)
    hands.drag(hands.at("look", 0, 90), hands.at("look", 10, 0), keys=SHIFT)
    assert set(hands.document.selection) == {"chase", "walk", "root", "look"}
    hands.click("walk")
    assert hands.document.selection == ("walk",)
    hands.click(EMPTY)
    assert hands.document.selection == ()


def test_several_cards_are_dragged_together(hands):
    hands.click("chase")
    hands.click("flee", keys=CTRL)
    hands.drag("chase", hands.at("walk", 50, 0))
    assert shape(hands.document) == "root(fight(bite) patrol(walk flee chase look))"


def test_the_fold_handle_folds_and_the_card_stays_under_the_pointer(hands):
    before = hands.at("patrol")
    hands.click(hands.handle("patrol", Part.FOLD))
    assert "walk" not in hands.view.sheet.cards and hands.view.sheet.cards["patrol"].hidden == 2
    assert (hands.at("patrol") - before).manhattanLength() <= 1
    hands.click(hands.handle("patrol", Part.FOLD))
    assert "walk" in hands.view.sheet.cards


@pytest.mark.parametrize("onto", ["chase", "bite", "flee", "walk"])
@pytest.mark.parametrize("side", [-60, 60])
def test_a_hand_arranged_tree_makes_room(hands, onto, side):
    by_hand(hands)
    added = hands.drag_from_palette("wait", hands.at(onto, side, 0))
    across = [card.u for card in hands.view.sheet.cards[added].parent.children]
    assert across == sorted(across) and not overlaps(hands.view.sheet)
    assert len(hands.document.history.done) == 2


@pytest.mark.parametrize("button", [MIDDLE, RIGHT])
def test_the_other_buttons_pan(hands, button):
    before = hands.at("root")
    hands.drag("root", hands.at("root", 70, 40), button)
    assert (hands.at("root") - before).toPoint() == QPoint(70, 40)
    assert QApplication.activePopupWidget() is None and not hands.document.history.can_undo


def test_the_wheel_zooms_about_the_pointer(hands):
    before = hands.at("bite")
    spot = hands.view.viewport().mapTo(hands.shell, before)
    QTest.wheelEvent(hands.shell.windowHandle(), spot, QPoint(0, 240))
    assert hands.view.zoom == pytest.approx(1.25**2)
    assert (hands.at("bite") - before).manhattanLength() <= 2


def test_a_drag_at_the_edge_scrolls(hands, qtbot):
    before = hands.view.seen.left()
    hands.pull("look", QPointF(hands.view.width() - 3, 100))
    qtbot.waitUntil(lambda: hands.view.seen.left() > before + 30, timeout=20_000)
    hands.keys("Esc")
    hands.release(EMPTY)


def test_the_minimap_shows_when_needed_and_moves_the_view(show):
    hands = show(Tree(node("root", "selector", *(node(f"n{i}") for i in range(60)))))
    view, minimap = hands.view, hands.view.minimap
    minimap.repaint()
    far = view.sheet.rect_of(view.sheet.cards["n57"])
    assert minimap.isVisible() and not view.seen.intersects(far)
    hands.click(minimap.point_of(far.center()), widget=minimap)
    assert view.seen.contains(far)
    hands.hover(EMPTY)
    hands.keys("Ctrl+0")
    assert view.seen.contains(view.sheet.bounds) and not minimap.isVisible()


def test_the_context_menu_acts_on_the_card_and_takes_other_features_entries(hands):
    hands.shell.findChild(Canvases).menu_extensions.append(
        lambda menu, _document, node_id: menu.addAction(f"About {node_id}")
    )
    hands.click("bite", RIGHT)
    assert QApplication.activePopupWidget().actions()[-1].text() == "About bite"
    hands.choose("Disabled")
    assert hands.document.node("bite").disabled


def test_a_double_click_activates_a_card(hands, qtbot):
    with qtbot.waitSignal(hands.shell.findChild(Canvases).activated) as heard:
        hands.double_click("bite")
    assert heard.args == [hands.document, "bite"]


def test_a_tooltip_keeps_the_whole_text_as_text(show):
    hands = show(Tree(node("a", note="<b>bold</b> " + "long " * 30, precondition="self.hp < 3")))
    hands.view.marks.set_statuses({"a": "failure"})
    at = hands.at("a").toPoint()
    QApplication.sendEvent(hands.view.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, at, at))
    shown = QTextDocument()
    shown.setHtml(QToolTip.text())
    QToolTip.hideText()
    assert all(
        part in shown.toPlainText() for part in ("<b>bold</b>", "long " * 30, "self.hp < 3", "Failure")
    )


def test_a_node_dropped_on_the_long_stretch_of_a_wire_goes_above_the_only_card_it_leads_to(hands):
    cards = hands.view.sheet.cards
    hands.drag_from_palette("sequence", hands.on_sheet(cards["patrol"].u - 60, cards["root"].bus[0]))
    assert hands.document.parent("patrol").type == "sequence"
