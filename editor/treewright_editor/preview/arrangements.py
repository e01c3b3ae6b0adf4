"""The window's arrangements for a run."""

from __future__ import annotations

import math

from PySide6.QtCore import QSize

from treewright_editor.preview.world_bar import ONE_ROW_FROM
from treewright_editor.shell.docking.arrangement import Arrangement

# Of the window's area. A little is left for the borders.
_PICTURE_SHARE = 0.255
# The least share of the window's width that stays with the canvas.
_CANVAS_SHARE = 0.3
_INSPECTOR_WIDTH = 300
# The preview's title and controls, and the row that these gain in a narrow column.
_CONTROLS_HEIGHT = 96
_SECOND_ROW_HEIGHT = 30
_TIMELINE_HEIGHT = 180
# The picture gives up this much of its height, for more width, if the timeline then fits under it.
_GIVE = 0.05

_OPENS = frozenset({"preview", "timeline", "heat", "breakpoints", "agents", "agent", "log"})
# The left column's panels join the right one, which leaves the tree its room.
_RIGHT = {
    **dict.fromkeys(("inspector", "params"), "right"),
    **dict.fromkeys(("agents", "agent", "project", "palette"), "right_lower"),
}
_WITH_TIMELINE = ("timeline", "log", "heat", "breakpoints", "blackboard", "handlers")

WITH_PICTURE = "playing"
# A dry run, an attached game, or a recording with no picture.
WITHOUT_PICTURE = Arrangement(
    "tracing",
    areas={
        **_RIGHT,
        **dict.fromkeys(_WITH_TIMELINE, "bottom"),
        **dict.fromkeys(("agents", "log"), "beside_lower"),
        "lua": "bottom",
    },
    opens=_OPENS,
    heights={"bottom": _TIMELINE_HEIGHT},
)
# The picture is in a window of its own.
PICTURE_APART = Arrangement(
    "apart",
    areas={**_RIGHT, **dict.fromkeys(_WITH_TIMELINE, "bottom"), "project": "left_lower", "palette": "left"},
    opens=_OPENS,
    heights={"bottom": _TIMELINE_HEIGHT},
)


def with_picture(window: QSize, column_height: int, shape: float) -> Arrangement:
    """`shape` is the world's width over its height."""
    area = _PICTURE_SHARE * window.width() * window.height()
    widest = window.width() * (1 - _CANVAS_SHARE) - _INSPECTOR_WIDTH
    height = max(math.sqrt(area / shape), area / max(widest, 1))
    controls = _CONTROLS_HEIGHT + (_SECOND_ROW_HEIGHT if area / height < ONE_ROW_FROM else 0)
    room = max(column_height - controls, 1)
    height = min(height, room)
    is_tall = room - _TIMELINE_HEIGHT >= max(height * (1 - _GIVE), area / max(widest, 1))
    if is_tall:
        height = min(height, room - _TIMELINE_HEIGHT)
    under_picture = max(round(room - height), _TIMELINE_HEIGHT)
    return Arrangement(
        WITH_PICTURE,
        areas={
            **_RIGHT,
            **dict.fromkeys(_WITH_TIMELINE, "beside_lower" if is_tall else "bottom"),
            "lua": "bottom",
        },
        opens=_OPENS,
        widths={"beside": math.ceil(min(area / height, widest)), "right": _INSPECTOR_WIDTH},
        heights={"beside_lower": under_picture, "bottom": _TIMELINE_HEIGHT},
    )
