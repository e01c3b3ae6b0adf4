"""What a card says, and that the debugger calls its node the same."""

import pytest

from tests.shell.test_translations import chinese  # noqa: F401
from treewright.bundle import Bundle
from treewright.debugging.chart import Chart
from treewright.debugging.why import Reason
from treewright.debugging.wording import sentence
from treewright.model import Node, Tree
from treewright.nodes import BUILTIN_TYPES
from treewright.project import Project
from treewright_editor.canvas.layout.faces import _words
from treewright_editor.i18n import tr


@pytest.mark.parametrize(
    ("kind", "name", "args", "words"),
    [
        ("limit", "", {"times": 1}, ("At most once", "Limit")),
        ("limit", "", {"times": 2, "key": "door"}, ("At most 2 times", "Key door")),
        ("limit", "Knock", {"times": 1, "key": "door"}, ("Knock", "At most once · Key door")),
        ("on_event", "", {"event": "hit", "remember": 2}, ("On hit", "Remembers 2 s")),
        ("on_event", "", {"event": "hit", "remember": 0}, ("On hit", "On event")),
    ],
)
def test_a_card_shows_its_arguments(kind, name, args, words):
    assert _words(Node("a", kind, name, args=args), BUILTIN_TYPES[kind])[:2] == words


@pytest.mark.usefixtures("chinese")
@pytest.mark.parametrize(("name", "title"), [("", "一直等待"), ("Wait", "Wait")])
def test_why_names_a_node_as_its_card_does_in_chinese(name, title):
    node = Node("a", "wait", name, args={"forever": True})
    row = {"key": "a", "id": "a", "type": "wait", "name": name or "wait", "tree": "t"}
    chart = Chart([row], Bundle("t", {"t": Tree(node)}, Project()))
    assert _words(node, BUILTIN_TYPES["wait"])[0] == title
    assert f"“{title}”" in sentence(Reason("disabled", 1), chart, tr)
