"""The tables that answer a question: figures, sections and groups, as data frames get them."""

import json
from dataclasses import replace
from pathlib import Path

import pandas
import polars
import pytest

import songform
from songform.formats import parse
from songform.formats.tables import groups
from songform.song import FIGURES
from songform.stages import BATCH_SONGS

VERSE, CHORUS = "Salt on the window\nSmoke on the stair", "Row me home\nThe tide is low\nRow me home"
MARKED = f"[Verse 1: Ana]\n{VERSE}\n\n[Chorus]\n{CHORUS}\n\n[Chorus x2]\n"
TIMED = "[00:01.00]Salt on the window\n[00:04.00]Smoke on the stair\n[00:07.50]\n"
SPANISH = "La lluvia canta sobre el tejado de mi casa\nY nadie sabe cuándo va a parar la tormenta"
SECTION_COLUMNS = "section label number name text lines start end repeats label_confidence border_confidence"
LOADERS = {
    ".csv": (pandas.read_csv, polars.read_csv),
    ".jsonl": (lambda path: pandas.read_json(path, lines=True), polars.read_ndjson),
    ".parquet": (pandas.read_parquet, polars.read_parquet),
}


@pytest.fixture
def rows_in(put):
    def write(*rows):
        put("songs.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
        return "songs.jsonl"

    return write


def objects(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_song_s_row_has_its_figures_and_scores_after_the_other_columns(analyze, rows_in, lyrics):
    analyze(rows_in({"id": 1, "year": 1990, "lyrics": lyrics}), "-o", "out.csv")
    (row,), song = polars.read_csv("out.csv").to_dicts(), songform.analyze(lyrics)
    first = "id year title artist form genres language lyrics authors copyright ccli key genre_note"
    scores = {f"score_{genre}": song.genre_scores[genre] for genre in songform.GENRES}
    assert list(row) == [*first.split(), *FIGURES, *scores]
    assert row.items() >= ({name: getattr(song, name) for name in FIGURES} | scores).items()


@pytest.mark.parametrize("to", ["jsonl", "csv"])
@pytest.mark.parametrize("option", [["--expand-repeats"], ["--lines-per-slide", 2]])
def test_no_option_changes_the_figures(analyze, to, option):
    analyze("-", "-o", f"out.{to}", *option, input=MARKED.replace("[Chorus]", "[Chorus x2]"))
    (row,) = LOADERS[f".{to}"][1](f"out.{to}").to_dicts()
    assert [row[name] for name in FIGURES] == ["V C", CHORUS, 12 / 14, 10 / 14, 0]


def test_a_row_a_section(analyze, rows_in):
    path = rows_in({"id": "a", "year": 1990, "lyrics": MARKED}, {"id": "b", "lyrics": TIMED})
    verse, chorus, mark, timed = objects(analyze(path, "--rows", "sections"))
    assert list(verse) == ["id", "year", *SECTION_COLUMNS.split()]
    assert list(verse.values()) == [
        "a",
        1990,
        0,
        "verse",
        1,
        "Verse 1: Ana",
        VERSE,
        2,
        None,
        None,
        None,
        1,
        1,
    ]
    assert (mark["text"], mark["lines"], mark["repeats"]) == (f"{chorus['text']}\n{CHORUS}", 6, 1)
    assert (timed["id"], timed["section"], timed["start"], timed["end"]) == ("b", 0, 1, 7.5)
    assert timed["label_confidence"] == songform.analyze(parse(TIMED)).sections[0].label_confidence


def test_a_column_that_clashes_with_a_section_s_is_kept(analyze, rows_in):
    path = rows_in({"label": "Oar Records", "lyrics": MARKED})
    row = json.loads(analyze(path, "--rows", "sections", "--to", "json").stdout)[0]
    assert (row["input_label"], row["label"]) == ("Oar Records", "verse")
    analyze(path, "--rows", "sections", "-o", "out.tsv")
    row = polars.read_csv("out.tsv", separator="\t").row(0, named=True)
    assert (row["label"], row["songform_label"]) == ("Oar Records", "verse")


def test_a_row_a_group(analyze, rows_in, lyrics):
    texts = [MARKED, lyrics, MARKED.replace("Salt", "Rain"), SPANISH]
    years = [1990, "1990", 1990.0, 2001]
    path = rows_in(*[{"Year": year, "lyrics": text} for year, text in zip(years, texts, strict=True)])
    nineties, spanish = objects(analyze(path, "--by", "year"))
    songs = list(songform.analyze_many(texts[:3]))
    assert list(nineties.values())[:4] == [1990, 3, "V C C", "V C"]
    for name in "chorus_share", "repetition", "unsure":
        assert nineties[name] == pytest.approx(sum(getattr(song, name) for song in songs) / 3)
    pooled = {genre: sum(song.genre_scores[genre] for song in songs) / 3 for genre in songform.GENRES}
    assert nineties["genre_scores"] == pytest.approx(pooled, abs=0.001)
    assert nineties["genres"][0] == max(pooled, key=pooled.get)
    assert (spanish["year"], spanish["songs"], spanish["genres"]) == (2001, 1, [])


def test_files_are_grouped_by_their_metadata(analyze, put):
    for name, artist in ("a", "The Oars"), ("b", "The Nets"), ("c", "The Oars"):
        put(f"songs/{name}.lrc", f"[ar:{artist}]\n[al:Greatest Hits]\n{TIMED}")
    put("songs/d.txt", MARKED)
    result = analyze("songs", "--by", "artist", "--by", "album")
    assert [(row["artist"], row["album"], row["songs"]) for row in objects(result)] == [
        ("The Oars", "Greatest Hits", 2),
        ("The Nets", "Greatest Hits", 1),
        (None, None, 1),
    ]
    assert "songs/d.txt: there is no album" in result.stderr


def test_a_group_that_forgets_rare_forms_keeps_its_commonest(monkeypatch):
    monkeypatch.setattr(groups, "_MOST_FORMS", 4)
    verse, chorus = parse(MARKED).sections[:2]
    forms = [sections for n in range(2, 20) for sections in ((verse,) * n + (chorus,), (verse, chorus))]
    songform.write([songform.Song(it, metadata={"artist": "A"}) for it in forms], "out.jsonl", by="artist")
    assert json.loads(Path("out.jsonl").read_text())["form"] == "V C"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--by", "yaer", "-o", "out.csv"], "no song has 'yaer'"),
        (["--by", "year", "-o", "out/"], "one table"),
        (["--by", "year", "--rows", "sections"], "--rows or --by"),
        (["--rows", "sections", "--to", "text"], "needs a table"),
    ],
)
def test_a_table_that_cannot_be_made(analyze, table, options, cause):
    assert cause in analyze(table(3, lambda n: {"year": n}), *options, status=2).stderr
    assert [path.name for path in Path().iterdir()] == ["songs.jsonl"]


