"""Open trees and projects, and every undoable edit to them. No Qt: views observe these."""

from treewright_editor.document import edits
from treewright_editor.document.changes import TOP, Change, Notice, Refused
from treewright_editor.document.document import Document
from treewright_editor.document.workspace import Workspace

__all__ = ["TOP", "Change", "Document", "Notice", "Refused", "Workspace", "edits"]
