"""How long the reader takes, and how soon it refuses. Run: python benchmarks/reading.py"""

import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

from forecaster.data import limits
from forecaster.data.load import load
from forecaster.errors import ForecasterError

ROWS, COLUMNS = 20_000, 12
STYLES = {  # separator, decimal mark, date
    "ISO, commas": (",", ".", "%Y-%m-%d"),
    "day first, semicolons": (";", ",", "%d.%m.%Y"),
    "quoted": ('","', ".", "%m/%d/%Y"),
    "aligned": ("  ", ".", "%d %b %Y"),
}


def rates(rows: int) -> list[tuple]:
    walks = 3 + np.cumsum(np.random.default_rng(0).normal(0, 0.02, (rows, COLUMNS)), axis=0)
    days = np.datetime64("1650-01-01" if rows > 100_000 else "1960-01-01") + np.arange(rows)
    return list(zip(days.tolist(), np.round(walks, 4).tolist(), strict=True))


def write_text(path: Path, rows: int, separator: str, mark: str, spelling: str) -> None:
    width = 8 if separator.isspace() else 0
    lines = [separator.join(["Date", *(f"R{i}" for i in range(COLUMNS))])]
    for day, values in rates(rows):
        cells = (f"{value:{width}.4f}".replace(".", mark) for value in values)
        lines.append(separator.join([day.strftime(spelling), *cells]))
    quote = '"' if '"' in separator else ""
    path.write_text("".join(f"{quote}{line}{quote}\n" for line in lines))


def best(job: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def reading_time(path: Path, rows: int) -> float:
    assert [len(series.values) > 0.99 * rows for series in load(path).series] == [True] * COLUMNS
    return best(lambda: load(path), 5)


def refusal(path: Path) -> str:
    start = time.perf_counter()
    try:
        load(path)
    except ForecasterError as error:
        return f"{time.perf_counter() - start:.3f} s  {error}"
    raise AssertionError(f"{path.name} was not refused")


def main(folder: Path) -> None:
    path = folder / "rates.csv"
    for name, style in STYLES.items():
        times = []
        for rows in (10 * ROWS, ROWS):
            write_text(path, rows, *style)
            times.append(reading_time(path, rows))
        large, small = times
        print(f"{name:<22} {small:.3f} s; ten times the rows {large:.2f} s ({large / small:.1f} x)")
    write_text(path, ROWS, *STYLES["ISO, commas"])
    peer = best(lambda: pd.read_csv(path, index_col=0, parse_dates=True), 3)
    print(f"{'pandas, told the form':<22} {peer:.3f} s")

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for day, values in rates(ROWS):
        sheet.append([day, *values])
    book.save(folder / "rates.xlsx")
    print(f"{'xlsx':<22} {reading_time(folder / 'rates.xlsx', ROWS):.3f} s")

    with (folder / "size.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (folder / "cells.csv").write_bytes(b"1.5,2.5\n" * (limits.CELLS // 2 + 1))
    (folder / "aligned.txt").write_bytes(b"1.5 2.5\n" * (limits.CELLS // 2 + 1))
    with (
        zipfile.ZipFile(
            folder / "unpacked.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("xl/worksheets/sheet1.xml", "w") as member,
    ):
        for _ in range(limits.UNPACKED_BYTES // limits.MEGABYTE + 1):
            member.write(b" " * limits.MEGABYTE)
    for name in ("size.csv", "cells.csv", "aligned.txt", "unpacked.xlsx"):
        print(f"{'refused in':<22} {refusal(folder / name)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
