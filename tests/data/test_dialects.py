"""Random series in random dialects come back as they were written."""

import csv
import io
from contextlib import suppress
from datetime import date, timedelta

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from forecaster.data.choices import Choices
from forecaster.data.findings import findings_of
from forecaster.data.reading.reader import read
from forecaster.errors import ForecasterError

SPELLINGS = [
    "%Y-%m-%d",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%y",
    "%Y%m%d",
    "%b %d, %Y",
]
NAMES = {
    "utf-8": ["Rate", "Échéance à 3 mois", "国債", "Bid; ask", 'The "fix"', "3M, offered"],
    "cp1252": ["Börsenzins €", "Año 5", "Dépôt"],
    "cp932": ["無担保コール", "10年", "Rate"],
}
NAMES |= dict.fromkeys(["utf-8-sig", "utf-16"], NAMES["utf-8"])


@st.composite
def files(draw):
    encoding = draw(st.sampled_from(sorted(NAMES)))
    names = draw(st.lists(st.sampled_from(NAMES[encoding]), min_size=1, max_size=3, unique=True))
    separator = draw(st.sampled_from(",;\t|"))
    mark, places = draw(st.sampled_from(".,")), draw(st.sampled_from([1, 2, 4, 6]))
    spelling, missing = draw(st.sampled_from(SPELLINGS)), draw(st.sampled_from(["", ".", "N/A"]))
    # A day past the 12th settles the order of day and month.
    start = date(draw(st.integers(1970, 2020)), draw(st.integers(1, 12)), draw(st.integers(13, 28)))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    gaps = random.integers(1, 5, draw(st.integers(4, 30)))
    days = [start + timedelta(int(offset)) for offset in np.cumsum(gaps) - gaps[0]]
    values = np.round(random.uniform(-2, 15, (len(days), len(names))), places)
    values[values == 0] = 1
    values[3:][random.random(values[3:].shape) < 0.2] = np.nan

    rows = [
        [
            day.strftime(spelling),
            *(missing if v != v else f"{v:.{places}f}".replace(".", mark) for v in row),
        ]
        for day, row in zip(days, values, strict=True)
    ]
    rows = [["Date", *names], *(rows[::-1] if draw(st.booleans()) else rows)]
    if draw(st.booleans()):
        rows = list(zip(*rows, strict=True))
    rows = [["Market data"], []] * draw(st.booleans()) + rows + [[], ["End"]] * draw(st.booleans())
    text = io.StringIO()
    quoting = draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
    ending = draw(st.sampled_from(["\n", "\r\n", "\r"]))
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    return (
        text.getvalue().encode(encoding),
        encoding,
        names,
        np.array(days, "datetime64[D]"),
        values,
    )


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(files())
def test_round_trip(file):
    content, encoding, names, days, values = file
    for told in (None, encoding):
        table = read(content, Choices(encoding=told)).table
        for series, column in zip(table.series, values.T, strict=True):
            np.testing.assert_array_equal(series.values, column[~np.isnan(column)])
            np.testing.assert_array_equal(series.dates, days[~np.isnan(column)])
    assert [series.name for series in table.series] == names


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    files(),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.binary(max_size=3)), max_size=6),
)
def test_mangled_bytes_give_a_series_or_a_clear_error(file, cuts):
    content = file[0]
    for share, length, inserted in cuts:
        at = int(share * len(content))
        content = content[:at] + inserted + content[at + length :]
    with suppress(ForecasterError):
        for series in read(content, Choices()).table.series:
            assert len(series.values)
            assert np.isfinite(series.values).all()
            assert series.dates is None or (np.diff(series.dates).astype(int) > 0).all()
            assert all(found.last < len(series.values) for found in findings_of(series))
