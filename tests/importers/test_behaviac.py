import itertools
from collections import Counter
from types import SimpleNamespace
from xml.sax.saxutils import quoteattr

import pytest

from tests.importers.running import Imported

ENDS = {"DecorateWhenChildEnds": "true"}
ROLES = {"IfElse": ("_condition", "_if", "_else"), "WithPrecondition": ("Precondition", "Action")}


def n(type, *children, custom=None, attach=(), **settings):
    below = [leaf(child) if isinstance(child, str) else child for child in children]
    custom = leaf(custom) if isinstance(custom, str) else custom
    return SimpleNamespace(type=type, children=below, custom=custom, attach=attach, settings=settings)


def leaf(name, **rest):
    return n("Action", Method=f"Self.Bot::{name}()", **{"ResultOption": "BT_INVALID"} | rest)


def count(value):
    return f"const int {value}"


def attributes(settings):
    return " ".join(f"{key}={quoteattr(value)}" for key, value in settings.items())


def designed(root, variables=None):
    ids = itertools.count()

    def write(node, tag="Node"):
        roles = ROLES.get(node.type, itertools.repeat("GenericChildren"))
        pairs = [
            *zip(roles, node.children, strict=False),
            *([("_custom_condition", node.custom)] * bool(node.custom)),
        ]
        # The designer's order of connectors means nothing.
        pairs = pairs[::-1] if node.type in ROLES else pairs
        head = attributes(
            {"Class": f"PluginBehaviac.Nodes.{node.type}", "Id": str(next(ids))} | node.settings
        )
        inside = [write(each, "Attachment") for each in node.attach]
        inside += [f'<Connector Identifier="{role}">{write(child)}</Connector>' for role, child in pairs]
        return f"<{tag} {head}>{''.join(inside)}</{tag}>"

    declared = "".join(
        f'<Parameter Name="{name}" Type="System.Int32" DefaultValue="{value}"/>'
        for name, value in (variables or {}).items()
    )
    return (
        '<Behavior Version="5"><Node Class="Behaviac.Design.Nodes.Behavior" AgentType="Bot" Id="-1">'
        f'<Parameters>{declared}</Parameters><Connector Identifier="GenericChildren">{write(root)}'
        "</Connector></Node></Behavior>"
    )


def exported(root, variables=None):
    ids = itertools.count(100)

    def write(node, tag="node"):
        settings = dict(node.settings)
        id = settings.pop("Id", next(ids))
        inside = [f"<property {attributes({key: value})}/>" for key, value in settings.items()]
        inside += [write(each, "attachment") for each in node.attach]
        inside += [f"<custom>{write(node.custom)}</custom>"] if node.custom else []
        inside += map(write, node.children)
        return f'<{tag} class="{node.type}" id="{id}">{"".join(inside)}</{tag}>'

    declared = "".join(
        f'<par name="{key}" type="int" value="{it}"/>' for key, it in (variables or {}).items()
    )
    return f'<behavior name="ai" agenttype="Bot" version="5"><pars>{declared}</pars>{write(root)}</behavior>'


def imported(folder, root, variables=None, others=None, form=designed):
    return Imported(folder, {"ai.xml": form(root, variables)} | (others or {}))


def parallel(success, failure, finish):
    policies = {"SuccessPolicy": f"SUCCEED_ON_{success}", "FailurePolicy": f"FAIL_ON_{failure}"}
    return n("Parallel", "A", "B", ChildFinishPolicy=f"CHILDFINISH_{finish}", **policies)


def guarded(guard, action):
    return n("WithPrecondition", guard, action)


ROLE_CASES = [
    (n("IfElse", "A", "B", "C"), "A=SF B=RF", "AB:R B:F AC:S"),
    (n("SelectorLoop", guarded("A", "B"), guarded("C", "D")), "A=FFS B=RF D=R", "ACD:R ACD:R AB:R ABCD:R"),
    (n("Sequence", "A", "B", custom="C"), "A=RS C=FS", "CA:R AC:F"),
    (n("Selector", "A", "B", custom="C"), "A=F C=F", "CACB:S"),
    (n("WaitforSignal", "A", custom="C"), "A=RF C=FS", "C:R CA:R A:F"),
    (n("DecoratorCountLimit", "A", custom="C", Count=count(1)), "C=FFS", "CA:S C:F CA:S"),
]


