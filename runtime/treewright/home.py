"""Where Treewright keeps a user's own settings and recovery files."""

import os
import sys
from pathlib import Path


def user_folder() -> Path:
    """TREEWRIGHT_HOME if that is set, else the platform's place. It may not exist yet."""
    if chosen := os.environ.get("TREEWRIGHT_HOME"):
        return Path(chosen)
    usual = {
        "win32": os.environ.get("APPDATA"),
        "darwin": Path.home() / "Library" / "Application Support",
    }.get(sys.platform, os.environ.get("XDG_CONFIG_HOME"))
    return Path(usual or Path.home() / ".config") / "treewright"
