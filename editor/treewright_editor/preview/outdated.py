"""Says that an attached game runs other versions of trees than the editor has, and offers to send them."""

from __future__ import annotations

from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.widgets.banner import Banner


class OutdatedBanner(Banner):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self._session = session = runner.session
        self._dismissed: list[str] = []
        for signal in (session.agents_changed, session.state_changed):
            signal.connect(self._refresh)
        session.began.connect(self._dismissed.clear)
        self.acted.connect(self._send)
        self.dismissed.connect(self._dismiss)

    def _trees(self) -> list[str]:
        session = self._session
        if session.mode is not Mode.GAME or session.client is None or not session.outdated:
            return []
        present = (agent for agent in session.history.agents.values() if not agent.gone)
        return sorted({agent.tree for agent in present if agent.revision in session.outdated})

    def _refresh(self) -> None:
        trees = ", ".join(tree for tree in self._trees() if tree not in self._dismissed)
        text = tr("The game runs another version of {trees} than the one you see.").format(trees=trees)
        self.say(text if trees else "", "warning", tr("Send mine"))

    def _send(self) -> None:
        if self._session.client is not None:
            self._session.client.edit(self._runner.unsaved(), self._runner.project(), self._trees())

    def _dismiss(self) -> None:
        self._dismissed += self._trees()
        self._refresh()
