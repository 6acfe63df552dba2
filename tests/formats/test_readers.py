import json

import pytest
from formats.samples import LINES, SAMPLES, shape, words

from songform.errors import InputError, TooLongError
from songform.formats import FORMATS, parse, read


def times(song):
    return [(line.start, line.end) for line in song.lines]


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
        names = set(vars(format.module))
        assert format.reads == bool(names & {"parse", "rows"}), format
        assert format.writes == bool(names & {"render", "to_bytes"}), format


def test_an_explicit_format_wins_over_the_extension_and_the_content():
    song = parse("[00:01.00]a b\n[00:02.00]c d", "text", name="x.lrc", verbatim=True)
    assert words(song)[1] == "[00:02.00]c d"


def test_the_content_decides_for_a_txt_file(tmp_path):
    (tmp_path / "SONG.TXT").write_text(SAMPLES["ultrastar"], encoding="utf-8")
    assert words(read(tmp_path / "SONG.TXT")) == LINES


@pytest.mark.parametrize("first", ["{Bridge}", "Lyrics", "Melody, lyrics, and rhyme", "<3 you", "#1: you"])
def test_plain_lyrics_are_not_taken_for_another_format(first):
    assert words(parse(f"{first}\nSalt on the window\nSmoke on the stair"))[-2:] == LINES[:2]


def test_lrc_offset_pause_and_word_stamps():
    song = parse(SAMPLES["lrc"])
    assert times(song) == [(1, None), (4, 6.5), (12, None), (15, 18)]
    assert len(song.sections) == 1
    assert song.metadata == {"title": "Harbour", "artist": "The Oars"}


def test_lrc_sorts_lines_with_several_stamps_and_keeps_headers():
    song = parse("[Chorus]\n[00:01.00][75:00.00]Row me home\n\n[Verse 1: Ana]\n[00:30.00]Salt on the window")
    assert times(song) == [(1, None), (30, None), (4500, None)]
    assert [section.label for section in song.sections] == ["chorus", "verse", "chorus"]


def test_lrc_translations_and_duets():
    both = "[00:01.00]Row me home\n[00:01.00]Rema\n[00:05.00]Nobody there\n[00:05.00]Nadie\n"
    assert [line.translations for line in parse(both).lines] == [((None, "Rema"),), ((None, "Nadie"),)]
    duet = "[00:01.00]Row me home\n[00:01.00]I will\n[00:05.00]Nobody there\n[00:09.00]Salt on the window\n"
    assert len(parse(duet).lines) == 4


def test_lrc_keeps_lines_that_were_never_timed():
    assert words(parse("[00:01.00]" + "\n".join(LINES), "lrc")) == LINES


def test_removed_text_has_its_line_in_the_file():
    song = parse("[ti:Tide]\n[ar:Oars]\n[00:09.00]Row me home\n[00:00.00]Tide - Oars\n[00:02.00]作词 : 海\n")
    assert words(song) == ["Row me home"]
    assert [(piece.line, piece.reason) for piece in song.removed] == [(4, "title"), (5, "credit")]


def test_the_blank_line_between_cues_is_no_border():
    song = parse(SAMPLES["srt"])
    assert len(song.sections) == 1
    assert times(song) == [(1, 6.5), (1, 6.5), (12, 15), (15, 18)]


def test_a_number_can_be_sung_in_a_cue():
    song = parse("1\n00:00:01,000 --> 00:00:02,000\nCount to\n99\n\n2\n00:00:03,000 --> 00:00:04,000\n1999\n")
    assert words(song) == ["Count to", "99", "1999"]


