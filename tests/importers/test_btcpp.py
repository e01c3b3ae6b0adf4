import pytest

from tests.importers.running import Imported
from treewright.model import Lua


def document(body, version=4, rest=""):
    mark = ' BTCPP_format="4"' if version == 4 else ""
    return f'<root{mark}><BehaviorTree ID="Main">{body}</BehaviorTree>{rest}</root>'


def imported(folder, body, version=4, rest="", others=None):
    return Imported(folder, {"ai.xml": document(body, version, rest)} | (others or {}))


def x(opening, *children):
    inside = "".join(child if child.startswith("<") else f"<{child}/>" for child in children)
    return f"<{opening}>{inside}</{opening.split()[0]}>"


def inner(body, id="Inner"):
    return f'<BehaviorTree ID="{id}">{body}</BehaviorTree>'


SKIPPED = 'A _skipIf="true"'


@pytest.mark.parametrize(
    ("body", "scripts", "expected"),
    [
        (x("Sequence", "A", "B"), "B=RS", "AB:R B:S"),
        (x('Control ID="Fallback"', 'Action ID="A"', "B"), "A=FS B=RF", "AB:R B:F"),
        (x("Root", x("ReactiveSequence", "A", "B")), "A=SSF B=R", "AB:R AB:R A!B:F"),
        (x("ReactiveFallback", "A", "B"), "A=FFS B=R", "AB:R AB:R A!B:S"),
        (x("AsyncSequence", "A", "B", "C"), "B=RS", "A:R B:R BC:S"),
        (x("AsyncFallback", "A", "B"), "A=F B=F", "A:R B:F"),
        (x("SequenceStar", "A", "B"), "B=FS", "A:R B:F B:S A:R"),
        (x("SequenceWithMemory", "A", "B"), "B=RFS", "A:R B:R B:F B:S"),
        (x("Parallel", "A", "B", "C"), "A=S B=RF C=R", "ABC:R B!C:F"),
        (x("Parallel", "A", "B"), "B=RS", "AB:R B:S"),
        (x('Parallel success_count="1"', "A", "B"), "", "A:S"),
        (x('Parallel success_count="-2" failure_count="-1"', "A", "B", "C"), "A=F B=RF C=R", "ABC:R B!C:F"),
        (x('Parallel success_threshold="2" failure_threshold="2"', "A", "B", "C"), "A=F", "ABC:S"),
        (x('Parallel threshold="1"', "A", "B"), "A=F", "AB:S"),
        (x("ParallelAll", "A", "B"), "A=F B=RS", "AB:R B:F"),
        (x('ParallelAll max_failures="2"', "A", "B"), "A=F", "AB:S"),
        (x("IfThenElse", "A", "B", "C"), "A=SF B=RF", "AB:R B:F AC:S"),
        (x("WhileDoElse", "A", "B", "C"), "A=SFS B=RF C=R", "AB:R A!BC:R A!CB:F"),
        (x("WhileDoElse", "A", "B"), "A=SF B=R", "AB:R A!B:F"),
        (x("TryCatch", "A", "B", "C"), "A=SF", "AB:S AC:F"),
        (x("Inverter", "A"), "A=SFR", "A:F A:S A:R"),
        (x("ForceSuccess", "A"), "A=RF", "A:R A:S"),
        (x("ForceFailure", "A"), "A=RS", "A:R A:F"),
        (x("KeepRunningUntilFailure", "A"), "A=SSF", "A:R A:R A:F"),
        (x('Repeat num_cycles="3"', "A"), "A=SRSS", "A:R A:R AA:S"),
        (x('Repeat num_cycles="-1"', "A"), "A=SF", "A:R A:F"),
        (x('Repeat num_cycles="0"', "A"), "", ":S"),
        (x('RetryUntilSuccessful num_attempts="2"', "A"), "A=FFFS", "A:R A:F A:R A:S"),
        (x('Timeout msec="2000"', "A"), "A=R", "A:R A:R !A:F"),
        (x('Timeout msec="0"', "A"), "A=RRS", "A:R A:R A:S"),
        ('<Sleep msec="1500"/>', "", ":R :R :S"),
        (x("Sequence", 'Script code="t:=1000"', 'Sleep msec="{t}"'), "", ":R :S"),
        (x('Delay delay_msec="1000"', "A"), "A=F", ":R A:F"),
        (x("Sequence", x("RunOnce", "A"), "B"), "A=RF", "A:R A:F B:S"),
        (x("Fallback", x("RunOnce", "A"), "B"), "", "A:S B:S"),
        (x('RunOnce then_skip="false"', "A"), "A=FS", "A:F :F"),
        (x('Precondition if="1 > 2"', "A"), "", ":F"),
        (x('Precondition if="false" else="SUCCESS"', "A"), "", ":S"),
        (x('Precondition if="false" else="RUNNING"', "A"), "", ":R :R"),
        (x('Precondition if="!x"', x("Sequence", 'Script code="x:=1"', "A")), "A=RS", "A:R A:S :F"),
        (x('BlackboardCheckInt value_A="1" value_B="2" return_on_mismatch="SUCCESS"', "A"), "", ":S"),
        (x('BlackboardCheckBool value_A="1" value_B="true"', "A"), "", "A:S"),
        (x("Sequence", "AlwaysSuccess", "A", "AlwaysFailure", "B"), "", "A:F"),
        (x("Sequence", 'SetBlackboard output_key="k" value="3"', 'ScriptCondition code="k > 2"'), "", ":S"),
        (
            x("Sequence", 'Script code="k:=1"', 'UnsetBlackboard key="k"', 'ScriptCondition code="k"'),
            "",
            ":F",
        ),
        (x('LoopInt queue="1;2" value="{n}"', 'A _skipIf="n == 1"'), "", ":R A:R :S :R"),
        (x('RecoveryNode number_of_retries="2"', "A", "B"), "A=F", "ABABA:F"),
        (x("RecoveryNode", "A", "B"), "A=FFS B=FRS", "AB:F AB:R BA:S"),
        (x("PipelineSequence", "A", "B"), "A=RSRS B=RRS", "A:R AB:R AB:R AB:S"),
        (x("RoundRobin", "A", "B", "C"), "B=F", "A:S BC:S A:S"),
        (x("RoundRobin", "A", "B"), "A=F B=RF", "AB:R B:F"),
        (x("PipelineSequence", x('RateController hz="0.5"', "A"), "B"), "B=RRS", "AB:R B:R AB:S AB:S"),
        (x('RateController hz="0.5"', "A"), "", "A:S :R A:S"),
        ('<A _failureIf="true"/>', "", ":F"),
        ('<A _successIf="true" _failureIf="false"/>', "A=F", ":S"),
        (x("Sequence", SKIPPED, "B"), "A=F", "B:S"),
        (x("Fallback", SKIPPED, "B"), "", "B:S"),
        (x("Sequence", x("Inverter", SKIPPED), "B"), "", "B:S"),
        (x("Sequence", x("ForceFailure", SKIPPED), "B"), "", "B:S"),
        (x("Sequence", x('Repeat num_cycles="5"', SKIPPED), "B"), "", "B:S"),
        (x("Sequence", x("Fallback", SKIPPED, 'B _while="false"'), "C"), "", "C:S"),
        (x("Sequence", x("Fallback", SKIPPED, 'B _while="true"'), "C"), "B=RF", "B:R B:F"),
        (x("Fallback", x("Sequence", x("Fallback", SKIPPED), x("RunOnce", "B")), "C"), "", "B:S C:S"),
    ],
    ids=lambda value: value[:30],
)
def test_built_in_node(tmp_path, body, scripts, expected):
    imported(tmp_path, body).follows(scripts, expected)


