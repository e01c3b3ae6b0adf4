"""Starting the workspace's trees in the preview, and keeping a run up with the user's edits."""

from __future__ import annotations

import copy
import math
import time
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QPlainTextEdit

from treewright.debugging.history import Message
from treewright.model import Tree, Variant
from treewright.problems import TreeError
from treewright.project import Project
from treewright.protocol.messages import rejected_message
from treewright.rosters import load_roster
from treewright_editor.document import Change, Document, Refused
from treewright_editor.document.tree_uses import drives_someone
from treewright_editor.i18n import tr
from treewright_editor.preview.bench_values import BenchValues
from treewright_editor.preview.notices import NodeLocation, from_message
from treewright_editor.preview.session import DebugSession, Mode
from treewright_editor.preview.staging import Staging
from treewright_editor.preview.world_changes import WorldChanges
from treewright_editor.shell import Shell

# Long enough to gather the edits of one gesture, and short enough not to be felt.
_EDIT_MILLISECONDS = 15
_TYPING_SECONDS = 3


class Runner(QObject):
    # The world's controls or the layout to keep have changed.
    offers_changed = Signal()

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.shell = shell
        self.workspace = shell.workspace
        self.session = DebugSession(shell)
        self.controls: list[Message] = []
        self.bench = BenchValues(shell, self.session)
        self.world_changes = WorldChanges()
        self.staging: Staging | None = None
        self._overlays: dict[str, bool] = {}
        # The world, drivers and settings that this run started with. Changing them needs a new run.
        self._setup: object = None
        self._edited_at = -math.inf
        # The error at which a half-typed script stopped the run, which the next edit may mend.
        self._typing_error: Message | None = None
        # The current tree, while no agent runs it. The first agent that does is then watched.
        self._unwatched: Document | None = None
        self._worlds_without_rows: set[str] = set()
        # The row that the world was last asked to play.
        self._awaited_row: tuple[str, int | str] | None = None
        self._edit_timer = QTimer(self, singleShot=True, interval=_EDIT_MILLISECONDS)
        self._edit_timer.timeout.connect(self.send_edits)
        self.session.heard.connect(self._hear)
        self.session.agents_changed.connect(self._choose_fitting_agent)
        self.workspace.edited.connect(self._on_edit)
        self.workspace.project_changed.connect(self.schedule_edits)
        self.workspace.files_changed.connect(self.schedule_edits)
        self.workspace.closed.connect(self.schedule_edits)
        self.workspace.project_opened.connect(self._leave_project)
        shell.document_changed.connect(lambda _document: self._choose_fitting_agent(switch=True))
        shell.closing.connect(self.session.close)

    @property
    def has_world(self) -> bool:
        return bool(self.workspace.folder and self.workspace.project.world)

    @property
    def can_start(self) -> bool:
        return self.has_world or self.shell.document is not None

    def toggle_play(self) -> None:
        session = self.session
        if session.playing:
            session.pause()
        elif self._is_ready() or self.start():
            self.shell.show_dock("preview")
            session.play()

    def play_row(self, roster: str, row_id: int | str) -> None:
        """Puts a roster's row on show and watches it: in the world if that can, or else in a dry run."""
        session, workspace = self.session, self.workspace
        if self.has_world and workspace.project.world not in self._worlds_without_rows:
            is_current = session.mode is Mode.WORLD and session.client and not self.needs_restart
            if not ((is_current and not self.staging) or self.start()):
                return
            self._awaited_row = roster, row_id
        else:
            tree = load_roster(workspace.library, roster).row(row_id).tree
            self.start(dry=True, tree=workspace.library.path(tree))
            self.bench.give_way_to_row()
        self.send_edits()
        session.seek(None)
        session.send("input", kind="row", name=f"{roster}/{row_id}")
        self.shell.show_dock("preview")
        session.play()

    def _fall_back_to_dry_run(self, row: tuple[str, int | str]) -> None:
        """Only a world that runs can say that it plays no rows."""
        self._worlds_without_rows.add(self.workspace.project.world)
        QTimer.singleShot(0, self, lambda: self.play_row(*row))

    def step(self) -> None:
        if self._is_ready() or self.start():
            self.session.step()

    def _is_ready(self) -> bool:
        """Whether Play goes on with what is on show, rather than starting a run."""
        session = self.session
        if session.mode is Mode.DRY and session.client and not self.session.history.agents:
            return True
        if session.mode is Mode.DRY and self.shell.document and not self.runs(self.shell.document):
            return False
        return session.client is not None or session.mode is Mode.RECORDING or session.cursor is not None

    def watch(self, staging: Staging) -> None:
        """Plays that run, with the trees as they are now."""
        if self.start(staging=staging):
            self.session.play()

    def start(
        self, dry: bool = False, show: bool = True, tree: Path | None = None, staging: Staging | None = None
    ) -> bool:
        """Begin a run, paused. False if the user would not let the project's own world run.

        Changes to the world that are not yet kept are carried into it, and stay on offer. A dry run is of
        `tree`, or of the current one.
        """
        from treewright.simulation.client import PreviewSession

        document, path = self.shell.document, self.workspace.folder
        if dry or not self.has_world or path is None:
            path = tree or (self.workspace.path_of(document) if document else None)
            if path is None:
                raise Refused(tr("Open a tree to run it."))
            mode = Mode.DRY
        elif self.has_consent():
            mode = Mode.WORLD
        else:
            return False
        project = self.project()
        if mode is Mode.WORLD:
            self._carry_changes()
            if self.has_settings_to_keep:
                project = replace(self.workspace.project, settings=self.world_changes.began)
        overlay, tables = self.unsaved(), self.workspace.library.tables
        if staging:
            overlay, project, tables = staging.stand_ins(self.workspace.library)
            if staging is not self.staging:
                self.session.seed = staging.seed
        self.staging = staging
        client = PreviewSession(path, self.session.seed, overlay, project, tables)
        self._setup = copy.deepcopy(self._current_setup())
        self._awaited_row = None
        self._clear_offers()
        self.session.begin(mode, client)
        if mode is Mode.DRY:
            self.bench.begin(path)
        elif staging and staging.seconds and staging.seed == self.session.seed:
            self.session.send("pause_at", time=staging.seconds)
        self.session.set_speed(self.session.speed)
        if show:
            self.shell.show_dock("preview")
        return True

    def _carry_changes(self) -> None:
        project = self.workspace.project
        carried = self.world_changes if self.world_changes.world == project.world else WorldChanges()
        self.world_changes = WorldChanges(
            project.world, copy.deepcopy(project.settings), carried.over(project.settings)
        )

    def has_consent(self) -> bool:
        from treewright.simulation.consent import give_consent, needs_consent

        file = needs_consent(self.workspace.project)
        if file is None:
            return True
        question = tr(
            "This project's world is a Python program:\n{file}\n\nUnlike a tree's scripts, it can do "
            "anything on this computer that you can. Run it only if you trust whoever wrote it."
        ).format(file=file)
        choices = {"refuse": tr("Do not run it"), "trust": tr("Trust and run")}
        if self.shell.dialogs.ask(tr("Run this project's world?"), question, choices) != "trust":
            return False
        give_consent(self.workspace.project)
        self.shell.world_check.invalidate()
        return True

    def reset(self) -> None:
        if self.session.mode is not Mode.DRY and not self.staging:
            self.world_changes = WorldChanges()
            self._carry_changes()
        if self.session.in_preview and not self.needs_restart:
            self.send_edits()
            self.session.send("reset", seed=self.session.seed)
        else:
            self.start(staging=self.staging)

    def set_seed(self, seed: int) -> None:
        if seed != self.session.seed:
            self.session.seed = seed
            if self.session.mode is Mode.WORLD and self.session.client and self.has_settings_to_keep:
                self.start(staging=self.staging)
            elif self.session.in_preview:
                self.reset()

    def replay(self) -> None:
        """Run again to the frame on show, with the same seed and inputs and the trees as they are now."""
        frame = self.session.frame
        self.send_edits()
        self.session.send("replay", frame=frame)

    def stop(self) -> None:
        # Changes that wait to be kept are the usual world's, and outlast a run that was only watched.
        if not self.staging:
            self.world_changes = WorldChanges()
        self.staging = None
        self._clear_offers()
        self.session.begin(Mode.NONE)

    def _leave_project(self) -> None:
        self.session.clear_plots()
        self._worlds_without_rows.clear()
        self.world_changes = WorldChanges()
        if self.session.mode is not Mode.NONE:
            self.stop()

    def _clear_offers(self) -> None:
        self.controls = []
        self.offers_changed.emit()

    # Edits.

    def unsaved(self) -> dict[Path, Tree | Variant]:
        documents = (each for each in self.workspace.loaded if each.modified or each.path is None)
        return {self.workspace.path_of(each): each.tree for each in documents}

    def project(self) -> Project | None:
        """None where its file says it all."""
        return (
            self.workspace.project if self.workspace.folder and self.workspace.project_file.modified else None
        )

    @property
    def is_typing(self) -> bool:
        in_text = isinstance(self.shell.focusWidget(), QPlainTextEdit | QLineEdit)
        return in_text and time.monotonic() - self._edited_at < _TYPING_SECONDS

    def _resume_after_typing_error(self, message: Message) -> None:
        session = self.session
        if message is session.halt and message["type"] == "error":
            self._typing_error = message if session.running and self.is_typing else None
        elif message["type"] == "reloaded" and self._typing_error is not None:
            error, self._typing_error = self._typing_error, None
            if error is session.halt and session.cursor is None:
                session.play()

    def _current_setup(self) -> object:
        project = self.workspace.project
        return project.world, project.drivers, project.settings, project.lua, project.stubs

    @property
    def needs_restart(self) -> bool:
        """Whether the project has changed in a way that only a new run can take up."""
        session = self.session
        return session.mode is Mode.WORLD and bool(session.client) and self._setup != self._current_setup()

    def _on_edit(self, _document: Document, change: Change) -> None:
        if change.affects_behaviour:
            self._edited_at = time.monotonic()
            self.schedule_edits()

    def schedule_edits(self, _file: object = None) -> None:
        if self.session.client is not None and not self._edit_timer.isActive():
            self._edit_timer.start()

    def send_edits(self) -> None:
        self._edit_timer.stop()
        if self.needs_restart and not self.clashes and not self._waits_for_typing():
            self.restart()
        elif self.session.client is not None:
            overlay, project, tables = self.unsaved(), self.project(), self.workspace.library.tables
            if self.staging and self.session.mode is Mode.WORLD:
                try:
                    overlay, project, tables = self.staging.stand_ins(self.workspace.library)
                except TreeError as error:
                    self.session.tell(from_message(rejected_message(0, error.problems), self.session.history))
                    return
            self.session.client.edit(overlay, project, tables=tables)
            if self.needs_restart:
                self.offers_changed.emit()

    def _waits_for_typing(self) -> bool:
        """A setting is applied key by key, but the world starts again only when the field is finished."""
        focused = QApplication.focusWidget() or self.shell.focusWidget()
        if isinstance(focused, QPlainTextEdit):
            # Several lines are never finished, so the preview offers to start again.
            return True
        line = focused.lineEdit() if isinstance(focused, QComboBox) else focused
        if not (isinstance(line, QLineEdit) and line.isModified()):
            return False
        line.editingFinished.connect(self._finish_typing, Qt.ConnectionType.UniqueConnection)
        return True

    def _finish_typing(self) -> None:
        if self.needs_restart and not self.clashes:
            self.restart()

    def restart(self) -> None:
        playing = self.session.playing
        # The preview's tab must not cover the settings that are being edited.
        if not (self.has_world and self.start(show=False, staging=self.staging)):
            self.session.begin(Mode.NONE)
            self._clear_offers()
        elif playing:
            self.session.play()

    # Who runs which tree.

    def runs(self, document: Document, agent: int | None = None) -> bool:
        """Whether an agent, or any, has the tree as its own or as a subtree."""
        history, key = self.session.history, self.workspace.key(document)
        agents = history.agents.values() if agent is None else [history.agents[agent]]
        charts = (history.charts.get(revision) for revision in {each.revision for each in agents})
        return any(chart and chart.uses(key) for chart in charts)

    def is_used(self, document: Document) -> bool:
        """Whether the tree runs in the world, or would for a role, a spawn or a roster's row."""
        return self.runs(document) or drives_someone(self.workspace, self.workspace.path_of(document))

    def _choose_fitting_agent(self, switch: bool = False) -> None:
        session, document = self.session, self.shell.document
        if session.info is not None and not switch and document is not self._unwatched:
            return
        is_first = session.info is None and not switch
        self._unwatched = None
        if session.info is not None and (document is None or self.runs(document, session.agent)):
            return
        present = [agent.id for agent in session.history.agents.values() if not agent.gone]
        chosen = next((agent for agent in present if document and self.runs(document, agent)), None)
        if chosen is None and is_first and present and self.staging and session.mode is Mode.WORLD:
            # The tree in front has no part in the run that was picked. Opponents come last.
            self.show_agent(present[-1])
            return
        if chosen is None:
            self._unwatched = document
            chosen = None if session.info else next(iter(present), None)
        if chosen is not None:
            session.choose_agent(chosen)

    def show_agent(self, agent: int) -> None:
        """Watch an agent, and bring its tree to the front."""
        if agent not in self.session.history.agents:
            return
        self.session.choose_agent(agent)
        document = self.shell.document
        if document is None or not self.runs(document, agent):
            self.show_place(NodeLocation(self.session.history.agents[agent].tree))

    def path_of(self, key: str) -> Path | None:
        """Where the workspace has a running tree, if it has it."""
        if self.session.mode is Mode.RECORDING:
            return None
        path = self.workspace.library.path(key)
        return path if self.workspace.find(path) or path.is_file() else None

    def show_place(self, place: NodeLocation) -> None:
        path = self.path_of(place.tree)
        if path is not None and path.suffix == ".json":
            self.shell.reveal(self.workspace.find(path) or path, place.node_id, place.field, place.line)

    def let_drive(self, role: str) -> None:
        """Make the current tree the one that drives a role of the project's world."""
        document = self.shell.document
        if document is None:
            return
        if document.path is None:
            self.shell.commands.run("file.save")
        if document.path is not None:
            with self.workspace.edit_project(tr("Let the tree drive {role}").format(role=role)) as project:
                project.drivers[role] = self.workspace.key(document)

    # What the world offers.

    def shows_overlay(self, control: Message) -> bool:
        return self._overlays.get(control["name"], bool(control["value"]))

    def set_overlay(self, name: str, shown: bool) -> None:
        self._overlays[name] = shown
        self._send_overlays()

    def _send_overlays(self) -> None:
        overlays = (control for control in self.controls if control["kind"] == "overlay")
        self.session.send("overlays", names=[each["name"] for each in overlays if self.shows_overlay(each)])

    @property
    def has_settings_to_keep(self) -> bool:
        project = self.workspace.project
        return (
            self.world_changes.world == project.world
            and self.world_changes.over(project.settings) != project.settings
        )

    @property
    def clashes(self) -> list[str]:
        project = self.workspace.project
        return (
            self.world_changes.clashes(project.settings) if self.world_changes.world == project.world else []
        )

    def keep_settings(self) -> None:
        if self.has_settings_to_keep:
            needed_restart = self.needs_restart
            with self.workspace.edit_project(tr("Keep the world's changes")) as project:
                project.settings = self.world_changes.over(project.settings)
            self.world_changes.base = copy.deepcopy(self.world_changes.shown)
            if not needed_restart:
                # The running world already is as the project now says.
                self._setup = copy.deepcopy(self._current_setup())
            self.offers_changed.emit()

    def _hear(self, message: Message) -> None:
        kind = message["type"]
        if not self.session.in_preview:
            return
        self._resume_after_typing_error(message)
        if kind == "problem" and self._awaited_row and "play_row" in message["message"]:
            self._fall_back_to_dry_run(self._awaited_row)
        if kind == "played":
            self._unwatched = None
            self.session.choose_agent(message["agent"])
        if kind == "controls":
            self.controls = message["controls"]
            self._send_overlays()
        elif kind == "settings" and self.session.mode is Mode.WORLD and not self.staging:
            self.world_changes.edited = message["settings"]
        elif kind == "world" and self.session.mode is Mode.WORLD:
            self.world_changes.edited = None
        else:
            return
        self.offers_changed.emit()
