"""Two people edit one tree at random. Nothing here uses the merge's own tables to judge it."""

import copy
import random
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from treewright.files import dump_tree, parse_tree
from treewright.merging import Side, conflicts_of, diff_trees, merge_trees, resolve_tree, with_removed
from treewright.merging.lines import merge_lines
from treewright.model import Node, Tree

SEEDS = st.integers(0, 2**32)
EDITS = (
    "add",
    "add",
    "remove",
    "dissolve",
    "move",
    "move",
    "reorder",
    "wrap",
    "loosen",
    "name",
    "arg",
    "line",
)


def holder(tree, node):
    return next((n.children for n in tree.walk() if any(c is node for c in n.children)), tree.loose)


def edit(tree, rng, token):
    """Whatever it writes is the token, which occurs nowhere else."""
    nodes = list(tree.walk())
    node, action = rng.choice(nodes), rng.choice(EDITS)
    if action == "add":
        node.children.insert(rng.randint(0, len(node.children)), Node(token, "sequence", on_enter="a\nb\nc"))
    elif action == "name":
        node.name = token
    elif action == "arg":
        node.args[rng.choice("pq")] = token
    elif action == "line":
        lines = node.on_enter.split("\n")
        start = rng.randrange(len(lines))
        lines[start : start + rng.randint(0, 1)] = [token]
        node.on_enter = "\n".join(lines)
    elif node is tree.root:
        if action == "wrap":
            tree.root = Node(token, "sequence", children=[node], on_enter="a")
    else:
        siblings = holder(tree, node)
        index = next(place for place, each in enumerate(siblings) if each is node)
        wrapper = Node(token, "sequence", children=[node], on_enter="a")
        siblings[index : index + 1] = {"dissolve": node.children, "wrap": [wrapper]}.get(action, [])
        homes = {"move": rng.choice(list(tree.walk())).children, "reorder": siblings, "loosen": tree.loose}
        if action in homes:
            homes[action].insert(rng.randint(0, len(homes[action])), node)


def versions(seed):
    rng = random.Random(seed)
    nodes = [Node("root", "sequence", on_enter="a\nb\nc")]
    for number in range(rng.randint(2, 12)):
        nodes.append(Node(f"n{number}", "sequence", on_enter="a\nb\nc"))
        rng.choice(nodes[: rng.randint(1, number + 1)]).children.append(nodes[-1])
    sides = [copy.deepcopy(Tree(nodes[0])) for _ in Side]
    for side, tree in zip(Side, sides, strict=True):
        for number in range(rng.randint(1, 5)):
            edit(tree, rng, f"{side}{number}")
    return Tree(nodes[0]), *sides


def facts(tree):
    """Everything that is true of the tree, as (node, aspect): value."""
    found = {(top.id, "parent"): "loose" for top in tree.loose}
    if tree.root:
        found[tree.root.id, "parent"] = "top"
    for node in tree.walk():
        found |= {(child.id, "parent"): node.id for child in node.children}
        found |= {(node.id, key): value for key, value in [*node.args.items(), ("name", node.name)] if value}
        found |= {(node.id, "line", line): True for line in node.on_enter.split("\n")}
    return found


def pairs(tree):
    return {(node.id, a.id, b.id) for node in tree.walk() for a, b in combinations(node.children, 2)}


def lost_edits(base, side, merged):
    was, wanted, got = facts(base), facts(side), facts(merged)
    kept = {node.id for node in side.walk()}
    lost = [key for key in wanted if wanted[key] != was.get(key) and got.get(key) != wanted[key]]
    lost += [
        key for key in was.keys() - wanted.keys() if key in got and (key[0] in kept or key[1] == "parent")
    ]
    swapped = {(parent, b, a) for parent, a, b in pairs(side)} & pairs(base)
    return lost + sorted(swapped & pairs(merged))


def require_well_formed(tree):
    """A cycle would never finish saving, and the reader reports a repeated id."""
    again, problems = parse_tree(dump_tree(tree))
    assert (again, problems) == (tree, [])


@settings(max_examples=400)
@given(SEEDS)
def test_no_edit_is_lost_and_the_result_is_a_tree(seed):
    base, *sides = versions(seed)
    before = copy.deepcopy([base, *sides])
    merged = merge_trees(base, *sides)
    require_well_formed(merged)
    assert [base, *sides] == before
    ids = [{node.id for node in tree.walk()} for tree in (base, *sides, merged)]
    assert (ids[1] & ids[2]) | ((ids[1] | ids[2]) - ids[0]) <= ids[3] <= ids[1] | ids[2]
    for side, tree in zip(Side, sides, strict=True):
        resolved = resolve_tree(merged, dict.fromkeys(range(len(merged.conflicts)), side))
        require_well_formed(resolved)
        assert lost_edits(base, tree, resolved) == []


@settings(max_examples=100)
@given(SEEDS)
def test_any_mix_of_choices_gives_a_tree(seed):
    merged, rng = merge_trees(*versions(seed)), random.Random(seed)
    assert "unknown" not in [conflict.kind for conflict in conflicts_of(merged.conflicts)]
    choices = {index: rng.choice([*Side, None]) for index in range(len(merged.conflicts))}
    require_well_formed(resolve_tree(merged, choices))


@settings(max_examples=100)
@given(SEEDS)
def test_one_side_alone_and_the_same_edits_twice_merge_to_that_side(seed):
    base, ours, _ = versions(seed)
    assert (
        merge_trees(base, ours, base)
        == merge_trees(base, base, ours)
        == merge_trees(base, ours, ours)
        == ours
    )


@settings(max_examples=100)
@given(SEEDS)
def test_a_diff_names_exactly_the_nodes_that_came_went_or_changed(seed):
    old, new, _ = versions(seed)
    was, now = ({node.id: (node.name, node.args, node.on_enter) for node in t.walk()} for t in (old, new))
    differences = diff_trees(old, new)

    def named(kind):
        return {each for d in differences if d.kind == kind for each in (d.node_id, *d.below)}

    assert (named("added"), named("removed")) == (now.keys() - was.keys(), was.keys() - now.keys())
    assert named("changed") == {key for key in was.keys() & now.keys() if was[key] != now[key]}
    assert bool(differences) == (old != new)
    assert sorted(node.id for node in with_removed(old, new).walk()) == sorted(was | now)


LINES = st.lists(st.sampled_from("abcde"), max_size=7)


@given(LINES, LINES, LINES)
def test_merging_lines_is_symmetric_and_keeps_each_sides_new_lines(base, ours, theirs):
    mine, other = merge_lines(base, ours, theirs)
    assert (other, mine) == merge_lines(base, theirs, ours)
    assert set(ours) - set(base) <= set(mine)
    assert merge_lines(base, ours, base) == merge_lines(base, ours, ours) == (ours, ours)
