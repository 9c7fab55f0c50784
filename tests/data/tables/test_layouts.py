"""Spaces, row names, comments and rules are read, and one column is left as one."""

import pytest
from pandas.testing import assert_frame_equal

import lessonlib as ll
from tests.data.tables.test_reader import CLEAN, TABLE, answers, doubt, read

R_TABLE = '"town" "price"\n"1" "Bad Ems" 1.5\n"2" "Ulm, Donau" NA\n"3" "Bonn" 3\n'


@pytest.mark.parametrize(
    "text",
    [
        "x y\n1.5 20\n2.5 30\n",
        "x y\r\n1,5 20\r\n2,5 30\r\n",
        "# a run\n    x   y\n  1.5  20 \n  2.5  30 \n",
        '"x" "y"\n1.5 20\n2.5 30\n',
    ],
)
def test_spaces_separate_cells(text):
    assert read(text).to_dict("list") == {"x": [1.5, 2.5], "y": [20, 30]}


def test_a_long_file_may_have_spaces():
    table = read("x y z\n" + "".join(f"{i} {i % 9} {i % 30 + 10}\n" for i in range(6000)))
    assert table["x"].tolist() == list(range(6000))


@pytest.mark.parametrize(
    "text",
    [
        "x y\n1 200\n2 300\n3 500\n",
        "name age\nAnn 31\nBob 4\nCy 5\n",
        "body weight\n5 kg\n6 kg\n7 kg\n",
    ],
)
def test_spaces_that_may_be_part_of_a_value_are_a_question(text):
    tables = answers(text, "separator=' '")
    assert [table.shape for table in tables] == [(3, 2), (3, 1)]


@pytest.mark.parametrize(
    "text",
    [
        "price\n1 200\n2 300\n",
        "full name\nAnn Lee\nBob Ray\n",
        "day of sale\n25 Mar 2024\n26 Mar 2024\n",
        "sold at\n2024-03-25 10:00\n2024-03-26 11:00\n",
        "street address\n12 High Street\n5 Low Road\n",
        "room\nRoom 1\nRoom 2\n",
        '"full name"\n"Ann Lee"\n"Bob Ray"\n',
    ],
)
def test_one_column_may_have_spaces(text):
    assert read(text).shape == (text.count("\n") - 1, 1)


@pytest.mark.parametrize("separator", " \t,;")
def test_r_row_names(separator):
    table, _ = answers(R_TABLE.replace('" ', f'"{separator}'), "write.table")
    assert table.columns.tolist() == ["column 1", "town", "price"]
    assert table["town"].tolist() == ["Bad Ems", "Ulm, Donau", "Bonn"]


@pytest.mark.parametrize("separator", " \t")
def test_r_row_names_beside_one_column(separator):
    text = f'"x"\n"1"{separator}200\n"2"{separator}300\n'
    assert "Pass header=1" in doubt(text)
    assert read(text, header=1, row_names=True)["x"].tolist() == [200, 300]


@pytest.mark.parametrize("separator", " \t")
def test_row_names_without_quotes_are_a_question(separator):
    first, last = answers("a b\nx 1 2\ny 3 4\n".replace(" ", separator), "write.table")
    assert (first["b"].tolist(), last["b"].tolist()) == ([2, 4], [1, 3])


def test_a_separator_at_the_end_of_each_row_is_not_a_cell():
    assert read('"a","b"\n"x",1,\n"y",2,\n').to_dict("list") == {"a": ["x", "y"], "b": [1, 2]}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN + "__________\nSource: Destatis\n",
        "# station A, lat 5, lon 3\n" + CLEAN,
        "# station A, lat 5, lon 3, height 20\n# by Ann, Bob, Cy\n" + CLEAN,
    ],
)
def test_comments_and_footnotes_are_left_out_with_a_note(text):
    assert_frame_equal(table := read(text), TABLE)
    assert table.attrs["notes"]


@pytest.mark.parametrize(
    "text", ["# x,y\n1,2\n3,4\n", "# of rooms,town name\n1,Ulm\n2,Bonn\n", "# a,b\nx,y\np,q\n"]
)
def test_names_may_start_with_a_hash(text):
    assert len(read(text)) == 2


@pytest.mark.parametrize("text", [CLEAN.replace("ice", "i\0ce"), CLEAN.replace("Z", "\0\0\0Z")])
def test_nul_bytes_are_refused(text):
    with pytest.raises(ValueError, match="NUL"):
        read(text)


def test_a_cell_of_underscores_is_not_a_rule():
    assert read("a,b\n___,1\nx,2\n")["a"].tolist() == ["___", "x"]


def test_utf_16_with_few_nuls_is_still_read():
    assert ll.read_table("город\nМосква\nКазань\n".encode("utf-16")).shape == (2, 1)
