"""What a node type may ask of the compiler while it writes its Lua.

In that Lua, `_a` is the agent, `_r` the last node's result, `_v` the last script's value, `_rt` the support
code, and `_k` the node's mark: false unless it is live, and then its current child, deadline or count.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple, Protocol, TypeVar

from treewright.lua.lines import Body, Origin
from treewright.nodes.results import Results
from treewright.nodes.use import NodeUse

Item = TypeVar("Item")
# The most children that are written into one function.
WIDEST = 24
RETURN = "return _r"


class Gives(Enum):
    """Where a script's result goes."""

    NOTHING = ""
    VALUE = "_v"
    STATUS = "_r"


class Handover(NamedTuple):
    """What a parent knows, or wants done, where it runs a child. It saves tests and stores."""

    # The parent has just opened a block under the child's precondition.
    is_admitted: bool = False
    # What `_r` holds already.
    result: str = ""
    # A cheaper test than the child's mark, which is true whenever the child is live.
    may_be_live: str = ""
    # Statements for when the child keeps running. The last may be RETURN.
    if_running: tuple[str, ...] = ()
    # All that follows is to return the child's result.
    is_last: bool = False


NOTHING_KNOWN = Handover()
LAST = Handover(is_last=True)


class Code(Protocol):
    out: Body
    # Whether this copy of the tree reports to a debugger.
    watched: bool
    # The Lua table of this copy's functions.
    table: str

    def child(self, use: NodeUse, handover: Handover = ...) -> None:
        """Run a node, and leave its result in `_r`."""

    def arg(self, use: NodeUse, name: str) -> str:
        """Lua for one of the node's arguments."""

    def now(self) -> str:
        """Lua for the agent's time."""

    def when(self, test: str, statement: str) -> None:
        """One statement, under a test if there is one."""

    def each(
        self,
        items: Sequence[Item],
        write: Callable[[Item], None],
        carried: str,
        worth_calling: Callable[[Sequence[Item]], str] = ...,
    ) -> None:
        """Write one statement an item. A long list goes into functions, which pass `carried` along."""

    def make_way(self, use: NodeUse, only_if: str = ...) -> None:
        """Abort the running branch that this node takes over from, before it sets anything up."""

    def trace(self, kind: str, use: NodeUse, *values: str) -> None:
        """Tell the debugger, in the watched copy."""

    def possible(self, results: Results) -> Results:
        """These, and any that a debugger may force."""

    # Users' scripts.

    def names(self, use: NodeUse, inner: bool = ...) -> dict[str, str]: ...
    def copy_params(self, use: NodeUse) -> None: ...
    def script(
        self,
        use: NodeUse,
        field: str,
        source: str,
        gives: Gives = ...,
        names: dict[str, str] | None = ...,
        explains: bool = ...,
    ) -> None: ...
    def open_if(
        self, use: NodeUse, field: str, source: str, names: dict[str, str], keyword: str = ...
    ) -> bool: ...
    def plain_test(self, source: str, names: dict[str, str]) -> str | None: ...

    # Choosing which function a child is written in.

    def has_room(self, use: NodeUse) -> bool: ...
    def inline(self, use: NodeUse, handover: Handover = ...) -> None: ...
    def node_function(self, use: NodeUse) -> str: ...
    def new_number(self) -> int: ...
    def define(self, head: str, origin: Origin, write: Callable[[], None]) -> None: ...
