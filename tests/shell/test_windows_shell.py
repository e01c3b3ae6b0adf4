"""What Windows does differently when it starts a command: wildcards, no console, and code pages."""

import os
import subprocess
import sys

import pytest

import start
from tests.engine.making import action, write_project, write_tree
from treewright_editor.cli import main
from treewright_editor.cli.main import expand_wildcards


def test_wildcards_are_expanded_as_a_unix_shell_would(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("orc", "守卫", ".hidden", "[old]/bat", "[old]/deep/rat"):
        write_tree(tmp_path, action("return SUCCESS"), name)

    def expanded(*words):
        return [word.replace(os.sep, "/") for word in expand_wildcards(words)]

    assert expanded("check", "*.bt.json", "--strict") == ["check", "orc.bt.json", "守卫.bt.json", "--strict"]
    assert expanded("[old]/?at.bt.json") == ["[old]/bat.bt.json"]
    assert expanded("**/?at.bt.json") == ["[old]/bat.bt.json", "[old]/deep/rat.bt.json"]
    untouched = ["*.trial.json", "--always", "self.hp * 2 > 1", "[o]rc.bt.json", ""]
    assert expanded(*untouched) == untouched


def test_a_pattern_that_matches_nothing_is_named(tmp_path, capsys):
    assert main(["check", str(tmp_path / "*.bt.json")]) == 1
    assert "*.bt.json: error: there is no such file or folder" in capsys.readouterr().out


def without_a_console(*words):
    command = ["-m", "treewright_editor", *map(str, words)]
    if os.name != "nt":
        return subprocess.call(["sh", "-c", '"$@" <&- >&- 2>&-', "sh", sys.executable, *command])
    no_handles = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)
    windowed = sys.executable.replace("python.exe", "pythonw.exe")
    return subprocess.call(
        [windowed, *command], startupinfo=no_handles, creationflags=subprocess.DETACHED_PROCESS
    )


LOUD_WORLD = """
import sys
from treewright.worlds import World

class Loud(World):
    def __init__(self, stage):
        super().__init__(stage)
        print("made", flush=True)
        sys.stderr.write("and said so\\n")

    def step(self):
        pass

    def draw(self, scene):
        pass
"""


def test_a_world_may_print_with_no_console(tmp_path):
    (tmp_path / "world.py").write_text(LOUD_WORLD, encoding="utf-8")
    write_project(tmp_path, world="world.py:Loud")
    assert without_a_console("run", tmp_path, "--trust", "--seconds", "1") == 0


@pytest.mark.parametrize("words", [["check"], ["explore", "--runs", "2"], ["export", "-o", "out"]], ids=str)
def test_commands_work_with_no_console(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    assert without_a_console(*words, write_tree(tmp_path, action("return SUCCESS"))) == 0


@pytest.mark.parametrize("site", ["Lib/site-packages", "lib/python3.11/site-packages"])
def test_start_leaves_a_list_of_folders_that_every_code_page_reads(tmp_path, monkeypatch, site):
    root = tmp_path / "行为树 测试"
    monkeypatch.setattr(start, "ROOT", root)
    monkeypatch.setattr(start, "ENVIRONMENT", root / ".venv")
    listing = root / ".venv" / site / "_editable_impl_treewright.pth"
    listing.parent.mkdir(parents=True)
    folders = [root / "editor", root / "runtime"]
    listing.write_text("\n".join(map(str, [*folders, tmp_path / "搬家前" / "editor"])), encoding="utf-8")
    for _ in range(2):
        start.make_paths_relative()
        lines = listing.read_text(encoding="ascii").splitlines()
        assert [(listing.parent / line).resolve() for line in lines] == folders
