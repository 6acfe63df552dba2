import bz2
import csv
import gzip
import io
import json
import lzma
import math
import pickle
import re

import pytest
from formats.samples import LINES, words
from hypothesis import given, settings
from hypothesis import strategies as st

from songform.errors import InputError
from songform.formats import parse, read, read_records, read_rows, render
from songform.song import Line, Section, Song

ROWS = [
    {"id": "a", "title": "Harbour", "lyrics": "\n".join(LINES[:2])},
    {"id": "b", "title": "Oars", "lyrics": "\n".join(LINES[2:])},
]
EXPECTED = [("a", "Harbour", LINES[:2]), ("b", "Oars", LINES[2:])]
JSONL = "".join(json.dumps(row) + "\n" for row in ROWS)
CSV = "id,title,lyrics\n" + "".join('{id},{title},"{lyrics}"\n'.format(**row) for row in ROWS)


class Pipe(io.RawIOBase):
    def __init__(self, data):
        self.data = io.BytesIO(data)

    def readable(self):
        return True

    def readinto(self, buffer):
        return self.data.readinto(memoryview(buffer)[:4096])


def songs(source):
    found = [record.song() for record in read_records(source)]
    return [(song.id, song.metadata.get("title"), words(song)) for song in found]


def outcomes(data, format):
    for record in read_records(io.BytesIO(data), format, encoding="utf-8"):
        try:
            yield record.where, pickle.loads(pickle.dumps(record)).song().id
        except InputError as error:
            yield record.where, str(error)


def parquet():
    import pyarrow.parquet

    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(ROWS), file)
    return file.getvalue()


TABLES = {
    "plain.jsonl": JSONL,
    "spaced.jsonl": "\ufeff" + JSONL.replace("}\n", "}\r\n\r\n"),
    "nan.jsonl": JSONL.replace('"id"', '"year": NaN, "id"'),
    "wide.jsonl": JSONL.encode("utf-16"),
    "array.jsonl": json.dumps(ROWS, indent=2),
    "lines.json": JSONL,
    "array.json": json.dumps(ROWS),
    "artist.json": json.dumps({"name": "The Oars", "id": 1, "songs": ROWS}),
    "album.json": json.dumps({"name": "Tides", "tracks": [{"number": 1, "song": row} for row in ROWS]}),
    "pandas.json": json.dumps({name: dict(enumerate(row[name] for row in ROWS)) for name in ROWS[0]}),
    "plain.csv": CSV,
    "windows.csv": CSV.replace("\n", "\r\n").encode("cp1252"),
    "semicolons.csv": "sep=;\n" + CSV.replace(",", ";").replace("; ", ", "),
    "titled.csv": "Lyrics,,\n,,\n" + CSV,
    "gaps.csv": CSV.replace('"\n', '",\n\n,,\n'),
    "names.csv": CSV.replace("id,title,lyrics", "ID , Song Name, Lyric"),
    "escaped.tsv": "id\ttitle\ttext\n"
    + "".join("\t".join(row.values()).replace("\n", "\\n") + "\n" for row in ROWS),
    "excel.txt": CSV.replace(",", "\t").replace("\t ", ", ").encode("utf-16"),
    "a.csv.gz": gzip.compress(CSV.encode()),
    "a.jsonl.xz": lzma.compress(JSONL.encode()),
    "a.jsonl.bz2": bz2.compress(JSONL.encode()),
    "a.parquet": parquet,
}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_gives_the_same_songs_however_it_was_saved(name, tmp_path):
    data = TABLES[name]() if callable(TABLES[name]) else TABLES[name]
    data = data.encode() if isinstance(data, str) else data
    (tmp_path / name).write_bytes(data)
    assert songs(tmp_path / name) == EXPECTED
    assert songs(pipe := io.BufferedReader(Pipe(data))) == EXPECTED
    assert not pipe.closed


