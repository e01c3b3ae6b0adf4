"""The Trials window: the trial's form, beside a tab for each kind of experiment."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QComboBox, QPushButton, QTabWidget, QWidget

from treewright.model import TRIAL_SUFFIX
from treewright_editor.i18n import tr
from treewright_editor.preview.runner import Runner
from treewright_editor.trials.form import TrialForm
from treewright_editor.trials.roster_tab import RosterSweepTab
from treewright_editor.trials.setup import TrialSetup
from treewright_editor.trials.sweep_tab import SweepTab
from treewright_editor.trials.trial_tab import TrialTab
from treewright_editor.trials.tune_tab import TuneTab
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.buttons import icon_button
from treewright_editor.widgets.job_bar import JobBar
from treewright_editor.widgets.layouts import hbox, holding, splitter, vbox

_SIZE = QSize(1140, 640)


def _tabs(setup: TrialSetup) -> dict[str, QWidget]:
    return {
        tr("Trial"): TrialTab(setup),
        tr("Sweep"): SweepTab(setup),
        tr("Roster"): RosterSweepTab(setup),
        tr("Tune"): TuneTab(setup),
    }


class TrialsWindow(QWidget):
    def __init__(self, runner: Runner) -> None:
        shell = runner.shell
        super().__init__(shell, Qt.WindowType.Dialog)
        self._shell = shell
        self.setWindowTitle(tr("Trials"))
        self.resize(_SIZE.boundedTo(self.screen().availableSize()))
        self.setup = setup = TrialSetup(runner, self)
        self.files = QComboBox()
        self.files.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.files.setAccessibleName(tr("Trial"))
        self.save = QPushButton(tr("Save"))
        self.save_as = icon_button("duplicate", tr("Save as…"), lambda: self._save(as_new=True))
        self.form = TrialForm(setup)
        self.problem = Banner()
        self.tabs = QTabWidget(documentMode=True)
        for title, tab in _tabs(setup).items():
            self.tabs.addTab(tab, title)
        left = vbox(
            hbox(self.files, self.save, self.save_as, margin=8, grow=self.files), self.form, grow=self.form
        )
        split = splitter(holding(left), holding(vbox(self.problem, self.tabs, grow=self.tabs)), [340, 800])
        split.setStretchFactor(1, 1)
        self.setLayout(vbox(split))
        self.addActions([shell.commands.action(name) for name in ("edit.undo", "edit.redo")])
        self.addAction(tr("Save"), QKeySequence.StandardKey.Save, self._save)
        self.save.clicked.connect(lambda: self._save())
        self.files.activated.connect(self._choose_file)
        self.problem.dismissed.connect(self.problem.hide)
        setup.refused.connect(lambda text: self.problem.say(text, "error"))
        setup.left.connect(self._give_way)
        setup.returned.connect(self.bring_up)
        setup.changed.connect(self._show_file)
        setup.replaced.connect(self._list_files)
        shell.workspace.state_changed.connect(self._show_file)
        shell.workspace.files_changed.connect(self._list_files)
        shell.workspace.project_opened.connect(self.hide)
        shell.closing.connect(self._shut_down)

    def bring_up(self) -> None:
        self.show()
        self._list_files()
        self.raise_()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        for bar in self.findChildren(JobBar):
            bar.cancel()

    def _shut_down(self) -> None:
        self.close()
        for bar in self.findChildren(JobBar):
            bar.clear()

    def _give_way(self) -> None:
        """It would cover the preview. Unlike closing, this lets the jobs go on."""
        place = self.geometry()
        self.hide()
        self.setGeometry(place)
        self._shell.activateWindow()

    def _list_files(self) -> None:
        if not self.isVisible():
            return
        workspace, path = self._shell.workspace, self.setup.path
        self.files.clear()
        self.files.addItem(tr("New trial"), "")
        for key in dict.fromkeys(map(workspace.key, [*workspace.trial_paths(), *([path] if path else [])])):
            self.files.addItem(key.removesuffix(TRIAL_SUFFIX).removeprefix("trials/"), key)
        self._show_file()

    def _show_file(self, _file: object = None) -> None:
        setup = self.setup
        self.files.setCurrentIndex(self.files.findData(setup.file.key))
        self.save.setEnabled(setup.path is None or setup.file.modified)
        self.save_as.setEnabled(setup.path is not None and not setup.damage)

    def _choose_file(self) -> None:
        key = self.files.currentData()
        with self._shell.reporting():
            self.setup.open(self._shell.workspace.library.path(key) if key else None)
        self._show_file()

    def _save(self, as_new: bool = False) -> None:
        with self._shell.reporting():
            (self.setup.save_as if as_new else self.setup.save)()
