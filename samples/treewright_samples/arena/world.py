"""The arena as the preview and the commands see it: a level with a picture, controls and a summary."""

from __future__ import annotations

from collections.abc import Sequence

from treewright.model import Json
from treewright.worlds import Actor, Control, Input, Row, Scene, Stage
from treewright_samples.arena.combat import Tally
from treewright_samples.arena.drawing import OVERLAYS, Painter
from treewright_samples.arena.level import Level
from treewright_samples.arena.story import LARGEST_CAST
from treewright_samples.arena.tools import Tools


class Arena(Level):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._tools = Tools(self)
        self._painter = Painter(self)

    def draw(self, scene: Scene) -> None:
        self._painter.paint(scene, self._tools.routed)

    def controls(self) -> Sequence[Control]:
        autopilot = (
            [Control("autopilot", "toggle", "Autopilot", self.player.autopilot)] if self.player else []
        )
        return [*autopilot, *self._tools.controls(), *OVERLAYS]

    def handle(self, event: Input) -> None:
        if event.kind in ("press", "drag"):
            self._tools.use(event)
        elif event.kind == "key" and self.player:
            self.player.key(event.name, bool(event.value))
        elif event.kind == "control" and event.name == "autopilot" and self.player:
            self.player.autopilot = bool(event.value)
        elif event.kind == "control":
            self._tools.choose(event.name, event.value)

    def play_row(self, row: Row) -> Actor | None:
        return self._tools.play(row)

    def edited_settings(self) -> dict[str, Json] | None:
        return self._tools.edited_settings()

    def finished(self) -> bool:
        return self.referee is not None and self.referee.has_decided

    def summary(self) -> dict[str, Json]:
        crowd, tallies = self.crowd, self.combat.tallies
        summary: dict[str, Json] = {
            **(self.referee.measures() if self.referee else {}),
            "alive": int(crowd.alive.sum()),
            "skills_used": sum(tally.skills.total() for tally in tallies.values()),
            "deaths": sum(tally.deaths for tally in tallies.values()),
        }
        if len(crowd) <= LARGEST_CAST:
            present = [index for index in range(len(crowd)) if index not in crowd.removed]
            summary["creatures"] = {crowd.name(index): self._describe(index) for index in present}
        return summary

    def _describe(self, index: int) -> dict[str, Json]:
        tally = self.combat.tallies.get(index) or Tally()
        return {
            "hp": round(self.crowd.hp.item(index)),
            "damage": round(tally.damage),
            "kills": tally.kills,
            "deaths": tally.deaths,
            "skills": dict(tally.skills),
        }
