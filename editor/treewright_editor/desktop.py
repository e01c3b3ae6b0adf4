"""The editor as a desktop starts it: `treewright-editor`, which has no console on Windows."""

import ctypes
import io
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout

_ERROR_ICON = 0x10
# A longer message would push its button off a small screen.
_MOST_CHARACTERS = 900


def main() -> int:
    if sys.stderr is not None:
        return _run()
    with redirect_stderr(io.StringIO()) as printed, redirect_stdout(printed):
        status = _run()
    if status:
        show_error(printed.getvalue()[-_MOST_CHARACTERS:])
    return status


def _run() -> int:
    try:
        # Here, so that an import that fails is shown too.
        from treewright_editor import cli

        return cli.main()
    except SystemExit as stop:
        return 0 if not stop.code else 2
    except Exception:
        traceback.print_exc()
        return 1


def show_error(text: str) -> None:
    """Without Qt, which may be what failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, text, "Treewright", _ERROR_ICON)
