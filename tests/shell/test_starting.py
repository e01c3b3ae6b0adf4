"""What a new project starts from."""

import json

from treewright.files import Library
from treewright.project import Member, Owner, Project
from treewright_editor.canvas.editing import catalogue
from treewright_editor.canvas.widgets.palette import Palette
from treewright_editor.cli import main
from treewright_editor.shell.start_dialog import StartDialog

NODE = "return { behavior = function() end }"
GAME = {
    "src/orc.lua": "---@class Orc\n---@field hp number\nOrc = {}\nfunction Orc:update() end",
    "src/door.lua": "---@class Door\n---@field open boolean\n---@field locked boolean\n---@field key string",
    "src/roar.lua": NODE,
    "src/ai/bite.lua": NODE,
    "broken.lua": "behavior = (",
    ".luarc.json": '{"runtime.version": "Lua 5.3"}',
}


def game_in(folder):
    for name, text in GAME.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def test_from_a_game_in_another_folder(tmp_path, capsys):
    command = ["new", str(tmp_path / "ai"), "--game", str(game_in(tmp_path / "game"))]
    assert main(command) and "Door, Orc" in capsys.readouterr().err
    assert main([*command, "--owner", "Ork"]) and "Orc" in capsys.readouterr().err
    assert not (tmp_path / "ai").exists()
    assert main([*command, "--owner", "Orc"]) == 0
    saved = json.loads((tmp_path / "ai" / "treewright.json").read_text(encoding="utf-8"))
    assert saved["nodes"] == ["../game/src/roar.lua", "../game/src/ai"]
    assert (saved["annotations"], saved["lua"]) == (["../game/src"], ["5.3"])
    assert set(Library(tmp_path / "ai").project.own_types) == {"roar", "bite", "self:update"}


def test_the_arena_stands_in_with_its_level_and_types(tmp_path):
    assert main(["new", str(tmp_path), "--world", "arena"]) == 0
    assert main(["check", "--strict", str(tmp_path)]) == 0
    library = Library(tmp_path)
    assert [path.name for path in library.tree_paths()] == ["guard.bt.json", "player.bt.json"]
    assert [each["name"] for each in library.project.settings["spawns"]] == ["Guard", "Player"]
    assert library.project.settings["map"] and library.project.node_type("patrol")


def test_the_dialog_follows_the_chosen_folder(qtbot, tmp_path):
    game = game_in(tmp_path / "game")
    (tmp_path / "ai").mkdir()
    dialog = StartDialog(None, tmp_path / "ai", lambda _title: game)
    qtbot.addWidget(dialog)
    assert (dialog.start.game, dialog.start.world) == (None, "")
    dialog.choose.click()
    dialog.owner.setCurrentIndex(1)
    assert (dialog.start.game.folder, dialog.start.owner, dialog.start.lua) == (game, "Orc", "5.3")
    dialog.worlds["arena"].click()
    assert (dialog.start.game, dialog.start.world) == (None, "arena")


def test_hundreds_of_methods_are_folded_away_and_found_by_typing(qtbot, tmp_path):
    methods = {f"do{number}": Member() for number in range(500)}
    methods |= {"usePotion": Member("boolean", params=("sips",)), "_hidden": Member()}
    project = Project(owner=Owner(methods=methods))
    Library(tmp_path).join_lua(project)
    palette = Palette(lambda: project)
    qtbot.addWidget(palette)
    headings = map(palette.list.topLevelItem, range(palette.list.topLevelItemCount()))
    assert [each.childCount() for each in headings if not each.isExpanded()] == [501]
    action, condition = catalogue.matching("use potion 2", catalogue.entries(project))[:2]
    assert (action.title, action.fields, condition.title) == (
        "Use potion",
        {"args": {"sips": 2}},
        "Use potion?",
    )
