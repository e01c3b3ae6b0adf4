"""What merges cleanly, what conflicts, and what each side of a conflict gives."""

import json

import pytest

from tests.checkout import STORED
from tests.merging.sketches import data, find, shape, sketch
from treewright.files import dump_tree, parse_tree, project_from_json, project_to_json, tree_from_json
from treewright.merging import (
    Outdated,
    Side,
    conflicts_of,
    merge_projects,
    merge_trees,
    resolve_project,
    resolve_tree,
)
from treewright.merging.versions import Version, merge_versions
from treewright.model import Lua
from treewright.problems import TreeError


def take(tree, side):
    """Through a save, as between git and the editor."""
    tree, _ = parse_tree(dump_tree(tree))
    resolved = resolve_tree(tree, dict.fromkeys(range(len(tree.conflicts)), Side(side)))
    assert resolved.conflicts == []
    return resolved


def kinds(tree):
    return [conflict.kind for conflict in conflicts_of(tree.conflicts)]


def merge_node(*versions):
    return merge_trees(*(sketch("a", a=keys) for keys in versions))


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("r(a b)", "r(a x b)", "r(a y b)", "r(a x y b)"),
        ("r(a b)", "r(x a b)", "r(a b y)", "r(x a b y)"),
        ("r(a b)", "r(a x b)", "r(a x b)", "r(a x b)"),
        ("r(a b c)", "r(a c)", "r(a b y c)", "r(a y c)"),
        ("r(a b c)", "r(a b c x)", "r(c a b)", "r(c a b x)"),
        ("r(a b c e)", "r(b a c e)", "r(a b e c)", "r(b a e c)"),
        ("r(a(c) b)", "r(a b(c))", "r(a(c(y)) b)", "r(a b(c(y)))"),
        ("r(a(c) b)", "r(b)", "r(a b)", "r(b)"),
        ("r(a b)", "d(r(a b))", "r(a b y)", "d(r(a b y))"),
        ("r(a b)", "r(b) a", "r(a(y) b) z", "r(b) a(y) z"),
    ],
)
def test_structure_that_merges_cleanly(base, ours, theirs, merged):
    result = merge_trees(sketch(base), sketch(ours), sketch(theirs))
    assert (shape(result), result.conflicts) == (merged, [])


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ("r(a b c)", "r(a(c) b)", "r(a b(c))", ["move"]),
        ("r(a b)", "r(b(a))", "r(a(b))", ["move"]),
        ("r(a b c)", "r(b a c)", "r(a c b)", ["order"]),
        ("r(a(b) c)", "r(c)", "r(a(b(y)) c)", ["removal"]),
        ("r(a(b) c)", "r(a(b c))", "r(c)", ["removal"]),
        ("r(a(b c) e)", "r(e)", "r(a(c b) e)", ["removal"]),
    ],
)
def test_a_structural_conflict_resolves_to_either_side(base, ours, theirs, expected):
    merged = merge_trees(sketch(base), sketch(ours), sketch(theirs))
    assert kinds(merged) == expected
    assert (shape(take(merged, "ours")), shape(take(merged, "theirs"))) == (ours, theirs)


@pytest.mark.parametrize(
    ("versions", "mine", "other"),
    [(("d(a)", "d(x)", "d(y)"), "d(x) y", "d(y) x"), (("a", "x", "y"), "x y", "y x")],
)
def test_rivals_for_one_place_are_both_kept(versions, mine, other):
    merged = merge_trees(*map(sketch, versions))
    assert kinds(merged) == ["child"]
    assert (shape(take(merged, "ours")), shape(take(merged, "theirs"))) == (mine, other)


def test_making_a_leaf_of_a_node_that_gains_a_child_conflicts():
    merged = merge_trees(sketch("a"), sketch("a", a={"type": "action"}), sketch("a(y)"))
    assert (shape(merged), take(merged, "theirs").root.type) == ("a(y)", "sequence")


def test_a_dissolved_node_that_the_other_side_edited_keeps_its_child():
    merged = merge_trees(sketch("r(d(a) b)"), sketch("r(a b)"), sketch("r(d(a) b)", d={"name": "Not"}))
    assert (shape(take(merged, "ours")), shape(take(merged, "theirs"))) == ("r(a b)", "r(d(a) b)")


