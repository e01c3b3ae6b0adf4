"""Draws a whole tree into a PNG or SVG file. Needs no display."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize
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
from treewright_editor.canvas.paint.review import note_labels, review_text
from treewright_editor.document import Document

SUFFIXES = (".png", ".svg")
_MARGIN = 32
# A larger picture is drawn smaller: few programs open one beyond these.
_MOST_SIDE = 32_000
_MOST_PIXELS = 48_000_000
# The text under a tree is as wide as the tree, within these bounds.
_REVIEW_WIDTHS = (640, 1000)
# Takes the zoom, which sets the level of detail.
_Paint = Callable[[QPainter, float], None]


def render_tree(
    tree: Tree,
    project: Project,
    path: Path,
    dark: bool = False,
    scale: float = 2,
    *,
    notes: bool = False,
    params: bool = False,
) -> None:
    """The format is that of the path's suffix. `scale` is a PNG's pixels to each unit of the canvas.

    `notes` and `params` list those under the tree.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise TreeError(f"{path}: a picture's name must end in .png or .svg")
    if QGuiApplication.instance() is None:
        # Only the native platforms of Windows and macOS find their fonts, and they need no display.
        headless = os.name == "posix" and os.uname().sysname != "Darwin"
        QApplication(["treewright", *(["-platform", "offscreen"] if headless else [])])
    renderer = Renderer(Scene(Document(tree, project=project)), Marks())
    bounds = renderer.scene.bounds
    if max(-bounds.left(), -bounds.top(), bounds.right(), bounds.bottom()) > 2 * FURTHEST:
        raise TreeError("the layout has a frame or note too far out to be drawn; use --tidy")
    if notes:
        renderer.marks.set_labels(note_labels(renderer.scene))
    buffer = QBuffer()
    with theme.drawing_in(dark):
        review, corner = None, bounds.bottomLeft() + QPointF(0, _MARGIN)
        if notes or params:
            width = min(max(bounds.width(), _REVIEW_WIDTHS[0]), _REVIEW_WIDTHS[1])
            review = review_text(renderer.scene, tree.name or path.stem, width, notes, params)
            bounds = bounds.united(QRectF(corner, review.size()))
        area = QRectF(bounds.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN).toAlignedRect())

        def paint(painter: QPainter, zoom: float) -> None:
            painter.translate(-area.topLeft())
            painter.fillRect(area, theme.colour("canvas"))
            renderer.paint(painter, area, zoom)
            if review:
                painter.translate(corner)
                review.drawContents(painter)

        if path.suffix.lower() == ".svg":
            _write_svg(paint, area, buffer, tree.name)
        else:
            _write_png(paint, area, buffer, scale)
    write_atomic(path, bytes(buffer.data().data()))


def _write_svg(paint: _Paint, area: QRectF, buffer: QBuffer, title: str) -> None:
    generator = QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setResolution(96)
    generator.setSize(area.size().toSize())
    generator.setViewBox(QRectF(0, 0, area.width(), area.height()))
    generator.setTitle(text.one_line(title) or "Behaviour tree")
    generator.setDescription("Drawn by Treewright")
    with QPainter(generator) as painter:
        paint(painter, 1)


def _write_png(paint: _Paint, area: QRectF, buffer: QBuffer, scale: float) -> None:
    width, height = area.width(), area.height()
    scale = min(scale, _MOST_SIDE / max(width, height), math.sqrt(_MOST_PIXELS / (width * height)))
    image = QImage(QSize(math.ceil(width * scale), math.ceil(height * scale)), QImage.Format.Format_RGB32)
    image.fill(theme.colour("canvas"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        paint(painter, max(scale, 1) if scale > 0.2 else scale)
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image):
        raise TreeError(f"the picture could not be made: {writer.errorString()}")
