"""Text files as people save them give the clean file's table, or say what is unclear."""

import csv
import io
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import lessonlib as ll
from lessonlib.data.tables import UnclearFile
from lessonlib.data.tables.errors import LIMITS

NAN = float("nan")
CLEAN = "town,price,rooms\nKöln,1234.5,3\nZürich,-20.25,4\nSão Paulo,7.0,12\n"
TABLE = pd.read_csv(io.StringIO(CLEAN))
GERMAN = "town;price;rooms\nKöln;1.234,50 €;3\nZürich;−20,25 €;4\nSão Paulo;7,00 €;12\n"
LONG = "x,word\n" + "".join(f"{i},w{i % 7}\n" for i in range(6000))


def read(text, /, **options):
    return ll.read_table(text.encode(), **options)


def doubt(text, /, **options):
    try:
        read(text, **options)
    except UnclearFile as unclear:
        return str(unclear)


def answers(text, message, /, **options):
    """The table that each choice gives. Any further question gets its first choice."""
    with pytest.raises(UnclearFile, match=message) as unclear:
        read(text, **options)
    chosen = [options | choice for choice in unclear.value.choices]
    return [settled(text, each) for each in chosen]


def settled(text, options):
    try:
        return read(text, **options)
    except UnclearFile as unclear:
        return read(text, **options | unclear.choices[0])


def column(*cells, **options):
    return read("id;v\n" + "".join(f"{i};{c}\n" for i, c in enumerate(cells)), **options)["v"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        GERMAN,
        "sep=;\n" + GERMAN,
        'Prices, by town\n"Made in 2024"\n\n' + GERMAN + "\nSource: a survey, 2024\n",
        "Prices,,\n,,\n" + CLEAN + ",,\n* estimated,,\n",
        "# exported, by me\nAuthor:,Ann\nYear,2024\n" + CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ",,"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("Köln", "Ko\u0308ln"),
        CLEAN.replace("1234.5", ' "$1,234.50"').replace("-20.25", "($20.25)"),
        CLEAN.rstrip(),
        CLEAN + "Total,1221.25,19\n",
    ],
)
def test_a_layout_gives_the_clean_table(text):
    assert_frame_equal(read(text), TABLE)


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_an_encoding_gives_the_clean_table(encoding):
    assert_frame_equal(ll.read_table(GERMAN.replace("−", "-").encode(encoding)), TABLE)


def test_every_kind_of_source(tmp_path, monkeypatch):
    path = tmp_path / "misnamed.xlsx"
    path.write_text(CLEAN, encoding="utf-8")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    upload = io.BytesIO(CLEAN.encode())
    for source in (path, str(path), "~/misnamed.xlsx", upload, upload, memoryview(CLEAN.encode())):
        assert_frame_equal(ll.read_table(source), TABLE)
    with pytest.raises(ValueError, match="web address"):
        ll.read_table("https://example.invalid/a.csv")
    with pytest.raises(TypeError, match='"rb"'):
        ll.read_table(io.StringIO(CLEAN))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1 234,5", "1\xa0000", "2\u202f000,25"], [1234.5, 1000, 2000.25]),
        (["CHF 1'234.50", "CHF 2’000"], [1234.5, 2000]),
        (["1,234,567", "1,234"], [1234567, 1234]),
        (["₹12,34,567.5", "₹1"], [1234567.5, 1]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["€0,123", "€1,234"], [0.123, 1.234]),
        (["12.3%", "-5 %"], [0.123, -0.05]),
        (["($5)", "$(6)", "-$7", "$-8", "−1", "+2"], [-5, -6, -7, -8, -1, 2]),
        (["1,5E-3", "2e2"], [0.0015, 200]),
        (["kr. 5,50", "kr. ,5"], [5.5, 0.5]),
        (["5,-", "-6,–", "7,50"], [5, -6, 7.5]),
        (["1,000,000,000,000,000,000,000"], [1e21]),
        (["999999999999998592", "2.5"], [999999999999998592, 2.5]),
        (["1", "-inf"], [1, -np.inf]),
        (["１２", "3"], [12, 3]),
        (["1", "", "NA", "n/a", "-", "None", "#DIV/0!", "?", "."], [1] + [NAN] * 8),
    ],
)
def test_numbers(cells, values):
    np.testing.assert_array_equal(column(*cells).to_numpy(), values)


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-01-02", "2024-03-25"],
        ["2024/1/2", "2024/3/25"],
        ["02/01/2024", "25/03/2024"],
        ["1/2/24", "3/25/24"],
        ["2.1.2024", "25.3.2024"],
        ["2 Jan 2024", "25-Mar-24"],
        ["Tuesday, January 2nd, 2024", "Mar. 25, 2024"],
        ["2. Januar 2024", "25 mars 2024"],
        ["2024年1月2日", "2024-03-25"],
        ["1/2/2024 12:00 AM", "3/25/2024 0:00"],
        ["2nd of January 2024", "3/25/2024 12:00:00 AM"],
        ["2024-01-02T01:00+01:00", "2024-03-25T00:00:00Z"],
    ],
)
def test_dates(cells):
    expected = pd.Series(["2024-01-02", "2024-03-25", None], dtype="datetime64[us]", name="v")
    pd.testing.assert_series_equal(column(*cells, "N/A"), expected)


