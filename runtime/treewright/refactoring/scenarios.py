"""The names in scenario and trial files. They are changed in the text, so that comments and layout stay."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from treewright.files.json.reader import parse_json
from treewright.lua.script import MemberUse, Role
from treewright.problems import TreeError
from treewright.refactoring.members import event_uses, member_uses, renamed
from treewright.refactoring.sources import PROJECT, AttributePath, Changes, Hit, NameTaken, Sources, line_hit

_TOKEN = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|[\[\]{},]', re.DOTALL)
_SCRIPTS: dict[AttributePath, Role] = {("lua",): Role.BLOCK, ("expect", "check"): Role.VALUE}


class Word(NamedTuple):
    """A JSON string. The path of a key is that of its object."""

    path: AttributePath
    is_key: bool
    text: str
    start: int
    end: int

    @property
    def place(self) -> AttributePath:
        """The path within its step, as a step takes the same values that the whole scenario starts with."""
        return self.path[2:] if self.path[:1] == ("steps",) else self.path


# Each word that is a use, and what a rename makes of it.
Edits = list[tuple[Word, str]]


class ScenarioText(NamedTuple):
    file: str
    text: str
    words: list[Word]
    # The key of the tree that it runs alone; empty where it runs the world.
    tree: str

    def hits(self, words: Iterable[Word]) -> list[Hit]:
        return list(dict.fromkeys(line_hit(self.file, self.text, word.start) for word in words))

    def rewrite(self, changes: Changes, edits: Edits) -> None:
        keys, text = {(word.path, word.text) for word in self.words if word.is_key}, self.text
        keys -= {(word.path, word.text) for word, _ in edits if word.is_key}
        for word, new in sorted(edits, key=lambda edit: -edit[0].start):
            if word.is_key and (word.path, new) in keys:
                raise NameTaken(new, self.file)
            keys |= {(word.path, new)} if word.is_key else set()
            text = text[: word.start] + json.dumps(new, ensure_ascii=False) + text[word.end :]
        if text != self.text:
            changes.texts[self.file] = (changes.texts.get(self.file, (self.text,))[0], text)


def words_of(text: str) -> Iterator[Word]:
    # For each open list the index, and for each open object the key, or None before it.
    path: list[str | int | None] = []
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        if first in "[{":
            path.append(0 if first == "[" else None)
        elif first in "]}":
            path.pop()
        elif first == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        elif first == '"' and path:
            word, is_key = json.loads(token[0], strict=False), path[-1] is None
            yield Word(tuple(step for step in path if step is not None), is_key, word, *token.span())
            if is_key:
                path[-1] = word


def step_lines(text: str, step: int) -> tuple[int, int] | None:
    """The first and last line that hold a word of this step. All count from 1."""
    with suppress(ValueError, IndexError):
        starts = [word.start for word in words_of(text) if word.path[:2] == ("steps", step - 1)]
        return text.count("\n", 0, starts[0]) + 1, text.count("\n", 0, starts[-1]) + 1
    return None


def scenarios(sources: Sources) -> Iterator[ScenarioText]:
    """The project's scenarios, less those that cannot be read. A trial counts as one that runs the world."""
    for file, text in sources.scenarios.items():
        try:
            data = parse_json(text)
        except TreeError:
            continue
        written = data.get("tree") if isinstance(data, dict) else None
        tree = _tree_key(sources, file, written) if written and isinstance(written, str) else ""
        yield ScenarioText(file, text, list(words_of(text)), tree)


def _tree_key(sources: Sources, file: str, written: str) -> str:
    path = sources.project.drivers.get(written, written).replace("\\", "/")
    start = posixpath.dirname(file) if path.startswith(("./", "../")) else ""
    return posixpath.normpath(posixpath.join(start, path))


def key_edits(sources: Sources, scenario: ScenarioText, old: str, new: str) -> Edits:
    edits: Edits = []
    params = tree.params if (tree := sources.trees.get(scenario.tree)) else {}
    naming = {("params", name) for name, spec in params.items() if spec.type == "key"}
    for word in scenario.words:
        if word.is_key:
            is_entry = word.place in (("blackboard",), ("expect", "blackboard"))
            if is_entry and (word.text == old or word.text.startswith(old + ".")):
                edits.append((word, new + word.text[len(old) :]))
        elif word.path in naming and word.text == old:
            edits.append((word, new))
    return edits + _script_edits(scenario, lambda source, role: member_uses(source, role, "bb", old), new)


def event_edits(scenario: ScenarioText, old: str, new: str) -> Edits:
    edits = [
        (word, new)
        for word in scenario.words
        if word.text == old
        and not word.is_key
        and [step for step in word.place if isinstance(step, str)] in (["events"], ["events", "name"])
    ]
    return edits + _script_edits(scenario, lambda source, role: event_uses(source, role, old), new)


def _script_edits(scenario: ScenarioText, find: Callable[[str, Role], list[MemberUse]], new: str) -> Edits:
    edits: Edits = []
    lines: dict[AttributePath, list[Word]] = {}
    for word in scenario.words:
        if not word.is_key and (word.place in _SCRIPTS or word.place[:-1] in _SCRIPTS):
            lines.setdefault(word.path if word.place in _SCRIPTS else word.path[:-1], []).append(word)
    for path, words in lines.items():
        source = "\n".join(word.text for word in words)
        uses = find(source, _SCRIPTS.get(path[2:], Role.BLOCK))
        fresh = renamed(source, uses, new).split("\n")
        for word in words:
            count = word.text.count("\n") + 1
            if (text := "\n".join(fresh[:count])) != word.text:
                edits.append((word, text))
            del fresh[:count]
    return edits


def key_uses(sources: Sources, key: str, counts: Callable[[ScenarioText], bool]) -> list[Hit]:
    return [
        hit
        for scenario in filter(counts, scenarios(sources))
        for hit in scenario.hits(word for word, _ in key_edits(sources, scenario, key, key + "_"))
    ]


def entries(scenario: ScenarioText, table: str, name: str) -> list[Word]:
    """The keys called `name` in the scenario's "params" or "outcomes"."""
    return [word for word in scenario.words if word.is_key and word.place == (table,) and word.text == name]


def rename_entries(
    sources: Sources, changes: Changes, table: str, old: str, new: str, trees: Collection[str] | None = None
) -> None:
    for scenario in scenarios(sources):
        if trees is None or scenario.tree in trees:
            scenario.rewrite(changes, [(word, new) for word in entries(scenario, table, old)])


def tree_words(sources: Sources, scenario: ScenarioText, file: str) -> list[Word]:
    """Where it gives the tree's path: as the one to run, unless by its role, or for the world."""
    return [
        word
        for word in scenario.words
        if not word.is_key
        and (
            (word.path == ("tree",) and scenario.tree == file and word.text not in sources.project.drivers)
            or (
                word.path[0] in ("settings", "drivers", "set") and sources.resolve(PROJECT, word.text) == file
            )
        )
    ]
