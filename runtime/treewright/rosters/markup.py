"""What calamine does not tell of a sheet. It gives errors and uncalculated formulas as empty cells."""

from __future__ import annotations

import io
import posixpath
import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element
from zipfile import ZipFile, is_zipfile

import xlrd
from defusedxml.ElementTree import fromstring, iterparse

from treewright import limits
from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.rosters.csv_files import TOO_LONG
from treewright.table import Cell, address, cell_at

_XLSX_ERROR = re.compile(rb""" t=["']e["']""")
_XLSX_NO_VALUE = re.compile(rb"f(?:>|(?<=[<:]f)(?: [^<>]*)?/>)(?=\s*<)(?!\s*<(?:\w+:)?v>[^<])")
_XLSX_FILLED = re.compile(rb'c r="([A-Z]+)([0-9]+)"[^>/]*>')
_ODS_HINT = re.compile(rb":formula=|-spanned=")


@dataclass(slots=True)
class Survey:
    errors: dict[Cell, str] = field(default_factory=dict)
    formulas: dict[Cell, str] = field(default_factory=dict)
    # Only for ods.
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)


def survey(data: bytes, sheet: str) -> Survey:
    """Raises TreeError for a sheet that is too large to load."""
    if not data.startswith(b"PK") or not is_zipfile(io.BytesIO(data)):
        return _survey_xls(data, sheet)
    with ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" in archive.namelist():
            return _survey_ods(_member(archive, "content.xml"), sheet)
        return _survey_xlsx(_member(archive, _sheet_part(archive, sheet)))


def _member(archive: ZipFile, name: str) -> bytes:
    info = {each.filename.replace("\\", "/").lower(): each for each in archive.infolist()}[name.lower()]
    if info.file_size > limits.UNPACKED_SHEET_BYTES:
        size = limits.UNPACKED_SHEET_BYTES >> 20
        raise TreeError(Phrase("unpacked, the sheet is larger than the limit of {size} MB", size=size))
    return archive.read(info)


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _sheet_part(archive: ZipFile, name: str) -> str:
    sheets = map(_attributes, fromstring(_member(archive, "xl/workbook.xml")).iterfind(".//{*}sheet"))
    link = {sheet["name"]: sheet["id"] for sheet in sheets}[name]
    targets = {
        each.get("Id"): each.get("Target", "")
        for each in fromstring(_member(archive, "xl/_rels/workbook.xml.rels"))
    }
    return posixpath.normpath(posixpath.join("/xl", targets[link])).lstrip("/")


def _require_small(xml: bytes) -> None:
    """Calamine makes room for every cell between the corners, however few are filled."""
    height = 0
    for match in _XLSX_FILLED.finditer(xml, max(0, xml.rfind(b"c>") - 4096)):
        height = int(match[2])
    if height > limits.TABLE_ROWS:
        raise TreeError(TOO_LONG)
    letters = {match[1] for match in _XLSX_FILLED.finditer(xml)}
    last = max(letters, key=lambda each: (len(each), each), default=b"A")
    _, column = cell_at(f"{last.decode()}1") or (0, 0)
    if height * column > limits.TABLE_CELLS:
        message = Phrase(
            "the sheet reaches to {cell}, past the limit of {cells} cells; clear its stray cells",
            cell=address(height - 1, column),
            cells=f"{limits.TABLE_CELLS:,}",
        )
        raise TreeError(message)


def _survey_xlsx(xml: bytes) -> Survey:
    _require_small(xml)
    found = Survey()
    if not (_XLSX_ERROR.search(xml) or _XLSX_NO_VALUE.search(xml)):
        return found
    line = -1
    for _, row in iterparse(io.BytesIO(xml)):
        if not row.tag.endswith("}row"):
            continue
        space = row.tag.removesuffix("row")
        line, column = int(row.get("r", line + 2)) - 1, -1
        for cell in row:
            column = (cell_at(cell.get("r", "")) or (line, column + 1))[1]
            value, formula = cell.findtext(space + "v"), cell.findtext(space + "f")
            if cell.get("t") == "e":
                found.errors[line, column] = value or "#N/A"
            elif (
                formula is not None
                and not value
                and (value is None or cell.get("t") != "str")
                and cell.get("t") != "inlineStr"
            ):
                found.formulas[line, column] = f"={formula}"
        row.clear()
    return found


def _survey_xls(data: bytes, name: str) -> Survey:
    sheet = xlrd.open_workbook(file_contents=data, on_demand=True, logfile=io.StringIO()).sheet_by_name(name)
    return Survey(
        {
            (line, column): xlrd.error_text_from_code.get(sheet.cell_value(line, column), "#N/A")
            for line in range(sheet.nrows)
            for column, kind in enumerate(sheet.row_types(line))
            if kind == xlrd.XL_CELL_ERROR
        }
    )


def _survey_ods(xml: bytes, name: str) -> Survey:
    found = Survey()
    if not _ODS_HINT.search(xml):
        return found
    sheet = next(
        each for each in fromstring(xml).iterfind(".//{*}table") if _attributes(each).get("name") == name
    )
    line = 0
    for row in sheet.iterfind(".//{*}table-row"):
        column = 0
        for cell in row:
            said, text = _attributes(cell), "".join(cell.itertext()).strip()
            down, across = (int(said.get(f"number-{each}-spanned", 1)) - 1 for each in ("rows", "columns"))
            if down or across:
                found.merges.append(((line, column), (line + down, column + across)))
            has_value = any(key == "value" or key.endswith("-value") for key in said)
            if said.get("value-type") == "error" or ("formula" in said and text.startswith("#")):
                found.errors[line, column] = text
            elif "formula" in said and not has_value and not len(cell):
                found.formulas[line, column] = "=" + said["formula"].partition("=")[2]
            column += int(said.get("number-columns-repeated", 1))
        line += int(_attributes(row).get("number-rows-repeated", 1))
    return found