def test_a_move_and_edits_to_different_fields_merge():
    ours = sketch("r(a(b))", {"blackboard": {"x": 1}}, b={"name": "B", "args": {"one": 1}})
    theirs = sketch("r(a b)", {"blackboard": {"y": None}}, b={"disabled": True, "args": {"two": 2}, "x-k": 1})
    merged = merge_trees(sketch("r(a b)"), ours, theirs)
    b = find(merged, "b")
    assert (shape(merged), merged.conflicts, merged.blackboard) == ("r(a(b))", [], {"x": 1, "y": None})
    assert (b.name, b.disabled, b.args, b.extra) == ("B", True, {"one": 1, "two": 2}, {"x-k": 1})


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "mine", "other"),
    [
        ("abc", "Abc", "aBc", "ABc", "ABc"),
        ("abc", "xabc", "abcy", "xabcy", "xabcy"),
        ("abc", "ac", "abC", "aC", "aC"),
        ("abc", "axbc", "axbC", "axbC", "axbC"),
        ("abc", "AXc", "aYC", "AXC", "AYC"),
        ("ab", "axb", "ayb", "axb", "ayb"),
        ("abce", "ae", "abXe", "ae", "abXe"),
        ("", "x", "y", "x", "y"),
        ("ab", "", "abc", "", "abc"),
    ],
)
def test_scripts_merge_by_line(base, ours, theirs, mine, other):
    merged = merge_node(*({"on_enter": list(lines)} for lines in (base, ours, theirs)))
    assert len(merged.conflicts) == (mine != other)
    assert [take(merged, side).root.on_enter for side in Side] == ["\n".join(mine), "\n".join(other)]


@pytest.mark.parametrize(("ours", "theirs"), [(1, True), (1, 1.0), (None, 0), ({"lua": "1"}, {"x": 1})])
def test_values_that_only_python_finds_equal_conflict(ours, theirs):
    merged = merge_node(*({"args": {"v": value}} for value in ({"lua": "0"}, ours, theirs)))
    assert repr(take(merged, "theirs").root.args["v"]) == repr(theirs)
    assert repr(take(merged, "ours").root.args["v"]) == repr(Lua("1") if isinstance(ours, dict) else ours)


def machine(states, *transitions):
    written = [{"from": each[0], "to": each[1], "event": each[2]} | dict(*each[3:]) for each in transitions]
    return sketch(f"m({states})", m={"transitions": written})


def test_transitions_merge_one_by_one():
    base = machine("a b c", "abe", "bce")
    ours = machine("a b c", "cax", (*"abe", {"action": "f()"}), "bce")
    theirs = machine("a b c", "ace", "cby")
    assert merge_trees(base, ours, theirs) == machine("a b c", "cax", (*"ace", {"action": "f()"}), "cby")


def test_a_clash_in_one_transition_keeps_the_other_edits_on_both_sides():
    merged = merge_trees(machine("a b", "abe"), machine("a b", "abx", "bao"), machine("a b", "aby"))
    assert [take(merged, side) for side in Side] == [
        machine("a b", "abx", "bao"),
        machine("a b", "aby", "bao"),
    ]


def test_a_new_transition_to_a_removed_state_conflicts():
    ours, theirs = machine("a"), machine("a b", "abe")
    merged = merge_trees(machine("a b"), ours, theirs)
    assert (kinds(merged), take(merged, "ours"), take(merged, "theirs")) == (["removal"], ours, theirs)


def test_layout_never_conflicts():
    def drawn(text, words, folded, **positions):
        frames = [{"id": "f", "text": words, "rect": [0, 0, 9, 9]}]
        return sketch(text, {"layout": positions | {"$frames": frames, "$folded": folded}})

    merged = merge_trees(
        drawn("r(a)", "old", ["r"], r=[0, 0], a=[0, 100]),
        drawn("r(a x)", "mine", [], r=[1, 1], a=[0, 100], x=[300, 100]),
        drawn("r(a y z)", "yours", ["r", "a"], r=[2, 2], a=[5, 100], y=[310, 100], z=[600, 100]),
    )
    assert merged == drawn(
        "r(a x y z)", "mine\nyours", ["a"], r=[1, 1], a=[5, 100], x=[300, 100], z=[600, 100]
    )


def test_files_typed_without_ids_merge_by_content():
    def typed(*children):
        actions = [{"type": "action", "name": name, "update": update} for name, update in children]
        return Version.parse(json.dumps({"root": {"type": "selector", "children": actions}}), "f")

    merged = merge_versions(typed("a1", "b2"), typed("x0", "a1", "b2"), typed("y9", "a1", "b3"))
    assert [node.name + node.update for node in merged.root.children] == ["x0", "y9", "a1", "b3"]
    assert merged.conflicts == []


