import csv
import json
import threading
from pathlib import Path

import pytest
from click.testing import CliRunner
from collect.mock_services import KEYS, World, addresses, make_server

from songform.cli import main
from songform.collect import session


class Clock:
    """Passes only when the collector waits, so that the real rate limits cost the tests no time."""

    now = 0.0

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(scope="session")
def mock_server():
    with make_server() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def world(mock_server, monkeypatch, tmp_path):
    """Every test here has all addresses on loopback, whether or not it means to send a request."""
    clock = Clock()
    monkeypatch.setattr(session, "sleep", clock.sleep)
    monkeypatch.setattr(session, "monotonic", lambda: clock.now)
    for name, value in (addresses(mock_server) | KEYS | {"SONGFORM_CONTACT": "me@example.org"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    mock_server.world = World(clock)
    return mock_server.world


@pytest.fixture
def run():
    """Run `songform collect` on a list. The result also has the corpus's `rows` and `titles`."""

    def run(wanted, *options, columns=("artist", "album"), output="corpus.jsonl"):
        with Path("wanted.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([columns, *wanted])
        arguments = ["collect", "wanted.csv", "-o", output, *options]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        corpus = Path("corpus.jsonl")
        result.rows = list(map(json.loads, corpus.read_bytes().splitlines())) if corpus.exists() else []
        result.titles = [row.get("title") for row in result.rows]
        result.table = [" ".join(line.split()) for line in result.stdout.splitlines()]
        return result

    return run
