"""Keeps the recovery drafts fresh, and offers those that a killed editor left."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future

from PySide6.QtCore import QTimer

from treewright_editor.document import recovery
from treewright_editor.i18n import tr
from treewright_editor.shell.workbench import Workbench

_DELAY_MS = 700


class Recovering:
    def __init__(self, bench: Workbench, new_window: Callable[[], Recovering]) -> None:
        self._new_window = new_window
        self._bench = bench
        self._drafts = recovery.Recovery(bench.workspace)
        self._background = bench.background
        self._writing = False
        self._warned = False
        self._timer = QTimer(bench, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._write_soon)
        bench.workspace.state_changed.connect(self._schedule)

    def write(self) -> bool:
        """Writes the drafts now, and says whether that worked."""
        self._background.wait()
        self._write_soon()
        self._background.wait()
        return not self._warned

    def stop(self) -> None:
        """For a window that closes with the user's consent."""
        self._bench.workspace.state_changed.disconnect(self._schedule)
        self._timer.stop()
        self._background.wait()
        self._drafts.clear()

    def _schedule(self, _document: object) -> None:
        # Not restarted by later edits, or steady typing would put it off for ever.
        if not self._timer.isActive():
            self._timer.start()

    def _write_soon(self) -> None:
        # While a dialog is open in the middle of a step, the trees are half edited.
        if self._writing or self._bench.workspace.history.is_recording:
            self._timer.start()
        else:
            self._writing = True
            self._background.run(self._drafts.plan(), self._written)

    def _written(self, job: Future[None]) -> None:
        self._writing = False
        try:
            job.result()
            self._warned = False
        except OSError as error:
            if not self._warned:
                reason = tr(error.strerror or str(error))
                text = tr("Unsaved work cannot be backed up: {reason}").format(reason=reason)
                self._bench.notify(text, error=True)
            self._warned = True

    def offer(self) -> None:
        for drafts in recovery.abandoned().values():
            names = "\n".join(f"  • {draft.path or draft.title}" for draft in drafts)
            answer = self._bench.dialogs.ask(
                tr("Recover unsaved work"),
                tr("The editor ended before these were saved:") + f"\n\n{names}",
                {"recover": tr("Recover"), "discard": tr("Discard"), "cancel": tr("Ask me next time")},
            )
            if answer == "discard":
                recovery.discard(drafts)
            elif answer == "recover":
                (self._new_window() if self._bench.workspace.loaded else self).restore(drafts)

    def restore(self, drafts: list[recovery.Draft]) -> None:
        bench = self._bench
        with bench.reporting():
            restored = recovery.restore(bench.workspace, drafts)
            # The old drafts may go only once this window has its own.
            if self.write():
                recovery.discard(restored.finished(drafts))
            if restored.overtaken:
                text = tr("{files} changed on disk after these edits. Undo shows the version on disk.")
                bench.dialogs.error(
                    tr("Recover unsaved work"), text.format(files=", ".join(restored.overtaken))
                )
            for draft in set(drafts) - set(restored.drafts):
                text = tr("{file} cannot be opened. Its unsaved changes will be offered again next time.")
                bench.dialogs.error(tr("Recover unsaved work"), text.format(file=draft.path))
