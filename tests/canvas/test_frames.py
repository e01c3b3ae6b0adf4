from PySide6.QtCore import QPoint, QPointF, QRectF

from tests.canvas.hands import RIGHT
from treewright_editor.canvas import arranging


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
