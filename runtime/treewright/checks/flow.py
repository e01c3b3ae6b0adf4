"""Works out what each node may return, to find branches that never run and set-up that keeps restarting."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from treewright.builtin_types import CHANGED_RESULTS
from treewright.checks.findings import Finding, warning
from treewright.checks.machines import dead_parts
from treewright.checks.names import Names
from treewright.checks.scripts import inspect
from treewright.lua.script import FALSE, TRUE, UNKNOWN
from treewright.model import Node
from treewright.nodetypes import Kind, NodeType
from treewright.phrases import Phrase

SUCCESS, FAILURE, RUNNING = (frozenset([status]) for status in ("success", "failure", "running"))
ANY = SUCCESS | FAILURE | RUNNING
_GATES = ("cooldown", "limit", "on_event")


class Flow(NamedTuple):
    # Never too few: a warning is given only for what cannot happen.
    results: frozenset[str] = ANY
    # A node whose on_enter runs whenever this branch is tried, with no test before it.
    eager: Node | None = None


class FlowCheck:
    """Takes a tree's present nodes, children before their parents."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.flows: dict[int, Flow] = {}
        self.findings: list[tuple[Node, Finding]] = []

    def visit(self, node: Node, subtree: Flow | None) -> None:
        node_type = self._names.project.node_type(node.type)
        if node_type is None:
            self.flows[id(node)] = Flow()
            return
        children = [(child, self.flows[id(child)]) for child in node.children if id(child) in self.flows]
        if subtree:
            results, eager = subtree.results, node if subtree.eager else None
        elif children:
            results = self._composite(node, node_type, children)
            eager = _first_eager(node, node_type, children)
            self.findings += self._dead_children(node, children)
        else:
            results, eager = self._leaf(node, node_type), None
        if node.on_enter.strip() or node_type.on_enter.strip():
            eager = node
        if node.precondition.strip() or node_type.precondition.strip() or node.type in _GATES:
            results, eager = results | FAILURE, None
            if node.precondition.strip() and self._outcomes(node.precondition, "precondition") == {FALSE}:
                message = Phrase(
                    "this is always false, so the node never runs; to switch a node off, disable it"
                )
                self.findings.append((node, warning("precondition", message, 1)))
        self.flows[id(node)] = Flow(results, eager)

    def _outcomes(self, source: str, field: str) -> set[str]:
        script, _ = inspect(source, field, self._names.versions)
        if script is None or not script.parsed:
            return {UNKNOWN}
        outcomes = {outcome for each in script.returns for outcome in each.outcomes}
        if script.falls_through or any(not each.outcomes for each in script.returns):
            outcomes.add(TRUE if field == "update" else UNKNOWN)
        return outcomes

    def _leaf(self, node: Node, node_type: NodeType) -> frozenset[str]:
        if node_type.kind is Kind.CONDITION:
            outcomes = self._outcomes(node.test, "test") if node.test.strip() else {UNKNOWN}
            return SUCCESS if outcomes == {TRUE} else FAILURE if outcomes == {FALSE} else SUCCESS | FAILURE
        if node.type in ("set", "request"):
            return SUCCESS
        if node.type == "wait":
            return SUCCESS | RUNNING
        # An action with no script yet is a placeholder, and is given the benefit of the doubt.
        source = node.update or node_type.update
        if node_type.kind is not Kind.ACTION or not source.strip():
            return ANY
        outcomes = self._outcomes(source, "update")
        statuses = frozenset({TRUE: "success", FALSE: "failure"}.get(each, each) for each in outcomes)
        return ANY if UNKNOWN in outcomes else statuses

    def _composite(
        self, node: Node, node_type: NodeType, children: list[tuple[Node, Flow]]
    ) -> frozenset[str]:
        inner = children[0][1].results
        if node.type in ("selector", "sequence"):
            goes_on = FAILURE if node.type == "selector" else SUCCESS
            results: frozenset[str] = frozenset()
            for _, flow in children:
                results |= flow.results - goes_on
                if not goes_on <= flow.results:
                    return results
            return results | goes_on
        if node.type in CHANGED_RESULTS:
            return frozenset(CHANGED_RESULTS[node.type].get(result, result) for result in inner)
        if node.type in ("repeat", "retry"):
            counted = SUCCESS if node.type == "repeat" else FAILURE
            return (inner - counted if node.args.get("times", 0) == 0 else inner) | RUNNING
        if node.type == "state_machine":
            return RUNNING.union(*(flow.results for state, flow in children if state.final))
        if node.type == "parallel":
            results = frozenset().union(*(flow.results for _, flow in children))
            all_needed = node.args.get("success") is None
            never = all_needed and any(not flow.results >= SUCCESS for _, flow in children)
            return results - SUCCESS if never else results
        return inner | FAILURE if node_type.kind is Kind.DECORATOR else ANY

    def _dead_children(self, node: Node, children: list[tuple[Node, Flow]]) -> Iterator[tuple[Node, Finding]]:
        if node.type in ("selector", "sequence"):
            yield from _in_order(node, children)
        elif node.type == "state_machine":
            yield from dead_parts(node, {state.id: flow.results for state, flow in children})
        elif node.type == "timeout" and node.args.get("seconds") == 0:
            yield (
                children[0][0],
                warning("", Phrase("this never runs, as its timeout is 0 s; allow it some time")),
            )
        for child, _ in children if node.type in ("random_selector", "utility") else ():
            if node.type == "random_selector" and child.weight == 0:
                yield (
                    child,
                    warning(
                        "weight", Phrase("this never runs, as its weight is 0; raise it, or disable the node")
                    ),
                )
            elif node.type == "utility" and child.score.strip() == "0":
                yield (
                    child,
                    warning(
                        "score", Phrase("this never runs, as its score is 0; raise it, or disable the node")
                    ),
                )


