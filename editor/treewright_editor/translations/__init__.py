"""The gettext catalogues, one for each language, and putting a language into Qt."""

from __future__ import annotations

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QGuiApplication

from treewright_editor.i18n import LANGUAGES, set_language, users_language

__all__ = ["LANGUAGES", "install"]

# On a system in another language, the fallback font may draw Chinese with Japanese shapes.
_FONTS = {"zh_CN": ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]}

_installed: list[QTranslator] = []


def install(app: QGuiApplication, language: str = "") -> None:
    """Windows made from now on speak this language, or else the user's."""
    while _installed:
        app.removeTranslator(_installed.pop())
    language = language or users_language(QLocale.system().name())
    set_language(language)
    if language in _FONTS:
        font = app.font()
        font.setFamilies([font.family(), *_FONTS[language]])
        app.setFont(font)
    # Qt's own words, such as those on a dialog's buttons.
    translator = QTranslator(app)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if language != "en" and translator.load(f"qtbase_{language}", folder):
        app.installTranslator(translator)
        _installed.append(translator)
