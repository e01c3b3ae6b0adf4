"""Comparing and resolving in the window, by mouse."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from tests.files.making import write
from tests.merging.repository import commit, git, needs_git, scratch  # noqa: F401
from tests.merging.sketches import shape, sketch
from tests.shell.window import last_message, make_window
from treewright.files import project_from_json, read_project, read_tree, save_project, save_tree
from treewright.merging import Side, merge_projects, merge_trees
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.comparing.changes_panel import ChangesPanel
from treewright_editor.comparing.conflicts_panel import ConflictsPanel
from treewright_editor.document import edits


@pytest.fixture
def shell(qtbot):
    return make_window(qtbot, ["canvas", "comparing"])


def opened(shell, tree):
    save_tree(tree, "guard.bt.json")
    return shell.open_path(Path("guard.bt.json"))


def rows(panel):
    items = map(panel.rows.topLevelItem, range(panel.rows.topLevelItemCount()))
    return [" ".join(map(item.text, range(3))) for item in items]


def click(qtbot, button):
    assert button.isVisible()
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def click_row(qtbot, panel, number):
    spot = panel.rows.visualItemRect(panel.rows.topLevelItem(number)).center()
    qtbot.mouseClick(panel.rows.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def conflicts_panel(qtbot, shell):
    qtbot.waitUntil(shell.dock("conflicts").isVisible, timeout=20_000)
    return shell.findChild(ConflictsPanel)


def test_comparing_with_a_file_marks_the_canvas_and_follows_edits(shell, qtbot):
    save_tree(sketch("r(a(g) b c)", b={"on_enter": ["f()", "g()"]}), "old.bt.json")
    document = opened(shell, sketch("r(a b(c) x)", b={"on_enter": ["f()", "h()"]}, x={"name": "<b>X"}))
    shell.dialogs.answers.append(Path("old.bt.json"))
    shell.commands.run("compare.file")
    panel, marks = shell.findChild(ChangesPanel), marks_of(document)
    assert marks.changes == {"a": "changed", "b": "changed", "c": "moved", "x": "added"}
    assert rows(panel)[2] == "+ <b>X added as child 3 of sequence"
    click_row(qtbot, panel, 0)
    assert (document.selection, panel.lines.toPlainText()) == (("b",), "  f()\n- g()\n+ h()")

    click(qtbot, panel.overlay_button)
    assert shape(panel.overlay.document.tree) == "r(a(g) b(c) x)"
    assert marks_of(panel.overlay.document).changes["g"] == "removed"

    edits.delete(document, ["x"])
    qtbot.waitUntil(lambda: "x" not in marks.changes, timeout=20_000)
    assert (len(rows(panel)), shape(panel.overlay.document.tree)) == (3, "r(a(g) b(c))")
    shell.commands.run("compare.stop")
    assert (marks.changes, rows(panel), panel.overlay.isVisible()) == ({}, [], False)


def test_a_damaged_file_is_explained_and_nothing_is_compared(shell):
    opened(shell, sketch("r"))
    shell.dialogs.answers.append(write(Path("old.bt.json"), "{"))
    shell.commands.run("compare.file")
    assert "old.bt.json:1:2" in last_message(shell)
    assert not shell.commands.is_enabled("compare.stop")


@needs_git
def test_comparing_with_head_sees_unsaved_edits_and_git_can_be_set_up(shell):
    git("init")
    document = opened(shell, sketch("r(a)"))
    commit()
    edits.set_field(document, "a", "name", "A")
    shell.commands.run("compare.head")
    assert rows(shell.findChild(ChangesPanel)) == ['~ A name set to "A"']
    shell.commands.run("compare.git")
    assert git("check-attr", "merge", "guard.bt.json").strip().endswith("treewright")


def test_conflicts_are_resolved_one_by_one_and_each_can_be_undone(shell, qtbot):
    ours = sketch("r(a b)", a={"on_enter": "mine()"}, b={"name": "Mine"})
    theirs = sketch("r(a b g)", a={"on_enter": "yours()"}, b={"name": "Yours"}, g={"note": "Needed"})
    document = opened(shell, merge_trees(sketch("r(a b g)"), ours, theirs))
    panel = conflicts_panel(qtbot, shell)
    assert marks_of(document).changes == dict.fromkeys("abg", "conflict")
    assert [panel.sides[side].toPlainText() for side in Side] == ["mine()", "yours()"]

    click(qtbot, panel.buttons[Side.THEIRS])
    assert (document.node("a").on_enter, document.selection) == ("yours()", ("b",))
    document.undo()
    assert (document.node("a").on_enter, len(rows(panel))) == ("mine()", 3)
    document.redo()

    shell.dock("conflicts").hide()
    shell.reveal(document, field="conflicts")
    assert panel.isVisible()
    document.select(["g"])
    click(qtbot, panel.buttons[Side.OURS])
    edits.set_field(document, "b", "name", "Both")
    click(qtbot, panel.buttons[None])
    assert (rows(panel), marks_of(document).changes) == ([], {})
    shell.workspace.save(document)
    assert (
        read_tree("guard.bt.json")[0].root
        == sketch("r(a b)", a={"on_enter": "yours()"}, b={"name": "Both"}).root
    )


def test_a_side_whose_node_was_deleted_is_refused(shell, qtbot):
    document = opened(shell, merge_trees(*map(sketch, ("r(a b c)", "r(a(c) b)", "r(a b(c))"))))
    panel = conflicts_panel(qtbot, shell)
    edits.delete(document, ["b"])
    click(qtbot, panel.buttons[Side.THEIRS])
    assert (shape(document.tree), len(rows(panel))) == ("r(a(c))", 1)


def test_a_projects_conflicts_are_resolved_too(shell, qtbot):
    save_project(merge_projects(*(project_from_json({"name": name})[0] for name in "abc")), ".")
    shell.open_path(Path("treewright.json"))
    panel = conflicts_panel(qtbot, shell)
    assert rows(panel) == ["! treewright.json name differs between the sides"]
    click(qtbot, panel.buttons[Side.THEIRS])
    shell.workspace.save_all()
    project, _ = read_project(".")
    assert (project.name, project.conflicts) == ("c", [])


def test_the_last_conflict_of_one_tree_leads_to_the_other_trees(shell, qtbot):
    save_project(project_from_json({})[0], ".")
    merged = merge_trees(*(sketch("r", r={"name": name}) for name in "abc"))
    save_tree(merged, "wolf.bt.json")
    save_tree(sketch("r", r={"name": "conflicts"}), "calm.bt.json")
    opened(shell, merged)
    panel = conflicts_panel(qtbot, shell)
    click(qtbot, panel.buttons[Side.OURS])
    assert rows(panel) == ["! wolf.bt.json Choose it to open it."]
    click_row(qtbot, panel, 0)
    qtbot.waitUntil(lambda: shell.document.path.name == "wolf.bt.json", timeout=20_000)
    qtbot.waitUntil(lambda: panel.buttons[Side.THEIRS].width() > 0, timeout=20_000)
    click(qtbot, panel.buttons[Side.THEIRS])
    assert (rows(panel), panel.summary.text()) == ([], "No conflicts.")
