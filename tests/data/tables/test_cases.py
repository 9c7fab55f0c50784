"""Files in which a guess would change a value, and tables that pandas wrote."""

import io
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import lessonlib as ll
from lessonlib.data.tables import UnclearFile
from tests.data.tables.test_reader import answers, column, read

REAL = Path(__file__).parents[4] / "shared" / "real"
LABELS = [
    *("Below average", "Average", "Total", "Total Recall", "Mean", "Max", "SD", "None", "Sum"),
    *("a,b", "a;b", "a|b", "a\tb", "two words", 'say "hi"', '5" nail', "two\nlines", "O'Neil"),
    *("# of rooms", "#1", "* starred", "time:", "price (€)", "Köln", "東京", "5m", "0-", "K/2 500"),
]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["2024/03/05 9:14:02 AM GMT+1"], ["2024-03-05 09:14:02"]),
        (["2024-03-04 00:00:00+09:00"], ["2024-03-04"]),
        (["2024-03-30 00:00+01:00", "2024-04-01 00:00+02:00"], ["2024-03-30", "2024-04-01"]),
        (["2024-03-05 9:14 GMT+1", "2024-03-05 9:14Z"], ["2024-03-05 08:14", "2024-03-05 09:14"]),
    ],
)
def test_time_zones(cells, values):
    assert column(*cells).tolist() == [*map(pd.Timestamp, values)]


def test_the_header_above_an_index_is_kept():
    text = ",sales,growth\n0,10,inf\n1,14,0.4\n2,7,-0.5\n"
    assert read(text)["growth"].tolist() == [np.inf, 0.4, -0.5]
    with pytest.raises(UnclearFile, match="'growth' holds numbers, but line 2 is 'unknown'"):
        read(text.replace("inf", "unknown"))
    assert read(",2019,2020\nFrance,1.5,2.5\nSpain,3.5,4.1\n")["2020"].tolist() == [2.5, 4.1]


def test_a_last_row_is_not_dropped_for_its_label():
    assert len(read("rating,n\nExcellent,12\nGood,20\nPoor,4\nBelow average,12\n")) == 4
    tables = answers("firm,a,b\nP,6,23\nQ,6,64\nR,3,35\nTotal,5,30\n", "totals=")
    assert [*map(len, tables)] == [3, 4]


def test_a_century_is_a_question():
    early, late, *_ = answers("born\n3/25/55\n7/14/62\n1/30/75\n", "first_year=")
    assert early["born"].dt.year.tolist() == [1955, 1962, 1975]
    assert late["born"].dt.year.tolist() == [2055, 2062, 1975]


def test_na_among_words_is_in_plain_view():
    assert "'NA' in 'region'" in read("region,y\nEurope,5\nNA,9\nAsia,4\n").attrs["notes"][0]
    table = read(text := '"state","y"\n"NY",1\nNA,2\n"CA",5\n')
    assert table["state"].isna().tolist() == [False, True, False]
    assert table.attrs["notes"] == ["Read as missing: 'NA' in 'state' (1)."]
    assert read(text, text="state")["state"].tolist() == ["NY", "NA", "CA"]


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "5 mg", "10 mg"],
        ["5m", "12m"],
        ["0-", "5-", "10-"],
        ["2010-11", "2010-11"],
        ["K/2 500", "3001", "3002", "ZZ 71", "3950", "Q 8", "4100"],
    ],
)
def test_labels_stay_text(cells):
    assert read("v,y\n" + "".join(f"{cell},1\n" for cell in cells))["v"].tolist() == cells


@pytest.mark.skipif(not REAL.exists(), reason="needs ../shared/real")
def test_real_files():
    expected = pd.read_csv(REAL / "auto-mpg.data", sep=r"\s+", na_values="?")
    assert_frame_equal(table := ll.read_table(REAL / "auto-mpg.data"), expected, check_dtype=False)
    assert table.shape == (398, 9)
    assert_frame_equal(ll.read_table(REAL / "Default.csv"), pd.read_csv(REAL / "Default.csv"))


def random_table(rng):
    rows = rng.choice([1, 2, 3, 5, 8, 50])
    kinds = [
        lambda: rng.choice(LABELS),
        lambda: rng.randint(-3, 9),
        lambda: rng.randint(1990, 2030),
        lambda: f"{rng.randint(0, 99):03}",
        lambda: rng.choice([rng.gauss(0, 1e4), round(rng.uniform(1, 9), 3), 1e-7, np.nan]),
        lambda: rng.random() < 0.5,
        lambda: pd.Timestamp("2020") + pd.Timedelta(hours=rng.randint(0, 9999)),
    ]
    first, *others = rng.sample([*LABELS[:12], *LABELS[-11:], "2019", "2020"], rng.randint(1, 4))
    table = {first: rng.choice(kinds[:4])} | {name: rng.choice(kinds) for name in others}
    return pd.DataFrame({name: [cell() for _ in range(rows)] for name, cell in table.items()})


@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])
def test_a_table_from_pandas_comes_back_the_same_or_gets_a_question(form):
    rng, same, runs = random.Random(form), 0, 60 if form == "xlsx" else 200
    for _ in range(runs):
        table, index, file = random_table(rng), rng.random() < 0.5, io.BytesIO()
        if form == "xlsx":
            table.to_excel(file, index=index, engine="xlsxwriter")
        else:
            table.to_csv(file, index=index, sep=form)
        try:
            found = ll.read_table(file, quiet=True)
        except UnclearFile:
            continue
        expected = table.reset_index(names="column 1") if index else table
        assert_frame_equal(found, expected, check_dtype=False, rtol=1e-14, atol=0, obj=f"{table}")
        same += 1
    assert same > runs / 2
