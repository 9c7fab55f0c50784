"""Text that is not Unicode keeps its letters, or the reader asks."""

import pytest

import lessonlib as ll
from lessonlib.data.tables import UnclearFile


def saved(names, encoding):
    rows = (f"{name};{i},5;{i * i}\r\n" for i, name in enumerate(names))
    return "".join(["item;price;stock\r\n", *rows]).encode(encoding)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(
            ("cp1252", [name, "tea"])
            for name in ["año", "Größe", "café", "price (£)", "m³", "O’Neil", "a\xa0€", "µg/l"]
        ),
        ("cp1252", ["crème", "Liège", "Noël", "forêt", "cœur", "château", "città", "coût"]),
        ("cp1252", ["España", "Muñoz", "Conceição", "Simões", "Tromsø", "Næstved", "Hämeenkyrö"]),
        ("cp1252", ["cm³", "km²", "°C", "Nº 1", "±2", "“a”", "2019–2020", "½", "£m", "« oui »"]),
        ("cp1252", ["São Paulo", "Málaga", "Besançon", "Malmö"]),
    ],
)
def test_a_windows_file_keeps_its_letters(encoding, names):
    table = ll.read_table(saved(names, encoding))
    assert table["item"].tolist() == names
    assert encoding in table.attrs["notes"][0]


def test_the_first_accent_may_come_late():
    names = ["tea"] * 100_000 + ["Köln"]
    assert ll.read_table(saved(names, "cp1252"))["item"].tolist() == names


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Москва", "Казань"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("cp1256", ["القاهرة", "الإسكندرية"]),
        ("cp932", ["東京都", "大阪府", "北海道"]),
        ("gbk", ["北京市", "上海市", "广州市"]),
        ("cp949", ["서울특별시", "부산광역시", "대구광역시"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk", "Wrocław"]),
        ("cp1250", ["Gdańsk", "Poznań"]),
        ("cp1250", ["Plzeň", "České Budějovice", "Třebíč"]),
        ("cp1250", ["Přerov", "Brno"]),
        ("cp1250", ["Győr", "Pécs"]),
        ("cp1250", ["Petrović", "Horvat"]),
        ("cp1254", ["İstanbul", "Eskişehir", "Muğla", "Diyarbakır"]),
        ("cp1257", ["Rīga", "Liepāja", "Jūrmala", "Cēsis", "Ķekava"]),
        ("cp1257", ["Klaipėda", "Šiauliai", "Panevėžys"]),
        ("cp850", ["Köln", "Zürich", "Gießen"]),
        ("mac_roman", ["Köln", "Zürich", "Gießen"]),
    ],
)
def test_other_text_is_a_question_with_the_right_spelling_first(encoding, names):
    content = saved(names, encoding)
    with pytest.raises(UnclearFile, match=f"Pass encoding='{encoding}' for '") as unclear:
        ll.read_table(content)
    assert str(unclear.value).split("'")[4].split()[0] in " ".join(names)
    assert ll.read_table(content, **unclear.value.choices[0])["item"].tolist() == names


@pytest.mark.parametrize(
    ("encoding", "names"), [("cp1252", ["Nîmes", "Sète"]), ("cp1255", ["ירושלים", "חיפה"])]
)
def test_a_close_call_has_the_right_spelling_among_its_choices(encoding, names):
    with pytest.raises(UnclearFile, match=f"encoding='{encoding}' for '{names[0]}"):
        ll.read_table(saved(names, encoding))


def test_a_line_pasted_into_a_unicode_file_is_named():
    content = saved(["Köln", "Bonn"], "utf-8") + "Düren;1;2\r\n".encode("cp1252")
    with pytest.raises(ValueError, match="line 4"):
        ll.read_table(content)


def test_a_picture_is_not_taken_for_text():
    with pytest.raises(ValueError, match="not text"):
        ll.read_table(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))


def test_utf_16_may_start_with_a_long_title_that_has_no_nul():
    table = ll.read_table(("東京都" * 30 + "\n\n都市,価格\n東京,3\n大阪,4\n").encode("utf-16"))
    assert table["都市"].tolist() == ["東京", "大阪"]
