"""Among subtrees or declarations of one name, an import takes the nearest and notes real doubt."""

import pytest

from tests.importers.running import write
from treewright.files import read_project, read_tree
from treewright.importers import import_files


def xml(id="", body="", rest=""):
    tree = f'<BehaviorTree ID="{id}">{body}</BehaviorTree>' if id else ""
    return f'<root BTCPP_format="4">{tree}{rest}</root>'


def grip(body):
    return xml("Grip", body)


def model(port):
    return f'<TreeNodesModel><Action ID="Go">{port}</Action></TreeNodesModel>'


def imported(folder, files, main="a/main"):
    """The root of the main tree, and its notes of what can differ."""
    write(folder / "in", files)
    report = import_files([folder / "in"], folder / "out")
    assert not report.errors
    tree = next(each for each in report.trees if each.path == folder / "out" / f"{main}.bt.json")
    return read_tree(tree.path)[0].root, [note.message for note in tree.notes if note.kind == "differs"]


MAIN = xml("Main", '<SubTree ID="Grip"/>')


@pytest.mark.parametrize(
    ("near", "far", "is_doubtful"),
    [
        ("a/grip", "a/old/grip", False),
        ("a/grip", "grip", False),
        ("a/sub/grip", "b/sub/grip", False),
        ("grip", "b/grip", False),
        ("a/grip", "a/grip_copy", True),
        ("a/old/grip", "grip", True),
        ("b/grip", "b/old/grip", True),
        ("b/grip", "c/grip", True),
    ],
)
def test_the_nearest_subtree_runs(tmp_path, near, far, is_doubtful):
    files = {"a/main.xml": MAIN, f"{near}.xml": grip("<New/>"), f"{far}.xml": grip("<Old/>")}
    root, notes = imported(tmp_path, files)
    assert root.tree == f"{near}.bt.json"
    assert len(notes) == is_doubtful


def test_copies_leave_no_doubt_unless_their_subtrees_differ(tmp_path):
    files = {"a/main.xml": MAIN}
    for side in "bc":
        files[f"{side}/grip.xml"] = grip(f'<SubTree ID="Close" name="{side}"/>')
        files[f"{side}/close.xml"] = xml("Close", "<Shut/>")
    assert imported(tmp_path / "alike", files)[1] == []
    files["c/close.xml"] = xml("Close", '<Shut _skipIf="wet"/>')
    assert imported(tmp_path / "unlike", files)[1] == [
        'Several trees are called "Grip". This runs the one in ../b/grip.xml; the game may use ../c/grip.xml.'
    ]


def test_an_include_settles_it(tmp_path):
    main = xml("Main", '<SubTree ID="Grip"/>', '<include path="../b/grip.xml"/>')
    files = {"a/main.xml": main, "a/grip.xml": grip("<Near/>"), "b/grip.xml": grip("<Named/>")}
    root, notes = imported(tmp_path, files)
    assert (root.tree, notes) == ("b/grip.bt.json", [])


def test_a_groot_project_does_not_settle_it(tmp_path):
    includes = "".join(f'<include path="a/{name}.xml"/>' for name in ("main", "grip", "old/grip"))
    files = {"a/main.xml": MAIN, "a/grip.xml": grip("<New/>"), "a/old/grip.xml": grip("<Old/>")}
    root, notes = imported(tmp_path, files | {"all.btproj": xml(rest=includes)})
    assert (root.tree, len(notes)) == ("a/grip.bt.json", 1)


def test_a_far_model_lends_no_default(tmp_path):
    files = {
        "a/main.xml": xml("Main", "<Go/>"),
        "a/nodes.xml": xml(rest=model('<input_port name="to"/>')),
        "b/main.xml": xml("Main", "<Go/>", model('<input_port name="speed" type="int" default="3"/>')),
    }
    root, notes = imported(tmp_path, files)
    assert (root.args, notes) == ({}, [])
    assert read_project(tmp_path / "out")[0].types["Go"].args["speed"].default is None
    assert read_tree(tmp_path / "out/b/main.bt.json")[0].root.args == {"speed": 3}


@pytest.mark.parametrize(("node", "count"), [('<Go to="{x}"/>', 1), ("<Go/>", 0)])
def test_models_are_in_doubt_only_where_the_node_depends_on_it(tmp_path, node, count):
    files = {
        "a/main.xml": xml("Main", node),
        "b/nodes.xml": xml(rest=model('<input_port name="to"/>')),
        "c/nodes.xml": xml(rest=model('<output_port name="to"/>')),
    }
    assert len(imported(tmp_path, files)[1]) == count


@pytest.mark.parametrize(("near", "count"), [("a", 0), ("b", 1)])
def test_behavior3_trees_with_one_id(tmp_path, near, count):
    def tree(id, name):
        return {"id": id, "root": "1", "nodes": {"1": {"id": "1", "name": name}}}

    files = {"a/main.json": tree("m", "g"), f"{near}/g.json": tree("g", "New"), "z/g.json": tree("g", "Old")}
    root, notes = imported(tmp_path, files)
    assert (root.tree, len(notes)) == (f"{near}/g.bt.json", count)


@pytest.mark.parametrize(
    ("marker", "runs", "count"), [({}, "a/grip", 1), ({"game.b3-workspace": {"files": []}}, "grip", 0)]
)
def test_behavior3lua_paths_start_at_the_workspace(tmp_path, marker, runs, count):
    files = {
        "a/main.json": {"root": {"name": "Sequence", "path": "grip.json"}},
        "a/grip.json": {"root": {"name": "Near"}},
        "grip.json": {"root": {"name": "Top"}},
    }
    root, notes = imported(tmp_path, files | marker)
    assert (root.tree, len(notes)) == (f"{runs}.bt.json", count)


@pytest.mark.parametrize(("near", "count"), [("a/conf", 0), ("b", 1)])
def test_behavior3lua_takes_the_nearest_config(tmp_path, near, count):
    def config(speed):
        return [
            {"name": "Go", "type": "Action", "args": [{"name": "speed", "type": "int", "default": speed}]}
        ]

    files = {
        "a/main.json": {"root": {"name": "Go"}},
        f"{near}/nodes.json": config(1),
        "z/nodes.json": config(2),
    }
    root, notes = imported(tmp_path, files)
    default = read_project(tmp_path / "out")[0].types["Go"].args["speed"].default
    assert (root.args.get("speed", default), len(notes)) == (1, count)


@pytest.mark.parametrize(
    ("marker", "runs", "count"),
    [({}, "a/grip", 1), ({"game.workspace.xml": '<workspace folder="."/>'}, "grip", 0)],
)
def test_behaviac_references_start_at_the_behaviours_folder(tmp_path, marker, runs, count):
    def designed(kind, attributes=""):
        node = f'<Node Class="PluginBehaviac.Nodes.{kind}" Id="1" {attributes}/>'
        top = f'<Connector Identifier="GenericChildren">{node}</Connector>'
        return f'<Behavior><Node Class="Behaviac.Design.Nodes.Behavior" Id="-1">{top}</Node></Behavior>'

    files = {
        "a/main.xml": designed("ReferencedBehavior", 'ReferenceFilename="grip"'),
        "a/grip.xml": designed("True"),
        "grip.xml": designed("False"),
    }
    root, notes = imported(tmp_path, files | marker)
    assert (root.tree, len(notes)) == (f"{runs}.bt.json", count)
