"""Whether a job's results still apply."""

from dataclasses import replace

import pytest

from treewright.files.starter import create_project
from treewright_editor.document import Workspace, edits
from treewright_editor.document.baseline import Baseline


@pytest.fixture
def workspace(tmp_path):
    create_project(tmp_path, "arena")
    workspace = Workspace()
    workspace.open_project(tmp_path)
    return workspace


def baseline_of(workspace):
    baseline = Baseline(workspace, workspace.library_snapshot())
    workspace.edited.connect(baseline.note)
    return baseline


def set_rest(workspace, seconds=1.25):
    boss = workspace.document(workspace.folder / "boss.bt.json")
    params = boss.tree.params
    edits.set_tree_field(boss, "params", params | {"rest": replace(params["rest"], default=seconds)})


def set_setting(workspace):
    with workspace.edit_project("Edit") as project:
        project.settings["scatter"] = 3


def set_cell(workspace):
    file = workspace.text_file("monsters/monsters.csv")
    with workspace.step("Edit"):
        workspace.history.apply(file, file.holding(file.table.with_cells({(2, 1): "Other"})))


@pytest.mark.parametrize("edit", [set_rest, set_setting, set_cell])
@pytest.mark.parametrize("saves", [False, True])
def test_an_edit_counts_until_it_is_undone(workspace, edit, saves):
    baseline = baseline_of(workspace)
    for act, differs in ((lambda: edit(workspace), True), (workspace.undo, False), (workspace.redo, True)):
        act()
        if saves:
            workspace.save_all()
        assert baseline.differs is differs


@pytest.mark.parametrize("edit", [set_rest, set_setting, set_cell])
def test_an_earlier_edit_counts_when_it_is_undone_but_not_when_it_is_saved(workspace, edit):
    edit(workspace)
    baseline = baseline_of(workspace)
    workspace.save_all()
    assert not baseline.differs
    workspace.undo()
    assert baseline.differs


def test_a_value_that_is_typed_back_does_not_count(workspace):
    baseline = baseline_of(workspace)
    set_rest(workspace)
    set_rest(workspace, 0)
    assert not baseline.differs


def test_a_tree_that_another_program_changed_counts(workspace):
    baseline, path = baseline_of(workspace), workspace.folder / "guard.bt.json"
    guard = workspace.document(path)
    path.write_text(path.read_text("utf-8").replace("self.hp < 35", "self.hp < 5"), "utf-8")
    workspace.reload(guard)
    assert baseline.differs
