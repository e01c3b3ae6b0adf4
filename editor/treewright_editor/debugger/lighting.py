"""Showing the chosen agent's tick on the cards of the tree in front."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer, Signal

from treewright.debugging.chart import ChartNode
from treewright.debugging.trace import Tick
from treewright.debugging.values import show_value
from treewright.debugging.wording import sentence
from treewright.model import ANY_STATE, Node
from treewright.nodes import present_children, runs_tree
from treewright.project import Project
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.debugger.focus import Focus, Page
from treewright_editor.i18n import tr

# A transition takes one tick, which is too short to see.
_GLOW_SECONDS = 0.6
_HEAT_MILLISECONDS = 500
_MOST_HINTS = 400


class Lighting(QObject):
    measure_changed = Signal()

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self._focus = focus
        self._session = session = focus.session
        self._page: Page | None = None
        self._drawn: object = None
        # What the heat map shows: "runs", "active_seconds", "processor_seconds", or "" while it is off.
        self.measure = ""
        self._heat_labels: dict[str, str] = {}
        # When each transition was last taken, by the agent's clock. The key is (machine id, number).
        self._taken: dict[tuple[str, int], float] = {}
        # Each node's latest score.
        self._scores: dict[str, str] = {}
        self._seen: Tick | None = None
        self._heat_timer = QTimer(self, interval=_HEAT_MILLISECONDS)
        self._heat_timer.timeout.connect(self._show_heat)
        self._hint_timer = QTimer(self, singleShot=True, interval=250)
        self._hint_timer.timeout.connect(self._show_hints)
        for signal in (session.updated, session.state_changed, focus.changed):
            signal.connect(self._light)
        for signal in (session.began, session.agent_chosen):
            signal.connect(self._forget)

    def set_measure(self, measure: str) -> None:
        self.measure = measure
        if measure:
            self._heat_timer.start()
        else:
            self._heat_timer.stop()
        self._show_heat()
        self.measure_changed.emit()

    def _forget(self) -> None:
        self._taken, self._scores, self._seen, self._drawn = {}, {}, None, None

    def _turn_to(self, page: Page | None) -> None:
        if self._page is not None:
            marks = marks_of(self._page.document)
            for clear in (marks.set_statuses, marks.set_labels, marks.set_hints, marks.set_heat):
                clear({})
            marks.set_transitions(())
            marks.set_paused_at(None)
        self._page = page
        self._forget()

    def _light(self) -> None:
        session, page = self._session, self._focus.page
        if page != self._page:
            self._turn_to(page)
        tick = session.tick
        state = (id(tick), session.playing, id(session.halt), session.frame if session.halt else 0)
        if page is None or state == self._drawn:
            return
        self._drawn = state
        marks = marks_of(page.document)
        use = self._focus.use(page, tick.chart) if tick else None
        statuses: dict[str, str] = {}
        labels: dict[str, str] = {}
        if tick and use is not None:
            self._catch_up(tick, page, use)
            own = {index: node for index in tick.statuses if _is_in(node := tick.chart[index], page, use)}
            statuses = {node.id: canvas_status(tick, index) for index, node in own.items()}
            labels = self._scores | _labels(tick, own)
        else:
            self._taken = {}
        self._seen = tick
        marks.set_statuses(statuses)
        marks.set_labels(self._heat_labels if self.measure else labels)
        marks.set_transitions(self._lit_transitions(page))
        marks.set_paused_at(self._halted_at(page))
        marks.set_hints({})
        if not session.playing:
            self._hint_timer.start()

    def _catch_up(self, tick: Tick, page: Page, use: str) -> None:
        """Gather transitions and scores from the ticks since the last one drawn."""
        track, seen = self._session.track, self._seen
        recent = seen is not None and 0 <= tick.now - seen.now < _GLOW_SECONDS
        if not recent:
            self._taken, self._scores = {}, {}
        for each in track.between(seen.step + 1, tick.step) if track and seen and recent else [tick]:
            for kind, index, a, b in each.rows:
                if kind == "transition" and b and _is_in(each.chart[index], page, use):
                    self._taken[each.chart[index].id, a] = each.now
                elif kind == "score" and _is_in(each.chart[index], page, use):
                    self._scores[each.chart[index].id] = show_value(a, digits=3)
        self._taken = {key: when for key, when in self._taken.items() if tick.now - when < _GLOW_SECONDS}

    def _lit_transitions(self, page: Page) -> list[tuple[str, int]]:
        lit = []
        for machine_id, number in self._taken:
            machine = page.document.get(machine_id)
            places = _kept_transitions(machine, page.document.project) if machine else []
            if 0 < number <= len(places):
                lit.append((machine_id, places[number - 1]))
        return lit

    def _halted_at(self, page: Page) -> str | None:
        """The node at which the run stopped, or the subtree node that leads to it."""
        session = self._session
        halt, chart = session.halt, session.chart
        if not (halt and chart) or halt.get("agent") != session.agent or session.cursor is not None:
            return None
        index, use = halt.get("node"), self._focus.use(page, chart)
        lineage = chart.lineage(index) if isinstance(index, int) and 0 < index <= len(chart) else ()
        return next((chart[each].id for each in lineage if _is_in(chart[each], page, use)), None)

    def _show_hints(self) -> None:
        page, chart = self._page, self._session.chart
        if page and chart and not self._session.playing and len(page.document) <= _MOST_HINTS:
            reasons = {node.id: self._focus.why(page, node.id) for node in page.document.tree.walk()}
            hints = {node: sentence(reason, chart, tr) for node, reason in reasons.items() if reason}
            marks_of(page.document).set_hints(hints)

    def _show_heat(self) -> None:
        page, heat = self._page, self._session.history.heat
        if page is None:
            return
        nodes = {node.id: heat.of(page.key, node.id) for node in page.document.tree.walk()}
        values = {node: getattr(each, self.measure) for node, each in nodes.items()} if self.measure else {}
        # Leaves set the scale: a parent is always at least as busy as its children.
        most = max(
            (value for node, value in values.items() if not page.document.node(node).children), default=0
        )
        shares = {node: min(1.0, value / (most or value)) for node, value in values.items() if value}
        marks_of(page.document).set_heat(shares)
        reached = any(each.visits for each in nodes.values())
        self._heat_labels = {
            node: show_measure(self.measure, value) if nodes[node].has_run else tr("never ran")
            for node, value in values.items()
            if reached
        }
        self._drawn = None
        self._light()


def canvas_status(tick: Tick, index: int) -> str:
    """The mark that a node gets for this tick; "" for none."""
    status = "turned_away" if tick.turned_away(index) else tick.statuses.get(index, "")
    return "interrupted" if status == "aborted" else status


def show_measure(measure: str, value: float) -> str:
    if measure == "runs":
        return f"{value:,}×"
    return f"{value:.1f} s" if measure == "active_seconds" else f"{value * 1000:.1f} ms"


def _is_in(node: ChartNode, page: Page, use: str | None) -> bool:
    return node.tree == page.key and node.use == use


def _labels(tick: Tick, own: dict[int, ChartNode]) -> dict[str, str]:
    """What a cooldown has left, and what a subtree is doing inside."""
    labels = {}
    for index, node in own.items():
        visit = tick.course.visits.get(index)
        counts_down = node.node_type and node.node_type.counts_down
        if counts_down and visit and visit.gate and isinstance(visit.gate[0], int | float):
            labels[node.id] = f"{visit.gate[0]:.1f} s"
        elif runs_tree(node.node) and index in tick.live_after:
            leaves = (each for each in tick.live_after if each in tick.chart.leaves)
            inside = next((leaf for leaf in leaves if index in tick.chart.lineage(leaf)), 0)
            labels[node.id] = tick.chart[inside].title(tr) if inside else ""
    return labels


def _kept_transitions(machine: Node, project: Project) -> list[int]:
    """The places of the transitions that an export keeps: those between states that are not disabled."""
    states = {ANY_STATE, *(child.id for child in present_children(machine, project.own_types))}
    return [place for place, each in enumerate(machine.transitions) if {each.source, each.target} <= states]
