"""How much each node has run, summed over the watched agents and over every use of its tree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from treewright.debugging.chart import Chart, ChartNode
from treewright.debugging.trace import Row


@dataclass(slots=True)
class NodeHeat:
    # Ticks that reached the node, whether or not it then ran.
    visits: int = 0
    # Entries, and how they ended.
    runs: int = 0
    successes: int = 0
    failures: int = 0
    aborts: int = 0
    # Game time spent running, and processor time with that of its children.
    active_seconds: float = 0
    processor_seconds: float = 0

    @property
    def has_run(self) -> bool:
        return bool(self.runs or self.active_seconds or self.successes or self.failures)


class Heat:
    def __init__(self) -> None:
        self.ticks = 0
        # By tree and node id, so that the counts outlive an edit.
        self._nodes: dict[tuple[str, str], NodeHeat] = {}
        self._by_index: WeakKeyDictionary[Chart, list[NodeHeat]] = WeakKeyDictionary()

    def clear(self) -> None:
        self.ticks = 0
        self._nodes.clear()
        self._by_index.clear()

    def of(self, tree: str, node_id: str) -> NodeHeat:
        return self._nodes.get((tree, node_id)) or NodeHeat()

    def add(
        self,
        chart: Chart,
        rows: Iterable[Row],
        live: Iterable[int],
        dt: float,
        times: Iterable[Sequence[float]],
    ) -> None:
        nodes = self._by_index.get(chart)
        if nodes is None:
            counted = (self._nodes.setdefault((node.tree, node.id), NodeHeat()) for node in chart.nodes)
            nodes = self._by_index[chart] = [NodeHeat(), *counted]
        self.ticks += 1
        inside = set(live)
        for kind, index, a, _ in rows:
            if kind == "visit":
                nodes[index].visits += 1
            elif kind == "enter":
                nodes[index].runs += 1
                inside.add(index)
            elif kind == "abort":
                nodes[index].aborts += 1
                inside.discard(index)
            elif kind == "result" and index in inside:
                if a == "running":
                    nodes[index].active_seconds += dt
                elif a == "success":
                    nodes[index].successes += 1
                else:
                    nodes[index].failures += 1
        for timed, seconds in times:
            nodes[int(timed)].processor_seconds += seconds

    def never_reached(self, chart: Chart) -> list[ChartNode]:
        """The top node of each branch in which nothing has run."""
        ran = {0} | {node.index for node in chart.nodes if self.of(node.tree, node.id).has_run}
        tops = (node for node in chart.nodes if node.index not in ran and node.parent in ran)
        return list({(node.tree, node.id): node for node in tops}.values())
