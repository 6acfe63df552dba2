import io
import json

import pytest
from formats.samples import LINES, SAMPLES, words

from songform.errors import InputError, TooLongError
from songform.formats import FORMATS, Can, parse, parse_string, read, read_records, render
from songform.formats.recognition import by_content


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_gives_the_sung_lines_and_is_known_by_content(format):
    song = parse(SAMPLES[format], format)
    assert words(song) == LINES
    assert parse(SAMPLES[format]) == song


@pytest.mark.parametrize("format", SAMPLES)
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r"), ("utf-16-be", "\n")]
)
def test_encodings_and_line_ends_change_nothing(format, encoding, newline):
    data = SAMPLES[format].replace("\n", newline).encode(encoding)
    assert parse(data) == parse(SAMPLES[format])


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "I’m at the café by the quay\nAnd you’re naïve about the sea"),
        ("cp1251", "Соль на окне и дым на лестнице\nОтвези меня домой по тёмной воде"),
        ("shift_jis", "窓には塩が残っている\n暗い海をこえて家に帰りたい"),
    ],
)
def test_legacy_encodings(encoding, text):
    assert words(parse(text.encode(encoding))) == text.split("\n")


def test_every_readable_format_has_a_reader_and_every_writable_one_a_writer():
    for format in FORMATS.values():
        for ability in Can.PARSE, Can.TAGS, Can.ROWS, Can.RENDER:
            assert ability not in format.can or callable(getattr(format, ability.name.lower())), format
        assert Can.TABLE not in format.can or format.table, format


def test_an_explicit_format_wins_over_the_extension_and_the_content():
    song = parse("[00:01.00]a b\n[00:02.00]c d", "text", name="x.lrc", verbatim=True)
    assert words(song)[1] == "[00:02.00]c d"


def test_the_content_decides_for_a_txt_file(tmp_path):
    (tmp_path / "SONG.TXT").write_text(SAMPLES["ultrastar"], encoding="utf-8")
    assert words(read(tmp_path / "SONG.TXT")) == LINES


@pytest.mark.parametrize("first", ["{Bridge}", "Lyrics", "Melody, lyrics, and rhyme", "<3 you", "#1: you"])
def test_plain_lyrics_are_not_taken_for_another_format(first):
    assert words(parse(f"{first}\nSalt on the window\nSmoke on the stair"))[-2:] == LINES[:2]


def test_removed_text_has_its_line_in_the_file():
    song = parse("[ti:Tide]\n[ar:Oars]\n[00:09.00]Row me home\n[00:00.00]Tide - Oars\n[00:02.00]作词 : 海\n")
    assert words(song) == ["Row me home"]
    assert [(piece.line, piece.reason) for piece in song.removed] == [(4, "title"), (5, "credit")]


@pytest.mark.parametrize(
    ("format", "good", "bad", "line"),
    [
        ("lrc", "[00:12.50]", "[00:1x.50]", 7),
        ("lrc", "offset:500", "offset:soon", 3),
        ("srt", "12,000 --> ", "12,000 -> ", 11),
        ("srt", "00:00:15,000 --> 00:00:18,000\n", "", 15),
        ("vtt", "00:04.000 --> 00:06.500", "00:04.000 --> later", 14),
        ("ass", "0:00:15.00,0:00:18.00", "soon,0:00:18.00", 11),
        ("ttml", 'begin="4s"', 'begin="soon"', 7),
        ("ttml", "<br/>", "<br>", 10),
        ("ultrastar", "F 30 25", "F 30 x", 10),
        ("ultrastar", "150,0", "fast", 3),
        ("chordpro", "{artist: The Oars}", "{artist: The Oars", 2),
        ("chordpro", "{end_of_tab}", "", 8),
        ("openlyrics", "Niemand da", "Salz & Rauch", 7),
        ("openlyrics", ' name="v1b"', "", 9),
        ("opensong", "</lyrics>", "", 11),
        ("whisper", '"end": 6.5,', '"end": 6.5', 3),
        ("csv", 'there"', "there", 2),
    ],
)
def test_a_malformed_file_is_refused_with_its_name_and_line(format, good, bad, line):
    with pytest.raises(InputError, match=rf"^my song: line {line}: "):
        parse(SAMPLES[format].replace(good, bad), format, name="my song")


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "other.txt"'])
@pytest.mark.parametrize("root", ["song", "tt"])
def test_xml_entities_are_not_expanded(root, entity):
    with pytest.raises(InputError, match="line 2: XML entities"):
        parse(f'<?xml version="1.0"?>\n<!DOCTYPE {root} [<!ENTITY a {entity}>]><{root}>&a;</{root}>')


