"""Workbooks (xlsx, xlsb, xls, ods): from bytes to a grid for each sheet."""

import io
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from forecaster.data import limits
from forecaster.data.grid import Grid, grid_of, printable
from forecaster.data.series import folded
from forecaster.errors import ForecasterError

ZIP, COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
LOCKED = "The workbook is locked with a password. Save a copy without one."
# The stream that holds an encrypted xlsx, or the FILEPASS record after the BOF record of an xls.
ENCRYPTED = re.compile(
    "EncryptedPackage".encode("utf-16-le") + rb"|\x09\x08\x10\0\0\x06\x05\0.{12}(\x86\0\0\0)?/\0",
    re.DOTALL,
)
DIMENSION = re.compile(rb'dimension ref="[A-Z0-9]+:([A-Z]{1,3})([0-9]{1,9})"')
FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*><(?!/)')


def read_workbook(content: bytes, sheet: str | None) -> list[Grid]:
    """The named sheet, or else every visible one."""
    with _damage_reported(content):
        if content.startswith(ZIP):
            _check_archive(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            if sheet is not None:
                names = [_named([s.name for s in sheets], sheet)]
            cells, tables = 0, []
            for name in names:
                found = book.get_sheet_by_name(name, load_merged_cells=False)
                cells += (found.total_height + 1) * (found.total_width + 1)
                limits.check_cells(cells)
                tables.append((name, found.to_python(skip_empty_area=False)))
    every = tuple(s.name for s in sheets)
    return [replace(_grid(name, rows), sheets=every) for name, rows in tables]


@contextmanager
def _damage_reported(content: bytes) -> Iterator[None]:
    try:
        yield
    except (ForecasterError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the Rust parser is not an Exception
        if isinstance(error, PasswordError) or ENCRYPTED.search(content):
            raise ForecasterError(LOCKED) from None
        raise ForecasterError(
            "The workbook is damaged or incomplete. Download or save it again."
        ) from error


def _named(names: list[str], wanted: str) -> str:
    by_key = {str(i): name for i, name in enumerate(names, 1)} | {folded(n): n for n in names}
    if folded(wanted) not in by_key:
        listed = ", ".join(map(printable, names))
        raise ForecasterError(f'No sheet is "{wanted}". The sheets are: {listed}.', "sheet")
    return by_key[folded(wanted)]


def _check_archive(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            limit = limits.UNPACKED_BYTES // limits.MEGABYTE
            raise ForecasterError(f"Unpacked, the workbook is larger than the limit of {limit} MB.")
        names = archive.namelist()
        if not any(name.lower().startswith(("xl/", "xl\\", "content.xml")) for name in names):
            raise ForecasterError("The file is a zip archive, not a workbook. Unpack it first.")
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                _check_extent(archive, name)


def _check_extent(archive: zipfile.ZipFile, name: str) -> None:
    """The parser allocates the whole rectangle, so one stray far cell could exhaust memory."""
    with archive.open(name) as sheet:
        chunk = sheet.read(1 << 16)
        stated = DIMENSION.search(chunk)
        if stated and _column_number(stated[1]) * int(stated[2]) <= limits.CELLS:
            return
        # The stated size counts cells that are only formatted, so look at the filled ones.
        width = 0
        while chunk:
            if filled := FILLED_CELL.findall(chunk):
                width = max(width, *map(_column_number, {letters for letters, _ in filled}))
                limits.check_cells(width * int(filled[-1][1]))
            more = sheet.read(1 << 20)
            chunk = more and chunk[-200:] + more


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))


def _grid(name: str, rows: list[list[Any]]) -> Grid:
    # Fifteen digits are what a spreadsheet shows; the exact number is kept beside them.
    texts = [[f"{c:.15g}" if type(c) is float else _text(c) for c in row] for row in rows]
    grid = grid_of(texts)
    numbers = [cell if type(cell) is float else math.nan for row in rows for cell in row]
    exact = np.reshape(numbers or [math.nan], grid.kind.shape)
    stored = ~np.isnan(exact)
    return replace(grid, number=np.where(stored, exact, grid.number), stored=stored, sheet=name)


def _text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()
    return str(cell).replace("\0", "")
