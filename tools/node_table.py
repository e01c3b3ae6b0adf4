"""Writes the manual's table of built-in node types from their definitions."""

from __future__ import annotations

import json
import re
from pathlib import Path

from treewright.model import ArgSpec
from treewright.nodes import BUILTIN_TYPES

PAGE = Path(__file__).parents[1] / "docs" / "nodes.md"


def describe(name: str, spec: ArgSpec) -> str:
    default = "" if spec.default is None else f" = `{json.dumps(spec.default)}`"
    return f"`{name}`{default}{' (required)' if spec.required else ''}: {spec.doc}"


def with_table(page: str) -> str:
    rows = ["| Type | Children | Does | Arguments |", "|---|---|---|---|"]
    for kind in BUILTIN_TYPES.values():
        children = {0: "none", 1: "one", None: "any"}[kind.max_children]
        arguments = " ".join(describe(name, spec) for name, spec in kind.args.items())
        rows.append(f"| `{kind.name}` | {children} | {kind.doc} | {arguments} |")
    table = "\n".join(["<!-- types -->", "", *rows, "", "<!-- end -->"])
    return re.sub(r"<!-- types -->.*<!-- end -->", lambda _: table, page, flags=re.DOTALL)


if __name__ == "__main__":
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
