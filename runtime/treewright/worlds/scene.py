"""One picture of a world, as JSON data that the preview paints."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from treewright.model import Json
from treewright.worlds.actor import Actor

Point = tuple[float, float]


class Scene:
    """Shapes in world units, y down, first drawn first.

    Colours are "#rrggbb" or "#aarrggbb", and "" is none. Angles are radians from +x towards +y. Line
    widths and text sizes are screen pixels.
    """

    def __init__(
        self,
        overlays: Collection[str] = (),
        selected: int | None = None,
        running_node: Callable[[Actor], Json] = lambda _actor: None,
    ) -> None:
        self._running_node = running_node
        # The overlays that are switched on, and the id of the actor that the user is watching.
        self.overlays = overlays
        self.selected = selected
        self.background = "#20242c"
        # A line shown above the picture, such as the score.
        self.headline = ""
        self.shapes: list[list[Json]] = []

    def rect(self, x: float, y: float, width: float, height: float, fill: str = "", line: str = "") -> None:
        self.shapes.append(["rect", *_rounded((x, y, width, height)), fill, line])

    def circle(self, x: float, y: float, radius: float, fill: str = "", line: str = "") -> None:
        self.shapes.append(["circle", *_rounded((x, y, radius)), fill, line])

    def wedge(self, x: float, y: float, radius: float, heading: float, spread: float, fill: str) -> None:
        self.shapes.append(["wedge", *_rounded((x, y, radius, heading, spread)), fill])

    def polygon(self, points: Iterable[Point], fill: str = "", line: str = "") -> None:
        self.shapes.append(["polygon", _flat(points), fill, line])

    def line(self, points: Iterable[Point], colour: str, width: float = 1, dashed: bool = False) -> None:
        self.shapes.append(["line", _flat(points), colour, width, dashed])

    def text(self, x: float, y: float, text: str, colour: str = "#ffffff", size: float = 11) -> None:
        """Plain text, centred on the point."""
        self.shapes.append(["text", *_rounded((x, y)), text, colour, size])

    def label(
        self,
        x: float,
        y: float,
        radius: float,
        text: str = "",
        colour: str = "#ffffff",
        doing: Actor | None = None,
    ) -> None:
        """Text beside a body, wherever there is room. The earlier a label is given, the better its place.

        `doing` adds the title of that actor's running node, in the user's language.
        """
        running = [doing.id, self._running_node(doing)] if doing else [None, None]
        self.shapes.append(["label", *_rounded((x, y, radius)), text, colour, *running])

    def layer(self, still: Scene) -> None:
        """What seldom changes, such as a map. Given the same scene again, the preview reuses its picture."""
        self.shapes.append(["layer", still.shapes])

    def bodies(
        self,
        actors: Sequence[int | None],
        xs: Iterable[float],
        ys: Iterable[float],
        headings: Iterable[float],
        radius: float,
        fill: str,
        health: Iterable[float] = (),
    ) -> None:
        """Creatures that look alike. Clicking one watches its actor; `health` (0 to 1) adds a bar."""
        columns = [_rounded(column) for column in (xs, ys, headings, health)]
        self.shapes.append(["bodies", list(actors), *columns, radius, fill])


def _rounded(values: Iterable[float]) -> list[float]:
    """To two places, for short JSON. `round` itself would take most of a crowd's drawing time."""
    if hasattr(values, "astype"):
        column: list[float] = values.astype(float).round(2).tolist()
        return column
    return [(float(value) * 100 + 0.5) // 1 / 100 for value in values]


def _flat(points: Iterable[Point]) -> list[float]:
    return _rounded(value for point in points for value in point)
