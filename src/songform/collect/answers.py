"""The services' answers, kept beside the corpus so that a rerun asks nothing twice."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from songform.collect.losses import Loss, Lost
from songform.collect.services import Fault, ServiceError
from songform.errors import OutputError

_FORMAT = 1
_FAULTS_IN_A_ROW = 3
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, AssertionError, OSError)
"""What comes of an answer that is not the documented one: a proxy's page, say, or a loop of redirects."""


@contextmanager
def open_answers(corpus: Path) -> Iterator["Answers"]:
    """Open the answers that belong to `corpus`, and keep any other run away from both."""
    path = corpus.with_name(f"{corpus.name}.answers")
    try:
        with closing(sqlite3.connect(path, timeout=0, isolation_level=None)) as database:
            database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
            if database.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
                raise OutputError(f"{path} is from a newer songform: upgrade, or delete that file")
            database.execute("CREATE TABLE IF NOT EXISTS answers (question TEXT PRIMARY KEY, answer TEXT)")
            database.execute(f"PRAGMA user_version = {_FORMAT}")
            yield Answers(database)
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise OutputError(f"another run is collecting into {corpus}: wait until it ends") from error
        remedy = "make room, or delete that file: the corpus does not need it"
        raise OutputError(f"cannot use {path} ({error}): {remedy}") from error


class Answers:
    """Asks each question once. One that failed has a row without an answer, and is asked in the next run."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._faults: dict[str, str] = {}
        self._in_a_row: Counter[str] = Counter()

    def ask(self, method: Callable[..., Any], *arguments: Any, on_fault: Loss) -> Any:
        """What a service's method gives for `arguments`, as JSON holds it; or raise `Lost`."""
        service = method.__module__.rpartition(".")[2]
        question = json.dumps([service, method.__name__, *arguments])
        row = self._database.execute("SELECT answer FROM answers WHERE question = ?", [question]).fetchone()
        answer = row[0] if row else None
        if answer is None and question not in self._faults:
            try:
                answer = _answer(service, method, arguments)
                self._in_a_row[service] = 0
            except Fault as fault:
                self._faults[question] = str(fault)
                # Only new failures count, or a few songs that always fail would stop every rerun.
                self._in_a_row[service] += row is None
            self._database.execute("REPLACE INTO answers VALUES (?, ?)", [question, answer])
            if self._in_a_row[service] >= _FAULTS_IN_A_ROW:
                raise ServiceError(
                    f"stopped after {_FAULTS_IN_A_ROW} failures in a row ({self._faults[question]}): "
                    "check the network, then run the same command to go on"
                )
        if answer is None:
            raise Lost(on_fault, self._faults[question])
        loss, value = json.loads(answer)
        if loss:
            raise Lost(Loss[loss])
        return value


def _answer(service: str, method: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    try:
        return json.dumps([None, method(*arguments)])
    except Lost as lost:
        return json.dumps([lost.loss.name, None])
    except _MISSHAPEN as error:
        raise Fault(f"{service} sent an answer of an unknown form ({type(error).__name__})") from None