def test_a_month_is_its_first_day():
    assert set(column("2024-03", "Mar 2024", "03/2024")) == {pd.Timestamp("2024-03-01")}


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "6.5kg"],
        ["9-", "7,50-"],
        ["25 de marzo de 2024"],
        ["01", "02", "oops"],
        ["None", "Mild", "Severe"],
        ["00123", "45678"],
        ["12345678901234567890", "9007199254740993"],
        ["+441234567890", "+441234567891"],
        ["20-45-77", "40-47-84"],
        ["Alien", "1917", "Total Recall", "Heat"],
        ["Poor", "Average", "Fair", "Good"],
    ],
)
def test_text_stays_as_written(cells):
    assert column(*cells).tolist() == cells


@pytest.mark.parametrize("cells", [["US", "NA", "DE"], ["+", "-", "+"]])
def test_a_code_that_may_mean_missing_is_a_question(cells):
    missing, kept = answers("v,n\n" + "".join(f"{cell},1\n" for cell in cells), "line 3")
    assert (missing["v"].isna().tolist(), kept["v"].tolist()) == ([False, True, False], cells)


def test_a_repeated_header_is_a_question():
    skipped, *_ = answers(CLEAN.replace("\nZ", "\ntown,price,rooms\nZ"), "line 3 is 'price'")
    assert_frame_equal(skipped, TABLE)


def test_a_row_with_values_is_not_offered_as_names():
    assert "header=" not in doubt("id,score\n1,<5\n2,7\n3,9\n")


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_a_line_break_in_a_cell_is_a_newline(end):
    assert read('a,b\n1,"x\ny"\n2,z\n'.replace("\n", end))["b"].tolist() == ["x\ny", "z"]


def test_a_column_that_does_not_fit_decimal_keeps_its_own_mark():
    assert_frame_equal(read(CLEAN, decimal=","), TABLE)


def test_missing_words_and_truths():
    assert column("red", "NA", "", "N/A").isna().tolist() == [False, True, True, True]
    assert column("TRUE", "false").tolist() == [True, False]
    assert column("TRUE", "").tolist() == [True, pd.NA]
    assert column("1.5", "-999.0", missing=-999).isna().tolist() == [False, True]


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("season", ["2008-09", "2009-10", "2010-11"]),
        ("season", [f"{year}/{year % 100 + 1:02}" for year in range(2000, 2024)]),
        ("KW", ["01/2024", "02/2024", "03/2024"]),
        ("week", [f"2024-{week:02}" for week in range(1, 21)]),
        ("lot", ["4711-01", "4711-02", "5820-03"]),
        ("version", ["1.2.10", "1.3.11", "2.1.12"]),
    ],
)
def test_labels_that_look_like_months_stay_text(name, cells):
    assert read(f"{name};v\n" + "".join(f"{cell};1\n" for cell in cells))[name].tolist() == cells


