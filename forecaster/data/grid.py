"""A sheet of cells, before anything is known about its layout."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from forecaster.data.limits import check_cells
from forecaster.data.spelling import Kind, kind_of, plain

Texts = NDArray[np.object_]
Positions = NDArray[np.intp]
BYTE_NINES = bytes.maketrans(b"012345678", b"9" * 9)


@dataclass(frozen=True, eq=False)
class Grid:
    """Every array is rows by columns."""

    text: Texts  # as in the source
    plain: Texts  # without padding and typographic forms
    shape_ids: NDArray[np.int32]
    shapes: tuple[str, ...]
    kind: NDArray[np.int8]
    stored: NDArray[np.float64] | None = None  # a workbook's own numbers, else NaN
    sheet: str | None = None
    separator: str | None = None
    encoding: str | None = None
    cut: bool = False  # the text seems to stop in the middle of its last line

    def transposed(self) -> "Grid":
        stored = None if self.stored is None else self.stored.T
        turned = replace(self, text=self.text.T, plain=self.plain.T, stored=stored)
        return replace(turned, shape_ids=self.shape_ids.T, kind=self.kind.T)

    def with_cells(self, rows: Positions, column: int, cells: Sequence[str]) -> "Grid":
        """A copy in which these cells are read as `cells`. Their `text` stays."""
        new = grid_of([[cell] for cell in cells])
        texts, ids, kind = self.plain.copy(), self.shape_ids.copy(), self.kind.copy()
        texts[rows, column], kind[rows, column] = new.plain[:, 0], new.kind[:, 0]
        ids[rows, column] = new.shape_ids[:, 0] + len(self.shapes)
        return replace(self, plain=texts, shape_ids=ids, shapes=self.shapes + new.shapes, kind=kind)

    def by_shape(self, rows: Positions, column: int, kind: Kind) -> Iterator[tuple[str, Positions]]:
        """Each shape among the cells of this kind, with their positions in `rows`."""
        chosen = np.flatnonzero(self.kind[rows, column] == kind)
        ids = self.shape_ids[rows[chosen], column]
        order = np.argsort(ids, kind="stable")
        for group in np.split(order, np.flatnonzero(np.diff(ids[order])) + 1) if len(ids) else ():
            yield self.shapes[ids[group[0]]], chosen[group]

    def label(self, row: int, column: int) -> str:
        return printable(self.text[row, column])

    def quote(self, row: int, column: int) -> str:
        """A cell for a message."""
        text = self.label(row, column)
        return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def grid_of(rows: list[list[str]]) -> Grid:
    """Rows of any lengths, whose cells hold no NUL."""
    width = max(map(len, rows), default=0)
    check_cells(len(rows) * width)
    if not width:
        rows, width = [[""]], 1
    cells = list(
        chain.from_iterable(r + [""] * (width - len(r)) if len(r) < width else r for r in rows)
    )
    joined = "\0".join(cells)
    tidied = plain(joined)
    bare = list(map(str.strip, cells if tidied == joined else tidied.split("\0")))
    shapes = "\0".join(bare).encode(errors="replace").translate(BYTE_NINES).split(b"\0")
    numbering = {shape: i for i, shape in enumerate(dict.fromkeys(shapes))}
    ids = np.fromiter(map(numbering.__getitem__, shapes), np.int32, len(cells)).reshape(-1, width)
    distinct = tuple(shape.decode() for shape in numbering)
    kinds = np.array([kind_of(shape) for shape in distinct], np.int8)
    text, tidy = (
        np.fromiter(each, object, len(cells)).reshape(-1, width) for each in (cells, bare)
    )
    return Grid(text, tidy, ids, distinct, kinds[ids])


def printable(text: str) -> str:
    """One line with single spaces, and nothing that a terminal would act on."""
    if not text.isprintable():
        spaced = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
        text = "".join(c for c in spaced if unicodedata.category(c) != "Cf")
    return " ".join(text.split())