@pytest.mark.parametrize("table", [JSONL, CSV], ids=["jsonl", "csv"])
def test_a_pipe_is_streamed_and_nothing_is_lost_at_the_end_of_its_head(table):
    pipe = Pipe(table.encode() * 6000)
    records = read_records(pipe)
    assert next(records).id == "a"
    assert pipe.data.tell() < len(table) * 3000
    assert [record.id for record in records] == ["b"] + ["a", "b"] * 5999


def test_a_bad_jsonl_row_fails_alone():
    good = JSONL.encode().splitlines()
    bad = {
        "invalid JSON": b"{oops",
        "--encoding": b'{"lyrics": "caf\xe9"}',
        "must be an object": b"[1]",
        "--column": b'{"title": "x"}',
        "empty": b'{"lyrics": null}',
        "must be text": b'{"lyrics": 5}',
        "8 MB": b"x" * (9 << 20),
    }
    first, *failures, last = outcomes(b"\n".join([good[0], *bad.values(), good[1]]), "jsonl")
    assert [first, last] == [("line 1", "a"), ("line 9", "b")]
    assert all(cause in message for cause, (_, message) in zip(bad, failures, strict=True))


def test_a_bad_csv_row_fails_alone():
    data = CSV.encode() + b'c,x,"caf\xe9\nla"\nd,x,salt, smoke\ne,x,"a"b\n' + '’f’,x,"la\nla"\n'.encode()
    results = dict(outcomes(data, "csv"))
    assert [results[f"line {number}"] for number in (2, 4, 10)] == ["a", "b", "’f’"]
    assert "--encoding" in results["line 6"]
    assert "4 cells under 3" in results["line 8"]
    assert "quote" in results["line 9"]


