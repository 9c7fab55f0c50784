"""Time read_table beside pandas. The target is at most three times as long.

Run as `python -m benchmarks.tables`. For a clean file, pandas is `pd.read_csv` with no argument.
For the others it is handed the right arguments. Each table of ours is checked against the original.
"""

import argparse
import csv
import io
import time
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
import xlsxwriter

import lessonlib as ll

GERMAN = str.maketrans(",.", ".,")


def make_table(rows, columns=5):
    """A name, a date and three kinds of number. Further columns are numbers, 1% of them missing."""
    rng = np.random.default_rng(rows)
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 1500, rows), unit="D")
    table = {
        "town": rng.choice(["Köln", "Zürich", "Paris", "Málaga"], rows),
        "day": days.as_unit("us"),
        "units": rng.integers(0, 900, rows),
        "price": rng.lognormal(7, 1, rows).round(2),
        "score": rng.normal(size=rows).round(4),
    }
    for j in range(5, columns):
        table[f"x{j}"] = np.where(rng.random(rows) < 0.01, np.nan, rng.normal(size=rows).round(4))
    return pd.DataFrame(table)


def clean(table):
    return table.to_csv(index=False).encode(), pd.read_csv


def quoted(table):
    """As R's write.csv saves it."""
    text = table.astype({"day": "str"}).to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC)
    return text.encode(), pd.read_csv


def messy(table):
    """As a German Excel saves a report: a title, decimal commas, euros and a total."""

    def peer(file):
        style = {"sep": ";", "decimal": ",", "encoding": "cp1252", "skiprows": 2}
        read = pd.read_csv(file, nrows=len(table), **style)
        price = read["price"].str.removesuffix(" €").str.replace(".", "").str.replace(",", ".")
        day = pd.to_datetime(read["day"], format="%d.%m.%Y")
        return read.assign(price=price.astype(float), day=day)

    prices = [f"{price:,.2f} €".translate(GERMAN) for price in table["price"]]
    style = {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y", "lineterminator": "\r\n"}
    text = table.assign(price=prices).to_csv(index=False, **style)
    sums = ";".join(f"{total:.4f}".translate(GERMAN) for total in table.iloc[:, 3:].sum())
    total = f"Summe;;{table['units'].sum()};{sums}\r\n"
    return f"Sales by town\r\n\r\n{text}{total}".encode("cp1252"), peer


def xlsx(table):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        for j, (name, column) in enumerate(table.items()):
            sheet.write_column(0, j, [name, *column.tolist()])
    return file.getvalue(), partial(pd.read_excel, engine="calamine")


def milliseconds(read, content):
    file, start = io.BytesIO(content), time.perf_counter()
    read(file)
    return 1000 * (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most-rows", type=int, default=10**6)
    parser.add_argument("--rounds", type=int, default=5)
    options, ours = parser.parse_args(), partial(ll.read_table, quiet=True)
    # A million rows of 300 columns are beyond the limit of 50 million cells.
    sizes = [(10**4, 5), (10**5, 5), (10**6, 5), (10**4, 300), (10**5, 300)]
    cases = [(form, *size) for form in (clean, quoted, messy) for size in sizes]
    print("| file | rows | columns | lessonlib ms | pandas ms | ratio |\n|---|--:|--:|--:|--:|--:|")
    for form, rows, columns in [*cases, (xlsx, 10**4, 5), (xlsx, 10**5, 5)]:
        if rows > options.most_rows:
            continue
        content, peer = form(table := make_table(rows, columns))
        pd.testing.assert_frame_equal(ours(content), table)
        rounds = [[milliseconds(r, content) for r in (ours, peer)] for _ in range(options.rounds)]
        own, theirs = map(median, zip(*rounds, strict=True))
        figures = f"{rows:,} | {columns} | {own:,.0f} | {theirs:,.0f} | {own / theirs:.1f}"
        print(f"| {form.__name__} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