@pytest.mark.parametrize(
    ("body", "scripts", "expected"),
    [
        (x('Repeat num_cycles="3"', "A"), "A=SSSSF", "AAA:S AA:F"),
        (x('RetryUntilSuccesful num_attempts="3"', "A"), "A=FRFF", "AA:R AA:F"),
        (x("SequenceStar", "A", "B"), "B=FS", "AB:F B:S AB:S"),
    ],
)
def test_version_3_loops_within_a_tick(tmp_path, body, scripts, expected):
    imported(tmp_path, body, 3).follows(scripts, expected)


@pytest.mark.parametrize(
    ("body", "before", "after"),
    [
        (x("Sequence", 'A _while="k == 1"', "B"), "A:R", "!AB:S"),
        (x("Fallback", 'A _while="k == 1"', "B"), "A:R", "!AB:S"),
        ('<A _skipIf="k != 1"/>', "A:R", "A:R"),
        ('<A _failureIf="k != 1"/>', "A:R", "A:R"),
        (x('BlackboardCheckString value_A="{k}" value_B="1"', "A"), "A:R", "!A:F"),
        (x('Switch2 variable="{k}" case_1="1" case_2="x"', "A", "B", "C"), "A:R", "!AC:S"),
    ],
)
def test_what_is_tested_again_while_a_node_runs(tmp_path, body, before, after):
    made = imported(tmp_path, body).start(blackboard={"k": 1}, A="R")
    assert made.ticks() == before
    made.agent.bb["k"] = 2
    assert made.ticks() == after


