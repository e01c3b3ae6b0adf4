"""A behavior3lua workspace's node declarations."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from treewright.importers.namesakes import has_same_defaults
from treewright.importers.node_lists import family_of
from treewright.importers.values import as_list, as_name, as_object, as_text
from treewright.model import ArgSpec, Json, Node
from treewright.nodetypes import Kind, NodeType
from treewright.problems import Problem, TreeError

_TYPES = {"int": "integer", "float": "number", "string": "string", "bool": "boolean", "boolean": "boolean"}


@dataclass(slots=True)
class Declaration:
    node_type: NodeType
    # The arguments that hold expressions.
    expressions: set[str] = field(default_factory=set)

    def agrees_on(self, node: Node, other: Declaration) -> bool:
        """Whether the node comes out the same under either declaration."""
        has_same_code = not (self.expressions ^ other.expressions) & node.args.keys()
        return has_same_code and has_same_defaults(node, self.node_type, other.node_type)


def read_config(entries: list[Json]) -> tuple[dict[str, Declaration], list[Problem]]:
    """The sound entries, and what is wrong with the others."""
    declared: dict[str, Declaration] = {}
    faults: list[Problem] = []
    for index, entry in enumerate(entries):
        try:
            name = as_name(as_object(entry, str(index)).get("name"), f"{index}.name")
            declared[name] = _declaration(name, entry)
        except TreeError as error:
            faults += error.problems
    return declared, faults


def _declaration(name: str, data: dict[str, Json]) -> Declaration:
    family = family_of(data.get("type")) or family_of(data.get("category"))
    kind = Kind.CONDITION if family == "condition" else Kind.ACTION
    if family in ("composite", "decorator"):
        kind = Kind.CONTROL
    lines = [line.strip() for key in ("desc", "doc") for line in as_text(data.get(key)).split("\n")]
    made = Declaration(NodeType(name, kind, doc="\n".join(filter(None, lines))))
    args = made.node_type.args
    for index, entry in enumerate(_arguments(data.get("args"), f"{name}.args")):
        # Early files list an argument as [name, type, description].
        arg = dict(zip(("name", "type", "desc"), entry, strict=False)) if isinstance(entry, list) else entry
        arg = as_object(arg, f"{name}.args.{index}")
        key, written = as_text(arg.get("name")), as_text(arg.get("type")).rstrip("?")
        spec = args[key] = ArgSpec(
            _TYPES.get(written, "any"), arg.get("default"), doc=as_text(arg.get("desc"))
        )
        if written in ("code", "expr", "lua"):
            made.expressions.add(key)
            spec.default = None
        elif not written.endswith("[]") and (choices := _choices(arg.get("options"))):
            spec.type, spec.choices = "choice", choices
    for side, type in (("input", "any"), ("output", "key")):
        for index, slot in enumerate(as_list(data.get(side), f"{name}.{side}"), 1):
            words = as_text(slot.get("name") if isinstance(slot, dict) else slot)
            args.setdefault(f"{side}{index}", ArgSpec(type, doc=re.sub(r"\?$", "", words)))
    return made


def _arguments(args: Json, place: str) -> list[Json]:
    """Forks also keep them by name, each with its type or its whole declaration."""
    if not isinstance(args, dict):
        return as_list(args, place)
    return [{"name": key} | (it if isinstance(it, dict) else {"type": it}) for key, it in args.items()]


def _choices(options: Json) -> tuple[Json, ...]:
    entries = [each for each in options if isinstance(each, dict)] if isinstance(options, list) else []
    # Since 1.9 they come in groups, each under "source".
    for group in list(entries):
        if isinstance(group.get("source"), list):
            entries += [each for each in group["source"] if isinstance(each, dict)]
    return tuple(each["value"] for each in entries if isinstance(each.get("value"), str | int | float))
