"""What a tree's parameters must be: as declared, and as the arguments that they feed are."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from treewright.bundle import Bundle
from treewright.enums import resolved
from treewright.model import ArgSpec, Argument, Lua, Node
from treewright.nodes import is_present

_PARAMETER = re.compile(r"""\s*params\s*(?:\.\s*([A-Za-z_]\w*)|\[\s*(["'])([^"'\\]*)\2\s*\])\s*""")
# Of two types that one value must have, the earlier says more.
_NARROWEST_FIRST = ("choice", "integer", "number", "boolean", "key", "string", "any")


@dataclass(frozen=True, slots=True)
class Feed:
    """An argument whose whole value is a parameter."""

    # With its enum resolved.
    spec: ArgSpec
    # The label of the node, and the argument's name there.
    taker: str
    argument: str


@dataclass(frozen=True, slots=True)
class Demands:
    """All that one parameter must satisfy."""

    # With its enum resolved.
    declared: ArgSpec
    feeds: tuple[Feed, ...] = ()

    @property
    def narrowest(self) -> ArgSpec:
        """One declaration, with the parameter's default, by which to read a cell or offer a drop-down."""
        own = self.declared
        specs = [own, *(feed.spec for feed in self.feeds)]
        if own.type != "any" or own.many:
            specs = [each for each in specs if each.many == own.many]
        best = min(specs, key=lambda each: (_NARROWEST_FIRST.index(each.type), not each.many))
        lists = [each.choices for each in specs if each.type == "choice"]
        return replace(
            own,
            type=best.type,
            many=best.many,
            enum=best.enum,
            names=best.names,
            choices=tuple(choice for choice in best.choices if all(choice in each for each in lists)),
            minimum=max((each.minimum for each in specs if each.minimum is not None), default=None),
            maximum=min((each.maximum for each in specs if each.maximum is not None), default=None),
        )


def parameter_in(value: Argument) -> str:
    """The name of the parameter that an argument passes on unchanged; else empty."""
    match = _PARAMETER.fullmatch(value.source) if isinstance(value, Lua) else None
    return (match[1] or match[3]) if match else ""


def parameter_demands(bundle: Bundle, key: str = "") -> dict[str, Demands]:
    """For each declared parameter of the main tree, or of the tree `key`."""
    return DemandFinder(bundle).of(key or bundle.main)


class DemandFinder:
    """Walks each tree of a bundle at most once."""

    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle
        self._passed: dict[str, dict[str, list[tuple[Node, str]]]] = {}
        self._found: dict[str, dict[str, Demands]] = {}

    def of(self, key: str) -> dict[str, Demands]:
        if key not in self._found:
            self._found[key] = {
                name: Demands(resolved(spec, self._bundle.project), self._feeds(key, name))
                for name, spec in self._bundle.trees[key].params.items()
            }
        return self._found[key]

    def _feeds(self, key: str, name: str) -> tuple[Feed, ...]:
        bundle = self._bundle
        feeds: list[Feed] = []
        reached = [(key, name)]
        for user, parameter in reached:
            for node, argument in self._passed_in(user).get(parameter, ()):
                node_type = bundle.project.node_type(node.type)
                specs = node_type.specs_for(node) if node_type else {}
                target = bundle.resolve(user, node.tree) if node_type and node_type.runs_tree else ""
                if target in bundle.trees:
                    specs = bundle.trees[target].params
                    if (target, argument) not in reached:
                        reached.append((target, argument))
                if argument in specs:
                    spec = resolved(specs[argument], bundle.project)
                    if all(spec != each.spec for each in feeds):
                        feeds.append(Feed(spec, node.label, argument))
        return tuple(feeds)

    def _passed_in(self, key: str) -> dict[str, list[tuple[Node, str]]]:
        """By parameter, each node of this tree that is given it, and as which argument."""
        if key not in self._passed:
            passed = self._passed[key] = {}
            for node in self._present(key):
                node_type = self._bundle.project.node_type(node.type)
                for argument, value in node_type.arguments(node).items() if node_type else ():
                    if name := parameter_in(value):
                        passed.setdefault(name, []).append((node, argument))
        return self._passed[key]

    def _present(self, key: str) -> Iterator[Node]:
        root = self._bundle.trees[key].root
        pending = [root] if root else []
        for node in pending:
            if is_present(node, self._bundle.project.own_types):
                yield node
                pending += node.children
