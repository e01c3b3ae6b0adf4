"""A rename reaches every use, nothing else, and leaves the behaviour as it was."""

import copy

import pytest

from treewright import refactoring
from treewright.files import Library, dump_project, dump_tree
from treewright.model import ArgSpec, Lua, Node, Transition, Tree
from treewright.project import Project
from treewright.refactoring import PROJECT, TREE, NameTaken, Sources
from treewright.simulation import Simulation
from treewright.worlds.info import world_info


def applied(sources, changes):
    trees, project = copy.deepcopy((dict(sources.trees), sources.project))
    for file, holders in changes.files.items():
        top = project if file == PROJECT else trees[file]
        for position, values in holders.items():
            for name, value in values.items():
                setattr(top if position == TREE else list(top.walk())[position], name, value)
    return Sources(trees, project)


def lone(root, **rest):
    return Sources({"a.bt.json": Tree(root, **rest)}, Project())


@pytest.mark.parametrize(
    ("source", "new", "expected"),
    [
        ("bb.a = bb . a + bb['a'] + bb.ab", "z", 'bb.z = bb . z + bb["z"] + bb.ab'),
        ("x = '中文 bb.a' .. bb.a -- bb.a", "z", "x = '中文 bb.a' .. bb.z -- bb.a"),
        ("x = self.bb.a or bb.b.a or shared.a", "z", None),
        ("local bb = {}\nbb.a = 1", "z", None),
        ("function(self) bb.a = 1 end", "z", "function(self) bb.z = 1 end"),
        ("bb.a.x = bb.a", "目标", 'bb["目标"].x = bb["目标"]'),
        ("bb.a = 1", "end", 'bb["end"] = 1'),
        ("bb:a(1) bb:a()", "b c", 'bb["b c"](bb, 1) bb["b c"](bb)'),
        ("if bb.a then -- bb.a", "z", "if bb.z then -- bb.a"),
    ],
)
def test_a_key_in_a_script(source, new, expected):
    sources = lone(Node("n", "action", update=source))
    after = applied(sources, refactoring.rename_key(sources, "a", new))
    assert after.trees["a.bt.json"].root.update == (expected or source)


def everywhere(key):
    read, write = f"bb.{key}", f"bb.{key} = 1"
    children = [
        Node("a", "action", precondition=read, on_enter=write, update=write, on_exit=write, score=read),
        Node("b", "condition", test=read),
        Node("c", "set", args={"key": key, "value": "old"}),
        Node("d", "on_event", args={"event": "old", "into": Lua(f'"{key}"')}),
        Node("e", "wait", args={"seconds": Lua(read)}, disabled=True),
    ]
    root = Node(
        "m", "state_machine", children=children, transitions=[Transition("a", "b", "old", "", read, write)]
    )
    return lone(
        root,
        blackboard={"first": 1, key: 2, "last": 3},
        handlers={"old": write},
        params={"p": ArgSpec("key", key), "q": ArgSpec("any", Lua(read))},
        loose=[Node("f", "action", update=write)],
    )


def test_a_key_in_every_place_that_can_hold_one():
    sources = everywhere("old")
    after = applied(sources, refactoring.rename_key(sources, "old", "new"))
    assert dump_tree(after.trees["a.bt.json"]) == dump_tree(everywhere("new").trees["a.bt.json"])
    assert sources.trees == everywhere("old").trees
    assert len(refactoring.uses_of_key(sources, "old")) == 16


def test_two_keys_are_never_merged():
    sources = lone(Node("n", "action", update="bb.a = bb.b"))
    with pytest.raises(NameTaken):
        refactoring.rename_key(sources, "a", "b")


def test_with_no_project_a_moved_tree_keeps_its_relative_references():
    trees = {
        "a.bt.json": Tree(Node("n", "subtree", tree="b.bt.json")),
        "b.bt.json": Tree(Node("n", "subtree", tree="c.bt.json")),
        "c.bt.json": Tree(),
    }
    sources = Sources(trees, Project())
    after = applied(sources, refactoring.rename_tree(sources, "b.bt.json", "sub/b.bt.json")).trees
    assert (after["a.bt.json"].root.tree, after["b.bt.json"].root.tree) == ("sub/b.bt.json", "../c.bt.json")


def test_the_arena_plays_the_same_after_its_keys_types_and_arguments_are_renamed():
    def story(sources):
        library = Library(sample)
        library.project = sources.project
        library.overlay.update({library.path(key): tree for key, tree in sources.trees.items()})
        simulation = Simulation(library, seed=3)
        simulation.run(8)
        assert not simulation.errors
        return simulation.world.summary()

    sample = world_info("arena").sample
    library = Library(sample)
    first = sources = Sources(
        {library.key(p): library.tree(p) for p in library.tree_paths()}, library.project
    )
    keys = {key for file in first.trees for key in refactoring.keys_used(first, file)}
    assert keys
    for key in sorted(keys):
        sources = applied(sources, refactoring.rename_key(sources, key, f"新 {key}"))
        assert refactoring.uses_of_key(sources, key) == []
    sources = applied(sources, refactoring.rename_argument(sources, "go_to", "place", "where"))
    sources = applied(sources, refactoring.rename_type(sources, "go_to", "travel"))
    assert "go_to" not in dump_project(sources.project)
    assert story(sources) == story(first)


def test_a_key_that_a_built_in_writes_by_default():
    child = Node("a", "action", update="say(bb.item)")
    sources = lone(Node("each", "for_each", args={"list": [1]}, children=[child]))
    after = applied(sources, refactoring.rename_key(sources, "item", "foe")).trees["a.bt.json"].root
    assert (after.args["into"], after.children[0].update) == ("foe", "say(bb.foe)")
