"""Makes the command line speak the user's language."""

from __future__ import annotations

import argparse

from treewright_editor.i18n import set_language, tr, users_language


def speak_users_language() -> None:
    set_language(users_language())
    # argparse would look for its own words in a compiled catalogue on disk.
    vars(argparse)["_"] = tr
