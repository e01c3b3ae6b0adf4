"""Small projects with one roster, "monsters"."""

import json

import openpyxl

from treewright.files import Library
from treewright.files.formats import PROJECT_FORMAT
from treewright.rosters import load_roster

PARAMS = {
    "flee": {"type": "number", "default": 0.2},
    "angry": {"type": "boolean", "default": False},
    "cry": {"type": "string", "default": ""},
    "waits": {"type": "number", "many": True, "default": None},
    "skills": {"type": "choice", "enum": "skill", "many": True, "default": None},
}
# Reports what it is given, and then spoils it.
SCRIPT = (
    "self.flee = params.flee\n"
    "if params.skills then self.count = #params.skills; params.skills[#params.skills + 1] = 'x' end\n"
    "return true"
)


def project(folder, table, file="m.csv", **spec):
    """`table` is a csv's text or bytes, or the rows of a workbook."""
    rosters = {"monsters": {"file": file, **spec}}
    data = {"format": PROJECT_FORMAT, "enums": {"skill": ["bite", "roar"]}, "rosters": rosters}
    (folder / "treewright.json").write_text(json.dumps(data), encoding="utf-8")
    tree = {
        "format": "treewright/1",
        "params": PARAMS,
        "root": {"id": "a", "type": "action", "update": SCRIPT},
    }
    for name in ("orc", "imp"):
        (folder / f"{name}.bt.json").write_text(json.dumps(tree), encoding="utf-8")
    if isinstance(table, list):
        workbook(table).save(folder / file)
    else:
        (folder / file).write_bytes(table.encode() if isinstance(table, str) else table)
    return Library(folder)


def workbook(rows):
    book = openpyxl.Workbook()
    book.active.title = "Monsters"
    for row in rows:
        book.active.append(row)
    return book


def roster(folder, table, file="m.csv", **spec):
    return load_roster(project(folder, table, file, **spec), "monsters")


def params(found):
    assert [str(problem) for problem in found.problems] == []
    return {id: row.params for id, row in found.rows.items()}
