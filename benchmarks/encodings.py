"""Count how often read_table gets the letters of a Windows text file right, asks, or errs.

Run as `python -m benchmarks.encodings`. The words are the Unicode CLDR's, as Babel ships them.
"""

import argparse
import random
from collections import Counter

from babel import Locale

import lessonlib as ll

LANGUAGES = {
    "Western": {"cp1252": "de fr es it pt nl sv da nb fi"},
    "Central European, Turkish, Baltic": {
        "cp1250": "pl cs sk hu hr sl",
        "cp1254": "tr",
        "cp1257": "lt lv et",
    },
    "Cyrillic, Greek, Hebrew, Arabic, Thai": {
        "cp1251": "ru uk bg",
        "cp1253": "el",
        "cp1255": "he",
        "cp1256": "ar",
        "cp874": "th",
    },
    "East Asian": {"cp932": "ja", "gbk": "zh", "cp950": "zh_Hant", "cp949": "ko"},
}


def outcome(names, encoding):
    """For a table with an English header and these names, or None if they are plain ASCII."""
    rows = [f"{name};{i * 37 % 101},5;{i}\r\n" for i, name in enumerate(names)]
    content = "".join(["item;price;stock\r\n", *rows]).encode(encoding)
    if content.isascii():
        return None
    try:
        return "right" if ll.read_table(content)["item"].tolist() == names else "wrong"
    except ValueError:
        return "asks"


def count(pages, rows, runs, seed):
    rng, found = random.Random(seed), Counter()
    for encoding, languages in pages.items():
        for locale in map(Locale.parse, languages.split()):
            names = sorted({*locale.currencies.values(), *locale.languages.values()})
            names = [n for n in names if n.encode(encoding, "ignore").decode(encoding) == n.strip()]
            found.update(outcome(rng.sample(names, rows), encoding) for _ in range(runs))
    del found[None]
    return found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=30, help="for each language and size")
    parser.add_argument("--seed", type=int, default=2027)
    options, sizes = parser.parse_args(), (3, 10, 100)
    print(f"% right / asks / wrong\n\n| | {' | '.join(f'{n} rows' for n in sizes)} |")
    for group, pages in LANGUAGES.items():
        counts = (count(pages, rows, options.runs, options.seed) for rows in sizes)
        cells = (
            " / ".join(f"{100 * c[k] / c.total():.0f}" for k in ("right", "asks", "wrong"))
            for c in counts
        )
        print(f"| {group} | {' | '.join(cells)} |", flush=True)
