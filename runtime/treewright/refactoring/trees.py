"""The uses of a tree and of its parameters."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from treewright.model import Tree
from treewright.refactoring.members import member_uses, rename_members
from treewright.refactoring.presets import rename_preset_entries
from treewright.refactoring.rosters import (
    cells_of_tree,
    columns_of_parameter,
    rename_columns,
    rename_tree_cells,
)
from treewright.refactoring.scenarios import entries, rename_entries, scenarios, tree_words
from treewright.refactoring.settings import rename_given_parameter
from treewright.refactoring.sources import (
    PROJECT,
    TREE,
    AttributePath,
    Changes,
    Hit,
    Holder,
    NameTaken,
    Sources,
    rekeyed,
    scripts,
    strings,
)
from treewright.refactoring.trials import knob_uses, rename_knob_parameters, rename_knob_trees
from treewright.worlds.declared import Declared


def _callers(sources: Sources, file: str) -> Iterator[Holder]:
    return (holder for holder in sources.holders() if sources.subtree_of(holder) == file)


def _roles(sources: Sources, file: str) -> list[str]:
    return [role for role, path in sources.project.drivers.items() if sources.resolve(PROJECT, path) == file]


def _settings(sources: Sources, file: str) -> list[AttributePath]:
    found = strings(sources.project.settings, ("settings",))
    return [path for path, text in found if sources.resolve(PROJECT, text) == file]


def uses_of_tree(sources: Sources, file: str) -> list[Hit]:
    hits = [holder.hit(("tree",), holder.model.tree) for holder in _callers(sources, file)]
    hits += [Hit(key, "", "", "base", 0, file) for key in sources.trees if sources.base_of(key) == file]
    hits += [sources.project_holder.hit(("drivers", role), file) for role in _roles(sources, file)]
    hits += [sources.project_holder.hit(path, file) for path in _settings(sources, file)]
    hits += cells_of_tree(sources, file) + knob_uses(sources, [file])
    return hits + [hit for each in scenarios(sources) for hit in each.hits(tree_words(sources, each, file))]


def rename_tree(sources: Sources, old: str, new: str) -> Changes:
    """The changes that go with moving the file, which is left to the caller. They are by the old keys."""
    if new in sources.trees:
        raise NameTaken(new, new)
    changes = Changes()
    for holder in sources.holders():
        if isinstance(holder.model, Tree) and holder.model.origin:
            written = holder.model.origin.variant.base
            user, base = (
                new if key == old else key for key in (holder.file, sources.resolve(holder.file, written))
            )
            if sources.resolve(user, written) != base:
                changes.set(holder, ("origin", "variant", "base"), _reference(sources, user, base, written))
        if (target := sources.subtree_of(holder)) is None:
            continue
        user, target = (new if file == old else file for file in (holder.file, target))
        if sources.resolve(user, holder.model.tree) != target:
            changes.set(holder, ("tree",), _reference(sources, user, target, holder.model.tree))
    for path in [*(("drivers", role) for role in _roles(sources, old)), *_settings(sources, old)]:
        changes.set(sources.project_holder, path, new)
    for scenario in scenarios(sources):
        edits = [
            (word, _reference(sources, scenario.file if word.path == ("tree",) else PROJECT, new, word.text))
            for word in tree_words(sources, scenario, old)
        ]
        scenario.rewrite(changes, edits)
    rename_knob_trees(sources, changes, old, new)
    rename_tree_cells(sources, changes, old, new)
    return changes


def _reference(sources: Sources, user: str, target: str, before: str) -> str:
    """A reference that was relative to its file stays so."""
    # Deep enough for a file outside the project, whose key starts with "../".
    root = "/" + "_/" * target.count("../")
    relative = posixpath.relpath(root + target, root + posixpath.dirname(user))
    explicit = relative if relative.startswith("../") else "./" + relative
    forms = [explicit, target, relative] if before.startswith(("./", "../")) else [target, relative]
    return next((form for form in forms if sources.as_written(user, form) == target), target)


def _parameter_lines(holder: Holder, name: str, under: AttributePath = ()) -> list[Hit]:
    return [
        holder.hit(path, source, line)
        for path, source, role in scripts(holder.model)
        if path[: len(under)] == under
        for line in dict.fromkeys(use.line for use in member_uses(source, role, "params", name))
    ]


def _types_in(sources: Sources, file: str) -> list[str]:
    used = {node.type for node in sources.walk(file)}
    return [name for name in sources.project.types if name in used]


def parameter_in_types(sources: Sources, file: str, name: str) -> list[Hit]:
    """A type's scripts read the parameters of whichever tree its node is in."""
    types = _types_in(sources, file)
    return [hit for each in types for hit in _parameter_lines(sources.project_holder, name, ("types", each))]


