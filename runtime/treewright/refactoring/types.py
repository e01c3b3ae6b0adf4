"""The uses of a node type, and making one out of a node."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from treewright.model import ArgSpec, Argument, Lua, Node
from treewright.nodes import BUILTIN_TYPES, is_taken, script_key
from treewright.nodetypes import NodeType
from treewright.refactoring.members import rename_members
from treewright.refactoring.presets import rename_preset_entries
from treewright.refactoring.scenarios import entries, rename_entries, scenarios
from treewright.refactoring.sources import PROJECT, Changes, Hit, Holder, NameTaken, Sources, rekeyed
from treewright.refactoring.trees import rename_given_argument

_ARG_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}


def _instances(sources: Sources, name: str) -> Iterator[Holder]:
    return (holder for file in sources.trees for holder in sources.nodes(file) if holder.model.type == name)


def require_free_type_name(sources: Sources, name: str) -> None:
    if name in sources.project.own_types or is_taken(name):
        raise NameTaken(name, PROJECT)


def uses_of_type(sources: Sources, name: str) -> list[Hit]:
    node_type = sources.project.node_type(name)
    hits = [
        holder.hit(("type",), node_type.caption_for(holder.model) if node_type else name)
        for holder in _instances(sources, name)
    ]
    return hits + [hit for each in scenarios(sources) for hit in each.hits(entries(each, "outcomes", name))]


def rename_type(sources: Sources, old: str, new: str) -> Changes:
    require_free_type_name(sources, new)
    changes = Changes()
    types = rekeyed(sources.project.types, old, new)
    types[new] = replace(types[new], name=new)
    changes.set(sources.project_holder, ("types",), types)
    for holder in _instances(sources, old):
        changes.set(holder, ("type",), new)
    rename_entries(sources, changes, "outcomes", old, new)
    rename_preset_entries(sources, changes, "outcomes", old, new)
    return changes


def rename_argument(sources: Sources, type_name: str, old: str, new: str) -> Changes:
    if new in sources.project.types[type_name].args:
        raise NameTaken(new, PROJECT)
    changes = Changes()
    project = sources.project_holder
    rename_members(changes, project, "args", old, new, under=("types", type_name))
    node_type = changes.get(project, "types")[type_name]
    braced = f"{{{old}}}", f"{{{new}}}"
    renamed = replace(
        node_type,
        args=rekeyed(node_type.args, old, new),
        caption=node_type.caption.replace(*braced),
        translations={
            language: replace(words, caption=words.caption.replace(*braced))
            for language, words in node_type.translations.items()
        },
    )
    changes.set(project, ("types", type_name), renamed)
    for holder in _instances(sources, type_name):
        rename_given_argument(changes, holder, old, new)
    return changes


def make_type(sources: Sources, file: str, node_id: str, name: str) -> Changes:
    """Moves an action's or a condition's scripts to a new type, whose defaults are its arguments.

    The precondition stays with the node: it says when this tree wants the action, not what it is.
    """
    require_free_type_name(sources, name)
    holder = next(holder for holder in sources.nodes(file) if holder.model.id == node_id)
    node: Node = holder.model
    moved = {key: getattr(node, key) for key in ("on_enter", "update", "test", "on_exit")}
    specs = {key: _declare(value) for key, value in node.args.items()}
    node_type = NodeType(name, BUILTIN_TYPES[node.type].kind, node.name, doc=node.note, args=specs, **moved)
    if node_type.is_bound:
        # With no script at all, the game would have to supply it.
        node_type.update, node_type.test = (
            ("return SUCCESS", "") if script_key(node) == "update" else ("", "false")
        )
    changes = Changes()
    changes.set(sources.project_holder, ("types", name), node_type)
    kept = {key: value for key, value in node.args.items() if isinstance(value, Lua)}
    for key, value in (dict.fromkeys(moved, "") | {"type": name, "args": kept}).items():
        changes.set(holder, (key,), value)
    return changes


def _declare(value: Argument) -> ArgSpec:
    return ArgSpec() if isinstance(value, Lua) else ArgSpec(_ARG_TYPES.get(type(value), "any"), value)
