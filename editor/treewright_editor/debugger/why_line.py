"""The sentence that says why the selected node did what it did."""

from __future__ import annotations

import html
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel

from treewright.debugging.chart import Chart
from treewright.debugging.why import Evidence, Reason
from treewright.debugging.wording import Style, sentence
from treewright_editor import icons, theme
from treewright_editor.debugger.focus import Focus
from treewright_editor.debugger.lighting import canvas_status
from treewright_editor.i18n import tr
from treewright_editor.widgets.labels import LabelHolder
from treewright_editor.widgets.layouts import hbox
from treewright_editor.widgets.panels import LivePanel


class _Linked(Style):
    def text(self, text: str) -> str:
        return html.escape(text)

    def node(self, index: int, label: str) -> str:
        if not index:
            return f"<b>{html.escape(label)}</b>"
        look = f"color: {theme.hex_colour('accent')}; text-decoration: none; font-weight: 600"
        return f'<a href="{index}" style="{look}">{html.escape(label)}</a>'

    def code(self, text: str) -> str:
        families = ", ".join(f"'{family}'" for family in theme.code_font().families())
        look = f"font-family: {families}; background: {theme.mix('window', 'text', 0.08).name()}"
        return f'<span style="{look}">{html.escape(text)}</span>'


def _in_brief(reason: Reason) -> Reason:
    """A script's own reason needs no Lua beside it."""
    said = reason.evidence.said if reason.evidence else ""
    return replace(reason, evidence=Evidence("", None, said=said)) if said.strip() else reason


class WhyLine(LivePanel):
    def __init__(self, focus: Focus) -> None:
        super().__init__(150)
        self._focus = focus
        self._chart: Chart | None = None
        # The sentence without its markup.
        self.text = ""
        self._icon = QLabel()
        self.label = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.label.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.label.linkActivated.connect(self._follow)
        icon = LabelHolder(self._icon, lines=2)
        icon.setFixedWidth(20)
        self._room = LabelHolder(self.label, lines=2)
        # The line shrinks only for another node, or the timeline would jump about as values change.
        self._fitted_to: str | None = None
        self.setLayout(hbox(icon, self._room, margin=(8, 2, 8, 2), grow=self._room))
        self._shown: tuple[str, str] = ("", "")
        for signal in (focus.changed, focus.session.updated, theme.signals.changed):
            signal.connect(self.invalidate)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._room.fit(may_shrink=True)

    def _follow(self, link: str) -> None:
        if self._chart is not None:
            self._focus.show(self._chart[int(link)])

    def _reason(self) -> Reason | str:
        focus, session = self._focus, self._focus.session
        page, node_id = focus.page, focus.node_id
        if session.info is None:
            return tr("Press Play, then select any node to learn why it did or did not run.")
        if session.tick is None:
            return tr("{agent} has no tick on record at this frame.").format(agent=session.info.name)
        if page is None or node_id is None:
            return tr("Select any node to learn why it did or did not run.")
        return focus.why(page, node_id) or tr("{agent} does not run this tree.").format(
            agent=session.info.name
        )

    def refresh(self) -> None:
        reason, self._chart = self._reason(), self._focus.session.chart
        if isinstance(reason, Reason) and self._chart:
            whole, brief = sentence(reason, self._chart, tr), _in_brief(reason)
            self.text = sentence(brief, self._chart, tr)
            markup = sentence(brief, self._chart, tr, _Linked())
            tick = self._focus.session.tick
            status = canvas_status(tick, reason.node) if tick and reason.status else ""
        else:
            self.text, whole, status = str(reason), str(reason), ""
            markup = f'<span style="color: {theme.hex_colour("caption")}">{html.escape(self.text)}</span>'
        self.label.setToolTip(theme.plain_tooltip(whole))
        if (markup, status) != self._shown:
            self._shown = (markup, status)
            self.label.setText(markup)
            self._room.fit(may_shrink=self._focus.node_id != self._fitted_to)
            self._fitted_to = self._focus.node_id
            self._icon.setPixmap(
                (icons.status_icon(status) if status else icons.icon("help", "caption")).pixmap(16)
            )