@pytest.fixture(scope="module")
def uneven(lyrics):
    """Songs whose first hundreds leave most columns empty, as do those of a real collection."""
    plain, late = songform.analyze(MARKED.replace(": Ana", "")), songform.analyze_many([lyrics, MARKED])
    songs = [songform.analyze(SPANISH), *[plain] * 120, *late]
    return [replace(song, id=n, metadata={"artist": f"No. {n}"}) for n, song in enumerate(songs)]


@pytest.mark.parametrize("extension", LOADERS)
@pytest.mark.parametrize("options", [{}, {"rows": "sections"}, {"by": "artist"}], ids=str)
def test_data_frames_load_a_table_with_their_defaults(uneven, extension, options):
    songform.write(iter(uneven), path := f"out{extension}", **options)
    column, expected = "chorus_share", [song.chorus_share for song in uneven]
    if "rows" in options:
        column = "border_confidence"
        expected = [section.border_confidence or 1 for song in uneven for section in song.sections]
    first, second = (load(path) for load in LOADERS[extension])
    assert list(first.columns) == list(second.columns)
    assert list(first[column]) == pytest.approx(expected) == list(second[column])


def test_a_gap_in_a_column_of_numbers_leaves_it_one_of_numbers(analyze, put):
    put("songs.csv", f'year,lyrics\n1990,"{MARKED}"\n,"{MARKED}"\n')
    analyze("songs.csv", "-o", "out.csv")
    assert polars.read_csv("out.csv")["year"].to_list() == [1990, None]


def test_an_empty_column_of_numbers_is_one_of_numbers_in_parquet():
    songform.write(parse(MARKED), "out.parquet", rows="sections")
    assert polars.read_parquet("out.parquet").schema["start"] == polars.Float64


@pytest.mark.parametrize("name", ["out.csv", "out.json", "out.jsonl.gz", "out.parquet", "out.txt"])
def test_python_writes_many_songs_as_the_command_does(analyze, table, name):
    analyze(table(BATCH_SONGS + 6), "-o", name)
    songs = songform.analyze_many(record.song() for record in songform.formats.read_records("songs.jsonl"))
    songform.write(songs, f"python/{name}")
    assert Path("python", name).read_bytes() == Path(name).read_bytes()


def test_what_python_cannot_write_leaves_no_file():
    song = parse(MARKED)
    for songs, cause in ([song, song], "holds one song"), ([song, MARKED], "not str"), (MARKED, "not str"):
        with pytest.raises(songform.SongformError, match=cause):
            songform.write(songs, "out.cho")
    assert not list(Path().iterdir())
