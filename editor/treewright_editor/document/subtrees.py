"""Extracting a branch to a tree of its own, and bringing a subtree back in. Neither changes behaviour."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from treewright.files import find_project, tree_stem
from treewright.files.usage import NODE_SCRIPTS
from treewright.lua.literals import lua_value
from treewright.model import Argument, Lua, Node, Origin, Tree, fresh_id
from treewright.nodes import runs_tree
from treewright_editor.document import edits, snapshots
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.edits import clipboard, framing, links
from treewright_editor.document.references import Home, reference_to
from treewright_editor.document.storage.saved_files import SavedFiles
from treewright_editor.i18n import tr

# Strings and comments are matched too, only so that they are passed over.
_PARAMS = re.compile(
    r"""(?:--)?\[(=*)\[.*?\]\1\] | --[^\n]* | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' | \.\. | [.:]\s*\w+
    | (?P<use>\bparams\b(?:\s*\.\s*(?P<name>[A-Za-z_]\w*))?)""",
    re.VERBOSE | re.DOTALL,
)


def _rewrite(branch: Node, change: Callable[[str], str]) -> None:
    """Passes every script of a branch that is in no document through `change`."""
    for node in branch.walk():
        for name in NODE_SCRIPTS:
            setattr(node, name, change(getattr(node, name)))
        node.args = {k: Lua(change(v.source)) if isinstance(v, Lua) else v for k, v in node.args.items()}
        node.transitions = [
            replace(t, when=change(t.when), action=change(t.action)) for t in node.transitions
        ]


def _parameter(name: str) -> str:
    return f"params.{name}" if name.isascii() and name.isidentifier() else f"params[{lua_value(name)}]"


def _new_references(
    workspace: SavedFiles, nodes: Iterable[Node], old: Path, new: Path, copies: dict[Path, Path] | None = None
) -> Iterator[tuple[Node, str]]:
    """The subtree nodes of the file `old` that need another path in the file `new`, and that path."""
    # The new file may be outside this project, and must work whether it is opened from here or alone.
    homes = Home(new, workspace.folder), Home(new, find_project(new))
    for node in nodes:
        if node.tree:
            target = workspace.subtree_path(old, node)
            reference = reference_to((copies or {}).get(target, target), node.tree, *homes)
            if reference != node.tree:
                yield node, reference


def _rebase(
    workspace: SavedFiles, branch: Node | Tree, old: Path, new: Path, copies: dict[Path, Path] | None = None
) -> None:
    for node, reference in _new_references(workspace, branch.walk(), old, new, copies):
        node.tree = reference


def base_reference(workspace: SavedFiles, user: Path, target: Path, written: str = "") -> str:
    homes = Home(user, workspace.folder), Home(user, find_project(user))
    return reference_to(target, written or workspace.reference(user, target), *homes)


def _origin_for(
    workspace: SavedFiles, origin: Origin, old: Path, new: Path, copies: dict[Path, Path] | None = None
) -> Origin:
    """That of the variant `old`, as the file `new` must have it."""
    target, base = workspace.library.base_path(old, origin.variant), snapshots.of_tree(origin.base)
    _rebase(workspace, base, old, new, copies)
    reference = base_reference(workspace, new, (copies or {}).get(target, target), origin.variant.base)
    return replace(origin, variant=replace(origin.variant, base=reference), base=base)


def rebase_document(workspace: SavedFiles, document: Document, new: Path) -> None:
    """An edit that makes its subtree nodes run the same files from `new`. Its path must still be the old."""
    changes = _new_references(workspace, document.tree.walk(), workspace.path_of(document), new)
    if values := [(node, "tree", reference) for node, reference in changes]:
        edits.set_fields(document, values, tr("Edit {field}").format(field="tree"))
    if origin := document.tree.origin:
        moved = _origin_for(workspace, origin, workspace.path_of(document), new)
        edits.set_tree_field(document, "origin", moved)


def _copy_for(workspace: SavedFiles, old: Path, new: Path, copies: dict[Path, Path] | None = None) -> Tree:
    tree = copy.deepcopy(workspace.tree(old))
    _rebase(workspace, tree, old, new, copies)
    tree.origin = tree.origin and _origin_for(workspace, tree.origin, old, new, copies)
    return tree


def copy_tree(workspace: SavedFiles, old: Path, new: Path) -> Path:
    workspace.create_files({new: replace(_copy_for(workspace, old, new), name=tree_stem(new))})
    return new


def copy_folder(workspace: SavedFiles, old: Path, new: Path) -> dict[Path, Path]:
    """Copies its trees, with unsaved edits, and maps each to its copy. The copies use one another."""
    copies = {path: new / path.relative_to(old) for path in workspace.tree_paths() if old in path.parents}
    # All are read first, so that a damaged one leaves no half of a folder.
    workspace.create_files({to: _copy_for(workspace, path, to, copies) for path, to in copies.items()})
    return copies


def extract(workspace: SavedFiles, document: Document, node_id: str, path: Path) -> Document:
    """The new file is part of the step, and is saved with the tree that uses it."""
    node, outer = document.node(node_id), document.tree
    tree = copy.deepcopy(clipboard.excerpt(document, [node_id]))
    assert tree.root is not None
    tree.name = node.name or tree_stem(path)
    tree.root.disabled = False
    # A frame around the whole branch stays, around the node that takes its place.
    tree.layout.frames = [frame for frame in tree.layout.frames if node_id not in frame.held]
    for key, default in links.CHILD_KEYS.items():
        setattr(tree.root, key, default)
    _rebase(workspace, tree.root, workspace.path_of(document), path)

    scripts: list[str] = []

    def collect(script: str) -> str:
        scripts.append(script)
        return script

    _rewrite(tree.root, collect)
    used = {match["name"] for script in scripts for match in _PARAMS.finditer(script) if match["use"]}
    tree.params = {name: spec for name, spec in outer.params.items() if name in used or None in used}
    values = [value for each in tree.walk() for value in each.args.values() if isinstance(value, str)]
    words = {*re.findall(r"\w+", " ".join(scripts)), *values}
    tree.blackboard = {key: value for key, value in outer.blackboard.items() if key in words}

    use = Node(fresh_id(document), "subtree", node.name, disabled=node.disabled)
    use.tree = workspace.reference(document, path)
    use.args = {name: Lua(_parameter(name)) for name in tree.params}
    with document.step(tr("Extract subtree")):
        links.register(document, [use])
        edits.move(document, {use.id: outer.layout.positions.get(node_id)})
        framing.join(document, [use], [node_id])
        links.substitute(document, [node], [use])
        links.discard(document, [node])
        document.select([use.id])
        workspace.create_files({path: tree})
    return workspace.document(path)


def _filling_in(values: dict[str, Argument], label: str) -> Callable[[str], str]:
    """Replaces each `params.NAME` of a script with the value that the subtree was given."""

    def fill(match: re.Match[str]) -> str:
        if not match["use"]:
            return match[0]
        value = values.get(match["name"])
        if isinstance(value, Lua) and re.fullmatch(r"params\.\w+", value.source.strip()):
            return value.source.strip()
        if match["name"] is None or isinstance(value, Lua | dict | list):
            reason = tr("{tree} cannot be inlined: its scripts use {use}, which is not a plain value here.")
            raise Refused(reason.format(tree=label, use=match[0]))
        text = lua_value(value)
        is_indexed = match.string[match.end() :].lstrip().startswith((":", ".", "["))
        return f"({text})" if is_indexed or text.startswith("-") else text

    return lambda script: _PARAMS.sub(fill, script)


def _joined_handlers(outer: Tree, inner: Tree, label: str) -> dict[str, str]:
    fill = _filling_in({name: spec.default for name, spec in inner.params.items()}, label)
    handlers = dict(outer.handlers)
    for event, script in inner.handlers.items():
        if handlers.setdefault(event, fill(script)) != fill(script):
            reason = tr("{tree} cannot be inlined: both trees have a handler for “{event}”.")
            raise Refused(reason.format(tree=label, event=event))
    return handlers


def inline(workspace: SavedFiles, document: Document, node_id: str) -> str:
    """Returns the id of the node that takes the subtree node's place."""
    use, outer = document.node(node_id), document.tree
    if not runs_tree(use) or not use.tree:
        raise Refused(tr("Select a subtree node that names a tree."))
    path = workspace.subtree_path(document, use)
    inner = workspace.tree(path)
    if inner.root is None:
        raise Refused(tr("{tree} is empty.").format(tree=use.tree))
    [branch], ids = clipboard.clone([inner.root], document.nodes)
    fill = _filling_in({name: spec.default for name, spec in inner.params.items()} | use.args, use.tree)
    _rewrite(branch, fill)
    rules = [rule for rule in map(fill, inner.always) if rule not in outer.always]
    _rebase(workspace, branch, path, workspace.path_of(document))
    at = outer.layout.positions.get(node_id)
    # The subtree node's own scripts go on running around the branch, in a sequence of one.
    keeps_node = bool(use.precondition or use.on_enter or use.on_exit)
    if not keeps_node:
        branch.name, branch.note = use.name or branch.name, use.note or branch.note
        branch.disabled |= use.disabled
    with document.step(tr("Inline subtree")):
        edits.set_tree_field(document, "handlers", _joined_handlers(outer, inner, use.tree))
        edits.set_tree_field(document, "always", outer.always + rules)
        added = {key: value for key, value in inner.blackboard.items() if key not in outer.blackboard}
        edits.set_tree_field(document, "blackboard", outer.blackboard | added)
        links.register(document, [branch])
        framing.join(document, [branch], [node_id])
        if keeps_node:
            edits.set_field(document, node_id, "args", {})
            edits.change_type(document, node_id, "sequence")
            links.link(document, [branch], use)
        else:
            links.substitute(document, [use], [branch])
            links.discard(document, [use])
        clipboard.copy_layout(
            document, Tree(inner.root, layout=inner.layout), ids, None if keeps_node else at
        )
        result = node_id if keeps_node else branch.id
        document.select([result])
    return result
