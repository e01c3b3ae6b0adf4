"""Exporting from the editor: one tree on request, or at each save all that are out of date."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.files import Library, tree_stem
from treewright.files.sources import GatheredTree
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.document.document import Document
from treewright_editor.document.storage.open_files import OpenFiles
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright.exporting import Target


def export(
    workspace: OpenFiles, document: Document, path: Path, format: str = "lua", debug: bool = False
) -> list[Path]:
    """Exports the tree as it is in the editor, or raises TreeError. Gives what it embeds from outside."""
    from treewright.exporting import Target, export_targets

    source = GatheredTree(tree_stem(path), workspace.path_of(document), workspace.bundle(document))
    return export_targets([Target(path, [source], format, debug)]).outside


def export_path(library: Library, tree: Path) -> Path:
    """Where saving exports the tree."""
    return library.path(library.project.export_on_save) / f"{_name(library, tree)}.lua"


def _name(library: Library, tree: Path) -> str:
    return Path(library.key(tree)).with_name(tree_stem(tree)).as_posix()


@dataclass(slots=True)
class Exported:
    files: list[Path] = field(default_factory=list)
    # What failed of this save's own trees, and the files that could not be written.
    errors: list[Problem] = field(default_factory=list)
    # Other trees that have errors, and so keep their last good export.
    passed_over: list[Path] = field(default_factory=list)
    # Places outside the project that the user has not agreed to, and that got nothing.
    unasked: list[Path] = field(default_factory=list)
    # The source of each export that is now right, whether or not it had to be written.
    current: dict[Path, Path] = field(default_factory=dict)
    # Why each of the other sources got none.
    failed: dict[Path, list[Problem]] = field(default_factory=dict)


class ExportOnSave:
    """Keeps a project's `export_on_save` folder true to the project's files, whoever changed them."""

    def __init__(self, library: Library) -> None:
        self.library = library

    def run(self, saved: Iterable[Path]) -> Exported:
        """`saved` are the files whose faults the user wants to hear of."""
        from treewright.exporting import refresh_targets

        library = self.library
        library.forget_changed()
        keys = {library.key(path) for path in saved}
        result = Exported(errors=list(library.project_problems))
        if not library.project.export_on_save:
            return result
        targets = self._permitted(self._targets(keys, result), result)
        refreshed = refresh_targets(targets)
        result.files = refreshed.written
        for target in targets:
            path, (source,) = target.path, target.parts
            if faults := refreshed.refused.get(path) or refreshed.unsound.get(path):
                result.failed[source.path] = faults
            else:
                result.current[path] = source.path
            if path in refreshed.refused:
                result.errors += refreshed.refused[path]
            elif path not in refreshed.unsound:
                continue
            elif (
                library.key(source.path) in keys
                or any(keys & each.trees.keys() for each in target.bundles)
                or (
                    PROJECT_FILE in keys
                    and any(each.file == PROJECT_FILE for each in refreshed.unsound[path])
                )
            ):
                result.errors += refreshed.unsound[path]
            else:
                result.passed_over.append(source.path)
        if targets:
            self._refresh_definitions(targets, result)
        result.errors = list(dict.fromkeys(result.errors))
        return result

    def _refresh_definitions(self, targets: list[Target], result: Exported) -> None:
        """Only where the file is there already: a game that never asked for it gets none."""
        from treewright.exporting import definitions_target, refresh_targets

        target = definitions_target(targets, self.library.path(self.library.project.export_on_save))
        is_an_export = any(each.path == target.path for each in targets)
        if is_an_export or not target.path.is_file():
            return
        # Apart from the result, where a refusal would count as that of a tree.
        asked = Exported()
        refreshed = refresh_targets(self._permitted([target], asked))
        result.unasked += [place for place in asked.unasked if place not in result.unasked]
        result.errors += refreshed.refused.get(target.path, [])

    def _targets(self, saved_keys: set[str], result: Exported) -> list[Target]:
        from treewright.exporting import Target, roster_targets

        library, targets = self.library, []
        for path in library.tree_paths():
            try:
                source = GatheredTree(_name(library, path), path, library.bundle(path))
                targets.append(Target(export_path(library, path), [source]))
            except TreeError as error:
                result.failed[path] = error.problems
                if library.key(path) in saved_keys:
                    result.errors += error.problems
                else:
                    result.passed_over.append(path)
        return targets + roster_targets(library, library.path(library.project.export_on_save))

    def _permitted(self, targets: list[Target], result: Exported) -> list[Target]:
        from treewright.simulation.consent import export_places

        library, permitted = self.library, []
        if "\0" in library.project.export_on_save:
            result.errors.append(
                Problem("this is not a valid path", file=PROJECT_FILE, field="export_on_save")
            )
            return []
        places = [_real(library.folder), *export_places(library.folder)]
        out = _real(library.path(library.project.export_on_save))
        for target in targets:
            real = _real(target.path)
            if any(map(real.is_relative_to, places)):
                permitted.append(target)
                continue
            reason = tr("{folder} is outside the project.").format(folder=real.parent)
            result.failed[target.parts[0].path] = [Problem(reason, file=PROJECT_FILE, field="export_on_save")]
            if (place := out if real.is_relative_to(out) else real.parent) not in result.unasked:
                result.unasked.append(place)
        return permitted


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
