"""Each trace here was recorded from behaviac 3.6.39's C#."""

import pytest

import treewright
from tests.importers.test_behaviac import ENDS, count, exported, guarded, imported, leaf, n
from treewright.importers.wording import Look

SUCCEEDS = "const behaviac::EBTStatus BT_SUCCESS"


def check(name):
    return n("Condition", Operator="Equal", Opl=f"Self.Bot::{name}()", Opr=SUCCEEDS)


def only_if(phase, name):
    return n("Precondition", Operator="Equal", Opl=f"Self.Bot::{name}()", Opr2=SUCCEEDS, Phase=phase)


def does(phase, name):
    type = "Effector" if phase in ("Success", "Failure") else "Precondition"
    return n(type, Operator="Invalid", Opl=f"Self.Bot::{name}()", Phase=phase)


def wait(seconds, **rest):
    return n("Wait", Time=f"const float {seconds * 1000}", **rest)


def parallel(*children, finish="LOOP", exit="ABORT_RUNNINGSIBLINGS"):
    return n("Parallel", *children, ChildFinishPolicy=f"CHILDFINISH_{finish}", ExitPolicy=f"EXIT_{exit}")


def branch(action, guard="E", **rest):
    return n("SelectorLoop", guarded(guard, action), **rest)


def state(id, name, *attach, **rest):
    return n("State", Id=id, Method=f"Self.Bot::{name}()", attach=attach, **rest)


def go(id):
    return n("AlwaysTransition", TargetFSMNodeId=id)


def machine(*states):
    return n("FSM", *states, initialid="1")


def call():
    return n("ReferencedBehavior", ReferenceBehavior='const string "sub"', Id="7")


STEPS = n("Sequence", "A", "B")
CLEANS_UP = leaf("B", attach=[does("Failure", "C")])

TRACES = {
    "an Update precondition guards the entry": (
        leaf("A", attach=[only_if("Update", "E")]), "E=FS", "E:F EA:S"),
    "a Both precondition runs twice on entry": (leaf("A", attach=[does("Both", "E")]), "A=RS", "EEA:R EA:S"),
    "a composite is tested again between children": (
        n("Sequence", "A", "B", attach=[does("Update", "E")]), "A=RS", "EA:R EAEB:S"),
    "a composite's failed guard fails the leaf": (
        n("Selector", CLEANS_UP, "A", attach=[only_if("Update", "E")]), "B=R E=SFS", "EB:R ECEA:S"),
    "a Parallel keeps finished children": (parallel("A", "B", finish="ONCE"), "B=RS", "AB:R B:S :S"),
    "a Parallel abandons": (
        parallel("D", n("Sequence", "A", CLEANS_UP), exit="NONE"), "D=F B=R", "DAB:F DB:F"),
    "a Parallel aborts": (parallel("D", n("Sequence", "A", CLEANS_UP)), "D=F B=R", "DABC:F DABC:F"),
    "an abort reaches what was abandoned": (
        parallel("D", parallel(n("DecoratorAlwaysSuccess", CLEANS_UP), "A")), "D=SF A=R B=R", "DBA:R DBAC:F"),
    "a decorator abandons": (n("DecoratorAlwaysSuccess", STEPS), "B=RS", "AB:S B:S AB:S"),
    "a guarded decorator abandons": (
        n("DecoratorNot", CLEANS_UP, attach=[only_if("Update", "E")], **ENDS), "B=R E=SFS", "EB:R E:F EB:R"),
    "time passes for an abandoned wait": (branch(wait(2)), "E=SFS", "E:R E:F E:S"),
    "frames pass for an abandoned wait": (branch(n("WaitFrames", Frames=count(3))), "E=SFS", "E:R E:F E:S"),
    "a failed guard ends an abandoned wait": (
        branch(wait(2, attach=[only_if("Update", "D")])), "D=SFS", "ED:R ED:F ED:R ED:R ED:S"),
    "a SelectorLoop with no choice abandons": (branch(STEPS), "E=SFS B=R", "EAB:R E:F EB:R"),
    "a SelectorLoop aborts for another choice": (
        n("SelectorLoop", guarded("D", n("Noop")), guarded("E", STEPS)), "D=FSF B=R", "DEAB:R D:S DEAB:R"),
    "ResetChildren restarts a wait": (branch(wait(1), ResetChildren="true"), "", "E:R E:R E:R"),
    "a SelectorLoop's branch is interrupted at any tick": (
        branch(n("Sequence", "A", custom=check("C"))), "A=R C=FFS", "ECA:R ECA:R EC:F"),
    "a used-up CountLimit runs no effectors": (
        n("DecoratorCountLimit", "A", Count=count(1), attach=[does("Failure", "C")], **ENDS),
        "A=F", "AC:F :F"),
    "a Loop of 0 runs no effectors": (
        n("DecoratorLoop", "A", Count=count(0), attach=[does("Failure", "C")]), "", ":F"),
    "a negative wait fails": (wait(-1), "", ":F"),
    "Repeat ticks a running child within the frame": (
        n("DecoratorRepeat", "A", Count=count(2)), "A=R", "AA:S"),
    "an end state ends even if it is refused": (
        machine(state("1", "A", go("2")), state("2", "B", only_if("Enter", "E"), IsEndState="true")),
        "E=FS", "AE:S AEB:S"),
    "a refused state moves on as it did last time": (
        machine(state("1", "A", only_if("Enter", "E"), go("2")), state("2", "B", IsEndState="true")),
        "E=FSF", "E:R EAB:S EB:S"),
}  # fmt: skip


