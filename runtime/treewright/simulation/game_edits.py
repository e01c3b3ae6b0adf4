"""Compiles the editor's edits for an attached game, which has no compiler of its own."""

from __future__ import annotations

import contextlib
import threading
from pathlib import Path

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright.problems import Problem, TreeError
from treewright.simulation.messages import Message, apply_edit, bundle_message, rejected_message


class GameEdits:
    def __init__(self, path: Path) -> None:
        self._library = Library.for_path(path)
        self._saved = Library.for_path(path)
        self._lock = threading.Lock()
        # "bundle" messages: of each tree as the game is believed to run it, and as last sent to it.
        self._running: dict[str, Message] = {}
        self._sent: dict[str, Message] = {}
        self._unanswered: dict[int, dict[str, Message]] = {}

    def heard(self, message: Message) -> list[Message]:
        """Take note of a message from the game. Gives the messages that should go before it."""
        if message["type"] == "reloaded":
            sent = self._unanswered.pop(message["serial"], {})
            self._running |= {key: sent[key] for key in message["trees"] if key in sent}
        elif message["type"] == "rejected":
            self._unanswered.pop(message["serial"], None)
            with self._lock:
                self._sent = dict(self._running)
        elif message["type"] == "tree":
            key = message["tree"]
            if key not in self._running and (bundle := self._find(key)):
                self._running[key] = bundle_message(bundle)
                with self._lock:
                    self._sent[key] = self._running[key]
            return [self._running[key]] if key in self._running else []
        return []

    def _find(self, key: str) -> Bundle | None:
        # The key is the game's word, and must not lead to just any file.
        with contextlib.suppress(TreeError, ValueError):
            path = self._saved.path(key)
            if path.is_relative_to(self._saved.folder) and key.lower().endswith(".json"):
                return self._saved.bundle(path)
        return None

    def compile(self, edit: Message) -> tuple[Message | None, list[Message]]:
        """The "reload" to send the game if any tree changed, and the answers that need no game."""
        serial = edit["serial"]
        sources: dict[str, str] = {}
        bundles: dict[str, Message] = {}
        problems: list[Problem] = []
        try:
            apply_edit(self._library, edit)
        except TreeError as error:
            return None, [rejected_message(serial, error.problems)]
        with self._lock:
            known = dict(self._sent)
        for key, old in known.items():
            try:
                bundle = self._library.bundle(self._library.path(key))
                if bundle.problems or bundle_message(bundle) != old:
                    sources[key] = export_bundle(bundle, debug=True).source
                    bundles[key] = bundle_message(bundle)
            except TreeError as error:
                problems += [problem for problem in error.problems if problem not in problems]
        answers = [rejected_message(serial, problems)] if problems else []
        if not sources:
            return None, answers or [{"type": "reloaded", "serial": serial, "trees": []}]
        self._unanswered[serial] = bundles
        with self._lock:
            self._sent |= bundles
        trees = [{"tree": key, "source": source} for key, source in sources.items()]
        return {"type": "reload", "serial": serial, "trees": trees}, answers
