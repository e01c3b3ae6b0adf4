"""How long checking and exporting take, how soon the command starts, and how soon a limit is refused."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
from tables import parser_with_all, print_table

from treewright import limits

TREES, SMALL_TREES = 200, 2000


def seconds(*words: object, status: int = 0, says: str = "", repeats: int = 1) -> float:
    """The least CPU time of a whole Python process, which other work on the machine affects little."""
    least = float("inf")
    for _ in range(repeats):
        before = psutil.Process().cpu_times()
        child = subprocess.run([sys.executable, *map(str, words)], capture_output=True, check=False)
        complaint = child.stderr.decode()
        after = psutil.Process().cpu_times()
        assert (child.returncode, says in complaint) == (status, True), complaint[:500]
        spent = after.children_user + after.children_system - before.children_user - before.children_system
        least = min(least, spent)
    return least


def export_again(path: Path, **expected: object) -> float:
    return seconds("-m", "treewright_editor", "export", path, "-o", path.parent / "out", **expected)


def export(path: Path, repeats: int = 1, **expected: object) -> float:
    """With no earlier export to build on."""
    times = []
    for _ in range(repeats):
        shutil.rmtree(path.parent / "out", ignore_errors=True)
        shutil.rmtree(os.environ["TREEWRIGHT_HOME"], ignore_errors=True)
        times.append(export_again(path, **expected))
    return min(times)


def write(path: Path, root: dict) -> Path:
    path.parent.mkdir(exist_ok=True)
    tree = {"format": "treewright/1", "blackboard": {"count": 0}, "root": root}
    path.write_text(json.dumps(tree), encoding="utf-8")
    return path


def branch(number: int) -> dict:
    """Nine nodes. No two branches share a script, so that nothing is saved by caching."""
    leaves = [
        {"type": "condition", "test": f"self.hp > {number}"},
        {"type": "action", "on_enter": f"bb.count = bb.count + {number}", "update": f"self:aim({number})"},
        {"type": "wait", "args": {"seconds": 1}},
        {
            "type": "cooldown",
            "args": {"seconds": 2},
            "children": [{"type": "action", "update": f"self:hit({number})"}],
        },
        {"type": "action", "update": [f"if self:near({number}) then return SUCCESS end", "return RUNNING"]},
        {"type": "set", "args": {"key": "count", "value": number}},
        {"type": "request", "args": {"name": "move", "data": {"lua": f"self.x + {number}"}}},
    ]
    return {"type": "sequence", "precondition": f"self.mode == {number}", "children": leaves}


def project(folder: Path) -> dict[str, float]:
    for tree in range(TREES):
        branches = [branch(tree * 11 + each) for each in range(11)]
        write(folder / "project" / f"tree{tree}.bt.json", {"type": "selector", "children": branches})
    small = write(folder / "small.bt.json", branch(0))
    reading = (
        "import json, pathlib, sys; [json.loads(p.read_bytes()) for p in pathlib.Path(sys.argv[1]).iterdir()]"
    )
    return {
        "Python starts and does nothing": seconds("-c", "pass", repeats=5),
        "`treewright export`, one tree of 9 nodes": export(small, repeats=5),
        f"Python only parses the JSON of {TREES} trees of 100 nodes": seconds(
            "-c", reading, folder / "project"
        ),
        "`treewright check`, those trees": seconds("-m", "treewright_editor", "check", folder / "project"),
        "`treewright export`, those trees (it checks them too)": export(folder / "project", repeats=2),
    }


def one_edit(folder: Path) -> dict[str, float]:
    def save(tree: int, first_branch: int) -> None:
        branches = [branch(first_branch + each) for each in range(3)]
        write(folder / "many" / f"tree{tree}.bt.json", {"type": "selector", "children": branches})

    for tree in range(SMALL_TREES):
        save(tree, tree * 3)
    first = export(folder / "many")
    before = {path: path.stat().st_mtime_ns for path in (folder / "out").iterdir()}
    save(7, SMALL_TREES * 3)
    again = export_again(folder / "many")
    assert [path.name for path, was in before.items() if path.stat().st_mtime_ns != was] == ["tree7.lua"]
    return {
        f"`treewright export`, {SMALL_TREES:,} trees of 28 nodes, the first time": first,
        "The same again, after an edit to one tree": again,
    }


def refusals(folder: Path) -> dict[str, float]:
    leaf = {"type": "action", "update": "self:act()"}
    deep = leaf
    for _ in range(limits.LEVELS):
        deep = {"type": "sequence", "children": [deep]}
    for level in range(40):
        uses = [{"type": "subtree", "tree": f"level{level + 1}.bt.json"}] * 2
        write(folder / f"level{level}.bt.json", {"type": "sequence", "children": uses})
    write(folder / "level40.bt.json", leaf)
    cases = {
        "A file of 65 MB": leaf | {"note": "x" * (65 << 20)},
        "100,001 nodes": {"type": "sequence", "children": [leaf] * limits.NODES},
        "1,400,000 nodes, in 63 MB": {"type": "sequence", "children": [leaf] * 1_400_000},
        "201 levels": deep,
        "Subtrees that double at each of 40 levels": {"type": "subtree", "tree": "level0.bt.json"},
        "A script of 60 MB": leaf | {"update": "f()\n" * (12 << 20)},
        "151 locals": leaf | {"update": "local a\n" * 151},
        "30,000 nested blocks": leaf | {"update": "do " * 30_000 + "end " * 30_000},
    }
    return {
        f"Refusing: {title}": export(write(folder / "past.bt.json", root), status=1, says="limit of")
        for title, root in cases.items()
    }


def main(folder: Path, everything: bool) -> None:
    times, refused = project(folder) | one_edit(folder), refusals(folder)
    times[f"Refusing a file past a limit, the slowest of {len(refused)} cases"] = max(refused.values())
    if everything:
        times |= refused
    print_table([{"Command": title, "CPU seconds": f"{spent:.2f}"} for title, spent in times.items()])


if __name__ == "__main__":
    options = parser_with_all(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TREEWRIGHT_HOME"] = str(Path(scratch, "home"))
        main(Path(scratch), options.all)
