"""`treewright render`: a picture of a tree."""

from __future__ import annotations

import argparse
import re
from dataclasses import replace
from pathlib import Path

from treewright.files.outputs import require_same_kind
from treewright.files.sources import gather
from treewright.model import Layout
from treewright.problems import Problem, TreeError
from treewright_editor import display
from treewright_editor.cli.main import UsageError
from treewright_editor.i18n import tr


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tree", type=Path, metavar="TREE", help=tr("a tree, or a JSON export"))
    add("-o", "--output", type=Path, required=True, metavar="OUT", help=tr("a .png or .svg file"))
    add("--dark", action="store_true", help=tr("use the dark theme"))
    add("--scale", type=float, default=2, help=tr("a PNG's size against the canvas at 100%% (2)"))
    add("--notes", action="store_true", help=tr("list the notes of the tree and its nodes under it"))
    add("--params", action="store_true", help=tr("list the tree's parameters under it"))
    add("--tidy", choices=("down", "right"), help=tr("ignore the saved layout, and grow the tree this way"))


def run(args: argparse.Namespace) -> int:
    if args.output.suffix.lower() not in (".png", ".svg"):
        raise UsageError(tr("the picture's name must end in .png or .svg"))
    if not 0.05 <= args.scale <= 16:
        raise UsageError(tr("--scale must be from 0.05 to 16"))
    if args.tree.is_dir():
        raise TreeError(Problem(tr("this is a folder; name one tree in it"), file=str(args.tree)))
    sources = gather([args.tree])
    if not sources.trees:
        raise TreeError(sources.problems)
    try:
        from treewright_editor.canvas.paint.picture import render_tree
    except ImportError as error:
        missing = re.findall(r"(lib\S+\.so[.\d]*): cannot open", str(error))
        raise TreeError(
            display.advice(missing) if missing else tr("Qt cannot be loaded: {error}").format(error=error)
        ) from None

    bundle = sources.trees[0].bundle
    tree = bundle.trees[bundle.main]
    if args.tidy:
        tree = replace(tree, layout=Layout(direction=args.tidy))
    require_same_kind(args.output, tr("a picture of a tree"), _is_rendered)
    render_tree(
        tree,
        bundle.project,
        args.output,
        dark=args.dark,
        scale=args.scale,
        notes=args.notes,
        params=args.params,
    )
    return 0


def _is_rendered(content: bytes) -> bool:
    """An SVG says who drew it. A PNG is known by its margin, in the canvas's colour."""
    from PySide6.QtGui import QImage

    from treewright_editor import theme

    if not content.startswith(b"\x89PNG"):
        return b"<desc>Drawn by Treewright</desc>" in content
    image = QImage.fromData(content)
    edge = {image.pixelColor(x, 0).name() for x in range(image.width() - 1)}
    for dark in (False, True):
        with theme.drawing_in(dark):
            if edge == {theme.colour("canvas").name()}:
                return True
    return False
