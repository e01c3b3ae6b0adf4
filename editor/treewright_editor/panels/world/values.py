"""How the values of settings are offered, written and read."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property

from PySide6.QtGui import QColor

from treewright.enums import resolved
from treewright.model import ARG_TYPES, ArgSpec, Json
from treewright.simulation.declared_check import RecordParameters, has_type
from treewright.simulation.roster_rows import row_keys
from treewright.worlds.declared import Declared, with_table_choices
from treewright_editor.document import Workspace
from treewright_editor.i18n import tr
from treewright_editor.widgets.grid import cell_text
from treewright_editor.widgets.typed_values import Mistyped, plain_marks, read_number, shortened


class Offers:
    """What the drop-downs list, for the project as it is now. After an edit, make a new one."""

    def __init__(self, workspace: Workspace, declared: Declared) -> None:
        self._workspace, self.declared = workspace, declared
        self.parameters = RecordParameters(workspace.project, workspace.library)
        self._specs: dict[int, ArgSpec] = {}

    def spec(self, declared: ArgSpec) -> ArgSpec:
        """With its choices. A tree, a folder or a row is one more choice."""
        if id(declared) not in self._specs:
            project = self._workspace.project
            spec = resolved(with_table_choices(declared, self.declared, project.settings), project)
            if spec.type == "column":
                spec = replace(spec, type="string", choices=())
            elif spec.type in ("tree", "folder", "row"):
                spec = replace(spec, type="choice", choices=self._listed(spec.type))
            self._specs[id(declared)] = spec
        return self._specs[id(declared)]

    def _listed(self, kind: str) -> tuple[str, ...]:
        if kind == "row":
            return tuple(row_keys(self._workspace.library))
        if kind == "tree":
            return (*self._workspace.project.drivers, *self._trees)
        return tuple(sorted({key.rpartition("/")[0] for key in self._trees} - {""}))

    @cached_property
    def _trees(self) -> list[str]:
        return [self._workspace.key(path) for path in self._workspace.tree_paths()]


def is_spelled(spec: ArgSpec) -> bool:
    """Whether its values are typed as text that only `read_setting` understands."""
    return spec.type not in ARG_TYPES


def setting_text(value: Json, spec: ArgSpec) -> str:
    points = value if spec.many else [value]
    if spec.type == "point" and isinstance(points, list) and all(has_type(it, "point") for it in points):
        return "; ".join(f"{x}, {y}" for x, y in points)
    return cell_text(value, spec)


def read_setting(text: str, spec: ArgSpec) -> Json:
    if not text.strip():
        return None
    read = {"point": _point, "colour": _colour}.get(spec.type, str)
    return (
        [read(item.strip()) for item in re.split("[;；|]", text) if item.strip()] if spec.many else read(text)
    )


def _point(text: str) -> Json:
    parts = re.split(r"\s*,\s*|\s+", plain_marks(text).strip("()[] "))
    if len(parts) != 2:
        raise Mistyped(tr("“{text}” is not a point, such as 3.5, 2.").format(text=shortened(text)))
    return [read_number(part, takes_percent=False) for part in parts]


def _colour(text: str) -> Json:
    colour = QColor(text.strip())
    if not colour.isValid():
        raise Mistyped(
            tr("“{text}” is not a colour, such as #ff8800 or orange.").format(text=shortened(text))
        )
    return colour.name()
