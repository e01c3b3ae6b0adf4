"""The user's changes to a running world, such as walls and monsters, that the project has not kept."""

from __future__ import annotations

import copy
from dataclasses import dataclass, field

from treewright.model import Json

Settings = dict[str, Json]


@dataclass
class WorldChanges:
    world: str = ""
    # The project's settings when they last agreed with the world's.
    base: Settings = field(default_factory=dict)
    # The settings with which the run began, and the world's own account of them if it has changed since.
    began: Settings = field(default_factory=dict)
    edited: Settings | None = None

    @property
    def shown(self) -> Settings:
        return self.began if self.edited is None else self.edited

    def clashes(self, project: Settings) -> list[str]:
        """The settings that the world and the project have both changed, so that only one can stand."""
        return [
            key
            for key in self._changed()
            if project.get(key) not in (self.base.get(key), self.shown.get(key))
            and self._added(key, project) is None
        ]

    def over(self, project: Settings) -> Settings:
        """The project's settings with the world's changes, which win a clash."""
        merged = dict(project)
        for key in self._changed():
            if key not in self.shown:
                merged.pop(key, None)
            elif (added := self._added(key, project)) is not None:
                merged[key] = [*project[key], *added]
            else:
                merged[key] = self.shown[key]
        return copy.deepcopy(merged)

    def _changed(self) -> list[str]:
        return [key for key in self.base | self.shown if self.base.get(key) != self.shown.get(key)]

    def _added(self, key: str, project: Settings) -> list[Json] | None:
        """The new items, if all that the world did was to lengthen a list that the project has edited too."""
        before, now, theirs = self.base.get(key, []), self.shown.get(key), project.get(key)
        if not (isinstance(before, list) and isinstance(now, list) and isinstance(theirs, list)):
            return None
        if theirs == before or now[: len(before)] != before:
            return None
        return [item for item in now[len(before) :] if item not in theirs]
