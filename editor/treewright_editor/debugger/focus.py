"""Which of the running agent's nodes the cards on the canvas stand for."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from PySide6.QtCore import QObject, Signal

from treewright.debugging.chart import Chart, ChartNode, title_of
from treewright.debugging.why import Reason, explain, explain_absence
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.preview.notices import NodeLocation
from treewright_editor.preview.runner import Runner

# How far back an explanation looks for when a node started, or was last scored.
_TICKS_BACK = 96


@dataclass(frozen=True, slots=True)
class Page:
    """A tree on show, and the key under which the running side knows it."""

    document: Document
    key: str


class Focus(QObject):
    # Another page is in front, or another node of it is selected.
    changed = Signal()
    # Asks for a tree that the workspace does not have: its key, and a node's id.
    wanted = Signal(str, str)

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.runner = runner
        self.session = runner.session
        self._shell = runner.shell
        # A recording's own copy of a tree, while it covers the workspace's.
        self.guest: Page | None = None
        self._shell.selection_changed.connect(self.changed)
        self._shell.document_changed.connect(lambda _document: self.changed.emit())

    @property
    def page(self) -> Page | None:
        document = self._shell.document
        return self.guest or (Page(document, self._shell.workspace.key(document)) if document else None)

    @property
    def node_id(self) -> str | None:
        page = self.page
        return page.document.current.id if page and page.document.current else None

    def set_guest(self, page: Page | None) -> None:
        self.guest = page
        if page:
            page.document.selection_changed.connect(self._guest_selected)
        self.changed.emit()

    def _guest_selected(self) -> None:
        self.changed.emit()

    def use(self, page: Page, chart: Chart) -> str | None:
        """A subtree may be used in several places. Picks the one that the user came by, or a busy one."""
        uses = chart.uses(page.key)
        if len(uses) < 2:
            return uses[0] if uses else None
        trail = "/".join(node_id for _, node_id in self._shell.trail()) if page is not self.guest else ""
        followed = [use for use in uses if trail and f"/{use}".endswith(f"/{trail}")] or uses
        tick = self.session.tick
        touched = [*tick.live_after, *tick.statuses] if tick and tick.chart is chart else []
        return next((chart[index].key for index in touched if chart[index].key in followed), followed[0])

    def why(self, page: Page, node_id: str) -> Reason | None:
        """None where the agent has no tick to explain, or does not run this tree."""
        tick, track = self.session.tick, self.session.track
        use = self.use(page, tick.chart) if tick else None
        if tick is None or track is None or use is None:
            return None
        node = tick.chart.find(use, node_id)
        if node is None:
            project = page.document.project
            return explain_absence(
                page.document.tree,
                node_id,
                project.own_types,
                lambda each: title_of(each, project.node_type(each.type), tr),
            )
        return explain(tick, node.index, lambda: islice(track.back_from(tick.step - 1), _TICKS_BACK))

    def show(self, node: ChartNode) -> None:
        self.show_place(node.tree, node.id)

    def show_place(self, tree: str, node_id: str) -> None:
        if self.runner.path_of(tree):
            self.runner.show_place(NodeLocation(tree, node_id))
        else:
            self.wanted.emit(tree, node_id)
