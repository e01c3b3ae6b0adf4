"""One import from end to end: read, convert, link, check, and write all that is sound."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from treewright.bundle import Bundle
from treewright.checks import check_bundles
from treewright.files import dump_project, dump_tree, find_project, parse_tree, read_project, write_all
from treewright.files.disk import absolute, shown
from treewright.files.formats import TREE_FORMAT, require_replaceable
from treewright.importers.batch import Batch, Converter, Options
from treewright.importers.behaviac.trees import Behaviac
from treewright.importers.behavior3.trees import Behavior3
from treewright.importers.behavior3lua.trees import Behavior3Lua
from treewright.importers.btcpp.trees import BehaviorTreeCpp
from treewright.importers.companions import note_unread_companions
from treewright.importers.declaring import declare_types
from treewright.importers.draft import Draft
from treewright.importers.linking import link
from treewright.importers.naming import name_files
from treewright.importers.placing import place
from treewright.importers.report import ImportedTree, Note, Report
from treewright.importers.sources import SUFFIXES, Format, Unrecognised, is_file
from treewright.importers.supplying import Supply
from treewright.importers.wording import Look, NoteKind
from treewright.model import Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError
from treewright.project import PROJECT_FILE, Owner, Project


def import_files(paths: Iterable[Path | str], out: Path | str, options: Options | None = None) -> Report:
    """Converts files and folders into the folder `out`, which becomes a project unless it is in one.

    A fault in a source goes into the report. Raises TreeError or OSError only if `out` cannot be used.
    """
    report, files = plan_import(paths, out, options)
    write_all(files)
    return report


def plan_import(
    paths: Iterable[Path | str], out: Path | str, options: Options | None = None
) -> tuple[Report, dict[Path, str]]:
    """The report, and the files that `import_files` would write."""
    named, out, batch = list(map(absolute, paths)), absolute(out), Batch(options or Options())
    report = Report(find_project(out) or out)
    before = _open_project(report.folder, out)
    _read_named(batch, named, report)
    _convert(batch)
    report.needs_encoding = batch.wrongly_encoded()
    note_unread_companions(batch, named)
    drafts = batch.drafts
    prefix = "".join(f"{part}/" for part in out.relative_to(report.folder).parts)
    name_files(drafts, [path for path in named if os.path.isdir(path)], prefix)  # noqa: PTH112 (never raises)
    link(drafts)
    types = declare_types(drafts, batch.declarations, before.types)
    supply = Supply(before, report.folder, types.keys())
    supply.rename_in(drafts)
    types |= supply.types
    for draft in drafts:
        place(draft)
    texts = _sound_texts(batch, replace(before, types=before.types | types))
    _spare_existing(batch, texts, report)
    written = [draft for draft in drafts if draft.key in texts]
    report.errors = list(dict.fromkeys(batch.errors))
    report.asks_time_unit = any(look is Look.TIME_UNIT for draft in drafts for _, look, _ in draft.notes)
    if not written and (report.errors or not (batch.declarations or batch.owner != Owner())):
        if not report.errors:
            report.errors = [
                Problem(Phrase("this holds no trees to import"), file=shown(path)) for path in named
            ]
        return report, {}

    used = {node.type for draft in written for node in draft.tree.walk()}
    # The types of trees that were left out are left out too.
    unwanted = {use.node.type for draft in drafts for use in draft.uses} | supply.types.keys()
    types = {name: each for name, each in types.items() if name in used or name not in unwanted}
    files = {report.folder / key: text for key, text in texts.items()}
    project = copy.deepcopy(before)
    project.types |= types
    files |= supply.add_modules(project, written, types.values())
    files |= _project_file(batch, before, project, report.folder)
    report.trees = [_describe(batch, draft, report.folder) for draft in written]
    report.to_bind = {name: str(each.kind) for name, each in types.items() if name in used and each.is_bound}
    report.new_types = [name for name in types if name not in before.types]
    project_file = report.folder / PROJECT_FILE
    report.extends_project = project_file in files and is_file(project_file)
    for name, old in before.types.items():
        if gained := [argument for argument in types.get(name, old).args if argument not in old.args]:
            report.new_arguments[name] = gained
    return report, files


def _open_project(folder: Path, out: Path) -> Project:
    if is_file(out):
        raise TreeError(Problem(Phrase("this is a file; name a folder to import into"), file=shown(out)))
    return read_project(folder)[0] if is_file(folder / PROJECT_FILE) else Project(folder)


def _read_named(batch: Batch, named: Sequence[Path], report: Report) -> None:
    found: dict[Path, bool] = {}
    for path in named:
        if not os.path.isdir(path):  # noqa: PTH112 (never raises)
            found[path] = True
        for parent, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if name[0] != "." and name != "node_modules")
            for name in sorted(names):
                if name.lower().endswith(SUFFIXES) and name[0] != "." and is_file(Path(parent, name)):
                    found.setdefault(Path(parent, name), False)
    for path, is_named in found.items():
        try:
            batch.named.append(batch.read(path))
        except TreeError as error:
            if isinstance(error, Unrecognised) and not is_named:
                report.passed_over.append(path)
            else:
                batch.errors += error.problems


def _convert(batch: Batch) -> None:
    converters: dict[Format, Converter] = {
        Format.BEHAVIOR3: Behavior3(batch),
        Format.BEHAVIOR3LUA: Behavior3Lua(batch),
        Format.BTCPP: BehaviorTreeCpp(batch),
        Format.BEHAVIAC: Behaviac(batch),
    }
    for source in batch.named:
        with batch.reporting(source.path):
            for draft in converters[source.format].convert(source):
                draft.is_requested = True
    batch.build_all()
    for draft in batch.drafts:
        for step in draft.once_built:
            step()


def _sound_texts(batch: Batch, project: Project) -> dict[str, str]:
    """The text of each tree that opens again and passes the checks. What fails here is past a limit."""
    texts: dict[str, str] = {}
    trees: dict[str, Tree] = {}
    problems: list[Problem] = []
    for draft in batch.drafts:
        try:
            texts[draft.key] = dump_tree(draft.tree)
            trees[draft.key], _ = parse_tree(texts[draft.key], draft.key)
        except TreeError as error:
            problems += [replace(each, file=draft.key) for each in error.problems]
    problems += check_bundles(Bundle(key, trees, project) for key in trees)
    sources = {draft.key: draft.source for draft in batch.drafts}
    faults = [problem for problem in problems if problem.is_error and problem.file in sources]
    batch.errors += [replace(each, file=shown(sources[each.file])) for each in faults]
    _leave_out(batch, texts, {each.file for each in faults})
    return texts


def _spare_existing(batch: Batch, texts: dict[str, str], report: Report) -> None:
    differing = set()
    for draft in batch.drafts:
        path = report.folder / draft.key
        if draft.key not in texts or not os.path.lexists(path):
            continue
        if batch.options.force:
            try:
                require_replaceable(path, TREE_FORMAT)
            except TreeError as error:
                batch.errors += error.problems
                differing.add(draft.key)
            continue
        # A subtree that an earlier import brought in is simply used again.
        if not is_file(path) or path.read_bytes().replace(b"\r\n", b"\n") != texts[draft.key].encode():
            differing.add(draft.key)
        if draft.is_requested or draft.key in differing:
            batch.errors.append(
                Problem(Phrase("this file exists already; --force replaces it"), file=shown(path))
            )
            report.existing.append(path)
        del texts[draft.key]
    _leave_out(batch, texts, differing)


def _leave_out(batch: Batch, texts: dict[str, str], keys: set[str]) -> None:
    """Drops these trees, and all that run them."""
    callers: dict[str, list[Draft]] = {}
    for draft in batch.drafts:
        for call in draft.calls:
            if call.target:
                callers.setdefault(call.target.key, []).append(draft)
    pending = sorted(keys)
    for key in pending:
        texts.pop(key, None)
    for key in pending:
        for caller in callers.get(key, []):
            if texts.pop(caller.key, None) is not None:
                message = Phrase(
                    '"{key}" is left out, as its subtree "{other}" is', key=caller.key, other=key
                )
                batch.errors.append(Problem(message, file=shown(caller.source)))
                pending.append(caller.key)


def _project_file(batch: Batch, before: Project, project: Project, folder: Path) -> dict[Path, str]:
    """An existing project only gains declarations, and its file is left alone if it gains none."""
    is_new = not is_file(folder / PROJECT_FILE)
    # Declaring an owner where there was none would put warnings on the project's other trees.
    if batch.owner != Owner() and (is_new or project.owner):
        owner = project.owner = project.owner or Owner()
        owner.fields |= {name: each for name, each in batch.owner.fields.items() if name not in owner.fields}
        owner.methods |= {name: it for name, it in batch.owner.methods.items() if name not in owner.methods}
    return {folder / PROJECT_FILE: dump_project(project)} if is_new or project != before else {}


def _describe(batch: Batch, draft: Draft, folder: Path) -> ImportedTree:
    path = folder / draft.key
    order = {node.id: index for index, node in enumerate(draft.tree.walk())}
    dormant = _dormant_ids(draft.tree)
    notes = []
    for node, look, text in draft.notes:
        id, label = (node.id, node.name or draft.origins[node.id]) if node else ("", "")
        # What never runs cannot differ, unless the import is what disabled it.
        is_harmless = look.kind is NoteKind.DIFFERS and id in dormant and look is not Look.NO_STATE
        kind = NoteKind.INFO if is_harmless else look.kind
        notes.append(Note(text, Severity.WARNING, shown(path), id, label, kind=kind))
    notes.sort(key=lambda note: (list(NoteKind).index(note.kind), order.get(note.node_id, -1)))
    return ImportedTree(draft.source, str(batch.read(draft.source).format), path, len(order), notes)


def _dormant_ids(tree: Tree) -> set[str]:
    """The nodes of detached and disabled branches."""
    ids = {top.id for top in tree.loose}
    for node in tree.walk():
        if node.disabled or node.id in ids:
            ids.update(each.id for each in (node, *node.children))
    return ids
