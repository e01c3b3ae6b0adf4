import json

import pytest

from tests.document.building import document_of, shape
from treewright import limits
from treewright.files import dump_tree, node_to_json, tree_from_json
from treewright.model import Lua
from treewright_editor.document import TOP, Document, Refused, edits


@pytest.mark.parametrize(
    ("before", "edit", "arguments", "after"),
    [
        ("", edits.add, ("selector",), "selector"),
        ("s", edits.add, ("wait",), "s wait"),
        ("s(a b)", edits.add, ("wait", "s", 1), "s(a wait b)"),
        ("s(a q(b))", edits.connect, ("q", "a", 0), "s(q(a b))"),
        ("s(a b c)", edits.connect, ("s", "a", 2), "s(b c a)"),
        ("s(a) b", edits.connect, ("s", "b"), "s(a b)"),
        ("a q(s)", edits.connect, ("s", "a"), "q(s(a))"),
        ("s(a q(b) c)", edits.adopt, ("q", ["c", "a"], 0), "s(q(c a b))"),
        ("s(a b c)", edits.reorder, ("s", "cab"), "s(c a b)"),
        ("s(a q(b))", edits.detach, (["b", "q"],), "s(a) q(b)"),
        ("s(a)", edits.detach, (["s"],), "- s(a)"),
        ("s(a q(b))", edits.set_root, ("q",), "q(b) s(a)"),
        ("s(a b) i", edits.insert_above, ("i", "a"), "s(i(a) b)"),
        ("s(i q(a))", edits.insert_above, ("i", "a"), "s(q(i(a)))"),
        ("s(q)", edits.insert_above, ("q", "s"), "q(s)"),
        ("s(a b c)", edits.wrap, (["c", "b"], "sequence"), "s(a sequence(b c))"),
        ("i(a)", edits.wrap, (["a"], "retry"), "i(retry(a))"),
        ("a", edits.wrap, (["a"], "repeat"), "repeat(a)"),
        ("s(a q(b)) c", edits.delete, (["b", "q", "c"],), "s(a)"),
        ("s(a q(b c) d)", edits.dissolve, ("q",), "s(a b c d)"),
        ("s(a b)", edits.dissolve, ("s",), "a b"),
        ("s(a b)", edits.change_type, ("s", "invert"), "s(a) b"),
        ("s(a q(b) c)", edits.duplicate, (["a", "q"],), "s(a q(b) a q(b) c)"),
        ("i(a)", edits.duplicate, (["a"],), "i(a) a"),
    ],
)
def test_an_edit_is_one_step_that_undoes_and_redoes(before, edit, arguments, after):
    document = document_of(before)
    first, notices = dump_tree(document.tree), []
    document.changed.connect(notices.append)
    edit(document, *arguments)
    last = dump_tree(document.tree)
    assert (shape(document), len(notices), document.modified) == (after, 1, True)
    document.undo()
    assert (dump_tree(document.tree), document.modified) == (first, False)
    document.redo()
    assert dump_tree(document.tree) == last


