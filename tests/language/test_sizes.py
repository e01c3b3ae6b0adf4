"""Within the limits, an export loads on every Lua, despite Lua's own limits."""

import pytest

from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run

COUNT = "self.n = self.n + 1"
TWO_TICKS = """local owner = { n = 0, pick = %d }
    local agent = Tree.new(owner)
    agent:tick(1)
    agent = Tree.new(owner, { restore = agent:save() })
    local result = agent:tick(1)
    agent:stop()
    return result, owner.n"""


def everywhere(tree, pick=0):
    (outcome,) = {run(lua, TWO_TICKS % pick, Tree=tree) for lua in LUAS}
    return outcome


def running(**keys):
    return act(f"{COUNT} return RUNNING", on_exit="self.n = self.n + 100", **keys)


def test_a_selector_of_5000_children():
    children = [act(COUNT, precondition=f"self.pick == {i}") for i in range(2500)]
    children += [running(precondition=f"self.pick == {i}") for i in range(2500, 5000)]
    tree = export(node("selector", *children))
    assert everywhere(tree, 4999) == ("running", 102)
    assert run("lua54", TWO_TICKS % 2400, Tree=tree) == ("success", 2)


@pytest.mark.parametrize("debug", [False, True])
def test_a_tree_of_200_levels(debug):
    root = running()
    kinds = [("sequence", {}), ("timeout", {"seconds": 9}), ("parallel", {}), ("state_machine", {})]
    kinds += [("selector", {}), ("cooldown", {"seconds": {"lua": "self.n"}}), ("random_selector", {})]
    for level in range(199):
        kind, args = kinds[level % len(kinds)]
        root = node(kind, root, args=args, precondition="self.n >= 0", on_enter="bb.entered = true")
    assert everywhere(export(root, debug=debug)) == ("running", 102)


def test_a_tree_of_20000_nodes():
    def branch(number):
        leaves = (act(f"self.n = self.n + 1 bb.last = {number * 100 + i}.5") for i in range(99))
        return node("sequence", *leaves)

    assert everywhere(export(node("sequence", *map(branch, range(200))))) == ("success", 2 * 200 * 99)


@pytest.mark.parametrize("kind", ["sequence", "parallel", "random_selector", "utility", "state_machine"])
def test_every_control_node_may_be_wide(kind):
    children = [act(COUNT, id=f"c{i}") for i in range(699)] + [running(id="last")]
    keys, result = {}, ("running", 699 + 102)
    if kind not in ("sequence", "parallel"):
        result = ("running", 102)
    for place, child in enumerate(children):
        child |= {"utility": {"score": str(place)}, "random_selector": {"weight": place // 699}}.get(kind, {})
    if kind == "state_machine":
        keys["transitions"] = [
            {"from": "*", "to": child["id"], "when": f"self.pick == {i}"} for i, child in enumerate(children)
        ]
    assert everywhere(export(node(kind, *children, **keys)), 699) == result


def test_scripts_at_their_limits():
    many_locals = "\n".join(f"local v{i} = {i}" for i in range(150)) + "\nself.n = self.n + v149"
    deep = "if self.n then\n" * 100 + COUNT + "\nend" * 100
    long = f"{COUNT}\n" * 12_000
    root = node("sequence", act(many_locals), act(deep), act(long))
    for _ in range(11):
        root = node("parallel", root, precondition="self.n")
    assert everywhere(export(root)) == ("success", 2 * (149 + 1 + 12_000))


def test_values_too_large_for_a_table_constructor():
    blackboard = {"wide": [f"word{i}" for i in range(70_000)], "deep": 7}
    for _ in range(60):
        blackboard["deep"] = [blackboard["deep"]]
    update = "local v = bb.deep while v ~= 7 do v = v[1] end self.n = #bb.wide + v"
    assert everywhere(export(act(update), blackboard=blackboard)) == ("success", 70_007)
