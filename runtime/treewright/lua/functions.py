"""A function of a Lua file, as a script that the checks can read."""

from __future__ import annotations

from dataclasses import dataclass

from tree_sitter import Node

from treewright.lua.analysis import analyse
from treewright.lua.returns import statements
from treewright.lua.script import Role

_GIVEN = ("self", "args")


@dataclass(frozen=True, slots=True)
class Function:
    parameters: tuple[str, ...]
    body: str
    # The file's line on which the body starts.
    line: int

    def as_script(self) -> str:
        """The body, line for line, where `self` and `args` are the first two parameters and nothing else."""
        uses = analyse(self.body, Role.BLOCK).names
        # A parameter that is assigned to may hold anything.
        assigned = {use.name for use in uses if use.how == "write"}
        renamed = {name: f"_{name}" for name in _GIVEN}
        renamed |= {
            old: new for old, new in zip(self.parameters, _GIVEN, strict=False) if old not in assigned
        }
        text = self.body
        for use in sorted(uses, key=lambda each: -each.start):
            if use.name in renamed and use.line:
                text = text[: use.start] + renamed[use.name] + text[use.start + len(use.name) :]
        return text


def read_function(node: Node) -> Function | None:
    name, listed, body = map(node.child_by_field_name, ("name", "parameters", "body"))
    if body is None or node.has_error:
        return None
    receiver = ["self"] if name and name.type == "method_index_expression" else []
    parameters = [(each.text or b"").decode() for each in statements(listed)]
    return Function((*receiver, *parameters), (body.text or b"").decode(), body.start_point[0] + 1)
