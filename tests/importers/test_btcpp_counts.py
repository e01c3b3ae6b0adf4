"""A loop differs from BehaviorTree.CPP's only if its count can change while it runs."""

import pytest

from tests.importers.test_btcpp import imported, inner, x
from tests.importers.test_btcpp_values import put, script

LOOP = x('Repeat num_cycles="{n}"', "A")
SET, LOWER = script("n := 3"), script("n -= 1")
MODEL = x("TreeNodesModel", x('Action ID="Count"', 'output_port name="to" type="int"'))


def call(value):
    return f'SubTree ID="Inner" n="{value}"'


def made_of(tmp_path, *nodes):
    return imported(tmp_path, x("Sequence", *nodes), rest=inner(LOOP) + MODEL)


@pytest.mark.parametrize(
    "nodes",
    [
        [call("3"), call("5")],
        [SET, call("{n}"), LOWER],
        [put("m", "2"), script("n := m + 1"), call("{n}")],
        ['Count to="{n}"', call("{n}")],
        [x("ReactiveSequence", SET, call("{n}"))],
        [x("Parallel", x("Sequence", SET, call("{n}"), LOWER), "B")],
    ],
)
def test_a_count_that_stays_gets_no_note(tmp_path, nodes):
    assert "count drops" not in made_of(tmp_path, *nodes).notes


@pytest.mark.parametrize(
    "nodes",
    [
        [call("{n}")],
        [call("3"), call("{games}")],
        [SET, call("{n}"), call("{games}")],
        [script("n = 3"), call("{n}")],
        [SET, x("ReactiveSequence", LOWER, call("{n}"))],
        [SET, x("Parallel", call("{n}"), put("n", "1"))],
        [x("ReactiveSequence", 'Count to="{n}"', call("{n}"))],
        [SET, call("3"), x('Repeat num_cycles="{n}"', x("Sequence", LOWER, "A"))],
    ],
)
def test_a_count_that_can_drop_gets_one(tmp_path, nodes):
    assert made_of(tmp_path, *nodes).notes.count("count drops") == 1


def test_a_retry_whose_child_changes_the_count(tmp_path):
    retry = x('RetryUntilSuccessful num_attempts="{n}"', x("Sequence", LOWER, "AlwaysFailure"))
    made = made_of(tmp_path, SET, call("3"), retry)
    assert [(note.node_id, "once a tick" in note.message) for note in made.report.differences] == [
        ("n4", True)
    ]
