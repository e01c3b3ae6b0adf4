"""The examples and keys in docs/debugging.md."""

import re

from tests.checkout import blocks, manual_page
from tests.debugging.runs import Run

PAGE = manual_page("debugging.md")


def test_the_tree_gives_the_sentences_in_the_table(tmp_path):
    path = tmp_path / "guard.bt.json"
    path.write_text(blocks("debugging.md", "json")[0], encoding="utf-8")
    run = Run(path).step(10)
    rows = re.findall(r"^\| (\d+) \| (\w+) \| (.*) \|$", PAGE, re.MULTILINE)
    assert len(rows) == 3
    assert [run.why(key, int(frame)) for frame, key, _ in rows] == [said for _, _, said in rows]


def test_the_keys_are_those_of_the_commands(desk):
    table = PAGE.partition("| Key | Command |\n|---|---|\n")[2].partition("\n\n")[0]
    listed = {key for line in table.splitlines() for key in line.split(" | ")[0][2:].split(", ")}
    own = (each for each in desk.shell.commands if each.id.startswith(("run.", "debug.")))
    assert listed == {each.shortcut for each in own if each.shortcut}