def test_the_ends_of_years():
    _, day_first, _ = answers("v\n31/12/19\n31/12/20\n31/12/21\n", "date_order=")
    assert day_first["v"].dt.year.tolist() == [2019, 2020, 2021]
    assert column("01.01.22", "01.01.23", date_order="dmy").dt.year.tolist() == [2022, 2023]


def test_a_title_above_one_column():
    assert read("Übersicht 2024\n\nco2\n316,1\n317,3\n")["co2"].tolist() == [316.1, 317.3]
    table = read("Heights\n\nheight\n170\n\n180\n")
    assert table["height"].tolist() == [170, 180]
    assert "1 of the lines had no value" in table.attrs["notes"][1]
    assert "header=1, header=3" in doubt("Survey\n\nTown\nLeeds\nYork\n")


def test_a_skipped_line_is_noted():
    assert read("a,b\n1,2\n3,4\n", skip=3).attrs["notes"] == [
        "Left out line 3 ('3 | 4'): named in skip=."
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_the_index_may_be_each_row_s_line(end):
    text = 'sep=;\nTitle\n\na;b\nx;1\n\n"y\ny";2\nz;9\nw;4\nTotal;7\n'.replace("\n", end)
    table = read(text, skip=9, line_numbers=True)
    assert (table.index.name, table["b"].to_dict()) == ("line", {5: 1, 7: 2, 10: 4})
    assert_frame_equal(table.reset_index(drop=True), read(text, skip=9))


def test_a_sheet_s_line_is_its_row_number():
    sheet = pd.DataFrame({"a": ["x\nx", None, "y"], "b": [1, None, 2]})
    sheet.to_excel(file := io.BytesIO(), index=False, startrow=2, engine="xlsxwriter")
    assert ll.read_table(file, line_numbers=True)["b"].to_dict() == {4: 1, 6: 2}


def test_one_column_settles_another():
    table, *_ = answers("a;b;c;d\n1.234;2,5;01/02/2024;13/02/2024\n", "'c' is ambiguous")
    assert (table["a"][0], table["c"][0]) == (1234, pd.Timestamp("2024-02-01"))
    assert read("a,b\n1.234,5\n")["a"][0] == 1.234


@pytest.mark.parametrize(
    ("text", "message", "option", "values"),
    [
        ('a,v\nx,"1,234"\n', "line 2 is '1,234'.*decimal=", {"decimal": "."}, [1234]),
        ("a;v\nx;1.234\n", "line 2 is '1.234'.*decimal=", {"decimal": "."}, [1.234]),
        (
            "a,v\nx,01/02/2024\n",
            "line 2 is '01/02/2024'.*date_order=",
            {"date_order": "mdy"},
            [pd.Timestamp("2024-01-02")],
        ),
        ("a,v\nx,1\n\ny,tbc\nz,3\n", "line 4 is 'tbc'.*missing=", {"missing": "tbc"}, [1, 3]),
        ("a,v\nx,tbc\ny,tbc\nz,3\n", "line 2 is 'tbc'", {"missing": ["tbc"]}, [3]),
        ('a,v\n"x\ny",1\nz,2b\n', "line 4 is '2b'.*text=", {"text": "v"}, ["1", "2b"]),
        ("a,v\nx,$1\ny,€2\n", "mixes units.*text=", {"text": ["v"]}, ["$1", "€2"]),
        ("a,v\nx,1%\ny,2\n", "mixes units", {"text": ["v"]}, ["1%", "2"]),
        ("a;v\nx;1.5\ny;2,5\n", "line 2 is '1.5' and line 3", {"skip": 3}, [1.5]),
        ("a,v\nx,1\ny,2,5\nz,3\n", r"more cells on line 3.*skip=\[3\]", {"skip": [3]}, [1, 3]),
        ("a,v,w\nx,1,2\ny,2\nz,3,4\n", "few cells on line 3.*pad=True", {"pad": True}, [1, 2, 3]),
        ("a,v\nx,1\ny,2\nTotal,9\n", "line 4.*totals=", {"totals": "keep"}, [1, 2, 9]),
        ("a,v\nx,1\nSubtotal,1\ny,2\n", "line 3.*totals=", {"totals": "drop"}, [1, 2]),
        ("a,v\n,(kg)\nx,1\ny,2\n", r"header=\[1, 2\]", {"skip": 2}, [1, 2]),
    ],
)
def test_a_doubt_is_named_with_the_argument_that_settles_it(text, message, option, values):
    with pytest.raises(UnclearFile, match=message) as unclear:
        read(text)
    assert read(text, **option)["v"].dropna().tolist() == values
    for choice in unclear.value.choices:
        assert all(f"{name}=" in str(unclear.value) for name in choice)
        assert doubt(text, **choice) != str(unclear.value)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "empty"),
        (" \n,,\n", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        ('a,b\n1,"x\n2,y\n3,z\n', {}, "quotation mark on line 2"),
        ("a,b\n1,2024-01-05\n2,2024-02-30\n3,2024-03-01\n", {}, "line 3 is '2024-02-30'"),
        ("a,b\n1,13/01/2024\n2,01/13/2024\n", {}, "line 3 is '01/13/2024'"),
        ("a,b\n1,2024-01-05 10:00Z\n2,2024-01-05 10:00\n", {}, "time zones"),
        ("a;b\n1.;1,234\n2.;2,345\n", {}, "ambiguous"),
        ("a,b\nx,y,z\np,q,r\n", {"header": 1}, "more cells on line 2"),
        ("a,b,c\nx,1,1\ny,2,2\n\nc,d,e,f\n" + "5,6,7,8\n" * 4, {}, "header=5, header=1"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
        (CLEAN, {"header": 0}, "counted from 1"),
        (CLEAN, {"header": 9}, "line 9"),
        (CLEAN, {"text": "cost"}, "the columns are"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"encoding": "ascii"}, "does not fit"),
    ],
)
def test_refusals(text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    ("text", "options", "names"),
    [
        ("cost ($),age < 5,été\n1,2,3\n", {}, ["cost ($)", "age < 5", "été"]),
        ("a,a,,a (2)\n1,2,3,4\n", {}, ["a", "a (3)", "column 3", "a (2)"]),
        (",a\n0,5\n1,6\n", {}, ["column 1", "a"]),
        (",a,b\nx,p,q\ny,r,s\nz,t,u\n", {}, ["column 1", "a", "b"]),
        ("Sales 2024,Margin 2024\n1,2\n3,4\n", {}, ["Sales 2024", "Margin 2024"]),
        ("shop,Jan 2024,Feb 2024\nN,1,2\nS,3,5\n", {}, ["shop", "Jan 2024", "Feb 2024"]),
        ("country,2019,2020\nPeru,5,6\n", {}, ["country", "2019", "2020"]),
        ("Report,Sales\nAuthor,Ann\n\nx,y\n1,2\n3,4\n5,6\n", {}, ["x", "y"]),
        ("price\n1,5\n2,25\n", {}, ["price"]),
        ('"a,b"\n"x,y"\n', {}, ["a,b"]),
        ("id,tags\n1,a;b\n2,c;d\n", {}, ["id", "tags"]),
        ("a,b\n,kg\n1,2\n", {"header": [1, 2]}, ["a", "b kg"]),
        ("1,2\n3,4\n", {"header": None}, ["column 1", "column 2"]),
    ],
)
def test_names(text, options, names):
    assert read(text, **options).columns.tolist() == names


