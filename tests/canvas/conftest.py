import pytest

from tests.canvas import trees
from tests.canvas.hands import Hands
from tests.shell.window import make_window
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import edits


@pytest.fixture
def shell(qtbot, private_home):
    return make_window(qtbot, features=["canvas"])


@pytest.fixture
def show(shell, qapp):
    """Opens a tree in a new tab. Afterwards, every canvas must still agree with its document."""

    def show(tree):
        shell.workspace.show(shell.workspace.load(tree, None))
        qapp.processEvents()
        shell.view.setFocus()
        return Hands(shell)

    yield show
    for document in shell.workspace.documents:
        trees.assert_agrees(shell.view_of(document))


@pytest.fixture
def hands(show):
    return show(trees.guard())


@pytest.fixture
def view_of(qtbot):
    """A canvas with no window around it."""

    def make(tree, by_hand=False):
        view = CanvasView(trees.document_of(tree))
        qtbot.addWidget(view)
        view.animates = False
        if by_hand:
            edits.move(view.document, view.sheet.unsaved_positions(view.sheet.tops[0]))
        return view

    return make
