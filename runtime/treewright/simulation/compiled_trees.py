"""The compiled trees of a run. A tree whose edit has an error keeps its last good export."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.bundle import Bundle
from treewright.engine.watch import SETUP_SECONDS, limit
from treewright.files import Library, bundle_to_json, project_to_json
from treewright.model import Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError

if TYPE_CHECKING:
    from treewright.compiler import Export

# Shared by all the runs of a process, so that a thousand matches compile each team once.
_EXPORTS: dict[str, Export] = {}
_EXPORTS_KEPT = 64


@dataclass(frozen=True, slots=True)
class Compiled:
    path: Path
    library: Library
    bundle: Bundle
    export: Export


class CompiledTrees:
    def __init__(self, library: Library, debug: bool = False) -> None:
        self.library = library
        self.debug = debug
        self._libraries = {library.folder: library}
        self._compiled: dict[Path, Compiled] = {}

    def at(self, path: Path) -> Compiled:
        if path not in self._compiled:
            self._compiled[path] = self._compile(path)
        return self._compiled[path]

    def refresh(self) -> tuple[list[Compiled], list[Problem]]:
        """Compile again. Gives the trees that changed, and the errors of those that could not."""
        changed, problems = [], []
        for path, old in self._compiled.items():
            try:
                new = self._compile(path)
            except TreeError as error:
                problems += [problem for problem in error.problems if problem not in problems]
                continue
            if new.export.source != old.export.source:
                self._compiled[path] = new
                changed.append(new)
            else:
                # Declarations can change without changing the Lua.
                self._compiled[path] = replace(old, bundle=new.bundle)
        return changed, problems

    def revert(self, old: Compiled) -> None:
        """Go back to an export whose successor compiled, but would not load."""
        self._compiled[old.path] = old

    def _compile(self, path: Path) -> Compiled:
        from treewright.exporting import export_bundle

        library = self._library_of(path)
        with limit(Phrase("compiling {name}", name=path.name), SETUP_SECONDS):
            bundle = library.bundle(path)
            if (old := self._compiled.get(path)) and _is_read_from_same_files(bundle, old.bundle, library):
                return old
            if bundle.problems or any(map(_has_unexported_errors, bundle.trees.values())):
                return Compiled(
                    path, library, bundle, export_bundle(_taking_any_tables(bundle), debug=self.debug)
                )
            # A world's settings can be large, and are no part of an export.
            project = project_to_json(replace(bundle.project, settings={}))
            key = json.dumps([self.debug, bundle_to_json(bundle), project])
            export = _EXPORTS.pop(key, None) or export_bundle(_taking_any_tables(bundle), debug=self.debug)
        _EXPORTS[key] = export
        if len(_EXPORTS) > _EXPORTS_KEPT:
            del _EXPORTS[next(iter(_EXPORTS))]
        return Compiled(path, library, bundle, export)

    def _library_of(self, path: Path) -> Library:
        found = Library.for_path(path)
        inside = path.is_relative_to(self.library.folder)
        if inside and (not found.in_project or found.folder == self.library.folder):
            return self.library
        library = self._libraries.setdefault(found.folder, found)
        library.overlay = self.library.overlay
        return library


def _taking_any_tables(bundle: Bundle) -> Bundle:
    """A world may spawn the tree with any row or settings, whose tables must stay as written."""
    from treewright.compiler.plan.changes import ANY_TABLE

    params = bundle.trees[bundle.main].params
    names = [name for name, spec in params.items() if spec.many or spec.type == "any"]
    return replace(bundle, row_tables={name: [ANY_TABLE] for name in names})


def _has_unexported_errors(tree: Tree) -> bool:
    return bool(tree.unread or tree.conflicts or (tree.origin and tree.origin.problems))


def _is_read_from_same_files(new: Bundle, old: Bundle, library: Library) -> bool:
    """The library hands out one object until its file changes. An unsaved tree may change in place."""
    unsaved = set(map(id, library.overlay.values()))
    return (
        new.project is old.project
        and (new.problems, new.module_sources) == (old.problems, old.module_sources)
        and all(tree is old.trees.get(key) and id(tree) not in unsaved for key, tree in new.trees.items())
    )
