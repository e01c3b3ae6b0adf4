"""The trial that the window's tabs share: which it is, its edits, and making it ready to run."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from weakref import WeakSet

from PySide6.QtCore import QObject, Signal

from treewright.experiments.knob_edits import trial_library
from treewright.experiments.knobs import Knobs
from treewright.experiments.trial import Trial, dump_trial, parse_trial, save_trial, trial_name
from treewright.files import Library
from treewright.model import TRIAL_SUFFIX, Json
from treewright.problems import TreeError
from treewright.worlds.info import world_info
from treewright.worlds.matchups import Matchups
from treewright_editor.document import Change, Document, Refused
from treewright_editor.document.baseline import Baseline
from treewright_editor.document.file import Stored
from treewright_editor.document.storage.project_file import TextFile
from treewright_editor.i18n import tr, tr_problems
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.staging import Staging
from treewright_editor.shell.files.questions import completed
from treewright_editor.translations.argument_labels import spelled_out


@dataclass(frozen=True)
class Prepared:
    """Copies, for another thread."""

    trial: Trial
    library: Library
    scheduler: str
    # For the window's thread only.
    baseline: Baseline

    @property
    def runs(self) -> int:
        return self.trial.runs

    @property
    def seed(self) -> int:
        return self.trial.seed


class TrialSetup(QObject):
    changed = Signal()
    # It is another trial now, so results no longer apply.
    replaced = Signal()
    measures_changed = Signal()
    # The trees, tables or settings have been edited.
    project_edited = Signal()
    # Why the trial cannot run; empty if it can.
    refused = Signal(str)
    # The main window has something to show, and later the user wants the results again.
    left = Signal()
    returned = Signal()

    def __init__(self, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self.runner, self.shell, self.workspace = runner, runner.shell, runner.workspace
        self.scheduler = ""
        # Why the file cannot be read, if it cannot.
        self.damage = ""
        self.measures: list[str] = []
        # The measures known to be true or false in each run.
        self.shares: set[str] = set()
        self._baselines: WeakSet[Baseline] = WeakSet()
        self._trial = Trial()
        self.file = self._draft = self._new_draft()
        self.file.changed.connect(self._read)
        self._take(self.file)
        self.shell.saving.other_questions.append(self.may_drop_draft)
        self.workspace.project_opened.connect(self._change_project)
        self.workspace.files_changed.connect(self._leave_if_deleted)
        self.workspace.edited.connect(self._on_tree_edit)
        self.workspace.project_changed.connect(self._on_project_edit)
        self.workspace.tables_changed.connect(self._on_project_edit)

    @property
    def path(self) -> Path | None:
        """None until it is saved."""
        return None if self.file is self._draft else self.file.path

    @property
    def name(self) -> str:
        return trial_name(self._trial, self.path) if self.path else tr("New trial")

    @property
    def matchups(self) -> Matchups | None:
        info = world_info(self.workspace.project.world)
        return info.matchups if info else None

    def trial(self) -> Trial:
        """Not to be changed: see `edit`."""
        return self._trial

    def knobs(self, trial: Trial | None = None) -> Knobs:
        declared = self.shell.world_check.declared or None
        return Knobs(self.workspace.library_snapshot(), trial or self._trial, declared=declared)

    def caption(self, measure: str) -> str:
        info = world_info(self.workspace.project.world)
        captions = {**(info.captions if info else {}), **(self.matchups.measures if self.matchups else {})}
        return tr(captions[measure]) if measure in captions else spelled_out(measure)

    def note_measures(self, names: Iterable[str]) -> None:
        if new := [name for name in names if name not in self.measures]:
            self.measures = [*self.measures, *new]
            self.measures_changed.emit()

    # The file.

    def open(self, path: Path | None) -> None:
        """None is the trial that has no file. Edits to the one that is left stay, to be saved."""
        file = self.workspace.text_file(self.workspace.key(path)) if path else self._draft
        if file is not self.file:
            self._take(file)

    def edit(self, trial: Trial, label: str = "", merge: Hashable | None = None) -> None:
        """An undo step, or part of the one that is open."""
        if self.damage:
            raise Refused(self.damage)
        if trial != self._trial:
            history = self.workspace.history
            with history.step(self.file, label or tr("Edit the trial"), merge):
                history.apply(self.file, self.file.becoming(dump_trial(trial)))

    def save(self) -> None:
        if self.path:
            self.shell.saving.save_these([self.file])
        else:
            self.save_as()

    def save_as(self) -> None:
        workspace, dialogs = self.workspace, self.shell.dialogs
        folder = workspace.library.folder
        suggested = self.path or (folder / "trials" if (folder / "trials").is_dir() else folder) / "new"
        kinds = tr("Trials") + f" (*{TRIAL_SUFFIX})"
        chosen = dialogs.save_file(tr("Save the trial"), _as_trial_path(suggested), kinds)
        path = chosen and completed(dialogs, chosen, _as_trial_path(chosen))
        if path is None:
            return
        if not workspace.belongs_here(path):
            raise TreeError(tr("A trial runs the project that it lies in. Save it in the project's folder."))
        other = workspace.texts.get(workspace.key(path))
        if other is self.file:
            self.save()
            return
        if other and other.unsaved:
            raise TreeError(tr("{file} is open with unsaved changes.").format(file=path.name))
        # The new file goes by its own name.
        save_trial(replace(self._trial, name=""), path)
        if other:
            workspace.forget(other)
        if self.file is self._draft:
            workspace.history.forget(self._draft)
            self._draft = self._new_draft()
        self._follow(workspace.text_file(workspace.key(path)))
        workspace.files_changed.emit()

    def may_drop_draft(self) -> bool:
        """Offers to save a new trial that has been edited. False if the user would rather stay."""
        draft = self._draft
        if not draft.modified:
            return True
        choices = {"save": tr("Save"), "discard": tr("Don't save")}
        answer = self.shell.dialogs.ask(tr("Unsaved changes"), tr("Save the new trial first?"), choices)
        if answer == "save":
            self.open(None)
            with self.shell.reporting():
                self.save_as()
        return answer == "discard" or self._draft is not draft

    def _new_draft(self) -> TextFile:
        """Its edits can be undone, but the workspace does not hold it: see `may_drop_draft`."""
        project, info, trial = self.workspace.project, world_info(self.workspace.project.world), Trial()
        if info and info.trial_seconds:
            trial.seconds = info.trial_seconds
        if offer := self.matchups:
            trial.settings = offer.settings(project, offer.usual(project))
        return TextFile(Stored(Path(), (), dump_trial(trial).encode()), "")

    def _take(self, file: TextFile) -> None:
        self._trial, self.shares = Trial(), set()
        self.measures = list(self.matchups.measures if self.matchups else ())
        self._follow(file)
        self.replaced.emit()
        self.measures_changed.emit()

    def _follow(self, file: TextFile) -> None:
        self.file.changed.disconnect(self._read)
        self.file = file
        file.changed.connect(self._read)
        self._read()

    def _read(self, _change: Change | None = None) -> None:
        try:
            self._trial, self.damage = parse_trial(self.file.content, self.file.key), ""
        except TreeError as error:
            self.damage = tr_problems(error.problems)
        self.note_measures(self._trial.bounds)
        self.refused.emit(self.damage)
        self.changed.emit()

    def _leave_if_deleted(self) -> None:
        if self.path and self.file not in self.workspace.files():
            self._take(self._draft)

    def _change_project(self) -> None:
        self._draft = self._new_draft()
        self._take(self._draft)

    # Running.

    def prepare(self) -> Prepared | None:
        """None if the trial cannot run, which the window then says, or the user does not trust the world."""
        self.shell.watching.look()
        self.refused.emit(self.damage)
        if self.damage or not self.runner.has_consent():
            return None
        try:
            self.knobs().check()
        except TreeError as error:
            self.refused.emit(tr_problems(error.problems))
            return None
        library = self.workspace.library_snapshot()
        baseline = Baseline(self.workspace, library)
        self._baselines.add(baseline)
        return Prepared(self._trial, library, self.scheduler, baseline)

    def is_outdated(self, prepared: Prepared) -> bool:
        """Whether the same seeds might now give other runs."""
        then, now = prepared.trial, self._trial
        same = all(
            getattr(then, key) == getattr(now, key) for key in ("settings", "drivers", "set", "seconds")
        )
        return not same or prepared.baseline.differs

    def watch(
        self,
        prepared: Prepared,
        seed: int,
        knobs: Mapping[str, Json] | None = None,
        settings: Mapping[str, Json] | None = None,
        seconds: float | None = None,
        what: str = "",
    ) -> None:
        """Plays one of its runs in the preview. `knobs` and `settings` go over the trial's."""
        trial = replace(prepared.trial, settings=prepared.trial.settings | dict(settings or {}))
        title = f"{self.name}: {what}" if what else self.name
        if prepared.baseline.differs:
            title += "\n" + tr("The project has been edited since, so this run may go otherwise.")
        adjust = partial(trial_library, trial=trial, values=knobs)
        staging = Staging(title, seed, adjust=adjust, seconds=seconds, back=self.returned.emit)
        with self.shell.reporting():
            self.runner.watch(staging)
        if self.runner.staging is staging:
            self.left.emit()

    def _on_tree_edit(self, document: Document, change: Change) -> None:
        for baseline in self._baselines:
            baseline.note(document, change)
        if change.affects_behaviour:
            self.project_edited.emit()

    def _on_project_edit(self) -> None:
        self.project_edited.emit()


def _as_trial_path(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(".json").removesuffix(".trial") + TRIAL_SUFFIX)
