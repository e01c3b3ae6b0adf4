"""Copying and pasting. What is copied is the text of a tree file, so any window or tool can read it."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from treewright.files import dump_tree, node_from_json, parse_json, tree_from_json
from treewright.model import Frame, Layout, Node, Tree, all_nodes, fresh_id, fresh_ids
from treewright.problems import TreeError
from treewright_editor.document import snapshots
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.edits import framing, links, states
from treewright_editor.document.edits.drawing import move, set_folded, whole_rect
from treewright_editor.document.edits.structure import delete
from treewright_editor.document.references import Home, reference_to
from treewright_editor.document.undo.operations import Point, SetLayoutField
from treewright_editor.i18n import tr

# In copied text: the file that each subtree node's path led to.
_TARGETS = "x-subtree-files"
# In copied text: the nodes were cut, so they are moving and keep their ids.
_CUT = "x-cut"
_DUPLICATE_OFFSET = 32


def excerpt(document: Document, ids: Iterable[str]) -> Tree:
    """The chosen branches and frames, with the frames within those branches. Its nodes are the document's."""
    chosen = set(ids)
    tops = [document.node(node_id) for node_id in document.topmost(chosen)]
    source = document.tree.layout
    inside = {node.id for node in all_nodes(tops)}
    layout = Layout(
        {node_id: source.positions[node_id] for node_id in inside & source.positions.keys()},
        source.folded & inside,
        [
            frame if frame.kind == "note" else replace(frame, members=tuple(sorted(inside & {*frame.held})))
            for frame in source.frames
            if frame.id in chosen or (frame.held and inside.issuperset(frame.held))
        ],
        source.direction,
    )
    return Tree(tops[0] if tops else None, loose=tops[1:], layout=layout)


def _taken_out(document: Document, ids: Iterable[str]) -> Tree:
    """A copy of the excerpt, whose states hold their transitions."""
    part = _copy_of(excerpt(document, ids))
    tops = list(filter(None, (part.root, *part.loose)))
    luggage = states.luggage(document, tops)
    for top in tops:
        top.extra = luggage.get(top.id, top.extra)
    return part


def _home(document: Document, file: Path | None) -> Home | None:
    folder = document.project.folder
    file = file or document.path or (folder and folder / document.title)
    return Home(file, folder) if file else None


def copy(document: Document, ids: Iterable[str], file: Path | None = None, is_cut: bool = False) -> str:
    """`file` is where a tree that was never saved counts as being."""
    part = _taken_out(document, ids)
    if is_cut:
        part.extra[_CUT] = True
    return text_of(part, _home(document, file))


def text_of(part: Tree, home: Home | None) -> str:
    """For the clipboard. `home` is that of the tree that `part` came from."""
    if home and (references := sorted({node.tree for node in part.walk() if node.tree})):
        part.extra[_TARGETS] = {reference: home.target(reference).as_posix() for reference in references}
    return dump_tree(part)


def _keep_targets(part: Tree, home: Home | None) -> None:
    """Makes each subtree node run the file that it ran where it was copied."""
    if home and isinstance(targets := part.extra.get(_TARGETS), dict):
        paths = {old: reference_to(Path(str(target)), old, home) for old, target in targets.items()}
        for node in part.walk():
            node.tree = paths.get(node.tree, node.tree)


def _copy_of(part: Tree) -> Tree:
    root = part.root and snapshots.of_branches([part.root])[0]
    return replace(part, root=root, loose=snapshots.of_branches(part.loose))


def cut(document: Document, ids: Iterable[str]) -> str:
    chosen = list(ids)
    text = copy(document, chosen, is_cut=True)
    with document.step(tr("Cut")):
        delete(document, chosen)
    return text


def paste(
    document: Document,
    text: str,
    parent: str | None = None,
    index: int | None = None,
    at: Point | None = None,
    file: Path | None = None,
) -> list[str]:
    """Pastes copied nodes, a tree file's text or a node's JSON. `at` is where the first node goes."""
    pasted = _read(document, text)
    _keep_targets(pasted, _home(document, file))
    with document.step(tr("Paste")):
        return _graft(document, pasted, document.node(parent) if parent else None, index, at)