@pytest.mark.parametrize(
    "text",
    [
        SAMPLES["openlyrics"].replace("<lines>Smoke", '<lines repeat="999999999">Smoke'),
        SAMPLES["openlyrics"].replace("v1 c<", "v1 c " * 400 + "<"),
        SAMPLES["opensong"].replace("V1 V2 C<", "C " * 900 + "<"),
        "{soc: Chorus x999999999}\nRow me home\n{eoc}",
        "{soc}\n" + "Row me home\n" * 100 + "{eoc}\n" + "{chorus}\n" * 100,
        "".join(f"[{n}:00.00]" for n in range(1001)) + "Row me home",
        '{"sections": [{"lines": ["Row me home"], "times": 999999999999}]}',
    ],
    ids=range(7),
)
def test_repeats_cannot_pass_the_size_limit(text):
    with pytest.raises(TooLongError):
        parse(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n\x00\x01\x02", "not text"),
        (b'<?xml version="1.0"?><html/>', "give OpenLyrics, OpenSong or TTML"),
        (b"<song>" + b"<a>" * 5000, "nested"),
        (b"la\n" * (3 << 20), "8 MB"),
        (b'{"format_version": 2, "sections": []}', "newer songform"),
        (b'{"sections": [{"lines": ["la"], "repeats": 0}]}', "earlier section"),
    ],
    ids=range(6),
)
def test_refusals_name_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        parse(data)


