"""Excel workbooks, a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.worksheet.cell_range import CellRange

from ...engine.errors import BNExplorerError, FormatError, Remedy, unknown_name
from ..rows import Conventions
from .grid import RowBlock, part_of_rows, source_of_parts
from .header import ROWS_SEARCHED, HeaderFinder, Row
from .source import Reading, Source

MAX_UNPACKED_BYTES = 400_000_000
MAX_INFLATION = 200
"""How many times its own size a workbook may unpack to, once that is past `SMALL_BYTES`."""
SMALL_BYTES = 20_000_000
MAX_ROWS = 1_048_576
PART_CELLS = 500_000

_SEARCHED_BYTES = 4_000_000
_MERGED = re.compile(rb"""mergeCell\s[^>]*?ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_HAS_FORMULA = re.compile(rb"f(?<=[<:]f)[\s>/]")
_FORMULA = re.compile(
    rb"""<(?:\w+:)?c(?P<tag>[^>]*?\sr=["'](?P<column>[A-Z]+)(?P<row>\d+)[^>/]*+)>\s*+"""
    rb"<(?:\w+:)?f\b[^>]*+(?:(?<=/)>|>[^<]*+</[\w:]++>)\s*+(?:<(?:\w+:)?v>(?P<value>[^<]*+))?"
)
_PADDED_WITH_ZEROS = re.compile(r"00+")
_PERCENT = re.compile(r"[#0,.]+\\? ?%")


def read_workbook(stream: BinaryIO, finder: HeaderFinder) -> Source:
    with _as_format_errors():
        _check_archive(stream)
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    sheets, chosen = {sheet.title: sheet for sheet in book.worksheets}, finder.choices.sheet
    if chosen is not None and chosen not in sheets:
        raise unknown_name(f"There is no sheet {chosen!r}", chosen, sheets)
    lengths = {name: sheet.max_row for name, sheet in sheets.items()}
    visible = [name for name, sheet in sheets.items() if sheet.sheet_state == "visible"]
    starts = {
        name: rows
        for name in (visible if chosen is None else [chosen])
        if (rows := _first_rows(sheets[name]))
    }
    name = _choose_sheet(starts, finder)
    unit, found = f"Sheet {name!r}, row", finder.find(starts[name])
    header, position = finder.row_of(found, starts[name], unit), max(found.position, 0)
    # A sheet does not store the empty cells that end a row, so notes may lie past the header.
    width = max(len(row.cells) for row in starts[name][position:])
    header = Row(header.number, header.cells + [""] * (width - len(header.cells)))
    reading = Reading("workbook", None, name if len(sheets) > 1 else None, (*sheets,))
    reading.header_line, reading.lines_above_header = header.number, position
    with _as_format_errors():
        merged = _survey(stream, sheets[name], header.number, finder.choices.skip_lines or ())
    below = _unmerged(islice(_rows(sheets[name]), header.number, None), merged, width)
    parts = _parts(_filled_rows(below, reading), width, lengths[name])
    return source_of_parts(header, parts, unit, finder, reading, Conventions(points="decimal"))


def sheet_names(stream: BinaryIO) -> list[str]:
    with _as_format_errors():
        _check_archive(stream)
        return openpyxl.load_workbook(stream, read_only=True, keep_links=False).sheetnames


def _survey(stream: BinaryIO, sheet: Any, header: int, skipped: Collection[int]) -> list[CellRange]:
    """The merged ranges below the header. A formula there without a value is an error.

    openpyxl tells neither of a sheet that it streams, so its XML is searched.
    """
    merged, formulas, placeholders = [], 0, []
    with sheet._get_source() as xml:
        for text in _whole_rows(xml):
            merged += [CellRange(found.decode()) for found in _MERGED.findall(text)]
            for cell in _FORMULA.finditer(text) if _HAS_FORMULA.search(text) else ():
                if (row := int(cell["row"])) <= header or row in skipped:
                    continue
                formulas += 1
                place = cell["column"].decode() + str(row)
                if not cell["value"] and b't="str"' not in cell["tag"]:
                    raise _uncomputed(sheet.title, place)
                placeholders += [place] * (cell["value"] == b"0")
    # XlsxWriter, which pandas uses, saves 0 for each formula and has Excel compute them on opening.
    if 0 < formulas == len(placeholders) and _is_computed_on_opening(stream):
        raise _uncomputed(sheet.title, placeholders[0])
    return sorted((it for it in merged if it.min_row > header), key=lambda it: -it.min_row)


