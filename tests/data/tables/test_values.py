"""Numbers and dates keep their scale and meaning, or the reader asks."""

import numpy as np
import pandas as pd
import pytest

from lessonlib.data.tables import UnclearFile
from tests.data.tables.test_reader import NAN, answers, column, read


def csv(*cells, name="v"):
    return f"id,{name}\n" + "".join(f"{i},{cell}\n" for i, cell in enumerate(cells))


def notes(text, /, **options):
    return " ".join(read(text, **options).attrs["notes"])


def days(*texts):
    return [pd.Timestamp(text) for text in texts]


def test_a_mark_from_another_column_is_noted_and_can_be_overruled():
    text = "mass;price\n52.520;12,50\n48.137;13,20\n"
    assert read(text)["mass"].tolist() == [52520, 48137]
    assert "'mass' takes its decimal mark ',' from another column" in notes(text)
    assert read(text, decimal=".").iloc[0].tolist() == [52.52, 12.5]
    assert not notes("a,b,c\n1.234,2.5,7\n") + notes("a;b\n1.234,5;2,5\n")


def test_a_latitude_does_not_borrow_thousands():
    point, comma, _ = answers("lat;price\n52.520;12,50\n48.137;13,20\n", "'52.520'")
    assert (point.iloc[0].tolist(), comma.iloc[0].tolist()) == ([52.52, 12.5], [52520, 12.5])


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (csv("1.200 €", "12.500 €", "950 €"), [1200, 12500, 950]),
        (csv("$12.990", "$990"), [12990, 990]),
        (csv("$12.990", "$5.490"), [12990, 5490]),
        (csv("1.200", "950", name="price (EUR)"), [1200, 950]),
        ("stars,v\n4.5,$12.995\n3.5,$990\n", [12995, 990]),
    ],
)
def test_money_with_three_decimals_is_a_question(text, values):
    assert answers(text, "for thousands")[0].iloc[:, 1].tolist() == values


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "950"], [1.234, 950]),
        (["$1.200", "$0.125", "$2"], [1.2, 0.125, 2]),
        (["$5", "0", "0.00", "0", "$6"], [5, 0, 0, 0, 6]),
        (["", "$5", "6", "7", "8"], [NAN, 5, 6, 7, 8]),
        (["5%", "0"], [0.05, 0]),
        (['" $1,200.00 "', " $-   ", " $(45.00)", "$ -"], [1200, 0, -45, 0]),
        (['"1.200,00 €"', " -   € ", '"-45,00 €"', "-"], [1200, 0, -45, NAN]),
        (["3.7", ":", ":"], [3.7, NAN, NAN]),
    ],
)
def test_numbers_that_need_no_question(cells, values):
    np.testing.assert_array_equal(read(csv(*cells))["v"], values)


@pytest.mark.parametrize(
    ("cells", "odd", "rest"),
    [
        (["70", "154 lb", "80", "75"], "line 3 is '154 lb'", [70, 80, 75]),
        (["500 g", "2", "1.5"], "line 2 is '500 g'", [2, 1.5]),
        (["3.7", ": c", ":"], "line 3 is ': c'", [3.7]),
        (["5 kg", "0", "0"], "line 2 is '5 kg'", [0, 0]),
    ],
)
def test_an_odd_unit_or_flag_is_named(cells, odd, rest):
    missing, *_, text = answers(csv(*cells), odd)
    assert (missing["v"].dropna().tolist(), text["v"].tolist()) == (rest, cells)


def test_a_currency_on_one_late_figure_is_named():
    (table,) = answers(csv("70", "€15", "80"), "line 3 is '€15'")
    assert table["v"].tolist() == ["70", "€15", "80"]


def test_the_price_of_fuel_is_a_question_too():
    assert answers(csv("$3.499", "$3.510"), "for decimals")[1]["v"].tolist() == [3.499, 3.51]


def test_a_heading_is_not_money_for_holding_a_currency_s_letters():
    assert read("Frequency,COUNTRY\n1.250,2.125\n").iloc[0].tolist() == [1.25, 2.125]