def test_a_missing_file_and_an_unknown_format(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: cannot be read"):
        read(tmp_path / "gone.txt")
    with pytest.raises(InputError, match="choose one of text, json"):
        parse("la", "yue")


@pytest.mark.parametrize("format", [format for format in SAMPLES if format != "csv"])
def test_spaces_at_the_ends_of_lines_change_nothing(format):
    assert words(parse(SAMPLES[format].replace("\n", "  \n"))) == LINES


def test_a_lone_surrogate_is_refused():
    with pytest.raises(InputError, match="line 2: this is not valid Unicode"):
        parse("Row me home\nNobody \ud800 there")


@pytest.mark.parametrize("format", ["openlyrics", "opensong", "srt"])
def test_invisible_characters_and_line_separators_do_not_stay_in_a_line(format):
    assert words(parse(SAMPLES[format].replace("Salt ", "Sa\xadlt\u2028"))) == LINES


def test_repeated_translations_cannot_pass_the_size_limit():
    with pytest.raises(TooLongError):
        parse(SAMPLES["openlyrics"].replace("Niemand", "nie " * 9000).replace("v1 c<", "c " * 400 + "<"))


@pytest.mark.parametrize("format", SAMPLES)
def test_a_string_a_cell_a_stream_and_a_file_give_the_same_song(format):
    song = parse(SAMPLES[format].encode())
    assert parse_string(SAMPLES[format]) == song
    assert read(io.StringIO(SAMPLES[format])) == read(io.BytesIO(SAMPLES[format].encode())) == song
    assert parse(json.dumps({"lyrics": SAMPLES[format]})) == song


@pytest.mark.parametrize("format", ["text", "lrc", "chordpro"])
def test_line_breaks_that_are_spelled_out(format):
    assert words(parse_string(SAMPLES[format].replace("\n", "\\n"))) == LINES


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_backslash_is_no_line_break_in_a_file_that_has_its_own(end):
    event = r"Dialogue: 0,0:00:01.00,0:00:03.00,Default,,0,0,0,,Row me\nhome now"
    assert words(parse_string(end.join(["[Script Info]", "[Events]", event]))) == ["Row me home now"]


@pytest.mark.parametrize("format", [*SAMPLES, "json", "jsonl"])
def test_every_format_is_read_from_a_windows_code_page(format):
    text = SAMPLES.get(format) or render(parse(SAMPLES["text"]), format)
    text = text.replace("Nobody", "Nobody’s").replace(' encoding="UTF-8"', "")
    assert parse(text.encode("cp1252")) == parse(text)


def test_colour_codes_do_not_make_a_file_binary():
    assert words(parse(b"\x1b[32mRow me\x1b[0m\n\x1b[32mHome\x1b[0m")) == ["Row me", "Home"]


def test_a_given_encoding_overrules_the_detected_one():
    text = "Þoka á glugga\nReykur í stiga"
    assert words(parse(text.encode("mac-iceland"), encoding="mac-iceland")) == text.split("\n")
    with pytest.raises(InputError, match=r"line 1: .*--encoding"):
        parse(text.encode("cp1252"), encoding="utf-8")
    with pytest.raises(InputError, match="no encoding is called 'hex'"):
        parse(b"la", encoding="hex")


def test_a_table_s_encoding_is_told_from_the_rows_that_show_it():
    table = "title,lyrics\n" + "T,Row me home\n" * 5000 + "T,Соль на окне и дым на лестнице"
    assert list(read_records(io.BytesIO(table.encode("cp1251"))))[-1].content == table.rpartition(",")[2]


@pytest.mark.parametrize("rows", [1, 5000])
@pytest.mark.parametrize("stray", ["Nobody’s home", "Coração"])
def test_a_windows_row_fails_alone_in_a_table_that_is_named_utf_8(stray, rows):
    table = f"title,lyrics\nT,{stray}\n".encode("cp1252") + "T,At the café\n".encode() * rows
    bad, *good = read_records(io.BytesIO(table), encoding="utf-8")
    assert isinstance(bad.content, InputError)
    assert [record.content for record in good] == ["At the café"] * rows


def test_a_table_whose_encoding_shows_late_names_the_option():
    table = b"title,lyrics\n" + b"T,Row me home\n" * 20_000 + "T,café".encode("cp1252")
    assert "--encoding" in str(list(read_records(io.BytesIO(table)))[-1].content)
    assert list(read_records(io.BytesIO(table), encoding="cp1252"))[-1].content == "café"


@pytest.mark.parametrize(
    ("format", "text"),
    [
        (None, "[Verse]\nSalt on the window\n[0:45] Row me home\nNobody there\n[0:20] Smoke on the stair"),
        (None, "Salt on the window\nTitle, text, and tune\nRow, row, row\nNobody there\nHome"),
        (None, '{"Row" she said}\nSalt on the window'),
        (None, "{Chorus: Ana}\nSalt on the window"),
        ("lrc", "[0:05] Salt on the window\n[0:45] Row me home"),
        ("lrc", "Harbour\nThe Oars\nTides\n1999\n[00:05.10]Salt on the window\n[00:45.00]Row me home"),
        ("lrc", '{"t":0,"c":[{"tx":"作词: 海"}]}\n{"t":1,"c":[{"tx":"作曲: 海"}]}\n[00:05.10]海'),
        ("chordpro", "{c: Verse}\n[G]Salt on the window"),
        ("chordpro", "[G]Salt on the window\n{soc-alto}\nRow me home\n{eoc}"),
        ("ultrastar", "#TITLE : Harbour\n#BPM : 300\n: 0 1 0 Salt"),
        ("csv", 'genre,lyrics\nfolk,"[00:01.00]Salt\n[00:02.00]Smoke\n[00:03.00]Home"\n'),
        ("csv", 'Title, Lyrics\nHarbour, "Salt\nSmoke"\n'),
    ],
)
def test_the_content_as_a_whole_tells_the_format(format, text):
    assert by_content(text) == FORMATS.get(format)


@pytest.mark.parametrize("text", ["<!DOCTYPE html>\n<html><p>Row me home</p>", r"{\rtf1\ansi Row me home}"])
def test_a_document_s_markup_is_not_sung(text):
    with pytest.raises(InputError, match="copy the lyrics into a plain text file"):
        parse(text.encode(), name="song.txt")
