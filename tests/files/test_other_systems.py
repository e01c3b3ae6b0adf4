"""What Windows and macOS do differently with files gives one result on every system."""

import errno
import json
import ntpath
import os
import time
from pathlib import Path

import pytest

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.exporting import Target, export_paths, refresh_targets
from treewright.file_names import find_path, name_fault, relative
from treewright.files import Library, write_all
from treewright.files.disk import PartlyWritten, move
from treewright.files.sources import GatheredTree
from treewright.problems import TreeError
from treewright_editor.cli import main

on_windows = pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


def tree(**root):
    return {"format": "treewright/1", "root": {"id": "n", **root}}


def action(script="return SUCCESS"):
    return tree(type="action", update=script)


def contents(folder):
    return {each.name: each.read_text(encoding="utf-8") for each in folder.iterdir()}


@pytest.fixture
def three(tmp_path):
    folder = tmp_path / "out"
    write_all({folder / name: "old" for name in "abc"})
    return folder


@pytest.fixture
def pauses(monkeypatch):
    """Nothing waits. Each pause runs the next of these functions, if there is one."""
    actions = []
    monkeypatch.setattr(time, "sleep", lambda _seconds: actions and actions.pop(0)())
    return actions


@pytest.fixture
def held(monkeypatch, pauses):
    """The names of the files that another program has open."""
    names = set()

    def guarded(call):
        def refusing(old, new):
            if names & {Path(old).name, Path(new).name}:
                raise OSError(errno.EACCES if os.name == "nt" else errno.EBUSY, "in use", str(old))
            return call(old, new)

        return refusing

    monkeypatch.setattr(os, "rename", guarded(os.rename))
    monkeypatch.setattr(os, "replace", guarded(os.replace))
    return names


def test_a_write_waits_for_a_held_file_before_it_replaces_any(three, held, pauses):
    held.add("c")
    seen = []
    pauses += [lambda: seen.append((three / "a").read_text()), held.clear]
    write_all({three / name: "new" for name in "abc"})
    assert seen == ["old"]
    assert contents(three) == dict.fromkeys("abc", "new")


@pytest.mark.parametrize("name", "abc")
def test_a_file_that_stays_held_is_named_and_nothing_changes(three, held, name):
    held.add(name)
    with pytest.raises(PermissionError, match="Another program has the file open") as caught:
        write_all({three / each: "new" for each in "dab"}, remove=[three / "c"])
    assert caught.value.filename == str(three / name)
    assert contents(three) == dict.fromkeys("abc", "old")


@pytest.mark.parametrize(("taken", "left"), [("b", "old"), ("ab", "new")])
def test_a_file_that_is_taken_halfway(three, held, monkeypatch, taken, left):
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda old, new: (replace(old, new), held.update(taken)))
    with pytest.raises(OSError, match="Another program") as caught:
        write_all({three / each: "new" for each in "ab"}, remove=[three / "c"])
    assert contents(three) == {"a": left, "b": "old", "c": "old"}
    assert isinstance(caught.value, PartlyWritten) == (left == "new")
    assert caught.value.strerror.endswith(f"put back: {three / 'a'}") == (left == "new")


def test_exporting_all_changes_no_export_while_one_is_held(tmp_path, held):
    def export_all(script):
        paths = {name: tmp_path / f"{name}.bt.json" for name in "ab"}
        for path in paths.values():
            write(path, action(script))
        library = Library(tmp_path)
        sources = [GatheredTree(name, path, library.bundle(path)) for name, path in paths.items()]
        return refresh_targets([Target(tmp_path / "out" / f"{each.name}.lua", [each]) for each in sources])

    assert len(export_all("return SUCCESS").written) == 2
    before = contents(tmp_path / "out")
    held.add("b.lua")
    result = export_all("return FAILURE")
    assert result.written == []
    assert [Path(problem.file).name for (problem,) in result.refused.values()] == ["b.lua", "b.lua"]
    assert contents(tmp_path / "out") == before
    held.clear()
    assert len(export_all("return FAILURE").written) == 2


@on_windows
def test_a_file_that_is_really_open(three, pauses):
    with (three / "b").open() as stream:
        with pytest.raises(PermissionError, match="Another program"):
            write_all({three / name: "new" for name in "abc"})
        assert contents(three) == dict.fromkeys("abc", "old")
        seen = []
        pauses += [lambda: seen.append((three / "a").read_text()), stream.close]
        write_all({three / name: "new" for name in "abc"})
    assert (seen, contents(three)) == (["old"], dict.fromkeys("abc", "new"))


@pytest.mark.parametrize(
    "name",
    ["aux", "AUX.x", "nul.bt.json", "com1.x", "con .x", "a?b", "ab:c", "a\tb", "a.", "a ", "长" * 90],
)
def test_a_name_that_windows_cannot_keep_is_not_made(three, name):
    for path in (three / name, three / name / "x.lua"):
        with pytest.raises(OSError, match="cannot be the name of a file"):
            write_all({three / "a": "new", path: "new"})
    assert contents(three) == dict.fromkeys("abc", "old")


@pytest.mark.parametrize("name", ["auxiliary", "com10", "my aux.lua", "x.aux", "首领 (2).bt.json", ".git"])
def test_names_that_only_look_so(name):
    assert not name_fault(name)


