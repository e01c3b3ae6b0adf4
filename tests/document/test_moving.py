"""What is cut or detached, and put back, is still the same."""

import pytest

from tests.document.building import document_of, shape
from treewright.files import dump_tree
from treewright_editor.document import edits


@pytest.mark.parametrize(("index", "after"), [(None, "m(a b c)"), (1, "m(b a c)"), (2, "m(b c a)")])
@pytest.mark.parametrize("way", ["cut", "detach", "cut and paste aside"])
def test_a_first_state_returns_first_unless_given_a_place(way, index, after):
    document = document_of("m(a b c)")
    if way == "cut":
        edits.paste(document, edits.cut(document, ["a"]) + " ", "m", index)
    else:
        edits.detach(document, ["a"]) if way == "detach" else edits.paste(
            document, edits.cut(document, ["a"])
        )
        edits.connect(document, "m", "a", index)
    assert shape(document) == after and "x-" not in dump_tree(document.tree)


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_of_two_first_states_that_left_in_turn_the_earlier_is_first(order):
    document = document_of("m(a b c)")
    for state in "ab":
        edits.detach(document, [state])
    for state in order:
        edits.connect(document, "m", state)
    assert document.node("m").children[0].id == "a"


def test_a_copy_or_a_state_of_another_machine_does_not_become_first():
    document = document_of("s(m(a b) m2(c))")
    edits.paste(document, edits.copy(document, ["a"]), "m")
    assert document.node("m").children[0].id == "a"
    edits.paste(document, edits.cut(document, ["a"]), "m2")
    assert shape(document) == "s(m(b a) m2(c a))"


def test_a_cut_keeps_the_ids_that_are_free():
    document, other = document_of("s(m(a b))"), document_of("s(a)")
    edits.add_transition(document, "m", "a", "b", event="e")
    before, text = dump_tree(document.tree), edits.cut(document, ["m"])
    edits.paste(document, text, "s")
    assert dump_tree(document.tree) == before
    assert edits.paste(document, text, "s") != ["m"] and len(document) == 7
    edits.paste(other, text + " ", "s")
    first, second = other.node("m").children
    [transition] = other.node("m").transitions
    assert first.id != "a" and second.id == "b" and (transition.source, transition.target) == (first.id, "b")
