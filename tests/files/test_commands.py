"""`treewright new`, `export` and `check`, as a build script uses them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from lupa.lua54 import LuaRuntime

from tests.checkout import blocks, manual_page
from tests.files.making import act, node, tree, write
from treewright_editor.cli import main
from treewright_editor.cli.main import COMMANDS


@pytest.fixture(autouse=True)
def trees(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("ai/win.bt.json"), tree(act("return SUCCESS")))
    write(Path("ai/怪物/lose.bt.json"), tree(act("return FAILURE")))


def load(path):
    return LuaRuntime().execute(Path(path).read_text(encoding="utf-8"))


def tick(exported):
    agent = exported.new(None)
    return agent.tick(agent, 0.1)


def test_a_folder_is_mirrored():
    assert main(["export", "ai", "-o", "out"]) == 0
    assert (tick(load("out/win.lua")), tick(load("out/怪物/lose.lua"))) == ("success", "failure")


def test_one_file_holds_one_tree_or_several_by_name():
    assert main(["export", "ai/win.bt.json", "-o", "one.lua", "--debug"]) == 0
    assert load("one.lua").debug
    assert main(["export", "ai", "-o", "all.lua"]) == 0
    assert {name: tick(each) for name, each in load("all.lua").items()} == {
        "win": "success",
        "怪物/lose": "failure",
    }


def test_a_json_export_exports_to_the_same_lua():
    assert main(["export", "ai", "-o", "all.json"]) == main(["export", "all.json", "-o", "second"]) == 0
    assert main(["export", "ai", "-o", "json", "--format", "json"]) == 0
    assert main(["export", "json/win.json", "-o", "third"]) == main(["export", "ai", "-o", "first"]) == 0
    assert len({Path(folder, "win.lua").read_bytes() for folder in ("first", "second", "third")}) == 1


def test_nothing_is_written_if_any_tree_has_an_error(capsys):
    write(Path("ai/bad.bt.json"), tree(act("x =")))
    write(Path("ai/cut.bt.json"), "{")
    assert main(["export", "ai", "-o", "out"]) == 1
    assert len(capsys.readouterr().err.splitlines()) == 2
    assert not Path("out").exists()


def test_a_clash_is_an_error_but_naming_a_tree_twice_is_not(capsys):
    assert main(["export", "ai", "ai/win.bt.json", "-o", "out"]) == 0
    write(Path("other/Win.bt.json"), tree(act()))
    assert main(["export", "ai", "other", "-o", "out"]) == 1
    assert 'would both be exported as "Win"' in capsys.readouterr().err


@pytest.mark.parametrize("out", ["ai/win.bt.json", "ai/treewright.json", "ai/win.lua", "ai"])
def test_an_export_never_overwrites_its_sources(out, capsys):
    write(Path("ai/treewright.json"), {"modules": {"win": "win.lua"}})
    write(Path("ai/win.lua"), "return {}")
    assert main(["export", "ai/win.bt.json", "-o", out]) == 1
    assert "must not overwrite" in capsys.readouterr().err


def test_names_in_an_export_stay_inside_the_folder(capsys):
    assert main(["export", "ai", "-o", "all.json"]) == 0
    write(Path("all.json"), Path("all.json").read_text(encoding="utf-8").replace('"win":', '"../win":'))
    assert main(["export", "all.json", "-o", "out"]) == 1
    assert "cannot be the name of a file" in capsys.readouterr().err


def test_check_prints_a_line_or_json_for_each_problem(capsys):
    write(Path("odd.bt.json"), tree(act("\nreturn oops", id="n1", name="Odd")))
    assert main(["check", "odd.bt.json"]) == 0
    assert capsys.readouterr().out.startswith(
        'odd.bt.json: Odd (n1): update:2: warning: unknown global "oops"'
    )
    assert main(["check", "odd.bt.json", "ai", "--strict", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert (report["trees"], report["errors"], report["warnings"]) == (3, 0, 1)
    assert report["problems"][0].items() >= {"node_id": "n1", "line": 2, "severity": "warning"}.items()


def test_a_shared_subtree_is_reported_once(capsys):
    write(Path("ai/win.bt.json"), tree(node("wait")))
    write(Path("ai/user.bt.json"), tree(node("subtree", tree="win.bt.json")))
    assert main(["check", "ai"]) == 1
    assert len(capsys.readouterr().out.splitlines()) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "ai/win"], 'no such file or folder; did you mean "win.bt.json"?'),
        (["export", "ai", "-o", "ai/win.bt.json/out"], "error: "),
        (["new", "ai/win.bt.json"], "this is a file"),
        (["lost.bt.json"], "no such file"),
    ],
)
def test_bad_input_exits_with_1(words, message, capsys):
    assert main(words) == 1
    assert message in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    "words", [["exprot"], ["export", "ai"], ["export", "ai", "-o", "a.lua", "--format", "json"], ["--nope"]]
)
def test_wrong_usage_exits_with_2(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)


@pytest.mark.parametrize("sample", [[], ["--sample", "arena"], ["--sample", "soccer"]], ids=str)
def test_a_new_project_is_free_of_problems_and_is_never_overwritten(sample):
    assert main(["new", "新 game", *sample]) == 0
    assert main(["check", "新 game", "--strict"]) == main(["export", "新 game", "-o", "out"]) == 0
    assert main(["new", "新 game", *sample]) == 1


def test_new_puts_a_project_around_trees_that_are_there():
    assert main(["new", "ai"]) == 0
    assert sorted(path.name for path in Path("ai").glob("*.json")) == ["treewright.json", "win.bt.json"]


def test_export_imports_nothing_heavy():
    script = (
        "import sys, treewright_editor.cli as c; c.main(['export', 'ai', '-o', 'out']); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True
    ).stdout
    assert "treewright.compiler" in loaded.split()
    assert not {"PySide6", "networkx", "numpy"} & set(loaded.split())


def test_the_manual_names_every_command_and_its_example_files_are_sound():
    commands = manual_page("commands.md")
    assert [name for name in COMMANDS if f"| `treewright {name} " not in commands] == []
    for name, mark in (("guard.bt.json", '"treewright/1"'), ("treewright.json", '"treewright-project/1"')):
        write(Path("manual", name), next(block for block in blocks("files.md", "json") if mark in block))
    write(Path("manual/lib/fuzzy.lua"), "return {}")
    assert main(["check", "manual", "--strict"]) == 0


def test_the_manuals_commands_run():
    lines = [line for block in blocks("commands.md", "sh") for line in block.splitlines()]
    assert [main(line.split()[1:]) for line in lines] == [0] * 5
    assert load("guard.lua").debug
