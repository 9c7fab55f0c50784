"""Look inside an xlsx archive for what its parser would hide, or run out of memory on."""

import posixpath
import re
from functools import reduce
from xml.etree import ElementTree
from zipfile import ZipFile

from lessonlib.data.tables.limits import LIMITS, require_room, require_within

_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)([A-Z]+)(\d+)"')
_FILLED = re.compile(rb' r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_FORMULA = re.compile(rb"<((?:\w+:)?)f(?: [^>]*/>|(?: [^>]*)?>[^<]*</\1f>)\s*(?:<\1v>([^<]*))?")
_ADDRESS = re.compile(rb' r="([A-Z]+\d+)"')
_STYLED = re.compile(rb' r="([A-Z]+)(\d+)" s="(\d+)"')
_LITERAL = re.compile(r'"[^"]*"|[\\_*].')  # a format's own text, which scales nothing
_START = 1_000_000  # bytes of a sheet, enough to reach each column's first number


def check_archive(archive: ZipFile) -> None:
    require_within("bytes when unpacked", sum(part.file_size for part in archive.infolist()))


def check_sheet(archive: ZipFile, name: str) -> str | None:
    """Refuse a sheet that is too large, and name a cell whose formula was never worked out."""
    book = archive.read("xl/workbook.xml")
    path = _path(archive, book, name)
    with archive.open(path) as file:
        declared = _DIMENSION.search(file.read(4096))
    sheet = archive.read(path)
    # The parser allocates every cell up to the furthest. A declared size also counts empty ones.
    if not declared or _number(declared[1]) * int(declared[2]) > LIMITS["cells"]:
        width = height = 0
        for cell in _FILLED.finditer(sheet):
            width, height = max(width, _number(cell[1])), max(height, int(cell[2]))
            require_room(height, width)
    return _uncalculated(sheet, is_stale=b'fullCalcOnLoad="1"' in book)


def find_percentages(archive: ZipFile, name: str) -> list[tuple[int, int]]:
    """The line and column of each cell near the top that is shown in per cent."""
    if not (styles := _percent_styles(archive)):
        return []
    with archive.open(_path(archive, archive.read("xl/workbook.xml"), name)) as file:
        cells = _STYLED.findall(file.read(_START))
    return [(int(line), _number(at) - 1) for at, line, style in cells if int(style) in styles]


def _percent_styles(archive: ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {"9", "10"} | {  # those two are built in
        each.get("numFmtId")
        for each in styles.iterfind("{*}numFmts/*")
        if "%" in _LITERAL.sub("", each.get("formatCode", ""))
    }
    return {
        i for i, s in enumerate(styles.iterfind("{*}cellXfs/*")) if s.get("numFmtId") in formats
    }


def _path(archive: ZipFile, book: bytes, name: str) -> str:
    (sheet,) = (
        s for s in ElementTree.fromstring(book).iterfind(".//{*}sheet") if s.get("name") == name
    )
    (link,) = (value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    (target,) = (each.attrib["Target"] for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def _number(letters: bytes) -> int:
    return reduce(lambda total, letter: 26 * total + letter - ord("A") + 1, letters, 0)


def _uncalculated(sheet: bytes, is_stale: bool) -> str | None:
    """Programs that write formulas leave their values out, or put 0 for every one."""
    if b"</f>" not in sheet and b":f>" not in sheet:
        return None
    first_zero = None
    for formula in _FORMULA.finditer(sheet):
        tag = sheet[sheet.rfind(b"<", 0, formula.start()) : formula.start()]
        if not formula[2] and b't="str"' not in tag:  # a formula may well give empty text
            return _address(tag)
        first_zero = first_zero or tag
        is_stale = is_stale and formula[2] == b"0"
    return _address(first_zero) if is_stale and first_zero else None


def _address(tag: bytes) -> str:
    return f"cell {found[1].decode()}" if (found := _ADDRESS.search(tag)) else "a cell"
