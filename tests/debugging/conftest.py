import pytest

from tests.debugging.runs import Run, write_tree
from tests.shell.window import window  # noqa: F401


@pytest.fixture
def dry_run(tmp_path):
    return lambda root, **rest: Run(write_tree(tmp_path / "mind.bt.json", root, **rest))
