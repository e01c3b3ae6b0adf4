"""Plants faults in the samples, one at a time, and asks the explorer and the checks about each."""

from __future__ import annotations

import copy
import json
import re
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import tree_sitter
import tree_sitter_lua

from treewright.checks.bundles import check_trees
from treewright.exploring.dismissing import with_dismissals
from treewright.exploring.driver import Driver
from treewright.exploring.explorer import explore
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.search import Search
from treewright.exploring.targets import Target, targets_of
from treewright.files import Library
from treewright.model import Json
from treewright.project import PROJECT_FILE
from treewright_samples import arena, soccer

EXAMPLES = Path(__file__).parent.parent / "examples"
SAMPLES = {
    "arena": arena.INFO.sample,
    "soccer": soccer.INFO.sample,
    **{path.parent.name: path.parent for path in sorted(EXAMPLES.glob(f"*/{PROJECT_FILE}"))},
}
ON_EXIT, TRANSITION, PRIORITY, NIL_TEST = KINDS = (
    "A dropped on_exit",
    "A dropped transition",
    "A swapped priority",
    "A missing nil test",
)
_CONDITIONS = ("precondition", "test", "when")
_SCRIPTS = (*_CONDITIONS, "on_enter", "update", "on_exit", "action")
_PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_lua.language()))


@dataclass(frozen=True)
class Mutant:
    kind: str
    sample: str
    file: str
    place: str
    # The file's new text.
    text: str
    # The node type that is changed, if the file is no tree.
    type: str = ""

    def __str__(self) -> str:
        return f"{self.sample}/{self.file}: {self.place}"


@dataclass(frozen=True)
class Verdict:
    findings: list[Finding]
    runs: int
    seconds: float
    # Whether the checks, which run nothing, have a new complaint.
    is_checked: bool


def all_mutants() -> Iterator[Mutant]:
    """Soccer's teams have copies of some files, which count once."""
    seen = set()
    for sample, folder in SAMPLES.items():
        library = Library(folder)
        for path in [*library.tree_paths(), folder / PROJECT_FILE]:
            text = path.read_text(encoding="utf-8")
            if text not in seen:
                seen.add(text)
                yield from _of_json(sample, library.key(path), json.loads(text))
        for name, node_type in library.project.own_types.items():
            if node_type.file and ":" not in name:
                text = library.path(node_type.file).read_text(encoding="utf-8")
                for kind, place, changed in _of_node_file(text):
                    yield Mutant(kind, sample, node_type.file, place, changed, name)


def judge(mutant: Mutant, runs: int, seed: int = 0) -> Verdict:
    """Explores the first tree that uses what was changed, until a fault shows or the runs are spent."""
    original = Library(SAMPLES[mutant.sample])
    target = next(it for it in targets(original) if _is_touched(it, mutant, original))
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(original.folder, folder, dirs_exist_ok=True)
        Path(folder, mutant.file).write_text(mutant.text, encoding="utf-8")
        library = Library(Path(folder))
        is_checked = _complaints(library, target) > _complaints(original, target)
        is_new = _news_test(mutant.sample, target.key, runs, seed)
        began = time.process_time()
        findings, made = _first_news(library, target, runs, seed, is_new)
        return Verdict(findings, made, time.process_time() - began, is_checked)


def targets(library: Library) -> list[Target]:
    return targets_of(library, library.tree_paths(), library.project.rosters)[0]


@cache
def _news_test(sample: str, key: str, runs: int, seed: int) -> Callable[[Finding], bool]:
    """Tells what a planted fault caused from what so many runs find without it."""
    library = Library(SAMPLES[sample])
    rows = next(it.rows for it in targets(library) if it.key == key)
    known = {it.identity for it in explore(library, library.path(key), runs, seed, rows)}
    # A node that takes many runs to reach could be missed by chance.
    search = Search(Driver(library, library.path(key)), seed, list(rows.values()))
    while search.made < runs // 4:
        search.next()
    easy = {(it.tree, it.id) for number, it in enumerate(search.driver.nodes, 1) if number in search.entered}

    def is_new(finding: Finding) -> bool:
        is_sure = finding.kind is not Kind.UNREACHED or (finding.tree, finding.node_id) in easy
        return is_sure and finding.dismissed is None and finding.identity not in known

    return is_new


class _Found(Exception):
    pass


def _first_news(
    library: Library, target: Target, runs: int, seed: int, is_new: Callable[[Finding], bool]
) -> tuple[list[Finding], int]:
    def look(made: int, findings: list[Finding]) -> None:
        if news := [it for it in with_dismissals(findings, library) if is_new(it)]:
            raise _Found(news, made)

    try:
        look(runs, explore(library, library.path(target.key), runs, seed, target.rows, look))
    except _Found as found:
        return found.args[0], found.args[1]
    return [], runs


