import pytest

import treewright
from tests.importers.running import Imported
from treewright.model import Lua


def n(name, *children, input=(), output=(), **args):
    below = [n(child) if isinstance(child, str) else child for child in children]
    return {"name": name, "args": args, "input": list(input), "output": list(output), "children": below}


def imported(folder, root, others=None, **options):
    return Imported(folder, {"ai.json": {"name": "ai", "root": root}} | (others or {}), **options)


@pytest.mark.parametrize(
    ("root", "scripts", "expected"),
    [
        (n("Sequence", "A", "B"), "B=RS", "AB:R B:S"),
        (n("Selector", "A", "B"), "A=FS B=RF", "AB:R B:F"),
        (n("Parallel", "A", "B", "C"), "A=F B=RRF", "ABC:R B:R B:S"),
        (n("Race", "A", "B", "C"), "A=F B=RS C=R", "ABC:R B!C:S"),
        (n("Race", "A", "B"), "A=F B=RF", "AB:R B:F"),
        (n("IfElse", "A", "B", "C"), "A=RSF B=RF", "A:R AB:R B:F AC:S"),
        (n("IfElse", "A", "B"), "A=F", "A:F"),
        (n("IfElse", "A", n("B") | {"disabled": True}, "C"), "A=SF", "AC:S A:F"),
        (n("Switch", n("Case", "A", "B"), n("Case", "C", "D")), "A=SF B=RF C=RSF", "AB:R B:F AC:R CD:S AC:F"),
        (n("Watchdog", "A", "B", "C"), "A=SSF B=R", "AB:R AB:R A!BC:F"),
        (n("Invert", "A"), "A=SFR", "A:F A:S A:R"),
        (n("Not", "A"), "", "A:F"),
        (n("AlwaysSuccess", "A"), "A=RF", "A:R A:S"),
        (n("AlwaysFail", "A"), "A=RS", "A:R A:F"),
        (n("AlwaysFailure", "A", "B"), "", "A:F"),
        (n("AlwaysSuccess"), "", ":S"),
        (n("AlwaysFail"), "", ":F"),
        (n("AlwaysSuccess", n("A") | {"disabled": True}), "", ":S"),
        (n("AlwaysRunning", "A"), "A=SF", "A:R A:R"),
        (n("Repeat", "A", count=3), "A=SRSSSF", "AA:R AA:S AA:F"),
        (n("Loop", "A", count=0), "", ":S"),
        (n("RepeatUntilSuccess", "A"), "A=FFS", "A:R A:R A:S"),
        (n("RepeatUntilSuccess", "A", maxLoop=2), "A=F", "A:R A:R :F"),
        (n("RetryUntilSuccess", "A", count=2), "A=RFRF", "A:R AA:R A:F"),
        (n("RepeatUntilFailure", "A"), "A=SF", "A:R A:S"),
        (n("RetryUntilFailure", "A", count=1), "", "A:R :F"),
        (n("Once", "A"), "A=RF", "A:R A:S :F :F"),
        (n("Wait", time=2), "", ":R :R :S"),
        (n("Timeout", "A", time=2), "A=R", "A:R A:R !A:F"),
        (n("WaitForCount", tick=2), "", ":R :R :S"),
        (n("WaitForCount", tick=0), "", ":R :S"),
        (n("WaitForCount", tick=-1), "", ":R :S"),
        (n("Wait", time=0), "", ":R :S"),
        (n("Wait", time="1 - 2"), "", ":R :S"),
        (n("Repeat", "A", count=-1), "", ":S"),
        (n("Repeat", "A", count=2.5), "", "AA:S"),
        (n("Race", n("Repeat", "A")), "A=SRSF", "AA:R AA:F"),
        (n("RepeatUntilSuccess", "A", maxLoop=-1), "A=F", "A:R :F"),
        (n("Sequence", "A") | {"disabled": True}, "", "A:S"),
        (n("Assert", "A", message="no"), "A=RS", "A:R A:S"),
        (n("Sequence", "JustSuccess", "A", "JustFailure", "B"), "", "A:F"),
    ],
    ids=lambda value: value["name"] if isinstance(value, dict) else value,
)
def test_built_in_node(tmp_path, root, scripts, expected):
    imported(tmp_path, root).follows(scripts, expected)


BLACKBOARD = {"hp": 60, "zero": 0, "list": [4, 5], "unit": {"x": 1}, "名": "a"}