def _is_computed_on_opening(stream: BinaryIO) -> bool:
    with zipfile.ZipFile(stream) as archive:
        parts = (archive.read(it) for it in archive.namelist() if it.endswith("workbook.xml"))
        return any(re.search(rb'fullCalcOnLoad="(1|true)"', part) for part in parts)


def _whole_rows(xml: BinaryIO) -> Iterator[bytes]:
    rest = b""
    while block := xml.read(_SEARCHED_BYTES):
        text, end, rest = (rest + block).rpartition(b"row>")
        yield text + end
    yield rest


def _uncomputed(sheet: str, cell: str) -> FormatError:
    return FormatError(
        f"Sheet {sheet!r}, cell {cell}: The formula has no saved value. Open the workbook in a "
        "spreadsheet and save it again."
    )


def _unmerged(rows: Iterator[Row], merged: list[CellRange], width: int) -> Iterator[Row]:
    """A merged cell counts in every row and column that it covers. The last range starts first."""
    covering: dict[int, tuple[int, str]] = {}
    for row in rows:
        while merged and merged[-1].min_row <= row.number:
            area = merged.pop()
            if text := "".join(row.cells[area.min_col - 1 : area.min_col]):
                columns = range(area.min_col - 1, min(area.max_col, width))
                covering |= dict.fromkeys(columns, (area.max_row, text))
        covering = {at: it for at, it in covering.items() if it[0] >= row.number}
        for at, (_, text) in covering.items():
            row.cells.extend([""] * (at + 1 - len(row.cells)))
            row.cells[at] = text
        yield row


def _check_archive(stream: BinaryIO) -> None:
    """`zipfile` stops at the size that a member declares, so the declarations can be trusted."""
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        if "[Content_Types].xml" not in archive.namelist():
            raise FormatError(
                "This is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx or CSV."
            )
    unpacked = sum(member.file_size for member in members)
    in_proportion = MAX_INFLATION * sum(member.compress_size for member in members)
    limit = min(MAX_UNPACKED_BYTES, max(SMALL_BYTES, in_proportion))
    if unpacked > limit:
        raise FormatError(
            f"The workbook unpacks to {unpacked:,} bytes, over the limit of {limit:,} for a file "
            "of its size. Save it as CSV, which has no limit."
        )


def _choose_sheet(starts: dict[str, list[Row]], finder: HeaderFinder) -> str:
    """The sheet in which most columns name nodes or, if none do, the fullest."""
    if not starts:
        raise FormatError("There is no table: the sheet is empty.")
    matches = {name: finder.find(rows).matches for name, rows in starts.items()}
    most = max(matches.values())
    best = [name for name in starts if matches[name] == most]
    if most and len(best) > 1:
        raise FormatError(f"The sheets {best[0]!r} and {best[1]!r} both hold cases.").advising(
            Remedy("sheet", None, "to choose one", "read_table")
        )
    return max(best, key=lambda name: sum(row.filled for row in starts[name]))


def _first_rows(sheet: Any) -> list[Row]:
    return list(islice((row for row in _rows(sheet) if row.filled), ROWS_SEARCHED))


def _filled_rows(rows: Iterator[Row], reading: Reading) -> Iterator[Row]:
    """A sheet stores nothing for an empty row, so a tiny file can have a million wide ones."""
    for row in rows:
        if row.cells:
            yield row
        else:
            reading.empty_lines += 1


def _parts(rows: Iterator[Row], width: int, length: int | None) -> Iterator[RowBlock]:
    for first in rows:
        some = list(chain([first], islice(rows, PART_CELLS // width)))
        yield part_of_rows(some, 0, width, min(some[-1].number / length, 1) if length else None)


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows, and the rest would be lost
    rows = enumerate(sheet.iter_rows(), 1)
    while True:
        with _as_format_errors():
            number, cells = next(rows, (0, ()))
            texts = [_text(cell) for cell in cells]
        if not number:
            return
        if number > MAX_ROWS:
            raise FormatError(f"Sheet {sheet.title!r} is over the limit of {MAX_ROWS:,} rows.")
        while texts and not texts[-1]:
            texts.pop()
        yield Row(number, texts)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, int | float) and _PERCENT.fullmatch(cell.number_format):
        return f"{value * 100:.15g}%"
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    # An ID such as 007 is often the number 7 with the format 000.
    if isinstance(value, int) and value >= 0 and _PADDED_WITH_ZEROS.fullmatch(cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return str(value)


@contextmanager
def _as_format_errors() -> Iterator[None]:
    """openpyxl has no error of its own for damage, and warns of styling that we do not read."""
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    except (BNExplorerError, MemoryError):
        raise
    except Exception as error:
        raise FormatError(f"This is not an xlsx workbook, or it is damaged ({error}).") from None
