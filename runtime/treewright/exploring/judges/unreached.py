"""Nodes that no run entered."""

from __future__ import annotations

from collections.abc import Iterator

from treewright.debugging.chart import ChartNode
from treewright.exploring.judges.evidence import Evidence


def unreached_nodes(evidence: Evidence) -> Iterator[ChartNode]:
    """Only the topmost. A subtree's node is reached if any use of it is."""
    chart = evidence.chart
    passed = {(chart[index].tree, chart[index].id) for index in evidence.entered}
    for node in chart.nodes:
        is_topmost = not node.parent or node.parent in evidence.entered
        if is_topmost and (node.tree, node.id) not in passed and not _is_behind_an_error(node, evidence):
            passed.add((node.tree, node.id))
            yield node


def _is_behind_an_error(node: ChartNode, evidence: Evidence) -> bool:
    """It, its parent or an earlier sibling raised whenever it was tried, which is a finding already."""
    siblings = evidence.chart[node.parent].children if node.parent else [node.index]
    before = {node.parent, *siblings[: siblings.index(node.index) + 1]}
    return bool(before & evidence.visited - evidence.answered)
