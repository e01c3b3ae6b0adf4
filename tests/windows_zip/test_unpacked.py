"""The built zip that TREEWRIGHT_ZIP names, on Windows or through the `wine` on the PATH."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.checkout import blocks

pytestmark = pytest.mark.skipif("TREEWRIGHT_ZIP" not in os.environ, reason="TREEWRIGHT_ZIP names no zip")

IMPORTS = """
import asyncio, bz2, csv, ctypes, decimal, hashlib, lzma, multiprocessing, sqlite3, ssl, statistics, unittest
import uuid, xml.etree.ElementTree, zoneinfo
import babel, cmaes, defusedxml, lupa.luajit21, networkx, numpy.linalg, python_calamine, xlrd
import sys, beside
assert not sys.flags.hash_randomization
assert "守卫".encode("gbk") and numpy.linalg.det([[2, 0], [0, 1]]) == 2
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    place = tmp_path_factory.mktemp("zip") / "策划 工具"
    with zipfile.ZipFile(os.environ["TREEWRIGHT_ZIP"]) as built:
        built.extractall(place)
    return place / "Treewright"


@pytest.fixture
def start(tmp_path):
    """Runs a program on a desk that has another Python and another Qt, and stray modules."""
    for name in ("json.py", "sitecustomize.py", "treewright_editor.py"):
        (tmp_path / name).write_text("import os; os._exit(99)", encoding="ascii")
    others = dict.fromkeys(("PYTHONHOME", "PYTHONPATH", "QT_PLUGIN_PATH"), str(tmp_path))

    def run(program, *words, **more):
        return subprocess.run(
            [*([] if sys.platform == "win32" else ["wine"]), str(program), *words],
            cwd=tmp_path,
            env=os.environ | others | more,
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
        )

    return run


@pytest.fixture
def treewright(folder, start):
    def run(*words, **more):
        done = start(folder / "treewright.exe", *words, **more)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize(("sample", "result"), [("arena", "damage_dealt"), ("soccer", "possession")])
def test_a_sample_is_made_exported_and_run(treewright, tmp_path, sample, result):
    treewright("new", "新 项目", "--sample", sample)
    treewright("export", "新 项目", "-o", "导出")
    assert list((tmp_path / "导出").rglob("*.lua"))
    assert result in treewright("run", "新 项目", "--seconds", "2")


def test_a_tree_is_drawn_in_chinese(treewright, tmp_path):
    tree = {"format": "treewright/1", "root": {"type": "sequence", "children": [{"type": "wait"}]}}
    (tmp_path / "a.bt.json").write_text(json.dumps(tree), encoding="ascii")
    treewright("render", "a.bt.json", "-o", "a.svg", TREEWRIGHT_LANGUAGE="zh_CN")
    assert "等待" in (tmp_path / "a.svg").read_text(encoding="utf-8")


def test_a_projects_own_world_imports_the_standard_library(treewright, tmp_path):
    project, tree = blocks("own-world.md", "json")[:2]
    world = IMPORTS + blocks("own-world.md", "python")[0]
    (tmp_path / "池塘").mkdir()
    files = {"pond.py": world, "beside.py": "", "treewright.json": project, "fish.bt.json": tree}
    for name, text in files.items():
        (tmp_path / "池塘" / name).write_text(text, encoding="utf-8")
    assert treewright("run", "池塘", "--trust", "--seconds", "10") == blocks("own-world.md", "text")[0]


def test_the_python_that_git_starts_is_not_disturbed(folder, start):
    done = start(folder / "python" / "python.exe", "-P", "-m", "treewright_editor", "--version")
    assert done.stdout.startswith("treewright ")


def test_running_writes_nothing_into_the_folder(folder, treewright):
    treewright("new", "demo", "--sample", "arena")
    treewright("run", "demo", "--seconds", "1")
    with zipfile.ZipFile(os.environ["TREEWRIGHT_ZIP"]) as built:
        packed = set(built.namelist())
    assert {
        path.relative_to(folder.parent).as_posix() for path in folder.rglob("*") if path.is_file()
    } == packed


def test_a_program_taken_out_of_its_folder_says_so(folder, start, tmp_path):
    done = start(shutil.copy(folder / "treewright.exe", tmp_path), "--version")
    assert done.returncode == 1 and "python" in done.stderr and "Treewright" in done.stderr


def test_a_missing_dll_is_named(folder, start):
    dll = folder / "python" / "zlib.dll"
    hidden = dll.rename(dll.with_suffix(".hidden"))
    try:
        done = start(folder / "treewright.exe", "--version")
    finally:
        hidden.rename(dll)
    assert done.returncode == 1 and "zlib.dll" in done.stderr


def test_the_licences_and_the_manual_are_there(folder):
    licences = folder / "licences"
    for info in (folder / "python" / "packages").glob("*.dist-info"):
        name = info.name.partition("-")[0].lower()
        (place,) = (path for path in licences.iterdir() if path.name.lower().replace("-", "_") == name)
        assert any(place.iterdir())
    assert b"GNU LESSER GENERAL PUBLIC LICENSE" in (licences / "texts" / "LGPL-3.0.txt").read_bytes()
    assert b"PYTHON SOFTWARE FOUNDATION" in (licences / "python" / "LICENSE").read_bytes()
    assert (folder / "manual" / "tutorial.md").is_file()
