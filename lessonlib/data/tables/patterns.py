"""What numbers, dates and missing values look like, in the syntax of Arrow's RE2."""

SPACES = " \xa0\u2009\u202f"
GROUPERS = SPACES + "'’"
MINUSES = "-−–"

_SPACE = f"[{SPACES}]*"
CURRENCY = (
    r"[A-Z]{0,2}\$|\p{Sc}|(?:USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|INR|BRL|MXN|ZAR|SEK|NOK|DKK|PLN"
    r"|CZK|HUF|RON|RUB|TRY|KRW|SGD|HKD|zł|Kč|Ft|lei|円|元)|(?:kr|Fr|Rs|руб)\.?"
)
_MEASURE = "[mk]?g|lbs?|oz|[mck]?m[²³]?|ft|mi|ml|kWh|km/h|mph|°[CF]?"
_SIGN = f"[{MINUSES}+(]?"
# `numbers` goes on to check the digits, and that the signs and units agree.
NUMBER = (
    f"(?P<sign1>{_SIGN}){_SPACE}(?P<before>{CURRENCY}|%)?{_SPACE}(?P<sign2>{_SIGN}){_SPACE}"
    rf"(?P<digits>[.,]?\d(?:[\d.,{GROUPERS}]*\d)?[.,]?)(?P<power>[eE][-+]?\d+)?"
    f"{_SPACE}(?P<sign3>[{MINUSES})]?){_SPACE}(?P<after>{CURRENCY}|%|{_MEASURE})?{_SPACE}"
    r"(?P<sign4>\)?)"
)
BARE_NUMBER = r"(?P<sign1>-?)(?P<digits>\d(?:[\d.,]*\d)?)"  # the commonest case of that
# Excel's Accounting format shows zero as a dash beside the currency.
NIL = f"(?:{CURRENCY}){_SPACE}[{MINUSES}]|[{MINUSES}]{_SPACE}(?:{CURRENCY})"
INFINITY = "(?i:[-+]?inf(?:inity)?)"

LETTER = "[A-Za-zÀ-ſА-я]"  # RE2 takes milliseconds to compile the class of all letters
_MONTHS = "january february march april may june july august september october november december"
_BREAK = r"(?:(?:st|nd|rd|th)(?: of)?|er)?(?:[-/.年月] ?|\.?,? +(?:de )?)"
DATE = (
    rf"(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |{LETTER}+, )?"
    rf"(?P<first>\d{{4}}|\d\d?|{LETTER}{{3,}})(?P<mark>{_BREAK})(?P<second>\d\d?|{LETTER}{{3,}}){_BREAK}"
    r"(?P<third>\d{4}|\d\d?)[日.]?(?:(?:T|,? +)(?P<time>\d\d?:\d\d.*))?"
)
# Any word would not do here: "Sales 2024" is a heading.
_MONTH_NAME = "|".join(f"{name}|{name[:3]}" for name in _MONTHS.split())
MONTH = rf"\d{{4}}[-/]\d\d|(?:\d\d?/|(?i:{_MONTH_NAME})\.?[- ])\d{{4}}"

_ERRORS = r"#(?:N/A|NV|DIV/\d!|VALUE!|REF!|NAME\?|NUM!|NULL!|WERT!|BEZUG!|VALEUR!|¡VALOR!)"
# Among words, "None", "nil" and "Nan" may mean what they say.
MISSING_WORD = rf"|NA|NaN|nan|NULL|null|NaT|<NA>|\\N|(?i:n/a|n\.a\.?)|[-–—]+|[?:]|\.+|…|{_ERRORS}"
MISSING = (
    rf"{MISSING_WORD}|(?i:na|nan|null|none|missing|\(blank\)|n/d|n\.d\.?|k\. ?a\.?)"
    "|: [a-z]{1,3}"  # Eurostat's colon, with a flag that says why
)
# Quarters and the like are left out, since they so often head a column.
VALUE = f"{NUMBER}|{NIL}|{DATE}|{MONTH}"
