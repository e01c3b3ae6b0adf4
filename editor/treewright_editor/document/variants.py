"""How a variant differs from its base, and the edits that take a difference back or hand it to the base."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from treewright.files import tree_stem
from treewright.files.variants import derive, resolve, settled
from treewright.files.variants.patches import NODE_TABLES, NULLS, TREE_TABLES, Keys
from treewright.model import (
    LOOSE,
    ROOT,
    Addition,
    ChildPosition,
    Node,
    NodeChange,
    Origin,
    Transition,
    Tree,
    Variant,
)
from treewright_editor.document import edits, snapshots, subtrees
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.file import Stored
from treewright_editor.document.indexed_tree import IndexedTree
from treewright_editor.document.undo.operations import ReplaceTree
from treewright_editor.document.workspace import Workspace
from treewright_editor.i18n import tr

# In place of a node's id: the tree itself.
TREE = ""


def _origin(document: Document) -> Origin:
    if document.tree.origin is None:
        raise Refused(tr("This tree is not a variant."))
    return document.tree.origin


def create(workspace: Workspace, base: Path, path: Path) -> Document:
    variant = Variant(subtrees.base_reference(workspace, path, base), tree_stem(path))
    tree = resolve(snapshots.of_tree(workspace.library.base(path, variant)), variant)
    return workspace.create_files({path: tree})[0]


def document_of(workspace: Workspace, path: Path, variant: Variant) -> Document:
    """Loads a variant even if its base cannot be had."""
    if workspace.find(path):
        return workspace.document(path)
    stored = Stored.read(path)
    document = workspace.load(resolve(Tree(), variant), path)
    document.stored = stored
    return document


def change_base(workspace: Workspace, path: Path, base: Path) -> None:
    """The differences stay. Those that do not fit the new base are left to be settled."""
    old = workspace.library.variant(path)
    if old is None:
        raise Refused(tr("This tree is not a variant."))
    new = replace(old, base=subtrees.base_reference(workspace, path, base))
    tree = resolve(snapshots.of_tree(workspace.library.base(path, new)), new)
    edits.replace_tree(document_of(workspace, path, old), tree, tr("Change the base"))


def kinds(document: Document) -> dict[str, str]:
    """Each node is "inherited", "changed" or "added". One that has lost a child is changed."""
    if (origin := document.tree.origin) is None:
        return {}
    base = IndexedTree(origin.base)
    changed = {key for key, change in origin.variant.changes.items() if change.keys or change.move}
    changed |= {parent.id for node in removed(document) if (parent := base.parent(node.id))}
    return {
        key: "added" if key not in base else "changed" if key in changed else "inherited"
        for key in document.nodes
    }


def removed(document: Document) -> list[Node]:
    """The tops of the base's branches that the variant leaves out."""
    origin = _origin(document)
    gone = {key for key, change in origin.variant.changes.items() if change.remove or change.replace}
    return [node for node in origin.base.walk() if node.id in gone and node.id not in document]


def _keys(variant: Variant, node_id: str) -> Keys:
    return variant.keys if node_id == TREE else variant.changes.get(node_id, NodeChange()).keys


def _tables(node_id: str) -> tuple[str, ...]:
    return TREE_TABLES if node_id == TREE else NODE_TABLES


def changed_fields(document: Document, node_id: str) -> list[str]:
    """Such as "precondition" and "args.skill", or for the tree "params.leash"."""
    fields: list[str] = []
    for key, value in _keys(_origin(document).variant, node_id).items():
        if key == NULLS:
            fields += value
        elif key in _tables(node_id) and isinstance(value, dict):
            fields += [f"{key}.{name}" for name in value]
        else:
            fields.append(key)
    return fields


def _only(variant: Variant, node_id: str, fields: Iterable[str]) -> Keys:
    wanted = set(fields)
    keys: Keys = {}
    for key, value in _keys(variant, node_id).items():
        if key == NULLS:
            keys |= {key: nulls} if (nulls := [each for each in value if each in wanted]) else {}
        elif key in _tables(node_id) and isinstance(value, dict):
            table = {name: item for name, item in value.items() if f"{key}.{name}" in wanted}
            keys |= {key: table} if table else {}
        elif key in wanted:
            keys[key] = value
    return keys


def _with_changes(variant: Variant, changes: dict[str, NodeChange]) -> Variant:
    return replace(
        variant, changes={k: c for k, c in (variant.changes | changes).items() if c != NodeChange()}
    )


