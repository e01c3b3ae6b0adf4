"""What is known of one Lua script without running it.

Offsets count characters in the script's source, and lines count from 1.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

STATUS_NAMES = {"SUCCESS": "success", "FAILURE": "failure", "RUNNING": "running"}
AGENT_VALUES = ("self", "bb", "shared", "dt", "now")
AGENT_FUNCTIONS = ("event", "events", "send", "request", "random")
# What every script sees. Some also see `args`, `state`, `status`, `data` or `children`.
COMMON_NAMES = (*AGENT_VALUES, *AGENT_FUNCTIONS, "params", *STATUS_NAMES)

# What an expression may give, beside the three statuses. Nil counts as false.
TRUE, FALSE, UNKNOWN = "true", "false", "unknown"
# Lua has no operator for "this list holds that value", so a condition row calls this with the two.
CONTAINS = (
    "(function(list, x) for _, v in ipairs(list or {}) do if v == x then return true end end "
    "return false end)"
)


class Role(StrEnum):
    # An expression, or a block with `return`: precondition, test, when, score, a Lua argument.
    VALUE = "value"
    # Statements: update, on_enter, on_exit, a transition's action, a handler, a module.
    BLOCK = "block"


def role_of(field_name: str) -> Role:
    """The role of the script in a field such as "update", "args.seconds" or "transitions.2.when"."""
    first, _, rest = field_name.partition(".")
    if first == "transitions":
        return Role.VALUE if rest.endswith("when") else Role.BLOCK
    return Role.VALUE if first in ("precondition", "test", "when", "score", "args", "always") else Role.BLOCK


class NameUse(NamedTuple):
    """A name that the script does not declare itself."""

    name: str
    line: int
    start: int
    # "read", "write", "call" (`name(...)`) or "member" (`name.key`, `name["key"]`, `name:key()`).
    how: str


class MemberUse(NamedTuple):
    """`base.key`, `base["key"]` or `base:key()` on an undeclared name. The span is the key's token."""

    base: str
    key: str
    line: int
    start: int
    end: int
    # "read", "write", "call" (with a dot) or "method" (with a colon).
    how: str


class TextCall(NamedTuple):
    """A call of an undeclared name whose first argument is a string, as in `event("hit")`."""

    function: str
    text: str
    line: int
    start: int
    end: int


class TextComparison(NamedTuple):
    """`base.key == "text"`, `~=` or CONTAINS, on an undeclared name. The span is the string's token."""

    base: str
    key: str
    text: str
    line: int
    start: int
    end: int


class Return(NamedTuple):
    """A `return` of the script's own. For a bare expression, `start` equals `values_start`."""

    start: int
    values_start: int
    end: int
    # What its first value may be; empty if it has none.
    outcomes: frozenset[str]
    # True for a lone call or `...`, which may give no value at all.
    is_open: bool


@dataclass(slots=True)
class Script:
    # The source, with a pasted `function(...)` and its `end` blanked out.
    body: str
    is_expression: bool = False
    # False if the parser could not follow it. Only `names` is filled then, with every word.
    parsed: bool = True
    names: list[NameUse] = field(default_factory=list)
    members: list[MemberUse] = field(default_factory=list)
    text_calls: list[TextCall] = field(default_factory=list)
    text_comparisons: list[TextComparison] = field(default_factory=list)
    returns: list[Return] = field(default_factory=list)
    # Whether it can reach its end without a `return`.
    falls_through: bool = True
    # The same, once endless loops and calls of `error` are taken into account.
    may_end_silently: bool = True
    # The spans of keys that are only given a value worked out from their own, as in `bb.n = bb.n - 1`.
    adjusted: list[tuple[int, int]] = field(default_factory=list)
    # The span of its one expression, if it is nothing else: `x > 1` or `return x > 1`.
    lone_value: tuple[int, int] | None = None
    # Edits (start, end, text) after which nothing follows any `return`; None if there are none such.
    straightening: list[tuple[int, int, str]] | None = None
    # The spans whose values explain its result: `self.hp`, `self:sees(x)`, a variable.
    reads: list[tuple[int, int]] = field(default_factory=list)
    has_call: bool = False
    calls: int = 0
    has_function: bool = False
    # It is one `function name() … end`, and nothing else.
    is_one_function: bool = False
    has_long_text: bool = False
    # It has `...`, a label or a global declaration, which mean something only in a function of its own.
    needs_function: bool = False
    # The most locals alive at once in one function, and the deepest nesting of blocks and of anything.
    locals: int = 0
    blocks: int = 0
    depth: int = 0
    free: frozenset[str] = frozenset()

    @property
    def chunk(self) -> str:
        """A Lua chunk with the script's own line numbers, for asking a Lua about its syntax."""
        return "return " + self.body if self.is_expression else self.body
