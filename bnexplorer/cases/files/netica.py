"""Netica's case files: cells parted by any run of spaces and tabs, and comments as in C."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial

from ...engine.errors import FormatError
from .header import HeaderFinder
from .layout import Dialect, TextLayout, find_layout, layout_in
from .source import Reading

_MARK = re.compile(rb"(?i)~->\[CASE-1\]->~|\A(?:\s*+//[^\r\n]*+)*+\s*+(?:IDnum|NumCases)[ \t]")
_COMMENT = re.compile(rb"(?s)/(?<![^\s,;]/)(?:/[^\r\n]*|\*.*?(?:\*/|(\Z)))")
"""Only where a cell could start, so that an address such as http://a stays."""


def is_netica(start: bytes, filename: str) -> bool:
    return filename.endswith(".cas") or bool(_MARK.search(start[:4000]))


def without_comments(blocks: Iterable[bytes], reading: Reading) -> Iterator[bytes]:
    """Every line keeps its number."""
    is_open = False

    def blanked(comment: re.Match[bytes]) -> bytes:
        nonlocal is_open
        is_open, reading.has_notes = comment[1] is not None, True
        return re.sub(rb"[^\r\n]+", b"", comment[0])

    for block in blocks:
        yield _COMMENT.sub(blanked, b"/*" + block if is_open else block)
    if is_open:
        raise FormatError("A comment is opened with /* and never closed.")


def netica_layout(lines: list[str], finder: HeaderFinder) -> TextLayout:
    """Netica reads a spreadsheet's CSV and tab-separated files too, which may have empty cells."""
    usual = find_layout(lines, finder)
    if usual.dialect.separator not in " \t" and len(usual.row.cells) > 1:
        return usual
    tabs = layout_in(lines, Dialect("\t"), finder)
    runs = layout_in(lines, Dialect("\t", split=str.split, regular=_single_tabs), finder)
    assert tabs and runs
    names = [name.strip() for name in tabs.row.cells]
    has_runs = not all(names) or (len(names) < len(runs.row.cells) and runs.rank() > tabs.rank())
    if has_runs and not _has_margin_only(tabs):
        return runs
    return tabs._replace(dialect=Dialect("\t", split=partial(_cells, len(names))))


def _has_margin_only(tabs: TextLayout) -> bool:
    """Whether every unnamed column is empty, as a spreadsheet leaves it."""
    unnamed = [at for at, name in enumerate(tabs.row.cells) if not name.strip()]
    rows = tabs.rows[max(tabs.header.position, 0) :]
    is_even = tabs.agreeing_rows == len(rows)
    return (
        bool(unnamed) and is_even and not any(r.cells[at].strip() for r in rows for at in unnamed)
    )


def _cells(width: int, line: str) -> list[str]:
    by_tab = next(csv.reader([line], delimiter="\t"))
    filled = [cell.strip() for cell in by_tab if cell.strip()]
    return next((it for it in (by_tab, filled) if len(it) == width), line.split())


def _single_tabs(block: bytes) -> bytes | None:
    block = b"\n" + block.replace(b" ", b"\t").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    while b"\t\t" in block:
        block = block.replace(b"\t\t\t\t", b"\t").replace(b"\t\t", b"\t")
    return None if b'"' in block else block.replace(b"\t\n", b"\n").replace(b"\n\t", b"\n")[1:]