def test_exporting_to_a_device_name_is_refused(tmp_path, capsys):
    write(tmp_path / "a.bt.json", action())
    assert main(["export", str(tmp_path / "a.bt.json"), "-o", str(tmp_path / "aux.lua")]) == 1
    told = capsys.readouterr()
    assert "Wrote" not in told.out
    assert "Windows keeps that name for a device" in told.err


@pytest.mark.skipif(os.name == "nt", reason="such a file cannot be made")
def test_a_stored_tree_with_such_a_name_is_read_saved_and_packed(tmp_path):
    path = tmp_path / "trees" / "aux.bt.json"
    write(path, action())
    write_all({path: json.dumps(action("return FAILURE"))})
    assert Library(path.parent).tree(path).root.update == "return FAILURE"
    assert export_paths([path], tmp_path / "all.lua").files[0].is_file()
    with pytest.raises(TreeError, match=r'"aux\.lua" cannot be the name'):
        export_paths([path], tmp_path / "out")


def game(folder, spell):
    """Uses each kind of path, written as `spell` gives it."""
    project = {
        "format": "treewright-project/1",
        "modules": {"util": spell("Lib/Util.lua")},
        "nodes": [spell("Nodes")],
        "stubs": spell("Lib/Stubs.lua"),
        "drivers": {"boss": spell("Boss.bt.json")},
        "rosters": {"monsters": {"file": spell("Monsters.csv"), "id": "id", "tree": "tree"}},
    }
    write(folder / "treewright.json", project)
    write(folder / "Lib/Util.lua", "return { ok = true }")
    write(folder / "Lib/Stubs.lua", "print('stubs ran')")
    write(folder / "Nodes/roar.lua", "return { update = function() return SUCCESS end }")
    write(folder / "Monsters.csv", f"id,tree\n1,{spell('Boss')}\n")
    write(folder / "Parts/Flee.bt.json", tree(type="subtree", tree=spell("./Roar.bt.json")))
    write(folder / "Parts/Roar.bt.json", tree(type="roar", precondition="util.ok"))
    write(folder / "Boss.bt.json", tree(type="subtree", tree=spell("Parts/Flee.bt.json")))
    write(folder / "Elite.bt.json", {"format": "treewright/1", "base": spell("Boss.bt.json")})
    return folder


@pytest.mark.parametrize("spell", [str.lower, str.upper])
def test_letter_case_in_a_project_changes_nothing(tmp_path, capsys, spell):
    results = []
    for folder in (game(tmp_path / "right", str), game(tmp_path / "wrong", spell)):
        bundle = Library(folder).bundle(folder / "Elite.bt.json")
        assert list(bundle.trees) == ["Elite.bt.json", "Parts/Flee.bt.json", "Parts/Roar.bt.json"]
        assert check_bundles([bundle]) == []
        export_paths([folder], folder / "out")
        assert main(["run", str(folder / "Elite.bt.json")]) == 0
        exports = {path.name: path.read_bytes() for path in (folder / "out").rglob("*.lua")}
        results.append((capsys.readouterr(), exports))
    assert len(exports) == 5
    assert "stubs ran" in "".join(results[0][0])
    assert results[0] == results[1]


def test_of_two_spellings_that_both_exist_the_exact_one_is_meant(tmp_path):
    write(tmp_path / "boss.bt.json", action("return FAILURE"))
    if (tmp_path / "Boss.bt.json").exists():
        pytest.skip("this volume ignores letter case")
    write(tmp_path / "Boss.bt.json", action())
    uses = [{"id": name, "type": "subtree", "tree": f"{name}.bt.json"} for name in ("boss", "Boss")]
    write(tmp_path / "main.bt.json", tree(type="sequence", children=uses))
    bundle = Library(tmp_path).bundle(tmp_path / "main.bt.json")
    scripts = [bundle.trees[bundle.resolve(bundle.main, use["tree"])].root.update for use in uses]
    assert scripts == ["return FAILURE", "return SUCCESS"]


def test_a_path_is_spelt_as_far_as_it_exists(tmp_path):
    write(tmp_path / "Game/Lib/é.lua", "")
    found = [
        find_path(tmp_path / "project", each) for each in ("..\\game\\LIB\\E\u0301.lua", "../GAME/New/x")
    ]
    assert [relative(each, tmp_path) for each in found] == ["Game/Lib/é.lua", "Game/New/x"]


def test_an_export_takes_the_letter_case_of_its_renamed_tree(tmp_path):
    trees, out = tmp_path / "trees", tmp_path / "out"
    write(trees / "orcs/boss.bt.json", action())
    export_paths([trees], out)
    move(trees / "orcs/boss.bt.json", trees / "orcs/Boss.bt.json")
    move(trees / "orcs", trees / "Orcs")
    export_paths([trees], out)
    assert "Orcs/Boss.lua" in [relative(each, out) for each in out.rglob("*")]


def test_a_path_on_another_drive_stays_whole(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", ntpath.relpath)
        key = relative("D:/lib/flee.bt.json", "C:/game")
    assert key == "D:/lib/flee.bt.json"
    for rules in (Bundle("", {}), Bundle("", {}, paths_from_root=False)):
        assert rules.resolve("orcs/boss.bt.json", key) == key
        assert rules.resolve(key, "./hide.bt.json") == "D:/lib/hide.bt.json"
