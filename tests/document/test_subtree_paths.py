"""A subtree node runs the same file wherever it is taken."""

from pathlib import Path

import pytest

from treewright.files import read_tree, save_tree
from treewright.model import Node, Tree
from treewright.project import Project
from treewright.refactoring import Sources, rename_tree
from treewright_editor.document import Workspace, edits, subtrees

PLACES = ["game/orc", "game/elf", "game", "other/elf", "lone", "lone/deeper"]


@pytest.fixture
def folder(tmp_path, private_home):
    for place in PLACES:
        (tmp_path / place).mkdir(parents=True, exist_ok=True)
        save_tree(Tree(Node("w", "wait", args={"seconds": 1})), tmp_path / place / "attack.bt.json")
        use = Node("use", "subtree", tree="./attack.bt.json")
        save_tree(Tree(Node("top", "sequence", children=[use])), tmp_path / place / "main.bt.json")
    for project in ("game", "other"):
        (tmp_path / project / "treewright.json").write_text('{"format": "treewright-project/1"}')
    return tmp_path


def opened(path):
    workspace = Workspace()
    workspace.open_project(path)
    return workspace, workspace.open(path)


def targets(path):
    workspace, document = opened(path)
    return [workspace.subtree_path(document, node) for node in document.tree.walk() if node.tree]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    ("source", "written"),
    [("game/orc", "./attack.bt.json"), ("game/orc", "orc/attack.bt.json"), ("lone", "attack.bt.json")],
)
@pytest.mark.parametrize("way", ["paste", "extract", "copy", "save as"])
def test_a_subtree_node_runs_the_same_file_in_its_new_place(folder, source, written, place, way):
    workspace, document = opened(folder / source / "main.bt.json")
    edits.set_field(document, "use", "tree", written)
    new = folder / place / "new.bt.json"
    if way == "paste":
        save_tree(Tree(), new)
        _, other = opened(new)
        edits.paste(other, edits.copy(document, ["use"]) + " ")
        save_tree(other.tree, new)
    elif way == "extract":
        subtrees.extract(workspace, document, "top", new)
        workspace.save_all()
    elif way == "copy":
        subtrees.copy_tree(workspace, document.path, new)
        workspace.save_all()
    else:
        workspace.save_as(document, new)
    assert targets(new) == [folder / source / "attack.bt.json"]
    if place == source:
        assert [node.tree for node in read_tree(new)[0].walk() if node.tree] == [written]


def test_an_inlined_tree_s_subtree_nodes_run_the_same_files_and_its_frames_come_along(folder):
    workspace, document = opened(folder / "game/elf/main.bt.json")
    edits.add_frame(
        workspace.document(folder / "game/orc/main.bt.json"), "frame", (0, 0, 0, 0), "In", ["use"]
    )
    edits.add_frame(document, "frame", (0, 0, 0, 0), "Out", ["use"])
    edits.set_field(document, "use", "tree", "orc/main.bt.json")
    top = subtrees.inline(workspace, document, "use")
    [use] = document.node(top).children
    assert workspace.subtree_path(document, use) == folder / "game/orc/attack.bt.json"
    frames = {frame.text: set(frame.members) for frame in document.tree.layout.frames}
    assert frames == {"Out": {top, use.id}, "In": {use.id}}


@pytest.mark.parametrize("new", ["main.bt.json", "elf/main.bt.json", "a/b/c/main.bt.json"])
@pytest.mark.parametrize("written", ["./attack.bt.json", "../../lone/attack.bt.json"])
def test_a_moved_tree_runs_the_same_files_also_outside_its_project(written, new):
    tree = Tree(Node("use", "subtree", tree=written))
    sources = Sources({"orc/main.bt.json": tree}, Project(Path("game")))
    before = sources.resolve("orc/main.bt.json", written)
    changes = rename_tree(sources, "orc/main.bt.json", new)
    after = changes.files.get("orc/main.bt.json", {}).get(0, {}).get("tree", written)
    assert sources.resolve(new, after) == before
