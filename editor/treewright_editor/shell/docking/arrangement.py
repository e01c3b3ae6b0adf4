"""Where the panels go, and how large they are, until the user arranges them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from PySide6.QtCore import QSize, Qt

_Side = Qt.DockWidgetArea
ACROSS, DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
# Each area's side, and the area that it splits off from, in an order in which they can be built.
AREAS: dict[str, tuple[Qt.DockWidgetArea, str, Qt.Orientation]] = {
    "left": (_Side.LeftDockWidgetArea, "", DOWN),
    "left_lower": (_Side.LeftDockWidgetArea, "left", DOWN),
    "beside": (_Side.RightDockWidgetArea, "", ACROSS),
    "right": (_Side.RightDockWidgetArea, "beside", ACROSS),
    "beside_lower": (_Side.RightDockWidgetArea, "beside", DOWN),
    "right_lower": (_Side.RightDockWidgetArea, "right", DOWN),
    "bottom": (_Side.BottomDockWidgetArea, "", ACROSS),
}
# Each column's share of the window's width, and its least and greatest width.
_WIDTHS = {"left": (0.11, 190, 260), "beside": (0.235, 360, 720), "right": (0.175, 310, 420)}
# The same for heights. The area above each takes the rest.
_HEIGHTS = {
    "left_lower": (0.34, 160, 600),
    "beside_lower": (0.25, 150, 400),
    "right_lower": (0.25, 150, 400),
    "bottom": (0.19, 150, 260),
}


@dataclass(frozen=True)
class Arrangement:
    """How the window for one activity differs from that for editing, which is as the panels were added."""

    name: str
    # By panel, its area. These come first in their areas, in this order.
    areas: Mapping[str, str] = field(default_factory=dict)
    # The panels that are on show, though they were added hidden.
    opens: frozenset[str] = frozenset()
    # By area, in pixels.
    widths: Mapping[str, int] = field(default_factory=dict)
    heights: Mapping[str, int] = field(default_factory=dict)

    def widths_in(self, window: QSize) -> dict[str, int]:
        widths = {**_shares(_WIDTHS, window.width()), **self.widths}
        return widths | {f"{area}_lower": width for area, width in widths.items()}

    def heights_in(self, window: QSize) -> dict[str, int]:
        return {**_shares(_HEIGHTS, window.height()), **self.heights}


def _shares(shares: Mapping[str, tuple[float, int, int]], whole: int) -> dict[str, int]:
    return {
        area: min(max(round(share * whole), least), most) for area, (share, least, most) in shares.items()
    }


EDITING = Arrangement("editing")
