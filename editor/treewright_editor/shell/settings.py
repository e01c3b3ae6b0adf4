"""What the editor remembers between runs."""

from __future__ import annotations

import json
from pathlib import Path

from PySide6.QtCore import QSettings

from treewright.file_names import find_path
from treewright.home import user_folder

_RECENT_LIMIT = 12


def open_settings() -> QSettings:
    return QSettings(str(user_folder() / "editor.ini"), QSettings.Format.IniFormat)


class Recent:
    """The projects and lone trees that were opened lately, each with the tabs that it had."""

    def __init__(self, settings: QSettings) -> None:
        self._settings = settings

    def paths(self) -> list[Path]:
        """Newest first, without those that are gone."""
        return [path for path in map(Path, self._read()) if path.exists()]

    def tabs(self, path: Path) -> list[Path]:
        tabs = (find_path(path, tab) for tab in self._read().get(str(path), []))
        return [tab for tab in tabs if tab.is_file()]

    def add(self, path: Path, tabs: list[Path] | None = None) -> None:
        entries = self._read()
        # A project that is reached through a link is listed once.
        same = [each for each in entries if Path(each).resolve() == path.resolve()]
        known = [tab for each in same for tab in entries.pop(each)]
        entries = {str(path): known if tabs is None else list(map(str, tabs))} | entries
        self._settings.setValue("recent", json.dumps(dict(list(entries.items())[:_RECENT_LIMIT])))

    def clear(self) -> None:
        self._settings.remove("recent")

    def _read(self) -> dict[str, list[str]]:
        try:
            stored = json.loads(str(self._settings.value("recent", "{}")))
            return {path: [str(tab) for tab in tabs] for path, tabs in stored.items()}
        except (ValueError, TypeError, AttributeError):
            return {}
