"""Naming and renaming files in the window gives one result on every system."""

import os

import pytest

from tests.shell.window import last_message
from treewright.file_names import relative
from treewright.files import read_tree
from treewright_editor.document import Refused, edits

FLEE = "parts/逃跑.bt.json"


def on_disk(project):
    return sorted(relative(path, project) for path in project.rglob("*.bt.json"))


def used_by(path):
    return [node.tree for node in read_tree(path)[0].walk() if node.tree]


def rename(window, path, *answers):
    window.dialogs.answers = list(answers)
    window.browser.rename(path)
    assert not window.dialogs.answers


def test_a_rename_may_change_only_the_letter_case(window, project):
    (project / "main.bt.json").write_text(
        '{"format": "treewright/1", "root": {"id": "n", "type": "subtree", "tree": "./BOSS.bt.json"}}'
    )
    boss = window.open_path(project / "boss.bt.json")
    rename(window, boss.path, "Boss")
    assert boss.title == "Boss"
    assert list(window.workspace.bundle(project / "main.bt.json").trees)[1] == "Boss.bt.json"
    assert window.saving.save_all()
    assert on_disk(project) == ["Boss.bt.json", "main.bt.json", FLEE]
    assert used_by(project / "main.bt.json") == ["./Boss.bt.json"]
    window.workspace.undo()
    assert window.saving.save_all()
    assert on_disk(project) == ["boss.bt.json", "main.bt.json", FLEE]
    window.workspace.show(boss)
    window.dialogs.answers = ["BOSS"]
    window.commands.run("refactor.rename_tree")
    assert window.saving.save_all()
    assert on_disk(project) == ["BOSS.bt.json", "main.bt.json", FLEE]


def test_a_folder_changes_its_letter_case_with_all_that_is_in_it(window, project):
    (project / "parts/notes.txt").write_text("kept")
    window.open_path(project / "boss.bt.json")
    flee = window.open_path(project / FLEE)
    edits.set_tree_field(flee, "name", "Run")
    rename(window, flee.path, "Parts/逃跑", "rename", "save")
    assert on_disk(project) == ["Parts/逃跑.bt.json", "boss.bt.json"]
    assert (project / "Parts/notes.txt").read_text() == "kept"
    workspace = window.workspace
    assert [workspace.key(each) for each in workspace.documents] == ["boss.bt.json", "Parts/逃跑.bt.json"]
    bundle = workspace.bundle(project / "boss.bt.json")
    assert (bundle.problems, bundle.trees["Parts/逃跑.bt.json"].name) == ([], "Run")


def test_a_new_tree_is_no_twin_of_a_file_or_folder(shell, project):
    shell.dialogs.answers = ["BOSS", "PARTS/hide"]
    shell.opening.new_tree()
    assert "boss.bt.json already exists" in last_message(shell)
    assert shell.workspace.key(shell.document) == "parts/hide.bt.json"
    with pytest.raises(Refused, match="already exists"):
        shell.workspace.new_tree(project / "Boss.bt.json")


@pytest.mark.parametrize("name", ["aux", "nul/x", "old./x", "old /x", "what?", "c:x"])
def test_a_name_that_windows_cannot_keep_is_asked_for_again(shell, project, name):
    rename(shell, project / "boss.bt.json", name, None)
    assert "cannot be the name of a file" in last_message(shell)
    assert not shell.workspace.unsaved()


def test_save_as_refuses_such_a_name(shell, project):
    shell.dialogs.answers = [project / "con.bt.json", "replace"]
    assert not shell.saving.save_as(shell.document)
    assert "device" in last_message(shell)
    assert shell.document.title == "boss"


@pytest.mark.skipif(os.name == "nt", reason="such a file cannot be made")
def test_a_stored_tree_with_such_a_name_opens_saves_and_can_be_renamed(bare_window, project):
    path = (project / "boss.bt.json").rename(project / "aux.bt.json")
    edits.set_tree_field(bare_window.open_path(path), "name", "Helper")
    assert bare_window.saving.save()
    assert read_tree(path)[0].name == "Helper"
    rename(bare_window, path, "helper")
    assert bare_window.saving.save()
    assert on_disk(project) == ["helper.bt.json", FLEE]


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
@pytest.mark.parametrize("held", ["boss.bt.json", FLEE])
def test_a_rename_is_saved_whole_or_not_at_all_while_a_file_is_open(window, project, held):
    window.open_path(project / "boss.bt.json")
    rename(window, project / FLEE, "run")
    with (project / held).open():
        assert not window.saving.save_all()
    assert "Another program has the file open" in last_message(window)
    assert (on_disk(project), used_by(project / "boss.bt.json")) == (["boss.bt.json", FLEE], [FLEE])
    assert window.saving.save_all()
    assert used_by(project / "boss.bt.json") == ["run.bt.json"]
