"""The uses of a tree and of its parameters."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from treewright.refactoring.members import member_uses, rename_members
from treewright.refactoring.sources import (
    PROJECT,
    TREE,
    Changes,
    Hit,
    Holder,
    NameTaken,
    Sources,
    rekeyed,
    scripts,
)


def _callers(sources: Sources, file: str) -> Iterator[Holder]:
    return (holder for holder in sources.holders() if sources.subtree_of(holder) == file)


def _roles(sources: Sources, file: str) -> list[str]:
    return [role for role, path in sources.project.drivers.items() if sources.resolve(PROJECT, path) == file]


def uses_of_tree(sources: Sources, file: str) -> list[Hit]:
    project = Holder(PROJECT, TREE, sources.project)
    hits = [holder.hit(("tree",), holder.model.tree) for holder in _callers(sources, file)]
    return hits + [project.hit(("drivers", role), file) for role in _roles(sources, file)]


def rename_tree(sources: Sources, old: str, new: str) -> Changes:
    """The changes that go with moving the file, which is left to the caller. They are by the old keys."""
    if new in sources.trees:
        raise NameTaken(new, new)
    changes = Changes()
    for holder in sources.holders():
        if (target := sources.subtree_of(holder)) is None:
            continue
        user, target = (new if file == old else file for file in (holder.file, target))
        if sources.resolve(user, holder.model.tree) != target:
            changes.set(holder, ("tree",), _reference(sources, user, target, holder.model.tree))
    for role in _roles(sources, old):
        changes.set(Holder(PROJECT, TREE, sources.project), ("drivers", role), new)
    return changes


def _reference(sources: Sources, user: str, target: str, before: str) -> str:
    """A reference that was relative to its file stays so."""
    relative = posixpath.relpath("/" + target, "/" + posixpath.dirname(user))
    explicit = relative if relative.startswith("../") else "./" + relative
    forms = [explicit, target, relative] if before.startswith(("./", "../")) else [target, relative]
    return next((form for form in forms if sources.resolve(user, form) == target), target)


def uses_of_parameter(sources: Sources, file: str, name: str) -> list[Hit]:
    hits = [
        holder.hit(path, source, line)
        for holder in sources.holders(file)
        for path, source, role in scripts(holder.model)
        for line in dict.fromkeys(use.line for use in member_uses(source, role, "params", name))
    ]
    return hits + [
        each.hit(("args", name), name) for each in _callers(sources, file) if name in each.model.args
    ]


def rename_parameter(sources: Sources, file: str, old: str, new: str) -> Changes:
    tree = Holder(file, TREE, sources.trees[file])
    if new in tree.model.params:
        raise NameTaken(new, file)
    changes = Changes()
    for holder in sources.holders(file):
        rename_members(changes, holder, "params", old, new)
    changes.set(tree, ("params",), rekeyed(changes.get(tree, "params"), old, new))
    for caller in _callers(sources, file):
        rename_given_argument(changes, caller, old, new)
    return changes


def rename_given_argument(changes: Changes, node: Holder, old: str, new: str) -> None:
    rename_members(changes, node, "args", old, new)
    if old in node.model.args:
        if new in node.model.args:
            raise NameTaken(new, node.file)
        changes.set(node, ("args",), rekeyed(changes.get(node, "args"), old, new))