def _sharing_parameter(sources: Sources, file: str, name: str) -> list[str]:
    """The furthest base that declares it, and all the variants of that."""
    first = [file, *(key for key in sources.lineage(file) if name in sources.trees[key].params)][-1]
    return [key for key in sources.trees if first in sources.lineage(key)]


def uses_of_parameter(sources: Sources, file: str, name: str) -> list[Hit]:
    family = _sharing_parameter(sources, file, name)
    hits = dict.fromkeys(hit for key in family for hit in _own_uses_of_parameter(sources, key, name))
    return [*hits, *columns_of_parameter(sources, family, name), *knob_uses(sources, family, name)]


def _own_uses_of_parameter(sources: Sources, file: str, name: str) -> list[Hit]:
    hits = [hit for holder in sources.holders(file) for hit in _parameter_lines(holder, name)]
    hits += parameter_in_types(sources, file, name)
    hits += [each.hit(("args", name), name) for each in _callers(sources, file) if name in each.model.args]
    own = [scenario for scenario in scenarios(sources) if scenario.tree == file]
    return hits + [hit for each in own for hit in each.hits(entries(each, "params", name))]


def rename_parameter(
    sources: Sources, file: str, old: str, new: str, declared: Declared | None = None
) -> Changes:
    """`declared` are the world's settings, whose records may give the parameter."""
    changes, family = Changes(), _sharing_parameter(sources, file, old)
    for key in family:
        _rename_own_parameter(sources, changes, key, family, old, new)
    rename_entries(sources, changes, "params", old, new, set(family))
    is_kept = any(old in tree.params for key, tree in sources.trees.items() if key not in family)
    rename_preset_entries(sources, changes, "params", old, new, is_kept)
    rename_columns(sources, changes, family, old, new)
    rename_knob_parameters(sources, changes, family, old, new)
    rename_given_parameter(declared or {}, sources, changes, family, old, new)
    return changes


def _rename_own_parameter(
    sources: Sources, changes: Changes, file: str, family: list[str], old: str, new: str
) -> None:
    tree = Holder(file, TREE, sources.trees[file])
    if new in tree.model.params:
        raise NameTaken(new, file)
    for holder in sources.holders(file):
        rename_members(changes, holder, "params", old, new)
    # A type is left alone if either name means something to another tree that uses it.
    rivals = [
        key for key, each in sources.trees.items() if key not in family and each.params.keys() & {old, new}
    ]
    shared = {name for key in rivals for name in _types_in(sources, key)}
    for name in _types_in(sources, file):
        if name not in shared:
            rename_members(changes, sources.project_holder, "params", old, new, under=("types", name))
    changes.set(tree, ("params",), rekeyed(changes.get(tree, "params"), old, new))
    for caller in _callers(sources, file):
        rename_given_argument(changes, caller, old, new)


def rename_given_argument(changes: Changes, node: Holder, old: str, new: str) -> None:
    rename_members(changes, node, "args", old, new)
    if old in node.model.args:
        if new in node.model.args:
            raise NameTaken(new, node.file)
        changes.set(node, ("args",), rekeyed(changes.get(node, "args"), old, new))