def test_a_first_row_of_data_is_not_taken_for_names():
    with pytest.raises(ValueError, match=r"line 1.*header=None"):
        read("Ann,1.5\nBob,2.5\n")


def test_what_is_left_out_is_noted():
    notes = read("Prices\n" + CLEAN + "Total,1221.25,19\nSource: me\n").attrs["notes"]
    assert [note.split(" (")[0][-6:] for note in notes] == ["line 1", "line 7", "line 6"]
    assert read(CLEAN + "New York,,\n")["town"].iloc[-1] == "New York"


def test_what_was_left_out_or_missing_is_printed_once(capsys, tmp_path):
    read(CLEAN + "Ulm,,5\n")
    assert capsys.readouterr() == ("", "")
    notes = read(text := "Prices\n" + CLEAN + "Ulm,?,5\n").attrs["notes"]
    assert notes[1] == "Read as missing: '?' in 'price' (1)."
    assert capsys.readouterr() == ("", "\n".join([*notes, ""]))
    (tmp_path / "prices.csv").write_text(text, encoding="utf-8")
    shown = ll.picker(tmp_path / "prices.csv")._repr_mimebundle_()[0]["text/html"]
    assert (shown.count("Read as missing"), capsys.readouterr()) == (1, ("", ""))


@pytest.mark.parametrize(
    ("early", "late", "options", "expected"),
    [
        ("7", "007", {}, "007"),
        ("7.5", ' "007"', {}, "007"),
        ("7", "+441234567890", {}, "+441234567890"),
        ("7", "12345678901234567", {}, "12345678901234567"),
        ("950", "1.200", {"decimal": ","}, 1200),
        ("2024-03-25", "25 Mar 2024", {}, pd.Timestamp("2024-03-25")),
    ],
)
def test_a_late_cell_counts_like_an_early_one(early, late, options, expected):
    assert column(*[early] * 300, late, **options).iloc[-1] == expected


