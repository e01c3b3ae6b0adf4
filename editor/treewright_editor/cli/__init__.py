"""The `treewright` command. Each command is a module with `configure(parser)` and `run(args)`."""

from treewright_editor.cli.main import UsageError, main

__all__ = ["UsageError", "main"]
