"""What a generated file may replace, and writes that are killed or fail."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.checkout import STORED
from tests.files.making import act, node, tree, write
from treewright.compiler.export import SIGNATURE
from treewright.files import write_all
from treewright_editor.cli import main

posix = pytest.mark.skipif(os.name != "posix", reason="needs links and signals")
MINE = "-- Mine\nreturn { speed = 3 }\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write(tmp_path / "game/treewright.json", {"format": "treewright-project/1"})
    write(
        tmp_path / "game/a.bt.json", tree(node("selector", act("return SUCCESS"), act(precondition="bb.x")))
    )
    write(
        tmp_path / "game/a.scenario.json", {"tree": "a.bt.json", "steps": [{"expect": {"status": "success"}}]}
    )
    monkeypatch.chdir(tmp_path / "game")


COMMANDS = {
    "x.lua": ["export", ".", "-o"],
    "x.json": ["export", ".", "-o"],
    "probe.lua": ["probe", "-o"],
    "x.svg": ["render", "a.bt.json", "-o"],
    "x.png": ["render", "a.bt.json", "--dark", "-o"],
    "x.xml": ["test", ".", "--junit"],
}


@pytest.mark.parametrize("linked", [False, pytest.param(True, marks=posix)])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_replaces_only_an_empty_file_or_its_own_kind(name, linked, capsys, qapp):
    real = write(Path("../mine" if linked else name), MINE)
    if linked:
        Path(name).symlink_to(real)
    assert main([*COMMANDS[name], name]) == 1
    message = capsys.readouterr().err
    assert name in message and "not overwritten" in message and real.read_text(encoding="utf-8") == MINE
    write(real, "")
    assert [main([*COMMANDS[name], name]) for _ in range(2)] == [0, 0] and real.stat().st_size


def test_a_picture_does_not_replace_artwork(qapp):
    from PySide6.QtGui import QImage

    image = QImage(8, 8, QImage.Format.Format_RGB32)
    image.fill("white")
    image.save("art.png")
    assert main(["render", "a.bt.json", "-o", "art.png"]) == 1 and QImage("art.png").width() == 8


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "head", ["", "-- 版权\n" * 3000, "--[[\nLicence\n]]\nlocal require = import\n"], ids=len
)
@pytest.mark.parametrize("out", ["one.lua", "all.lua", "all.json"])
def test_a_build_steps_lines_do_not_disguise_an_export(out, head, encoding):
    if out.startswith("all"):
        write(Path("b.bt.json"), tree(act()))
    assert main(["export", ".", "-o", out]) == 0
    text = Path(out).read_text(encoding="utf-8")
    Path(out).write_text(head + text, encoding=encoding, newline="\r\n")
    assert main(["export", ".", "-o", out]) == 0 and Path(out).read_text(encoding="utf-8") == text


def test_stored_exports_are_known():
    for name, text in (
        ("x.json", (STORED / "export-1.json").read_text(encoding="utf-8")),
        ("x.lua", f"-- Guard\n{SIGNATURE}\nreturn _rt.Tree\n"),
    ):
        assert main(["export", ".", "-o", str(write(Path(name), text))]) == 0


@pytest.mark.parametrize(
    "text",
    [
        f'local mark = "{SIGNATURE}"\n',
        f"local mark = [[\n{SIGNATURE}\n]]\nreturn mark\n",
        json.dumps({"outputs": [{"format": "treewright-export/1"}]}, indent=2),
        '{"format": "treewright-export/2"}',
    ],
)
def test_a_file_that_quotes_an_export_or_is_newer_is_kept_and_stops_the_rest(text):
    write(Path("b.bt.json"), tree(act()))
    mine = write(Path("out/b.lua"), text)
    assert main(["export", ".", "-o", "out"]) == 1
    assert list(Path("out").iterdir()) == [mine] and mine.read_text(encoding="utf-8") == text


@posix
def test_two_exports_never_share_a_file(capsys):
    write(Path("b.bt.json"), tree(act()))
    write(Path("out/a.lua"), "")
    Path("out/b.lua").symlink_to("a.lua")
    assert main(["export", ".", "-o", "out"]) == 1 and "one file" in capsys.readouterr().err


@posix
def test_embedded_files_from_outside_are_named(capsys):
    for name in ("../far.lua", "../linked.lua", "../unused.lua", "near.lua"):
        write(Path(name), MINE)
    Path("link.lua").symlink_to("../linked.lua")
    modules = {"far": "../far.lua", "link": "link.lua", "unused": "../unused.lua", "near": "near.lua"}
    write(Path("treewright.json"), {"modules": modules})
    write(Path("../part.bt.json"), tree(act("bb.x = far.speed + link.speed + near.speed")))
    write(Path("a.bt.json"), tree(node("subtree", tree="../part.bt.json")))
    assert main(["export", ".", "-o", "out"]) == 0
    lines = [line for line in capsys.readouterr().err.splitlines() if line.startswith("Embedded")]
    assert [Path(line.split(",")[0]).name for line in lines] == ["far.lua", "linked.lua", "part.bt.json"]


@pytest.mark.parametrize(("percent", "failures"), [("100", 1), ("50", 0)])
def test_a_missed_coverage_is_a_failure_in_the_junit_file(percent, failures):
    assert main(["test", ".", "--min-coverage", percent, "--junit", "x.xml"]) == failures
    root = ElementTree.parse("x.xml").getroot()
    assert int(root.get("failures")) == len(root.findall(".//failure")) == failures


@posix
def test_a_killed_writes_drafts_go_with_the_next_write_but_not_while_it_lives():
    code = (
        "import os, pathlib, treewright.files\n"
        "os.fsync = lambda _: (print(flush=True), input())\n"
        "treewright.files.write_atomic('out/other.lua', 'x')"
    )
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        assert main(["export", ".", "-o", "out"]) == 0 and len(list(Path("out").iterdir())) == 2
        child.kill()
    # An old draft of unknown origin goes too; other hidden files stay.
    for name in (".a.lua.0123abcd.tmp", ".notes.tmp"):
        os.utime(write(Path("out", name), "x"), (0, 0))
    assert main(["export", ".", "-o", "out"]) == 0
    assert sorted(path.name for path in Path("out").iterdir()) == [".notes.tmp", "a.lua"]


def test_a_replace_that_fails_midway_puts_the_old_files_back(monkeypatch):
    first, last, replace = write(Path("out/a"), "old"), write(Path("out/z"), "old"), Path.replace

    def failing(draft, target):
        if target.name == "z":
            raise OSError(errno.EIO, "Bad disk")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", failing)
    with pytest.raises(OSError, match="Bad disk") as raised:
        write_all({first: "new", Path("out/new"): "new", last: "new"})
    assert raised.value.filename == str(last)
    assert {path.name: path.read_bytes() for path in Path("out").iterdir()} == {"a": b"old", "z": b"old"}
