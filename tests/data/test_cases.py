import numpy as np
import openpyxl
import pytest

from forecaster.data.cases import read_sheet
from forecaster.data.recipe import Source
from forecaster.errors import ForecasterError

ROWS = [(1.5 + n % 4, 0.25 * (n * n % 7), "Yes" if n % 3 else "No") for n in range(12)]
LINES = [f"{a},{b},{c}" for a, b, c in ROWS]
CLEAN = "\n".join(["size,weight,sick", *LINES])


def read(text, column=None):
    sheet = read_sheet(Source("cases", text=text))
    return sheet.cases(sheet.column_named(column))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\n".join(LINES),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace("Yes", "YES ", 2),
        "A study, 1990\n\n" + CLEAN.replace("\n", "\n\n") + "\n\nSource: a clinic",
        "@relation x\n@attribute size real\n@data\n" + "\n".join(LINES),
        "\n".join([",size,weight,sick", *(f"{5 * n % 12},{row}" for n, row in enumerate(LINES))]),
        "\n".join(f"{c},{a},{b}" for a, b, c in ROWS),
        "\n".join(["size,weight,code,sick", *(f"{a},{b},{len(c)},{c}" for a, b, c in ROWS)]),
        "\n".join([",0,1,2", *(f"{n},{line}" for n, line in enumerate(LINES))]),
        "\n".join(
            ["Class,name,size,weight,patient id"]
            + [f"{c},P{n},{a},{b},{n * n}" for n, (a, b, c) in enumerate(ROWS)]
        ),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(text):
    cases = read(text)
    assert cases.inputs.tolist() == [[a, b] for a, b, _ in ROWS]
    assert [cases.classes[label] for label in cases.labels] == [c.lower() for *_, c in ROWS]


def test_a_workbook_with_numbered_classes(tmp_path):
    book = openpyxl.Workbook()
    for row in [("size", "weight", "sick"), *((a, b, int(c == "Yes")) for a, b, c in ROWS)]:
        book.active.append(row)
    book.save(path := tmp_path / "cases.xlsx")
    assert np.array_equal(read_sheet(Source(str(path))).cases().labels, read(CLEAN).labels)


@pytest.mark.parametrize("titles", ["BID,MID", "Index,Yield"])
def test_prices_are_not_taken_for_row_numbers(titles):
    assert np.array_equal(read(CLEAN.replace("size,weight", titles)).inputs, read(CLEAN).inputs)


def test_minus_is_a_class_beside_plus():
    cases = read(CLEAN.replace("Yes", "+").replace("No", "-"))
    assert (cases.classes, len(cases.labels)) == (("+", "-"), len(ROWS))


def test_gaps_and_text_inputs_are_dealt_with_and_noted():
    cases = read(
        "size,colour,sick\n1,red,a\n?,blue,b\n3,red,a\n9,red,b\n5,blue,\n2,red,none\n3,red,a"
    )
    assert cases.inputs.T.tolist() == [[1, 3, 3, 9, 2, 3], [1, 0, 1, 1, 1, 1]]
    assert cases.classes == ("a", "b", "none")
    assert [note[-2] for note in cases.notes[1:]] == ["1", "1"]


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CLEAN, "height", "They are: size, weight, sick"),
        (CLEAN.replace("No", "Yes"), None, "has one value"),
        ("a,b\n1,x", None, "from four to"),
    ],
)
def test_a_table_that_cannot_be_classified_says_why(text, column, cause):
    with pytest.raises(ForecasterError, match=cause):
        read(text, column)
