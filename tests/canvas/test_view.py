import pytest
from PySide6.QtCore import QEvent
from PySide6.QtGui import QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDockWidget

from tests.canvas.hands import LEFT, point_of
from tests.canvas.trees import GUARD, guard, machine, node, shape
from treewright.model import Lua, Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.problems import Problem
from treewright.project import Project
from treewright_editor import theme
from treewright_editor.canvas.editing import catalogue
from treewright_editor.canvas.feature import Canvases
from treewright_editor.canvas.layout.face_cache import FaceCache
from treewright_editor.canvas.paint.card_painter import Pictures
from treewright_editor.canvas.paint.marks import Marks
from treewright_editor.canvas.paint.renderer import Renderer
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import Document, edits


def shows(view, colour, around):
    """Whether a pixel of that colour is on or near a card."""
    area = view.rect_of(around).adjusted(-12, -12, 12, 12).toRect()
    image, wanted = view.viewport().grab(area).toImage(), theme.colour(colour).rgb()
    return any(image.pixel(x, y) == wanted for x in range(image.width()) for y in range(image.height()))


@pytest.mark.parametrize("zoom", [1, 0.5, 0.2])
def test_status_selection_and_problems_show_at_every_zoom(hands, qtbot, zoom):
    view = hands.view
    view.set_zoom(zoom)
    assert not shows(view, "running", "flee") and not shows(view, "error", "flee")
    view.marks.set_statuses({"flee": "running"})
    view.show_problems([Problem("wrong", node_id="flee")])
    hands.document.select(["flee"])
    qtbot.waitUntil(
        lambda: all(shows(view, each, "flee") for each in ("running", "error", "text")), timeout=20_000
    )


@pytest.mark.parametrize("mode", ["light", "dark"])
@pytest.mark.parametrize("zoom", [1, 0.5, 0.2])
def test_in_grey_running_is_the_loudest_mark_and_turned_away_the_quietest(hands, zoom, mode):
    view = hands.view
    view.set_zoom(zoom)
    area = view.rect_of("flee").adjusted(-12, -12, 12, 12)

    def greys(status):
        image = QImage(view.viewport().size(), QImage.Format.Format_RGB32)
        image.fill(theme.colour("canvas"))
        marks, card = Marks(), view.sheet.rect_of(view.sheet.cards["flee"])
        marks.set_statuses({"look": "success"} | ({"flee": status} if status else {}))
        with QPainter(image) as painter:
            painter.translate(area.center() - card.center() * zoom)
            painter.scale(zoom, zoom)
            Renderer(view.sheet, marks, Pictures()).paint(painter, view.sheet.bounds, zoom)
        grey = image.copy(area.toRect()).convertToFormat(QImage.Format.Format_Grayscale8)
        return [grey.pixelColor(x, y).red() for x in range(grey.width()) for y in range(grey.height())]

    with theme.drawing_in(mode == "dark"):
        plain = greys("")
        loudness = {
            status: sum(abs(a - b) for a, b in zip(greys(status), plain, strict=True))
            for status in ("running", "success", "failure", "interrupted", "turned_away")
        }
    quietest, second, *_, loud, loudest = sorted(loudness, key=loudness.get)
    assert (quietest, loudest) == ("turned_away", "running")
    assert 0 < 1.5 * loudness[quietest] < loudness[second] and loudness[loudest] > 1.5 * loudness[loud]


def test_a_fold_shows_the_problems_that_it_hides(hands):
    edits.set_tree_field(hands.document, "blackboard", {"target": None})
    edits.set_field(hands.document, "bite", "update", "return (")
    hands.shell.workspace.check_now(hands.document)
    assert "bite" in hands.view.marks.problems and "fight" not in hands.view.marks.problems
    hands.click("fight")
    hands.keys("Ctrl+.")
    assert "fight" in hands.view.marks.problems


def test_the_parent_stays_still_while_children_are_added(hands):
    before = hands.at("fight")
    hands.drag_from_palette("wait", "fight")
    assert (hands.at("fight") - before).manhattanLength() <= 1