@pytest.mark.parametrize(
    ("early", "late"), [("950", "1.200"), ("2024-03-25", "today"), ("2024-03-25", "2024")]
)
def test_a_late_doubt_is_a_question(early, late):
    with pytest.raises(UnclearFile, match=f"line 302 is '{late}'"):
        column(*[early] * 300, late)


def test_a_word_beyond_the_parser_s_first_chunk_is_named():
    with pytest.raises(UnclearFile, match="line 300002 is 'oops'"):
        read("a,b\n" + "1,2.5\n" * 300_000 + "1,oops\n")


def test_the_table_can_be_edited_and_fitted():
    table = read("x;y;day\n1;2,5;2024-01-01\n2;4,5;2024-01-02\n3;6,5;2024-01-04\n")
    np.testing.assert_allclose(ll.fit_linear(table[["x"]], table["y"]).theta, [0.5, 2])
    table.iloc[0] = table.iloc[1]
    assert table.duplicated().sum() == 1


@pytest.mark.parametrize("cell", ["w", '"a,b"', '"a\nb"', ' "a,b"', '5" nail', '"a ""b"""'])
def test_a_long_file_is_split_like_a_short_one(cell):
    text = LONG.replace("\n3000,w4\n", f"\n\n3000,{cell}\n")
    expected = pd.read_csv(io.StringIO(text), skipinitialspace=True)
    assert_frame_equal(read(f"Title\n{text}Source: me\n"), expected)
    line = 5003 + cell.count("\n")
    with pytest.raises(ValueError, match=f"line {line} is 'oops'"):
        read(text.replace("\n5000,", "\noops,"))


@pytest.mark.parametrize("unit", ["bytes", "lines", "columns", "cells"])
def test_limits(unit, monkeypatch):
    assert LIMITS["lines"] > 1_000_000
    monkeypatch.setitem(LIMITS, unit, 2)
    with pytest.raises(ValueError, match=f"more than 2 {unit}"):
        read(CLEAN)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    rows=st.lists(
        st.tuples(
            st.text('abéß€ ,;"\n', max_size=6).map(lambda text: f"q{text}z"),
            st.integers(-(10**11), 10**11).map(lambda cents: cents / 100),
            st.dates(date(1900, 1, 1), date(2100, 1, 1)),
        ),
        min_size=1,
        max_size=8,
    ),
    separator=st.sampled_from(",;\t"),
    marks=st.sampled_from([(",", "."), (".", ","), ("\xa0", ","), ("'", "."), ("", ".")]),
    layout=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "A title\r\n\r\n"]),
)
def test_round_trip(rows, separator, marks, layout, encoding, title):
    file, spelling = io.StringIO(), str.maketrans(dict(zip(",.", marks, strict=True)))
    cells = [(word, f"{x:,.2f}".translate(spelling), f"{day:{layout}}") for word, x, day in rows]
    csv.writer(file, delimiter=separator).writerows([("word", "x", "day"), *cells])
    table = ll.read_table((title + file.getvalue()).encode(encoding))
    assert list(zip(table["word"], table["x"], table["day"].dt.date, strict=True)) == rows
