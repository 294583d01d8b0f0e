import pytest

from reid_core.errors import BadFile, ResightError
from reid_core.sources import read_source

CLEAN = "file,individual,side,role,Note\na.jpg,007,L,Gallery,é\nb.jpg,NA,unknown,,\nc.jpg,1E5,Top,query,1.50\n"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "labels.csv").write_bytes(text.encode(encoding))
        return read_source(tmp_path / "labels.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("file,individual", ' FILE ,"Individual"'),
        "Survey, 2024\nFile\n\n" + CLEAN,
        CLEAN.replace("\n", ",,\n\n,,,\n"),
        CLEAN.replace("Gallery", "Ｇallery.").replace("007", "\u200b007\xa0\0"),
        CLEAN.replace("unknown,,", "unknown"),
        CLEAN + CLEAN.splitlines()[0],
    ],
)
def test_layouts_read_alike(read, text):
    assert [(entry.file, entry.individual, entry.side, entry.role, entry.extra) for entry in read(text)] == [
        ("a.jpg", "007", "left", "gallery", {"Note": "é"}),
        ("b.jpg", "NA", None, "", {"Note": ""}),
        ("c.jpg", "1E5", "top", "query", {"Note": "1.50"}),
    ]


def dated(cells):
    return "file;date\n" + "".join(f"a.jpg;{cell}\n" for cell in cells)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["2024-02-01", "2024/2/1", "20240201", "1 Feb 2024", "01-Feb-24", "2024-02-01 00:00:00"], ["2024-02-01"] * 6),
        (["Thursday, February 1st, 2024", "", "NA", "02/02/2024"], ["2024-02-01", None, None, "2024-02-02"]),
        (["2024:02:01 13:05:00", "2024-02-01T13:05:00.5+03:00", "1 Feb 2024 1:05 PM"], ["2024-02-01T13:05:00"] * 3),
        (["01/02/2024", "13.02.2024"], ["2024-02-01", "2024-02-13"]),
        (["1/2/24", "2/13/24"], ["2024-01-02", "2024-02-13"]),
    ],
)
def test_dates(read, cells, expected):
    assert [entry.date for entry in read(dated(cells))] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dated(["2024-03-20", "01/02/2024"]), 'line 3: "01/02/2024" could be 2024-01-02 or 2024-02-01.*--dates'),
        (dated(["13/02/2024", "02/13/2024", "01/02/2024"]), "line 4: .* could be"),
        (dated(["2024-02-30"]), "line 2: .* not a whole date"),
        (dated(["45123"]), "line 2: .* not a whole date"),
        ("shot,individual\na.jpg,Z1\n", 'no "file" column'),
        ("file,side,Side\na.jpg,L,R\n", 'two columns are headed "side"'),
        ("file,individual\na.jpg,Big, Mama\n", "line 2 has more cells"),
        ('file,note\na.jpg,"open\nb.jpg,x\n', "line 2 cannot be read"),
        ("file,individual\n", "holds no photo"),
    ],
)
def test_tables_that_stop_the_import(read, text, message):
    with pytest.raises(ResightError, match=f"labels.csv: .*{message}") as caught:
        read(text)
    assert not isinstance(caught.value, BadFile)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_excels_encodings(read, encoding):
    assert read(CLEAN, encoding) == read(CLEAN)


def test_a_row_without_a_file_fails_alone(read):
    first, second = read("file,individual\na.jpg,Z1\n,Z2\n")
    assert first.role is None
    with pytest.raises(BadFile, match='line 3: the "file" cell is blank'):
        second.load()