def _is_touched(target: Target, mutant: Mutant, library: Library) -> bool:
    nodes = (node for key in target.uses for node in library.tree(library.path(key)).walk())
    return mutant.file in target.uses or any(node.type == mutant.type for node in nodes)


def _complaints(library: Library, target: Target) -> int:
    return len(check_trees(library.bundle(library.path(target.key))))


def _of_json(sample: str, file: str, data: Json) -> Iterator[Mutant]:
    for path, holder in _objects(data):
        type_name = path[1] if path[:1] == ("types",) and len(path) == 2 else ""
        label = holder.get("id") or type_name or ".".join(map(str, path))
        for kind, place, key, value in _changes(holder, path[-1:] == ("handlers",)):
            inner = changed = copy.deepcopy(data)
            for step in path:
                inner = inner[step]
            inner[key] = value
            yield Mutant(kind, sample, file, f"{label}, {place}", json.dumps(changed), type_name)


def _objects(data: Json, path: tuple[Json, ...] = ()) -> Iterator[tuple[tuple[Json, ...], Json]]:
    if isinstance(data, dict):
        yield path, data
    if isinstance(data, dict | list):
        for key, inner in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _objects(inner, (*path, key))


def _changes(holder: Json, are_handlers: bool) -> Iterator[tuple[str, str, str, Json]]:
    """For a node, type, transition or the handlers: the kind, the place, and a key with its new value."""
    if "on_exit" in holder:
        yield ON_EXIT, "on_exit", "on_exit", ""
    arrows = holder.get("transitions", [])
    for at in range(len(arrows)):
        yield TRANSITION, f"transition {at + 1}", "transitions", arrows[:at] + arrows[at + 1 :]
    for source in dict.fromkeys(arrow["from"] for arrow in arrows):
        for one, other in pairwise(at for at, arrow in enumerate(arrows) if arrow["from"] == source):
            place = f"transitions {one + 1} and {other + 1}"
            yield PRIORITY, place, "transitions", _swapped(arrows, one, other)
    children = holder["children"] if holder.get("type") == "selector" else []
    for one, other in pairwise(range(len(children))):
        place = f"{children[one]['id']} and {children[other]['id']}"
        yield PRIORITY, place, "children", _swapped(children, one, other)
    # A node's precondition guards its arguments, its other scripts and its children too.
    guarded = json.dumps(holder)
    for key in holder:
        if are_handlers or key in _SCRIPTS:
            source = holder[key] if isinstance(holder[key], str) else "\n".join(holder[key])
            if key in _CONDITIONS and not re.search(r"\breturn\b", source):
                source = f"return {source}"
            for test, changed in _without_nil_tests(source, guarded):
                yield NIL_TEST, f"{key}: {test}", key, changed


def _swapped(items: list[Json], one: int, other: int) -> list[Json]:
    items = list(items)
    items[one], items[other] = items[other], items[one]
    return items


def _of_node_file(text: str) -> Iterator[tuple[str, str, str]]:
    if "on_exit" in text:
        yield ON_EXIT, "on_exit", text.replace("on_exit", "never_called")
    yield from ((NIL_TEST, *each) for each in _without_nil_tests(text, text))


def _without_nil_tests(source: str, guarded: str) -> Iterator[tuple[str, str]]:
    """Has each `x ~= nil` be true, and each bare test of an `x` that the guarded text uses as a value."""
    data = source.encode()
    pending = [_PARSER.parse(data).root_node]
    for node in pending:
        pending += node.named_children
        text = data[node.start_byte : node.end_byte].decode()
        name = re.escape(text)
        as_value = rf'(?<![\w.]){name}\.\w|(\w\(|, ){name}[,)]|"lua": "{name}"'
        is_name = node.type in ("identifier", "dot_index_expression")
        is_comparison = node.type == "binary_expression" and re.fullmatch(r"[\w.]+ ~= nil", text)
        if is_comparison or (is_name and _is_tested(node) and re.search(as_value, guarded)):
            line = node.start_point.row + 1
            yield (
                f"{text} in line {line}",
                (data[: node.start_byte] + b"true" + data[node.end_byte :]).decode(),
            )


def _is_tested(node: tree_sitter.Node) -> bool:
    """Whether only its truth counts: it is a condition, a script's result, or part of one's logic."""
    above = node.parent
    if above is None:
        return False
    if above.type in ("if_statement", "elseif_statement"):
        return above.child_by_field_name("condition") == node
    if above.type == "expression_list":
        return above.named_child_count == 1 and above.parent.type == "return_statement"
    words = {child.type for child in above.children}
    return bool(words & {"and", "or", "not"} or above.type == "parenthesized_expression") and _is_tested(
        above
    )
