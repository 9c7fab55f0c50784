"""Time read_table beside pandas. The target is at most three times as long.

Run as `python -m benchmarks.tables`. For a clean file, pandas is `pd.read_csv` with no argument.
For the others it is handed the right arguments. Each table of ours is checked against the original.
With `--encodings`, which needs Faker, it counts how often Windows text is read right instead.
"""

import argparse
import csv
import io
import random
import time
from collections import Counter
from functools import partial
from statistics import median

import numpy as np
import pandas as pd
import xlsxwriter

import lessonlib as ll
from lessonlib.data.tables import UnclearFile

GERMAN = str.maketrans(",.", ".,")
WESTERN = "de_DE fr_FR es_ES es_MX pt_BR pt_PT it_IT nl_NL sv_SE da_DK no_NO fi_FI en_GB en_US"
LOCALES = {
    "Western": dict.fromkeys(WESTERN.split(), "cp1252"),
    "Central European": dict.fromkeys(["pl_PL", "cs_CZ", "sk_SK", "hu_HU", "hr_HR"], "cp1250"),
    "Turkish": {"tr_TR": "cp1254"},
    "Baltic": dict.fromkeys(["lt_LT", "lv_LV", "et_EE"], "cp1257"),
    "Cyrillic": dict.fromkeys(["ru_RU", "uk_UA", "bg_BG"], "cp1251"),
    "Greek": {"el_GR": "cp1253"},
    "East Asian": {"ja_JP": "cp932", "zh_CN": "gbk", "zh_TW": "cp950", "ko_KR": "cp949"},
}
FIELDS = ["name", "first_name", "last_name", "city", "street_name", "company", "job"]
OUTCOMES = ["right", "asked, first choice", "asked, later choice", "asked, not offered", "wrong"]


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


def with_ids(table):
    """Every row has a text of its own, which is the slowest kind of clean column."""
    table["town"] = [f"C{number:07}x" for number in range(len(table))]
    return clean(table)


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
    file, start = io.BytesIO(content), time.process_time()
    read(file)
    return 1000 * (time.process_time() - start)


def windows_files(locales, rows, count=300):
    """Tables of names, places or jobs that are not plain ASCII, each as text and as bytes."""
    from faker import Faker

    Faker.seed(0)
    rng, fakers = random.Random(0), {locale: Faker(locale) for locale in locales}
    while count:
        locale, fields = rng.choice([*locales]), rng.sample(FIELDS, rng.choice([1, 1, 2]))
        table = {f: [getattr(fakers[locale], f)() for _ in range(rows)] for f in fields}
        text = pd.DataFrame(table).assign(value=2.5).to_csv(index=False, sep=";")
        content = text.encode(locales[locale], "replace")
        if not text.isascii() and content.decode(locales[locale]) == text:
            count -= 1
            yield text, content


def outcome(text, content):
    try:
        table = ll.read_table(content, quiet=True)
    except UnclearFile as unclear:
        fits = [content.decode(c["encoding"], "replace") == text for c in unclear.choices]
        return OUTCOMES[1 if fits[0] else 2 if any(fits) else 3]
    return "right" if table.equals(ll.read_table(text.encode(), quiet=True)) else "wrong"


def count_encodings():
    print(f"| text | rows | {' | '.join(OUTCOMES)} |\n|---|{'--:|' * 6}")
    for group, locales in LOCALES.items():
        for rows in (3, 100):
            found = Counter(outcome(*file) for file in windows_files(locales, rows))
            shares = " | ".join(f"{found[each] / found.total():.1%}" for each in OUTCOMES)
            print(f"| {group} | {rows} | {shares} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most-rows", type=int, default=10**6)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--encodings", action="store_true")
    options, ours = parser.parse_args(), partial(ll.read_table, quiet=True)
    if options.encodings:
        count_encodings()
        return
    # A million rows of 300 columns are beyond the limit of 50 million cells.
    sizes = [(10**4, 5), (10**5, 5), (10**6, 5), (10**4, 300), (10**5, 300)]
    cases = [(form, *size) for form in (clean, with_ids, quoted, messy) for size in sizes]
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
