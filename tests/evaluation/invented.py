"""Songs of invented lines, in which each genre has words and a syntax of its own."""

import json
import random

from songform.evaluation import Example

WORDS = {
    "shanty": "anchor harbour sailor rope tide gale deck mast whale compass",
    "lullaby": "cradle pillow blanket candle dream lamb milk window feather kitten",
    "march": "drum banner boot trumpet road soldier flag town bridge morning",
}
LINES = {
    "shanty": ["We haul the {} and we sing of the {}", "We leave the {} for the {}"],
    "lullaby": ["Sleep softly now, my little {} is near your {}", "Quietly, slowly, my {} is your {}"],
    "march": ["There will be a {} and a {}", "Two will carry a {} to a {}"],
}
FORM = ("verse", "chorus", "verse", "chorus", "bridge", "chorus")


def song(genre, number, artist=""):
    draw = random.Random(f"{genre}{number}")

    def stanza():
        return tuple(
            draw.choice(LINES[genre]).format(*draw.sample(WORDS[genre].split(), 2)) for _ in range(4)
        )

    chorus = stanza()
    stanzas = tuple(chorus if label == "chorus" else stanza() for label in FORM)
    return Example(f"{genre}-{number}", stanzas, FORM, (genre,), "en", artist)


def songs(each, start=0, genres=tuple(WORDS)):
    """`each` songs of every genre, three to an artist."""
    return [song(g, n, f"{g} band {n // 3}") for g in genres for n in range(start, start + each)]


def row(example):
    stanzas = zip(example.labels, example.stanzas, strict=True)
    lyrics = "\n\n".join("\n".join([f"[{label}]"] * bool(label) + list(lines)) for label, lines in stanzas)
    return {"id": example.id, "artist": example.artist, "genres": list(example.genres), "lyrics": lyrics}


def write(path, examples):
    path.write_text("".join(json.dumps(row(example)) + "\n" for example in examples), encoding="utf-8")
    return str(path)