def test_unknown_keys_are_merged_but_repeated_ids_are_refused():
    def version(text, **nodes):
        return Version.parse(json.dumps(data(text, **nodes)), "f")

    merged = merge_versions(version("r(a)"), version("r(a b)"), version("r(a)", a={"nmae": "KEPT"}))
    assert (shape(merged), '"nmae": "KEPT"' in dump_tree(merged)) == ("r(a b)", True)
    with pytest.raises(TreeError, match='the id "a" is already'):
        merge_versions(version("r(a)"), version("r(a)"), version("r(a a)"))


def test_projects_merge_by_key():
    def project(cast, **keys):
        types = {"cast": {"kind": "action"} | cast} | keys.pop("types", {})
        return project_from_json({"types": types} | keys)[0]

    merged = merge_projects(
        project({"update": ["a", "b"]}, globals=["Old"]),
        project({"update": ["A", "b"], "doc": "x"}, globals=["V"], lua=["5.4", "jit"], world="arena"),
        project(
            {"update": ["a", "B"]}, globals=["Old", "W"], types={"t": {"kind": "control"}}, world="soccer"
        ),
    )
    assert [conflict.field for conflict in conflicts_of(merged.conflicts)] == [("world",)]
    assert project_to_json(resolve_project(merged, {0: Side.THEIRS})) == project_to_json(
        project(
            {"update": ["A", "B"], "doc": "x"},
            globals=["V", "W"],
            lua=["5.4", "jit"],
            types={"t": {"kind": "control"}},
            world="soccer",
        )
    )


def test_unresolved_conflicts_survive_a_second_merge():
    conflicted = merge_node({}, {"name": "x"}, {"name": "y"})
    again = merge_trees(sketch("a"), conflicted, sketch("a(b)"))
    assert (take(again, "theirs").root.name, shape(again)) == ("y", "a(b)")


def test_a_side_that_needs_a_deleted_node_is_refused_and_can_be_dismissed():
    merged = merge_trees(sketch("r(a b c)"), sketch("r(a(c) b)"), sketch("r(a b(c))"))
    del merged.root.children[1]
    with pytest.raises(Outdated, match='"b" is no longer there'):
        resolve_tree(merged, {0: Side.THEIRS})
    assert resolve_tree(merged, {0: None}) == sketch("r(a(c))")


@pytest.mark.parametrize(
    "entry",
    [3, {}, {"kind": "move", "node": "a", "ours": [], "theirs": {}}, {"kind": "field", "field": ["id"]}],
)
def test_an_unreadable_conflict_can_only_be_dismissed(entry):
    tree, _ = tree_from_json(data("a", {"conflicts": [entry]}))
    with pytest.raises(Outdated, match="cannot be read"):
        resolve_tree(tree, {0: Side.OURS})
    assert resolve_tree(tree, {0: None}).conflicts == []


def test_the_stored_conflicts_still_resolve():
    text = (STORED / "conflicts-1.bt.json").read_text(encoding="utf-8")
    tree, _ = parse_tree(text)
    assert (dump_tree(tree), set(kinds(tree))) == (text, {"field", "move", "order", "child", "removal"})
    assert shape(take(tree, "ours")) == "r(o(b a c) d(x) p(k) q) y"
    assert shape(take(tree, "theirs")) == "r(o(a c b) d(y) p q(k) g(h)) x"
    assert [take(tree, side).root.name for side in Side] == ["Ours", "Theirs"]


def test_the_widest_and_the_deepest_trees_merge():
    wide = [f"n{number}" for number in range(3000)]
    versions = (wide, wide[1:] + wide[:1], [*wide[:-2], wide[-1], wide[-2]])
    merged = merge_trees(*(sketch(f"r({' '.join(ids)})") for ids in versions))
    assert [node.id for node in merged.root.children[-3:]] == ["n2999", "n2998", "n0"]
    deep = "(".join(wide[:199])
    merged = merge_trees(sketch(deep), sketch(deep + "(x"), sketch(deep + "(y"))
    assert [node.id for node in find(merged, "n198").children] == ["x", "y"]


def test_a_type_that_both_sides_add_merges_if_only_its_arguments_differ():
    def merged(*sides):
        projects = [project_from_json({"types": {"go": {"kind": "action"} | side}})[0] for side in sides]
        project = merge_projects(project_from_json({})[0], *projects)
        return sorted(project.types["go"].args), [each.field for each in conflicts_of(project.conflicts)]

    assert merged({"args": {"to": {}}}, {"args": {"pace": {}, "to": {}}}) == (["pace", "to"], [])
    assert merged({}, {"args": {"to": {}}}) == (["to"], [])
    assert merged({"args": {"to": {"type": "key"}}}, {"args": {"to": {}}})[1] == [
        ("types", "go", "args", "to")
    ]
    assert merged({"update": "a()"}, {"on_enter": "b()"})[1] == [("types", "go")]