def duplicate(document: Document, ids: Iterable[str]) -> list[str]:
    """Each copy follows its original under the same parent, or is detached where there is no room."""
    chosen = list(ids)
    # A frame goes with the copies of its cards, if there are any.
    inside = {node.id for node in all_nodes(map(document.node, document.topmost(chosen)))}
    frames = [frame for frame in document.tree.layout.frames if frame.id in chosen]
    families: dict[str | None, list[str]] = {None: [f.id for f in frames if inside.isdisjoint(f.held)]}
    for node_id in document.topmost(chosen):
        parent = document.parent(node_id)
        has_room = parent is not None and not links.why_no_room(document, parent, 1)
        families.setdefault(parent.id if parent and has_room else None, []).append(node_id)
    copies: list[str] = []
    with document.step(tr("Duplicate")):
        for parent_id, members in families.items():
            part = _taken_out(document, members)
            anchor = _anchor(part)
            at = anchor and (anchor[0] + _DUPLICATE_OFFSET, anchor[1] + _DUPLICATE_OFFSET)
            if parent_id is not None:
                place, brought = document.index(members[-1]) + 1, {frame.id for frame in part.layout.frames}
                added = _graft(document, part, document.node(parent_id), place, at)
                if not brought:
                    framing.join(document, [document.node(key) for key in added], members)
                copies += added
            elif members:
                copies += _graft(document, part, None, None, at)
        document.select(copies)
    return copies


def _read(document: Document, text: str) -> Tree:
    rubbish = tr("The clipboard holds no nodes.")
    if not text.lstrip("\ufeff \t\r\n").startswith(("{", "[", "/")):
        raise Refused(rubbish)
    try:
        data = parse_json(text, "")
        if isinstance(data, dict) and str(data.get("format")).startswith("treewright/"):
            tree = tree_from_json(data)[0]
        else:
            tree = Tree(
                loose=[_read_node(document, each) for each in (data if isinstance(data, list) else [data])]
            )
    except TreeError as error:
        raise Refused(tr("The clipboard cannot be pasted: {reason}").format(reason=_first(error))) from None
    if tree.root is None and not tree.loose and not tree.layout.frames:
        raise Refused(rubbish)
    return tree


def _first(error: TreeError) -> str:
    problem = error.problems[0]
    place = tr(" (line {line}, column {column})").format(line=problem.line, column=problem.column)
    return tr(problem.message) + (place if problem.column else "")


def _read_node(document: Document, data: object) -> Node:
    if not isinstance(data, dict) or not isinstance(data.get("type"), str):
        raise Refused(tr("The clipboard holds no nodes."))
    node, problems = node_from_json(data)
    if errors := [problem for problem in problems if problem.is_error]:
        raise TreeError(errors)
    if document.project.node_type(node.type) is None:
        raise Refused(tr("This project has no node type “{name}”.").format(name=node.type))
    return node


def _anchor(tree: Tree) -> Point | None:
    positions = tree.layout.positions
    corners = (frame.rect[:2] for frame in tree.layout.frames if not frame.held)
    nodes = tree.walk() if positions else ()
    return next((positions[node.id] for node in nodes if node.id in positions), next(corners, None))


def clone(branches: Sequence[Node], taken: Container[str]) -> tuple[list[Node], dict[str, str]]:
    """Copies with fresh ids, and each old id's new one."""
    copies = snapshots.of_branches(branches)
    return copies, _renew_ids(copies, taken)