@pytest.mark.parametrize(
    "cells",
    [
        ["100.00 CR", "50.00 DR"],
        ["120 p", "340 e"],
        ["1.2M", "500k", "3M"],
        ["12*", "13 (p)"],
        ["1.250 kg", "2 kg"],
        ["5 kg", "6 kg", "7", "8 kg"],
        ["3.7 u", "6.2 b", "5.1"],
    ],
)
def test_figures_with_flags_or_measures_stay_text(cells):
    assert column(*cells).tolist() == cells


@pytest.mark.parametrize(
    "cells",
    [
        ["4A", "12B", "7"],
        ["4 A", "12 B"],
        ["1st", "2nd"],
        ["1 Jan", "2 Feb"],
        ["9 am", "2 pm"],
        ["1.6 TDI", "Hybrid", "Electric"],
        ["$", "$$", "$-"],
        ["Q1", "Q2"],
        ["01.2024", "10.2025"],
        ["2024M01", "2025-M10"],
        ["2024 Q1", "2025-Q4"],
        ["2024Q1", "Q4 2025"],
        ["1234M05", "5678M11"],
        ["12ABC34", "56DEF78"],
        ["45.11.10", "47.11.20"],
    ],
)
def test_codes_stay_text(cells):
    assert column(*cells).tolist() == cells


@pytest.mark.parametrize(
    "written",
    [
        pd.date_range("2024-03-01", "2024-03-28"),
        pd.date_range("2024-01-01", periods=6, freq="MS"),
        pd.date_range("2015-01-05", periods=200, freq="17D"),
    ],
)
@pytest.mark.parametrize("layout", ["%y/%m/%d", "%y.%m.%d"])
def test_dates_that_may_start_with_the_year_are_a_question(written, layout):
    tables = answers(csv(*written.strftime(layout)), "date_order='ymd'")
    assert written.tolist() in [table["v"].tolist() for table in tables]


@pytest.mark.parametrize(
    "written",
    [
        pd.date_range("2024-03-25", periods=1),
        pd.date_range("2024-03-25", periods=2),
        pd.date_range("2020-01-31", periods=60, freq="ME"),
        pd.date_range("2020-01-15", periods=60, freq=pd.DateOffset(months=1)),
    ],
)
@pytest.mark.parametrize("layout", ["%d/%m/%y", "%d.%m.%y", "%m/%d/%y"])
def test_ordinary_short_years_are_not(written, layout):
    assert column(*written.strftime(layout)).tolist() == written.tolist()


def test_a_mistyped_day_does_not_make_it_a_year():
    with pytest.raises(UnclearFile, match="'32/03/24'"):
        column("25/03/24", "26/03/24", "32/03/24")


@pytest.mark.parametrize(
    "cells",
    [
        ["01JAN2024", "1oct25"],
        ["01JAN2024:00:00:00", "01OCT2025 00:00"],
    ],
)
def test_short_spellings_of_dates(cells):
    assert column(*cells, "").dropna().tolist() == days("2024-01-01", "2025-10-01")


@pytest.mark.parametrize("cells", [["10.2024", "11.2024"], ["2024.10", "2024.11"]])
def test_a_month_that_may_be_a_number_is_one_unless_kept_as_text(cells):
    assert column(*cells).tolist() == list(map(float, cells))
    assert column(*cells, text="v").tolist() == cells


@pytest.mark.parametrize(
    "cells", [["1.2011", "1.1987"], ["1.2024", "2.5071"], ["2024.25", "2024.50"]]
)
def test_four_figures_are_not_always_a_year(cells):
    assert column(*cells).tolist() == list(map(float, cells))


def test_quarters_may_be_names():
    assert read("geo,2024-Q1,2024M04\nDE,1,2\n").columns.tolist() == ["geo", "2024-Q1", "2024M04"]


def test_serial_dates_stay_numbers():
    assert read(csv(45376, 45377, name="Date"))["Date"].tolist() == [45376, 45377]


def test_percentages_are_noted():
    assert notes(csv("12%", name="disc")) == "Column 'disc' was in per cent, so 12% is 0.12."
    assert not notes(csv("12", name="disc (%)")) + notes(csv("12%"), text="v")
