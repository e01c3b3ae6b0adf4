"""Ctrl+E and export on save, in the window."""

import os

import pytest

import treewright
from tests.files.making import act, node, tree, write
from tests.shell.window import last_message, press
from treewright.exporting import export_paths
from treewright.simulation.consent import export_places
from treewright_editor.document import edits

MINE = "return { speed = 3 }\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs links")


@pytest.fixture
def game(tmp_path):
    folder = tmp_path / "game"
    write(folder / "ai/combat.lua", MINE)
    write(folder / "preview.lua", MINE)
    write(folder / "part.bt.json", tree(act("bb.part = 1")))
    root = node("sequence", act("bb.speed = combat.speed", id="a"), node("subtree", tree="part.bt.json"))
    write(folder / "combat.bt.json", tree(root))
    return folder


def start(shell, game, out, **keys):
    project = {"modules": {"combat": "ai/combat.lua"}, "stubs": "preview.lua", "export_on_save": out}
    write(game / "treewright.json", {"format": "treewright-project/1", **project, **keys})
    shell.open_path(game / "combat.bt.json")
    return shell


def save(shell, *answers):
    shell.dialogs.answers += answers
    press("Ctrl+S")
    shell.exporting.wait()
    assert shell.dialogs.answers == []


def blackboard(path):
    agent = treewright.load(path).new(object())
    agent.tick(0.1)
    return agent.bb


def test_saving_never_replaces_a_module(bare_window, game):
    shell = start(bare_window, game, "ai")
    edits.set_field(shell.document, "a", "name", "Edited")
    save(shell)
    assert (game / "ai/combat.lua").read_text(encoding="utf-8") == MINE
    assert "not exported" in shell.toast.text() and "combat.lua" in shell.toast.text()
    assert (game / "ai/part.lua").is_file()


@pytest.mark.parametrize("name", ["ai/combat.lua", "preview.lua", "../main.lua"])
def test_exporting_never_replaces_what_was_written_by_hand(bare_window, game, name):
    shell, path = start(bare_window, game, ""), write(game / name, MINE)
    shell.dialogs.answers.append(path)
    press("Ctrl+E")
    assert path.read_text(encoding="utf-8") == MINE and path.name in last_message(shell)


def test_a_save_with_nothing_to_save_follows_the_disk(bare_window, game):
    shell, out = start(bare_window, game, "out"), game / "out/combat.lua"
    save(shell)
    write(game / "ai/combat.lua", "return { speed = 44 }")
    save(shell)
    assert blackboard(out)["speed"] == 44
    write(game / "part.bt.json", tree(act("bb.part = 22")))
    save(shell)
    assert blackboard(out)["part"] == 22
    write(game / "other.lua", "return { speed = 5 }")
    write(game / "treewright.json", {"modules": {"combat": "other.lua"}, "export_on_save": "out"})
    save(shell)
    assert blackboard(out)["speed"] == 5
    stamp = out.stat().st_ino, out.stat().st_mtime_ns
    save(shell)
    assert (out.stat().st_ino, out.stat().st_mtime_ns) == stamp
    out.unlink()
    save(shell)
    assert out.is_file()


def test_a_debug_export_stays_one(bare_window, game):
    shell = start(bare_window, game, "out")
    export_paths([game / "combat.bt.json"], game / "out", debug=True)
    edits.set_field(shell.document, "a", "update", "bb.speed = 9")
    save(shell)
    for name, debug in (("combat", True), ("part", False)):
        (wanted,) = export_paths([game / f"{name}.bt.json"], game / "wanted", debug=debug).files
        assert (game / f"out/{name}.lua").read_bytes() == wanted.read_bytes()


def test_an_unrelated_damaged_tree_is_no_failure(bare_window, game):
    write(game / "damaged.bt.json", "{")
    write(game / "draft.bt.json", tree(act("if")))
    shell = start(bare_window, game, "out")
    edits.set_field(shell.document, "a", "name", "Edited")
    save(shell)
    message = shell.statusBar().currentMessage()
    assert shell.toast.isHidden() and "exported combat.lua" in message and "draft.bt.json" in message


@pytest.mark.parametrize("route", ["path", *(pytest.param(each, marks=posix) for each in ("folder", "file"))])
def test_a_place_outside_the_project_needs_consent(bare_window, game, route):
    far = game.parent / "far"
    far.mkdir()
    if route == "folder":
        (game / "out").symlink_to(far)
    elif route == "file":
        (game / "out").mkdir()
        (game / "out/combat.lua").symlink_to(far / "combat.lua")
    shell = start(bare_window, game, "../far" if route == "path" else "out")
    save(shell, "refuse")
    save(shell)
    assert list(far.iterdir()) == [] and "outside the project" in shell.toast.text()
    shell.exporting.choose_folder("elsewhere")
    save(shell, "trust")
    assert (far / "combat.lua").is_file() and shell.toast.isHidden()
    assert (export_places(game), export_places(game.parent / "another")) == ([far.resolve()], [])
    write(far / "combat.lua", MINE)
    save(shell)
    assert (far / "combat.lua").read_text(encoding="utf-8") == MINE and "not an export" in shell.toast.text()


def test_a_folder_chosen_in_settings_needs_no_question(window, game):
    from treewright_editor.panels.project.settings_panel import ProjectPanel
    from treewright_editor.panels.search.refactor import Refactor

    shell = start(window, game, "")
    panel = ProjectPanel(shell, Refactor(shell, show_uses=None))
    panel.setParent(shell)
    panel.refresh()
    shell.dialogs.answers.append(game.parent / "far")
    panel.form["export_on_save"].button.click()
    save(shell)
    assert (game.parent / "far/combat.lua").is_file()
