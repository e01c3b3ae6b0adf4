"""The panels that list a run's agents, and its log."""

from __future__ import annotations

from itertools import islice
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QLineEdit, QTreeView, QTreeWidgetItem

from treewright.debugging.history import AgentInfo, History
from treewright.model import TREE_SUFFIX
from treewright_editor import icons, theme
from treewright_editor.i18n import tr
from treewright_editor.preview import notices
from treewright_editor.preview.notices import sent_text
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import DebugSession
from treewright_editor.widgets.layouts import hbox, vbox
from treewright_editor.widgets.panels import LivePanel
from treewright_editor.widgets.tables import DATA, table

_Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_SHOWN_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)
_SEARCH_FROM = 13
_LOG_LINES = 500


class _Agents(QAbstractTableModel):
    def __init__(self, session: DebugSession) -> None:
        super().__init__()
        self._session = session
        self.agents: list[AgentInfo] = []

    def show(self, agents: list[AgentInfo]) -> None:
        self.beginResetModel()
        self.agents = agents
        self.endResetModel()

    def rowCount(self, parent: _Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.agents)

    def columnCount(self, parent: _Index = _TOP) -> int:
        return 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        return (
            (tr("Agent"), tr("Tree"), tr("Doing"))[section] if role == Qt.ItemDataRole.DisplayRole else None
        )

    def data(self, index: _Index, role: int = 0) -> Any:
        if role not in _SHOWN_ROLES:
            return None
        agent = self.agents[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return theme.plain_tooltip(agent.tree) if index.column() == 1 else None
        if index.column() == 2:
            return self._doing(agent)
        return agent.tree.rpartition("/")[2].removesuffix(TREE_SUFFIX) if index.column() else agent.name

    def _doing(self, agent: AgentInfo) -> str:
        session = self._session
        if agent.id in session.frozen:
            return tr("(frozen)")
        track = session.history.tracks.get(agent.id)
        span = track.span_at(session.frame) if track else None
        if span:
            return ", ".join(leaf.title(tr) for leaf in span.leaves)
        return tr("(gone)") if agent.gone else ""


class AgentList(LivePanel):
    def __init__(self, runner: Runner) -> None:
        super().__init__(200)
        self._runner = runner
        self._session = session = runner.session
        self._listed = False
        self.model = _Agents(session)
        self.search = QLineEdit(placeholderText=tr("Find an agent"), clearButtonEnabled=True)
        self.view = QTreeView(rootIsDecorated=False, uniformRowHeights=True)
        self.view.setModel(self.model)
        self.view.setColumnWidth(0, 88)
        self.view.setColumnWidth(1, 68)
        self.setLayout(vbox(hbox(self.search, margin=0), self.view))
        self.view.selectionModel().currentRowChanged.connect(self._choose)
        self.search.textChanged.connect(self._relist)
        runner.workspace.project_opened.connect(lambda: self.search.clear())
        session.agents_changed.connect(self._relist)
        session.agent_chosen.connect(self._mark_chosen)
        session.updated.connect(self.invalidate)

    def _relist(self) -> None:
        self._listed = False
        self.invalidate()

    def refresh(self) -> None:
        if not self._listed:
            self._listed = True
            wanted, agents = self.search.text().casefold(), self._session.history.agents.values()
            self.search.setVisible(len(agents) >= _SEARCH_FROM or bool(wanted))
            scrolled, is_first = self.view.verticalScrollBar().value(), not self.model.agents
            found = (each for each in agents if wanted in f"{each.name} {each.tree}".casefold())
            self.model.show(sorted(found, key=lambda each: each.gone))
            self._mark_chosen()
            if not is_first:
                self.view.verticalScrollBar().setValue(scrolled)
        # Only the last column changes as the world plays.
        viewport = self.view.viewport()
        viewport.update(viewport.rect().adjusted(self.view.columnViewportPosition(2), 0, 0, 0))

    def _mark_chosen(self) -> None:
        ids = [agent.id for agent in self.model.agents]
        if self._session.agent in ids:
            self.view.setCurrentIndex(self.model.index(ids.index(self._session.agent), 0))

    def _choose(self, index: QModelIndex) -> None:
        if index.isValid() and (agent := self.model.agents[index.row()].id) != self._session.agent:
            self._runner.show_agent(agent)


class Log(LivePanel):
    """What the world said, with errors and breakpoints. Activating a line goes to its frame."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(200)
        self._session = runner.session
        self._history: History | None = None
        self._shown = 0
        self.view = table(tr("Time"), tr("What happened"))
        self.view.setColumnWidth(0, 64)
        self.view.itemActivated.connect(lambda item: self._session.seek(item.data(0, DATA)))
        self.setLayout(vbox(self.view))
        self._session.updated.connect(self.invalidate)

    def refresh(self) -> None:
        history = self._session.history
        if history is not self._history:
            self._history, self._shown = history, 0
            self.view.clear()
        fresh = list(islice(reversed(history.notes), min(history.note_count - self._shown, _LOG_LINES)))
        self._shown = history.note_count
        bar = self.view.verticalScrollBar()
        at_end = bar.value() == bar.maximum()
        for note in reversed(fresh):
            notice = None if note["type"] == "log" else notices.from_message(note, history)
            text = notice.text if notice else sent_text(note, "text")
            item = QTreeWidgetItem(self.view, [f"{history.time_of(note['frame']):.2f}", text])
            item.setData(0, DATA, note["frame"])
            item.setToolTip(1, theme.plain_tooltip(text))
            if notice:
                item.setIcon(1, icons.icon(notice.tone, notice.tone))
        while self.view.topLevelItemCount() > _LOG_LINES:
            self.view.takeTopLevelItem(0)
        if fresh and at_end:
            self.view.scrollToBottom()