@pytest.mark.parametrize(
    ("leaf", "status", "out"),
    [
        (n("Check", value="hp > 50 && 名 != 'b' || nothing"), "S", None),
        (n("Check", value="zero"), "S", None),
        (n("Check", value="list[1] == 4 and #list == 2"), "S", None),
        (n("Check", value="list[0] === 4 && !zero"), "S", None),
        (n("Cmp", input=["hp"], gt=50, lt=55), "S", None),
        (n("Cmp", value="hp - 60", le=-1), "F", None),
        (n("Cmp", input=["nothing"], eq=0), "F", None),
        (n("IsNull", input=["nothing"]), "S", None),
        (n("NotNull", input=["nothing"]), "F", None),
        (n("Includes", input=["list", "hp"]), "F", None),
        (n("Sequence", n("Push", input=["list", "hp"]), n("Includes", input=["list", "hp"])), "S", None),
        (n("Push", input=["hp", "hp"]), "F", None),
        (n("Let", output=["out"], value={"a": [1]}), "S", {"a": [1]}),
        (n("Let", input=["hp"], output=["out"], value=1), "S", 60),
        (n("Calculate", output=["out"], value="hp / 2 + unit.x"), "S", 31),
        (n("Sequence", n("Let", output=["out"], value=1), n("Clear", output=["out"])), "S", None),
        (n("Now", output=["out"]), "S", 1),
        (n("Random", input=["hp"], output=["out"], min=0, max=60.5, floor=True), "S", 60),
        (n("Index", input=["list"], output=["out"], index="1"), "S", 5),
        (n("Index", input=["list", "hp"], output=["out"], index=0), "F", None),
        (n("RandomIndex", input=["nothing"], output=["out"]), "F", None),
        (n("Concat", input=["list", "list"], output=["out"]), "S", [4, 5, 4, 5]),
        (n("GetField", input=["unit"], output=["out"], field="x"), "S", 1),
        (
            n(
                "Sequence",
                n("SetField", input=["unit", "名"], value=2),
                n("Let", input=["unit"], output=["out"]),
            ),
            "S",
            {"x": 1, "a": 2},
        ),
        (n("Math", input=["hp", "zero"], output=["out"], op="average"), "S", 30),
        (n("ForEach", n("Check", value="out < 5"), input=["list"], output=["out"]), "F", None),
        (n("ForEach", n("Let", input=["at"], output=["out"]), input=["list"], output=["", "at"]), "S", 1),
        (n("Filter", n("Check", value="false"), input=["list"], output=["out", "kept"]), "S", None),
        (n("Filter", "JustFailure", input=["list"], output=["item", "kept"]), "F", None),
        (n("Check", value=""), "F", None),
        (n("Index", input=["list", "名"], output=["out"], index=0), "F", None),
        (n("Index", input=["list"], output=["out"], index="first"), "F", None),
        (n("Filter", n("Check", value="item > 4"), input=["list"], output=["item", "out"]), "S", [5]),
        (n("Repeat", n("Calculate", output=["out"], value="(out or 0) + 1"), input=["hp"], count=2), "S", 60),
    ],
    ids=lambda value: value["name"] if isinstance(value, dict) and "name" in value else "",
)
def test_data_node(tmp_path, leaf, status, out):
    made = imported(tmp_path, leaf).start(blackboard=BLACKBOARD)
    assert (made.ticks(), made.agent.bb.out) == (f":{status}", out)


@pytest.mark.parametrize(
    "node",
    [
        n("Index", input=["list"], index=5),
        n("RandomIndex", input=["nothing"]),
        n("Concat", input=["list", "nothing"]),
        n("GetField", input=["unit"], field="y"),
        n("Filter", "A", input=["nothing"]),
        n("ForEach", "A", input=["list"]),
        n("Sequence", "A"),
    ],
    ids=lambda node: node["name"],
)
def test_a_node_that_ends_with_no_value_clears_its_output(tmp_path, node):
    made = imported(tmp_path, node | {"output": ["hp"]}).start(blackboard=BLACKBOARD)
    made.ticks()
    assert made.agent.bb.hp is None


def test_a_filter_that_keeps_nothing_succeeds(tmp_path):
    made = imported(tmp_path, n("Filter", "A", input=["list"], output=["item", "kept"]))
    made.follows("A=FRF", "AA:R A:S", blackboard=BLACKBOARD)
    assert made.agent.bb.kept is not None and len(made.agent.bb.kept) == 0


