import pytest

from tests.canvas.trees import machine, shape
from treewright.model import Node, Transition
from treewright.project import Project
from treewright_editor.canvas.editing.hits import Part
from treewright_editor.canvas.input import triggers
from treewright_editor.canvas.layout.faces import state_names
from treewright_editor.canvas.paint import landmarks
from treewright_editor.document import edits


@pytest.fixture
def hands(show):
    return show(machine())


def diagram(hands):
    return hands.view.sheet.diagram_of(hands.view.sheet.cards["mind"])


def any_state(hands):
    return hands.view.to_view(hands.view.sheet.axes.rect(diagram(hands).any_state).center())


def transitions(hands):
    return [(t.source, t.target, triggers.as_line(t)) for t in hands.document.node("mind").transitions]


@pytest.mark.parametrize("turned", [False, True])
def test_a_transition_is_dragged_and_its_trigger_shows_on_the_arrow(hands, turned):
    if turned:
        hands.keys("Ctrl+Shift+L")
    hands.drag(hands.handle("hunt", Part.EXIT), "rest")
    hands.type("hit if self.hp < 9\n")
    assert hands.document.node("mind").transitions[1] == Transition("hunt", "rest", "hit", when="self.hp < 9")
    assert [line for _, line, _ in diagram(hands).arrows[1].label.lines] == ["hit", "hp < 9"]


def test_states_are_wired_and_their_triggers_named_from_far_out(hands, monkeypatch):
    hands.view.set_zoom(0.22)
    hands.drag(hands.handle("hunt", Part.EXIT), "rest")
    hands.type("hit\n")
    assert transitions(hands) == [("idle", "hunt", "seen"), ("hunt", "rest", "hit")]
    hands.click(hands.on_sheet(*diagram(hands).arrows[0].centre))
    assert hands.document.selected_transition == ("mind", 0)
    painted, tag = [], landmarks._tag
    monkeypatch.setattr(landmarks, "_tag", lambda words, *rest: painted.append(words) or tag(words, *rest))
    hands.view.grab()
    assert {"seen", "hit"} <= set(painted)


def test_from_far_out_a_click_anywhere_on_a_label_picks_its_own_transition(hands):
    # Labels move with the cards while those glide.
    hands.view.animates = False
    edits.set_transition(hands.document, "mind", 0, event="", when="self.is_in_reach")
    edits.add_transition(hands.document, "mind", "hunt", "idle", when="not self.is_in_reach")
    hands.view.set_zoom(0.22)
    hands.view.grab()
    triggers = list(hands.view.renderer.triggers)
    assert len(triggers) == 2
    for trigger in triggers:
        rect = hands.view.viewportTransform().mapRect(trigger.rect)
        for side in (-1, 1):
            hands.keys("Esc")
            hands.click(hands.at(rect.center(), side * (rect.width() / 2 - 3)))
            assert hands.document.selected_transition == ("mind", trigger.transition)


def test_states_with_the_same_title_are_told_apart_by_their_numbers():
    states = [Node("a", "selector"), Node("b", "selector"), Node("c", "sequence"), Node("d", "wait", "Rest")]
    names = state_names(Node("m", "state_machine", children=states), Project())
    assert names == {"a": "Selector (1)", "b": "Selector (2)", "c": "Sequence", "d": "Rest"}


def test_a_transition_from_any_state_keeps_its_default_on_escape(hands):
    hands.drag(any_state(hands), "idle")
    hands.keys("Esc")
    assert transitions(hands)[1] == ("*", "idle", "success")


def test_a_transition_dropped_on_empty_space_makes_a_state(hands):
    hands.drag(hands.handle("rest", Part.EXIT), hands.at("rest", 200, 90))
    hands.type("action Die\nfailure\n")
    assert shape(hands.document) == "mind(idle hunt(run) rest Die)"
    assert transitions(hands)[1] == ("rest", hands.document.tree.root.children[-1].id, "failure")


def test_a_transition_to_what_is_no_state_is_refused(hands):
    hands.drag(hands.handle("idle", Part.EXIT), "run")
    assert "two states" in hands.message and len(transitions(hands)) == 1


def test_an_arrow_is_selected_redirected_retyped_and_deleted(hands):
    hands.click(hands.on_sheet(*diagram(hands).arrows[0].centre))
    assert hands.document.selected_transition == ("mind", 0)
    hands.drag(hands.on_sheet(*diagram(hands).arrows[0].points[-1]), "rest")
    hands.drag(hands.on_sheet(*diagram(hands).arrows[0].points[0]), any_state(hands))
    hands.double_click(hands.on_sheet(*diagram(hands).arrows[0].centre))
    hands.type("tired\n")
    assert transitions(hands) == [("*", "rest", "tired")]
    hands.keys("Del")
    assert transitions(hands) == [] and len(hands.document) == 5


def test_the_dot_is_dragged_to_the_first_state(hands):
    hands.drag(hands.on_sheet(*diagram(hands).initial[0]), "rest")
    assert shape(hands.document) == "mind(rest idle hunt(run))"
    assert transitions(hands) == [("idle", "hunt", "seen")]


def test_arrows_follow_a_state_that_is_moved(hands):
    hands.drag("hunt", hands.at("hunt", 0, 200))
    assert hands.view.sheet.cards["hunt"].box.grown(2).holds(*diagram(hands).arrows[0].points[-1])


def test_transitions_by_keyboard(hands):
    hands.keys("Home", "Down", "Ctrl+J")
    hands.type("re\nbb.tired\n")
    hands.keys("Down", "Ctrl+J")
    hands.type("any\nsleep\n")
    hands.keys("Ctrl+Left", "Ctrl+Left")
    assert transitions(hands) == [
        ("*", "rest", "sleep"),
        ("idle", "hunt", "seen"),
        ("idle", "rest", "if bb.tired"),
    ]
    hands.keys("Right", "Esc")
    assert hands.document.selection == ("idle",)
    hands.keys("Ctrl+Shift+J")
    assert hands.document.selected_transition == ("mind", 1)


@pytest.mark.parametrize(
    ("line", "fields"),
    [
        ("hit", ("hit", "", "")),
        ("skill done failure", ("skill done", "failure", "")),
        ("success if a  ==  'if b'", ("", "success", "a  ==  'if b'")),
        ("if ready", ("", "", "ready")),
        ("self.hp < 3", ("", "", "self.hp < 3")),
        ("boss.roared", ("boss.roared", "", "")),
        ("iffy", ("iffy", "", "")),
    ],
)
def test_triggers_are_read_from_a_line(line, fields):
    assert tuple(triggers.parse(line).values()) == fields


@pytest.mark.parametrize("fields", [{"event": "success"}, {"event": "a if b"}, {"when": "local a\nreturn a"}])
def test_a_trigger_that_a_line_would_change_is_left_to_the_inspector(fields):
    assert triggers.as_line(Transition("a", "b", **fields)) is None