def test_a_second_script_in_most_cues_is_a_translation():
    song = parse("\n".join(f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n海へ\nTo the sea\n" for n in (1, 2)))
    assert [(line.text, line.translations) for line in song.lines] == [("海へ", ((None, "To the sea"),))] * 2


def test_a_vtt_id_that_names_a_section_is_its_header():
    assert [section.label for section in parse(SAMPLES["vtt"]).sections] == [None, "chorus"]


def test_ttml_parts_times_and_translations():
    song = parse(SAMPLES["ttml"])
    assert [section.label for section in song.sections] == ["pre-chorus", "chorus"]
    assert times(song) == [(1, 4), (4, 6.5), (12, 18), (12, 18)]
    assert song.lines[1].translations == (("de", "Rauch"),)


def test_ttml_times_count_from_the_parent_and_background_vocals_stay():
    song = parse('<tt><div begin="10s"><p begin="1s">Row me home<span role="x-bg">home</span></p></div></tt>')
    assert song.lines[0][:2] == ("Row me home (home)", 11)


def test_whisper_splits_long_segments_at_capitals_sentences_and_pauses():
    text = "salt on the window and smoke on the stair row me home over the water"
    starts = [*range(9), *range(11, 17)]
    timed = [{"word": w, "start": t, "end": t + 1} for w, t in zip(text.split(), starts, strict=True)]
    segments = [
        {"start": 0, "end": 17, "text": text, "words": timed},
        {"start": 20, "end": 30, "text": " I left my coat in Dover by the pier Nobody saw me. Row me home"},
    ]
    assert [line[:3] for line in parse(json.dumps({"segments": segments})).lines] == [
        ("salt on the window and smoke on the stair", 0, 9),
        ("row me home over the water", 11, 17),
        ("I left my coat in Dover by the pier", 20, 30),
        ("Nobody saw me.", 20, 30),
        ("Row me home", 20, 30),
    ]


def test_whisper_without_segments():
    song = parse('{"text": " Salt on the window. Smoke on the stair. Nobody waits for me there."}')
    assert words(song) == ["Salt on the window.", "Smoke on the stair.", "Nobody waits for me there."]
    with pytest.raises(InputError, match="nothing is sung"):
        parse('{"text": "", "segments": [], "language": "en"}')


def test_ultrastar_times_relative_beats_and_duets():
    assert times(parse(SAMPLES["ultrastar"])) == [(1, 4), (4, 6.5), (12, 15), (15, 18)]
    relative = "#RELATIVE:yes\n#BPM:15\n: 0 1 0 row me\n- 2 10\n: 0 1 0 far home\nE"
    assert times(parse(relative)) == [(0, 1), (10, 11)]
    duet = "#BPM:15\nP1\n: 0 1 0 me\n- 2\n: 9 1 0 both\nP2\n: 4 1 0 you\n- 6\n: 9 1 0 both\nE"
    assert words(parse(duet)) == ["me", "you", "both"]


def test_chordpro_chords_labels_and_tabs():
    song = parse(SAMPLES["chordpro"])
    assert song.form == "V C"
    assert song.lines[0].chords == ((0, "G"), (15, "C/E"))
    assert song.removed == ((9, "e|--3--|", "notation"),)


@pytest.mark.parametrize(
    "again", ["{chorus}", "{c: Chorus}", "Chorus:", "{c: Chorus}\n{chorus}", "{ci: (Repeat chorus)}"]
)
def test_chordpro_recalls_the_chorus(again):
    song = parse("{c: Chorus}\n{soc}\nRow home\n{eoc}\n\nSalt on the window\n\n" + again)
    assert [lines for _, _, lines in shape(song)] == [["Row home"], ["Salt on the window"], ["Row home"]]


def test_chordpro_flow_gives_the_sung_order():
    song = parse("{flow: Verse 1,Chorus,Verse 2,Chorus}\n\none\nuno\n\n{soc}\nrow\n{eoc}\n\ntwo\ndos\n")
    assert words(song) == ["one", "uno", "row", "two", "dos", "row"]


def test_chordpro_keeps_brackets_that_are_no_chords():
    assert words(parse("{sov}\n[?] in the [Am7]rain [laughs]\n{eov}")) == ["[?] in the rain [laughs]"]


def test_onsong_tags_and_headers():
    song = parse("Title: Harbour\nKey: [G]\nOriginal Key: A\n\nTag:\n[G]Row me home\n", name="a.onsong")
    assert song.metadata == {"title": "Harbour", "key": "G"}
    assert shape(song) == [(None, "Tag", ["Row me home"])]


def test_openlyrics_parts_order_and_languages():
    song = parse(SAMPLES["openlyrics"])
    assert song.form == "V C"
    assert song.lines[2].chords == ((13, "Am"),)
    assert song.lines[3].translations == (("de", "Niemand da"),)


def test_a_verse_that_the_order_leaves_out_is_not_lost():
    assert words(parse(SAMPLES["openlyrics"].replace("v1 c<", "v1 b9 v1<"))) == LINES[:2] + LINES


def test_opensong_interleaved_verses_share_their_chords():
    song = parse(SAMPLES["opensong"])
    assert song.form == "V V C"
    assert [line.chords for line in song.lines] == [((0, "G"),), ((0, "G"),), ((13, "Am"),), ()]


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


def test_whisper_times_can_be_text():
    assert times(parse(SAMPLES["whisper"].replace("6.5", '"6.5"')))[1] == (4, 6.5)


def test_a_lone_surrogate_is_refused():
    with pytest.raises(InputError, match="line 2: this is not valid Unicode"):
        parse("Row me home\nNobody \ud800 there")


@pytest.mark.parametrize("format", ["chordpro", "openlyrics", "opensong", "srt"])
def test_invisible_characters_and_line_separators_do_not_stay_in_a_line(format):
    assert words(parse(SAMPLES[format].replace("Salt ", "Sa\xadlt\u2028"))) == LINES


def test_repeated_translations_cannot_pass_the_size_limit():
    with pytest.raises(TooLongError):
        parse(SAMPLES["openlyrics"].replace("Niemand", "nie " * 9000).replace("v1 c<", "c " * 400 + "<"))


@pytest.mark.parametrize("mark", ["[x2]", "(x2)", "{comment: x2}"])
def test_a_count_at_the_end_of_a_chordpro_section_repeats_it(mark):
    song = parse("\n".join(["{soc}", *LINES[:2], mark, "{eoc}"]))
    assert words(song.written_out()) == LINES[:2] * 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "start\tend\ttext\n8000\t11500\tRow me home\n11500\t15000\tOver the foam\n"),
        ("a.csv", "Start,End,Text\n8,11.5,Row me home\n11.5,15,Over the foam\n"),
        (
            "a.json",
            '[{"start": 8, "end": 11.5, "text": " Row me home"},'
            ' {"start": 11.5, "end": 15, "text": " Over the foam"}]',
        ),
        (
            "a.txt",
            "Detected language: English\n[00:08.000 --> 00:11.500]  Row me home\n"
            "[00:00:11.500 --> 00:00:15.000]   Over the foam\n",
        ),
    ],
)
def test_the_other_forms_of_a_whisper_transcript(name, text):
    lines = parse(text.encode(), name=name).lines
    assert [line[:3] for line in lines] == [("Row me home", 8, 11.5), ("Over the foam", 11.5, 15)]


def test_a_transcript_table_with_a_time_that_is_no_number():
    with pytest.raises(InputError, match="segment 2: '11,500' is no time"):
        parse("start\tend\ttext\n0\t900\tRow me home\n11,500\t15000\tOver the foam\n", "tsv")


def test_colour_codes_around_an_lrc_line():
    song = parse("[00:01.00]Row me home\n\x1b[31m[00:04.00]Over the foam\x1b[0m\n", "lrc")
    assert [line[:2] for line in song.lines] == [("Row me home", 1), ("Over the foam", 4)]