def _with_keys(variant: Variant, node_id: str, keys: Keys) -> Variant:
    if node_id == TREE:
        return replace(variant, keys=keys)
    return _with_changes(variant, {node_id: replace(variant.changes.get(node_id, NodeChange()), keys=keys)})


def _without_field(document: Document, node_id: str, field: str) -> Variant:
    variant = _origin(document).variant
    others = set(changed_fields(document, node_id)) - {field}
    return _with_keys(variant, node_id, _only(variant, node_id, others))


def _become(document: Document, variant: Variant, label: str) -> None:
    """What was placed by a node that this takes away is not left to be settled."""
    origin = _origin(document)
    after = resolve(origin.base, variant).origin
    assert after is not None
    for field in set(after.unsettled) - set(origin.unsettled):
        variant = settled(origin.base, variant, field)
    edits.replace_tree(document, resolve(origin.base, variant), label)


def revert_field(document: Document, node_id: str, field: str) -> None:
    _become(document, _without_field(document, node_id, field), tr("Revert to the base"))


def revert_node(document: Document, node_id: str) -> None:
    """An added node goes, and what it had taken in returns. Any other gets all that it has in the base."""
    origin, label = _origin(document), tr("Revert to the base")
    variant, base = origin.variant, IndexedTree(origin.base)
    with document.step(label):
        if node_id in base:
            for lost in [each for each in removed(document) if base.parent(each.id) is base.node(node_id)]:
                restore(document, lost.id)
            variant = _origin(document).variant
            change = variant.changes.get(node_id, NodeChange())
            # A wrapper stands in its place, and is reverted by itself.
            kept = replace(change, keys={}) if change.replace else NodeChange()
            _become(document, _with_changes(variant, {node_id: kept}), label)
            return
        inside = {node.id for node in document.node(node_id).walk()}
        changes = {}
        for key, change in variant.changes.items():
            if (change.replace and change.replace.id == node_id) or (key in inside and not change.replace):
                is_outside = change.move is not None and change.move.parent in base
                changes[key] = NodeChange(change.keys, move=change.move if is_outside else None)
        _become(document, _with_changes(variant, changes), label)
        if node_id in document:
            edits.delete(document, [node_id])


def restore(document: Document, node_id: str) -> None:
    """Brings a removed node back, with its transitions. What had replaced it stays, before it."""
    origin, label = _origin(document), tr("Restore node")
    parent = IndexedTree(origin.base).parent(node_id)
    variant = _with_changes(origin.variant, {node_id: NodeChange()})
    if successor := origin.variant.changes[node_id].replace:
        place = ChildPosition(parent.id, node_id) if parent else ChildPosition(LOOSE)
        variant = replace(variant, added=[*variant.added, Addition(place, successor)])
    with document.step(label):
        _become(document, variant, label)
        if parent and (machine := document.get(parent.id)) and parent.transitions:
            absent = {each.id for each in parent.children} - {each.id for each in machine.children}
            transitions = list(machine.transitions)
            for index, each in enumerate(parent.transitions):
                ends = each.source, each.target
                if node_id in ends and absent.isdisjoint(ends) and each not in transitions:
                    transitions.insert(index, each)
            edits.set_field(document, parent.id, "transitions", transitions)
        document.select([node_id])


def unsettled(document: Document) -> list[tuple[str, str]]:
    """The field and the reason of each change that has lost its node."""
    origin = _origin(document)
    return [(each.field, each.message) for each in origin.problems if each.field in origin.unsettled]


def settle(document: Document, field: str) -> None:
    origin = _origin(document)
    tree = resolve(origin.base, settled(origin.base, origin.variant, field))
    edits.replace_tree(document, tree, tr("Drop the change"))


def move_field_to_base(workspace: Workspace, document: Document, node_id: str, field: str) -> None:
    variant = _origin(document).variant
    part = _with_keys(Variant(variant.base), node_id, _only(variant, node_id, [field]))
    _hand_over(workspace, document, part, _without_field(document, node_id, field))


def move_node_to_base(workspace: Workspace, document: Document, node_id: str) -> None:
    """Its changed fields, its place, its removal and that of its children. An added node takes its branch."""
    base = IndexedTree(_origin(document).base)
    with document.step(tr("Move to the base")):
        for lost in removed(document):
            if (parent := base.parent(lost.id)) and parent.id == node_id:
                _move_one(workspace, document, lost.id)
        _move_one(workspace, document, node_id)