@pytest.mark.parametrize(("root", "scripts", "expected"), ROLE_CASES)
def test_an_exported_file_gives_roles_by_order(tmp_path, root, scripts, expected):
    imported(tmp_path, root, form=exported).follows(scripts, expected)


@pytest.mark.parametrize(
    ("root", "scripts", "expected"),
    [
        *ROLE_CASES,
        (n("Sequence", "A", "B"), "B=RS", "AB:R B:S"),
        (n("Selector", "A", "B"), "A=FS B=RF", "AB:R B:F"),
        (n("Or", n("And", n("True"), n("False"), "A"), n("Noop"), "B"), "", ":S"),
        (n("Sequence", leaf("A", Enable="false"), "B"), "", "B:S"),
        (n("IfElse", "A", leaf("B", Enable="false"), "C"), "A=SF", "A:F AC:S"),
        (parallel("ALL", "ONE", "LOOP"), "A=SSF B=R", "AB:R AB:R AB:F"),
        (parallel("ALL", "ONE", "ONCE"), "A=SF B=RS", "AB:R B:S"),
        (parallel("ONE", "ONE", "LOOP"), "B=F", "AB:F"),
        (parallel("ONE", "ALL", "LOOP"), "A=F B=RS", "AB:R AB:S"),
        (parallel("ALL", "ALL", "LOOP"), "A=F", "AB:F"),
        (leaf("A", ResultOption="BT_SUCCESS"), "A=F", "A:S"),
        (leaf("A", ResultOption="BT_RUNNING"), "", "A:R A:R"),
        (leaf("A", ResultFunctor="Self.Bot::B(0)"), "B=F", "AB:F"),
        (n("Wait", Time="const float 1500"), "", ":R :R :S"),
        (n("WaitFrames", Frames=count(3)), "", ":R :R :S"),
        (n("WaitforSignal", custom="C"), "C=FS", "C:R C:S"),
        (n("DecoratorNot", "A"), "A=SFR", "A:F A:S A:R"),
        (n("DecoratorAlwaysSuccess", "A", **ENDS), "A=RF", "A:R A:S"),
        (n("DecoratorAlwaysSuccess", "A"), "A=R", "A:S"),
        (n("DecoratorAlwaysFailure", "A", **ENDS), "A=RS", "A:R A:F"),
        (n("DecoratorAlwaysFailure", "A"), "A=R", "A:F"),
        (n("DecoratorAlwaysRunning", "A"), "A=SF", "A:R A:R"),
        (n("DecoratorLog", "A", Log="done"), "A=RF", "A:R A:F"),
        (n("DecoratorLoop", "A", Count=count(2), **ENDS), "A=RFF", "A:R A:R A:S"),
        (n("DecoratorLoop", "A", Count=count(2)), "A=R", "A:R A:S"),
        (n("DecoratorLoop", "A", Count=count(-1)), "A=SF", "A:R A:R A:R"),
        (n("DecoratorLoop", "A", Count=count(0)), "", ":F"),
        (n("DecoratorLoop", "A", Count=count(3), DoneWithinFrame="true"), "", "AAA:S"),
        (n("DecoratorRepeat", "A", Count=count(3)), "A=SF", "AA:F"),
        (n("DecoratorLoopUntil", "A", Count=count(3), Until="true", **ENDS), "A=FSF", "A:R A:S A:R A:R A:S"),
        (n("DecoratorLoopUntil", "A", Count=count(3), Until="false", **ENDS), "A=SFS", "A:R A:F A:R A:R A:S"),
        (n("DecoratorCountLimit", "A", Count=count(2)), "A=RFS", "A:R A:F A:S :F"),
        (n("DecoratorSuccessUntil", "A", Count=count(3)), "A=F", "A:S A:S A:F A:S"),
        (n("DecoratorFailureUntil", "A", Count=count(2)), "", "A:F A:S"),
        (n("DecoratorTime", "A", Time="const float 2000"), "A=SF", "A:R A:R A:S"),
        (n("DecoratorFrames", "A", Frames=count(2)), "A=F", "A:R A:S"),
        (n("Task", "A", Prototype="Self.Bot::job()"), "A=F", "A:F"),
    ],
    ids=lambda value: getattr(value, "type", value),
)
def test_built_in_node(tmp_path, root, scripts, expected):
    imported(tmp_path, root).follows(scripts, expected)


