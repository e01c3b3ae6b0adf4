"""Random edits, with a canvas looking on."""

import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.document.building import tree_of
from treewright.files import dump_tree, parse_tree, save_tree
from treewright.model import ANY_STATE, Lua, Transition
from treewright.nodes import BUILTIN_TYPES
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.view import CanvasView
from treewright_editor.document import Refused, Workspace, edits

# Ids are random, so nodes are picked by their place in run order.
picks = st.integers(0, 40)
groups = st.lists(picks, min_size=1, max_size=3)
places = st.none() | st.integers(0, 3)
points = st.none() | st.tuples(st.integers(-600, 600), st.integers(-600, 600))
types = st.sampled_from(sorted(BUILTIN_TYPES))
texts = st.sampled_from(["", "x", "self.hp < 20", "巡逻 <b>", "local a = 1\nreturn a", "a long title " * 6])


def first_tree():
    tree = tree_of("s(a q(b i(c)) m(q2(d e) f g) u(h j)) q3(k)")
    tree.root.children[2].transitions = [Transition("q2", "f", "hit"), Transition(ANY_STATE, "g", when="x")]
    tree.layout.positions = {"q": (-200, 140), "k": (600, 300)}
    return tree


def drawn(sheet):
    return [
        (
            card.id,
            card.parent and card.parent.id,
            card.number,
            card.face,
            (card.hidden, card.dim),
            [round(edge, 3) for edge in card.box],
        )
        for card in sheet.cards.values()
    ]


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name) / "tree.bt.json"
        save_tree(first_tree(), self.path)
        self.first = self.path.read_bytes()
        self.workspace = Workspace()
        self.document = self.workspace.open(self.path)
        self.view = CanvasView(self.document)
        self.on_disk = self.text()

    def text(self):
        return dump_tree(self.document.tree)

    def saved_bytes(self):
        self.workspace.save(self.document)
        self.on_disk = self.text()
        return self.path.read_bytes()

    def node(self, pick, type=None):
        ids = [node.id for node in self.document.tree.walk() if type in (None, node.type)]
        return ids[pick % len(ids)] if ids else None

    def nodes(self, group):
        return [node for pick in group if (node := self.node(pick))]

    def attempt(self, edit, *arguments, **named):
        before, steps = self.text(), list(self.document.history.done)
        try:
            edit(self.document, *arguments, **named)
        except Refused:
            assert (self.text(), self.document.history.done) == (before, steps)

    def on_node(self, edit, pick, *arguments):
        if node := self.node(pick):
            self.attempt(edit, node, *arguments)

    @rule(type=types, parent=st.none() | picks, index=places, at=points)
    def add(self, type, parent, index, at):
        self.attempt(edits.add, type, None if parent is None else self.node(parent), index, at)

    @rule(parent=picks, child=picks, index=places)
    def connect(self, parent, child, index):
        self.on_node(edits.connect, parent, self.node(child), index)

    @rule(pick=picks, child=picks)
    def insert_above(self, pick, child):
        self.on_node(edits.insert_above, pick, self.node(child))

    @rule(pick=picks)
    def reverse_children(self, pick):
        if node := self.document.get(self.node(pick)):
            self.attempt(edits.reorder, node.id, [child.id for child in reversed(node.children)])

    @rule(edit=st.sampled_from([edits.delete, edits.detach, edits.duplicate]), group=groups)
    def edit_branches(self, edit, group):
        self.attempt(edit, self.nodes(group))

    @rule(edit=st.sampled_from([edits.dissolve, edits.set_root]), pick=picks)
    def edit_one(self, edit, pick):
        self.on_node(edit, pick)

    @rule(group=groups, type=types)
    def wrap(self, group, type):
        self.attempt(edits.wrap, self.nodes(group), type)

    @rule(pick=picks, type=types)
    def change_type(self, pick, type):
        self.on_node(edits.change_type, pick, type)

    @rule(take=st.sampled_from([edits.copy, edits.cut]), group=groups, parent=picks, at=points)
    def paste(self, take, group, parent, at):
        if chosen := self.nodes(group):
            text = take(self.document, chosen)
            self.attempt(edits.paste, text, self.node(parent), None, at)

    @rule(pick=picks, field=st.sampled_from(["name", "note", "precondition", "on_enter"]), text=texts)
    def type_text(self, pick, field, text):
        for typed in (text[:1], text):
            self.on_node(edits.set_field, pick, field, typed)

    @rule(pick=picks, value=st.sampled_from([0, 1, 1.0, True, Lua("random()")]))
    def set_argument(self, pick, value):
        if node := self.node(pick):
            for name in list(self.document.node_type(node).args)[:1]:
                self.attempt(edits.set_argument, node, name, value)

    @rule(edit=st.sampled_from([edits.set_disabled, edits.set_folded]), group=groups, on=st.booleans())
    def switch(self, edit, group, on):
        self.attempt(edit, self.nodes(group), on)

    @rule(group=groups, to=points, merge=st.sampled_from([None, "drag"]))
    def move(self, group, to, merge):
        self.attempt(edits.move, dict.fromkeys(self.nodes(group), to), merge)

    @rule(direction=st.sampled_from(["down", "right"]))
    def turn(self, direction):
        self.attempt(edits.set_direction, direction)

    @rule(kind=st.sampled_from(["frame", "note"]), text=texts, delete=st.booleans())
    def frame(self, kind, text, delete):
        frame = edits.add_frame(self.document, kind, (0, 0, 200, 100))
        self.attempt(edits.set_frame, frame, text=text)
        if delete:
            self.attempt(edits.delete, [frame])

    @rule(pick=picks, source=picks, to=picks, event=texts, remove=st.booleans())
    def transition(self, pick, source, to, event, remove):
        machine = self.document.get(self.node(pick, "state_machine"))
        if machine and machine.children:
            ends = [machine.children[end % len(machine.children)].id for end in (source, to)]
            self.attempt(edits.add_transition, machine.id, *ends, event=event)
            self.attempt(edits.move_transition, machine.id, len(machine.transitions) - 1, 0)
            if remove:
                self.attempt(edits.remove_transition, machine.id, source % len(machine.transitions))

    @rule(key=texts)
    def add_blackboard_key(self, key):
        self.attempt(edits.set_tree_field, "blackboard", self.document.tree.blackboard | {key or "k": 1})

    @rule(pick=picks)
    def extract_and_inline(self, pick):
        part = self.path.with_name(f"part{self.document.revision}.bt.json")
        self.on_node(self.workspace.extract_subtree, pick, part)
        if subtree := self.node(pick, "subtree"):
            self.attempt(self.workspace.inline_subtree, subtree)

    @rule(group=groups)
    def select(self, group):
        self.document.select(self.nodes(group))

    @rule(back=st.integers(1, 4), forth=st.integers(0, 3))
    def undo_and_redo(self, back, forth):
        for step in [self.document.undo] * back + [self.document.redo] * forth:
            step()
            self.the_canvas_agrees()

    @rule()
    def save(self):
        self.saved_bytes()

    @invariant()
    def the_document_is_whole(self):
        document = self.document
        nodes = list(document.tree.walk())
        assert len(nodes) == len(document) and all(document.node(node.id) is node for node in nodes)
        assert document.parents == {child.id: node for node in nodes for child in node.children}
        assert all(item in document or document.frame(item) for item in document.selection)
        for node in nodes:
            states = {ANY_STATE, *(child.id for child in node.children)}
            assert all({each.source, each.target} <= states for each in node.transitions)
        assert document.modified or self.text() == self.on_disk

    @invariant()
    def the_canvas_agrees(self):
        document, sheet = self.document, self.view.sheet
        folded = document.tree.layout.folded
        shown = {
            node.id: getattr(document.parent(node.id), "id", None)
            for node in document.tree.walk()
            if folded.isdisjoint(above.id for above in document.ancestors(node.id))
        }
        assert {card.id: card.parent and card.parent.id for card in sheet.cards.values()} == shown
        assert drawn(sheet) == drawn(Scene(document))

    def teardown(self):
        document = self.document
        with self.folder:
            last, steps = self.saved_bytes(), len(document.history.done)
            assert dump_tree(parse_tree(last.decode())[0]).encode() == last
            for travel, expected in ((document.undo, self.first), (document.redo, last)):
                for _ in range(steps):
                    travel()
                    self.the_canvas_agrees()
                assert self.saved_bytes() == expected
        self.view.deleteLater()


def test_undoing_all_gives_the_first_file_and_redoing_all_gives_the_last(qtbot):
    run_state_machine_as_test(Editing, settings=settings(max_examples=40, stateful_step_count=25))
