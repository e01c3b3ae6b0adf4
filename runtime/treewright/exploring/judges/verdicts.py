"""Watches a search, and at its end makes findings of what was never seen to happen, or to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from treewright.debugging.chart import Chart, ChartNode
from treewright.debugging.flips import Flip
from treewright.exploring.explaining import Shows, explained
from treewright.exploring.finding import Finding, Kind
from treewright.exploring.judges.evidence import Evidence
from treewright.exploring.judges.flipping import flip_in, flips, steady_end
from treewright.exploring.judges.stuck import stuck_nodes
from treewright.exploring.judges.unreached import unreached_nodes
from treewright.exploring.runs import Run, Trace
from treewright.exploring.search import Search
from treewright.phrases import Phrase


class Judges:
    def __init__(self, search: Search) -> None:
        self._search, self._driver = search, search.driver
        self._chart = Chart([node._asdict() for node in self._driver.nodes], self._driver.bundle)
        self._evidence = Evidence(self._chart)

    def see(self, trace: Trace) -> None:
        self._evidence.see(trace)

    def verdicts(self, on_trace: Callable[[Trace], object]) -> Iterator[tuple[Finding, Run]]:
        """Each with the run that it came from. `on_trace` gets the further runs that judging takes."""

        def play(run: Run) -> Trace:
            trace = self._driver.play(run)
            self.see(trace)
            on_trace(trace)
            return trace

        # In this order, since the runs of each may disprove what the next would claim.
        flipping = flips(self._evidence, self._search.corpus, play)
        stuck = stuck_nodes(self._evidence, self._search, play)
        yield from ((self._flip(flip, run), run) for flip, run in flipping)
        yield from ((self._stuck(self._chart[index], run), run) for index, run in stuck.items())
        yield from ((self._unreached(node), Run()) for node in unreached_nodes(self._evidence))

    def _flip(self, flip: Flip, run: Run) -> Finding:
        def shows(trace: Trace) -> int | None:
            again = flip_in(self._chart, steady_end(trace))
            is_same = again and (again.first, again.second) == (flip.first, flip.second)
            return len(trace.courses) if is_same else None

        what = Phrase(
            "the tree keeps flipping between {first} and {second}, though no input changes",
            first=flip.first.label,
            second=flip.second.label,
        )
        return self._explained(Finding(Kind.FLIP, flip.first.tree, flip.first.id, what), run, shows)

    def _stuck(self, node: ChartNode, run: Run) -> Finding:
        def shows(trace: Trace) -> int | None:
            ticks = enumerate(map(self._evidence.held, trace.courses), 1)
            return next((tick for tick, held in ticks if node.index in held), None)

        what = Phrase("{name} began, and no input or wait that was tried ended it", name=node.label)
        return self._explained(Finding(Kind.STUCK, node.tree, node.id, what), run, shows)

    def _unreached(self, node: ChartNode) -> Finding:
        name, runs, explored = node.label, f"{self._search.made:,}", self._driver.key
        if node.tree == explored:
            what = Phrase("{name} was not reached in {runs} runs", name=name, runs=runs)
        else:
            what = Phrase(
                "{name} was not reached in {runs} runs of {tree}", name=name, runs=runs, tree=explored
            )
        return Finding(Kind.UNREACHED, node.tree, node.id, what, explored=explored)

    def _explained(self, finding: Finding, run: Run, shows: Shows) -> Finding:
        return explained(finding, self._driver, self._search.inputs_of(run), run, shows)
