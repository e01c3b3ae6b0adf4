"""A project's trees, the places in them that hold a name, and changes to those places."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from treewright.bundle import Bundle
from treewright.file_names import find_path, matching
from treewright.files.library import real_path
from treewright.lua.script import Role
from treewright.model import AS_STATE, TREE_SUFFIX, ArgSpec, Json, Lua, Node, Tree
from treewright.nodes import runs_tree
from treewright.project import PROJECT_FILE, Project
from treewright.table import Table

# The `file` of what is in the project's own file, and the `position` of what is in no node.
PROJECT = PROJECT_FILE
TREE = -1

_TYPE_SCRIPTS = {
    "precondition": Role.VALUE,
    "on_enter": Role.BLOCK,
    "update": Role.BLOCK,
    "test": Role.VALUE,
    "on_exit": Role.BLOCK,
}
_NODE_SCRIPTS = _TYPE_SCRIPTS | {"score": Role.VALUE}
Value = TypeVar("Value")
AttributePath = tuple[str | int, ...]


class NameTaken(ValueError):
    """The new name already means something else, in `file`."""

    def __init__(self, name: str, file: str) -> None:
        super().__init__(f'"{name}" is already used in {file}')
        self.name, self.file = name, file


class Hit(NamedTuple):
    file: str
    node_id: str
    node_label: str
    # As in a Problem: "update", "args.key", "handlers.hit", "types.cast.update".
    field: str
    line: int
    text: str


def line_hit(file: str, text: str, position: int) -> Hit:
    """The hit at this position of a file that is known only as text."""
    line = text[text.rfind("\n", 0, position) + 1 :].partition("\n")[0]
    return Hit(file, "", "", "", text.count("\n", 0, position) + 1, line.strip())


class Holder(NamedTuple):
    """What can hold a name: a node, at its position in `Tree.walk`, or a tree, or the project."""

    file: str
    position: int
    model: Any

    def hit(self, path: AttributePath, text: str, line: int = 0) -> Hit:
        node = self.model if isinstance(self.model, Node) else None
        in_lua = path[-1] == "source" and len(path) > 2
        # Fields count transitions from 1.
        steps = [step if isinstance(step, str) else str(step + 1) for step in path]
        steps = steps[1:] if steps[0] == "extra" else steps
        name = ".".join(steps[:-1] if in_lua else steps)
        shown = text.split("\n")[line - 1].strip() if line else text
        return Hit(self.file, node.id if node else "", node.label if node else "", name, line, shown)


class Sources:
    def __init__(self, trees: Mapping[str, Tree], project: Project) -> None:
        """`trees` are by key: their paths from the project's folder. After an edit, make new Sources."""
        self.trees, self.project = trees, project
        # The texts, by key, of the scenarios and trials, and of the project's code: modules, stubs, a world.
        self.scenarios: dict[str, str] = {}
        self.code: dict[str, str] = {}
        # By the name of the roster.
        self.tables: dict[str, Table] = {}
        self.project_holder = Holder(PROJECT, TREE, project)
        self._walked: dict[str, list[Node]] = {}
        self.as_written = Bundle("", {}, project, paths_from_root=project.folder is not None).as_written
        # Bases come first, so that a variant inherits a change instead of making it its own.
        self.trees = dict(sorted(trees.items(), key=lambda item: len(self.lineage(item[0]))))

    def base_of(self, file: str) -> str | None:
        origin = self.trees[file].origin
        return self.resolve(file, origin.variant.base) if origin else None

    def lineage(self, file: str) -> list[str]:
        """The tree and its bases, nearest first."""
        files = [file]
        while (base := self.base_of(files[-1])) in self.trees and base is not None and base not in files:
            files.append(base)
        return files

    def resolve(self, user: str, reference: str) -> str:
        """The key of the tree that `user` names so, also through a link or in another letter case."""
        key, folder = self.as_written(user, reference), self.project.folder
        if key in self.trees or not key.lower().endswith(TREE_SUFFIX):
            return key
        linked = folder and self._keys_by_real_path.get(real_path(find_path(folder, key)))
        return linked or matching(key, self.trees)

    @cached_property
    def _keys_by_real_path(self) -> dict[object, str]:
        folder = self.project.folder
        return {real_path(folder / key): key for key in self.trees} if folder else {}

    def walk(self, file: str) -> list[Node]:
        if file not in self._walked:
            self._walked[file] = list(self.trees[file].walk())
        return self._walked[file]

    def nodes(self, file: str) -> Iterator[Holder]:
        return (Holder(file, position, node) for position, node in enumerate(self.walk(file)))

    def holders(self, file: str | None = None) -> Iterator[Holder]:
        """All that one file holds, or else all that there is."""
        if file is None:
            for each in (*self.trees, PROJECT):
                yield from self.holders(each)
        elif file == PROJECT:
            yield self.project_holder
        else:
            yield Holder(file, TREE, self.trees[file])
            yield from self.nodes(file)

    def files(self, within: Collection[str] | None) -> list[str]:
        """The keys of the trees: all of them, unless `within` names some."""
        return [file for file in self.trees if within is None or file in within]

    def subtree_of(self, holder: Holder) -> str | None:
        node = holder.model
        return self.resolve(holder.file, node.tree) if isinstance(node, Node) and node.tree else None

    def arguments(self, holder: Holder) -> Iterator[tuple[AttributePath, Any, ArgSpec | None]]:
        """Each argument and default, with its declaration."""
        model = holder.model
        if not isinstance(model, Node):
            for path, spec in _declarations(model):
                yield (*path, "default"), spec.default, spec
        elif model.args:
            inner = self.trees.get(self.subtree_of(holder) or "") if runs_tree(model) else None
            node_type = self.project.node_type(model.type)
            specs = inner.params if inner else node_type.args if node_type else {}
            for name, value in model.args.items():
                yield ("args", name), value, specs.get(name)
            # A built-in's default cannot be renamed, so it counts as the node's own argument.
            for name, spec in node_type.args.items() if node_type and node_type.builtin else ():
                if spec.type == "key" and spec.default and name not in model.args:
                    yield ("args", name), spec.default, spec