def _renew_ids(branches: Sequence[Node], taken: Container[str], keep_free: bool = False) -> dict[str, str]:
    nodes = all_nodes(branches)
    old_ids, new_ids = [node.id for node in nodes], fresh_ids(len(nodes), taken)
    if keep_free:
        new_ids = [new if old in taken else old for old, new in zip(old_ids, new_ids, strict=True)]
    # Branches that were read one by one may repeat each other's ids, so each machine has its own table.
    machines = [(node, {state.id: state for state in node.children}) for node in nodes if node.transitions]
    for node, new_id in zip(nodes, new_ids, strict=True):
        node.id = new_id
    for machine, its_states in machines:
        renewed = {old_id: state.id for old_id, state in its_states.items()}
        machine.transitions = links.remapped(machine.transitions, renewed)
    ids = dict(zip(old_ids, new_ids, strict=True))
    states.renew(nodes, ids)
    return ids


def _graft(
    document: Document, part: Tree, parent: Node | None, index: int | None, at: Point | None
) -> list[str]:
    """Adds all that `part` holds, and selects it. Its nodes become the document's; copies get fresh ids."""
    copies = [top for top in (part.root, *part.loose) if top is not None]
    if parent is not None:
        states.keep_for(parent, copies)
    anchor = _anchor(part)
    ids = _renew_ids(copies, document.nodes, keep_free=_CUT in part.extra)
    links.register(document, copies)
    if parent is None:
        links.link_as_root_or_loose(document, copies)
    elif copies:
        links.link(document, copies, parent, index)
        set_folded(document, [parent.id], False)
        if index is None:
            states.restore_first(document, parent, copies)
        states.unpack(document, parent)
        framing.arrive(document, copies)
    added = [node.id for node in copies]
    added += _copy_layout(document, part.layout, anchor, ids, next(iter(added), ""), at, _CUT in part.extra)
    document.select(added)
    return added


def copy_layout(document: Document, part: Tree, ids: dict[str, str], at: Point | None) -> None:
    """Gives copies their originals' frames and, with `at`, their places, moved so that the first is there."""
    assert part.root is not None
    frames = [frame for frame in part.layout.frames if _members(frame, part.layout, ids)]
    source = replace(part.layout, frames=[])
    anchor = _anchor(replace(part, layout=source))
    if at is not None:
        _copy_layout(document, source, anchor, ids, ids[part.root.id], at)
    fitted = [replace(frame, members=_held(frame, part.layout), rect=(0, 0, 0, 0)) for frame in frames]
    _copy_layout(document, Layout(frames=fitted), None, ids, "", None)


def _held(frame: Frame, layout: Layout) -> tuple[str, ...]:
    """A frame that has only a rectangle holds the nodes that were saved within it."""
    if frame.members is not None or frame.held or frame.kind == "note":
        return frame.held
    left, top, width, height = frame.rect
    return tuple(
        key for key, (x, y) in layout.positions.items() if 0 <= x - left <= width and 0 <= y - top <= height
    )


def _members(frame: Frame, layout: Layout, ids: dict[str, str]) -> tuple[str, ...]:
    return tuple(sorted(ids[key] for key in _held(frame, layout) if key in ids))


def _copy_layout(
    document: Document,
    source: Layout,
    anchor: Point | None,
    ids: dict[str, str],
    first: str,
    at: Point | None,
    keep_free: bool = False,
) -> list[str]:
    """With no anchor, only the `first` copy gets a place. Returns the new notes and empty frames."""
    layout = document.tree.layout
    dx, dy = (at[0] - anchor[0], at[1] - anchor[1]) if at and anchor else (0, 0)
    places = {ids[old]: (x + dx, y + dy) for old, (x, y) in source.positions.items() if old in ids}
    if at and not anchor and first:
        places[first] = at
    move(document, places)
    set_folded(document, [ids[old] for old in source.folded if old in ids], True)
    frames = [
        replace(
            frame,
            id=frame.id
            if keep_free and not (frame.id in document or document.frame(frame.id))
            else fresh_id(document),
            rect=whole_rect((frame.rect[0] + dx, frame.rect[1] + dy, *frame.rect[2:])),
            members=None if frame.kind == "note" else _members(frame, source, ids),
        )
        for frame in source.frames
    ]
    document.apply(SetLayoutField(layout, "frames", layout.frames + frames))
    return [frame.id for frame in frames if not frame.held]
