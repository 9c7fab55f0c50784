"""The words with which people label a row that summarises others."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lessonlib.data.tables.grid import Mask, Strings, mask

_TOTAL = (
    "total|totals|grand total|subtotal|sub-total|sub total|sum|totale|totales|totalt|totaal|totaux"
    "|sous-total|total général|somme|suma|summa|summe|gesamt|insgesamt|gesamtsumme|gesamtergebnis"
    "|zwischensumme|razem|celkem|итого|всего|合計|合计"
)
CERTAIN = {
    case(word) + end
    for word in _TOTAL.split("|")
    for case in (str.lower, str.upper, str.title, str.capitalize)
    for end in ("", ":", " :")
}
# These may as well be a rating or a film, so they count only if the figures bear them out.
_STATISTICS = {
    "error": r"se|sem|s\.e\.?|(std\.?|standard) ?err(or|\.)?|standardfehler",
    "spread": r"sd|s\.d\.?|std\.?|(std?\.?|standard) ?dev(iation|\.)?|stabw|standardabweichung"
    "|écart[- ]type",
    "variance": "variance|varianz",
    "median": "median|médiane|mediana",
    "least": r"min\.?|minimum",
    "most": r"max\.?|maximum",
    "count": "n|count|anzahl",
    "sum or mean": f"{_TOTAL}|ergebnis|итог|all|overall|mean|average|avg|mittelwert|durchschnitt"
    "|moyenne|promedio",
}
_PATTERNS = {
    statistic: re.compile(rf"(.* )?({words})([ :].*)?", re.IGNORECASE)
    for statistic, words in _STATISTICS.items()
}


def says_total(labels: Strings) -> Mask:
    return mask(pc.is_in(labels, pa.array(CERTAIN)))


def named_statistic(label: str) -> str | None:
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(label)), None)
