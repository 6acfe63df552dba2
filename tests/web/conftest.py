from dataclasses import replace
from pathlib import Path

import pytest

import songform
from songform.search import Index


@pytest.fixture(scope="session")
def lighthouse():
    return (Path(__file__).parents[2] / "examples" / "lighthouse.txt").read_text()


@pytest.fixture(scope="session")
def index(tmp_path_factory):
    songs = {
        "Home <img src=x>": "[Verse]\nWe left the pier at dawn\n\n[Chorus]\n🚣 Row for freedom <b>now</b>",
        "Tolls": "[Verse]\nFreedom costs a dollar\nAt the bridge\n\n[Chorus]\nPay the man\nPay the man",
    }
    index = Index(tmp_path_factory.mktemp("index") / "songs.db")
    index.add(
        replace(songform.analyze(text), id=name, metadata={"title": name}) for name, text in songs.items()
    )
    return index