def test_the_lyrics_column_can_be_named_and_the_others_are_kept():
    data = b'Lyrics,Words,Year\nyes,"Row me home\nNobody there",1999\n'
    (record,) = read_records(io.BytesIO(data), column="words")
    assert words(record.song()) == ["Row me home", "Nobody there"]
    assert record.columns == {"Lyrics": "yes", "Year": "1999"}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.csv", b"id;body\n1;la\n", r"line 1: no column is called 'lyrics' \(found 'id', 'body'\)"),
        ("a.csv", b"lyrics,lyrics\nla,lo\n", "two columns"),
        ("a.csv", b"id,lyrics\n", "no songs"),
        ("a.csv", b"", "empty"),
        ("a.parquet", b"PAR1\x15", "not a whole Parquet"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-20], "cut short"),
        ("a.jsonl.xz", lzma.compress(JSONL.encode())[:60] + bytes(999), "damaged"),
        ("a.jsonl", JSONL.encode(), "several songs"),
    ],
    ids=range(8),
)
def test_a_fault_of_the_whole_table_names_the_file_and_the_cause(name, data, message, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read(tmp_path / name)


def test_a_cell_can_be_as_long_as_a_song():
    line = "row me home " * 16
    assert len(parse('lyrics\n"' + f"{line}\n" * 1000 + '"\n', "csv").lines) == 1000


def test_read_rows_finds_the_expected_header(tmp_path):
    path = tmp_path / "albums.txt"
    path.write_text("My albums\n\nArtist Name;ALBUM;Release Year\nThe Oars;Tides;1999\n")
    assert list(read_rows(path, expect=["artist", "album"])) == [
        (4, {"artist": "The Oars", "album": "Tides", "release_year": "1999"})
    ]
    with pytest.raises(InputError, match="line 3: no column is called 'genre'"):
        list(read_rows(path, expect=["genre"]))


@pytest.mark.parametrize("text", ["=1+1", "+44", "-ish", "@home", "'=quoted", "'Tis"])
@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_a_cell_is_never_a_formula_and_reads_back_unchanged(format, text):
    song = Song((Section((Line(f"{text} la"), Line("la la"))),), id=text, metadata={"title": text})
    table = render(song, format)
    assert not any(f'"{sign}' in table for sign in "=+-@")
    back = parse(table, format)
    assert (back.id, back.metadata, words(back)) == (text, song.metadata, words(song))


def read_all(text, format="csv"):
    """The title and lyrics of each good row, and the place and message of each bad one."""
    records = list(read_records(io.BytesIO(text.encode()), format))
    good = [(it.columns["title"], it.content) for it in records if isinstance(it.content, str)]
    return good, [f"{it.where}: {it.content}" for it in records if isinstance(it.content, InputError)]


VERSE = 'Salt, smoke and rain\nShe said, "row" and I rowed\n\nHome, home,\nNobody there'
SPOILT = {
    "not closed": lambda cell: cell[:-1],
    "not opened": lambda cell: cell[1:],
    "not doubled": lambda cell: cell.replace('""', '"'),
    "one in a line": lambda cell: cell.replace("smoke", '12" smoke'),
    "one at a line's end": lambda cell: cell.replace("rain", 'rain"'),
    "one before a comma": lambda cell: cell.replace("Salt", 'Salt"'),
}


@pytest.mark.parametrize("fault", SPOILT)
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("columns", ["title lyrics", "id title lyrics", "title lyrics id", "lyrics title id"])
@pytest.mark.parametrize("bad", [0, 2, 4])
def test_a_bad_quote_gives_one_message_and_every_other_row(fault, separator, columns, bad):
    cell = '"' + VERSE.replace('"', '""') + '"'
    rows = [{"id": str(n), "title": f"T{n}", "lyrics": cell} for n in range(5)]
    rows[bad]["lyrics"] = SPOILT[fault](cell)
    lines = [columns.split(), *([row[name] for name in columns.split()] for row in rows)]
    good, errors = read_all("".join(separator.join(cells) + "\n" for cells in lines))
    assert good == [(f"T{n}", VERSE) for n in range(5) if n != bad]
    (error,) = errors
    assert re.match(rf"line {2 + 5 * bad}: a quote .* up to line {6 + 5 * bad}:", error)


@pytest.mark.parametrize("fault", ["not closed", "not opened"])
@pytest.mark.parametrize("bad", [0, 2, 4])
def test_a_bad_quote_spoils_one_row_where_lyrics_start_below_their_quote(fault, bad):
    lyrics = "\nSalt on the window,Smoke on the stair,Nobody there\n,\n"
    cells = [SPOILT[fault](f'"{lyrics}"') if n == bad else f'"{lyrics}"' for n in range(5)]
    rows = [f"Harbour Choir,T{n},{cell}\n" for n, cell in enumerate(cells)]
    good, (error,) = read_all("".join(["artist,title,lyrics\n", *rows]))
    assert good == [(f"T{n}", lyrics) for n in range(5) if n != bad]
    assert error.startswith(f"line {2 + 4 * bad}: a quote ")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.text('a", \n;', max_size=12).map("la{}".format), min_size=1, max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations(["title", "lyrics"]),
)
def test_a_sound_table_is_never_taken_for_a_spoilt_one(cells, separator, quoting, names):
    rows = [{"title": f"T{n}", "lyrics": cell} for n, cell in enumerate(cells)]
    writer = csv.DictWriter(text := io.StringIO(), names, delimiter=separator, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    assert read_all(text.getvalue()) == ([tuple(row.values()) for row in rows], [])


@pytest.mark.parametrize("cells", [['"Row" she said', "Home"], ['"Row me home', "Over the foam", 'at dawn"']])
def test_tsv_that_quotes_nothing_keeps_its_quotes(cells):
    assert read_all("title\tlyrics\n" + "".join(f"T\t{cell}\n" for cell in cells), "tsv") == (
        [("T", cell) for cell in cells],
        [],
    )


def test_whisper_s_tsv_is_never_quoted():
    song = parse('start\tend\ttext\n0\t14000\t"Row me home"\n14000\t19000\t"Over the foam\n')
    assert words(song) == ['"Row me home"', '"Over the foam']


def test_a_transcript_that_was_saved_again_with_quotes_loses_them():
    song = parse('"start"\t"end"\t"text"\n"0"\t"14"\t"Row me ""home"""\n"14"\t"19"\t"Over the foam"\n')
    assert [line[:3] for line in song.lines] == [('Row me "home"', 0, 14), ("Over the foam", 14, 19)]


def test_columns_with_one_name_or_none_are_all_kept():
    (record,) = read_records(io.BytesIO(b"note,note,note_2,,lyrics,\na,b,c,d,la,\n"), "csv")
    assert record.columns == {"note": "a", "note_2_2": "b", "note_2": "c", "column_4": "d"}


@pytest.mark.parametrize("title", ["Lyrics,2024", "Lyrics,My collection", "Lyrics\nSaved on Monday"])
def test_a_title_row_is_not_the_header(title):
    assert read_all(f'{title}\ntitle,lyrics\nT,"la\nText, song, and id"\n') == (
        [("T", "la\nText, song, and id")],
        [],
    )


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_is_streamed(indent):
    rows = [
        {"title": str(n), "lyrics": "Row me home\n" * (n % 50 + 1), "year": math.nan} for n in range(4000)
    ]
    pipe = Pipe(data := json.dumps(rows, indent=indent).encode())
    records = read_records(pipe)
    assert next(records).columns["title"] == "0"
    assert pipe.data.tell() < len(data) / 2
    assert [record.content for record in records] == [row["lyrics"] for row in rows[1:]]


@pytest.mark.parametrize(
    ("end", "message"),
    [(', {"lyrics" "la"}]', "line 3: invalid JSON"), ("", "line 3: invalid JSON"), ("] []", "more follows")],
)
def test_a_fault_in_a_json_list_is_told_with_its_line(end, message):
    with pytest.raises(InputError, match=message):
        read_all('[\n{"lyrics": "la"},\n{"lyrics": "lo"}' + end, "json")


@pytest.mark.parametrize("depth", [50, 500, 5000])
def test_a_deeply_nested_column_fails_its_row(depth):
    good, (error,) = read_all(f'{{"lyrics": "la", "tree": {"[" * depth}{"]" * depth}}}\n{JSONL}', "jsonl")
    assert len(good) == 2
    assert re.match("line 1: .*(nested|depth)", error)


@pytest.mark.parametrize(
    ("start", "piece", "count", "cause"),
    [
        ('{"rows": ["', "la " * 1000, 24_000, "64 MB"),
        ('{"lyrics": "', "la " * 1000, 3_000, "8 MB"),
        ('{"lyrics": [', "{},", 300_000, "500,000 JSON values"),
        ('[{"lyrics": "', "la " * 1000, 8_000, "8 MB"),
        ('{"rows": [', "{},", 2_100_000, "4,000,000 values"),
        ("[", "{},", 2_000, "rows hold no text"),
    ],
    ids=range(6),
)
def test_json_past_a_limit_is_refused(start, piece, count, cause):
    with pytest.raises(InputError, match=cause):
        read_all(start + piece * count, "json")


def test_a_csv_row_without_an_end_is_refused():
    with pytest.raises(InputError, match="line 2: this row has no end within 8 MB"):
        read_all('title,lyrics\nT,"' + ("la " * 1000 + "\n") * 6000)


def test_a_row_s_metadata_is_as_clean_as_a_file_s():
    song = parse('{"title": "Don&apos;t\\u00a0Row\\nHome", "lyrics": "Don&apos;t row\\nHome"}')
    assert (song.metadata, words(song)) == ({"title": "Don't Row Home"}, ["Don't row", "Home"])


def test_rows_that_leave_out_their_last_cells_are_not_taken_for_a_spoilt_one():
    good, errors = read_all("title,lyrics,note\n" + '"T","Salt\nSmoke\nHome"\n' * 3000)
    assert (len(good), errors) == (3000, [])
