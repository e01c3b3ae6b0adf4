"""The interface in other languages: Qt translation files, one for each area of the editor."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QGuiApplication

from treewright_editor import i18n

FOLDER = Path(__file__).parent
CONTEXT = "Treewright"
# Each language under its own name.
LANGUAGES = {"en": "English", "zh_CN": "简体中文"}
# On a system in another language, the fallback font may draw Chinese with Japanese shapes.
_FONTS = {"zh_CN": ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]}
_JOINTS = {"zh_CN": "；"}

_installed: list[QTranslator] = []


def effective(language: str) -> str:
    """The language for a setting, which is empty to follow the system."""
    if language in LANGUAGES:
        return language
    return "zh_CN" if QLocale.system().language() == QLocale.Language.Chinese else "en"


def install(app: QGuiApplication, language: str) -> None:
    """Windows made from now on speak this language."""
    while _installed:
        app.removeTranslator(_installed.pop())
    language = effective(language)
    if language in _FONTS:
        font = app.font()
        font.setFamilies([font.family(), *_FONTS[language]])
        app.setFont(font)
    qt_own = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)) / f"qtbase_{language}.qm"
    for path in [qt_own, *sorted(FOLDER.glob(f"*_{language}.qm"))] if language != "en" else []:
        translator = QTranslator(app)
        if translator.load(str(path)):
            app.installTranslator(translator)
            _installed.append(translator)
    if not _installed:
        i18n.set_translator(str)
        return
    i18n.set_translator(
        cache(lambda text: app.translate(CONTEXT, text)),
        lru_cache(4096)(lambda message: _message_translator(language)(message)),
    )


@cache
def _message_translator(language: str) -> Callable[[str], str]:
    from treewright_editor.translations import catalogue, messages

    # A compiled file cannot list its texts.
    templates = catalogue.read(catalogue.source_file("checks", language))
    return messages.Translator(templates, i18n.tr, _JOINTS.get(language, "; "))