def test_the_palette_and_the_cards_follow_the_projects_types(shell, tmp_path, show):
    (tmp_path / "treewright.json").write_text('{"format": "treewright-project/1"}', encoding="utf-8")
    shell.workspace.open_project(tmp_path)
    hands = show(Tree(Node("a", "roar")))
    assert "Unknown" in hands.view.sheet.cards["a"].face.caption
    with shell.workspace.edit_project("Add") as project:
        project.types = {"roar": NodeType("roar", Kind.ACTION, caption="Roar loudly")}
    assert hands.view.sheet.cards["a"].face.title == "Roar loudly"
    palette = shell.findChild(Canvases).palette
    assert palette.list.itemAt(point_of(palette, "roar")).text(0).startswith("Roar")


def test_a_document_is_edited_after_its_view_is_gone(qapp, qtbot):
    document = Document(guard())
    view = CanvasView(document)
    view.deleteLater()
    qapp.sendPostedEvents(view, QEvent.Type.DeferredDelete)
    with qtbot.captureExceptions() as raised:
        edits.add(document, "wait", "root")
    assert not raised


def test_a_read_only_view_selects_but_does_not_edit(qtbot):
    view = CanvasView(Document(guard()), read_only=True)
    qtbot.addWidget(view)
    view.resize(1000, 600)
    view.show()
    start, end = (view.rect_of(key).center().toPoint() for key in ("flee", "patrol"))
    QTest.mousePress(view.viewport(), LEFT, pos=start)
    QTest.mouseMove(view.viewport(), end)
    QTest.mouseRelease(view.viewport(), LEFT, pos=end)
    QTest.keyClicks(view, "wait")
    assert view.document.selection == ("flee",) and shape(view.document) == GUARD and not view.prompts.open


def test_a_node_placed_off_the_sheet_is_laid_out_automatically(show):
    tree = machine()
    tree.layout.positions = {"mind": (-1e200, 1e200), "idle": (1e300, 0), "run": (0, 1e18)}
    hands = show(tree)
    assert hands.view.rect().contains(hands.view.rect_of("idle").toRect())


def test_one_key_hides_the_panels_and_brings_them_back(hands):
    hands.keys("F12")
    assert not any(dock.isVisible() for dock in hands.shell.findChildren(QDockWidget))
    hands.keys("F12")
    assert hands.shell.dock("palette").isVisible()


@pytest.mark.parametrize(
    ("card", "title", "caption"),
    [
        (Node("a", "wait", args={"seconds": 2}), "Wait 2 s", "Wait"),
        (Node("a", "wait", "Rest", args={"seconds": Lua("1 + random()")}), "Rest", "Wait 1 + random() s"),
        (Node("a", "repeat"), "Repeat for ever", "Repeat"),
        (node("Bite", update="-- when it is near\nlocal a = 1\nreturn a"), "Bite", "when it is near"),
    ],
)
def test_captions_are_built_from_the_arguments(qapp, card, title, caption):
    face = FaceCache(Project()).of(card)
    assert (face.title, face.caption) == (title, caption)


@pytest.mark.parametrize(
    ("typed", "kind", "fields"),
    [
        ("sm", "state_machine", {}),
        ("on event hit", "on_event", {"args": {"event": "hit"}}),
        ("wait =1 + random()", "wait", {"args": {"seconds": Lua("1 + random()")}}),
        ("wait 2s", "wait", {"args": {"seconds": 2}}),
        ("wait 250 ms", "wait", {"args": {"seconds": 0.25}}),
        ("wait for it", "wait", {"name": "for it"}),
        ("wait NaN", "wait", {"name": "NaN"}),
        ("set alert true", "set", {"args": {"key": "alert", "value": True}}),
    ],
)
def test_typed_words_choose_a_type_and_fill_it_in(typed, kind, fields):
    best = catalogue.matching(typed, catalogue.entries(Project()))[0]
    assert (best.node_type.name, best.fields) == (kind, fields)


def test_a_number_that_cannot_be_read_is_explained():
    assert "“m” is not understood" in catalogue.matching("wait 2m", catalogue.entries(Project()))[0].doc
