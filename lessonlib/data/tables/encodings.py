"""From bytes to text. chardet scores the encodings, and a close call is put to the user."""

import re

from lessonlib.data.tables.options import UnclearFile

_WIDE = ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]
_NOT_NARROW = re.compile(rb"^\xff\xfe|^\xfe\xff|[\x01-\x08\x0e-\x19]")
_WESTERN = "cp1252"
# Western is the commonest. Another script, when it is the right one, wins by a long way.
_WEIGHTS = {_WESTERN: 1.7} | dict.fromkeys(["cp1250", "cp1254", "cp1257", "cp850", "mac-roman"], 1)
_WEIGHTS |= dict.fromkeys(["cp1251", "cp1253", "cp1255", "cp1256", "cp874"], 0.4)
_EAST_ASIAN = ["cp932", "gb18030", "cp949", "big5hkscs"]
_CLEAR_LEAD, _LEAST_SCORE = 1.45, 0.005
_SAMPLE = 1_000_000
_ONLY_WORDS = bytes.maketrans(bytes([*range(ord("@")), 0xA0]), b" " * 65)
_PUNCTUATION = "€…‘’“”–—".encode(_WESTERN)  # which the Windows alphabets share


def decode(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the name of the encoding that it had."""
    if not encoding and _is_wide_or_binary(content[:10_000]):
        encoding = next(iter(_scores(content[:_SAMPLE], _WIDE)))
    try:
        text = content.decode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"There is no encoding named {encoding!r}.") from None
    except UnicodeDecodeError as error:
        above = content[: content.rfind(b"\n", 0, error.start) + 1]
        if not encoding and above.isascii():
            return decode(content, _code_page(content[len(above) : len(above) + _SAMPLE]))
        line = above.count(b"\n") + 1
        raise ValueError(
            f"The encoding {encoding or 'utf-8'!r} does not fit this file at line {line}. Correct "
            "that line, or name the file's own with encoding=."
        ) from None
    return (text.encode(), encoding) if encoding else (content, "utf-8")


def _is_wide_or_binary(start: bytes) -> bool:
    """UTF-16 has a NUL for every line at least, and a binary file has other control codes."""
    runs = len(re.findall(b"\0+", start))
    return runs >= max(2, start.count(b"\n")) or bool(runs and _NOT_NARROW.search(start))


def _scores(sample: bytes, candidates: list[str]) -> dict[str, float]:
    from chardet import detect_all

    style = {"include_encodings": candidates, "compat_names": False, "no_match_encoding": None}
    guesses = detect_all(sample, ignore_threshold=True, **style)  # type: ignore[arg-type]
    if scores := {name: guess["confidence"] for guess in guesses if (name := guess["encoding"])}:
        return scores
    raise ValueError('The file is neither xlsx nor text. Save it as "CSV UTF-8".')


def _code_page(lines: bytes) -> str:
    pieces = lines.translate(_ONLY_WORDS).split()[: -1 if len(lines) == _SAMPLE else None]
    # "£" and "m³" are too short to tell anything, but two bytes may be a Chinese word.
    words = [w for w in dict.fromkeys(pieces) if len(w) > 2 or (len(w) == 2 and min(w) > 127)]
    if not (
        telling := [word for word in words if not word.translate(None, _PUNCTUATION).isascii()]
    ):
        return _WESTERN
    # Given the whole table, figures and plain words would drown these.
    sample = b" ".join([*filter(bytes.isascii, words)][:8] + telling)
    readings: dict[str, tuple[str, float]] = {}  # many encodings may give the same text
    for name, score in ({_WESTERN: 0.0} | _scores(sample, [*_WEIGHTS, *_EAST_ASIAN])).items():
        first, most = readings.get(text := sample.decode(name, "replace"), (name, 0))
        readings[text] = first, max(most, score * _WEIGHTS.get(first, 1))
    (best, top), *others = sorted(readings.values(), key=lambda reading: -reading[1])
    # One word is thin evidence, and the East Asian encodings are often taken for one another.
    is_trusted = best == _WESTERN or (best in _WEIGHTS and telling[1:] and top > _LEAST_SCORE)
    if rivals := [name for name, score in others if _CLEAR_LEAD * score > top or not is_trusted]:
        raise _question(telling, [best, *rivals[:3]])
    return best


def _question(words: list[bytes], names: list[str]) -> UnclearFile:
    spellings = ([word.decode(name, "replace")[:20] for name in names] for word in words)
    shown = zip(names, *sorted(spellings, key=lambda each: -len(set(each)))[:3], strict=True)
    offers = (f'encoding="{name}" gives {" ".join(each)!r}' for name, *each in shown)
    return UnclearFile(
        f"The file's letters can be read in more than one way: {'; '.join(offers)}. Pass the "
        'encoding that spells them correctly. If none does, save the file as "CSV UTF-8".',
        *({"encoding": name} for name in names),
    )
