"""The debugger in the window."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from tests.debugging.desk import Desk
from tests.debugging.runs import action, node, write_tree
from tests.shell.window import make_window
from treewright.scenarios import run_scenarios
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.debugger.agent_panel import AgentPanel
from treewright_editor.debugger.breakpoint_panel import BreakpointPanel
from treewright_editor.debugger.feature import Debugger
from treewright_editor.debugger.heat_panel import HeatPanel
from treewright_editor.debugger.timeline import Timeline
from treewright_editor.debugger.timeline_panel import TimelinePanel
from treewright_editor.debugger.why_line import WhyLine
from treewright_editor.document import edits

WALK = node(
    "walk", "action", update=["bb.steps = bb.steps + 1", "return RUNNING"], on_exit="bb.left = status"
)
MIND = node("top", "selector", action("fight", precondition="bb.anger > 2"), WALK, action("spare"))
REST = {"blackboard": {"anger": 0, "steps": 0}, "handlers": {"insult": "bb.anger = data"}}


def at_frame(timeline, frame):
    return QPoint(int(timeline.x_of(frame)), timeline.height() // 2)


def insulted(mind):
    """Walks for 60 frames and fights for 60."""
    desk = mind(MIND, **REST).start().step(60)
    desk.enter(desk.panel("agent", AgentPanel).event_line, "insult 1 + 4")
    return desk.step(60)


def test_only_a_branch_in_which_an_action_ran_is_marked_as_failed(mind):
    asking = node(
        "asking", "sequence", node("yes", "condition", test="true"), node("no", "condition", test="false")
    )
    gated = node("gated", "on_event", action("never"), args={"event": "insult"})
    trying = node("trying", "sequence", node("miss", "action", update="return FAILURE"))
    desk = mind(node("top", "selector", asking, gated, trying, WALK), **REST).start().step(3)
    assert desk.marks.statuses == {
        **dict.fromkeys(("asking", "no", "gated"), "turned_away"),
        **dict.fromkeys(("trying", "miss"), "failure"),
        **dict.fromkeys(("top", "walk"), "running"),
        "yes": "success",
    }


def test_dragging_the_timeline_moves_everything_together(mind):
    desk = insulted(mind)
    agent, timeline = desk.panel("agent", AgentPanel), desk.panel("timeline", Timeline)
    desk.document.select(["fight"])
    desk.until(lambda: "was true with `bb.anger = 5`" in desk.why)
    desk.drag(timeline, at_frame(timeline, 100), at_frame(timeline, 30))
    frame = desk.session.frame
    assert abs(frame - 30) <= 2
    assert desk.scene()["frame"] <= frame
    assert desk.marks.statuses == {"top": "running", "fight": "turned_away", "walk": "running"}
    desk.until(lambda: "was false with `bb.anger = 0`" in desk.why)
    desk.until(lambda: agent.blackboard.values() == {"anger": "0", "steps": str(frame)})
    desk.until(lambda: "“Walk” comes first" in desk.marks.hints.get("spare", ""))

    desk.key(Qt.Key.Key_F8)
    assert (desk.session.frame, desk.marks.statuses["walk"]) == (61, "interrupted")
    agent.tabs.setCurrentIndex(2)
    desk.until(lambda: agent.messages.topLevelItemCount())
    assert [agent.messages.topLevelItem(0).text(column) for column in (1, 2)] == ["← insult", "5"]

    desk.command("run.play")
    desk.until(lambda: desk.session.cursor is None and desk.session.frame > 120)


def test_users_text_stays_text_in_the_why_line(mind):
    desk = mind(action("odd", name="<img src=x>", precondition="bb.tag == '<b>'")).start().step()
    desk.document.select(["odd"])
    desk.until(lambda: "<img src=x>" in desk.why)
    markup = desk.panel("timeline", TimelinePanel).why.label.text()
    assert "&lt;img src=x&gt;" in markup
    assert "<b>" not in markup


def test_a_breakpoint_waits_for_its_moment_and_condition(mind):
    step = node("step", "action", update="bb.n = bb.n + 1")
    desk = mind(node("top", "sequence", step), blackboard={"n": 0})
    desk.document.select(["step"])
    desk.key(Qt.Key.Key_F9)
    assert desk.marks.breakpoints == {"step": True}
    view = desk.panel("breakpoints", BreakpointPanel).view
    moment, condition = (view.itemWidget(view.topLevelItem(0), column) for column in (1, 3))
    moment.activated.emit(moment.findText("Success"))
    desk.enter(condition, "bb.n ==")
    assert desk.shell.findChild(Debugger).breakpoints.all[0].condition == ""
    desk.enter(condition, "bb.n == 7")
    desk.document.select([])
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.marks.paused_at == "step" and not desk.session.playing)
    assert (desk.session.track.blackboard, desk.document.current.id) == ({"n": 7}, "step")
    assert "“Step” succeeded" in desk.notice
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.session.frame > 9)
    assert (desk.notice, desk.marks.paused_at) == ("", None)


def test_a_breakpoint_for_one_agent_and_breakpoints_are_remembered(arena, qtbot):
    agents = {each.name: each.id for each in arena.start().session.history.agents.values()}
    arena.runner.show_agent(agents["Fang"])
    document, breakpoints = arena.shell.document, arena.shell.findChild(Debugger).breakpoints
    document.select([document.tree.root.id])
    arena.command("debug.breakpoint")
    breakpoints.change(0, agent=agents["Howler"])
    arena.await_message("break", lambda: arena.command("run.play"))
    assert arena.session.info.name == "Howler"

    arena.shell.settings.sync()
    again = Desk(qtbot, make_window(qtbot, ["preview", "debugger"])).open(document.path)
    assert again.marks.breakpoints == {document.tree.root.id: True}


def test_the_blackboard_is_edited_and_a_result_is_forced(mind):
    desk = mind(MIND, **REST).start().step()
    desk.enter(desk.panel("agent", AgentPanel).assignment, "bb.anger = 3")
    assert desk.step().marks.statuses["fight"] == "running"

    menu = QMenu(desk.shell)
    desk.shell.findChild(Debugger).extend_menu(menu, desk.document, "fight")
    forces = next(each for each in menu.findChildren(QMenu) if each.title() == "Force the result")
    next(each for each in forces.actions() if each.text() == "Always fail").trigger()
    assert desk.step(3).marks.statuses["walk"] == "running"
    desk.command("debug.stop_forcing")
    assert desk.step().marks.statuses["fight"] == "running"

    agent = desk.panel("agent", AgentPanel)
    agent.tabs.setCurrentIndex(3)
    desk.until(lambda: agent.reads.values() == {"bb.anger": "3"})
    desk.enter(agent.assignment, "anger = bb.no.such")
    desk.until(lambda: "attempt to index" in desk.notice)
    assert agent.assignment.text() == "anger = bb.no.such"


def test_an_edit_reaches_the_running_agent_and_a_bad_one_does_not(mind):
    desk = mind(MIND, **REST).start().step(10)

    def edit(answer, script):
        desk.await_message(answer, lambda: edits.set_field(desk.document, "walk", "update", script))
        return desk.step().session.track.blackboard

    assert edit("reloaded", "bb.steps = bb.steps + 100 return RUNNING") == {"anger": 0, "steps": 110}
    assert edit("rejected", "bb.steps = = 0") == {"anger": 0, "steps": 210}
    assert "The old tree runs on" in desk.notice
    desk.await_message("reloaded", lambda: edits.delete(desk.document, ["walk"]))
    assert desk.step().session.track.blackboard == {"anger": 0, "steps": 210, "left": "aborted"}
    assert (desk.notice, desk.marks.statuses["spare"]) == ("", "running")


def test_replay_repeats_the_inputs_under_the_edited_tree(mind):
    desk = insulted(mind)
    edits.set_field(desk.document, "fight", "precondition", "bb.anger > 9")
    desk.session.seek(90)
    desk.await_message("state", lambda: desk.command("debug.replay"))
    desk.until(lambda: desk.session.history.world["replay"] and desk.session.frame == 90)
    assert desk.session.track.blackboard == {"anger": 5, "steps": 90}


def test_the_heat_map_and_what_never_ran(mind):
    desk = insulted(mind)
    desk.command("debug.heat")
    assert desk.marks.labels == {"top": "1×", "fight": "1×", "walk": "1×", "spare": "never ran"}
    panel = desk.panel("heat", HeatPanel)
    desk.choose(panel.measure, "active_seconds")
    assert (desk.marks.labels["walk"], desk.marks.heat["walk"]) == ("2.0 s", 1)
    desk.until(lambda: panel.summary.text() == "Never ran: Spare")
    desk.command("debug.heat")
    assert desk.marks.heat == desk.marks.labels == {}


def test_flipping_is_warned_of(mind):
    root = node("top", "selector", action("yes", precondition="now % 0.2 < 0.1"), action("no"))
    desk = mind(root).start().step(40)
    warning = desk.panel("timeline", TimelinePanel).flip_warning
    desk.until(warning.isVisible)
    assert "flips between “Yes” and “No”" in warning.label.text()


def test_a_subtree_lights_up_inside_and_says_so_outside(mind, tmp_path):
    write_tree(tmp_path / "inner.bt.json", node("both", "sequence", action("dig"), action("fill")))
    desk = mind(node("work", "subtree", tree="inner.bt.json")).start().step()
    assert desk.marks.labels == {"work": "Dig"}
    desk.shell.open_subtree(desk.document, "work")
    assert desk.marks.statuses == {"both": "running", "dig": "running"}


def test_a_recording_opens_where_its_tree_is_not(mind, tmp_path, qtbot):
    desk, file = insulted(mind), tmp_path / "elsewhere" / "run.btrec"
    file.parent.mkdir()
    desk.shell.dialogs.answers.append(file)
    desk.command("debug.save_recording")
    desk.command("run.stop")
    (tmp_path / "mind.bt.json").unlink()

    other = Desk(qtbot, make_window(qtbot, ["canvas", "preview", "debugger"]))
    other.shell.take_files([file])
    shown = other.shell.findChild(Debugger).focus.page.document
    assert other.shell.findChild(Debugger).guest.view.isVisible()
    assert marks_of(shown).statuses["fight"] == "running"
    other.session.seek(10)
    shown.select(["fight"])
    other.until(lambda: "was false with `bb.anger = 0`" in other.why)

    file.write_bytes(file.read_bytes()[:200])
    other.shell.take_files([file])
    assert "cut short" in other.shell.dialogs.shown[-1][1]
    assert other.session.history.last_frame == 120


def test_a_stretch_becomes_a_scenario_that_catches_a_change(mind, tmp_path):
    desk, file = insulted(mind), tmp_path / "anger.scenario.json"
    panel = desk.panel("timeline", TimelinePanel)
    ends = (at_frame(panel.timeline, frame) for frame in (40, 90))
    desk.drag(panel.timeline, *ends, Qt.KeyboardModifier.ShiftModifier)
    desk.until(panel.make_scenario.isVisible)
    desk.shell.dialogs.answers.append(tmp_path / "anger")
    notes = []
    desk.shell.notify = lambda text, error=False: notes.append(text)
    panel.make_scenario.click()
    desk.until(lambda: "Saved anger.scenario.json, and it passes." in notes)

    write_tree(desk.document.path, node("top", "selector", WALK, action("fight")), **REST)
    [result] = run_scenarios([file])
    assert "Fight" in result.failures[0]


def test_nodes_without_names_go_by_the_titles_of_their_cards(arena):
    root = arena.document.tree.root
    for each in list(arena.document.tree.walk()):
        edits.set_field(arena.document, each.id, "name", "")
    arena.start().step()
    cards = arena.shell.view.sheet.cards
    assert {each.id: each.label for each in arena.session.chart.nodes} == {
        node_id: card.face.title for node_id, card in cards.items()
    }
    assert arena.session.chart.by_key[root.id].label == "Selector"


def test_a_long_explanation_is_shown_whole(mind):
    keys = {f"a_rather_long_key_{number}": "some words of value" for number in range(4)}
    long = " and ".join(f"bb.{key}" for key in keys)
    desk = mind(node("top", "selector", action("long", precondition=long), action("short")), blackboard=keys)
    desk.start().step().document.select(["long"])
    desk.until(lambda: "key_3 = " in desk.why)
    line = desk.panel("timeline", WhyLine)
    line.setFixedWidth(600)
    label = line.label
    desk.until(lambda: line.width() == 600 and label.height() >= label.heightForWidth(label.width()))
    assert label.height() > 2.5 * label.fontMetrics().lineSpacing()
