"""Exporting again does only what is needed, and gives what a first export would."""

import json
import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import treewright
from treewright import export_cache, exporting
from treewright.exporting import export_paths
from treewright.files import Library
from treewright.home import user_folder
from treewright.problems import TreeError
from treewright_editor.cli import export as command
from treewright_editor.cli.main import main
from treewright_editor.document.storage.exports import ExportOnSave

# Each choice is among texts of one length, so that no change shows in a file's size.
CHOICES = {
    "leaf": ["bb.seen", "bb.sean", "bb.s()("],
    "setter": ["seen", "sean"],
    "start": ["1   ", "true", "1.0 "],
    "base": ["1", "2"],
    "variant": ["3", "4"],
    "module": ["1", "2"],
    "node": ["1", "2"],
    "method": ["bite", "bark"],
    "field": ["hp", "mp"],
    "type": ["1", "2"],
    "enum": ['"calm", "wild"', '"wild", "calm"', '"calm", "wold"'],
    "row": ["5", "6", "x"],
    "lua": ["5.4", "5.1"],
}
FILES = {
    "treewright.json": """{"format": "treewright-project/1", "lua": ["<lua>"], "export_on_save": "out",
        "modules": {"util": "util.lua"}, "nodes": ["nodes"], "annotations": ["meta"],
        "owner": {"class": "Orc"}, "enums": {"mood": [<enum>]}, "rosters": {"horde": {"file": "horde.csv"}},
        "types": {"shout": {"kind": "action", "update": "bb.loud = <type>"}}}""",
    "util.lua": "return { n = <module> }",
    "nodes/hop.lua": "hop = { update = function(self) return <node> > 1 end }",
    "meta/orc.lua": "---@class Orc\n---@field <field> number\n---@field pet Pet\nlocal Orc = {}\n"
    "---@class Pet\nlocal Pet = {}\nfunction Pet:<method>() end",
    "horde.csv": "id,tree,speed\n1,base,<row>\n",
    "parts/leaf.bt.json": '{"root": {"id": "l", "type": "condition", "test": "<leaf>"}}',
    "user.bt.json": """{"root": {"id": "s", "type": "sequence", "children": [
        {"id": "a", "type": "action", "update": "bb.<setter> = util.n"},
        {"id": "b", "type": "subtree", "tree": "parts/leaf.bt.json"}]}}""",
    "base.bt.json": """{"blackboard": {"start": <start>},
        "params": {"speed": {"type": "number", "default": 1},
        "mood": {"type": "choice", "enum": "mood", "default": "calm"}},
        "root": {"id": "s", "type": "sequence", "children": [{"id": "h", "type": "hop"},
        {"id": "t", "type": "shout"}, {"id": "w", "type": "wait", "args": {"seconds": 1}},
        {"id": "a", "type": "action", "update": "self.pet:bite(); bb.n = self.hp + <base>"}]}}""",
    "elite.bt.json": '{"base": "base.bt.json", "changes": {"w": {"args": {"seconds": <variant>}}}}',
    "old.bt.json": '{"root": {"id": "a", "type": "action", "update": "bb.n = math.pow(2, 3)"}}',
}


def save(game, **chosen):
    for name, text in FILES.items():
        for key, choices in CHOICES.items():
            text = text.replace(f"<{key}>", chosen.get(key, choices[0]))
        path = game / name
        if not path.exists() or path.read_text() != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
            os.utime(path, (1e9, 1e9))


@pytest.fixture
def game(tmp_path):
    save(tmp_path / "game")
    return tmp_path / "game"


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stamps_in(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in files_of(folder)}


def files_of(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file())


def outcome(game, out, **flags):
    try:
        exported = export_paths([game], out, **flags)
    except TreeError as error:
        return error.problems, {}
    told = [(each, each.message.translated("<{}>".format)) for each in exported.warnings]
    top = out.parent if out.suffix else out
    return told, {path.relative_to(top): path.read_bytes() for path in exported.files}