def test_random_nodes(tmp_path):
    def runs(name, root, **scripts):
        return Counter(imported(tmp_path / name, root).start(**scripts).ticks(400).split())

    weighted = (n("DecoratorWeight", name, Weight=count(w)) for name, w in (("A", 30), ("B", 0), ("C", 10)))
    picks = runs("a", n("SelectorProbability", *weighted), A="F")
    assert picks.keys() == {"A:F", "C:S"} and 260 < picks["A:F"] < 340
    assert runs("b", n("SelectorStochastic", "A", "B"), A="F").keys() == {"AB:S", "B:S"}
    assert runs("c", n("SequenceStochastic", "A", "B"), B="F").keys() == {"AB:F", "B:F"}


def step(type, phase, digit):
    """An attachment that notes that it ran."""
    log = "string Self.Bot::log"
    return n(type, Phase=phase, Operator="Add", Opl=log, Opr1=log, Opr2=f'const string "{digit}"')


def holds(phase, limit, joiner="And"):
    settings = {"Operator": "Less", "Opl": "int Self.Bot::k", "Opr2": count(limit), "BinaryOperator": joiner}
    return n("Precondition", Phase=phase, **settings)


@pytest.mark.parametrize(
    ("attach", "expected", "log"),
    [
        ([holds("Enter", 1)], "A:R A:R A:S :F", ""),
        ([holds("Update", 1)], "A:R :F :F :F", ""),
        ([holds("Both", 2)], "A:R A:R :F :F", ""),
        ([holds("Both", 1), holds("Both", 2, "Or"), holds("Both", 9)], "A:R A:R :F :F", ""),
        ([step("Precondition", "Enter", "e"), holds("Enter", 1)], "A:R A:R A:S :F", "ee"),
        (
            [step("Precondition", "Enter", "e"), step("Precondition", "Update", "u")],
            "A:R A:R A:S A:F",
            "euuueu",
        ),
        (
            [step("Effector", phase, phase[0]) for phase in ("Success", "Failure", "Both")],
            "A:R A:R A:S A:F",
            "SBFB",
        ),
    ],
)
def test_preconditions_and_effectors(tmp_path, attach, expected, log):
    made = imported(tmp_path, leaf("A", attach=attach)).start(A="RRSF")
    made.owner.log, ticks = "", []
    for made.owner.k in range(4):
        ticks.append(made.ticks())
    assert (" ".join(ticks), made.owner.log) == (expected, log)


@pytest.mark.parametrize(("reset", "log"), [("false", "l-h"), ("true", "l-l-h")])
def test_a_higher_guard_ends_the_running_branch_before_its_own_begins(tmp_path, reset, log):
    low = leaf("D", attach=[step("Precondition", "Enter", "l"), step("Effector", "Failure", "-")])
    high = leaf("B", attach=[step("Precondition", "Enter", "h")])
    loop = n("SelectorLoop", guarded("A", high), guarded("C", low), ResetChildren=reset)
    made = imported(tmp_path, loop).start(A="FFS", D="R")
    made.owner.log = ""
    made.ticks(3)
    assert made.owner.log == log


def test_operands(tmp_path):
    out, items = "int Self.Game::Bot::out", "vector<int> Self.Bot::items"
    root = n(
        "Sequence",
        n("Assignment", Opl=items, Opr="const vector<int> 3:4|-7|6"),
        n("Assignment", Opl="vector<int> Self.Bot::copy", Opr=items),
        n("Action", Method=f"Self.behaviac::Agent::VectorRemove({items},6)", ResultOption="BT_SUCCESS"),
        n("Compute", Operator="Div", Opl=out, Opr1=f"{items}[int Self.Bot::index]", Opr2=count(2)),
        n("Condition", Operator="Equal", Opl=items, Opr="const vector<int> 2:4|-7"),
        n("Condition", Operator="NotEqual", Opl="Mood Self.Bot::mood", Opr="const Game::Mood Angry"),
        n(
            "Action",
            Method=f'Self.Bot::Say("a, (b)",{out},{{x=1.5;tags=2:Red|Blue;}},null)',
            ResultOption="BT_INVALID",
        ),
    )
    said = []
    # Only behaviac's C++ copies a list.
    workspace = {"game.workspace.xml": '<workspace folder="." language="cpp"/>'}
    made = imported(tmp_path, root, {"index": 1, "items": 0, "copy": 0}, workspace)
    owner = SimpleNamespace(out=0, mood="Calm", Say=lambda _self, *values: said.extend(values) or True)
    assert made.start(owner).ticks() == ":S"
    assert said == ["a, (b)", -3, {"x": 1.5, "tags": ["Red", "Blue"]}, None]
    assert made.agent.bb["copy"] == [4, -7, 6]
    assert made.project.owner.fields["out"].type == "integer" and not made.notes


