import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sponda.catalogues import csv_file
from sponda.catalogues.csv_file import read_csv
from sponda.errors import SpondaError

COLUMNS = ["code", "Name"]
ROWS = [{"code": "007", "Name": "Café"}, {"code": "B2", "Name": "Hall"}]


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, columns=COLUMNS):
        path = tmp_path / "rooms.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_csv(path, columns)

    return save_and_read


@pytest.mark.parametrize(
    "text",
    [
        "code,Name\n007,Café\nB2,Hall\n",
        "\ufeffcode;name\r\n007;Café\r\nB2;Hall",
        "code\tname\r007\tCafé\rB2\tHall\r",
        "sep=:\ncode:name\n007:Café\nB2:Hall\n",
        ' CODE , "name"\n007 , "Café"\nB2,Hall\u00a0\n',
        "\ncode,name\n\n007,Café\n,\n  \nB2,Hall\n\n",
        'The "rooms, by code\nname\n;;\ncode;name\n007;Café\nB2;Hall\n',
        "code,name,,\n007,Café,,\nB2,Hall\n",
        ",name,floor,code\n,Café,1,007\n,Hall,2,B2\n",
        "code\tname\r\n007\tCafé\r\nB2\tHall\r\n".encode("utf-16"),
        "code,name\n007,Café\ncode,name\nB2,Hall\n",
    ],
)
def test_files_as_people_save_them_read_like_a_clean_one(read, text):
    assert read(text) == ROWS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("Rooms\ncode,name\n,\n", "the header on line 2 has no rows under it"),
        ("code,name\n1,a\n2,b\nTotal,\n", "line 4 has only 'Total'"),
        ("code,label\n1,a\n", "no column named Name; line 1 has: code, label"),
        ("code,name,NAME\n1,a,b\n", "two columns named Name"),
        ("code,name\n1,a\n2,Hall, east\n", "line 3 has 3 cell"),
        ("code,name\n1,a\nTotal\n", "line 3 has 1 cell"),
        ('code,name\n1,"a\n2,b\n', "line 2 is not valid CSV"),
        ("code,name\n1,Café\n".encode("cp1252"), "CSV UTF-8"),
        ("code,name\n1,a\0", "CSV UTF-8"),
        ("code,name\nA,Hall\nB,Gym\nA,Pool\n", "lines 2 and 4 both have the code A"),
        ("code;name;seats\nA;Hall;3\nB;Gym;4\nTotale complessivo;2;7\n", "line 4 looks like a total"),
        ("code,name\n4.00638E+12,Soap\n", "line 2: the code 4.00638E.12 has lost digits"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(SpondaError, match=f"rooms.csv: .*{cause}"):
        read(content)


def test_spaces_of_any_kind_become_one_and_an_empty_cell_stays_empty(read):
    rows = read('code,name\n1,\n2,"East\u00a0wing\n hall"\n')
    assert [row["Name"] for row in rows] == ["", "East wing hall"]


def test_a_row_that_is_repeated_whole_or_only_named_like_a_total_is_an_entry(read):
    assert len(read("code,name\nA,Hall\nA,Hall\nTOT,Total\n")) == 3


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SpondaError, match=r"gone\.csv: cannot be read"):
        read_csv(tmp_path / "gone.csv", COLUMNS)


def test_a_long_file_is_read_whole(read):
    assert len(read("code,name\n" + "".join(f"{n},Room {n}\n" for n in range(60_000)))) == 60_000


def test_the_size_limit_is_stated(read, monkeypatch):
    monkeypatch.setattr(csv_file, "MAX_MEGABYTES", 0)
    with pytest.raises(SpondaError, match="over 0 MB"):
        read("code,name\n")


cells = st.text("aé0 ,;\t|\"'\n\u2028", min_size=1, max_size=8).map(lambda text: " ".join(text.split())).filter(bool)
quick = settings(max_examples=100, derandomize=True, database=None, deadline=None)


@quick
@given(
    st.lists(st.tuples(cells, cells), min_size=1, max_size=5, unique_by=lambda row: row[0]),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_any_table_comes_back_as_written(tmp_path_factory, rows, separator, ending):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=ending).writerows([COLUMNS, *rows])
    assert read_csv(path, COLUMNS) == [dict(zip(COLUMNS, row, strict=True)) for row in rows]


@quick
@given(st.sampled_from([b"", b"sep=", b"code,name\n"]), st.binary(max_size=20) | cells.map(str.encode))
def test_any_bytes_give_rows_or_a_message(tmp_path_factory, start, rest):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_bytes(start + rest)
    try:
        assert all(list(row) == COLUMNS for row in read_csv(path, COLUMNS))
    except SpondaError as error:
        assert "noise.csv" in str(error)
