"""What the preview and the debugger both look at: a run, one of its agents, and one of its frames."""

from __future__ import annotations

import time
from enum import StrEnum
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from treewright.debugging.chart import Chart
from treewright.debugging.history import AgentInfo, BadMessage, History, Message
from treewright.debugging.trace import Tick
from treewright.debugging.track import Track
from treewright.model import Json
from treewright_editor.preview import notices
from treewright_editor.preview.notices import RunNotice

if TYPE_CHECKING:
    from treewright.simulation.client import Session

# In a world this small every agent is traced, so each has a past before it is clicked.
WATCH_ALL_UP_TO = 32
_RECENT_AGENTS = 4
_MOST_PLOTS = 4
_POLL_MILLISECONDS = 16


def _ids_after(last: int) -> list[int]:
    """The ids of agents yet to spawn. They are watched in advance, or their first ticks would be missed."""
    return list(range(last + 1, last + 1 + WATCH_ALL_UP_TO))


class Mode(StrEnum):
    NONE = ""
    WORLD = "world"
    DRY = "dry"
    GAME = "game"
    RECORDING = "recording"


class DebugSession(QObject):
    # There is a new history: another run, a reset, a replay or a recording.
    began = Signal()
    # The frame on show, or what is known of it, has changed. At most once for each poll.
    updated = Signal()
    state_changed = Signal()
    agents_changed = Signal()
    agent_chosen = Signal()
    stretch_changed = Signal()
    # Each message but ticks and scenes, after the history has taken it.
    heard = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.mode = Mode.NONE
        self.history = History()
        self.client: Session | None = None
        self.agent: int | None = None
        # The frame on show; None follows the newest.
        self.cursor: int | None = None
        self.selection: tuple[int, int] | None = None
        self.notice: RunNotice | None = None
        # The "break" or "error" message at which the run stands.
        self.halt: Message | None = None
        self.speed = 1.0
        self.seed = 0
        self.running = False
        self.frozen: list[int] = []
        # The revisions in a game that were not exported from what the editor has open.
        self.outdated: set[int] = set()
        # The owner's declared fields, which a probe could not find in userdata by itself.
        self.owner_fields: list[str] = []
        # The scope ("owner" or "bb") and key of each number on the timeline.
        self.plotted: list[tuple[str, str]] = []
        self._recent: list[int] = []
        self._watching: tuple[list[int], int | None] | None = None
        # While the past is being played back: when the cursor was last moved on, by the clock.
        self._reviewed_at: float | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._poll)

    @property
    def frame(self) -> int:
        return self.history.last_frame if self.cursor is None else max(self.cursor, self.history.first_frame)

    @property
    def playing(self) -> bool:
        return self._reviewed_at is not None or (self.running and self.agent not in self.frozen)

    @property
    def in_preview(self) -> bool:
        return self.client is not None and self.mode in (Mode.WORLD, Mode.DRY)

    @property
    def can_steer_agent(self) -> bool:
        return self.client is not None and self.info is not None and not self.info.gone

    @property
    def info(self) -> AgentInfo | None:
        return None if self.agent is None else self.history.agents.get(self.agent)

    @property
    def track(self) -> Track | None:
        return None if self.agent is None else self.history.tracks.get(self.agent)

    @property
    def tick(self) -> Tick | None:
        """The chosen agent's last tick in or before the frame on show."""
        return self.track.at(self.frame) if self.track else None

    @property
    def state(self) -> Tick | Track | None:
        """What holds the values on show. At the newest frame they include what was set since the tick."""
        return self.track if self.cursor is None else self.tick

    @property
    def chart(self) -> Chart | None:
        tick = self.tick
        return tick.chart if tick else self.history.chart_of(self.agent)

    def declare_fields(self, names: list[str]) -> None:
        if names != self.owner_fields:
            self.owner_fields = names
            if self._watching is not None:
                self._watching = None
                self._watch()

    def toggle_plot(self, scope: str, key: str) -> None:
        others = [each for each in self.plotted if each != (scope, key)]
        self.plotted = others if others != self.plotted else [*others, (scope, key)][-_MOST_PLOTS:]
        self.updated.emit()

    def clear_plots(self) -> None:
        self.plotted = []
        self.updated.emit()

    def select_stretch(self, frames: tuple[int, int] | None) -> None:
        self.selection = (min(frames), max(frames)) if frames else None
        self.stretch_changed.emit()

    def begin(self, mode: Mode, client: Session | None = None, history: History | None = None) -> None:
        self._hang_up()
        self.mode, self.client, self.notice = mode, client, None
        self.agent, self._recent = history.favourite if history else None, []
        if client:
            self._timer.start()
        if self.in_preview:
            self.send("watch", agents=_ids_after(0), fields=self.owner_fields)
        self._renew(history or History())
        self.agent_chosen.emit()

    def close(self) -> None:
        """End the run, and keep its history to look through."""
        self._hang_up()
        self.state_changed.emit()

    def send(self, kind: str, /, **fields: Json) -> None:
        if self.client is not None:
            self.client.send(kind, **fields)

    def tell(self, notice: RunNotice | None) -> None:
        if notice != self.notice:
            self.notice = notice
            self.state_changed.emit()

    def choose_agent(self, agent: int | None) -> None:
        if agent != self.agent:
            self.agent = self.history.favourite = agent
            if agent is not None:
                self._recent = [agent, *(each for each in self._recent if each != agent)][:_RECENT_AGENTS]
            self._watch()
            self.agent_chosen.emit()
            self.state_changed.emit()
            self.updated.emit()

    def play(self) -> None:
        """From a past frame this plays the history back, and goes on live at its end."""
        if self.client is None and self.cursor is None:
            self.cursor = self.history.first_frame
        if self.cursor is not None and self.mode is not Mode.GAME:
            self._reviewed_at = time.monotonic()
            self._timer.start()
        else:
            self._go_on("play")
            self.running = True
        self.state_changed.emit()

    def pause(self) -> None:
        self._reviewed_at, self.running = None, False
        self.send("pause")
        self.state_changed.emit()

    def step(self, direction: int = 1) -> None:
        """One tick of the chosen agent on or back; at the newest frame, the run itself steps."""
        if direction > 0 and self.cursor is None:
            if self.playing:
                self.pause()
            self._go_on("step")
            return
        frame, track = self.frame, self.track
        if self.mode is Mode.GAME and track and direction > 0:
            frame = next((t.step for t in track.between(frame + 1, self.history.last_frame)), frame + 1) - 1
        elif self.mode is Mode.GAME and track and (tick := self.tick):
            frame = tick.step
        self.seek(frame + direction)

    def seek(self, frame: int | None) -> None:
        """Show a past frame, or with None the newest. A preview pauses; a game goes on."""
        if frame is not None and self.playing and self.mode is not Mode.GAME:
            self.pause()
        past = frame is not None and frame < self.history.last_frame
        self._reviewed_at = None
        self.cursor = max(frame, self.history.first_frame) if past and frame is not None else None
        self.state_changed.emit()
        self.updated.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        if self.in_preview:
            self.send("speed", value=speed)
        self.state_changed.emit()

    def _go_on(self, command: str) -> None:
        self.cursor = self.halt = None
        if self.notice and self.notice.topic in ("halt", "command"):
            self.tell(None)
        self.send(command)

    def _hang_up(self) -> None:
        client, self.client = self.client, None
        self.running, self.frozen, self._reviewed_at, self._watching = False, [], None, None
        self._timer.stop()
        if client is not None:
            client.close()

    def _renew(self, history: History) -> None:
        self.history, self.outdated = history, set()
        history.favourite = self.agent
        self.cursor = self.halt = self.selection = self._reviewed_at = None
        if self.notice and self.notice.topic == "halt":
            self.notice = None
        for signal in (
            self.began,
            self.agents_changed,
            self.stretch_changed,
            self.state_changed,
            self.updated,
        ):
            signal.emit()

    def _watch(self) -> None:
        present = [agent.id for agent in self.history.agents.values() if not agent.gone]
        if self.mode is Mode.GAME:
            # Pausing a game freezes whoever is watched.
            watched = [agent for agent in present if agent == self.agent]
        elif len(present) <= WATCH_ALL_UP_TO:
            # After a reset, ids count from 1 again.
            watched = sorted({*present, *_ids_after(0), *_ids_after(max(self.history.agents, default=0))})
        else:
            watched = [agent for agent in self._recent if agent in self.history.agents]
        if (watched, self.agent) != self._watching:
            self._watching = (watched, self.agent)
            self.send("watch", agents=watched, selected=self.agent, fields=self.owner_fields)

    def _poll(self) -> None:
        client = self.client
        messages = client.poll() if client else []
        roster_changed = False
        for message in messages:
            if self.client is not client:
                return
            roster_changed |= message.get("type") == "agents"
            self._take(message)
        if roster_changed:
            self.agents_changed.emit()
            self._watch()
        if self._review() or messages:
            self.updated.emit()
        if self.client is None and self._reviewed_at is None:
            self._timer.stop()

    def _review(self) -> bool:
        if self._reviewed_at is None:
            return False
        pace = self.history.seconds_a_frame / self.speed
        frames = int((time.monotonic() - self._reviewed_at) / pace)
        self._reviewed_at += frames * pace
        self.cursor = self.frame + frames
        if self.cursor >= self.history.last_frame:
            self.cursor = self._reviewed_at = None
            if self.client is not None:
                self.play()
            self.state_changed.emit()
        return frames > 0 or self.cursor is None

    def _take(self, message: Message) -> None:
        kind = message.get("type")
        if kind == "world":
            self._renew(History())
        try:
            self.history.take(message)
        except BadMessage as error:
            self.tell(notices.garbled(str(error)))
            return
        if kind in ("tick", "scene", "layer"):
            return
        if kind == "state":
            frozen = message.get("frozen")
            self.running = bool(message.get("playing"))
            self.frozen = frozen if isinstance(frozen, list) else []
            self.state_changed.emit()
        elif kind == "tree" and message.get("outdated"):
            self.outdated.add(message["revision"])
        elif kind in ("break", "error") and not self._stands_still:
            self._halt_at(message)
        elif kind == "break" and self.mode is Mode.GAME:
            # The probe has begun to watch that agent, though the user is busy with another.
            self._watching = None
            self._watch()
        elif kind == "reloaded":
            self._edit_arrived()
        elif kind == "ended":
            self.close()
        if kind in ("rejected", "problem", "ended") and message.get("message"):
            self.tell(notices.from_message(message, self.history))
        self.heard.emit(message)

    @property
    def _stands_still(self) -> bool:
        """The rest of a game goes on, and must not take the user away from an agent at a breakpoint."""
        if self.halt is None or self.mode is not Mode.GAME:
            return self.halt is not None
        return self.halt["type"] == "break" and self.agent in self.frozen

    def _edit_arrived(self) -> None:
        # If the edit did not mend a game's error, the game will report it again.
        mended = self.mode is Mode.GAME and self.halt is not None and self.halt["type"] == "error"
        if mended:
            self.halt = None
        if self.notice and self.notice.topic in (("edit", "halt") if mended else ("edit",)):
            self.tell(None)

    def _halt_at(self, message: Message) -> None:
        self.halt = message
        # A game goes on after an error, and may raise it again at every tick.
        if self.mode is not Mode.GAME or message["type"] == "break":
            self.cursor = None
            if isinstance(message.get("agent"), int) and message["agent"] in self.history.agents:
                self.choose_agent(message["agent"])
        self.tell(notices.from_message(message, self.history))
