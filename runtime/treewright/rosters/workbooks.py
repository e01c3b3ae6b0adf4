"""Reading the sheets of xlsx, xls and ods workbooks."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from treewright import limits
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.rosters.csv_files import TOO_LONG
from treewright.rosters.markup import survey
from treewright.table import Table

_LOCKED = Phrase("the workbook is protected by a password; save a copy without one")
_DAMAGED = Phrase("the file is damaged, or is no workbook; open it in a spreadsheet and save it again")


class Workbook:
    def __init__(self, data: bytes, file: str) -> None:
        self._data, self._file = data, file
        with self._explaining():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.sheets = [
            each.name for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        ]

    def table(self, name: str) -> Table:
        with self._explaining(name):
            found = survey(self._data, name)
            sheet = self._book.get_sheet_by_name(name)
            if sheet.end and sheet.end[0] >= limits.TABLE_ROWS:
                raise TreeError(TOO_LONG)
            rows = [
                [value if type(value) is str else _text(value) for value in row]
                for row in sheet.to_python(skip_empty_area=False)
            ]
            merges = tuple(sheet.merged_cell_ranges or found.merges)
        for (line, column), text in (found.errors | found.formulas).items():
            rows += [[] for _ in range(line + 1 - len(rows))]
            rows[line] += [""] * (column + 1 - len(rows[line]))
            rows[line][column] = text
        for (top, column), (bottom, _) in merges:
            for row in rows[top + 1 : bottom + 1]:
                if column < min(len(row), len(rows[top])):
                    row[column] = rows[top][column]
        return Table(rows, name, None, merges, frozenset(found.formulas))

    @contextlib.contextmanager
    def _explaining(self, sheet: str = "") -> Iterator[None]:
        try:
            yield
        except TreeError as error:
            raise TreeError(Problem(error.problems[0].message, file=self._file, field=sheet)) from error
        except (KeyboardInterrupt, SystemExit):
            raise
        # A panic in calamine is no Exception, and damage raises many kinds in the other readers.
        except BaseException as error:
            message = _LOCKED if self._needs_password() else _DAMAGED
            raise TreeError(Problem(message, file=self._file, field=sheet)) from error

    def _needs_password(self) -> bool:
        """Calamine says so only when a file's name tells it the format."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "book" + Path(self._file).suffix.lower())
            path.write_bytes(self._data)
            try:
                CalamineWorkbook.from_path(path).close()
            except BaseException as error:
                return isinstance(error, PasswordError)
        return False


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, so that 0.1 + 0.2 is 0.3.
        return str(int(value)) if value.is_integer() and abs(value) < 1e18 else f"{value:.15g}"
    return str(value)
