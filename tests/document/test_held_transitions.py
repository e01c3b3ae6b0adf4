"""Transitions that a state holds while it is in no state machine."""

import copy

import pytest

from treewright.model import Node, Transition, Tree
from treewright.project import Project
from treewright.refactoring import Sources, rename_key, search, uses_of_key
from treewright_editor.document import Document, edits

TRANSITIONS = [
    Transition("b", "a", when="bb.calm"),
    Transition("a", "b", "seen", action="bb.n = 1\nbb.calm = false"),
    Transition("*", "a", "reset"),
]


def machine():
    states = [Node("a", "sequence"), Node("b", "sequence", final=True)]
    return Document(Tree(Node("m", "state_machine", children=states, transitions=list(TRANSITIONS))))


@pytest.mark.parametrize("other", ["selector", "repeat", "wait"])
def test_they_return_when_the_node_is_a_machine_again(other):
    document = machine()
    before = copy.deepcopy(document.tree.root)
    edits.change_type(document, "m", other)
    assert not document.node("m").transitions
    edits.change_type(document, "m", "state_machine")
    for state in list(document.tree.loose):
        edits.connect(document, "m", state.id)
    root = document.tree.root
    assert root.transitions == TRANSITIONS
    assert sorted(root.children, key=lambda state: state.id) == before.children


def test_renames_and_searches_reach_them():
    document = machine()
    edits.detach(document, ["b"])
    sources = Sources({"t.bt.json": document.tree}, Project())
    assert [hit.text for hit in uses_of_key(sources, "calm")] == ["bb.calm", "bb.calm = false"]
    assert [hit.node_id for hit in search(sources, "seen")] == ["b"]
    [values] = rename_key(sources, "calm", "idle").files["t.bt.json"].values()
    edits.set_field(document, "b", "extra", values["extra"])
    edits.connect(document, "m", "b")
    first, second, _ = document.node("m").transitions
    assert (first.when, second.action) == ("bb.idle", "bb.n = 1\nbb.idle = false")
