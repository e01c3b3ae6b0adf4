"""What a project's embedded modules offer, going by the look of their text. They are never run here."""

from __future__ import annotations

import re
from functools import lru_cache
from pathlib import Path

from treewright.files.text import read_text
from treewright.problems import TreeError
from treewright_editor.scripting.tokens import code_only

_NAME = r"[A-Za-z_]\w*"
_PARAMETERS = r"\s*(\([^()]*\))"
_VALUE = rf"\s*=(?!=)\s*(?:function{_PARAMETERS})?"


def module_members(path: Path, encoding: str = "") -> dict[str, str]:
    """Each member's list of parameters, in brackets; empty for one that is no function."""
    try:
        return members_in(read_text(path, encoding=encoding))
    except (OSError, ValueError, TreeError):
        # The checks report a module that cannot be read.
        return {}


@lru_cache(maxsize=16)
def members_in(source: str) -> dict[str, str]:
    code = code_only(source)
    returned = [*re.finditer(rf"^return\s*(?:({_NAME})|\{{)", code, re.MULTILINE)]
    if not returned:
        return {}
    if table := returned[-1][1]:
        made = re.search(rf"\b{table}\s*=\s*\{{", code)
        found = _fields(code[made.end() :]) if made else []
        found += re.findall(rf"\bfunction\s+{table}\.({_NAME}){_PARAMETERS}", code)
        found += re.findall(rf"^{table}\.({_NAME}){_VALUE}", code, re.MULTILINE)
    else:
        found = _fields(code[returned[-1].end() :])
    return {name: " ".join(parameters.split()) for name, parameters in found}


def _fields(code: str) -> list[tuple[str, str]]:
    """Those of the table whose opening brace stands just before the code."""
    fields, depth = [], 0
    field = re.compile(rf"\s*({_NAME}){_VALUE}")
    text = "," + code
    for piece in re.finditer(r"[{}(),;]|\b(?:function|if|do|repeat|end|until)\b", text):
        if piece[0] not in ",;":
            depth += -1 if piece[0] in ("}", ")", "end", "until") else 1
        elif depth == 0 and (match := field.match(text, piece.end())):
            fields.append((match[1], match[2] or ""))
        if depth < 0:
            break
    return fields
