"""Works out what each node may return, to find branches that never run and set-up that keeps restarting."""

from __future__ import annotations

from treewright.findings import Finding, warning
from treewright.model import Node
from treewright.nodes import behaviour_of
from treewright.nodes.results import ANY_RESULT, FAILURE, Branch, results_of_test
from treewright.nodetypes import Kind
from treewright.phrases import Phrase
from treewright.project import Project


class FlowCheck:
    """Takes a tree's present nodes, children before their parents."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.branches: dict[int, Branch] = {}
        self.findings: list[tuple[Node, Finding]] = []

    def visit(self, node: Node, subtree: Branch | None) -> None:
        node_type = self._project.node_type(node.type)
        if node_type is None:
            self.branches[id(node)] = Branch(node)
            return
        behaviour = behaviour_of(node_type)
        children = [self.branches[id(child)] for child in node.children if id(child) in self.branches]
        # An action with no script yet, or a control node with no child, gets the benefit of the doubt.
        scripts = node.update + node.test + node_type.update + node_type.test
        is_unfinished = (node_type.script_key or not node_type.builtin) and not scripts.strip()
        results, eager = ANY_RESULT, None
        if subtree:
            results, eager = subtree.results, node if subtree.eager else None
        elif children and node_type.min_children:
            results = behaviour.results(node, children)
            eager = next((child.eager for child in behaviour.surely_tried(children) if child.eager), None)
            self.findings += behaviour.check_branches(node, children)
        elif not (children or node_type.min_children or is_unfinished) or (node_type.kind is Kind.CONDITION):
            results = behaviour.results(node, ())
        if node.on_enter.strip() or node_type.on_enter.strip():
            eager = node
        if node.precondition.strip() or node_type.precondition.strip() or behaviour.has_gate:
            results, eager = results | FAILURE, None
        if node.precondition.strip() and results_of_test(node.precondition) == FAILURE:
            message = Phrase("this is always false, so the node never runs; to switch a node off, disable it")
            self.findings.append((node, warning("precondition", message, 1)))
        self.branches[id(node)] = Branch(node, results, eager)
