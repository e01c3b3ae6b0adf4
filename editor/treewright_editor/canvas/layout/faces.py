"""What a card or a transition's label says, and the room that this takes."""

from __future__ import annotations

import math
import posixpath
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from treewright.debugging.chart import title_of
from treewright.enums import resolved_type
from treewright.model import ANY_STATE, TREE_SUFFIX, Node, Transition
from treewright.nodes import runs_tree, script_key
from treewright.nodetypes import Kind, NodeType, show_argument
from treewright.project import Project
from treewright_editor import icons
from treewright_editor.canvas.layout import text
from treewright_editor.canvas.layout.fitting import fit, style_of
from treewright_editor.i18n import LANGUAGES, tr, translator
from treewright_editor.scripting.wording import Wording, lua_wording
from treewright_editor.translations.argument_labels import argument_word, translated_spec

HEAD_HEIGHT = 52
LINE_HEIGHT = 14
TEXT_LEFT = 48
PADDING = 10
GLYPH_ROOM = 16
_WIDTHS = (152, 248)
_LABEL_WIDTH = 172


class Conditions(NamedTuple):
    """A node's conditions in words. `whens` has an item for each of its transitions."""

    precondition: Wording | None = None
    test: Wording | None = None
    whens: tuple[Wording | None, ...] = ()


class Row(NamedTuple):
    """A script shown at the foot of a card, after a word such as "if"."""

    word: str
    lines: tuple[str, ...]
    wording: Wording
    is_precondition: bool


class Face(NamedTuple):
    icon: str
    family: str
    title: str
    caption: str
    caption_is_code: bool
    # All that the card says when the view is too far out for captions.
    brief: str | Wording
    rows: tuple[Row, ...]
    glyphs: tuple[str, ...]
    has_port: bool
    width: int
    height: int
    half_size: tuple[float, float]
    whens: tuple[Wording | None, ...]


class Label(NamedTuple):
    number: str
    # Each line's icon or "if", its text, and the name of its colour.
    lines: tuple[tuple[str, str, str], ...]
    width: int
    height: int
    when: Wording | None

    def style(self, lead: str) -> str:
        return style_of(self.when) if self.when and lead in ("if", "") else "strong"

    @property
    def brief(self) -> Wording:
        """All its lines as one text, for a view from further out."""
        words = " ".join(line for lead, line, _ in self.lines if lead not in ("if", ""))
        if self.when is None:
            return Wording((words,), (words,))
        return self.when.after(f"{words} {tr('if')}") if words else self.when


def type_title(node_type: NodeType, translate: Callable[[str], str] = tr) -> str:
    if node_type.builtin:
        return translate(node_type.title)
    words = node_type.name.replace("_", " ")
    return node_type.translated(translate).title or words[:1].upper() + words[1:]


def type_titles(node_type: NodeType, query: str) -> list[str]:
    """In each language that the query could be in. Plain letters never load another's catalogue."""
    languages = ["en"] if query.isascii() else LANGUAGES
    return [type_title(node_type), *(type_title(node_type, translator(each)) for each in languages)]


def word_room(word: str) -> float:
    return text.width(word, "strong") + 6


def _shown_arguments(node: Node, node_type: NodeType | None) -> dict[str, str]:
    specs, builtin = (node_type.args, node_type.builtin) if node_type else ({}, False)
    return {
        name: show_argument(translated_spec(specs[name], builtin).shown(value) if name in specs else value)
        for name, value in node.args.items()
    }


def _arguments(node: Node, node_type: NodeType) -> str:
    words = {name: argument_word(name, spec, node_type.builtin) for name, spec in node_type.args.items()}
    return ", ".join(
        f"{words.get(name, name)} {it}" for name, it in _shown_arguments(node, node_type).items()
    )


def _own_script(node: Node) -> str:
    script = node.test or node.update or (node.on_enter if script_key(node) == "update" else "")
    return script if script.strip() else ""


def _words(node: Node, node_type: NodeType | None) -> tuple[str, str, bool]:
    """The title, the caption, and whether the caption is Lua."""
    if node_type is None:
        return node.label, tr("Unknown type {name}").format(name=node.type), False
    kind, node_type = type_title(node_type), node_type.translated(tr)
    if runs_tree(node) and node.tree:
        stem = posixpath.basename(node.tree).removesuffix(TREE_SUFFIX)
        return node.name or stem, _arguments(node, node_type) or (stem if node.name else kind), False
    if script := _own_script(node):
        wording = lua_wording(script)
        return node.name or kind, str(wording), wording.is_lua
    template = node_type.caption_template(node)
    caption = tr(template) if node_type.builtin else template
    details = [
        node_type.caption_for(node, tr(detail))
        for name, detail in node_type.details.items()
        if node.args.get(name) not in (None, "", node_type.args[name].default)
    ]
    if node_type.shows_arguments:
        caption = node_type.caption_for(node, caption)
        if node.name:
            return node.name, " · ".join([caption, *details]), False
        return caption, " · ".join(details) or kind, False
    if details:
        caption = " · ".join(details)
    elif node_type.builtin and "reactive" in node.args:
        caption = tr("{kind}, reactive") if node.args["reactive"] else tr("{kind}, resuming")
        caption = caption.format(kind=kind)
    elif node.args and not node_type.details:
        caption = _arguments(node, node_type)
    elif node.name and node.name != kind:
        caption = kind
    elif not node_type.builtin:
        if node_type.caption:
            return node_type.caption, kind if kind != node_type.caption else node_type.category, False
        caption = node_type.category
    return node.name or kind, caption, False


