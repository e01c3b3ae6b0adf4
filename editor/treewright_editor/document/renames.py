"""Renames across a project. One that is not yet saved also reaches what arrives from the disk meanwhile."""

from __future__ import annotations

import contextlib
import copy
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from treewright.bundle import Bundle
from treewright.files import read_text
from treewright.files.json.reader import parse_json
from treewright.files.library import find_trees
from treewright.files.variants import derive, resolve
from treewright.files.variants.paths import rebased
from treewright.merging import merge_projects, merge_trees
from treewright.merging.variants import merge_variants
from treewright.model import SCENARIO_SUFFIX, TRIAL_SUFFIX, Tree, Variant
from treewright.problems import TreeError
from treewright.refactoring import PROJECT, TREE, Changes, NameTaken, Sources
from treewright.refactoring.replaying import Rename
from treewright.refactoring.sources import strings
from treewright.rosters import roster_table
from treewright_editor.document import edits
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.file import Difference, File, Operation, Stored
from treewright_editor.document.storage.project_file import ProjectFile
from treewright_editor.document.undo.operations import ReplaceTree
from treewright_editor.document.variants import document_of
from treewright_editor.document.workspace import Workspace
from treewright_editor.i18n import tr


@contextmanager
def refusing_taken_names() -> Iterator[None]:
    try:
        yield
    except NameTaken as taken:
        reason = tr("“{name}” is already used in {file}.").format(name=taken.name, file=taken.file)
        raise Refused(reason) from taken


def unsaved_renames(workspace: Workspace) -> dict[Difference, Rename]:
    """What turns the names on disk into those in memory, in order."""
    differences = {each for file in workspace.unsaved() for each in file.unsaved}
    done = [step.difference for step in workspace.history.done]
    made = workspace.renames
    undone = {
        each: made[each].undone() for each in reversed(made) if each in differences and each not in done
    }
    return undone | {each: made[each] for each in done if each in differences and each in made}


def follow_arrivals(workspace: Workspace) -> None:
    """Makes the unsaved renames in the files that have come from the disk since. Raises NameTaken."""
    renames = unsaved_renames(workspace)
    edited = {workspace.key(file.path) for file in workspace.unsaved() if file.path and file.has_edits}
    for difference, rename in renames.items():
        now, known = read_sources(workspace)[0], rename.after
        variants = _variants_of_known_bases(workspace, rename)
        newer = {
            key: renamed
            for key, variant in variants.items()
            if key not in edited
            and variant != _variant_in(known, key)
            and (renamed := _renamed_variant(workspace, key, variant, rename)) != variant
        }
        trees = {
            key: tree
            for key, tree in now.trees.items()
            if key not in edited and tree is not known.trees.get(key) and key not in variants
        }
        texts = {
            key: text
            for key, text in now.scenarios.items()
            if key not in edited and text != known.scenarios.get(key)
        }
        if newer or trees or texts:
            with workspace.step(rename.label) as step:
                step.completes = difference
                for key, variant in newer.items():
                    # It may name its base by a path that only the disk still has.
                    document = document_of(workspace, workspace.library.path(key), variants[key])
                    edits.replace_tree(document, document.resolved(variant), rename.label)
                apply_changes(workspace, rename.changes_for(trees, texts), rename.label, ())


def _variant_in(sources: Sources, key: str) -> Variant | None:
    origin = sources.trees[key].origin if key in sources.trees else None
    return origin.variant if origin else None


def _base_in(workspace: Workspace, sources: Sources, key: str, variant: Variant) -> Tree | None:
    rules = Bundle("", {}, paths_from_root=workspace.folder is not None)
    base = rules.resolve(key, variant.base)
    return rebased(sources.trees[base], base, key, rules) if base in sources.trees else None


def _variants_of_known_bases(workspace: Workspace, rename: Rename) -> dict[str, Variant]:
    found = {}
    for path in workspace.tree_paths():
        with contextlib.suppress(TreeError):
            key, variant = workspace.key(path), workspace.library.variant(path)
            if variant and _base_in(workspace, rename.before, key, variant):
                found[key] = variant
    return found


def _renamed_variant(workspace: Workspace, key: str, variant: Variant, rename: Rename) -> Variant:
    """The base in memory has the new names already, so the rename is made over the base as it was."""
    if (base := _base_in(workspace, rename.before, key, variant)) is None:
        return variant
    tree = rename.applied_to(key, resolve(base, variant))
    assert tree.origin is not None
    after = _base_in(workspace, rename.after, key, tree.origin.variant) or base
    return derive(after, tree, tree.origin.variant)


