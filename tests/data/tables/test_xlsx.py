"""Workbooks give the same table as text files, and hide nothing."""

import io
import zipfile
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal

import lessonlib as ll
from lessonlib.data.tables.source import LIMITS

ROWS = [["town", "price"], ["Köln", 1.234], ["Bonn", 5]]


@pytest.fixture
def workbook(tmp_path):
    def write(edit=None, at=(0, 0), **sheets):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for i, row in enumerate(rows):
                    sheet.write_row(at[0] + i, at[1], row)
            if edit:
                edit(sheet)
        return path

    return write


def rewrite(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(old, new))
    return path


def test_a_report_gives_the_clean_table(workbook):
    rows = [
        ["Sales"],
        [],
        ["code", "price", "n", "day", "paid"],
        ["007", 1.234, 1, date(2024, 2, 1), True],
        [12345678901, " 2.5 ", "2", datetime(2024, 2, 2, 10, 30), False],
        ["Total", 3.734, 3],
    ]
    clean = (
        b"code,price,n,day,paid\n007,1.234,1,2024-02-01,TRUE\n"
        b"12345678901,2.5,2,2024-02-02 10:30,FALSE\n"
    )
    assert_frame_equal(ll.read_table(workbook(at=(2, 1), data=rows)), ll.read_table(clean))


@pytest.mark.parametrize("cell", ["tbc", "2,5", date(2024, 1, 1)])
def test_a_doubtful_cell_is_named(workbook, cell):
    with pytest.raises(ValueError, match=r"'price' .* line 6 is"):
        ll.read_table(workbook(at=(2, 26), data=[*ROWS, ["Ulm", cell]]))


def test_sheets(workbook):
    assert len(ll.read_table(workbook(cover=[["Read me"]], blank=[], data=ROWS))) == 2
    path = workbook(old=ROWS, new=ROWS[:2])
    with pytest.raises(ValueError, match="sheet='old' or sheet='new'"):
        ll.read_table(path)
    assert [len(ll.read_table(path, sheet=sheet)) for sheet in ("old", "new", 1, 2)] == [2, 1, 2, 1]
    with pytest.raises(ValueError, match="sheet must be"):
        ll.read_table(path, sheet=0)


@pytest.mark.parametrize(("value", "expected"), [(7, [7]), ("#DIV/0!", []), ("#N/A", [])])
def test_a_formula_gives_its_saved_value_and_an_error_is_missing(workbook, value, expected):
    path = workbook(lambda sheet: sheet.write_formula("B2", "=B3", None, value), data=ROWS)
    assert ll.read_table(path)["price"].dropna().tolist() == [*expected, 5]


@pytest.mark.parametrize("saved", [b"<v>0</v>", b"<v></v>", b"<v />", b""])
def test_a_formula_never_worked_out_is_refused(workbook, saved):
    path = rewrite(
        workbook(data=[*ROWS, ["Ulm", "=B3*2"]]), b"<v>0</v></c></row>", saved + b"</c></row>"
    )
    with pytest.raises(ValueError, match=r"cell B4 .* no saved value"):
        ll.read_table(path)


def test_a_merged_label_covers_its_rows(workbook):
    rows = [ROWS[0], [None, 1], [None, 2]]
    path = workbook(lambda sheet: sheet.merge_range("A2:A3", "Ulm"), data=rows)
    assert_frame_equal(ll.read_table(path), pd.DataFrame({"town": "Ulm", "price": [1, 2]}))


def test_a_huge_workbook_is_refused(workbook, monkeypatch):
    with pytest.raises(ValueError, match="50,000,000 cells"):
        ll.read_table(workbook(lambda sheet: sheet.write("XFD1048576", 1), data=ROWS))
    overstated = rewrite(workbook(data=ROWS), b'ref="A1:B3"', b'ref="A1:XFD1048576"')
    assert len(ll.read_table(overstated)) == 2
    monkeypatch.setitem(LIMITS, "bytes when unpacked", 1000)
    with pytest.raises(ValueError, match="when unpacked"):
        ll.read_table(overstated)


def test_a_damaged_or_old_workbook_is_refused(workbook):
    for content in (workbook(data=ROWS).read_bytes()[:900], b"\xd0\xcf\x11\xe0" + bytes(600)):
        with pytest.raises(ValueError, match="save it as xlsx"):
            ll.read_table(content)


@pytest.mark.parametrize(
    ("shown", "values"),
    [("[h]:mm", ["1 day, 2:24:00", "6:00:00"]), ("0%", [1.1, 0.25]), ('0.0"%"', [1.1, 0.25])],
)
def test_a_format_does_not_change_the_scale(shown, values):
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_column("B2", ["v", 1.1, 0.25], book.add_format({"num_format": shown}))
    assert ll.read_table(file)["v"].tolist() == values


def test_a_true_number_is_never_taken_for_thousands(workbook):
    path = workbook(data=[["price (EUR)", "n"], [1.234, "1.234"], [5, "5"]])
    assert ll.read_table(path, decimal=",").iloc[0].tolist() == [1.234, 1234]


def test_a_workbook_saved_by_libreoffice():
    """It has a title, dates, per cent, formulas for two columns and a total, and a #DIV/0!."""
    table = ll.read_table(Path(__file__).with_name("libreoffice.xlsx"))
    expected = {
        "town": ["Köln", "Bonn", "Ulm"],
        "day": pd.to_datetime(["2024-02-01", "2024-02-02", "2024-03-25"]).as_unit("us"),
        "units": [4, 0, 10],
        "share": [0.125, 0.375, 0.5],
        "sales": [5, 0, 12.5],
        "share each": [0.03125, None, 0.05],
    }
    assert_frame_equal(table.assign(day=table["day"].dt.as_unit("us")), pd.DataFrame(expected))
    title, total, missing = table.attrs["notes"]
    assert ("'Sales by town'" in title, "line 7 ('Total" in total) == (True, True)
    assert missing == "Read as missing: '#DIV/0!' in 'share each' (1)."


def test_a_unit_typed_among_true_numbers_is_named(workbook):
    with pytest.raises(ValueError, match="line 4 is '154 lb'"):
        ll.read_table(workbook(data=[*ROWS, ["Ulm", "154 lb"]]))