def test_references_pass_arguments_and_have_their_own_locals(tmp_path):
    own, given = "int Self.Bot::own", "int Self.Bot::_$local_task_param_$_0"
    add = n("Compute", Operator="Add", Opl=own, Opr1=own, Opr2=given)
    inner = n("Task", n("Sequence", add, n("Assignment", Opl="int Self.Bot::out", Opr=own)))
    root = n(
        "Sequence",
        n("ReferencedBehavior", ReferenceBehavior='const string "lib/inner"', Task=f"Self.Bot::job({own})"),
        n("ReferencedBehavior", ReferenceBehavior='const string "ai"'),
        n("ReferencedBehavior", ReferenceBehavior="string Self.Bot::chosen"),
        n("End", attach=[n("Event", ReferenceFilename="lib/inner", TriggerMode="Transfer")]),
    )
    others = {"lib/inner.xml": designed(inner, {"own": 10, "_$local_task_param_$_0": 0})}
    made = imported(tmp_path, root, {"own": 3}, others)
    assert made.start(SimpleNamespace(out=0, chosen="x")).ticks() == "aiReferencedBehaviorEnd:S"
    assert (made.owner.out, made.agent.bb["own"]) == (13, 3)
    assert "TriggerMode = Transfer" in made.notes


def test_a_prefabs_stub_is_filled_in(tmp_path):
    stubs = (n("Sequence", PrefabName=name, PrefabNodeId="7") for name in ("parts/walk", "parts/gone"))
    prefab = designed(n("Selector", n("Sequence", "A", "B", Id="7")))
    made = imported(tmp_path, n("Sequence", *stubs), others={"parts/walk.xml": prefab})
    made.follows("", "AB:S")
    assert "parts/gone" in made.notes and "parts/walk" not in made.notes


def test_a_machine_runs_a_state_then_tests_it_and_chains(tmp_path):
    def when(method, target, *effects):
        test = {"Operator": "Equal", "Opl": f"Self.Bot::{method}()", "Opr2": "const EBTStatus BT_SUCCESS"}
        return n("Transition", attach=effects, TargetFSMNodeId=target, **test)

    first = [
        step("Precondition", "Enter", "e"),
        when("B", "2", step("", "", "t")),
        step("Effector", "Success", "x"),
    ]
    machine = n(
        "FSM",
        n("State", Id="4", Method="Self.Bot::D()", IsEndState="true"),
        n("State", Id="1", Method="Self.Bot::A()", attach=first),
        n("State", Id="2", Method="Self.Bot::C()", attach=[n("AlwaysTransition", TargetFSMNodeId="3")]),
        n("WaitState", Id="3", Time="const float 1000", attach=[n("WaitTransition", TargetFSMNodeId="4")]),
        initialid="1",
    )
    made = imported(tmp_path, machine, form=exported).start(B="FS")
    made.owner.log = ""
    assert (made.ticks(3), made.owner.log) == ("AB:R ABC:R D:S", "etx")


def test_a_designed_state_runs_its_subtree(tmp_path):
    source = """<Behavior Version="5"><Node Class="Behaviac.Design.Nodes.Behavior" Id="-1">
      <Attachment Class="P.StartCondition" Id="0" TargetFSMNodeId="1"/>
      <FSMNodes>
        <Node Class="P.FSMReferencedBehavior" Id="1" ReferenceBehavior='const string "inner"'>
          <Attachment Class="P.AlwaysTransition" Id="3" TargetFSMNodeId="2" TransitionPhase="ETP_Success"/>
        </Node>
        <Node Class="P.State" Id="2" IsEndState="true" Method="Self.Bot::B()"/>
      </FSMNodes></Node></Behavior>"""
    made = Imported(tmp_path, {"ai.xml": source, "inner.xml": designed(leaf("A"))})
    assert not made.report.to_bind
    made.follows("A=RS", "A:R AB:S")


@pytest.mark.parametrize(
    ("type", "times", "name"),
    [
        ("DecoratorLoop", -1, "Loop for ever"),
        ("DecoratorLoopUntil", -1, "Loop until success"),
        ("DecoratorLoop", 3, ""),
    ],
)
def test_a_loop_with_no_limit_says_so(tmp_path, type, times, name):
    assert imported(tmp_path, n(type, "A", Count=count(times))).tree.root.name == name


