"""Time read_table beside pandas, which is handed the right arguments.

Run as `python -m benchmarks.tables`. Each contender's table is checked against the original.
"""

import argparse
import io
import time
from statistics import median

import numpy as np
import pandas as pd
import xlsxwriter

import lessonlib as ll

GERMAN = str.maketrans(",.", ".,")


def make_table(rows):
    rng = np.random.default_rng(rows)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1500, rows), unit="D")
    return pd.DataFrame(
        {
            "town": rng.choice(["Köln", "Zürich", "Paris", "Málaga"], rows),
            "day": days.as_unit("us"),
            "units": rng.integers(0, 900, rows),
            "price": rng.lognormal(7, 1, rows).round(2),
            "score": rng.normal(size=rows).round(4),
        }
    )


def clean(table):
    def peer(engine):
        return lambda file: pd.read_csv(file, engine=engine, parse_dates=["day"])

    return table.to_csv(index=False).encode(), [peer("c"), peer("pyarrow")]


def messy(table):
    """As a German Excel saves a report. pandas' pyarrow engine has no `thousands`."""

    def peer(file):
        style = {"sep": ";", "decimal": ",", "thousands": ".", "encoding": "cp1252", "skiprows": 2}
        read = pd.read_csv(file, dtype={"day": "str"}, **style)
        price = read["price"].str.removesuffix(" €").str.replace(".", "").str.replace(",", ".")
        day = pd.to_datetime(read["day"], format="%d.%m.%Y")
        return read.assign(price=price.astype(float), day=day)

    prices = [f"{price:,.2f} €".translate(GERMAN) for price in table["price"]]
    style = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "lineterminator": "\r\n"}
    text = table.assign(price=prices).to_csv(index=False, **style)
    return f"Sales by town\r\n\r\n{text}".encode("cp1252"), [peer]


def xlsx(table):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for j, (name, column) in enumerate(table.items()):
            sheet.write_column(0, j, [name, *column.tolist()])
    return file.getvalue(), [lambda file: pd.read_excel(file, engine="calamine")]


def seconds(read, content, table):
    file, start = io.BytesIO(content), time.perf_counter()
    result = read(file)
    taken = time.perf_counter() - start
    pd.testing.assert_frame_equal(result.astype(table.dtypes), table, check_exact=False)
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", type=int, default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--most-xlsx-rows", type=int, default=100_000, help="slow to write")
    parser.add_argument("--rounds", type=int, default=3)
    options, results = parser.parse_args(), {}
    for form in (clean, messy, xlsx):
        for rows in options.rows:
            if form is xlsx and rows > options.most_xlsx_rows:
                continue
            content, peers = form(table := make_table(rows))
            rounds = [
                [seconds(read, content, table) for read in (ll.read_table, *peers)]
                for _ in range(options.rounds)
            ]
            ours, *theirs = (1000 * median(times) for times in zip(*rounds, strict=True))
            results[form.__name__, rows] = {
                "MB": len(content) / 1e6,
                "lessonlib ms": ours,
                "pandas ms": theirs[0],
                "best pandas engine ms": min(theirs),
                "speed-up": min(theirs) / ours,
            }
    print(pd.DataFrame(results).T.round(2).to_string())


if __name__ == "__main__":
    main()
