"""The chosen agent at the frame on show: its blackboard, owner, events and requests, and ways to meddle."""

from __future__ import annotations

import re
from functools import partial
from itertools import islice

from PySide6.QtWidgets import QCompleter, QLineEdit, QTabWidget, QTreeWidgetItem, QWidget

from treewright.debugging.values import show_value
from treewright.project import Member
from treewright.worlds.info import declared_events
from treewright_editor import theme
from treewright_editor.debugger.watch_table import WatchTable
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.preview.typed_lua import read_lua
from treewright_editor.widgets.labels import plain_label
from treewright_editor.widgets.layouts import hbox, holding, vbox
from treewright_editor.widgets.panels import LivePanel
from treewright_editor.widgets.tables import DATA, ValueTable, table

_MESSAGES = 30
_TICKS_BACK = 90
_ASSIGNMENT = re.compile(r"(?:(?P<table>bb|self|shared)\.)?(?P<key>\w+)\s*(?:=(?P<value>.+))?")
_SCOPES = {"bb": "bb", "self": "owner", "shared": "shared"}


class AgentPanel(LivePanel):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._session = session = runner.session
        self.blackboard = WatchTable(session, "bb", tr("Key"), self._set)
        self.owner = WatchTable(session, "owner", tr("Field"), partial(self._set, scope="owner"))
        for values in (self.blackboard, self.owner):
            # In a small window the timeline is a tab behind this one.
            values.plot_added.connect(partial(runner.shell.show_dock, "timeline"))
        self.owner_note = plain_label(role="caption", wrap=True)
        self.assignment = QLineEdit(placeholderText=tr("Set a key, such as alert = true"))
        self.assignment.returnPressed.connect(self._assign)
        self.messages = table(tr("Time"), tr("Name"), tr("Data"))
        self.messages.setColumnWidth(0, 56)
        self.messages.itemActivated.connect(lambda item: session.seek(item.data(0, DATA)))
        self.event_line = QLineEdit(placeholderText=tr("Send an event, such as hit {damage = 5}"))
        self.event_line.returnPressed.connect(self._send_event)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(_page(self.blackboard, self.assignment), tr("Blackboard"))
        self.tabs.addTab(holding(vbox(self.owner, self.owner_note)), tr("Owner"))
        self.tabs.setTabToolTip(1, tr("The fields of self"))
        self.tabs.addTab(_page(self.messages, self.event_line), tr("Events"))
        self.tabs.setTabToolTip(2, tr("Events from the game, and requests to it"))
        self.reads = ValueTable(tr("Expression"))
        self.reads.setColumnWidth(0, 160)
        self.tabs.addTab(self.reads, tr("Values read"))
        self.tabs.setTabToolTip(3, tr("What the preconditions, tests and scores read in this tick"))
        self.tabs.currentChanged.connect(self.invalidate)
        self.setLayout(vbox(self.tabs))
        session.updated.connect(self.invalidate)
        session.state_changed.connect(self.invalidate)
        runner.shell.project_changed.connect(self._offer_events)
        self._offer_events()

    def _offer_events(self) -> None:
        names = sorted(declared_events(self._runner.workspace.project) or ())
        self.event_line.setCompleter(QCompleter(names, self.event_line))

    def ask_for_event(self) -> None:
        self.tabs.setCurrentIndex(2)
        self.event_line.setFocus()

    def refresh(self) -> None:
        session = self._session
        self.blackboard.editable = session.can_steer_agent and session.cursor is None
        self.assignment.setEnabled(self.blackboard.editable)
        self.event_line.setEnabled(self.blackboard.editable)
        self.owner.editable = self.blackboard.editable
        pages = (self._show_blackboard, self._show_owner, self._show_messages, self._show_reads)
        pages[self.tabs.currentIndex()]()

    def _show_owner(self) -> None:
        session = self._session
        tick, state = session.tick, session.state
        values, changed, note = (state.owner if state else None) or {}, [], ""
        if tick and tick.owner is None:
            values, note = (
                {},
                tr("This run has no record of the owner. A game needs a newer treewright_probe.lua."),
            )
        elif state and not values and not session.owner_fields:
            note = tr("Declare the owner's fields in the project to see them here.")
        elif tick and session.track and (earlier := session.track.at(tick.step - 1)) and earlier.owner:
            changed = [key for key in earlier.owner | values if earlier.owner.get(key) != values.get(key)]
        # A recording may come from another project.
        declared = session.owner_fields if state and not note and session.mode is not Mode.RECORDING else []
        is_internal = Member().is_internal
        public = {key: values.get(key) for key in (*declared, *changed, *values) if not is_internal(key)}
        self.owner.show_values(public, changed, first=set(declared))
        self.owner_note.setText(note)
        self.owner_note.setVisible(bool(note))

    def _show_reads(self) -> None:
        rows = tick.rows if (tick := self._session.tick) else ()
        self.reads.show_values({str(text): value for kind, _, text, value in rows if kind == "read"})

    def _show_blackboard(self) -> None:
        session = self._session
        tick, state, chart = session.tick, session.state, session.chart
        values = state.blackboard if state else None
        if values is None:
            self.blackboard.show_values({})
            return
        # A key that is nil is absent in Lua, but the designer declared it and looks for it.
        declared = [key for tree in chart.bundle.trees.values() for key in tree.blackboard] if chart else []
        changed = tick.changed if tick else []
        self.blackboard.show_values(dict.fromkeys([*declared, *changed]) | values, changed)

    def _show_messages(self) -> None:
        session = self._session
        ticks = islice(session.track.back_from(session.frame), _TICKS_BACK) if session.track else ()
        rows = ((tick, each) for tick in ticks for each in reversed(tick.rows))
        found = islice(((tick, each) for tick, each in rows if each[0] in ("event", "request")), _MESSAGES)
        self.messages.clear()
        for tick, (kind, _, name, data) in found:
            when = f"{session.history.time_of(tick.step):.2f}"
            shown = "" if data is None else show_value(data, 300)
            item = QTreeWidgetItem(self.messages, [when, f"{'←' if kind == 'event' else '→'} {name}", shown])
            item.setData(0, DATA, tick.step)
            item.setForeground(1, theme.colour("orange" if kind == "event" else "teal"))
            item.setToolTip(
                1, tr("An event, from the game") if kind == "event" else tr("A request, to the game")
            )
            item.setToolTip(2, theme.plain_tooltip(shown))
            if tick.step != session.frame:
                item.setForeground(0, theme.colour("caption"))
                item.setForeground(2, theme.colour("caption"))

    def _set(self, key: str, expression: str, scope: str = "bb") -> None:
        self._session.send("set", agent=self._session.agent, scope=scope, key=key, lua=self._lua(expression))

    def _lua(self, typed: str) -> str:
        return read_lua(typed, self._runner.workspace.project)

    def _assign(self) -> None:
        found = _ASSIGNMENT.fullmatch(self.assignment.text().strip())
        if found is None:
            raise Refused(tr("Write it as key = value, self.field = value or shared.key = value."))
        self._set(found["key"], found["value"] or "true", _SCOPES[found["table"] or "bb"])
        # Not cleared, since the agent may yet answer that it cannot work the value out.
        self.assignment.selectAll()

    def _send_event(self) -> None:
        name, data = re.split(r"\s|(?=\{)|$", self.event_line.text().strip(), maxsplit=1)
        if name:
            fields = {"lua": self._lua(data)} if data.strip() else {}
            self._session.send("send", agent=self._session.agent, name=name, **fields)
            self.event_line.selectAll()
            if not self._session.playing:
                self._runner.shell.notify(tr("The agent gets “{event}” at its next tick.").format(event=name))


def _page(view: QWidget, line: QLineEdit) -> QWidget:
    return holding(vbox(view, hbox(line, margin=4)))
