"""Rows that summarise others are left out, and rows that only look as if they do are kept."""

import io

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import lessonlib as ll
from tests.data.tables.test_reader import answers, read

RNG = np.random.default_rng(0)
DATA = pd.DataFrame(
    {
        "name": [f"p{i}" for i in range(20)],
        "x": RNG.normal(50, 9, 20).round(1),
        "n": RNG.integers(1, 90, 20),
    }
)
BODY = DATA.to_csv(index=False)
GROUPS = "reg,shop,a\nN,a,1\nN,b,2\n{},,3\nS,c,6\nS,d,3\n{},,9\n{},,12\n"


def summary(**statistics):
    rows = ((label, DATA[["x", "n"]].agg(name)) for label, name in statistics.items())
    return "".join(f"{label},{row.x:.1f},{row.n:.1f}\n" for label, row in rows)


@pytest.mark.parametrize(
    "labels",
    [
        ("N Total", "S Total", "Grand Total"),
        ("N Ergebnis", "S Ergebnis", "Gesamtergebnis"),
        ("Total N", "Total S", "Total général"),
        ("Q1 Total", "Q2 Total", "Sum"),
    ],
)
def test_subtotals_that_add_up_are_a_question(labels):
    table, _ = answers(GROUPS.format(*labels), "totals=")
    assert table["a"].tolist() == [1, 2, 6, 3]
    assert len(table.attrs["notes"]) == 3


@pytest.mark.parametrize(
    "text",
    [
        "r,s,a\nN Total,,3\nN,a,1\nN,b,2\nS Total,,9\nS,c,6\nS,d,3\n",
        "r,s,a\nN,a,1\nN,b,2\nN,Total,3\nS,c,6\nS,d,3\nS,Total,9\n",
        "r,s,a\nN,a,1\n,a,2\n,a Total,3\nN Total,,3\nS,c,6\n,c,3\n,c Total,9\nS Total,,9\n",
    ],
)
def test_other_subtotals_are_a_question(text):
    dropped, kept = answers(text, "totals=")
    assert dropped["a"].tolist() == [1, 2, 6, 3]
    assert len(kept) == text.count("\n") - 1


@pytest.mark.parametrize(
    "foot",
    [
        "\n" + summary(Mean="mean", SD="std"),
        summary(Mean="mean", SD="std"),
        ",,\n" + summary(N="count", Min="min", Median="median", Max="max", SE="sem"),
        *(summary(**{label: "sum"}) for label in ("Toplam", "Ensemble", "Total sales", "Σ")),
        summary(Total="sum", Average="mean"),
        summary(**{"": "sum"}),
        f"Total,,{DATA.n.sum()}\n",
        f"Yhteensä,,{DATA.n.sum()}\n",
    ],
)
def test_a_summary_at_the_foot_is_a_question(foot):
    table, _ = answers(BODY + foot, "totals=")
    assert_frame_equal(table, DATA, check_dtype=False)
    assert len(table.attrs["notes"]) == len(foot.strip(",\n").splitlines())


def test_a_summary_is_left_out_of_a_sheet():
    rows = [[None] * 3, *([s, *DATA[["x", "n"]].agg(s)] for s in ("mean", "std"))]
    sheet = pd.DataFrame([*DATA.to_numpy(), *rows], columns=DATA.columns)
    sheet.to_excel(file := io.BytesIO(), index=False, engine="xlsxwriter")
    assert_frame_equal(ll.read_table(file, totals="drop"), DATA, check_dtype=False)


def test_a_total_may_spoil_its_columns():
    rows = "".join(f"2024-03-0{i},{150 + 7 * i}\n" for i in range(1, 8))
    assert read(f'day,v\n{rows}Total,"1,246"\n').dtypes.tolist() == ["datetime64[us]", "int64"]


@pytest.mark.parametrize(
    "text",
    [
        BODY + "\nMean,1,2\nSD,3,4\n",
        "a,v\np,121\nq,253\nr,17\nToplam,391\n",
        "a,v\np,1\nq,2\nr,3\ns,4\nt,10\n",
        "a,v\nProtein,5\nProtein Total,7\nUrea,2\nProtein Total,6\n",
        "a,v\n" + "".join(f"d{i},{(-1) ** i}\n" for i in range(41)) + "z,1\n",
        "a,v\nPoor,1\nGood,7\nAverage,2\n",
    ],
)
def test_a_summary_in_doubt_is_a_question(text):
    dropped, kept = answers(text, "totals=")
    assert len(dropped) < len(kept)


@pytest.mark.parametrize(
    "text",
    [
        "a,v\np,1\nq,2\nr,3\n",
        "a,v,w\np,10,2\nq,20,3\nr,30,5\n",
        "a,v\nAnn,3\nBob,5\nCy,4\nMax,5\n",
        "a,v\nNY,30\nRI,5\nSC,14\nSD,4\n",
        "a,v\nVirginia,5\nWest Virginia,5\nYork,2\nNew York,2\n",
        "a,v\n" + "".join(f"d{i},{2**i}\n" for i in range(14)),
        BODY + "\nlate,48.2,7\nlater,51.5,60\n",
    ],
)
def test_a_coincidence_is_data(text):
    assert len(read(text)) == len(text.replace("\n\n", "\n").splitlines()) - 1


def test_one_column_of_skewed_counts_that_adds_up_is_only_a_question():
    counts = [7, 1, 1, 6, 21, 5, 17, 10, 1, 1, 3, 0, 73]
    with pytest.raises(ValueError, match="totals="):
        read("shop,returns\n" + "".join(f"s{i},{n}\n" for i, n in enumerate(counts)))


@pytest.mark.parametrize(
    "text",
    [
        BODY + summary(EU="sum") + "Norway,48.5,3\n",
        BODY + summary(Keskiarvo="mean", Keskihajonta="std"),
        BODY + summary(Toplam="sum", Ortalama="mean"),
        GROUPS.format("N Yhteensä", "S Yhteensä", "Kaikki"),
        GROUPS.format("N Average", "S Average", "Grand Average"),
    ],
)
def test_a_summary_under_an_unknown_label_stays_until_it_is_skipped(text):
    last = text.count("\n")
    assert (len(read(text)), len(read(text, skip=last, totals="keep"))) == (last - 1, last - 2)


@pytest.mark.parametrize("label", ["Total", "TOTAL:", "Grand Total", "Summe", "Gesamtergebnis"])
def test_a_plain_total_that_adds_up_is_left_out(label):
    assert_frame_equal(table := read(BODY + summary(**{label: "sum"})), DATA, check_dtype=False)
    assert table.attrs["notes"][0].startswith(f"Left out line 22 ('{label} |")
