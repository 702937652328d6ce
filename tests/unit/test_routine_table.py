"""The CSV files of `routine run --rows` and `--out`."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.shared.errors import BridgeError
from mcp_client.routines.rows.table import SEPARATORS, read_table, write_table

PARAMS = ["order_id", "note"]
ROWS = [{"order_id": "007", "note": "Zoë, 1;2"}, {"order_id": "B-2", "note": ""}]
PLAIN = 'order_id,note\n007,"Zoë, 1;2"\nB-2,\n'


@pytest.fixture
def read(tmp_path):
    def read(data, params=PARAMS, **options):
        (tmp_path / "rows.csv").write_bytes(data.encode() if isinstance(data, str) else data)
        table = read_table(tmp_path / "rows.csv", params, **options)
        return {row.number: table.args_of(row) for row in table.rows}

    return read


@pytest.mark.parametrize(
    "data",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").rstrip("\r"),
        'order_id\tnote\r\n007\t"Zoë, 1;2"\r\nB-2\t\r\n'.encode("utf-16"),
        'Order ID;NOTE;;\n007;"Zoë, 1;2";;\n;;;\nB-2;;;\n;;;\n',
        'sep=;\norder_id;note\n007;"Zoë, 1;2"\nB-2;\n',
        "order_id|note\n007|Zoë, 1;2\nB-2|\n",
        "Orders, March; draft,,\nnote,,\n\n" + PLAIN,
        ',note, city , order-id\n,"Zoë, 1;2",Ulm, 007 \n,,Rom,B-2\n',
        'order_id,note\n007,"Zoë, 1;2"\n\ufefforder_id,note\nB-2,\n',
    ],
)
def test_a_file_is_read_as_spreadsheets_save_it(read, data):
    assert list(read(data).values()) == ROWS


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    rows = read('Title\n\norder_id,note\n1,"two\r\nlines"\n\n2,x\n')
    assert rows == {4: {"order_id": "1", "note": "two\nlines"}, 6: {"order_id": "2", "note": "x"}}


def test_in_a_single_column_a_comma_is_text(read):
    assert list(read("name\nLee, Ann\nname\n", ["name"]).values()) == [{"name": "Lee, Ann"}, {"name": "name"}]


def test_another_encoding_has_to_be_named(read):
    with pytest.raises(BridgeError, match="--encoding cp1252"):
        read(PLAIN.encode("cp1252"))
    assert list(read(PLAIN.encode("cp1252"), encoding="cp1252").values()) == ROWS


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        ("", "is empty"),
        ("order_id;remark\n1;2\n", r'no column \["note"\]; row 1 has \["order_id","remark"\]'),
        ("order_id,note,Note\n1,2,3\n", "several columns"),
        ("order_id,note\n1,Lee, Ann\n", "more cells in row 2"),
        ("order_id,note\n1,a\nTotal\n", 'no cell for "note" in row 3'),
        ('order_id,note\n1,"open\n2,b\n', "from row 2 on"),
        (b"PK\x03\x04\x14\x00\x06\x00\xff\xfe", "CSV UTF-8"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(read, data, problem):
    with pytest.raises(BridgeError, match=problem):
        read(data)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('=+-@a1 ,;|"\t\r\n', max_size=6), min_size=1, max_size=3), st.sampled_from(SEPARATORS))
def test_no_written_cell_is_a_formula_whichever_separator_reads_it(tmp_path_factory, cells, separator):
    path = tmp_path_factory.getbasetemp() / "out.csv"
    write_table(path, [cells], separator)
    text = path.read_bytes().decode("utf-8-sig")
    for reading in SEPARATORS:
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=reading):
            assert not any(cell.startswith(tuple("=+-@")) for cell in row), (text, reading)
    (read_back,) = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
    assert [cell.replace("'", "") for cell in read_back] == cells