@pytest.mark.parametrize(
    ("name", "key", "value", "scripts", "expected"),
    [
        ("Repeat", "zero", 2, "A=RS", "A:R AA:S"),
        ("Repeat", "zero", 2, "A=S", "A:S"),
        ("RepeatUntilFailure", "zero", 2, "A=RS", "A:R AA:R :F"),
        ("ForEach", "list", [1, 2, 3], "A=RS", "A:R AAA:S"),
        ("ForEach", "list", [1, 2, 3], "A=S", "A:S"),
        ("Filter", "list", [], "A=RS", "A:R A:F"),
    ],
)
def test_a_loop_reads_its_input_again_on_resuming(tmp_path, name, key, value, scripts, expected):
    root = n(name, n("Sequence", "A", n("Let", output=[key], value=value)), input=[key])
    imported(tmp_path, root).follows(scripts, expected, blackboard={"zero": 1, "list": [1]})


def differing(made):
    return [note.node_id for note in made.report.notes if note.kind == "differs"]


def marked(node):
    return node | {"uuid": "here"}


CHOICE = marked(n("IfElse", "B", "C"))
RETRY = marked(n("RepeatUntilFailure", "B"))
OBJECT = n("Let", output=["unit"], value={"x": 1})


@pytest.mark.parametrize(
    ("root", "can_differ"),
    [
        (marked(n("Let", input=["hp"], output=["out"])), True),
        (marked(n("GetField", input=["unit", "key"], output=["out"])), True),
        (n("Race", n("Let", input=["hp"], output=["out"])), False),
        (n("Sequence", OBJECT, marked(n("SetField", input=["unit"], field="x", value=2))), True),
        (n("Sequence", OBJECT, n("SetField", input=["other"], field="x", value=2)), False),
        (marked(n("Check", value="unit.length > 1")), True),
        (n("Parallel", "A", n("Invert", CHOICE)), True),
        (n("Parallel", CHOICE, "A"), False),
        (n("Parallel", "A", n("Log"), CHOICE), False),
        (n("Parallel", "A", n("Sequence", "D", CHOICE)), False),
        (n("Parallel", n("A") | {"disabled": True}, CHOICE), False),
        (n("RepeatUntilSuccess", CHOICE), True),
        (n("RepeatUntilSuccess", CHOICE, maxLoop=1), False),
        (n("Parallel", "A", n("Sequence", "D", RETRY)), True),
        (n("Parallel", n("AlwaysSuccess", "A"), RETRY), False),
        (n("Parallel", RETRY, "A"), False),
        (n("Sequence", n("Parallel"), n("Once"), n("Selector"), n("Wait", time=-1)), False),
        (n("AlwaysFail", n("A") | {"disabled": True}), False),
    ],
)
def test_only_a_node_that_meets_a_fault_of_the_original_is_said_to_differ(tmp_path, root, can_differ):
    assert differing(imported(tmp_path, root)) == ["here"] * can_differ


def test_a_call_is_said_to_differ_if_its_place_stalls_the_subtree(tmp_path):
    call = {"name": "IfElse", "path": "inner.json"}
    root = n("Parallel", call, marked(call))
    assert differing(imported(tmp_path, root, {"inner.json": {"root": n("IfElse", "B", "C")}})) == ["here"]


def test_log_assert_and_events(tmp_path, capsys):
    log = n("Log", input=["hp"], message='say "hi"')
    made = imported(
        tmp_path, n("Sequence", log, n("WaitForEvent", event="go"), n("Assert", "A", message="bad"))
    )
    assert made.start(blackboard=BLACKBOARD, A="F").ticks(2) == ":R :R"
    assert 'say "hi"\t60' in "".join(capsys.readouterr())
    made.agent.send("go")
    with pytest.raises(treewright.ScriptError, match="bad"):
        made.ticks()


def test_the_unit_of_time_is_given_or_noted(tmp_path):
    assert "unit of time" in imported(tmp_path / "a", n("Wait", time=1500)).notes
    made = imported(tmp_path / "b", n("Wait", time=1500), per_second=1000)
    assert (made.tree.root.args, made.notes) == ({"seconds": 1.5}, "")


def test_a_wait_jitters_by_half_its_random_either_way(tmp_path):
    made = imported(tmp_path, n("Wait", time=1, random=1)).start()
    waits = [run.count(":R") / 20 for run in made.ticks(1000, 0.05).split(":S")[:-1]]
    assert 0.5 <= min(waits) < 0.7 and 1.3 < max(waits) <= 1.55


def test_a_wait_that_jitters_below_zero_still_takes_a_tick(tmp_path):
    imported(tmp_path, n("Wait", time=0.1, random=1)).follows("", " ".join([":R :S"] * 20))


def test_an_interrupted_once_runs_again(tmp_path):
    made = imported(tmp_path, n("Once", "A")).start(A="RS")
    assert made.ticks() == "A:R"
    made.agent.stop()
    assert made.ticks(2) == "A:S :F"


