"""Joins the trees: which subtree nodes can stay, and what each tree's blackboard keys are called.

A subtree shares its caller's blackboard here. Where the source gave it its own, each key that needs it
becomes a parameter that holds the key's name, and `scope` keeps one use's private keys from another's.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from treewright.files.usage import NODE_SCRIPTS
from treewright.importers.draft import MARK, Call, Draft, as_block, joined, when
from treewright.importers.wording import Look
from treewright.lua.literals import lua_index, lua_string, lua_value
from treewright.model import TREE_SUFFIX, ArgSpec, Argument, Lua


def link(drafts: Sequence[Draft]) -> None:
    order = _callees_first(drafts)
    keys = {draft: _Keys(draft) for draft in order}
    for draft in order:
        for call, target in _calls(draft):
            keys[draft].learn_from(call, keys[target])
    for draft in reversed(order):
        for call, target in _calls(draft):
            keys[draft].impose_on(call, keys[target])
    for draft in reversed(order):
        for call, target in _calls(draft):
            keys[draft].join(call, keys[target])
    for draft in order:
        keys[draft].write()


def _calls(draft: Draft) -> list[tuple[Call, Draft]]:
    return [(call, call.target) for call in draft.calls if call.target]


def _callees_first(drafts: Sequence[Draft]) -> list[Draft]:
    """Also turns each call that has no tree, or that closes a cycle, into a type to bind."""
    order = list(drafts)
    known = set(drafts)
    if edges := [(draft, target) for draft in drafts for _, target in _calls(draft) if target in known]:
        import networkx  # slow to import, and a lone tree does not need it

        graph: networkx.DiGraph[Draft] = networkx.DiGraph()
        graph.add_nodes_from(drafts)
        graph.add_edges_from(edges)
        order = list(networkx.dfs_postorder_nodes(graph))
    rank = {draft: index for index, draft in enumerate(order)}
    for draft in drafts:
        for call in draft.calls:
            if call.target is None or call.target not in rank:
                _leave_to_game(draft, call, Look.NO_SUBTREE)
            elif rank[call.target] >= rank[draft]:
                _leave_to_game(draft, call, Look.RECURSIVE)
    return order


def _leave_to_game(draft: Draft, call: Call, why: Look) -> None:
    args = call.node.args | call.initial
    args |= {inner: draft.key_of(outer) for inner, outer in call.remapped.items()}
    args |= {inner: Lua(source) for inner, source in call.assigned.items()}
    call.target = None
    draft.bind(call.node, call.name or "Subtree", args)
    draft.note(call.node, why, name=call.name)


class _Keys:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        # Its own keys, and those that it only hands on to subtrees.
        self.names = dict.fromkeys(draft.variables)
        self.has_private = any(slot.is_private for slot in draft.slots)
        # The names of the parameters that hold a key's name, and the scope's.
        self.parameters: dict[str, str] = {}
        self.scope = ""

    def _outer(self, call: Call, inner: str) -> str | None:
        """The caller's key that a subtree's key stands for; None for one that is private."""
        if inner.startswith("@"):
            return inner
        if inner in call.remapped:
            return call.remapped[inner]
        is_own = inner in call.initial or inner in call.assigned
        return inner if call.shares(inner) and not is_own else None

    def learn_from(self, call: Call, inner: _Keys) -> None:
        self.has_private |= inner.has_private
        for name in inner.names:
            if (outer := self._outer(call, name)) is None:
                self.has_private = True
            else:
                self.names[outer] = None
        for name in call.node.args:
            inner.draft.tree.params.setdefault(name, ArgSpec())

    def impose_on(self, call: Call, inner: _Keys) -> None:
        if inner.has_private and not inner.scope:
            inner.scope = inner._declare("scope", "string", "", "Keeps this use's own keys from another's.")
        for name in inner.names:
            if name not in inner.parameters and (self._outer(call, name) != name or name in self.parameters):
                inner.parameters[name] = inner._declare(name, "key", name, "The blackboard key to use.")

    def _declare(self, wanted: str, type: str, default: str, doc: str) -> str:
        params = self.draft.tree.params
        name = re.sub(r"^_\$local_task_param_\$_", "param", wanted)
        while name in params:
            name += "_"
        params[name] = ArgSpec(type, default, doc=doc)
        return name

    def join(self, call: Call, inner: _Keys) -> None:
        node = call.node
        node.tree = inner.draft.key
        if inner.scope:
            node.args[inner.scope] = self._private(f"{node.id}/")
        for name, parameter in inner.parameters.items():
            outer = self._outer(call, name)
            key = self._private(f"{node.id}/{name}") if outer is None else self._shared(outer)
            if key != name:
                node.args[parameter] = key
            first = call.initial.get(name, inner.draft.variables.get(name))
            if name in call.assigned:
                node.on_enter = joined(node.on_enter, f"{_entry(key)} = {call.assigned[name]}")
            elif outer is None and isinstance(key, str):
                self.draft.tree.blackboard[key] = first
            elif outer is None and first is not None:
                fill = when(f"{_entry(key)} == nil", f"{_entry(key)} = {lua_value(first)}")
                # Not on_enter, which under a reactive parent would abort the running branch at each tick.
                node.recheck &= bool(node.precondition)
                node.precondition = joined(fill, as_block(node.precondition or "true"))
        ports = call.initial | call.remapped | dict.fromkeys(call.assigned, "…")
        self.draft.unused(node, {name: value for name, value in ports.items() if name not in inner.names})

    def _private(self, name: str) -> str | Lua:
        if self.scope:
            return Lua(f"{lua_index('params', self.scope)} .. {lua_string(name)}")
        return f"{self.draft.key.rpartition('/')[2].removesuffix(TREE_SUFFIX)}/{name}"

    def _shared(self, name: str) -> str | Lua:
        if name in self.parameters:
            return Lua(lua_index("params", self.parameters[name]))
        # BehaviorTree.CPP's way to name a key of the outermost tree.
        return name.removeprefix("@") or name

    def write(self) -> None:
        tree = self.draft.tree
        slots = list(self.draft.slots)
        keys = [self._private(slot.name) if slot.is_private else self._shared(slot.name) for slot in slots]

        def fill(match: re.Match[str]) -> str:
            key = keys[int(match[1])]
            if slots[int(match[1])].is_key:
                return key.source if isinstance(key, Lua) else lua_string(key)
            return _entry(key)

        def filled(value: Argument) -> Argument:
            if not isinstance(value, Lua):
                return value
            if (whole := MARK.fullmatch(value.source)) and slots[int(whole[1])].is_key:
                return keys[int(whole[1])]
            return Lua(MARK.sub(fill, value.source))

        for node in tree.walk():
            node.args = {name: filled(value) for name, value in node.args.items()}
            for script in NODE_SCRIPTS:
                setattr(node, script, MARK.sub(fill, getattr(node, script)))
        declared = {name.removeprefix("@") or name: value for name, value in self.draft.variables.items()}
        private = {key: None for key in keys if isinstance(key, str) and key not in declared}
        tree.blackboard = declared | private | tree.blackboard


def _entry(key: str | Lua) -> str:
    return f"bb[{key.source}]" if isinstance(key, Lua) else lua_index("bb", key)
