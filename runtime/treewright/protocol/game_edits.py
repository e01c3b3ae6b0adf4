"""Compiles the editor's edits for an attached game, and works out which version of a tree the game runs."""

from __future__ import annotations

import contextlib
import threading
from pathlib import Path

from treewright.bundle import Bundle
from treewright.exporting import export_bundle
from treewright.files import Library
from treewright.files.exports import bundle_digest
from treewright.problems import Problem, TreeError
from treewright.protocol.messages import Message, apply_edit, bundle_message, rejected_message

_SENT_KEPT = 64


class GameEdits:
    def __init__(self, path: Path, unsaved: Message) -> None:
        """`unsaved` is an "edit" message with what the editor has open. The game is not sent it."""
        self._open = Library.for_path(path)
        self._saved = Library.for_path(path)
        with contextlib.suppress(TreeError):
            apply_edit(self._open, unsaved)
        # One thread hears the game, and another compiles.
        self._lock = threading.Lock()
        # For each of the game's trees, the digest from which the editor's must differ to count as edited.
        self._unedited: dict[str, str] = {}
        # By digest, the "bundle" messages of the versions that the game was last sent.
        self._sent: dict[str, Message] = {}
        self._unanswered: dict[int, set[str]] = {}

    def heard(self, message: Message) -> list[Message]:
        """Take note of a message from the game. Gives what the editor should get in its place."""
        if message["type"] not in ("reloaded", "rejected", "tree"):
            return [message]
        with self._lock:
            if message["type"] == "tree":
                return self._identify(message)
            refused = self._unanswered.pop(message["serial"], set())
            if message["type"] == "rejected":
                self._unedited |= dict.fromkeys(refused, "")
            elif refused := refused.difference(message["trees"]):
                self._unanswered[message["serial"]] = refused
        return [message]

    def _identify(self, tree: Message) -> list[Message]:
        """Puts the source of this very version before it, or None: another's scripts would mislead."""
        key, digest = tree["tree"], str(tree.get("digest"))
        if digest in self._sent:
            return [self._sent[digest], tree | {"outdated": False}]
        opened = _find(self._open, key)
        if opened:
            self._unedited.setdefault(key, bundle_digest(opened))
        for bundle in (opened, _find(self._saved, key)):
            if bundle and bundle_digest(bundle) == digest:
                return [bundle_message(bundle), tree | {"outdated": bundle is not opened}]
        return [{"type": "bundle", "tree": key, "bundle": None}, tree | {"outdated": opened is not None}]

    def compile(self, edit: Message) -> tuple[Message | None, list[Message]]:
        """The "reload" to send the game if any tree changed, and the answers that need no game."""
        serial = edit["serial"]
        with self._lock:
            try:
                apply_edit(self._open, edit)
            except TreeError as error:
                return None, [rejected_message(serial, error.problems)]
            self._unedited |= {key: "" for key in edit.get("resend", ()) if key in self._unedited}
            sources, problems = self._export_edited()
            if sources:
                self._unanswered[serial] = set(sources)
        answers = [rejected_message(serial, problems)] if problems else []
        if not sources:
            return None, answers or [{"type": "reloaded", "serial": serial, "trees": []}]
        trees = [{"tree": key, "source": source} for key, source in sources.items()]
        return {"type": "reload", "serial": serial, "trees": trees}, answers

    def _export_edited(self) -> tuple[dict[str, str], list[Problem]]:
        sources: dict[str, str] = {}
        problems: list[Problem] = []
        for key, unedited in self._unedited.items():
            try:
                bundle = self._open.bundle(self._open.path(key))
                if bundle.problems or (digest := bundle_digest(bundle)) != unedited:
                    sources[key] = export_bundle(bundle, debug=True).source
                    self._unedited[key] = digest
                    self._sent.pop(digest, {})
                    self._sent[digest] = bundle_message(bundle)
            except TreeError as error:
                problems += [problem for problem in error.problems if problem not in problems]
        for digest in list(self._sent)[: -max(_SENT_KEPT, len(sources))]:
            del self._sent[digest]
        return sources, problems


def _find(library: Library, key: str) -> Bundle | None:
    # The key is the game's word, and must not lead to just any file.
    with contextlib.suppress(TreeError, ValueError):
        path = library.path(key)
        if path.is_relative_to(library.folder) and key.lower().endswith(".json"):
            return library.bundle(path)
    return None
