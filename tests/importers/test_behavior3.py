import itertools

import pytest

import treewright
from tests.importers.running import Imported
from treewright.files import read_tree


def n(name, *children, **properties):
    return name, children, properties


def tree(root, id="main", title="Main", **rest):
    nodes, rows = {}, itertools.count()

    def add(spec, depth):
        name, children, properties = n(spec) if isinstance(spec, str) else spec
        key = f"k{len(nodes)}"
        node = nodes[key] = {"id": key, "name": name, "properties": properties}
        node["title"] = properties.pop("title", name)
        node["display"] = {"x": 200 * depth, "y": 60 * next(rows)}
        ids = [add(child, depth + 1) for child in children]
        node.update({"child": ids[0]} if len(ids) == 1 else {"children": ids})
        return key

    return {"id": id, "title": title, "root": add(root, 0), "nodes": nodes, **rest}


def imported(folder, data):
    return Imported(folder, {"ai.json": data})


@pytest.mark.parametrize(
    ("root", "scripts", "expected"),
    [
        (n("Sequence", "A", "B"), "A=SSF B=R", "AB:R AB:R A!B:F"),
        (n("Priority", "A", "B"), "A=FFS B=R", "AB:R AB:R A!B:S"),
        (n("MemSequence", "A", "B"), "B=RS", "AB:R B:S"),
        (n("MemPriority", "A", "B"), "A=F B=RF", "AB:R B:F"),
        (n("Inverter", "A"), "A=SFR", "A:F A:S A:R"),
        (n("Repeater", "A", maxLoop=3), "A=SFFSRS", "AAA:F AA:R AA:S"),
        (n("Repeater", "A", maxLoop="1e999"), "A=SFR", "AAA:R A:R"),
        (n("Repeater", "A", maxLoop=-1), "", "A" * 1000 + ":R"),
        (n("Repeater", "A", maxLoop=0), "A=SFR", "AAA:R"),
        (n("Repeater", "A", maxLoop="0"), "", ":S"),
        (n("RepeatUntilFailure", "A", maxLoop=3), "A=SFS", "AA:F AAA:S"),
        (n("RepeatUntilSuccess", "A", maxLoop="3"), "A=FSF", "AA:S AAA:F"),
        (n("RepeatUntilSuccess", "A", maxLoop=-1), "A=FFRS", "AAA:R A:S"),
        (n("Limiter", "A", maxLoop=2), "A=RFS", "A:R A:F A:S A:S"),
        (n("Limiter", "A", maxLoop=-1), "", ":F"),
        (n("MaxTime", "A", maxTime=1000), "A=R", "A:R A:R A!A:F"),
        (n("MaxTime", "A", maxTime=500), "A=RSS", "A:R A:F A:S"),
        (n("Wait", milliseconds=1500), "", ":R :R :S :R"),
        (n("Wait", milliseconds=1000), "", ":R :R :S"),
        (n("Wait", milliseconds=0), "", ":R :S"),
        (n("Wait", milliseconds=-1), "", ":S"),
        (n("MaxTime", "A", maxTime=-1), "", "A:F"),
        # The top of an interrupted branch stays open, and what is below it does not.
        (n("Sequence", "A", "B"), "A=SRS B=RS", "AB:R A:R AB:S"),
        (n("Priority", "A", n("Wait", milliseconds=1500)), "A=FRF", "A:R A:R A:S A:R"),
        (n("Priority", "A", n("Wait", milliseconds=2500)), "A=FRSF", "A:R A:R A:S A:S"),
        (n("Priority", "A", n("Wait", milliseconds=1500)), "A=FSF", "A:R A:S A:R"),
        (n("Priority", "A", n("MemSequence", "B", "C")), "A=FRF C=RS", "ABC:R A!C:R AC:S ABC:S"),
        (n("Priority", "A", n("Inverter", n("MemSequence", "B", "C"))), "A=FRF C=R", "ABC:R A!C:R ABC:R"),
        (n("Priority", "A", n("Repeater", "B", maxLoop=2)), "A=FRF B=SRS", "ABB:R A!B:R AB:S"),
        (n("Priority", "A", n("MaxTime", "B", maxTime=1500)), "A=FRF B=RS", "AB:R A!B:R AB:F"),
        (n("MaxTime", n("MemPriority", "A", "B"), maxTime=500), "A=F B=R", "AB:R B!B:F B:R"),
        # Entering an earlier child is no interruption.
        (n("Sequence", n("Repeater", "Succeeder", maxLoop=2), "A"), "A=R", "A:R A:R"),
        ("Succeeder", "", ":S"),
        ("Failer", "", ":F"),
        ("Runner", "", ":R :R"),
        ("Error", "", ":F"),
        ("Inverter", "", ":F"),
        ("Sequence", "", ":S"),
        (n("sequence", "A", n("negate", "B")), "B=RF", "AB:R B:S"),
        (n("select", n("always_fail", "A"), n("always_succeed", "B")), "B=RF", "AB:R B:S"),
        (n("repeat_n", "A", n=3), "A=F", "AAA:S"),
        (n("repeat_until_fail", "A"), "A=SRF", "AA:R A:S"),
        (n("repeat_until_succeed", "A"), "A=FS", "A:R A:S"),
        (n("random_weighted", n("A", weight=0), n("B", weight=2), n("C", weight=0)), "B=F", "B:F B:F"),
        (
            n("sequence", n("wait", title="wait(2)"), n("succeed_rate", title="succeed_rate(0)")),
            "",
            ":R :R :F",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_built_in_node(tmp_path, root, scripts, expected):
    imported(tmp_path, tree(root)).follows(scripts, expected)


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        (n("Priority", "Error", "A"), ["k1"]),
        (n("Sequence", "A", "B"), ["k2"]),
        (n("Sequence", n("Wait", milliseconds=5), "B"), []),
        (n("Priority", "A", n("MemSequence", "B", "C")), []),
        (n("Repeater", n("Sequence", "A", n("Inverter", "B")), maxLoop=2), ["k1"]),
        (n("RepeatUntilFailure", n("Sequence", "A", n("Inverter", "B")), maxLoop=2), []),
        (n("MaxTime", "A", maxTime=5), []),
        (n("MaxTime", n("MemSequence", "A", "B"), maxTime=5), ["k0"]),
        (n("MemPriority", n("MaxTime", "A", maxTime=5), "B"), ["k1"]),
        (n("MemSequence", n("MaxTime", "A", maxTime=5), "B"), []),
        (n("MemSequence", "Sequence", n("Limiter", "A", maxLoop=1)), []),
    ],
)
def test_only_the_nodes_that_can_differ_say_so(tmp_path, root, expected):
    notes = imported(tmp_path, tree(root)).report.notes
    assert [note.node_id for note in notes if note.kind == "differs"] == expected


def test_a_time_limit_over_a_subtree_can_differ(tmp_path):
    trees = [tree(n("MaxTime", "inner", maxTime=5)), tree(n("MemSequence", "A", "B"), "inner", "Inner")]
    notes = imported(tmp_path, {"trees": trees}).report.notes
    assert [note.node_id for note in notes if note.kind == "differs"] == ["k0"]


@pytest.mark.parametrize(
    ("branch", "expected"),
    [("C", "AC:S"), (n("MemSequence", "B", "C"), "AC:S"), (n("Wait", milliseconds=1500), "A:S")],
)
def test_what_is_left_open_is_saved(tmp_path, branch, expected):
    made = imported(tmp_path, tree(n("Priority", "A", branch))).start(A="FRF", C="RS")
    made.ticks(2)
    made.agent = treewright.load(made.path).new(made.owner, actions=made.bound, restore=made.agent.save())
    assert made.ticks() == expected


def test_branches_behind_conditions_stay_plain(tmp_path):
    root = n("Priority", n("Sequence", "Near", n("MemSequence", "A", "B")), n("Inverter", "C"))
    made = imported(tmp_path, tree(root, custom_nodes=[{"name": "Near", "category": "condition"}]))
    assert made.project.types.keys() == {"Near", "A", "B", "C"}
    assert not made.notes


def test_names_notes_and_early_parameters_are_kept(tmp_path):
    data = tree(n("Shout", title="喊 <word>", word="hello", times="3"), description="Loud")
    data["nodes"]["k0"] |= {"description": "Wakes the others", "parameters": {"far": True, "word": "old"}}
    made = imported(tmp_path, data)
    root = made.tree.root
    assert (made.tree.name, made.tree.note, root.name, root.note) == (
        "Main",
        "Loud",
        "喊 hello",
        "Wakes the others",
    )
    assert root.args == {"far": True, "word": "hello", "times": 3}
    types = {name: spec.type for name, spec in made.project.types["Shout"].args.items()}
    assert types == {"far": "boolean", "word": "string", "times": "number"}
    assert made.report.to_bind == {"Shout": "action"}


def test_order_is_the_lists_and_positions_keep_their_shape(tmp_path):
    data = tree(n("Sequence", "A", "B", "C"))
    data["nodes"]["k0"]["children"] = ["k3", "k1", "k2"]
    made = imported(tmp_path, data)
    made.follows("", "CAB:S")
    (root_x, _), (x, a), (_, b), (_, c) = (made.tree.layout.positions[f"k{i}"] for i in range(4))
    assert made.tree.layout.direction == "right"
    assert x - root_x > 248 and b - a == c - b >= 56


def test_cards_on_one_spot_are_laid_out_afresh(tmp_path):
    data = tree(n("Sequence", "A", "B"))
    for node in data["nodes"].values():
        node["display"] = {"x": 0, "y": 0}
    made = imported(tmp_path, data)
    assert len(set(made.tree.layout.positions.values())) == 3
    assert "laid out afresh" in made.notes


def test_a_dump_by_behavior3js_is_turned_round(tmp_path):
    data = tree(n("Sequence", "A", "B"))
    for node in data["nodes"].values():
        del node["display"]
    made = imported(tmp_path, data)
    made.follows("", "BA:S")
    assert "backwards" in made.notes


def test_unplugged_missing_and_circular_nodes(tmp_path):
    data = tree(n("Priority", n("Inverter", "A"), n("Sequence", "B", "C")))
    data["nodes"]["k0"]["children"] = ["gone", "k1"]
    data["nodes"]["k1"]["child"] = "k0"
    made = imported(tmp_path, data)
    assert [[node.type for node in top.walk()] for top in made.tree.loose] == [["A"], ["sequence", "B", "C"]]
    assert '"gone"' in made.notes and "own ancestor" in made.notes
    made.follows("", ":S")


def test_each_use_of_a_subtree_has_its_own_enforced_limit(tmp_path):
    trees = [
        tree(n("Priority", "inner", "inner", "B")),
        tree(n("Limiter", "A", maxLoop=1), "inner", "In/ner"),
    ]
    saved = {"name": "p", "path": "C:/secret/p.b3", "data": {"trees": trees}}
    made = Imported(tmp_path, {"p.b3": saved})
    inner = made.report.trees[1].path
    inner.write_text(inner.read_text("utf-8").replace('"times"', '"enforced": true, "times"'), "utf-8")
    made.follows("", "A:S A:S B:S")
    assert [each.path.name for each in made.report.trees] == ["Main.bt.json", "In_ner.bt.json"]
    assert not any("secret" in path.read_text("utf-8") for path in made.folder.glob("*.json"))


def test_missing_and_circular_subtrees_become_types(tmp_path):
    lost = "0a1b2c3d-0000-4000-8000-123456789abc"
    trees = [tree(n("Sequence", "other", n(lost, title="Lost"))), tree(n("main", title="Back"), "other")]
    made = imported(tmp_path, {"trees": trees})
    made.follows("", "BackLost:S")
    assert [each.path.name for each in made.report.trees] == ["Main.bt.json", "Main_2.bt.json"]


def test_declarations_give_kinds_and_defaults_and_may_shadow_a_built_in(tmp_path):
    custom = [
        {"name": "Wait", "category": "action", "properties": {"turns": 2}},
        {"name": "Near", "category": "condition", "title": "Within <range>", "properties": {"range": 5}},
        {"name": "Spare", "category": "decorator", "description": "Unused"},
    ]
    made = imported(tmp_path, tree(n("Sequence", "Near", n("Wait", turns=4)), custom_nodes=custom))
    types = made.project.types
    assert made.report.to_bind == {"Near": "condition", "game_Wait": "action"}
    assert (types["Near"].caption, types["Near"].args["range"].default) == ("Within {range}", 5)
    assert (types["Spare"].kind, types["Spare"].doc) == ("control", "Unused")


def test_a_wait_with_settings_of_its_own_is_the_games(tmp_path):
    made = imported(tmp_path, tree(n("Wait", time=5)))
    assert (made.tree.root.type, made.tree.root.args) == ("game_Wait", {"time": 5})


def test_adobes_templates_are_parameters(tmp_path):
    say = n("runner", title='Bot.say({{word}}, "hi {{name}}", 2) weight=1')
    inner = tree(say, "inner", "Inner", properties={"word": "default", "name": "you"})
    outer = tree(n("sequence", n("inner", word="{{mine}}"), "inner"), properties={"mine": 7})
    said = []
    made = imported(tmp_path, {"trees": [outer, inner]})
    made.start(actions={"Bot.say": lambda _self, args, *_: said.append(list(args["arguments"]))}).ticks()
    assert said == [[7, "hi you", 2], ["default", "hi you", 2]]
    assert read_tree(made.report.trees[1].path)[0].params["word"].default == "default"


def test_a_heap_of_spare_nodes_leaves_the_tree_its_positions(tmp_path):
    data = tree(n("Sequence", "A", "B"))
    alone = imported(tmp_path / "alone", data).tree.layout.positions
    data["nodes"] |= {id: {"name": "A", "display": {"x": -900, "y": 0}} for id in "xy"}
    made = imported(tmp_path, data)
    assert made.tree.layout.positions == alone
    assert all("has a new place" in top.note for top in made.tree.loose)