def test_the_users_nodes_get_inputs_outputs_and_declared_types(tmp_path):
    mood = {
        "name": "mood",
        "type": "enum",
        "default": "calm",
        "options": [{"value": "calm"}, {"value": "wild"}],
    }
    args = [{"name": "range", "type": "int?"}, {"name": "if", "type": "code"}, mood]
    config = [{"name": "Find", "type": "Condition", "desc": "找", "args": args, "input": ["", "origin?"]}]
    node = n("Find", input=["", "home"], output=["enemy"], range="7", **{"if": "hp != 0"})
    made = imported(tmp_path, node | {"desc": "Look"}, {"node-config.b3-setting": config})
    find = made.project.types["Find"]
    assert made.tree.root.args == {
        "range": 7,
        "if": Lua("bb.hp ~= 0"),
        "input2": Lua("bb.home"),
        "output1": "enemy",
    }
    assert (made.tree.root.name, find.kind, find.doc, find.args["input2"].doc) == (
        "Look",
        "condition",
        "找",
        "origin",
    )
    assert (find.args["range"].type, find.args["mood"].choices) == ("integer", ("calm", "wild"))


def test_a_built_in_that_the_project_changed_is_bound(tmp_path):
    config = [{"name": "Wait", "type": "Action", "args": [{"name": "frames", "type": "int"}]}]
    root = n("Sequence", n("Wait", frames=3), n("Listen", "A", event="hit"), stale=1)
    made = imported(tmp_path, root, {"node-config.json": config})
    assert made.report.to_bind == {"game_Wait": "action", "Listen": "control", "A": "action"}
    assert "stale = 1" in made.notes


def test_an_expression_that_cannot_be_translated_is_noted_and_raises(tmp_path):
    made = imported(tmp_path, n("Check", value="list.some(x => x)")).start()
    assert "list.some(x => x)" in made.notes
    with pytest.raises(treewright.ScriptError, match="not translated"):
        made.ticks()


def test_subtrees_start_at_the_workspace_and_take_overrides(tmp_path):
    use = {"name": "Sequence", "path": "lib/inner.json"}
    files = {
        "trees/ai.json": {
            "root": n("Sequence", use, {"name": "Gone", "path": "lib/gone.json"}),
            "overrides": {"u1": {"args": {"value": 2}}},
        },
        "lib/inner.json": {"root": n("Sequence", {"name": "x", "path": "lib/leaf.json"}, use)},
        "lib/leaf.json": {"root": n("Let", output=["out"], value=1) | {"uuid": "u1"}},
        "trees/lib/inner.json": {"root": n("JustFailure")},
        "game.b3-workspace": {"settings": {}},
    }
    made = Imported(tmp_path, files)
    made.follows("", "lib/innerlib/gone:S")
    assert made.agent.bb["out"] == 2


def test_a_built_file_keeps_the_subtree_that_is_pasted_in(tmp_path):
    imported(tmp_path, n("Sequence", "A") | {"path": "gone.json"}).follows("", "A:S")


def test_a_leafs_name_on_a_node_with_children_is_the_projects_own(tmp_path):
    made = imported(tmp_path, n("Random", "JustSuccess", "JustFailure"))
    assert (made.report.to_bind, len(made.tree.root.children)) == ({"Random": "control"}, 2)


def test_a_time_or_count_may_be_an_expression(tmp_path):
    root = n("Sequence", n("Repeat", "A", count="laps + 1"), n("Wait", time="math.random(1) + 1999"), "B")
    imported(tmp_path, root, per_second=1000).follows("", "AAA:R :R B:S", blackboard={"laps": 2})


def test_a_forks_own_keys_are_kept_or_reported(tmp_path):
    made = Imported(tmp_path, {"ai.json": {"server": False, "root": n("A") | {"weight": 3}}})
    assert made.tree.extra == {"x-behavior3lua": {"server": False}}
    assert "weight = 3" in made.notes


@pytest.mark.parametrize("is_marked", [False, True])
def test_a_debug_mark_is_reported(tmp_path, is_marked):
    made = Imported(tmp_path, {"ai.json": {"root": n("A") | {"debug": is_marked}}})
    assert ("debug = true" in made.notes) == is_marked


@pytest.mark.parametrize("workdir", ["trees", "D:\\game\\ai\\trees"])
def test_an_early_workspace_brings_the_trees_of_its_folder(tmp_path, workdir):
    workspace = {"nodeConfPath": "node-config.json", "workdir": workdir}
    made = Imported(tmp_path, {"workspace.json": workspace, "trees/deep/ai.json": {"root": n("A")}})
    made.follows("", "A:S")
