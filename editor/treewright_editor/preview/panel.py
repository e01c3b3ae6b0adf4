"""The preview's dock."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QPushButton,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from treewright.model import TREE_SUFFIX
from treewright.worlds.info import world_info
from treewright_editor import icons
from treewright_editor.document import Document
from treewright_editor.i18n import tr
from treewright_editor.preview.bench.panel import BenchPanel
from treewright_editor.preview.outdated import OutdatedBanner
from treewright_editor.preview.picture import Picture
from treewright_editor.preview.room import Room
from treewright_editor.preview.runner import Runner
from treewright_editor.preview.session import Mode
from treewright_editor.preview.world_bar import WorldBar
from treewright_editor.widgets.banner import Banner
from treewright_editor.widgets.buttons import action_button
from treewright_editor.widgets.labels import literal, plain_label
from treewright_editor.widgets.layouts import hbox, holding, vbox

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)


def fill_roles(menu: QMenu, runner: Runner) -> None:
    """One entry for each role of the world; choosing it hands that role to the current tree."""
    menu.clear()
    document = runner.shell.document
    for role, tree in runner.workspace.project.drivers.items():
        label = tr("{role} (now {tree})").format(role=role, tree=tree.removesuffix(TREE_SUFFIX))
        action = menu.addAction(literal(label))
        action.setData(role)
        action.setEnabled(document is not None and runner.workspace.key(document) != tree)
        action.triggered.connect(lambda _checked=False, role=role: runner.let_drive(role))


class PreviewPanel(QWidget):
    def __init__(self, runner: Runner, room: Room) -> None:
        super().__init__()
        self._runner, self._room = runner, room
        self._session = session = runner.session
        self._not_to_drive: Document | None = None
        self.notice, self.offer, self.keep, self.behind = Banner(), Banner(), Banner(), Banner()
        self.staged = Banner()
        self.outdated = OutdatedBanner(runner)
        self.picture = Picture(session)
        self.world_bar = WorldBar(runner, self.picture)
        self.bench = BenchPanel(runner)
        self.roles = QMenu(self)
        self._world = holding(vbox(self.picture, self.world_bar, grow=self.picture))
        self._idle = self._idle_page()
        self.pages = QStackedWidget()
        for page in (self._idle, self._world, self.bench):
            self.pages.addWidget(page)
        # These two come and go with a gesture in the world, so they float, and the picture keeps its size.
        self._over_picture = vbox(None, self.keep)
        self.picture.setLayout(self._over_picture)
        for banner in (self.keep, self.offer):
            banner.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
            banner.setCursor(Qt.CursorShape.ArrowCursor)
        banners = (self.staged, self.behind, self.outdated, self.notice, self.offer)
        self._column = vbox(self._transport(), self.pages, *banners, grow=self.pages)
        self.setLayout(self._column)
        self.setFocusProxy(self.picture)
        self._connect()
        self._refresh()

    def _transport(self) -> QWidget:
        commands = self._runner.shell.commands
        buttons = [
            action_button(commands.action(f"run.{name}")) for name in ("play", "step", "reset", "stop")
        ]
        self.speed = QComboBox()
        self.speed.setToolTip(tr("Speed"))
        for speed in SPEEDS:
            self.speed.addItem(f"{speed:g}×", speed)
        self.seed = QSpinBox(maximum=2**31 - 1, prefix=tr("Seed") + " ")
        self.seed.setKeyboardTracking(False)
        self.seed.setToolTip(tr("The same seed and the same input give the same run"))
        self.seed.setFixedWidth(self.fontMetrics().horizontalAdvance(self.seed.prefix() + "0" * 9))
        room = [action_button(commands.action(f"preview.{name}")) for name in ("fill", "apart")]
        return holding(hbox(*buttons, None, self.speed, self.seed, *room, gap=2, margin=(4, 0, 4, 3)))

    def _idle_page(self) -> QWidget:
        self._title = plain_label(role="heading", wrap=True)
        self._about = plain_label(role="caption", wrap=True)
        for label in (self._title, self._about):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.start = QPushButton(icons.icon("play", "on_accent"), tr("Play"))
        self.start.setProperty("role", "primary")
        start = hbox(None, self.start, None, margin=4)
        return holding(vbox(None, self._title, self._about, start, None, margin=20, gap=8))

    def _connect(self) -> None:
        runner, session, shell = self._runner, self._session, self._runner.shell
        self.start.clicked.connect(lambda: shell.commands.run("run.play"))
        self.speed.activated.connect(lambda: session.set_speed(self.speed.currentData()))
        self.seed.valueChanged.connect(runner.set_seed)
        self.picture.agent_clicked.connect(self._show_agent)
        self.notice.acted.connect(self._show_notice)
        self.notice.dismissed.connect(lambda: session.tell(None))
        self.offer.acted.connect(self._offer_roles)
        self.offer.dismissed.connect(self._decline_roles)
        self.keep.acted.connect(runner.keep_settings)
        self.behind.acted.connect(runner.restart)
        self.behind.dismissed.connect(self.behind.hide)
        self.staged.acted.connect(self._leave_staging)
        self.staged.dismissed.connect(self.staged.hide)
        self.keep.dismissed.connect(self.keep.hide)
        for signal in (
            session.state_changed,
            runner.offers_changed,
            shell.project_changed,
            shell.document_changed,
        ):
            signal.connect(self._refresh)
        session.heard.connect(
            lambda message: self._refresh() if message["type"] in ("world", "tree") else None
        )
        shell.problems_changed.connect(self._refresh_offer)

    def _show_agent(self, agent: int) -> None:
        if self._runner.shell.docks.filling:
            # Its tree would take the window back.
            self._session.choose_agent(agent)
        else:
            self._runner.show_agent(agent)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._room.is_filling:
            self._runner.shell.commands.run("preview.fill")
        else:
            super().keyPressEvent(event)

    def _refresh(self) -> None:
        session = self._session
        world = session.history.world
        if session.mode is Mode.DRY and session.client:
            self.pages.setCurrentWidget(self.bench)
        elif world and not world.get("dry"):
            self.pages.setCurrentWidget(self._world)
        else:
            self._describe()
            self.pages.setCurrentWidget(self._idle)
        place = self._over_picture if self.pages.currentWidget() is self._world else self._column
        if place.indexOf(self.offer) < 0:
            place.addWidget(self.offer)
        self.speed.setCurrentIndex(self.speed.findData(session.speed))
        self.speed.setEnabled(session.mode is not Mode.GAME)
        self.seed.setEnabled(session.mode not in (Mode.GAME, Mode.RECORDING))
        if not self.seed.hasFocus():
            self.seed.setValue(session.seed)
        staging = self._runner.staging if session.mode is Mode.WORLD else None
        leave = tr("Back to the results") if staging and staging.back else tr("Usual world")
        self.staged.say(staging.title if staging else "", action=leave)
        notice = session.notice
        if notice is None:
            self.notice.say("")
        else:
            self.notice.say(notice.text, notice.tone, tr("Show") if notice.place else "")
        self._refresh_changes()
        self._refresh_offer()

    def _refresh_changes(self) -> None:
        runner = self._runner
        text = tr("You have changed the world.") if runner.has_settings_to_keep else ""
        if clashes := runner.clashes:
            text = tr(
                "“{names}” has changed both here and in Settings. Keep this one, or Reset for the other."
            )
            text = text.format(names=", ".join(clashes))
        self.keep.say(text, "warning" if clashes else "accent", tr("Keep in the project"))
        waits = runner.needs_restart and not clashes
        self.behind.say(tr("This run has the old settings.") if waits else "", action=tr("Start again"))

    def _leave_staging(self) -> None:
        staging = self._runner.staging
        if staging and staging.back:
            self._runner.stop()
            staging.back()
        else:
            self._runner.start()

    def _describe(self) -> None:
        session, project = self._session, self._runner.workspace.project
        info = world_info(project.world) if self._runner.has_world else None
        if session.mode is Mode.GAME and session.client:
            title, about = tr("Attached to a game"), tr("Choose one of its agents below.")
        elif session.mode is Mode.RECORDING:
            title, about = tr("A recording"), tr("It has no picture. Drag along the timeline.")
        elif session.client:
            title, about = tr("Starting…"), ""
        elif self._runner.has_world:
            title, about = (tr(info.title), tr(info.doc)) if info else (project.world, "")
        else:
            title = tr("Dry run")
            about = tr("With no world to play in, a tree runs alone and you answer for the game.")
        self._title.setText(title)
        self._about.setText(about)
        self.start.setVisible(session.client is None and session.mode is not Mode.RECORDING)
        self.start.setEnabled(self._runner.can_start)

    def _refresh_offer(self) -> None:
        runner, document = self._runner, self._runner.shell.document
        roles = list(runner.workspace.project.drivers)
        in_world = runner.has_world and self._session.mode in (Mode.NONE, Mode.WORLD)
        if (
            not (document and roles and in_world)
            or document is self._not_to_drive
            or runner.is_used(document)
        ):
            self.offer.say("")
            return
        action = tr("Let it drive {role}").format(role=roles[0]) if len(roles) == 1 else tr("Let it drive…")
        self.offer.say(tr("“{tree}” drives nobody.").format(tree=document.title), action=action)

    def _offer_roles(self) -> None:
        fill_roles(self.roles, self._runner)
        if len(self.roles.actions()) == 1:
            self.roles.actions()[0].trigger()
        else:
            self.roles.popup(QCursor.pos())

    def _decline_roles(self) -> None:
        self._not_to_drive = self._runner.shell.document
        self._refresh_offer()

    def _show_notice(self) -> None:
        if self._session.notice and self._session.notice.place:
            self._runner.shell.docks.bring_back()
            self._runner.show_place(self._session.notice.place)
