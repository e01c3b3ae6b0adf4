"""What was last cut or copied in a project follows the renames that are made, or undone, before the paste."""

from __future__ import annotations

from dataclasses import dataclass, replace

from treewright.files import parse_tree
from treewright.model import Tree
from treewright.refactoring import NameTaken
from treewright.refactoring.replaying import Rename
from treewright_editor.document.changes import Refused
from treewright_editor.document.document import Document
from treewright_editor.document.edits import clipboard
from treewright_editor.document.file import Difference
from treewright_editor.document.references import Home
from treewright_editor.document.workspace import Workspace
from treewright_editor.i18n import tr


@dataclass(frozen=True)
class _Taken:
    text: str
    origin: Document
    # The origin's key, and the renames in force, at the time.
    key: str
    renames: list[Difference]


class Clipping:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._taken: _Taken | None = None
        # The history drops an undone step at the next edit, and may drop done ones too.
        self._undone: set[Difference] = set()
        workspace.history.announced.connect(self._note_undone)

    def _note_undone(self) -> None:
        history = self._workspace.history
        self._undone -= {step.difference for step in history.done[-1:]}
        self._undone |= {step.difference for step in history.undone[-1:]} & self._workspace.renames.keys()

    def _in_force(self) -> list[Difference]:
        return [each for each in self._workspace.renames if each not in self._undone]

    def remember(self, text: str, origin: Document) -> None:
        self._taken = _Taken(text, origin, self._workspace.key(origin), self._in_force())

    def up_to_date(self, text: str) -> str:
        """The clipboard's text with the names that things have now."""
        taken, workspace = self._taken, self._workspace
        if taken is None or taken.text != text or taken.origin.project is not workspace.project:
            return text
        made, now = workspace.renames, self._in_force()
        renames = [made[each].undone() for each in taken.renames[::-1] if each in made and each not in now]
        renames += [made[each] for each in now if each not in taken.renames]
        if not renames:
            return text
        part, key = parse_tree(text, "")[0], taken.key
        for rename in renames:
            if key not in rename.before.trees:
                # It was saved under another name meanwhile.
                key = workspace.key(taken.origin)
            part = _renamed(part, key, rename)
            if key == rename.old and key not in rename.after.trees:
                key = rename.new
        return clipboard.text_of(part, Home(workspace.library.path(key), workspace.folder))


def _renamed(part: Tree, key: str, rename: Rename) -> Tree:
    """As if it had lain detached in its tree, whose subtrees and types decide how far a rename reaches."""
    if part.root is None:
        return part
    tree = rename.before.trees.get(key, Tree())
    try:
        whole = rename.applied_to(key, replace(tree, loose=[*tree.loose, part.root, *part.loose]))
    except NameTaken:
        reason = tr(
            "“{old}” was renamed to “{new}”, which the clipboard also uses. Undo the rename to paste."
        )
        raise Refused(reason.format(old=rename.old, new=rename.new)) from None
    root, *loose = whole.loose[len(tree.loose) :]
    return replace(part, root=root, loose=loose)
