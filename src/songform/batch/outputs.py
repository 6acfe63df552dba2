"""Where a job's results go: to a stream, to one file or to a folder."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, TYPE_CHECKING

from songform.batch.inputs import Collection
from songform.batch.job import Job
from songform.batch.layouts import Layout, layout_for
from songform.errors import OutputError, SongformError
from songform.files import refuse_existing, whole_file
from songform.formats import FORMATS, format_for
from songform.formats.catalog import COMPRESSIONS, writer_named

if TYPE_CHECKING:
    from songform.batch.journal import Journal


class UnfitOutputError(OutputError):
    """An output and options that do not go together, whatever the songs are."""


def write_songs(
    job: Job,
    output: str | os.PathLike[str] | IO[bytes],
    to: str | None = None,
    *,
    expand_repeats: bool = False,
    lines_per_slide: int | None = None,
    resume: bool = False,
    force: bool = False,
) -> None:
    """Run `job`, and write its songs in input order.

    Args:
        output: A binary stream, a file, or a folder for a file a song. A folder is a path that is one,
            or ends with a slash, or has no extension.
        to: The format. By default it is that of the file's extension, or else text, but JSON Lines for
            a collection on a stream.
        resume: Finish the job that was stopped on its way to this file or folder.
        force: Replace outputs that exist, and give up an unfinished job.
    """
    collection = job.collection

    def layout(format: str, *, is_collection: bool) -> Layout:
        if is_collection and collection.has_several and not _holds_several(format):
            raise UnfitOutputError(f"a {format} file holds one song: give -o FOLDER/ for a file a song")
        return layout_for(format, is_collection=is_collection)(format, expand_repeats, lines_per_slide)

    if to:
        writer_named(to)
    if not isinstance(output, str | os.PathLike):
        if resume:
            raise UnfitOutputError("--resume needs the file or folder that the job was writing: give -o")
        with suppress(OSError):
            collection.leave_out(output.fileno())
        to = to or ("text" if collection.is_lone_song else "jsonl")
        with _writing("the output"):
            return _to_stream(job, output, layout(to, is_collection=not collection.is_lone_song))

    path = Path(output)
    with _writing(path):
        if _is_folder(output, to, collection):
            return _to_folder(
                job, path, layout(to or "text", is_collection=False), resume=resume, force=force
            )
        if path.exists() and not path.is_file():  # such as /dev/null or a named pipe
            with path.open("wb") as stream:
                return write_songs(
                    job, stream, to, expand_repeats=expand_repeats, lines_per_slide=lines_per_slide
                )
        chosen = layout(to or _format_of(path), is_collection=not collection.is_lone_song)
        return _to_file(job, path, chosen, resume=resume, force=force)


def _holds_several(format: str) -> bool:
    return FORMATS[format].many or format in ("text", "json")


def _format_of(path: Path) -> str:
    if not (found := format_for(path)) or not found.writes:
        raise UnfitOutputError(
            f"cannot tell a format to write from the name {path.name!r}: give one with --to"
        )
    return found.name


def _is_folder(output: str | os.PathLike[str], to: str | None, collection: Collection) -> bool:
    path = Path(output)
    if os.fspath(output).endswith(("/", os.sep)) or path.is_dir():
        return True
    if path.exists() or path.suffix:
        return False
    return not to or not (FORMATS[to].many or collection.is_lone_song)


def _to_stream(job: Job, stream: IO[bytes], layout: Layout) -> None:
    with closing(job.run(layout.row)) as results:
        parts = (layout.pack([row for _, row in pairs]) for _, pairs in results if pairs)
        if not (first := next(parts, None)):
            return
        if layout.streams:
            layout.write(chain([first], parts), stream)
        else:
            from songform.batch.journal import open_journal

            with open_journal(None) as journal:
                for part in chain([first], parts):
                    journal.add([], part, done=job.done, failed=job.failed)
                layout.write(journal, stream)
    stream.flush()


def _to_file(job: Job, path: Path, layout: Layout, *, resume: bool, force: bool) -> None:
    if path.exists() and job.collection.includes(path):
        raise OutputError(f"{path} is an input, and is never replaced: choose another name")
    journal_path = path.with_name(f".{path.name}.resume")
    if not (resume and journal_path.exists()):
        if resume and path.exists() and not force:
            raise OutputError(f"{path} is whole, with no job left to resume: replace it with --force")
        refuse_existing(path, force=force)
    with _resumable(job, journal_path, layout, resume=resume, force=force) as journal:
        chunks = job.collection.chunks()
        for _ in journal.replay(chunks):
            pass
        with closing(job.run(layout.row, chunks)) as results:
            for chunk, pairs in results:
                part = layout.pack([row for _, row in pairs]) if pairs else b""
                journal.add(chunk, part, done=job.done, failed=job.failed)
        if not job.done:
            return
        if job.collection.has_several:
            journal.commit()
        target = path.resolve() if path.is_symlink() else path
        with whole_file(target, force=journal.force) as draft, draft.open("wb") as file:
            with _compressing(file, path) as stream:
                layout.write(journal, stream)
            file.flush()
            os.fsync(file.fileno())  # before the journal goes


def _to_folder(job: Job, folder: Path, layout: Layout, *, resume: bool, force: bool) -> None:
    from songform.batch.folder import fill_folder

    journal_path = folder / ".songform.resume"
    if folder.is_file():
        raise OutputError(f"{folder} is a file: choose another name for the folder")
    holds_others = folder.exists() and not journal_path.exists() and any(folder.iterdir())
    if holds_others and job.collection.includes(folder):
        raise OutputError(f"the files in {folder} are inputs, and are never replaced: choose another folder")
    with _resumable(job, journal_path, layout, resume=resume, force=force) as journal:
        if job.collection.includes(folder):
            job.collection.leave_out(folder)
        fill_folder(job, folder, layout, journal, resume=resume)


@contextmanager
def _resumable(job: Job, path: Path, layout: Layout, *, resume: bool, force: bool) -> Iterator["Journal"]:
    """Open a job's journal, and tell whoever stops the job that it can be resumed."""
    from songform.batch.journal import open_journal

    is_long = not job.collection.is_lone_song
    settings = f"{job.analysis.fingerprint()} {layout}" if is_long else ""
    journal = None
    try:
        with open_journal(path if is_long else None, settings, resume=resume, force=force) as journal:
            job.done, job.failed = before = journal.done, journal.failed
            yield journal
    except (SongformError, KeyboardInterrupt) as error:
        if journal and path.exists() and (journal.done, journal.failed) != before:
            error.add_note("What is finished has been kept: run the same command with --resume.")
        raise


def _compressing(file: IO[bytes], path: Path) -> AbstractContextManager[IO[bytes]]:
    if not (module := COMPRESSIONS.get(path.suffix.lower())):
        return nullcontext(file)
    library = import_module(module)
    # gzip would record the draft's name and the time, and its top level is slow for little gain.
    stream: IO[bytes] = (
        library.GzipFile("", "wb", 6, file, 0) if module == "gzip" else library.open(file, "wb")
    )
    return stream


@contextmanager
def _writing(what: object) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OutputError(f"cannot write {what}: {error.strerror or error}") from error
