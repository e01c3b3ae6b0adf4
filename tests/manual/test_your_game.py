"""The page about one's own game, followed from a folder with no project to the running game."""

import os
import re
import shutil

import pytest
from PySide6.QtWidgets import QCheckBox

from tests.attach.test_examples import started, without_a_window
from tests.checkout import ROOT, blocks
from tests.manual.reader import Reader, until
from tests.shell.gestures import press, write
from tests.shell.window import make_window
from treewright.files import Library
from treewright_editor.cli import main
from treewright_editor.debugger.attach import AttachDialog
from treewright_editor.preview.bench.panel import BenchPanel
from treewright_editor.shell.start_dialog import StartDialog

EXAMPLE = ROOT / "examples" / "love"


def type_lines(lines):
    for text in re.findall(r"(.+) \[Enter\]", lines):
        write(text)
        press("Return")


def test_from_the_games_folder_to_a_monster_in_the_game(qtbot, tmp_path):
    game = shutil.copytree(EXAMPLE, tmp_path / "game", ignore=shutil.ignore_patterns("treewright.json"))
    reader = Reader(shell := make_window(qtbot))
    session = reader.session
    shell.dialogs.answers += [game, StartDialog(shell, game, None).start, "slime"]
    press("Ctrl+Shift+N")
    made, kept = shell.workspace.project, Library(EXAMPLE).project
    # The example also has the range that the page gives later.
    hp = kept.owner.fields.pop("hp")
    assert (hp.minimum, hp.maximum) == (0, 100)
    for key in ("lua", "nodes", "annotations", "owner"):
        assert getattr(made, key) == getattr(kept, key)

    press("Ctrl+N")
    first, second = blocks("your-game.md", "text")
    type_lines(first)
    reader.click_card("Slime")
    type_lines(second)
    _, _, hurt, potion, wander = shell.document.tree.walk()
    assert (hurt.type, potion.type, potion.args) == ("self:is_hurt?", "self:use_potion", {"size": "large"})
    assert shell.document.tree.root.children[1] is wander and wander.type == "wander"

    def why_potion():
        shell.document.select([potion.id])
        until(lambda: reader.why.startswith("“Use potion”"))
        return reader.why

    press("F10")
    until(lambda: session.tick)
    assert "succeeded" not in why_potion()
    for name in ("is_hurt", "use_potion"):
        reader.preview.findChild(BenchPanel).inputs["outcomes", f"self:{name}"].findChild(QCheckBox).click()
    press("F10")
    until(lambda: "succeeded" in why_potion())

    shell.dialogs.answers.append(game / "slime.lua")
    press("Ctrl+S", "Ctrl+Shift+E")
    assert main(["probe", "-o", str(game)]) == main(["check", "--strict", str(game)]) == 0
    if not shutil.which("love"):
        pytest.skip("the last step needs LÖVE")
    without_a_window(game)
    with (game / "main.lua").open("a", encoding="utf-8") as file:
        file.write("\n-- A player who keeps clicking on the first slime.\nlocal update = love.update\n")
        file.write("function love.update(dt) love.mousepressed(monsters[1].x, monsters[1].y) update(dt) end")
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "XDG_DATA_HOME": str(tmp_path)}
    with started(["love", ".", "0"], game, env=environment) as (_, printed):
        shell.commands.run("debug.attach")
        dialog = shell.findChild(AttachDialog)
        dialog.port.setValue(int(printed.get(timeout=60).split()[-1]))
        dialog.accept()
        until(lambda: session.info and session.info.name == "Slime 1")
        until(lambda: "no potions left" in why_potion())