@pytest.mark.parametrize(
    ("edit", "arguments", "reason"),
    [
        (edits.connect, ("q", "s"), "cycle: q is already below s"),
        (edits.connect, ("q", "q"), "its own child"),
        (edits.connect, ("a", "b"), "a cannot have children"),
        (edits.connect, ("i", "a"), "i takes only one child"),
        (edits.add, ("wait", "i"), "only one child"),
        (edits.add, ("waitt",), "no node type “waitt”"),
        (edits.insert_above, ("q", "b"), "its own branch"),
        (edits.insert_above, ("a", "b"), "a cannot have children"),
        (edits.wrap, (["a", "b"], "sequence"), "same parent"),
        (edits.wrap, (["b", "c"], "invert"), "only one child"),
        (edits.dissolve, ("q",), "only one child"),
        (edits.add_transition, ("s", "a", "i"), "one state machine"),
        (edits.set_field, ("a", "update", "x" * 300_000), "256 KB"),
        (edits.paste, ("",), "holds no nodes"),
        (edits.paste, ("local x = 1",), "holds no nodes"),
        (edits.paste, ('{"name": "x"}',), "holds no nodes"),
        (edits.paste, ("[1, 2]",), "holds no nodes"),
        (edits.paste, ('{"type": "module"}',), "no node type “module”"),
        (edits.paste, ('{"type": "wait",\n "args": }',), "line 2, column"),
        (edits.paste, ('{"format": "treewright/9", "root": null}',), "newer"),
        (edits.paste, ('{"type": "action"}', "a"), "a cannot have children"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_refusal_gives_the_reason_and_changes_nothing(edit, arguments, reason):
    document = document_of("s(a i(q(b c)))")
    document.select(["a"])
    before, notices = dump_tree(document.tree), []
    document.changed.connect(notices.append)
    with pytest.raises(Refused, match=reason):
        edit(document, *arguments)
    assert (dump_tree(document.tree), document.selection, notices) == (before, ("a",), [])
    assert not document.history.can_undo
    assert (len(document), document.parent("b").id, document.parent("q").id) == (6, "q", "i")


def test_the_limits_on_depth_and_size_are_kept(monkeypatch):
    document, deepest = Document(), None
    for _ in range(limits.LEVELS):
        deepest = edits.add(document, "sequence", deepest)
    for edit in (
        lambda: edits.add(document, "wait", deepest),
        lambda: edits.wrap(document, [deepest], "invert"),
    ):
        with pytest.raises(Refused, match="200 levels"):
            edit()
    monkeypatch.setattr(limits, "NODES", 300)
    with pytest.raises(Refused, match="300 nodes"):
        edits.duplicate(document, [document.tree.root.id])


def test_a_notice_names_only_what_changed():
    document, notices = document_of("s(a q(b)) c"), []
    document.changed.connect(notices.append)
    edits.connect(document, "q", "c")
    edits.move(document, {"a": (10.4, 20.6)})
    edits.delete(document, ["q"])
    document.undo()
    connected, moved, deleted, restored = notices
    assert (connected.children, connected.added, connected.removed) == ({TOP, "q"}, set(), set())
    assert (moved.moved, moved.affects_behaviour, document.tree.layout.positions) == (
        {"a"},
        False,
        {"a": (10, 21)},
    )
    assert (deleted.removed, deleted.children) == ({"q", "b", "c"}, {"s"})
    assert (restored.added, restored.cause) == ({"q", "b", "c"}, "undo")


def test_typing_merges_until_the_selection_moves_or_the_file_is_saved():
    document = document_of("s(a)")
    for text in ("r", "re", "ret"):
        edits.set_field(document, "a", "update", text)
    document.select(["s"])
    edits.set_field(document, "a", "update", "return")
    document.unsaved.clear()
    document.history.seal()
    edits.set_field(document, "a", "update", "return 1")
    seen = []
    while document.history.can_undo:
        document.undo()
        seen.append((document.node("a").update, document.modified))
    assert seen == [("return", False), ("ret", True), ("", True)]


def test_edits_that_cancel_out_leave_no_step():
    document = document_of("a")
    edits.set_field(document, "a", "name", "ab")
    edits.set_field(document, "a", "name", "a")
    edits.set_disabled(document, ["a"], False)
    assert not document.history.can_undo
    assert not document.modified


def test_one_and_true_are_different_arguments():
    document = document_of("a")
    for value in (1, True, 1.0, Lua("1")):
        edits.set_argument(document, "a", "x", value)
        assert repr(document.node("a").args["x"]) == repr(value)


def test_undo_brings_the_selection_back():
    document = document_of("s(a b)")
    document.select(["a", "b"])
    edits.delete(document, ["a"])
    assert document.selection == ("b",)
    document.undo()
    assert document.selection == ("a", "b")


def test_changing_a_type_keeps_what_the_new_one_can_have():
    document = document_of("s(a)")
    waiting = edits.add(document, "wait", "s", name="Rest", precondition="self.tired", args={"seconds": 3})
    edits.change_type(document, waiting, "cooldown")
    node = document.node(waiting)
    assert (node.name, node.precondition, node.args) == ("Rest", "self.tired", {"seconds": 3})
    edits.change_type(document, waiting, "limit")
    assert node.args == {"times": 1}
    edits.set_field(document, "a", "update", "return self.hp > 0")
    edits.change_type(document, "a", "condition")
    assert (document.node("a").test, document.node("a").update) == ("return self.hp > 0", "")


def ends(machine):
    names = {child.id: child.label for child in machine.children} | {"*": "*"}
    return [(names[each.source], names[each.target]) for each in machine.transitions]


def machine():
    document = document_of("m(a b c)")
    for source, target in ("ab", "bc", "*a"):
        edits.add_transition(document, "m", source, target, event="e")
    return document


def test_transitions_follow_their_states():
    document = machine()
    edits.set_field(document, "b", "final", True)
    wrapper = edits.wrap(document, ["b"], "retry")
    edits.connect(document, "m", "c", 0)
    assert ends(document.node("m")) == [("a", "retry"), ("retry", "c"), ("*", "a")]
    assert (document.node(wrapper).final, document.node("b").final) == (True, False)
    edits.delete(document, ["a"])
    assert ends(document.node("m")) == [("retry", "c")]


def test_a_paste_has_fresh_ids_and_its_own_transitions_and_layout():
    source, other = machine(), document_of("s")
    edits.move(source, {"m": (0, 0), "a": (-50, 100)})
    edits.set_folded(source, ["m"], True)
    note = edits.add_frame(source, "note", (10, 10, 80, 40), "狼")
    text = edits.copy(source, ["m", note])
    assert json.loads(text)["root"]["id"] == "m"
    pasted, pasted_note = edits.paste(other, text, "s", at=(1000, 0))
    node, layout = other.node(pasted), other.tree.layout
    assert not set(other.nodes) & set(source.nodes)
    assert ends(node) == [("a", "b"), ("b", "c"), ("*", "a")]
    assert (layout.positions[node.children[0].id], layout.folded) == ((950, 100), {pasted})
    assert (other.frame(pasted_note).text, other.frame(pasted_note).rect) == ("狼", (1010, 10, 80, 40))


def test_pasted_machines_whose_states_have_the_same_ids_keep_their_own_transitions():
    document, one = document_of("s"), json.loads(edits.copy(machine(), ["m"]))["root"]
    for pasted in edits.paste(document, json.dumps([one, one]), "s"):
        assert ends(document.node(pasted)) == [("a", "b"), ("b", "c"), ("*", "a")]


@pytest.mark.parametrize("states", ["a", "b", "c", "bc", "ac", "abc"])
def test_states_that_are_cut_and_pasted_back_have_all_their_transitions_in_their_order(states):
    document = machine()
    before = ends(document.node("m"))
    # Spaced differently, the text is read as if it came from another window.
    edits.paste(document, edits.cut(document, states) + " ", "m")
    assert ends(document.node("m")) == before and "x-" not in dump_tree(document.tree)


def test_a_copy_of_a_state_has_its_ways_out_and_its_any_state_transition_after_the_original():
    document = machine()
    for state in "ab":
        [copy] = edits.duplicate(document, [state])
        edits.set_field(document, copy, "name", state.upper())
    found = ends(document.node("m"))
    assert sorted(found) == sorted(map(tuple, ["ab", "bc", "*a", "Ab", "*A", "Bc"]))
    assert found.index(("*", "a")) < found.index(("*", "A"))


def test_a_state_pasted_elsewhere_brings_what_it_can_use():
    text, other = edits.copy(machine(), ["a"]), document_of("s(m(d))")
    edits.paste(other, text, "m")
    edits.paste(other, text, "s")
    assert ends(other.node("m")) == [("*", "a")] and "x-" not in dump_tree(other.tree)


@pytest.mark.parametrize("away", [edits.detach, lambda document, ids: edits.set_root(document, *ids)])
def test_states_that_leave_one_by_one_get_their_transitions_back_after_a_save(away):
    document = machine()
    edits.set_field(document, "b", "final", True)
    before = node_to_json(document.node("m"))
    for state in "ba":
        away(document, [state])
    document = Document(tree_from_json(json.loads(dump_tree(document.tree)))[0])
    edits.adopt(document, "m", ["b"], 0)
    assert ends(document.node("m")) == [("b", "c")] and document.node("b").final
    edits.adopt(document, "m", ["a"], 0)
    assert sorted(ends(document.node("m"))) == [("*", "a"), ("a", "b"), ("b", "c")]
    assert node_to_json(document.node("m"))["children"] == before["children"]


def test_a_state_moves_to_another_machine_and_back():
    document = machine()
    other, before = edits.add(document, "state_machine"), ends(document.node("m"))
    edits.connect(document, other, "a")
    assert ends(document.node(other)) == [("*", "a")]
    edits.connect(document, "m", "a")
    assert sorted(ends(document.node("m"))) == sorted(before)


def test_states_keep_the_transitions_between_them_in_and_out_of_an_inner_machine():
    document = machine()
    inner = edits.wrap(document, ["b", "c"], "state_machine")
    assert ends(document.node(inner)) == [("b", "c")]
    assert ends(document.node("m")) == [("a", "state_machine"), ("*", "a")]
    edits.dissolve(document, inner)
    assert sorted(ends(document.node("m"))) == [("*", "a"), ("a", "b"), ("b", "c")]


def members(document):
    frames = document.tree.layout.frames
    return [" ".join(sorted(document.node(key).label for key in frame.members)) for frame in frames]


@pytest.mark.parametrize(
    ("edit", "arguments", "after"),
    [
        (edits.add, ("wait", "q"), ["b c d q wait"]),
        (edits.add, ("wait", "s", 2), ["b c d q wait"]),
        (edits.add, ("wait", "s", 1), ["b c d q"]),
        (edits.connect, ("q", "a"), ["a b c d q"]),
        (edits.connect, ("s", "b", 0), ["c d q"]),
        (edits.wrap, (["q"], "retry"), ["b c d q retry"]),
        (edits.wrap, (["a", "q"], "sequence"), ["b c d q"]),
        (edits.dissolve, ("q",), ["b c d"]),
        (edits.detach, (["b"],), ["c d q"]),
        (edits.delete, (["q"],), ["d"]),
        (edits.delete, (["q", "d"],), []),
        (edits.duplicate, (["d"],), ["b c d d q"]),
        (edits.duplicate, (["q", "d"],), ["b c d q", "b c d q"]),
        (lambda d: edits.paste(d, edits.copy(d, ["a"]), "q"), (), ["a b c d q"]),
        (lambda d: edits.paste(d, edits.copy(d, ["q", "d"]) + " ", "s"), (), ["b c d q", "b c d q"]),
    ],
)
def test_a_frame_s_members_follow_edits_with_no_canvas(edit, arguments, after):
    document = document_of("s(a q(b c) d)")
    edits.add_frame(document, "frame", (0, 0, 0, 0), "F", "qbcd")
    before = dump_tree(document.tree)
    edit(document, *arguments)
    assert members(document) == after
    document.undo()
    assert dump_tree(document.tree) == before


def test_a_faulty_observer_does_not_stop_the_others(qtbot):
    document, notices = document_of("s"), []
    document.changed.connect(lambda _change: 1 / 0)
    document.changed.connect(notices.append)
    with qtbot.captureExceptions() as caught:
        edits.add(document, "wait", "s")
    assert (len(notices), caught[0][0]) == (1, ZeroDivisionError)