def strings(value: Json, path: AttributePath, keys: bool = False) -> Iterator[tuple[AttributePath, str]]:
    """Each text within free-form data."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if keys and isinstance(step, str):
                yield (*path, step), step
            yield from strings(item, (*path, step), keys)


def _declarations(model: Tree | Project) -> Iterator[tuple[AttributePath, ArgSpec]]:
    if isinstance(model, Tree):
        yield from ((("params", name), spec) for name, spec in model.params.items())
    else:
        for type_name, node_type in model.types.items():
            yield from ((("types", type_name, "args", name), spec) for name, spec in node_type.args.items())


def transition_texts(node: Node, key: str) -> Iterator[tuple[AttributePath, str]]:
    """One field of a machine's transitions, and of those that a state holds while it is in no machine."""
    for index, transition in enumerate(node.transitions):
        yield ("transitions", index, key), getattr(transition, key)
    held = node.extra.get(AS_STATE)
    if isinstance(held, dict) and isinstance(held.get("transitions"), list):
        for index, data in enumerate(held["transitions"]):
            # In a file, a script is a text or a list of lines.
            if isinstance(data, dict) and (lines := [line for _, line in strings(data.get(key), ())]):
                yield ("extra", AS_STATE, "transitions", index, key), "\n".join(lines)


def scripts(model: Node | Tree | Project) -> list[tuple[AttributePath, str, Role]]:
    """Each script and Lua argument."""
    found: list[tuple[AttributePath, str, Role]]
    if isinstance(model, Node):
        found = [((key,), text, role) for key, role in _NODE_SCRIPTS.items() if (text := getattr(model, key))]
        for name, value in model.args.items():
            if isinstance(value, Lua):
                found.append((("args", name, "source"), value.source, Role.VALUE))
        for key, role in (("when", Role.VALUE), ("action", Role.BLOCK)):
            found += [(path, text, role) for path, text in transition_texts(model, key)]
        return found
    if isinstance(model, Tree):
        found = [(("handlers", event), text, Role.BLOCK) for event, text in model.handlers.items()]
        found += [(("always", index), text, Role.VALUE) for index, text in enumerate(model.always)]
    else:
        found = [
            (("types", name, key), getattr(node_type, key), role)
            for name, node_type in model.types.items()
            for key, role in _TYPE_SCRIPTS.items()
        ]
    return found + [
        ((*path, "default", "source"), spec.default.source, Role.VALUE)
        for path, spec in _declarations(model)
        if isinstance(spec.default, Lua)
    ]


@dataclass
class Changes:
    # New values of attributes, by file and then by position.
    files: dict[str, dict[int, dict[str, Any]]] = field(default_factory=dict)
    # The ids of the nodes among those.
    ids: dict[str, dict[int, str]] = field(default_factory=dict)
    # Each scenario's or csv's text, before and after.
    texts: dict[str, tuple[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(len(values) for holders in self.files.values() for values in holders.values())

    def get(self, holder: Holder, name: str) -> Any:
        """An attribute as it will be."""
        return self.files.get(holder.file, {}).get(holder.position, {}).get(name, getattr(holder.model, name))

    def set(self, holder: Holder, path: AttributePath, value: Any) -> None:
        name = str(path[0])
        changed = _with(self.get(holder, name), path[1:], value) if path[1:] else value
        if holder.position != TREE:
            self.ids.setdefault(holder.file, {})[holder.position] = holder.model.id
        self.files.setdefault(holder.file, {}).setdefault(holder.position, {})[name] = changed


def _with(old: Any, path: AttributePath, value: Any) -> Any:
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(old, dict | list):
        copy: Any = old.copy()
        copy[step] = _with(copy[step], rest, value) if rest else value
        return copy
    return replace(old, **{str(step): _with(getattr(old, str(step)), rest, value)})


def rekeyed(entries: Mapping[str, Value], old: str, new: str) -> dict[str, Value]:
    return {new if key == old else key: value for key, value in entries.items()}
