"""Turning a fixed value into a parameter of the tree."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING

from treewright.lua.literals import is_name, lua_index
from treewright.model import ArgSpec
from treewright_editor.document import Document, edits
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.shell import Shell


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", text).lower())


def suggested_name(document: Document, hint: str) -> str:
    """The node's name and then the hint, as in flee_hp_below."""
    node = document.current
    titles = (node.name, node.type) if node and len(document.selection) == 1 else ()
    start = next((words[:2] for words in map(_words, titles) if words and is_name(words[0])), [])
    stem = "_".join(dict.fromkeys([*start, *_words(hint)]))
    stem = stem if is_name(stem) else "value"
    names = (stem if number == 1 else f"{stem}_{number}" for number in count(1))
    return next(name for name in names if name not in document.tree.params)


def make_parameter(shell: Shell, hint: str, spec: ArgSpec, use: Callable[[str], None]) -> None:
    """Asks for a name and declares it. `use` puts the Lua that reads it in the value's place."""
    if (document := shell.document) is None:
        return
    title, question = tr("Make this a parameter"), tr("Its name, which also heads its column in a roster:")
    name, fault = suggested_name(document, hint), ""
    while name := (shell.dialogs.text(title, fault + question, name) or "").strip():
        if name in document.tree.params:
            fault = tr("This tree already has a parameter called “{name}”.").format(name=name) + "\n"
        elif not is_name(name):
            fault = tr("A name has the letters a to z, digits and _, and is not one of Lua's words.") + "\n"
        else:
            with document.step(title):
                edits.set_tree_field(document, "params", document.tree.params | {name: spec})
                use(lua_index("params", name))
            return
