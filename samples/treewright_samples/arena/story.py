"""The arena's log: what happened, in words, and what a tree asked for that made no sense."""

from __future__ import annotations

from treewright.phrases import Phrase, translatable
from treewright.worlds import Stage
from treewright_samples.arena.crowd import Crowd

# With more creatures than this there is no story to follow, and only complaints are logged.
LARGEST_CAST = 40
QUIET_SECONDS = 8.0
SPEECH_SECONDS = 1.8
MOST_COMPLAINTS = 200
_SENSING = {"spots": translatable("{who} spots {whom}"), "forgets": translatable("{who} forgets {whom}")}


class Story:
    def __init__(self, stage: Stage, crowd: Crowd) -> None:
        self._stage, self._crowd = stage, crowd
        self._told_at: dict[str, float] = {}
        self._complaints: set[tuple[int, str]] = set()
        # What each creature last said, and until when it shows.
        self.speech: dict[int, tuple[str, float]] = {}

    def tell(
        self, index: int, deed: str, other: int | None = None, *, what: str = "", always: bool = False
    ) -> None:
        """Log a creature's deed, unless the same was logged a moment ago.

        `deed` is a template, which may have {who}, {what} and, for the other creature, {whom}.
        """
        crowd = self._crowd
        if len(crowd) > LARGEST_CAST:
            return
        line = Phrase(deed, who=crowd.name(index), what=what, whom="" if other is None else crowd.name(other))
        self._told_at = {old: at for old, at in self._told_at.items() if crowd.now - at < QUIET_SECONDS}
        if always or line not in self._told_at:
            self._told_at[line] = crowd.now
            self._stage.log(line)

    def tell_sensing(self, index: int, verb: str, other: int) -> None:
        self.tell(index, _SENSING[verb], other)

    def say(self, index: int, text: str) -> None:
        self.speech[index] = text[:60], self._crowd.now + SPEECH_SECONDS
        self.tell(index, translatable('{who} says "{what}"'), what=text[:200])

    def complain(self, index: int, message: str, about: str = "") -> None:
        """Log a mistake once for each creature. Messages with the same `about` count as one."""
        key = index, about or message
        if key not in self._complaints and len(self._complaints) < MOST_COMPLAINTS:
            self._complaints.add(key)
            self._stage.log(f"{self._crowd.name(index)} " + message)
