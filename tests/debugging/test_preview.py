"""The preview pane, worked as a user works it."""

import json

import psutil
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from tests.debugging.desk import LEFT
from tests.debugging.runs import action, node, write_tree
from treewright.debugging.history import History
from treewright.debugging.recording import save_recording
from treewright.files.starter import create_project
from treewright_editor.document import edits
from treewright_editor.preview.painting import body_of
from treewright_editor.preview.session import Mode


def agent_named(desk, name):
    return next(each.id for each in desk.session.history.agents.values() if each.name == name)


def place_of(desk, agent):
    return body_of(desk.scene()["shapes"], agent)[0]


def test_play_lights_the_guard_as_it_patrols_chases_and_attacks(arena):
    lit = []
    arena.marks.changed.connect(lambda: lit.append(dict(arena.marks.statuses)))
    arena.choose(arena.preview.speed, 4.0)
    arena.qtbot.mouseClick(arena.preview.start, LEFT)
    arena.until(lambda: arena.marks.statuses.get("attack") == "running")
    assert arena.marks.statuses["flee"] == "turned_away"
    assert any(each.get("guard") == "running" and each.get("attack") == "turned_away" for each in lit)
    assert "chase" in [span.leaves[0].id for span in arena.session.track.spans]

    arena.heard.clear()
    arena.key(Qt.Key.Key_F5)
    arena.until(lambda: any(each["type"] == "state" and not each["playing"] for each in arena.heard))
    paused_at = arena.session.frame
    arena.await_message("state", lambda: arena.key(Qt.Key.Key_F10))
    assert arena.session.frame == paused_at + 1

    seen = arena.shapes()
    arena.await_message("state", lambda: arena.command("run.reset"))
    assert arena.session.frame == 0
    assert arena.step(paused_at + 1).shapes() == seen

    child = arena.session.client.pid
    arena.command("run.stop")
    assert arena.marks.statuses == {}
    arena.until(lambda: not psutil.pid_exists(child))


def test_a_click_shows_an_agents_tree_and_keys_steer_the_player(arena):
    arena.start().step(6)
    picture, boss, player = arena.preview.picture, agent_named(arena, "Boss"), agent_named(arena, "Player")
    arena.qtbot.mouseClick(picture, LEFT, pos=arena.on_screen(*place_of(arena, boss).toTuple()))
    assert (arena.session.agent, arena.shell.document.path.name) == (boss, "boss.bt.json")
    assert arena.marks.statuses[arena.shell.document.tree.root.id] == "running"

    arena.preview.world_bar.settings["autopilot"].click()
    for key, sign in ((Qt.Key.Key_Left, -1), (Qt.Key.Key_Right, 1)):
        before = place_of(arena, player).x()
        arena.qtbot.keyPress(picture, key)
        arena.step(20)
        arena.qtbot.keyRelease(picture, key)
        assert (place_of(arena, player).x() - before) * sign > 0.5


def test_overlays_and_tools_and_keeping_what_was_drawn(arena):
    bar = arena.start().preview.world_bar
    arena.until(lambda: arena.runner.controls)
    plain = len(arena.step().scene()["shapes"])
    bar.fill_overlays()
    next(each for each in bar.overlays.actions() if each.text() == "Navigation graph").trigger()
    arena.until(lambda: len(arena.scene()["shapes"]) > plain)

    arena.choose(bar.tools, "drop")
    arena.choose(bar.settings["kind"], "wolf")
    arena.qtbot.mouseClick(arena.preview.picture, LEFT, pos=arena.on_screen(7.5, 6.5))
    arena.until(arena.preview.keep.isVisible)
    client = arena.session.client
    arena.preview.keep.button.click()
    assert arena.shell.workspace.project.settings["spawns"][-1]["at"] == [7.5, 6.5]
    arena.await_message("reloaded", lambda: None)
    assert arena.session.client is client
    assert agent_named(arena, "Wolf 1")


