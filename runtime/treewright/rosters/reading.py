"""From a file of any of the kinds to the table that a roster means."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from treewright.files.json.fields import listing
from treewright.files.text import read_bytes
from treewright.phrases import Phrase, system_reason
from treewright.problems import Problem, TreeError, did_you_mean
from treewright.project import RosterSpec
from treewright.rosters.csv_files import decode_csv
from treewright.rosters.headings import folded, heading_row, why_no_heading
from treewright.table import Table

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
SUFFIXES = (".csv", ".tsv", *_WORKBOOKS)


def is_workbook(file: Path | str) -> bool:
    return str(file).lower().endswith(_WORKBOOKS)


def read_tables(path: Path, encoding: str = "") -> Iterator[Table]:
    """Each sheet of the file. Raises TreeError."""
    try:
        data = read_bytes(path)
    except OSError as error:
        message = Phrase("cannot be read: {reason}", reason=system_reason(error))
        raise TreeError(Problem(message, file=str(path))) from error
    return _tables(data, RosterSpec(str(path), encoding=encoding), str(path))


def parse_table(data: bytes, spec: RosterSpec, file: str = "") -> Table:
    """The sheet that is named, or else the first that has the columns. Raises TreeError."""
    file = file or spec.file
    passed = []
    for table in _tables(data, spec, file):
        if spec.sheet or table.style or heading_row(table.rows, spec) is not None:
            return table
        passed.append(table)
    sheets = listing(table.sheet for table in passed)
    message = Phrase("in the sheet {sheets}, {reason}", sheets=sheets, reason=why_no_heading(passed, spec))
    raise TreeError(Problem(message, file=file))


def _tables(data: bytes, spec: RosterSpec, file: str) -> Iterator[Table]:
    if not spec.file.lower().endswith(SUFFIXES):
        raise TreeError(
            Problem(Phrase("a roster's file ends in {suffixes}", suffixes=listing(SUFFIXES)), file=file)
        )
    if not is_workbook(spec.file):
        yield decode_csv(data, spec, file)
        return
    # Most runs read no workbook, and need not load its readers.
    from treewright.rosters.workbooks import Workbook

    book = Workbook(data, file)
    names = [name for name in book.sheets if not spec.sheet or folded(name) == folded(spec.sheet)]
    if not names:
        hint = did_you_mean(spec.sheet, book.sheets) or Phrase(
            "; choose {sheets}", sheets=listing(book.sheets)
        )
        raise TreeError(Problem(Phrase('there is no sheet "{sheet}"', sheet=spec.sheet) + hint, file=file))
    yield from map(book.table, names)