def test_post_conditions(tmp_path):
    scripts = " ".join(
        f"_{key}=\"log += '{key[2]}'\"" for key in ("onSuccess", "onFailure", "post", "onHalted")
    )
    made = imported(tmp_path, f'<A {scripts} _successIf="k == 1" _skipIf="k == 2"/>')
    made.start(blackboard={"log": "", "k": 0}, A="SFR").ticks(3)
    made.agent.stop()
    assert made.agent.bb["log"] == "SsFsH"
    for made.agent.bb["k"] in (1, 2):
        made.ticks()
    assert made.agent.bb["log"] == "SsFsHSs"


COPY = inner('<Script code="out := value; own := 1; @top := 5"/>')


@pytest.mark.parametrize(
    ("version", "call", "expected"),
    [
        (4, 'SubTree ID="Inner" value="{a}" out="{b}"', {"b": "A"}),
        (4, 'SubTree ID="Inner" value="a" out="{=}"', {"out": "a"}),
        (4, 'SubTree ID="Inner" out="{b}"', {}),
        (4, 'SubTree ID="Inner" _autoremap="true"', {"out": "V", "own": 1}),
        (4, 'SubTree ID="Inner" _autoremap="true" value="7"', {"out": 7, "own": 1}),
        (3, 'SubTree ID="Inner" value="a" out="b"', {"b": "A"}),
        (3, 'SubTree ID="Inner" __shared_blackboard="true"', {"out": "V", "own": 1}),
        (3, 'SubTreePlus ID="Inner" value="a" out="{b}"', {"b": "a"}),
        (3, 'SubTreePlus ID="Inner" __autoremap="1" out="{b}"', {"b": "V", "own": 1}),
        (3, 'Inner value="a" out="b"', {"b": "A"}),
    ],
)
def test_a_subtree_has_its_own_blackboard(tmp_path, version, call, expected):
    given = {"a": "A", "value": "V"}
    made = imported(tmp_path, f"<{call}/>", version, COPY).start(blackboard=given)
    made.ticks()
    seen = {key: value for key, value in made.agent.bb.items() if "/" not in key}
    assert seen == given | expected | {"top": 5}


