"""Exporting from the editor: one tree on request, or at each save those that the save changed."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from treewright.files import Library, tree_stem, write_atomic
from treewright.model import TREE_SUFFIX
from treewright.problems import Problem, TreeError
from treewright.project import PROJECT_FILE
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.i18n import tr

if TYPE_CHECKING:
    from treewright_editor.document.workspace import Workspace


def export(workspace: Workspace, document: Document, path: Path, format: str, debug: bool) -> None:
    """Exports the tree as it is in the editor. Raises TreeError if it has errors."""
    from treewright.exporting import export_text

    if path.name.lower().endswith(TREE_SUFFIX) or path.name == PROJECT_FILE:
        raise Refused(tr("{file} is the name of a source file. Export under another.").format(file=path.name))
    write_atomic(path, export_text({document.title: workspace.bundle(document)}, format, debug))


@dataclass(slots=True)
class Exported:
    files: list[Path] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)


def export_path(library: Library, tree: Path) -> Path:
    """Where saving exports the tree."""
    folder = library.path(library.project.export_on_save)
    return folder / Path(library.key(tree)).with_name(f"{tree_stem(tree)}.lua")


def export_saved(library: Library, saved: Iterable[Path]) -> Exported:
    """Exports to the project's `export_on_save` folder each tree that is, or uses, a saved file.

    `library` has no unsaved trees, so that what the game gets is what is on disk. A tree with errors
    keeps its last good export.
    """
    from treewright.exporting import export_text

    result = Exported()
    if not library.project.export_on_save:
        return result
    keys = {library.key(path) for path in saved}
    for path in library.tree_paths():
        try:
            bundle = library.bundle(path)
            if PROJECT_FILE in keys or not keys.isdisjoint(bundle.trees):
                out = export_path(library, path)
                text = export_text({tree_stem(path): bundle}).encode("utf-8")
                # A game that watches the folder should not reload what has not changed.
                if not out.is_file() or out.read_bytes() != text:
                    write_atomic(out, text)
                    result.files.append(out)
        except TreeError as error:
            result.errors += [problem for problem in error.problems if problem not in result.errors]
        except OSError as error:
            file = error.filename or library.project.export_on_save
            result.errors.append(Problem(error.strerror or str(error), file=str(file)))
    return result
