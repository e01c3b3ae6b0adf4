import pytest

from tests.canvas import trees
from tests.canvas.hands import Hands
from tests.shell.window import make_window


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
