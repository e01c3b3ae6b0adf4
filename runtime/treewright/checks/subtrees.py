"""The trees that use one another: cycles, and the size of it all once expanded."""

from __future__ import annotations

import graphlib
from dataclasses import dataclass, field

from treewright import limits
from treewright.bundle import Bundle
from treewright.files.json.reader import TOO_DEEP, TOO_MANY
from treewright.findings import Finding, placed
from treewright.model import Node
from treewright.nodes import is_present, runs_tree
from treewright.phrases import Phrase
from treewright.problems import Problem


@dataclass(slots=True)
class Outline:
    """The present part of one tree."""

    # Parents come before their children.
    nodes: list[Node] = field(default_factory=list)
    levels: int = 0
    # Each subtree node, its level, and the key of its tree.
    uses: list[tuple[Node, int, str]] = field(default_factory=list)


def outline(bundle: Bundle) -> dict[str, Outline]:
    """The main tree and all that it can run."""
    outlines = {bundle.main: Outline()}
    keys, own_types = [bundle.main], bundle.project.own_types
    for key in keys:
        made, root = outlines[key], bundle.trees[key].root
        row = [root] if root and is_present(root, own_types) else []
        while row:
            made.levels += 1
            made.nodes += row
            made.uses += [
                (n, made.levels, bundle.resolve(key, n.tree)) for n in row if runs_tree(n) and n.tree
            ]
            row = [child for node in row for child in node.children if is_present(child, own_types)]
        for _, _, target in made.uses:
            if target in bundle.trees and target not in outlines:
                outlines[target] = Outline()
                keys.append(target)
    return outlines


def innermost_first(bundle: Bundle, outlines: dict[str, Outline]) -> tuple[list[str], list[Problem]]:
    """The keys with each tree after those that it uses, and an error at every use that closes a cycle."""
    graph = {
        key: [target for _, _, target in each.uses if target in outlines] for key, each in outlines.items()
    }
    try:
        return list(graphlib.TopologicalSorter(graph).static_order()), []
    except graphlib.CycleError:
        import networkx  # slow to import, and sound trees do not need it

    network: networkx.DiGraph[str] = networkx.DiGraph([(key, to) for key in graph for to in graph[key]])
    order = list(networkx.dfs_postorder_nodes(network, bundle.main))
    rank = {key: index for index, key in enumerate(order)}
    problems = []
    for key, each in outlines.items():
        for node, _, target in each.uses:
            if target in rank and rank[target] >= rank[key]:
                cycle = " → ".join([key, *networkx.shortest_path(network, target, key)])
                message = Phrase(
                    "the subtrees form a cycle: {cycle}; to go round again, use a repeat node", cycle=cycle
                )
                problems += placed([Finding("tree", message)], bundle.files.get(key, key), node)
    return order, problems


def size_problems(bundle: Bundle, outlines: dict[str, Outline], order: list[str]) -> list[Problem]:
    """Adds up sizes tree by tree, so that subtrees which double at each level cost nothing to refuse."""
    counts: dict[str, int] = {}
    depths: dict[str, int] = {}
    for key in order:
        each = outlines[key]
        counts[key] = len(each.nodes) + sum(counts.get(target, 0) for _, _, target in each.uses)
        depths[key] = max([each.levels, *(level + depths.get(target, 0) for _, level, target in each.uses)])
    cure = (
        Phrase(" once its subtrees are expanded; use fewer of them")
        if len(order) > 1
        else Phrase("; split it up")
    )
    excesses = (
        (TOO_MANY, counts[bundle.main] > limits.NODES),
        (TOO_DEEP, depths[bundle.main] > limits.LEVELS),
    )
    file = bundle.files.get(bundle.main, bundle.main)
    return [Problem(message + cure, file=file) for message, is_past in excesses if is_past]
