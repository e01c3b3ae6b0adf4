"""Parts of the questions that saving, reloading and exporting have in common."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from treewright_editor.document import Workspace
from treewright_editor.document.file import File
from treewright_editor.document.storage import dependencies
from treewright_editor.i18n import tr
from treewright_editor.shell.dialogs import Dialogs

_LISTED = 10


def listed(files: Sequence[File]) -> str:
    names = [f"  • {file.title}" for file in files]
    return "\n".join(names if len(names) <= _LISTED else [*names[:_LISTED], f"  … ({len(names)})"])


def tied_note(workspace: Workspace, files: Sequence[File]) -> str:
    """For a question about discarding these: the other files whose unsaved edits would go too."""
    tied = workspace.discarded_with(files)
    if len(tied) == len(files):
        return ""
    text = tr("“{step}” changed these too. All their unsaved edits are kept or discarded together:")
    steps = "”, “".join(dependencies.shared_labels(tied))
    if not steps:
        text = tr("These need those changes. All their unsaved edits are kept or discarded together:")
    return f"\n\n{text.format(step=steps)}\n\n{listed(tied[len(files) :])}"


def completed(dialogs: Dialogs, chosen: Path, path: Path) -> Path | None:
    """The file dialog asked about overwriting the name as typed, not the name with its suffix."""
    if path != chosen and path.exists():
        text = tr("{file} already exists.").format(file=path.name)
        if not dialogs.ask(tr("Replace the file?"), text, {"replace": tr("Replace")}):
            return None
    return path
