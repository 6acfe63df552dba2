import re

from songform import Line, Section, Song
from songform.display.terminal import show
from songform.song import Removed

VERSE = Section((Line("Row me home"), Line("[bold]past[/bold] the :smile: pier")), "verse", number=1)


def test_it_shows_headers_doubts_form_and_genre(capsys):
    chorus = Section((Line("Hey " * 39 + "ho"),), "chorus", times=2, border_confidence=0.52)
    song = Song(
        (VERSE, chorus),
        genres=("pop",),
        genre_scores={"pop": 0.61, "rock": 0.1},
        metadata={"title": "Home", "artist": "The Oars"},
        removed=(Removed(1, "Embed", "debris"),),
    )
    show(song)
    assert [line.rstrip() for line in capsys.readouterr().out.splitlines()] == [
        "Home – The Oars",
        "",
        "[Verse 1]",
        "Row me home",
        "[bold]past[/bold] the :smile: pier",
        "",
        "[Chorus x2] border 52% sure",
        "Hey " * 39 + "ho",
        "",
        "Form      V   C",
        "Genre    pop 61%",
        "Removed  1 debris (--to json lists them)",
    ]


def test_a_header_has_its_label_s_colour(capsys, monkeypatch):
    for name, value in {
        "FORCE_COLOR": "1",
        "COLORTERM": "truecolor",
        "TERM": "xterm",
        "NO_COLOR": "",
    }.items():
        monkeypatch.setenv(name, value)
    show(Song((VERSE,)))
    assert "48;2;0;114;178m[Verse 1]" in capsys.readouterr().out


def test_no_control_character_reaches_the_terminal(capsys):
    bad = "a\x1b]0;b\x07c\x9b2Jd\re\u202ef\ud800"
    song = Song(
        (Section((Line(bad),), name=bad),),
        genre_note=bad,
        metadata={"title": bad},
        removed=(Removed(1, bad, bad),),
    )
    show(song)
    shown = capsys.readouterr().out
    assert "a\ufffd]0;b\ufffdc\ufffd2Jd ef\ufffd" in shown
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
