"""Reading csv and tsv, and writing them back with only the edited rows changed."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from treewright import limits
from treewright.files.text import decode_exactly, marked_encoding
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError
from treewright.project import RosterSpec
from treewright.rosters.headings import heading_row
from treewright.table import CsvStyle, Table

TOO_LONG = Phrase("the table has more rows than the limit of {rows}", rows=f"{limits.TABLE_ROWS:,}")
_CURE = Phrase('save it as "CSV UTF-8", or name the roster\'s "encoding"')
_SEPARATORS = ",;\t|"
_PREAMBLE = re.compile(r'"?sep=([^"\r\n])"?(?:\r\n?|\n)', re.IGNORECASE)
_SAMPLE_LINES = 200


def decode_csv(data: bytes, spec: RosterSpec, file: str = "") -> Table:
    table = parse_csv(decode_exactly(data, file or spec.file, spec.encoding, _CURE), spec, file)
    marked = marked_encoding(data)
    assert table.style
    style = replace(table.style, encoding=marked or spec.encoding or "UTF-8", has_mark=bool(marked))
    return replace(table, style=style)


def parse_csv(text: str, spec: RosterSpec, file: str = "") -> Table:
    file = file or spec.file
    preamble = _PREAMBLE.match(text)
    lines = io.StringIO(text[preamble.end() if preamble else 0 :], newline="").readlines()
    separator = preamble[1] if preamble else _separator(lines[:_SAMPLE_LINES], spec)
    _require_short(lines, separator, file)
    line_end = next((line[len(line.rstrip("\r\n")) :] for line in lines[:1]), "") or "\n"
    ends_line = not lines or lines[-1].endswith(("\r", "\n"))
    if not ends_line:
        lines[-1] += line_end
    rows: list[list[str]] = []
    spellings = {}
    reader, start = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 0
    try:
        for row in reader:
            spelling = "".join(lines[start : reader.line_num])
            if spelling != separator.join(row) + line_end:
                spellings[tuple(row)] = spelling
            rows.append(row)
            start = reader.line_num
    except csv.Error as error:
        message = Phrase(
            'a quote in this row is not closed at the end of its cell; inside quotes, write " as ""'
        )
        raise TreeError(Problem(message, file=file, line=start + 1 + bool(preamble))) from error
    sample = [row for row in rows[:_SAMPLE_LINES] if len(row) > 1]
    quotes_all = bool(sample) and all(
        spellings.get(tuple(row)) == _spelled(row, CsvStyle(separator, line_end, True)) for row in sample
    )
    style = CsvStyle(
        separator,
        line_end,
        quotes_all,
        spec.encoding or "UTF-8",
        preamble=preamble[0] if preamble else "",
        ends_line=ends_line,
        spellings=spellings,
    )
    return Table(rows, style=style)


def _require_short(lines: list[str], separator: str, file: str) -> None:
    """Counts rows without keeping them. A quoted cell may span lines, so the lines alone do not tell."""
    if len(lines) > limits.TABLE_ROWS:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        # A bad quote is reported, with its place, when the rows are read.
        with suppress(csv.Error):
            if next(islice(reader, limits.TABLE_ROWS, None), None) is not None:
                raise TreeError(Problem(TOO_LONG, file=file))


def _separator(lines: list[str], spec: RosterSpec) -> str:
    """The one that shows the headings; else the one that cuts the most rows alike."""

    def merit(separator: str) -> tuple[bool, int, int]:
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            rows = []
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width, count = widths.most_common(1)[0] if widths else (0, 0)
        return heading_row(rows, spec) is not None, count, width

    return max("\t" + _SEPARATORS if spec.file.lower().endswith(".tsv") else _SEPARATORS, key=merit)


def _spelled(row: list[str], style: CsvStyle) -> str:
    out = io.StringIO()
    # A cell is quoted for the line ends that the writer is given, so it is given both.
    csv.writer(
        out,
        delimiter=style.separator,
        lineterminator="\r\n",
        quoting=csv.QUOTE_ALL if style.quotes_all else csv.QUOTE_MINIMAL,
    ).writerow(row)
    return out.getvalue()[:-2] + style.line_end


def csv_text(table: Table) -> str:
    style = table.style or CsvStyle()

    def line(row: list[str]) -> str:
        if spelling := style.spellings.get(tuple(row)):
            return spelling
        plain = style.separator.join(row)
        is_plain = plain.count(style.separator) < max(len(row), 1) and not re.search(r'["\r\n]', plain)
        return plain + style.line_end if is_plain and not style.quotes_all else _spelled(row, style)

    text = style.preamble + "".join(map(line, table.rows))
    return text if style.ends_line else text.removesuffix(style.line_end)


def csv_bytes(table: Table, file: str = "") -> bytes:
    """Raises TreeError if the file's encoding lacks a character."""
    style = table.style or CsvStyle()
    try:
        return ("\ufeff" * style.has_mark + csv_text(table)).encode(style.encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        cells = ((line, column) for line, row in enumerate(table.rows) for column in range(len(row)))
        place = next((table.place(*cell) for cell in cells if letter in table.text(*cell)), "")
        message = Phrase('the encoding {encoding} has no "{letter}"', encoding=style.encoding, letter=letter)
        raise TreeError(Problem(message, file=file, field=place)) from error
