"""Finds the paths on which a tick that only resumes can skip the nodes between a branch and its leaf."""

from __future__ import annotations

from collections.abc import Callable

from treewright.nodes import behaviour_of
from treewright.nodes.code import WIDEST
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind

# With fewer marks to skip, the shortcut saves too little to pay for its own test and its size.
_FEWEST_MARKS = 2


def steady_path(top: NodeUse, longest: int, is_plain: Callable[[NodeUse], bool]) -> list[NodeUse]:
    """The nodes from `top` down to a leaf, such that only their preconditions run while the leaf is live.

    Of several paths it is the one with most marks. `is_plain` says whether a precondition is an expression.
    """

    def best(use: NodeUse, room: int) -> list[NodeUse]:
        if not (room > 0 and "running" in use.results and _has_no_set_up(use)):
            return []
        is_leaf = use.type.kind is Kind.ACTION and not use.children
        if not (is_leaf or (len(use.children) <= WIDEST and behaviour_of(use.type).only_resumes(use))):
            return []
        if is_rechecked(use) and not is_plain(use):
            return []
        if is_leaf:
            return [use]
        paths = filter(None, (best(child, room - 1) for child in use.children))
        below = max(paths, key=_marks, default=None)
        return [use, *below] if below else []

    path = best(top, longest)
    return path if _marks(path) >= _FEWEST_MARKS else []


def is_rechecked(use: NodeUse) -> bool:
    return use.node.recheck and bool(use.node.precondition.strip())


def _has_no_set_up(use: NodeUse) -> bool:
    return not (use.lua_args or use.params_slot or use.type.is_bound or use.type.precondition.strip())


def _marks(path: list[NodeUse]) -> int:
    return sum(not use.borrows for use in path[:-1])
