"""The canvas's fonts, and fitting text into a width."""

from __future__ import annotations

from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication

from treewright_editor import theme

# Each style's size in pixels, and whether it is bold.
_STYLES = {
    "title": (13, True),
    "large": (18, False),
    "medium": (15, False),
    "caption": (11, False),
    "strong": (11, True),
    "body": (13, False),
    "heading": (15, True),
    "chip": (10, True),
    "code": (11, False),
}
# No card shows more than this, so nothing longer is measured.
_LONGEST = 160


@cache
def font(style: str) -> QFont:
    result = theme.code_font() if style == "code" else QFont(QGuiApplication.font())
    size, bold = _STYLES[style]
    result.setPixelSize(size)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    # Unhinted text keeps its proportions at every zoom.
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@cache
def _metrics(style: str) -> QFontMetricsF:
    return QFontMetricsF(font(style))


class _Advances(dict[str, float]):
    """One style's widths of characters, each measured when first asked for."""

    def __init__(self, style: str) -> None:
        self._style = style

    def __missing__(self, character: str) -> float:
        return self.setdefault(character, _metrics(self._style).horizontalAdvance(character))


_ADVANCES = {style: _Advances(style) for style in _STYLES}


def width(text: str, style: str) -> float:
    """Ignores kerning, which only narrows text: shaping every title would slow the opening of a tree."""
    return sum(map(_ADVANCES[style].__getitem__, text))


def one_line(text: str) -> str:
    line = " ".join(text[: 8 * _LONGEST].split())[:_LONGEST]
    return line if line.isprintable() else "".join(filter(str.isprintable, line))


def elide(text: str, style: str, room: float) -> str:
    if width(text, style) <= room:
        return text
    return _metrics(style).elidedText(text, Qt.TextElideMode.ElideRight, room)


@lru_cache(maxsize=4096)
def wrap(text: str, style: str, room: float, most: int) -> tuple[str, ...]:
    """At most `most` lines, broken at spaces where there are any. The last ends in … if need be."""
    lines: list[str] = []
    while len(lines) < most - 1 and width(text, style) > room:
        fitting, used = 0, 0.0
        while (used := used + _ADVANCES[style][text[fitting]]) <= room and fitting < len(text) - 1:
            fitting += 1
        space = text.rfind(" ", 0, fitting + 1)
        cut = space if space > fitting // 4 else max(fitting, 1)
        lines.append(text[:cut])
        text = text[cut:].lstrip()
    return (*lines, elide(text, style, room))
