"""Checks and exports rosters of ten columns on three trees, beside only reading their files."""

import csv
import json
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import openpyxl
from lupa.lua54 import LuaRuntime
from python_calamine import CalamineWorkbook
from tables import parser_with_all, print_table

from treewright.exporting import export_paths
from treewright.files.formats import PROJECT_FORMAT

NUMBERS = [f"number{n}" for n in range(6)]
SKILLS = ["bite", "roar", "spit"]
MEMORY = """
local function used() collectgarbage(); collectgarbage(); return collectgarbage("count") * 1024 end
local source, before = ..., used()
local rows = load(source)()
return used() - before, rows
"""


def write_project(folder: Path, count: int, suffix: str) -> Path:
    params = {name: {"type": "number", "default": 1} for name in NUMBERS}
    params["skills"] = {"type": "choice", "choices": SKILLS, "many": True, "default": []}
    root = {"id": "a", "type": "wait", "args": {"seconds": {"lua": "params.number0"}}}
    files = {f"tree{n}.bt.json": {"format": "treewright/1", "params": params, "root": root} for n in range(3)}
    files["treewright.json"] = {"format": PROJECT_FORMAT, "rosters": {"monsters": {"file": f"m.{suffix}"}}}
    for name, data in files.items():
        (folder / name).write_text(json.dumps(data), encoding="utf-8")
    rows = [["id", "tree", "name", "skills", *NUMBERS]]
    for n in range(count):
        numbers = [n * step % 997 / 4 for step in range(1, len(NUMBERS) + 1)]
        rows.append([n, f"tree{n % 3}", f"Monster {n}", "|".join(SKILLS[n % 3 :]), *numbers])
    path = folder / f"m.{suffix}"
    if suffix == "csv":
        with path.open("w", newline="", encoding="utf-8") as stream:
            csv.writer(stream).writerows(rows)
    else:
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    return path


def read_only(path: Path) -> object:
    if path.suffix == ".csv":
        return list(csv.reader(path.read_text(encoding="utf-8").splitlines()))
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()


def seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f}"


def measure(count: int, suffix: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        path = write_project(folder, count, suffix)
        row = {
            "Table": f"{count:,} rows, {suffix}",
            "Only reading the cells, s": seconds(partial(read_only, path)),
            "Check and export, s": seconds(partial(export_paths, [folder], folder / "out")),
        }
        used, _ = LuaRuntime().execute(MEMORY, (folder / "out/monsters.lua").read_bytes())
        return row | {"Lua bytes a row": f"{used / count:.0f}"}


if __name__ == "__main__":
    parser_with_all(__doc__).parse_args()
    print_table([measure(count, suffix) for suffix in ("csv", "xlsx") for count in (5_000, 50_000)])
