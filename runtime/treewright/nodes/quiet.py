"""What a node type may use to say when it next needs a tick.

A time is Lua for a value of the agent's `now`. Until then, ticks without events would run no script in the
node and change nothing, so a crowd may leave them out. It is worked out just after a tick.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from treewright.nodes.use import NodeUse

AWAKE = "0"
FOR_EVER = "_rt.NEVER"


class Quiet(Protocol):
    def runs(self, use: NodeUse) -> str:
        """Until when a child only keeps running. It is AWAKE unless the child is live."""

    def fails(self, use: NodeUse) -> str:
        """Until when a child that is not live only fails."""

    def if_entered(self, use: NodeUse, time: str) -> str:
        """The time, unless entering or leaving the node has work to do."""

    def arg(self, use: NodeUse, name: str) -> str:
        """Lua for one of a live node's arguments."""

    def earliest(self, *times: str) -> str: ...
    def latest(self, one: str, other: str) -> str: ...
    def either(self, test: str, if_true: str, if_false: str) -> str: ...

    def by_mark(self, use: NodeUse, times: Mapping[NodeUse, str]) -> str:
        """The time that goes with the node's current child."""