def test_soccer_offers_teams_and_a_player_can_be_dragged(desk, tmp_path):
    desk.open(create_project(tmp_path / "soccer", "soccer")).start()
    desk.until(lambda: desk.preview.world_bar.settings)
    desk.choose(desk.preview.world_bar.settings["blue"], "states")
    desk.until(lambda: "Blue (states)" in desk.scene()["headline"])
    player = next(shape[1][0] for shape in desk.scene()["shapes"] if shape[0] == "bodies" and shape[1][0])
    start = desk.on_screen(*place_of(desk, player).toTuple())
    desk.drag(desk.preview.picture, start, desk.on_screen(300, 60))
    desk.until(lambda: (place_of(desk, player).toPoint() - QPoint(300, 60)).manhattanLength() < 8)


def test_a_new_tree_is_offered_a_role(arena):
    arena.open(write_tree(arena.shell.workspace.folder / "mine.bt.json", action("stand")))
    assert arena.preview.offer.isVisible()
    arena.preview.offer.button.click()
    next(each for each in arena.preview.roles.actions() if each.data() == "guard").trigger()
    arena.preview.roles.close()
    arena.start().step(6)
    assert arena.marks.statuses == {"stand": "running"}
    assert not arena.preview.offer.isVisible()


def test_a_script_that_raises_pauses_at_its_node(mind):
    bad = node("bad", "action", update=["local nothing", "return nothing.hp"])
    desk = mind(node("steps", "sequence", node("rest", "wait", args={"seconds": 0.1}), bad))
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.marks.paused_at == "bad" and not desk.session.playing)
    assert desk.document.current.id == "bad"
    assert "nothing" in desk.notice
    assert (desk.session.notice.place.field, desk.session.notice.place.line) == ("update", 2)

    desk.await_message("reloaded", lambda: edits.set_field(desk.document, "bad", "update", "return RUNNING"))
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.marks.statuses.get("bad") == "running")
    assert (desk.notice, desk.marks.paused_at) == ("", None)


def test_an_error_in_the_very_first_tick_is_traced(mind):
    desk = mind(node("bad", "action", update="error('at once')"))
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.marks.paused_at == "bad" and "“Bad” raised an error" in desk.why)
    assert desk.session.tick.step == 1


def test_a_half_typed_script_neither_takes_the_selection_nor_leaves_the_run_paused(mind, monkeypatch):
    monkeypatch.setattr("treewright_editor.preview.runner._TYPING_SECONDS", 600)
    desk = mind(
        node("top", "sequence", node("use", "action", update="return bb.go.on")), blackboard={"go": {}}
    )
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.session.frame > 2)
    field = QLineEdit(desk.shell)
    field.show()
    field.setFocus()
    desk.document.select(["top"])
    edits.set_field(desk.document, "top", "on_enter", "bb.go = nothing")
    desk.until(lambda: desk.marks.paused_at == "use" and not desk.session.playing)
    assert desk.document.current.id == "top"
    edits.set_field(desk.document, "top", "on_enter", "bb.go = {on = RUNNING}")
    desk.until(lambda: desk.marks.statuses.get("use") == "running" and not desk.notice)


def test_a_still_layer_is_painted_moves_with_the_view_and_is_recorded(desk, tmp_path):
    history = History()
    for message in (
        {"type": "world", "size": [10, 10], "step_seconds": 0.1},
        {"type": "layer", "id": 1, "shapes": [["rect", 0, 0, 5, 10, "#ff0000", ""], ["rect", "bad"]]},
        {"type": "scene", "frame": 1, "shapes": [["layer", 1], ["layer", 7]]},
        {"type": "layer", "id": 2, "shapes": [["rect", 0, 0, 5, 10, "#00ff00", ""]]},
        {"type": "scene", "frame": 2, "shapes": [["layer", 2], ["rect", 0, 0, 2, 10, "#0000ff", ""]]},
    ):
        history.take(message)
    save_recording(history, tmp_path / "map.btrec")
    desk.shell.take_files([tmp_path / "map.btrec"])
    picture = desk.preview.picture

    def colours():
        image = picture.grab().toImage()
        return [image.pixelColor(desk.on_screen(x, 5)).name() for x in (1, 4, 6)]

    assert colours() == ["#0000ff", "#00ff00", "#20242c"]
    desk.qtbot.mousePress(picture, Qt.MouseButton.RightButton, pos=desk.on_screen(3, 5))
    desk.qtbot.mouseMove(picture, desk.on_screen(6, 5))
    desk.qtbot.mouseRelease(picture, Qt.MouseButton.RightButton)
    assert desk.on_screen(5, 5).x() > picture.width() * 0.6
    assert colours() == ["#0000ff", "#00ff00", "#20242c"]
    desk.session.seek(1)
    assert colours() == ["#ff0000", "#ff0000", "#20242c"]


