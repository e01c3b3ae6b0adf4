"""The expected ticks were recorded from BehaviorTree.CPP 4.10's tickExactlyOnce, with SKIPPED as success."""

import re

import pytest

import treewright
from tests.importers.test_btcpp import imported, inner, x

SKIP = '_skipIf="k == 1"'
WHILE = '_while="k == 0"'
A_SKIP, B_SKIP, A_WHILE = f"A {SKIP}", f"B {SKIP}", f"A {WHILE}"
CALL = 'SubTree ID="Inner" _autoremap="true"'
INNER = inner(x('Repeat num_cycles="2"', A_SKIP))

# The tree, the leaves' results, the value of k at each tick, and the ticks.
RECORDED = {
    "memory yields between children": (
        x("SequenceWithMemory", "A", "B", "C"),
        "B=RS",
        "0000",
        "A:R B:R BC:S A:R",
    ),
    "memory outlasts a halt": (
        x("ReactiveSequence", 'ScriptCondition code="k == 0"', x("SequenceWithMemory", "A", "B")),
        "B=RS",
        "0010",
        "A:R B:R !B:F B:S",
    ),
    "memory does not yield for a skip": (x("SequenceWithMemory", A_SKIP, "B"), "", "100", "B:S A:R B:S"),
    "async does not yield for a skip": (x("AsyncFallback", A_SKIP, "B"), "A=F", "100", "B:S A:R B:S"),
    "parallel tries a skipped child again": (x("Parallel", A_SKIP, "B"), "B=R", "1100", "B:R B:R AB:R B:R"),
    "parallel of all counts a skip": (x("Parallel", A_SKIP, "B"), "", "10", "B:S AB:S"),
    "parallel of some does not": (
        x('Parallel success_count="1"', A_SKIP, "B"),
        "B=R",
        "110",
        "B:R B:R A!B:S",
    ),
    "parallel all tries a skipped child again": (
        x("ParallelAll", A_SKIP, "B"),
        "A=F B=RRS",
        "101",
        "B:R AB:R B:F",
    ),
    "while skips a fallback": (x("Sequence", x("Fallback", A_WHILE), "B"), "A=R", "01", "A:R !AB:S"),
    "while skips a sequence": (x("Fallback", x("Sequence", A_WHILE), "B"), "A=R", "01", "A:R !AB:S"),
    "all children skipped, one while running": (
        x("Fallback", x("Sequence", A_WHILE, B_SKIP), "C"),
        "A=RS",
        "010",
        "A:R !AC:S AB:S",
    ),
    "a count outlasts a skip": (x('Repeat num_cycles="3"', A_SKIP), "", "0100", "A:R :S A:R A:S"),
    "a sequence resets that count": (
        x("Sequence", x('Repeat num_cycles="2"', A_SKIP), "B"),
        "",
        "0100",
        "A:R B:S A:R AB:S",
    ),
    "a parallel keeps it while it runs": (
        x("Parallel", x('Repeat num_cycles="2"', A_SKIP), "B"),
        "B=R",
        "0100",
        "AB:R B:R AB:R B:R",
    ),
    "a delay outlasts a skip": (x('Delay delay_msec="200"', A_SKIP), "", "00100", ":R :R :S A:S :R"),
    "a timeout goes on through a skip": (x('Timeout msec="300"', A_SKIP), "A=R", "1100", ":S :S A:R !A:F"),
    "a skip is not the one run": (x("RunOnce", A_SKIP), "A=F", "100", ":S A:F :S"),
    "a skip leaves a subtree": (x("Fallback", CALL, "B"), "", "0100", "A:R B:S A:R A:S"),
    "a subtree keeps its count": (x("Inverter", CALL), "", "0100", "A:R :S A:F A:R"),
    "a skipped try is not caught": (x("Fallback", x("TryCatch", A_SKIP, "B"), "C"), "A=F", "10", "C:S ABC:S"),
    "an empty loop can skip": (
        x("Fallback", x('LoopInt queue="1" value="{n}" if_empty="SKIPPED"', "A"), "B"),
        "",
        "00",
        "A:R B:S",
    ),
    "a precondition can skip": (
        x("AsyncSequence", x('Precondition if="k == 0" else="SKIPPED"', "A"), "B"),
        "",
        "100",
        "B:S A:R B:S",
    ),
    "a skip runs no post-condition": (
        x("Sequence", x('Inverter _post="k = 2"', A_SKIP), 'B _skipIf="k == 2"'),
        "A=F",
        "10",
        "B:S A:S",
    ),
    "a delay of 0 takes a tick": (x('Delay delay_msec="0"', "A"), "", "00", ":R A:S"),
    "a sleep of 0 takes none": (x("Sequence", 'Sleep msec="0"', "A"), "", "0", "A:S"),
    "only -1 is endless": (x('RetryUntilSuccessful num_attempts="-2"', "A"), "", "0", ":F"),
}


