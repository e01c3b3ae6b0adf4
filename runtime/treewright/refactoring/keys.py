"""The uses of a blackboard key."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from treewright.lua.literals import lua_string
from treewright.lua.script import MemberUse
from treewright.model import Lua, Tree
from treewright.refactoring.members import member_uses, members_of, renamed
from treewright.refactoring.presets import change_preset_values, rename_preset_entries
from treewright.refactoring.rosters import cells_of_key, rename_key_cells
from treewright.refactoring.scenarios import key_edits, key_uses, scenarios
from treewright.refactoring.sources import (
    PROJECT,
    AttributePath,
    Changes,
    Hit,
    Holder,
    NameTaken,
    Sources,
    rekeyed,
    scripts,
)
from treewright.refactoring.trials import rename_knob_values


class _Use(NamedTuple):
    holder: Holder
    path: AttributePath
    # A script with its `members`, or else an argument that names the key.
    value: Any
    members: list[MemberUse]


def _uses_in(sources: Sources, holder: Holder, key: str) -> Iterator[_Use]:
    for path, source, role in scripts(holder.model):
        if members := member_uses(source, role, "bb", key):
            yield _Use(holder, path, source, members)
    for path, value, spec in sources.arguments(holder):
        if spec is not None and spec.type == "key":
            is_quoted = isinstance(value, Lua) and value.source.strip() in (lua_string(key), f"'{key}'")
            if value == key or is_quoted:
                yield _Use(holder, path, value, [])
            elif spec.many and isinstance(value, list):
                yield from (_Use(holder, (*path, n), key, []) for n, item in enumerate(value) if item == key)


def _holders(sources: Sources, within: Collection[str] | None) -> Iterator[Holder]:
    return (holder for file in sources.files(within) for holder in sources.holders(file))


def _type_uses(sources: Sources, key: str, within: Collection[str] | None) -> list[_Use]:
    uses = list(_uses_in(sources, sources.project_holder, key))
    if within is None or not uses:
        return uses
    types = {node.type for file in within for node in sources.walk(file)}
    return [use for use in uses if use.path[1] in types]


def uses_of_key(sources: Sources, key: str, within: Collection[str] | None = None) -> list[Hit]:
    """Its declaration counts as a use."""
    hits = []
    for holder in _holders(sources, within):
        if isinstance(holder.model, Tree) and key in holder.model.blackboard:
            hits.append(holder.hit(("blackboard", key), key))
        for use in _uses_in(sources, holder, key):
            hits += _hits(use, key)
    hits += [hit for use in _type_uses(sources, key, within) for hit in _hits(use, key)]
    hits += cells_of_key(sources, key, within)
    return hits + key_uses(sources, key, lambda scenario: within is None or scenario.tree in within)


def trees_using_key(sources: Sources, key: str, among: Iterable[str]) -> list[str]:
    return [
        file
        for file in among
        if key in sources.trees[file].blackboard
        or any(next(_uses_in(sources, holder, key), None) for holder in sources.holders(file))
    ]


def keys_used(sources: Sources, file: str) -> list[str]:
    """The keys that one tree's own scripts and arguments name, declared or not."""
    keys = set()
    for holder in sources.holders(file):
        for _, source, role in scripts(holder.model):
            keys |= {use.key for use in members_of(source, role, "bb")}
        for _, value, spec in sources.arguments(holder):
            if spec is not None and spec.type == "key" and isinstance(value, str) and value:
                keys.add(value)
    return sorted(keys)


def _hits(use: _Use, key: str) -> list[Hit]:
    lines = dict.fromkeys(member.line for member in use.members)
    return [use.holder.hit(use.path, use.value, line) for line in lines] or [use.holder.hit(use.path, key)]


def trees_sharing(sources: Sources, file: str, key: str) -> set[str]:
    """The trees that must agree with this one on the key: through subtrees, bases, or a type using it."""
    binding = {use.path[1] for use in _type_uses(sources, key, None)}
    links: dict[object, set[object]] = {}
    for user in sources.trees:
        if base := sources.base_of(user):
            links.setdefault(user, set()).add(base)
            links.setdefault(base, set()).add(user)
        for node in sources.walk(user):
            if node.tree or node.type in binding:
                other = sources.resolve(user, node.tree) if node.tree else (PROJECT, node.type)
                links.setdefault(user, set()).add(other)
                links.setdefault(other, set()).add(user)
    reached: set[object] = {file}
    pending: list[object] = [file]
    while pending:
        fresh = links.get(pending.pop(), set()) - reached
        reached |= fresh
        pending += fresh
    return {each for each in sources.trees if each in reached}


def rename_key(sources: Sources, old: str, new: str, within: Collection[str] | None = None) -> Changes:
    """Raises NameTaken rather than merge two keys. `within` limits it to some trees and their types."""
    changes = Changes()
    uses = _type_uses(sources, old, within)
    clashes = {use.holder.file for use in _type_uses(sources, new, within)}
    for holder in _holders(sources, within):
        uses += _uses_in(sources, holder, old)
        if isinstance(holder.model, Tree) and old in holder.model.blackboard:
            changes.set(holder, ("blackboard",), rekeyed(holder.model.blackboard, old, new))
    clashes.update(trees_using_key(sources, new, sources.files(within)))
    for use in uses:
        given = Lua(lua_string(new)) if isinstance(use.value, Lua) else new
        changes.set(use.holder, use.path, renamed(use.value, use.members, new) if use.members else given)
    for file in sorted(clashes):
        if (
            file in changes.files
            or file == PROJECT
            or trees_sharing(sources, file, old) & changes.files.keys()
        ):
            raise NameTaken(new, file)
    rename_key_cells(sources, changes, old, new, within)
    _rename_in_scenarios(sources, changes, old, new, sources.trees.keys() if within is None else within)
    _rename_in_presets(sources, changes, old, new, sources.files(within))
    naming = {
        (file, name)
        for file in sources.files(within)
        for name, spec in sources.trees[file].params.items()
        if spec.type == "key"
    }
    rename_knob_values(sources, changes, lambda tree, name: (tree, name) in naming, old, new)
    return changes


def _rename_in_presets(sources: Sources, changes: Changes, old: str, new: str, within: list[str]) -> None:
    others = [file for file in sources.trees if file not in within]

    def naming(files: list[str]) -> set[str]:
        params = (each for file in files for each in sources.trees[file].params.items())
        return {name for name, spec in params if spec.type == "key"}

    # The bench sets only the keys that a tree declares.
    if any(old in sources.trees[file].blackboard for file in within):
        is_kept = any(old in sources.trees[file].blackboard for file in others)
        rename_preset_entries(sources, changes, "blackboard", old, new, is_kept)
    ours = naming(within) - naming(trees_using_key(sources, old, others))
    change_preset_values(sources, changes, "params", ours.__contains__, old, new)


def _rename_in_scenarios(
    sources: Sources, changes: Changes, old: str, new: str, within: Collection[str]
) -> None:
    """Only the world knows which tree its agent has, so its scenarios follow if no tree keeps the old key."""
    planned = [(each, edits) for each in scenarios(sources) if (edits := key_edits(sources, each, old, new))]
    others = (file for file in sources.trees if file not in within)
    worlds_follow = any(not each.tree for each, _ in planned) and not trees_using_key(sources, old, others)
    for scenario, edits in planned:
        if scenario.tree in within if scenario.tree else worlds_follow:
            scenario.rewrite(changes, edits)
