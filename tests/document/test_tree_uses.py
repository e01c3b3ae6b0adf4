import json

import pytest

from treewright_editor.document import Workspace
from treewright_editor.document.tree_uses import drives_someone, users_of

WAIT = {"root": {"id": "rest", "type": "wait"}}
TREES = {
    "guard": WAIT,
    "orc": {"root": {"type": "subtree", "tree": "charge.bt.json"}},
    "charge": WAIT,
    "elite": {"base": "imp.bt.json"},
    "imp": WAIT,
    "draft": {"root": {"type": "subtree", "tree": "part.bt.json"}},
    "part": {"root": {"type": "subtree", "tree": "draft.bt.json"}},
}


@pytest.fixture
def workspace(tmp_path):
    project = {
        "format": "treewright-project/1",
        "drivers": {"guard": "guard.bt.json"},
        "settings": {"spawns": [{"tree": "orc.bt.json"}, {"name": "draft"}]},
        "rosters": {"monsters": {"file": "monsters.csv"}},
    }
    (tmp_path / "treewright.json").write_text(json.dumps(project))
    (tmp_path / "monsters.csv").write_text("id,tree\n1,elite\n")
    for name, tree in TREES.items():
        (tmp_path / f"{name}.bt.json").write_text(json.dumps({"format": "treewright/1", **tree}))
    workspace = Workspace()
    workspace.open_project(tmp_path)
    return workspace


def test_a_tree_drives_through_a_role_a_spawn_a_row_a_subtree_or_a_variant(workspace):
    idle = [name for name in TREES if not drives_someone(workspace, workspace.folder / f"{name}.bt.json")]
    assert idle == ["draft", "part"]


@pytest.mark.parametrize(
    ("name", "user"),
    [
        ("orc", "treewright.json"),
        ("elite", "monsters.csv"),
        ("imp", "elite.bt.json"),
        ("charge", "orc.bt.json"),
    ],
)
def test_the_files_that_name_a_tree(workspace, name, user):
    assert users_of(workspace, workspace.folder / f"{name}.bt.json") == [workspace.folder / user]
