"""Random edits of a variant and of its base."""

import copy
import random

import pytest

from treewright.files import dump_tree, parse_tree_file
from treewright.files.variants import derive, resolve, settled
from treewright.model import Frame, Lua, Node, Transition, Tree, Variant

VALUES = [None, True, 1, 2.5, "bite", [1], {"a": None}, Lua("self.hp")]


def detach(tree, node):
    if tree.root is node:
        tree.root = None
    for siblings in [tree.loose, *(each.children for each in tree.walk())]:
        siblings[:] = [each for each in siblings if each is not node]


def attach(chance, tree, node):
    if tree.root is None:
        tree.root = node
    else:
        siblings = chance.choice([tree.loose, *(each.children for each in tree.walk())])
        siblings.insert(chance.randint(0, len(siblings)), node)


def edit(chance, tree):
    new = Node(f"n{chance.getrandbits(40):x}", chance.choice(["sequence", "wait", "bite"]))
    nodes = list(tree.walk())
    kind = chance.randrange(14) if nodes else 0
    node = chance.choice(nodes or [new])
    if kind < 3:
        attach(chance, tree, new)
    elif kind < 6:
        detach(tree, node)
        if kind > 3:
            attach(chance, tree, node)
    elif kind == 6:
        new.children = [node]
        for siblings in [tree.loose, *(each.children for each in nodes)]:
            siblings[:] = [new if each is node else each for each in siblings]
        tree.root = new if tree.root is node else tree.root
    elif kind == 7:
        chance.shuffle(node.children)
    elif kind == 8:
        detach(tree, node)
        tree.loose += [tree.root] if tree.root else []
        tree.root = node
    elif kind == 9:
        node.type, node.disabled = new.type, not node.disabled
        node.transitions = [Transition("*", new.id, when="a\nb")][: chance.randrange(2)]
    elif kind in (10, 11):
        table = node.args if kind == 10 else tree.blackboard
        table[chance.choice("abc")] = chance.choice(VALUES if kind == 10 else VALUES[:-1])
        table.pop(chance.choice("abcdef"), None)
    elif kind == 12:
        tree.layout.positions = {each.id: (chance.randrange(3), 0) for each in nodes[: chance.randrange(9)]}
    else:
        tree.layout.direction = chance.choice(["down", "right"])
        tree.layout.frames = [Frame("f", text=new.id)][: chance.randrange(2)]
    ids = {each.id for each in tree.walk()}
    tree.layout.positions = {key: at for key, at in tree.layout.positions.items() if key in ids}


def edited(chance, tree, count):
    tree = copy.deepcopy(tree)
    for _ in range(count):
        edit(chance, tree)
    return tree


def saved(base, tree, previous):
    text = dump_tree(derive(base, tree, previous))
    variant = parse_tree_file(text)
    assert resolve(base, variant) == tree
    assert dump_tree(derive(base, tree, variant)) == text
    return variant


@pytest.mark.parametrize("seed", range(150))
def test_edits_survive_saving_and_the_base_reaches_them(seed):
    chance = random.Random(seed)
    base, variant = edited(chance, Tree(), 30), Variant("base.bt.json")
    assert derive(base, base, variant) == variant
    for _ in range(4):
        variant = saved(base, edited(chance, resolve(base, variant), 3), variant)
        assert not resolve(base, variant).origin.problems
    for node in base.walk():
        node.on_exit, node.args["fixed"] = "fixed()", node.id
    inherited = {node.id for node in base.walk()}
    for node in resolve(base, variant).walk():
        assert (node.on_exit == "fixed()" and node.args["fixed"] == node.id) == (node.id in inherited)


@pytest.mark.parametrize("seed", [*range(150), 837])
def test_what_a_change_of_the_base_strands_is_kept_until_settled(seed):
    chance = random.Random(seed)
    base = edited(chance, Tree(), 30)
    variant = saved(base, edited(chance, base, 6), Variant("base.bt.json"))
    base = edited(chance, base, 5)
    tree = resolve(base, variant)
    variant = saved(base, tree, variant)
    assert set(resolve(base, variant).origin.unsettled) == set(tree.origin.unsettled)
    saved(base, edited(chance, tree, 3), variant)
    for field in tree.origin.unsettled:
        assert field not in resolve(base, settled(base, variant, field)).origin.unsettled