def card_title(node: Node, node_type: NodeType | None) -> str:
    return text.one_line(_words(node, node_type)[0])


def titles_finder(project: Project, query: str) -> Callable[[Node], list[str]]:
    """Gives the titles by which a search can find a node: its card's, and its type's."""

    @cache
    def known(name: str) -> tuple[NodeType | None, list[str]]:
        node_type = resolved_type(project, name)
        return node_type, type_titles(node_type, query) if node_type else []

    def titles(node: Node) -> list[str]:
        node_type, others = known(node.type)
        return [node.name or title_of(node, node_type, tr), *others]

    return titles


def _scripts(node: Node, precondition: Wording | None) -> list[tuple[str, Wording]]:
    scripts = []
    if precondition:
        scripts.append((tr("if") if node.recheck else tr("start if"), precondition))
    if node.score.strip():
        scripts.append((tr("score"), lua_wording(node.score)))
    if node.weight != 1:
        scripts.append((tr("weight"), lua_wording(show_argument(node.weight))))
    return scripts


def face_of(node: Node, node_type: NodeType | None, conditions: Conditions) -> Face:
    title, caption, is_code = _words(node, node_type)
    if test := conditions.test if node_type else None:
        caption, is_code = str(test), test.is_lua
    title, caption = text.one_line(title), text.one_line(caption)
    glyphs = ("final",) * node.final + ("note",) * bool(node.note)
    scripts = _scripts(node, conditions.precondition)
    needed = TEXT_LEFT + max(
        text.width(title, "title") + GLYPH_ROOM * len(glyphs),
        # A script seldom fits anyway, so it does not make the card as wide as a title can.
        min(text.width(caption, "code"), 148) if is_code else text.width(caption, "caption"),
    )
    for word, wording in scripts:
        needed = max(needed, PADDING + word_room(word) + text.width(str(wording), style_of(wording)))
    width = min(max(math.ceil((needed + PADDING) / 8) * 8, _WIDTHS[0]), _WIDTHS[1])
    rows = tuple(
        Row(
            word,
            fit(it, style_of(it), width - 2 * PADDING - word_room(word), 3),
            it,
            it is conditions.precondition,
        )
        for word, it in scripts
    )
    if test:
        (caption,) = fit(test, style_of(test), width - TEXT_LEFT - PADDING, 1)
    height = HEAD_HEIGHT + (8 + LINE_HEIGHT * sum(len(row.lines) for row in rows) if rows else 0)
    return Face(
        icons.icon_name(node_type),
        icons.family(node_type),
        title,
        caption,
        is_code,
        title if node.name else test or (caption if _own_script(node) else title),
        rows,
        glyphs,
        node_type is None or node_type.kind in (Kind.CONTROL, Kind.DECORATOR),
        width,
        height,
        _halved(width, height),
        conditions.whens,
    )


@cache
def _halved(width: int, height: int) -> tuple[float, float]:
    """There are few sizes, so thousands of cards can share these numbers."""
    return width / 2, height / 2


def label_of(transition: Transition, when: Wording | None, number: int) -> Label:
    """`number` is the transition's priority, or 0 where there is none to show."""
    lines = []
    if transition.event:
        event = text.elide(text.one_line(transition.event), "strong", _LABEL_WIDTH)
        lines.append(("on_event", event, "text"))
    if transition.on == "success":
        lines.append(("status_success", tr("success"), "success"))
    elif transition.on:
        lines.append(("status_failure", tr("failure"), "failure"))
    if when:
        wrapped = fit(when, style_of(when), _LABEL_WIDTH, 2)
        lines += [("" if place else "if", line, "text") for place, line in enumerate(wrapped)]
    lines = lines or [("warning", tr("no trigger"), "warning")]
    label = Label(str(number or ""), tuple(lines), 0, 8 + LINE_HEIGHT * len(lines), when)
    longest = max(text.width(line, label.style(lead)) for lead, line, _ in lines)
    width = 2 * math.ceil((longest + label_indent(lines[-1][0]) + 16) / 2)
    return label._replace(width=width)


def label_indent(lead: str) -> float:
    return max(16, word_room(tr("if"))) if lead in ("if", "") else 16


def node_summary(node: Node, node_type: NodeType | None) -> list[str]:
    """The lines of a tooltip: all that the card may have shortened."""
    kind = type_title(node_type) if node_type else node.type
    lines = [f"{node.name} ({kind})" if node.name else kind]
    lines += [f"{name} = {shown}" for name, shown in _shown_arguments(node, node_type).items()]
    fields = ("tree", "precondition", "score", "on_enter", "update", "test", "on_exit")
    lines += [f"{field}: {getattr(node, field).strip()}" for field in fields if getattr(node, field).strip()]
    return [*lines, *filter(None, [node.note, tr("Disabled") if node.disabled else ""])]


def state_names(machine: Node, project: Project) -> dict[str, str]:
    """By id, as the cards have them. States with the same title are told apart by their numbers."""
    titles = [card_title(state, resolved_type(project, state.type)) for state in machine.children]
    counts = Counter(titles)
    return {
        state.id: f"{title} ({number})" if counts[title] > 1 else title
        for number, (state, title) in enumerate(zip(machine.children, titles, strict=True), 1)
    }


def transition_summary(machine: Node, transition: Transition, project: Project) -> list[str]:
    names = state_names(machine, project) | {ANY_STATE: tr("Any state")}
    ends = " → ".join(names.get(end, end) for end in (transition.source, transition.target))
    fields = ("event", "on", "when", "action")
    return [
        ends,
        *(f"{field}: {getattr(transition, field)}" for field in fields if getattr(transition, field)),
    ]
