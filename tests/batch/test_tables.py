import csv
import datetime
import gzip
import io
import json
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import songform
from songform.batch import Collection, Job
from songform.formats import read_records
from songform.formats.record import Record
from songform.stages import BATCH_SONGS


def rows_of(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_a_song_is_the_same_alone_and_in_a_table(analyze, table):
    path = table(BATCH_SONGS + 6)
    results = [json.loads(line) for line in analyze(path).stdout.splitlines()]
    for record, result in zip(read_records(path), results, strict=True):
        assert result == json.loads(songform.analyze(record.song()).to("json"))


def test_bad_rows_are_named_by_line_and_the_rest_go_on(analyze, table):
    lines = Path(table(5, lambda n: {"lyrics": ""} if n == 3 else {})).read_text().splitlines()
    Path("songs.jsonl").write_text("\n".join([lines[0], "{broken", *lines[2:]]))
    result = analyze("songs.jsonl", status=1)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == [0, 2, 4]
    first, second, *_, summary = result.stderr.splitlines()
    assert "songs.jsonl: line 2" in first and "songs.jsonl: line 4" in second and "2 of 5" in summary


def test_a_fault_that_one_song_sets_off_spares_the_others(table):
    failures = []
    job = Job(Collection([table(3)]), on_failure=failures.append)
    assert [result for _, pairs in job.run(lambda item, song: 1 / (song.id - 1)) for _, result in pairs] == [
        -1,
        1,
    ]
    assert "line 2" in str(failures[0]) and "ZeroDivisionError" in str(failures[0])


def test_a_fault_in_reading_one_song_spares_the_others(table, monkeypatch):
    read = Record.song
    monkeypatch.setattr(Record, "song", lambda record, **how: read(record, **how) if record.id else 1 / 0)
    failures = []
    assert [song.id for song in Job(Collection([table(3)]), on_failure=failures.append).songs()] == [1, 2]
    assert "line 1" in str(failures[0]) and "ZeroDivisionError" in str(failures[0])


def test_from_python_a_failure_raises_by_default(table):
    with pytest.raises(songform.SongformError, match="line 2"):
        list(Job(Collection([table(3, lambda n: {"lyrics": ""} if n == 1 else {})])).songs())


def test_csv_keeps_every_column_and_prefixes_a_result_that_clashes(analyze, table):
    def more(n):
        late = {"late": "=1+1", "songform_genres": "old"} if n == BATCH_SONGS + 5 else {}
        return {"Title": f"No. {n}", "Genres": ["polka", "ska"], "year": 1990 + n, **late}

    analyze(table(BATCH_SONGS + 6, more), "-o", "out.csv")
    first, *_, last = rows_of("out.csv")
    assert (first["id"], first["Title"], first["year"], first["late"]) == ("0", "No. 0", "1990", "")
    assert json.loads(first["Genres"]) == ["polka", "ska"]
    assert (last["late"], last["songform_genres"]) == ("'=1+1", "old")
    assert "songform_songform_genres" in first and not {"genres", "title"} & set(first)
    assert first["form"] and "And that makes 0" in first["lyrics"]
    assert analyze("songs.jsonl", "--to", "csv").stdout == Path("out.csv").read_text()


def test_json_keeps_its_own_fields_and_renames_a_column_that_clashes(analyze, table):
    row = json.loads(analyze(table(1, lambda n: {"form": "AABA", "year": 1990}), "--to", "jsonl").stdout)
    assert (row["input_form"], row["year"]) == ("AABA", 1990)
    assert len(row["form"].split()) == len(row["sections"]) and row["form"] != "AABA"


def test_parquet_keeps_types(analyze, lyrics):
    given = {
        "id": [7, 8],
        "genres": [["polka"], []],
        "loudness": [-5.5, None],
        "released": [datetime.date(1990, 1, 2), None],
    }
    pyarrow.parquet.write_table(pyarrow.table({**given, "lyrics": [lyrics] * 2}), "songs.parquet")
    analyze("songs.parquet", "-o", "out.parquet")
    written = pyarrow.parquet.read_table("out.parquet").to_pydict()
    assert {name: written[name] for name in given} == given
    assert written["songform_genres"] == ["; ".join(songform.analyze(lyrics).genres)] * 2
    piped = analyze("songs.parquet", "--to", "parquet").stdout_bytes
    assert pyarrow.parquet.read_table(io.BytesIO(piped)).to_pydict() == written


def test_parquet_takes_rows_that_disagree(analyze, table):
    def more(n):
        if n < BATCH_SONGS:
            return {
                "year": 1990,
                "score": 1,
                "tags": [],
                "mixed": [1, "a"][n % 2],
                "about": {"a": 1},
                "void": {},
            }
        return {"year": "unknown", "score": 0.5, "tags": ["x"], "about": {"b": "c"}, "late": True}

    analyze(table(BATCH_SONGS + 1, more), "-o", "out.parquet")
    first, *_, last = pyarrow.parquet.read_table("out.parquet").to_pylist()
    names = "year", "score", "tags", "mixed", "about", "void", "late"
    assert [first[name] for name in names] == ["1990", 1, [], "1", {"a": 1, "b": None}, "{}", None]
    assert [last[name] for name in names] == ["unknown", 0.5, ["x"], None, {"a": None, "b": "c"}, None, True]


@pytest.mark.parametrize("name", ["out.json", "out.jsonl.gz", "out.csv.xz", "out.tsv.bz2", "out.parquet"])
def test_a_table_of_results_reads_back(analyze, table, name):
    analyze(table(BATCH_SONGS + 2), "-o", name)
    songs = [record.song() for record in read_records(name)]
    assert [(str(song.id), song.lines[-1].text) for song in songs] == [
        (str(n), f"And that makes {n}") for n in range(BATCH_SONGS + 2)
    ]
    assert sorted(path.name for path in Path().iterdir()) == [name, "songs.jsonl"]


def test_a_table_that_is_cut_short_keeps_its_name_in_the_error(analyze, table):
    Path("cut.jsonl.gz").write_bytes(gzip.compress(Path(table(50)).read_bytes())[:-30])
    result = analyze("cut.jsonl.gz", table(2), status=1)
    assert "cut.jsonl.gz: the file is damaged" in result.stderr and len(result.stdout.splitlines()) >= 2


def test_progress_goes_to_the_end(table):
    steps = []
    job = Job(Collection([table(2 * BATCH_SONGS + 2)]), progress=lambda *step: steps.append(step))
    assert len(list(job.songs())) == 2 * BATCH_SONGS + 2
    assert [songs for songs, _ in steps] == [BATCH_SONGS, 2 * BATCH_SONGS, 2 * BATCH_SONGS + 2] and steps[-1][
        1
    ] == 1


def test_a_negative_number_stays_a_number_and_an_id_column_keeps_its_name(analyze, lyrics):
    Path("songs.csv").write_text(f'track_id,loudness,note,lyrics\nt1,-5.3,-5+3,"{lyrics}"\n')
    analyze("songs.csv", "-o", "out.csv")
    (row,) = rows_of("out.csv")
    assert (row["id"], row["track_id"], row["loudness"], row["note"]) == ("t1", "t1", "-5.3", "'-5+3")


def test_other_columns_survive_analysing_a_result_again(analyze, table):
    first = analyze(table(2, lambda n: {"year": 1990 + n})).stdout
    again = analyze("-", input=first).stdout
    assert [json.loads(line)["year"] for line in again.splitlines()] == [1990, 1991]
