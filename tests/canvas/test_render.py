import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QImage

from tests.canvas.trees import guard, machine, shape
from tests.checkout import blocks, manual_page
from treewright.files import save_tree
from treewright.model import ArgSpec, Frame, Tree
from treewright_editor import theme
from treewright_editor.cli import main
from treewright_editor.document import edits

MANUAL = manual_page("canvas.md")


def saved(tree, folder):
    save_tree(tree, folder / "守卫.bt.json")
    return str(folder / "守卫.bt.json")


def test_it_draws_a_png_with_no_display(tmp_path):
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = ["render", saved(guard(), tmp_path), "-o", str(tmp_path / "图.png")]
    subprocess.run([sys.executable, "-m", "treewright_editor", *command], env=env, check=True)
    image = QImage(str(tmp_path / "图.png"))
    assert image.width() > image.height() > 500
    assert image.pixelColor(0, 0).name().upper() == theme.COLOURS["canvas"][0]


def test_names_stay_text_in_an_svg(qapp, tmp_path):
    tree = machine()
    tree.name = tree.root.name = "<a>&\x01怪物"
    assert main(["render", saved(tree, tmp_path), "-o", str(tmp_path / "a.svg")]) == 0
    words = [text.strip() for text in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()]
    assert {"<a>&怪物", "seen", "hunt"} <= set(words)


def test_notes_and_parameters_are_listed_on_request_and_stay_text(qapp, tmp_path):
    tree, out = guard(), tmp_path / "a.svg"
    tree.note, tree.params = (
        "<b>Keeps</b> the gate",
        {"leash": ArgSpec("number", 7.5, minimum=1, maximum=9, doc="<i>\x01")},
    )
    fight = tree.root.children[1]
    fight.note, fight.children[0].note = "R&D 备注", "Hidden by the fold"
    tree.layout.folded = {fight.id}
    notes = {"<b>Keeps</b> the gate", "Note A, B", "R&D", "Hidden by the fold"}
    params = {"leash", "7.5", "1 to 9", "<i>"}
    for options, wanted in (
        ([], set()),
        (["--notes"], notes),
        (["--params"], params),
        (["--notes", "--params"], notes | params),
    ):
        assert main(["render", saved(tree, tmp_path), "-o", str(out), *options]) == 0
        words = "\n".join(ElementTree.parse(out).getroot().itertext())
        assert {each for each in notes | params if each in words} == wanted


def test_bad_input_is_named_and_writes_nothing(qapp, tmp_path, capsys):
    out, broken, far = tmp_path / "a.png", tmp_path / "broken.bt.json", guard()
    broken.write_text('{"format": ', encoding="utf-8")
    far.layout.frames = [Frame("f", rect=(1e12, 0, 9, 9))]
    for path, words in (
        (broken, "broken.bt.json:1"),
        (tmp_path / "none.bt.json", "no such file"),
        (tmp_path, "folder"),
        (saved(far, tmp_path), "too far"),
    ):
        assert main(["render", str(path), "-o", str(out)]) == 1
        assert words in capsys.readouterr().err and not out.exists()
    with pytest.raises(SystemExit, match="2"):
        main(["render", str(broken), "-o", "a.jpg"])


def test_the_window_exports_a_picture(hands, tmp_path):
    hands.shell.dialogs.answers.append(tmp_path / "guard")
    hands.shell.commands.run("file.export_picture")
    assert not QImage(str(tmp_path / "guard.png")).isNull()


def test_the_window_exports_a_picture_with_notes_for_review(hands, tmp_path):
    edits.set_field(hands.document, "flee", "note", "Ask the lead")
    hands.shell.dialogs.answers.append(tmp_path / "guard.svg")
    hands.shell.commands.run("file.export_review")
    assert "Ask the lead" in (tmp_path / "guard.svg").read_text(encoding="utf-8")


def test_the_manuals_commands_run(qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"^treewright (.*)", MANUAL, re.MULTILINE):
        assert main(shlex.split(line)) == 0
    tall = QImage("boss.png")
    assert tall.height() > 500 and Path("guard.svg").stat().st_size > 1000


def test_the_manuals_typing_builds_its_tree(show):
    hands = show(Tree())
    for line in blocks("canvas.md", "text")[0].splitlines():
        for place, part in enumerate(re.split(r"\s*\[(.*?)\]\s*", line)):
            hands.keys(part.replace("Enter", "Return")) if place % 2 else hands.type(part)
    assert shape(hands.document) == "Guard(Fight(request cooldown(Bite)) wait)"
    assert hands.document.tree.root.children[0].precondition == "bb.target"
