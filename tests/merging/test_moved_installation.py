"""Git's merge driver names this installation's Python, which a designer may move."""

import sys
from pathlib import Path

import pytest

from tests.merging.repository import commit, git, needs_git, scratch  # noqa: F401
from tests.merging.sketches import shape, sketch
from tests.shell.window import make_window
from treewright.files import read_tree, save_tree
from treewright.merging.git import follow_installation, set_up_driver

pytestmark = needs_git
KEY = "merge.treewright.driver"


def set_up_from(python, monkeypatch):
    git("init", "-b", "main")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "executable", str(python))
        set_up_driver(Path())


@pytest.mark.parametrize("folder", ["gone", "我的 tools", "it's 100%"])
def test_only_a_python_that_is_gone_is_replaced(tmp_path, monkeypatch, folder):
    python = tmp_path / folder / "python"
    python.parent.mkdir()
    python.touch()
    set_up_from(python, monkeypatch)
    assert not follow_installation(tmp_path)
    python.unlink()
    assert follow_installation(tmp_path)
    assert Path(sys.executable).as_posix() in git("config", KEY)


@pytest.mark.parametrize(
    ("driver", "is_ours"),
    [("/gone/python -P -m treewright_editor merge --git=%P %O %A %B", True), ("my-merge %O %A %B", False)],
)
def test_the_first_releases_driver_is_followed_and_a_users_own_is_kept(tmp_path, driver, is_ours):
    git("init")
    assert not follow_installation(tmp_path)
    git("config", KEY, driver)
    assert follow_installation(tmp_path) == is_ours
    assert (git("config", KEY).strip() != driver) == is_ours


def test_opening_the_project_makes_git_merge_by_node_again(tmp_path, monkeypatch, qtbot):
    set_up_from(tmp_path / "gone" / "python", monkeypatch)
    Path("ai").mkdir()
    Path("ai/treewright.json").write_text('{"format": "treewright-project/1"}', encoding="utf-8")
    path = Path("ai/guard.bt.json")
    for text, switch in (("s(a)", ["-c", "other"]), ("s(a b)", ["main"]), ("s(a c)", ["main"])):
        save_tree(sketch(text), path)
        commit()
        git("switch", *switch)
    git("merge", "other", status=1)
    assert "<<<<<<<" in path.read_text(encoding="utf-8")
    git("merge", "--abort")
    make_window(qtbot, ["canvas", "comparing"]).open_path(Path("ai"))
    git("merge", "other", "--no-edit")
    assert shape(read_tree(path)[0]) == "s(a c b)"
