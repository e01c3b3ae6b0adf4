"""What behavior3 leaves open when a branch is cut short.

After a tick it compares the path of running nodes with the last tick's, and closes the old nodes only
*below* the first that differs. So the top of an interrupted branch stays open, and resumes later. A MaxTime
that ends over a running child, or a loop that enters a node again, spoils the comparison further.

Progress that outlasts an interruption is kept in a `memory` key. An action of the game's cannot stay open
once its parent ends, as every entry here has its exit; where that can matter, the node gets a note.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from treewright.importers.behavior3.results import (
    ENDS,
    FAILURE,
    OPPOSITE,
    RUNNING,
    UNTIL,
    Results,
    repeats_after,
)
from treewright.importers.draft import Draft, list_argument
from treewright.importers.wording import Look
from treewright.model import Argument, Node


@dataclass(frozen=True, slots=True)
class _Place:
    """What the nodes above can do to one."""

    depth: int = 1
    # Its results after which, in the same tick, another node can be left running, or it can be entered again.
    goes_on: frozenset[str] = frozenset()
    comes_back: frozenset[str] = frozenset()
    can_be_cut: bool = False

    def below(self, outcomes: dict[str, frozenset[str]], again: frozenset[str], cuts: bool) -> _Place:
        """`outcomes` has what the parent can give after each result of the child."""
        return _Place(
            self.depth + 1,
            again | {end for end in ENDS if outcomes[end] & (self.goes_on | {RUNNING})},
            again | {end for end in ENDS if outcomes[end] & self.comes_back},
            self.can_be_cut or cuts,
        )


def follow_interruptions(draft: Draft) -> None:
    if draft.tree.root:
        _Interruptions(draft, draft.tree.root).apply()


def _is_reactive(node: Node) -> bool:
    return node.type in UNTIL and bool(node.args.get("reactive", node.type == "selector"))


class _Interruptions:
    def __init__(self, draft: Draft, root: Node) -> None:
        self._draft, self._root = draft, root
        self._results = Results(draft, root)
        # Nodes change only at the end, as the analysis goes by their plain types.
        self._remembering: dict[str, Node] = {}
        self._keeping: list[tuple[Node, list[Argument]]] = []

    def apply(self) -> None:
        draft, pending = self._draft, [(self._root, _Place())]
        while pending:
            node, place = pending.pop()
            if _is_reactive(node):
                self._interrupt(node, place)
            elif node.type == "behavior3_time_limit" and self._results.running(node):
                self._expire(node, place)
            pending += reversed(list(self._places(node, place)))
        for node in self._remembering.values():
            if node.type in UNTIL:
                self._replace_composite(node, "behavior3_resuming")
            elif node.type == "wait":
                node.type = "behavior3_wait"
            node.args["memory"] = draft.memory(node)
        for node, keeps in self._keeping:
            self._replace_composite(node, "behavior3_reactive", keeps=list_argument(keeps))

    def _replace_composite(self, node: Node, type: str, **args: Argument) -> None:
        node.name = node.name or self._draft.origins[node.id]
        self._draft.become(node, type, until=UNTIL[node.type], **args)

    def _places(self, node: Node, place: _Place) -> Iterator[tuple[Node, _Place]]:
        results = self._results
        outcomes = {end: frozenset({OPPOSITE[end] if node.type == "invert" else end}) for end in ENDS}
        cuts = node.type in ("", "behavior3_time_limit")
        if cuts:
            outcomes = {end: frozenset({end, FAILURE}) for end in ENDS}
        onward = results.onward(node) if node.type in UNTIL else []
        for index, child in enumerate(results.reached(node)):
            if onward:
                outcomes[OPPOSITE[UNTIL[node.type]]] = onward[index + 1]
            yield child, place.below(outcomes, repeats_after(node), cuts)
            cuts |= _is_reactive(node) and len(results.of(child)) > 1

    def _interrupt(self, node: Node, place: _Place) -> None:
        until, keeps = UNTIL[node.type], list[Argument]()
        earlier: set[str] = set()
        for child in self._results.reached(node):
            runs = RUNNING in self._results.of(child)
            keeps.append(runs and RUNNING in earlier and self._keep(child))
            if keeps[-1] and not child.type and (until in earlier or place.can_be_cut or child.children):
                self._draft.note(child, Look.LEFT_OPEN)
            if runs and until in earlier & place.comes_back and self._holds_anything(child):
                self._draft.note(node, Look.ENTERED_AGAIN)
            earlier |= self._results.of(child)
        if any(keeps):
            self._keeping.append((node, keeps))

    def _keep(self, node: Node) -> Argument:
        """The node's entry in its parent's `keeps`."""
        if not self._has_progress(node):
            return False
        if not node.type:
            return True
        self._remembering[node.id] = node
        return self._draft.memory(node)

    def _expire(self, node: Node, place: _Place) -> None:
        child = node.children[0]
        if not self._holds_anything(child):
            return
        path = [child]
        while len(running := self._results.running(path[-1])) == 1:
            path += running
        # As many nodes are closed, from the bottom up, as there are from the root down to this one.
        left_open = [each for each in path[: -place.depth] if self._has_progress(each)]
        if child.type and self._has_progress(child) and len(path) + bool(running) > place.depth:
            node.args["keeps"] = self._keep(child)
        is_followed = not left_open or (left_open == [child] and place.depth == 1 and "keeps" in node.args)
        can_start_expired = node.id in self._remembering or node.args["seconds"] == -1
        path_varies = bool(running) or path[-1].type == "subtree"
        if path_varies or can_start_expired or FAILURE in place.goes_on or not is_followed:
            self._draft.note(node, Look.EXPIRED_OPEN)

    def _has_progress(self, node: Node) -> bool:
        """Whether a running node that is entered afresh differs from one that goes on."""
        if node.type in UNTIL:
            later = any(each is not node.children[0] for each in self._results.running(node))
            return later and not _is_reactive(node)
        if node.type == "behavior3_loop":
            return node.args["times"] not in (-1, 1)
        return node.type in ("", "wait", "behavior3_time_limit")

    def _holds_anything(self, node: Node) -> bool:
        if node.type == "subtree" or self._has_progress(node):
            return True
        return any(map(self._holds_anything, self._results.running(node)))
