"""Which language the command line speaks."""

from __future__ import annotations

import argparse
import locale
import os
import re
from contextlib import suppress

from treewright.home import user_folder
from treewright_editor.i18n import LANGUAGES, set_language, tr


def speak_users_language() -> None:
    set_language(_users_language())
    # argparse would look for its own words in a compiled catalogue on disk.
    vars(argparse)["_"] = tr


def _users_language() -> str:
    forced = os.environ.get("TREEWRIGHT_LANGUAGE") or ("C" if os.environ.get("LC_ALL") == "C" else "")
    name = forced or _chosen_in_the_editor() or _of_the_system()
    # Windows spells its locales out, as in "Chinese (Simplified)_China".
    name = "zh_CN" if name.startswith(("zh", "Chinese")) else name
    return name if name in LANGUAGES else "en"


def _chosen_in_the_editor() -> str:
    """The editor's settings file is read without Qt, which is slow to load."""
    with suppress(OSError):
        if found := re.search(rb"^language=(\w+)", (user_folder() / "editor.ini").read_bytes(), re.MULTILINE):
            return found[1].decode()
    return ""


def _of_the_system() -> str:
    names = (os.environ.get(variable) for variable in ("LC_ALL", "LC_MESSAGES", "LANG"))
    return next(filter(None, names), "") or locale.setlocale(locale.LC_CTYPE)
