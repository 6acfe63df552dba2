"""Writing files so that each appears whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from songform.errors import OutputError


def refuse_existing(path: Path, *, force: bool) -> None:
    """Raise unless `path` is free or may be replaced."""
    if not force and path.exists():
        raise OutputError(f"{path} exists: choose another name, or replace it with --force")


@contextmanager
def whole_file(path: Path, *, force: bool = False) -> Iterator[Path]:
    """Give a temporary path to write, which becomes `path` only if the block succeeds."""
    refuse_existing(path, force=force)
    draft = path.with_name(f".{path.name[:40]}.{os.urandom(6).hex()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from error


def write_whole(path: Path, content: bytes, *, force: bool = False) -> None:
    """Write a file that is ready in memory."""
    with whole_file(path, force=force) as draft:
        draft.write_bytes(content)
