"""Reads a value typed for a running agent. Lua alone would silently read 0,5 as 0, and a word as nil."""

from __future__ import annotations

import re

from treewright.project import Project
from treewright_editor.i18n import tr
from treewright_editor.widgets.typed_values import (
    Mistyped,
    plain_marks,
    read_number,
    shortened,
    starts_as_number,
)

# The names that the probe defines for an expression.
_GIVEN = ("self", "bb", "shared", "now", "dt")


def read_lua(typed: str, project: Project) -> str:
    """The one Lua expression that is meant."""
    from treewright.checks.syntax import standard_names, syntax_fault
    from treewright.lua.analysis import analyse
    from treewright.lua.script import Role

    text = typed.strip()
    is_lua_only = re.search(r"[^eE][-+]|[*/^<>=(]|\.\.|% *\S|^-?0[xX]| (and|or) ", plain_marks(text))
    if starts_as_number(text) and not is_lua_only:
        return repr(read_number(text, takes_percent=False))
    if re.search(r"= *-?\d+,\d", re.sub(r"\".*?\"|'.*?'", "", text)):
        raise Mistyped(tr("A comma between digits is unclear. Write 1.5 for one number, or 1, 5 for two."))
    # In brackets, a second value is an error.
    source = f"return ({text}\n)"
    if fault := syntax_fault(f"return {text}", project.lua[:1]) or syntax_fault(source, project.lua[:1]):
        message = tr("“{text}” is not a value in Lua: {cause}")
        raise Mistyped(message.format(text=shortened(text), cause=tr(fault.message)))
    known = {*_GIVEN, *project.globals, *standard_names("5.4"), *standard_names("5.1")}
    for use in analyse(source, Role.BLOCK).names:
        if use.name not in known:
            message = tr(
                "“{name}” is not known. Put text in quotes, or add the game's global to Settings > Globals."
            )
            raise Mistyped(message.format(name=use.name))
    return text
