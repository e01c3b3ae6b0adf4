"""Follows one agent's trace: which nodes ran, how they ended, and what was requested."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from treewright.engine.bounded_json import to_bounded_json
from treewright.model import Json, Node
from treewright.nodes import is_present
from treewright.phrases import Phrase
from treewright.problems import did_you_mean
from treewright.simulation import Simulation
from treewright.simulation.actors import StageActor

_TRACE = """
local _, agent, note = ...
local WANTED = {
  visit = true, enter = true, result = true, abort = true, request = true, reason = true, done = true,
}
agent:trace(function(_, kind, node, a, b)
  if WANTED[kind] then return note(kind, node, a, b) end
end)
"""


class Mistake(Exception):
    """The scenario asks for something that its tree or world does not have."""


@dataclass(slots=True)
class Seen:
    """What an agent did during one step. Nodes go by number."""

    ran: dict[int, None] = field(default_factory=dict)
    results: dict[int, dict[str, None]] = field(default_factory=dict)
    # The last reason that each node's scripts gave.
    reasons: dict[int, str] = field(default_factory=dict)
    requests: list[tuple[str, Json]] = field(default_factory=list)
    calls: list[tuple[str, Json]] = field(default_factory=list)


class Observer:
    def __init__(self, simulation: Simulation, actor: StageActor) -> None:
        self.actor = actor
        self.nodes = actor.agent.tree.nodes
        # These outlast the actor's removal from the stage.
        self.lua, self.bb = actor.lua, actor.bb
        self.status = ""
        self.live: set[int] = set()
        self.ever_ran: set[int] = set()
        # One for each step that is under way.
        self.records: dict[int, Seen] = {}
        # By node: the result to give, and whether to go on giving it.
        self.forces: dict[int, tuple[str | None, bool]] = {}
        self._bundle = simulation.loaded[actor.path][0].bundle
        self._to_python = simulation.sandbox.bridge.to_python
        simulation.lua(_TRACE, "scenario", actor.lua, self._note)

    def find(self, name: str) -> list[int]:
        """The nodes with this key, or else this id, or else this name."""
        for attribute in ("key", "id", "name"):
            if found := [n for n, node in enumerate(self.nodes, 1) if getattr(node, attribute) == name]:
                return found
        if why := self._why_disabled(name):
            raise Mistake(why)
        known = [word for node in self.nodes for word in (node.id, node.name)]
        raise Mistake(
            Phrase('{tree} has no node "{name}"', tree=self.actor.tree, name=name) + did_you_mean(name, known)
        )

    def lineage(self, number: int) -> list[int]:
        """The node and its ancestors."""
        found = []
        while number:
            found.append(number)
            number = self.nodes[number - 1].parent
        return found

    def _why_disabled(self, name: str) -> str | None:
        """The export leaves such a node out, so only the trees know of it."""
        trees, types = self._bundle.trees, self._bundle.project.own_types
        root = trees[self._bundle.main].root
        # Each node with its tree, the start of its key, and the disabled node above it.
        waiting: list[tuple[Node, str, str, Node | None]] = (
            [(root, self._bundle.main, "", None)] if root else []
        )
        seen = set()
        while waiting:
            node, tree, start, above = waiting.pop()
            if name in (start + node.id, node.id, node.name):
                if node.disabled:
                    return Phrase('the node "{name}" is disabled in {tree}', name=name, tree=tree)
                if above:
                    return Phrase(
                        'the node "{name}" is under "{other}", which is disabled',
                        name=name,
                        other=above.label,
                    )
                if not is_present(node, types):
                    return Phrase(
                        'the child of the node "{name}" is disabled in {tree}', name=name, tree=tree
                    )
            above = node if node.disabled else above
            waiting += [(child, tree, start, above) for child in node.children]
            inner = self._bundle.resolve(tree, node.tree) if node.tree else ""
            # A disabled subtree node may lead back to its own tree.
            if inner in trees and (top := trees[inner].root) and not (above and id(node) in seen):
                seen.add(id(node))
                waiting.append((top, inner, f"{start}{node.id}/", above))
        return None

    def called(self, name: str, *arguments: Any) -> None:
        for seen in self.records.values():
            seen.calls.append((name, [to_bounded_json(self._to_python(it)) for it in arguments]))

    def _note(self, kind: str, node: int, a: Any, b: Any) -> str | None:
        if kind == "visit":
            status, hold = self.forces.get(node, (None, True))
            if not hold:
                del self.forces[node]
            return status
        if kind == "done":
            self.status = a
        elif kind == "request":
            for seen in self.records.values():
                seen.requests.append((a, to_bounded_json(self._to_python(b))))
        elif kind == "reason":
            for seen in self.records.values():
                seen.reasons[node] = str(to_bounded_json(self._to_python(a)))
        elif kind == "enter":
            self.live.add(node)
            self._ran(node)
        else:
            self._ended(node, "aborted" if kind == "abort" else a)
        return None

    def _ended(self, node: int, result: str) -> None:
        # A node that its precondition or gate turned away has a result, but is not live.
        if result != "aborted" and node in self.live:
            self._ran(node)
        if result != "running":
            self.live.discard(node)
        for seen in self.records.values():
            seen.results.setdefault(node, {})[result] = None

    def _ran(self, node: int) -> None:
        self.ever_ran.add(node)
        for seen in self.records.values():
            seen.ran[node] = None
