"""The user's breakpoints and forced results, kept in step with whatever is running."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace

from PySide6.QtCore import QObject, Signal

from treewright.debugging.history import Message
from treewright.model import Json
from treewright_editor.canvas.paint.marks import marks_of
from treewright_editor.debugger.focus import Focus, Page
from treewright_editor.i18n import translatable

_FORMAT = "treewright-breakpoints/1"
MOMENTS = {
    "enter": translatable("Entry"),
    "success": translatable("Success"),
    "failure": translatable("Failure"),
    "abort": translatable("Abort"),
}


@dataclass(frozen=True, slots=True)
class Breakpoint:
    tree: str
    id: str
    # The node's name when the breakpoint was set.
    label: str
    on: str = "enter"
    condition: str = ""
    agent: int | None = None
    enabled: bool = True

    @property
    def is_sound(self) -> bool:
        texts = (self.tree, self.id, self.label, self.condition)
        return self.on in MOMENTS and all(isinstance(text, str) for text in texts)


class Breakpoints(QObject):
    changed = Signal()

    def __init__(self, focus: Focus) -> None:
        super().__init__(focus)
        self._focus = focus
        self._session = focus.session
        self._shell = focus.runner.shell
        self.all: list[Breakpoint] = []
        # Results that are forced until the user lets go: by agent, tree and node id.
        self.held: dict[tuple[int, str, str], str] = {}
        self._client: object = None
        self._session.began.connect(self._on_new_run)
        self._session.heard.connect(self._hear)
        self._shell.workspace.project_opened.connect(self._load)
        focus.changed.connect(self._mark)
        self._load()

    def at(self, tree: str, node_id: str) -> list[Breakpoint]:
        return [each for each in self.all if (each.tree, each.id) == (tree, node_id)]

    def toggle(self, page: Page, node_id: str, on: str = "") -> None:
        """With no moment given: set one on entry, or clear all of the node's."""
        there = [each for each in self.at(page.key, node_id) if on in ("", each.on)]
        if there:
            self.set_all([each for each in self.all if each not in there])
        else:
            label = page.document.node(node_id).label
            self.set_all([*self.all, Breakpoint(page.key, node_id, label, on or "enter")])

    def change(self, position: int, **fields: Json) -> None:
        changed = replace(self.all[position], **fields)
        self.set_all([*self.all[:position], changed, *self.all[position + 1 :]])

    def set_all(self, breakpoints: list[Breakpoint]) -> None:
        self.all = breakpoints
        if self._shell.workspace.folder is not None:
            kept = [asdict(replace(each, agent=None)) for each in breakpoints]
            self._shell.settings.setValue(
                self._setting(), json.dumps({"format": _FORMAT, "breakpoints": kept})
            )
        self._publish()

    def force(self, tree: str, node_id: str, status: str | None, hold: bool = False) -> None:
        agent = self._session.agent
        if agent is None:
            return
        self._session.send("force", agent=agent, tree=tree, id=node_id, status=status, hold=hold)
        if status and hold:
            self.held[agent, tree, node_id] = status
        else:
            self.held.pop((agent, tree, node_id), None)
        self.changed.emit()

    def release_all(self) -> None:
        for agent, tree, node_id in self.held:
            self._session.send("force", agent=agent, tree=tree, id=node_id, status=None)
        self.held = {}
        self.changed.emit()

    def _setting(self) -> str:
        return "breakpoints/" + hashlib.sha256(str(self._shell.workspace.folder).encode()).hexdigest()[:16]

    def _load(self) -> None:
        self.all = []
        with suppress(TypeError, ValueError, KeyError):
            saved = json.loads(str(self._shell.settings.value(self._setting(), "")))
            if saved["format"] == _FORMAT:
                points = (Breakpoint(**each) for each in saved["breakpoints"])
                self.all = [point for point in points if point.is_sound]
        self._publish()

    def _publish(self) -> None:
        self._send()
        self._mark()
        self.changed.emit()

    def _send(self) -> None:
        fields = ("tree", "id", "on", "condition", "agent")
        enabled = [asdict(each) for each in self.all if each.enabled]
        wanted = [{name: each[name] for name in fields if each[name]} for each in enabled]
        self._session.send("breakpoints", breakpoints=wanted)

    def _mark(self) -> None:
        if page := self._focus.page:
            own = sorted((each.enabled, each.id) for each in self.all if each.tree == page.key)
            marks_of(page.document).set_breakpoints({node_id: enabled for enabled, node_id in own})

    def _on_new_run(self) -> None:
        if self._session.client is not self._client:
            self._client, self.held = self._session.client, {}
            self._publish()

    def _hear(self, message: Message) -> None:
        if message["type"] == "world" and not message.get("replay") and self.held:
            self.held = {}
            self.changed.emit()