def _move_one(workspace: Workspace, document: Document, node_id: str) -> None:
    origin = _origin(document)
    variant, base = origin.variant, IndexedTree(origin.base)
    part = Variant(variant.base)
    if node_id in base:
        change = variant.changes.get(node_id, NodeChange())
        part.changes[node_id] = NodeChange(change.keys, remove=node_id not in document)
        if change.move and change.move.parent in {*base.nodes, ROOT, LOOSE} and not change.replace:
            part.changes[node_id].move = _place_among(document, node_id, base.nodes)
        if node_id not in document and (parent := base.parent(node_id)) and parent.transitions:
            kept = [each for each in parent.transitions if node_id not in (each.source, each.target)]
        else:
            parent, kept = None, []
        is_placed = part.changes[node_id].move or node_id not in document
        rest = _with_changes(variant, {node_id: NodeChange() if is_placed else replace(change, keys={})})
        _hand_over(workspace, document, part, rest, {parent.id: kept} if parent else {})
        return
    while (above := document.parent(node_id)) and above.id not in base:
        node_id = above.id
    branch = next((each.node for each in variant.added if each.node.id == node_id), None)
    if branch:
        part.added.append(Addition(_place_among(document, node_id, base.nodes), branch))
    for key, change in variant.changes.items():
        if change.replace and change.replace.id == node_id:
            part.changes[key] = NodeChange(replace=(branch := change.replace))
    own = {node.id for node in branch.walk()} if branch else set()
    for key, change in variant.changes.items():
        if change.move and change.move.parent in own:
            part.changes.setdefault(key, NodeChange()).move = change.move
    left = {
        key: replace(
            variant.changes[key],
            replace=None if given.replace else variant.changes[key].replace,
            move=None if given.move else variant.changes[key].move,
        )
        for key, given in part.changes.items()
    }
    added = [each for each in variant.added if each.node.id != node_id]
    _hand_over(workspace, document, part, replace(_with_changes(variant, left), added=added))


def _place_among(document: Document, node_id: str, known: dict[str, Node]) -> ChildPosition:
    parent = document.parent(node_id)
    if parent is None:
        return ChildPosition(LOOSE if document.is_loose(node_id) else ROOT)
    there = {child.id for child in known[parent.id].children}
    later = parent.children[document.index(node_id) + 1 :]
    return ChildPosition(parent.id, next((each.id for each in later if each.id in there), ""))


def _hand_over(
    workspace: Workspace,
    document: Document,
    part: Variant,
    rest: Variant,
    transitions: dict[str, list[Transition]] | None = None,
) -> None:
    """The base takes `part`, and the variant's tree stays as it is."""
    path, label = workspace.path_of(document), tr("Move to the base")
    base = workspace.document(workspace.library.base_path(path, rest))
    tree = resolve(base.tree, part)
    if tree.origin and tree.origin.unsettled:
        raise Refused(tr("This change depends on another. Move that one to the base first."))
    for node in tree.walk():
        node.transitions = (transitions or {}).get(node.id, node.transitions)
        if node.tree and (node.id not in base or node.tree != base.node(node.id).tree):
            node.tree = subtrees.base_reference(
                workspace, workspace.path_of(base), workspace.subtree_path(document, node)
            )
        if node.id not in base and tree.layout.positions and node.id in document.tree.layout.positions:
            tree.layout.positions[node.id] = document.tree.layout.positions[node.id]
    tree.name, tree.conflicts, tree.origin = base.tree.name, base.tree.conflicts, base.tree.origin
    with document.step(label):
        edits.replace_tree(base, tree, label)
        workspace.library.stand_in(workspace.path_of(base), tree)
        newer = snapshots.of_tree(workspace.library.base(path, rest))
        edits.replace_tree(document, resolve(newer, derive(newer, document.tree, rest)), label)


def heirs(workspace: Workspace, path: Path) -> Iterator[Path]:
    """The variants whose base this is."""
    return (each for each in workspace.tree_paths() if workspace.base_of(each) == path)


def outlive(workspace: Workspace, documents: list[Document], above: Path | None) -> None:
    """Their base is gone. They keep their trees: as variants of `above`, or else as trees of their own."""
    untouched = [each for each in documents if not each.modified]
    with workspace.step(tr("Delete tree")):
        for document in documents:
            tree = replace(document.snapshot(), origin=None)
            if above:
                path = workspace.path_of(document)
                blank = Variant(subtrees.base_reference(workspace, path, above))
                base = snapshots.of_tree(workspace.library.base(path, blank))
                tree = resolve(base, derive(base, tree, blank))
            document.apply(ReplaceTree(document, snapshots.of_tree(tree)))
    # The base has left the disk already.
    workspace.write(untouched)