def test_an_endless_loop_ends_the_preview_and_loses_nothing(mind):
    desk = mind(node("top", "sequence", action("spin")))
    edits.set_field(desk.document, "spin", "update", "while true do end")
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.session.client is None)
    assert "2 s" in desk.notice
    assert desk.document.current.id == "spin"
    assert desk.document.node("spin").update == "while true do end"
    desk.document.undo()
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.marks.statuses.get("spin") == "running")


def test_a_tree_with_an_error_does_not_start_and_shows_where(mind):
    desk = mind(node("top", "sequence", action("fine"), action("broken", "((")))
    desk.key(Qt.Key.Key_F5)
    desk.until(lambda: desk.notice)
    assert (desk.session.playing, desk.document.current.id) == (False, "broken")


def test_a_dry_run_takes_the_games_answers_by_hand(desk, tmp_path):
    project = {"format": "treewright-project/1", "types": {"bite": {"kind": "action"}}}
    (tmp_path / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
    root = node(
        "top", "selector", node("b", "bite", precondition="self:sees() and self.hp > 9"), action("idle")
    )
    desk.open(write_tree(tmp_path / "mind.bt.json", root)).start()
    page = desk.preview.bench
    desk.until(lambda: page.inputs)
    assert [key for _, key in page.inputs] == ["hp", "self:sees", "bite"]
    assert desk.step().marks.statuses["idle"] == "running"
    desk.enter(page.search, "hp = 10")
    for key, label in (("self:sees", "Yes"), ("bite", "Keeps running")):
        box = page.inputs["outcomes", key].choice.combo
        box.activated.emit(box.findText(label))
    assert desk.step().marks.statuses == {"top": "running", "b": "running", "idle": "interrupted"}
    desk.await_message("state", lambda: desk.command("run.reset"))
    assert desk.step().marks.statuses["b"] == "running"


def test_a_projects_own_world_waits_for_consent(desk, tmp_path):
    project = {"format": "treewright-project/1", "world": "world.py:Mine"}
    (tmp_path / "treewright.json").write_text(json.dumps(project), encoding="utf-8")
    source = """
from treewright.worlds import World
class Mine(World):
    def step(self): pass
    def draw(self, scene): scene.headline = "mine"
"""
    (tmp_path / "world.py").write_text(source, encoding="utf-8")
    desk.open(write_tree(tmp_path / "mind.bt.json", action("idle")))
    desk.shell.dialogs.answers += ["refuse", "trust"]
    desk.command("run.play")
    assert desk.session.mode is Mode.NONE
    desk.command("run.play")
    desk.until(lambda: desk.scene()["headline"] == "mine")


def test_a_preview_that_dies_at_its_start_says_so_and_play_tries_again(mind, monkeypatch):
    desk = mind({"id": "top", "type": "action"})
    with monkeypatch.context() as patch:
        patch.setattr("treewright.simulation.guard._START", "raise SystemExit(3)")
        desk.command("run.play")
    desk.until(lambda: "stopped with status 3" in desk.notice)
    assert not desk.session.playing
    desk.command("run.play")
    desk.until(lambda: desk.session.info and desk.session.frame > 0)
