"""Finds a cell again after rows or columns have come or gone."""

from __future__ import annotations

from treewright_editor.widgets.grid.source import GridSource


class Bookmark:
    def __init__(self, source: GridSource, row: int, column: int) -> None:
        self._source, self._row, self._column = source, row, column
        self._key, self._titles, self._texts = source.row_key(row), self._present_titles(), self._of(row)

    def _present_titles(self) -> list[str]:
        return [each.title for each in self._source.columns()]

    def _of(self, row: int) -> set[tuple[str, str]]:
        return {(title, self._source.text(row, at)) for at, title in enumerate(self._present_titles())}

    def find(self) -> tuple[int, int] | None:
        """Of several rows with its key, the most alike and then the nearest. None if it is gone."""
        source, titles, title = self._source, self._present_titles(), self._titles[self._column]
        columns = [at for at, each in enumerate(titles) if each == title]
        if not columns and len(titles) == len(self._titles):
            # Only the title has changed.
            columns = [self._column]
        rows = [row for row in range(source.row_count()) if source.row_key(row) == self._key]
        if not rows or not columns:
            return None
        return (
            min(rows, key=lambda row: (len(self._texts - self._of(row)), abs(row - self._row))),
            min(columns, key=lambda at: abs(at - self._column)),
        )
