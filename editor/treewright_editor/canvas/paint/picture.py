"""Draws a whole tree into a PNG or SVG file. Needs no display."""

from __future__ import annotations

import math
import os
from pathlib import Path

from PySide6.QtCore import QBuffer, QRectF, QSize
from PySide6.QtGui import QGuiApplication, QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from treewright.files import write_atomic
from treewright.model import Tree
from treewright.problems import TreeError
from treewright.project import Project
from treewright_editor import theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.positions import FURTHEST
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.canvas.paint.marks import Marks
from treewright_editor.canvas.paint.renderer import Renderer
from treewright_editor.document import Document

SUFFIXES = (".png", ".svg")
_MARGIN = 32
# A larger picture is drawn smaller: few programs open one beyond these.
_MOST_SIDE = 32_000
_MOST_PIXELS = 48_000_000


def render_tree(
    tree: Tree, project: Project, path: Path, marks: Marks | None = None, dark: bool = False, scale: float = 2
) -> None:
    """The format is that of the path's suffix. `scale` is a PNG's pixels to each unit of the canvas."""
    if path.suffix.lower() not in SUFFIXES:
        raise TreeError(f"{path}: a picture's name must end in .png or .svg")
    if QGuiApplication.instance() is None:
        # Only the native platforms of Windows and macOS find their fonts, and they need no display.
        headless = os.name == "posix" and os.uname().sysname != "Darwin"
        QApplication(["treewright", *(["-platform", "offscreen"] if headless else [])])
    renderer = Renderer(Scene(Document(tree, project=project)), marks or Marks())
    bounds = renderer.scene.bounds
    if max(-bounds.left(), -bounds.top(), bounds.right(), bounds.bottom()) > 2 * FURTHEST:
        raise TreeError("the layout has a frame or note too far out to be drawn; use --tidy")
    area = QRectF(bounds.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect())
    buffer = QBuffer()
    with theme.drawing_in(dark):
        if path.suffix.lower() == ".svg":
            _write_svg(renderer, area, buffer)
        else:
            _write_png(renderer, area, buffer, scale)
    write_atomic(path, bytes(buffer.data().data()))


def _paint(painter: QPainter, renderer: Renderer, area: QRectF, zoom: float) -> None:
    painter.translate(-area.topLeft())
    painter.fillRect(area, theme.colour("canvas"))
    renderer.paint(painter, area, zoom)


def _write_svg(renderer: Renderer, area: QRectF, buffer: QBuffer) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(area.size().toSize())
    generator.setViewBox(QRectF(0, 0, area.width(), area.height()))
    generator.setTitle(text.one_line(renderer.scene.document.tree.name) or "Behaviour tree")
    generator.setDescription("Drawn by Treewright")
    with QPainter(generator) as painter:
        _paint(painter, renderer, area, 1)


def _write_png(renderer: Renderer, area: QRectF, buffer: QBuffer, scale: float) -> None:
    width, height = area.width(), area.height()
    scale = min(scale, _MOST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    image = QImage(QSize(math.ceil(width * scale), math.ceil(height * scale)), QImage.Format.Format_RGB32)
    image.fill(theme.colour("canvas"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        _paint(painter, renderer, area, max(scale, 1) if scale > 0.2 else scale)
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image):
        raise TreeError(f"the picture could not be made: {writer.errorString()}")
