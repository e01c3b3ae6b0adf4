import pytest

from tests.document.building import tree_of
from tests.shell.window import bare_window, window  # noqa: F401
from treewright.files import save_tree


@pytest.fixture
def project(tmp_path):
    """boss is a selector of a, a sequence of b and c, and the subtree parts/逃跑."""
    folder = tmp_path / "游戏 & co"
    folder.mkdir()
    (folder / "treewright.json").write_text('{"format": "treewright-project/1"}', encoding="utf-8")
    for name, text in (("boss", "s(a q(b c) flee)"), ("parts/逃跑", "q(d)")):
        tree = tree_of(text)
        for node in tree.walk():
            if node.id == "flee":
                node.type, node.tree = "subtree", "parts/逃跑.bt.json"
            elif node.type == "action":
                node.update = "return SUCCESS"
        save_tree(tree, folder / f"{name}.bt.json")
    return folder


@pytest.fixture
def shell(bare_window, project):  # noqa: F811
    bare_window.open_path(project / "boss.bt.json")
    return bare_window