def differing(made):
    return [(note.node_id, note.message) for note in made.report.notes if note.kind == "differs"]


@pytest.mark.parametrize("name", RECORDED)
def test_it_runs_as_the_original_did_even_if_restored_before_each_tick(tmp_path, name):
    body, scripts, values, expected = RECORDED[name]
    made = imported(tmp_path, body, rest=INNER if CALL in body else "")
    assert not differing(made)
    for is_restored in (False, True):
        made.start(**dict(re.findall(r"(\w+)=(\w+)", scripts)))
        ticks = []
        for value in values:
            if is_restored:
                saved = made.agent.save()
                made.agent = treewright.load(made.path).new(made.owner, actions=made.bound, restore=saved)
            made.agent.bb["k"] = int(value)
            ticks.append(made.ticks(dt=0.1))
        assert " ".join(ticks) == expected


HALTS = 'ScriptCondition code="k == 0"'
GUARDED = x('Precondition if="k"', "B")


@pytest.mark.parametrize(
    ("body", "harmless", "node", "words"),
    [
        (x("WhileDoElse", 'Sleep msec="1"', "A"), x("WhileDoElse", "B", "A"), "n2", "starts afresh"),
        (
            x("IfThenElse", 'A _failureIf="k"', "B"),
            x("IfThenElse", 'A _failureIf="k"', "B", "C"),
            "n2",
            "starts afresh",
        ),
        (x("IfThenElse", A_SKIP, "B", "C"), x("IfThenElse", "A", B_SKIP, "C"), "n1", "raises an error"),
        (
            x('Parallel success_count="3"', "A", "B"),
            x('Parallel success_count="2"', "A", "B"),
            "n1",
            "raises an error",
        ),
        (x("ReactiveSequence", "A", GUARDED), x("Sequence", "A", GUARDED), "n3", "leaves the test out"),
        (
            x('Inverter _successIf="j"', A_SKIP),
            x('Inverter _successIf="j"', "A"),
            "n1",
            "takes it for running",
        ),
        (x('TryCatch catch_on_halt="true"', "A", "B"), x("TryCatch", "A", "B"), "n1", "last child"),
        (x('Repeat num_cycles="{k}"', "A"), x('Repeat num_cycles="{k}"', HALTS), "n1", "count drops"),
        (
            x("WhileDoElse", "A", x('Timeout msec="1"', "B")),
            x("WhileDoElse", HALTS, x('Timeout msec="1"', "B")),
            "n3",
            "between ticks",
        ),
        (x("ReactiveSequence", "A", CALL), x("Sequence", "A", CALL), "n3", "can be halted here"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_copied_is_noted_on_that_node_only(tmp_path, body, harmless, node, words):
    [(noted, message)] = differing(imported(tmp_path / "a", body, rest=inner(GUARDED)))
    assert noted == node
    assert words in message
    assert not differing(imported(tmp_path / "b", harmless, rest=inner(GUARDED)))


@pytest.mark.parametrize(
    ("body", "types"),
    [
        (x("Sequence", x("Fallback", "A", x("Inverter", "B")), 'Sleep msec="1"'), set()),
        (x("Sequence", x("Fallback", A_WHILE, "B"), "C"), set()),
        (x("Sequence", A_SKIP, "B"), {"btcpp_gate"}),
        (x("Parallel", x("Sequence", A_SKIP, "B"), "C"), {"btcpp_parallel", "btcpp_gate"}),
        (x("Parallel", A_SKIP, "B"), {"btcpp_skipping_parallel", "btcpp_skip"}),
    ],
)
def test_only_the_types_that_a_tree_needs_are_added(tmp_path, body, types):
    assert set(imported(tmp_path, body).project.types) - set("ABC") == types