def test_a_designed_machine_with_comments_and_meta(tmp_path):
    source = """<Behavior Version="5"><Node Class="Behaviac.Design.Nodes.Behavior" Id="-1">
      <Attachment Class="PluginBehaviac.Events.StartCondition" Id="0" TargetFSMNodeId="2"/>
      <FSMNodes>
        <Node Class="P.State" Id="1" Name="Done" IsEndState="true" ScreenLocationX="5" ScreenLocationY="6.5"/>
        <Node Class="P.State" Id="2" Name="Start" Method="Self.Bot::A()"><Comment Text="起点"/>
          <Attachment Class="P.AlwaysTransition" Id="3" TargetFSMNodeId="9"/>
          <Attachment Class="P.AlwaysTransition" Id="4" TargetFSMNodeId="1"
            Effectors="1:{Operator=Assign;Opl=int Self.Bot::hp;Opr1=&quot;&quot;;Opr2=const int 9;}"/>
        </Node>
      </FSMNodes></Node></Behavior>"""
    meta = """<meta><agents><agent classfullname="Bot"><Member Name="hp" Type="int" Desc="Health"/>
      <Method Name="Go" ReturnType="bool"><Param Name="param0" DisplayName="speed"/></Method>
      </agent></agents></meta>"""
    made = Imported(tmp_path, {"ai.xml": source, "behaviac_meta/game.meta.xml": meta})
    made.follows("", "A:S")
    done, start = made.tree.root.children
    assert (made.owner.hp, done.extra["x-position"], start.name, start.note) == (9, [5, 6.5], "Start", "起点")
    assert (made.project.owner.fields["hp"].doc, made.project.owner.methods["Go"].params) == (
        "Health",
        ("speed",),
    )
    assert 'the state "9"' in made.notes


def predicate(name, joiner="And"):
    test = {"Opl": f"Self.Bot::{name}()", "Operator": "Equal", "Opr": "const EBTStatus BT_SUCCESS"}
    return n("Predicate", BinaryOperator=joiner, **test)


@pytest.mark.parametrize("form", [designed, exported])
@pytest.mark.parametrize(
    ("root", "scripts", "expected"),
    [
        (n("WaitforSignal", "A", attach=[predicate("E")]), "E=FSF A=RS", "E:R EA:R A:S"),
        (n("WaitforSignal", attach=[predicate("D"), predicate("E", "Or")]), "D=F E=FS", "DE:R DE:S"),
        (n("Sequence", "A", "B", attach=[predicate("E")]), "E=SF", "AEB:S AE:F"),
        (n("Selector", "A", "B", attach=[predicate("E")]), "A=F E=SF", "AEB:S AE:F"),
        (n("DecoratorCountLimit", "A", Count=count(1), attach=[predicate("E")]), "E=FFS", "EA:S E:F EA:S"),
        (leaf("A", attach=[predicate("E")]), "A=R E=SSF", "EA:R EA:R E:F"),
        (
            leaf("A", attach=[predicate("D"), predicate("E")], PreconditionFailResult="BT_RUNNING"),
            "E=FS",
            "DE:R DEA:S",
        ),
    ],
)
def test_a_predicate_means_what_it_does_on_its_node(tmp_path, form, root, scripts, expected):
    made = imported(tmp_path, root, form=form)
    made.follows(scripts, expected)
    assert not made.notes


def test_a_predicate_elsewhere_has_a_note(tmp_path):
    made = imported(tmp_path, n("DecoratorNot", "A", attach=[predicate("E")]))
    made.follows("E=FS", "E:F EA:F")
    assert "predicates are now a precondition" in made.notes


def test_an_instance_may_be_named_with_its_namespace(tmp_path):
    sides = {"Opl": "uint game::World.game::World::level", "Opr": "game::World.game::World::best()"}
    made = imported(tmp_path, n("Condition", Operator="Less", **sides))
    assert made.tree.root.test == "shared.World.level < shared.World:best()"


def test_what_early_designers_write_on_every_node_needs_no_look(tmp_path):
    def wait(ignores):
        return n("Wait", Time="const float 500", IgnoreTimeScale=ignores, Version="1")

    root = n("Sequence", leaf("A", PreconditionFailResult="BT_FAILURE"), wait("false"), wait("true"))
    assert imported(tmp_path, root).notes == "These settings have no effect here: IgnoreTimeScale = true."
