"""Saving the selected stretch of the timeline as a scenario test, and trying it once."""

from __future__ import annotations

from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import QObject

from treewright.debugging.history import Message
from treewright.debugging.trace import Tick
from treewright.model import TREE_SUFFIX
from treewright.scenarios import SCENARIO_SUFFIX, Result, run_scenarios, save_scenario, scenario_from_ticks
from treewright_editor.document import Refused
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.shell.background import Background

_MESSAGES_SHOWN = 6


class ScenarioMaker(QObject):
    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._runner = runner
        self._session = runner.session
        self._shell = runner.shell
        self._background = Background(self)
        # The file, agent and ticks, while the preview is asked for the run's seed and inputs.
        self._pending: tuple[Path, int, list[Tick]] | None = None
        self._session.heard.connect(self._hear)

    def make(self) -> None:
        session = self._session
        if session.selection is None or session.info is None:
            raise Refused(tr("Shift-drag along the timeline to select a stretch first."))
        agent, ticks = session.info, session.history.ticks(session.info.id, *session.selection)
        if not ticks:
            raise Refused(tr("{agent} has no tick in the selected stretch.").format(agent=agent.name))
        tree = self._runner.path_of(agent.tree)
        if tree is None or not tree.is_file():
            raise Refused(
                tr("A scenario runs a saved tree. Open or save {tree} first.").format(tree=agent.tree)
            )
        path = self._ask_where(tree)
        if path is None:
            return
        if session.in_preview:
            self._pending = (path, agent.id, ticks)
            session.send("recorded")
        else:
            self._save(path, agent.id, ticks, None)

    def _ask_where(self, tree: Path) -> Path | None:
        folder = self._shell.workspace.folder or tree.parent
        if (folder / "scenarios").is_dir():
            folder /= "scenarios"
        suggested = folder / (tree.name.removesuffix(TREE_SUFFIX) + SCENARIO_SUFFIX)
        kinds = tr("Scenarios") + f" (*{SCENARIO_SUFFIX})"
        path = self._shell.dialogs.save_file(tr("Save the stretch as a scenario"), suggested, kinds)
        if path is None or path.name.endswith(SCENARIO_SUFFIX):
            return path
        named = path.with_name(path.name.removesuffix(".json") + SCENARIO_SUFFIX)
        if named.exists():
            raise Refused(tr("{file} exists. Choose it in the dialog to replace it.").format(file=named.name))
        return named

    def _hear(self, message: Message) -> None:
        if message["type"] in ("recorded", "ended") and self._pending:
            pending, self._pending = self._pending, None
            with self._shell.reporting():
                self._save(*pending, message if message["type"] == "recorded" else None)

    def _save(self, path: Path, agent: int, ticks: list[Tick], recorded: Message | None) -> None:
        name = path.name.removesuffix(SCENARIO_SUFFIX)
        scenario = scenario_from_ticks(ticks, name, agent, recorded)
        if recorded and not recorded["dry"]:
            # Its inputs may drop a monster, so it starts from the settings that they were made on.
            later = (self._shell.workspace.project.settings, self._runner.world_changes.shown)
            first = recorded["settings"].items()
            scenario.settings = {key: it for key, it in first if any(each.get(key) != it for each in later)}
        save_scenario(scenario, path)
        self._shell.notify(tr("Saved {file}. Trying it…").format(file=path.name))
        self._background.run(lambda: run_scenarios([path]), self._tell)

    def _tell(self, job: Future[list[Result]]) -> None:
        [result] = job.result()
        if result.passed:
            self._shell.notify(tr("Saved {file}, and it passes.").format(file=result.path.name))
            return
        lines = [tr("{file} is saved, but does not pass yet.").format(file=result.path.name)]
        if self._runner.unsaved():
            lines.append(tr("A scenario runs the trees as they are saved, and some have unsaved changes."))
        self._shell.dialogs.error(
            tr("Save the stretch as a scenario"), "\n\n".join(lines + result.messages[:_MESSAGES_SHOWN])
        )