@pytest.mark.parametrize("name", TRACES)
def test_it_runs_as_in_behaviac(tmp_path, name):
    root, scripts, expected = TRACES[name]
    made = imported(tmp_path, root, form=exported)
    made.follows(scripts, expected)
    assert not made.notes


def test_an_abandoned_branch_resumes_in_a_restored_agent(tmp_path):
    made = imported(tmp_path, branch(STEPS)).start(E="SFS", B="R")
    assert made.ticks(2) == "EAB:R E:F"
    made.agent = treewright.load(made.path).new(made.owner, restore=made.agent.save())
    assert made.ticks() == "EB:R"


def test_the_games_random_generator_makes_the_choice(tmp_path):
    weighted = (n("DecoratorWeight", name, Weight=count(1)) for name in "AB")
    made = imported(tmp_path, n("SelectorProbability", *weighted, RandomGenerator="Self.Bot::roll()")).start()
    rolls = iter([0.75, 0.25, 0.5])
    made.owner.roll = lambda *_: next(rolls)
    assert made.ticks(3) == "B:S A:S A:S"


def test_plain_nodes_stay_plain(tmp_path):
    steps = n("Sequence", leaf("A", attach=[only_if("Enter", "E")]), wait(1), n("SequenceStochastic", "B"))
    made = imported(tmp_path, n("Selector", n("DecoratorAlwaysFailure", steps, **ENDS), CLEANS_UP))
    assert not made.project.types and not made.tree.blackboard


@pytest.mark.parametrize(
    ("root", "look"),
    [
        (branch(n("IfElse", check("A"), "B", "C", Id="7")), Look.STUCK_BRANCH),
        (branch(n("Sequence", "A", attach=[does("Update", "C")], Id="7")), Look.RETESTED),
        (n("DecoratorNot", n("SequenceStochastic", "A", "B", Id="7"), **ENDS), Look.SKIPS_REST),
        (n("And", "A", "B", Id="7"), Look.RUNNING_OPERAND),
        (n("Sequence", "A", custom=n("True"), Id="7"), Look.NOT_EVALUATED),
        (
            n("SelectorLoop", n("WithPrecondition", "A", "B", attach=[does("Enter", "C")], Id="7")),
            Look.IGNORED_ATTACHMENTS,
        ),
        (branch(call()), Look.STARTS_AFRESH),
        (parallel("A", call()), Look.SUBTREE_ABORTED),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_what_is_not_copied_has_a_note_on_that_node_only(tmp_path, root, look):
    made = imported(tmp_path, root, others={"sub.xml": exported(CLEANS_UP)}, form=exported)
    assert made.notes == look
    assert [node.id for node in made.tree.walk() if node.note] == ["n7"]
