"""The smallest files of each container that hold a title and lyrics."""

import struct

import pytest
from formats.samples import LINES, words

from songform.errors import InputError
from songform.formats import parse


def id3(**frames):
    body = b"".join(name.encode() + struct.pack(">IH", len(data), 0) + data for name, data in frames.items())
    return b"ID3\x03\x00\x00" + bytes([0, 0, len(body) >> 7, len(body) & 127]) + body + bytes(400)


def mp3(text):
    return id3(TIT2=b"\x00Harbour", USLT=b"\x01eng" + "\0".encode("utf-16") + text.encode("utf-16"))


def comments(text):
    fields = [b"TITLE=Harbour", b"LYRICS=" + text.encode()]
    return struct.pack("<II", 0, len(fields)) + b"".join(struct.pack("<I", len(one)) + one for one in fields)


def flac(text):
    return b"fLaC\x00\x00\x00\x22" + bytes(34) + b"\x84" + len(comments(text)).to_bytes(3) + comments(text)


def ogg(text):
    first = b"\x01vorbis" + struct.pack("<IBI3iBB", 0, 2, 44100, 0, 0, 0, 0, 1)
    return b"".join(
        struct.pack("<4sBBqIIIBB", b"OggS", 0, 2 - 2 * number, 0, 1, number, 0, 1, len(packet)) + packet
        for number, packet in enumerate([first, b"\x03vorbis" + comments(text)])
    )


def m4a(text):
    def atom(name, *parts):
        return struct.pack(">I", 8 + sum(map(len, parts))) + name + b"".join(parts)

    tags = [
        atom(name, atom(b"data", struct.pack(">II", 1, 0), value.encode()))
        for name, value in ((b"\xa9nam", "Harbour"), (b"\xa9lyr", text))
    ]
    metadata = atom(b"meta", bytes(4), atom(b"ilst", *tags))
    return atom(b"ftyp", b"M4A ", bytes(12)) + atom(b"moov", atom(b"udta", metadata))


@pytest.mark.parametrize("make", [mp3, flac, ogg, m4a])
def test_a_lyrics_tag_holds_text_or_lrc(make):
    song = parse(make("\r".join(LINES)))
    assert (words(song), song.metadata) == (LINES, {"title": "Harbour"})
    song = parse(make("[00:01.00]Row me home\n[00:02.00]Nobody there"))
    assert [line.start for line in song.lines] == [1, 2]


def test_a_file_without_lyrics_says_so():
    with pytest.raises(InputError, match=r"^a\.mp3: .*no lyrics tag"):
        parse(id3(TIT2=b"\x00Harbour"), name="a.mp3")