def test_nested_uses_keep_their_keys_apart(tmp_path):
    counter = inner(x("Sequence", 'Script code="n += step"', 'Script code="total := n"'), "Counter")
    middle = inner(x("ReactiveSequence", 'SubTree ID="Counter" n="0" step="{by}" total="{result}"', "A"))
    uses = (f'SubTree ID="Inner" by="{by}" result="{{r{by}}}"' for by in (1, 10))
    made = imported(tmp_path, x("Parallel", *uses), rest=counter + middle)
    made.follows("A=R", "AA:R AA:R")
    assert (made.agent.bb["r1"], made.agent.bb["r10"]) == (2, 20)


def test_includes_neighbours_and_missing_trees(tmp_path):
    calls = (f'SubTree ID="{id}" speed="2"' for id in ("Twice", "Beside", "Lost", "Main"))
    others = {
        "parts/one.xml": f"<root>{inner('<A/>', 'Twice')}</root>",
        "parts/two.xml": f"<root><include path='one.xml'/><include path='../ai.xml'/>"
        f"{inner('<B/>', 'Twice')}</root>",
        "beside.xml": f"<root>{inner('<C/>', 'Beside')}</root>",
        "broken.xml": "<root>",
    }
    includes = r'<include path="Parts\Two.xml"/><include path="gone.xml"/>'
    made = imported(tmp_path, x("Sequence", *calls), rest=includes, others=others)
    made.follows("", "BCLostMain:S")
    assert made.tree.root.children[2].args == {"speed": 2}
    assert "gone.xml" in made.notes and "calling itself" in made.notes


def test_ports_follow_their_declarations(tmp_path):
    model = """<root><TreeNodesModel><Condition ID="Plan"><input_port name="goal"/>
        <input_port name="tries" type="unsigned int" default="3">How often</input_port>
        <input_port name="code" type="std::string"/><output_port name="path"/>
        </Condition></TreeNodesModel></root>"""
    body = x(
        "Sequence", 'Plan goal="{=}" path="{route}" code="12"', 'Go to="{route}" fast="true" speed="1.5"'
    )
    made = imported(tmp_path, body, others={"nodes.xml": model})
    plan, go = made.tree.root.children
    assert plan.args == {"goal": Lua("bb.goal"), "path": "route", "code": "12"}
    assert go.args == {"to": Lua("bb.route"), "to_key": "route", "fast": True, "speed": 1.5}
    tries = made.project.types["Plan"].args["tries"]
    assert (tries.type, tries.default, tries.doc) == ("integer", 3, "How often")
    assert made.report.to_bind == {"Plan": "condition", "Go": "action"}


def test_lenient_xml_and_its_comments(tmp_path):
    body = """<Sequence name="a &amp; b"><!-- ///// --><!-- first -- really -->
        <A _while="x<2 && y > 0 &&z &lt; 3"name="tight"/></Sequence>"""
    made = Imported(tmp_path, {"ai.xml": f"<!-- Top -->\n<?xml version='1.0'?>{document(body)}"})
    made.follows("", "A:S", blackboard={"x": 1, "y": 1, "z": 2})
    leaf = list(made.tree.walk())[-1]
    assert (made.tree.note, made.tree.root.name) == ("Top", "a & b")
    assert (leaf.name, leaf.note) == ("tight", "first -- really")


def test_nodes_with_no_equivalent_and_host_enums_are_noted(tmp_path):
    made = imported(tmp_path, x('SkipUnlessUpdated entry="k"', 'ScriptCondition code="colour == RED"'))
    assert made.report.to_bind == {"SkipUnlessUpdated": "control"}
    assert [note.node_id for note in made.report.notes] == ["n1", "n2"]


def test_a_projects_own_node_may_have_a_built_ins_name(tmp_path):
    made = imported(tmp_path, x("Sequence", 'Sleep seconds="2"', 'Action ID="RoundRobin"'), 3)
    assert made.report.to_bind == {"Sleep": "action", "RoundRobin": "action"}
    assert made.tree.root.children[0].args == {"seconds": 2}