def damage(chance, folder):
    if paths := files_of(folder):
        path = chance.choice(paths)
        content = path.read_bytes()
        if chance.random() < 0.3:
            path.unlink()
        else:
            path.write_bytes(chance.choice([b"", content[:-40], content[:-400] + content[-400:].swapcase()]))


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_an_export_equals_a_fresh_one(game, tmp_path, monkeypatch, seed):
    chance, chosen, flags, sound = random.Random(seed), {}, {}, 0
    out = tmp_path / "out" / ("all.lua" if seed == 2 else "")
    changes = [*CHOICES, "debug", "definitions", "format", "output", "cache"] * 2
    chance.shuffle(changes)
    for step, change in enumerate(changes):
        before = dict(chosen)
        if change in CHOICES:
            now = chosen.get(change, CHOICES[change][0])
            chosen[change] = chance.choice([each for each in CHOICES[change] if each != now])
        elif change == "output":
            for path in files_of(tmp_path / "out"):
                path.write_bytes(path.read_bytes().replace(b"local", b"lokal", 1).replace(b"root", b"toor"))
        elif change == "cache":
            damage(chance, user_folder())
        elif change != "format":
            flags[change] = not flags.get(change)
        once = {"format": "json"} if change == "format" else {}
        save(game, **chosen)
        again = outcome(game, out, **flags, **once)
        with monkeypatch.context() as patch:
            patch.setenv("TREEWRIGHT_HOME", str(tmp_path / f"home{step}"))
            fresh = outcome(
                game, tmp_path / f"fresh{step}" / out.relative_to(tmp_path / "out"), **flags, **once
            )
        assert again == fresh, (step, change)
        sound += bool(fresh[1])
        chosen = chosen if fresh[1] else before
    assert sound > len(changes) / 2


def test_only_what_an_edit_reaches_is_checked_compiled_and_written(game, monkeypatch):
    save(game, field="mp")
    first, before = export_paths([game], game / "out"), stamps_in(game / "out")
    work, check, text_of = [], export_cache.check_trees, exporting._text_of
    monkeypatch.setattr(export_cache, "check_trees", lambda it: work.append(it.main) or check(it))
    monkeypatch.setattr(exporting, "_text_of", lambda it: work.append(it.path.name) or text_of(it))
    save(game, field="mp", variant="4")
    assert export_paths([game], game / "out") == first
    assert any("hp" in each.message for each in first.warnings)
    assert work == ["elite.bt.json", "elite.lua"]
    assert [path.name for path, now in stamps_in(game / "out").items() if now != before[path]] == [
        "elite.lua"
    ]
    assert len(files_in(game)) == len(FILES) + len(first.files)


def test_a_cache_that_cannot_be_kept_only_costs_time(game, monkeypatch):
    monkeypatch.setenv("TREEWRIGHT_HOME", str(game / "util.lua"))
    first, before = export_paths([game], game / "out"), stamps_in(game / "out")
    assert (export_paths([game], game / "out"), stamps_in(game / "out")) == (first, before)


@pytest.mark.parametrize("change", ["base", "module", "node", "type", "row"])
def test_export_on_save_sees_a_change_that_leaves_a_files_status_alone(game, tmp_path, monkeypatch, change):
    # As on Windows, where st_ctime is when the file was made.
    monkeypatch.setattr(os.stat_result, "st_ctime_ns", 0)
    on_save = ExportOnSave(Library(game))
    assert on_save.run([]).files
    save(game, **{change: CHOICES[change][1]})
    assert on_save.run([]).files
    export_paths([game], tmp_path / "fresh")
    assert files_in(game / "out") == files_in(tmp_path / "fresh")


def test_a_change_to_treewright_itself_is_seen_also_while_it_runs(game, tmp_path):
    code = tmp_path / "code" / "treewright"
    shutil.copytree(Path(treewright.__file__).parent, code)
    edit = (
        "with open(e.__file__, 'a') as file:\n"
        "    file.write('_plain = _text_of\\ndef _text_of(it): return _plain(it) + \"-- newer\"\\n')"
    )

    def exported(first=""):
        script = (
            f"import treewright.exporting as e\n{first}\ne.export_paths([{json.dumps(str(game))}], 'out')"
        )
        subprocess.run([sys.executable, "-c", script], cwd=code.parent, check=True)
        return (code.parent / "out/user.lua").read_text()

    assert exported() == exported(edit)
    assert exported().endswith("-- newer")


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_long_run_shows_progress_only_on_a_terminal(game, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(command, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert main(["export", str(game), "-o", str(game / "out")]) == 0
    out, err = capsys.readouterr()
    assert out == f"Wrote 6 files to {game / 'out'}\n"
    assert ("Exporting… 100%" in err, "\r" in err) == (is_terminal, is_terminal)
