import pytest

from tests.debugging.desk import Desk
from tests.debugging.runs import Run, write_tree
from tests.shell.window import make_window
from treewright.files.starter import create_project


@pytest.fixture
def dry_run(tmp_path):
    return lambda root, **rest: Run(write_tree(tmp_path / "mind.bt.json", root, **rest))


@pytest.fixture
def desk(qtbot, private_home):
    return Desk(qtbot, make_window(qtbot, ["canvas", "preview", "debugger"]))


@pytest.fixture
def mind(desk, tmp_path):
    """Opens a tree that has no world."""
    return lambda root, **rest: desk.open(write_tree(tmp_path / "mind.bt.json", root, **rest))


@pytest.fixture
def arena(desk, tmp_path):
    create_project(tmp_path / "竞技场", "arena")
    return desk.open(tmp_path / "竞技场" / "guard.bt.json")
