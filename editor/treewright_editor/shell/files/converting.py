"""Offers to convert the files that are not UTF-8, before they are opened."""

from __future__ import annotations

import shutil
import tempfile
import time
from pathlib import Path

from treewright.files import find_project, write_all
from treewright.files.converting import is_refused, plan_conversion, refused_files
from treewright.home import user_folder
from treewright.model import TREE_SUFFIX
from treewright_editor.i18n import tr
from treewright_editor.shell.workbench import Workbench


def offer_conversion(bench: Workbench, path: Path) -> None:
    """For a tree or a project's folder, and all that goes with it, in one dialog for each encoding."""
    folder = find_project(path)
    text = tr(
        "These files are not UTF-8. Choose the encoding in which their lines read correctly, and they are "
        "saved as UTF-8. A module stays as it is, and the project notes its encoding."
    )
    while refused := _refused(path, folder):
        answer = bench.dialogs.encoding(text, refused, tr("Convert"), picking=True)
        if answer is None:
            return
        encoding, chosen = answer
        with bench.reporting():
            files = plan_conversion(chosen, encoding, filter(None, [folder]))
            kept = _keep_originals(list(files), folder or path.parent)
            write_all(files)
            bench.notify(tr("Converted to UTF-8. The originals are in {folder}").format(folder=kept))
            bench.workspace.checker.invalidate()
            continue
        return


def _refused(path: Path, folder: Path | None) -> list[Path]:
    if folder:
        found = refused_files(folder)
    elif is_refused(path):
        # A lone tree may lie in a home folder, which is too large to search.
        found = list(filter(is_refused, sorted(path.parent.glob(f"*{TREE_SUFFIX}"))))
    else:
        return []
    return list(dict.fromkeys([path] * is_refused(path) + found))


def _keep_originals(paths: list[Path], top: Path) -> Path:
    """A wrong choice of encoding must not be the end of the text."""
    store = user_folder() / "originals"
    store.mkdir(parents=True, exist_ok=True)
    kept = Path(tempfile.mkdtemp(prefix=time.strftime("%Y-%m-%d-"), dir=store))
    for path in paths:
        # Copied, as `write_all` would refuse a new file whose name Windows cannot keep.
        original = kept / path.relative_to(top)
        original.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, original)
    return kept
