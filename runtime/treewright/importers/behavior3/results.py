"""Which results the nodes of a converted behavior3 tree can give, and which children can be reached."""

from __future__ import annotations

from treewright.importers.draft import Draft
from treewright.model import Node
from treewright.nodetypes import Kind

SUCCESS, FAILURE, RUNNING = "success", "failure", "running"
ENDS = frozenset({SUCCESS, FAILURE})
OPPOSITE = {SUCCESS: FAILURE, FAILURE: SUCCESS, RUNNING: RUNNING}
# The result of a child that ends each composite.
UNTIL = {"sequence": FAILURE, "selector": SUCCESS}


def repeats_after(node: Node) -> frozenset[str]:
    """The results of its child after which a loop may run it again."""
    is_loop = node.type == "behavior3_loop" and node.args["times"] != 1
    return ENDS - {node.args.get("until")} if is_loop else frozenset()


class Results:
    def __init__(self, draft: Draft, root: Node) -> None:
        self._conditions = {
            use.node.id for use in draft.uses if (use.declaration or use).kind is Kind.CONDITION
        }
        self._known: dict[str, frozenset[str]] = {}
        for node in reversed(list(root.walk())):
            self._known[node.id] = frozenset(self._find(node))

    def of(self, node: Node) -> frozenset[str]:
        return self._known[node.id]

    def reached(self, node: Node) -> list[Node]:
        if node.type in UNTIL:
            for index, child in enumerate(node.children):
                if OPPOSITE[UNTIL[node.type]] not in self.of(child):
                    return node.children[: index + 1]
        elif node.type:
            return [] if node.args.get("times") == 0 else node.children[:1]
        return node.children

    def running(self, node: Node) -> list[Node]:
        return [child for child in self.reached(node) if RUNNING in self.of(child)]

    def onward(self, node: Node) -> list[frozenset[str]]:
        """What a composite can give once it has come to each child, and past the last."""
        passes = OPPOSITE[UNTIL[node.type]]
        found = [frozenset({passes})]
        for each in map(self.of, reversed(node.children)):
            found.append(each - {passes} | found[-1] if passes in each else each)
        return found[::-1]

    def _find(self, node: Node) -> set[str] | frozenset[str]:
        if node.type in UNTIL:
            return self.onward(node)[0]
        if node.type in ("", "subtree"):
            return ENDS if node.id in self._conditions else ENDS | {RUNNING}
        if node.type == "action":
            return {node.update.removeprefix("return ").lower()}
        if node.type == "wait":
            return {SUCCESS, RUNNING} if node.args["seconds"] else {SUCCESS}
        if not self.reached(node):
            return ENDS
        below = self.of(node.children[0])
        if node.type == "invert":
            return {OPPOSITE[each] for each in below}
        if node.type == "behavior3_time_limit" and node.args["seconds"] == -1:
            return {FAILURE}
        if node.type == "behavior3_time_limit" and RUNNING in below:
            return below | {FAILURE}
        if node.args.get("times") == -1:
            return below - repeats_after(node) or {RUNNING}
        return below