def read_sources(workspace: Workspace) -> tuple[Sources, list[str]]:
    """Every tree as it is, saved or not, which later edits leave alone; and the keys of unreadable ones."""
    trees = {workspace.key(document): document.snapshot() for document in workspace.loaded}
    unreadable = []
    for path in workspace.tree_paths():
        if (key := workspace.key(path)) not in trees:
            try:
                trees[key] = workspace.tree(path)
            except (TreeError, OSError):
                unreadable.append(key)
    sources = Sources(dict(sorted(trees.items())), copy.copy(workspace.project))
    library, modules = workspace.library, workspace.project.modules.values()
    encodings = {library.key(library.path(each.path)): each.encoding for each in modules if each.path}
    for texts, keys in (
        (sources.scenarios, _scenario_keys(workspace)),
        (sources.code, _code_keys(workspace)),
    ):
        for key in keys:
            held = workspace.texts.get(key)
            try:
                if held and held.unsaved:
                    texts[key] = held.content
                else:
                    texts[key] = read_text(library.path(key), encoding=encodings.get(key, ""))
                if texts is sources.scenarios:
                    parse_json(texts[key])
            except (TreeError, OSError):
                unreadable.append(key)
    for name, spec in workspace.project.rosters.items():
        try:
            sources.tables[name] = roster_table(library, name)
        except TreeError:
            unreadable.append(spec.file)
    return sources, unreadable


def _scenario_keys(workspace: Workspace) -> list[str]:
    if workspace.folder is None:
        return []
    found = find_trees(workspace.folder, into_projects=False, suffix=(SCENARIO_SUFFIX, TRIAL_SUFFIX))
    return list(map(workspace.key, found))


def _code_keys(workspace: Workspace) -> list[str]:
    project = workspace.project
    named = [*(module.path for module in project.modules.values()), project.stubs]
    named += [project.world.rpartition(":")[0], *(text for _, text in strings(project.settings, ()))]
    paths = [workspace.library.path(each) for each in named if each.endswith((".lua", ".lua.txt", ".py"))]
    return [workspace.key(path) for path in dict.fromkeys(paths) if os.path.isfile(path)]  # noqa: PTH113 (never raises)


def apply_changes(workspace: Workspace, changes: Changes, label: str, names: Iterable[str]) -> None:
    """`names` are those that the changes take away or bring in."""
    with workspace.step(label) as step:
        step.difference.names.update(names)
        for key, (_, text) in changes.texts.items():
            scenario = workspace.text_file(key)
            workspace.history.apply(scenario, scenario.becoming(text))
        for file, holders in changes.files.items():
            if file == PROJECT:
                with workspace.edit_project(label) as project:
                    for name, value in holders[TREE].items():
                        setattr(project, name, value)
                continue
            document = workspace.document(workspace.library.path(file))
            for name, value in holders.get(TREE, {}).items():
                edits.set_tree_field(document, name, value)
            ids = changes.ids.get(file, {})
            values = ((document.node(ids[at]), *each) for at in ids for each in holders[at].items())
            edits.set_fields(document, values, label)


def merged(workspace: Workspace, file: File, newer: Stored) -> list[Operation]:
    """What joins another program's version of a tree or the project with the edits here."""
    assert file.stored is not None
    if isinstance(file, ProjectFile):
        return file.becoming(merge_projects(file.parse(file.stored), file.project, file.parse(newer)))
    assert isinstance(file, Document)
    base, theirs = file.parse(file.stored), file.parse(newer)
    for rename in unsaved_renames(workspace).values():
        with refusing_taken_names():
            base, theirs = (
                file.resolved(_renamed_variant(workspace, workspace.key(file), each.origin.variant, rename))
                if each.origin
                else rename.applied_to(workspace.key(file), each)
                for each in (base, theirs)
            )
    tree = merge_trees(base, file.tree, theirs)
    if base.origin and file.variant and theirs.origin:
        # Unsettled changes are in no tree, so they are merged as the files hold them.
        both, is_clean = merge_variants(base.origin.variant, file.variant, theirs.origin.variant)
        if not is_clean and theirs.origin.unsettled:
            raise Refused(tr("Both versions changed a node that the base no longer has. Keep one of them."))
        tree.origin = file.resolved(both).origin
        return [ReplaceTree(file, tree)]
    was, now = (each.origin and each.origin.variant.base for each in (base, theirs))
    tree.origin = (file.tree if was == now else theirs).origin
    return [ReplaceTree(file, tree)]
