"""From a list of albums to trained models to an analysed song."""

import json
from pathlib import Path

from click.testing import CliRunner
from collect.mock_services import WORDS, lyrics_for

from songform.cli import main


def songform(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_collect_then_train_then_analyse(world, run):
    albums = [(f"The {genre} Band {number}", "Debut", genre) for genre in WORDS for number in range(5)]
    for artist, album, genre in albums:
        world.album(artist, album, [f"{artist} Song {number}" for number in range(4)], genre=genre)
    assert len(run([album[:2] for album in albums]).rows) == 40

    songform("train", "genre", "corpus.jsonl", "-o", "genres")
    songform("train", "structure", "corpus.jsonl", "-o", "structure")

    for genre in WORDS:
        stanzas = lyrics_for("Never Collected", genre).split("\n\n")
        Path("song.txt").write_text("\n".join(stanzas))
        song = json.loads(
            songform("analyze", "song.txt", "--model", "genres", "--model", "structure", "--to", "json")
        )
        assert song["genres"][0] == genre and set(song["genre_scores"]) <= set(WORDS)
        assert ["\n".join(section["lines"]) for section in song["sections"]] == stanzas
