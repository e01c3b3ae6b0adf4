"""All that the compiler, the checks and the debugger ask of a node type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from treewright.findings import Finding
from treewright.model import Json, Node
from treewright.nodes.code import Code, Handover
from treewright.nodes.quiet import AWAKE, Quiet
from treewright.nodes.results import ANY_RESULT, Branch, Results
from treewright.nodes.use import NodeUse
from treewright.nodetypes import Kind, NodeType


class Behaviour(ABC):
    """A type must give `write_step`. Every other default is safe, and overriding it adds a feature."""

    # It has a timer, a count or an order of its own while it is live, whatever its children do.
    has_memory = False
    # With one child and no scripts, it is live exactly when that child is.
    is_transparent = False
    # Its mark is the number of its current child, or 0.
    marks_child = False
    # It has `extra_slot` for the order of its children, or gives each a `done_slot` for its result.
    orders_children = False
    keeps_child_results = False
    # It may refuse entry: see `open_gate`.
    has_gate = False
    # It gives its arguments to the blackboard or the game.
    hands_on_args = False
    # The result of a child after which it goes on to the next.
    onward = ""
    # Going from one child to the next is its purpose, and no sign of dithering.
    takes_turns = False
    # When it fails, the test that failed in its last child is the reason.
    blames_child = False
    # Arguments that it gained after its release. They are left out at their default, so that older saves,
    # which hold a checksum of the arguments, still match.
    added_args: tuple[str, ...] = ()
    # Its sentences for "why", by situation; debugging/why.py lists the situations.
    words: Mapping[str, str] = {}

    def __init__(self, node_type: NodeType) -> None:
        self.type = node_type

    # What it may return.

    def results(self, node: Node, children: Sequence[Branch]) -> Results:
        """Never too few: no code is written, and a warning may be given, for what is left out."""
        return ANY_RESULT

    def resumed_results(self, node: Node, children: Sequence[Branch]) -> Results:
        """The same after a reload, which may leave it with what it remembers of other children."""
        return ANY_RESULT if self.has_memory and self.type.min_children else self.results(node, children)

    # What an export needs for it.

    def keeps(self, use: NodeUse) -> bool:
        """Whether it needs `keep_slot`, whose plain data outlasts exits, saves and reloads."""
        return False

    def has_exit(self, use: NodeUse) -> bool:
        """Whether it needs `write_exit`."""
        return False

    def row(self, use: NodeUse) -> dict[str, Json]:
        """More fields for the node's row in `nodes`, for its support code to read."""
        return {}

    def support(self, use: NodeUse) -> str:
        """Lua that an export holds once, after compiler/support/, whose locals it sees. It declares none."""
        return ""

    def before_root(self, use: NodeUse) -> str:
        """A statement for the start of every tick, even one that does not reach the node."""
        return ""

    # Its Lua, in the order in which it runs.

    def open_gate(self, code: Code, use: NodeUse) -> tuple[str, str]:
        """Lua for whether it may be entered, and for what the debugger is told if not."""
        return "true", "nil"

    def write_takeover(self, code: Code, use: NodeUse) -> None:
        """Call `code.make_way` if `write_entry` sets anything up."""

    def first_mark(self, code: Code, use: NodeUse) -> str:
        return "0"

    def write_entry(self, code: Code, use: NodeUse) -> None:
        """Runs before on_enter."""

    @abstractmethod
    def write_step(self, code: Code, use: NodeUse, handover: Handover) -> None:
        """Leave the node's result in `_r`."""

    def only_resumes(self, use: NodeUse) -> bool:
        """Whether, while a child keeps running, its step does nothing but tick that child."""
        return False

    def returns_if_running(self, code: Code, use: NodeUse, handover: Handover) -> bool:
        """Whether the step itself returns from the function when a child keeps running."""
        return False

    def abort_leftovers(self, code: Code, use: NodeUse) -> None:
        """Abort the children that may still be live when the node finishes."""

    def write_finish(self, code: Code, use: NodeUse) -> None:
        """Runs when a node with a gate succeeds or fails."""

    def write_exit(self, code: Code, use: NodeUse) -> None:
        """Runs before on_exit, with the status in `_e`."""

    def has_rival(self, use: NodeUse, child: NodeUse) -> str:
        """Lua for whether another child is live while this one is tried; empty if none can be."""
        return ""

    # When it next needs a tick, so that an agent in a crowd may sleep: see quiet.py.

    def runs_until(self, quiet: Quiet, use: NodeUse) -> str:
        """Until when it only keeps running, if it is live."""
        return AWAKE

    def fails_until(self, quiet: Quiet, use: NodeUse) -> str:
        """Until when it only fails, if it is not live. Asked only if no argument is Lua."""
        return AWAKE

    # Its own checks. Those of its declared arguments and its number of children are made for it.

    def check(self, node: Node) -> Iterable[Finding]:
        return ()

    def check_child(self, child: Node) -> Iterable[Finding]:
        return ()

    def check_branches(self, node: Node, children: Sequence[Branch]) -> Iterable[tuple[Node, Finding]]:
        """Children that never run, or that keep restarting others."""
        return ()

    def check_among(
        self, own: Sequence[Node], every: Mapping[Behaviour, Sequence[Node]]
    ) -> Iterable[tuple[Node, Finding]]:
        """Its nodes in a tree and its subtrees, against `every` node there."""
        return ()

    def surely_tried(self, children: Sequence[Branch]) -> Sequence[Branch]:
        """The children that no earlier child's test guards."""
        return children

    def situation(self, node: Node, situation: str) -> str:
        """The key of `words` that fits this node."""
        return situation


Subclass = TypeVar("Subclass", bound=Behaviour)
_CATEGORIES = {Kind.CONTROL: "Control", Kind.DECORATOR: "Decorators"}
# Each with its place in the palette and the manual.
REGISTERED: list[tuple[int, Behaviour]] = []


def built_in(
    place: int, name: str, kind: Kind, title: str, caption: str, doc: str, **rest: Any
) -> Callable[[type[Subclass]], type[Subclass]]:
    """Makes a class a built-in type. The arguments after `place` are those of `NodeType`."""

    def register(behaviour: type[Subclass]) -> type[Subclass]:
        category = _CATEGORIES.get(kind, "Actions")
        node_type = NodeType(name, kind, title, caption, category, icon=name, doc=doc, builtin=True, **rest)
        REGISTERED.append((place, behaviour(node_type)))
        return behaviour

    return register
