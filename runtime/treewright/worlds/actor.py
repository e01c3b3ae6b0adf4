"""What a world holds of an agent."""

from __future__ import annotations

from typing import Any, Protocol


class Actor(Protocol):
    """One agent on the stage."""

    id: int
    name: str
    tree: str
    # The agent itself, for a world that ticks in batches from Lua.
    lua: Any

    def tick(self, dt: float) -> str:
        """Tick once. A script's error is reported to the stage, and gives "failure"."""

    def send(self, name: str, data: Any = None, delay: float = 0) -> None: ...

    def requests(self) -> list[tuple[str, Any]]: ...

    def stop(self) -> None: ...
