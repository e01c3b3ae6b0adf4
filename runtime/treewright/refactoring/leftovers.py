"""What may still mean the old name after a rename, but cannot be changed without guessing."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator

from treewright.lua.script import Role
from treewright.model import Json, Node, Tree
from treewright.refactoring.members import lines_matching, lines_naming, lines_quoting, member_uses
from treewright.refactoring.rosters import (
    cells_of_key,
    cells_of_tree,
    cells_with,
    columns_of_parameter,
)
from treewright.refactoring.scenarios import key_uses, scenarios
from treewright.refactoring.sources import (
    PROJECT,
    AttributePath,
    Hit,
    Holder,
    Sources,
    line_hit,
    scripts,
    strings,
)
from treewright.refactoring.trees import parameter_in_types
from treewright.rosters import is_workbook

# The blackboard as a whole, or indexed by something computed.
_LOOSE_BLACKBOARD = re.compile(r"""(?<![\w.])bb\b(?!\s*(?:[.:]|\[\s*(?:"[^"]*"|'[^']*')\s*\]))""")
_COMMENT_LINE = re.compile(r"\s*(?:--|#)")


def _quoted(name: str) -> str:
    return rf"""["']{re.escape(name)}["']|\[\[{re.escape(name)}\]\]"""


def _as_member(name: str) -> re.Pattern[str]:
    others = r"(?<!\bself)(?<!\bstate)(?<!\bshared)"
    return re.compile(rf"{others}\.{re.escape(name)}(?!\w)|{_quoted(name)}")


def _in_code(sources: Sources, pattern: re.Pattern[str]) -> list[Hit]:
    hits = (
        line_hit(file, text, match.start())
        for file, text in sources.code.items()
        for match in pattern.finditer(text)
    )
    return [hit for hit in dict.fromkeys(hits) if not _COMMENT_LINE.match(hit.text)]


def _in_settings(sources: Sources, names: Collection[str]) -> list[Hit]:
    found = strings(sources.project.settings, ("settings",), keys=True)
    return [sources.project_holder.hit(path, text) for path, text in found if text in names]


def _in_all_settings(sources: Sources, names: Collection[str]) -> list[Hit]:
    """The project's, and those that scenarios and trials give their world."""
    hits = _in_settings(sources, names)
    for each in scenarios(sources):
        hits += each.hits(
            w for w in each.words if w.text in names and w.path[:1] in (("settings",), ("set",))
        )
    return hits


def _computed_keys(sources: Sources, key: str, within: Collection[str] | None) -> Iterator[Hit]:
    pattern, quoted = _as_member(key), re.compile(_quoted(key))
    types = sources.project.types
    loose_types = {
        path[1] for path, source, _ in scripts(sources.project) if _LOOSE_BLACKBOARD.search(source)
    }
    for file in (*sources.files(within), PROJECT):
        holders = list(sources.holders(file))
        is_loose = any(
            _LOOSE_BLACKBOARD.search(text) for each in holders for _, text, _ in scripts(each.model)
        )
        for holder in holders if is_loose else ():
            for path, source, _ in scripts(holder.model):
                wanted = pattern if _LOOSE_BLACKBOARD.search(source) else quoted
                for number, line in enumerate(source.split("\n"), 1):
                    if wanted.search(line):
                        yield holder.hit(path, source, number)
        for holder in holders:
            node = holder.model
            if is_loose or (isinstance(node, Node) and node.type in types.keys() & loose_types):
                yield from (holder.hit(at, key) for at, value, _ in sources.arguments(holder) if value == key)


def of_key(sources: Sources, key: str, within: Collection[str] | None) -> list[Hit]:
    return [
        *_computed_keys(sources, key, within),
        *(hit for hit in cells_of_key(sources, key, within) if is_workbook(hit.file)),
        *key_uses(sources, key, lambda scenario: not scenario.tree),
        *_in_all_settings(sources, {key}),
        *_in_code(sources, _as_member(key)),
    ]


def of_bound_type(sources: Sources, name: str) -> list[Hit]:
    word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
    return [*_in_settings(sources, {name}), *_in_code(sources, word)]


def of_member(sources: Sources, name: str) -> list[Hit]:
    """For a bound type's argument."""
    return [*_in_settings(sources, {name}), *_in_code(sources, _as_member(name))]


def of_parameter(sources: Sources, file: str, name: str) -> list[Hit]:
    in_types = parameter_in_types(sources, file, name) if file in sources.trees else []
    # A workbook's column keeps its values through the roster's `columns`, but also its old heading.
    columns = [hit for hit in columns_of_parameter(sources, [file], name) if is_workbook(hit.file)]
    return [*in_types, *columns, *_in_all_settings(sources, {name}), *_in_code(sources, _as_member(name))]


def of_tree(sources: Sources, file: str) -> list[Hit]:
    """A world that is given a folder looks for its trees there by their names."""
    folder, name = posixpath.split(file)
    stem = name.partition(".")[0]
    names = {folder, folder + "/", posixpath.join(folder, stem)} - {"", "/"} if folder else {name}
    in_code = re.compile(rf"(?<![\w-]){re.escape(name)}")
    return [*_in_all_settings(sources, names), *_in_code(sources, in_code), *cells_of_tree(sources, file)]


def _in_scripts(sources: Sources, lines: Callable[[str, Role], Iterable[int]]) -> list[Hit]:
    return [
        holder.hit(path, source, line)
        for holder in sources.holders()
        for path, source, role in scripts(holder.model)
        for line in dict.fromkeys(lines(source, role))
    ]


def _in_scenario_texts(sources: Sources, pattern: re.Pattern[str]) -> list[Hit]:
    return [
        hit
        for each in scenarios(sources)
        for hit in each.hits(w for w in each.words if pattern.search(w.text))
    ]


def of_event(sources: Sources, name: str) -> list[Hit]:
    """A text that is the name may reach `send` or `event` through a variable or an argument."""
    quoted = re.compile(_quoted(name))
    arguments = [
        holder.hit(path, name)
        for holder in sources.holders()
        for path, value, spec in sources.arguments(holder)
        if value == name and (spec is None or spec.type != "key")
    ]
    return [
        *_in_scripts(sources, lambda source, _: lines_quoting(source, quoted)),
        *arguments,
        *_in_all_settings(sources, {name}),
        *_in_scenario_texts(sources, quoted),
        *_in_code(sources, quoted),
    ]


def of_enum_value(sources: Sources, value: str) -> list[Hit]:
    """Wherever it stands as a word, other than in a path: it may be a table's key, or in a fuzzy rule."""
    word = re.compile(rf"(?<!\w)(?<!\w/){re.escape(value)}(?!\w|/\w|\.bt\.json)")
    # Scripts are full of numbers that are no enum's.
    in_code = word if re.search(r"[^\d.-]", value) else re.compile(_quoted(value))
    return [
        *_in_scripts(sources, lambda source, _: lines_matching(source, in_code)),
        *dict.fromkeys(
            holder.hit(path, text)
            for holder, start, given in _free_data(sources)
            for path, text in strings(given, start, keys=True)
            if in_code.search(text) or text == value
        ),
        *_in_scenario_texts(sources, in_code),
        *_in_code(sources, in_code),
        *cells_with(sources, lambda text: bool(word.search(text))),
    ]


def _free_data(sources: Sources) -> Iterator[tuple[Holder, AttributePath, Json]]:
    """The arguments, defaults, blackboards and settings."""
    for holder in sources.holders():
        for path, value, spec in sources.arguments(holder):
            if spec is None or spec.type != "key":
                yield holder, path, value
        if isinstance(holder.model, Tree):
            yield from ((holder, ("blackboard", key), each) for key, each in holder.model.blackboard.items())
    yield sources.project_holder, ("settings",), sources.project.settings


def of_module(sources: Sources, name: str) -> list[Hit]:
    indexed = re.compile(rf"(?<![\w./]){re.escape(name)}[.:\[](?!lua\b)")
    return [
        *_in_scripts(sources, lambda source, role: lines_naming(source, role, name)),
        *_in_scenario_texts(sources, indexed),
        *_in_code(sources, indexed),
    ]


def of_owner_member(sources: Sources, name: str) -> list[Hit]:
    word = re.escape(name)
    return [
        *_in_scripts(sources, lambda text, role: (use.line for use in member_uses(text, role, "self", name))),
        *_in_scenario_texts(sources, re.compile(rf"^{word}$|\bself[.:]{word}(?!\w)")),
        *_in_code(sources, re.compile(rf"[.:]{word}(?!\w)|(?<!\w){word}\s*=(?!=)|{_quoted(name)}")),
    ]
