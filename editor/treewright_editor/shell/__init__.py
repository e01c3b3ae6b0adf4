"""The main window, and what every feature plugs into: commands, docks, tabs and dialogs."""

from treewright_editor.shell.commands import Command
from treewright_editor.shell.window import Shell

__all__ = ["Command", "Shell"]
