"""Variants in the editor."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.document.building import shape, tree_of
from treewright.files import Library, read_tree, save_tree, tree_to_json
from treewright.model import Transition
from treewright_editor.document import Refused, Workspace, edits, subtrees, variants


def family(folder, text="s(a q(b c) m(d e))"):
    (folder / "treewright.json").write_text('{"format": "treewright-project/1"}', encoding="utf-8")
    tree = tree_of(text)
    tree.root.children[2].transitions = [Transition("d", "e", "hit")]
    save_tree(tree, folder / "orc.bt.json")
    workspace = Workspace()
    workspace.open_project(folder)
    base = workspace.open(folder / "orc.bt.json")
    return workspace, base, workspace.show(variants.create(workspace, base.path, folder / "elite.bt.json"))


def held(document):
    return json.loads(document.text())


def test_a_variant_follows_its_base_without_becoming_unsaved(tmp_path):
    workspace, base, elite = family(tmp_path)
    edits.set_field(elite, "a", "note", "mine")
    workspace.save(elite)
    edits.delete(base, ["b"])
    assert shape(elite) == "s(a q(c) m(d e))"
    workspace.undo()
    assert "b" in elite
    workspace.redo()
    workspace.close(base)
    assert "b" in elite and not elite.modified and held(elite)["changes"] == {"a": {"note": "mine"}}
    workspace.forget(base)
    save_tree(tree_of("s(a z)"), base.path)
    workspace.follow_bases()
    assert shape(elite) == "s(a z)" and not elite.modified
    workspace.undo()
    assert shape(elite) == "s(a z)" and "changes" not in held(elite)


DIFFERENCES = {
    "field": lambda d: edits.set_field(d, "a", "note", "mine") or "a",
    "added": lambda d: edits.add(d, "wait", "q", 1),
    "wrapped": lambda d: edits.wrap(d, ["b"], "invert"),
    "lost a child": lambda d: edits.delete(d, ["b"]) or "q",
    "lost a state": lambda d: edits.delete(d, ["e"]) or "m",
    "moved": lambda d: edits.connect(d, "q", "a", 1) or "a",
}


@pytest.mark.parametrize("edit", DIFFERENCES.values(), ids=DIFFERENCES)
def test_a_difference_is_reverted_or_moved_to_the_base(tmp_path, edit):
    workspace, base, elite = family(tmp_path)
    key = edit(elite)
    edited, blank = elite.snapshot().root, {"format": "treewright/1", "name": "elite", "base": "orc.bt.json"}
    assert variants.kinds(elite)[key] != "inherited"
    variants.revert_node(elite, key)
    assert held(elite) == blank and elite.tree.root == base.tree.root
    workspace.undo()
    variants.move_node_to_base(workspace, elite, key)
    assert held(elite) == blank and elite.tree.root == base.tree.root == edited
    workspace.undo()
    assert elite.tree.root == edited != base.tree.root and not base.modified


def test_one_field_goes_and_the_others_stay(tmp_path):
    workspace, base, elite = family(tmp_path)
    for name in "xyz":
        edits.set_argument(elite, "a", name, 1)
    variants.revert_field(elite, "a", "args.x")
    variants.move_field_to_base(workspace, elite, "a", "args.y")
    assert (base.node("a").args, held(elite)["changes"]) == ({"y": 1}, {"a": {"args": {"z": 1}}})


def test_a_restored_state_has_its_transitions(tmp_path):
    _, base, elite = family(tmp_path)
    edits.delete(elite, ["e"])
    variants.restore(elite, "e")
    assert elite.tree.root == base.tree.root and "changes" not in held(elite)


def test_a_change_whose_node_is_gone_stays_until_it_is_settled(tmp_path):
    _, base, elite = family(tmp_path)
    edits.set_field(elite, "a", "note", "mine")
    edits.delete(base, ["a"])
    edits.set_field(elite, "b", "note", "more")
    [(field, _)] = variants.unsettled(elite)
    assert list(held(elite)["changes"]) == ["a", "b"]
    variants.settle(elite, field)
    assert list(held(elite)["changes"]) == ["b"]


def test_copies_keep_their_meaning(tmp_path):
    workspace, base, elite = family(tmp_path)
    edits.set_field(elite, "a", "note", "mine")
    copied = subtrees.copy_tree(workspace, elite.path, tmp_path / "deep/copy.bt.json")
    with pytest.raises(Refused):
        workspace.save_as(elite, base.path)
    workspace.save_as(elite, tmp_path / "deep/other.bt.json")
    for path in (copied, elite.path):
        assert Library(tmp_path).variant(path) and read_tree(path)[0].root == elite.tree.root


def test_the_panel_nests_variants_and_they_outlive_their_base(shell, project, monkeypatch):
    from PySide6.QtCore import QFile

    from treewright_editor.shell.files.browser import ProjectBrowser

    monkeypatch.setattr(QFile, "moveToTrash", lambda self: False)
    shell.dialogs.ask = lambda *_: "delete"
    boss, browser = project / "boss.bt.json", shell.findChild(ProjectBrowser)
    elite = variants.create(shell.workspace, boss, project / "elite.bt.json")
    assert browser.items[elite.path].parent() is browser.items[boss]
    before = elite.snapshot().root
    browser.delete(boss)
    assert not boss.exists() and read_tree(elite.path)[0].root == before


def test_a_rename_makes_no_difference_between_a_variant_and_its_base(shell, project):
    from treewright_editor.panels.search.refactor import Refactor

    boss = shell.document
    edits.set_tree_field(boss, "blackboard", {"foe": 1})
    edits.set_field(boss, "a", "update", "return bb.foe")
    elite = variants.create(shell.workspace, boss.path, project / "elite.bt.json")
    edits.set_field(elite, "b", "precondition", "bb.foe")
    shell.dialogs.ask = lambda *_: "all"
    refactor = Refactor(shell, lambda *_: None)
    refactor.rename_key("foe", "enemy")
    refactor.rename_tree(boss.path, project / "parts/chief.bt.json")
    assert elite.node("a").update == "return bb.enemy"
    assert held(elite) == {
        "format": "treewright/1",
        "name": "elite",
        "base": "parts/chief.bt.json",
        "changes": {"b": {"precondition": "bb.enemy"}},
    }


EDITS = [
    lambda d, one, other: edits.add(d, "sequence", one, 0),
    lambda d, one, other: edits.connect(d, one, other),
    lambda d, one, other: edits.delete(d, [one]),
    lambda d, one, other: edits.detach(d, [one]),
    lambda d, one, other: edits.duplicate(d, [one]),
    lambda d, one, other: edits.dissolve(d, one),
    lambda d, one, other: edits.set_root(d, one),
    lambda d, one, other: edits.wrap(d, [one], "selector"),
    lambda d, one, other: edits.change_type(d, one, "parallel"),
    lambda d, one, other: edits.set_field(d, one, "precondition", "self.hp > 1"),
    lambda d, one, other: edits.move(d, {one: (40, 80)}),
    lambda d, one, other: d.undo() if len(d.history.done) > 1 else None,
]


@settings(max_examples=60, phases=[Phase.generate], deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 30), st.integers(0, 30)), max_size=10))
def test_an_edited_variant_opens_as_it_was_and_an_untouched_change_of_the_base_reaches_it(steps):
    with tempfile.TemporaryDirectory() as scratch:
        workspace, base, elite = family(Path(scratch))
        for edit, *picks in steps:
            if ids := [node.id for node in elite.tree.walk()]:
                try:
                    edit(elite, *(ids[pick % len(ids)] for pick in picks))
                except Refused:
                    continue
        workspace.save(elite)
        assert tree_to_json(read_tree(elite.path)[0]) == tree_to_json(elite.tree)
        before = shape(elite)
        edits.set_fields(base, [(node, "note", "fixed") for node in base.tree.walk()], "Fix")
        assert shape(elite) == before and not elite.modified
        workspace.save(base)
        for tree in (elite.tree, read_tree(elite.path)[0]):
            assert all((node.note == "fixed") == (node.id in base) for node in tree.walk())
