"""What the user has set on the bench. It is kept in the editor's settings, and presets in the project."""

from __future__ import annotations

import copy
import hashlib
import json
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from treewright.debugging.history import Message
from treewright.model import Json
from treewright.simulation.bench.offers import fits
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.preview.session import DebugSession
from treewright_editor.shell import Shell

# The game's part is the same for all of a project's trees.
_OF_PROJECT, _OF_TREE = ("owner", "outcomes"), ("params", "blackboard")


def _setting_at(place: Path, part: str) -> str:
    return f"bench/{hashlib.sha256(bytes(place)).hexdigest()[:16]}/{part}"


class BenchValues(QObject):
    offers_changed = Signal()
    changed = Signal()

    def __init__(self, shell: Shell, session: DebugSession) -> None:
        super().__init__(shell)
        self._shell, self._session = shell, session
        self._tree = self._project = Path()
        # By part and key: what the user has set, and what the run has now.
        self.chosen: dict[str, dict[str, Json]] = {}
        self.present: dict[str, dict[str, Json]] = {}
        self.offers: list[Message] = []
        session.heard.connect(self._hear)
        self._paths: dict[Document, Path] = {}
        shell.workspace.contents_changed.connect(self._follow_renames)
        shell.workspace.files_changed.connect(self._follow_renames)

    def _follow_renames(self) -> None:
        """The values stay under the old name too, as the rename may never be saved."""
        settings, before = self._shell.settings, self._paths
        self._paths = {each: each.path for each in self._shell.workspace.loaded if each.path}
        for document, new in self._paths.items():
            old = before.get(document, document.stored.path if document.stored else new)
            if old != new:
                for part in _OF_TREE:
                    settings.setValue(_setting_at(new, part), settings.value(_setting_at(old, part), ""))
                if self._tree == old:
                    self._tree = new

    def begin(self, tree: Path) -> None:
        """Give a new run what was last set."""
        self._tree, self._project = tree, self._shell.workspace.folder or tree
        self.chosen = {}
        for part in (*_OF_PROJECT, *_OF_TREE):
            with suppress(ValueError, TypeError):
                self.chosen[part] = dict(json.loads(str(self._shell.settings.value(self._setting(part), ""))))
        self._session.send("bench", values=self.chosen)

    def _setting(self, part: str) -> str:
        return _setting_at(self._project if part in _OF_PROJECT else self._tree, part)

    def _remember(self) -> None:
        for part in (*_OF_PROJECT, *_OF_TREE):
            self._shell.settings.setValue(self._setting(part), json.dumps(self.chosen.get(part, {})))

    def set(self, part: str, key: str, value: Json) -> None:
        self.chosen.setdefault(part, {})[key] = self.present.setdefault(part, {})[key] = value
        self._remember()
        self._session.send("bench", values={part: {key: value}})
        self.changed.emit()

    def give_way_to_row(self) -> None:
        """A roster's row brings its own parameters."""
        self.chosen.pop("params", None)

    def load(self, values: Json) -> None:
        """Start again, with only these values set."""
        parts = values.items() if isinstance(values, dict) else ()
        self.chosen = {part: copy.deepcopy(each) for part, each in parts if isinstance(each, dict)}
        for offer in self._outgrown():
            del self.chosen[offer["part"]][offer["key"]]
        self._remember()
        self._session.send("reset", seed=self._session.seed, bench=self.chosen)
        self.changed.emit()

    def _outgrown(self) -> list[Message]:
        """The offers whose declaration does not allow the chosen value."""
        given = ((offer, self.chosen.get(offer["part"], {})) for offer in self.offers)
        return [it for it, values in given if it["key"] in values and not fits(it, values[it["key"]])]

    @property
    def as_preset(self) -> dict[str, Json]:
        return {part: copy.deepcopy(values) for part, values in self.chosen.items() if values}

    def save_preset(self, name: str) -> None:
        with self._shell.workspace.edit_project(tr("Save the preset")) as project:
            project.presets[name] = self.as_preset

    def delete_preset(self, name: str) -> None:
        with self._shell.workspace.edit_project(tr("Delete the preset")) as project:
            del project.presets[name]

    def _hear(self, message: Message) -> None:
        if message["type"] == "offers" and self._session.in_preview:
            if message["offers"] != self.offers:
                self.offers = message["offers"]
                self.offers_changed.emit()
            if self._outgrown():
                self.load(self.chosen)
        elif message["type"] == "dry" and self._session.in_preview:
            self.present = {part: dict(message[part]) for part in ("outcomes", *_OF_TREE)}
            self.present["owner"] = dict(message["fields"])
            self.changed.emit()
