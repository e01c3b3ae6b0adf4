"""Declares the types that the game binds, from the sources' declarations and from how nodes use them."""

from __future__ import annotations

import copy
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from treewright.checks.arguments import check_arguments
from treewright.importers.draft import Draft, Use
from treewright.importers.library import library_types
from treewright.importers.naming import numbered
from treewright.importers.values import as_flag, as_number, from_text, is_plain
from treewright.importers.wording import Look
from treewright.model import ArgSpec, Argument, Json, Lua
from treewright.nodes import is_taken
from treewright.nodetypes import Kind, NodeType


def declare_types(
    drafts: Sequence[Draft], declarations: Iterable[NodeType], existing: dict[str, NodeType]
) -> dict[str, NodeType]:
    """Gives each bound node its type. Returns the types, among them existing ones with arguments added."""
    # A type either has children or has none, so a name that is used both ways makes two.
    groups: dict[tuple[str, bool], list[tuple[Draft, Use]]] = {}
    declared: dict[tuple[str, bool], list[NodeType]] = {}
    for each in declarations:
        groups.setdefault((each.name, each.kind is Kind.CONTROL), [])
        declared.setdefault((each.name, each.kind is Kind.CONTROL), []).append(each)
    for draft in drafts:
        for use in draft.uses:
            groups.setdefault((use.name, bool(use.node.children)), []).append((draft, use))
    types: dict[str, NodeType] = {}
    wanted = {name for name, _ in groups}
    for (name, has_children), members in sorted(groups.items(), key=lambda group: not group[1]):
        uses = [use for _, use in members]
        own = [use.declaration for use in uses if use.declaration] + declared.get((name, has_children), [])
        made = _make_type(name, has_children, list({id(each): each for each in own}.values()), uses)
        for candidate in _names(name):
            if candidate in types or (candidate != name and candidate in wanted):
                continue
            if candidate not in existing:
                types[candidate] = replace(made, name=candidate, title="" if candidate == name else name)
            elif extended := _extended(existing[candidate], made, uses):
                types[candidate] = extended
            else:
                continue
            break
        for draft, use in members:
            use.node.type = candidate
            _keep_defaults(use, types[candidate])
            if not types[candidate].is_bound:
                draft.note(use.node, Look.SCRIPTED, name=candidate)
            elif candidate != name:
                draft.note(use.node, Look.RENAMED, name=name, instead=candidate)
    return types


def _names(name: str) -> Iterable[str]:
    stem = " ".join(name.split())
    if is_taken(stem) or stem in library_types() or stem.startswith("x-") or not stem:
        stem = f"game_{stem}"
    return numbered(stem)


def _make_type(name: str, has_children: bool, declarations: list[NodeType], uses: list[Use]) -> NodeType:
    kinds = [each.kind for each in declarations] + [use.kind for use in uses]
    leaf = Kind.CONDITION if kinds[0] is Kind.CONDITION else Kind.ACTION
    made = NodeType(name, Kind.CONTROL if has_children else leaf)
    for each in declarations:
        made.doc, made.caption = made.doc or each.doc, made.caption or each.caption
        made.category = made.category or each.category
        for argument, spec in each.args.items():
            made.args.setdefault(argument, copy.copy(spec))
    for use in uses:
        for argument in use.node.args:
            made.args.setdefault(argument, ArgSpec(""))
    for argument, spec in made.args.items():
        _infer(argument, spec, [use for use in uses if argument in use.node.args])
        # One declaration's default must not reach the nodes that follow a namesake without it.
        followed = [use.declaration.args for use in uses if use.declaration and argument not in use.node.args]
        if any(argument not in args or args[argument].default is None for args in followed):
            spec.default = None
    if not set(re.findall(r"\{([^{}]+)\}", made.caption)) <= made.args.keys():
        made.caption = ""
    return made


def _infer(name: str, spec: ArgSpec, uses: list[Use]) -> None:
    """Settles an argument's type, which is "" if undeclared, and reads text as that type."""
    literal = [use for use in uses if not isinstance(use.node.args[name], Lua | None)]
    values = [use.node.args[name] for use in literal]
    if spec.type:
        read = [_read_as(spec.type, value) for value in values]
        spec.default = _read_as(spec.type, spec.default)
    else:
        read = [
            from_text(value) if use.is_textual and isinstance(value, str) and value else value
            for use, value in zip(literal, values, strict=True)
        ]
        # One word among numbers makes them all text.
        read = values if any(isinstance(value, str) and value for value in read) else read
    if spec.type in ("number", "integer", "boolean") or any(not isinstance(each, str) for each in read):
        # Groot writes "" for a port that is not set.
        read = [None if value == "" and spec.type != "string" else value for value in read]
    for use, value in zip(literal, read, strict=True):
        use.node.args[name] = value
    for use in uses:
        if use.node.args[name] is None:
            del use.node.args[name]
    if not is_plain(spec.default) or not is_plain(list(spec.choices)):
        spec.default, spec.choices, spec.type = None, (), ""
    found = [value for value in (*read, spec.default) if value is not None]
    if not spec.type or not all(_fits(value, spec) for value in found):
        spec.choices, spec.type = (), _type_of(found)


def _read_as(type: str, value: Json) -> Json:
    if isinstance(value, str) and type in ("number", "integer"):
        number = as_number(value)
        return number if number is not None and math.isfinite(number) else value
    if isinstance(value, str) and type == "boolean":
        truth = as_flag(value)
        return value if truth is None else truth
    return value


def _fits(value: Argument, spec: ArgSpec) -> bool:
    return next(check_arguments({"": value}, {"": spec}, "", is_strict=True), None) is None


def _type_of(values: list[Json]) -> str:
    kinds = {type(value) for value in values}
    if kinds and kinds <= {int, float}:
        return "number"
    return "boolean" if kinds == {bool} else "string" if kinds == {str} else "any"


def _extended(existing: NodeType, made: NodeType, uses: list[Use]) -> NodeType | None:
    """The project's own type of this name, if the nodes fit it once it has their arguments."""
    if (existing.kind is Kind.CONTROL) != (made.kind is Kind.CONTROL):
        return None
    args = existing.args | {name: spec for name, spec in made.args.items() if name not in existing.args}
    if any(next(check_arguments(use.node.args, args, "", is_strict=True), None) for use in uses):
        return None
    return replace(existing, args=args)


def _keep_defaults(use: Use, node_type: NodeType) -> None:
    """Two projects may declare one name with different defaults."""
    for name, spec in use.declaration.args.items() if use.declaration else ():
        merged = node_type.args[name]
        default = _read_as(merged.type, spec.default)
        if default not in (None, merged.default) and _fits(default, merged):
            use.node.args.setdefault(name, default)
