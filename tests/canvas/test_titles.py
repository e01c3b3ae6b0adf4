"""What a card says, and that the debugger calls its node the same."""

import pytest

from treewright.bundle import Bundle
from treewright.debugging.chart import Chart, title_of
from treewright.debugging.why import Reason
from treewright.debugging.wording import sentence
from treewright.model import ArgSpec, Lua, Node, Tree
from treewright.nodes import BUILTIN_TYPES
from treewright.nodetypes import Kind, NodeType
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
        ("repeat", "", {"times": 1}, ("Repeat once", "Repeat")),
        ("retry", "", {"times": 1.0}, ("Try once", "Retry")),
        ("retry", "", {"times": 11}, ("Try 11 times", "Retry")),
        ("parallel", "", {"success": 1}, ("Parallel", "Needs 1 success")),
        (
            "parallel",
            "",
            {"success": 2, "failure": 3},
            ("Parallel", "Needs 2 successes · Ends at 3 failures"),
        ),
        ("parallel", "Both", {"failure": 1}, ("Both", "Parallel")),
        ("utility", "", {"every": 0}, ("Utility", "Scores every 0 s")),
        ("state_machine", "", {"resume": True}, ("State machine", "Resumes its last state")),
    ],
)
def test_a_card_shows_its_arguments(kind, name, args, words):
    assert _words(Node("a", kind, name, args=args), BUILTIN_TYPES[kind])[:2] == words


@pytest.mark.parametrize(
    ("caption", "args", "title"),
    [
        ("wait {n} ticks", {"n": 1}, "Wait 1 tick"),
        ("At most {n} entries, {n} times", {"n": 1}, "At most 1 entry, once"),
        ("Wait {n} ticks", {"n": 2}, "Wait 2 ticks"),
        ("Say {n} times", {"n": "Act 1"}, "Say Act 1 times"),
        ("{pace} from the target", {}, "Run from the target"),
        ("{pace} from the target", {"pace": Lua("params.pace")}, "params.pace from the target"),
    ],
)
def test_a_project_types_caption_reads_as_english(caption, args, title):
    specs = {"n": ArgSpec(), "pace": ArgSpec("choice", "run", choices=("walk", "run"))}
    node, node_type = Node("a", "own", args=args), NodeType("own", Kind.ACTION, caption=caption, args=specs)
    assert _words(node, node_type)[0] == title_of(node, node_type, tr) == title


@pytest.mark.usefixtures("chinese")
@pytest.mark.parametrize(("name", "title"), [("", "一直等待"), ("Wait", "Wait")])
def test_why_names_a_node_as_its_card_does_in_chinese(name, title):
    node = Node("a", "wait", name, args={"forever": True})
    row = {"key": "a", "id": "a", "type": "wait", "name": name or "wait", "tree": "t"}
    chart = Chart([row], Bundle("t", {"t": Tree(node)}, Project()))
    assert _words(node, BUILTIN_TYPES["wait"])[0] == title
    assert f"“{title}”" in sentence(Reason("disabled", 1), chart, tr)
