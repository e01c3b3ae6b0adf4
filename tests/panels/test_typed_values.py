"""What is typed into a field means what was meant, or is refused with the cause."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shell.gestures import fill, press
from treewright.model import ArgSpec
from treewright.project import Project
from treewright_editor.canvas.editing import catalogue
from treewright_editor.preview.typed_lua import read_lua
from treewright_editor.widgets.typed_values import Mistyped, read_number, read_value, value_text

NUMBERS = {
    "30%": 0.3, "12,5 %": 0.125, "7%": 0.07, "0,125": 0.125, "1234,567": 1234.567, "1,000,000": 1000000,
    "1,000.5": 1000.5, "1.000,5": 1000.5, "1\u202f000": 1000, "1'000": 1000, "－１２．５": -12.5, "−3": -3,
    ".5": 0.5, "+2": 2, "1e3": 1000.0, "٣": 3,
}  # fmt: skip


@pytest.mark.parametrize(("typed", "number"), NUMBERS.items())
def test_numbers_as_people_write_them(typed, number):
    assert repr(read_number(typed)) == repr(read_value(typed)) == repr(number)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1,000", "1000 or 1.0"), ("2s", "“s” is not"), ("3万", "“万” is not"), ("10²", "“²” is not"),
        ("1.2.3", "not a number"), ("1 5", "not a number"), ("1/2", "not a number"), ("1e999", "too large"),
        ("1e99999999999999999999", "not a number"), ("007", "lose the 0"), ("ture", "mean true"),
        ('{"a": 1 "b": 2}', 'character 9 (…{"a": 1 ▸"b": 2}…): expected a comma'),
        ("[1, 2", "bracket is missing"),
        ("[1，2]", "full-width"), ('"open', "no closing"), ("{'a': 1}", "double quotes"),
        ("[NaN]", "not finite"),
        ('{"a": 1, "a": 2}', "given twice"), ('a": 1}', "character 1"),
    ],
)  # fmt: skip
def test_a_typo_never_becomes_text(typed, cause):
    with pytest.raises(Mistyped) as refusal:
        read_value(typed)
    assert cause in str(refusal.value)


SCALARS = st.none() | st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.text(max_size=6)
SCALARS |= st.floats(allow_nan=False, allow_infinity=False) | st.text('01,.%[]{}" s', max_size=6)


@given(st.recursive(SCALARS, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=4))
def test_every_stored_value_is_shown_as_text_that_reads_back(value):
    assert repr(read_value(value_text(value))) == repr(value)


@pytest.mark.parametrize(
    ("typed", "value"), [("0,5", 0.5), ("[1, 2]", [1, 2]), ("[1, 2", None), ("hi", "hi")]
)
def test_words_typed_on_the_canvas_are_read_in_the_same_way(typed, value):
    assert catalogue._value("value", typed, ArgSpec("any")) == value


def test_values_for_a_running_agent():
    project = Project(globals=("Team",))
    assert read_lua("0,5", project) == "0.5"
    for lua in ("1 + 4", "7 % 2", "0x10", "{x = self.x}", "math.huge", "Team.RED", "'a'", "nil"):
        assert read_lua(lua, project) == lua
    for typed in (
        "ture",
        "angry",
        "1,000",
        "30%",
        "bb.a, 2",
        "[1, 2]",
        "{mood = angry}",
        "5 m",
        "1, 2",
        "{d = 0,5}",
    ):
        with pytest.raises(Mistyped):
            read_lua(typed, project)


def test_a_missing_comma_leaves_the_table_and_keeps_the_text(desk):
    field = desk.panel("blackboard").entries.row("target").input
    fill(field.line, '{"a": 1}')
    fill(field.line, '{"a": 1 "b": 2}')
    press("Tab")
    desk.checked()
    assert desk.document.tree.blackboard["target"] == {"a": 1}
    assert field.line.text() == '{"a": 1 "b": 2}' and "expected a comma" in field.remark.text()
    fill(field.line, '{"a": 1, "b": 2}')
    assert desk.document.tree.blackboard["target"] == {"a": 1, "b": 2} and not field.remark.isVisible()


def test_no_part_of_a_refused_number_is_applied(desk):
    desk.inspect("cast")
    field = desk.argument("power").active
    for typed in ("2.5", "2 turns", "200%"):
        fill(field.line, typed)
        assert (desk.node("cast").args, field.line.text()) == ({}, typed) and field.remark.isVisible()
        press("Esc")