def _first_eager(node: Node, node_type: NodeType, children: list[tuple[Node, Flow]]) -> Node | None:
    if not node_type.builtin or node.type == "utility":
        return None
    for _, flow in children:
        if flow.eager:
            return flow.eager
        # In a sequence, a child that may fail guards all that follows.
        if node.type == "state_machine" or (node.type == "sequence" and flow.results != SUCCESS):
            break
    return None


def _in_order(node: Node, children: list[tuple[Node, Flow]]) -> Iterator[tuple[Node, Finding]]:
    is_selector = node.type == "selector"
    goes_on, verb = (FAILURE, Phrase("fails")) if is_selector else (SUCCESS, Phrase("succeeds"))
    for index, (child, flow) in enumerate(children[:-1]):
        if not goes_on <= flow.results:
            rest = len(children) - index - 2
            which = (
                Phrase("this and the {rest} after it never run", rest=rest)
                if rest
                else Phrase("this never runs")
            )
            cure = (
                Phrase("give that a precondition, or move it last")
                if is_selector
                else Phrase("let that finish, or use a parallel")
            )
            yield (
                children[index + 1][0],
                warning(
                    "",
                    Phrase(
                        '{which}, as "{label}" before it never {verb}; {cure}',
                        which=which,
                        label=child.label,
                        verb=verb,
                        cure=cure,
                    ),
                ),
            )
            children = children[: index + 1]
            break
    if node.args.get("reactive", is_selector) is not True:
        return
    runners = [index for index, (_, flow) in enumerate(children) if flow.results >= RUNNING]
    for child, flow in children[: runners[-1]] if runners else ():
        # A reactive sequence goes on only once the child has been entered, so no precondition helps.
        culprit = child if not is_selector and child.on_enter.strip() else flow.eager
        if culprit:
            cure = (
                Phrase("guard it with a precondition")
                if is_selector
                else Phrase("move the set-up to the sequence's on_enter")
            )
            what = (
                Phrase("an on_enter in this subtree")
                if culprit.tree and not culprit.on_enter
                else Phrase("this on_enter")
            )
            message = Phrase(
                '{what} runs whenever the reactive "{label}" tries it again, and can restart '
                '"{other}" at every tick; {cure}',
                what=what,
                label=node.label,
                other=children[runners[-1]][0].label,
                cure=cure,
            )
            yield culprit, warning("on_enter", message)
