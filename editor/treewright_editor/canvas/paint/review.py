"""The text under a picture for a design review: a tree's notes and parameters."""

from __future__ import annotations

import html
from collections.abc import Iterable, Sequence
from itertools import count, product
from string import ascii_uppercase

from PySide6.QtGui import QTextDocument

from treewright.enums import all_resolved, resolved_type
from treewright.model import ArgSpec, Node
from treewright.nodetypes import show_argument
from treewright_editor import theme
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.faces import card_title
from treewright_editor.canvas.layout.scene import Scene
from treewright_editor.i18n import tr

_MOST_CHOICES = 12


def lettered_notes(scene: Scene) -> dict[str, Node]:
    """The nodes that have notes, in run order, by letters: A to Z, then AA. Cards have numbers already."""
    letters = ("".join(each) for length in count(1) for each in product(ascii_uppercase, repeat=length))
    return dict(
        zip(letters, (node for node in scene.document.tree.walk() if node.note.strip()), strict=False)
    )


def note_labels(scene: Scene) -> dict[str, str]:
    """By card. A folded one has the letters of the notes that it hides."""
    letters: dict[str, list[str]] = {}
    for letter, node in lettered_notes(scene).items():
        if card := scene.shown(node.id):
            letters.setdefault(card.id, []).append(letter)
    return {key: tr("Note {letter}").format(letter=", ".join(each)) for key, each in letters.items()}


def review_text(scene: Scene, title: str, width: float, notes: bool, params: bool) -> QTextDocument:
    """In the colours of the theme that is in use."""
    tree, project = scene.document.tree, scene.document.project
    parts = [f"<h2>{_plain(title)}</h2>"]
    if notes and tree.note.strip():
        parts.append(f"<p>{_plain(tree.note)}</p>")
    if notes and (noted := lettered_notes(scene)):
        rows = ((at, card_title(it, resolved_type(project, it.type)), it.note) for at, it in noted.items())
        parts.append(_table((tr("Note"), tr("Node"), ""), rows))
    if params and tree.params:
        specs = {name: spec.translated(tr) for name, spec in all_resolved(tree.params, project).items()}
        values = ((name, _default(spec), _allowed(spec), spec.doc) for name, spec in specs.items())
        parts.append(_table((tr("Parameter"), tr("Default"), tr("Range"), ""), values))
    sheet = QTextDocument()
    sheet.setDefaultFont(text.font("body"))
    sheet.setUseDesignMetrics(True)
    sheet.setDocumentMargin(0)
    sheet.setDefaultStyleSheet(
        f"h2, p, td {{ color: {theme.hex_colour('text')}; }} td, th {{ padding: 3px 20px 3px 0; }}"
        f"th {{ color: {theme.hex_colour('caption')}; }} table {{ margin-top: 12px; }}"
    )
    sheet.setHtml("".join(parts))
    sheet.setTextWidth(width)
    return sheet


def _plain(words: str) -> str:
    return "<br>".join(
        html.escape("".join(filter(str.isprintable, " ".join(line.split()))))
        for line in words.strip().splitlines()
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The last column takes the room that is left."""
    head = "".join(f'<th align="left"><nobr>{_plain(each)}</nobr></th>' for each in headings)
    body = "".join(
        f"<tr><td><b>{_plain(first)}</b></td>{''.join(f'<td>{_plain(each)}</td>' for each in rest)}</tr>"
        for first, *rest in rows
    )
    return f'<table cellspacing="0"><tr>{head}</tr>{body}</table>'


def _default(spec: ArgSpec) -> str:
    if spec.default is None:
        return tr("required") if spec.required else "nil"
    return show_argument(spec.shown(spec.default))


def _allowed(spec: ArgSpec) -> str:
    if spec.choices:
        shown = [show_argument(spec.shown(each)) for each in spec.choices[:_MOST_CHOICES]]
        return ", ".join(shown + ["…"] * (len(spec.choices) > _MOST_CHOICES))
    least, most = show_argument(spec.minimum), show_argument(spec.maximum)
    if spec.maximum is None:
        return "" if spec.minimum is None else f"≥ {least}"
    return f"≤ {most}" if spec.minimum is None else tr("{least} to {most}").format(least=least, most=most)
