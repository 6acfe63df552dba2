"""A folder of results: a file a song, in a mirror of the input's folders."""

import os
import re
import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

from songform.batch.analysis import blame
from songform.batch.inputs import STDIN, Item
from songform.batch.job import Job
from songform.batch.journal import Journal
from songform.batch.layouts import Layout
from songform.files import write_whole
from songform.formats import FORMATS

_NAME_BYTES = 200
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f/\\:*?"<>|]|^[.\s-]|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))')


def fill_folder(job: Job, folder: Path, layout: Layout, journal: Journal, *, resume: bool) -> None:
    """Write each song that the journal lacks. One whose file is in the way fails, and the rest go on."""
    chunks = job.collection.chunks()
    with closing(_Names(FORMATS[layout.format].extensions[0], job.collection.is_one_file)) as names:
        for chunk in journal.replay(chunks):
            for item in chunk:
                names.claim(item)
        with closing(job.run(layout.whole, chunks)) as results:
            for chunk, pairs in results:
                # A song that fails claims its name too, so that mending it renames no other.
                paths = {id(item): folder / names.claim(item) for item in chunk}
                for item, data in pairs:
                    path = paths[id(item)]
                    if resume and path.is_file() and path.read_bytes() == data:
                        continue
                    if obstacle := _obstacle(job, item, path, force=journal.force):
                        job.retract(blame(item, f"{path} {obstacle}"))
                        continue
                    write_whole(path, data, force=True)
                journal.add(chunk, b"", done=job.done, failed=job.failed)


def _obstacle(job: Job, item: Item, path: Path, *, force: bool) -> str | None:
    if not path.exists():
        return None
    if job.collection.includes(path) or (item.file.path != STDIN and path.samefile(item.file.path)):
        return "is an input, and is never replaced: choose another folder"
    if not path.is_file():
        return "is in the way: move it"
    return None if force else "exists: choose another folder, or replace it with --force"


class _Names:
    """Gives each song a name of its own. Those taken are kept on disk, so that memory stays flat."""

    def __init__(self, extension: str, is_one_file: bool) -> None:
        self._extension, self._is_one_file = extension, is_one_file
        self._taken = sqlite3.connect("")
        self._taken.execute("CREATE TABLE names (name BLOB PRIMARY KEY, uses INTEGER) WITHOUT ROWID")

    def claim(self, item: Item) -> str:
        folder, _, name = item.file.name.rpartition("/")
        if item.is_row:
            folder, name = "" if self._is_one_file else item.file.name, _row_name(item)
        if len(os.fsencode(name)) > _NAME_BYTES:
            name = os.fsencode(name)[:_NAME_BYTES].decode(errors="ignore")
        wanted = name = f"{folder}/{name}" if folder else name
        while self._use(name) > 1:
            name = f"{wanted} ({self._use(f'{wanted}//') + 1})"  # no file has that name, so it can count
        return name + self._extension

    def _use(self, name: str) -> int:
        # Many file systems tell neither case nor composed accents apart.
        key = os.fsencode(unicodedata.normalize("NFC", name).casefold())
        upsert = "INSERT INTO names VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1 RETURNING uses"
        return int(self._taken.execute(upsert, (key,)).fetchone()[0])

    def close(self) -> None:
        self._taken.close()


def _row_name(item: Item) -> str:
    """A table's row goes by its id, or its artist and title, or its place."""
    record = item.record
    if record.id is not None:
        name = str(record.id)
    elif "title" in record.metadata:
        name = " - ".join(record.metadata[field] for field in ("artist", "title") if field in record.metadata)
    else:
        name = record.where.rpartition(": ")[2]
    return _UNSAFE.sub("_", name) or "_"
