"""The gettext catalogues, one for each language, and putting a language into Qt."""

from __future__ import annotations

from PySide6.QtCore import QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QGuiApplication

from treewright_editor.i18n import LANGUAGES, set_language

__all__ = ["LANGUAGES", "effective", "install"]

# On a system in another language, the fallback font may draw Chinese with Japanese shapes.
_FONTS = {"zh_CN": ["Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC"]}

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
