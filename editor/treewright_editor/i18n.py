"""The language that users read. This module has no Qt, so the document and the command line use it too."""

from __future__ import annotations

import gettext
import io
import locale
import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from treewright.home import user_folder
from treewright.phrases import LANGUAGE_CODE, LANGUAGES, Phrase, translatable
from treewright.problems import Problem

__all__ = [
    "LANGUAGES",
    "catalogue_file",
    "set_language",
    "tr",
    "tr_problems",
    "translatable",
    "translator",
    "users_language",
]

_language = "en"


def tr(text: str) -> str:
    """A text or a phrase in the user's language. What the catalogue lacks stays as it is."""
    return text.translated(_look_up) if isinstance(text, Phrase) else _look_up(text)


def tr_problems(problems: Iterable[Problem]) -> str:
    """A line for each, with its place."""
    return "\n".join(tr(str(problem)) for problem in problems)


def users_language(system: str = "") -> str:
    """Of the commands and the window alike. `system` is the desktop's locale, if Qt is there to tell it."""
    forced = os.environ.get("TREEWRIGHT_LANGUAGE") or ("C" if os.environ.get("LC_ALL") == "C" else "")
    name = forced or _chosen_in_the_editor() or system or _of_the_system()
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


def set_language(language: str) -> None:
    global _language
    _language = language


def translator(language: str) -> Callable[[str], str]:
    """As `tr` would be in that language, for plain texts."""
    return partial(_look_up, language=language)


def catalogue_file(language: str) -> Path:
    return Path(__file__).with_name("translations") / f"{language}.po"


def _look_up(text: str, language: str = "") -> str:
    language = language or _language
    if text == LANGUAGE_CODE:
        return language
    # For empty text, gettext gives the catalogue's header.
    return _load(language).gettext(text) if text and language != "en" else text


@cache
def _load(language: str) -> gettext.GNUTranslations:
    # Imported late, so that English never pays for Babel.
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with catalogue_file(language).open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
